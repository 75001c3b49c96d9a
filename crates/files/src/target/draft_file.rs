//! The locked file that holds a target's next content.
//!
//! Only the holder of a draft's lock may rename or remove it. So whoever gets a lock must check that the draft's name
//! still leads to the file that was locked.

use std::{
    fs::{self, File, TryLockError},
    io,
    panic::resume_unwind,
    path::{Path, PathBuf},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use tempfile::TempPath;

use super::{
    destination::{folder_of, hidden_beside},
    rename,
};

pub const SYNC_PAUSE: Duration = Duration::from_millis(100);

#[derive(Debug)]
pub struct DraftFile {
    // Dropped in this order: the name must go while the lock is still held.
    name: TempPath,
    file: File,
    replaces: PathBuf,
}

impl DraftFile {
    /// Always makes a new file, since an abandoned draft may have another owner or mode.
    pub fn create(replaces: &Path, mut waiting: impl FnMut()) -> io::Result<Self> {
        let name = hidden_beside(replaces, "tmp");
        fs::create_dir_all(folder_of(replaces))?;
        loop {
            let Some((file, is_new)) = rename::retry_on_windows(|| create_or_open(&name))? else { continue };
            match file.try_lock() {
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => {
                    waiting();
                    file.lock()?;
                }
                Err(TryLockError::Error(error)) => return Err(error),
            }
            if !leads_to(&name, &file) {
                continue;
            }
            if is_new {
                return Ok(Self { name: TempPath::try_from_path(name)?, file, replaces: replaces.to_owned() });
            }
            fs::remove_file(&name)?;
        }
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Syncs the file while it is written as well as after, so that little is left to wait for at the end.
    pub fn write_and_sync<T>(&self, write: impl FnOnce(&File) -> io::Result<T>) -> io::Result<T> {
        let file = &self.file;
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
            // The system reports a lost write to one sync only, so the other thread's result matters too.
            syncer.join().unwrap_or_else(|panic| resume_unwind(panic))?;
            file.sync_all().map(|()| written)
        })
    }

    pub fn commit(mut self) -> io::Result<()> {
        rename::replace(&self.name, &self.replaces)?;
        self.name.disable_cleanup(true);
        // The lock is now on the finished file, and would keep the server from opening it.
        drop(self.file);
        // Makes the rename itself durable, on the systems that can open a folder.
        if let Ok(folder) = File::open(folder_of(&self.replaces)) {
            let _ = folder.sync_all();
        }
        Ok(())
    }
}

/// Removes the draft of a file unless somebody is writing it. A draft that cannot be removed harms nothing.
pub fn remove_if_abandoned(replaces: &Path) {
    let name = hidden_beside(replaces, "tmp");
    if name.is_file()
        && let Ok(file) = open_to_lock(&name)
        && file.try_lock().is_ok()
        && leads_to(&name, &file)
    {
        let _ = fs::remove_file(&name);
    }
}

/// The file of that name, and whether it was made just now. `None` means that the caller should try again.
fn create_or_open(name: &Path) -> io::Result<Option<(File, bool)>> {
    // A link or a pipe is no draft, and opening it could write elsewhere or wait for ever.
    if fs::symlink_metadata(name).is_ok_and(|metadata| !metadata.is_file()) {
        fs::remove_file(name)?;
    }
    match File::create_new(name) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => match open_to_lock(name) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            opened => opened.map(|file| Some((file, false))),
        },
        created => created.map(|file| Some((file, true))),
    }
}

/// NFS locks only what is open for writing, but another user's draft can only be read.
fn open_to_lock(name: &Path) -> io::Result<File> {
    File::options().write(true).open(name).or_else(|_| File::open(name))
}

fn leads_to(name: &Path, file: &File) -> bool {
    let open = file.try_clone().and_then(same_file::Handle::from_file);
    matches!((open, same_file::Handle::from_path(name)), (Ok(open), Ok(named)) if open == named)
}
