//! Works out the rules, the maps, the client folders, the version, the switches and the corrections, in the order in which
//! the server does.

use std::path::{Path, PathBuf};

use swb_client::{ClientOptions, Corrections, MapDefinition, Patches};
use swb_files::{FileError, FileProblem, Notice, NoticeKind};
use swb_rules::ServerRules;

use super::{
    configuration::{self, Configuration, FOLDERS_KEY, LAND_PATCHES, STATICS_PATCHES, TRAMMEL_FROM_FELUCCA},
    definitions,
    kind::Server,
    layout, runuo,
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
    /// Whether the caller chose the corrections, which a snapshot's tile table then does not replace.
    pub has_given_corrections: bool,
    rules: ServerRules,
    /// The server whose way with the client's files is followed.
    reader: Server,
    configuration: Configuration,
    /// The first line of a snapshot, where that stands in for a server's settings.
    header: Option<Header>,
}

impl Setup {
    /// Finds the rules, the maps and the folder of their bakes.
    pub fn read(options: &ShardOptions, notices: &mut Vec<Notice>) -> Result<Self, ShardError> {
        let locate = |folder: &PathBuf| layout::locate(folder).ok_or_else(|| ShardError::NotAShard(folder.clone()));
        let (folder, folder_server) = options.folder.as_ref().map(locate).transpose()?.unzip();
        let has_settings = folder_server == Some(Server::ModernUo);
        let header = read_header(folder.as_deref().filter(|_| !has_settings), &options.data, notices);
        // ModernUO's folder needs only the rules of a snapshot, whose faults then show when its things are read.
        let header = if has_settings { header.ok().flatten() } else { header? };

        let own_server = header.as_ref().map(|it| server_of(it, options)).transpose()?.flatten().or(folder_server);
        let own_server = own_server.unwrap_or_default();
        let server = options.rules.unwrap_or(own_server);
        let rules =
            header.as_ref().filter(|_| server == own_server).map_or(server.rules(), |it| rules_of(it, server, notices));

        let header = header.filter(|_| !has_settings);
        let (defined, configuration, bake_folder) = match folder.as_ref().filter(|_| has_settings) {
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
            folder_server,
            server,
            client_folders: options.client_folders.iter().map(|folder| (folder.clone(), Source::Options)).collect(),
            missing_client_folders: Vec::new(),
            client_version: options.client_version.map(|version| (version, Source::Options)),
            tile_table: PathBuf::new(),
            corrections: options.corrections.clone().unwrap_or(CorrectionsChoice::Stock),
            bake_folder: options.bake_folder.clone().unwrap_or(bake_folder),
            data: options.data.clone(),
        };
        let has_given_corrections = options.corrections.is_some() || server != own_server;
        let reader = folder_server.unwrap_or(own_server);
        Ok(Self { choices, defined, has_given_corrections, rules, reader, configuration, header })
    }

    /// Makes the rest of the choices, and says how the server reads the client's files.
    pub fn choose_client(
        &mut self,
        options: &ShardOptions,
        notices: &mut Vec<Notice>,
    ) -> Result<ClientOptions, ShardError> {
        if options.client_folders.is_empty() {
            self.choices.client_folders = self.find_client_folders(notices)?;
        }
        let mut client = if self.reader == Server::ModernUo {
            self.options_of_modernuo(notices)?
        } else {
            if self.choices.client_version.take().is_some() {
                notices.push(Notice::remark(format_args!("the client's version plays no part on {}", self.reader)));
            }
            runuo::client::options(self.reader)
        };
        // Client folders alone are asked about for the server whose rules are chosen.
        client.habits.measures_entry_headers |=
            self.choices.folder.is_none() && self.choices.server != Server::ModernUo;
        // A snapshot tells what the server really does, so only a version that the caller gives counts for more.
        let is_version_given = matches!(self.choices.client_version, Some((_, Source::Options)));
        if let Some(header) = self.header.as_ref().filter(|_| !is_version_given) {
            let switched = |is_on| if is_on { Patches::On } else { Patches::Off };
            client.land_patches = header.land_patches.map_or(client.land_patches, switched);
            client.statics_patches = header.statics_patches.map_or(client.statics_patches, switched);
            client.trammel_from_felucca = header.trammel_from_felucca.unwrap_or(client.trammel_from_felucca);
            client.long_multi_parts = header.long_multi_parts.or(client.long_multi_parts);
        }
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
        let stock = stock::corrections(self.choices.server);
        let corrections = match &self.choices.corrections {
            CorrectionsChoice::Stock => stock,
            CorrectionsChoice::None => Corrections::default(),
            CorrectionsChoice::File(path) => corrections::read(path, stock)?,
        };
        Ok(ClientOptions { corrections, rules: self.rules, access: options.access, ..client })
    }

    fn find_client_folders(&self, notices: &mut Vec<Notice>) -> Result<Vec<(PathBuf, Source)>, ShardError> {
        let all_from =
            |folders: Vec<PathBuf>, source: Source| folders.into_iter().map(|it| (it, source.clone())).collect();
        if let Some(header) = &self.header {
            match configuration::existing_folders_of_snapshot(header, notices) {
                Ok(folders) => return Ok(all_from(folders, Source::File(header.path.clone()))),
                Err(error) if self.choices.folder.is_none() => return Err(error.into()),
                // The shard has been moved, and its folder may still tell.
                Err(_) => {}
            }
        }
        let root = self.choices.folder.as_ref().ok_or(ShardError::NoWorld)?;
        Ok(match self.reader {
            Server::ModernUo => {
                all_from(self.configuration.client_folders(root, notices)?, Source::Setting(FOLDERS_KEY))
            }
            server => vec![runuo::client::find_folder(root, server, notices)?],
        })
    }

    fn options_of_modernuo(&mut self, notices: &mut Vec<Notice>) -> Result<ClientOptions, ShardError> {
        let [shares_files, land_patches, statics_patches, long_multi_parts] =
            [TRAMMEL_FROM_FELUCCA, LAND_PATCHES, STATICS_PATCHES, LONG_MULTI_PARTS_SETTING]
                .map(|key| self.configuration.switch(key, notices));
        self.detect_version(notices)?;

        // A switch that is not set follows the version. Without a version, no patch applies.
        let version = self.choices.client_version.as_ref().map(|&(version, _)| version);
        let is_before = |first| version.map(|version| version < first);
        let patches = |switch: Option<bool>, first_without| match is_before(first_without) {
            None if switch != Some(false) => Patches::Unknown,
            Some(by_version) if switch.unwrap_or(by_version) => Patches::On,
            _ => Patches::Off,
        };
        Ok(ClientOptions {
            trammel_from_felucca: shares_files.or(is_before(FIRST_WITHOUT_LAND_PATCHES)).unwrap_or(false),
            land_patches: patches(land_patches, FIRST_WITHOUT_LAND_PATCHES),
            statics_patches: patches(statics_patches, FIRST_WITHOUT_STATICS_PATCHES),
            long_multi_parts: long_multi_parts.or(version.map(|version| version >= FIRST_WITH_LONG_MULTI_PARTS)),
            ..stock::client_options()
        })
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

/// The first line of the snapshot that is chosen, or else of the one in `folder`.
fn read_header(
    folder: Option<&Path>,
    data: &DataChoice,
    notices: &mut Vec<Notice>,
) -> Result<Option<Header>, ShardError> {
    if let DataChoice::Snapshot(path) = data {
        return Ok(Some(Header::read(path)?));
    }
    let Some(path) = folder.map(layout::snapshot).filter(|path| path.exists()) else { return Ok(None) };
    match Header::read(&path) {
        Err(error) if *data != DataChoice::Usual => {
            notices.push(Notice::warning(format_args!("{error} (going on with the stock maps and settings)")));
            Ok(None)
        }
        header => Ok(Some(header.map_err(ShardError::Snapshot)?)),
    }
}

/// The server that a snapshot names, if it names one. For an unknown one, the caller must have chosen the rules.
fn server_of(header: &Header, options: &ShardOptions) -> Result<Option<Server>, FileError> {
    match header.rules.parse() {
        Err(unknown) if !header.rules.is_empty() && options.rules.is_none() => {
            let text = format!("its rules are {:?}, and {unknown}; correct it, or choose with --rules", header.rules);
            Err(FileProblem::Content(text).in_file(&header.path))
        }
        server => Ok(server.ok()),
    }
}

fn rules_of(header: &Header, server: Server, notices: &mut Vec<Notice>) -> ServerRules {
    let Some(class) = &header.movement else { return server.rules() };
    server.rules_with(class).unwrap_or_else(|| {
        let text =
            format!("the server takes steps with its own class {class}, and these answers are by stock {server}'s");
        notices.push(Notice::warning(text).about(&header.path));
        server.rules()
    })
}
