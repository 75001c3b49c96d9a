//! JSON files as people write them, with errors that give the place.
//!
//! swb's own formats are read by serde, with [`read_json`]. A server's files take several forms for one value, and each
//! thing in them must remember its line, so they are walked a [`Node`] at a time. Neither way builds a tree, so a file
//! cannot take much more memory than its own size.

use std::{
    fmt::{self, Display},
    iter::from_fn,
    path::{Path, PathBuf},
};

use serde::{
    Deserialize, Deserializer as _,
    de::{DeserializeOwned, IgnoredAny, Visitor},
};
use serde_json::{Deserializer, value::RawValue};

use crate::{
    error::{FileError, FileProblem, abridged},
    notice::Notice,
    text::read_text,
    values::Whole,
};

/// Reads a JSON file of up to 16 MiB that may have comments and trailing commas, in UTF-8 or UTF-16. An error names the
/// member, such as `items[3].id`, and its line and column.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, FileError> {
    parse_json(path, read_text(path)?)
}

/// [`read_json`] for text that is at hand. Errors name `path`.
pub fn parse_json<T: DeserializeOwned>(path: &Path, text: String) -> Result<T, FileError> {
    JsonFile::unchecked(path, text)?.root().parse()
}

/// The parser's message with another `place`, cut to a length that can be read, and marked where the fault is in JSON's
/// own grammar.
pub fn explain_json_error(error: &serde_json::Error, place: &str) -> String {
    let (message, own_place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    let message = abridged(&format!("{} at {place}", message.strip_suffix(&own_place).unwrap_or(&message)));
    if error.is_data() {
        message
    } else if message.starts_with("invalid escape") {
        format!("not valid JSON: {message} (in a Windows path, write each backslash twice)")
    } else {
        format!("not valid JSON: {message}")
    }
}

/// A file in any form that [`read_json`] takes, whose grammar is sound.
pub struct JsonFile {
    path: PathBuf,
    /// Plain JSON, with everything on the line and in the column where it was.
    json: String,
    /// The offset of every line break.
    breaks: Vec<u32>,
    has_comments: bool,
}

impl JsonFile {
    /// Reads a file, and checks its grammar.
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let file = Self::unchecked(path, read_text(path)?)?;
        let root = file.root();
        let Err(error) = serde_json::from_str::<IgnoredAny>(root.raw()) else { return Ok(file) };
        let at = root.offset_of(&error);
        Err(file.error(&root.member_before(at), &explain_json_error(&error, &file.place(at))))
    }

    fn unchecked(path: &Path, text: String) -> Result<Self, FileError> {
        let mut json = text.as_bytes().to_vec();
        // The parser finds the same fault later, and gives its place.
        let _ = json_strip_comments::strip_slice(&mut json);
        // A comment's line breaks are blanked with it, and the line numbers need them.
        let breaks: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at as u32).collect();
        for &at in &breaks {
            json[at as usize] = b'\n';
        }
        let has_comments = text.bytes().zip(&json).any(|(written, &kept)| written != kept && written != b',');
        let file = Self { path: path.into(), json: String::from_utf8(json).unwrap_or(text), breaks, has_comments };
        if file.root().is_absent() { Err(file.error("", "it is empty")) } else { Ok(file) }
    }

    /// Whether it has comments, which a program that writes the file again would lose.
    pub fn has_comments(&self) -> bool {
        self.has_comments
    }

    /// The whole content.
    pub fn root(&self) -> Node<'_> {
        self.entry(self.json.trim_ascii_start())
    }

    /// A value by its text, which must be a part of this file, as that of a borrowed [`RawValue`] is.
    pub fn entry<'a>(&'a self, text: &'a str) -> Node<'a> {
        let start = (text.as_ptr().addr() - self.json.as_ptr().addr()) as u32;
        Node { file: self, start, end: start + text.len() as u32, entry: start }
    }

    fn breaks_before(&self, offset: usize) -> &[u32] {
        &self.breaks[..self.breaks.partition_point(|&at| (at as usize) < offset)]
    }

    /// The line and the column of the byte before an offset.
    fn place(&self, offset: usize) -> String {
        let breaks = self.breaks_before(offset);
        format!("line {} column {}", breaks.len() + 1, offset - breaks.last().map_or(0, |&at| at as usize + 1))
    }

    fn error(&self, member: &str, message: &str) -> FileError {
        let colon = if member.is_empty() { "" } else { ": " };
        FileProblem::Content(format!("{}{colon}{message}; correct the file", abridged(member))).in_file(&self.path)
    }
}

/// A value of a [`JsonFile`] that has not been parsed yet, or a member that is absent.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    file: &'a JsonFile,
    start: u32,
    end: u32,
    /// The start of the entry that it is in. An error names the members from there on.
    entry: u32,
}

impl<'a> Node<'a> {
    /// Its JSON.
    pub fn raw(self) -> &'a str {
        &self.file.json[self.start as usize..self.end as usize]
    }

    /// The line on which it begins, from 1.
    pub fn line(self) -> u32 {
        self.file.breaks_before(self.start as usize).len() as u32 + 1
    }

    /// Whether it is a member that its object does not have.
    pub fn is_absent(self) -> bool {
        self.start == self.end
    }

    /// `None` if it is absent or `null`.
    pub fn given(self) -> Option<Self> {
        (!matches!(self.raw(), "" | "null")).then_some(self)
    }

    /// Whether it is in `[ ]`.
    pub fn is_list(self) -> bool {
        self.raw().starts_with('[')
    }

    /// Whether it is in `{ }`.
    pub fn is_object(self) -> bool {
        self.raw().starts_with('{')
    }

    /// `None` unless it is text in quotes.
    pub fn text(self) -> Option<String> {
        self.raw().starts_with('"').then(|| serde_json::from_str(self.raw()).ok())?
    }

    /// Has serde parse it.
    pub fn parse<T: Deserialize<'a>>(self) -> Result<T, FileError> {
        let (mut parser, mut track) = (Deserializer::from_str(self.raw()), serde_path_to_error::Track::new());
        let parsed = T::deserialize(serde_path_to_error::Deserializer::new(&mut parser, &mut track));
        parsed
            .and_then(|value| parser.end().map(|()| value))
            .map_err(|error| self.refused(&track.path().to_string(), &error))
    }

    /// [`Node::parse`], or the default if it is absent.
    pub fn or_default<T: Deserialize<'a> + Default>(self) -> Result<T, FileError> {
        if self.is_absent() { Ok(T::default()) } else { self.parse() }
    }

    /// A whole number, or 0 if it is absent.
    pub fn number(self) -> Result<i32, FileError> {
        self.or_default().map(|Whole(number)| number)
    }

    /// The values of a list.
    pub fn list(self) -> Result<impl Iterator<Item = Self>, FileError> {
        if self.is_list() { Ok(self.parts()) } else { Err(self.wrong_type("a list, in [ ]")) }
    }

    /// The values of a list, each as an entry of its own. A list that is absent or `null` has none.
    pub fn entries(self) -> Result<Vec<Self>, FileError> {
        let Some(list) = self.given() else { return Ok(Vec::new()) };
        Ok(list.list()?.map(|node| Self { entry: node.start, ..node }).collect())
    }

    /// The keys and the values of an object. Anything else has none.
    pub fn members(self) -> impl Iterator<Item = (String, Self)> {
        let mut parts = self.parts().take_while(move |_| self.is_object());
        from_fn(move || Some((parts.next()?.text().unwrap_or_default(), parts.next()?)))
    }

    /// The values of an object's keys, found as a .NET program finds them: the last of a repeated key stands, and any
    /// other key is passed over. One that differs only in letter case brings a notice.
    pub fn object<const N: usize>(
        self,
        expected: &str,
        keys: [&str; N],
        notices: &mut Vec<Notice>,
    ) -> Result<[Self; N], FileError> {
        if !self.is_object() {
            return Err(self.wrong_type(expected));
        }
        let (mut values, mut is_noticed) = ([Self { end: self.start, ..self }; N], [false; N]);
        for (found, value) in self.members() {
            let Some(number) = keys.iter().position(|key| key.eq_ignore_ascii_case(&found)) else { continue };
            let key = keys[number];
            if key == found {
                values[number] = value;
            } else if !std::mem::replace(&mut is_noticed[number], true) {
                let text =
                    format!("the server passes over {found:?}, since letter case counts in a key; write {key:?}");
                notices.push(Notice::warning(text).about(&self.file.path));
            }
        }
        Ok(values)
    }

    /// An error in this value.
    pub fn fault(self, message: impl Display) -> FileError {
        self.fault_at(self.raw().trim_ascii_end(), &message)
    }

    /// An error in the key that this object has for one of its values.
    pub fn fault_in_key(self, value: Self, message: impl Display) -> FileError {
        self.fault_at(Self { end: value.start, ..self }.raw().trim_end_matches([':', ' ', '\t', '\n']), &message)
    }

    /// The error for a value that is not of the form that was expected.
    pub fn wrong_type(self, expected: &str) -> FileError {
        let Err(error) = Deserializer::from_str(self.raw()).deserialize_any(Expected(expected));
        self.refused(".", &error)
    }

    /// The values of a list, or the keys and the values of an object. One that is not whole runs to the end.
    fn parts(self) -> impl Iterator<Item = Self> {
        let mut rest = self.raw().strip_prefix(['[', '{']).unwrap_or_default();
        from_fn(move || {
            rest = rest.trim_start_matches([',', ':', ' ', '\t', '\n']);
            if rest.is_empty() || rest.starts_with([']', '}']) {
                return None;
            }
            let text = <&RawValue>::deserialize(&mut Deserializer::from_str(rest)).map_or(rest, RawValue::get);
            rest = &rest[text.len()..];
            Some(Self { entry: self.entry, ..self.file.entry(text) })
        })
    }

    /// The name, such as `location[1]`, of the member of this value's entry that holds the byte before an offset.
    /// It stops at a list in a list, since a row of numbers would tell a reader nothing.
    fn member_before(self, offset: usize) -> String {
        const MAX_DEPTH: usize = 8;
        let end = self.file.json.floor_char_boundary(offset) as u32;
        let (mut name, mut node) = (String::new(), Self { start: self.entry, end, ..self });
        for _ in 0..MAX_DEPTH {
            let last_two = node.parts().enumerate().fold((None, None), |(_, last), next| (last, Some(next)));
            match last_two {
                (_, Some((number, last))) if last.end == end && node.is_list() && !last.is_list() => {
                    (name, node) = (format!("{name}[{number}]"), last);
                }
                (Some((_, key)), Some((number, last))) if last.end == end && node.is_object() && number % 2 == 1 => {
                    (name, node) = (joined(&name, &key.text().unwrap_or_default()), last);
                }
                // A key that has its colon, and no value.
                (_, Some((number, key))) if node.is_object() && number % 2 == 0 => {
                    let has_colon = Self { start: key.end, ..node }.raw().contains(':');
                    return if has_colon { joined(&name, &key.text().unwrap_or_default()) } else { name };
                }
                _ => break,
            }
        }
        name
    }

    /// Where in the file the parser was when it refused this value.
    fn offset_of(self, error: &serde_json::Error) -> usize {
        let lines = self.raw().split_inclusive('\n').take(error.line().saturating_sub(1));
        self.start as usize + lines.map(str::len).sum::<usize>() + error.column()
    }

    /// `inner` is the faulty member within this value, as `serde_path_to_error` writes it.
    fn refused(self, inner: &str, error: &serde_json::Error) -> FileError {
        let own = self.member_before(self.start as usize + 1);
        let member = if matches!(inner, "." | "?") { own } else { joined(&own, inner) };
        self.file.error(&member, &explain_json_error(error, &self.file.place(self.offset_of(error))))
    }

    /// An error whose place is the end of `before`, a part of this value from its start.
    fn fault_at(self, before: &str, message: &dyn Display) -> FileError {
        let (start, file) = (self.start as usize, self.file);
        file.error(
            &self.member_before(start + 1),
            &abridged(&format!("{message} at {}", file.place(start + before.len()))),
        )
    }
}

fn joined(outer: &str, inner: &str) -> String {
    if outer.is_empty() || inner.starts_with('[') { format!("{outer}{inner}") } else { format!("{outer}.{inner}") }
}

/// Takes no value, so that serde says what it found and what was expected.
struct Expected<'a>(&'a str);

impl Visitor<'_> for Expected<'_> {
    type Value = std::convert::Infallible;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.0)
    }
}
