//! The commands in the folder of ServUO or RunUO, before it has a snapshot and after.

use std::{fs, path::Path};

use swb_rules::{Cell, ItemId, Land, MapSize, TileFlags, TileInfo};
use swb_sample::{Packing, Sample, archive, tiles};
use tempfile::TempDir;

use crate::{
    running::Viewer,
    support::{Runnable, swb},
};

/// A creature steps onto a cell that has one of the tiles that only ServUO makes a surface, at height 2.
const STEP: &str = "step 9 10 0 E --map 0 --size 32x32";

pub fn write(root: &Path, name: &str, content: impl AsRef<[u8]>) {
    let path = root.join(name);
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    fs::write(path, content).unwrap();
}

fn terrain() -> Sample {
    let mut terrain = Sample::flat(MapSize::new(32, 32));
    terrain.table.set_item(ItemId(0x1910), TileInfo::new("stage", TileFlags::empty(), 0));
    terrain.add_static(Cell::new(10, 10), ItemId(0x1910), 2);
    terrain
}

/// A RunUO folder `shard`, and beside it the folder `client`.
fn runuo() -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "shard/Data/Regions.xml", "");
    terrain().write_client(&folder.path().join("client"), 0).unwrap();
    folder
}

fn servuo() -> TempDir {
    let folder = runuo();
    write(folder.path(), "shard/Config/Server.cfg", "Port=2593\n");
    write(folder.path(), "shard/Config/DataPath.cfg", "#CustomPath=C:\\UO\r\nCustomPath=..\\client\r\n");
    folder
}

fn in_shard(folder: &TempDir, arguments: &str) -> crate::support::Run {
    swb(folder.path().join("shard"), arguments).run()
}

#[test]
fn the_folder_chooses_the_rules_unless_an_option_does() {
    let folder = servuo();
    in_shard(&folder, STEP).exits(0).prints("2").says("run 'swb plugin install' and boot");
    in_shard(&folder, &format!("{STEP} --rules RunUO")).exits(0).prints("0");
    in_shard(&runuo(), &format!("{STEP} --client ../client")).exits(0).prints("0");
    swb(&folder, &format!("{STEP} --client client --rules servuo")).run().exits(0).prints("2");
    in_shard(&folder, &format!("{STEP} --rules sphere")).exits(2).says("modernuo, servuo or runuo");
}

#[test]
fn baking_says_what_to_run_instead_and_needs_no_client_for_that() {
    let folder = runuo();
    for command in ["bake", "bake --check", "bake --watch", "verify", "render --png a.png"] {
        in_shard(&folder, command).exits(2).says("RunUO reads no bake").says("swb plugin install");
    }
    in_shard(&folder, "bake --out own --client ../client --map 0 --size 32x32").exits(0);
    assert!(folder.path().join("shard/own/0.swb").is_file());
}

#[test]
fn the_setting_of_the_client_folder_is_read_as_the_server_reads_it() {
    let folder = servuo();
    let with = |text: &str| {
        write(folder.path(), "shard/Config/DataPath.cfg", text);
        in_shard(&folder, STEP)
    };
    with("CustomPath=gone\n\ncustompath=../client").exits(0).omits("warning");
    with("CustomPath = \"../client\"").exits(0).says("line 1: the server takes quotes");
    with("CustomPath=../client\nCustomPath=gone")
        .exits(2)
        .says("line 2: there is no client folder gone")
        .says("--client");
    if cfg!(unix) {
        with("CustomPath=../client\n@CustomPath=../client").exits(2).says("set CustomPath in Config/DataPath.cfg");
    }
}

#[test]
fn runuos_client_folder_is_taken_from_its_script_only_as_a_plain_string() {
    let folder = runuo();
    let with = |value: &str| {
        let script = format!(
            " * private static string CustomPath = @\"C:\\UO\";\n\tprivate static string CustomPath = {value};"
        );
        write(folder.path(), "shard/Scripts/Misc/DataPath.cs", script);
        in_shard(&folder, STEP)
    };
    with(r#"@"..\client""#).exits(0).prints("0");
    with(r#""..\\client""#).exits(0).prints("0");
    if cfg!(unix) {
        with(r#""../client" + Era"#).exits(2).says("boot the server once, or name a client folder with --client");
    }
}

#[test]
fn a_shard_that_has_moved_its_files_is_known_and_its_one_client_folder_found() {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "shard/Data/Scripts/a.cs", "");
    in_shard(&folder, STEP).exits(2).says("no world is chosen");
    write(folder.path(), "shard/Data/Decoration/a.cfg", "Static 1\n10 10 0\n");
    terrain().write_client(&folder.path().join("shard/Data/Files"), 0).unwrap();
    in_shard(&folder, STEP).exits(0).prints("0").says("is taken for the client folder");
}

#[test]
fn files_that_the_server_would_misread_or_miss_bring_a_warning() {
    let (folder, name) = (servuo(), "client/map0LegacyMUL.uop");
    let entry = [("build/map0legacymul/00000000.dat".into(), terrain().land_file())];
    let mut packed = archive(&entry, Packing::Stored);
    write(folder.path(), name, &packed);
    in_shard(&folder, STEP).exits(0).omits("scrambles");
    fs::remove_file(folder.path().join("client/map0.mul")).unwrap();
    in_shard(&folder, STEP).exits(0).prints("2").says("the server scrambles this land");
    // The entry is given the shortest header: four bytes, which say that no more follow.
    packed[40] = 4;
    packed.splice(66..66, [0; 4]);
    write(folder.path(), name, &packed);
    in_shard(&folder, STEP).exits(0).prints("2").omits("scrambles");
    if cfg!(target_os = "linux") {
        fs::rename(folder.path().join("client/tiledata.mul"), folder.path().join("client/TileData.mul")).unwrap();
        in_shard(&folder, STEP).exits(0).says("rename it to tiledata.mul");
    }
}

/// Gives the shard a snapshot with one map, Isle, whose id is 7. `settings` go into its first line.
fn take_snapshot(folder: &TempDir, settings: &str) {
    let map = r#"{"index":32,"id":7,"name":"Isle","fileIndex":0,"width":32,"height":32}"#;
    let header = format!(
        r#"{{"kind":"snapshot","version":1,"maps":[{map}],"clientFolders":[{}],{settings}}}"#,
        serde_json::json!(folder.path().join("client"))
    );
    let wall = format!(r#"{{"kind":"item","serial":1,"class":"Wall","map":32,"at":[9,9,0],"id":{}}}"#, tiles::WALL.0);
    write(folder.path(), "shard/swb-live/snapshot.jsonl.gz", format!("{header}\n{wall}\n{{\"kind\":\"end\"}}\n"));
}

#[test]
fn after_one_boot_the_snapshot_tells_the_client_the_maps_and_the_rules() {
    let folder = runuo();
    take_snapshot(&folder, r#""rules":"servuo""#);
    in_shard(&folder, "step 9 10 0 E").exits(0).prints("2").omits("plugin install");
    in_shard(&folder, "step 9 10 0 N").prints("blocked");
    in_shard(&folder, "step 9 10 0 N --bare").exits(0).prints("0");
    in_shard(&folder, "audit").exits(0).says("Isle");
    swb(&folder, "step 9 10 0 E --snapshot shard/swb-live/snapshot.jsonl.gz").run().exits(0).prints("2");

    // The server's own table counts, unless another server's is asked for.
    take_snapshot(&folder, r#""rules":"runuo","tiles":{"items":[[6416,512,0,0]]}"#);
    in_shard(&folder, "step 9 10 0 E --rules runuo").exits(0).prints("2");
    in_shard(&folder, "step 9 10 0 E --rules modernuo").exits(0).prints("0");

    take_snapshot(&folder, r#""rules":"sphere""#);
    in_shard(&folder, "step 9 10 0 E").exits(2).says("choose with --rules");
    in_shard(&folder, "step 9 10 0 E --rules servuo").exits(0).prints("2");
}

#[test]
fn the_viewer_says_what_would_add_the_rest_and_then_offers_no_data_files() {
    let folder = servuo();
    let shard = |options: &str| Viewer::start(&folder, &format!("--shard shard {options}")).json("/api/shard");
    assert!(shard("--map 0 --size 32x32")["warnings"].to_string().contains("run 'swb plugin install' and boot"));
    take_snapshot(&folder, r#""rules":"servuo""#);
    let live = shard("");
    assert_eq!([&live["sources"], &live["warnings"]], [&serde_json::json!(["live"]), &serde_json::json!([])]);
}

#[test]
fn an_older_servuo_minds_mobiles_as_its_class_of_movement_does() {
    let folder = servuo();
    write(folder.path(), "crowd.json", r#"{"mobiles": [{"x": 8, "y": 10, "z": 0}]}"#);
    let with = |class: &str| {
        take_snapshot(&folder, &format!(r#""rules":"servuo","movement":"{class}""#));
        in_shard(&folder, "step 9 10 0 W --scene ../crowd.json")
    };
    with("FastMovementImpl").omits("blocked").omits("warning");
    with("MovementImpl").prints("blocked").omits("warning");
    with("Gliding").omits("blocked").says("its own class Gliding");
}

#[test]
fn patches_apply_only_if_the_server_says_so_and_are_named_by_the_maps_id() {
    let (folder, mut sea) = (runuo(), Sample::flat(MapSize::new(8, 8)));
    sea.set_land(Cell::new(3, 3), Land { id: tiles::SEA, z: 0 });
    write(folder.path(), "client/mapdifl7.mul", [0; 4]);
    write(folder.path(), "client/mapdif7.mul", sea.land_file());
    take_snapshot(&folder, r#""rules":"runuo""#);
    in_shard(&folder, "step 2 3 0 E").exits(0).omits("blocked").omits("warning");
    take_snapshot(&folder, r#""rules":"runuo","landPatches":true"#);
    in_shard(&folder, "step 2 3 0 E").prints("blocked");
}
