//! A JSON file that is read an entry at a time, so that each entry can remember its line.

use std::{
    ops::Range,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Deserializer, de::DeserializeOwned};
use serde_json::value::RawValue;

use super::{
    json::{parse, read_text, without_comments},
    members::{AsServer, Members},
};
use crate::{Error, Notice, Problem};

/// A file in any form that [`read_json`](super::read_json) takes. Its values are parsed when they are asked for.
#[derive(Debug)]
pub struct JsonFile {
    path: PathBuf,
    json: Vec<u8>,
    /// The offset of every line break.
    breaks: Vec<u32>,
    has_comments: bool,
}

/// A value of a [`JsonFile`] that has not been parsed yet. Use it as the type of a member or of a list's entries.
#[derive(Debug, Clone, Copy)]
pub struct Span {
    /// Where its text is in memory. The parser tells no offsets, but it lends out the text itself.
    address: usize,
    length: usize,
}

impl Span {
    fn of(text: &[u8]) -> Self {
        Self { address: text.as_ptr().addr(), length: text.len() }
    }
}

impl<'de> Deserialize<'de> for Span {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        <&RawValue>::deserialize(json).map(|value| Self::of(value.get().as_bytes()))
    }
}

impl JsonFile {
    /// Reads a file of up to 16 MiB.
    pub fn read(path: &Path) -> Result<Self, Error> {
        let text = read_text(path)?;
        let json = without_comments(&text);
        let has_comments = text.bytes().zip(&json).any(|(written, &kept)| written != kept && written != b',');
        let breaks = memchr::memchr_iter(b'\n', &json).map(|at| at as u32).collect();
        Ok(Self { path: path.to_owned(), json, breaks, has_comments })
    }

    /// Whether it has comments, which a program that writes the file again would lose.
    pub fn has_comments(&self) -> bool {
        self.has_comments
    }

    /// The whole content.
    pub fn root(&self) -> Span {
        Span::of(&self.json)
    }

    /// The line on which a value of this file begins, from 1.
    pub fn line(&self, span: Span) -> u32 {
        let start = self.range(span).start;
        self.breaks.partition_point(|&at| (at as usize) < start) as u32 + 1
    }

    /// Parses a value of this file. An error has its line and column.
    pub fn value<T: DeserializeOwned>(&self, span: Span) -> Result<T, Error> {
        let range = self.range(span);
        parse(&self.json[range.clone()]).map_err(|message| {
            // The parser counts lines from the start of what it is given, so it is given blanks for all that came before.
            let blank = |&byte: &u8| if byte == b'\n' { byte } else { b' ' };
            let mut in_place: Vec<u8> = self.json[..range.start].iter().map(blank).collect();
            in_place.extend(&self.json[range]);
            Problem::Text(parse::<T>(&in_place).err().unwrap_or(message)).in_file(&self.path)
        })
    }

    /// Parses an object of this file as the server does. A key in another letter case is passed over, with a notice.
    pub fn object<T: Members>(&self, span: Span, notices: &mut Vec<Notice>) -> Result<T, Error> {
        let object: AsServer<T> = self.value(span)?;
        object.warn_of_case(&self.path, notices);
        Ok(object.seen)
    }

    /// A span of another file is empty here.
    fn range(&self, span: Span) -> Range<usize> {
        let start = span.address.checked_sub(self.json.as_ptr().addr());
        start.map(|start| start..start + span.length).filter(|range| range.end <= self.json.len()).unwrap_or_default()
    }
}
