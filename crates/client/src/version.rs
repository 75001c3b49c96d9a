//! A client's version, which decides whether the server applies patches.

use std::{fmt, str::FromStr};

/// A version such as `7.0.102.3`, or `4.0.11c` in the old style.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct ClientVersion([u32; 4]);

impl ClientVersion {
    /// A version from its four numbers. The enhanced client adds 60 to the first, which is taken off again.
    pub const fn new(major: u32, minor: u32, revision: u32, patch: u32) -> Self {
        Self([if major >= 67 { major - 60 } else { major }, minor, revision, patch])
    }
}

/// Text that is not a client version.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[error("not a client version: write one such as 7.0.102.3 or 4.0.11c")]
pub struct MalformedVersion;

impl FromStr for ClientVersion {
    type Err = MalformedVersion;

    fn from_str(text: &str) -> Result<Self, MalformedVersion> {
        let text = text.trim().to_ascii_lowercase();
        let numbers = text.strip_suffix(|last: char| last.is_ascii_lowercase()).unwrap_or(&text);
        let letter = text.as_bytes().get(numbers.len()).map(|letter| u32::from(letter - b'a') + 1);
        let numbers: Result<Vec<u32>, _> = numbers.split('.').map(|number| number.trim().parse()).collect();
        match (numbers.as_deref(), letter) {
            (Ok(&[major, minor, revision, patch]), None) => Ok(Self::new(major, minor, revision, patch)),
            (Ok(&[major, minor, revision]), _) => Ok(Self::new(major, minor, revision, letter.unwrap_or(0))),
            _ => Err(MalformedVersion),
        }
    }
}

impl fmt::Display for ClientVersion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [major, minor, revision, patch] = self.0;
        write!(f, "{major}.{minor}.{revision}.{patch}")
    }
}

#[cfg(test)]
mod tests {
    use super::ClientVersion;

    #[test]
    fn reads_new_old_and_enhanced_versions() {
        for (text, meaning) in [("7.0.102.3", "7.0.102.3"), ("4.0.11c", "4.0.11.3"), (" 67.0.9 ", "7.0.9.0")] {
            assert_eq!(text.parse::<ClientVersion>().unwrap().to_string(), meaning);
        }
        for text in ["", "seven", "7", "7.0.1.2c", "7.0.1.2.3", "7..1.2", "7.0.é"] {
            assert!(text.parse::<ClientVersion>().is_err(), "{text}");
        }
    }
}
