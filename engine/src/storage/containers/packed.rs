//! Optional numbers that take no more room than the numbers.

use crate::math::Vec2;

/// The bits of a NaN that stands for `None`.
const ABSENT: u32 = u32::MAX;

/// A value that has an `f32` in which to mark its absence.
pub(crate) trait Packable: Copy + Default {
    fn marker(&mut self) -> &mut f32;
}

impl Packable for f32 {
    fn marker(&mut self) -> &mut f32 {
        self
    }
}

impl Packable for Vec2 {
    fn marker(&mut self) -> &mut f32 {
        &mut self.x
    }
}

/// An `Option<T>` of the size of `T`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Packed<T>(T);

impl<T: Packable> Packed<T> {
    pub fn get(mut self) -> Option<T> {
        (self.0.marker().to_bits() != ABSENT).then_some(self.0)
    }
}

impl<T: Packable> From<Option<T>> for Packed<T> {
    fn from(option: Option<T>) -> Self {
        let mut value = option.unwrap_or_default();
        let marker = value.marker();
        match option {
            None => *marker = f32::from_bits(ABSENT),
            // Every NaN must stay present, so that a check refuses it.
            Some(_) if marker.is_nan() => *marker = f32::NAN,
            Some(_) => {}
        }
        Self(value)
    }
}

impl<T: Packable> From<Packed<T>> for Option<T> {
    fn from(packed: Packed<T>) -> Self {
        packed.get()
    }
}

impl<T: Packable> Default for Packed<T> {
    fn default() -> Self {
        None.into()
    }
}

impl<T: Packable + PartialEq> PartialEq for Packed<T> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}
