use std::{ffi::OsString, io::Write, sync::mpsc, thread, time::Duration};

use tempfile::TempDir;

use super::*;

/// A folder whose only file is `0.swb`, which holds "old".
fn old_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("0.swb");
    fs::write(&path, "old").unwrap();
    (folder, path)
}

fn names(folder: impl AsRef<Path>) -> Vec<OsString> {
    let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    names.sort();
    names
}

fn text(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

fn draft_of(path: &Path, content: &str) -> Result<Draft, WriteError> {
    let mut draft = Target::new(path).begin(|| panic!("nobody else is writing"))?;
    draft.write(|mut file| file.write_all(content.as_bytes()))?;
    Ok(draft)
}

fn replace(path: &Path, content: &str) -> Result<(), WriteError> {
    draft_of(path, content)?.commit()
}

#[test]
fn the_name_holds_the_old_content_until_the_commit() {
    let (folder, path) = old_file();
    let mut draft = draft_of(&path, "new").unwrap();
    draft.write(|mut file| file.write_all(b" and more")).unwrap();
    assert_eq!(text(&path), "old");
    assert_eq!(names(&folder), [".0.swb.tmp", "0.swb"]);
    draft.commit().unwrap();
    assert_eq!(text(&path), "new and more");
    assert_eq!(names(&folder), ["0.swb"]);
}

#[test]
fn a_full_disk_leaves_the_old_file_and_no_draft() {
    let (folder, path) = old_file();
    let mut draft = draft_of(&path, "half").unwrap();
    let error = draft.write(|_| Err::<(), _>(io::ErrorKind::StorageFull.into())).unwrap_err();
    drop(draft);
    let rest = "cannot write the new file (no storage space), so it is as it was; free some space, and try again";
    assert_eq!(error.to_string(), format!("{}: {rest}", path.display()));
    assert_eq!(text(&path), "old");
    assert_eq!(names(&folder), ["0.swb"]);
}

#[test]
fn a_draft_that_is_synced_midway_is_whole() {
    let (_folder, path) = old_file();
    let mut draft = draft_of(&path, "before, ").unwrap();
    let slowly = |mut file: &File| {
        thread::sleep(2 * draft_file::SYNC_PAUSE);
        file.write(b"after")
    };
    assert_eq!(draft.write(slowly).unwrap(), 5);
    draft.commit().unwrap();
    assert_eq!(text(&path), "before, after");
}

#[test]
fn an_abandoned_draft_adds_nothing_to_the_next() {
    let (folder, path) = old_file();
    fs::write(folder.path().join(".0.swb.tmp"), "a longer draft").unwrap();
    replace(&path, "new").unwrap();
    assert_eq!(text(&path), "new");
    assert_eq!(names(&folder), ["0.swb"]);
}

#[test]
fn sweeping_takes_an_abandoned_draft_and_spares_a_live_one() {
    let (folder, path) = old_file();
    fs::write(folder.path().join(".1.swb.tmp"), "abandoned").unwrap();
    let draft = draft_of(&path, "new").unwrap();
    Target::sweep(folder.path());
    assert_eq!(names(&folder), [".0.swb.tmp", "0.swb"]);
    draft.commit().unwrap();
    assert_eq!(text(&path), "new");
}

#[test]
fn a_second_writer_waits_and_then_gets_a_draft_of_its_own() {
    let (folder, path) = old_file();
    let first = draft_of(&path, "first").unwrap();
    let (waits, is_waiting) = mpsc::channel();
    let mut second = thread::scope(|scope| {
        let second = scope.spawn(|| Target::new(&path).begin(move || waits.send(()).unwrap()).unwrap());
        is_waiting.recv().unwrap();
        assert!(!second.is_finished());
        first.commit().unwrap();
        second.join().unwrap()
    });
    second.write(|mut file| file.write_all(b"2nd")).unwrap();
    assert_eq!(text(&path), "first");
    second.commit().unwrap();
    assert_eq!(text(&path), "2nd");
    assert_eq!(names(&folder), ["0.swb"]);
}

#[test]
fn an_edit_is_refused_unless_the_file_is_still_what_was_read() {
    let (folder, path) = old_file();
    let edit = |read: Option<&str>| draft_of(&path, "edited").unwrap().commit_if_unchanged(read.map(str::as_bytes));
    for read in [Some("odd"), Some("ol"), None] {
        assert_eq!(edit(read).unwrap_err().action, Action::KeepChanges);
        assert_eq!((text(&path), names(&folder)), ("old".into(), vec!["0.swb".into()]));
    }
    edit(Some("old")).unwrap();
    assert_eq!(text(&path), "edited");

    fs::remove_file(&path).unwrap();
    assert!(edit(Some("edited")).unwrap_err().to_string().contains("it has changed since it was read"));
    edit(None).unwrap();
    assert_eq!(text(&path), "edited");
}

#[test]
fn a_reader_keeps_the_file_that_it_opened_and_nothing_builds_up() {
    let (folder, path) = old_file();
    // On Windows this shares the file for deleting, as the server does.
    let open_and_replace = |content| (File::open(&path).unwrap(), replace(&path, content).unwrap()).0;
    let readers = ["second", "third", "fourth"].map(open_and_replace);
    assert_eq!(readers.map(|file| io::read_to_string(file).unwrap()), ["old", "second", "third"]);
    assert_eq!(text(&path), "fourth");
    assert_eq!(names(&folder), ["0.swb"]);
}

#[test]
fn a_file_that_was_moved_aside_comes_back_if_the_rename_fails() {
    let (folder, path) = old_file();
    let error = rename::move_aside_and_rename(&folder.path().join("no such draft"), &path).unwrap_err();
    assert_eq!(error.kind(), io::ErrorKind::NotFound);
    assert_eq!(text(&path), "old");
    assert_eq!(names(&folder), ["0.swb"]);
}

#[test]
fn only_an_error_that_may_pass_is_tried_again() {
    let failing = |times: u32, kind: io::ErrorKind| {
        let mut tries = 0;
        let result = rename::retry(Duration::ZERO, || {
            tries += 1;
            if tries <= times { Err(kind.into()) } else { Ok(()) }
        });
        (result.map_err(|error| error.kind()), tries)
    };
    let (denied, full) = (io::ErrorKind::PermissionDenied, io::ErrorKind::StorageFull);
    assert_eq!(failing(2, denied), (Ok(()), 3));
    assert_eq!(failing(99, denied), (Err(denied), rename::TRIES));
    assert_eq!(failing(99, full), (Err(full), 1));
}

#[test]
fn a_refused_permission_is_not_blamed_on_another_program() {
    let error = Target::new("a.png".as_ref()).error(Action::Rename, io::ErrorKind::PermissionDenied.into());
    assert_eq!(
        error.to_string(),
        "a.png: cannot put the new file in its place (permission denied), so it is as it was; \
        check that this user may replace the file, or choose another name"
    );
}

#[test]
fn a_folder_is_refused_before_anything_is_written() {
    let (folder, _) = old_file();
    let error = Target::new(folder.path()).begin(|| ()).unwrap_err();
    assert_eq!((error.action, error.cause.kind()), (Action::Rename, io::ErrorKind::IsADirectory));
}

#[cfg(windows)]
mod windows {
    use std::os::windows::fs::OpenOptionsExt;

    use super::*;

    #[test]
    fn a_file_that_is_not_shared_for_deleting_stays_and_its_holder_is_blamed() {
        const SHARE_READ: u32 = 1;
        let (folder, path) = old_file();
        let _holder = File::options().read(true).share_mode(SHARE_READ).open(&path).unwrap();
        let message = replace(&path, "new").unwrap_err().to_string();
        assert!(message.contains("another program has it open"), "{message}");
        assert_eq!(text(&path), "old");
        assert_eq!(names(&folder), ["0.swb"]);
    }

    #[test]
    fn sweeping_takes_a_file_that_was_left_aside() {
        let (folder, _) = old_file();
        fs::write(folder.path().join(".0.swb.3.old"), "older").unwrap();
        Target::sweep(folder.path());
        assert_eq!(names(&folder), ["0.swb"]);
    }

    #[test]
    fn a_device_is_written_directly() {
        let draft = draft_of("NUL".as_ref(), "text").unwrap();
        assert!(matches!(draft.sink, Sink::Stream(_)));
        draft.commit().unwrap();
    }
}

#[cfg(unix)]
mod unix {
    use std::{
        os::{
            fd::AsRawFd,
            unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown, symlink},
        },
        process::Command,
    };

    use super::*;

    #[test]
    fn the_owner_group_and_mode_are_kept() {
        let (_folder, path) = old_file();
        let rights = || path.metadata().map(|file| (file.uid(), file.gid(), file.mode())).unwrap();
        // Only root can give the file away. For anyone else, the mode is what changes.
        let _ = chown(&path, Some(1234), Some(5678));
        for mode in [0o600, 0o640, 0o444, 0o2775] {
            fs::set_permissions(&path, fs::Permissions::from_mode(mode)).unwrap();
            let before = rights();
            replace(&path, "new").unwrap();
            assert_eq!(rights(), before);
        }
    }

    #[test]
    fn links_are_kept_whether_chained_or_dangling() {
        let folder = tempfile::tempdir().unwrap();
        let at = |name| folder.path().join(name);
        fs::create_dir(at("store")).unwrap();
        symlink("store/current", at("0.swb")).unwrap();
        symlink("first", at("store/current")).unwrap();
        for content in ["made", "replaced"] {
            replace(&at("0.swb"), content).unwrap();
            assert_eq!(text(at("store/first")), content);
            assert!(at("0.swb").is_symlink() && at("store/current").is_symlink());
        }
        fs::write(at("store/.first.tmp"), "abandoned").unwrap();
        Target::sweep(folder.path());
        assert_eq!(names(at("store")), ["current", "first"]);
    }

    #[test]
    fn a_circle_of_links_is_an_error() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("circle");
        symlink("circle", &path).unwrap();
        let error = replace(&path, "new").unwrap_err();
        assert_eq!(error.cause.to_string(), "its symbolic links lead in a circle");
        assert!(path.is_symlink());
    }

    #[test]
    fn a_link_in_the_drafts_place_is_not_written_through() {
        let (folder, path) = old_file();
        symlink(&path, folder.path().join(".other.tmp")).unwrap();
        replace(&folder.path().join("other"), "new").unwrap();
        assert_eq!(text(&path), "old");
        assert_eq!(names(&folder), ["0.swb", "other"]);
    }

    #[test]
    fn the_longest_name_can_be_replaced() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("字".repeat(85));
        replace(&path, "new").unwrap();
        assert_eq!(text(&path), "new");
    }

    #[test]
    fn a_pipe_is_written_to_and_stays_a_pipe_but_takes_no_bake() {
        let folder = tempfile::tempdir().unwrap();
        let [log, bake] = ["log", "0.swb"].map(|name| folder.path().join(name));
        assert!(Command::new("mkfifo").args([&log, &bake]).status().unwrap().success());
        thread::scope(|scope| {
            let reader = scope.spawn(|| text(&log));
            replace(&log, "line").unwrap();
            assert_eq!(reader.join().unwrap(), "line");
        });
        assert_eq!(replace(&bake, "new").unwrap_err().action, Action::Stream);
        assert!([log, bake].iter().all(|path| path.metadata().unwrap().file_type().is_fifo()));
    }

    #[test]
    fn output_that_is_redirected_to_a_file_is_added_to_it() {
        let (folder, path) = old_file();
        let redirected = File::options().append(true).open(&path).unwrap();
        let stdout = folder.path().join("stdout");
        symlink(format!("/dev/fd/{}", redirected.as_raw_fd()), &stdout).unwrap();
        replace(&stdout, ", new").unwrap();
        assert_eq!(text(&path), "old, new");
    }
}
