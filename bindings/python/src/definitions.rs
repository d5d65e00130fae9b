//! Reads definitions from dicts with the keys of scene files.

use sweep2d_scenes::{Body, Joint, Settings, Shape};

use crate::arguments::Object;
use crate::errors::Result;
use crate::json::to_json;

/// The user never saw the text, so an error's line and column are left out.
pub fn read<T>(value: &Object, from_json: fn(&str) -> std::result::Result<T, sweep2d_scenes::Error>) -> Result<T> {
    from_json(&to_json(value)?).map_err(|mut error| {
        error.position = None;
        error.into()
    })
}

pub fn settings(value: &Object) -> Result<sweep2d::Settings> {
    Ok(read(value, Settings::from_json)?.to_engine())
}

pub fn body(value: &Object) -> Result<Body> {
    read(value, Body::from_json)
}

pub fn joint(value: &Object) -> Result<Joint> {
    read(value, Joint::from_json)
}

/// One shape, or the pieces of a chain, a concave outline or a region.
pub fn shapes(value: &Object) -> Result<Vec<sweep2d::Shape>> {
    Ok(read(value, Shape::from_json)?.to_engine()?)
}

/// [`shapes`] that a world is known to take, so that inserting them does not stop halfway.
pub fn checked_shapes(value: &Object) -> Result<Vec<sweep2d::Shape>> {
    let pieces = shapes(value)?;
    sweep2d::World::new().insert(sweep2d::Body::fixed().shapes(pieces.clone()))?;
    Ok(pieces)
}
