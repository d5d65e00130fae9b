//! Python's functions as the hooks of a step and the predicate of a query.

use std::sync::{Mutex, PoisonError};

use pyo3::prelude::*;
use sweep2d::{ContactEdit, ShapeTag};

use crate::arguments::{Object, argument};
use crate::errors::{Error, Result};

/// A shape's handle, its body's handle and key, its number, its user data and its body's.
pub type Tag = (u64, u64, u64, u32, u64, u64);

pub fn tag(tag: ShapeTag) -> Tag {
    (tag.shape.to_bits(), tag.body.to_bits(), tag.key, tag.number, tag.user_data, tag.body_data)
}

/// A function, if one was given. The engine cannot stop halfway, so its first exception is kept for afterwards, and it
/// is not called again.
#[derive(Default)]
pub struct Callback {
    function: Option<Py<PyAny>>,
    error: Mutex<Option<Error>>,
}

impl Callback {
    pub fn new(function: Option<Py<PyAny>>) -> Self {
        Self { function, error: Mutex::default() }
    }

    pub fn is_given(&self) -> bool {
        self.function.is_some()
    }

    pub fn call<T>(&self, call: impl FnOnce(&Object) -> Result<T>) -> Option<T> {
        let error = || self.error.lock().unwrap_or_else(PoisonError::into_inner);
        let function = self.function.as_ref().filter(|_| error().is_none())?;
        Python::attach(|py| call(function.bind(py))).map_err(|raised| *error() = Some(raised)).ok()
    }

    /// Returns the exception, if there was one.
    pub fn finish(&self) -> Result<()> {
        self.error.lock().unwrap_or_else(PoisonError::into_inner).take().map_or(Ok(()), Err)
    }
}

#[derive(Default)]
pub struct Hooks {
    pub filter: Callback,
    pub edit: Callback,
}

impl Hooks {
    pub fn finish(&self) -> Result<()> {
        self.filter.finish().and(self.edit.finish())
    }
}

impl sweep2d::Hooks for Hooks {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        self.filter.call(|filter| Ok(filter.call1((tag(a), tag(b)))?.is_truthy()?)).unwrap_or(true)
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        let ContactEdit { a, b, point, normal, distance, enabled, friction, restitution, surface_speed, .. } = *contact;
        let edited = self.edit.call(|edit| {
            let (point, normal) = ((point.x, point.y), (normal.x, normal.y));
            let edited =
                edit.call1((tag(a), tag(b), point, normal, distance, enabled, friction, restitution, surface_speed))?;
            let number = |name: &str| argument::<f32>(name, &edited.getattr(name)?);
            Ok((
                edited.getattr("enabled")?.is_truthy()?,
                number("friction")?,
                number("restitution")?,
                number("surface_speed")?,
            ))
        });
        if let Some(edited) = edited {
            (contact.enabled, contact.friction, contact.restitution, contact.surface_speed) = edited;
        }
    }
}
