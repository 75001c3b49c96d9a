//! Values that several kinds of JSON file have. Each says in plain words what it expects, and none builds a tree of a
//! wrong value before refusing it, so a file cannot take much more memory than its own size.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, Unexpected, Visitor},
};

/// A whole number. Where the JSON has anything else, the error gives the range and names no Rust type.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Default)]
pub struct Whole<T>(pub T);

struct Range(i128, i128);

impl Range {
    fn admit<E: de::Error>(&self, number: i128, found: Unexpected<'_>) -> Result<i128, E> {
        if (self.0..=self.1).contains(&number) { Ok(number) } else { Err(E::invalid_value(found, self)) }
    }
}

impl Visitor<'_> for Range {
    type Value = i128;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self(least, most @ ..=0xFFFF) => write!(f, "a whole number from {least} to {most}"),
            Self(0, _) => f.write_str("a whole number of 0 or more"),
            _ => f.write_str("a whole number"),
        }
    }

    fn visit_i64<E: de::Error>(self, number: i64) -> Result<i128, E> {
        self.admit(number.into(), Unexpected::Signed(number))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<i128, E> {
        self.admit(number.into(), Unexpected::Unsigned(number))
    }
}

macro_rules! whole_numbers {
    ($($number:ty),*) => {$(
        impl<'de> Deserialize<'de> for Whole<$number> {
            fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
                let range = Range(<$number>::MIN.into(), <$number>::MAX.into());
                json.deserialize_i64(range).map(|number| Self(number as $number))
            }
        }
    )*};
}
whole_numbers!(u8, i8, u16, i16, u32, i32, u64, i64);

/// The id of an item or a design: a number, or text in decimal or, after `0x`, in hexadecimal.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Id(pub u16);

struct IdVisitor;

impl Visitor<'_> for IdVisitor {
    type Value = Id;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an id from 0 to 65535, or text such as \"0x21A2\"")
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Id, E> {
        number.try_into().map(Id).map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Id, E> {
        let hexadecimal = text.strip_prefix("0x").or(text.strip_prefix("0X"));
        let number = hexadecimal.map_or(text.parse(), |digits| u16::from_str_radix(digits, 16));
        number.map(Id).map_err(|_| E::invalid_value(Unexpected::Str(text), &self))
    }
}

impl<'de> Deserialize<'de> for Id {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(IdVisitor)
    }
}
