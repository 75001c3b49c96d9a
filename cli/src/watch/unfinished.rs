//! Tells a save that is not finished from one that is.
//!
//! The server reads files that are cut short or missing, and so does `swb`, with a warning. But when such a gap appears
//! in files that were whole, an editor has almost always stopped halfway.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use swb_shard::{ClientNotice, Notice};

#[derive(Clone, Default)]
pub struct Gaps {
    /// The notices which say that a file is missing or has the wrong length.
    notices: Vec<ClientNotice>,
    /// The files that were read. One can go missing with no notice: a patch, or a file that a later folder has too.
    used: Vec<PathBuf>,
}

impl Gaps {
    pub fn among(notices: &[Notice]) -> Self {
        let gaps = notices.iter().filter_map(|notice| match notice {
            Notice::Client(notice) => describe(notice).map(|_| notice.clone()),
            _ => None,
        });
        Self { notices: gaps.collect(), used: Vec::new() }
    }

    pub fn using<'a>(self, files: impl IntoIterator<Item = &'a Path>) -> Self {
        Self { used: files.into_iter().map(Into::into).collect(), ..self }
    }

    pub fn used(&self) -> &[PathBuf] {
        &self.used
    }

    /// The configured client folders that are not there, as they are written.
    pub fn missing_folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.notices.iter().filter_map(|notice| match notice {
            ClientNotice::FolderMissing { path } => Some(path),
            _ => None,
        })
    }

    /// Fails if there is a gap that the last good state did not have.
    pub fn check_against(&self, last_good: &Self) -> Result<()> {
        let gone =
            || last_good.used.iter().find(|path| !path.exists()).map(|path| format!("{} is missing", path.display()));
        match self.notices.iter().filter(|gap| !last_good.notices.contains(gap)).find_map(describe).or_else(gone) {
            Some(gap) => bail!("{gap}, as if a save were not finished; save again, or restart swb if this is meant"),
            None => Ok(()),
        }
    }
}

fn describe(notice: &ClientNotice) -> Option<String> {
    match notice {
        ClientNotice::LandLength { path, .. }
        | ClientNotice::TileTableExcess { path, .. }
        | ClientNotice::ShortIndex { path, .. }
        | ClientNotice::StaticsCutShort { path, .. }
        | ClientNotice::LandPatchCutShort { path, .. }
        | ClientNotice::StaticsPatchIndexCutShort { path, .. } => {
            Some(format!("{} has the wrong length", path.display()))
        }
        ClientNotice::NoStatics { missing, .. } => Some(format!("{missing} is missing or empty")),
        ClientNotice::FolderMissing { path } => Some(format!("{} is missing", path.display())),
        _ => None,
    }
}
