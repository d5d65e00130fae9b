//! Safe views of a column that the standard library does not offer.
#![expect(unsafe_code, reason = "a cast to atomics, and indexing after a combined bounds check")]

use std::sync::atomic::AtomicU32;

use crate::simd::{Pack, PerLane, WIDTH, each};

/// Views a column as atomics, so that all tasks can read and write any row. A relaxed load or store is a plain move,
/// and the end of the loop makes every store visible.
pub(crate) fn atomics(column: &mut [u32]) -> &[AtomicU32] {
    const { assert!(align_of::<u32>() == align_of::<AtomicU32>()) };
    // SAFETY: the types have the same layout, and the exclusive borrow rules out any access that is not atomic.
    unsafe { std::slice::from_raw_parts(column.as_mut_ptr().cast(), column.len()) }
}

/// Eight rows of a column, for the price of one bounds check.
#[inline(always)]
pub(crate) fn pick<'a, T>(column: &'a [T], rows: &[u32; WIDTH]) -> [&'a T; WIDTH] {
    assert!(all_below(rows, column.len() as u32));
    // SAFETY: all eight rows are in bounds. Truncating the length can only make the check stricter.
    each(|lane| unsafe { column.get_unchecked(rows[lane] as usize) })
}

/// [`pick`] for the lanes of a pack.
#[inline(always)]
pub(crate) fn pick_lanes<P: Pack, T>(column: &[T], row: impl Fn(usize) -> u32) -> PerLane<&T> {
    P::per_lane(
        #[inline(always)]
        |batch| {
            pick(
                column,
                &each(
                    #[inline(always)]
                    |lane| row(batch * WIDTH + lane),
                ),
            )
        },
    )
}

/// Whether every row is less than `len`. It has no early exit, so that it compiles to one vector comparison.
#[inline(always)]
pub(super) fn all_below(rows: &[u32; WIDTH], len: u32) -> bool {
    rows.iter().fold(true, |below, &row| below & (row < len))
}
