//! Text as editors and shells save it. This is the one place where bytes become text.

use std::{
    io::{self, BufRead, BufReader, Read},
    path::Path,
};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE};
use encoding_rs_io::DecodeReaderBytesBuilder;

use crate::{
    error::FileError,
    file::{Access, FileBytes},
};

/// The length of the longest file that [`read_text`] reads.
pub const MAX_TEXT_BYTES: u64 = 16 << 20;
const MAX_LINE_BYTES: usize = 64 << 10;

/// The encoding of text that has no byte-order mark. Every file that is read here begins with an ASCII character, which
/// in UTF-16 has a zero byte beside it.
fn unmarked_encoding(start: &[u8]) -> &'static Encoding {
    match start {
        [1..=0xFF, 0, ..] => UTF_16LE,
        [0, 1..=0xFF, ..] => UTF_16BE,
        _ => UTF_8,
    }
}

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Bytes that are neither become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    unmarked_encoding(bytes).decode(bytes).0.into_owned()
}

/// Reads a text file of up to 16 MiB, in any encoding that [`decode_text`] knows. Every line comes back ending in `\n`.
pub fn read_text(path: &Path) -> Result<String, FileError> {
    let text = decode_text(&FileBytes::open_within(path, Access::COPY, MAX_TEXT_BYTES)?);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n") + "\n")
}

/// Reads text a line at a time, in any encoding that [`decode_text`] knows and with any line ending. It holds one line
/// in memory, however long the input.
pub struct Lines {
    input: BufReader<Box<dyn Read + Send>>,
    line: Vec<u8>,
    /// The last line ended with a carriage return, so a line feed that comes next belongs to it.
    after_return: bool,
    number: u64,
    max_line_bytes: usize,
}

impl Lines {
    /// Waits for the first bytes, which tell the encoding.
    pub fn new(input: impl Read + Send + 'static) -> io::Result<Self> {
        let mut input = BufReader::new(input);
        let encoding = unmarked_encoding(input.fill_buf()?);
        let decoded = DecodeReaderBytesBuilder::new().encoding(Some(encoding)).bom_override(true).build(input);
        Ok(Self {
            input: BufReader::new(Box::new(decoded)),
            line: Vec::new(),
            after_return: false,
            number: 0,
            max_line_bytes: MAX_LINE_BYTES,
        })
    }

    /// Allows lines of another length than 64 KiB.
    pub fn with_limit(self, max_line_bytes: usize) -> Self {
        Self { max_line_bytes, ..self }
    }

    /// The number of the line that was last asked for, from 1.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// Whether the next line is at hand, so that reading it will not wait.
    pub fn has_line_ready(&self) -> bool {
        self.input.buffer().iter().skip(1).any(|&byte| byte == b'\n')
    }

    /// The next line, without white space or a byte-order mark at its ends. One that is too long is an error.
    pub fn read(&mut self) -> io::Result<Option<&str>> {
        self.line.clear();
        self.number += 1;
        if std::mem::take(&mut self.after_return) && self.input.fill_buf()?.starts_with(b"\n") {
            self.input.consume(1);
        }
        loop {
            let at_hand = self.input.fill_buf()?;
            if at_hand.is_empty() && self.line.is_empty() {
                return Ok(None);
            }
            let end = memchr::memchr2(b'\n', b'\r', at_hand);
            let length = end.unwrap_or(at_hand.len());
            if self.line.len() + length > self.max_line_bytes {
                let limit = self.max_line_bytes >> 10;
                return Err(io::Error::other(format!(
                    "it is longer than {limit} KiB; check that this is the right file"
                )));
            }
            self.line.extend_from_slice(&at_hand[..length]);
            self.after_return = at_hand.get(length) == Some(&b'\r');
            let is_whole = end.is_some() || at_hand.is_empty();
            self.input.consume(length + usize::from(end.is_some()));
            if is_whole {
                let text = str::from_utf8(&self.line).map_err(io::Error::other)?;
                return Ok(Some(text.trim_matches(|it: char| it.is_whitespace() || it == '\u{FEFF}')));
            }
        }
    }
}
