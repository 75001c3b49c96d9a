//! Waits for a world's files to change, for `swb bake --watch` and `swb view`.
//!
//! Only folders are watched, through the operating system, so no file is held open and waiting costs no processor time.

mod inputs;
mod last_good;
mod unfinished;

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    time::Duration,
};

use anyhow::{Context, Result};
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
    event::{AccessKind, AccessMode, ModifyKind},
};

pub use self::{inputs::Inputs, last_good::LastGood, unfinished::Gaps};

/// An editor writes several files one after another. A save is taken to be over when none has changed for this long.
const QUIET: Duration = Duration::from_millis(500);

/// The same while a file that was written is still open, which only Linux tells. Some editors never close theirs.
const QUIET_WHILE_OPEN: Duration = Duration::from_secs(3);

/// Windows refuses to read a file that an editor holds, and does not tell when the editor lets go. So there a failure is
/// tried again after each of these pauses, in seconds.
const RETRIES: &[u64] = if cfg!(windows) { &[1, 2, 4, 8, 16, 32] } else { &[] };

pub struct Watcher {
    system: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    inputs: Arc<Mutex<Inputs>>,
    events: Receiver<Event>,
    /// Adds to `events`.
    own_events: Sender<Event>,
    retries: usize,
}

/// The paths that one save touched. It is empty if they are not known.
pub type Saved = BTreeSet<PathBuf>;

impl Watcher {
    pub fn new() -> Result<Self> {
        let (inputs, (sender, events)) = (Arc::<Mutex<Inputs>>::default(), mpsc::channel());
        let (followed, own_events) = (Arc::clone(&inputs), sender.clone());
        let pass_on = move |event: notify::Result<Event>| {
            // After a failure or an overflow anything may have changed, which an event with no path stands for.
            let Some(mut event) = event.ok().filter(|event| !event.need_rescan()) else {
                _ = sender.send(Event::new(EventKind::Any));
                return;
            };
            let inputs = followed.lock().unwrap_or_else(PoisonError::into_inner);
            event.paths.retain(|path| inputs.is_changed_by(event.kind, path));
            if !event.paths.is_empty() {
                _ = sender.send(event);
            }
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let system = RecommendedWatcher::new(pass_on, config).context("cannot watch for changes to files")?;
        Ok(Self { system, folders: BTreeSet::new(), inputs, events, own_events, retries: 0 })
    }

    /// Follows these inputs too, and gives a warning for each folder that cannot be watched.
    pub fn follow(&mut self, more: Inputs) -> Vec<String> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner).extend(more);
        let known = self.folders.len();
        let warnings = self.watch_folders();
        if known > 0 && self.folders.len() > known {
            // A new folder may have been written to since the caller read it.
            _ = self.own_events.send(Event::new(EventKind::Any));
        }
        warnings
    }

    fn watch_folders(&mut self) -> Vec<String> {
        let wanted = self.inputs.lock().unwrap_or_else(PoisonError::into_inner).folders_to_watch();
        let mut warnings = Vec::new();
        for folder in wanted.into_iter().filter(|folder| !self.folders.contains(folder)).collect::<Vec<_>>() {
            match self.system.watch(&folder, RecursiveMode::NonRecursive) {
                Ok(()) => _ = self.folders.insert(folder),
                Err(error) => warnings.push(format!("{}: changes here will be missed: {error}", folder.display())),
            }
        }
        warnings
    }

    /// Waits until something has been saved and the files are quiet. It calls `on_start` at the first sign of a save.
    pub fn wait(&mut self, last_has_failed: bool, on_start: impl FnOnce()) -> Saved {
        let first = match RETRIES.get(self.retries).filter(|_| last_has_failed) {
            Some(&seconds) => self.events.recv_timeout(Duration::from_secs(seconds)).ok(),
            None => self.events.recv().ok(),
        };
        self.retries = if first.is_some() { 0 } else { self.retries + 1 };
        on_start();
        let (mut saved, mut open, mut is_known, mut next) = (Saved::new(), BTreeSet::new(), true, first);
        while let Some(Event { kind, paths, .. }) = next {
            is_known &= !paths.is_empty();
            for path in paths {
                match kind {
                    EventKind::Modify(ModifyKind::Data(_)) if cfg!(target_os = "linux") => {
                        open.insert(path.clone());
                    }
                    EventKind::Access(AccessKind::Close(AccessMode::Write)) => _ = open.remove(&path),
                    EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)) => self.forget(&path),
                    _ => {}
                }
                if path.is_dir() {
                    // It may have taken the place of a folder that was watched. Any warning comes at the next `follow`.
                    self.watch_folders();
                }
                saved.insert(path);
            }
            next = self.events.recv_timeout(if open.is_empty() { QUIET } else { QUIET_WHILE_OPEN }).ok();
        }
        if is_known { saved } else { Saved::new() }
    }

    /// A watch stays with a folder that is moved away, and ends with one that is removed.
    fn forget(&mut self, gone: &Path) {
        for folder in self.folders.extract_if(.., |folder| folder.starts_with(gone)) {
            // It fails if the watch has ended by itself.
            _ = self.system.unwatch(&folder);
        }
    }
}
