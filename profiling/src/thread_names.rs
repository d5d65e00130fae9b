//! Gives each thread that helps with a step a name of its own.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::sync::{Mutex, PoisonError};

use crate::client;

/// The names that threads have been given. A thread that has ended keeps its name, since it may be in the capture.
static TAKEN: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Names the calling thread in the profiler, once.
///
/// The worker number is no part of the name. A thread can be a different worker at every step, and every world counts
/// its workers from the same number.
pub fn name_thread(_worker: usize) {
    thread_local!(static NAMED: Cell<bool> = const { Cell::new(false) });
    if !NAMED.replace(true) {
        client().set_thread_name(&take_name(std::thread::current().name()));
    }
}

/// A name that no other thread has been given: the thread's own if that is free, and otherwise one with a number.
fn take_name(own: Option<&str>) -> String {
    let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    // Tracy also gives the name to the system, and Linux keeps only 15 bytes. A longer stem would lose the number.
    let stem = own.unwrap_or("sweep2d");
    let numbered = (taken.len() + 1..).map(|number| format!("{stem} {number}"));
    let mut names = own.map(str::to_owned).into_iter().chain(numbered);
    names.find(|name| taken.insert(name.clone())).expect("the numbers do not run out")
}
