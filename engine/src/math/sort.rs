//! Sorts that add little to the size of a WebAssembly module.
//!
//! Each use of one of the standard library's sorts compiles to about 6 kB, and the engine has some eighty. In WebAssembly,
//! which users download, these share one sort that is two or three times slower. Elsewhere they are the standard ones.

use std::cmp::Ordering;

const IS_SHARED: bool = cfg!(target_family = "wasm");

/// Lists up to this length are sorted by insertion.
const SHORT_LIST: usize = 16;

/// The standard library's `sort_unstable` and `sort` and their kin, for lists that are short or seldom sorted.
pub(crate) trait CompactSort<T> {
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);
    fn compact_stable_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering);
    fn compact_sort(&mut self)
    where
        T: Ord;
    fn compact_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
    fn compact_stable_sort_by_key<K: Ord>(&mut self, key: impl FnMut(&T) -> K);
}

impl<T> CompactSort<T> for [T] {
    #[inline]
    fn compact_sort(&mut self)
    where
        T: Ord,
    {
        if IS_SHARED { shared_sort(&mut Compared(self, T::cmp)) } else { self.sort_unstable() }
    }

    #[inline]
    fn compact_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
        if IS_SHARED { shared_sort(&mut Compared(self, compare)) } else { self.sort_unstable_by(compare) }
    }

    #[inline]
    fn compact_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if IS_SHARED { self.compact_sort_by(|a, b| key(a).cmp(&key(b))) } else { self.sort_unstable_by_key(key) }
    }

    #[inline]
    fn compact_stable_sort_by(&mut self, compare: impl FnMut(&T, &T) -> Ordering) {
        if IS_SHARED { shared_sort(&mut Compared(self, compare)) } else { self.sort_by(compare) }
    }

    #[inline]
    fn compact_stable_sort_by_key<K: Ord>(&mut self, mut key: impl FnMut(&T) -> K) {
        if IS_SHARED { self.compact_stable_sort_by(|a, b| key(a).cmp(&key(b))) } else { self.sort_by_key(key) }
    }
}

/// A list as the shared sort sees it.
trait Sortable {
    fn len(&self) -> usize;
    fn compare(&mut self, a: usize, b: usize) -> Ordering;
    fn swap(&mut self, a: usize, b: usize);
}

struct Compared<'a, T, F>(&'a mut [T], F);

impl<T, F: FnMut(&T, &T) -> Ordering> Sortable for Compared<'_, T, F> {
    fn len(&self) -> usize {
        self.0.len()
    }

    fn compare(&mut self, a: usize, b: usize) -> Ordering {
        self.1(&self.0[a], &self.0[b])
    }

    fn swap(&mut self, a: usize, b: usize) {
        self.0.swap(a, b);
    }
}

/// A stable sort.
#[inline(never)]
fn shared_sort(list: &mut dyn Sortable) {
    let length = list.len();
    if length <= SHORT_LIST {
        for next in 1..length {
            let mut place = next;
            while place > 0 && list.compare(place, place - 1).is_lt() {
                list.swap(place, place - 1);
                place -= 1;
            }
        }
        return;
    }
    let mut sources: Vec<usize> = (0..length).collect();
    sources.sort_by(|&a, &b| list.compare(a, b));
    // Each cycle of the permutation is followed once. A place that has its item is marked as its own source.
    for start in 0..length {
        let mut place = start;
        loop {
            let source = std::mem::replace(&mut sources[place], place);
            if source == start || source == place {
                break;
            }
            list.swap(place, source);
            place = source;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shared_sort_agrees_with_the_standard_stable_sort() {
        for length in 0..200_usize {
            let mut items: Vec<_> = (0..length).map(|index| ((index * index * 7 + length) % 23, index)).collect();
            let mut expected = items.clone();
            expected.sort_by_key(|item| item.0);
            shared_sort(&mut Compared(&mut items, |a: &(usize, usize), b: &(usize, usize)| a.0.cmp(&b.0)));
            assert_eq!(items, expected);
        }
    }
}
