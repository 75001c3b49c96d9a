//! Finds files by name, in any letter case, in folders that are searched in order.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use crate::{
    error::{FileError, FileProblem},
    notice::Notice,
};

/// Folders whose names have been listed.
pub struct Folders(Vec<Folder>);

struct Folder {
    path: PathBuf,
    names: Vec<String>,
}

impl Folders {
    /// Lists the folders, which are to be searched in this order.
    pub fn list(paths: &[PathBuf]) -> Result<Self, FileError> {
        let list = |path: &PathBuf| {
            let names = names_in(path).map_err(|error| FileProblem::Io(error).in_file(path))?;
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
            for ignored in paths {
                let text = format!(
                    "ignored for {}, whose name differs only in letter case; remove one of them",
                    used.display()
                );
                notices.push(Notice::warning(text).about(&ignored));
            }
            Some(used)
        })
    }

    /// Everything in the folders whose name passes a test.
    pub fn paths_where(&self, passes: fn(&str) -> bool) -> impl Iterator<Item = PathBuf> {
        self.0.iter().flat_map(move |Folder { path, names }| {
            names.iter().filter(move |name| passes(name)).map(|name| path.join(name))
        })
    }

    /// [`Folders::find`], for a file that must be there.
    pub fn require(&self, name: &str, notices: &mut Vec<Notice>) -> Result<PathBuf, FileError> {
        self.find(name, notices).ok_or_else(|| self.missing(name))
    }

    /// The error for a file that none of the folders has.
    pub fn missing(&self, name: &str) -> FileError {
        FileProblem::Missing { searched: self.0.iter().map(|folder| folder.path.clone()).collect() }
            .in_file(name.as_ref())
    }
}

fn names_in(folder: &Path) -> io::Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(folder)? {
        names.extend(entry?.file_name().into_string());
    }
    Ok(names)
}
