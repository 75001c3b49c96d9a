//! Reading snapshots, whole and otherwise, and the worlds that they make.

use std::{fs, io::Write, path::Path};

use flate2::{Compression, write::GzEncoder};
use swb_shard::{
    Abilities, Area, Cell, DataChoice, Direction, Goal, Mobile, Mover, Obstacle, Outcome, Planner, Position, Query,
    ReloadError, Reloader, Request, Serial, Shard, ShardError, ShardOptions, explain_step, is_closed_to_spawns,
    server::layout,
    world_data::{DataSource, EntryKind, MapRef, RegionKind, SpawnHeight, Stuck, Trigger},
};
use tempfile::TempDir;

/// Every kind and key of version 1, for the sample's island.
const VERSION_1: &[u8] = include_bytes!("../../../../testdata/snapshot-1.jsonl.gz");

const FIRST: &str =
    r#"{"kind":"snapshot","version":1,"maps":[{"index":0,"name":"Sample","fileIndex":0,"width":256,"height":224}]}"#;
const ITEM: &str = r#"{"kind":"item","serial":1,"class":"Static","map":0,"at":[100,130,0],"id":1}"#;
const LAST: &str = r#"{"kind":"end"}"#;

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn save(folder: &Path, bytes: &[u8]) {
    fs::create_dir_all(layout::snapshot(folder).parent().unwrap()).unwrap();
    fs::write(layout::snapshot(folder), bytes).unwrap();
}

fn shard_with(snapshot: &[u8]) -> (TempDir, Shard) {
    let folder = TempDir::new().unwrap();
    swb_sample::write_island_shard(folder.path()).unwrap();
    save(folder.path(), snapshot);
    let shard = Shard::open(&folder).unwrap();
    (folder, shard)
}

#[test]
fn a_snapshot_of_version_1_is_read_whole() {
    let data = shard_with(VERSION_1).1.world_data();
    assert!(data.errors.is_empty(), "{:?}", data.errors);
    assert!(matches!(data.source, DataSource::Snapshot { taken: Some(_), .. }));
    let door = &data.decoration[0];
    assert_eq!((door.source.to_string(), door.is_locked), ("MetalDoor 0x40000001".into(), true));
    assert_eq!(data.multis[0].private, [Area { first: Cell::new(106, 150), last: Cell::new(114, 158) }]);
    let [gate, quest] = &data.teleporters[..] else { panic!() };
    assert_eq!(
        (gate.trigger, gate.is_public, &gate.destinations[1].map),
        (Trigger::Within(1), true, &MapRef::Unknown("127".into()))
    );
    assert_eq!((quest.trigger, quest.may_refuse, quest.destinations.len()), (Trigger::Step, true, 0));
    let spawner = &data.spawners[0];
    assert_eq!((spawner.count, spawner.is_stopped, spawner.height), (3, true, SpawnHeight::Own));
    assert_eq!(spawner.entries.iter().map(|it| it.kind).collect::<Vec<_>>(), [EntryKind::Both, EntryKind::Unknown]);
    assert_eq!(
        (data.regions[0].kind, data.regions[0].go_location),
        (RegionKind::Dungeon, Some(Position::new(81, 113, 0)))
    );
    assert_eq!((&*data.start_cities[0].name, data.places.is_empty()), ("Haven", false));
    let stuck = &data.stuck[0];
    assert_eq!((stuck.who, stuck.times, stuck.mover), (Stuck::Creature, 7, Mover::CREATURE.with(Abilities::SWIM)));
}

#[test]
fn changed_blocks_and_tiles_count_though_the_bake_is_fresh() {
    let (folder, shard) = shard_with(VERSION_1);
    shard.refresh_bakes(&|_, _| ()).unwrap();
    let east = |world: &_, x, y| Query::new().step(world, Position::new(x, y, 0), Direction::East, Mover::PLAYER);
    // A script has built a wall, turned some land to rock, and let crates be passed.
    let steps = |world: &_| [east(world, 120, 130), east(world, 129, 130), east(world, 99, 132)];
    assert_eq!(steps(&shard.world("0").unwrap()), [Some(0); 3]);
    assert_eq!(steps(&shard.decorated_world("0").unwrap()), [None, None, Some(0)]);

    let block = r#"{"kind":"block","map":0,"x":120,"y":128,"statics":[[1,1,2,0]]}"#;
    let crate_item = r#"{"kind":"item","serial":1,"class":"Static","map":0,"at":[100,132,0],"id":7}"#;
    save(folder.path(), [FIRST, block, crate_item, LAST].join("\n").as_bytes());
    let world = shard.decorated_world("0").unwrap();
    assert_eq!((steps(&world), world.bake().is_some()), ([None, Some(0), None], true));
}

#[test]
fn barriers_are_explained_exactly_as_they_are_met() {
    let (_folder, shard) = shard_with(VERSION_1);
    let (mut world, data) = (shard.decorated_world("0").unwrap(), shard.world_data());
    let (mut query, wild, mut met) = (Query::new(), Mover::CREATURE.with(Abilities::DOORS), Vec::new());
    for cell in (Area { first: Cell::new(104, 120), last: Cell::new(126, 160) }).cells() {
        for (from, mover) in query
            .standing_heights(&world, cell, wild)
            .into_iter()
            .flat_map(|z| [wild, Mover::PLAYER].map(|it| (cell.at(z), it)))
        {
            for way in Direction::ALL {
                let explained = explain_step(&world, from, way, mover);
                assert_eq!(explained.as_ref().ok().copied(), query.step(&world, from, way, mover), "{from} {way}");
                met.extend(explained.err());
            }
        }
    }
    assert!(
        met.contains(&Obstacle::LockedDoor(Serial(0x4000_0001)))
            && met.contains(&Obstacle::PrivateHouse(Serial(0x4000_0002)))
    );
    let is_closed = |(x, y)| is_closed_to_spawns(&world, Position::new(x, y, 0));
    assert_eq!([(114, 158), (115, 158), (116, 158), (81, 113)].map(is_closed), [true, true, false, true]);
    // This spawner enters houses, but no region that allows no spawns.
    let is_kept_from = |(x, y)| data.spawners[0].is_kept_from(&world, Position::new(x, y, 0));
    assert_eq!([(114, 158), (81, 113)].map(is_kept_from), [false, true]);

    // Whether there is a way does not depend on who stands in the inn's doorway.
    world.scene_mut().add_mobile(Serial(1), Mobile::new(Position::new(90, 125, 0))).unwrap();
    let (mut planner, square) = (Planner::new(), Position::new(100, 130, 0));
    let [inn, cottage] =
        [(90, 122), (124, 121)].map(|(x, y)| Request::new(square, Goal::at(Position::new(x, y, 0)), wild));
    assert_eq!(planner.route(&world, &mut query, inn).unwrap(), Outcome::Unreachable);
    assert_eq!([inn, cottage].map(|it| planner.reach(&world, &mut query, it).unwrap()), [true, false]);
}

#[test]
fn it_is_read_however_it_was_saved() {
    let (folder, shard) = shard_with(b"");
    let shuffled = r#"{ "id": 1, "at": [1, 1, 0], "map": 0, "class": "A", "serial": 2, "to": "x", "kind": "item" }"#;
    let text = [FIRST, ITEM, "", shuffled, r#"{"kind":"weather","at":"noon"}"#, LAST, ""].join("\r\n");
    let utf16: Vec<_> = format!("\u{FEFF}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.as_bytes(), &gzipped(text.as_bytes()), format!("\u{FEFF}{text}").as_bytes(), &utf16] {
        save(folder.path(), bytes);
        assert_eq!(shard.whole_decoration().unwrap().decoration.len(), 2);
    }
}

#[test]
fn a_faulty_one_is_refused_with_its_line() {
    let (folder, shard) = shard_with(b"");
    let refusal = |bytes: &[u8]| {
        save(folder.path(), bytes);
        let Err(ShardError::Snapshot(error)) = shard.whole_decoration() else { panic!("{bytes:?} was taken") };
        assert!(error.line.is_some(), "{error}");
        error.to_string()
    };
    let long = format!(r#"{{"kind":"note","text":"{}"}}"#, "a".repeat(4 << 20));
    let nested = format!(r#"{{"kind":"item","at":{}"#, "[".repeat(100_000));
    for (lines, words) in [
        (&[][..], "line 1: the snapshot is cut short"),
        (&[FIRST, ITEM], "line 2: the snapshot is cut short"),
        (&[FIRST, &ITEM[..30]], "line 2: the snapshot is cut short"),
        (&[ITEM, LAST], "line 1: a snapshot begins with"),
        (&[r#"{"kind":"snapshot","version":2,"maps":7}"#, LAST], "line 1: the snapshot is of version 2"),
        (&[FIRST, ITEM, &ITEM.replace(":1}", ":65536}"), LAST], "line 3: invalid value: integer `65536`"),
        (&[FIRST, &ITEM.replace(r#""map":0,"#, ""), LAST], "line 2: missing field `map`"),
        (&[FIRST, "\0\0\0", LAST], "line 2: \"\\0\\0\\0\" is not a JSON object"),
        (&[FIRST, r#"{"kind":"block","map":0,"x":3,"y":0}"#, LAST], "line 2: a block begins"),
        (&[FIRST, FIRST, LAST], "line 2: another snapshot"),
        (&[FIRST, LAST, ITEM], "line 3: there is more after"),
        (&[FIRST, &long, LAST], "line 2: it is longer than 4096 KiB"),
        (&[FIRST, &nested, LAST], "line 2: invalid type"),
        (&[FIRST, &"\n".repeat(3_000_000), LAST], "line 3000001: the snapshot is past the limit"),
    ] {
        let error = refusal(lines.join("\n").as_bytes());
        assert!(error.contains(words), "{error}");
    }
    // Wherever a gzipped one is cut or changed, past the header that has no checksum.
    let whole = gzipped([FIRST, ITEM, LAST].join("\n").as_bytes());
    for at in 10..whole.len() {
        refusal(&whole[..at]);
        refusal(&[&whole[..at], &[!whole[at]], &whole[at + 1..]].concat());
    }
    // A host's own world does not depend on it.
    shard.world("0").unwrap();
}

#[test]
fn a_reloader_follows_each_save_and_keeps_the_last_good_one() {
    let folder = TempDir::new().unwrap();
    swb_sample::write_island_shard(folder.path()).unwrap();
    let mut options = ShardOptions::default();
    options.folder = Some(folder.path().into());
    let reloader = Reloader::open(options).unwrap();
    assert_eq!(reloader.world_data().0.source, DataSource::Files);
    let after_saving = |lines: &[&str]| {
        save(folder.path(), lines.join("\n").as_bytes());
        reloader.wait(false, || ());
        let (data, problem) = reloader.world_data();
        (data.decoration.len(), matches!(problem, Some(ReloadError::Data(_))))
    };
    assert_eq!(after_saving(&[FIRST, ITEM, LAST]), (1, false));
    assert_eq!(after_saving(&[FIRST, ITEM, ITEM]), (1, true));
    assert_eq!(after_saving(&[FIRST, ITEM, ITEM, LAST]), (2, false));
    assert_eq!(reloader.world_data_from(&DataChoice::Files).0.source, DataSource::Files);
}
