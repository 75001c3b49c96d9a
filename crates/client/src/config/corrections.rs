//! The file in which a shard lists its own corrections to the tile table.

use std::path::Path;

use serde::Deserialize;
use swb_rules::{ItemId, TileFlags};

use super::{Id, Whole, read_json, values::Object};
use crate::{Corrections, Error};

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
    height: Option<Whole<u8>>,
    flags: Option<Flags>,
    add: Option<Flags>,
    remove: Option<Flags>,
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
        let Object::<CorrectionsFile>(file) = read_json(path)?;
        let mut corrections = if file.stock { Self::stock() } else { Self::none() };
        for Correction { id: Id(id), height, flags, add, remove } in file.items {
            let id = ItemId(id);
            if let Some(Whole(height)) = height {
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
