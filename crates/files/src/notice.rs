//! What a user should know, though it did not stop the work.

use std::{
    fmt::{self, Display},
    path::{Path, PathBuf},
};

use crate::error::abridged;

/// A warning or a remark. It displays as a sentence that names the file and the remedy.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    kind: NoticeKind,
    is_warning: bool,
    text: String,
}

/// What a notice is about, where a program may want to act on it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum NoticeKind {
    /// This client file is too short or too long.
    WrongLength(PathBuf),
    /// A map has no statics, since the file of this name is missing or empty.
    NoStatics(String),
    /// A configured client folder, written like this, is not there.
    FolderMissing(PathBuf),
    /// Patch files exist, and nothing says whether the server applies them.
    PatchesWithoutVersion,
    /// A map cannot have a bake, since its index is not its id.
    IndexIsNotId,
    /// Some world data is not taken into account, or the server reads it in another way than it looks.
    WorldData,
    /// Says where the things on the maps were read from, and how old that is.
    DataSource,
    /// The same for a snapshot, where a data file has been saved since it was taken.
    NewerDataFile,
    /// The maps are bare, since this server's things are known only from a snapshot.
    NeedsSnapshot,
    /// Some decoration cannot be read or placed.
    DecorationLeftOut,
    /// A scene file places things off the map.
    OffMap,
    /// A bake is stale, damaged or of another map, and the world goes without it.
    BakeNotUsed,
    /// Anything else.
    Other,
}

impl Notice {
    /// Says that the result may not be what the user wants.
    pub fn warning(text: impl Display) -> Self {
        Self { kind: NoticeKind::Other, is_warning: true, text: text.to_string() }
    }

    /// Only explains a choice.
    pub fn remark(text: impl Display) -> Self {
        Self { is_warning: false, ..Self::warning(text) }
    }

    /// Puts a file's name before the text.
    pub fn about(self, path: &Path) -> Self {
        Self { text: format!("{}: {}", abridged(&path.to_string_lossy()), self.text), ..self }
    }

    /// Gives it another kind than [`NoticeKind::Other`].
    pub fn of_kind(self, kind: NoticeKind) -> Self {
        Self { kind, ..self }
    }

    /// What it is about.
    pub fn kind(&self) -> &NoticeKind {
        &self.kind
    }

    /// Whether the result may not be what the user wants. The rest only explain a choice.
    pub fn is_warning(&self) -> bool {
        self.is_warning
    }
}

impl Display for Notice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
