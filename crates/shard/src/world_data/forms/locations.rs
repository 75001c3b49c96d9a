//! A map's name, and a point on a map.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor},
};
use swb_rules::Position;

use super::{Forms, Point, axis, expect_end, next_number, next_numbers};

/// A map's name or index, as it is written.
#[derive(Default)]
pub struct MapName(pub String);

impl<'de> Deserialize<'de> for MapName {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self::default())
    }
}

impl Visitor<'_> for MapName {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a map's name or index")
    }

    fn visit_str<E: de::Error>(self, name: &str) -> Result<Self, E> {
        Ok(Self(name.into()))
    }

    fn visit_i64<E: de::Error>(self, index: i64) -> Result<Self, E> {
        Ok(Self(index.to_string()))
    }

    fn visit_u64<E: de::Error>(self, index: u64) -> Result<Self, E> {
        Ok(Self(index.to_string()))
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }
}

/// A point on a map.
pub struct Location {
    pub map: MapName,
    pub position: Position,
}

impl Forms for Location {
    const EXPECTED: &'static str = r#"a location, such as {"map": "Felucca", "loc": [x, y, z]}"#;

    fn of_text(text: &str) -> Option<Self> {
        let (point, map) = text.trim().strip_suffix(']')?.split_once('[')?;
        Some(Self { map: MapName(map.into()), position: Point::parse(point)?.0 })
    }

    fn of_list<'de, A: SeqAccess<'de>>(mut list: A) -> Result<Self, A::Error> {
        let Point(position) = Point::checked(next_numbers(&mut list)?)?;
        let map = list.next_element()?.ok_or_else(|| de::Error::custom(format!("expected {}", Self::EXPECTED)))?;
        expect_end(list, Self { map, position })
    }

    fn of_object<'de, A: MapAccess<'de>>(mut object: A) -> Result<Self, A::Error> {
        let (mut map, mut point, mut numbers) = (None, None, None);
        while let Some(key) = object.next_key::<String>()? {
            match (key.as_str(), axis(&key)) {
                ("map", _) => map = Some(object.next_value()?),
                ("loc", _) => point = Some(object.next_value()?),
                (_, Some(axis)) => numbers.get_or_insert([0; 3])[axis] = next_number(&mut object)?,
                _ => _ = object.next_value::<IgnoredAny>()?,
            }
        }
        let Point(position) = match (point, numbers) {
            (Some(point), None) => point,
            (None, Some(numbers)) => Point::checked(numbers)?,
            _ => return Err(de::Error::custom(r#"a location needs either "loc", or "x", "y" and "z", in lower case"#)),
        };
        Ok(Self { map: map.ok_or_else(|| de::Error::custom(r#"a location needs "map", in lower case"#))?, position })
    }
}
