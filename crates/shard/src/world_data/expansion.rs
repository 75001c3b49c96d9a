//! The parts of `Configuration/` that decide which regions, spawners and decoration a shard has.

use std::{collections::HashMap, fmt};

use serde::{
    Deserialize, Deserializer,
    de::{self, Unexpected, Visitor},
};
use swb_client::config::{JsonFile, Span};

use super::{
    forms::members,
    reader::{Reader, STOCK_MAPS, shortened},
};

/// An expansion of the game, by the server's number for it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Expansion(u64);

impl Expansion {
    const NAMES: [&str; 12] = ["None", "T2A", "UOR", "UOTD", "LBR", "AOS", "SE", "ML", "SA", "HS", "TOL", "EJ"];
    const LATEST: Self = Self(Self::NAMES.len() as u64 - 1);
    const LORD_BLACKTHORNS_REVENGE: Self = Self(4);
    pub const STYGIAN_ABYSS: Self = Self(8);
}

impl<'de> Deserialize<'de> for Expansion {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_any(Self::LATEST)
    }
}

impl Visitor<'_> for Expansion {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "an expansion: its number, or one of {}", Self::NAMES.join(", "))
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<Self, E> {
        Ok(Self(number))
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<Self, E> {
        let by_name = Self::NAMES.iter().position(|name| name.eq_ignore_ascii_case(text.trim()));
        let number = by_name.map(|number| number as u64).or(text.parse().ok());
        number.map(Self).ok_or_else(|| E::invalid_value(Unexpected::Str(&shortened(text)), &self))
    }
}

/// A shard's expansion, and the maps that go with it.
#[derive(Clone, Copy)]
pub(super) struct Era {
    pub expansion: Expansion,
    /// For each of [`STOCK_MAPS`], whether the server imports its spawners.
    pub has_map: [bool; STOCK_MAPS.len()],
}

members!(ExpansionFile, r#"an object with "Id""#, {
    "Id" => id: Option<Expansion>,
    "MapSelectionFlags" => maps: Option<HashMap<String, bool>>,
});

members!(Configuration, r#"an object with "settings""#, {
    "settings" => settings: Option<Span>,
});

members!(Settings, "an object of settings", {
    "murderSystem.bountiesEnabled" => bounties: Option<String>,
});

impl Reader<'_> {
    /// The latest expansion with every map, unless `Configuration/expansion.json` says otherwise.
    pub(super) fn era(&mut self) -> Era {
        if let Some(era) = self.era {
            return era;
        }
        let mut era = Era { expansion: Expansion::LATEST, has_map: [true; _] };
        if let Some(path) = self.find("Configuration", "expansion.json") {
            self.read_file(path, |reader, file| {
                let json = JsonFile::read(&file.path)?;
                let ExpansionFile { id, maps } = reader.object(&json, json.root())?;
                let expansion = id.unwrap_or(Expansion(0));
                let is_chosen = |name| maps.as_ref().is_none_or(|maps| maps.get(name) == Some(&true));
                let has_map = |name| is_chosen(name) && (name != "TerMur" || expansion >= Expansion::STYGIAN_ABYSS);
                era = Era { expansion, has_map: STOCK_MAPS.map(has_map) };
                Ok(())
            });
        }
        *self.era.insert(era)
    }

    /// Whether `[Decorate` puts up the bounty boards. Unless a setting says, the early expansions have them.
    pub(super) fn has_bounties(&mut self) -> bool {
        let mut setting = None;
        if let Some(path) = self.find("Configuration", "modernuo.json") {
            self.read_file(path, |reader, file| {
                let json = JsonFile::read(&file.path)?;
                if let Some(settings) = reader.object::<Configuration>(&json, json.root())?.settings {
                    setting = reader.object::<Settings>(&json, settings)?.bounties;
                }
                Ok(())
            });
        }
        let setting = setting.and_then(|text| text.trim().to_ascii_lowercase().parse().ok());
        setting.unwrap_or_else(|| self.era().expansion < Expansion::LORD_BLACKTHORNS_REVENGE)
    }
}
