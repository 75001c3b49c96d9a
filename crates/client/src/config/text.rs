//! Text as editors save it.

use std::path::Path;

use serde::de::DeserializeOwned;

use crate::{Access, Error, Problem, file::File};

const MAX_BYTES: u64 = 16 << 20;

/// Decodes UTF-8 or UTF-16, with or without a byte-order mark. Bytes that are neither become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> String {
    let utf16 = |bytes: &[u8], unit: fn([u8; 2]) -> u16| {
        let units = bytes.as_chunks().0.iter().map(|&pair| unit(pair));
        char::decode_utf16(units).map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER)).collect()
    };
    match bytes {
        [0xFF, 0xFE, rest @ ..] | rest @ [1..=0xFF, 0, ..] => utf16(rest, u16::from_le_bytes),
        [0xFE, 0xFF, rest @ ..] | rest @ [0, 1..=0xFF, ..] => utf16(rest, u16::from_be_bytes),
        [0xEF, 0xBB, 0xBF, rest @ ..] | rest => String::from_utf8_lossy(rest).into_owned(),
    }
}

/// Reads a JSON file that may have comments and trailing commas, in any encoding that [`decode_text`] knows.
pub fn read_json<T: DeserializeOwned>(path: &Path) -> Result<T, Error> {
    let file = File::open(path, Access::Read, MAX_BYTES)?;
    // With a lone CR for a line ending, a comment would swallow the rest of the file.
    let text = decode_text(&file).replace("\r\n", "\n").replace('\r', "\n") + "\n";
    let mut json = text.clone().into_bytes();
    // The parser below finds the same fault, and gives its place.
    let _ = json_strip_comments::strip_slice(&mut json);
    // A comment's line breaks are blanked with it, and the line numbers in errors need them.
    memchr::memchr_iter(b'\n', text.as_bytes()).for_each(|at| json[at] = b'\n');
    if json.trim_ascii().is_empty() {
        return Err(file.error(Problem::Text("it is empty".into())));
    }
    serde_json::from_slice(&json).map_err(|error| {
        // The parser reports a word of the wrong shape as a fault of syntax.
        let is_misshapen = !error.is_data() && serde_json::from_slice::<serde_json::Value>(&json).is_ok();
        file.error(Problem::Text(if is_misshapen {
            let (line, column) = (error.line(), error.column());
            format!("expected one word in quotes, or one {{\"word\": value}}, at line {line} column {column}")
        } else {
            explain_json_error(&error)
        }))
    })
}

/// The parser's message, for someone who knows neither JSON's grammar nor Rust's types.
pub fn explain_json_error(error: &serde_json::Error) -> String {
    let message = error
        .to_string()
        .replace(
            "invalid type: unit variant, expected newtype variant",
            "this word needs a value: write {\"word\": value}",
        )
        .replace("expected unit", "expected no value: write the word alone, in quotes,");
    if error.is_data() {
        let types = [
            ("i64", ""),
            ("i32", ""),
            ("u64", " of 0 or more"),
            ("u32", " of 0 or more"),
            ("usize", " of 0 or more"),
            ("i16", " from -32768 to 32767"),
            ("u16", " from 0 to 65535"),
            ("i8", " from -128 to 127"),
            ("u8", " from 0 to 255"),
        ];
        types.into_iter().fold(message.replace("expected f64", "expected a number"), |message, (name, range)| {
            message.replace(&format!("expected {name}"), &format!("expected a whole number{range}"))
        })
    } else if message.starts_with("invalid escape") {
        format!("not valid JSON: {message} (in a Windows path, write each backslash twice)")
    } else {
        format!("not valid JSON: {message}")
    }
}
