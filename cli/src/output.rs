//! Files that a command writes besides bakes.

use std::{
    fs::File,
    io::{self, Read, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use swb_files::{Target, decode_text};
use swb_shard::{MapId, RecordedLine, Recorder, Request};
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

fn cannot_write(path: &Path, option: &str) -> String {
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

/// The file that `--record` adds searches to.
pub struct RecordFile {
    path: PathBuf,
    file: File,
    recorder: Recorder,
    /// The file's last line has no line ending yet.
    lacks_line_end: bool,
}

impl RecordFile {
    /// Opens a recording for more lines, but no other kind of file.
    pub fn open(path: &Path) -> Result<Self> {
        let cannot_write = || cannot_write(path, "--record");
        let old = if path.is_file() { read_end(path).with_context(cannot_write)? } else { Vec::new() };
        let last = old.trim_ascii_end().rsplit(|&byte| byte == b'\n').next().unwrap_or_default();
        // Only UTF-16 has zero bytes, and lines of UTF-8 must not be added to that.
        let is_search =
            || !last.contains(&0) && matches!(RecordedLine::parse(&decode_text(last)), RecordedLine::Search(_));
        ensure!(
            last.is_empty() || is_search(),
            "{}: exists and is not a recording in UTF-8 that ends with a whole line; choose another name",
            path.display()
        );
        let file = File::options().append(true).create(true).open(path).with_context(cannot_write)?;
        let lacks_line_end = old.last().is_some_and(|&byte| byte != b'\n');
        Ok(Self { path: path.into(), file, recorder: Recorder::new(), lacks_line_end })
    }

    /// Adds a whole line or nothing, so that a full disk leaves a file that can be replayed and added to.
    pub fn add(&mut self, map: MapId, request: &Request) -> Result<()> {
        let mut line = Vec::from_iter(self.lacks_line_end.then_some(b'\n'));
        self.recorder.record(&mut line, map, request)?;
        let before = self.file.metadata().ok().filter(std::fs::Metadata::is_file);
        let written = self.file.write_all(&line);
        if let (Err(_), Some(before)) = (&written, before) {
            // Windows does not let a file that was opened for appending be cut. If this fails too, the first error is
            // still the one to report.
            let _ = File::options().write(true).open(&self.path).and_then(|file| file.set_len(before.len()));
        }
        self.lacks_line_end &= written.is_err();
        written.with_context(|| cannot_write(&self.path, "--record"))
    }
}

/// Enough of a file's end to hold all of its last line that is not blank, unless that is far too long for a search.
fn read_end(path: &Path) -> io::Result<Vec<u8>> {
    const MAX_BYTES: u64 = 1 << 20;
    let (mut file, mut end) = (File::open(path)?, Vec::new());
    file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(MAX_BYTES)))?;
    file.read_to_end(&mut end)?;
    if end.len() as u64 == MAX_BYTES && !end.trim_ascii_end().contains(&b'\n') {
        return Err(io::Error::other("its last line is too long for a recording"));
    }
    Ok(end)
}
