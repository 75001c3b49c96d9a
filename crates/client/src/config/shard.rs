//! The folder of a ModernUO server. Nothing in it is ever changed from here.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use serde::Deserialize;
use serde_json::Value;
use swb_rules::{MapId, MapSize};

use crate::{
    Error, MapDefinition, Notice, Options, Problem,
    config::{Detected, detect::existing_folder, read_json},
};

const INTERNAL_FILE_INDEX: i64 = 127;
const MAX_DEFINITIONS: usize = 256;
const MAX_FOLDERS: usize = 256;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "an object with \"dataDirectories\" and \"settings\"")]
struct Configuration {
    #[serde(alias = "DataDirectories")]
    data_directories: Option<Vec<String>>,
    #[serde(alias = "Settings")]
    settings: Option<BTreeMap<String, Value>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", expecting = "a map definition")]
struct Definition {
    index: i64,
    id: i64,
    file_index: i64,
    name: Option<String>,
    width: i64,
    height: i64,
}

/// A server's maps and settings.
pub struct Shard {
    root: PathBuf,
    maps: Vec<MapDefinition>,
    /// `None` before the server's first boot.
    configuration: Option<Configuration>,
}

impl Shard {
    /// The server's folder, if `folder` or its `Distribution` is one.
    pub fn locate(folder: &Path) -> Option<PathBuf> {
        [folder.to_owned(), folder.join("Distribution")].into_iter().find(|root| definitions_path(root).is_file())
    }

    /// Reads the map definitions, and the configuration if there is one.
    pub fn read(folder: &Path, notices: &mut Vec<Notice>) -> Result<Self, Error> {
        let root = Self::locate(folder).unwrap_or_else(|| folder.to_owned());
        let path = definitions_path(&root);
        let maps = bakeable(read_json(&path)?, notices).map_err(|text| Problem::Text(text).in_file(&path))?;
        let path = configuration_path(&root);
        let configuration = path.exists().then(|| read_json(&path)).transpose()?;
        Ok(Self { root, maps, configuration })
    }

    /// The server's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The maps that can have a bake, in order of id.
    pub fn maps(&self) -> &[MapDefinition] {
        &self.maps
    }

    /// Where the server looks for bakes.
    pub fn bake_folder(&self) -> PathBuf {
        self.root.join("Data").join("Pathfinding")
    }

    /// The shard's own corrections to the tile table, if it has any.
    pub fn corrections_path(&self) -> Option<PathBuf> {
        Some(self.root.join("Configuration").join("swb-corrections.json")).filter(|path| path.exists())
    }

    /// Those of the configured client folders that exist here, in search order.
    pub fn client_folders(&self, notices: &mut Vec<Notice>) -> Result<Vec<PathBuf>, Error> {
        let in_file = |problem: Problem| problem.in_file(&configuration_path(&self.root));
        let missing = || in_file(Problem::Io(std::io::ErrorKind::NotFound.into()));
        let listed = self.configuration.as_ref().ok_or_else(missing)?.data_directories.as_deref().unwrap_or_default();
        if listed.len() > MAX_FOLDERS {
            return Err(in_file(Problem::Text(format!("dataDirectories is past the limit of {MAX_FOLDERS} folders"))));
        }
        let (mut found, mut tried) = (Vec::new(), Vec::new());
        for text in listed {
            match existing_folder(&self.root, text) {
                Some(folder) => found.push(folder),
                None => tried.push(PathBuf::from(text)),
            }
        }
        if found.is_empty() {
            return Err(in_file(Problem::NoClientFolder { tried }));
        }
        notices.extend(tried.into_iter().map(|path| Notice::FolderMissing { path }));
        Ok(found)
    }

    /// The version that the setting `clientData.clientVersion` gives.
    pub fn version(&self, notices: &mut Vec<Notice>) -> Option<Detected> {
        let text = self.setting("clientData.clientVersion")?;
        Some(Detected::from_text(&text, &configuration_path(&self.root), notices))
    }

    /// Options with the `maps.*` switches that the configuration sets.
    pub fn options(&self, notices: &mut Vec<Notice>) -> Options {
        let mut switch = |key: &'static str| {
            let text = self.setting(key)?;
            let parsed = text.trim().to_ascii_lowercase().parse().ok();
            if parsed.is_none() {
                let text = text.chars().take(40).collect();
                notices.push(Notice::MalformedSetting { path: configuration_path(&self.root), key, text });
            }
            parsed
        };
        Options {
            trammel_from_felucca: switch("maps.enablePre6000Trammel"),
            land_patches: switch("maps.enableMapDiffPatches"),
            statics_patches: switch("maps.enableStaticsDiffPatches"),
            ..Options::default()
        }
    }

    fn setting(&self, key: &str) -> Option<String> {
        match self.configuration.as_ref()?.settings.as_ref()?.get(key)? {
            Value::Null => None,
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }
}

fn definitions_path(root: &Path) -> PathBuf {
    root.join("Data").join("map-definitions.json")
}

fn configuration_path(root: &Path) -> PathBuf {
    root.join("Configuration").join("modernuo.json")
}

fn bakeable(definitions: Vec<Definition>, notices: &mut Vec<Notice>) -> Result<Vec<MapDefinition>, String> {
    if definitions.len() > MAX_DEFINITIONS {
        return Err(format!("it defines {} maps, past the limit of {MAX_DEFINITIONS}", definitions.len()));
    }
    let mut maps = BTreeMap::new();
    for Definition { index, id, file_index, name, width, height } in definitions {
        let name: String = name
            .as_deref()
            .map(str::trim)
            .filter(|name| !name.is_empty())
            .unwrap_or("unnamed")
            .chars()
            .take(60)
            .collect();
        if file_index == INTERNAL_FILE_INDEX {
            continue;
        }
        if index != id {
            notices.push(Notice::IndexIsNotId { name, index, id });
            continue;
        }
        let within = |what: &str, value: i64, least: u16| {
            let wrong = || format!("the {what} of map {name:?} is {value}, outside the limits of {least} and 65535");
            u16::try_from(value).ok().filter(|&value| value >= least).ok_or_else(wrong)
        };
        let size = MapSize::new(within("width", width, 1)?, within("height", height, 1)?);
        let (id, file_index) = (MapId(within("id", id, 0)?.into()), within("fileIndex", file_index, 0)?.into());
        if maps.insert(id, MapDefinition { id, file_index, name, size: Some(size) }).is_some() {
            return Err(format!("two maps have the index {id}"));
        }
    }
    Ok(maps.into_values().collect())
}
