//! What a full disk, Ctrl-C or a kill leaves behind.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    os::unix::process::ExitStatusExt,
    path::Path,
    process::Command,
};

use crate::{
    folder,
    support::{Run, Runnable, restore_ctrl_c, swb, swb_limited},
};

/// No file can grow past 1,024 bytes, or twice that in a shell that counts in larger blocks.
fn run_on_full_disk(folder: &Path, arguments: &str, input: &[u8]) -> Run {
    swb_limited(folder, "-f 2", arguments).run_with_input(input)
}

#[test]
fn a_full_disk_leaves_a_picture_whole() {
    let folder = folder(&[]);
    swb(&folder, "render swb-sample/0.swb --png a.png").run().exits(0);
    let before = fs::read(folder.path().join("a.png")).unwrap();
    run_on_full_disk(folder.path(), "render swb-sample/0.swb --png a.png --scale 2", b"")
        .exits(2)
        .says("free some space");
    assert_eq!(fs::read(folder.path().join("a.png")).unwrap(), before);
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_full_disk_leaves_a_recording_that_can_be_replayed_and_added_to() {
    let (folder, searches) = (folder(&[]), "100 130 0 102 130 0\n".repeat(40));
    swb(&folder, "sample shard").run().exits(0);
    let run = run_on_full_disk(folder.path(), "route --shard shard --batch --record a.jsonl", searches.as_bytes());
    let recorded = run.exits(2).says("a.jsonl: cannot be written").stdout.lines().count();
    swb(&folder, "route --sample 100 130 0 102 130 0 --record a.jsonl").run().exits(0);
    swb(&folder, "replay --sample a.jsonl --strict").run().exits(0).prints(&format!("{} found", recorded + 1));
}

#[test]
fn the_samples_files_go_on_ctrl_c_and_after_a_kill() {
    let (folder, temporary) = (folder(&[]), tempfile::tempdir().unwrap());
    let folders_left = || temporary.path().read_dir().unwrap().count();
    let start = || {
        let mut child =
            restore_ctrl_c(swb(&folder, "replay --sample /dev/stdin").env("TMPDIR", temporary.path())).start();
        // Its complaint shows that it has opened the sample, and it then waits for more lines.
        child.stdin.as_mut().unwrap().write_all(b"nonsense\n").unwrap();
        BufReader::new(child.stderr.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        child
    };
    let (mut killed, mut living) = (start(), start());
    killed.kill().and_then(|()| killed.wait()).unwrap();
    assert_eq!(folders_left(), 2);
    swb(&folder, "fingerprint --sample").env("TMPDIR", temporary.path()).run().exits(0);
    assert_eq!(folders_left(), 1);

    let mut interrupted = start();
    // Waiting would close the input, and end the replay in the ordinary way.
    let _input = interrupted.stdin.take();
    Command::new("sh").args(["-c", &format!("kill -INT {}", interrupted.id())]).run().exits(0);
    assert_eq!((interrupted.wait().unwrap().signal(), folders_left()), (Some(libc::SIGINT), 1));
    living.wait().unwrap();
    assert_eq!(folders_left(), 0);
}
