//! Replaces a file so that, whatever happens, its name holds either the old content or the new.
//!
//! The new content is written to a draft beside the file, and then renamed over it.

mod destination;
mod draft_file;
mod error;
mod permissions;
mod rename;
#[cfg(test)]
mod tests;

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use destination::Destination;
use draft_file::DraftFile;
pub use error::{Action, WriteError};

/// The name of a file that is to be written: a bake, a picture, or any other output.
///
/// - The new content goes to a draft beside the file. The draft has a fixed name and is locked while it is written, so
///   two writers take turns, and a draft that nobody holds is known to be left from a killed program.
/// - On Unix the new file gets the owner, group and mode of the old one. Only root can give a file away, so another
///   user is refused if the change of owner might keep someone from reading it.
/// - A symbolic link stays, and the file that it leads to is replaced or created.
/// - A device or a pipe, such as `/dev/stdout`, is written to directly. It is refused if the name ends in `.swb`.
///
/// ```
/// use std::io::Write;
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("report.txt");
/// let mut draft = swb_files::Target::new(&path).begin(|| eprintln!("waiting for another writer"))?;
/// draft.write(|mut file| file.write_all(b"new"))?;
/// draft.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"new");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Target {
    path: PathBuf,
}

impl Target {
    /// Touches nothing yet.
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned() }
    }

    /// Removes from a folder what killed bakes of `{id}.swb` left behind, and never the draft of a running one.
    pub fn sweep(folder: &Path) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let Ok(name) = entry.file_name().into_string() else { continue };
            let bake = name.strip_prefix('.').and_then(|name| name.strip_suffix(".tmp")).unwrap_or(&name);
            if bake.strip_suffix(".swb").is_some_and(|id| id.parse::<u32>().is_ok()) {
                Self::new(&folder.join(bake)).remove_leftovers();
            }
        }
    }

    /// Removes what killed writers of this file left beside it, and never the draft of a running one.
    pub fn remove_leftovers(&self) {
        if let Ok(Destination::File(path)) = Destination::of(&self.path) {
            draft_file::remove_if_abandoned(&path);
            rename::remove_old_files(&path);
        }
    }

    /// Takes the lock and starts an empty draft, making the folder if need be. `waiting` is called if another writer
    /// has to finish first.
    pub fn begin(&self, waiting: impl FnMut()) -> Result<Draft, WriteError> {
        let cannot = |action| move |cause| self.error(action, cause);
        let sink = match Destination::of(&self.path).map_err(cannot(Action::Create))? {
            Destination::Folder => return Err(self.error(Action::Rename, io::ErrorKind::IsADirectory.into())),
            // A bake's header is written last, and the server could not read it from a pipe.
            Destination::Stream if self.path.extension().is_some_and(|extension| extension == "swb") => {
                let cause = io::Error::new(io::ErrorKind::NotSeekable, "a bake must be an ordinary file");
                return Err(self.error(Action::Stream, cause));
            }
            // Appending spares what a shell's `>>` is meant to keep.
            Destination::Stream => {
                Sink::Stream(File::options().append(true).open(&self.path).map_err(cannot(Action::Stream))?)
            }
            Destination::File(path) => {
                let draft = DraftFile::create(&path, waiting).map_err(cannot(Action::Create))?;
                permissions::copy(&path, draft.file()).map_err(cannot(Action::KeepOwner))?;
                Sink::Draft(draft)
            }
        };
        Ok(Draft { sink, target: self.clone() })
    }

    fn error(&self, action: Action, cause: io::Error) -> WriteError {
        WriteError { path: self.path.clone(), action, cause }
    }
}

/// The next content of a [`Target`]. Dropping it removes it, and leaves the old file as it was.
#[derive(Debug)]
pub struct Draft {
    sink: Sink,
    target: Target,
}

#[derive(Debug)]
enum Sink {
    Draft(DraftFile),
    Stream(File),
}

impl Draft {
    /// Adds to the content, and syncs it to the disk. The file is not buffered.
    pub fn write<T>(&mut self, write: impl FnOnce(&File) -> io::Result<T>) -> Result<T, WriteError> {
        match &self.sink {
            Sink::Draft(draft) => draft.write_and_sync(write).map_err(|cause| self.target.error(Action::Write, cause)),
            Sink::Stream(file) => write(file).map_err(|cause| self.target.error(Action::Stream, cause)),
        }
    }

    /// Puts the draft in the target's place.
    pub fn commit(self) -> Result<(), WriteError> {
        match self.sink {
            Sink::Draft(draft) => draft.commit().map_err(|cause| self.target.error(Action::Rename, cause)),
            Sink::Stream(_) => Ok(()),
        }
    }

    /// [`Draft::commit`] for an edit of a file that others edit too. `read` is the content that the edit was made from, or
    /// `None` if there was no file. If that is no longer so, the file stays, and the error is [`Action::KeepChanges`].
    ///
    /// The lock is held meanwhile, so of two such edits of one content the second is always refused.
    pub fn commit_if_unchanged(self, read: Option<&[u8]>) -> Result<(), WriteError> {
        if let Sink::Draft(_) = self.sink {
            check_content(&self.target.path, read).map_err(|cause| self.target.error(Action::KeepChanges, cause))?;
        }
        self.commit()
    }
}

fn check_content(path: &Path, expected: Option<&[u8]>) -> io::Result<()> {
    let found = match rename::retry_on_windows(|| fs::read(path)) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        found => Some(found?),
    };
    if found.as_deref() == expected { Ok(()) } else { Err(io::Error::other("it has changed since it was read")) }
}
