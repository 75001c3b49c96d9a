//! The folder of a ModernUO server. Nothing in it is ever changed from here.

use std::path::{Path, PathBuf};

use super::{
    Detected, definitions,
    detect::existing_folder,
    members::AsServer,
    read_json,
    settings::{self, Configuration, MAX_FOLDERS},
};
use crate::{Error, MapDefinition, Notice, Options, Problem, folders::Folders};

const CORRECTIONS_NAME: &str = "swb-corrections.json";

/// A server's maps and settings.
pub struct Shard {
    root: PathBuf,
    maps: Vec<MapDefinition>,
    all_maps: Vec<MapDefinition>,
    /// `None` before the server's first boot.
    configuration: Option<AsServer<Configuration>>,
}

impl Shard {
    /// The server's folder, if `folder` or its `Distribution` is one.
    pub fn locate(folder: &Path) -> Option<PathBuf> {
        [folder.to_owned(), folder.join("Distribution")].into_iter().find(|root| definitions_path(root).is_file())
    }

    /// Reads the map definitions, and the configuration if there is one.
    pub fn read(folder: &Path, notices: &mut Vec<Notice>) -> Result<Self, Error> {
        let root = Self::locate(folder).unwrap_or_else(|| folder.to_owned());
        let all_maps = definitions::read(&definitions_path(&root), notices)?;
        let maps = all_maps.iter().filter(|map| map.can_be_baked()).cloned().collect();
        let path = configuration_path(&root);
        let configuration: Option<AsServer<Configuration>> = path.exists().then(|| read_json(&path)).transpose()?;
        if let Some(configuration) = &configuration {
            configuration.warn_of_case(&path, notices);
            configuration.seen.settings.iter().for_each(|settings| settings.warn_of_case(&path, notices));
        }
        Ok(Self { root, maps, all_maps, configuration })
    }

    /// The server's folder.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// The maps that can have a bake, in order of id.
    pub fn maps(&self) -> &[MapDefinition] {
        &self.maps
    }

    /// Every map but the internal one, in order of index.
    pub fn all_maps(&self) -> &[MapDefinition] {
        &self.all_maps
    }

    /// Where the server looks for bakes.
    pub fn bake_folder(&self) -> PathBuf {
        self.root.join("Data").join("Pathfinding")
    }

    /// The shard's own corrections to the tile table, if it has any. As on Windows, the name's letter case does not count.
    pub fn corrections_path(&self, notices: &mut Vec<Notice>) -> Option<PathBuf> {
        let folder = self.root.join("Configuration");
        let exact = Some(folder.join(CORRECTIONS_NAME)).filter(|path| path.exists());
        let Ok(listed) = Folders::list(&[folder]) else { return exact };
        let found = listed.find(CORRECTIONS_NAME, notices).or(exact);
        if found.is_none() {
            let misnamed = listed.paths_where(is_meant_as_corrections);
            notices.extend(misnamed.map(|path| Notice::Misnamed { path, expected: CORRECTIONS_NAME }));
        }
        found
    }

    /// Those of the configured client folders that exist here, in search order.
    pub fn client_folders(&self, notices: &mut Vec<Notice>) -> Result<Vec<PathBuf>, Error> {
        let in_file = |problem: Problem| problem.in_file(&configuration_path(&self.root));
        let AsServer { seen, miscased, .. } = self.configuration.as_ref().ok_or_else(|| in_file(Problem::NotBooted))?;
        // A server that sees no folders asks for them, so the list that it passes over is the best guess at the answer.
        let listed = seen.data_directories.as_ref().or(miscased.data_directories.as_ref());
        if listed.is_some_and(|listed| listed.count > MAX_FOLDERS) {
            return Err(in_file(Problem::Text(format!("dataDirectories is past the limit of {MAX_FOLDERS} folders"))));
        }
        let (mut found, mut tried) = (Vec::new(), Vec::new());
        for text in listed.iter().flat_map(|listed| &listed.entries) {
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
        let text = self.setting(settings::CLIENT_VERSION, notices)?;
        Some(Detected::from_text(text, &configuration_path(&self.root), notices))
    }

    /// Options with the `maps.*` switches that the configuration sets.
    pub fn options(&self, notices: &mut Vec<Notice>) -> Options {
        let mut switch = |key: &'static str| {
            let text = self.setting(key, notices)?;
            let parsed = text.trim().to_ascii_lowercase().parse().ok();
            if parsed.is_none() {
                let text = text.chars().take(40).collect();
                notices.push(Notice::MalformedSetting { path: configuration_path(&self.root), key, text });
            }
            parsed
        };
        Options {
            trammel_from_felucca: switch(settings::TRAMMEL_FROM_FELUCCA),
            land_patches: switch(settings::LAND_PATCHES),
            statics_patches: switch(settings::STATICS_PATCHES),
            long_multi_parts: switch(settings::LONG_MULTI_PARTS),
            ..Options::default()
        }
    }

    fn setting(&self, key: &'static str, notices: &mut Vec<Notice>) -> Option<&str> {
        let setting = self.configuration.as_ref()?.seen.settings.as_ref()?.seen.0.get(key)?;
        if !setting.is_quoted {
            notices.push(Notice::UnquotedSetting { path: configuration_path(&self.root), key });
        }
        Some(&setting.text)
    }
}

fn definitions_path(root: &Path) -> PathBuf {
    root.join("Data").join("map-definitions.json")
}

fn configuration_path(root: &Path) -> PathBuf {
    root.join("Configuration").join("modernuo.json")
}

/// Notepad adds `.txt` and Explorer hides it, and a name is easily mistyped.
fn is_meant_as_corrections(name: &str) -> bool {
    let letters: String = name.chars().filter(char::is_ascii_alphabetic).collect();
    letters.to_ascii_lowercase().starts_with("swbcorrection")
}
