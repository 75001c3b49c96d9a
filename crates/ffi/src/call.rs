//! What every function does at the boundary.

use std::{
    cell::RefCell,
    ffi::{CStr, CString, c_char},
    fmt::Display,
    mem::MaybeUninit,
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError},
};

/// How a call ended. Later versions may add kinds of failure.
#[repr(u32)]
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SwbStatus {
    /// It succeeded.
    SwbOk = 0,
    /// A pointer is null, or a number is out of range.
    SwbInvalidArgument = 1,
    /// A file is missing, unreadable, unwritable or wrong, or there is no such map.
    SwbFileError = 2,
    /// The scene refused a change.
    SwbSceneError = 3,
    /// A handle is in use by another call.
    SwbBusy = 4,
    /// The host's callback reported a failure.
    SwbHostError = 5,
    /// A fault in the library. The handles that the call was changing can now only be freed.
    SwbPanic = 6,
    /// A graph is out of date or for another sort of mover, or the map is too broken up for one.
    SwbGraphError = 7,
}

pub(crate) struct Failure {
    status: SwbStatus,
    message: String,
}

pub(crate) type Result<T> = std::result::Result<T, Failure>;

impl SwbStatus {
    #[cold]
    pub(crate) fn because(self, message: impl Display) -> Failure {
        Failure { status: self, message: message.to_string() }
    }
}

pub(crate) fn invalid(message: impl Display) -> Failure {
    SwbStatus::SwbInvalidArgument.because(message)
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

/// The message of this thread's last failed call, or empty text. It is valid until another call on this thread fails.
#[unsafe(no_mangle)]
pub extern "C" fn swb_last_error() -> *const c_char {
    LAST_ERROR.try_with(|message| message.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// Runs the body of a function, and turns its failure or its panic into a code and a message.
#[inline(always)]
pub(crate) fn call(body: impl FnOnce() -> Result<()>) -> SwbStatus {
    let Failure { status, message } = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return SwbStatus::SwbOk,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            SwbStatus::SwbPanic.because(format_args!("a fault in swb; please report it: {}", text.unwrap_or("panic")))
        }
    };
    // A thread that is ending has nowhere to keep the message.
    let _ = LAST_ERROR.try_with(|last| last.replace(to_c_text(&message)));
    status
}

pub(crate) fn to_c_text(text: &str) -> CString {
    CString::new(text.replace('\0', "\\0")).unwrap_or_default()
}

#[inline]
fn check<T>(pointer: *const T, name: &str) -> Result<()> {
    if pointer.is_null() {
        return Err(invalid(format_args!("{name} is null")));
    }
    if pointer.is_aligned() { Ok(()) } else { Err(invalid(format_args!("{name} is not aligned for its type"))) }
}

#[inline]
pub(crate) unsafe fn input<'a, T>(pointer: *const T, name: &str) -> Result<&'a T> {
    check(pointer, name).map(|()| &*pointer)
}

#[inline]
pub(crate) unsafe fn output<'a, T>(pointer: *mut T, name: &str) -> Result<&'a mut MaybeUninit<T>> {
    check(pointer, name).map(|()| &mut *pointer.cast())
}

/// No array that a host has reason to pass is longer.
const MAX_COUNT: usize = 1 << 24;

#[inline]
pub(crate) unsafe fn array<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    match count {
        0 => Ok(&[]),
        1..=MAX_COUNT => check(pointer, name).map(|()| std::slice::from_raw_parts(pointer, count)),
        _ => Err(invalid(format_args!("{name} has {count} entries, past the limit of {MAX_COUNT}"))),
    }
}

/// Writes as many values as there is room for, and the number of them all.
pub(crate) unsafe fn fill<T>(
    values: impl IntoIterator<Item = T>,
    (buffer, capacity): (*mut T, usize),
    count: *mut usize,
) -> Result<()> {
    let (count, mut total) = (output(count, "count")?, 0);
    if capacity > 0 {
        check(buffer, "the buffer")?;
    }
    for value in values {
        if total < capacity {
            buffer.add(total).write(value);
        }
        total += 1;
    }
    count.write(total);
    Ok(())
}

pub(crate) unsafe fn optional_text<'a>(pointer: *const c_char, name: &str) -> Result<Option<&'a str>> {
    let text = (!pointer.is_null()).then(|| CStr::from_ptr(pointer).to_str());
    text.transpose().map_err(|_| invalid(format_args!("{name} is not UTF-8")))
}

/// The content of a handle. A use that would race with another is refused, and so is any use after a panic.
pub(crate) struct Guarded<T>(RwLock<T>);

impl<T> Guarded<T> {
    pub fn new(content: T) -> Self {
        Self(RwLock::new(content))
    }

    #[inline]
    pub fn read(&self, name: &str) -> Result<RwLockReadGuard<'_, T>> {
        self.0.try_read().map_err(|error| refusal(&error, name))
    }

    #[inline]
    pub fn write(&self, name: &str) -> Result<RwLockWriteGuard<'_, T>> {
        self.0.try_write().map_err(|error| refusal(&error, name))
    }
}

fn refusal<T>(error: &TryLockError<T>, name: &str) -> Failure {
    match error {
        TryLockError::WouldBlock => SwbStatus::SwbBusy.because(format_args!("the {name} is in use by another call")),
        TryLockError::Poisoned(_) => {
            SwbStatus::SwbPanic.because(format_args!("the {name} was left broken by an earlier fault; make another"))
        }
    }
}

/// A type that C sees only through a pointer.
pub(crate) trait Handle: Sized {
    type Content;
    const NAME: &str;

    fn content(&self) -> &Guarded<Self::Content>;
}

/// Makes a [`Handle`] of a struct whose one field is a [`Guarded`]. Messages call it by `$name`.
macro_rules! handle {
    ($handle:ty, $content:ty, $name:literal) => {
        impl $crate::call::Handle for $handle {
            type Content = $content;
            const NAME: &str = $name;

            fn content(&self) -> &Guarded<$content> {
                &self.0
            }
        }
    };
}
pub(crate) use handle;

#[inline]
pub(crate) unsafe fn shared<'a, H: Handle + 'a>(handle: *const H) -> Result<RwLockReadGuard<'a, H::Content>> {
    input(handle, H::NAME)?.content().read(H::NAME)
}

#[inline]
pub(crate) unsafe fn exclusive<'a, H: Handle + 'a>(handle: *mut H) -> Result<RwLockWriteGuard<'a, H::Content>> {
    input(handle, H::NAME)?.content().write(H::NAME)
}

/// The body of a constructor. After a failure the result is null.
pub(crate) unsafe fn create<H: Handle>(result: *mut *mut H, make: impl FnOnce() -> Result<H>) -> SwbStatus {
    call(|| {
        let result = output(result, H::NAME)?.write(std::ptr::null_mut());
        *result = Box::into_raw(Box::new(make()?));
        Ok(())
    })
}

/// The body of a destructor.
pub(crate) unsafe fn free<H: Handle>(handle: *mut H) -> SwbStatus {
    call(|| {
        if !handle.is_null() {
            if let Err(busy @ Failure { status: SwbStatus::SwbBusy | SwbStatus::SwbInvalidArgument, .. }) =
                exclusive(handle)
            {
                return Err(busy);
            }
            drop(Box::from_raw(handle));
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn last_error() -> String {
        LAST_ERROR.with_borrow(|message| message.to_str().unwrap().to_owned())
    }

    #[test]
    fn a_panic_becomes_a_code_and_breaks_only_the_handle_that_was_being_changed() {
        let (changed, read) = (Guarded::new(0), Guarded::new(0));
        let status = call(|| {
            let _guards = (changed.write("query")?, read.read("world")?);
            panic!("number {} is\0wrong", 7 + *read.read("world")?);
        });
        assert_eq!(status, SwbStatus::SwbPanic);
        assert!(last_error().ends_with("number 7 is\\0wrong"));
        assert_eq!(call(|| changed.write("query").map(drop)), SwbStatus::SwbPanic);
        assert_eq!(call(|| read.write("world").map(drop)), SwbStatus::SwbOk);
    }

    #[test]
    fn readers_share_a_handle_and_a_writer_is_refused_meanwhile() {
        let world = Guarded::new(0);
        let _reader = world.read("world");
        std::thread::scope(|scope| {
            scope.spawn(|| {
                assert_eq!(call(|| world.read("world").map(drop)), SwbStatus::SwbOk);
                assert_eq!(call(|| world.write("world").map(drop)), SwbStatus::SwbBusy);
                assert_eq!(last_error(), "the world is in use by another call");
            });
        });
        assert_eq!(last_error(), "");
    }
}
