//! Points, boxes, maps and locations, in each form that the server reads.

mod boxes;
mod locations;
mod texts;

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, SeqAccess, Unexpected, Visitor},
};
use swb_client::config::{Span, Whole};
use swb_rules::Position;

pub(super) use self::{
    boxes::{Surprise, WrittenBox},
    locations::{Location, MapName},
    texts::{Delay, Guid, PositionMode},
};
use super::reader::shortened;

/// A whole number in decimal or, after `0x`, in hexadecimal. The server takes no `0X`.
pub(super) fn number(text: &str) -> Option<i32> {
    text.strip_prefix("0x").map_or(text.parse(), |digits| i32::from_str_radix(digits, 16)).ok()
}

/// `(x, y, z)`.
fn numbers_in_brackets(text: &str) -> Option<[i32; 3]> {
    let mut numbers = text.trim().strip_prefix('(')?.strip_suffix(')')?.splitn(3, ',').map(|it| number(it.trim()));
    Some([numbers.next()??, numbers.next()??, numbers.next()??])
}

/// A value that can be written as text, as a list or as an object.
trait Forms: Sized {
    const EXPECTED: &'static str;

    fn of_text(text: &str) -> Option<Self>;
    fn of_list<'de, A: SeqAccess<'de>>(list: A) -> Result<Self, A::Error>;
    fn of_object<'de, A: MapAccess<'de>>(object: A) -> Result<Self, A::Error>;

    /// The server refuses a whole file for a key that a point or a box does not have.
    fn unknown_key<E: de::Error>(key: &str) -> E {
        E::custom(format!("unknown key {:?}, expected {}", shortened(key), Self::EXPECTED))
    }
}

struct FormsVisitor<T>(PhantomData<T>);

impl<'de, T: Forms> Visitor<'de> for FormsVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        T::of_text(text).ok_or_else(|| E::invalid_value(Unexpected::Str(&shortened(text)), &self))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<T, A::Error> {
        T::of_list(list)
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<T, A::Error> {
        T::of_object(object)
    }
}

macro_rules! deserialize_in_any_form {
    ($($value:ty),*) => {$(
        impl<'de> Deserialize<'de> for $value {
            fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
                json.deserialize_any(FormsVisitor(PhantomData))
            }
        }
    )*};
}
deserialize_in_any_form!(Point, WrittenBox, Location);

/// The next `N` numbers of a list, with 0 for those that it lacks.
fn next_numbers<'de, A: SeqAccess<'de>, const N: usize>(list: &mut A) -> Result<[i32; N], A::Error> {
    let mut numbers = [0; N];
    for number in &mut numbers {
        let Some(Whole(value)) = list.next_element()? else { break };
        *number = value;
    }
    Ok(numbers)
}

fn expect_end<'de, T: Forms, A: SeqAccess<'de>>(mut list: A, value: T) -> Result<T, A::Error> {
    match list.next_element::<IgnoredAny>()? {
        None => Ok(value),
        Some(_) => Err(de::Error::custom(format!("the list is too long, expected {}", T::EXPECTED))),
    }
}

fn next_number<'de, A: MapAccess<'de>>(object: &mut A) -> Result<i32, A::Error> {
    object.next_value().map(|Whole(number)| number)
}

#[derive(Clone, Copy, Default)]
pub(super) struct Point(pub Position);

impl Point {
    /// `None` for a height that a position cannot hold.
    pub fn new([x, y, z]: [i32; 3]) -> Option<Self> {
        Some(Self(Position::new(x, y, z.try_into().ok()?)))
    }

    pub fn parse(text: &str) -> Option<Self> {
        Self::new(numbers_in_brackets(text)?)
    }

    fn checked<E: de::Error>(numbers: [i32; 3]) -> Result<Self, E> {
        Self::new(numbers).ok_or_else(|| E::custom(format!("the height {} is past the limit of ±32767", numbers[2])))
    }
}

impl Forms for Point {
    const EXPECTED: &'static str = r#"a point: [x, y, z], {"x": x, "y": y, "z": z} or "(x, y, z)""#;

    fn of_text(text: &str) -> Option<Self> {
        Self::parse(text)
    }

    fn of_list<'de, A: SeqAccess<'de>>(mut list: A) -> Result<Self, A::Error> {
        let point = Self::checked(next_numbers(&mut list)?)?;
        expect_end(list, point)
    }

    fn of_object<'de, A: MapAccess<'de>>(mut object: A) -> Result<Self, A::Error> {
        let mut numbers = [0; 3];
        while let Some(key) = object.next_key::<String>()? {
            numbers[axis(&key).ok_or_else(|| Self::unknown_key(&key))?] = next_number(&mut object)?;
        }
        Self::checked(numbers)
    }
}

fn axis(key: &str) -> Option<usize> {
    ["x", "y", "z"].iter().position(|&axis| axis == key)
}

/// A list whose entries are yet to be parsed. `null` is an empty one.
#[derive(Default)]
pub(super) struct List(pub Vec<Span>);

impl<'de> Deserialize<'de> for List {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self::default())
    }
}

impl<'de> Visitor<'de> for List {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list, in [ ]")
    }

    fn visit_unit<E: de::Error>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(span) = list.next_element()? {
            self.0.push(span);
        }
        Ok(self)
    }
}

/// Declares the members that are read of one kind of object, each with its key.
macro_rules! members {
    ($name:ident, $expected:literal, { $($key:literal => $field:ident: $value:ty,)* }) => {
        #[derive(Default)]
        struct $name {
            $($field: $value,)*
        }

        impl swb_client::config::Members for $name {
            const EXPECTED: &'static str = $expected;
            const KEYS: &'static [&'static str] = &[$($key),*];

            fn take<'de, A: serde::de::MapAccess<'de>>(&mut self, key: &'static str, object: &mut A) -> Result<(), A::Error> {
                $(if key == $key {
                    self.$field = object.next_value()?;
                })*
                Ok(())
            }
        }
    };
}
pub(super) use members;
