//! A client's version, which decides whether the server applies patches.

use std::{fmt, str::FromStr};

/// A version such as `7.0.102.3`, or `4.0.11c` in the old style.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Default)]
pub struct ClientVersion([i64; 4]);

impl ClientVersion {
    /// A version from its four numbers. The enhanced client adds 60 to the first, which is taken off again.
    pub const fn new(major: u32, minor: u32, revision: u32, patch: u32) -> Self {
        Self::from_numbers([major as i64, minor as i64, revision as i64, patch as i64])
    }

    const fn from_numbers([major, minor, revision, patch]: [i64; 4]) -> Self {
        Self([if major >= 67 { major - 60 } else { major }, minor, revision, patch])
    }

    /// The version that the server makes of any text, and whether it found all of the first three numbers.
    ///
    /// It reads the text before the first dot, the text up to the second, and the digits after that. Each that is not a
    /// number counts as 0, and so does everything in a text with fewer than two dots.
    pub fn as_server_reads(text: &str) -> (Self, bool) {
        let text = text.to_ascii_lowercase();
        let [major, minor, rest] = text.splitn(3, '.').collect::<Vec<_>>()[..] else { return (Self::default(), false) };
        let revision = &rest[..rest.bytes().take_while(u8::is_ascii_digit).count()];
        let number = |text: &str| match text.strip_prefix("0x") {
            Some(digits) => u32::from_str_radix(digits.trim_ascii(), 16).ok().map(u32::cast_signed),
            None => text.trim_ascii().parse::<i32>().ok(),
        };
        let numbers = [major, minor, revision].map(number);
        let [major, minor, revision] = numbers.map(|number| number.unwrap_or(0).into());
        // The fourth number decides no setting, and is kept only to be shown.
        let patch =
            text.split_whitespace().next().and_then(|word| word.parse().ok()).map_or(0, |Self([.., patch])| patch);
        (Self::from_numbers([major, minor, revision, patch]), numbers.iter().all(Option::is_some))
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

    #[test]
    fn the_server_makes_a_version_of_any_text() {
        for (text, meaning, is_whole) in [
            ("7.0.15.1 (Patch 2)", "7.0.15.1", true),
            ("7.0.15-beta", "7.0.15.0", true),
            (" 67. 0 .9.2", "7.0.9.0", true),
            ("0X7.0.9", "7.0.9.0", true),
            ("v7.0.15.1", "0.0.15.0", false),
            ("7.0. 9", "7.0.0.0", false),
            ("7..9", "7.0.9.0", false),
            ("7.0.99999999999", "7.0.0.0", false),
            ("7.0", "0.0.0.0", false),
            ("7,0,15,1", "0.0.0.0", false),
        ] {
            let (version, found_all) = ClientVersion::as_server_reads(text);
            assert_eq!((version.to_string().as_str(), found_all), (meaning, is_whole), "{text}");
        }
    }
}
