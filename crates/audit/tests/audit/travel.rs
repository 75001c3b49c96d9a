//! Traps of any size, places with no way in, and rows of teleporters, each beside a near miss.

use std::{fs, ops::ControlFlow};

use swb_audit::{AuditError, Finding, Kind, Options, Severity, audit_map, audit_shard};
use swb_rules::{Cell, MapId, MapSize, Mover, Position};
use swb_sample::{Sample, tiles};
use swb_shard::{
    Shard,
    world_data::{Stuck, StuckPlace},
};
use tempfile::TempDir;

use crate::{Meadow, brief, ring};

fn region(class: &str, name: &str, [x, y, width, height]: [i32; 4]) -> String {
    format!(r#"{{"$type": "{class}", "Name": "{name}", "Map": 0, "Area": [[{x}, {y}, 0, {width}, {height}, 20]]}}"#)
}

/// A town, and three walled levels of 400 positions, each with a teleporter to the next.
fn dungeon() -> Meadow {
    let mut meadow = Meadow::new();
    meadow.regions =
        vec![region("TownRegion", "Minoc", [2, 2, 9, 9]), region("DungeonRegion", "Deep", [0, 39, 96, 22])];
    for x in [2, 32, 62] {
        meadow.pen(x, 40, 20, 20);
    }
    meadow.teleporter([20, 20, 0], [5, 45, 0]);
    meadow.teleporter([15, 55, 0], [35, 45, 0]);
    meadow.teleporter([45, 55, 0], [65, 45, 0]);
    meadow
}

#[test]
fn a_chain_of_traps_is_reported_where_it_begins_with_the_way_there() {
    let mut meadow = dungeon();
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["bad-landing (5, 45, 0)"]);
    // Nobody stays on the two teleporters inside.
    assert!(
        findings[0].text.ends_with("trap of 1198 positions with no way out. Players get there from Minoc on foot.")
    );

    meadow.teleporter([33, 41, 0], [5, 5, 0]);
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["bad-landing (65, 45, 0)"]);
    let Finding { text, way_in, size, .. } = &findings[0];
    assert!(text.ends_with("from Minoc by the teleporters at (20, 20, 0), then (15, 55, 0)."), "{text}");
    assert_eq!((way_in.iter().map(|hop| hop.to.position.x).collect(), *size), (vec![5, 35, 65], 400));

    meadow.decoration = "KeywordTeleporter 0x1BC3 (PointDest=(5, 5, 0); Range=1)\n61 50 70\n".into();
    assert_eq!(meadow.audit(), []);
}

#[test]
fn a_teleporter_that_leads_into_its_own_trap_hides_nothing() {
    let mut meadow = Meadow::new();
    meadow.pen(10, 10, 3, 3);
    meadow.teleporter([1, 1, 0], [11, 11, 0]);
    meadow.teleporter([10, 10, 0], [12, 12, 0]);
    assert_eq!(brief(&meadow.audit()), ["bad-landing (11, 11, 0)"]);
}

#[test]
fn a_dungeon_with_no_entrance_shows_at_its_exit_or_else_at_its_spawners() {
    let mut meadow = dungeon();
    meadow.teleporters.remove(0);
    meadow.teleporter([70, 55, 0], [5, 5, 0]);
    for at in [[10, 50, 0], [40, 50, 0]] {
        meadow.spawner(at, r#""homeRange": 2"#, "Orc");
    }
    assert_eq!(brief(&meadow.audit()), ["no-way-in (15, 55, 0)"]);
    meadow.teleporters.clear();
    let findings = meadow.audit();
    assert_eq!(brief(&findings), ["no-way-in (10, 50, 0) (40, 50, 0)"]);
    assert!(findings[0].text.contains("\"Deep\"") && findings[0].severity == Severity::Warning);
}

#[test]
fn a_round_trip_needs_no_home() {
    let mut meadow = dungeon();
    meadow.teleporters = vec![meadow.teleporters[1].clone()];
    meadow.teleporter([45, 55, 0], [5, 45, 0]);
    assert_eq!(meadow.audit(), []);
}

#[test]
fn a_small_pit_that_nobody_gets_to_is_a_warning_until_someone_is_stuck_in_it() {
    let mut meadow = Meadow::new();
    meadow.pen(2, 40, 20, 20);
    meadow.basin(10, 50, 1, 1);
    meadow.basin(40, 10, 17, 17);
    meadow.basin(70, 10, 1, 1);
    let (world, mut data) = meadow.open();
    let order = |data: &_| {
        let findings = audit_map(&world, data, &Options::default(), &|_| ControlFlow::Continue(())).unwrap();
        let order: Vec<_> = findings.iter().map(|it| (it.places[0].x, it.severity, it.size)).collect();
        (order, findings[0].text.clone())
    };
    assert_eq!(order(&data).0, [(40, Severity::Error, 289), (70, Severity::Error, 1), (10, Severity::Warning, 1)]);

    for (x, y, who, times) in [(10, 50, Stuck::Player, 3), (70, 10, Stuck::Creature, 9), (5, 5, Stuck::Player, 9)] {
        let (map, position, mover) = (MapId(0), Position::new(x, y, 0), Mover::PLAYER);
        data.stuck.push(StuckPlace { map, position, who, type_name: "".into(), times, last: None, goal: None, mover });
    }
    let (order, text) = order(&data);
    assert_eq!(order, [(10, Severity::Error, 1), (40, Severity::Error, 289), (70, Severity::Error, 1)]);
    assert!(text.ends_with("Players have really been stuck in it, 3 times."), "{text}");
}

#[test]
fn a_gap_is_one_or_two_open_cells_between_teleporters_that_agree_and_lead_far() {
    let mut meadow = Meadow::new();
    let far = [80, 60, 0];
    for (y, apart, one, other) in [
        (2, 3, far, [84, 60, 0]),
        (6, 4, far, far),
        (10, 2, far, [85, 60, 0]),
        (14, 2, [22, 14, 0], [22, 14, 0]),
        (18, 2, far, far),
        (22, 2, far, far),
    ] {
        meadow.teleporter([2, y, 0], one);
        meadow.teleporter([2 + apart, y, 0], other);
    }
    meadow.terrain.add_static(Cell::new(3, 18), tiles::TREE, 0);
    // This one is on another floor, so it fills nothing.
    meadow.teleporter([3, 22, 21], far);
    let options = Options { kinds: vec![Kind::RowGap], ..Options::default() };
    assert_eq!(brief(&meadow.audit_with(&options)), ["row-gap (3, 2, 0) (4, 2, 0)", "row-gap (3, 22, 0)"]);
}

#[test]
fn a_destination_is_odd_if_it_alone_differs_in_a_line() {
    let mut meadow = Meadow::new();
    for (y, ends) in
        [(2, &[40, 44, 70, 48][..]), (6, &[40, 70]), (10, &[40, 40, 70, 70]), (14, &[40, 50, 70]), (18, &[40, 40, 70])]
    {
        ends.iter().zip(2..).for_each(|(&end, x)| meadow.teleporter([x, y, 0], [end, 60, 0]));
    }
    meadow.teleporter([1, 19, 0], [40, 60, 0]);
    assert_eq!(brief(&meadow.audit()), ["odd-destination (4, 2, 0)"]);
}

#[test]
fn a_teleporter_behind_a_door_is_not_dead() {
    let mut meadow = Meadow::new();
    ring(10, 10, 1, 1)
        .filter(|&cell| cell != Cell::new(10, 9))
        .for_each(|cell| meadow.terrain.add_static(cell, tiles::WALL, 0));
    meadow.decoration = "MetalDoor 6\n10 9 0\n".into();
    meadow.teleporter([10, 10, 0], [40, 40, 0]);
    assert_eq!(meadow.audit(), []);
}

#[test]
fn an_accepted_trap_keeps_its_entry_while_a_larger_one_hides_it() {
    let (mut meadow, folder) = (dungeon(), TempDir::new().unwrap());
    meadow.basin(70, 50, 1, 1);
    meadow.teleporter([80, 58, 0], [5, 5, 0]);
    let accept = |meadow: &Meadow| {
        meadow.write(folder.path());
        let shard = Shard::open(&folder).unwrap();
        let mut audit = audit_shard(&shard, &Options::default(), &mut |_| (), &|_| ControlFlow::Continue(())).unwrap();
        let accepted = audit.accept("meant").unwrap();
        (brief(&audit.findings), accepted.added, accepted.removed)
    };
    assert_eq!(accept(&meadow), (vec!["pit (70, 50, 0)".into()], 1, 0));
    let exit = meadow.teleporters.pop().unwrap();
    assert_eq!(accept(&meadow), (vec!["bad-landing (5, 45, 0)".into()], 1, 0));
    meadow.teleporters.push(exit);
    assert_eq!(accept(&meadow), (vec!["pit (70, 50, 0)".into()], 0, 1));
}

/// The meadow, with a teleporter to a room of a second map, whose only way on leads into a pen of the meadow.
fn two_maps(second_size: &str) -> TempDir {
    let (mut meadow, mut second, folder) = (Meadow::new(), Sample::flat(MapSize::new(32, 32)), TempDir::new().unwrap());
    ring(2, 2, 3, 3).for_each(|cell| second.add_static(cell, tiles::WALL, 0));
    second.write_client(&folder.path().join("Client"), 1).unwrap();
    meadow.pen(10, 10, 3, 3);
    meadow.spawner([50, 50, 9], r#""homeRange": 0"#, "Cow");
    meadow.teleporters.push(r#"{"src": "(1, 1, 0) [0]", "dst": "(2, 2, 0) [1]"}"#.into());
    meadow.teleporters.push(r#"{"src": "(4, 4, 0) [1]", "dst": "(11, 11, 0) [0]"}"#.into());
    meadow.write(folder.path());
    let path = folder.path().join("Data/map-definitions.json");
    let second = format!(r#"}}, {{"index": 1, "id": 1, "fileIndex": 1, "name": "Cave", {second_size}}}"#);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace('}', &second)).unwrap();
    folder
}

fn audit_of(folder: &TempDir, map: Option<&str>, follows_other_maps: bool) -> swb_audit::Audit {
    let mut choices = swb_shard::ShardOptions::default();
    (choices.folder, choices.maps) = (Some(folder.path().into()), map.into_iter().map(String::from).collect());
    let options = Options { only_chosen_maps: map.is_some(), follows_other_maps, ..Options::default() };
    audit_shard(&choices.open().unwrap(), &options, &mut |_| (), &|_| ControlFlow::Continue(())).unwrap()
}

#[test]
fn choosing_a_map_narrows_only_the_report() {
    let folder = two_maps(r#""width": 32, "height": 32"#);
    let whole = audit_of(&folder, None, true).findings;
    assert_eq!(brief(&whole), ["bad-landing (2, 2, 0)", "misplaced (50, 50, 9)"]);
    assert_eq!((whole[0].size, whole[0].extent[0].0, whole[0].map), (17, MapId(0), Some(MapId(1))));
    assert!(whole[0].text.contains("(1, 1, 0) on Sample"), "{}", whole[0].text);
    assert_eq!(audit_of(&folder, Some("Cave"), true).findings, whole[..1]);
    assert_eq!(audit_of(&folder, Some("Sample"), true).findings, whole[1..]);
    assert_eq!(brief(&audit_of(&folder, Some("Sample"), false).findings)[0], "bad-landing (11, 11, 0)");
}

#[test]
fn past_the_limit_of_cells_the_rest_is_still_audited_and_a_map_alone_is_followed() {
    let folder = two_maps(r#""width": 20000, "height": 20000"#);
    let refused = audit_of(&folder, Some("Sample"), true);
    assert!(
        matches!(refused.errors[..], [AuditError::TooMuchTravel { limit: 360_000_000, .. }]),
        "{:?}",
        refused.errors
    );
    assert_eq!(brief(&refused.findings), ["misplaced (50, 50, 9)"]);
    let alone = audit_of(&folder, Some("Sample"), false);
    assert_eq!((alone.errors.len(), alone.findings.len()), (0, 2));
}
