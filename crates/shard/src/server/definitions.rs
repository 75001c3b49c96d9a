//! `Data/map-definitions.json`, read with the server's habits.

use std::{collections::BTreeMap, path::Path};

use swb_client::MapDefinition;
use swb_files::{FileError, FileProblem, JsonFile, Node, Notice, NoticeKind, Whole, shortened};
use swb_rules::{MapId, MapSize};

/// Both the index and the file index of the map where the server keeps what is nowhere in the world.
const INTERNAL: i64 = 127;
const LAST_INDEX: i64 = 255;
/// The server makes no map smaller than one sector.
const LEAST_SIDE: i64 = 16;
const MAX_DEFINITIONS: usize = 256;

/// Every map but the internal one, in order of index.
pub(super) fn read(path: &Path, notices: &mut Vec<Notice>) -> Result<Vec<MapDefinition>, FileError> {
    let wrong = |fault: String| FileProblem::Content(format!("{fault}; correct the file")).in_file(path);
    let json = JsonFile::read(path)?;
    let count = json.root().list()?.count();
    if count > MAX_DEFINITIONS {
        return Err(wrong(format!("it defines {count} maps, past the limit of {MAX_DEFINITIONS}")));
    }
    // Of two definitions with one index, the later stands. A number that is left out is 0.
    let (mut by_index, number) = (BTreeMap::new(), |node: Node<'_>| node.or_default().map(|Whole::<i64>(it)| it));
    for entry in json.root().list()? {
        let keys = ["index", "id", "fileIndex", "name", "width", "height"];
        let [index, id, file_index, name, width, height] = entry.object("a map definition", keys, notices)?;
        let name: Option<String> = name.or_default()?;
        let name = shortened(name.as_deref().map(str::trim).filter(|name| !name.is_empty()).unwrap_or("unnamed"));
        by_index.insert(number(index)?, (name, number(id)?, number(file_index)?, number(width)?, number(height)?));
    }
    let mut maps = Vec::new();
    for (index, (name, id, file_index, width, height)) in by_index {
        if file_index == INTERNAL {
            continue;
        }
        let is_kept = (0..=LAST_INDEX).contains(&index);
        if !is_kept || index == INTERNAL {
            let fate = if is_kept { "takes it for its internal map, and opens no bake for it" } else { "drops it" };
            let remedy = "give it an index and an id from 32 to 126";
            let text = format!("map {name:?} has index {index}, so the server {fate}; {remedy}");
            notices.push(Notice::warning(text).about(path));
        } else if index != id {
            let warning = Notice::warning(format_args!(
                "map {name:?} has index {index} and id {id}, so it cannot have a bake of its own: \
                 the server gives it {id}.swb; make the two equal if its land differs"
            ));
            notices.push(warning.of_kind(NoticeKind::IndexIsNotId));
        }
        if is_kept || index == id {
            let within = |what: &str, value: i64| {
                let fault = format!("the {what} of map {name:?} is {value}, outside the limits of 0 and 65535");
                u16::try_from(value).map_err(|_| wrong(fault))
            };
            let size = MapSize::new(within("width", width.max(LEAST_SIDE))?, within("height", height.max(LEAST_SIDE))?);
            let (id, index) = (MapId(within("id", id)?.into()), within("index", index)?.into());
            let file_index = within("fileIndex", file_index)?.into();
            maps.push(MapDefinition { id, index, file_index, name, size: Some(size) });
        }
    }
    Ok(maps)
}
