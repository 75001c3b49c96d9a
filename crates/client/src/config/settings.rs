//! The parts of `Configuration/modernuo.json` that decide which world the server sees.

use std::{collections::BTreeMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor},
};

use super::{
    members::{AsServer, Members},
    values::Capped,
};

pub(super) const MAX_FOLDERS: usize = 256;

pub(super) const CLIENT_VERSION: &str = "clientData.clientVersion";
pub(super) const TRAMMEL_FROM_FELUCCA: &str = "maps.enablePre6000Trammel";
pub(super) const LAND_PATCHES: &str = "maps.enableMapDiffPatches";
pub(super) const STATICS_PATCHES: &str = "maps.enableStaticsDiffPatches";
pub(super) const LONG_MULTI_PARTS: &str = "maps.enablePostHSMultiComponentFormat";

#[derive(Default)]
pub(super) struct Configuration {
    pub data_directories: Option<Capped<String, MAX_FOLDERS>>,
    pub settings: Option<AsServer<Settings>>,
}

impl Members for Configuration {
    const EXPECTED: &'static str = "an object with \"dataDirectories\" and \"settings\"";
    const KEYS: &'static [&'static str] = &["dataDirectories", "settings"];

    fn take<'de, A: MapAccess<'de>>(&mut self, key: &'static str, object: &mut A) -> Result<(), A::Error> {
        match key {
            "settings" => self.settings = object.next_value()?,
            _ => self.data_directories = object.next_value()?,
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Settings(pub BTreeMap<&'static str, Setting>);

impl Members for Settings {
    const EXPECTED: &'static str = "an object of settings";
    const KEYS: &'static [&'static str] =
        &[CLIENT_VERSION, TRAMMEL_FROM_FELUCCA, LAND_PATCHES, STATICS_PATCHES, LONG_MULTI_PARTS];

    fn take<'de, A: MapAccess<'de>>(&mut self, key: &'static str, object: &mut A) -> Result<(), A::Error> {
        match object.next_value()? {
            Some(setting) => self.0.insert(key, setting),
            None => self.0.remove(key),
        };
        Ok(())
    }
}

/// A setting's value. The server takes only text in quotes.
pub(super) struct Setting {
    pub text: String,
    pub is_quoted: bool,
}

impl Setting {
    fn unquoted(value: impl fmt::Display) -> Self {
        Self { text: value.to_string(), is_quoted: false }
    }
}

impl<'de> Deserialize<'de> for Setting {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(SettingVisitor)
    }
}

struct SettingVisitor;

impl<'de> Visitor<'de> for SettingVisitor {
    type Value = Setting;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("text in quotes")
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Setting, E> {
        Ok(Setting { text: text.into(), is_quoted: true })
    }

    fn visit_bool<E: de::Error>(self, value: bool) -> Result<Setting, E> {
        Ok(Setting::unquoted(value))
    }

    fn visit_i64<E: de::Error>(self, value: i64) -> Result<Setting, E> {
        Ok(Setting::unquoted(value))
    }

    fn visit_u64<E: de::Error>(self, value: u64) -> Result<Setting, E> {
        Ok(Setting::unquoted(value))
    }

    fn visit_f64<E: de::Error>(self, value: f64) -> Result<Setting, E> {
        Ok(Setting::unquoted(value))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, list: A) -> Result<Setting, A::Error> {
        IgnoredAny.visit_seq(list).map(|_| Setting::unquoted("[...]"))
    }

    fn visit_map<A: MapAccess<'de>>(self, object: A) -> Result<Setting, A::Error> {
        IgnoredAny.visit_map(object).map(|_| Setting::unquoted("{...}"))
    }
}
