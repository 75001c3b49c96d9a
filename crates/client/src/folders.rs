//! Finds files by name, in any letter case, in folders that are searched in order.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::{Error, Notice, Problem};

pub(crate) struct Folders(Vec<Folder>);

struct Folder {
    path: PathBuf,
    names: Vec<String>,
}

impl Folders {
    pub fn list(paths: &[PathBuf]) -> Result<Self, Error> {
        let list = |path: &PathBuf| {
            let names = names_in(path).map_err(|error| Problem::Io(error).in_file(path))?;
            Ok(Folder { path: path.clone(), names })
        };
        paths.iter().map(list).collect::<Result<_, _>>().map(Self)
    }

    /// The file from the first folder that has it. Within a folder the exact name wins.
    pub fn find(&self, name: &str, notices: &mut Vec<Notice>) -> Option<PathBuf> {
        self.0.iter().find_map(|folder| {
            let mut found: Vec<_> = folder.names.iter().filter(|other| other.eq_ignore_ascii_case(name)).collect();
            found.sort_by_key(|other| (*other != name, *other));
            let mut paths = found.into_iter().map(|name| folder.path.join(name)).filter(|path| path.is_file());
            let used = paths.next()?;
            notices.extend(paths.map(|ignored| Notice::SameName { used: used.clone(), ignored }));
            Some(used)
        })
    }

    /// Everything in the folders whose name passes a test.
    #[cfg(feature = "config")]
    pub fn paths_where(&self, passes: fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
        self.0.iter().flat_map(move |Folder { path, names }| {
            names.iter().filter(move |name| passes(name)).map(|name| path.join(name))
        })
    }

    pub fn require(&self, name: &str, notices: &mut Vec<Notice>) -> Result<PathBuf, Error> {
        self.find(name, notices).ok_or_else(|| self.missing(name))
    }

    pub fn missing(&self, name: &str) -> Error {
        Problem::Missing { searched: self.0.iter().map(|folder| folder.path.clone()).collect() }.in_file(name.as_ref())
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string());
    }
    Ok(names)
}
