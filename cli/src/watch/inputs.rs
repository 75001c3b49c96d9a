//! Which paths a world is read from.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use notify::{EventKind, event::ModifyKind};
use swb_shard::{
    CorrectionsChoice, Shard, Source,
    server::layout::{is_client_file, is_data_file, is_settings_file, settings_folders},
};

use super::{
    Gaps,
    mark::{Mark, Marks},
};

/// Files and folders, which need not exist.
#[derive(Default)]
pub struct Inputs {
    /// As they are read, through any links.
    given: BTreeMap<PathBuf, Kind>,
    /// As events name them: each by its own name, and also by the name that a link leads to.
    real: BTreeMap<PathBuf, Kind>,
}

/// A path that is added as two kinds counts as the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    File,
    SettingsFolder,
    /// A folder of world data, where a new folder counts too.
    DataFolder,
    ClientFolder,
}

impl Kind {
    fn add_to(self, known: &mut BTreeMap<PathBuf, Self>, path: PathBuf) {
        known.entry(path).and_modify(|known| *known = self.max(*known)).or_insert(self);
    }

    /// Whether a file in such a folder counts.
    fn has_file(self, path: &Path) -> bool {
        match self {
            Self::File => false,
            Self::SettingsFolder => is_settings_file(path),
            Self::DataFolder => is_data_file(path),
            Self::ClientFolder => is_client_file(path),
        }
    }

    fn has_folder(self, path: &Path) -> bool {
        self == Self::DataFolder && path.is_dir()
    }
}

impl Inputs {
    /// The client files and the configuration, which is all that a bake depends on.
    pub fn of(shard: &Shard, gaps: &Gaps) -> Self {
        let (mut inputs, choices) = (Self::default(), shard.choices());
        for (folder, _) in &choices.client_folders {
            inputs.add(folder, Kind::ClientFolder);
            let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            entries.filter(|path| is_client_file(path) && path.is_symlink()).for_each(|link| inputs.add_path(&link));
        }
        for folder in gaps.missing_folders() {
            let folder = folder.to_string_lossy().replace('\\', "/");
            inputs.add(&choices.folder.clone().unwrap_or_default().join(folder), Kind::ClientFolder);
        }
        for folder in choices.folder.iter().flat_map(|shard| settings_folders(shard)) {
            inputs.add(&folder, Kind::SettingsFolder);
        }
        if let CorrectionsChoice::File(path) = &choices.corrections {
            inputs.add_path(path);
        }
        if let Some((_, Source::File(path))) = &choices.client_version {
            inputs.add_path(path);
        }
        inputs
    }

    /// Adds a file, or a folder of world data.
    pub fn add_path(&mut self, path: &Path) {
        self.add(path, if path.is_dir() { Kind::DataFolder } else { Kind::File });
    }

    fn add(&mut self, path: &Path, kind: Kind) {
        // Events name a file by the real path of its folder.
        let absolute = std::path::absolute(path).unwrap_or(path.into());
        let own = absolute.parent().zip(absolute.file_name());
        let own = own.and_then(|(folder, name)| Some(folder.canonicalize().ok()?.join(name)));
        own.into_iter().chain(path.canonicalize()).for_each(|name| kind.add_to(&mut self.real, name));
        kind.add_to(&mut self.given, absolute);
    }

    pub(super) fn extend(&mut self, more: Self) {
        self.given.extend(more.given);
        self.real.extend(more.real);
    }

    /// Looks at every input, and at what counts in each folder.
    pub(super) fn marks(&self) -> Marks {
        let mut paths: BTreeSet<_> = self.given.keys().cloned().collect();
        for (folder, &kind) in self.given.iter().filter(|&(_, &kind)| kind != Kind::File) {
            let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            paths.extend(entries.filter(|path| kind.has_file(path) || kind.has_folder(path)));
        }
        paths.into_iter().filter_map(|path| Mark::of(&path).map(|mark| (path, mark))).collect()
    }

    /// Each folder, and the folder around each input, which tells when that is removed or replaced.
    pub(super) fn folders_to_watch(&self) -> BTreeSet<PathBuf> {
        let around = self.real.keys().filter_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()));
        around.chain(self.real.keys().map(PathBuf::as_path).filter(|path| path.is_dir())).map(Into::into).collect()
    }

    pub(super) fn is_changed_by(&self, event: EventKind, path: &Path) -> bool {
        let comes_or_goes =
            matches!(event, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let folder = path.parent().and_then(|folder| self.real.get(folder));
        let is_member = folder.is_some_and(|kind| kind.has_file(path) || (comes_or_goes && kind.has_folder(path)));
        is_member
            || matches!(self.real.get(path), Some(Kind::File))
            || (comes_or_goes && self.real.keys().any(|input| input.starts_with(path)))
    }
}
