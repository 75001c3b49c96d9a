//! Turns the two signals that files can raise into ordinary failures.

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
