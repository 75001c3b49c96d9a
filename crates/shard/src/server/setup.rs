//! Works out the client folders, the version, the switches and the corrections, in the order in which the server does.

use std::path::PathBuf;

use swb_client::{ClientOptions, Corrections, MapDefinition, Patches};
use swb_files::{Notice, NoticeKind};

use super::{
    configuration::{self, Configuration, FOLDERS_KEY, LAND_PATCHES, STATICS_PATCHES, TRAMMEL_FROM_FELUCCA},
    definitions, layout,
    stock::{self, LONG_MULTI_PARTS_SETTING},
    version::{self, ClientVersion},
};
use crate::{
    corrections,
    error::ShardError,
    options::{Choices, CorrectionsChoice, DataChoice, ShardOptions, Source},
    snapshot::Header,
};

const FIRST_WITHOUT_LAND_PATCHES: ClientVersion = ClientVersion::new(6, 0, 0, 0);
const FIRST_WITHOUT_STATICS_PATCHES: ClientVersion = ClientVersion::new(7, 0, 9, 0);
const FIRST_WITH_LONG_MULTI_PARTS: ClientVersion = ClientVersion::new(7, 0, 9, 0);

/// What is known of a shard before a client file is read.
pub(crate) struct Setup {
    /// Its `tile_table` is left empty, since that path is known only once the client is open.
    pub choices: Choices,
    pub defined: Vec<MapDefinition>,
    configuration: Configuration,
    /// The first line of a snapshot, where that stands in for a server's settings.
    header: Option<Header>,
}

impl Setup {
    /// Finds the maps and the folder of their bakes.
    pub fn read(options: &ShardOptions, notices: &mut Vec<Notice>) -> Result<Self, ShardError> {
        let locate = |folder: &PathBuf| layout::locate(folder).ok_or_else(|| ShardError::NotAShard(folder.clone()));
        let folder = options.folder.as_ref().map(locate).transpose()?;
        let header = match (&folder, &options.data) {
            (None, DataChoice::Snapshot(path)) => Some(Header::read(path)?),
            _ => None,
        };
        let (defined, configuration, bake_folder) = match &folder {
            Some(root) => (
                definitions::read(&layout::under(root, layout::MAP_DEFINITIONS), notices)?,
                Configuration::read(root, notices)?,
                layout::under(root, layout::BAKES),
            ),
            None => {
                (header.as_ref().map_or_else(stock::maps, |it| it.maps.clone()), Configuration::default(), ".".into())
            }
        };
        let choices = Choices {
            folder,
            client_folders: options.client_folders.iter().map(|folder| (folder.clone(), Source::Options)).collect(),
            missing_client_folders: Vec::new(),
            client_version: options.client_version.map(|version| (version, Source::Options)),
            tile_table: PathBuf::new(),
            corrections: options.corrections.clone().unwrap_or(CorrectionsChoice::Stock),
            bake_folder: options.bake_folder.clone().unwrap_or(bake_folder),
            data: options.data.clone(),
        };
        Ok(Self { choices, defined, configuration, header })
    }

    /// Makes the rest of the choices, and says how the server reads the client's files.
    pub fn choose_client(
        &mut self,
        options: &ShardOptions,
        notices: &mut Vec<Notice>,
    ) -> Result<ClientOptions, ShardError> {
        if let Some(header) = self.header.as_ref().filter(|_| options.client_folders.is_empty()) {
            let folders = configuration::existing_folders_of_snapshot(header, notices)?;
            self.choices.client_folders.extend(folders.into_iter().map(|it| (it, Source::File(header.path.clone()))));
        } else if options.client_folders.is_empty() {
            let root = self.choices.folder.as_ref().ok_or(ShardError::NoWorld)?;
            let folders = self.configuration.client_folders(root, notices)?;
            self.choices.client_folders.extend(folders.into_iter().map(|it| (it, Source::Setting(FOLDERS_KEY))));
        }
        let [shares_files, land_patches, statics_patches, long_multi_parts] =
            [TRAMMEL_FROM_FELUCCA, LAND_PATCHES, STATICS_PATCHES, LONG_MULTI_PARTS_SETTING]
                .map(|key| self.configuration.switch(key, notices));
        self.detect_version(notices)?;
        for notice in &*notices {
            if let NoticeKind::FolderMissing(path) = notice.kind() {
                self.choices.missing_client_folders.push(path.clone());
            }
        }
        if let (Some(root), None) = (&self.choices.folder, &options.corrections)
            && let Some(path) = layout::find_corrections(root, notices)
        {
            self.choices.corrections = CorrectionsChoice::File(path);
        }

        // A switch that is not set follows the version. Without a version, no patch applies.
        let version = self.choices.client_version.as_ref().map(|&(version, _)| version);
        let is_before = |first| version.map(|version| version < first);
        let patches = |switch: Option<bool>, first_without| match is_before(first_without) {
            None if switch != Some(false) => Patches::Unknown,
            Some(by_version) if switch.unwrap_or(by_version) => Patches::On,
            _ => Patches::Off,
        };
        let mut client = ClientOptions {
            trammel_from_felucca: shares_files.or(is_before(FIRST_WITHOUT_LAND_PATCHES)).unwrap_or(false),
            land_patches: patches(land_patches, FIRST_WITHOUT_LAND_PATCHES),
            statics_patches: patches(statics_patches, FIRST_WITHOUT_STATICS_PATCHES),
            long_multi_parts: long_multi_parts.or(version.map(|version| version >= FIRST_WITH_LONG_MULTI_PARTS)),
            corrections: match &self.choices.corrections {
                CorrectionsChoice::Stock => stock::corrections(),
                CorrectionsChoice::None => Corrections::default(),
                CorrectionsChoice::File(path) => corrections::read(path, stock::corrections())?,
            },
            access: options.access,
            ..stock::client_options()
        };
        // A snapshot tells what the server really does, so only a version that the caller gives counts for more.
        if let Some(header) = self.header.as_ref().filter(|_| options.client_version.is_none()) {
            let switched = |is_on| if is_on { Patches::On } else { Patches::Off };
            client.land_patches = header.land_patches.map_or(client.land_patches, switched);
            client.statics_patches = header.statics_patches.map_or(client.statics_patches, switched);
            client.trammel_from_felucca = header.trammel_from_felucca.unwrap_or(client.trammel_from_felucca);
            client.long_multi_parts = header.long_multi_parts.or(client.long_multi_parts);
        }
        Ok(client)
    }

    /// This runs even when the caller gave a version, since ClassicUO's settings can add a client folder.
    fn detect_version(&mut self, notices: &mut Vec<Notice>) -> Result<(), ShardError> {
        let (mut folders, is_needed) = (self.choices.client_paths(), self.choices.client_version.is_none());
        match version::detect(&self.configuration, &mut folders, is_needed, notices) {
            Ok(Some((version, path))) if is_needed => self.choices.client_version = Some((version, Source::File(path))),
            Ok(_) => {}
            Err(error) if !is_needed && folders.iter().all(|folder| folder.is_dir()) => {
                notices.push(Notice::warning(format_args!("{error} (going on, since the client version is given)")));
            }
            Err(error) => return Err(error.into()),
        }
        let added = folders.split_off(self.choices.client_folders.len()).into_iter();
        self.choices.client_folders.extend(added.map(|it| (it, Source::Setting("ClassicUO's settings.json"))));
        Ok(())
    }
}
