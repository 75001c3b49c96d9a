//! Keeps the memory of a long session near what is in use.

/// Has large blocks go back to the system when they are freed, and has all threads share two heaps.
///
/// By default glibc keeps freed blocks of up to 32 MB, in a heap for each thread, so every save would leave some behind.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[allow(unsafe_code)]
pub fn keep_small() {
    // SAFETY: both calls only set a number in the allocator, and no other thread is allocating yet.
    unsafe {
        libc::mallopt(libc::M_MMAP_THRESHOLD, 1 << 20);
        libc::mallopt(libc::M_ARENA_MAX, 2);
    }
}

/// Other systems' allocators are left as they are.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn keep_small() {}
