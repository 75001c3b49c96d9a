//! `swb bake --watch`.

use std::fs;

use swb_rules::{Cell, MapSize};
use swb_sample::{Sample, tiles};

use crate::{
    running::Running,
    support::{Runnable, swb},
};

const MAPS: &str = "--client maps --map 32 --size 64x64";
const IDLE: &str = "watching for changes";

fn with_wall(x: i32) -> Sample {
    let mut world = Sample::flat(MapSize::new(64, 64));
    world.add_static(Cell::new(x, 5), tiles::WALL, 0);
    world
}

#[track_caller]
fn await_fresh_bake(baker: &Running, folder: &std::path::Path, maps: &str) {
    baker.until(": baked ");
    swb(folder, &format!("bake --check {maps}")).run().exits(0);
}

#[test]
fn only_the_map_that_was_saved_is_read_and_baked_again() {
    let shard = tempfile::tempdir().unwrap();
    with_wall(1).write_shard(shard.path()).unwrap();
    with_wall(1).write_client(&shard.path().join("Client"), 32).unwrap();
    let map =
        |n| format!(r#"{{ "index": {n}, "id": {n}, "fileIndex": {n}, "name": "M{n}", "width": 64, "height": 64 }}"#);
    fs::write(shard.path().join("Data/map-definitions.json"), format!("[{}, {}]", map(0), map(32))).unwrap();
    let baker = Running::start(&shard, "bake --watch");
    assert_eq!(baker.until(IDLE).matches(": baked ").count(), 2);

    fs::write(shard.path().join("Client/statics32.mul"), &with_wall(2).statics_files()[1]).unwrap();
    let said = baker.until(IDLE);
    assert!(said.contains("32.swb") && said.contains(": baked ") && !said.contains("M0"), "{said}");
    swb(&shard, "bake --check").run().exits(0);

    // The corrections concern every map, and their file is new.
    let corrections = r#"{ "items": [{ "id": 1, "height": 3 }] }"#;
    fs::write(shard.path().join("Configuration/swb-corrections.json"), corrections).unwrap();
    let said = baker.until(IDLE);
    assert_eq!(said.matches(": baked ").count(), 2, "{said}");
    swb(&shard, "bake --check").run().exits(0);
}

#[test]
fn a_half_written_or_missing_file_leaves_the_last_good_bake() {
    let folder = tempfile::tempdir().unwrap();
    let (maps, bake) = (folder.path().join("maps"), folder.path().join("maps/32.swb"));
    with_wall(1).write_client(&maps, 32).unwrap();
    let baker = Running::start(&folder, &format!("bake --watch {MAPS} --out maps"));
    baker.until(IDLE);
    let good = fs::read(&bake).unwrap();

    fs::write(maps.join("map32.mul"), &with_wall(1).land_file()[..1000]).unwrap();
    baker.until("map32.mul has the wrong length");
    baker.until("the last good bakes are kept");
    fs::write(maps.join("map32.mul"), with_wall(1).land_file()).unwrap();
    fs::remove_file(maps.join("staidx32.mul")).unwrap();
    baker.until("staidx32.mul is missing");
    assert_eq!(fs::read(&bake).unwrap(), good);

    with_wall(20).write_client(&maps, 32).unwrap();
    baker.until(": baked ");
    swb(&folder, &format!("bake --check {MAPS} --out maps")).run().exits(0);
}

#[test]
fn a_folder_that_appears_is_followed_and_its_file_is_missed_though_a_later_folder_has_one() {
    let shard = tempfile::tempdir().unwrap();
    with_wall(1).write_shard(shard.path()).unwrap();
    fs::write(shard.path().join("Configuration/modernuo.json"), r#"{ "dataDirectories": ["Custom", "Client"] }"#)
        .unwrap();
    let baker = Running::start(&shard, "bake --watch");
    baker.until(IDLE);
    with_wall(2).write_client(&shard.path().join("New"), 0).unwrap();
    fs::rename(shard.path().join("New"), shard.path().join("Custom")).unwrap();
    baker.until(": baked ");
    let good = fs::read(shard.path().join("Data/Pathfinding/0.swb")).unwrap();
    fs::remove_file(shard.path().join("Custom/statics0.mul")).unwrap();
    baker.until("statics0.mul is missing");
    assert_eq!(fs::read(shard.path().join("Data/Pathfinding/0.swb")).unwrap(), good);
}

#[cfg(unix)]
#[test]
fn a_map_whose_file_is_a_link_to_another_maps_is_baked_with_it() {
    let (folder, maps) = (tempfile::tempdir().unwrap(), "--shard . --client Client");
    let client = folder.path().join("Client");
    with_wall(1).write_shard(folder.path()).unwrap();
    with_wall(1).write_client(&client, 1).unwrap();
    fs::remove_file(client.join("statics1.mul")).unwrap();
    std::os::unix::fs::symlink("statics0.mul", client.join("statics1.mul")).unwrap();
    let map = |n| format!(r#"{{ "index": {n}, "id": {n}, "fileIndex": {n}, "width": 64, "height": 64 }}"#);
    fs::write(folder.path().join("Data/map-definitions.json"), format!("[{}, {}]", map(0), map(1))).unwrap();
    let baker = Running::start(&folder, &format!("bake --watch {maps}"));
    baker.until(IDLE);
    fs::write(client.join("statics0.mul"), &with_wall(2).statics_files()[1]).unwrap();
    assert_eq!(baker.until(IDLE).matches(": baked ").count(), 2);
}

#[test]
fn a_client_folder_that_is_replaced_is_still_followed() {
    let folder = tempfile::tempdir().unwrap();
    let maps = folder.path().join("maps");
    with_wall(1).write_client(&maps, 32).unwrap();
    let baker = Running::start(&folder, &format!("bake --watch {MAPS}"));
    baker.until(IDLE);
    fs::rename(&maps, folder.path().join("old")).unwrap();
    baker.until("the last good bakes are kept");
    for x in [2, 3] {
        with_wall(x).write_client(&maps, 32).unwrap();
        baker.until(": baked ");
        swb(&folder, &format!("bake --check {MAPS}")).run().exits(0);
    }
}

#[cfg(unix)]
#[test]
fn a_file_behind_a_link_is_followed() {
    let folder = tempfile::tempdir().unwrap();
    let (link, real) = (folder.path().join("maps/statics32.mul"), folder.path().join("work/edited.bin"));
    with_wall(1).write_client(&folder.path().join("maps"), 32).unwrap();
    fs::create_dir(folder.path().join("work")).unwrap();
    fs::rename(&link, &real).unwrap();
    std::os::unix::fs::symlink(&real, link).unwrap();
    let baker = Running::start(&folder, &format!("bake --watch {MAPS}"));
    baker.until(IDLE);
    fs::write(real, &with_wall(2).statics_files()[1]).unwrap();
    await_fresh_bake(&baker, folder.path(), MAPS);
}

#[test]
fn a_bake_that_is_deleted_or_spoilt_is_made_again() {
    let folder = tempfile::tempdir().unwrap();
    with_wall(1).write_client(&folder.path().join("maps"), 32).unwrap();
    let baker = Running::start(&folder, &format!("bake --watch {MAPS} --out bakes"));
    baker.until(IDLE);
    fs::remove_dir_all(folder.path().join("bakes")).unwrap();
    baker.until("reason: missing");
    fs::write(folder.path().join("bakes/32.swb"), "spoilt").unwrap();
    baker.until(": baked ");
    swb(&folder, &format!("bake --check {MAPS} --out bakes")).run().exits(0);
}

/// On Linux a write by another name of the file is not reported for this folder, just as over a network.
#[test]
fn a_save_that_the_system_does_not_report_is_followed() {
    let (folder, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    with_wall(1).write_client(&folder.path().join("maps"), 32).unwrap();
    fs::hard_link(folder.path().join("maps/statics32.mul"), elsewhere.path().join("same")).unwrap();
    let baker = Running::start(&folder, &format!("bake --watch {MAPS}"));
    baker.until(IDLE);
    fs::write(elsewhere.path().join("same"), &with_wall(2).statics_files()[1]).unwrap();
    await_fresh_bake(&baker, folder.path(), MAPS);
}

#[cfg(unix)]
#[test]
fn a_link_above_the_client_folder_is_followed_when_it_is_pointed_elsewhere() {
    let (folder, maps) = (tempfile::tempdir().unwrap(), "--client current/uo/maps --map 32 --size 64x64");
    let point_to = |name| {
        std::os::unix::fs::symlink(name, folder.path().join("next")).unwrap();
        fs::rename(folder.path().join("next"), folder.path().join("current")).unwrap();
    };
    with_wall(1).write_client(&folder.path().join("old/uo/maps"), 32).unwrap();
    with_wall(2).write_client(&folder.path().join("new/uo/maps"), 32).unwrap();
    point_to("old");
    let baker = Running::start(&folder, &format!("bake --watch {maps}"));
    baker.until(IDLE);
    point_to("new");
    await_fresh_bake(&baker, folder.path(), maps);
    with_wall(3).write_client(&folder.path().join("new/uo/maps"), 32).unwrap();
    await_fresh_bake(&baker, folder.path(), maps);
}

#[cfg(windows)]
#[test]
fn a_file_that_an_editor_holds_is_read_once_it_lets_go() {
    use std::{io::Write, os::windows::fs::OpenOptionsExt};
    let folder = tempfile::tempdir().unwrap();
    with_wall(1).write_client(&folder.path().join("maps"), 32).unwrap();
    let mut editor =
        fs::File::options().write(true).share_mode(0).open(folder.path().join("maps/statics32.mul")).unwrap();
    editor.write_all(&with_wall(2).statics_files()[1]).unwrap();
    let baker = Running::start(&folder, &format!("bake --watch {MAPS}"));
    assert!(baker.until(IDLE).contains("statics32.mul: cannot be read while another program holds it"));
    drop(editor);
    await_fresh_bake(&baker, folder.path(), MAPS);
}
