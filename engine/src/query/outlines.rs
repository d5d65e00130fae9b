//! The outlines that queries test with. Making one allocates, so each thread keeps its last few.

use std::cell::RefCell;
use std::rc::Rc;

use crate::definition::{Geometry, Result};
use crate::geometry::{Convex, ConvexClass};
use crate::math::{Transform, Vec2, min};

/// How many outlines of query shapes a thread keeps.
const KEPT_OUTLINES: usize = 8;

thread_local! {
    /// The most recently used first.
    static RECENT: RefCell<Vec<(Geometry, Rc<Convex>)>> = const { RefCell::new(Vec::new()) };
    /// A point and a rectangle, which differ in their number of corners.
    static BOXES: RefCell<[Convex; 2]> =
        RefCell::new([Vec2::ZERO, Vec2::X].map(|half| Convex::rectangle(Transform::default(), half, 0.0)));
}

/// The checked outline of a query's shape.
pub(crate) fn query_outline(geometry: &Geometry) -> Result<Rc<Convex>> {
    let find_or_make = |recent: &RefCell<Vec<(Geometry, Rc<Convex>)>>| {
        let mut recent = recent.borrow_mut();
        if let Some(index) = recent.iter().position(|(known, _)| known == geometry) {
            recent[..=index].rotate_right(1);
        } else {
            let outline = Rc::new(Convex::new(geometry)?);
            recent.truncate(KEPT_OUTLINES - 1);
            recent.insert(0, (geometry.clone(), outline));
        }
        Ok(Rc::clone(&recent[0].1))
    };
    // The cache is gone if the query is made while the thread ends.
    RECENT.try_with(find_or_make).unwrap_or_else(|_| Convex::new(geometry).map(Rc::new))
}

/// Calls `test` with the outline of a sharp rectangle of this half size.
pub(super) fn with_box<T>(half: Vec2, test: impl Fn(&Convex) -> T) -> T {
    let reuse = |boxes: &RefCell<[Convex; 2]>| {
        let outline = &mut boxes.borrow_mut()[usize::from(half != Vec2::ZERO)];
        if outline.class == ConvexClass::Rectangle {
            resize(outline, half);
        }
        test(outline)
    };
    BOXES.try_with(reuse).unwrap_or_else(|_| test(&Convex::rectangle(Transform::default(), half, 0.0)))
}

fn resize(rectangle: &mut Convex, half: Vec2) {
    for (corner, unit) in rectangle.corners.iter_mut().zip(Convex::SQUARE) {
        corner.point = Vec2::new(unit.point.x * half.x, unit.point.y * half.y);
    }
    rectangle.half_size = half;
    rectangle.core_extent = half.length();
    rectangle.min_extent = min(rectangle.core_extent, min(half.x, half.y));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reused_box_is_the_same_as_a_new_one() {
        for half in [[2.0, 0.3], [0.0, 0.0], [1e-3, 7.0], [5.0, 0.0]].map(Vec2::from) {
            let new = Convex::rectangle(Transform::default(), half, 0.0);
            // The sign of a zero does not matter.
            let text = |outline: &Convex| format!("{outline:?}").replace("-0.0,", "0.0,");
            assert_eq!(with_box(half, text), text(&new));
        }
    }
}
