//! `Data/Decoration/FOLDER/*.cfg`: groups of items, each a header and then places.
//!
//! A group ends at a blank line. Its header, such as `MetalDoor 0x0675 (Facing=WestCW)`, has a type, an item id and
//! perhaps properties with `;` between them. Each place, `x y z`, gets a fixed item, and the same id in the same place is
//! placed once. The server splits a place at single spaces only, so a tab or a doubled space moves the item.
//!
//! A type that ends in `Teleporter` and has `PointDest` or `MapDest` is a teleporter. With no `MapDest` it stays on its
//! map, and a destination of (0, 0, 0), or none, is its own place. Of two with one id in one place, the first stays if
//! they are of one type, and otherwise the second.
//!
//! `Spawner 0x1F13 (Spawn=Banker; HomeRange=2)` makes a spawner at each place that has none. Its bounds are the square of
//! its `HomeRange`, or of 4, at any height, even for a range of 0.

use std::{path::Path, sync::Arc};

use rustc_hash::{FxHashMap, FxHashSet};
use swb_files::{FileError, read_text, shortened};
use swb_rules::{ItemId, MapId, Position};
use swb_runtime::Item;

use super::{
    forms::{self, number},
    reader::{DataFile, MAX_THINGS, Reader, file_name, is_file_of},
    spawners::{self, SpawnerGroup},
    tally::Occurrences,
    teleporters::{self, Class},
};
use crate::{
    server::layout::DATA,
    world_data::{Decoration, Destination, MapRef, Teleporter, ThingSource},
};

const MAX_ITEMS: usize = 1_000_000;

/// When a folder is placed: the one for both Felucca and Trammel before their own, and their extras after.
fn turn_of(folder: &str) -> u8 {
    match folder.to_ascii_lowercase().as_str() {
        "britannia" => 0,
        "bountyboards" | "ruinedmaginciafel" | "ruinedmaginciatram" => 2,
        _ => 1,
    }
}

/// What a header says of its group.
struct Group {
    type_name: Arc<str>,
    id: Option<ItemId>,
    /// `None` unless it is a teleporter.
    class: Option<Class>,
    point_dest: Option<Position>,
    map_dest: Option<MapRef>,
    range: u32,
    spawner: Option<SpawnerGroup>,
}

enum State {
    BetweenGroups,
    In(Group),
    InFaultyGroup,
}

/// What stands where, since the server does not place an item on another with the same id.
#[derive(Default)]
struct Placed {
    items: FxHashSet<(MapId, Position, ItemId)>,
    teleporters: FxHashMap<(MapId, Position, ItemId), usize>,
    spawner_entries: usize,
}

impl Reader<'_> {
    /// Reads the teleporters and then the decoration, in the order of the admin menu's "do everything".
    pub(super) fn read_items(&mut self) {
        self.read_teleporters();
        let mut placed = Placed::default();
        for (number, it) in self.data.teleporters.iter().enumerate() {
            if let Teleporter { map: MapRef::Known(map), position, id, replaced_by: None, .. } = *it {
                placed.items.insert((map, position, id));
                placed.teleporters.insert((map, position, id), number);
            }
        }
        let mut listed = self.find(DATA, "Decoration").map(|folder| self.list(&folder, 1)).unwrap_or_default();
        listed.retain(|path| self.can_reach(path));
        listed.sort_by_key(|path| turn_of(&file_name(path)));
        for path in listed {
            let maps = self.maps_of_folder(&file_name(&path));
            if !maps.is_empty() {
                self.read_folder(&path, &maps, &mut placed);
            } else if path.is_dir() {
                self.tally.folders_on_request.push(file_name(&path));
            } else if is_file_of("cfg", &path) {
                self.tally.never_placed.push(self.name_of(&path));
            }
        }
    }

    fn maps_of_folder(&mut self, name: &str) -> Vec<MapId> {
        let names = match name.to_ascii_lowercase().as_str() {
            "britannia" => &["Felucca", "Trammel"][..],
            "ruinedmaginciafel" => &["Felucca"],
            "ruinedmaginciatram" => &["Trammel"],
            "bountyboards" if self.has_bounties() => &["Felucca"],
            _ => &[name],
        };
        let mut maps: Vec<MapId> = names.iter().filter_map(|name| self.map_named(name)).collect();
        maps.dedup();
        maps
    }

    fn read_folder(&mut self, folder: &Path, maps: &[MapId], placed: &mut Placed) {
        for path in self.list(folder, usize::MAX).into_iter().filter(|path| is_file_of("cfg", path)) {
            if path.parent() == Some(folder) {
                self.read_file(path, |reader, file| reader.read_groups(file, maps, placed));
            } else {
                self.tally.never_placed.push(self.name_of(&path));
            }
        }
    }

    /// A faulty line is left out, and a faulty header with its group. The error is that of the first.
    fn read_groups(&mut self, file: &DataFile, maps: &[MapId], placed: &mut Placed) -> Result<(), FileError> {
        let (mut state, mut faults) = (State::BetweenGroups, Occurrences::default());
        for (text, line) in read_text(&file.path)?.lines().zip(1..) {
            let text = text.trim_matches(|it: char| it.is_whitespace() || it == '\u{FEFF}');
            match &state {
                _ if text.is_empty() => state = State::BetweenGroups,
                _ if text.starts_with('#') => {}
                State::InFaultyGroup => {}
                State::BetweenGroups => {
                    let group = self.header(text).map_err(|fault| faults.add((line, fault)));
                    state = group.map_or(State::InFaultyGroup, State::In);
                }
                State::In(group) => match self.position(text, file.at(line)) {
                    Some(position) => {
                        for &map in maps {
                            self.place(group, file.at(line), map, position, placed);
                        }
                        file.check_count(self.data.decoration.len(), MAX_ITEMS, "items")?;
                        file.check_count(self.data.teleporters.len(), MAX_THINGS, "teleporters")?;
                        file.check_count(self.data.spawners.len(), MAX_THINGS, "spawners")?;
                        file.check_count(placed.spawner_entries, MAX_ITEMS, "entries of spawners")?;
                    }
                    None if text.starts_with(char::is_alphabetic) => {
                        let remedy = "if it is a header, put a blank line before it";
                        faults.add((line, format!("{:?} is not a place; {remedy}", shortened(text))));
                        state = State::InFaultyGroup;
                    }
                    None => faults.add((line, format!("{:?} is not a place; write x y z", shortened(text)))),
                },
            }
        }
        match faults.0 {
            None => Ok(()),
            Some(((line, fault), 1)) => Err(file.fault(line, fault)),
            Some(((line, fault), count)) => Err(file.fault(line, format!("{fault} (and {} more)", count - 1))),
        }
    }

    /// `Type 0x1234 (Name=Value; ...)`.
    fn header(&mut self, text: &str) -> Result<Group, String> {
        let (words, properties) = text.split_once('(').unwrap_or((text, ""));
        let (name, id) = words.split_once(char::is_whitespace).map_or((words, ""), |(name, id)| (name, id.trim()));
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            let remedy = "begin a group with a type and an id, and put no blank line among its places";
            return Err(format!("{:?} is not a header; {remedy}", shortened(text)));
        }
        if name.len() < text.len() && !text[name.len()..].starts_with(' ') {
            return Err(format!("the server needs a space, and no tab, after {:?}; put one there", shortened(name)));
        }
        let not_an_id = || format!("{:?} is not an item id; write one from 0 to 0xFFFF, with a small x", shortened(id));
        let id = if id.is_empty() { 0 } else { number(id).and_then(|id| id.try_into().ok()).ok_or_else(not_an_id)? };
        // A type may come with its namespace.
        let type_name: Arc<str> = shortened(name.rsplit('.').next().unwrap_or(name)).into();
        let class = Class::of(&type_name);
        let properties = properties.strip_suffix(')').unwrap_or(properties).split(';');
        let properties = properties.filter_map(|it| it.split_once('=')).map(|(key, value)| (key.trim(), value.trim()));
        let spawner = SpawnerGroup::of(&type_name, properties.clone())?;
        let id = Some(ItemId(id))
            .filter(|id| id.0 != 0)
            .or(class.filter(|&it| it != Class::Custom).map(|_| teleporters::ITEM))
            .or(spawner.as_ref().map(|_| spawners::ITEM));
        self.tally.groups_without_id += usize::from(id.is_none());

        let mut group = Group { type_name, id, class, point_dest: None, map_dest: None, range: 0, spawner };
        for (key, value) in properties.filter(|_| class.is_some()) {
            if key.starts_with("PointDest") {
                let not_a_point = || format!("{:?} is not a point; write PointDest=(x, y, z)", shortened(value));
                group.point_dest = Some(forms::point_in_text(value).ok_or_else(not_a_point)?);
            } else if key.starts_with("MapDest") {
                let is_no_map = value.eq_ignore_ascii_case("Internal") || value == "127";
                group.map_dest = (!is_no_map).then(|| self.map(value));
            } else if key.starts_with("Range") {
                group.range = number(value).and_then(|range| range.try_into().ok()).unwrap_or(0);
            }
        }
        Ok(group)
    }

    /// `x y z`, and then anything. The height may be left out.
    fn position(&mut self, text: &str, source: ThingSource) -> Option<Position> {
        let mut words = text.split_whitespace();
        let (x, y) = (number(words.next()?)?, number(words.next()?)?);
        let z = words.next().filter(|word| !word.starts_with(['#', '/'])).map_or(Some(0), number)?;
        // The server splits at each single space, and takes what is no number for 0.
        let mut words = text.split(' ').map(|word| number(word.trim()).unwrap_or(0));
        let as_server = [(); 3].map(|()| words.next().unwrap_or(0));
        if as_server != [x, y, z] {
            self.tally.spacing.add(source);
        }
        forms::position(as_server)
    }

    fn place(&mut self, group: &Group, source: ThingSource, map: MapId, position: Position, placed: &mut Placed) {
        let id = group.id.unwrap_or(teleporters::ITEM);
        let key = (map, position, id);
        if let Some(class) = group.class.filter(|_| group.point_dest.is_some() || group.map_dest.is_some()) {
            let (all, mut replaced_by) = (&mut self.data.teleporters, None);
            // Of two on one spot the first stays if they are of one class, and otherwise the second.
            match placed.teleporters.get(&key) {
                Some(&first) if all[first].type_name.eq_ignore_ascii_case(&group.type_name) => {
                    replaced_by = Some(first);
                }
                _ => {
                    if let Some(first) = placed.teleporters.insert(key, all.len()) {
                        all[first].replaced_by = Some(all.len());
                    }
                }
            }
            all.push(Teleporter {
                source: source.clone(),
                type_name: group.type_name.clone(),
                id,
                trigger: class.trigger(group.range),
                map: MapRef::Known(map),
                position,
                destinations: vec![Destination {
                    map: group.map_dest.clone().unwrap_or(MapRef::Known(map)),
                    position: teleporters::destination(position, group.point_dest.unwrap_or_default()),
                }],
                may_refuse: class == Class::Choosy,
                is_public: false,
                replaced_by,
            });
        }
        if group.id.is_some() && placed.items.insert(key) {
            self.tally.addons += usize::from(group.type_name.ends_with("Addon"));
            let mut item = Item::fixed(id, position);
            item.visible = group.spawner.is_none() && group.class.is_none_or(Class::is_visible);
            if let Some(spawner) = &group.spawner {
                placed.spawner_entries += spawner.entry_count();
                self.data.spawners.push(spawner.at(source.clone(), map, position));
            }
            self.data.decoration.push(Decoration {
                source,
                type_name: group.type_name.clone(),
                map,
                item,
                is_locked: false,
            });
        }
    }
}
