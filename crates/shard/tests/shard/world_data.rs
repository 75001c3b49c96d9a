//! A shard's decoration, teleporters, spawners, regions and named places.

use std::{fmt::Write, fs, ops::Deref};

use swb_sample::tiles;
use swb_shard::{world_data::*, *};
use tempfile::TempDir;

const ONE_SPAWNER: &str = r#"[{"$type": "Spawner", "map": 0}]"#;
const HERE: MapRef = MapRef::Known(MapId(0));

/// A shard with a flat map 0, a map 1 with no client files, and these files.
fn shard_with(files: &[(&str, &str)]) -> (TempDir, Shard) {
    let folder = super::folder_of(&swb_sample::Sample::flat(MapSize::new(32, 32)));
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

/// World data, with the notices that reading it brought.
struct Read {
    data: WorldData,
    notices: Vec<Notice>,
}

impl Read {
    fn of(shard: &Shard) -> Self {
        let (data, mut notices) = (shard.world_data(), shard.take_notices());
        notices.retain(|notice| *notice.kind() != swb_shard::NoticeKind::DataSource);
        Self { data, notices }
    }
}

impl Deref for Read {
    type Target = WorldData;

    fn deref(&self) -> &WorldData {
        &self.data
    }
}

fn read(files: &[(&str, &str)]) -> Read {
    let data = Read::of(&shard_with(files).1);
    assert!(data.errors.is_empty(), "{:?}", data.errors);
    data
}

fn error(name: &str, text: &str) -> String {
    let data = shard_with(&[(name, text)]).1.world_data();
    assert_eq!(data.errors.len(), 1, "{text}");
    data.errors[0].to_string()
}

fn spawner(members: &str) -> (Spawner, Vec<Notice>) {
    let data = read(&[("Data/Spawns/a.json", &format!(r#"[{{"$type": "Spawner", "map": "home", {members}}}]"#))]);
    (data.spawners[0].clone(), data.notices)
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
        {"$type": "TownRegion", "Name": "Farm", "Map": "HOME", "Area": [[1, 1, 0, 2, 2, 5]]},
        {"Name": "Farm", "Map": "Home", "Area": [[7, 7, 0, 1, 1, 1]]}]"#;
    let spawners = r#"[
        {"$type": "RegionSpawner", "map": 0, "location": [1, 5, 4], "region": "Farm", "homeRange": 2},
        {"$type": "RegionSpawner", "map": 0, "location": [2, 5, 4], "region": "farm"},
        {"$type": "Spawner", "map": 0, "location": [3, 5, 4], "region": "Farm", "homeRange": 2},
        {"$type": "Spawner", "map": 0, "location": [4, 5, 4], "homeRange": 0, "entries": null},
        {"$type": "Spawner", "map": 0, "location": [5, 5, 4], "homeRange": -1},
        {"$type": "Spawner", "map": 0, "location": [6, 5, 4]}]"#;
    let data = read(&[("Data/regions.json", regions), ("Data/Spawns/a.json", spawners)]);
    let found: Vec<_> = data.spawners.iter().map(|it| (it.area.clone(), corners(&it.bounds[0]))).collect();
    let expected = [
        (SpawnArea::Region("Farm".into()), [1, 1, 0, 3, 3, 5]),
        (SpawnArea::UnknownRegion("farm".into()), [2, 5, 4, 3, 6, 4]),
        (SpawnArea::HomeRange(2), [1, 3, -128, 6, 8, 128]),
        (SpawnArea::Location, [4, 5, 4, 5, 6, 4]),
        (SpawnArea::HomeRange(4), [1, 1, -128, 10, 10, 128]),
        (SpawnArea::HomeRange(4), [2, 1, -128, 11, 10, 128]),
    ];
    assert_eq!(found, expected);
}

#[test]
fn the_expansion_chooses_the_spawn_folder() {
    let names = |expansion: Option<&str>| {
        let mut files = vec![
            ("Data/Spawns/a/b/c.json", ONE_SPAWNER),
            ("Data/Spawns/uoml/d.json", ONE_SPAWNER),
            ("Data/Spawns/post-uoml/e.json", ONE_SPAWNER),
        ];
        files.extend(expansion.map(|text| ("Configuration/expansion.json", text)));
        read(&files).spawners.iter().map(|it| it.source.file().unwrap().replace("Data/Spawns/", "")).collect::<Vec<_>>()
    };
    assert_eq!(names(None), ["post-uoml/e.json", "a/b/c.json"]);
    assert_eq!(names(Some(r#"{"Id": 8}"#)), names(None));
    assert_eq!(names(Some(r#"{"Id": 7}"#)), ["uoml/d.json", "a/b/c.json"]);
}

#[test]
fn a_spawner_is_replaced_by_its_class_on_its_cell_or_by_its_guid() {
    let spawners = r#"[
        {"$type": "Spawner", "map": 0, "location": [1, 1, 0]},
        {"$type": "ProximitySpawner", "map": 0, "location": [1, 1, 0], "guid": "ABCDEF12-0000-0000-0000-000000000000"},
        {"$type": "Spawner", "map": 1, "location": [1, 1, 0], "guid": "00000000-0000-0000-0000-000000000000"},
        {"$type": "Spawner", "map": 0, "location": [1, 1, 50], "guid": "00000000-0000-0000-0000-000000000000"},
        {"$type": "Spawner", "map": 1, "location": [9, 9, 0], "guid": "abcdef12-0000-0000-0000-000000000000"}]"#;
    let data = read(&[("Data/Spawns/a.json", spawners)]);
    let replaced: Vec<_> = data.spawners.iter().map(|it| it.replaced_by).collect();
    assert_eq!(replaced, [Some(3), Some(4), None, None, None]);
}

#[test]
fn each_thing_has_its_line_whatever_the_line_endings() {
    for ending in ["\n", "\r\n", "\r"] {
        let spawners = "\u{FEFF}[ /* é\n */\n{\"$type\": \"Spawner\",\n}, // é\n\n  {\"$type\": \"Spawner\"},\n]"
            .replace('\n', ending);
        let places = "{\"name\": \"Home\", \"categories\": [\n{\"name\": \"A\", \"categories\": [{\"name\": \"B\",\n\
            \"locations\": [\n{\"name\": \"Well\", \"location\": [1, 2, 3]}]}]}]}"
            .replace('\n', ending);
        let decoration = "# a\n\nStatic 7\n# b\n1 2 3 and more\n".replace('\n', ending);
        let data = read(&[
            ("Data/Spawns/a.json", &spawners),
            ("Data/Locations/home.json", &places),
            ("Data/Decoration/home/a.cfg", &decoration),
        ]);
        assert_eq!(data.spawners.iter().map(|it| it.source.file_line().unwrap().line).collect::<Vec<_>>(), [3, 6]);
        assert_eq!(data.decoration[0].source.to_string(), "Data/Decoration/home/a.cfg:5");
        let NamedPlace { source, name, categories, position, .. } = &data.places[0];
        assert_eq!(
            (source.file_line().unwrap().line, &**name, &*categories.join("/"), *position),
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
    assert_eq!(placed, [(0, 7, 1), (1, 7, 1), (0, 8, 2), (1, 8, 2), (1, 7, 0)]);
    let said: Vec<_> = data.notices.iter().map(ToString::to_string).collect();
    assert!(said[0].starts_with("Data/Decoration/Trammel/a.cfg:2: the server splits"), "{said:?}");
    assert!(["1 group(s)", "2 addon(s)", "(Festival)"].iter().all(|part| said[1].contains(part)), "{said:?}");
}

#[test]
fn teleporters_are_made_before_the_decoration() {
    let decoration = "Teleporter (PointDest=(9, 9, 0))\n1 1 12\n1 1 5\n\n\
        keywordteleporter 0x1BC3 (Substring=go; PointDest=(8, 8, 0); MapDest=away)\n1 1 -8\n\nQuestTeleporter 5\n2 2 0\n";
    let teleporters = r#"[
        {"src": {"map": "Home", "loc": [1, 1, 17]}, "dst": {"map": "Nowhere", "x": 5, "y": 5}},
        {"src": "(3, 3, 0) [Away]", "dst": [1, 1, 5, "Home"], "back": true},
        {"src": [1, 1, -8, 0], "dst": [4, 4, 0, 0]}]"#;
    let data = read(&[("Data/Decoration/Home/a.cfg", decoration), ("Data/teleporters.json", teleporters)]);
    let found: Vec<_> = data.teleporters.iter().map(|it| (it.position.z, it.trigger, it.replaced_by)).collect();
    let (step, other) = (Trigger::Step, Trigger::Within(0));
    let of_file = [(17, step, Some(2)), (0, step, None), (5, step, None), (-8, step, Some(6))];
    assert_eq!(found, [&of_file[..], &[(12, step, None), (5, step, Some(2)), (-8, other, None)]].concat());
    let maps: Vec<_> = data.teleporters.iter().map(|it| it.destinations[0].map.clone()).collect();
    let away = MapRef::Known(MapId(1));
    assert_eq!(maps, [MapRef::Unknown("Nowhere".into()), HERE, away.clone(), HERE, HERE, HERE, away]);
    let on_cell = data.decoration.iter().filter(|it| it.item.position.cell() == Cell::new(1, 1));
    assert_eq!(on_cell.map(|it| it.item.position.z).collect::<Vec<_>>(), [5, -8, 12]);
}

fn said(data: &Read) -> Vec<String> {
    data.notices.iter().map(ToString::to_string).collect()
}

#[test]
fn a_spawn_file_that_the_server_refuses_is_an_error() {
    let refuses = |entry: &str, cause: &str| {
        let error = error("Data/Spawns/a.json", &format!("[\n{{{entry}}}]"));
        assert!(error.contains(cause) && error.contains("line 2"), "{error}");
    };
    refuses(r#""map": 0"#, "begin the spawner with");
    refuses(r#""note": 0, "$type": "Spawner""#, "before the spawner's other keys");
    refuses(r#""$type": "regionspawner""#, "write \"RegionSpawner\"");
    for (key, values) in [
        ("guid", &[r#""camp-1""#, r#""5a3b1e00000040008000000000000001""#, "null"][..]),
        ("count", &[r#""3""#, "1.5", "null"]),
        ("minDelay", &["5", r#""5 min""#, r#""""#, r#""00:90:00""#, r#""30:00""#]),
        ("maxDelay", &[r#""00:00:60""#, r#""1.24:00:00""#, r#""1.5""#]),
        ("walkingRange", &["true"]),
        ("spawnPositionMode", &[r#""Sometimes""#]),
    ] {
        for value in values {
            refuses(&format!(r#""$type": "Spawner", "{key}": {value}"#), key);
        }
    }
    refuses(r#""$type": "Spawner", "entries": [{"name": "Orc", "maxCount": "2"}]"#, "maxCount");
    for delay in ["5", "0:5", " 0:10:0 ", "24:00:00", "1.02:03:04.5", "1:2:3:4", "-00:00:01"] {
        assert_eq!(spawner(&format!(r#""minDelay": "{delay}", "spawnPositionMode": "enabled""#)).1, []);
    }
}

#[test]
fn older_formats_are_read_with_one_note_each() {
    let spawners = r#"[{"map": 0, "type": "regionspawner", "region": "Town"}]"#;
    let regions =
        r#"[{"name": "Town", "type": "TownRegion", "map": "Home", "rects": [{"x1": 1, "y1": 2, "x2": 3, "y2": 4}]}]"#;
    let data =
        read(&[("Data/Spawns/a.json", spawners), ("Data/Spawns/b.json", spawners), ("Data/regions.json", regions)]);
    assert_eq!(corners(&data.spawners[1].bounds[0]), [1, 2, -128, 3, 4, 127]);
    let [of_spawners, of_regions] = &said(&data)[..] else { panic!("{:?}", data.notices) };
    assert!(of_spawners.starts_with("Data/Spawns/a.json (and 1 more)") && of_regions.contains("old format"));
}

#[test]
fn spawners_that_nothing_imports_are_kept_apart() {
    let away = r#"[{"$type": "Spawner", "map": 1}]"#;
    let data = read(&[
        (
            "Configuration/expansion.json",
            r#"{"Id": 7, "MapSelectionFlags": {"Felucca": true, "Trammel": false, "TerMur": true}}"#,
        ),
        ("Data/Spawns/2026-08-31-23-59-59.json", ONE_SPAWNER),
        ("Data/Spawns/events/a.json", away),
        ("Data/Spawns/events/b.JSON", away),
        ("Data/Spawns/shared/a.json", away),
        ("Data/Spawns/shared/felucca/a.json", ONE_SPAWNER),
        ("Data/Spawns/shared/termur/a.json", ONE_SPAWNER),
        ("Data/Spawns/uoml/trammel/a.json", away),
    ]);
    let made: Vec<_> = data.spawners.iter().map(|it| (it.source.file().unwrap(), it.replaced_by)).collect();
    assert_eq!(made, [("Data/Spawns/events/a.json", None), ("Data/Spawns/shared/felucca/a.json", None)]);
    assert_eq!(data.unused_spawners.len(), 5);
    let said = said(&data);
    let subjects = ["b.JSON", "2026-08-31-23-59-59.json", "TerMur, Trammel"];
    assert!((0..3).all(|number| said[number].contains(subjects[number])), "{said:?}");
}

#[test]
fn decoration_makes_spawners_where_there_are_none() {
    let decoration =
        "spawner 0x1F13 (Spawn=Cat; Spawn=Dog; HomeRange=0)\n1 2 3\n1 2 3\n\nSpawner (Spawn=Rat)\n0 0 0\n0 0 9\n";
    let data = read(&[("Data/Decoration/Home/a.cfg", decoration), ("Data/Spawns/a.json", ONE_SPAWNER)]);
    let found: Vec<_> =
        data.spawners.iter().map(|it| (it.entries.join(" "), corners(&it.bounds[0]), it.replaced_by)).collect();
    let four = [-4, -4, -128, 5, 5, 128];
    let expected =
        [("Cat Dog", [1, 2, -128, 2, 3, 128], None), ("Rat", four, Some(3)), ("Rat", four, None), ("", four, None)];
    assert_eq!(found, expected.map(|(entries, corners, replaced_by)| (entries.to_owned(), corners, replaced_by)));
}

#[test]
fn only_the_top_of_a_folder_is_placed() {
    let files = ["Data/Decoration/Home.cfg", "Data/Decoration/Home/vault/exit.cfg"];
    let data = read(&files.map(|name| (name, "Static 7\n1 1 0\n")));
    assert_eq!(data.decoration, []);
    assert!(files.iter().all(|name| said(&data)[0].contains(name)), "{:?}", data.notices);
}

#[test]
fn ruined_magincia_is_placed_and_the_bounty_boards_if_the_shard_has_bounties() {
    let placed = |configuration: &[(&str, &str)]| {
        let ruins = ("Data/Decoration/RuinedMaginciaTram/a.cfg", "Static 7\n1 1 0\n");
        let boards = ("Data/Decoration/BountyBoards/a.cfg", "Static 8\n1 1 0\n");
        let data = read(&[&[ruins, boards], configuration].concat());
        data.decoration.iter().map(|it| (it.map.0, it.item.id.0)).collect::<Vec<_>>()
    };
    let early = ("Configuration/expansion.json", r#"{"Id": 3}"#);
    let settings = r#"{"dataDirectories": ["Client"], "settings": {"murderSystem.bountiesEnabled": "False"}}"#;
    assert_eq!(placed(&[]), [(1, 7)]);
    assert_eq!(placed(&[early]), [(0, 8), (1, 7)]);
    assert_eq!(placed(&[early, ("Configuration/modernuo.json", settings)]), [(1, 7)]);
}

#[test]
fn a_file_in_the_place_of_a_folder_is_an_error() {
    // Without support for links, Git checks one out as a small file.
    for name in ["Data/Spawns", "Data/Decoration", "Data/Decoration/Home"] {
        assert!(error(name, "../elsewhere").contains("cannot be read"));
    }
}

#[test]
#[cfg(unix)]
fn a_broken_link_that_may_stand_for_a_folder_is_an_error() {
    let errors = |name: &str| {
        let (folder, shard) = shard_with(&[]);
        let link = folder.path().join(name);
        fs::create_dir_all(link.parent().unwrap()).unwrap();
        std::os::unix::fs::symlink("nowhere", &link).unwrap();
        shard.world_data().errors.iter().map(|error| error.path == link).collect::<Vec<_>>()
    };
    for name in ["Data/Spawns", "Data/Spawns/shared/v1.2", "Data/Decoration", "Data/Decoration/Home", "Data/Locations"]
    {
        assert_eq!(errors(name), [true], "{name}");
    }
    for name in ["Data/Other", "Data/Spawns/.#a.json", "Data/Spawns/uoml", "Data/Decoration/Home/notes.txt"] {
        assert_eq!(errors(name), [false; 0], "{name}");
    }
}

#[test]
fn a_faulty_file_is_reported_with_its_place() {
    let (spawns, cfg) = ("Data/Spawns/a.json", "Data/Decoration/Home/a.cfg");
    let deep = format!("{}{}", r#"{"categories": ["#.repeat(5000), "]}".repeat(5000));
    for (name, text, said) in [
        (
            spawns,
            "[\n{\"$type\": \"Spawner\"},\n  {\"location\": [1, \"a\"]}]",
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
        (cfg, "Static\t7\n1 1 0\n", "line 1: the server needs a space"),
        (cfg, "Static 0X7\n1 1 0\n", "line 1: \"0X7\" is not an item id"),
        (cfg, "Spawner (HomeRange=far)\n1 1 0\n", "line 1: \"far\" is not a range"),
        (cfg, "Teleporter 7 (PointDest=1 2 3)\n1 1 0\n", "line 1: \"1 2 3\" is not a point"),
    ] {
        let error = error(name, text);
        assert!(error.contains(said) && error.contains(name.rsplit('/').next().unwrap()), "{error}");
    }
}

#[test]
fn the_other_files_are_read_after_a_faulty_one() {
    let needs_region = r#"[{"$type": "RegionSpawner", "region": "Farm"}, {"$type": "Spawner", "HomeRange": 4}]"#;
    let (folder, shard) =
        shard_with(&[("Data/regions.json", "["), ("Data/Spawns/a.json", "?"), ("Data/Spawns/b.json", needs_region)]);
    let data = Read::of(&shard);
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
    let both_ways = r#"{"src": [1, 1, 0, 0], "dst": [2, 2, 0, 0], "back": true},"#.repeat(100_001);
    assert!(error("Data/teleporters.json", &format!("[{both_ways}]")).contains("limit of 200000 teleporters"));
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
    assert_eq!(
        (tile.id, data.decoration_of(&world, Cell::new(5, 5), tile).unwrap().source.file_line().unwrap().line),
        (tiles::DOOR, 1029)
    );
}

#[test]
fn only_the_decorated_world_has_the_shards_doors_and_it_needs_all_of_them() {
    let folder = tempfile::tempdir().unwrap();
    swb_sample::write_island_shard(folder.path()).unwrap();
    let shard = swb_shard::Shard::open(&folder).unwrap();
    let items = |world: swb_shard::World| world.scene().items_at(swb_shard::Cell::new(90, 125)).count();
    assert_eq!([shard.world("0"), shard.decorated_world("0")].map(|world| items(world.unwrap())), [0, 1]);
    std::fs::write(folder.path().join("Data/Decoration/Sample/bad.cfg"), "Static 0x1\n1 x\n").unwrap();
    assert!(shard.decorated_world("0").unwrap_err().to_string().contains("bad.cfg, line 2"));
}
