//! A snapshot's first line: the maps, and what a server keeps only in its code.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::Deserialize;
use swb_client::MapDefinition;
use swb_files::{FileError, Whole, shortened};
use swb_rules::{ItemId, LandId, MapId, MapSize, TileFlags, TileInfo};

use super::{
    input::Input,
    values::{Time, parse},
};
use crate::world_data::TileChanges;

const VERSION: u64 = 1;
const MAX_MAPS: usize = 256;
const MAX_FOLDERS: usize = 256;

/// What a snapshot says of its server. A setting is `None` where it does not say.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Header {
    /// The snapshot's file.
    pub path: PathBuf,
    /// Whose rules apply, such as `modernuo`, or nothing.
    pub rules: String,
    /// The class of the server's step rule, such as `MovementImpl`.
    pub movement: Option<String>,
    /// When the server took it.
    pub taken: Option<SystemTime>,
    /// The maps, in order of index.
    pub maps: Vec<MapDefinition>,
    /// The client folders in search order, as the server has them, perhaps on another machine.
    pub client_folders: Vec<String>,
    /// Whether `mapdif` applies.
    pub land_patches: Option<bool>,
    /// Whether `stadif` applies.
    pub statics_patches: Option<bool>,
    /// Whether a part in `multi.mul` has 16 bytes, and not 12.
    pub long_multi_parts: Option<bool>,
    /// Whether map 1 reads the files of map 0.
    pub trammel_from_felucca: Option<bool>,
    /// The server's tile table.
    pub tiles: Option<TileChanges>,
    /// What commands in the game begin with.
    pub command_prefix: Option<String>,
}

/// All that every version has in common.
#[derive(Deserialize)]
struct Start {
    kind: Option<String>,
    version: Option<Whole<u64>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Line {
    rules: Option<String>,
    movement: Option<String>,
    taken: Option<Time>,
    maps: Vec<Map>,
    #[serde(default)]
    client_folders: Vec<String>,
    land_patches: Option<bool>,
    statics_patches: Option<bool>,
    long_multi_parts: Option<bool>,
    trammel_from_felucca: Option<bool>,
    tiles: Option<Tiles>,
    command_prefix: Option<String>,
}

#[derive(Deserialize)]
#[serde(
    rename_all = "camelCase",
    expecting = "a map, with \"index\", \"name\", \"fileIndex\", \"width\" and \"height\""
)]
struct Map {
    index: Whole<u16>,
    id: Option<Whole<u16>>,
    name: String,
    file_index: Whole<u16>,
    width: Whole<u16>,
    height: Whole<u16>,
}

#[derive(Deserialize)]
#[serde(expecting = "an object with \"land\" and \"items\"")]
struct Tiles {
    #[serde(default)]
    land: Vec<(Whole<u16>, Whole<i64>)>,
    #[serde(default)]
    items: Vec<ItemTile>,
}

#[derive(Deserialize)]
#[serde(expecting = "[id, flags, height, 1 if it is named \"hover over\" and else 0]")]
struct ItemTile(Whole<u16>, Whole<i64>, Whole<u8>, #[serde(default)] Whole<u8>);

impl Tiles {
    fn changes(self) -> TileChanges {
        let flags = |Whole(bits): Whole<i64>| TileFlags::from_bits_retain((bits as u32).into());
        let item = |ItemTile(id, bits, height, hovers)| {
            (ItemId(id.0), TileInfo::new(if hovers.0 == 0 { "" } else { "hover over" }, flags(bits), height.0))
        };
        TileChanges {
            land: self.land.into_iter().map(|(id, bits)| (LandId(id.0), flags(bits))).collect(),
            items: self.items.into_iter().map(item).collect(),
        }
    }
}

impl Header {
    /// Reads a snapshot's first line, and no more.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        Self::take(&mut Input::open(path)?)
    }

    pub(super) fn take(input: &mut Input<'_>) -> Result<Self, FileError> {
        let path = input.path;
        while let Some((number, text)) = input.line()? {
            if !text.is_empty() {
                return Self::parse(path, text).map_err(|fault| FileError::on_line(path, number, fault));
            }
        }
        Err(input.cut_short())
    }

    fn parse(path: &Path, text: &str) -> Result<Self, String> {
        let Start { kind, version } = parse(text)?;
        match version.filter(|_| kind.as_deref() == Some("snapshot")) {
            Some(Whole(VERSION)) => {}
            Some(Whole(later @ VERSION..)) => {
                return Err(format!("the snapshot is of version {later}, and this swb reads {VERSION}; upgrade swb"));
            }
            _ => return Err(r#"a snapshot begins with {"kind": "snapshot", "version": 1, and this does not; check that it is the right file"#.into()),
        }
        let line: Line = parse(text)?;
        if !(1..=MAX_MAPS).contains(&line.maps.len()) || line.client_folders.len() > MAX_FOLDERS {
            return Err(format!(
                "the limits are 1 to {MAX_MAPS} maps, and {MAX_FOLDERS} client folders; correct the line"
            ));
        }
        let mut maps = BTreeMap::new();
        for Map { index: Whole(index), id, name, file_index, width, height } in line.maps {
            let (id, size) = (MapId(id.map_or(index, |id| id.0).into()), Some(MapSize::new(width.0, height.0)));
            let map = MapDefinition {
                id,
                index: index.into(),
                file_index: file_index.0.into(),
                name: shortened(&name),
                size,
            };
            if width.0.min(height.0) == 0 || maps.insert(index, map).is_some() {
                return Err(format!("map {index} is listed twice, or has no cells; correct the line"));
            }
        }
        Ok(Self {
            path: path.into(),
            rules: shortened(&line.rules.unwrap_or_default()),
            movement: line.movement.as_deref().map(shortened),
            taken: line.taken.map(|time| time.0),
            maps: maps.into_values().collect(),
            client_folders: line.client_folders,
            land_patches: line.land_patches,
            statics_patches: line.statics_patches,
            long_multi_parts: line.long_multi_parts,
            trammel_from_felucca: line.trammel_from_felucca,
            tiles: line.tiles.map(Tiles::changes),
            command_prefix: line.command_prefix.as_deref().map(shortened),
        })
    }
}
