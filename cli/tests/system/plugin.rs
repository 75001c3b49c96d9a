//! `swb plugin`, as far as it needs no .NET. `scripts/test-dotnet.sh` installs it for real.

use crate::support;

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
};

use support::{Runnable, swb};
use tempfile::TempDir;

const STOCK_LIST: &str = "[\r\n    \"UOContent.dll\"\r\n]\r\n";
const LIST: &str = "Data/assemblies.json";
const ENTRY: &str = "../Data/Swb.Loader.dll";

fn list_with(entries: &[&str]) -> String {
    let names = [&["UOContent.dll"], entries].concat().join("\",\r\n    \"");
    STOCK_LIST.replace("UOContent.dll", &names)
}

/// A clone of the server, with files of the right names in its `Distribution`.
fn server() -> (TempDir, PathBuf) {
    let folder = TempDir::new().unwrap();
    let root = folder.path().join("Distribution");
    fs::create_dir_all(root.join("Data")).unwrap();
    fs::create_dir_all(root.join("Assemblies")).unwrap();
    for name in ["Data/map-definitions.json", "Server.dll", "Assemblies/Logger.dll", "Assemblies/UOContent.dll"] {
        fs::write(root.join(name), "[]").unwrap();
    }
    fs::write(root.join(LIST), STOCK_LIST).unwrap();
    fs::write(folder.path().join("swb_ffi.dll"), "library").unwrap();
    fs::write(folder.path().join("libswb_ffi.dylib"), "").unwrap();
    (folder, root)
}

pub fn files(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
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
    // The last three are drafts of a killed installation.
    for name in [
        "Data/Swb.Loader.dll",
        "Assemblies/Swb.installed.json",
        "Assemblies/.Swb.dll.tmp",
        "Assemblies/.libswb_ffi.dylib.tmp",
        "Data/.assemblies.json.tmp",
    ] {
        fs::write(root.join(name), "").unwrap();
    }
    fs::write(root.join(LIST), list_with(&["Swb.Loader.dll", ENTRY])).unwrap();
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
    refuses("--library swb_ffi.dll", "is not a library");
    refuses("--library libswb_ffi.dylib", "is empty");
    fs::remove_file(root.join("Assemblies/UOContent.dll")).unwrap();
    refuses("", "has no UOContent.dll; build the server first");
    for (list, reason) in [
        ("[]", "lists no assembly"),
        ("[\"a\" \"b\"]", "line 1"),
        ("{}", "assemblies.json"),
        ("[\"a\", \"b", "assemblies.json"),
    ] {
        fs::write(root.join(LIST), list).unwrap();
        refuses("", reason);
    }
}

#[test]
fn the_status_of_a_stock_server_and_of_a_fresh_clone_is_that_it_is_not_installed() {
    let (folder, root) = server();
    swb(&folder, "plugin status").run().exits(1).prints("not installed");
    fs::write(root.join(LIST), list_with(&[ENTRY])).unwrap();
    swb(&folder, "plugin status").run().exits(1).prints("Data/Swb.Loader.dll is not found, so the server cannot boot");
    fs::write(root.join("Data/Swb.Loader.dll"), "").unwrap();
    swb(&folder, "plugin status").run().exits(1).prints("not installed");
}

/// Whole installations, with a shell script in place of `dotnet`.
#[cfg(unix)]
mod with_a_compiler {
    use std::{
        env::{self, consts::DLL_SUFFIX},
        process::Command,
    };

    use super::*;
    use crate::support::{project, restore_ctrl_c};

    struct Host {
        folder: TempDir,
        root: PathBuf,
        library: PathBuf,
    }

    impl Host {
        fn new() -> Self {
            let (folder, root) = server();
            fs::create_dir(folder.path().join("temporary")).unwrap();
            let host = Self { library: folder.path().join(format!("libswb_ffi{DLL_SUFFIX}")), folder, root };
            host.make_library_without("");
            host
        }

        /// A library that has the functions of the C# binding, but for one.
        fn make_library_without(&self, lacking: &str) {
            let binding = fs::read_to_string(project().join("dotnet/Swb/Interop/Native.g.cs")).unwrap();
            let names = binding.split('"').filter(|name| name.starts_with("swb_") && *name != lacking);
            let source = names.map(|name| format!("void {name}(void) {{}}")).collect::<Vec<_>>().join("\n");
            let mut cc = Command::new("cc");
            cc.args(["-shared", "-xc", "-", "-o"]).arg(&self.library).run_with_input(source.as_bytes()).exits(0);
        }

        fn swb(&self, arguments: &str) -> Command {
            let mut command = swb(&self.folder, arguments);
            command.env("TMPDIR", self.folder.path().join("temporary"));
            command
        }

        /// `meanwhile` is run by the shell during the compilation.
        fn install(&self, meanwhile: &str) -> Command {
            let script = "mkdir built; for it in Swb Swb.ModernUO Swb.Loader; do echo $it >built/$it.dll; done";
            let script = format!("#!/bin/sh\ntouch \"$TMPDIR/scratch\"\n{meanwhile}\n{script}\n");
            // A file that this process wrote might still be open in another test's child, and then could not be run.
            let mut writer = Command::new("sh");
            writer.args(["-c", "cat >dotnet && chmod +x dotnet"]).current_dir(&self.folder);
            writer.run_with_input(script.as_bytes()).exits(0);
            let path = format!("{}:{}", self.folder.path().display(), env::var("PATH").unwrap());
            let mut command = self.swb("plugin install --library");
            command.arg(&self.library).env("PATH", path).env("LIST", self.root.join(LIST));
            command
        }

        fn list(&self) -> String {
            fs::read_to_string(self.root.join(LIST)).unwrap()
        }

        fn temporary_entries(&self) -> usize {
            self.folder.path().join("temporary").read_dir().unwrap().count()
        }
    }

    #[test]
    fn an_edit_of_the_list_during_the_compilation_is_kept() {
        let host = Host::new();
        host.install(r#"echo '["UOContent.dll", "Mine.dll"]' >"$LIST""#).run().exits(0);
        assert_eq!(host.list(), format!("[\"UOContent.dll\", \"Mine.dll\", \"{ENTRY}\"]\n"));

        let host = Host::new();
        let mut expected = files(&host.root);
        expected.insert(host.root.join(LIST), b"[\"UOContent.dll\", \"Mi\n".into());
        host.install(r#"echo '["UOContent.dll", "Mi' >"$LIST""#).run().exits(2).says("assemblies.json");
        assert_eq!(files(&host.root), expected);
    }

    #[test]
    fn a_loader_in_assemblies_is_moved_to_where_a_clone_has_it() {
        let host = Host::new();
        let before = files(&host.root);
        fs::write(host.root.join(LIST), list_with(&["Swb.Loader.dll"])).unwrap();
        fs::write(host.root.join("Assemblies/Swb.Loader.dll"), "").unwrap();
        host.swb("plugin status").run().exits(1).prints("another version of swb");
        host.install("").run().exits(0).prints("commit Data/Swb.Loader.dll");
        assert_eq!(host.list(), list_with(&[ENTRY]));
        assert!(host.root.join("Assemblies").join(ENTRY).is_file());
        assert!(!host.root.join("Assemblies/Swb.Loader.dll").exists());
        host.swb("plugin remove").run().exits(0);
        assert_eq!((files(&host.root), host.temporary_entries()), (before, 0));
    }

    #[test]
    fn if_assemblies_is_a_link_the_server_still_finds_the_loader() {
        let host = Host::new();
        let (link, elsewhere) = (host.root.join("Assemblies"), host.folder.path().join("elsewhere"));
        host.install("").run().exits(0);
        fs::rename(&link, &elsewhere).unwrap();
        std::os::unix::fs::symlink(elsewhere, &link).unwrap();
        host.swb("plugin status").run().exits(1).prints("the server cannot boot");
        host.install("").run().exits(0).omits("commit");
        assert_eq!(host.list(), list_with(&["Swb.Loader.dll"]));
        assert!(link.join("Swb.Loader.dll").is_file());
        host.swb("plugin status").run().exits(0);
    }

    #[test]
    fn the_status_names_whatever_no_longer_fits() {
        let host = Host::new();
        host.install("").run().exits(0);
        let receipt = "Assemblies/Swb.installed.json";
        let text = fs::read_to_string(host.root.join(receipt)).unwrap();
        let altered =
            |text: &str, member: &str| text.replace(&format!("\"{member}\": \""), &format!("\"{member}\": \"x"));
        let from_another_system = altered(&altered(&text, "system"), "file");
        for (name, content, status, words) in [
            ("Server.dll", "rebuilt", 1, "another build of Server.dll"),
            ("Assemblies/UOContent.dll", "rebuilt", 1, "another build of UOContent.dll"),
            ("Assemblies/Swb.dll", "", 1, "Assemblies/Swb.dll is missing or has changed"),
            (LIST, STOCK_LIST, 1, "not installed"),
            (receipt, "", 1, "missing or damaged"),
            (receipt, &altered(&text, "sources"), 1, "another version of swb"),
            (receipt, &altered(&text, "file"), 1, "another version of swb"),
            (receipt, &altered(&from_another_system, "library"), 1, "for another system"),
            (receipt, &from_another_system, 0, "fits"),
            (receipt, &text, 0, "fits"),
        ] {
            let path = host.root.join(name);
            let before = fs::read(&path).unwrap();
            fs::write(&path, content).unwrap();
            host.swb("plugin status").run().exits(status).prints(words);
            fs::write(&path, before).unwrap();
        }
    }

    #[test]
    fn only_a_whole_library_with_every_function_gets_as_far_as_the_compiler() {
        let host = Host::new();
        let (before, whole) = (files(&host.root), fs::read(&host.library).unwrap());
        host.install("").env("PATH", &host.root).env_remove("DOTNET_ROOT").run().exits(2).says("install the .NET SDK");
        fs::write(host.folder.path().join("swb_ffi.dll"), &whole).unwrap();
        host.swb("plugin install --library swb_ffi.dll").run().exits(2).says("not for the system that its name says");
        fs::write(&host.library, &whole[..whole.len() - 1]).unwrap();
        host.install("").run().exits(2).says("cut short");
        host.make_library_without("swb_version");
        host.install("").run().exits(2).says("lacks the function swb_version");
        assert_eq!(files(&host.root), before);
    }

    #[test]
    fn ctrl_c_leaves_nothing_and_removing_tidies_up_after_a_kill() {
        let host = Host::new();
        let before = files(&host.root);
        let mut install = host.install("kill -INT $PPID; while true; do mkdir -p \"$TMPDIR\"; done");
        let run = restore_ctrl_c(&mut install).run().omits("error");
        assert_eq!((run.status, host.temporary_entries()), (None, 0));

        let run = host.install("kill -KILL $PPID; exit").run();
        assert_eq!((run.status, host.temporary_entries()), (None, 1));
        host.swb("plugin remove").run().exits(0);
        assert_eq!((files(&host.root), host.temporary_entries()), (before, 0));
    }
}
