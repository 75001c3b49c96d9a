//! A snapshot's lines, plain or gzipped, within the limits on its size.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use flate2::bufread::MultiGzDecoder;
use swb_files::{FileError, FileProblem, Lines};

const MAX_BYTES: u64 = 512 << 20;
const MAX_LINES: u32 = 3_000_000;
/// The longest lines are those of custom houses, with about 20 bytes for each part.
const MAX_LINE_BYTES: usize = 4 << 20;

const GZIP_START: [u8; 2] = [0x1F, 0x8B];
const BUFFER_BYTES: usize = 64 << 10;

pub(super) const REMEDY: &str = "take a new snapshot";

pub(super) struct Input<'a> {
    pub path: &'a Path,
    lines: Lines,
    /// The line that was last read, from 1.
    pub number: u32,
}

/// Fails past the limit, where [`Read::take`] would end as if the file did.
struct Limited<R> {
    input: R,
    left: u64,
}

impl<R: Read> Read for Limited<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.input.read(buffer)?;
        self.left = self.left.checked_sub(count as u64).ok_or(io::ErrorKind::FileTooLarge)?;
        Ok(count)
    }
}

impl<'a> Input<'a> {
    pub fn open(path: &'a Path) -> Result<Self, FileError> {
        Self::open_within(path, MAX_BYTES)
    }

    fn open_within(path: &'a Path, max_bytes: u64) -> Result<Self, FileError> {
        let unreadable = |cause| FileProblem::Io(cause).in_file(path);
        // Opening a pipe could wait for ever, and the first line may be read twice.
        if !fs::metadata(path).map_err(unreadable)?.is_file() {
            return Err(unreadable(io::Error::other("it is not a file")));
        }
        let file = Limited { input: File::open(path).map_err(unreadable)?, left: max_bytes };
        let mut file = BufReader::with_capacity(BUFFER_BYTES, file);
        let lines = if file.fill_buf().map_err(unreadable)?.starts_with(&GZIP_START) {
            Lines::new(BufReader::with_capacity(
                BUFFER_BYTES,
                Limited { input: MultiGzDecoder::new(file), left: max_bytes },
            ))
        } else {
            Lines::new(file)
        };
        let lines = lines.map_err(|cause| error_of(path, 1, cause))?.with_limit(MAX_LINE_BYTES);
        Ok(Self { path, lines, number: 0 })
    }

    /// The next line, which may be blank, with its number.
    #[inline]
    pub fn line(&mut self) -> Result<Option<(u32, &str)>, FileError> {
        let (path, number) = (self.path, self.number + 1);
        let Some(text) = self.lines.read().map_err(|cause| error_of(path, number, cause))? else { return Ok(None) };
        if number > MAX_LINES {
            return Err(past_limit(path, number, &format!("{MAX_LINES} lines")));
        }
        self.number = number;
        Ok(Some((number, text)))
    }

    /// The error of a file that has ended too soon.
    pub fn cut_short(&self) -> FileError {
        error_of(self.path, self.number.max(1), io::ErrorKind::UnexpectedEof.into())
    }
}

pub(super) fn past_limit(path: &Path, line: u32, limit: &str) -> FileError {
    let text = format!("the snapshot is past the limit of {limit}; leave out maps, or things that affect no step");
    let mut error = FileProblem::PastLimit(text).in_file(path);
    error.line = Some(line);
    error
}

fn error_of(path: &Path, line: u32, cause: io::Error) -> FileError {
    let fault = match cause.kind() {
        io::ErrorKind::FileTooLarge => return past_limit(path, line, &format!("{} MiB of text", MAX_BYTES >> 20)),
        io::ErrorKind::UnexpectedEof => format!("the snapshot is cut short here; {REMEDY}"),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => {
            format!("the snapshot is damaged by here ({cause}); {REMEDY}")
        }
        io::ErrorKind::Other => cause.to_string(),
        _ => return FileProblem::Io(cause).in_file(path),
    };
    FileError::on_line(path, line, fault)
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use flate2::{Compression, write::GzEncoder};

    use super::*;

    #[test]
    fn the_limit_is_on_the_inflated_size() {
        let mut file = GzEncoder::new(tempfile::NamedTempFile::new().unwrap(), Compression::fast());
        file.write_all(format!("{}\n", "a".repeat(999)).repeat(1000).as_bytes()).unwrap();
        let file = file.finish().unwrap();
        let mut input = Input::open_within(file.path(), 500_000).unwrap();
        let error = (0..1000).find_map(|_| input.line().err()).unwrap();
        assert!(matches!((&error.problem, error.line), (FileProblem::PastLimit(_), Some(400..=501))), "{error}");
    }
}
