//! `Data/map-definitions.json`, read with the server's habits.

use std::{collections::BTreeMap, path::Path};

use serde::de::MapAccess;
use swb_rules::{MapId, MapSize};

use super::{
    Whole,
    members::{AsServer, Members},
    read_json,
    values::Capped,
};
use crate::{Error, MapDefinition, Notice, Problem};

/// Both the index and the file index of the map where the server keeps what is nowhere in the world.
const INTERNAL: i64 = 127;
const LAST_INDEX: i64 = 255;
/// The server makes no map smaller than one sector.
const LEAST_SIDE: i64 = 16;
const MAX_DEFINITIONS: usize = 256;

/// A number that is left out is 0.
#[derive(Default)]
struct Definition {
    index: i64,
    id: i64,
    file_index: i64,
    name: Option<String>,
    width: i64,
    height: i64,
}

impl Members for Definition {
    const EXPECTED: &'static str = "a map definition";
    const KEYS: &'static [&'static str] = &["index", "id", "fileIndex", "name", "width", "height"];

    fn take<'de, A: MapAccess<'de>>(&mut self, key: &'static str, object: &mut A) -> Result<(), A::Error> {
        let number = match key {
            "index" => &mut self.index,
            "id" => &mut self.id,
            "fileIndex" => &mut self.file_index,
            "width" => &mut self.width,
            "height" => &mut self.height,
            _ => return object.next_value().map(|name| self.name = name),
        };
        object.next_value().map(|Whole(value)| *number = value)
    }
}

/// Every map but the internal one, in order of index.
pub(super) fn read(path: &Path, notices: &mut Vec<Notice>) -> Result<Vec<MapDefinition>, Error> {
    let wrong = |text: String| Problem::Text(text).in_file(path);
    let Capped::<AsServer<Definition>, MAX_DEFINITIONS> { entries, count } = read_json(path)?;
    if count > MAX_DEFINITIONS {
        return Err(wrong(format!("it defines {count} maps, past the limit of {MAX_DEFINITIONS}")));
    }
    // Of two definitions with one index, the later stands.
    let mut by_index = BTreeMap::new();
    for entry in entries {
        entry.warn_of_case(path, notices);
        by_index.insert(entry.seen.index, entry.seen);
    }
    let mut maps = Vec::new();
    for definition in by_index.into_values().filter(|definition| definition.file_index != INTERNAL) {
        let (name, Definition { index, id, .. }) = (definition.printable_name(), &definition);
        let (index, id) = (*index, *id);
        let is_kept = (0..=LAST_INDEX).contains(&index);
        if !is_kept || index == INTERNAL {
            notices.push(Notice::ReservedIndex { path: path.to_owned(), name: name.clone(), index });
        } else if index != id {
            notices.push(Notice::IndexIsNotId { name: name.clone(), index, id });
        }
        if is_kept || index == id {
            maps.push(definition.checked(name).map_err(wrong)?);
        }
    }
    Ok(maps)
}

impl Definition {
    fn printable_name(&self) -> String {
        let name = self.name.as_deref().map(str::trim).filter(|name| !name.is_empty());
        name.unwrap_or("unnamed").chars().take(60).collect()
    }

    fn checked(&self, name: String) -> Result<MapDefinition, String> {
        let within = |what: &str, value: i64| {
            u16::try_from(value)
                .map_err(|_| format!("the {what} of map {name:?} is {value}, outside the limits of 0 and 65535"))
        };
        let width = within("width", self.width.max(LEAST_SIDE))?;
        let size = Some(MapSize::new(width, within("height", self.height.max(LEAST_SIDE))?));
        let (id, index) = (MapId(within("id", self.id)?.into()), within("index", self.index)?.into());
        Ok(MapDefinition { id, index, file_index: within("fileIndex", self.file_index)?.into(), name, size })
    }
}
