//! The check that two slices go together.

use crate::definition::{Error, Result};

/// Refuses `items` unless there is one for each of `subjects`, which the error calls `each`.
pub(super) fn check_length<S, T>(each: &'static str, subjects: &[S], items: &[T]) -> Result<()> {
    let (needed, found) = (subjects.len(), items.len());
    if needed == found { Ok(()) } else { Err(Error::WrongLength { each, needed, found }) }
}
