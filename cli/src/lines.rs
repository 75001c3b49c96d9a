//! Reads lines of text as editors and shells write them: UTF-8 or UTF-16, with any line ending.

use std::io::{self, BufRead, BufReader, Read};

use swb_client::config::decode_text;

const MAX_LINE_BYTES: usize = 64 << 10;

/// UTF-16 is decoded whole.
const MAX_UTF16_BYTES: u64 = 256 << 20;

pub struct Lines {
    input: BufReader<Box<dyn Read>>,
    line: Vec<u8>,
    after_return: bool,
    /// Of the line last read, from 1.
    pub number: u64,
}

impl Lines {
    pub fn new(input: impl Read + 'static) -> io::Result<Self> {
        let mut input = BufReader::new(Box::new(input) as Box<dyn Read>);
        if matches!(input.fill_buf()?, [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] | [1..=0xFF, 0, ..] | [0, 1..=0xFF, ..]) {
            let mut bytes = Vec::new();
            if input.take(MAX_UTF16_BYTES + 1).read_to_end(&mut bytes)? as u64 > MAX_UTF16_BYTES {
                return Err(io::Error::other("it is more than 256 MiB of UTF-16; save it as UTF-8"));
            }
            input = BufReader::new(Box::new(io::Cursor::new(decode_text(&bytes))));
        }
        Ok(Self { input, line: Vec::new(), after_return: false, number: 0 })
    }

    /// Whether the next line is at hand, so that reading it will not wait.
    pub fn has_line_ready(&self) -> bool {
        self.input.buffer().iter().skip(1).any(|&byte| byte == b'\n')
    }

    /// The next line, without white space or a byte-order mark at its ends.
    pub fn read(&mut self) -> io::Result<Option<String>> {
        self.line.clear();
        self.number += 1;
        loop {
            let Some(&byte) = self.input.fill_buf()?.first() else {
                if self.line.is_empty() {
                    return Ok(None);
                }
                break;
            };
            self.input.consume(1);
            match (byte, std::mem::replace(&mut self.after_return, byte == b'\r')) {
                (b'\n', true) => {}
                (b'\n' | b'\r', _) => break,
                _ if self.line.len() == MAX_LINE_BYTES => {
                    return Err(io::Error::other("it is longer than 64 KiB; check that this is the right file"));
                }
                _ => self.line.push(byte),
            }
        }
        let text = String::from_utf8_lossy(&self.line);
        Ok(Some(text.trim_matches(|it: char| it.is_whitespace() || it == '\u{FEFF}').into()))
    }
}
