//! `swb plugin` in the folder of ServUO or RunUO. That the script compiles and works is tested with the script itself.

use std::{fs, path::Path};

use swb_shard::server::runuo::scripts::{CALLED, CORE_NAMES};
use tempfile::TempDir;

use super::{plugin::files, runuo_folders::write};
use crate::support::{Run, Runnable, project, swb};

const INSTALL: &str = "plugin install --library ../swb_ffi.dll";

/// A library for Windows that has the functions of the C# binding by name, and nothing else.
fn library(bits: u8) -> Vec<u8> {
    let binding = fs::read_to_string(project().join("dotnet/Swb/Interop/Native.g.cs")).unwrap();
    let names: Vec<_> = binding.split('"').filter(|name| name.starts_with("swb_")).collect();
    let mut file = vec![0; 0x2000];
    let mut put = |at: usize, words: &[usize]| {
        let bytes = words.iter().flat_map(|&word| (word as u32).to_le_bytes());
        file[at..].iter_mut().zip(bytes).for_each(|(slot, byte)| *slot = byte);
    };
    let (magic, directories) = if bits == 64 { (0x20B, 112) } else { (0x10B, 96) };
    // The headers, of which the last lays one section over the rest of the file, at its own address.
    put(0, &[0x5A4D]);
    put(0x3C, &[0x40, 0x4550, 0x1_0000, 0, 0, 0, directories + 8, magic]);
    put(0x58 + directories - 4, &[1, 0x200, 0x1E00, 0, 0, 0x1E00, 0x200, 0x1E00, 0x200]);
    // The table of exports. Every name is for the one address at 0x300, since the ordinals at 0x800 are all 0.
    put(0x210, &[1, 1, names.len(), 0x300, 0x400, 0x800]);
    put(0x300, &[0x4000]);
    put(0x400, &(0..names.len()).map(|number| 0xA00 + 40 * number).collect::<Vec<_>>());
    for (name, slot) in names.iter().zip(file[0xA00..].chunks_mut(40)) {
        slot[..name.len()].copy_from_slice(name.as_bytes());
    }
    file
}

/// Scripts that declare all that the plug-in calls, with a search that takes its mover as this type.
fn scripts(mover: &str) -> String {
    let declare = |signature: &&str| {
        let (class, member) = signature.split_once('.').unwrap();
        let member =
            if member.ends_with("()") { member.into() } else { member.replace(',', " a,").replace(')', " b)") };
        format!("partial class {class} {{ public bool {member}; }}\n")
    };
    let parameters = format!("( {mover} m, Map map, Point3D start, Point3D goal );");
    let search =
        format!("public abstract bool CheckCondition{parameters} public abstract Direction[] Find{parameters}");
    format!(
        "// {CORE_NAMES:?}\nabstract class PathAlgorithm {{ {search} }}\n{}",
        CALLED.iter().map(declare).collect::<String>()
    )
}

/// A folder `shard` with these files, and beside it a release's libraries.
fn shard(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    write(folder.path(), "swb_ffi.dll", library(64));
    write(folder.path(), "32/swb_ffi.dll", library(32));
    write(folder.path(), "shard/Data/Regions.xml", "");
    for (name, text) in files {
        write(&folder.path().join("shard"), name, text);
    }
    folder
}

fn run(folder: &TempDir, arguments: &str) -> Run {
    swb(folder.path().join("shard"), arguments).run()
}

fn defines(script: &Path) -> Vec<String> {
    fs::read_to_string(script).unwrap().lines().filter_map(|line| Some(line.strip_prefix("#define ")?.into())).collect()
}

#[test]
fn the_script_is_fitted_checked_and_removed_without_a_trace() {
    let folder = shard(&[("Config/Server.cfg", ""), ("Scripts/Paths.cs", &scripts("IPoint3D"))]);
    let (root, before) = (folder.path().join("shard"), files(folder.path()));
    let script = root.join("Scripts/SwbPlugin.cs");
    run(&folder, "plugin status").exits(1).prints("not installed");
    run(&folder, INSTALL).exits(0).omits("note");
    assert_eq!(defines(&script), ["SWB_SERVUO", "SWB_POINT_MOVER"]);
    for bits in [32, 64] {
        assert_eq!(fs::read(root.join(format!("swb-native/{bits}/swb_ffi.dll"))).unwrap(), library(bits));
    }
    fs::write(&script, fs::read_to_string(&script).unwrap().replace("\r\n", "\n")).unwrap();
    run(&folder, "plugin status").exits(0);

    write(&root, "Scripts/Paths.cs", scripts("Mobile"));
    run(&folder, "plugin status").exits(1).prints("no longer fits");
    run(&folder, INSTALL).exits(0);
    assert_eq!(defines(&script), ["SWB_SERVUO"]);
    write(&root, "swb-native/32/swb_ffi.dll", "");
    run(&folder, "plugin status").exits(1).prints("swb-native/32/swb_ffi.dll is missing or has changed");
    write(&root, "Scripts/Paths.cs", scripts("Entity"));
    run(&folder, "plugin status").exits(1).prints("swb plugin remove");

    write(&root, "Scripts/Paths.cs", scripts("IPoint3D"));
    run(&folder, "plugin remove").exits(0).prints("removed");
    run(&folder, "plugin remove").exits(0).prints("not installed");
    assert!(files(folder.path()) == before && !root.join("swb-native").exists());
}

#[test]
fn scripts_that_are_built_beforehand_must_be_built_again() {
    let folder = shard(&[("Data/Scripts/Paths.cs", &scripts("Mobile")), ("Scripts.dll", "Server.Items")]);
    fs::remove_dir_all(folder.path().join("32")).unwrap();
    run(&folder, INSTALL).exits(0).prints("build Scripts.dll again").says("only a library of 64 bits");
    assert_eq!(defines(&folder.path().join("shard/Data/Scripts/SwbPlugin.cs")), ["SWB_RUNUO"]);
    run(&folder, "plugin status").exits(1).prints("build Scripts.dll again");
    write(folder.path(), "shard/Scripts.dll", "Server.Items\0SwbPlugin\0");
    run(&folder, "plugin status").exits(0);
    run(&folder, "plugin remove").exits(0).says("build Scripts.dll again");
}

#[test]
fn a_shard_in_which_the_script_might_not_compile_is_refused_and_left_as_it_was() {
    let stock = scripts("Mobile");
    for (name, text, reason) in [
        ("Scripts/Paths.cs", format!("/* {stock} */"), "has no class PathAlgorithm"),
        (
            "Scripts/Paths.cs",
            stock.replace("PathAlgorithm {", "PathAlgorithm { public abstract void Reset();"),
            "just the stock",
        ),
        (
            "Scripts/Paths.cs",
            stock.replace("IsBanned(Mobile b", "IsBanned(Mobile b, int c"),
            "no public BaseHouse.IsBanned(Mobile),",
        ),
        ("Scripts/Paths.cs", stock.replace("public bool Locked", "private bool Locked"), "no public BaseDoor.Locked,"),
        ("Scripts/Paths.cs", stock.replace("StaticTile", "Tile"), "never names StaticTile,"),
        ("Scripts/Custom/Copy.cs", "namespace SwbPlugin { }".into(), "another copy of the plug-in"),
        ("Scripts/SwbPlugin.cs", "class Mine { }".into(), "was not written by swb"),
        ("../32/swb_ffi.dll", "MZ".into(), "is not a library"),
        ("swb-native/64/swb_ffi.dll/in-the-way", String::new(), "swb_ffi.dll"),
    ] {
        let folder = shard(&[("Scripts/Paths.cs", &stock), (name, &text)]);
        let before = files(folder.path());
        run(&folder, INSTALL).exits(2).says(reason);
        assert!(files(folder.path()) == before, "{name}");
    }
}
