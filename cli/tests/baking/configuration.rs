//! A shard's folder, and its configuration as people save it.

use swb_rules::{TileFlags, TileInfo};
use swb_sample::{Sample, tiles};

use crate::{
    fixture::*,
    support::{Runnable, swb},
};

fn encodings(text: &str) -> Vec<Vec<u8>> {
    let marked = format!("\u{FEFF}{text}");
    let utf16 = |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    let commented = format!("// caf\u{E9} \"\n/* ] */{}// end", text.replace('}', ", /* x */\n}").replace(']', ",]"));
    vec![
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
        commented.replace('\n', "\r\n").into(),
        commented.replace('\n', "\r").into(),
        commented.chars().map(|latin1| latin1 as u8).collect(),
    ]
}

#[test]
fn a_bake_tells_its_choices_and_what_is_next_and_changes_no_configuration() {
    let shard = Shard::new();
    let maps = [(0, 0, 0, "Felucca"), (1, 1, 1, "Trammel"), (32, 32, 0, "Arena"), (127, 127, 127, "Internal")];
    shard.define(&maps.map(|(index, id, file_index, name)| definition(index, id, file_index, name)));
    let before = [CONFIGURATION, DEFINITIONS].map(|name| shard.read(name));
    let run = shard.run("bake --strict").exits(0).says("client folder: Client (from dataDirectories)");
    let run = run.says("client version: 7.0.102.3 (from Configuration").says("map 32 (Arena): 48x32, from Client");
    let run = run.prints("map 1 (Trammel): skipped").prints("6 chunks").omits("Internal");
    assert!(run.stdout.ends_with("next: restart the server\n"));
    assert_eq!(shard.outputs(), ["0.swb", "32.swb"]);
    assert_eq!([CONFIGURATION, DEFINITIONS].map(|name| shard.read(name)), before);
    shard.run("bake --map arena").exits(0).prints("32.swb is fresh").omits("Felucca");
    shard.run("bake --map Trammel").exits(2).says("map1.mul or map1LegacyMUL.uop: not found in Client");
    shard.run("bake --map Malas").exits(2).says("choose from 0 (Felucca), 1 (Trammel), 32 (Arena)");
    shard.run("bake --size 8x8").exits(2).says("--size is for a single map");
}

#[test]
fn the_shard_is_found_from_a_checkout_or_by_its_path() {
    let (checkout, elsewhere) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    world().write_shard(&checkout.path().join("Distribution")).unwrap();
    swb(&checkout, "bake").run().exits(0);
    assert!(checkout.path().join("Distribution").join(BAKE).is_file());
    swb(&elsewhere, "bake --shard").arg(checkout.path()).run().exits(0).prints("is fresh");
    swb(&elsewhere, "bake --shard .").run().exits(2).says("not a ModernUO folder");
    swb(&elsewhere, "bake").run().exits(2).says("--shard DIR, --client DIR or --sample");
}

#[test]
fn before_the_first_boot_a_client_folder_must_be_named() {
    let shard = Shard::new();
    shard.take(CONFIGURATION);
    shard.run("bake").exits(2).says("modernuo.json").says("--client DIR");
    shard.run("bake --client Client --strict").exits(0);
    assert_eq!(shard.outputs(), ["0.swb"]);
}

#[test]
fn a_definition_whose_index_is_not_its_id_gets_a_warning_and_no_bake() {
    let shard = Shard::new();
    shard.define(&[definition(0, 0, 0, "Felucca"), definition(33, 1, 0, "Mirror")]);
    shard.run("bake").exits(0).says("warning: map \"Mirror\" has index 33 and id 1");
    assert_eq!(shard.outputs(), ["0.swb"]);
}

#[test]
fn every_way_of_saving_a_file_gives_the_same_result() {
    let shard = Shard::new();
    shard.add_patches();
    let files = [
        (CONFIGURATION, r#"{"dataDirectories": ["Client"], "settings": {"maps.enableMapDiffPatches": "True"}}"#.into()),
        (DEFINITIONS, format!("[{}]", definition(0, 0, 0, "http://a/*"))),
        (CORRECTIONS, r#"{"items": [{"id": 1, "height": 1}]}"#.into()),
        ("Client/settings.json", r#"{"clientversion": "7.0.1.0"}"#.into()),
    ];
    for (name, text) in &files {
        shard.write(name, text);
    }
    shard.run("bake").exits(0).says("mapdif0.mul").says("stadif0.mul");
    for (name, text) in &files {
        for bytes in encodings(text) {
            shard.write(name, bytes);
            shard.run("bake --check --strict").exits(0);
        }
    }
}

#[test]
fn a_fault_in_a_file_is_named_with_its_line() {
    for name in [CONFIGURATION, DEFINITIONS, CORRECTIONS, "Client/settings.json"] {
        let shard = Shard::new();
        shard.configure("");
        shard.write(name, "/* one\r\n two */\r\n// three\r\n  oops");
        shard.run("bake").exits(2).says(name.rsplit('/').next().unwrap()).says("line 4 column 3");
    }
}

#[test]
fn common_slips_in_json_are_explained() {
    let shard = Shard::new();
    for (text, message) in [
        ("// nothing".into(), "it is empty"),
        (r#"[{"name": "C:\Program Files"}]"#.into(), "write each backslash twice"),
        ("```json".into(), "not valid JSON"),
        (format!("[{}]", definition(0, 0, 0, "").replace("48", "4.8")), "expected a whole number at line 1"),
    ] {
        shard.write(DEFINITIONS, text);
        shard.run("bake").exits(2).says(message);
    }
}

#[test]
fn folders_of_another_machine_are_passed_over_or_listed() {
    let (shard, windows) = (Shard::baked(), r"C:\Program Files (x86)\Electronic Arts\Ultima Online Classic");
    let list =
        |folders: &[&str]| shard.write(CONFIGURATION, serde_json::json!({"dataDirectories": folders}).to_string());
    for folder in ["Client", "./Client/", r".\Data\..\Client\", shard.path("Client").to_str().unwrap()] {
        list(&[windows, folder]);
        shard.run("bake --strict").exits(0).prints("is fresh").says("passed over");
    }
    list(&[windows, "gone"]);
    shard.run("bake").exits(2).says(&format!("tried {windows}, gone")).says("--client");
    list(&[]);
    shard.run("bake").exits(2).says("it lists none").says("--client");
}

#[test]
fn the_version_comes_from_the_flag_the_setting_classicuo_or_the_program() {
    let shard = Shard::new();
    let finds = |text: &str| shard.run("bake").exits(0).says(&format!("client version: {text}"));
    shard.configure("");
    finds("unknown");
    shard.write("Client/Client.exe", client_exe([7, 0, 15, 1]));
    finds("7.0.15.1 (from Client");
    shard.write("Client/settings.json", r#"{"clientversion": "67.0.20.2", "fps": 60}"#);
    finds("7.0.20.2 (from Client");
    shard.configure(r#""clientData.clientVersion": "4.0.11c""#);
    finds("4.0.11.3 (from Configuration");
    shard.run("bake --client-version 6.0.1.7").exits(0).says("6.0.1.7 (from --client-version)");
    shard.run("bake --client-version new").exits(2).says("such as 7.0.102.3");
    shard.configure(r#""clientData.clientVersion": """#);
    finds("0.0.0.0").says("warning: Configuration").says("is not a client version");
}

#[test]
fn classicuos_settings_name_the_last_client_folder() {
    let shard = Shard::new();
    shard.write(CONFIGURATION, r#"{"dataDirectories": ["ClassicUO"]}"#);
    shard.write("ClassicUO/settings.json", r#"{"clientversion": "7.0.20.0", "ultimaonlinedirectory": "..\\Client"}"#);
    shard.run("bake --strict").exits(0).says("(from ClassicUO's settings.json)");
    assert_eq!(shard.bodies(), bodies_for(&world()));
}

#[test]
fn patches_follow_the_version_and_the_switches() {
    let shard = Shard::new();
    shard.add_patches();
    for (version, switches, land, statics) in [
        ("5.0.9.1", "", true, true),
        ("6.0.0.0", "", false, true),
        ("7.0.9.0", "", false, false),
        ("7.0.9.0", r#""maps.enableMapDiffPatches": "True", "maps.enableStaticsDiffPatches": true"#, true, true),
        ("5.0.9.1", r#""maps.enableMapDiffPatches": false, "maps.enableStaticsDiffPatches": "FALSE""#, false, false),
    ] {
        shard.configure(switches);
        let said = shard.run(&format!("bake --strict --client-version {version}")).exits(0).stderr;
        assert_eq!((said.contains("mapdif0"), said.contains("stadif0")), (land, statics), "{version} {switches}");
    }
    shard.configure(r#""maps.enableMapDiffPatches": "yes""#);
    shard.run("bake").exits(0).says(r#"maps.enableMapDiffPatches is "yes""#);
}

#[test]
fn patches_without_a_version_are_left_out_with_a_warning() {
    let shard = Shard::new();
    shard.add_patches();
    shard.configure(r#""maps.enableMapDiffPatches": "True""#);
    shard.run("bake").exits(0).says("mapdif0.mul: this patch is not applied").says("--client-version");
    assert_eq!(shard.bodies(), bodies_for(&world()));
}

#[test]
fn an_old_trammel_reads_feluccas_files_and_its_own_patches() {
    let shard = Shard::new();
    shard.add_maps(&[1]);
    shard.add_patches();
    Sample::flat(SIZE).write_client(&shard.path("Client"), 1).unwrap();
    let is_shared = |version: &str, switch: &str| {
        shard.configure(&format!(r#""maps.enablePre6000Trammel": {switch}"#));
        shard.run(&format!("bake --map 1 --client-version {version}")).exits(0);
        bodies_of(&shard.read("Data/Pathfinding/1.swb")) == bodies_for(&world())
    };
    assert!(is_shared("5.0.9.1", "null") && is_shared("7.0.0.0", "true"));
    assert!(!is_shared("6.0.0.0", "null") && !is_shared("5.0.9.1", "false"));
}

#[test]
fn a_shards_corrections_are_picked_up_without_a_flag() {
    let (shard, mut corrected) = (Shard::new(), world());
    let wall = r#"{"id": "0x1", "height": 2, "remove": ["impassable"], "add": ["Surface"]}"#;
    shard.write(CORRECTIONS, format!(r#"{{"stock": true, "items": [{wall}, {{"id": 2, "flags": ["NoShoot"]}}]}}"#));
    corrected.table.set_item(tiles::WALL, TileInfo::new("", TileFlags::SURFACE, 2));
    corrected.table.set_item(tiles::FLOOR, TileInfo::default());
    shard.run("bake").exits(0).says("swb-corrections.json");
    assert_eq!(shard.bodies(), bodies_for(&corrected));
    shard.write("stock.json", r#"{"stock": true}"#);
    shard.run("bake --corrections stock.json").exits(0).prints("baked");
    shard.take(CORRECTIONS);
    shard.run("bake --check").exits(0);
}

#[test]
fn a_wrong_correction_is_an_error_that_names_it() {
    let shard = Shard::new();
    for (text, message) in [
        (
            r#"{"items": [{"id": 65536}]}"#,
            "items[0].id: invalid value: integer `65536`, expected an id from 0 to 65535",
        ),
        (r#"{"items": [{"id": 1, "add": ["Solid"]}]}"#, "\"Solid\" is not one of"),
        (r#"{"items": [{"id": 1, "hieght": 1}]}"#, "unknown field `hieght`"),
        (r#"{"items": [{"id": 1, "height": 256}]}"#, "expected a whole number from 0 to 255"),
        (r#"[{"id": 1, "height": 2}]"#, "line 1"),
    ] {
        shard.write(CORRECTIONS, text);
        shard.run("bake").exits(2).says("swb-corrections.json: ").says(message);
    }
}

#[test]
fn names_reach_neither_a_path_nor_a_terminal() {
    let (shard, name) = (Shard::new(), r"../../x\u001b[2J\u0007\u009b\r\n\u007f");
    shard.define(&[definition(0, 0, 0, name), definition(9, 1, 0, name)]);
    shard.write(CONFIGURATION, format!(r#"{{"dataDirectories": ["{name}", "Client"]}}"#));
    for command in ["bake", "bake --json", "bake --map 7", "verify"] {
        let run = shard.run(command).says("../../x");
        assert!(!(run.stdout + &run.stderr).contains(|c: char| c.is_control() && c != '\n'), "{command}");
    }
    assert_eq!(shard.outputs(), ["0.swb"]);
    assert_eq!(shard.root().read_dir().unwrap().count(), 3);
}

#[test]
fn corrections_are_found_in_any_letter_case() {
    let shard = Shard::baked();
    shard.write("Configuration/SWB-Corrections.JSON", r#"{"items": [{"id": 1, "height": 3}]}"#);
    shard.run("bake --check").exits(1).prints("corrections changed");
}

#[test]
fn a_given_version_gets_past_broken_classicuo_settings() {
    let shard = Shard::new();
    shard.configure("");
    shard.write("Client/settings.json", "{bad");
    shard.run("bake").exits(2).says("settings.json: not valid JSON");
    shard.run("bake --client-version 7.0.102.3").exits(0).says("warning: ").says("settings.json");
}

#[test]
fn a_shard_with_no_configuration_or_no_maps_is_told_so() {
    let shard = Shard::new();
    shard.take(CONFIGURATION);
    shard.run("bake").exits(2).says("first boot").says("--client DIR");
    shard.define(&[]);
    shard.run("bake --client Client").exits(2).says("map-definitions.json has no map");
}
