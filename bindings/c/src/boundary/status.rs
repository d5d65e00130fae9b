//! Statuses and their messages, and the guard that keeps a panic from reaching the caller.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use sweep2d::{Error, FileError, ReplayError};

/// How a call ended. With any status but `SW2_OK`, `sw2_last_error` names the cause. A later release may add statuses.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum sw2_status {
    /// The call did its work.
    SW2_OK = 0,
    /// A pointer that is needed is null or misaligned.
    SW2_BAD_POINTER = 1,
    /// A handle is null, or its body, shape or joint is no longer in the world.
    SW2_BAD_HANDLE = 2,
    /// A number, a definition or a name is refused.
    SW2_BAD_VALUE = 3,
    /// The bytes are not a snapshot, a recording or a scene that this library can read.
    SW2_BAD_FILE = 4,
    /// The system could not read or write a file.
    SW2_IO_ERROR = 5,
    /// The object is in use, by another thread or by the call that made this callback.
    SW2_BUSY = 6,
    /// A replay has taken its step, and the hash is not the recorded one.
    SW2_DIVERGED = 7,
    /// A callback ended the call.
    SW2_STOPPED = 8,
    /// The engine has a bug. The object that was being changed can only be freed.
    SW2_INTERNAL_ERROR = 9,
}

/// A status other than `SW2_OK`, whose message has been stored.
#[derive(Debug)]
pub struct Failure(sw2_status);

pub type Result<T = ()> = std::result::Result<T, Failure>;

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
}

impl Failure {
    #[cold]
    pub fn new(status: sw2_status, message: &dyn Display) -> Self {
        let message = CString::new(message.to_string().replace('\0', "\\0")).unwrap_or_default();
        // The message is lost only in a thread that is ending.
        _ = LAST_ERROR.try_with(|last| last.replace(message));
        Self(status)
    }

    pub fn bad_value(message: impl Display) -> Self {
        Self::new(sw2_status::SW2_BAD_VALUE, &message)
    }

    /// `prefix` starts the message.
    pub fn file(prefix: impl Display, error: &FileError) -> Self {
        let is_io = matches!(error, FileError::Io(..));
        let status = if is_io { sw2_status::SW2_IO_ERROR } else { sw2_status::SW2_BAD_FILE };
        Self::new(status, &format_args!("{prefix}{error}"))
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let cause = if let Error::InWorld { error, .. } = &error { error } else { &error };
        let status = match cause {
            Error::NoSuchBody(..) | Error::NoSuchShape(..) | Error::NoSuchJoint(..) => sw2_status::SW2_BAD_HANDLE,
            _ => sw2_status::SW2_BAD_VALUE,
        };
        Self::new(status, &error)
    }
}

impl From<FileError> for Failure {
    fn from(error: FileError) -> Self {
        Self::file("", &error)
    }
}

impl From<ReplayError> for Failure {
    fn from(error: ReplayError) -> Self {
        match error {
            ReplayError::File(error) => error.into(),
            _ => Self::new(sw2_status::SW2_DIVERGED, &error),
        }
    }
}

/// Does the work of an exported function.
pub fn call(work: impl FnOnce() -> Result) -> sw2_status {
    match catch_unwind(AssertUnwindSafe(work)) {
        Ok(Ok(())) => sw2_status::SW2_OK,
        Ok(Err(Failure(status))) => status,
        Err(panic) => {
            let text = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            let message = format!("a bug in sweep2d: {}", text.unwrap_or("a panic"));
            Failure::new(sw2_status::SW2_INTERNAL_ERROR, &message).0
        }
    }
}

/// Why the last call that failed on this thread did so, in UTF-8. It is never null, and lasts until the next failure there.
#[unsafe(no_mangle)]
pub extern "C" fn sw2_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}
