//! Values of a spawner that are text of a fixed form. For one that is not, the server refuses the whole file.

use std::fmt;

use serde::{
    Deserialize, Deserializer,
    de::{self, Unexpected, Visitor},
};

use crate::world_data::reader::shortened;

/// Takes the text that passes a test.
struct Text {
    expected: &'static str,
    is_valid: fn(&str) -> bool,
    takes_numbers: bool,
}

impl Visitor<'_> for Text {
    type Value = String;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.expected)
    }

    fn visit_str<E: de::Error>(self, text: &str) -> Result<String, E> {
        if (self.is_valid)(text) {
            Ok(text.into())
        } else {
            Err(E::invalid_value(Unexpected::Str(&shortened(text)), &self))
        }
    }

    fn visit_u64<E: de::Error>(self, number: u64) -> Result<String, E> {
        if self.takes_numbers {
            self.visit_str(&number.to_string())
        } else {
            Err(E::invalid_type(Unexpected::Unsigned(number), &self))
        }
    }
}

/// A spawner's `guid`, as it is written.
#[derive(Default)]
pub struct Guid(pub String);

impl<'de> Deserialize<'de> for Guid {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let is_valid = |text: &str| {
            text.split('-').map(str::len).eq([8, 4, 4, 4, 12])
                && text.bytes().all(|it| it == b'-' || it.is_ascii_hexdigit())
        };
        let expected = r#"a guid such as "5a3b1e00-0000-4000-8000-000000000001", or no "guid""#;
        json.deserialize_any(Text { expected, is_valid, takes_numbers: false }).map(Self)
    }
}

/// A valid `spawnPositionMode`.
#[derive(Default)]
pub struct PositionMode;

impl<'de> Deserialize<'de> for PositionMode {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        const NAMES: [&str; 4] = ["Automatic", "Enabled", "Disabled", "Abandoned"];
        let is_valid =
            |text: &str| NAMES.iter().any(|name| name.eq_ignore_ascii_case(text.trim())) || text.parse::<u8>().is_ok();
        let expected = r#""Automatic", "Enabled" or "Disabled""#;
        json.deserialize_any(Text { expected, is_valid, takes_numbers: true }).map(|_| Self)
    }
}

/// A valid `minDelay` or `maxDelay`.
#[derive(Default)]
pub struct Delay;

impl<'de> Deserialize<'de> for Delay {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        let expected = r#"hours, minutes and seconds, such as "01:30:00" for 90 minutes"#;
        json.deserialize_any(Text { expected, is_valid: is_time_span, takes_numbers: false }).map(|_| Self)
    }
}

/// Whether .NET's `TimeSpan.Parse` takes it.
fn is_time_span(text: &str) -> bool {
    // The greatest of each part.
    const DAY: u32 = 10_675_199;
    const HOUR: u32 = 23;
    const MINUTE: u32 = 59;
    const SECOND: u32 = 59;
    const FRACTION: u32 = 9_999_999;
    /// The marks between the numbers, and what the numbers then are. So `24:00:00` is 24 days.
    const FORMS: [(&str, &[u32]); 10] = [
        ("", &[DAY]),
        (":", &[HOUR, MINUTE]),
        ("::", &[HOUR, MINUTE, SECOND]),
        ("::", &[DAY, HOUR, MINUTE]),
        (".:", &[DAY, HOUR, MINUTE]),
        ("::.", &[HOUR, MINUTE, SECOND, FRACTION]),
        (".::", &[DAY, HOUR, MINUTE, SECOND]),
        (":::", &[DAY, HOUR, MINUTE, SECOND]),
        (".::.", &[DAY, HOUR, MINUTE, SECOND, FRACTION]),
        (":::.", &[DAY, HOUR, MINUTE, SECOND, FRACTION]),
    ];
    let (text, is_mark) = (text.trim(), |it: char| !it.is_ascii_digit());
    let text = text.strip_prefix('-').unwrap_or(text);
    let marks: String = text.matches(is_mark).collect();
    let fits = |(digits, most): (&str, &u32)| digits.parse().is_ok_and(|number: u32| number <= *most);
    FORMS.iter().any(|&(form, limits)| form == marks && text.split(is_mark).zip(limits).all(fits))
}
