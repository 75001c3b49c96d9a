//! The viewer while its files are saved.

use std::fs;

use serde_json::json;
use swb_rules::{Cell, Land};
use swb_sample::tiles;

use crate::running::{Viewer, sample_shard};

#[test]
fn a_save_gives_the_changed_cells_and_what_was_cut_off() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    assert_eq!(viewer.json("/api/regions?map=0")["count"], 0);
    let mut island = swb_sample::island();
    island.add_static(Cell::new(110, 137), tiles::WALL, 0);
    island.write_client(&shard.path().join("Client"), 0).unwrap();
    viewer.running.until("1 cell(s) changed");
    let groups = json!([{ "box": [110, 137, 110, 137], "count": 1 }]);
    assert_eq!(viewer.json("/api/map?map=0")["changed"]["groups"], groups);
    let area = &viewer.json("/api/regions?map=0")["areas"][0];
    // The inside of the warehouse, less its crates.
    assert_eq!((&area["kind"], &area["size"]), (&json!("cut-off"), &json!(12 * 8 - 9)));
}

#[test]
fn raising_a_corner_changes_the_four_cells_round_it_in_four_sectors() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    let mut island = swb_sample::island();
    island.set_land(Cell::new(16, 16), Land { id: tiles::SEA, z: 9 });
    fs::write(shard.path().join("Client/map0.mul"), island.land_file()).unwrap();
    viewer.running.until("4 cell(s) changed");
    assert_eq!(viewer.json("/api/map?map=0")["changed"]["groups"], json!([{ "box": [15, 15, 16, 16], "count": 4 }]));
}

#[test]
fn a_half_written_or_missing_file_leaves_the_last_good_state() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    let state = || (viewer.json("/api/map?map=0"), viewer.json("/api/inspect?map=0&at=90,126"));
    let (good, mut news) = (state(), viewer.json("/api/news"));
    let mut await_problems = |are_wanted: bool| loop {
        news = viewer.json(&format!("/api/news?known={}", news["version"]));
        if news["activity"] == "watching" && (news["problems"] != json!([])) == are_wanted {
            break news["problems"].to_string();
        }
    };
    for (folder, name, is_removed) in [
        ("Client", "map0.mul", false),
        ("Client", "map0.mul", true),
        ("Client", "staidx0.mul", false),
        ("Client", "statics0.mul", true),
        ("Client", "tiledata.mul", false),
        ("Configuration", "modernuo.json", false),
    ] {
        let path = shard.path().join(folder).join(name);
        let whole = fs::read(&path).unwrap();
        if is_removed { fs::remove_file(&path) } else { fs::write(&path, &whole[..whole.len() / 2]) }.unwrap();
        let problems = await_problems(true);
        assert!(problems.contains(name) || (is_removed && problems.contains("no map{N}.mul")), "{name}: {problems}");
        assert_eq!(state(), good, "{name}");
        fs::write(&path, whole).unwrap();
        await_problems(false);
        assert_eq!(state(), good, "{name}");
    }
}

#[test]
fn the_scene_and_new_folders_of_data_are_followed() {
    let shard = sample_shard();
    let scene = shard.path().join("scene.txt");
    fs::write(&scene, "{}").unwrap();
    let viewer = Viewer::start(&shard, "--scene scene.txt");
    fs::write(&scene, r#"{ "items": [{ "id": 7, "at": [100, 131, 0] }], "mobiles": [{ "at": [99, 131, 0] }] }"#)
        .unwrap();
    viewer.running.until("2 cell(s) changed");

    let folder = shard.path().join("Data/Spawns/shared/v1.2");
    fs::create_dir(&folder).unwrap();
    let before = viewer.json("/api/map?map=0")["spawners"].as_array().unwrap().len();
    for x in [101, 102] {
        let spawner = json!({ "$type": "Spawner", "map": "Sample", "location": [x, 133, 0], "entries": [] });
        fs::write(folder.join(format!("{x}.json")), json!([spawner]).to_string()).unwrap();
        viewer.running.until("read again");
    }
    assert_eq!(viewer.json("/api/map?map=0")["spawners"].as_array().unwrap().len(), before + 2);
}

#[test]
fn a_broken_data_file_leaves_the_last_good_data_and_a_deleted_one_is_followed() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    let spawners = || viewer.json("/api/map?map=0")["spawners"].as_array().unwrap().len();
    let (before, folder) = (spawners(), shard.path().join("Data/Spawns/new"));
    fs::create_dir(shard.path().join("new")).unwrap();
    fs::write(shard.path().join("new/a.json"), "[{").unwrap();
    fs::rename(shard.path().join("new"), &folder).unwrap();
    viewer.running.until("the last good state is still shown");

    // The folder came with that broken file, and is followed all the same.
    let spawner = json!({ "$type": "Spawner", "map": "Sample", "location": [101, 133, 0], "entries": [] });
    fs::write(folder.join("a.json"), json!([spawner]).to_string()).unwrap();
    viewer.running.until("read again");
    assert_eq!(spawners(), before + 1);
    fs::remove_file(folder.join("a.json")).unwrap();
    viewer.running.until("read again");
    assert_eq!(spawners(), before);
}

#[cfg(target_os = "linux")]
#[test]
fn no_client_file_is_mapped_or_held_open() {
    let shard = sample_shard();
    let viewer = Viewer::start(&shard, "");
    let baker = crate::running::Running::start(&shard, "bake --watch");
    baker.until("watching");
    for running in [&viewer.running, &baker] {
        assert!(!fs::read_to_string(running.fact("maps")).unwrap().contains(".mul"));
        let mut open = running.fact("fd").read_dir().unwrap().flat_map(|link| link.unwrap().path().read_link());
        assert_eq!(open.find(|path| path.extension().is_some_and(|it| it == "mul")), None);
    }
}
