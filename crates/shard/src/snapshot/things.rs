//! The lines after a snapshot's first, each of which is one thing on a map.

use std::{borrow::Cow, collections::HashSet, path::Path, sync::Arc};

use serde::Deserialize;
use swb_client::MapDefinition;
use swb_files::{FileError, Whole, shortened};
use swb_rules::{
    Abilities, Area, Cell, Design, ItemId, Land, LandBlock, LandId, MapId, Mover, MultiId, Part, Position, Static,
};
use swb_runtime::{Item, Serial};

use super::{
    header::Header,
    input::{Input, REMEDY, past_limit},
    values::{Point, Time, area, bounds, parse},
};
use crate::world_data::{
    Bounds, ChangedBlock, DataSource, Decoration, Destination, EntryKind, FileLine, MapRef, NamedPlace, NamedRegion,
    PlacedMulti, RegionKind, SpawnArea, SpawnEntry, SpawnHeight, Spawner, Stuck, StuckPlace, Teleporter, ThingSource,
    Trigger, WorldData,
};

/// The most memory that a snapshot's things may take, here and in the scene of a world, by the estimates below.
const MAX_MEMORY: usize = 800 << 20;
const THING_BYTES: usize = 280;
/// A multi or a block, which each sector near it has to know of.
const LARGE_THING_BYTES: usize = 2000;
/// A box, a destination, an entry or a class, with a name of the usual length.
const DETAIL_BYTES: usize = 100;
/// A part of a multi, or a static.
const PART_BYTES: usize = 24;

#[derive(Deserialize)]
struct AnyLine<'a> {
    #[serde(borrow)]
    kind: Cow<'a, str>,
}

#[derive(Deserialize)]
struct ItemLine<'a> {
    serial: Whole<u32>,
    #[serde(borrow)]
    class: Cow<'a, str>,
    map: Whole<u32>,
    at: Point,
    id: Whole<u16>,
    #[serde(default)]
    movable: bool,
    #[serde(default)]
    hidden: bool,
    #[serde(default)]
    locked: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MultiLine {
    serial: Whole<u32>,
    class: String,
    map: Whole<u32>,
    at: Point,
    id: Whole<u16>,
    parts: Option<Vec<PartList>>,
    #[serde(default)]
    private: Vec<[Whole<i32>; 4]>,
    #[serde(default)]
    no_spawns: Vec<[Whole<i32>; 4]>,
}

#[derive(Deserialize)]
#[serde(expecting = "[id, dx, dy, z]")]
struct PartList(Whole<u16>, Whole<i16>, Whole<i16>, Whole<i16>);

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct TeleporterLine {
    serial: Whole<u32>,
    class: String,
    map: Whole<u32>,
    at: Point,
    id: Whole<u16>,
    #[serde(default)]
    to: Vec<[Whole<i32>; 4]>,
    range: Option<Whole<i32>>,
    #[serde(default)]
    may_refuse: bool,
    #[serde(default)]
    public: bool,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct SpawnerLine {
    serial: Whole<u32>,
    class: String,
    map: Whole<u32>,
    at: Point,
    #[serde(default)]
    bounds: Vec<[Whole<i32>; 6]>,
    #[serde(default)]
    count: Whole<i32>,
    #[serde(default)]
    stopped: bool,
    #[serde(default)]
    entries: Vec<Entry>,
    #[serde(default)]
    height: SpawnHeight,
    #[serde(default)]
    in_houses: bool,
    region: Option<String>,
}

#[derive(Deserialize)]
#[serde(expecting = "an entry, with \"name\" and \"is\"")]
struct Entry {
    name: String,
    #[serde(default)]
    is: EntryKind,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RegionLine {
    map: Whole<u32>,
    name: String,
    bounds: Vec<[Whole<i32>; 6]>,
    #[serde(default)]
    is: RegionKind,
    go: Option<Point>,
    #[serde(default)]
    no_spawns: bool,
}

#[derive(Deserialize)]
struct StartLine {
    map: Whole<u32>,
    name: String,
    at: Point,
}

#[derive(Deserialize)]
struct BlockLine {
    map: Whole<u32>,
    x: Whole<u16>,
    y: Whole<u16>,
    land: Option<Vec<(Whole<u16>, Whole<i8>)>>,
    statics: Option<Vec<PartList>>,
}

#[derive(Deserialize)]
struct StuckLine {
    map: Whole<u32>,
    at: Point,
    who: Stuck,
    class: Option<String>,
    times: Option<Whole<u32>>,
    last: Option<Time>,
    goal: Option<Point>,
    mover: Option<String>,
}

/// Reads a whole snapshot. Its maps are those of its first line, and those that the shard has `defined`.
pub(crate) fn read(path: &Path, defined: &[MapDefinition]) -> Result<WorldData, FileError> {
    let mut input = Input::open(path)?;
    let Header { taken, maps, tiles, command_prefix, .. } = Header::take(&mut input)?;
    let source = DataSource::Snapshot { path: path.into(), taken, newer_file: None };
    let command_prefix = command_prefix.filter(|prefix| prefix != "[").map(Into::into);
    let mut things = Things {
        data: WorldData { source, tiles, command_prefix, ..WorldData::default() },
        maps: maps.iter().chain(defined).map(|map| map.index).collect(),
        file: path.file_name().unwrap_or_default().to_string_lossy().into(),
        line: 0,
        classes: HashSet::new(),
        last_class: "".into(),
        memory: 0,
        has_ended: false,
    };
    // It goes on past the last line, since gzip's checksum comes after that.
    while let Some((number, text)) = input.line()? {
        things.line = number;
        things.add(text).map_err(|fault| FileError::on_line(path, number, fault))?;
        if things.memory > MAX_MEMORY {
            return Err(past_limit(path, number, &format!("{} MiB of things in memory", MAX_MEMORY >> 20)));
        }
    }
    if things.has_ended { Ok(things.data) } else { Err(input.cut_short()) }
}

/// A line's kind. Writers put it first, which saves parsing the line twice.
fn kind_of(text: &str) -> Result<Cow<'_, str>, String> {
    let value = text.strip_prefix(r#"{"kind":"#).and_then(|rest| rest.trim_ascii_start().strip_prefix('"'));
    match value.and_then(|value| value.split_once('"')) {
        Some((kind @ ("item" | "multi" | "teleporter" | "spawner"), _)) => Ok(kind.into()),
        _ => parse(text).map(|line: AnyLine<'_>| line.kind),
    }
}

struct Things {
    data: WorldData,
    maps: HashSet<u32>,
    file: Arc<str>,
    line: u32,
    /// Each name of a class is kept once.
    classes: HashSet<Arc<str>>,
    last_class: Arc<str>,
    memory: usize,
    has_ended: bool,
}

impl Things {
    /// The error is the line's fault, with the remedy.
    fn add(&mut self, text: &str) -> Result<(), String> {
        if text.is_empty() {
            return Ok(());
        }
        if self.has_ended {
            return Err(format!("there is more after the snapshot's last line; {REMEDY}"));
        }
        self.memory += THING_BYTES;
        match &*kind_of(text)? {
            "item" => self.add_item(&parse(text)?),
            "multi" => self.add_multi(parse(text)?),
            "teleporter" => self.add_teleporter(parse(text)?),
            "spawner" => self.add_spawner(parse(text)?),
            "region" => self.add_region(parse(text)?),
            "start" => self.add_start(&parse(text)?),
            "block" => self.add_block(parse(text)?)?,
            "stuck" => self.add_stuck(parse(text)?)?,
            "snapshot" => return Err(format!("another snapshot begins before this one has ended; {REMEDY}")),
            "end" => self.has_ended = true,
            _ => {}
        }
        Ok(())
    }

    fn class(&mut self, name: &str) -> Arc<str> {
        const MAX_NAME_BYTES: usize = 100;
        let name = &name[..name.floor_char_boundary(MAX_NAME_BYTES)];
        if *self.last_class != *name {
            self.last_class = self.classes.get(name).cloned().unwrap_or_else(|| {
                let new: Arc<str> = name.into();
                self.memory += DETAIL_BYTES + name.len();
                self.classes.insert(new.clone());
                new
            });
        }
        self.last_class.clone()
    }

    /// A thing's source and class. One that is no item of the server's has the serial 0.
    fn identify(&mut self, Whole(serial): Whole<u32>, class: &str) -> (ThingSource, Arc<str>) {
        let class = self.class(class);
        (
            if serial == 0 { self.here() } else { ThingSource::Live { serial: Serial(serial), class: class.clone() } },
            class,
        )
    }

    fn here(&self) -> ThingSource {
        ThingSource::File(FileLine { file: self.file.clone(), line: self.line })
    }

    fn map(&self, index: i64) -> MapRef {
        let known = index.try_into().ok().filter(|index| self.maps.contains(index));
        known.map_or_else(|| MapRef::Unknown(index.to_string().into()), |index| MapRef::Known(MapId(index)))
    }

    /// A name that is the thing's own, cut to a length that suits a message.
    fn name(&mut self, name: &str) -> String {
        let name = shortened(name);
        self.memory += name.len();
        name
    }

    fn add_item(&mut self, line: &ItemLine<'_>) {
        let (source, type_name) = self.identify(line.serial, &line.class);
        let item =
            Item { id: ItemId(line.id.0), position: line.at.position(), movable: line.movable, visible: !line.hidden };
        self.data.decoration.push(Decoration {
            source,
            type_name,
            map: MapId(line.map.0),
            item,
            is_locked: line.locked,
        });
    }

    fn add_multi(&mut self, line: MultiLine) {
        let (source, type_name) = self.identify(line.serial, &line.class);
        self.memory += LARGE_THING_BYTES + DETAIL_BYTES * (line.private.len() + line.no_spawns.len());
        let design = match line.parts {
            Some(parts) => {
                let part = |PartList(id, dx, dy, dz)| Part { id: ItemId(id.0), dx: dx.0, dy: dy.0, dz: dz.0 };
                let design = Design::new(parts.into_iter().map(part).collect());
                // A design that is not too wide has an index of its cells.
                let cells = design.footprint().cells().take(1 << 14).count();
                self.memory += PART_BYTES * design.parts().len() + 4 * cells;
                design.into()
            }
            None => MultiId::new(line.id.0).into(),
        };
        let [private, no_spawns] = [line.private, line.no_spawns].map(|boxes| boxes.into_iter().map(area).collect());
        let (map, position) = (MapId(line.map.0), line.at.position());
        self.data.multis.push(PlacedMulti { source, type_name, map, position, design, private, no_spawns });
    }

    fn add_teleporter(&mut self, line: TeleporterLine) {
        let (source, type_name) = self.identify(line.serial, &line.class);
        self.memory += DETAIL_BYTES * line.to.len();
        let destination = |[map, x, y, z]: [Whole<i32>; 4]| Destination {
            map: self.map(map.0.into()),
            position: Point(x, y, z).position(),
        };
        let teleporter = Teleporter {
            source,
            type_name,
            id: ItemId(line.id.0),
            trigger: line.range.map_or(Trigger::Step, |range| Trigger::Within(range.0.max(0).cast_unsigned())),
            map: self.map(line.map.0.into()),
            position: line.at.position(),
            destinations: line.to.into_iter().map(destination).collect(),
            may_refuse: line.may_refuse,
            is_public: line.public,
            replaced_by: None,
        };
        self.data.teleporters.push(teleporter);
    }

    fn add_spawner(&mut self, line: SpawnerLine) {
        let ((source, class), position) = (self.identify(line.serial, &line.class), line.at.position());
        self.memory += DETAIL_BYTES * (1 + line.bounds.len() + line.entries.len());
        let mut boxes: Vec<_> = line.bounds.into_iter().map(bounds).collect();
        if boxes.is_empty() {
            boxes.push(Bounds { area: Area::around(position.cell(), 0), heights: position.z..position.z });
        }
        let spawner = Spawner {
            source,
            type_name: self.name(&class),
            guid: String::new(),
            name: String::new(),
            map: self.map(line.map.0.into()),
            position,
            entries: line.entries.iter().map(|it| SpawnEntry { name: self.name(&it.name), kind: it.is }).collect(),
            count: line.count.0.max(0).cast_unsigned(),
            is_stopped: line.stopped,
            area: line.region.map_or_else(|| area_of(position, &boxes), |name| SpawnArea::Region(self.name(&name))),
            bounds: boxes.into(),
            height: line.height,
            enters_houses: line.in_houses,
            replaced_by: None,
        };
        self.data.spawners.push(spawner);
    }

    fn add_region(&mut self, line: RegionLine) {
        self.memory += DETAIL_BYTES * line.bounds.len();
        let region = NamedRegion {
            source: self.here(),
            type_name: String::new(),
            name: self.name(&line.name),
            map: self.map(line.map.0.into()),
            bounds: line.bounds.into_iter().map(bounds).collect(),
            kind: line.is,
            go_location: line.go.map(Point::position),
            has_no_spawns: line.no_spawns,
        };
        self.data.regions.push(region);
    }

    fn add_start(&mut self, line: &StartLine) {
        let (source, name, map, position) = (self.here(), self.name(&line.name), MapId(line.map.0), line.at.position());
        self.data.start_cities.push(NamedPlace { source, name, categories: Arc::default(), map, position });
    }

    fn add_block(&mut self, line: BlockLine) -> Result<(), String> {
        let corner = Cell::new(line.x.0.into(), line.y.0.into());
        let fault = || {
            format!("a block begins at multiples of 8, has 64 cells of land, and has its statics on those; {REMEDY}")
        };
        if corner.x % 8 != 0 || corner.y % 8 != 0 || line.land.as_ref().is_some_and(|land| land.len() != 64) {
            return Err(fault());
        }
        let land = line.land.map(|cells| {
            let mut land = LandBlock::default();
            for (number, (id, z)) in cells.into_iter().enumerate() {
                land.set(number % 8, number / 8, Land { id: LandId(id.0), z: z.0 });
            }
            land
        });
        let within = |Whole(offset): Whole<i16>| (0..8).contains(&offset).then_some(offset as u8);
        let checked = |PartList(id, x, y, z)| {
            Some(Static { id: ItemId(id.0), x: within(x)?, y: within(y)?, z: z.0.try_into().ok()? })
        };
        let statics = line
            .statics
            .map(|statics| statics.into_iter().map(checked).collect::<Option<Vec<_>>>().ok_or_else(fault))
            .transpose()?;
        self.memory += LARGE_THING_BYTES + PART_BYTES * statics.as_ref().map_or(0, Vec::len);
        self.data.blocks.push(ChangedBlock { source: self.here(), map: MapId(line.map.0), corner, land, statics });
        Ok(())
    }

    fn add_stuck(&mut self, line: StuckLine) -> Result<(), String> {
        let usual = if line.who == Stuck::Player { Mover::PLAYER } else { Mover::CREATURE }.with(Abilities::DOORS);
        let place = StuckPlace {
            map: MapId(line.map.0),
            position: line.at.position(),
            who: line.who,
            type_name: self.class(&line.class.unwrap_or_default()),
            times: line.times.map_or(1, |times| times.0),
            last: line.last.map(|time| time.0),
            goal: line.goal.map(Point::position),
            mover: line.mover.map_or(Ok(usual), |text| text.parse()).map_err(|error| error.to_string())?,
        };
        self.data.stuck.push(place);
        Ok(())
    }
}

/// A snapshot has only boxes. This tells what a spawner's owner would call them.
fn area_of(position: Position, boxes: &[Bounds]) -> SpawnArea {
    let [Bounds { area, heights }] = boxes else { return SpawnArea::SpawnBounds };
    let range = area.last.x.abs_diff(position.x);
    if *area != Area::around(position.cell(), range) {
        SpawnArea::SpawnBounds
    } else if range == 0 && heights.start == position.z && heights.len() <= 1 {
        SpawnArea::Location
    } else if heights.len() >= 255 {
        SpawnArea::HomeRange(range)
    } else {
        SpawnArea::SpawnBounds
    }
}
