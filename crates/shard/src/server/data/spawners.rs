//! The spawners of `Data/Spawns/**/*.json`, which of those the server imports, and those of the decoration.
//!
//! A spawner's bounds are the first of these that applies: the boxes of its `region`, unless it is a `Spawner` or a
//! `ProximitySpawner`; `spawnBounds`, or the square of its `homeRange` at any height, unless it is a `RegionSpawner`; a
//! range of 4. A range of 0 is the location alone. It removes any earlier spawner with its `guid`, and any of its `$type`
//! on its cell.

use std::{
    collections::HashMap,
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use swb_files::{FileError, Node, shortened};
use swb_rules::{Area, ItemId, MapId, Position};

use super::{
    forms::{self, Expansion, WrittenBox, number},
    reader::{DataFile, Reader, is_file_of},
};
use crate::{
    server::{layout::DATA, stock::MAP_NAMES},
    world_data::{Bounds, EntryKind, MapRef, NamedRegion, SpawnArea, SpawnEntry, SpawnHeight, Spawner, ThingSource},
};

/// The id of a spawner that is given no other.
pub(super) const ITEM: ItemId = ItemId(0x1F13);

const STOCK_CLASSES: [&str; 3] = ["Spawner", "RegionSpawner", "ProximitySpawner"];

/// The stock creatures that swim and cannot walk.
const STOCK_SWIMMERS: [&str; 5] = ["Dolphin", "SeaSerpent", "DeepSeaSerpent", "Kraken", "Leviathan"];

/// The range of a spawner that is given no bounds.
const DEFAULT_RANGE: u32 = 4;
const ANY_HEIGHT: Range<i16> = -128..128;

/// Those after `count` are only checked: the server refuses a file in which one is of the wrong type.
#[rustfmt::skip]
const KEYS: [&str; 18] = [
    "$type", "type", "guid", "name", "location", "map", "entries", "region", "spawnBounds", "homeRange",
    "count", "team", "walkingRange", "maxSpawnAttempts", "minDelay", "maxDelay", "spawnLocationIsHome", "spawnPositionMode",
];

/// The boxes of each region, by its map and name. `None` for one that takes no spawners.
type Regions = HashMap<(MapRef, String), Option<Arc<[Bounds]>>>;

/// A spawn file, and what its path says of it.
struct SpawnFile {
    path: PathBuf,
    import: Import,
}

/// How a spawn file comes to be imported, if it does.
#[derive(Clone, Copy, PartialEq)]
enum Import {
    /// It is in `shared` or in the era's folder, which the admin menu imports a map at a time. If it is in a stock map's
    /// folder there, this is that map's index.
    Menu(Option<usize>),
    /// `[ExportSpawners` wrote it.
    Export,
    /// Its `.json` is not in lower case, so the server does not know the format.
    Misnamed,
    /// The owner imports it by name.
    Own,
}

impl Reader<'_> {
    /// Those of the shard's era first, and none of the other era.
    fn spawn_files(&mut self) -> Vec<SpawnFile> {
        let Some(folder) = self.find(DATA, "Spawns") else { return Vec::new() };
        let is_late = self.era().expansion >= Expansion::STYGIAN_ABYSS;
        let (own_era, other_era) = if is_late { ("post-uoml", "uoml") } else { ("uoml", "post-uoml") };
        let has_part = |path: &Path, depth: usize, name: &str| {
            path.strip_prefix(&folder)
                .is_ok_and(|rest| rest.iter().nth(depth).is_some_and(|it| it.eq_ignore_ascii_case(name)))
        };
        let mut paths = self.list(&folder, usize::MAX);
        paths.retain(|path| !has_part(path, 0, other_era) && self.can_reach(path));
        paths.sort_by_key(|path| !has_part(path, 0, own_era));
        self.tally.other_spawn_files = paths.iter().filter(|it| is_file_of("xml", it) || is_file_of("map", it)).count();

        let file = |path: PathBuf| {
            let import = if path.extension().is_some_and(|extension| extension != "json") {
                Import::Misnamed
            } else if has_part(&path, 0, own_era) || has_part(&path, 0, "shared") {
                Import::Menu(MAP_NAMES.iter().position(|map| has_part(&path, 1, map)))
            } else if path.parent() == Some(&folder) && is_named_for_a_time(&path) {
                Import::Export
            } else {
                Import::Own
            };
            SpawnFile { path, import }
        };
        paths.into_iter().filter(|path| is_file_of("json", path)).map(file).collect()
    }

    /// Whether the server makes a spawner of such a file. A map that is turned off is kept for the notice.
    fn is_imported(&mut self, spawner: &Spawner, import: Import) -> bool {
        let index = match (import, &spawner.map) {
            (Import::Export | Import::Misnamed, _) => return false,
            (Import::Menu(Some(index)), _) => index,
            (Import::Menu(None), MapRef::Known(map)) => map.0 as usize,
            _ => return true,
        };
        let is_off = self.era().has_map.get(index) == Some(&false);
        self.tally.maps_turned_off.extend(is_off.then(|| MAP_NAMES[index]));
        !is_off
    }

    /// Unless `regions_are_known`, spawners that need a region are left out.
    pub(super) fn read_spawners(&mut self, regions_are_known: bool) {
        // Of several regions with one name, the server finds the first.
        let named = self.data.regions.iter().rev().filter(|region| !region.name.trim().is_empty());
        let boxes = |region: &NamedRegion| region.takes_spawners().then(|| region.bounds.clone());
        let regions: Regions = named.map(|it| ((it.map.clone(), it.name.clone()), boxes(it))).collect();
        let of_decoration = self.data.spawners.len();
        for SpawnFile { path, import } in self.spawn_files() {
            self.read_file(path, |reader, file| {
                let mut spawners = reader.read_spawn_file(file, &regions)?;
                spawners.retain(|it| regions_are_known || !matches!(it.area, SpawnArea::UnknownRegion(_)));
                match import {
                    Import::Export => reader.tally.exports.push(file.name.clone()),
                    Import::Misnamed => reader.tally.extension_case.add(file.name.clone()),
                    Import::Menu(_) | Import::Own => {}
                }
                let (made, unused): (Vec<_>, _) = spawners.into_iter().partition(|it| reader.is_imported(it, import));
                reader.data.spawners.extend(made);
                reader.data.unused_spawners.extend(unused);
                Ok(())
            });
        }
        mark_replaced(&mut self.data.spawners, of_decoration);
    }

    fn read_spawn_file(&mut self, file: &DataFile, regions: &Regions) -> Result<Vec<Spawner>, FileError> {
        let present = (self.data.spawners.len() + self.data.unused_spawners.len(), "spawners");
        let mut has_old_key = false;
        let spawners = self.entries(file, present, |reader, source, node| {
            let (spawner, is_old) = reader.spawner(file, source, node, regions)?;
            has_old_key |= is_old;
            Ok(spawner)
        })?;
        if has_old_key {
            self.tally.old_type_key.add(file.name.clone());
        }
        Ok(spawners)
    }

    /// The name in one of a spawner's entries.
    fn spawned_name(&mut self, node: Node<'_>) -> Result<Option<SpawnEntry>, FileError> {
        let keys = ["name", "probability", "maxCount", "properties", "parameters"];
        let [name, probability, max_count, properties, parameters] =
            self.object(node, r#"an entry, with "name""#, keys)?;
        let _checked = (probability.number()?, max_count.number()?, text(properties)?, text(parameters)?);
        Ok(text(name)?.map(entry))
    }

    /// Also says whether it has `type` in place of `$type`.
    fn spawner(
        &mut self,
        file: &DataFile,
        source: ThingSource,
        node: Node<'_>,
        regions: &Regions,
    ) -> Result<(Spawner, bool), FileError> {
        let [
            class,
            old_class,
            guid,
            name,
            location,
            map,
            entries,
            region,
            spawn_bounds,
            home_range,
            count,
            checked @ ..,
        ] = self.object(node, r#"a spawner, with "$type", "location", "map" and "entries""#, KEYS)?;
        let (class, old_class, guid) = (text(class)?, text(old_class)?, forms::guid(guid)?);
        let (name, position) = (text(name)?.unwrap_or_default(), forms::point(location)?);
        let (map, entries, region) = (self.map(&forms::map_name(map)?), entries.entries()?, text(region)?);
        let spawn_bounds = spawn_bounds.given().map(WrittenBox::read).transpose()?.filter(WrittenBox::is_given);
        // A negative range counts as none.
        let home_range = if home_range.is_absent() { None } else { home_range.number()?.try_into().ok() };
        let count = count.number()?.try_into().unwrap_or(0);
        let [numbers @ .., min_delay, max_delay, is_home, mode] = checked;
        numbers.into_iter().try_for_each(|it| it.number().map(drop))?;
        [min_delay, max_delay].into_iter().try_for_each(forms::check_delay)?;
        is_home.or_default::<bool>()?;
        forms::check_position_mode(mode)?;

        let (is_old, is_first) = (class.is_none(), node.members().next().is_some_and(|(key, _)| key == "$type"));
        let refused = |fault| file.fault(node.line(), format!("the server refuses this whole file; {fault}"));
        let type_name = class_of(class, is_first, old_class).map_err(refused)?;
        let entries =
            entries.into_iter().filter_map(|it| self.spawned_name(it).transpose()).collect::<Result<_, _>>()?;
        // Each of the server's own classes reads only its own keys.
        let region = match &*type_name {
            "RegionSpawner" => Some(region.unwrap_or_default()),
            "Spawner" | "ProximitySpawner" => None,
            _ => region,
        };
        let (area, bounds) = match (region, spawn_bounds, home_range) {
            (Some(name), ..) => match regions.get(&(map.clone(), name.clone())) {
                Some(Some(bounds)) => (SpawnArea::Region(name), bounds.clone()),
                _ => (SpawnArea::UnknownRegion(name), itself(position)),
            },
            (_, Some(written), _) => (SpawnArea::SpawnBounds, Arc::from([self.bounds(&written, &source)])),
            (.., Some(0)) => (SpawnArea::Location, itself(position)),
            (.., range) => within(range.unwrap_or(DEFAULT_RANGE), position),
        };
        let spawner = Spawner {
            source,
            type_name,
            guid,
            name,
            map,
            position,
            entries,
            count,
            is_stopped: false,
            area,
            bounds,
            height: SpawnHeight::Lowest,
            enters_houses: false,
            replaced_by: None,
        };
        Ok((spawner, is_old))
    }
}

/// `2026-08-31-23-59-59.json`.
fn is_named_for_a_time(path: &Path) -> bool {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    name.split('-').map(str::len).eq([4, 2, 2, 2, 2, 2]) && name.bytes().all(|it| it == b'-' || it.is_ascii_digit())
}

fn text(node: Node<'_>) -> Result<Option<String>, FileError> {
    node.or_default()
}

/// What a name tells by itself.
fn entry(name: String) -> SpawnEntry {
    let (text, is) = (name.trim(), |stock: &str| stock.eq_ignore_ascii_case(name.trim()));
    let can_be_class = text.starts_with(|first: char| first.is_alphabetic() || first == '_')
        && text.chars().all(|it| it.is_alphanumeric() || matches!(it, '_' | '.' | '+'));
    let kind = if STOCK_SWIMMERS.into_iter().any(is) {
        EntryKind::Swimmer
    } else if is("WaterElemental") {
        EntryKind::Both
    } else if can_be_class {
        EntryKind::Unsure
    } else {
        EntryKind::Unknown
    };
    SpawnEntry { name, kind }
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
fn class_of(class: Option<String>, is_first_key: bool, old_class: Option<String>) -> Result<String, String> {
    match (class, old_class) {
        (Some(_), _) if !is_first_key => Err(r#"put "$type" before the spawner's other keys"#.into()),
        (Some(name), _) => match stock_class(&name) {
            Some(class) if class != name => Err(format!("letter case counts in \"$type\", so write {class:?}")),
            _ => Ok(name),
        },
        (None, Some(name)) => Ok(stock_class(&name).map_or(name, Into::into)),
        (None, None) => Err(r#"begin the spawner with "$type": "Spawner""#.into()),
    }
}

/// What a header of decoration says of its spawners.
pub(super) struct SpawnerGroup {
    class: &'static str,
    name: String,
    entries: Vec<SpawnEntry>,
    count: u32,
    range: u32,
}

impl SpawnerGroup {
    /// `None` unless the type is a spawner. Like the server, it looks only at how each property's key begins.
    pub fn of<'a>(
        type_name: &str,
        properties: impl Iterator<Item = (&'a str, &'a str)>,
    ) -> Result<Option<Self>, String> {
        let Some(class) = stock_class(type_name) else { return Ok(None) };
        let mut group = Self { class, name: String::new(), entries: Vec::new(), count: 1, range: DEFAULT_RANGE };
        for (key, value) in properties {
            if key.starts_with("Spawn") {
                group.entries.push(entry(shortened(value)));
            } else if key.starts_with("Count") {
                group.count = number(value).and_then(|count| count.try_into().ok()).unwrap_or(0);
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

    pub fn at(&self, source: ThingSource, map: MapId, position: Position) -> Spawner {
        let (area, bounds) = match self.class {
            // No property gives it a region.
            "RegionSpawner" => (SpawnArea::UnknownRegion(String::new()), itself(position)),
            // The heights stay those of a new spawner, even for a range of 0.
            _ => within(self.range, position),
        };
        let (type_name, name, entries) = (self.class.into(), self.name.clone(), self.entries.clone());
        let (map, guid) = (MapRef::Known(map), String::new());
        Spawner {
            source,
            type_name,
            guid,
            name,
            map,
            position,
            entries,
            count: self.count,
            is_stopped: false,
            area,
            bounds,
            height: SpawnHeight::Lowest,
            enters_houses: false,
            replaced_by: None,
        }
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
