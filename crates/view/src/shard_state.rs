//! The shard as one source had it at one moment, and its audit.

use std::{
    ops::ControlFlow,
    path::PathBuf,
    str::FromStr,
    sync::{Arc, Mutex, OnceLock},
};

use serde::Serialize;
use swb_audit::{AuditFile, Findings, Progress, audit_worlds};
use swb_shard::{
    DataChoice, MapColours, Notice, NoticeKind, ReloadError, Reloader, Shard, World, world_data::WorldData,
};

use crate::{
    http::{Code, HttpError},
    jobs::{Job, Queue, lock},
};

/// What the command line chose, besides the shard.
pub struct ViewOptions {
    pub scene: Option<PathBuf>,
    /// A bake, or a folder of them.
    pub bake: Option<PathBuf>,
    /// The words for an error and for a notice, which may name the program's options.
    pub describe_error: fn(&(dyn std::error::Error + 'static)) -> String,
    pub describe_notice: fn(&Notice) -> String,
}

impl ViewOptions {
    pub(crate) fn take_warnings(&self, shard: &Shard) -> Vec<String> {
        let matters = |notice: &&Notice| notice.is_warning() || *notice.kind() == NoticeKind::NeedsSnapshot;
        shard.take_notices().iter().filter(matters).map(self.describe_notice).collect()
    }
}

/// Where the things on the maps come from. Bare maps count as those of files that are empty.
#[derive(Serialize, Clone, Copy, PartialEq, Eq)]
#[serde(rename_all = "kebab-case")]
pub enum Source {
    Live,
    Files,
}

impl FromStr for Source {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "live" => Ok(Self::Live),
            "files" => Ok(Self::Files),
            _ => Err("write live or files"),
        }
    }
}

pub struct ShardState {
    pub source: Source,
    pub shard: Arc<Shard>,
    pub data: Arc<WorldData>,
    pub colours: Option<Arc<MapColours>>,
    pub warnings: Vec<String>,
    /// Why the world data or the audit's file is an earlier state.
    pub problems: Vec<String>,
    /// The last that could be read, or why none could.
    audit_file: Result<Arc<AuditFile>, String>,
    audit: OnceLock<Arc<Job<Findings>>>,
    progress: Mutex<Option<Progress>>,
}

impl ShardState {
    /// One for each source that the shard has. The one that the command line chose comes first.
    pub fn read_all(
        options: &ViewOptions,
        reloader: &Reloader,
        earlier: Option<&Self>,
    ) -> Result<Vec<Arc<Self>>, ReloadError> {
        let shard = reloader.shard();
        if options.scene.is_some() {
            // A scene is of one map.
            shard.only_map()?;
        }
        let audit_path = AuditFile::path_for(&shard);
        reloader.follow(options.scene.iter().chain([&audit_path]));
        let read = AuditFile::read(&audit_path).map(Arc::new).map_err(|error| (options.describe_error)(&error));
        let (audit_file, audit_problem) = match (read, earlier.map(|earlier| &earlier.audit_file)) {
            (Err(problem), Some(Ok(last))) => (Ok(Arc::clone(last)), Some(problem)),
            (read, _) => (read, None),
        };
        let colours = shard.map_colours().map(Arc::new);
        let common = options.take_warnings(&shard);
        let read_source = |(source, choice)| {
            let (data, problem) = reloader.world_data_from(&choice);
            Arc::new(Self {
                source,
                shard: Arc::clone(&shard),
                data,
                colours: colours.clone(),
                warnings: [common.clone(), options.take_warnings(&shard)].concat(),
                problems: problem.iter().map(ToString::to_string).chain(audit_problem.clone()).collect(),
                audit_file: audit_file.clone(),
                audit: OnceLock::new(),
                progress: Mutex::default(),
            })
        };
        Ok(sources(&shard).into_iter().map(read_source).collect())
    }

    /// The findings of all the maps. `world` is one that has this state's data, and may have a scene too.
    ///
    /// Until they are there, the error that tells the page to ask again says how far the audit has come.
    pub(crate) fn findings(self: &Arc<Self>, world: Option<&Arc<World>>) -> Result<Arc<Findings>, HttpError> {
        if self.data.is_unread() {
            // Bare maps would give false findings.
            return Ok(Arc::new(Findings { findings: Vec::new(), errors: Vec::new() }));
        }
        let (state, world) = (Arc::downgrade(self), world.map(Arc::downgrade).unwrap_or_default());
        let audit = move || {
            let own = state.upgrade().ok_or("the shard has changed meanwhile")?;
            let go_on = |progress| {
                *lock(&own.progress) = Some(progress);
                // When nothing else holds the state, a save has taken its place.
                if state.strong_count() > 1 { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            };
            let (file, world) = (own.audit_file.clone()?, world.upgrade());
            // On the threads that draw tiles, the audit would keep them waiting.
            let threads = rayon::ThreadPoolBuilder::new().build()?;
            Ok(threads.install(|| audit_worlds(&own.shard, &own.data, &file, world.as_deref().as_slice(), &go_on))?)
        };
        self.audit.get_or_init(|| Job::start(Queue::Audits, audit)).get().map_err(|error| match error {
            HttpError(Code::Accepted, _) => HttpError(Code::Accepted, self.progress_words().unwrap_or_default()),
            other => other,
        })
    }

    /// Such as `Auditing Trammel, map 2 of 6: 40%`.
    fn progress_words(&self) -> Option<String> {
        let (Progress { map, done, total }, maps) = ((*lock(&self.progress))?, self.shard.maps());
        let name = &self.shard.defined_maps().iter().chain(maps).find(|it| it.index == map.0)?.name;
        let place = maps.iter().position(|it| it.index == map.0).filter(|_| maps.len() > 1);
        let place = place.map(|place| format!(", map {} of {}", place + 1, maps.len())).unwrap_or_default();
        Some(format!("Auditing {name}{place}: {}%", 100 * done / total.max(done).max(1)))
    }
}

fn sources(shard: &Shard) -> Vec<(Source, DataChoice)> {
    let chosen = &shard.choices().data;
    let Some(snapshot) = shard.snapshot_path().filter(|_| *chosen != DataChoice::Bare) else {
        return vec![(Source::Files, if *chosen == DataChoice::Bare { DataChoice::Bare } else { DataChoice::Files })];
    };
    let mut all = vec![(Source::Live, DataChoice::Snapshot(snapshot))];
    if shard.has_data_files() || *chosen == DataChoice::Files {
        all.push((Source::Files, DataChoice::Files));
    }
    if *chosen == DataChoice::Files {
        all.reverse();
    }
    all
}
