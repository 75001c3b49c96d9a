//! For a program's own JSON files, to read them as scenes are read: in any encoding, with comments, with the same ways to
//! write a place and an id, and with errors that name the member and its line.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor, value::MapAccessDeserializer},
};
pub use swb_files::{Id, Whole, parse_json as parse, read_json as read};
use swb_rules::{Cell, Mover, Position};
use swb_runtime::{Query, World};

/// A place, written `[x, y, z]` or `{"x": x, "y": y, "z": z}`. The height may be left out of either.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Place {
    /// The cell.
    pub cell: Cell,
    /// The height, or `None` for the lowest at which one can stand there.
    pub z: Option<i16>,
}

impl Place {
    /// The place of an entry that has either `"at"`, or `"x"`, `"y"` and `"z"` among its own members. The error says what
    /// to write.
    pub fn of_entry(
        at: Option<Self>,
        x: Option<Whole<i32>>,
        y: Option<Whole<i32>>,
        z: Option<Whole<i16>>,
    ) -> Result<Self, &'static str> {
        match (at, x, y, z) {
            (Some(place), None, None, None) => Ok(place),
            (None, Some(Whole(x)), Some(Whole(y)), Some(Whole(z))) => Ok(Self { cell: Cell::new(x, y), z: Some(z) }),
            (Some(_), ..) => Err(r#"it has both "at" and one of "x", "y" and "z"; give its place once"#),
            (None, ..) => Err(r#"it has no whole place; give "at": [x, y, z], or all of "x", "y" and "z""#),
        }
    }

    /// `None` if the height was left out, and such a mover cannot stand anywhere on the cell.
    pub fn position(self, world: &World, query: &mut Query, mover: Mover) -> Option<Position> {
        self.z.map(|z| self.cell.at(z)).or_else(|| query.lowest_place(world, self.cell, mover))
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Members {
    x: Whole<i32>,
    y: Whole<i32>,
    z: Option<Whole<i16>>,
}

struct PlaceVisitor;

impl<'de> Visitor<'de> for PlaceVisitor {
    type Value = Place;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"a place: [x, y, z], [x, y], or an object with "x", "y" and "z""#)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Place, A::Error> {
        let wrong_length = |length| de::Error::invalid_length(length, &self);
        let Whole(x) = list.next_element()?.ok_or_else(|| wrong_length(0))?;
        let Whole(y) = list.next_element()?.ok_or_else(|| wrong_length(1))?;
        let z = list.next_element()?.map(|Whole(z)| z);
        if z.is_some() && list.next_element::<IgnoredAny>()?.is_some() {
            return Err(de::Error::custom("a place is [x, y, z] or [x, y], and this has more numbers"));
        }
        Ok(Place { cell: Cell::new(x, y), z })
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Place, A::Error> {
        let Members { x, y, z } = Members::deserialize(MapAccessDeserializer::new(object))?;
        Ok(Place { cell: Cell::new(x.0, y.0), z: z.map(|Whole(z)| z) })
    }
}

impl<'de> Deserialize<'de> for Place {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(PlaceVisitor)
    }
}
