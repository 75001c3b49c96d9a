//! Turns the two signals that files can raise into ordinary failures, and leaves no temporary folder behind after Ctrl-C.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
    process::{Command, ExitStatus},
    sync::{
        Mutex, MutexGuard, PoisonError,
        atomic::{AtomicBool, Ordering},
    },
    thread,
    time::Duration,
};

use tempfile::TempDir;

const PAUSE: Duration = Duration::from_millis(20);

static IS_INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Ctrl-C ends the program only after this work, which must be brief and must not use this module.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let held = hold_back_interrupt();
    let result = work();
    drop(held);
    // The handler is about to end the program, and nothing more may be begun or reported.
    while IS_INTERRUPTED.load(Ordering::Relaxed) {
        thread::park();
    }
    result
}

/// Runs a program that writes in a temporary folder. Ctrl-C ends that program first, or it would make the folder again.
pub fn run_until_interrupt(command: &mut Command) -> io::Result<ExitStatus> {
    uninterrupted(|| {
        let mut child = command.spawn()?;
        loop {
            if let Some(status) = child.try_wait()? {
                return Ok(status);
            }
            if IS_INTERRUPTED.load(Ordering::Relaxed) {
                child.kill()?;
            }
            thread::sleep(PAUSE);
        }
    })
}

/// The folders to remove on Ctrl-C. The handler waits for this lock.
fn hold_back_interrupt() -> MutexGuard<'static, Vec<PathBuf>> {
    const TRIES: u32 = 50;
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let folders = || FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    // This fails if the handler is there already, or if the caller has chosen to ignore Ctrl-C.
    let _ = ctrlc::try_set_handler(move || {
        IS_INTERRUPTED.store(true, Ordering::Relaxed);
        let folders = folders();
        for folder in &*folders {
            // A try fails if a file is being added at that moment, or on Windows if a dying program still has one open.
            for _ in 0..TRIES {
                if fs::remove_dir_all(folder).is_ok() || !folder.exists() {
                    break;
                }
                thread::sleep(PAUSE);
            }
        }
        end_as_interrupted();
    });
    folders()
}

/// A shell stops a script only if its command died of the signal.
#[allow(unsafe_code)]
fn end_as_interrupted() {
    #[cfg(unix)]
    // SAFETY: restoring a signal's default action and raising it touches none of the program's memory.
    unsafe {
        libc::signal(libc::SIGINT, libc::SIG_DFL);
        libc::raise(libc::SIGINT);
    }
    std::process::exit(130);
}

#[cfg(unix)]
#[allow(unsafe_code)]
pub fn install() {
    extern "C" fn input_shrank(_: libc::c_int) {
        const MESSAGE: &str = "error: a client file or a bake shrank while it was being read; \
            try again when nothing is writing to them\n";
        // SAFETY: both calls are async-signal-safe, and the message is static.
        unsafe {
            libc::write(libc::STDERR_FILENO, MESSAGE.as_ptr().cast(), MESSAGE.len());
            libc::_exit(crate::console::Status::Error as libc::c_int);
        }
    }
    // SAFETY: no other thread runs yet, and the handler has the signature that `signal` expects.
    unsafe {
        libc::signal(libc::SIGBUS, input_shrank as *const () as libc::sighandler_t);
        // A write past the limit on file size then fails like one to a full disk.
        libc::signal(libc::SIGXFSZ, libc::SIG_IGN);
    }
}

/// Windows refuses to shrink a mapped file.
#[cfg(not(unix))]
pub fn install() {}

const LOCK: &str = "in-use.lock";

/// A folder that goes when the command ends, or on Ctrl-C. A run that is killed cannot remove it, so each run also
/// removes the folders of dead ones. It knows them by a lock file that nobody holds.
pub struct TemporaryFolder {
    // Dropped in this order, since Windows may refuse to remove a folder with an open file in it.
    _lock: File,
    folder: TempDir,
}

impl TemporaryFolder {
    /// Its name begins with `prefix`.
    pub fn new(prefix: &str) -> io::Result<Self> {
        remove_abandoned(prefix);
        let mut to_remove = hold_back_interrupt();
        let folder = tempfile::Builder::new().prefix(prefix).tempdir()?;
        to_remove.push(folder.path().into());
        drop(to_remove);
        // The lock is held before the file has the name by which other runs look for it.
        let unnamed = folder.path().join("starting");
        let lock = File::create(&unnamed)?;
        if lock.try_lock().is_ok() {
            fs::rename(unnamed, folder.path().join(LOCK))?;
        }
        Ok(Self { _lock: lock, folder })
    }

    pub fn path(&self) -> &Path {
        self.folder.path()
    }
}

/// Removes the folders that killed runs made with this prefix.
pub fn remove_abandoned(prefix: &str) {
    for entry in std::env::temp_dir().read_dir().into_iter().flatten().flatten() {
        let is_ours =
            entry.file_name().to_string_lossy().starts_with(prefix) && entry.file_type().is_ok_and(|it| it.is_dir());
        let lock = entry.path().join(LOCK);
        if is_ours && lock.is_file() && File::open(lock).is_ok_and(|lock| lock.try_lock().is_ok()) {
            // Another user's folder cannot be removed, and harms nothing.
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}
