//! `lookup`, `step`, `sight`, `route` and `inspect`.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
};

use crate::{
    folder,
    support::{Run, Runnable, swb},
};

const DOOR: &str = r#"{ "items": [{ "id": 6, "x": 90, "y": 125, "z": 0 }] }"#;

#[test]
fn single_queries_print_the_batch_answer() {
    let folder = folder(&[("door.json", DOOR)]);
    for (arguments, answer) in [
        ("lookup swb-sample/0.swb 100 130 -2", "hit 255 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0 0"),
        ("lookup swb-sample/0.swb 100 130 3", "wrong-height"),
        ("lookup swb-sample/0.swb 92 120 10", "no-stratum"),
        ("lookup swb-sample/0.swb -1 0 0", "off-map"),
        ("lookup swb-sample/0.swb 300 0 0 --size 400x400", "not-baked"),
        ("step --sample 90 126 0 n", "0"),
        ("step 90 126 0 N creature --sample --bare --scene door.json", "blocked"),
        ("step --sample --scene door.json 90 126 0 N player,dead", "0"),
        ("sight --sample --bare 90 128 14 90 122 14", "clear"),
        ("sight --sample --bare --scene door.json 90 128 14 90 122 14", "blocked"),
        ("route --sample 100 130 0 102 130 0", "20 22"),
        ("route --sample 100 130 0 100 130 0", "0"),
        ("route --sample 100 130 0 104 130 0 --within 3", "10 2"),
        ("route --sample 100 130 0 92 120 20 --budget 5", "gave-up"),
        ("route --sample --scene door.json --bake swb-sample/0.swb 100 130 0 92 120 20 creature", "unreachable"),
    ] {
        assert_eq!(
            swb(&folder, arguments).run().exits(0).omits("warning").stdout,
            format!("{answer}\n"),
            "{arguments}"
        );
    }
}

#[test]
fn a_batch_is_read_however_it_was_saved() {
    let (folder, text) = (folder(&[]), "# two steps\n90 126 0 N\n\n\t89  126 0 N pet # into the wall");
    let utf16 = |bytes: fn(u16) -> [u8; 2]| format!("\u{FEFF}{text}").encode_utf16().flat_map(bytes).collect();
    let utf8 = [text.into(), format!("\u{FEFF}{text}\n"), text.replace('\n', "\r\n"), text.replace('\n', "\r")];
    for input in utf8.map(String::into_bytes).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        assert_eq!(swb(&folder, "step --sample --batch").run_with_input(&input).exits(0).stdout, "0\nblocked\n");
    }
}

#[test]
fn a_batch_stops_at_a_bad_line_and_names_it() {
    let folder = folder(&[]);
    for (line, problem) in [
        ("90 126 N", "Z is \"N\""),
        ("90 126 40000 N", "from -32768 to 32767"),
        ("90 126 0", "DIR is missing; write X Y Z DIR [MOVER]"),
        ("90 126 0 up", "use N, NE"),
        ("90 126 0 N pet,player", "part of a mover"),
        ("90 126 0 N pet \u{1b}[2J", "one word too many"),
        (&"9".repeat(100_000), "longer than 64 KiB"),
    ] {
        let run = swb(&folder, "step --sample --batch")
            .run_with_input(format!("90 126 0 N\n{line}\n90 126 0 N\n").as_bytes());
        assert_eq!(run.exits(2).says("standard input, line 2").says(problem).omits("\u{1b}").stdout, "0\n");
    }
}

#[test]
fn a_batch_answers_each_line_as_it_comes_and_ends_with_its_reader() {
    let folder = folder(&[]);
    let mut child = swb(&folder, "step --sample --batch").start();
    let (mut input, mut output) = (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()));
    for _ in 0..3 {
        let mut answer = String::new();
        input.write_all(b"90 126 0 N\r\n").unwrap();
        output.read_line(&mut answer).unwrap();
        assert_eq!(answer, "0\n");
    }
    drop(output);
    while input.write_all(b"90 126 0 N\n").is_ok() {}
    Run::of(child).exits(0);
}

#[test]
fn a_scene_has_custom_houses_and_mobiles_that_are_in_nobodys_way() {
    let scene = r#"{
        // A step up, east of the square.
        "multis": [{ "x": 100, "y": 130, "z": 1, "parts": [{ "id": 2, "dx": 1, "dy": 0, "dz": 1 }] }],
        "mobiles": [
            { "x": 99, "y": 130, "z": 0 },
            { "x": 100, "y": 129, "z": 0, "dead": true },
            { "x": 100, "y": 131, "z": 0, "hidden": true, "staff": true },
        ],
    }"#;
    let folder = folder(&[("scene.json", scene)]);
    let mut command = swb(&folder, "step --sample --scene scene.json --batch");
    let run = command.run_with_input(b"100 130 0 E\n100 130 0 W\n100 130 0 N\n100 130 0 S");
    assert_eq!(run.exits(0).stdout, "2\nblocked\n0\n0\n");
}

#[test]
fn a_bad_scene_is_named_with_its_place() {
    for (scene, status, message) in [
        (
            r#"{"multis": [{"id": 0, "x": 1, "y": 1, "z": 0}, {"id": 77, "x": 1, "y": 1, "z": 0}]}"#,
            2,
            "multis[1]: the client's multi files have no design 77",
        ),
        (r#"{"multis": [{"x": 1, "y": 1, "z": 0}]}"#, 2, "neither \"id\" nor \"parts\""),
        ("[]", 2, "expected an object"),
        (r#"{"item": []}"#, 2, "unknown field `item`"),
        ("{\n\"items\": [{\"id\": 70000}]}", 2, "line 2"),
        (r#"{"items": [{"id": 1, "x": 900, "y": 1, "z": 0}]}"#, 0, "first items[0] at (900, 1, 0)"),
    ] {
        let folder = folder(&[("scene.json", scene)]);
        swb(&folder, "step --sample --scene scene.json 1 1 0 N").run().exits(status).says("scene.json").says(message);
    }
}

#[test]
fn a_stale_or_damaged_bake_is_a_warning_and_changes_no_answer() {
    let folder = folder(&[("open.json", r#"{ "items": [{ "id": 1, "remove": ["Impassable"] }] }"#)]);
    let through_wall = "step --sample --corrections open.json --bake swb-sample/0.swb 89 126 0 N";
    assert_eq!(
        swb(&folder, through_wall).run().exits(0).says("stale: the list of tile corrections changed").stdout,
        "0\n"
    );
    swb(&folder, "step --sample --bake nothing.swb 89 126 0 N")
        .run()
        .exits(2)
        .says("nothing.swb: there is no such file");

    let mut bytes = fs::read(folder.path().join("swb-sample/0.swb")).unwrap();
    bytes[50] ^= 1;
    fs::write(folder.path().join("hurt.swb"), bytes).unwrap();
    let run = swb(&folder, "step --sample --bake hurt.swb 5 5 -5 N creature,swim,no-walk").run();
    assert_eq!(run.exits(0).says("hurt.swb: has damaged chunks").stdout, "-5\n");
    swb(&folder, "lookup hurt.swb 5 5 -5").run().exits(2).says("hurt.swb: damaged in");
}

#[test]
fn a_query_needs_exactly_one_map() {
    let (folder, world) = (folder(&[]), swb_sample::Sample::flat(swb_rules::MapSize::new(8, 8)));
    (0..2).for_each(|index| world.write_client(&folder.path().join("client"), index).unwrap());
    swb(&folder, "sight --client client 1 1 1 2 2 2")
        .run()
        .exits(2)
        .says("choose one of map 0 (Felucca), map 1 (Trammel)");
}

#[test]
fn inspect_names_what_blocks_each_direction() {
    let scene = r#"{
        "items": [{ "id": 6, "x": 90, "y": 125, "z": 0 }],
        "multis": [{ "x": 91, "y": 126, "z": 0, "parts": [{ "id": 9, "dx": 0, "dy": 0, "dz": 2 }] }],
        "mobiles": [{ "x": 89, "y": 126, "z": 0 }]
    }"#;
    let folder = folder(&[("scene.json", scene)]);
    swb(&folder, "inspect --sample --bare --scene scene.json 90 126 creature")
        .run()
        .exits(0)
        .prints("surfaces: 0\n")
        .prints("N   blocked: item 0x0006 \"wooden door\" (z 0 to 20) leaves no room at z 0")
        .prints("NE  blocked: static 0x0001 \"stone wall\"")
        .prints("E   blocked: multi part 0x0009 \"deck\" (z 2 to 5) leaves no room at z 0\n")
        .prints("W   blocked: a mobile is in the way")
        .prints("S   lands at z 0");
    swb(&folder, "inspect --sample --scene scene.json 90 126 0 player")
        .run()
        .prints("SE  blocked at the corner, since E is blocked: multi part");
    swb(&folder, "inspect --sample --scene scene.json 90 126 -9")
        .run()
        .prints("S   blocked: the ground at z 0 is too high (a climb to 0, and -7 is the most)");
    swb(&folder, "inspect --sample 92 120").run().prints("surfaces: 0, 20").prints("steps from z 20:");
    swb(&folder, "inspect --sample 0 0")
        .run()
        .prints("surfaces: none")
        .prints("\"sea\" is impassable")
        .prints("off the map");
    swb(&folder, "inspect --sample 256 0").run().exits(2).says("(256, 0) is off the map");
}

#[test]
fn a_shard_has_its_decoration_unless_bare_and_the_usual_mover_opens_doors() {
    let folder = folder(&[("door.json", r#"{ "items": [{ "id": 6, "at": [90, 125] }] }"#)]);
    for (query, decorated, bare) in [
        ("reach 100 130 0 100 152 0", "no\n", "yes\n"),
        ("route 100 149 0 100 151 0", "unreachable\n", "20 44\n"),
        ("step 100 149 0 S", "blocked\n", "0\n"),
        ("sight 90 128 14 90 122 14", "blocked\n", "clear\n"),
        ("step 90 126 0 N", "0\n", "0\n"),
        ("step 90 126 0 N creature", "blocked\n", "0\n"),
        ("step 90 126 0 N creature --scene door.json", "blocked\n", "blocked\n"),
    ] {
        let answer = |option| swb(&folder, &format!("{query} --sample --strict {option}")).run().exits(0).stdout;
        assert_eq!(["", "--decorated", "--bare"].map(answer), [decorated, decorated, bare], "{query}");
    }
    swb(&folder, "inspect --sample 100 149").run().exits(0).prints("town.cfg");
    swb(&folder, "inspect --sample --bare 100 149").run().exits(0).omits("town.cfg");
}

#[test]
fn a_shards_stale_bake_stops_no_query_and_its_unreadable_decoration_does() {
    let folder = folder(&[]);
    swb(&folder, "sample s").run().exits(0);
    swb(&folder, "bake --shard s --corrections none").run().exits(0);
    let step = |option| swb(&folder, &format!("step --shard s --strict 100 149 0 S {option}")).run();
    step("").exits(0).prints("blocked").says("note: ").says("stale");
    fs::write(folder.path().join("s/Data/Decoration/Sample/bad.cfg"), "Static 0x1\n1 x\n").unwrap();
    step("").exits(2).says("bad.cfg, line 2").says("--bare");
    step("--bare").exits(0).prints("0");
}

#[test]
fn no_answer_comes_from_a_file_that_was_overwritten_meanwhile() {
    for (command, line) in [
        ("step", "100 130 0 N\n"),
        ("sight", "100 130 14 102 130 14\n"),
        ("route", "100 130 0 102 130 0\n"),
        ("reach", "100 130 0 102 130 0\n"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        swb_sample::write_island_shard(folder.path()).unwrap();
        let mut child = swb(&folder, &format!("{command} --batch")).start();
        let mut input = child.stdin.take().unwrap();
        input.write_all(line.as_bytes()).unwrap();
        assert!(BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap() > 0);
        let land = fs::File::options().write(true).open(folder.path().join("Client/map0.mul"));
        land.unwrap().write_all(&[7; 5000]).unwrap();
        input.write_all(line.as_bytes()).unwrap();
        drop(input);
        assert_eq!(Run::of(child).exits(2).says("map0.mul: changed while").stdout, "", "{command}");
    }
}

#[test]
fn lookup_knows_the_size_of_a_map_that_ends_inside_a_chunk() {
    let folder = tempfile::tempdir().unwrap();
    swb_sample::Sample::flat(swb_rules::MapSize::new(24, 24)).write_shard(folder.path()).unwrap();
    swb(&folder, "bake").run().exits(0);
    swb(&folder, "lookup Data/Pathfinding/0.swb 23 5 0").run().exits(0).prints("hit");
    swb(&folder, "lookup Data/Pathfinding/0.swb 24 5 0").run().exits(0).prints("off-map");
}
