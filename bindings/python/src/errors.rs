//! The engine's errors as Python's.

use pyo3::PyErr;
use pyo3::exceptions::PyValueError;

/// An exception. Unlike `PyErr`, it can be made from the engine's errors by `?`.
pub struct Error(PyErr);

pub type Result<T> = std::result::Result<T, Error>;

pub fn value_error(message: impl ToString) -> Error {
    Error(PyValueError::new_err(message.to_string()))
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self(error.into())
    }
}

impl From<sweep2d::Error> for Error {
    fn from(error: sweep2d::Error) -> Self {
        // The engine would quote a handle, which Python never shows.
        let gone =
            |thing| format!("the {thing} is not in this world: it has been removed, or was made in another copy");
        value_error(match error {
            sweep2d::Error::NoSuchBody(_) => gone("body"),
            sweep2d::Error::NoSuchShape(_) => gone("shape"),
            sweep2d::Error::NoSuchJoint(_) => gone("joint"),
            other => other.to_string(),
        })
    }
}

macro_rules! value_errors {
    ($($source:ty),*) => {$(
        impl From<$source> for Error {
            fn from(error: $source) -> Self {
                value_error(error)
            }
        }
    )*};
}
value_errors!(sweep2d::FileError, sweep2d::ReplayError, sweep2d_scenes::Error, sweep2d_scenes::Problem);
value_errors!(numpy::AsSliceError);
