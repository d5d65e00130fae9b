//! Reads Python's values, with a `ValueError` that names the argument if one does not fit.

use std::time::Duration;

use pyo3::prelude::*;
use sweep2d::{BodyId, JointId, Position, ShapeId, Vec2};

use crate::errors::{Result, value_error};

pub type Object<'py> = Bound<'py, PyAny>;

/// The most characters of a value that an error quotes.
const MAX_QUOTED: usize = 60;

pub trait Argument: Sized {
    const EXPECTED: &str;

    fn read(value: &Object) -> Option<Self>;
}

pub fn argument<T: Argument>(name: &str, value: &Object) -> Result<T> {
    T::read(value).ok_or_else(|| {
        let found: String = format!("{value:?}").chars().take(MAX_QUOTED).collect();
        value_error(format!("{name}: expected {}, found {found}", T::EXPECTED))
    })
}

macro_rules! arguments {
    ($($kind:ty, $expected:literal, $read:expr;)*) => {$(
        impl Argument for $kind {
            const EXPECTED: &str = $expected;

            fn read(value: &Object) -> Option<Self> {
                let read: fn(&Object) -> Option<Self> = $read;
                read(value)
            }
        }
    )*};
}

arguments! {
    bool, "True or False", |value| value.extract().ok();
    i32, "a whole number that fits in 32 bits", |value| value.extract().ok();
    u32, "a whole number from 0 to 4294967295", |value| value.extract().ok();
    u64, "a whole number from 0 to 2**64 - 1", |value| value.extract().ok();
    usize, "a whole number of 0 or more", |value| value.extract().ok();
    f64, "a number", |value| value.extract().ok();
    f32, "a number", |value| f64::read(value).map(|number| number as f32);
    String, "a str", |value| value.extract().ok();
    Duration, "a number of seconds, 0 or more", |value| Duration::try_from_secs_f64(f64::read(value)?).ok();
    Position, "two numbers, (x, y)", |value| items::<f64, 2>(value).map(Position::from);
    Vec2, "two numbers, (x, y)", |value| items::<f32, 2>(value).map(Vec2::from);
    [u32; 2], "two whole numbers, (width, height)", items;
    [f64; 4], "four numbers, (left, bottom, right, top)", items;
    BodyId, "a body", |value| BodyId::from_bits(u64::read(value)?);
    ShapeId, "a shape", |value| ShapeId::from_bits(u64::read(value)?);
    JointId, "a joint", |value| JointId::from_bits(u64::read(value)?);
}

impl<T: Argument> Argument for Option<T> {
    const EXPECTED: &str = T::EXPECTED;

    fn read(value: &Object) -> Option<Self> {
        if value.is_none() { Some(None) } else { T::read(value).map(Some) }
    }
}

/// The items of a tuple, a list, an array or another library's vector.
fn items<T: Argument + Copy + Default, const N: usize>(value: &Object) -> Option<[T; N]> {
    let mut items = [T::default(); N];
    value.len().ok().filter(|&len| len == N)?;
    for (index, item) in items.iter_mut().enumerate() {
        *item = T::read(&value.get_item(index).ok()?)?;
    }
    Some(items)
}

/// The value that goes with a word.
pub fn keyword<T: Copy>(name: &str, value: &Object, choices: &[(&str, T)]) -> Result<T> {
    let word: String = argument(name, value)?;
    choices.iter().find(|(choice, _)| *choice == word).map(|&(_, value)| value).ok_or_else(|| {
        let words: Vec<_> = choices.iter().map(|&(choice, _)| choice).collect();
        value_error(format!("{name}: expected one of {}, found {word:?}", words.join(", ")))
    })
}

/// Sets places from a dict of keyword arguments, each of which must be listed. `key => statement` handles its own value,
/// which it finds under the name that is given first.
macro_rules! set_options {
    ($options:expr, $value:ident, $($key:ident: $place:expr),* $(; $($other:ident => $statement:expr),*)?) => {
        for (key, $value) in $options.iter() {
            match $crate::arguments::argument::<String>("a keyword", &key)?.as_str() {
                $(stringify!($key) => $place = $crate::arguments::argument(stringify!($key), &$value)?,)*
                $($(stringify!($other) => $statement,)*)?
                unknown => {
                    let known = [$(stringify!($key),)* $($(stringify!($other),)*)?].join(", ");
                    return Err($crate::errors::value_error(format!("unknown key {unknown:?}; expected one of {known}")));
                }
            }
        }
    };
}
pub(crate) use set_options;
