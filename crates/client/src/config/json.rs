//! JSON files as people write them, with errors that give the place.

use std::path::Path;

use serde::de::DeserializeOwned;
use serde_path_to_error::Track;

use crate::{Access, Error, Problem, config::decode_text, error::shortened, file::File};

const MAX_BYTES: u64 = 16 << 20;

/// Reads a JSON file of up to 16 MiB that may have comments and trailing commas, in any encoding that [`decode_text`]
/// knows. An error names the member, such as `items[3].id`, and its line and column.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    parse(&without_comments(&read_text(path)?)).map_err(|message| Problem::Text(message).in_file(path))
}

/// Reads a text file of up to 16 MiB, in any encoding that [`decode_text`] knows. Every line comes back ending in `\n`.
pub fn read_text(path: &Path) -> Result<String, Error> {
    let text = decode_text(&File::open(path, Access::Read, MAX_BYTES)?);
    Ok(text.replace("\r\n", "\n").replace('\r', "\n") + "\n")
}

/// Plain JSON, with everything on the line and in the column where it was.
pub(super) fn without_comments(text: &str) -> Vec<u8> {
    let mut json = text.as_bytes().to_vec();
    // The parser finds the same fault later, and gives its place.
    let _ = json_strip_comments::strip_slice(&mut json);
    // A comment's line breaks are blanked with it, and the line numbers in errors need them.
    memchr::memchr_iter(b'\n', text.as_bytes()).for_each(|at| json[at] = b'\n');
    json
}

pub(super) fn parse<T: DeserializeOwned>(json: &[u8]) -> Result<T, String> {
    if json.trim_ascii().is_empty() {
        return Err("it is empty".into());
    }
    let (mut parser, mut track) = (serde_json::Deserializer::from_slice(json), Track::new());
    let parsed = T::deserialize(serde_path_to_error::Deserializer::new(&mut parser, &mut track));
    parsed.and_then(|value| parser.end().map(|()| value)).map_err(|error| match track.path().to_string().as_str() {
        "." | "?" => explain_json_error(&error),
        member => format!("{}: {}", shortened(member), explain_json_error(&error)),
    })
}

/// The parser's message, cut to a length that can be read, and marked where the fault is in JSON's own grammar.
pub fn explain_json_error(error: &serde_json::Error) -> String {
    let message = shortened(&error.to_string());
    if error.is_data() {
        message
    } else if message.starts_with("invalid escape") {
        format!("not valid JSON: {message} (in a Windows path, write each backslash twice)")
    } else {
        format!("not valid JSON: {message}")
    }
}
