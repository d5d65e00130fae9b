//! Macros that define a structure of arrays.

/// A flag that tells a cache, such as the solver's plan, that the data that it was built from has changed.
///
/// It starts out set, and so does every copy: a new, cloned or restored table has no cache that fits it.
pub(crate) struct Changed(bool);

impl Changed {
    #[inline(always)]
    pub fn set(&mut self) {
        self.0 = true;
    }

    /// Returns whether the flag was set, and clears it. Only one cache can therefore watch a flag.
    pub fn take(&mut self) -> bool {
        std::mem::take(&mut self.0)
    }

    #[inline(always)]
    pub fn is_set(&self) -> bool {
        self.0
    }
}

impl Default for Changed {
    fn default() -> Self {
        Self(true)
    }
}

impl Clone for Changed {
    fn clone(&self) -> Self {
        Self::default()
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

/// Defines a structure of arrays, the struct of one of its rows, and the methods that act on all its columns.
///
/// The fields after `with` belong to the table as a whole.
macro_rules! columns {
    (
        $(#[$meta:meta])* struct $name:ident of $row:ident { $($(#[$doc:meta])* $column:ident: $kind:ty,)* }
        with { $($(#[$extra_doc:meta])* $extra:ident: $extra_kind:ty,)* }
    ) => {
        $crate::storage::containers::columns::fieldwise_clone! {
            $(#[$meta])*
            #[derive(Default)]
            pub(crate) struct $name {
                $($(#[$doc])* pub $column: Vec<$kind>,)*
                $($(#[$extra_doc])* pub $extra: $extra_kind,)*
                /// Set whenever rows are added, removed or moved.
                pub rows_changed: $crate::storage::containers::columns::Changed,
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
                self.rows_changed.set();
                $($crate::storage::containers::capacity::grow(&mut self.$column).push(row.$column);)*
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
                self.rows_changed.set();
                $row { $($column: self.$column.swap_remove(index),)* }
            }

            /// Prefetches all its rows.
            #[inline]
            pub fn prefetch(&self) {
                $($crate::simd::prefetch_all(&self.$column);)*
            }

            pub fn shrink_to_fit(&mut self) {
                $(self.$column.shrink_to_fit();)*
            }

            pub fn clear(&mut self) {
                self.rows_changed.set();
                $(self.$column.clear();)*
            }

            /// Keeps only the given rows, which are in rising order.
            pub fn keep(&mut self, rows: &[u32]) {
                self.rows_changed.set();
                $(
                    rows.iter().enumerate().for_each(|(to, &from)| self.$column[to] = self.$column[from as usize]);
                    self.$column.truncate(rows.len());
                )*
            }
        }
    };
}
pub(crate) use columns;
