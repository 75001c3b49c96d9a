//! The spawners of `Data/Spawns/**/*.json`, and those of the decoration.

use std::{collections::HashMap, fmt, ops::Range, sync::Arc};

use serde::{
    Deserialize, Deserializer,
    de::{IgnoredAny, MapAccess, Visitor},
};
use swb_client::config::{JsonFile, Span, Whole};
use swb_rules::{Area, ItemId, MapId, Position};

use super::{
    Bounds, DataError, FileLine, MapRef, Region, SpawnArea, Spawner,
    forms::{Delay, Guid, List, MapName, Point, PositionMode, WrittenBox, members, number},
    reader::{DataFile, Reader, shortened},
    spawn_files::{Origin, SpawnFile},
};

/// The id of a spawner that is given no other.
pub(super) const ITEM: ItemId = ItemId(0x1F13);

const STOCK_CLASSES: [&str; 3] = ["Spawner", "RegionSpawner", "ProximitySpawner"];

/// The range of a spawner that is given no bounds.
const DEFAULT_RANGE: u32 = 4;
const ANY_HEIGHT: Range<i16> = -128..128;

// The members that begin with `_` are only checked: the server refuses a file in which one is of the wrong type.
members!(Entry, r#"a spawner, with "$type", "location", "map" and "entries""#, {
    "$type" => type_name: Option<String>,
    "type" => old_type_name: Option<String>,
    "guid" => guid: Guid,
    "name" => name: Option<String>,
    "location" => location: Point,
    "map" => map: MapName,
    "entries" => entries: List,
    "region" => region: Option<String>,
    "spawnBounds" => spawn_bounds: Option<WrittenBox>,
    "homeRange" => home_range: HomeRange,
    "count" => _count: Whole<i32>,
    "minDelay" => _min_delay: Delay,
    "maxDelay" => _max_delay: Delay,
    "team" => _team: Whole<i32>,
    "walkingRange" => _walking_range: Whole<i32>,
    "spawnLocationIsHome" => _is_home: bool,
    "spawnPositionMode" => _mode: PositionMode,
    "maxSpawnAttempts" => _attempts: Whole<i32>,
});

members!(Spawned, r#"an entry, with "name""#, {
    "name" => name: Option<String>,
    "probability" => _probability: Whole<i32>,
    "maxCount" => _max_count: Whole<i32>,
    "properties" => _properties: Option<String>,
    "parameters" => _parameters: Option<String>,
});

/// `None` if it is left out or negative.
#[derive(Default)]
struct HomeRange(Option<u32>);

impl<'de> Deserialize<'de> for HomeRange {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        Whole::<i32>::deserialize(json).map(|Whole(range)| Self(range.try_into().ok()))
    }
}

/// The first key of an object.
#[derive(Default)]
struct FirstKey(String);

impl<'de> Deserialize<'de> for FirstKey {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for FirstKey {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object, in { }")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self, A::Error> {
        let first = object.next_entry::<String, IgnoredAny>()?;
        while object.next_entry::<IgnoredAny, IgnoredAny>()?.is_some() {}
        Ok(first.map_or(self, |(key, _)| Self(key)))
    }
}

/// The boxes of each region, by its map and name. `None` for one that takes no spawners.
type Regions = HashMap<(MapRef, String), Option<Arc<[Bounds]>>>;

impl Reader<'_> {
    /// Unless `regions_are_known`, spawners that need a region are left out.
    pub(super) fn read_spawners(&mut self, regions_are_known: bool) {
        // Of several regions with one name, the server finds the first.
        let named = self.data.regions.iter().rev().filter(|region| !region.name.trim().is_empty());
        let boxes = |region: &Region| region.takes_spawners().then(|| region.bounds.clone());
        let regions: Regions = named.map(|it| ((it.map.clone(), it.name.clone()), boxes(it))).collect();
        let of_decoration = self.data.spawners.len();
        for SpawnFile { path, origin } in self.spawn_files() {
            self.read_file(path, |reader, file| {
                let mut spawners = reader.read_spawn_file(file, &regions)?;
                spawners.retain(|it| regions_are_known || !matches!(it.area, SpawnArea::UnknownRegion(_)));
                match origin {
                    Origin::Export => reader.tally.exports.push(file.name.clone()),
                    Origin::Misnamed => reader.tally.extension_case.add(file.name.clone()),
                    Origin::Menu(_) | Origin::Own => {}
                }
                let (made, unused): (Vec<_>, _) = spawners.into_iter().partition(|it| reader.is_imported(it, origin));
                reader.data.spawners.extend(made);
                reader.data.unused_spawners.extend(unused);
                Ok(())
            });
        }
        mark_replaced(&mut self.data.spawners, of_decoration);
    }

    fn read_spawn_file(&mut self, file: &DataFile, regions: &Regions) -> Result<Vec<Spawner>, DataError> {
        let present = (self.data.spawners.len() + self.data.unused_spawners.len(), "spawners");
        let mut has_old_key = false;
        let spawners = self.entries(file, present, |reader, json, source, span| {
            let entry: Entry = reader.object(json, span)?;
            has_old_key |= entry.type_name.is_none();
            let refused = |fault| file.fault(source.line, format!("the server refuses this whole file; {fault}"));
            let class = class_of(&entry, &json.value(span)?).map_err(refused)?;
            let names = reader.spawned_names(json, &entry.entries.0)?;
            Ok(reader.spawner(source, class, entry, names, regions))
        })?;
        if has_old_key {
            self.tally.old_type_key.add(file.name.clone());
        }
        Ok(spawners)
    }

    fn spawned_names(&mut self, json: &JsonFile, entries: &[Span]) -> Result<Vec<String>, DataError> {
        entries.iter().filter_map(|&span| self.object(json, span).map(|it: Spawned| it.name).transpose()).collect()
    }

    fn spawner(
        &mut self,
        source: FileLine,
        type_name: String,
        entry: Entry,
        entries: Vec<String>,
        regions: &Regions,
    ) -> Spawner {
        // Each of the server's own classes reads only its own keys.
        let region = match &*type_name {
            "RegionSpawner" => Some(entry.region.unwrap_or_default()),
            "Spawner" | "ProximitySpawner" => None,
            _ => entry.region,
        };
        let (map, Point(position)) = (self.map(&entry.map), entry.location);
        let (area, bounds) = match (region, entry.spawn_bounds.filter(WrittenBox::is_given), entry.home_range.0) {
            (Some(name), ..) => match regions.get(&(map.clone(), name.clone())) {
                Some(Some(bounds)) => (SpawnArea::Region(name), bounds.clone()),
                _ => (SpawnArea::UnknownRegion(name), itself(position)),
            },
            (_, Some(written), _) => (SpawnArea::SpawnBounds, Arc::from([self.bounds(&written, &source)])),
            (.., Some(0)) => (SpawnArea::Location, itself(position)),
            (.., range) => within(range.unwrap_or(DEFAULT_RANGE), position),
        };
        let (Guid(guid), name) = (entry.guid, entry.name.unwrap_or_default());
        Spawner { source, type_name, guid, name, map, position, entries, area, bounds, replaced_by: None }
    }
}

fn itself(position: Position) -> Arc<[Bounds]> {
    Arc::from([Bounds { area: Area::around(position.cell(), 0), heights: position.z..position.z }])
}

fn within(range: u32, position: Position) -> (SpawnArea, Arc<[Bounds]>) {
    (
        SpawnArea::HomeRange(range),
        Arc::from([Bounds { area: Area::around(position.cell(), range), heights: ANY_HEIGHT }]),
    )
}

/// The server's own class with this name in any letter case.
fn stock_class(name: &str) -> Option<&'static str> {
    STOCK_CLASSES.into_iter().find(|class| class.eq_ignore_ascii_case(name))
}

/// A name that is not the server's own is taken for a class of the shard's. The error is the remedy.
fn class_of(entry: &Entry, FirstKey(first_key): &FirstKey) -> Result<String, String> {
    match (&entry.type_name, &entry.old_type_name) {
        (Some(_), _) if first_key != "$type" => Err(r#"put "$type" before the spawner's other keys"#.into()),
        (Some(name), _) => match stock_class(name) {
            Some(class) if class != name => Err(format!("letter case counts in \"$type\", so write {class:?}")),
            _ => Ok(name.clone()),
        },
        (None, Some(name)) => Ok(stock_class(name).unwrap_or(name).into()),
        (None, None) => Err(r#"begin the spawner with "$type": "Spawner""#.into()),
    }
}

/// What a header of decoration says of its spawners.
pub(super) struct SpawnerGroup {
    class: &'static str,
    name: String,
    entries: Vec<String>,
    range: u32,
}

impl SpawnerGroup {
    /// `None` unless the type is a spawner. Like the server, it looks only at how each property's key begins.
    pub fn of<'a>(
        type_name: &str,
        properties: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Option<Self>, String> {
        let Some(class) = stock_class(type_name) else { return Ok(None) };
        let mut group = Self { class, name: String::new(), entries: Vec::new(), range: DEFAULT_RANGE };
        for (key, value) in properties {
            if key.starts_with("Spawn") {
                group.entries.push(shortened(value));
            } else if key.starts_with("Name") {
                group.name = shortened(value);
            } else if key.starts_with("HomeRange") {
                let range = number(value).and_then(|range| range.try_into().ok());
                group.range = range.ok_or_else(|| format!("{:?} is not a range; write 0 or more", shortened(value)))?;
            }
        }
        Ok(Some(group))
    }

    pub fn entry_count(&self) -> usize {
        self.entries.len()
    }

    pub fn at(&self, source: FileLine, map: MapId, position: Position) -> Spawner {
        let (area, bounds) = match self.class {
            // No property gives it a region.
            "RegionSpawner" => (SpawnArea::UnknownRegion(String::new()), itself(position)),
            // The heights stay those of a new spawner, even for a range of 0.
            _ => within(self.range, position),
        };
        let (type_name, name, entries) = (self.class.into(), self.name.clone(), self.entries.clone());
        let (map, guid) = (MapRef::Known(map), String::new());
        Spawner { source, type_name, guid, name, map, position, entries, area, bounds, replaced_by: None }
    }
}

/// As it makes a spawner, the server deletes any of the same class on that cell, and any with the same guid. The
/// first few are `of_decoration`: they are placed afterwards, and not where a spawner is already.
fn mark_replaced(spawners: &mut [Spawner], of_decoration: usize) {
    let (mut by_cell, mut by_guid) = (HashMap::new(), HashMap::new());
    for number in of_decoration..spawners.len() {
        let Spawner { map: MapRef::Known(map), position, ref type_name, ref guid, .. } = spawners[number] else {
            continue;
        };
        let digits = guid.to_ascii_lowercase().replace(|it: char| !it.is_ascii_alphanumeric(), "");
        let on_cell = by_cell.insert((map, position.cell(), type_name.clone()), number);
        // A spawner whose guid is all zeros is given a new one.
        let with_guid = if digits.trim_matches('0').is_empty() { None } else { by_guid.insert(digits, number) };
        for earlier in on_cell.into_iter().chain(with_guid) {
            spawners[earlier].replaced_by.get_or_insert(number);
        }
    }
    let (decoration, imported) = spawners.split_at_mut(of_decoration);
    let kept = imported.iter().zip(of_decoration..).filter(|(it, _)| it.replaced_by.is_none());
    let by_place: HashMap<_, _> = kept.map(|(it, number)| ((it.map.clone(), it.position), number)).collect();
    for spawner in decoration {
        spawner.replaced_by = by_place.get(&(spawner.map.clone(), spawner.position)).copied();
    }
}
