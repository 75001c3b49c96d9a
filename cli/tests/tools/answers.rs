//! Heights that are left out, and answers that say why.

use serde_json::json;

use crate::{
    folder,
    support::{Runnable, swb},
};

#[test]
fn a_height_that_is_left_out_is_the_lowest_place_to_stand() {
    let folder = folder(&[]);
    let answer = |arguments: &str| swb(&folder, arguments).run().exits(0).stdout;
    for (short, whole) in [
        ("step --sample 92 120 E", "step --sample 92 120 0 E"),
        ("step --sample 5 5 _ E creature,swim", "step --sample 5 5 -5 E creature,swim"),
        ("route --sample 100 130 92 120 pet", "route --sample 100 130 0 92 120 0 pet"),
        ("route --sample 100 130 _ 92 120 20", "route --sample 100 130 0 92 120 20"),
        ("sight --sample 100 130 100 130", "sight --sample 100 130 0 100 130 0"),
        ("lookup swb-sample/0.swb 92 120", "lookup swb-sample/0.swb 92 120 0"),
        ("lookup swb-sample/0.swb -70000 9 _", "lookup swb-sample/0.swb -1 0 0"),
        ("inspect --sample 92 120 _", "inspect --sample 92 120 0"),
    ] {
        assert_eq!(answer(short), answer(whole), "{short}");
    }
    swb(&folder, "route --sample 100 130 92 120 20").run().exits(2).says("Z is missing");
    let batch = swb(&folder, "route --sample --batch")
        .run_with_input(b"100 130 _ 102 130 _\n100 130 _ 84 118 _\n100 130 102 130");
    assert_eq!(batch.exits(2).says("line 3").stdout, "20 22\nunreachable\n");
}

#[test]
fn a_start_or_goal_that_cannot_be_stood_on_is_explained() {
    let folder = folder(&[]);
    for (query, fault) in [
        ("100 130 0 900 130 0", "the goal (900, 130, 0) is off the map, which is 256x224"),
        ("-9 130 0 100 130 0", "the start (-9, 130, 0) is off the map"),
        (
            "100 130 0 84 118 0",
            "the goal (84, 118, 0) is inside static 0x0001 \"stone wall\" (z 0 to 20); the cell has no place to stand, and the nearest is",
        ),
        (
            "100 130 0 92 120 60",
            "the goal (92, 120, 60) has no floor at that height; the cell can be stood on at z 0, 20",
        ),
        ("100 130 -90 102 130 0", "the start (100, 130, -90) has no floor at that height"),
    ] {
        let run = swb(&folder, &format!("route --sample --strict {query}")).run();
        assert_eq!(run.exits(0).says(fault).stdout, "unreachable\n");
    }
    swb(&folder, "step --sample 92 120 7 E").run().exits(0).says("stood on at z 0, 20");
    swb(&folder, "route --sample 100 130 0 86 152 3").run().exits(0).prints("unreachable").omits("the goal");
}

#[test]
fn a_fast_route_on_a_budget_does_not_depend_on_the_lines_before_it() {
    let folder = folder(&[]);
    let lines = b"100 130 0 92 120 20\n100 130 0 200 60 _\n100 130 0 92 120 20\n";
    let run = swb(&folder, "route --sample --fast --budget 487 --batch").run_with_input(lines).exits(0);
    let answers: Vec<_> = run.stdout.lines().collect();
    assert_eq!([answers[1], answers[2]], ["gave-up", answers[0]]);
    let part = swb(&folder, "route --sample --fast --budget 5 --json 100 130 200 60").run().json();
    assert!(part["cost"].as_u64() > Some(0), "{part}");
}

#[test]
fn route_and_inspect_answer_in_json() {
    let folder = folder(&[]);
    let found = swb(&folder, "route --sample 100 130 102 131 --json").run().exits(0).json();
    assert_eq!(
        [&found["outcome"], &found["cost"], &found["positions"][1]],
        [&json!("found"), &json!(24), &json!([102, 131, 0])]
    );
    let walled = swb(&folder, "route --sample 100 130 84 118 --json").run().exits(0).json();
    assert_eq!([&walled["outcome"], &walled["cost"]], [&json!("unreachable"), &json!(null)]);
    assert!(walled["faults"][0].as_str().unwrap().contains("stone wall"));

    let cell = swb(&folder, "inspect --sample 85 120 --json").run().exits(0).json();
    let (east, west) = (&cell["floors"][1]["steps"][2], &cell["floors"][1]["steps"][6]);
    assert_eq!([&cell["surfaces"], &east["direction"], &east["landing"]], [&json!([0, 20]), &json!("E"), &json!(20)]);
    assert_eq!([&west["blocked"]["kind"], &west["blocked"]["tile"]["name"]], ["no-room", "stone wall"]);
}
