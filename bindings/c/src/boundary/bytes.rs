//! Bytes and text that the library hands over.

use super::pointers::{Output, reclaim};
use super::status::{call, sw2_status};

/// Bytes that the library has allocated, to free with `sw2_bytes_free`. A zero follows them, so text is a C string.
#[repr(C)]
pub struct sw2_bytes {
    pub data: *const u8,
    /// How many there are, without the zero.
    pub length: usize,
}

impl From<Vec<u8>> for sw2_bytes {
    fn from(mut bytes: Vec<u8>) -> Self {
        let length = bytes.len();
        bytes.reserve_exact(1);
        bytes.push(0);
        Self { data: Box::into_raw(bytes.into_boxed_slice()).cast(), length }
    }
}

impl From<String> for sw2_bytes {
    fn from(text: String) -> Self {
        text.into_bytes().into()
    }
}

/// Frees the bytes and sets both fields to zero, so that a second call does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_bytes_free(bytes: *mut sw2_bytes) -> sw2_status {
    call(|| {
        if let Some(sw2_bytes { data, length }) =
            Output::optional(bytes)?.take(sw2_bytes { data: std::ptr::null(), length: 0 })
        {
            reclaim(data, length + 1);
        }
        Ok(())
    })
}
