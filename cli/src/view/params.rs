//! The values in a request's address.

use std::{borrow::Cow, fmt::Display, str::FromStr};

use swb_shard::Cell;

use super::http::{Code, Refusal};

pub struct Params<'a>(Vec<(Cow<'a, str>, Cow<'a, str>)>);

impl<'a> Params<'a> {
    pub fn parse(query: &'a str) -> Self {
        Self(form_urlencoded::parse(query.as_bytes()).collect())
    }

    pub fn optional<T: FromStr<Err: Display>>(&self, name: &str) -> Result<Option<T>, Refusal> {
        let text = self.0.iter().find(|(key, _)| key == name).map(|(_, text)| text);
        text.map(|text| text.parse().map_err(|error| Refusal(Code::BadRequest, format!("{name}: {error}")))).transpose()
    }

    pub fn required<T: FromStr<Err: Display>>(&self, name: &str) -> Result<T, Refusal> {
        self.optional(name)?.ok_or_else(|| Refusal(Code::BadRequest, format!("{name} is missing")))
    }
}

/// `X,Y` or `X,Y,Z`.
#[derive(Clone, Copy)]
pub struct Spot {
    pub cell: Cell,
    pub z: Option<i16>,
}

impl FromStr for Spot {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse = || {
            let mut parts = text.splitn(3, ',');
            let [x, y] = [parts.next()?, parts.next()?].map(|part| part.parse::<u16>().ok());
            let z = parts.next().map(str::parse).transpose().ok()?;
            Some(Self { cell: Cell::new(x?.into(), y?.into()), z })
        };
        parse().ok_or("write X,Y or X,Y,Z")
    }
}
