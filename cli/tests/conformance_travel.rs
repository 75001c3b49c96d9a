//! The travel audit of the stock data on Malas, Tokuno and TerMur, as it is and with faults planted.

use crate::support;

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::Path,
    process::Command,
};

use serde_json::Value;
use support::{Runnable, shared, swb};
use tempfile::TempDir;

/// Each place as `kind map x y z`, with the number of its finding.
type Places = BTreeMap<String, usize>;

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        let (from, to) = (entry.path(), to.join(entry.file_name()));
        if from.is_dir() { copy_folder(&from, &to) } else { fs::write(to, fs::read(from).unwrap()).unwrap() }
    }
}

/// The stock data, and in `Client` Tokuno with the other two maps cut out of the mosaic.
fn stock_shard() -> TempDir {
    const MOSAIC_ROWS: usize = 512;
    let folder = TempDir::new().unwrap();
    let (client, mosaic) = (folder.path().join("Client"), folder.path().join("mosaic"));
    copy_folder(&shared("field/modernuo"), folder.path());
    copy_folder(&shared("worlds/tokuno"), &client);
    let unpacked = Command::new("tar").arg("-xf").arg(shared("worlds/mosaic.tar.xz")).current_dir(&folder).status();
    assert!(unpacked.unwrap().success());
    for (name, block_bytes) in [("map", 196), ("staidx", 12)] {
        let whole = fs::read(mosaic.join(format!("{name}1.mul"))).unwrap();
        for (map, first, columns, rows) in [(3, 322, 320, 256), (5, 0, 160, 512)] {
            let columns = whole.chunks(MOSAIC_ROWS * block_bytes).skip(first).take(columns);
            let part: Vec<_> = columns.map(|column| &column[..rows * block_bytes]).collect();
            fs::write(client.join(format!("{name}{map}.mul")), part.concat()).unwrap();
            fs::copy(mosaic.join("statics1.mul"), client.join(format!("statics{map}.mul"))).unwrap();
        }
    }
    folder
}

/// The reference has one name for both kinds of trap. It leaves out unvisited pits, and the spawners in decoration.
fn audit(shard: &TempDir) -> Places {
    let arguments = "audit --client Client --shard . --json --kind pit,bad-landing,no-way-in,row-gap,odd-destination";
    let (report, mut places) = (swb(shard, arguments).run().exits(1).json(), Places::new());
    for (number, finding) in report["findings"].as_array().unwrap().iter().enumerate() {
        let text = |key: &str| finding[key].as_str().unwrap_or_default();
        let kind = match (text("kind"), text("severity")) {
            ("pit", "warning") => continue,
            ("no-way-in", _) if text("file").starts_with("Data/Decoration") && text("text").contains("dungeon") => {
                continue;
            }
            ("pit" | "bad-landing", _) => "no-way-back",
            (other, _) => other,
        };
        let line = |at: &Value| (format!("{kind} {} {} {} {}", finding["map"], at[0], at[1], at[2]), number);
        places.extend(finding["places"].as_array().unwrap().iter().map(line));
    }
    places
}

fn only_in(one: &Places, other: &Places) -> BTreeSet<String> {
    one.keys().filter(|&place| !other.contains_key(place)).cloned().collect()
}

fn findings(places: &Places) -> BTreeSet<Vec<&String>> {
    let mut findings: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (place, number) in places {
        findings.entry(number).or_default().push(place);
    }
    findings.into_values().collect()
}

#[test]
#[ignore = "reads the reference material"]
fn the_stock_data_has_the_reference_places_and_each_planted_fault_adds_its_own() {
    let shard = stock_shard();
    let parse = |line: &str| {
        let (place, comment) = line.split_once(" # ").filter(|_| !line.starts_with('#'))?;
        Some((place.to_owned(), comment.split(',').next()?.parse().ok()?))
    };
    let expected: Places =
        fs::read_to_string(shared("cases/stock.travel.txt")).unwrap().lines().filter_map(parse).collect();
    let stock = audit(&shard);
    assert_eq!([only_in(&stock, &expected), only_in(&expected, &stock)], [BTreeSet::new(), BTreeSet::new()]);
    let (found, expected) = (findings(&stock), findings(&expected));
    assert_eq!(&found ^ &expected, BTreeSet::new());

    let read = |path: &Path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    let path = shard.path().join("Data/teleporters.json");
    let original = read(&path);
    for case in read(&shared("cases/planted.travel.json"))["cases"].as_array().unwrap() {
        let (mut teleporters, mut written) = (original.as_array().unwrap().clone(), Vec::new());
        for edit in case["edits"].as_array().unwrap() {
            match edit["op"].as_str().unwrap() {
                "delete" => {
                    teleporters.retain(|it| [&it["src"]["map"], &it["src"]["loc"]] != [&edit["map"], &edit["loc"]]);
                }
                "write" => {
                    let lines: Vec<_> = edit["lines"].as_array().unwrap().iter().filter_map(Value::as_str).collect();
                    let file = written.push_mut(shard.path().join(edit["file"].as_str().unwrap()));
                    fs::write(file, lines.join("\n")).unwrap();
                }
                other => panic!("no case has had the edit {other}"),
            }
        }
        fs::write(&path, Value::from(teleporters).to_string()).unwrap();
        let planted = audit(&shard);
        let listed = |key| serde_json::from_value::<BTreeSet<String>>(case[key].clone()).unwrap();
        assert_eq!(
            [only_in(&planted, &stock), only_in(&stock, &planted)],
            ["appear", "vanish"].map(listed),
            "{}",
            case["name"]
        );
        for file in written {
            fs::remove_file(file).unwrap();
        }
    }
}
