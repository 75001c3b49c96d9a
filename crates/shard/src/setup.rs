//! Works out the client folders, the version, the switches and the corrections, in the order in which the server does.

use std::path::PathBuf;

use swb_client::config::{self, Detected};
use swb_client::{Corrections, MapDefinition};

use crate::{Choices, CorrectionsChoice, Notice, ShardError, ShardOptions, Source};

/// Everything that is known before a client file is read.
pub(crate) struct Setup {
    /// Its `tile_table` is left empty, since that path is known only once the client is open.
    pub choices: Choices,
    pub client_options: swb_client::Options,
    pub defined: Vec<MapDefinition>,
}

impl Setup {
    /// What the options say by themselves, with no file read.
    fn given(options: &ShardOptions) -> Self {
        let choices = Choices {
            folder: None,
            missing_client_folders: Vec::new(),
            client_folders: options.client_folders.iter().map(|folder| (folder.clone(), Source::Options)).collect(),
            client_version: options.client_version.map(|version| (version, Source::Options)),
            tile_table: PathBuf::new(),
            corrections: options.corrections.clone().unwrap_or(CorrectionsChoice::Stock),
            bake_folder: options.bake_folder.clone().unwrap_or(".".into()),
        };
        Self { choices, client_options: swb_client::Options::default(), defined: MapDefinition::all_stock() }
    }

    pub fn resolve(options: &ShardOptions, notices: &mut Vec<Notice>) -> Result<Self, ShardError> {
        if options.folder.is_none() && options.client_folders.is_empty() {
            return Err(ShardError::NoWorld);
        }
        let mut setup = Self::given(options);
        setup.read_configuration(options, notices)?;
        setup.client_options.version = setup.choices.client_version.as_ref().map(|&(version, _)| version);
        setup.client_options.access = options.access;
        setup.client_options.corrections = match &setup.choices.corrections {
            CorrectionsChoice::Stock => Corrections::stock(),
            CorrectionsChoice::None => Corrections::none(),
            CorrectionsChoice::File(path) => Corrections::read(path)?,
        };
        Ok(setup)
    }

    /// The maps, and the folder of their bakes.
    pub fn layout(options: &ShardOptions) -> Result<(Vec<MapDefinition>, PathBuf), ShardError> {
        let mut setup = Self::given(options);
        setup.read_server(options, &mut Vec::new())?;
        Ok((setup.defined, setup.choices.bake_folder))
    }

    pub fn client_folders(&self) -> Vec<PathBuf> {
        self.choices.client_folders.iter().map(|(folder, _)| folder.clone()).collect()
    }

    /// Takes the maps and the folder of bakes from the ModernUO folder, if there is one.
    fn read_server(
        &mut self,
        options: &ShardOptions,
        notices: &mut Vec<Notice>,
    ) -> Result<Option<config::Shard>, ShardError> {
        let Some(folder) = &options.folder else { return Ok(None) };
        let root = config::Shard::locate(folder).ok_or_else(|| ShardError::NotAShard(folder.clone()))?;
        let server = Notice::gather(notices, |notices| config::Shard::read(&root, notices))?;
        self.defined = server.all_maps().to_vec();
        self.choices.bake_folder = options.bake_folder.clone().unwrap_or(server.bake_folder());
        self.choices.folder = Some(root);
        Ok(Some(server))
    }

    fn read_configuration(&mut self, options: &ShardOptions, notices: &mut Vec<Notice>) -> Result<(), ShardError> {
        let server = self.read_server(options, notices)?;
        if let Some(server) = &server {
            if options.client_folders.is_empty() {
                let folders = Notice::gather(notices, |notices| server.client_folders(notices))?;
                self.choices.client_folders.extend(folders.into_iter().map(|it| (it, Source::DataDirectories)));
            }
            self.client_options = Notice::gather(notices, |notices| server.options(notices));
        }
        self.detect_version(server.as_ref(), notices)?;
        if let Some(server) = server.filter(|_| options.corrections.is_none())
            && let Some(path) = Notice::gather(notices, |notices| server.corrections_path(notices))
        {
            self.choices.corrections = CorrectionsChoice::File(path);
        }
        Ok(())
    }

    /// This runs even when the caller gave a version, since ClassicUO's settings can add a client folder.
    fn detect_version(&mut self, server: Option<&config::Shard>, notices: &mut Vec<Notice>) -> Result<(), ShardError> {
        use swb_client::Notice::{MalformedVersion, ProgramNotSearched};
        let (mut folders, is_given) = (self.client_folders(), self.choices.client_version.is_some());
        let detected = Notice::gather(notices, |notices| {
            let set = server.and_then(|server| server.version(notices));
            let detected = set.map_or_else(|| config::detect_version(&mut folders, notices), |set| Ok(Some(set)));
            notices
                .retain(|notice| !(is_given && matches!(notice, MalformedVersion { .. } | ProgramNotSearched { .. })));
            detected
        });
        match detected {
            Ok(Some(Detected { version, source, .. })) if !is_given => {
                self.choices.client_version = Some((version, Source::File(source)));
            }
            Ok(_) => {}
            Err(error) if is_given && folders.iter().all(|folder| folder.is_dir()) => {
                notices.push(Notice::VersionNotDetected(error));
            }
            Err(error) => return Err(error.into()),
        }
        let added = folders.split_off(self.choices.client_folders.len());
        self.choices.client_folders.extend(added.into_iter().map(|folder| (folder, Source::ClassicUo)));
        Ok(())
    }
}
