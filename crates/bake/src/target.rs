//! Replaces a file so that, whatever happens, its name holds either the old content or the new.

use std::{
    ffi::OsString,
    fs::{self, File, TryLockError},
    io,
    panic::resume_unwind,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use tempfile::TempPath;

/// A scanner or a backup that has the old file open usually lets go within this many pauses.
const RENAME_TRIES: u32 = 10;
const RENAME_PAUSE: Duration = Duration::from_millis(200);
const SYNC_PAUSE: Duration = Duration::from_millis(100);

/// The step of a replacement that failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs)]
pub enum Action {
    #[error("cannot write in its folder")]
    Create,
    #[error("cannot write the new file")]
    Write,
    #[error("cannot put the new file in its place")]
    Rename,
}

/// A file that could not be replaced. The previous one, if any, is whole.
#[derive(Debug, thiserror::Error)]
#[error("{}: {action} ({cause}), so it is as it was; {}", path.display(), remedy(*action, cause))]
#[non_exhaustive]
pub struct TargetError {
    /// The file.
    pub path: PathBuf,
    /// What failed.
    pub action: Action,
    /// Why.
    pub cause: io::Error,
}

fn remedy(action: Action, cause: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, IsADirectory, QuotaExceeded, StorageFull};
    match (action, cause.kind()) {
        (_, StorageFull | QuotaExceeded | FileTooLarge) => "free some space, and bake again",
        (Action::Rename, IsADirectory) => "move the folder of that name away, and bake again",
        (Action::Rename, _) => "a running server may hold it open: stop the server, and bake again",
        _ => "check that this user may write to the folder, or choose another",
    }
}

/// The name of a file that is to be replaced.
///
/// The new content goes to a draft beside it, which has a fixed name and is locked while it is written. So two bakes
/// take turns, and a draft that nobody holds is known to be litter.
#[derive(Debug, Clone)]
pub struct Target {
    path: PathBuf,
    draft: PathBuf,
}

impl Target {
    /// Touches nothing yet.
    pub fn new(path: &Path) -> Self {
        let mut name = OsString::from(".");
        name.extend([path.file_name().unwrap_or_default(), ".tmp".as_ref()]);
        Self { path: path.to_owned(), draft: path.with_file_name(name) }
    }

    /// Removes from a folder the drafts of `{id}.swb` that killed bakes left, and never that of a live one.
    pub fn sweep(folder: &Path) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let name = entry.file_name();
            let id = name.to_str().and_then(|name| name.strip_prefix('.')?.strip_suffix(".swb.tmp"));
            let Some(id) = id.and_then(|id| id.parse::<u32>().ok()) else { continue };
            let target = Self::new(&folder.join(format!("{id}.swb")));
            // NFS locks only what is open for writing, but another user's draft can only be read.
            let open = || File::options().write(true).open(&target.draft).or_else(|_| File::open(&target.draft));
            if target.draft.is_file()
                && let Ok(file) = open()
                && file.try_lock().is_ok()
                && target.is_draft(&file)
            {
                // Litter that cannot be removed harms nothing.
                let _ = fs::remove_file(&target.draft);
            }
        }
    }

    /// Takes the lock and starts an empty draft. `waiting` is called if another bake has to finish first.
    pub fn begin(&self, mut waiting: impl FnMut()) -> Result<Draft, TargetError> {
        let mut lock = || {
            fs::create_dir_all(self.path.parent().unwrap_or(Path::new("")))?;
            loop {
                if self.draft.is_symlink() {
                    fs::remove_file(&self.draft)?;
                }
                let file = File::options().write(true).create(true).truncate(false).open(&self.draft)?;
                match file.try_lock() {
                    Ok(()) => {}
                    Err(TryLockError::WouldBlock) => {
                        waiting();
                        file.lock()?;
                    }
                    Err(TryLockError::Error(error)) => return Err(error),
                }
                // The last holder has renamed or removed the file that was waited for.
                if self.is_draft(&file) {
                    file.set_len(0)?;
                    return Ok(Draft { name: TempPath::try_from_path(&self.draft)?, file, target: self.clone() });
                }
            }
        };
        lock().map_err(|cause| self.error(Action::Create, cause))
    }

    fn is_draft(&self, file: &File) -> bool {
        let open = file.try_clone().and_then(same_file::Handle::from_file);
        matches!((open, same_file::Handle::from_path(&self.draft)), (Ok(open), Ok(named)) if open == named)
    }

    fn error(&self, action: Action, cause: io::Error) -> TargetError {
        TargetError { path: self.path.clone(), action, cause }
    }
}

/// Syncs a file while it is written as well as after, so that little is left to wait for at the end.
fn synced<T>(file: &File, write: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
    thread::scope(|scope| {
        let (writing, ended) = mpsc::channel::<()>();
        let syncer = thread::Builder::new().spawn_scoped(scope, move || {
            while ended.recv_timeout(SYNC_PAUSE) == Err(RecvTimeoutError::Timeout) {
                file.sync_data()?;
            }
            io::Result::Ok(())
        })?;
        let written = write(file)?;
        drop(writing);
        // The system reports a lost write to one sync only.
        syncer.join().unwrap_or_else(|panic| resume_unwind(panic))?;
        file.sync_all().map(|()| written)
    })
}

/// The next content of a [`Target`]. Dropping it removes it.
#[derive(Debug)]
pub struct Draft {
    // Dropped in this order: the name must go while the lock is still held.
    name: TempPath,
    file: File,
    target: Target,
}

impl Draft {
    /// Writes the content, and syncs it to the disk.
    pub fn write<T>(&mut self, write: impl FnOnce(&File) -> io::Result<T>) -> Result<T, TargetError> {
        synced(&self.file, write).map_err(|cause| self.target.error(Action::Write, cause))
    }

    /// Puts the draft in the target's place.
    pub fn commit(mut self) -> Result<(), TargetError> {
        let path = &self.target.path;
        retry(RENAME_PAUSE, || fs::rename(&self.name, path))
            .map_err(|cause| self.target.error(Action::Rename, cause))?;
        self.name.disable_cleanup(true);
        // Makes the rename itself durable, on the systems that can open a folder.
        if let Some(folder) = path.parent().and_then(|folder| File::open(folder.join(".")).ok()) {
            let _ = folder.sync_all();
        }
        Ok(())
    }
}

fn retry(pause: Duration, mut attempt: impl FnMut() -> io::Result<()>) -> io::Result<()> {
    const SHARING_VIOLATION: i32 = 32;
    let may_pass = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::PermissionDenied | io::ErrorKind::ResourceBusy)
            || (cfg!(windows) && error.raw_os_error() == Some(SHARING_VIOLATION))
    };
    for _ in 1..RENAME_TRIES {
        match attempt() {
            Err(error) if may_pass(&error) => std::thread::sleep(pause),
            done => return done,
        }
    }
    attempt()
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    fn names(folder: &Path) -> Vec<OsString> {
        let mut names: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name()).collect();
        names.sort();
        names
    }

    #[test]
    fn a_full_disk_leaves_the_old_file_and_no_draft() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("0.swb");
        fs::write(&path, "old").unwrap();
        let mut draft = Target::new(&path).begin(|| ()).unwrap();
        let error =
            draft.write(|mut file| file.write_all(b"half").and(Err::<(), _>(io::ErrorKind::StorageFull.into())));
        drop(draft);
        assert!(error.unwrap_err().to_string().contains("free some space"));
        assert_eq!(fs::read(&path).unwrap(), b"old");
        assert_eq!(names(folder.path()), ["0.swb"]);
    }

    #[test]
    fn a_draft_that_is_synced_midway_is_whole() {
        let folder = tempfile::tempdir().unwrap();
        let target = Target::new(&folder.path().join("0.swb"));
        let mut draft = target.begin(|| ()).unwrap();
        let slowly = |mut file: &File| {
            file.write_all(b"before, ")?;
            thread::sleep(2 * SYNC_PAUSE);
            file.write_all(b"after")
        };
        draft.write(slowly).unwrap();
        draft.commit().unwrap();
        assert_eq!(fs::read(&target.path).unwrap(), b"before, after");
    }

    #[test]
    fn sweeping_takes_a_dead_draft_and_spares_a_live_one() {
        let folder = tempfile::tempdir().unwrap();
        let target = Target::new(&folder.path().join("0.swb"));
        fs::write(&target.draft, "litter").unwrap();
        Target::sweep(folder.path());
        assert!(names(folder.path()).is_empty());

        let mut draft = target.begin(|| ()).unwrap();
        draft.write(|mut file| file.write_all(b"new")).unwrap();
        Target::sweep(folder.path());
        draft.commit().unwrap();
        assert_eq!(fs::read(&target.path).unwrap(), b"new");
    }

    #[test]
    fn a_second_bake_waits_and_then_gets_a_draft_of_its_own() {
        let folder = tempfile::tempdir().unwrap();
        let target = Target::new(&folder.path().join("0.swb"));
        let mut first = target.begin(|| ()).unwrap();
        first.write(|mut file| file.write_all(b"first")).unwrap();
        let (waits, is_waiting) = std::sync::mpsc::channel();
        std::thread::scope(|scope| {
            let second = scope.spawn(|| target.begin(|| waits.send(()).unwrap()).unwrap());
            is_waiting.recv().unwrap();
            first.commit().unwrap();
            second.join().unwrap().write(|mut file| file.write_all(b"abandoned")).unwrap();
        });
        assert_eq!(fs::read(&target.path).unwrap(), b"first");
        assert_eq!(names(folder.path()), ["0.swb"]);
    }

    #[test]
    fn a_refused_rename_is_tried_again_and_then_names_the_remedy() {
        let refused_until = |last: u32| {
            let mut tries = 0;
            retry(Duration::ZERO, || {
                tries += 1;
                if tries <= last { Err(io::ErrorKind::PermissionDenied.into()) } else { Ok(()) }
            })
        };
        assert!(refused_until(RENAME_TRIES - 1).is_ok());
        let message = Target::new("1.swb".as_ref()).error(Action::Rename, refused_until(99).unwrap_err()).to_string();
        assert!(message.starts_with("1.swb: ") && message.contains("stop the server"), "{message}");
    }
}
