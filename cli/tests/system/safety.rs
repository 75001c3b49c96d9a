//! Whatever stops a bake, the previous file stays whole.

use std::{
    fs::{self, File},
    io::Read,
    process::{Child, Command},
};

use crate::{
    fixture::*,
    support::{Run, Runnable},
};

const DRAFT: &str = "Data/Pathfinding/.0.swb.tmp";

/// Lasts for minutes, so a test can always act before it ends.
const LONG_BAKE: &str = "bake --size 65535x65535 --level 12 --jobs 1";

fn wait_for(child: &mut Child, text: &str) {
    let (stderr, mut said) = (child.stderr.as_mut().unwrap(), Vec::new());
    while !said.ends_with(text.as_bytes()) {
        let mut byte = [0];
        assert!(stderr.read(&mut byte).unwrap() == 1, "no {text:?} in {}", String::from_utf8_lossy(&said));
        said.extend(byte);
    }
}

/// A bake that has read its inputs, and goes on when the returned lock is dropped.
fn held_bake(shard: &Shard, arguments: &str) -> (Child, File) {
    shard.write(DRAFT, "another bake's");
    let lock = File::open(shard.path(DRAFT)).unwrap();
    lock.lock().unwrap();
    let mut child = shard.swb(arguments).start();
    wait_for(&mut child, "waiting for another bake");
    (child, lock)
}

/// Stops a bake midway. Its draft is spared while it runs, and removed by the next bake after it.
fn assert_survives(shard: &Shard, command: &mut Command, stop: impl FnOnce(&mut Child)) {
    let (before, mut child) = (shard.read(BAKE), command.start());
    wait_for(&mut child, "baking map 0");
    let while_alive = (shard.run("bake"), shard.outputs());
    stop(&mut child);
    // A killed program has no status on Unix, and status 1 on Windows.
    assert_eq!(Run::of(child).status, cfg!(windows).then_some(1));
    while_alive.0.exits(0);
    assert_eq!(while_alive.1, [".0.swb.tmp", "0.swb"]);
    assert_eq!(shard.read(BAKE), before);
    shard.run("bake").exits(0).prints("is fresh");
    assert_eq!(shard.outputs(), ["0.swb"]);
}

#[test]
fn a_kill_leaves_the_old_file_and_the_next_run_cleans_up() {
    let shard = Shard::baked();
    assert_survives(&shard, &mut shard.swb(LONG_BAKE), |child| child.kill().unwrap());
}

#[test]
fn a_bake_that_the_server_holds_open_is_replaced_again_and_again() {
    let shard = Shard::baked();
    // On Windows this shares the file for deleting, as the server does.
    let (before, mut server, mut read) = (shard.read(BAKE), File::open(shard.path(BAKE)).unwrap(), Vec::new());
    for size in ["16x16", "32x16", "16x32"] {
        shard.run(&format!("bake --size {size}")).exits(0).prints("baked");
        shard.run(&format!("verify --size {size}")).exits(0);
    }
    server.read_to_end(&mut read).unwrap();
    assert_eq!(read, before);
    drop(server);
    assert_eq!(shard.outputs(), ["0.swb"]);
}

#[test]
fn a_git_lfs_pointer_is_named_and_then_replaced() {
    let shard = Shard::new();
    shard.write(BAKE, "version https://git-lfs.github.com/spec/v1\noid sha256:0123\nsize 999\n");
    shard.run("stats Data/Pathfinding").exits(2).says("0.swb: is a Git LFS pointer");
    shard.run("bake").exits(0).prints("Git LFS");
    shard.run("verify").exits(0);
}

#[test]
fn cleaning_up_takes_only_drafts() {
    let shard = Shard::baked();
    for name in [".7.swb.tmp", ".mine.swb.tmp", "7.swb"] {
        shard.write(&format!("Data/Pathfinding/{name}"), "x");
    }
    shard.run("bake").exits(0);
    assert_eq!(shard.outputs(), [".mine.swb.tmp", "0.swb", "7.swb"]);
}

#[test]
fn a_folder_in_the_files_place_is_left_alone() {
    let shard = Shard::new();
    shard.write("Data/Pathfinding/0.swb/keep", "x");
    shard.run("bake").exits(2).says("move the folder of that name away");
    assert_eq!(shard.outputs(), ["0.swb"]);
}

#[test]
fn bakes_at_once_take_turns() {
    let shard = Shard::new();
    let children: Vec<_> = (0..6).map(|_| shard.swb("bake --force --size 1024x1024").start()).collect();
    for child in children {
        Run::of(child).exits(0).prints("baked");
    }
    shard.run("bake --check --size 1024x1024").exits(0);
    assert_eq!(shard.outputs(), ["0.swb"]);
}

#[test]
fn a_bake_that_waited_accepts_the_others_file() {
    let shard = Shard::baked();
    let file = shard.take(BAKE);
    let (child, lock) = held_bake(&shard, "bake");
    shard.write(DRAFT, file);
    fs::rename(shard.path(DRAFT), shard.path(BAKE)).unwrap();
    drop(lock);
    Run::of(child).exits(0).prints("is fresh");
    assert_eq!(shard.outputs(), ["0.swb"]);
}

/// Windows does not let a file be shortened or removed while a bake has it mapped.
#[cfg(unix)]
#[test]
fn an_input_that_changes_during_a_bake_yields_no_file() {
    type Change = fn(&Shard);
    let changes: [(Change, &str); 3] = [
        (|shard| shard.edit(LAND, |land| land[6] ^= 1), "map0.mul: changed while it was being read"),
        (|shard| shard.write(STATICS, [shard.take(STATICS), vec![0]].concat()), "statics0.mul: changed while"),
        (|shard| shard.write(LAND, []), "shrank while it was being read"),
    ];
    for (change, message) in changes {
        let shard = Shard::baked();
        let before = shard.read(BAKE);
        let (child, lock) = held_bake(&shard, "bake --force");
        change(&shard);
        drop(lock);
        Run::of(child).exits(2).says(message);
        assert_eq!(shard.read(BAKE), before);
        shard.run("bake").exits(0).prints("baked");
        assert_eq!(shard.outputs(), ["0.swb"]);
    }
}

#[test]
fn a_tile_table_that_changes_during_a_bake_leaves_it_stale() {
    let shard = Shard::new();
    let (child, lock) = held_bake(&shard, "bake");
    shard.edit(TILE_TABLE, |table| table[99] ^= 1);
    drop(lock);
    Run::of(child).exits(0);
    shard.run("bake --check").exits(1).prints("the tile table (tiledata) changed");
}

/// Signals, owners and modes.
#[cfg(unix)]
mod unix {
    use std::os::unix::{
        fs::{MetadataExt, PermissionsExt, symlink},
        process::CommandExt,
    };

    use super::*;
    use crate::support::restore_ctrl_c;

    #[test]
    fn ctrl_c_leaves_the_old_file_and_the_next_run_cleans_up() {
        for signal in ["INT", "TERM"] {
            let shard = Shard::baked();
            assert_survives(&shard, restore_ctrl_c(&mut shard.swb(LONG_BAKE)), |child| {
                Command::new("sh").arg("-c").arg(format!("kill -s {signal} {}", child.id())).run().exits(0);
            });
        }
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_and_names_the_remedy() {
        let shard = Shard::baked();
        let before = shard.read(BAKE);
        shard.run_limited("-f 8", "bake --size 2048x2048").exits(2).says("0.swb: cannot write").says("free some space");
        assert_eq!((shard.read(BAKE), shard.outputs()), (before, vec!["0.swb".into()]));
    }

    /// Runs as a user whom permissions bind, which root is not.
    fn run_unprivileged(shard: &Shard, arguments: &str) -> Run {
        const NOBODY: u32 = 65_534;
        if shard.root().metadata().unwrap().uid() != 0 {
            return shard.run(arguments);
        }
        // Another process copies it: a file that a thread of this one had open for writing may refuse to run.
        Command::new("cp").arg(env!("CARGO_BIN_EXE_swb")).arg(shard.path("swb")).run().exits(0);
        set_mode(shard, "", 0o755);
        let mut command = Command::new(shard.path("swb"));
        command.args(arguments.split(' ')).current_dir(shard.root()).uid(NOBODY).gid(NOBODY).run()
    }

    fn set_mode(shard: &Shard, name: &str, mode: u32) {
        fs::set_permissions(shard.path(name), fs::Permissions::from_mode(mode)).unwrap();
    }

    #[test]
    fn a_read_only_folder_matters_only_when_there_is_something_to_write() {
        let shard = Shard::baked();
        let before = shard.read(BAKE);
        set_mode(&shard, "Data/Pathfinding", 0o555);
        let [fresh, forced] = ["bake", "bake --force"].map(|arguments| run_unprivileged(&shard, arguments));
        set_mode(&shard, "Data/Pathfinding", 0o755);
        fresh.exits(0);
        forced.exits(2).says("0.swb: cannot write in its folder").says("check that this user may write");
        assert_eq!((shard.read(BAKE), shard.outputs()), (before, vec!["0.swb".into()]));
    }

    #[test]
    fn another_users_litter_does_not_block_a_bake() {
        let shard = Shard::new();
        shard.write(DRAFT, "litter");
        set_mode(&shard, DRAFT, 0o444);
        set_mode(&shard, "Data/Pathfinding", 0o777);
        run_unprivileged(&shard, "bake").exits(0);
        assert_eq!(shard.outputs(), ["0.swb"]);
    }

    #[test]
    fn a_first_bake_has_ordinary_permissions() {
        let shard = Shard::baked();
        let [ours, ordinary] = [BAKE, LAND].map(|name| shard.path(name).metadata().unwrap().mode());
        assert_eq!(ours, ordinary);
    }

    #[test]
    fn a_rebake_keeps_a_link_and_the_mode_of_its_file() {
        let shard = Shard::baked();
        shard.write("store/0.swb", shard.take(BAKE));
        set_mode(&shard, "store/0.swb", 0o640);
        symlink("../../store/0.swb", shard.path(BAKE)).unwrap();
        shard.run("bake --size 16x16").exits(0).prints("baked");
        assert!(shard.path(BAKE).is_symlink());
        assert_eq!(bodies_of(&shard.read("store/0.swb")).len(), 1);
        assert_eq!(shard.path("store/0.swb").metadata().unwrap().mode() & 0o777, 0o640);
    }

    #[test]
    fn a_rebake_never_takes_a_file_from_its_only_reader() {
        let shard = Shard::baked();
        let rights = || shard.path(BAKE).metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
        set_mode(&shard, "Data/Pathfinding", 0o777);
        set_mode(&shard, BAKE, 0o600);
        let before = rights();
        let run = run_unprivileged(&shard, "bake --force");
        // Only when root runs the tests is the file another user's.
        if before.0 == 0 {
            run.exits(2).says("run this as the file's owner or as root");
        } else {
            run.exits(0);
        }
        assert_eq!((rights(), shard.outputs()), (before, vec!["0.swb".into()]));
        set_mode(&shard, BAKE, 0o644);
        run_unprivileged(&shard, "bake --force").exits(0).prints("baked");
    }
}
