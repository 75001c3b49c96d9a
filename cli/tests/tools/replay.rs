//! `replay`, and the recordings of `route --record`.

use std::fs;

use crate::{
    folder,
    support::{Runnable, swb},
};

const LINE: &str = r#"{"Name":"recorded","MapId":0,"StartX":100,"StartY":130,"StartZ":0,"GoalX":92,"GoalY":120,"GoalZ":20,"CanSwim":false,"CanFly":true,"CanOpenDoors":true,"CanMoveOverObstacles":false}"#;

#[test]
fn recorded_searches_are_replayed_with_their_outcomes_times_and_counters() {
    let folder = folder(&[]);
    let searches = b"100 130 0 102 130 0\n100 130 0 86 152 0\n100 130 0 92 120 20\n5 5 -5 9 5 -5 creature,swim";
    swb(&folder, "route --sample --batch --record all.jsonl").run_with_input(searches).exits(0);
    swb(&folder, "replay --sample all.jsonl")
        .run()
        .exits(0)
        .prints("4 searches: 3 found, 1 unreachable, 0 gave up")
        .prints("p99");
    let report = swb(&folder, "replay --sample all.jsonl --bake swb-sample --budget 9 --slowest 2 --json").run().json();
    assert_eq!([&report["found"], &report["gave_up"]], [2, 2]);
    assert!(report["counters"]["steps_baked"].as_u64() > Some(0));
    assert_eq!(report["slowest"].as_array().unwrap().len(), 2);
    assert_eq!(report["slowest"][0]["microseconds"], report["microseconds"]["max"]);
}

#[test]
fn a_last_line_may_be_cut_anywhere() {
    let folder = folder(&[]);
    for end in (1..LINE.len()).step_by(7) {
        fs::write(folder.path().join("live.jsonl"), format!("{LINE}\r\n{}", &LINE[..end])).unwrap();
        swb(&folder, "replay --sample live.jsonl")
            .run()
            .exits(0)
            .prints("1 found")
            .says("line 2: the last line is cut short");
    }
}

#[test]
fn any_other_bad_line_is_named() {
    let text = format!("{LINE}\n{}\n{}\n{LINE}\n[0,1,1,0,2,2,0]", &LINE[..50], LINE.replace("130", "\"far\""));
    let folder = folder(&[("bad.jsonl", &text)]);
    let run = swb(&folder, "replay --sample bad.jsonl").run();
    run.exits(2)
        .says("bad.jsonl, line 2: it is cut short")
        .says("bad.jsonl, line 3: invalid type")
        .says("line 5: it is a list")
        .prints("2 found");
}

#[test]
fn searches_on_other_maps_are_counted_as_skipped() {
    let other = LINE.replace("\"MapId\":0", "\"MapId\":3");
    let folder = folder(&[("mixed.jsonl", &format!("{LINE}\n{other}")), ("other.jsonl", &other), ("empty.jsonl", "")]);
    swb(&folder, "replay --sample mixed.jsonl").run().exits(0).prints("1 skipped").says("on map 3 are skipped");
    swb(&folder, "replay --sample other.jsonl").run().exits(2).says("check --map");
    swb(&folder, "replay --sample empty.jsonl").run().exits(0).prints("0 searches");
}

#[test]
fn a_recording_is_never_appended_to_another_kind_of_file() {
    let folder = folder(&[("cut.jsonl", &format!("{LINE}\n{}", &LINE[..50])), ("whole.jsonl", LINE)]);
    swb(&folder, "route --sample 100 130 0 102 130 0 --record cut.jsonl").run().exits(2).says("ends with a whole line");
    swb(&folder, "route --sample 100 130 0 102 130 0 --record whole.jsonl").run().exits(0);
    swb(&folder, "replay --sample whole.jsonl").run().exits(0).prints("2 found");
    swb(&folder, "route --sample 100 130 0 102 130 0 --record swb-sample/0.swb")
        .run()
        .exits(2)
        .says("is not a recording");
    swb(&folder, "verify swb-sample/0.swb").run().exits(0);
}

#[test]
fn a_long_recording_is_judged_by_all_of_its_last_line() {
    let (many, padding) = (format!("{LINE}\n").repeat(200), " ".repeat(10_000));
    for (end, status) in [
        (LINE.replace("recorded", &padding), 0),
        (format!("{LINE}\n{padding}\n"), 0),
        (format!("junk{padding}{LINE}"), 2),
        (format!("junk\n{padding}\n"), 2),
    ] {
        let folder = folder(&[("long.jsonl", &format!("{many}{end}"))]);
        swb(&folder, "route --sample 100 130 0 102 130 0 --record long.jsonl").run().exits(status);
    }
}

#[test]
fn a_shards_own_bakes_and_decoration_are_used() {
    let folder = folder(&[("door.jsonl", &LINE.replace("Doors\":true", "Doors\":false"))]);
    swb(&folder, "sample s").run().exits(0);
    swb(&folder, "bake --shard s").run().exits(0);
    for (option, found) in [("", 0), ("--bare", 1)] {
        let report = swb(&folder, &format!("replay --shard s door.jsonl --json {option}")).run().exits(0).json();
        assert_eq!(report["found"], found);
        assert!(report["counters"]["steps_baked"].as_u64() > Some(0));
    }
}

#[cfg(unix)]
#[test]
fn there_is_no_report_if_a_client_file_was_overwritten_meanwhile() {
    use std::io::{BufRead, BufReader, Write};
    let folder = folder(&[]);
    swb(&folder, "sample s").run().exits(0);
    let mut child = swb(&folder, "replay --shard s --bare /dev/stdin").start();
    // Its complaint about the second line shows that it has opened the map for the first.
    writeln!(child.stdin.as_mut().unwrap(), "{LINE}\nnonsense").unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).lines().find(|it| it.as_ref().unwrap().contains("line 2"));
    let land = fs::File::options().write(true).open(folder.path().join("s/Client/map0.mul"));
    land.unwrap().write_all(&[7; 5000]).unwrap();
    crate::support::Run::of(child).exits(2).says("map0.mul: changed while").omits("found");
}
