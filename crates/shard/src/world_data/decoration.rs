//! `Data/Decoration/FOLDER/*.cfg`: groups of items, each a header and then places.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use swb_client::config::read_text;
use swb_rules::{ItemId, MapId, Position};
use swb_runtime::Item;

use super::{
    DataError, Decoration, FileLine, MapRef, Teleporter,
    forms::{MapName, Point, number},
    reader::{DataFile, MAX_THINGS, Occurrences, Reader, file_name, is_file_of, shortened},
    teleporters::{self, Class},
};

const MAX_ITEMS: usize = 1_000_000;

/// The folder that goes on both Felucca and Trammel, before their own.
const BRITANNIA: &str = "Britannia";

/// What a header says of its group.
struct Group {
    type_name: Arc<str>,
    id: Option<ItemId>,
    /// `None` unless it is a teleporter.
    class: Option<Class>,
    point_dest: Option<Position>,
    map_dest: Option<MapRef>,
}

enum State {
    BetweenGroups,
    In(Group),
    InFaultyGroup,
}

/// What stands where, since the server does not place an item on another with the same id.
#[derive(Default)]
struct Placed {
    items: HashSet<(MapId, Position, ItemId)>,
    teleporters: HashMap<(MapId, Position, ItemId), usize>,
}

impl Reader<'_> {
    /// Reads the decoration, and then the teleporters that go on top of it.
    pub(super) fn read_items(&mut self) {
        let mut folders = self.find("Data", "Decoration").map(|folder| self.list(&folder, 1)).unwrap_or_default();
        folders.retain(|path| path.is_dir());
        folders.sort_by_key(|folder| !file_name(folder).eq_ignore_ascii_case(BRITANNIA));
        let mut placed = Placed::default();
        for folder in folders {
            let name = file_name(&folder);
            let names = if name.eq_ignore_ascii_case(BRITANNIA) { &["Felucca", "Trammel"][..] } else { &[&*name] };
            let mut maps: Vec<MapId> = names.iter().filter_map(|name| self.map_named(name)).collect();
            maps.dedup();
            if maps.is_empty() {
                self.tally.folders_on_request.push(name);
                continue;
            }
            for path in self.list(&folder, 1).into_iter().filter(|path| is_file_of("cfg", path)) {
                self.read_file(path, |reader, file| reader.read_groups(file, &maps, &mut placed));
            }
        }
        self.read_teleporters();
    }

    /// A faulty line is left out, and a faulty header with its group. The error is that of the first.
    fn read_groups(&mut self, file: &DataFile, maps: &[MapId], placed: &mut Placed) -> Result<(), DataError> {
        let (mut state, mut faults) = (State::BetweenGroups, Occurrences::default());
        for (text, line) in read_text(&file.path)?.lines().zip(1..) {
            let text = text.trim_matches(|it: char| it.is_whitespace() || it == '\u{FEFF}');
            match &state {
                _ if text.is_empty() => state = State::BetweenGroups,
                _ if text.starts_with('#') => {}
                State::InFaultyGroup => {}
                State::BetweenGroups => {
                    let group = self.header(text, file.at(line)).map_err(|fault| faults.add((line, fault)));
                    state = group.map_or(State::InFaultyGroup, State::In);
                }
                State::In(group) => match self.position(text, file.at(line)) {
                    Some(position) => {
                        for &map in maps {
                            self.place(group, file.at(line), map, position, placed);
                        }
                        file.check_count(self.data.decoration.len(), MAX_ITEMS, "items")?;
                        file.check_count(self.data.teleporters.len(), MAX_THINGS, "teleporters")?;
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
    fn header(&mut self, text: &str, source: FileLine) -> Result<Group, String> {
        let (words, properties) = text.split_once('(').unwrap_or((text, ""));
        let (name, id) = words.split_once(char::is_whitespace).map_or((words, ""), |(name, id)| (name, id.trim()));
        if !name.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            let remedy = "begin a group with a type and an id, and put no blank line among its places";
            return Err(format!("{:?} is not a header; {remedy}", shortened(text)));
        }
        if name.len() < text.len() && !text[name.len()..].starts_with(' ') {
            self.tally.spacing.add(source);
        }
        let not_an_id = || format!("{:?} is not an item id; write one from 0 to 0xFFFF", shortened(id));
        let id = if id.is_empty() { 0 } else { number(id).and_then(|id| id.try_into().ok()).ok_or_else(not_an_id)? };
        // A type may come with its namespace.
        let type_name: Arc<str> = shortened(name.rsplit('.').next().unwrap_or(name)).into();
        let class = Class::of(&type_name);
        let id = Some(ItemId(id))
            .filter(|id| id.0 != 0)
            .or(class.filter(|&it| it != Class::Custom).map(|_| teleporters::ITEM));
        self.tally.groups_without_id += usize::from(id.is_none());

        let mut group = Group { type_name, id, class, point_dest: None, map_dest: None };
        let properties = properties.strip_suffix(')').unwrap_or(properties).split(';');
        for (key, value) in properties.filter_map(|property| property.split_once('=')).filter(|_| class.is_some()) {
            if key.trim_start().starts_with("PointDest") {
                let not_a_point = || format!("{:?} is not a point; write PointDest=(x, y, z)", shortened(value));
                group.point_dest = Some(Point::parse(value).ok_or_else(not_a_point)?.0);
            } else if key.trim_start().starts_with("MapDest") {
                let is_no_map = value.trim().eq_ignore_ascii_case("Internal") || value.trim() == "127";
                group.map_dest = (!is_no_map).then(|| self.map(&MapName(value.into())));
            }
        }
        Ok(group)
    }

    /// `x y z`, and then anything. The height may be left out.
    fn position(&mut self, text: &str, source: FileLine) -> Option<Position> {
        let mut words = text.split_whitespace();
        let (x, y) = (number(words.next()?)?, number(words.next()?)?);
        let z = words.next().filter(|word| !word.starts_with(['#', '/'])).map_or(Some(0), number)?;
        let mut as_server = text.split(' ').map(|word| number(word.trim()).unwrap_or(0));
        if [x, y, z].iter().any(|&meant| meant != as_server.next().unwrap_or(0)) {
            self.tally.spacing.add(source);
        }
        Point::new([x, y, z]).map(|point| point.0)
    }

    fn place(&mut self, group: &Group, source: FileLine, map: MapId, position: Position, placed: &mut Placed) {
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
                trigger: class.trigger(),
                map: MapRef::Known(map),
                position,
                destination_map: group.map_dest.clone().unwrap_or(MapRef::Known(map)),
                destination: teleporters::destination(position, group.point_dest.unwrap_or_default()),
                replaced_by,
            });
        }
        if group.id.is_some() && placed.items.insert(key) {
            self.tally.addons += usize::from(group.type_name.ends_with("Addon"));
            let mut item = Item::fixed(id, position);
            item.visible = group.class.is_none_or(Class::is_visible);
            self.data.decoration.push(Decoration { source, type_name: group.type_name.clone(), map, item });
        }
    }
}
