//! A shard's decoration, teleporters, spawners, regions and named places.

use std::{fmt::Write, fs};

use swb_sample::tiles;
use swb_shard::{world_data::*, *};
use tempfile::TempDir;

const HERE: MapRef = MapRef::Known(MapId(0));

/// A shard with a flat map 0, a map 1 with no client files, and these files.
fn shard_with(files: &[(&str, &str)]) -> (TempDir, Shard) {
    let folder = super::folder_of(&swb_sample::World::flat(MapSize::new(32, 32)));
    let maps = r#"[{"index": 0, "name": "Home", "width": 32, "height": 32},
        {"index": 1, "id": 1, "fileIndex": 1, "name": "Away", "width": 32, "height": 32}]"#;
    for (name, text) in [("Data/map-definitions.json", maps)].iter().chain(files) {
        let path = folder.path().join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }
    let shard = Shard::open(&folder).unwrap();
    (folder, shard)
}

fn read(files: &[(&str, &str)]) -> WorldData {
    let data = shard_with(files).1.world_data();
    assert!(data.errors.is_empty(), "{:?}", data.errors);
    data
}

fn error(name: &str, text: &str) -> String {
    let data = shard_with(&[(name, text)]).1.world_data();
    assert_eq!(data.errors.len(), 1, "{text}");
    data.errors[0].to_string()
}

fn spawner(members: &str) -> (Spawner, Vec<DataNotice>) {
    let mut data = read(&[("Data/Spawns/a.json", &format!(r#"[{{"map": "home", {members}}}]"#))]);
    (data.spawners.remove(0), data.notices)
}

fn corners(bounds: &Bounds) -> [i32; 6] {
    let Bounds { area: Area { first, last }, heights, .. } = bounds;
    [first.x, first.y, heights.start.into(), last.x + 1, last.y + 1, heights.end.into()]
}

#[test]
fn a_point_is_read_in_every_form() {
    for form in ["[5, 6, -7]", r#"{"z": -7, "x": 5, "y": 6}"#, r#"" ( 5,0x6 , -7)""#] {
        assert_eq!(spawner(&format!(r#""location": {form}"#)).0.position, Position::new(5, 6, -7), "{form}");
    }
    for form in ["[5, 6]", r#"{"x": 5, "y": 6}"#] {
        assert_eq!(spawner(&format!(r#""location": {form}"#)).0.position, Position::new(5, 6, 0), "{form}");
    }
}

#[test]
fn a_box_is_read_in_every_form_as_the_server_reads_it() {
    let as_written = [1, 2, 3, 11, 22, 33];
    for (form, expected, notice) in [
        (r#"{"x1": 1, "y1": 2, "z1": 3, "x2": 11, "y2": 22, "z2": 33}"#, as_written, ""),
        (r#"{"x2": 1, "y2": 2, "z2": 3, "x1": 11, "y1": 22, "z1": 33}"#, as_written, ""),
        (r#"{"x": 1, "y": 2, "z": 3, "width": 10, "height": 20, "depth": 30}"#, as_written, ""),
        (r#"{"x": 11, "y": 2, "z": 3, "w": -10, "h": 20, "d": 30}"#, as_written, ""),
        ("[1, 2, 3, 10, 20, 30]", as_written, ""),
        (r#""(1, 2, 3)+(11, 22, 33)""#, as_written, ""),
        (r#"{"x1": 1, "y1": 2, "x2": 11, "y2": 22}"#, [1, 2, -128, 11, 22, 127], ""),
        (r#"{"start": [1, 2], "end": "(11, 22, 0)"}"#, [1, 2, -128, 11, 22, 127], ""),
        (r#"{"start": [1, 2, 3], "end": [11, 22, 33]}"#, [1, 2, -128, 11, 22, 127], "ignores the heights"),
        (r#"{"x": 1, "y": 2, "w": 10, "h": 20}"#, [1, 2, -128, 11, 22, -1], "-128 to -2"),
    ] {
        let (spawner, notices) = spawner(&format!(r#""homeRange": 3, "spawnBounds": {form}"#));
        assert_eq!(corners(&spawner.bounds[0]), expected, "{form}");
        let said: String = notices.iter().map(ToString::to_string).collect();
        assert!(said.contains(notice) && said.is_empty() == notice.is_empty(), "{form}: {said}");
    }
}

#[test]
fn bounds_come_from_the_first_key_that_the_class_reads() {
    let regions = r#"[
        {"Name": "Farm", "Map": "Away", "Area": [[9, 9, 0, 1, 1, 1]]},
        {"Name": "Farm", "Map": 0, "MaxExpansion": "SE", "Area": [[8, 8, 0, 1, 1, 1]]},
        {"Name": "Farm", "Map": "HOME", "Area": [[1, 1, 0, 2, 2, 5]]},
        {"Name": "Farm", "Map": "Home", "Area": [[7, 7, 0, 1, 1, 1]]}]"#;
    let spawners = r#"[
        {"$type": "RegionSpawner", "map": 0, "location": [1, 5, 4], "region": "Farm", "homeRange": 2},
        {"$type": "RegionSpawner", "map": 0, "location": [2, 5, 4], "region": "farm"},
        {"$type": "Spawner", "map": 0, "location": [3, 5, 4], "region": "Farm", "homeRange": 2},
        {"$type": "Spawner", "map": 0, "location": [4, 5, 4], "homeRange": -1, "entries": null}]"#;
    let data = read(&[("Data/regions.json", regions), ("Data/Spawns/a.json", spawners)]);
    let found: Vec<_> = data.spawners.iter().map(|it| (it.area.clone(), corners(&it.bounds[0]))).collect();
    let expected = [
        (SpawnArea::Region("Farm".into()), [1, 1, 0, 3, 3, 5]),
        (SpawnArea::UnknownRegion("farm".into()), [2, 5, 4, 3, 6, 4]),
        (SpawnArea::HomeRange(2), [1, 3, -128, 6, 8, 128]),
        (SpawnArea::Location, [4, 5, 4, 5, 6, 4]),
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_expansion_chooses_the_spawn_folder() {
    let names = |expansion: Option<&str>| {
        let one = r#"[{"map": 0}]"#;
        let mut files = vec![
            ("Data/Spawns/a/b/c.JSON", one),
            ("Data/Spawns/uoml/d.json", one),
            ("Data/Spawns/post-uoml/e.json", one),
        ];
        files.extend(expansion.map(|text| ("Configuration/expansion.json", text)));
        read(&files).spawners.iter().map(|it| it.source.file.replace("Data/Spawns/", "")).collect::<Vec<_>>()
    };
    assert_eq!(names(None), ["post-uoml/e.json", "a/b/c.JSON"]);
    assert_eq!(names(Some(r#"{"Id": 8}"#)), names(None));
    assert_eq!(names(Some(r#"{"Id": 7}"#)), ["uoml/d.json", "a/b/c.JSON"]);
}

#[test]
fn a_spawner_is_replaced_by_its_class_on_its_cell_or_by_its_guid() {
    let spawners = r#"[
        {"$type": "Spawner", "map": 0, "location": [1, 1, 0]},
        {"$type": "ProximitySpawner", "map": 0, "location": [1, 1, 0], "guid": "AB-12"},
        {"$type": "Spawner", "map": 1, "location": [1, 1, 0], "guid": "00-00"},
        {"$type": "Spawner", "map": 0, "location": [1, 1, 50], "guid": "00-00"},
        {"$type": "Spawner", "map": 1, "location": [9, 9, 0], "guid": "ab-12"}]"#;
    let data = read(&[("Data/Spawns/a.json", spawners)]);
    let replaced: Vec<_> = data.spawners.iter().map(|it| it.replaced_by).collect();
    assert_eq!(replaced, [Some(3), Some(4), None, None, None]);
}

#[test]
fn each_thing_has_its_line_whatever_the_line_endings() {
    for ending in ["\n", "\r\n", "\r"] {
        let spawners = "\u{FEFF}[ /* é\n */\n{\"map\": 0,\n}, // é\n\n  {\"map\": 1},\n]".replace('\n', ending);
        let places = "{\"name\": \"Home\", \"categories\": [\n{\"name\": \"A\", \"categories\": [{\"name\": \"B\",\n\
            \"locations\": [\n{\"name\": \"Well\", \"location\": [1, 2, 3]}]}]}]}"
            .replace('\n', ending);
        let decoration = "# a\n\nStatic 7\n# b\n1 2 3 and more\n".replace('\n', ending);
        let data = read(&[
            ("Data/Spawns/a.json", &spawners),
            ("Data/Locations/home.json", &places),
            ("Data/Decoration/home/a.cfg", &decoration),
        ]);
        assert_eq!(data.spawners.iter().map(|it| it.source.line).collect::<Vec<_>>(), [3, 6]);
        assert_eq!(data.decoration[0].source.to_string(), "Data/Decoration/home/a.cfg:5");
        let NamedPlace { source, name, categories, position, .. } = &data.places[0];
        assert_eq!(
            (source.line, &**name, &*categories.join("/"), *position),
            (4, "Well", "A/B", Position::new(1, 2, 3))
        );
    }
}

#[test]
fn decoration_goes_on_the_maps_of_its_folder_and_the_rest_is_counted() {
    let data = read(&[
        ("Data/Decoration/Britannia/a.cfg", "Static 0x7\n1 1 0\n1 1 0\n\nOvenAddon 8\n2 2\n\nAnvil\n3 3 0\n"),
        ("Data/Decoration/Trammel/a.cfg", "Static 0x7 (Hue=0x21)\n4\t4\t0\n"),
        ("Data/Decoration/Festival/a.cfg", "Static 0x7\n5 5 0\n"),
    ]);
    let placed: Vec<_> = data.decoration.iter().map(|it| (it.map.0, it.item.id.0, it.item.position.x)).collect();
    assert_eq!(placed, [(0, 7, 1), (1, 7, 1), (0, 8, 2), (1, 8, 2), (1, 7, 4)]);
    let said: Vec<_> = data.notices.iter().map(ToString::to_string).collect();
    assert!(said[0].starts_with("Data/Decoration/Trammel/a.cfg:2: the server splits"), "{said:?}");
    assert!(["1 group(s)", "2 addon(s)", "(Festival)"].iter().all(|part| said[1].contains(part)), "{said:?}");
}

#[test]
fn a_teleporter_removes_plain_ones_within_twelve_of_its_height() {
    let decoration = "Teleporter 0x7 (PointDest=(9, 9, 0))\n1 1 12\n1 1 -13\n\n\
        keywordteleporter 0x1BC3 (Substring=go; PointDest=(8, 8, 0); MapDest=away)\n1 1 0\n\nQuestTeleporter 5\n2 2 0\n";
    let teleporters = r#"[
        {"src": {"map": "Home", "loc": [1, 1, 0]}, "dst": {"map": "Nowhere", "x": 5, "y": 5}},
        {"src": "(3, 3, 0) [Away]", "dst": [1, 1, 5, "Home"], "back": true}]"#;
    let data = read(&[("Data/Decoration/Home/a.cfg", decoration), ("Data/teleporters.json", teleporters)]);
    let found: Vec<_> = data.teleporters.iter().map(|it| (it.position.z, it.trigger, it.replaced_by)).collect();
    let (step, other) = (Trigger::Step, Trigger::Other);
    let expected = [
        (12, step, Some(3)),
        (-13, step, None),
        (0, other, None),
        (0, step, Some(5)),
        (0, step, None),
        (5, step, None),
    ];
    assert_eq!(found, expected);
    let maps: Vec<_> = data.teleporters.iter().map(|it| it.destination_map.clone()).collect();
    let away = MapRef::Known(MapId(1));
    assert_eq!(maps, [HERE, HERE, away.clone(), MapRef::Unknown("Nowhere".into()), HERE, away]);
    let on_cell = data.decoration.iter().filter(|it| it.item.position.cell() == Cell::new(1, 1));
    assert_eq!(on_cell.map(|it| it.item.position.z).collect::<Vec<_>>(), [-13, 0, 5]);
}

#[test]
fn a_faulty_file_is_reported_with_its_place() {
    let (spawns, cfg) = ("Data/Spawns/a.json", "Data/Decoration/Home/a.cfg");
    let deep = format!("{}{}", r#"{"categories": ["#.repeat(5000), "]}".repeat(5000));
    for (name, text, said) in [
        (
            spawns,
            "[\n{},\n  {\"location\": [1, \"a\"]}]",
            "location[1]: invalid type: string \"a\", expected a whole number at line 3 column 22",
        ),
        (spawns, "[\n{\"location\": {\"X\": 1}}]", "unknown key \"X\""),
        (spawns, "[{\"location\": [1, 2, 3, 4]}]", "too long"),
        (spawns, "[{\"location\": [1, 2, 99999]}]", "99999 is past the limit"),
        (spawns, "[{\"spawnBounds\": {\"x\": 1, \"y2\": 3}}]", "another form"),
        (spawns, "[\n{\n", "not valid JSON"),
        (spawns, "{}", "expected a list"),
        ("Data/teleporters.json", "[\n\n{\"Src\": \"(1, 1, 1) [0]\"}]", "line 3: a teleporter needs"),
        ("Data/Locations/home.json", &deep, "nested past the limit"),
        (cfg, "Static 7\n1 1 0\nStatic 8\n2 2 0\n", "line 3: \"Static 8\" is not a place; if it is a header"),
        (cfg, "Static 7\n1 1 0\n\n2 2 0\n", "line 4: \"2 2 0\" is not a header"),
        (cfg, "Static 7\n1,1,0\n2,2,0\n", "line 2: \"1,1,0\" is not a place; write x y z (and 1 more)"),
        (cfg, "Static 0x12345\n1 1 0\n", "line 1: \"0x12345\" is not an item id"),
        (cfg, "Teleporter 7 (PointDest=1 2 3)\n1 1 0\n", "line 1: \"1 2 3\" is not a point"),
    ] {
        let error = error(name, text);
        assert!(error.contains(said) && error.contains(name.rsplit('/').next().unwrap()), "{error}");
    }
}

#[test]
fn the_other_files_are_read_after_a_faulty_one() {
    let needs_region = r#"[{"map": 0, "region": "Farm"}, {"map": 0, "HomeRange": 4}]"#;
    let (folder, shard) =
        shard_with(&[("Data/regions.json", "["), ("Data/Spawns/a.json", "?"), ("Data/Spawns/b.json", needs_region)]);
    let data = shard.world_data();
    assert_eq!((data.errors.len(), data.spawners.len()), (2, 1));
    assert!(data.notices[0].to_string().contains("write \"homeRange\""));
    assert!(
        ["Data", "Data/Spawns", "Data/Spawns/a.json"].iter().all(|it| data.paths.contains(&folder.path().join(it)))
    );
}

#[test]
fn data_past_a_limit_is_refused() {
    assert!(error("Data/Spawns/a.json", &" ".repeat((16 << 20) + 1)).contains("limit of 16 MiB"));
    assert!(error("Data/Spawns/a.json", &format!("[{}]", "{},".repeat(200_001))).contains("limit of 200000 spawners"));
}

#[test]
fn a_decorated_world_names_what_blocks_a_step() {
    let mut pile = "Static 7\n".to_string();
    (0..=Scene::MAX_STACK).for_each(|z| writeln!(pile, "9 9 {z}").unwrap());
    let (_folder, shard) = shard_with(&[("Data/Decoration/Home/a.cfg", &(pile + "\nDoor 6\n5 5 0\n"))]);
    let (data, mut world) = (shard.decoration(), shard.world("Home").unwrap());
    let refused = data.decorate(&mut world).unwrap_err().to_string();
    assert!(refused.contains("a.cfg, line 1026: cell (9, 9) would hold more"), "{refused}");
    let Err(Obstacle::NoRoom { tile, .. }) =
        explain_step(&world, Position::new(4, 5, 0), Direction::East, Mover::PLAYER)
    else {
        panic!("the door is missing");
    };
    assert_eq!((tile.id, data.decoration_of(&world, Cell::new(5, 5), tile).unwrap().source.line), (tiles::DOOR, 1029));
}
