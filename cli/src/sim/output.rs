//! Files that a run writes.

use std::{fs::File, io::Read, path::Path};

use anyhow::{Context, Result, ensure};

/// A file may be replaced only if it begins as an earlier output of that kind does, which no input can.
pub fn check_replaceable(path: &Path, start: &str, option: &str) -> Result<()> {
    let (name, mut found) = (path.display(), Vec::new());
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    ensure!(
        folder.is_dir() && !path.is_dir(),
        "{name}: cannot be written; give {option} a file in a folder that exists"
    );
    if path.is_file() {
        let read = File::open(path).and_then(|old| old.take(start.len() as u64).read_to_end(&mut found));
        read.with_context(|| cannot_write(path, option))?;
    }
    ensure!(
        found.is_empty() || found == start.as_bytes(),
        "{name}: exists, and is not what {option} writes; choose another name"
    );
    Ok(())
}

pub fn cannot_write(path: &Path, option: &str) -> String {
    format!("{}: cannot be written; choose another {option}", path.display())
}
