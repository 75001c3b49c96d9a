//! The crate as a program uses it.

mod host_tiles;
mod snapshots;
mod world_data;

use std::{error::Error, fs, sync::Mutex};

use swb_sample::tiles;
use swb_shard::*;
use tempfile::TempDir;

const SQUARE: Position = Position::new(100, 130, 0);

fn folder_of(world: &swb_sample::Sample) -> TempDir {
    let folder = TempDir::new().unwrap();
    world.write_shard(folder.path()).unwrap();
    folder
}

fn island() -> TempDir {
    folder_of(&swb_sample::island())
}

#[test]
fn a_world_has_its_designs_and_its_bake_only_while_that_is_fresh() {
    let folder = island();
    let shard = Shard::open(&folder).unwrap();
    let mut world = shard.world("sample").unwrap();
    assert!(world.bake().is_none() && shard.take_notices().is_empty());
    world.scene_mut().place_multi(Serial(1), MultiId::new(100), SQUARE).unwrap();

    let reports = Mutex::new(Vec::new());
    let refreshed = shard.refresh_bakes(&|map, step| reports.lock().unwrap().push((map.id, step))).unwrap();
    assert!(matches!(refreshed[..], [(_, Refreshed::Baked { was: BakeState::Missing, .. })]));
    let reports = reports.into_inner().unwrap();
    assert_eq!(reports[0], (MapId(0), BakeProgress::Baking { done: 0, total: 224 }));
    assert!(reports.contains(&(MapId(0), BakeProgress::Baking { done: 224, total: 224 })));
    assert!(matches!(shard.refresh_bakes(&|_, _| ()).unwrap()[..], [(_, Refreshed::Fresh)]));
    assert!(shard.world("0").unwrap().bake().is_some());

    fs::write(folder.path().join("Configuration/swb-corrections.json"), r#"{"items": [{"id": 1, "height": 1}]}"#)
        .unwrap();
    let shard = Shard::open(&folder).unwrap();
    let state = shard.map_files(shard.only_map().unwrap()).unwrap().bake_state();
    assert_eq!(state, BakeState::Stale(vec![Difference::Changed(Input::Corrections)]));
    let world = shard.world("0").unwrap();
    assert!(world.bake().is_none());
    assert_eq!(world.tiles().item(tiles::WALL).height, 1);
    assert!(matches!(&shard.take_notices()[..], [notice] if *notice.kind() == NoticeKind::BakeNotUsed));
}

#[test]
fn the_choices_say_where_they_came_from() {
    let folder = island();
    let (client, configuration) =
        (folder.path().join("Client"), folder.path().join("Configuration").join("modernuo.json"));
    let choices = Shard::open(&folder).unwrap().choices().clone();
    assert_eq!(choices.client_folders, [(client.clone(), Source::Setting("dataDirectories"))]);
    assert_eq!(choices.client_version, Some((ClientVersion::new(7, 0, 102, 3), Source::File(configuration))));
    assert_eq!(choices.corrections, CorrectionsChoice::Stock);

    let mut options = ShardOptions::default();
    (options.client_folders, options.size) = (vec![client.clone()], Some(MapSize::new(256, 224)));
    let shard = options.open().unwrap();
    assert_eq!(
        (&shard.choices().client_folders[..], &shard.choices().client_version),
        (&[(client, Source::Options)][..], &None)
    );
    assert_eq!(shard.world("Felucca").unwrap().size(), MapSize::new(256, 224));
}

#[test]
fn files_that_were_read_can_be_emptied_under_a_world() {
    let folder = island();
    let world = Shard::open(&folder).unwrap().world("0").unwrap();
    fs::write(folder.path().join("Client/map0.mul"), []).unwrap();
    assert_eq!(Query::new().step(&world, Position::new(0, 0, -5), Direction::East, Mover::CREATURE), None);
}

#[test]
fn an_error_leads_to_its_cause_and_names_no_flag() {
    let folder = island();
    let mut options = ShardOptions::default();
    options.client_folders.push(folder.path().join("gone"));
    let error = options.open().unwrap_err();
    let mut causes = std::iter::successors(Some(&error as &dyn Error), |&error| error.source());
    assert!(causes.any(<dyn Error>::is::<std::io::Error>));
    let unknown = Shard::open(&folder).unwrap().world("Malas").unwrap_err().to_string();
    assert_eq!(unknown, "there is no map \"Malas\"; choose from 0 (Sample)");
}

#[test]
fn a_scene_takes_both_ways_to_write_a_place_and_an_id() {
    let folder = island();
    let (shard, path) = (Shard::open(&folder).unwrap(), folder.path().join("scene.json"));
    for door in [
        r#""id": 6, "x": 101, "y": 130, "z": 0"#,
        r#""id": "0x6", "at": [101, 130, 0]"#,
        r#""id": 6, "at": [101, 130]"#,
        r#""id": "6", "at": {"x": 101, "y": 130, "z": 0}"#,
    ] {
        let mut world = shard.world("0").unwrap();
        fs::write(&path, format!(r#"{{"items": [{{{door}}}]}}"#)).unwrap();
        shard.load_scene(&mut world, &path).unwrap();
        let items: Vec<_> = world.scene().items_at(Cell::new(101, 130)).map(|(_, item)| item).collect();
        assert_eq!(items, [Item::fixed(tiles::DOOR, Position::new(101, 130, 0))]);
    }
    for (mobile, message) in [
        (r#""x": 1, "y": 1"#, "mobiles[0]: it has no whole place"),
        (r#""at": [1, 1, 1], "z": 1"#, "give its place once"),
        (r#""at": [1]"#, "mobiles[0].at: invalid length 1, expected a place"),
        (r#""at": [1, 1]"#, "mobiles[0]: there is no place to stand on (1, 1)"),
        (r#""at": [1, 1, 1e9]"#, "expected a whole number from -32768 to 32767 at line 1"),
    ] {
        fs::write(&path, format!(r#"{{"mobiles": [{{{mobile}}}]}}"#)).unwrap();
        let error = shard.load_scene(&mut shard.world("0").unwrap(), &path).unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_recording_gives_back_what_was_recorded() {
    let (folder, mut text) = (TempDir::new().unwrap(), b"\r\n".to_vec());
    let request = Request::new(SQUARE, Goal::at(Position::new(1, 2, -3)), Mover::CREATURE.with(Abilities::SWIM));
    Recorder::new().record(&mut text, MapId(4), &request).unwrap();
    fs::write(folder.path().join("a.jsonl"), [&text[..], b"{\"MapId\": -1}\n{\"Map"].concat()).unwrap();
    let lines: Vec<_> = Recording::open(folder.path().join("a.jsonl")).unwrap().map(Result::unwrap).collect();
    let [(2, RecordedLine::Search(search)), (3, RecordedLine::Malformed(_)), (4, RecordedLine::CutShort)] = lines[..]
    else {
        panic!("{lines:?}")
    };
    assert_eq!((search.map, search.request), (MapId(4), request));
}

#[test]
fn a_recording_keeps_any_mover_and_goal() {
    for mover in ["creature,doors", "pet", "player,flying,obstacles", "swim,no-walk", "player,dead,staff,doors"] {
        for goal in [Goal::at(SQUARE), Goal::within(SQUARE, 3).at_any_height()] {
            let (request, mut text) = (Request::new(SQUARE, goal, mover.parse().unwrap()), Vec::new());
            Recorder::new().record(&mut text, MapId(4), &request).unwrap();
            let line = RecordedLine::parse(str::from_utf8(&text).unwrap());
            assert!(matches!(line, RecordedLine::Search(search) if search.request == request), "{mover}: {line:?}");
        }
    }
}

#[test]
fn a_blocked_step_is_explained_by_the_offer_nearest_the_mover() {
    let mut terrain = swb_sample::Sample::flat(MapSize::new(16, 16));
    for (id, z) in [(tiles::FLOOR, 40), (tiles::WALL, 0), (tiles::FLOOR, 25)] {
        terrain.add_static(Cell::new(6, 5), id, z);
    }
    terrain.set_land(Cell::new(4, 5), swb_rules::Land { id: tiles::SEA, z: 0 });
    terrain.add_static(Cell::new(4, 5), tiles::FLOOR, 30);
    let folder = folder_of(&terrain);
    let world = Shard::open(&folder).unwrap().world("0").unwrap();
    let explain = |z, direction| explain_step(&world, Position::new(5, 5, z), direction, Mover::PLAYER);
    assert!(matches!(explain(0, Direction::East), Err(Obstacle::NoRoom { tile, z: 0 }) if tile.id == tiles::WALL));
    assert!(matches!(explain(20, Direction::East), Err(Obstacle::TooHigh { z: 25, limit: 22, .. })));
    assert!(matches!(explain(0, Direction::West), Err(Obstacle::Ground(ground)) if ground.id == tiles::SEA));
    let Err(Obstacle::Corner(sides)) = explain(0, Direction::NorthEast) else { panic!("the wall is at the corner") };
    assert!(matches!(sides[..], [(Direction::East, Obstacle::NoRoom { .. })]));
    assert_eq!(explain(0, Direction::North), Ok(0));

    let check = |x, z| check_place(&world, Position::new(x, 5, z), Mover::PLAYER);
    assert!(matches!(check(6, 0), Err(PlaceFault::Inside(tile)) if tile.id == tiles::WALL));
    assert_eq!([check(6, 40), check(5, 7), check(16, 0)], [Ok(()), Err(PlaceFault::NoFloor), Err(PlaceFault::OffMap)]);
}

#[test]
fn a_world_that_was_made_for_no_bake_takes_none() {
    let folder = TempDir::new().unwrap();
    swb_sample::write_island_shard(folder.path()).unwrap();
    let shard = swb_shard::Shard::open(&folder).unwrap();
    let (map, mut options) = (shard.only_map().unwrap(), swb_shard::WorldOptions::default());
    shard.refresh_bake(map, &|_| ()).unwrap();
    let files = shard.map_files(map).unwrap();
    assert!(shard.assemble(&files, options).unwrap().bake().is_some());
    options.bake = swb_shard::BakeChoice::None;
    assert!(shard.assemble(&files, options).unwrap().open_bake(shard.bake_path(map)).is_err());
}
