//! The audit file's bytes as they were read, so that writing it loses neither another's change nor the way it was saved.

use std::{
    fs,
    io::Write,
    path::{Path, PathBuf},
};

use swb_client::config::decode_text;
use swb_files::Target;

use crate::AuditError;

/// The longest file that is written, since `JsonFile::read` refuses a longer one.
pub(crate) const MAX_BYTES: usize = 16 << 20;

/// The default stands for what was not read from any file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub(crate) struct Original {
    path: PathBuf,
    /// `None` if there was no file.
    bytes: Option<Vec<u8>>,
}

impl Original {
    /// A file that cannot be read counts as none, so it is never replaced. A pipe is left for the parser to read.
    pub fn of(path: &Path) -> Self {
        let can_be_read = path.metadata().is_ok_and(|it| it.is_file() && it.len() <= MAX_BYTES as u64);
        Self { path: path.into(), bytes: can_be_read.then(|| fs::read(path).ok()).flatten() }
    }

    pub fn replace(&self, path: &Path, text: &str) -> Result<(), AuditError> {
        let bytes = self.encode(text);
        if bytes.len() > MAX_BYTES {
            return Err(AuditError::TooManyAccepted { path: path.into() });
        }
        let mut draft = Target::new(path).begin(|| ())?;
        draft.write(|mut file| file.write_all(&bytes))?;
        Ok(if path == self.path { draft.commit_if_unchanged(self.bytes.as_deref()) } else { draft.commit() }?)
    }

    /// With the original's first line ending, its byte-order mark and its encoding.
    fn encode(&self, text: &str) -> Vec<u8> {
        let bytes = self.bytes.as_deref().unwrap_or_default();
        let old = decode_text(bytes);
        let ending = match old.find(['\r', '\n']).map(|at| &old.as_bytes()[at..]) {
            Some([b'\r', b'\n', ..]) => "\r\n",
            Some([b'\r', ..]) => "\r",
            _ => "\n",
        };
        let mark = if matches!(bytes, [0xEF | 0xFE | 0xFF, ..]) { "\u{FEFF}" } else { "" };
        let text = mark.to_owned() + &text.replace('\n', ending);
        match bytes {
            [0xFE, 0xFF, ..] | [0, ..] => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            [0xFF, 0xFE, ..] | [_, 0, ..] => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            _ => text.into_bytes(),
        }
    }
}
