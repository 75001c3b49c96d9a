//! A client's version, which decides whether the server applies patches, and where the server finds it.

use std::{
    fmt,
    path::{Path, PathBuf},
    str::FromStr,
};

use swb_files::{Access, FileBytes, FileError, Folders, JsonFile, Notice};

use super::{
    configuration::{Configuration, folder_missing},
    layout::{VERSION_FILES, existing_folder},
    stock::VERSION_SETTING,
};

const MAX_PROGRAM_BYTES: u64 = 256 << 20;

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

/// Looks where the server does: in its own settings, in ClassicUO's `settings.json`, and in `client.exe`. It returns the
/// version with the file that gave it.
///
/// As on the server, the folder that ClassicUO names is added to the end of `folders`, but is not searched for
/// `client.exe`. Unless the version `is_needed`, there are no notices about the version itself.
pub(super) fn detect(
    configuration: &Configuration,
    folders: &mut Vec<PathBuf>,
    is_needed: bool,
    notices: &mut Vec<Notice>,
) -> Result<Option<(ClientVersion, PathBuf)>, FileError> {
    let of_text = |text: &str, path: &Path, notices: &mut Vec<Notice>| {
        let (version, is_whole) = ClientVersion::as_server_reads(text);
        if is_needed && !is_whole {
            let warning = Notice::warning(format_args!(
                "{:?} is not a client version, so the server takes it as {version}, and that decides the patches and \
                 whether Trammel is read from Felucca's files; write one such as 7.0.102.3",
                text.chars().take(40).collect::<String>()
            ));
            notices.push(warning.about(path));
        }
        Ok(Some((version, path.into())))
    };
    if let Some(text) = configuration.setting(VERSION_SETTING, notices) {
        return of_text(text, &configuration.path, notices);
    }
    let (listed, given, [settings, program]) = (Folders::list(folders)?, folders.len(), VERSION_FILES);
    if let Some(path) = listed.find(settings, notices) {
        let (json, keys) = (JsonFile::read(&path)?, ["clientversion", "ultimaonlinedirectory"]);
        let [version, folder] = json.root().object("an object of ClassicUO's settings", keys, notices)?;
        let (version, folder): (Option<String>, Option<String>) = (version.or_default()?, folder.or_default()?);
        if let Some((text, base)) = folder.filter(|text| !text.is_empty()).zip(path.parent()) {
            match existing_folder(base, &text) {
                Some(folder) => folders.push(folder),
                None => notices.push(folder_missing(&text)),
            }
        }
        if let Some(text) = version {
            return of_text(&text, &path, notices);
        }
    }
    let Some(path) = listed.find(program, notices) else {
        let text = "the server does not look for client.exe in the folder that ClassicUO's settings name, so the client \
                    version is unknown; add that folder to dataDirectories, or set clientData.clientVersion";
        let unseen = Folders::list(&folders[given..])?.find(program, notices).filter(|_| is_needed);
        notices.extend(unseen.map(|path| Notice::warning(text).about(&path)));
        return Ok(None);
    };
    let bytes = FileBytes::open_within(&path, Access::COPY, MAX_PROGRAM_BYTES)?;
    Ok(file_version(&bytes).map(|version| (version, path)))
}

fn file_version(program: &[u8]) -> Option<ClientVersion> {
    let marker: Vec<u8> = "VS_VERSION_INFO".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let numbers = program.get(memchr::memmem::find(program, &marker)? + 42..)?.as_chunks().0.first_chunk()?;
    let [minor, major, patch, revision] = numbers.map(|number| u16::from_le_bytes(number).into());
    Some(ClientVersion::new(major, minor, revision, patch))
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
