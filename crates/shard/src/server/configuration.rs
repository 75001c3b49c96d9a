//! The parts of `Configuration/modernuo.json` that decide which terrain the server sees.

use std::path::{Path, PathBuf};

use swb_files::{FileError, FileProblem, JsonFile, Node, Notice, NoticeKind, abridged};

use super::{
    layout::{CONFIGURATION, SETTINGS_NAME, existing_folder},
    stock::{LONG_MULTI_PARTS_SETTING, VERSION_SETTING},
};
use crate::snapshot::Header;

const MAX_FOLDERS: usize = 256;

pub(super) const FOLDERS_KEY: &str = "dataDirectories";
pub(super) const TRAMMEL_FROM_FELUCCA: &str = "maps.enablePre6000Trammel";
pub(super) const LAND_PATCHES: &str = "maps.enableMapDiffPatches";
pub(super) const STATICS_PATCHES: &str = "maps.enableStaticsDiffPatches";

/// The default is that of client files with no shard.
#[derive(Default)]
pub(super) struct Configuration {
    pub path: PathBuf,
    /// `None` before the server's first boot.
    folders: Option<Vec<String>>,
    settings: Vec<Setting>,
}

struct Setting {
    key: &'static str,
    text: String,
    /// The server takes only text in quotes.
    is_quoted: bool,
}

impl Configuration {
    pub fn read(root: &Path, notices: &mut Vec<Notice>) -> Result<Self, FileError> {
        let path = root.join(CONFIGURATION).join(SETTINGS_NAME);
        if !path.exists() {
            return Ok(Self { path, ..Self::default() });
        }
        let json = JsonFile::read(&path)?;
        let expected = r#"an object with "dataDirectories" and "settings""#;
        let [listed, object] = json.root().object(expected, [FOLDERS_KEY, "settings"], notices)?;
        // A server that sees no folders asks for them, so a list that it passes over is the best guess at the answer.
        let in_any_case = || json.root().members().filter(|(key, _)| key.eq_ignore_ascii_case(FOLDERS_KEY)).last();
        let (mut folders, mut settings) = (Vec::new(), Vec::new());
        if let Some(listed) = listed.given().or_else(|| in_any_case()?.1.given()) {
            folders = listed.list()?.take(MAX_FOLDERS + 1).map(Node::parse).collect::<Result<_, _>>()?;
        }
        let keys = [VERSION_SETTING, TRAMMEL_FROM_FELUCCA, LAND_PATCHES, STATICS_PATCHES, LONG_MULTI_PARTS_SETTING];
        if let Some(object) = object.given() {
            let values = object.object("an object of settings", keys, notices)?;
            for (key, value) in keys.into_iter().zip(values).filter(|(_, value)| value.given().is_some()) {
                let unquoted = if value.is_list() {
                    "[...]"
                } else if value.is_object() {
                    "{...}"
                } else {
                    value.raw()
                };
                let text = value.text();
                settings.push(Setting { key, is_quoted: text.is_some(), text: text.unwrap_or(unquoted.into()) });
            }
        }
        Ok(Self { path, folders: Some(folders), settings })
    }

    /// Those of the configured client folders that exist here, in search order.
    pub fn client_folders(&self, root: &Path, notices: &mut Vec<Notice>) -> Result<Vec<PathBuf>, FileError> {
        let none = |text: String| Err(FileProblem::NoClientFolder(text).in_file(&self.path));
        let Some(listed) = &self.folders else {
            return none("does not exist, as before a server's first boot; boot the server once".into());
        };
        if listed.len() > MAX_FOLDERS {
            let text = format!("{FOLDERS_KEY} is past the limit of {MAX_FOLDERS} folders; correct the file");
            return Err(FileProblem::PastLimit(text).in_file(&self.path));
        }
        let found: Vec<_> = listed.iter().filter_map(|text| existing_folder(root, text)).collect();
        if found.is_empty() {
            let name = |text: &String| {
                abridged(text) + &escapes_in(text).map(|it| format!(", in which {it}")).unwrap_or_default()
            };
            let names: Vec<_> = listed.iter().map(name).collect();
            let tried = if names.is_empty() { "it lists none".into() } else { format!("tried {}", names.join(", ")) };
            return none(format!("none of its client folders exists ({tried}); correct {FOLDERS_KEY}"));
        }
        notices.extend(
            listed.iter().filter(|text| existing_folder(root, text).is_none()).map(|text| folder_missing(text)),
        );
        Ok(found)
    }

    pub fn setting(&self, key: &str, notices: &mut Vec<Notice>) -> Option<&str> {
        let setting = self.settings.iter().find(|setting| setting.key == key)?;
        if !setting.is_quoted {
            let text = format!("the value of {key} is not in quotes, so the server will not start; put it in quotes");
            notices.push(Notice::remark(text).about(&self.path));
        }
        Some(&setting.text)
    }

    /// A setting that is true or false.
    pub fn switch(&self, key: &str, notices: &mut Vec<Notice>) -> Option<bool> {
        let text = self.setting(key, notices)?;
        let parsed = text.trim().to_ascii_lowercase().parse().ok();
        if parsed.is_none() {
            let text: String = text.chars().take(40).collect();
            let text = format!(r#"{key} is {text:?}, so its default is used; write "True" or "False""#);
            notices.push(Notice::warning(text).about(&self.path));
        }
        parsed
    }
}

/// Those of a snapshot's client folders that exist here, in search order. A relative one starts from the snapshot's folder.
pub(super) fn existing_folders_of_snapshot(
    header: &Header,
    notices: &mut Vec<Notice>,
) -> Result<Vec<PathBuf>, FileError> {
    let (listed, base) = (&header.client_folders, header.path.parent().unwrap_or(&header.path));
    let found: Vec<_> = listed.iter().filter_map(|text| existing_folder(base, text)).collect();
    if found.is_empty() {
        let text = match listed.first() {
            None => "names no client folder; run this in the server's folder".into(),
            Some(first) => {
                format!("its client folders, such as {}, are not here; run this on the server", abridged(first))
            }
        };
        return Err(FileProblem::NoClientFolder(text).in_file(&header.path));
    }
    notices.extend(listed.iter().filter(|text| existing_folder(base, text).is_none()).map(|text| folder_missing(text)));
    Ok(found)
}

/// The notice for a configured client folder that is not there. Most often it is one of another machine.
pub(super) fn folder_missing(folder: &str) -> Notice {
    const TEXT: &str = "no such client folder here, so it is passed over";
    let notice =
        escapes_in(folder).map_or(Notice::remark(TEXT), |escapes| Notice::warning(format!("{TEXT}; {escapes}")));
    notice.about(folder.as_ref()).of_kind(NoticeKind::FolderMissing(folder.into()))
}

/// Explains a path such as `"C:\temp\new"`, in which JSON has turned a backslash and a letter into a control character.
fn escapes_in(text: &str) -> Option<String> {
    let escapes = [('\t', r"\t"), ('\n', r"\n"), ('\r', r"\r"), ('\u{8}', r"\b"), ('\u{C}', r"\f")];
    let found: Vec<_> =
        escapes.into_iter().filter(|&(meant, _)| text.contains(meant)).map(|(_, as_typed)| as_typed).collect();
    let were = if found.len() == 1 { "was read as an escape" } else { "were read as escapes" };
    (!found.is_empty()).then(|| format!("{} {were}: in JSON, write each backslash twice", found.join(" and ")))
}
