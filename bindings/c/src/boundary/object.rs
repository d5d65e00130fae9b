//! The objects that a caller holds by pointer. Each has a lock that is only ever tried, so that a call from a callback or
//! from another thread is an error where it would be a data race.

use std::sync::{RwLock, RwLockReadGuard, RwLockWriteGuard, TryLockError, TryLockResult};

use super::pointers::{Output, check};
use super::status::{Failure, Result, call, sw2_status};

pub trait Object: Sized {
    type Inner;
    /// What messages call it.
    const NAME: &'static str;

    fn new(inner: Self::Inner) -> Self;
    fn lock(&self) -> &RwLock<Self::Inner>;

    fn into_raw(inner: Self::Inner) -> *mut Self {
        Box::into_raw(Box::new(Self::new(inner)))
    }
}

/// Implements [`Object`] for a struct whose only field is the lock.
macro_rules! object {
    ($name:ident($inner:ty), $noun:literal) => {
        impl $crate::boundary::Object for $name {
            type Inner = $inner;
            const NAME: &'static str = $noun;

            fn new(inner: $inner) -> Self {
                Self(inner.into())
            }

            fn lock(&self) -> &std::sync::RwLock<$inner> {
                &self.0
            }
        }
    };
}
pub(crate) use object;

fn acquired<G>(attempt: TryLockResult<G>, name: &str) -> Result<G> {
    attempt.map_err(|error| match error {
        TryLockError::WouldBlock => {
            Failure::new(sw2_status::SW2_BUSY, &format_args!("the {name} is in use by a call that has not returned"))
        }
        TryLockError::Poisoned(_) => {
            Failure::new(sw2_status::SW2_INTERNAL_ERROR, &format_args!("a bug in sweep2d has damaged the {name}"))
        }
    })
}

pub unsafe fn read<'a, O: Object + 'a>(object: *const O) -> Result<RwLockReadGuard<'a, O::Inner>> {
    check(object, 1, O::NAME)?;
    acquired((*object).lock().try_read(), O::NAME)
}

pub unsafe fn write<'a, O: Object + 'a>(object: *mut O) -> Result<RwLockWriteGuard<'a, O::Inner>> {
    check(object, 1, O::NAME)?;
    acquired((*object).lock().try_write(), O::NAME)
}

/// An exported function that changes an object.
pub unsafe fn edit<O: Object>(object: *mut O, work: impl FnOnce(&mut O::Inner) -> Result) -> sw2_status {
    call(|| work(&mut *write(object)?))
}

/// An exported function that reads an object.
pub unsafe fn inspect<O: Object>(object: *const O, work: impl FnOnce(&O::Inner) -> Result) -> sw2_status {
    call(|| work(&*read(object)?))
}

/// An exported function that reads one value from an object.
pub unsafe fn get<O: Object, T, V: Into<T>>(
    object: *const O,
    out: *mut T,
    work: impl FnOnce(&O::Inner) -> Result<V>,
) -> sw2_status {
    inspect(object, |inner| {
        let (out, value) = (Output::required(out)?, work(inner)?);
        out.set(|| value.into());
        Ok(())
    })
}

/// An exported function that returns its value, or zero if the object cannot be read.
pub unsafe fn value<O: Object, T: Default>(object: *const O, work: impl FnOnce(&O::Inner) -> T) -> T {
    let mut value = T::default();
    call(|| read(object).map(|inner| value = work(&inner)));
    value
}

/// An exported function that makes an object.
pub unsafe fn create<O: Object>(out: *mut *mut O, work: impl FnOnce() -> Result<O::Inner>) -> sw2_status {
    call(|| {
        let (out, inner) = (Output::required(out)?, work()?);
        out.set(|| O::into_raw(inner));
        Ok(())
    })
}

/// An exported function that frees an object, unless it is null or in use.
pub unsafe fn free<O: Object>(object: *mut O) -> sw2_status {
    free_unless(object, |_| Ok(()))
}

/// Does [`free`], with a further reason to refuse.
pub unsafe fn free_unless<O: Object>(object: *mut O, refuse: impl FnOnce(&O::Inner) -> Result) -> sw2_status {
    call(|| {
        if !object.is_null() {
            check(object, 1, O::NAME)?;
            (*object).lock().clear_poison();
            refuse(&*write(object)?)?;
            drop(Box::from_raw(object));
        }
        Ok(())
    })
}

#[cfg(test)]
mod tests {
    use std::ffi::CStr;

    use super::*;
    use crate::boundary::status::sw2_last_error;

    struct Counter(RwLock<u32>);
    object!(Counter(u32), "counter");

    #[test]
    fn a_panic_is_a_status_and_the_object_can_then_only_be_freed() {
        let counter = Counter::into_raw(0);
        // SAFETY: The pointer is the object's until it is freed, and the message is a C string.
        unsafe {
            assert_eq!(edit(counter, |_| panic!("row {}", 7)), sw2_status::SW2_INTERNAL_ERROR);
            assert_eq!(CStr::from_ptr(sw2_last_error()), c"a bug in sweep2d: row 7");
            assert_eq!(inspect(counter, |_| Ok(())), sw2_status::SW2_INTERNAL_ERROR);
            assert_eq!(free(counter), sw2_status::SW2_OK);
        }
    }
}
