//! Works out the client's version from what lies in its folders.

use std::path::{Path, PathBuf};

use serde::de::MapAccess;

use crate::{
    Access, ClientVersion, Error, Notice,
    config::{
        members::{AsServer, Members},
        read_json,
    },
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
        let (version, is_whole) = ClientVersion::as_server_reads(text);
        if !is_whole {
            notices.push(Notice::MalformedVersion { path: source.to_owned(), text: text.chars().take(40).collect() });
        }
        Self { version, source: source.to_owned() }
    }
}

#[derive(Default)]
struct ClassicUoSettings {
    version: Option<String>,
    folder: Option<String>,
}

impl Members for ClassicUoSettings {
    const EXPECTED: &'static str = "an object of ClassicUO's settings";
    const KEYS: &'static [&'static str] = &["clientversion", "ultimaonlinedirectory"];

    fn take<'de, A: MapAccess<'de>>(&mut self, key: &'static str, object: &mut A) -> Result<(), A::Error> {
        *if key == "clientversion" { &mut self.version } else { &mut self.folder } = object.next_value()?;
        Ok(())
    }
}

/// Looks in ClassicUO's `settings.json`, then in `client.exe`. As on the server, the folder that the settings name is
/// added to the end of `folders`, but is not searched for `client.exe`.
pub fn detect_version(folders: &mut Vec<PathBuf>, notices: &mut Vec<Notice>) -> Result<Option<Detected>, Error> {
    let (listed, given) = (Folders::list(folders)?, folders.len());
    if let Some(path) = listed.find("settings.json", notices) {
        let settings: AsServer<ClassicUoSettings> = read_json(&path)?;
        settings.warn_of_case(&path, notices);
        if let Some((text, base)) = settings.seen.folder.filter(|text| !text.is_empty()).zip(path.parent()) {
            match existing_folder(base, &text) {
                Some(folder) => folders.push(folder),
                None => notices.push(Notice::FolderMissing { path: text.into() }),
            }
        }
        if let Some(text) = settings.seen.version {
            return Ok(Some(Detected::from_text(&text, &path, notices)));
        }
    }
    let Some(source) = listed.find("client.exe", notices) else {
        let unseen = Folders::list(&folders[given..])?.find("client.exe", notices);
        notices.extend(unseen.map(|path| Notice::ProgramNotSearched { path }));
        return Ok(None);
    };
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
