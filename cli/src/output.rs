//! Files that a command writes besides bakes.

use std::{
    fs::File,
    io::{Read, Write},
    path::Path,
};

use anyhow::{Context, Result, ensure};
use swb_files::Target;
use swb_view::Canvas;

/// A file may be replaced only if it begins as an earlier output of that kind does, which no input can.
pub fn check_replaceable(path: &Path, is_own: impl Fn(&[u8]) -> bool, option: &str) -> Result<()> {
    let (name, mut found) = (path.display(), Vec::new());
    ensure!(
        folder_of(path).is_dir() && !path.is_dir() && path != Path::new("-"),
        "{name}: cannot be written; give {option} a file in a folder that exists"
    );
    if path.is_file() {
        let read = File::open(path).and_then(|old| old.take(4096).read_to_end(&mut found));
        read.with_context(|| cannot_write(path, option))?;
    }
    ensure!(found.is_empty() || is_own(&found), "{name}: exists, and is not what {option} writes; choose another name");
    Ok(())
}

/// Whatever happens, the file holds either its old content or the new.
pub fn replace(path: &Path, content: &[u8]) -> Result<()> {
    let mut draft = Target::new(path).begin(|| ())?;
    draft.write(|mut file| file.write_all(content))?;
    Ok(draft.commit()?)
}

/// Replaces a picture, but no other kind of file.
pub fn save_picture(path: &Path, picture: &Canvas) -> Result<()> {
    check_replaceable(path, |start| start.iter().zip(b"\x89PNG").all(|(found, own)| found == own), "--png")?;
    replace(path, &picture.png()?)
}

pub fn cannot_write(path: &Path, option: &str) -> String {
    format!("{}: cannot be written; choose another {option}", path.display())
}

/// Neither need exist yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    let resolve = |path: &Path| {
        path.canonicalize().ok().or_else(|| Some(folder_of(path).canonicalize().ok()?.join(path.file_name()?)))
    };
    resolve(one).is_some_and(|one| Some(one) == resolve(other))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
