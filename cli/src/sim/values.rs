//! Two kinds of value in a scenario file, read so that a mistake is told in the file's terms and not in Rust's.

use std::{fmt, marker::PhantomData};

use serde::{
    Deserialize, Deserializer,
    de::{
        self, DeserializeSeed, EnumAccess, IgnoredAny, IntoDeserializer, MapAccess, VariantAccess, Visitor,
        value::{EnumAccessDeserializer, MapDeserializer},
    },
};

/// A time, which may have a fraction.
#[derive(Clone, Copy)]
pub struct Seconds(pub f64);

impl<'de> Deserialize<'de> for Seconds {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_f64(SecondsVisitor).map(Self)
    }
}

struct SecondsVisitor;

impl Visitor<'_> for SecondsVisitor {
    type Value = f64;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a number")
    }

    fn visit_f64<E>(self, number: f64) -> Result<f64, E> {
        Ok(number)
    }

    fn visit_i64<E>(self, number: i64) -> Result<f64, E> {
        Ok(number as f64)
    }

    fn visit_u64<E>(self, number: u64) -> Result<f64, E> {
        Ok(number as f64)
    }
}

/// A variant of the enum `T`, written as `"word"` or, if it takes a value, as `{"word": value}`.
///
/// Serde reads the same forms by itself, but its errors speak of unit and newtype variants, or call the JSON invalid.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Word<T>(pub T);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Word<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(WordVisitor(PhantomData)).map(Self)
    }
}

struct WordVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for WordVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(r#"one word in quotes, or {"word": value} for a word that takes a value"#)
    }

    fn visit_str<E: de::Error>(self, word: &str) -> Result<T, E> {
        let object = None::<MapDeserializer<'de, std::iter::Empty<((), ())>, E>>;
        T::deserialize(EnumAccessDeserializer::new(Written { word, object }))
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<T, A::Error> {
        let word: String = object.next_key()?.ok_or_else(|| de::Error::invalid_length(0, &self))?;
        let variant = T::deserialize(EnumAccessDeserializer::new(Written { word: &word, object: Some(&mut object) }))?;
        match object.next_key::<IgnoredAny>()? {
            None => Ok(variant),
            Some(_) => Err(de::Error::custom(format_args!("there is more than {word:?} here; give one word only"))),
        }
    }
}

/// A word that has been read, and the object that holds its value if it was written with one.
struct Written<'a, A> {
    word: &'a str,
    object: Option<A>,
}

impl<'de, A: MapAccess<'de>> EnumAccess<'de> for Written<'_, A> {
    type Error = A::Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), A::Error> {
        Ok((seed.deserialize(self.word.into_deserializer())?, self))
    }
}

impl<'de, A: MapAccess<'de>> VariantAccess<'de> for Written<'_, A> {
    type Error = A::Error;

    fn unit_variant(self) -> Result<(), A::Error> {
        let value = self.object.map_or(Ok(None), |mut object| object.next_value::<Option<IgnoredAny>>())?;
        let advice = format!("{:?} takes no value; write the word alone", self.word);
        value.map_or(Ok(()), |_| Err(de::Error::custom(advice)))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, A::Error> {
        let advice = || de::Error::custom(format_args!("{0:?} needs a value; write {{{0:?}: value}}", self.word));
        self.object.ok_or_else(advice)?.next_value_seed(seed)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, A::Error> {
        Err(de::Error::invalid_type(de::Unexpected::Str(self.word), &visitor))
    }

    fn struct_variant<V: Visitor<'de>>(self, _: &[&str], visitor: V) -> Result<V::Value, A::Error> {
        self.tuple_variant(0, visitor)
    }
}
