//! `swb plugin`, as far as it needs no .NET. `scripts/test-dotnet.sh` installs it for real.

mod support;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use support::{Runnable, swb};
use tempfile::TempDir;

const STOCK_LIST: &str = "[\r\n    \"UOContent.dll\"\r\n]\r\n";

/// A clone of the server, with files of the right names in its `Distribution`.
fn server() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let root = folder.path().join("Distribution");
    fs::create_dir_all(root.join("Data")).unwrap();
    fs::create_dir_all(root.join("Assemblies")).unwrap();
    for name in ["Data/map-definitions.json", "Server.dll", "Assemblies/Logger.dll", "Assemblies/UOContent.dll"] {
        fs::write(root.join(name), "[]").unwrap();
    }
    fs::write(root.join("Data/assemblies.json"), STOCK_LIST).unwrap();
    fs::write(folder.path().join("swb_ffi.dll"), "library").unwrap();
    (folder, root)
}

fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    paths
        .flat_map(|path| if path.is_dir() { files(&path) } else { [(path.clone(), fs::read(path).unwrap())].into() })
        .collect()
}

#[test]
fn removing_leaves_the_folder_as_it_was_and_can_be_repeated() {
    let (folder, root) = server();
    let before = files(&root);
    for name in ["Swb.dll", "Swb.Loader.dll", "Swb.ModernUO.dll", "swb_ffi.dll", "libswb_ffi.so"] {
        fs::write(root.join("Assemblies").join(name), "").unwrap();
    }
    let installed = STOCK_LIST.replace(".dll\"", ".dll\",\r\n    \"Swb.Loader.dll\"");
    fs::write(root.join("Data/assemblies.json"), installed).unwrap();
    swb(&folder, "plugin remove").run().exits(0).prints("removed the plug-in");
    swb(&folder, "plugin remove --shard Distribution").run().exits(0).prints("not installed");
    assert_eq!(files(&root), before);
}

#[test]
fn an_installation_that_cannot_succeed_says_why_and_changes_nothing() {
    let (folder, root) = server();
    let refuses = |arguments: &str, reason: &str| {
        let before = files(&root);
        let mut command = swb(&folder, &format!("plugin install {arguments}"));
        command.env("PATH", root.join("Data")).env_remove("DOTNET_ROOT").run().exits(2).says(reason);
        assert_eq!(files(&root), before);
    };
    refuses("--shard Distribution/Data", "not a ModernUO folder");
    refuses("--library Distribution/Server.dll", "is not the native library");
    refuses("--library libswb_ffi.so", "cannot be read");
    refuses("--library swb_ffi.dll", "install the .NET SDK");
    fs::remove_file(root.join("Assemblies/UOContent.dll")).unwrap();
    refuses("", "has no UOContent.dll; build the server first");
    for (list, reason) in [("[]", "lists no assembly"), ("[\"a\" \"b\"]", "line 1"), ("{}", "assemblies.json")] {
        fs::write(root.join("Data/assemblies.json"), list).unwrap();
        refuses("", reason);
    }
}
