//! A column whose rows several tasks write at once, where the compiler cannot see that those rows are disjoint.
//!
//! This is for the solver, where graph colouring keeps the tasks apart. A task that writes a range of rows, or one
//! item, should use the safe loops of `disjoint.rs`.
//!
//! # The aliasing rule
//!
//! Every accessor is `unsafe`, because its caller must uphold Rust's usual rule, row by row:
//!
//! - While a row is *written* (by `scatter`, or for as long as a reference from `get_mut` or `slice_mut` is in use),
//!   nothing else reads or writes that row.
//! - While a row is *read* (by `gather`, or for as long as a reference from `get` or `pick` is in use), nothing writes
//!   that row.
//!
//! The rule covers other tasks of the same loop, other references in the same task, and all copies of the column. The
//! end of a parallel loop is a barrier, so in the next loop a row can belong to another task. A `// SAFETY:` comment
//! should say why the rows are the task's own:
//!
//! ```text
//! // SAFETY: `range` holds this task's batches, and no other reference to those batches is in use.
//! let batches = unsafe { contacts.slice_mut(range) };
//! // SAFETY: the offsets were made for this column's length, and no other batch of this colour has these bodies.
//! let velocity = unsafe { velocities.gather::<P>(|batch| &batches[batch].rows) };
//! ```
//!
//! # Bounds
//!
//! `get`, `get_mut`, `slice_mut` and `pick` check bounds in every build. `gather` and `scatter` are the solver's inner
//! loop, and check only in debug builds: their [`Offsets`] are checked once, when they are made, and the caller must
//! use them on a column that is long enough.
#![expect(unsafe_code, reason = "tasks write disjoint rows")]

use std::marker::PhantomData;
use std::ops::Range;

use super::slices::all_below;
use crate::simd::{Float4, Pack, WIDTH, each};

/// An exclusive borrow of a column, which several tasks can hold at once. See the module's aliasing rule.
pub(crate) struct UnsafeColumn<'a, T> {
    first: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: under the aliasing rule, another thread gets either the only `&mut T` to a row, which needs `T: Send`, or a
// `&T` to a row that nothing writes, which needs `T: Sync`.
unsafe impl<T: Send + Sync> Sync for UnsafeColumn<'_, T> {}

impl<T> Clone for UnsafeColumn<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for UnsafeColumn<'_, T> {}

impl<'a, T> UnsafeColumn<'a, T> {
    #[inline(always)]
    pub fn new(column: &'a mut [T]) -> Self {
        Self { first: column.as_mut_ptr(), len: column.len(), borrow: PhantomData }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    /// The address of a row, for prefetching. The row need not exist.
    #[inline(always)]
    pub fn address(&self, row: u32) -> *const T {
        self.first.wrapping_add(row as usize)
    }

    /// One row, to read. Panics if it is out of bounds.
    ///
    /// # Safety
    ///
    /// Nothing may write the row while the reference is in use.
    #[inline(always)]
    pub unsafe fn get(&self, row: usize) -> &'a T {
        assert!(row < self.len);
        // SAFETY: the row is in bounds, and the caller rules out writes.
        unsafe { &*self.first.add(row) }
    }

    /// All rows, to read.
    ///
    /// # Safety
    ///
    /// Nothing may write any row while the reference is in use.
    pub unsafe fn all(&self) -> &'a [T] {
        // SAFETY: these are the rows that the column was made from, and the caller rules out writes.
        unsafe { std::slice::from_raw_parts(self.first, self.len) }
    }

    /// Eight rows to read, for the price of one bounds check. Rows may repeat. Panics if any is out of bounds.
    ///
    /// # Safety
    ///
    /// Nothing may write the rows while the references are in use.
    #[inline(always)]
    pub unsafe fn pick(&self, rows: &[u32; WIDTH]) -> [&'a T; WIDTH] {
        assert!(all_below(rows, self.len as u32));
        // SAFETY: the rows are in bounds, and the caller rules out writes.
        each(|lane| unsafe { &*self.first.add(rows[lane] as usize) })
    }

    /// One row, to write. Panics if it is out of bounds.
    ///
    /// # Safety
    ///
    /// Nothing else may read or write the row while the reference is in use.
    #[inline(always)]
    pub unsafe fn get_mut(&self, row: usize) -> &'a mut T {
        assert!(row < self.len);
        // SAFETY: the row is in bounds, and the caller rules out any other access.
        unsafe { &mut *self.first.add(row) }
    }

    /// A range of rows, to write. Panics if it is out of bounds.
    ///
    /// # Safety
    ///
    /// Nothing else may read or write the rows while the reference is in use.
    #[inline(always)]
    pub unsafe fn slice_mut(&self, rows: Range<usize>) -> &'a mut [T] {
        assert!(rows.start <= rows.end && rows.end <= self.len);
        // SAFETY: the rows are in bounds, and the caller rules out any other access.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(rows.start), rows.end - rows.start) }
    }
}

impl UnsafeColumn<'_, Float4> {
    /// Reads one row for each lane of a pack, and returns the rows transposed into four registers.
    ///
    /// # Safety
    ///
    /// Each batch's `offsets` must come from [`Offsets::new`], with a `len` that is at most this column's. Nothing may
    /// write the rows during the call, and no `&mut` to any of them may be in use.
    #[inline(always)]
    pub unsafe fn gather<'b, P: Pack>(&self, offsets: impl Fn(usize) -> &'b Offsets) -> [P; 4] {
        debug_assert!((0..P::BATCHES).all(|batch| offsets(batch).are_within(self.len)));
        P::gather_batches(
            #[inline(always)]
            // SAFETY: by the contract, the rows are in bounds and nothing writes them. The read is volatile only so that
            // the compiler loads the offsets again for the scatter, which is cheaper than keeping them in registers.
            |batch, lane| unsafe { &*self.first.byte_add(std::ptr::read_volatile(&offsets(batch).0[lane]) as usize) },
        )
    }

    /// Writes one row for each lane. Where lanes name the same row, the last lane wins.
    ///
    /// # Safety
    ///
    /// `offsets` must come from [`Offsets::new`], with a `len` that is at most this column's. Nothing else may read or
    /// write the rows during the call, and no reference to any of them may be in use.
    #[inline(always)]
    pub unsafe fn scatter(&self, offsets: &Offsets, rows: [Float4; WIDTH]) {
        debug_assert!(offsets.are_within(self.len));
        for (offset, row) in offsets.0.iter().zip(rows) {
            // SAFETY: by the contract, the row is in bounds and nothing else accesses it.
            unsafe { *self.first.byte_add(std::ptr::read_volatile(offset) as usize) = row };
        }
    }
}

/// The size of a [`Float4`].
const ROW_BYTES: u32 = size_of::<Float4>() as u32;

/// Eight rows of a column of [`Float4`]s, as byte offsets, which the processor adds to an address for free.
///
/// It is `Pod` so that a batch can live in zeroed memory. A value of this type therefore proves nothing by itself, and
/// `gather` and `scatter` make their callers answer for where it came from.
#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(crate) struct Offsets(pub(super) [u32; WIDTH]);

impl Offsets {
    /// Offsets for columns of at least `len` rows. Panics if a row is not below `len`, or if `len` rows take 4 GiB.
    #[inline(always)]
    pub fn new(rows: &[u32; WIDTH], len: u32) -> Self {
        assert!((len <= u32::MAX / ROW_BYTES) & all_below(rows, len));
        Self(each(|lane| rows[lane] * ROW_BYTES))
    }

    /// The rows that the offsets stand for.
    #[inline(always)]
    pub fn rows(&self) -> [u32; WIDTH] {
        each(|lane| self.0[lane] / ROW_BYTES)
    }

    /// Whether every offset is the start of one of the first `len` rows.
    #[inline(always)]
    fn are_within(&self, len: usize) -> bool {
        self.0.iter().all(|&offset| offset.is_multiple_of(ROW_BYTES) && ((offset / ROW_BYTES) as usize) < len)
    }
}
