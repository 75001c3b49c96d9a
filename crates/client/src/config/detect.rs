//! Works out the client's version from what lies in its folders.

use std::path::{Path, PathBuf};

use serde::Deserialize;

use crate::{
    Access, ClientVersion, Error, Notice,
    config::read_json,
    file::{File, bytes_at, field},
    folders::Folders,
};

const MAX_PROGRAM_BYTES: u64 = 256 << 20;

/// A client version, and the file that gave it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Detected {
    /// The version.
    pub version: ClientVersion,
    /// Where it was found.
    pub source: PathBuf,
}

impl Detected {
    pub(super) fn from_text(text: &str, source: &Path, notices: &mut Vec<Notice>) -> Self {
        let version = text.parse().unwrap_or_else(|_| {
            notices.push(Notice::MalformedVersion { path: source.to_owned(), text: text.chars().take(40).collect() });
            ClientVersion::default()
        });
        Self { version, source: source.to_owned() }
    }
}

#[derive(Deserialize)]
#[serde(expecting = "an object of ClassicUO's settings")]
struct ClassicUoSettings {
    clientversion: Option<String>,
    ultimaonlinedirectory: Option<String>,
}

/// Looks in ClassicUO's `settings.json`, then in `client.exe`. As on the server, the folder that the settings name is
/// added to the end of `folders`.
pub fn detect_version(folders: &mut Vec<PathBuf>, notices: &mut Vec<Notice>) -> Result<Option<Detected>, Error> {
    if let Some(path) = Folders::list(folders)?.find("settings.json", notices) {
        let settings: ClassicUoSettings = read_json(&path)?;
        if let Some((text, base)) = settings.ultimaonlinedirectory.filter(|text| !text.is_empty()).zip(path.parent()) {
            match existing_folder(base, &text) {
                Some(folder) => folders.push(folder),
                None => notices.push(Notice::FolderMissing { path: text.into() }),
            }
        }
        if let Some(text) = settings.clientversion {
            return Ok(Some(Detected::from_text(&text, &path, notices)));
        }
    }
    let Some(source) = Folders::list(folders)?.find("client.exe", notices) else { return Ok(None) };
    let program = File::open(&source, Access::Read, MAX_PROGRAM_BYTES)?;
    Ok(file_version(&program).map(|version| Detected { version, source }))
}

/// A configured folder, which may be relative, and written with the other system's separator.
pub(super) fn existing_folder(base: &Path, text: &str) -> Option<PathBuf> {
    [text, &text.replace('\\', "/")].into_iter().map(|text| base.join(text)).find(|path| path.is_dir())
}

fn file_version(program: &[u8]) -> Option<ClientVersion> {
    let marker: Vec<u8> = "VS_VERSION_INFO".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let numbers: [u8; 8] = bytes_at(program, memchr::memmem::find(program, &marker)? + 42)?;
    let [minor, major, patch, revision] = [0, 2, 4, 6].map(|at| u16::from_le_bytes(field(&numbers, at)).into());
    Some(ClientVersion::new(major, minor, revision, patch))
}
