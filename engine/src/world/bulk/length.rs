//! The checks that two slices go together.

use crate::definition::{Error, Result};

/// Refuses a slice unless it has one item for each of the things that the error calls `each`.
pub(super) fn check_length(each: &'static str, needed: usize, found: usize) -> Result<()> {
    if needed == found { Ok(()) } else { Err(Error::WrongLength { each, needed, found }) }
}

/// How many items each world has, in a slice with one row for each.
pub(super) fn row_width(worlds: usize, items: usize) -> Result<usize> {
    let width = items.checked_div(worlds).unwrap_or(0);
    if width * worlds == items { Ok(width) } else { Err(Error::UnevenRows { worlds, found: items }) }
}
