//! The audit, on small shards with planted faults.

mod accepting;
mod equality;
mod plain;
mod planted;
mod travel;

use std::{fs, ops::ControlFlow};

use swb_audit::{Finding, Options, audit_map, audit_unknown_maps};
use swb_rules::{Area, Cell, MapSize};
use swb_sample::tiles;
use swb_shard::{Shard, World, world_data::WorldData};
use tempfile::TempDir;

/// A level meadow, and the files of its shard.
struct Meadow {
    terrain: swb_sample::Sample,
    decoration: String,
    teleporters: Vec<String>,
    spawners: Vec<String>,
    regions: Vec<String>,
}

impl Meadow {
    fn new() -> Self {
        Self::of(swb_sample::Sample::flat(MapSize::new(96, 72)))
    }

    fn of(terrain: swb_sample::Sample) -> Self {
        let (decoration, teleporters, spawners, regions) = Default::default();
        Self { terrain, decoration, teleporters, spawners, regions }
    }

    /// Fences in so many cells, the first being at x and y.
    fn pen(&mut self, x: i32, y: i32, width: i32, height: i32) {
        for cell in ring(x, y, width, height) {
            self.terrain.add_static(cell, tiles::FENCE, 0);
        }
    }

    /// Rings them with a rim that is 3 high, and has a stair on the outside only.
    fn basin(&mut self, x: i32, y: i32, width: i32, height: i32) {
        for cell in ring(x, y, width, height) {
            self.terrain.add_static(cell, tiles::DECK, 0);
        }
        self.terrain.add_static(Cell::new(x, y - 2), tiles::STAIR, 0);
    }

    fn spawner(&mut self, at: [i32; 3], bounds: &str, entry: &str) {
        let class = if bounds.contains("region") { "RegionSpawner" } else { "Spawner" };
        self.spawners.push(format!(
            r#"{{"$type": "{class}", "map": "Sample", "location": {at:?}, "count": 1, "entries": [{{"name": "{entry}"}}], {bounds}}}"#
        ));
    }

    fn teleporter(&mut self, from: [i32; 3], to: [i32; 3]) {
        self.teleporters
            .push(format!(r#"{{"src": {{"map": 0, "loc": {from:?}}}, "dst": {{"map": 0, "loc": {to:?}}}}}"#));
    }

    /// Each list has its first entry on line 2.
    fn write(&self, folder: &std::path::Path) {
        self.terrain.write_shard(folder).unwrap();
        let list = |entries: &[String]| format!("[\n{}]", entries.join(",\n"));
        for (name, text) in [
            ("Data/Decoration/Sample/a.cfg", self.decoration.clone()),
            ("Data/teleporters.json", list(&self.teleporters)),
            ("Data/Spawns/a.json", list(&self.spawners)),
            ("Data/regions.json", list(&self.regions)),
        ] {
            let path = folder.join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        }
    }

    fn open(&self) -> (World, WorldData) {
        let folder = TempDir::new().unwrap();
        self.write(folder.path());
        let shard = Shard::open(&folder).unwrap();
        let (mut world, data) = (shard.world("Sample").unwrap(), shard.world_data());
        assert!(data.errors.is_empty(), "{:?}", data.errors);
        data.decorate(&mut world).unwrap();
        (world, data)
    }

    fn audit_with(&self, options: &Options) -> Vec<Finding> {
        let (world, data) = self.open();
        let of_map = audit_map(&world, &data, options, &|_| ControlFlow::Continue(())).unwrap();
        [of_map, audit_unknown_maps(&data, options)].concat()
    }

    fn audit(&self) -> Vec<Finding> {
        self.audit_with(&Options::default())
    }
}

fn rectangle(x: i32, y: i32, width: i32, height: i32) -> Area {
    Area { first: Cell::new(x, y), last: Cell::new(x + width - 1, y + height - 1) }
}

fn ring(x: i32, y: i32, width: i32, height: i32) -> impl Iterator<Item = Cell> {
    let inside = rectangle(x, y, width, height);
    inside.widened(1).cells().filter(move |&cell| !inside.contains(cell))
}

/// Each finding as its kind and its places.
fn brief(findings: &[Finding]) -> Vec<String> {
    let line = |it: &Finding| it.places.iter().fold(it.kind.to_string(), |line, place| format!("{line} {place}"));
    findings.iter().map(line).collect()
}
