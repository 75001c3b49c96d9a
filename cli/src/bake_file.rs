//! Finds and opens `.swb` files, and words what is wrong with them.

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, ensure};
use swb_files::{Access, FileBytes};
use swb_format::Reader;
use swb_shard::GraphError;
use swb_view::PictureError;

pub type BakeReader = Reader<FileBytes>;

/// The outer error is a file that cannot be read; the inner one, a file that is no sound bake.
#[allow(unsafe_code)]
pub fn try_open(path: &Path) -> Result<Result<BakeReader, swb_format::FormatError>> {
    ensure!(!path.is_dir(), "{}: is a folder; name a .swb file", path.display());
    // SAFETY: a new bake takes the old one's name and leaves its bytes alone. If the server rewrites one in place, the
    // program ends with a message (see `signals`) or finds the file damaged.
    Ok(Reader::new(FileBytes::open(path, unsafe { Access::mapped() })?))
}

pub fn in_file(path: &Path, problem: impl std::fmt::Display) -> anyhow::Error {
    anyhow!("{}: {problem}", path.display())
}

/// An error in drawing a bake, with the bake's name unless it is about the picture's size.
pub fn in_picture_of(path: &Path, error: PictureError) -> anyhow::Error {
    match error {
        PictureError::Graph(GraphError::Damaged(damage)) | PictureError::Damaged(damage) => in_file(path, damage),
        PictureError::Graph(error) => in_file(path, error),
        error => error.into(),
    }
}

/// A file as it is, and a folder as the bakes in it, in order of map.
pub fn expand(path: &Path) -> Result<Vec<PathBuf>> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let entries = fs::read_dir(path).and_then(|entries| entries.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> = entries.with_context(|| format!("{}: cannot be listed", path.display()))?;
    files.retain(|file| {
        file.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("swb")) && file.is_file()
    });
    files.sort_by_key(|file| (file.as_os_str().len(), file.clone()));
    ensure!(!files.is_empty(), "{}: holds no .swb file; name another folder, or run `swb bake`", path.display());
    Ok(files)
}
