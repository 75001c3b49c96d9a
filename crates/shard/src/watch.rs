//! Waits for files to change.
//!
//! The operating system tells of changes in the folders at once, and no file is held open. But it says nothing of a
//! network folder, of a file that a macOS editor keeps open, or of a link far above. So sizes and times are also looked at
//! now and then.

use std::{
    collections::{HashMap, HashSet},
    fs::File,
    io::Read,
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex, MutexGuard, PoisonError,
        mpsc::{self, Receiver, Sender},
    },
    time::{Duration, Instant, SystemTime},
};

use notify::{
    Config, Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _,
    event::{AccessKind, AccessMode, ModifyKind},
};

use crate::server::inputs::PathKind;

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
    folders: HashSet<PathBuf>,
    inputs: Arc<Mutex<Inputs>>,
    events: Receiver<Event>,
    /// Adds to `events`.
    own_events: Sender<Event>,
    has_waited: bool,
    /// The inputs as they were before the caller last read them, and when that was.
    marks: Marks,
    marked_at: SystemTime,
    /// The time until the next look at them.
    pause: Duration,
    has_retried: bool,
}

/// The paths that one save touched. It is empty if they are not known.
type Saved = HashSet<PathBuf>;

impl Watcher {
    /// Make it before reading any input.
    pub fn new() -> notify::Result<Self> {
        let (inputs, (sender, events)) = (Arc::<Mutex<Inputs>>::default(), mpsc::channel());
        let (followed, own_events) = (Arc::clone(&inputs), sender.clone());
        let pass_on = move |event: notify::Result<Event>| {
            // After a failure or an overflow anything may have changed, which an event with no path stands for.
            let Some(mut event) = event.ok().filter(|event| !event.need_rescan()) else {
                _ = sender.send(Event::new(EventKind::Any));
                return;
            };
            let inputs = lock(&followed);
            event.paths.retain(|path| inputs.is_changed_by(event.kind, path));
            if !event.paths.is_empty() {
                _ = sender.send(event);
            }
        };
        let config = Config::default().with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let system = RecommendedWatcher::new(pass_on, config)?;
        let (folders, marks, marked_at) = (HashSet::new(), Marks::new(), SystemTime::now());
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
            has_waited: false,
        })
    }

    /// Follows these inputs too.
    pub fn follow(&mut self, more: Inputs) {
        // A file that was written while the caller read it gets no mark, so that the next look takes it for a change.
        let (followed, marked_at) = (lock(&self.inputs).marks(), self.marked_at);
        for (path, mark) in more.marks() {
            if !followed.contains_key(&path) && !mark.is_written_since(marked_at) {
                self.marks.entry(path).or_insert(mark);
            }
        }
        lock(&self.inputs).extend(more);
        let known = self.folders.len();
        self.watch_folders();
        if self.has_waited && self.folders.len() > known {
            // A new folder may have been written to since the caller read it.
            _ = self.own_events.send(Event::new(EventKind::Any));
        }
    }

    /// A folder that the system will not watch is left to the looks.
    fn watch_folders(&mut self) {
        let wanted = lock(&self.inputs).folders_to_watch();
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
        (self.has_retried, self.has_waited) = (retries, true);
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
        let marks = lock(&self.inputs).marks();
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
        let (mut open, mut is_known) = (HashSet::new(), true);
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
        for folder in self.folders.extract_if(|folder| folder.starts_with(gone)) {
            // It fails if the watch has ended by itself.
            _ = self.system.unwatch(&folder);
        }
    }
}

fn can_be_read(path: &Path) -> bool {
    File::open(path).and_then(|mut file| file.read(&mut [0])).is_ok()
}

/// Files and folders, which need not exist.
#[derive(Default)]
pub struct Inputs {
    /// As they are read, through any links.
    given: HashMap<PathBuf, PathKind>,
    /// As events name them: each by its own name, and also by the name that a link leads to.
    real: HashMap<PathBuf, PathKind>,
}

/// A path that is added as two kinds counts as the greater.
fn add_to(known: &mut HashMap<PathBuf, PathKind>, path: PathBuf, kind: PathKind) {
    known.entry(path).and_modify(|known| *known = kind.max(*known)).or_insert(kind);
}

impl Inputs {
    /// Adds a file, or a folder of world data.
    pub fn add_path(&mut self, path: &Path) {
        self.add(path, if path.is_dir() { PathKind::DataFolder } else { PathKind::File });
    }

    pub fn add(&mut self, path: &Path, kind: PathKind) {
        // Events name a file by the real path of its folder.
        let absolute = std::path::absolute(path).unwrap_or(path.into());
        let own = absolute.parent().zip(absolute.file_name());
        let own = own.and_then(|(folder, name)| Some(folder.canonicalize().ok()?.join(name)));
        own.into_iter().chain(path.canonicalize()).for_each(|name| add_to(&mut self.real, name, kind));
        add_to(&mut self.given, absolute, kind);
    }

    fn extend(&mut self, more: Self) {
        more.given.into_iter().for_each(|(path, kind)| add_to(&mut self.given, path, kind));
        more.real.into_iter().for_each(|(path, kind)| add_to(&mut self.real, path, kind));
    }

    /// Looks at every input, and at what counts in each folder.
    fn marks(&self) -> Marks {
        let mut paths: HashSet<_> = self.given.keys().cloned().collect();
        for (folder, &kind) in self.given.iter().filter(|&(_, &kind)| kind != PathKind::File) {
            let entries = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
            paths.extend(entries.filter(|path| kind.has_file(path) || kind.has_folder(path)));
        }
        paths.into_iter().filter_map(|path| Mark::of(&path).map(|mark| (path, mark))).collect()
    }

    /// Each folder, and the folder around each input, which tells when that is removed or replaced.
    fn folders_to_watch(&self) -> HashSet<PathBuf> {
        let around = self.real.keys().filter_map(|path| path.ancestors().skip(1).find(|folder| folder.is_dir()));
        around.chain(self.real.keys().map(PathBuf::as_path).filter(|path| path.is_dir())).map(Into::into).collect()
    }

    fn is_changed_by(&self, event: EventKind, path: &Path) -> bool {
        let comes_or_goes =
            matches!(event, EventKind::Create(_) | EventKind::Remove(_) | EventKind::Modify(ModifyKind::Name(_)));
        let folder = path.parent().and_then(|folder| self.real.get(folder));
        let is_member = folder.is_some_and(|kind| kind.has_file(path) || (comes_or_goes && kind.has_folder(path)));
        is_member
            || matches!(self.real.get(path), Some(PathKind::File))
            || (comes_or_goes && self.real.keys().any(|input| input.starts_with(path)))
    }
}

/// The marks of all the inputs that exist.
type Marks = HashMap<PathBuf, Mark>;

#[derive(PartialEq)]
pub enum Mark {
    File {
        length: u64,
        modified: Option<SystemTime>,
        /// The file's number and the time of its last change of any sort, which a copy cannot keep.
        #[cfg(unix)]
        identity: (u64, i64, i64),
    },
    /// Its real path, which changes when any link on the way to it is pointed elsewhere.
    Folder(PathBuf),
}

impl Mark {
    /// `None` if there is no file or folder there. Links are followed.
    pub fn of(path: &Path) -> Option<Self> {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        let metadata = path.metadata().ok()?;
        if metadata.is_dir() {
            return Some(Self::Folder(path.canonicalize().unwrap_or(path.into())));
        }
        metadata.is_file().then(|| Self::File {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            identity: (metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        })
    }

    fn is_written_since(&self, then: SystemTime) -> bool {
        matches!(self, Self::File { modified: Some(time), .. } if (then..SystemTime::now()).contains(time))
    }
}

pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
