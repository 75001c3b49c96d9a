//! `Data/teleporters.json`, and the server's classes of teleporter.
//!
//! An entry has the locations `src` and `dst`, and `back` adds a second teleporter the other way. Each removes the file's
//! earlier ones on its cell within 12 of its height.

use std::{collections::BTreeMap, sync::Arc};

use swb_rules::{Cell, ItemId, MapId, Position};
use swb_runtime::Item;

use super::{
    forms,
    reader::{MAX_THINGS, Reader},
};
use crate::{
    server::layout::DATA,
    world_data::{Decoration, Destination, MapRef, Teleporter, Trigger, WorldData},
};

/// The id of a teleporter that is given no other.
pub(super) const ITEM: ItemId = ItemId(0x1BC3);

/// A new teleporter removes those on its cell that are no further than this above or below it.
const CLEARED_HEIGHT: i16 = 12;

/// The server's classes, grouped by how they behave.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Class {
    /// A step fires it.
    Plain,
    /// A step fires it, for some players.
    Choosy,
    Keyword,
    Interaction,
    /// Any other whose name ends in `Teleporter`.
    Custom,
}

impl Class {
    pub fn of(type_name: &str) -> Option<Self> {
        const SUFFIX: &str = "Teleporter";
        let (prefix, suffix) = type_name.split_at_checked(type_name.len().checked_sub(SUFFIX.len())?)?;
        suffix.eq_ignore_ascii_case(SUFFIX).then(|| match prefix.to_ascii_lowercase().as_str() {
            "" | "mlquest" | "ticket" | "timeout" => Self::Plain,
            "condition" | "skill" => Self::Choosy,
            "keyword" | "wait" => Self::Keyword,
            "interaction" => Self::Interaction,
            _ => Self::Custom,
        })
    }

    /// `range` is its `Range`, which only some classes have.
    pub fn trigger(self, range: u32) -> Trigger {
        const CLICK_RANGE: u32 = 2;
        match self {
            Self::Plain | Self::Choosy => Trigger::Step,
            Self::Keyword => Trigger::Within(range),
            Self::Interaction => Trigger::Within(CLICK_RANGE),
            Self::Custom => Trigger::Within(0),
        }
    }

    pub fn is_visible(self) -> bool {
        matches!(self, Self::Interaction | Self::Custom)
    }
}

/// To the server, a destination of (0, 0, 0) means "the same place", perhaps on another map.
pub(super) fn destination(position: Position, written: Position) -> Position {
    if written == Position::default() { position } else { written }
}

impl Reader<'_> {
    pub(super) fn read_teleporters(&mut self) {
        let Some(path) = self.find(DATA, "teleporters.json") else { return };
        self.read_file(path, |reader, file| {
            let type_name: Arc<str> = "Teleporter".into();
            let mut ways = 0;
            let entries = reader.entries(file, (0, "teleporters"), |reader, source, node| {
                let expected = r#"a teleporter, with "src" and "dst""#;
                let [from, to, back] = reader.object(node, expected, ["src", "dst", "back"])?;
                let [from, to] = [from, to].map(|end| end.given().map(forms::location).transpose());
                let (from, to, back): (_, _, bool) = (from?, to?, back.or_default()?);
                ways += 1 + usize::from(back);
                file.check_count(ways, MAX_THINGS, "teleporters")?;
                let (Some(from), Some(to)) = (&from, &to) else {
                    return Err(file.fault(node.line(), r#"a teleporter needs "src" and "dst", in lower case"#));
                };
                let way = |(map, from): &(String, Position), (destination_map, to): &(String, Position)| Teleporter {
                    source: source.clone(),
                    type_name: type_name.clone(),
                    id: ITEM,
                    trigger: Trigger::Step,
                    map: reader.map(map),
                    position: *from,
                    destinations: vec![Destination {
                        map: reader.map(destination_map),
                        position: destination(*from, *to),
                    }],
                    may_refuse: false,
                    is_public: false,
                    replaced_by: None,
                };
                Ok([Some(way(from, to)), back.then(|| way(to, from))])
            })?;
            add(&mut reader.data, entries.into_iter().flatten().flatten());
            Ok(())
        });
    }
}

/// A place, in the order that keeps the heights of a cell together.
type Spot = (MapId, Cell, i16);

/// Makes these the shard's first teleporters, each removing the earlier ones near it, and adds the items of those that stay.
fn add(data: &mut WorldData, teleporters: impl Iterator<Item = Teleporter>) {
    data.teleporters = teleporters.collect();
    let mut standing: BTreeMap<Spot, usize> = BTreeMap::new();
    for number in 0..data.teleporters.len() {
        let Teleporter { map: MapRef::Known(map), position, .. } = data.teleporters[number] else { continue };
        let spot = |rise| (map, position.cell(), position.z.saturating_add(rise));
        for (_, earlier) in standing.extract_if(spot(-CLEARED_HEIGHT)..=spot(CLEARED_HEIGHT), |_, _| true) {
            data.teleporters[earlier].replaced_by = Some(number);
        }
        standing.insert(spot(0), number);
    }
    for teleporter in &data.teleporters {
        if let Teleporter { map: MapRef::Known(map), position, replaced_by: None, source, type_name, .. } = teleporter {
            let mut item = Item::fixed(ITEM, *position);
            item.visible = false;
            data.decoration.push(Decoration {
                source: source.clone(),
                type_name: type_name.clone(),
                map: *map,
                item,
                is_locked: false,
            });
        }
    }
}
