//! A caller's pointers, as references and slices.

use std::mem::MaybeUninit;
use std::ptr;

use super::convert::Mirror;
use super::status::{Failure, Result, sw2_status};

/// Refuses a pointer that cannot point at `count` items.
pub fn check<T>(pointer: *const T, count: usize, name: &str) -> Result {
    let problem = if pointer.is_null() {
        "is null"
    } else if !pointer.is_aligned() {
        "is not aligned"
    } else if count > isize::MAX as usize / size_of::<T>() {
        "has more items than memory can hold"
    } else {
        return Ok(());
    };
    Err(bad_pointer(name, problem))
}

#[cold]
fn bad_pointer(name: &str, problem: &str) -> Failure {
    Failure::new(sw2_status::SW2_BAD_POINTER, &format_args!("`{name}` {problem}"))
}

/// An empty array may be null.
pub unsafe fn slice<'a, T>(pointer: *const T, count: usize, name: &str) -> Result<&'a [T]> {
    if count == 0 {
        return Ok(&[]);
    }
    check(pointer, count, name).map(|()| std::slice::from_raw_parts(pointer, count))
}

/// An array to fill, which may be null if it is empty.
pub unsafe fn slice_mut<'a, T>(pointer: *mut T, count: usize, name: &str) -> Result<&'a mut [MaybeUninit<T>]> {
    if count == 0 {
        return Ok(&mut []);
    }
    check(pointer, count, name).map(|()| std::slice::from_raw_parts_mut(pointer.cast(), count))
}

/// A value that a null pointer leaves out.
pub unsafe fn optional<M: Mirror>(pointer: *const M, name: &str) -> Result<Option<M::Engine>> {
    slice(pointer, usize::from(!pointer.is_null()), name)?.first().map(|value| value.to_engine()).transpose()
}

#[cfg(any(feature = "scenes", not(target_family = "wasm")))]
pub unsafe fn text<'a>(pointer: *const std::ffi::c_char, name: &str) -> Result<&'a str> {
    check(pointer, 1, name)?;
    std::ffi::CStr::from_ptr(pointer).to_str().map_err(|_| Failure::bad_value(format_args!("`{name}` is not UTF-8")))
}

/// Frees an array that was leaked from a box, unless it is null.
pub unsafe fn reclaim<T>(pointer: *const T, count: usize) {
    if !pointer.is_null() {
        drop(Box::from_raw(ptr::slice_from_raw_parts_mut(pointer.cast_mut(), count)));
    }
}

/// Where a result goes. It is checked before the work is done, so that a bad pointer changes nothing.
pub struct Output<T>(*mut T);

impl<T> Output<T> {
    pub unsafe fn required(pointer: *mut T) -> Result<Self> {
        check(pointer, 1, "out").map(|()| Self(pointer))
    }

    /// With a null pointer the result is not made.
    pub unsafe fn optional(pointer: *mut T) -> Result<Self> {
        if pointer.is_null() { Ok(Self(pointer)) } else { Self::required(pointer) }
    }

    pub fn set(self, value: impl FnOnce() -> T) {
        if !self.0.is_null() {
            // SAFETY: The constructors' callers vouch for the pointer, and it is aligned.
            unsafe { self.0.write(value()) }
        }
    }

    /// Takes what is there, and leaves `empty`.
    pub unsafe fn take(self, empty: T) -> Option<T> {
        (!self.0.is_null()).then(|| self.0.replace(empty))
    }
}

/// A caller's array that takes the first items of a list, and the place for the length of the whole list.
pub struct List<'a, T> {
    items: &'a mut [MaybeUninit<T>],
    count: Output<usize>,
}

impl<T> List<'_, T> {
    pub unsafe fn new(items: *mut T, capacity: usize, count: *mut usize) -> Result<Self> {
        check(count, 1, "count")?;
        Ok(Self { items: slice_mut(items, capacity, "out")?, count: Output(count) })
    }

    pub fn fill(self, items: impl IntoIterator<Item = impl Into<T>>) {
        let mut count = 0;
        for item in items {
            if let Some(place) = self.items.get_mut(count) {
                place.write(item.into());
            }
            count += 1;
        }
        self.count.set(|| count);
    }
}
