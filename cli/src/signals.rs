//! Keeps Ctrl-C and its like from ending the command in the middle of a short job.

use std::ffi::c_int;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use signal_hook::{consts, flag, low_level};

/// The signals that end the command: from a user, a closed terminal, or a limit on the size of files.
const SIGNALS: &[c_int] = &[
    consts::SIGINT,
    consts::SIGTERM,
    #[cfg(unix)]
    consts::SIGQUIT,
    #[cfg(unix)]
    consts::SIGHUP,
    #[cfg(unix)]
    consts::SIGXFSZ,
];

/// Does a job, and only then lets a signal that came meanwhile end the process. If the job fails, its error is returned
/// instead, to end the command with a message.
///
/// Signals act at once again afterwards, for good, so only the command's last job can be done this way.
pub fn deferred(job: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
    let is_done = Arc::new(AtomicBool::new(false));
    // No signal has the number 0.
    let received = Arc::new(AtomicUsize::new(0));
    for &signal in SIGNALS {
        flag::register_usize(signal, received.clone(), signal as usize)?;
        flag::register_conditional_default(signal, is_done.clone())?;
    }
    let outcome = job();
    is_done.store(true, Ordering::SeqCst);
    outcome?;
    match received.load(Ordering::SeqCst) {
        0 => Ok(()),
        signal => low_level::emulate_default_handler(signal as c_int),
    }
}
