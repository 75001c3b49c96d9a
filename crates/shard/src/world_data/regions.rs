//! `Data/regions.json`, and the expansion that decides which regions and spawners a shard has.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, Unexpected, Visitor},
};
use swb_client::config::JsonFile;

use super::{
    Bounds, FileLine, Region,
    forms::{List, MapName, Surprise, WrittenBox, members},
    reader::{MAX_THINGS, Reader, shortened},
};

/// An era of the game, by the server's number for it.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) struct Expansion(u64);

impl Expansion {
    const NAMES: [&str; 12] = ["None", "T2A", "UOR", "UOTD", "LBR", "AOS", "SE", "ML", "SA", "HS", "TOL", "EJ"];
    const LATEST: Self = Self(Self::NAMES.len() as u64 - 1);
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

members!(ExpansionFile, r#"an object with "Id""#, {
    "Id" => id: Option<Expansion>,
});

members!(Entry, r#"a region, with "Name", "Map" and "Area""#, {
    "$type" => type_name: Option<String>,
    "Name" => name: Option<String>,
    "Map" => map: MapName,
    "Area" => area: List,
    "MinExpansion" => first: Option<Expansion>,
    "MaxExpansion" => last: Option<Expansion>,
});

impl Reader<'_> {
    /// The latest, unless `Configuration/expansion.json` names another.
    pub(super) fn read_expansion(&mut self) -> Expansion {
        let mut expansion = Expansion::LATEST;
        if let Some(path) = self.find("Configuration", "expansion.json") {
            self.read_file(path, |reader, file| {
                let json = JsonFile::read(&file.path)?;
                expansion = reader.object::<ExpansionFile>(&json, json.root())?.id.unwrap_or(Expansion(0));
                Ok(())
            });
        }
        expansion
    }

    /// Returns whether the regions are known: if their file cannot be read, a spawner's region may well be in it.
    pub(super) fn read_regions(&mut self, expansion: Expansion) -> bool {
        let Some(path) = self.find("Data", "regions.json") else { return true };
        let (mut boxes, mut are_known) = (0, false);
        self.read_file(path, |reader, file| {
            let regions = reader.entries(file, (0, "regions"), |reader, json, source, entry: Entry| {
                boxes += entry.area.0.len();
                file.check_count(boxes, MAX_THINGS, "boxes of regions")?;
                let area = entry.area.0.iter().map(|&span| json.value(span));
                let bounds =
                    area.map(|written| written.map(|it| reader.bounds(&it, &source))).collect::<Result<_, _>>()?;
                let (type_name, name) = (entry.type_name.unwrap_or("Region".into()), entry.name.unwrap_or_default());
                let exists =
                    entry.first.is_none_or(|it| it <= expansion) && entry.last.is_none_or(|it| expansion <= it);
                Ok(exists.then(|| Region { source, type_name, name, map: reader.map(&entry.map), bounds }))
            })?;
            reader.data.regions.extend(regions.into_iter().flatten());
            are_known = true;
            Ok(())
        });
        are_known
    }

    /// A box's cells and heights, with a notice if they are not what they look to be.
    pub(super) fn bounds(&mut self, written: &WrittenBox, source: &FileLine) -> Bounds {
        match written.surprise {
            Some(Surprise::HeightsIgnored) => self.tally.heights_ignored.add(source.clone()),
            Some(Surprise::Underground) => self.tally.boxes_underground.add(source.clone()),
            None => {}
        }
        written.bounds()
    }
}
