//! Reads a JSON object as the server does: a key counts only in its exact letter case, the last of a repeated key
//! stands, and any other key is passed over.

use std::{fmt, path::Path};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};

use crate::Notice;

/// The members that matter of one kind of object, which is read as the server reads it.
pub trait Members: Default {
    /// What an error says should have been there.
    const EXPECTED: &'static str;
    /// The keys, in the letter case that the server expects.
    const KEYS: &'static [&'static str];

    /// Takes the value of one of [`Members::KEYS`].
    fn take<'de, A: MapAccess<'de>>(&mut self, key: &'static str, object: &mut A) -> Result<(), A::Error>;
}

#[derive(Default)]
pub(super) struct AsServer<T> {
    /// What the server sees.
    pub seen: T,
    /// What it passes over, since the key is in another letter case.
    pub miscased: T,
    /// Each such key as it is written, and as it should be.
    miscased_keys: Vec<(String, &'static str)>,
}

impl<T> AsServer<T> {
    pub fn warn_of_case(&self, path: &Path, notices: &mut Vec<Notice>) {
        for &(ref found, expected) in &self.miscased_keys {
            notices.push(Notice::KeyCase { path: path.to_owned(), found: found.clone(), expected });
        }
    }
}

impl<'de, T: Members> Deserialize<'de> for AsServer<T> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self::default())
    }
}

impl<'de, T: Members> Visitor<'de> for AsServer<T> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(T::EXPECTED)
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut object: A) -> Result<Self, A::Error> {
        while let Some(found) = object.next_key::<String>()? {
            match T::KEYS.iter().find(|key| key.eq_ignore_ascii_case(&found)) {
                Some(&key) if key == found => self.seen.take(key, &mut object)?,
                Some(&key) => {
                    self.miscased.take(key, &mut object)?;
                    self.miscased_keys.retain(|&(_, other)| other != key);
                    self.miscased_keys.push((found, key));
                }
                None => _ = object.next_value::<IgnoredAny>()?,
            }
        }
        Ok(self)
    }
}
