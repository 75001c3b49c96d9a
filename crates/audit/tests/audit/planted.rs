//! Each kind of fault, beside a near miss that must not be reported.

use std::{ops::ControlFlow, sync::Mutex};

use swb_audit::{AuditError, Kind, Options, Severity, audit_map};
use swb_rules::{Cell, ItemId, Land, Position, TileFlags, TileInfo};
use swb_sample::tiles;
use swb_shard::{Mobile, Serial};

use crate::{Meadow, brief, rectangle, ring};

const ITSELF: &str = r#""homeRange": 0"#;

fn with(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

#[test]
fn off_map_is_all_that_is_said_of_a_place_past_the_edge() {
    let mut meadow = Meadow::new();
    meadow.spawner([96, 5, 9], r#""region": "None such""#, "Cow");
    meadow.spawner([95, 5, 0], r#""homeRange": 2147483647"#, "Cow");
    meadow.teleporter([5, -1, 9], [5, 0, 0]);
    meadow.teleporter([9, 71, 0], [9, 72, 0]);
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["off-map (5, -1, 9)", "off-map (9, 72, 0)", "off-map (96, 5, 9)"]);
    assert_eq!(findings.iter().map(|it| it.look_at).collect::<Vec<_>>(), [None, Some(Position::new(9, 71, 0)), None]);
    (100..110).for_each(|x| meadow.spawner([x * 3, 5, 0], ITSELF, "Cow"));
    assert_eq!(meadow.audit()[0].sources.len(), 11);
}

#[test]
fn a_spawner_with_no_position_has_no_room_unless_it_has_a_step() {
    let mut meadow = Meadow::new();
    rectangle(10, 10, 3, 3).cells().for_each(|cell| meadow.terrain.add_static(cell, tiles::WALL, 0));
    meadow.spawner([11, 11, 0], r#""homeRange": 1"#, "Cow");
    meadow.spawner([10, 11, 0], r#""homeRange": 1"#, "Cow");
    meadow.spawner([20, 20, 1], ITSELF, "Cow");
    meadow.spawner([21, 20, 0], ITSELF, "Cow");
    // A door bars a spawn position, though those that open doors can stand in it.
    meadow.decoration = "MetalDoor 6\n30 30 0\n".into();
    meadow.spawner([30, 30, 0], ITSELF, "Cow");
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["no-room (11, 11, 0)", "misplaced (20, 20, 1)", "misplaced (30, 30, 0)"]);
    assert_eq!(findings.iter().map(swb_audit::Finding::fails).collect::<Vec<_>>(), [true, false, false]);
    assert_eq!(findings[1].remedy.as_deref(), Some("Change the height of the spawner from 1 to 0."));
    assert_eq!(findings[1].sources[0].to_string(), "Data/Spawns/a.json:4");
}

#[test]
fn only_swimmers_may_have_only_water() {
    let mut meadow = Meadow::new();
    rectangle(10, 10, 9, 9).cells().for_each(|cell| meadow.terrain.set_land(cell, Land { id: tiles::SEA, z: 0 }));
    meadow.spawner([14, 14, 0], r#""homeRange": 4"#, "Shark");
    meadow.spawner([14, 13, 0], r#""homeRange": 4"#, "Cow");
    meadow.spawner([13, 13, 0], r#""homeRange": 1"#, "seaserpent");
    assert_eq!(brief(&meadow.audit()), ["water-only (14, 14, 0)"]);
    assert_eq!(meadow.audit_with(&with(|it| it.swimmers.push("SHARK".into()))), []);
}

#[test]
fn a_tenth_of_the_positions_shut_in_is_too_many() {
    let mut meadow = Meadow::new();
    meadow.pen(10, 10, 1, 1);
    // The pen's one cell, its fence, and a row of grass. The second region's boxes overlap.
    let region = |name, area| format!(r#"{{"$type": "BaseRegion", "Name": "{name}", "Map": 0, "Area": [{area}]}}"#);
    meadow.regions =
        vec![region("Ten", "[10, 10, 0, 11, 1, 1], [15, 10, 0, 5, 1, 1]"), region("Eleven", "[10, 10, 0, 12, 1, 1]")];
    meadow.spawner([1, 1, 0], r#""region": "Ten""#, "Cow");
    meadow.spawner([2, 1, 0], r#""region": "Eleven""#, "Cow");
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["shut-in (1, 1, 0)"]);
    assert!(findings[0].text.contains("1 of its 10"), "{}", findings[0].text);
    assert_eq!((findings[0].pocket.len(), findings[0].bounds.len()), (1, 2));
    assert_eq!(meadow.audit_with(&with(|it| it.shut_in_percent = 9.0)).len(), 2);
}

#[test]
fn a_pocket_has_at_most_250_positions_and_no_door_or_teleporter() {
    let mut meadow = Meadow::new();
    meadow.pen(2, 2, 25, 10);
    meadow.pen(50, 2, 28, 9);
    meadow.terrain.add_static(Cell::new(50, 2), tiles::TREE, 0);
    meadow.pen(2, 30, 3, 3);
    meadow.teleporter([4, 32, 0], [40, 40, 0]);
    meadow.teleporter([42, 42, 0], [2, 32, 0]);
    let wall: String =
        ring(20, 30, 3, 3).skip(1).map(|cell| format!("{} {} 0\n", cell.x, cell.y)).collect::<Vec<_>>().concat();
    meadow.decoration = format!("Static 1\n{}\nMetalDoor 6\n20 29 0\n", wall.replace("20 29 0\n", ""));
    for at in [[5, 5, 0], [55, 5, 0], [2, 30, 0], [21, 31, 0]] {
        meadow.spawner(at, ITSELF, "Cow");
    }
    assert_eq!(brief(&meadow.audit()), ["shut-in (5, 5, 0)"]);
    assert_eq!(
        brief(&meadow.audit_with(&with(|it| it.pocket_size = 251))),
        ["shut-in (5, 5, 0)", "shut-in (55, 5, 0)"]
    );
}

#[test]
fn a_row_of_teleporters_that_no_step_fires_is_one_finding() {
    let mut meadow = Meadow::new();
    (10..13).for_each(|x| meadow.teleporter([x, 10, -1], [40, 40, 0]));
    meadow.teleporter([20, 10, 0], [40, 40, 0]);
    meadow.terrain.add_static(Cell::new(30, 10), tiles::TREE, 0);
    meadow.teleporter([30, 10, 0], [40, 40, 0]);
    meadow.terrain.table.set_item(ItemId(32), TileInfo::new("glow", TileFlags::empty(), 3));
    // A step fires one from just under its top, and from 14 under its base.
    meadow.decoration =
        "Teleporter 32 (PointDest=(40, 40, 0))\n50 10 -3\n55 10 -2\n\nSkillTeleporter 32 (PointDest=(40, 40, 0))\n\
        60 10 14\n70 10 15\n\nKeywordTeleporter 32 (PointDest=(40, 40, 0))\n80 10 50\n"
            .into();
    let findings = meadow.audit();
    let expected = [
        "dead-teleporter (10, 10, -1) (11, 10, -1) (12, 10, -1)",
        "dead-teleporter (30, 10, 0)",
        "dead-teleporter (50, 10, -3)",
        "dead-teleporter (70, 10, 15)",
    ];
    assert_eq!(brief(&findings), expected);
    assert_eq!((findings[0].sources.len(), findings[0].remedy.as_deref()), (3, Some("Change the height to 0.")));
    assert!(findings[1].text.contains("inside oak tree"), "{}", findings[1].text);
}

#[test]
fn a_landing_is_bad_with_no_step_or_no_way_out() {
    let mut meadow = Meadow::new();
    meadow.pen(10, 10, 3, 3);
    meadow.pen(20, 10, 3, 3);
    meadow.teleporter([1, 1, 0], [11, 11, 0]);
    meadow.teleporter([1, 5, 0], [21, 11, 0]);
    meadow.teleporter([22, 12, 0], [40, 40, 30]);
    meadow.teleporter([1, 9, 0], [50, 50, -3]);
    meadow.teleporter([1, 13, 0], [60, 50, -2]);
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["bad-landing (11, 11, 0)", "bad-landing (50, 50, -3)"]);
    assert_eq!(findings[0].size, 9);
    assert_eq!(findings[1].remedy.as_deref(), Some("Change the height of the destination from -3 to 0."));
}

#[test]
fn a_pit_is_one_finding_with_all_its_ways_in() {
    let mut meadow = Meadow::new();
    // It lies across two squares of the search.
    meadow.basin(63, 10, 2, 1);
    meadow.basin(10, 10, 2, 2);
    meadow.terrain.add_static(Cell::new(11, 11), tiles::STAIR, 0);
    meadow.basin(20, 10, 1, 1);
    meadow.teleporter([20, 10, 0], [40, 40, 0]);
    meadow.pen(30, 10, 2, 2);
    assert_eq!(brief(&meadow.audit()), ["pit (63, 10, 0) (64, 10, 0)"]);
    let east = with(|it| it.area = Some(rectangle(64, 0, 500, 500)));
    assert_eq!(brief(&meadow.audit_with(&east)), ["pit (64, 10, 0)"]);
    assert_eq!(meadow.audit_with(&with(|it| it.kinds = vec![Kind::ShutIn])), []);
}

#[test]
fn unknown_names_are_one_finding_each() {
    let mut meadow = Meadow::new();
    meadow
        .regions
        .push(r#"{"$type": "BaseRegion", "Name": "Farm", "Map": "sample", "Area": [[1, 1, 0, 5, 5, 1]]}"#.into());
    (1..3).for_each(|x| meadow.spawner([x, 1, 0], r#""region": "farm""#, "Cow"));
    meadow.spawner([3, 1, 0], r#""region": "Farm""#, "Cow");
    meadow.spawner([4, 1, 0], r#""map": "Smaple""#, "Cow");
    meadow.teleporters.push(r#"{"src": "(5, 5, 0) [Sample]", "dst": "(6, 6, 0) [9]", "back": true}"#.into());
    let findings = meadow.audit();
    assert_eq!(
        brief(&findings),
        ["unknown-map (5, 5, 0)", "unknown-region (1, 1, 0) (2, 1, 0)", "unknown-map (4, 1, 0)"]
    );
    assert!(findings[1].remedy.as_ref().unwrap().contains("\"Farm\"") && findings[2].map.is_none());
}

#[test]
fn a_replaced_entry_is_harmless_only_if_it_is_a_copy() {
    let mut meadow = Meadow::new();
    for (x, entry) in [(1, "Cow"), (1, "Pig"), (5, "Cow"), (5, "Cow"), (6, "Cow")] {
        meadow.spawner([x, 1, 0], ITSELF, entry);
    }
    meadow.teleporter([20, 20, 12], [40, 40, -50]);
    meadow.teleporter([20, 20, 0], [40, 40, 0]);
    meadow.teleporter([30, 20, 13], [40, 40, 0]);
    meadow.teleporter([30, 20, 0], [41, 40, 0]);
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["replaced (1, 1, 0)", "replaced (20, 20, 12)", "replaced (5, 1, 0)"]);
    let severities: Vec<_> = findings.iter().map(|it| it.severity).collect();
    assert_eq!(severities, [Severity::Warning, Severity::Warning, Severity::Harmless]);
    for (x, entry) in (50..55).flat_map(|x| [(x, "Cow"), (x, "Pig")]) {
        meadow.spawner([x, 1, 0], ITSELF, entry);
    }
    assert_eq!(meadow.audit()[0].places.len(), 6);
}

#[test]
fn a_region_of_the_plain_class_takes_no_spawners() {
    let mut meadow = Meadow::new();
    meadow.regions.push(r#"{"Name": "Farm", "Map": 0, "Area": [[1, 1, 0, 5, 5, 1]]}"#.into());
    meadow.spawner([3, 1, 0], r#""region": "Farm""#, "Cow");
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["unknown-region (3, 1, 0)"]);
    assert!(findings[0].remedy.as_ref().unwrap().contains("BaseRegion"));
}

#[test]
fn the_fault_of_a_copied_spawner_is_found_once() {
    let mut meadow = Meadow::new();
    for at in [[5, 5, 1], [500, 5, 0]].repeat(2) {
        meadow.spawner(at, ITSELF, "Cow");
    }
    assert_eq!(brief(&meadow.audit()), ["off-map (500, 5, 0)", "replaced (5, 5, 1)", "misplaced (5, 5, 1)"]);
}

#[test]
fn with_no_range_a_spawner_reaches_four_cells() {
    let mut meadow = Meadow::new();
    meadow.pen(10, 10, 9, 9);
    meadow.terrain.add_static(Cell::new(30, 30), tiles::FENCE, 0);
    meadow.spawner([6, 14, 0], r#""count": 1"#, "Cat");
    meadow.spawner([5, 14, 0], r#""count": 1"#, "Dog");
    meadow.spawner([30, 30, 0], r#""count": 1"#, "Rat");
    assert_eq!(brief(&meadow.audit()), ["shut-in (6, 14, 0)"]);
}

#[test]
fn a_spawner_in_decoration_is_judged() {
    let mut meadow = Meadow::new();
    for cell in crate::rectangle(9, 9, 3, 3).cells() {
        meadow.terrain.add_static(cell, tiles::FENCE, 0);
    }
    meadow.decoration = "Spawner 0x1F13 (Spawn=Banker; Count=1; HomeRange=0)\n10 10 0\n20 20 7\n".into();
    assert_eq!(brief(&meadow.audit()), ["no-room (10, 10, 0)"]);
}

#[test]
fn mobiles_shut_nothing_in() {
    let mut meadow = Meadow::new();
    // On a floor, it takes steps to show that the place is open.
    meadow.terrain.add_static(Cell::new(10, 10), tiles::FLOOR, 0);
    meadow.spawner([10, 10, 0], ITSELF, "Cow");
    let (mut world, data) = meadow.open();
    for (cell, serial) in ring(10, 10, 1, 1).zip(0..) {
        world.scene_mut().add_mobile(Serial(serial), Mobile::new(cell.at(0))).unwrap();
    }
    assert_eq!(audit_map(&world, &data, &Options::default(), &|_| ControlFlow::Continue(())).unwrap(), []);
}

#[test]
fn progress_reaches_its_total_and_can_cancel() {
    let mut meadow = Meadow::new();
    meadow.spawner([10, 10, 0], r#""homeRange": 2"#, "Cow");
    let ((world, data), seen) = (meadow.open(), Mutex::new(Vec::new()));
    let record = |progress: swb_audit::Progress| {
        seen.lock().unwrap().push((progress.done, progress.total));
        ControlFlow::Continue(())
    };
    audit_map(&world, &data, &Options::default(), &record).unwrap();
    assert_eq!(seen.into_inner().unwrap().into_iter().max(), Some((96 * 72 + 25, 96 * 72 + 25)));
    let cancelled = audit_map(&world, &data, &Options::default(), &|_| ControlFlow::Break(()));
    assert!(matches!(cancelled, Err(AuditError::Cancelled)));
}

#[test]
fn bounds_past_the_limit_are_refused_at_once() {
    let mut meadow = Meadow::of(swb_sample::Sample::flat(swb_rules::MapSize::new(512, 512)));
    (0..7700).for_each(|number| meadow.spawner([number % 500, number / 500, 0], r#""homeRange": 999"#, "Cow"));
    let (world, data) = meadow.open();
    let refused = audit_map(&world, &data, &Options::default(), &|_| ControlFlow::Break(()));
    assert!(matches!(refused, Err(AuditError::TooManyCells { .. })));
}
