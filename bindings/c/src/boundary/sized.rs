//! Definitions that carry their own size, so that a later release can add fields at their ends.
//!
//! A caller's definition may be shorter than this library's, so it is never borrowed. Its bytes are copied over the
//! defaults, and only as many bytes are written back.

use std::ptr;

use super::pointers::check;
use super::status::{Failure, Result, call, sw2_status};

/// # Safety
/// The type is `repr(C)`, its first field is `struct_size: u32`, and zeroed memory is a value of it.
pub unsafe trait Definition: Copy {
    const NAME: &'static str;
    /// Its size in the first release that had it. When it gains a field, set this to that field's offset.
    const FIRST_SIZE: usize = size_of::<Self>();

    /// Sets the fields whose defaults are not zero.
    fn set_defaults(&mut self) {}

    fn zeroed() -> Self {
        // SAFETY: The trait's contract allows zeroes.
        unsafe { std::mem::zeroed() }
    }

    fn defaults() -> Self {
        let mut definition = Self::zeroed();
        definition.set_defaults();
        definition
    }
}

/// Implements [`Definition`], with a statement that sets the defaults.
macro_rules! definition {
    ($name:ident $(, |$this:ident| $defaults:expr)?) => {
        const _: () = assert!(std::mem::offset_of!($name, struct_size) == 0);

        // SAFETY: The offset is checked above, and every field is a number, a flag, a pointer or an optional callback.
        unsafe impl $crate::boundary::Definition for $name {
            const NAME: &'static str = stringify!($name);
            $(fn set_defaults(&mut self) {
                let $this = self;
                $defaults
            })?
        }
    };
}
pub(crate) use definition;

fn check_size<D: Definition>(size: usize) -> Result<usize> {
    if (D::FIRST_SIZE..=size_of::<D>()).contains(&size) && size.is_multiple_of(align_of::<D>()) {
        return Ok(size);
    }
    Err(bad_size(D::NAME, size))
}

#[cold]
fn bad_size(name: &str, size: usize) -> Failure {
    Failure::bad_value(format_args!(
        "no {name} of this library has {size} bytes: start from {name}_default(), and run with a library that is no older \
         than the header"
    ))
}

unsafe fn size_of_caller<D: Definition>(definition: *const D) -> Result<usize> {
    check(definition, 1, D::NAME)?;
    check_size::<D>(definition.cast::<u32>().read() as usize)
}

unsafe fn store<D: Definition>(value: D, to: *mut D, size: usize) {
    ptr::copy_nonoverlapping((&raw const value).cast::<u8>(), to.cast(), size);
    to.cast::<u32>().write(size as u32);
}

/// An exported `_init` function.
pub unsafe fn init<D: Definition>(definition: *mut D, size: usize) -> sw2_status {
    call(|| {
        check(definition, 1, D::NAME)?;
        if size > size_of::<D>() {
            // A newer program's `_default()` ignores the status. With the size in place, the next call reports the cause.
            definition.cast::<u32>().write(size as u32);
        }
        store(D::defaults(), definition, check_size::<D>(size)?);
        Ok(())
    })
}

pub unsafe fn read_definition<D: Definition>(definition: *const D) -> Result<D> {
    let size = size_of_caller(definition)?;
    let mut value = if size < size_of::<D>() { D::defaults() } else { D::zeroed() };
    ptr::copy_nonoverlapping(definition.cast::<u8>(), (&raw mut value).cast(), size);
    Ok(value)
}

/// A null pointer stands for the defaults.
pub unsafe fn read_or_default<D: Definition>(definition: *const D) -> Result<D> {
    if definition.is_null() { Ok(D::defaults()) } else { read_definition(definition) }
}

/// An array, whose stride is the size of its first item.
pub unsafe fn read_definitions<D: Definition>(
    first: *const D,
    count: usize,
) -> Result<impl Iterator<Item = Result<D>>> {
    let mut stride = 0;
    if count > 0 {
        check(first, count, D::NAME)?;
        stride = size_of_caller(first)?;
    }
    Ok((0..count).map(move |index| {
        let item = first.byte_add(index * stride);
        match size_of_caller(item)? {
            size if size == stride => read_definition(item),
            size => Err(bad_size(D::NAME, size)),
        }
    }))
}

/// Fills a definition that the caller has initialised.
pub unsafe fn write_definition<D: Definition>(definition: *mut D, fill: impl FnOnce(&mut D)) -> Result {
    let (size, mut value) = (size_of_caller(definition)?, D::defaults());
    fill(&mut value);
    store(value, definition, size);
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A definition as a program knows it.
    #[repr(C)]
    #[derive(Clone, Copy, Debug, Default, PartialEq)]
    struct Old {
        struct_size: u32,
        radius: f32,
    }

    /// The same definition in a later library.
    #[repr(C)]
    #[derive(Clone, Copy)]
    struct New {
        struct_size: u32,
        radius: f32,
        grip: f32,
    }

    // SAFETY: It is `repr(C)`, starts with its size, and holds only numbers.
    unsafe impl Definition for New {
        const NAME: &'static str = "def";
        const FIRST_SIZE: usize = std::mem::offset_of!(New, grip);

        fn set_defaults(&mut self) {
            (self.radius, self.grip) = (0.5, 9.0);
        }
    }

    #[test]
    fn a_later_library_keeps_to_the_size_that_the_program_knows() {
        let mut array = [Old::default(); 3];
        let first = array.as_mut_ptr();
        // SAFETY: Each pointer is to an item of the array, with that item's size.
        let read: Vec<New> = unsafe {
            for index in [1, 0] {
                assert_eq!(init(first.add(index).cast::<New>(), size_of::<Old>()), sw2_status::SW2_OK);
            }
            write_definition(first.add(1).cast(), |new: &mut New| (new.radius, new.grip) = (2.0, 3.0)).unwrap();
            read_definitions(first.cast(), 2).unwrap().map(Result::unwrap).collect()
        };
        let old = |radius| Old { struct_size: 8, radius };
        assert_eq!(array, [old(0.5), old(2.0), Old::default()]);
        assert_eq!(read.iter().map(|new| (new.radius, new.grip)).collect::<Vec<_>>(), [(0.5, 9.0), (2.0, 9.0)]);
    }
}
