//! Why a file could not be replaced, and what to do about it.

use std::{io, path::PathBuf};

use super::rename::is_held;

/// The step of a replacement that failed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Action {
    /// Making the draft.
    #[error("cannot write in its folder")]
    Create,
    /// Writing the draft, or syncing it to the disk.
    #[error("cannot write the new file")]
    Write,
    /// Renaming the draft over the old file.
    #[error("cannot put the new file in its place")]
    Rename,
    /// Giving the draft the owner, group and mode of the old file.
    #[error("cannot give the new file the owner, group and mode of the old one")]
    KeepOwner,
    /// Making sure that the old file is still the one that was read, so that nobody's change to it is lost.
    #[error("cannot be replaced")]
    KeepChanges,
    /// Opening or writing a device or a pipe.
    #[error("cannot write to this device or pipe")]
    Stream,
}

/// A file that could not be replaced. The previous one, if any, is whole.
#[derive(Debug, thiserror::Error)]
#[error("{}: {action} ({cause}){}; {}", path.display(), outcome(*action), remedy(*action, cause))]
#[non_exhaustive]
pub struct WriteError {
    /// The file, as the caller named it.
    pub path: PathBuf,
    /// What failed.
    pub action: Action,
    /// Why.
    #[source]
    pub cause: io::Error,
}

fn outcome(action: Action) -> &'static str {
    match action {
        Action::Stream => "",
        Action::KeepChanges => ", so it is left as it is now",
        _ => ", so it is as it was",
    }
}

fn remedy(action: Action, cause: &io::Error) -> &'static str {
    use io::ErrorKind::{FileTooLarge, IsADirectory, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
    match (action, cause.kind()) {
        (_, StorageFull | QuotaExceeded | FileTooLarge) => "free some space, and try again",
        (Action::Stream, _) => "use an ordinary file",
        (Action::KeepChanges, _) => "run this again once nobody else is editing it",
        (Action::KeepOwner, _) => "run this as the file's owner or as root, or remove the old file first",
        (Action::Rename, IsADirectory) => "move the folder of that name away, and try again",
        _ if cfg!(windows) && is_held(cause) => {
            "another program has it open: close that program or stop the server, and try again"
        }
        (Action::Rename, _) if is_held(cause) => "it is in use as a mount point: mount its folder instead",
        (Action::Rename, PermissionDenied) => "check that this user may replace the file, or choose another name",
        (_, PermissionDenied | ReadOnlyFilesystem) => "check that this user may write to the folder, or choose another",
        (Action::Write, _) => "check the disk, and try again",
        _ => "check the path, or choose another",
    }
}
