//! Which files the server may read, so that a change to one of them can be noticed.

use std::path::{Path, PathBuf};

use super::{
    kind::Server,
    layout::{CONFIGURATION, DATA, VERSION_FILES, has_extension, snapshot, under},
    runuo,
};
use crate::options::{Choices, CorrectionsChoice, Source};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum PathKind {
    File,
    SettingsFolder,
    /// A folder of world data, where a new folder counts too.
    DataFolder,
    ClientFolder,
}

impl PathKind {
    /// Whether a file in such a folder counts.
    pub fn has_file(self, path: &Path) -> bool {
        let is_named = |name| path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name));
        match self {
            Self::File => false,
            Self::SettingsFolder => has_extension(path, &["json"]),
            Self::DataFolder => has_extension(path, &["json", "cfg"]),
            Self::ClientFolder => {
                has_extension(path, &["mul", "uop", "idx"]) || VERSION_FILES.into_iter().any(is_named)
            }
        }
    }

    pub fn has_folder(self, path: &Path) -> bool {
        self == Self::DataFolder && path.is_dir()
    }
}

/// The client files and the configuration, which is all that a bake depends on.
pub(crate) fn terrain_inputs(choices: &Choices) -> Vec<(PathBuf, PathKind)> {
    let (root, mut folders) = (choices.folder.clone().unwrap_or_default(), choices.client_paths());
    // A link may lead out of its folder, so it is an input of its own.
    let listed = folders.iter().flat_map(|folder| folder.read_dir()).flatten().flatten().map(|entry| entry.path());
    let mut files: Vec<_> = listed.filter(|path| PathKind::ClientFolder.has_file(path) && path.is_symlink()).collect();
    folders.extend(choices.missing_client_folders.iter().map(|it| root.join(it.to_string_lossy().replace('\\', "/"))));
    if let CorrectionsChoice::File(path) = &choices.corrections {
        files.push(path.clone());
    }
    if let Some((_, Source::File(path))) = &choices.client_version {
        files.push(path.clone());
    }
    if choices.folder_server.is_some_and(|server| server != Server::ModernUo) {
        // Such a server's maps and settings come from its snapshot.
        files.extend(runuo::client::SETTINGS.map(|(name, _)| under(&root, name)));
        files.push(snapshot(&root));
    }
    let settings = choices.folder.iter().flat_map(|root| [CONFIGURATION, DATA].map(|name| root.join(name)));
    let inputs = folders.into_iter().map(|path| (path, PathKind::ClientFolder));
    let inputs = inputs.chain(settings.map(|path| (path, PathKind::SettingsFolder)));
    inputs.chain(files.into_iter().map(|path| (path, PathKind::File))).collect()
}
