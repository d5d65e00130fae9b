//! Parallel loops that give each task exclusive access to its own part of the data. Their callers need no `unsafe`.
//!
//! | Loop | Each task gets |
//! |---|---|
//! | `each_mut(items, work)` | an index, and that item |
//! | `collect(len, grain, outputs, work)` | a range, and an output |
//! | `list(len, grain, lists, work)` | a range, and an empty list |
//! | `ranges_mut(range, grain, columns, work)` | a range, and those rows of the columns |
//! | `collect_mut(range, grain, columns, outputs, work)` | a range, those rows, and an output |
//! | `list_mut(range, grain, columns, lists, work)` | a range, those rows, and an empty list |
//!
//! `columns` is a `&mut [T]`, a `&mut Vec<T>`, or a tuple of two to six of them. A task gets slices in the same shape.
//! Its range counts from the start of the whole columns, so element 0 of each slice is row `rows.start`. Columns that
//! are only read are captured by the closure. The loop panics if a column is too short for `range`.
//!
//! ```text
//! team.ranges_mut(first..len, GRAIN, (&mut positions, &mut ages), |rows, (positions, ages)| {
//!     for (index, row) in rows.enumerate() {
//!         positions[index] += velocities[row] * dt;
//!         ages[index] += dt;
//!     }
//! });
//! team.each_mut(&mut groups[..count], |index, group| group.sort(&keys[index]));
//! ```
//!
//! A loop named `x_mut` is cut into the same tasks as the loop `x`. None allocates, except to grow its outputs.
#![expect(unsafe_code, reason = "one borrow is split among tasks")]

use std::ops::Range;

use super::team::{Team, subrange};
use super::unsafe_column::UnsafeColumn;

/// One or more exclusively borrowed columns, which a loop can split by rows.
pub(crate) trait Split {
    /// The columns, in a form that all tasks can hold.
    type Whole: Sync;
    /// Some rows of the columns: a `&mut [T]`, or a tuple of them.
    type Part;

    fn into_whole(self) -> Self::Whole;

    /// Panics if a column does not have these rows.
    ///
    /// # Safety
    ///
    /// No row may be asked of one `whole` twice.
    unsafe fn part(whole: &Self::Whole, rows: Range<usize>) -> Self::Part;
}

impl<'a, T: Send + Sync> Split for &'a mut [T] {
    type Whole = UnsafeColumn<'a, T>;
    type Part = &'a mut [T];

    #[inline(always)]
    fn into_whole(self) -> Self::Whole {
        UnsafeColumn::new(self)
    }

    #[inline(always)]
    unsafe fn part(whole: &Self::Whole, rows: Range<usize>) -> Self::Part {
        // SAFETY: the caller asks for each row at most once, so this is the only reference to these rows.
        unsafe { whole.slice_mut(rows) }
    }
}

impl<'a, T: Send + Sync> Split for &'a mut Vec<T> {
    type Whole = UnsafeColumn<'a, T>;
    type Part = &'a mut [T];

    #[inline(always)]
    fn into_whole(self) -> Self::Whole {
        UnsafeColumn::new(self)
    }

    #[inline(always)]
    unsafe fn part(whole: &Self::Whole, rows: Range<usize>) -> Self::Part {
        // SAFETY: the caller asks for each row at most once, so this is the only reference to these rows.
        unsafe { whole.slice_mut(rows) }
    }
}

macro_rules! split_tuple {
    ($($column:ident $index:tt),*) => {
        impl<$($column: Split),*> Split for ($($column,)*) {
            type Whole = ($($column::Whole,)*);
            type Part = ($($column::Part,)*);

            #[inline(always)]
            fn into_whole(self) -> Self::Whole {
                ($(self.$index.into_whole(),)*)
            }

            #[inline(always)]
            unsafe fn part(whole: &Self::Whole, rows: Range<usize>) -> Self::Part {
                // SAFETY: the caller's promise holds for each column.
                unsafe { ($($column::part(&whole.$index, rows.clone()),)*) }
            }
        }
    };
}
split_tuple!(A 0, B 1);
split_tuple!(A 0, B 1, C 2);
split_tuple!(A 0, B 1, C 2, D 3);
split_tuple!(A 0, B 1, C 2, D 3, E 4);
split_tuple!(A 0, B 1, C 2, D 3, E 4, F 5);

impl Team<'_> {
    /// Calls `work(index, item)` for every item, each as a task of its own.
    #[inline]
    pub fn each_mut<T: Send + Sync>(self, items: &mut [T], work: impl Fn(usize, &mut T) + Sync) {
        let tasks = items.len();
        let items = UnsafeColumn::new(items);
        // SAFETY: `run` gives out each index once.
        self.run(tasks, move |index, _| work(index, unsafe { items.get_mut(index) }));
    }

    /// [`Team::ranges`], where each task also gets its rows of `columns`.
    #[inline]
    pub fn ranges_mut<C: Split>(
        self,
        range: Range<usize>,
        grain: usize,
        columns: C,
        work: impl Fn(Range<usize>, C::Part) + Sync,
    ) {
        let whole = columns.into_whole();
        // SAFETY: `ranges` gives out disjoint ranges, each once.
        self.ranges(range, grain, move |rows| work(rows.clone(), unsafe { C::part(&whole, rows) }));
    }

    /// All the outputs that [`Team::collect`] can ever use on this team, so that their memory can be reserved early.
    pub fn outputs<T: Default>(self, outputs: &mut Vec<T>) -> &mut [T] {
        first_outputs(outputs, self.tasks(usize::MAX, 1))
    }

    /// Calls `work` on disjoint ranges that cover `0..len`, each with an output of its own. Returns those outputs, in
    /// the order of their ranges. An output starts with the memory and the contents that the last call left in it.
    #[inline]
    pub fn collect<T: Default + Send + Sync>(
        self,
        len: usize,
        grain: usize,
        outputs: &mut Vec<T>,
        work: impl Fn(Range<usize>, &mut T) + Sync,
    ) -> &mut [T] {
        let tasks = self.tasks(len, grain);
        let outputs = first_outputs(outputs, tasks);
        if let [only] = outputs {
            work(0..len, only);
            return outputs;
        }
        self.each_mut(outputs, move |task, output| {
            // Neighbouring outputs share cache lines, so each is moved out while its task writes to it.
            let mut own = std::mem::take(output);
            work(subrange(&(0..len), task, tasks), &mut own);
            *output = own;
        });
        outputs
    }

    /// [`Team::collect`] over `range`, where each task also gets its rows of `columns`.
    #[inline]
    pub fn collect_mut<C: Split, T: Default + Send + Sync>(
        self,
        range: Range<usize>,
        grain: usize,
        columns: C,
        outputs: &mut Vec<T>,
        work: impl Fn(Range<usize>, C::Part, &mut T) + Sync,
    ) -> &mut [T] {
        let whole = columns.into_whole();
        self.collect(range.len(), grain, outputs, move |offsets, output| {
            let rows = range.start + offsets.start..range.start + offsets.end;
            // SAFETY: `collect` gives out disjoint ranges, each once.
            work(rows.clone(), unsafe { C::part(&whole, rows) }, output);
        })
    }

    /// [`Team::collect`] with lists that start empty. Returns the lists joined into one, in the order of their ranges.
    #[inline]
    pub fn list<T: Send + Sync>(
        self,
        len: usize,
        grain: usize,
        lists: &mut Vec<Vec<T>>,
        work: impl Fn(Range<usize>, &mut Vec<T>) + Sync,
    ) -> &mut [T] {
        concatenate(self.collect(len, grain, lists, |range, list| {
            list.clear();
            work(range, list);
        }))
    }

    /// [`Team::list`] over `range`, where each task also gets its rows of `columns`.
    #[inline]
    pub fn list_mut<C: Split, T: Send + Sync>(
        self,
        range: Range<usize>,
        grain: usize,
        columns: C,
        lists: &mut Vec<Vec<T>>,
        work: impl Fn(Range<usize>, C::Part, &mut Vec<T>) + Sync,
    ) -> &mut [T] {
        concatenate(self.collect_mut(range, grain, columns, lists, |rows, part, list| {
            list.clear();
            work(rows, part, list);
        }))
    }
}

/// The first `count` outputs. Any that are missing are added.
#[inline]
fn first_outputs<T: Default>(outputs: &mut Vec<T>, count: usize) -> &mut [T] {
    if outputs.len() < count {
        outputs.reserve_exact(count - outputs.len());
        outputs.resize_with(count, T::default);
    }
    &mut outputs[..count]
}

/// Moves the items of all lists into the first, and returns that list.
#[inline]
fn concatenate<T>(lists: &mut [Vec<T>]) -> &mut [T] {
    let [first, others @ ..] = lists else { return &mut [] };
    for other in others {
        first.append(other);
    }
    first
}
