//! Sorts shapes into a few classes, so that a search of a tree can pass over all shapes of a class at once.
//!
//! Thousands of bullets or characters that do not meet each other can share a spot. Testing each against all others
//! would take quadratic time. Classes are a cache: a search still tests each shape that it is given.

use std::sync::Arc;

use crate::definition::Filter;

/// A set of classes, with a bit for each.
pub(crate) type Classes = u16;

/// The class of the shapes that have the default filter and are not kinematic.
const PLAIN: u8 = 0;

/// The class of the shapes for which the table has no room. It is in every set.
const MIXED: u8 = 1;

/// The first class that the table describes.
const FIRST_LISTED: u8 = 2;

/// What the shapes of one class share.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ShapeClass {
    pub filter: Filter,
    /// For kinematic shapes, the power of two that their extents lie just below.
    pub kinematic_extent: Option<f32>,
}

impl ShapeClass {
    #[inline]
    pub fn new(filter: Filter, kinematic_extent: Option<f32>) -> Self {
        /// The bits of an `f32` that hold its exponent.
        const EXPONENT: u32 = 0x7f80_0000;
        let next_power_of_two = |extent: f32| 2.0 * f32::from_bits(extent.to_bits() & EXPONENT);
        Self { filter, kinematic_extent: kinematic_extent.map(next_power_of_two) }
    }

    fn plain() -> Self {
        Self::new(Filter::default(), None)
    }
}

/// The classes that a world has met so far, in the order in which it met them.
#[derive(Clone, Default)]
pub(crate) struct ClassTable(Option<Arc<Vec<ShapeClass>>>);

impl ClassTable {
    fn listed(&self) -> &[ShapeClass] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }

    /// The number of a class, which is added if it is new and there is room.
    #[inline]
    pub fn add(&mut self, class: ShapeClass) -> u8 {
        if class == ShapeClass::plain() {
            return PLAIN;
        }
        let index = self.listed().iter().position(|&other| other == class).unwrap_or(self.listed().len());
        let number = FIRST_LISTED + index as u8;
        if u32::from(number) == Classes::BITS {
            return MIXED;
        }
        if index == self.listed().len() {
            Arc::make_mut(self.0.get_or_insert_default()).push(class);
        }
        number
    }

    /// The classes that pass a test, and any of which too little is known.
    pub fn matching(&self, test: impl Fn(&ShapeClass) -> bool) -> Classes {
        let listed = (FIRST_LISTED..).zip(self.listed()).filter(|(_, class)| test(class));
        let fixed = Classes::from(test(&ShapeClass::plain())) << PLAIN | 1 << MIXED;
        listed.fold(fixed, |classes, (number, _)| classes | 1 << number)
    }

    /// The classes with shapes that a filter may meet.
    pub fn meeting(&self, filter: &Filter) -> Classes {
        self.matching(|class| class.filter.meets(filter))
    }
}
