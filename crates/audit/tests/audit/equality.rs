//! The audit gives what a plain graph of all positions gives.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    ops::ControlFlow,
};

use fastrand::Rng;
use swb_audit::{AuditFile, Kind, Options, Severity, audit_map, audit_worlds};
use swb_rules::{Area, Cell, ItemId, Land, MapId, MapSize, Position, Terrain};
use swb_sample::{Sample, tiles};
use swb_shard::{
    Item, Serial, Shard, World,
    world_data::{Bounds, Destination, MapRef, RegionKind, Trigger, WorldData},
};
use tempfile::TempDir;

use crate::{Meadow, plain::Plain, ring};

/// Steep land with clutter, ledges, upper floors and closed rooms, so that areas of every size lie side by side.
fn cluttered(random: &mut Rng) -> Sample {
    let (size, density) = (MapSize::new(72, 40), random.f32() * 0.6);
    let mut world = Sample::flat(size);
    for cell in size.cells() {
        let z = if cell.y < 8 { random.i8(..) } else { random.i8(0..3) };
        world.set_land(cell, Land { id: if random.f32() < density / 3.0 { tiles::ROCK } else { tiles::GRASS }, z });
        if random.f32() < density {
            let id = random.choice([tiles::TREE, tiles::DECK, tiles::STAIR, tiles::FLOOR, tiles::WATER]).unwrap();
            world.add_static(cell, id, z.saturating_add(random.i8(0..8)));
        }
    }
    for _ in 0..12 {
        let [x, y, width, height] = [0..72, 8..40, 1..18, 1..12].map(|range| random.i32(range));
        match random.u8(..4) {
            0 => {
                crate::rectangle(x, y, width, height).cells().for_each(|cell| world.add_static(cell, tiles::FLOOR, 25));
            }
            1 => ring(x, y, width, height).for_each(|cell| world.add_static(cell, tiles::DECK, 2)),
            _ => ring(x, y, width, height).for_each(|cell| world.add_static(cell, tiles::WALL, 0)),
        }
    }
    world
}

/// A shard with two maps that have client files, and a third that has none. Its data has one thing of each sort, as a model.
fn random_shard(seed: u64, random: &mut Rng) -> (TempDir, Shard, [MapSize; 3]) {
    let mut meadow = Meadow::of(if seed.is_multiple_of(4) { swb_sample::awkward(seed) } else { cluttered(random) });
    meadow.teleporter([1, 1, 0], [2, 2, 0]);
    meadow.spawner([1, 1, 0], r#""homeRange": 2"#, "Cow");
    meadow.regions.push(r#"{"Name": "Somewhere", "Map": 0, "Area": []}"#.into());
    let (folder, second) = (TempDir::new().unwrap(), cluttered(random));
    second.write_client(&folder.path().join("Client"), 1).unwrap();
    meadow.write(folder.path());
    let sizes = [meadow.terrain.size(), second.size(), second.size()];
    let define = |(MapSize { width, height }, index): (MapSize, u32)| {
        format!(
            r#"{{"index": {index}, "id": {index}, "fileIndex": {index}, "name": "M{index}", "width": {width}, "height": {height}}}"#
        )
    };
    let maps: Vec<_> = sizes.into_iter().zip(0..).map(define).collect();
    let text = format!("[{}]", maps.join(",")).replace("M0", "Sample");
    fs::write(folder.path().join("Data/map-definitions.json"), text).unwrap();
    let shard = Shard::open(&folder).unwrap();
    (folder, shard, sizes)
}

fn random_data(model: &WorldData, worlds: &[World], sizes: [MapSize; 3], random: &mut Rng) -> WorldData {
    let (mut data, mut query) = (WorldData::default(), swb_shard::Query::new());
    // Most are places to stand, and a few lie off the map or on the one with no files.
    let mut place = |random: &mut Rng, maps: u32| {
        let map = if random.u8(..12) == 0 { maps - 1 } else { random.u32(..2) };
        let size = sizes[map as usize];
        let cell = Cell::new(random.i32(1..=size.width.into()), random.i32(0..size.height.into()));
        let floors =
            worlds.get(map as usize).map(|world| query.standing_heights(world, cell, swb_rules::Mover::PLAYER));
        let z =
            floors.filter(|_| random.u8(..8) > 0).and_then(|floors| random.choice(floors)).unwrap_or(random.i16(0..9));
        Destination { map: MapRef::Known(MapId(map)), position: cell.at(z) }
    };
    for _ in 0..random.u8(4..40) {
        let (from, mut it) = (place(random, 3), model.teleporters[0].clone());
        let count = random.choice([0, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1]).unwrap();
        (it.map, it.position, it.destinations) =
            (from.map.clone(), from.position, (0..count).map(|_| place(random, 3)).collect());
        it.trigger = if random.u8(..5) == 0 { Trigger::Within(random.u32(0..4)) } else { Trigger::Step };
        (it.may_refuse, it.is_public) = (random.u8(..5) == 0, random.u8(..20) == 0);
        if let Some(end) = it.destinations.first().filter(|_| random.u8(..3) == 0) {
            let mut back = model.teleporters[0].clone();
            (back.map, back.position, back.destinations) = (end.map.clone(), end.position, vec![from]);
            data.teleporters.push(back);
        }
        for _ in 0..random.u8(1..4) {
            data.teleporters.push(it.clone());
            it.position.x += random.i32(1..4);
            it.destinations.iter_mut().for_each(|end| end.position.y += random.i32(0..6));
        }
    }
    let around = |at: Position, range| [Bounds { area: Area::around(at.cell(), range), heights: -128..128 }].into();
    for kind in [RegionKind::Town, RegionKind::Dungeon, RegionKind::Dungeon, RegionKind::Dungeon] {
        let (Destination { map, position }, mut it) = (place(random, 2), model.regions[0].clone());
        (it.map, it.kind, it.bounds) = (map, kind, around(position, if kind == RegionKind::Town { 3 } else { 20 }));
        data.regions.push(it);
    }
    for _ in 0..40 {
        let (Destination { map, mut position }, mut it) = (place(random, 2), model.spawners[0].clone());
        position.x -= 1;
        (it.map, it.position, it.bounds) = (map, position, around(position, random.u32(..3)));
        data.spawners.push(it);
    }
    data
}

#[test]
fn traps_lost_places_and_shut_in_spawners_equal_those_of_the_plain_graph() {
    let mut totals: BTreeMap<(Kind, Severity), usize> = BTreeMap::new();
    for seed in 0..24 {
        let mut random = Rng::with_seed(seed);
        let (_folder, shard, sizes) = random_shard(seed, &mut random);
        let mut worlds = ["0", "1"].map(|map| shard.world(map).unwrap());
        for (world, serial) in (0..2).flat_map(|world| (0..30).map(move |serial| (world, serial))) {
            let at = Position::new(random.i32(0..72), random.i32(0..40), random.i16(0..3));
            let id = if serial % 2 == 0 { tiles::DOOR } else { ItemId(0x82) };
            worlds[world].scene_mut().add_item(Serial(serial), Item::fixed(id, at)).unwrap();
        }
        let data = random_data(&shard.world_data(), &worlds, sizes, &mut random);
        let go_on = |_| ControlFlow::Continue(());
        // Every third is of one map alone, with another limit for what is shut in.
        let pocket_size = if seed % 3 == 0 { [1, 4, 15, 40][seed as usize % 4] } else { 250 };
        let (mut findings, worlds, mut data) = (Vec::new(), &worlds[..if seed % 3 == 0 { 1 } else { 2 }], data);
        if let [world] = worlds {
            data.spawners.retain(|it| it.map.is(world.map()));
            findings.extend(audit_map(world, &data, &Options { pocket_size, ..Options::default() }, &go_on).unwrap());
        } else {
            let all = audit_worlds(&shard, &data, &AuditFile::default(), &[&worlds[0], &worlds[1]], &go_on).unwrap();
            assert!(all.errors.is_empty(), "{:?}", all.errors);
            findings.extend(all.findings);
        }
        findings.retain(|it| [Kind::Pit, Kind::BadLanding, Kind::NoWayIn, Kind::ShutIn].contains(&it.kind));

        let expected = Plain::new(worlds, &data, pocket_size as usize).findings();
        let places = findings.iter().flat_map(|it| it.places.iter().map(|&place| (it.kind, (it.map.unwrap(), place))));
        let found: BTreeSet<_> = places.collect();
        assert!(found == expected.places, "seed {seed}: {:?}", found.symmetric_difference(&expected.places));
        for finding in findings {
            *totals.entry((finding.kind, finding.severity)).or_default() += 1;
            if finding.severity == Severity::Error {
                let traps = finding.places.iter().map(|&place| &expected.traps[&(finding.map.unwrap(), place)]);
                let trap: BTreeSet<_> = traps.flatten().collect();
                let cells: BTreeSet<_> = trap.iter().map(|(map, at)| (*map, at.cell())).collect();
                let drawn = finding.extent.iter().flat_map(|&(map, area)| area.cells().map(move |cell| (map, cell)));
                assert_eq!((finding.size, drawn.collect()), (trap.len() as u64, cells), "seed {seed}");
            }
        }
    }
    assert!(totals.len() == 5 && totals.values().all(|&count| count > 10), "{totals:?}");
}
