//! Waits for a world's files to change, for `swb bake --watch` and `swb view`.
//!
//! The operating system tells of changes in the folders at once, and no file is held open. But it says nothing of a
//! network folder, of a file that a macOS editor keeps open, or of a link far above. So sizes and times are also looked at
//! now and then.

mod inputs;
mod last_good;
mod mark;
mod unfinished;

use std::{
    collections::BTreeSet,
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    time::{Duration, Instant, SystemTime},
};

use anyhow::{Context, Result};
use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
    event::{AccessKind, AccessMode, ModifyKind},
};

use self::mark::{Mark, Marks};
pub use self::{inputs::Inputs, last_good::LastGood, unfinished::Gaps};

/// An editor writes several files one after another. A save is taken to be over when none has changed for this long.
const QUIET: Duration = Duration::from_millis(500);

/// The same while a file that was written is still open, which only Linux tells. Some editors never close theirs.
const QUIET_WHILE_OPEN: Duration = Duration::from_secs(3);

/// The time between two looks at sizes and times.
const LEAST_PAUSE: Duration = Duration::from_secs(2);

/// Where a look is slow, as over a network, the pause is so many times as long as the look.
const PAUSE_A_LOOK: u32 = 10;

pub struct Watcher {
    system: RecommendedWatcher,
    folders: BTreeSet<PathBuf>,
    inputs: Arc<Mutex<Inputs>>,
    events: Receiver<Event>,
    /// Adds to `events`.
    own_events: Sender<Event>,
    /// The inputs as they were before the caller last read them, and when that was.
    marks: Marks,
    marked_at: SystemTime,
    /// The time until the next look at them.
    pause: Duration,
    has_retried: bool,
}

/// The paths that one save touched. It is empty if they are not known.
pub type Saved = BTreeSet<PathBuf>;

impl Watcher {
    /// Make it before reading any input.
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
        let (folders, marks, marked_at) = (BTreeSet::new(), Marks::new(), SystemTime::now());
        Ok(Self {
            system,
            folders,
            inputs,
            events,
            own_events,
            marks,
            marked_at,
            pause: LEAST_PAUSE,
            has_retried: false,
        })
    }

    fn inputs(&self) -> MutexGuard<'_, Inputs> {
        self.inputs.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Follows these inputs too.
    pub fn follow(&mut self, more: Inputs) {
        // A file that was written while the caller read it gets no mark, so that the next look takes it for a change.
        let (followed, marked_at) = (self.inputs().marks(), self.marked_at);
        for (path, mark) in more.marks() {
            if !followed.contains_key(&path) && !mark.is_written_since(marked_at) {
                self.marks.entry(path).or_insert(mark);
            }
        }
        self.inputs().extend(more);
        let known = self.folders.len();
        self.watch_folders();
        if known > 0 && self.folders.len() > known {
            // A new folder may have been written to since the caller read it.
            _ = self.own_events.send(Event::new(EventKind::Any));
        }
    }

    /// A folder that the system will not watch is left to the looks.
    fn watch_folders(&mut self) {
        let wanted = self.inputs().folders_to_watch();
        for folder in wanted {
            if !self.folders.contains(&folder) && self.system.watch(&folder, RecursiveMode::NonRecursive).is_ok() {
                self.folders.insert(folder);
            }
        }
    }

    /// Waits until something has been saved, or `is_due` holds, and the files are quiet. It calls `on_start` at the first
    /// sign of a save.
    pub fn wait(&mut self, last_has_failed: bool, is_due: impl Fn() -> bool, on_start: impl FnOnce()) -> Saved {
        // Nothing tells when an editor on Windows lets go of a file, and it may have done so since the failure.
        let held = if last_has_failed { self.unreadable_files() } else { Vec::new() };
        let retries = cfg!(windows) && last_has_failed && held.is_empty() && !self.has_retried;
        self.has_retried = retries;
        let mut saved = Saved::new();
        let mut first = loop {
            let event = self.events.recv_timeout(self.pause).ok();
            if event.is_some() || self.look(&mut saved) {
                self.has_retried = false;
                break event;
            }
            if retries || is_due() || held.iter().any(|path| can_be_read(path)) {
                break None;
            }
        };
        on_start();
        while first.is_none() {
            first = self.events.recv_timeout(QUIET).ok();
            if first.is_none() && !self.look(&mut saved) {
                return saved;
            }
        }
        let is_known = self.take_events(first, &mut saved);
        self.look(&mut saved);
        if is_known { saved } else { Saved::new() }
    }

    /// Marks the inputs again, and says whether any has changed. Those that have are added to `saved`.
    fn look(&mut self, saved: &mut Saved) -> bool {
        let started = Instant::now();
        self.marked_at = SystemTime::now();
        let marks = self.inputs().marks();
        self.pause = LEAST_PAUSE.max(started.elapsed() * PAUSE_A_LOOK);
        let old = std::mem::replace(&mut self.marks, marks);
        saved.extend(old.keys().chain(self.marks.keys()).filter(|&it| old.get(it) != self.marks.get(it)).cloned());
        old != self.marks
    }

    fn unreadable_files(&self) -> Vec<PathBuf> {
        let files = self.marks.iter().filter(|(_, mark)| matches!(mark, Mark::File { .. }));
        files.map(|(path, _)| path.clone()).filter(|path| !can_be_read(path)).collect()
    }

    /// Adds the paths of events to `saved` until the files are quiet. It is false if some event had none.
    fn take_events(&mut self, mut next: Option<Event>, saved: &mut Saved) -> bool {
        let (mut open, mut is_known) = (BTreeSet::new(), true);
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
                    // It may have taken the place of a folder that was watched.
                    self.watch_folders();
                }
                saved.insert(path);
            }
            next = self.events.recv_timeout(if open.is_empty() { QUIET } else { QUIET_WHILE_OPEN }).ok();
        }
        is_known
    }

    /// A watch stays with a folder that is moved away, and ends with one that is removed.
    fn forget(&mut self, gone: &Path) {
        for folder in self.folders.extract_if(.., |folder| folder.starts_with(gone)) {
            // It fails if the watch has ended by itself.
            _ = self.system.unwatch(&folder);
        }
    }
}

fn can_be_read(path: &Path) -> bool {
    File::open(path).and_then(|mut file| file.read(&mut [0])).is_ok()
}
