//! The file in which a shard lists its own corrections to the tile table; `formats/corrections.md` in the
//! repository describes it.

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

use serde::Deserialize;
use swb_client::Corrections;
use swb_files::{FileError, Id, JsonFile, Target, Whole, WriteError};
use swb_rules::{ItemId, TileFlags, TileInfo};

const FLAG_NAMES: [(TileFlags, &str); 8] = [
    (TileFlags::WALL, "Wall"),
    (TileFlags::IMPASSABLE, "Impassable"),
    (TileFlags::WET, "Wet"),
    (TileFlags::SURFACE, "Surface"),
    (TileFlags::BRIDGE, "Bridge"),
    (TileFlags::WINDOW, "Window"),
    (TileFlags::NO_SHOOT, "NoShoot"),
    (TileFlags::DOOR, "Door"),
];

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
            FLAG_NAMES.iter().find(|known| known.1.eq_ignore_ascii_case(name)).map(|known| known.0).ok_or_else(|| {
                format!("{name:?} is not one of Wall, Impassable, Wet, Surface, Bridge, Window, NoShoot and Door")
            })
        };
        names.iter().map(flag).collect::<Result<_, _>>().map(Self)
    }
}

/// `stock` is what a file that asks for the stock corrections starts from.
pub(crate) fn read(path: &Path, stock: Corrections) -> Result<Corrections, FileError> {
    let json = JsonFile::read(path)?;
    // Serde would also take a list of the members' values, and so `[]` for a file that corrects nothing.
    json.root().object("an object, in { }", [], &mut Vec::new())?;
    let file: CorrectionsFile = json.root().parse()?;
    let mut corrections = if file.stock { stock } else { Corrections::default() };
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

/// Writes a file that has the stock corrections, and gives these items their flags and heights.
pub(crate) fn write<'a>(path: &Path, items: impl Iterator<Item = (ItemId, &'a TileInfo)>) -> Result<(), WriteError> {
    let lines = items.map(|(id, &TileInfo { flags, height, .. })| {
        let names: Vec<_> = FLAG_NAMES.iter().filter(|name| flags.contains(name.0)).map(|name| name.1).collect();
        format!("\n    {{ \"id\": \"{id}\", \"height\": {height}, \"flags\": {names:?} }}")
    });
    let text = format!("{{\n  \"stock\": true,\n  \"items\": [{}\n  ]\n}}\n", lines.collect::<Vec<_>>().join(","));
    let mut draft = Target::new(path).begin(|| ())?;
    draft.write(|mut file| {
        keep_copy(path, &text)?;
        file.write_all(text.as_bytes())
    })?;
    draft.commit()
}

/// A file that already has the new text is not copied, so writing twice does not lose the first copy.
fn keep_copy(path: &Path, new_text: &str) -> io::Result<()> {
    if path.is_file() && fs::read(path)? != new_text.as_bytes() {
        fs::copy(path, path.with_added_extension("bak"))?;
    }
    Ok(())
}
