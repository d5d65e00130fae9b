//! The forerunner of `UnsafeColumn` and of the loops in `disjoint.rs`. New code uses those.
#![expect(unsafe_code, reason = "workers write disjoint rows")]
#![allow(dead_code)] // until adopted

use std::marker::PhantomData;
use std::ops::Range;

use super::unsafe_column::Offsets;
use crate::simd::{Lanes, Row, WIDTH, each};

/// A column that several tasks hold at once.
///
/// Between two barriers, a row that one task writes is touched by no other. Tasks get that from disjoint ranges,
/// which `Team::ranges` makes, or from a solver plan, whose rows debug builds check for clashes.
pub(crate) struct Shared<'a, T> {
    first: *mut T,
    len: usize,
    borrow: PhantomData<&'a mut [T]>,
}

// SAFETY: tasks touch disjoint rows, so sharing is like sending each its own `&mut T`.
unsafe impl<T: Send + Sync> Sync for Shared<'_, T> {}

impl<T> Clone for Shared<'_, T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for Shared<'_, T> {}

impl<'a, T> Shared<'a, T> {
    pub fn new(column: &'a mut [T]) -> Self {
        Self { first: column.as_mut_ptr(), len: column.len(), borrow: PhantomData }
    }

    /// Rows that belong to the calling task.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the rows belong to the calling task")]
    pub fn rows(&self, range: Range<usize>) -> &mut [T] {
        assert!(range.start <= range.end && range.end <= self.len);
        // SAFETY: the range is in bounds, and no other task touches it.
        unsafe { std::slice::from_raw_parts_mut(self.first.add(range.start), range.end - range.start) }
    }

    /// A row that belongs to the calling task.
    #[inline(always)]
    #[expect(clippy::mut_from_ref, reason = "the row belongs to the calling task")]
    pub fn row(&self, index: usize) -> &mut T {
        assert!(index < self.len);
        // SAFETY: the row is in bounds, and no other task touches it.
        unsafe { &mut *self.first.add(index) }
    }

    /// Where a row is, to prefetch it.
    #[inline(always)]
    pub fn address(&self, index: u32) -> *const T {
        self.first.wrapping_add(index as usize)
    }

    /// Eight rows that no other task is writing, for the price of one bounds check.
    #[inline(always)]
    pub fn pick(&self, at: &[u32; WIDTH]) -> [&T; WIDTH] {
        assert!(at.iter().fold(true, |fits, &index| fits & (index < self.len as u32)));
        // SAFETY: the rows are in bounds, and no other task writes them.
        each(|lane| unsafe { &*self.first.add(at[lane] as usize) })
    }

    /// A row that no other task is writing.
    #[inline(always)]
    pub fn read(&self, index: usize) -> &T {
        assert!(index < self.len);
        // SAFETY: the row is in bounds, and no other task writes it.
        unsafe { &*self.first.add(index) }
    }
}

/// The solver's inner loops skip bounds checks: a batch's offsets are checked once, when they are made.
impl Shared<'_, Row> {
    #[inline(always)]
    pub fn gather<L: Lanes>(&self, at: &Offsets) -> [L; 4] {
        debug_assert!(at.0.iter().all(|&offset| (offset as usize >> 4) < self.len));
        // SAFETY: the rows are in bounds, and no other task writes them. The read is volatile only so that the offsets
        // are loaded again for the scatter, which is cheaper than keeping them.
        L::gather(|lane| unsafe { &*self.first.byte_add(std::ptr::read_volatile(&at.0[lane]) as usize) })
    }

    #[inline(always)]
    pub fn scatter<L: Lanes>(&self, at: &Offsets, columns: [L; 4]) {
        debug_assert!(at.0.iter().all(|&offset| (offset as usize >> 4) < self.len));
        for (offset, row) in at.0.iter().zip(L::to_rows(columns)) {
            // SAFETY: the row is in bounds, and no other task touches it.
            unsafe { *self.first.byte_add(std::ptr::read_volatile(offset) as usize) = row };
        }
    }
}
