//! Turns the two signals that files can raise into ordinary failures, and tidies up after Ctrl-C.

use std::{
    fs, io,
    path::PathBuf,
    sync::{Mutex, PoisonError},
};

use tempfile::TempDir;

/// Makes a temporary folder that Ctrl-C removes before it ends the program.
pub fn remove_on_interrupt(make: impl FnOnce() -> io::Result<TempDir>) -> io::Result<TempDir> {
    static FOLDERS: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());
    let folders = || FOLDERS.lock().unwrap_or_else(PoisonError::into_inner);
    // This fails if the handler is there already, or if the caller has chosen to ignore Ctrl-C.
    let _ = ctrlc::try_set_handler(move || {
        let folders = folders();
        for folder in &*folders {
            // The first try fails if a file is being added at that moment.
            let _ = fs::remove_dir_all(folder).or_else(|_| fs::remove_dir_all(folder));
        }
        end_as_interrupted();
    });
    // The handler waits for this lock, so it cannot miss a folder that is being made.
    let mut folders = folders();
    make().inspect(|folder| folders.push(folder.path().into()))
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
            libc::_exit(crate::Status::Error as libc::c_int);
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
