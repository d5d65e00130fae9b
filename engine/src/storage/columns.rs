//! Helpers for flat columns.

/// Lists shorter than this are given no room to spare, since thousands of tiny worlds each have dozens.
pub(crate) const SHORT: usize = 32;

/// Makes room for one more item. It grows by an eighth, which keeps the heap near what is used where that counts: in a
/// large world, and in thousands of tiny ones. Between those it doubles.
#[inline(always)]
pub(crate) fn grow<T>(column: &mut Vec<T>) -> &mut Vec<T> {
    if column.len() == column.capacity() {
        let len = column.len();
        column.reserve_exact(if (SHORT..1024).contains(&len) { len } else { (len / 8).max(1) });
    }
    column
}

/// The room to leave beyond a list's need.
#[inline(always)]
fn spare(len: usize) -> usize {
    if len < SHORT { 0 } else { len / 8 }
}

/// Sets the length of a scratch column. Items that it already had keep their old values.
#[inline]
pub(crate) fn resize_scratch<T: Clone>(column: &mut Vec<T>, len: usize, value: T) {
    if len > column.capacity() {
        *column = Vec::with_capacity(len + spare(len));
    }
    column.resize(len, value);
}

/// The next place in a bucket of a counting sort. It is taken before the item is stored, or else the counter would have
/// to be read again after a store that might have changed it.
#[inline(always)]
pub(crate) fn next_index(next: &mut u32) -> usize {
    std::mem::replace(next, *next + 1) as usize
}

/// Gives back the memory of a list that a burst, such as a first step, left far larger than `usual` items.
pub(crate) fn trim<T>(list: &mut Vec<T>, usual: usize) {
    if list.capacity() > 2 * list.len() + usual {
        list.shrink_to(list.len() + usual / 2);
    }
}

/// Keeps room for `usual` items in a list, so that a quiet step need not allocate, and gives back what a burst left
/// beyond that.
#[inline]
pub(crate) fn reserve_usual<T>(list: &mut Vec<T>, usual: usize) {
    if list.capacity() < usual {
        list.reserve_exact(usual + spare(usual) - list.len());
    } else if list.capacity() > 2 * list.len().max(usual).max(16) {
        list.shrink_to(usual.max(list.len() + list.len() / 4));
    }
}

/// Defines a struct whose `clone_from` reuses the memory of each field, which `#[derive(Clone)]` does not.
macro_rules! fieldwise_clone {
    ($(#[$meta:meta])* $vis:vis struct $name:ident { $($(#[$doc:meta])* $field_vis:vis $field:ident: $kind:ty,)* }) => {
        $(#[$meta])*
        $vis struct $name { $($(#[$doc])* $field_vis $field: $kind,)* }

        impl Clone for $name {
            fn clone(&self) -> Self {
                Self { $($field: Clone::clone(&self.$field),)* }
            }

            fn clone_from(&mut self, source: &Self) {
                $(self.$field.clone_from(&source.$field);)*
            }
        }
    };
}
pub(crate) use fieldwise_clone;

/// Defines a structure of arrays, the struct of one of its rows, and what acts on all its columns at once.
macro_rules! columns {
    (
        $(#[$meta:meta])* struct $name:ident of $row:ident { $($(#[$doc:meta])* $column:ident: $kind:ty,)* }
        with { $($(#[$extra_doc:meta])* $extra:ident: $extra_kind:ty,)* }
    ) => {
        $crate::storage::fieldwise_clone! {
            $(#[$meta])*
            #[derive(Default)]
            pub(crate) struct $name {
                $($(#[$doc])* pub $column: Vec<$kind>,)*
                $($(#[$extra_doc])* pub $extra: $extra_kind,)*
            }
        }

        #[derive(Clone, Copy, Default)]
        pub(crate) struct $row { $(pub $column: $kind,)* }

        #[allow(dead_code, reason = "not every table needs every operation")]
        impl $name {
            #[inline(always)]
            pub fn len(&self) -> usize {
                [$(self.$column.len()),*][0]
            }

            #[inline]
            pub fn push(&mut self, row: $row) -> u32 {
                $($crate::storage::grow(&mut self.$column).push(row.$column);)*
                self.len() as u32 - 1
            }

            /// Makes room for some more rows at once.
            pub fn reserve(&mut self, more: usize) {
                $(if self.$column.capacity() < self.$column.len() + more {
                    self.$column.reserve_exact(more + (self.$column.len() / 4).saturating_sub(8));
                })*
            }

            #[inline]
            pub fn swap_remove(&mut self, index: usize) -> $row {
                $row { $($column: self.$column.swap_remove(index),)* }
            }

            /// Keeps only the given rows, which are in rising order.
            pub fn keep(&mut self, rows: &[u32]) {
                $(
                    rows.iter().enumerate().for_each(|(to, &from)| self.$column[to] = self.$column[from as usize]);
                    self.$column.truncate(rows.len());
                )*
            }
        }
    };
}
pub(super) use columns;
