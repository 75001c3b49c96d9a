//! The file in which a shard lists its own corrections to the tile table.

use std::path::Path;

use serde::Deserialize;
use serde_json::Value;
use swb_rules::{ItemId, TileFlags};

use crate::{Corrections, Error, config::read_json};

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with \"stock\" and \"items\"")]
struct CorrectionsFile {
    #[serde(default)]
    stock: bool,
    #[serde(default)]
    items: Vec<Correction>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields, expecting = "an object with an \"id\"")]
struct Correction {
    id: Id,
    height: Option<u8>,
    flags: Option<Flags>,
    add: Option<Flags>,
    remove: Option<Flags>,
}

#[derive(Deserialize)]
#[serde(try_from = "Value")]
struct Id(ItemId);

impl TryFrom<Value> for Id {
    type Error = String;

    fn try_from(value: Value) -> Result<Self, String> {
        let number = match value.as_str().map(str::to_ascii_lowercase) {
            Some(text) => text.strip_prefix("0x").map_or(text.parse(), |hex| u16::from_str_radix(hex, 16)).ok(),
            None => value.as_u64().and_then(|number| number.try_into().ok()),
        };
        let wrong = || format!("{value} is not an item id (0 to 65535, or text such as \"0x21A2\")");
        number.map(|number| Self(ItemId(number))).ok_or_else(wrong)
    }
}

#[derive(Deserialize)]
#[serde(try_from = "Vec<String>")]
struct Flags(TileFlags);

impl TryFrom<Vec<String>> for Flags {
    type Error = String;

    fn try_from(names: Vec<String>) -> Result<Self, String> {
        let flag = |name: &String| {
            let mut known = TileFlags::all().iter_names();
            let found = known.find(|(known, _)| known.replace('_', "").eq_ignore_ascii_case(name));
            found.map(|(_, flag)| flag).ok_or_else(|| {
                format!("{name:?} is not one of Wall, Impassable, Wet, Surface, Bridge, Window, NoShoot and Door")
            })
        };
        names.iter().map(flag).collect::<Result<_, _>>().map(Self)
    }
}

impl Corrections {
    /// Reads a corrections file; `formats/corrections.md` in the repository describes it.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let file: CorrectionsFile = read_json(path)?;
        let mut corrections = if file.stock { Self::stock() } else { Self::none() };
        for Correction { id: Id(id), height, flags, add, remove } in file.items {
            if let Some(height) = height {
                corrections.set_height(id, height);
            }
            if let Some(Flags(flags)) = flags {
                corrections.set_flags(id, flags);
            }
            if let Some(Flags(flags)) = add {
                corrections.add_flags(id, flags);
            }
            if let Some(Flags(flags)) = remove {
                corrections.remove_flags(id, flags);
            }
        }
        Ok(corrections)
    }
}
