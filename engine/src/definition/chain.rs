//! Lines of segments, for terrain.

use super::check;
use super::error::{Error, Result};
use super::limits::MIN_SIZE;
use super::setters::setters;
use super::shape::{Geometry, Shape};
use crate::math::Vec2;

/// A line through some points, for terrain. Bodies slide over its joins smoothly.
///
/// ```
/// use sweep2d::{Body, Chain};
///
/// let hill = Chain::open([[8.0, 0.0], [0.0, 1.0], [-8.0, 0.0]]).one_sided(true);
/// let ground = Body::fixed().shapes(hill.segments()?.into_iter().map(|segment| segment.friction(0.9)));
/// assert_eq!(ground.shapes.len(), 2);
/// # Ok::<(), sweep2d::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Chain {
    /// Its points in the body's frame, in world units. One that repeats the one before is ignored.
    pub points: Vec<Vec2>,
    /// Whether the last point is joined to the first.
    #[cfg_attr(feature = "serde", serde(default))]
    pub closed: bool,
    /// Whether it is solid only for bodies on its right, walking along the points with y up. On a screen whose y points
    /// down, that side is its left.
    #[cfg_attr(feature = "serde", serde(default))]
    pub one_sided: bool,
}

impl Chain {
    /// A chain from the first point to the last, solid from both sides.
    pub fn open(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self { points: points.into_iter().map(Into::into).collect(), closed: false, one_sided: false }
    }

    /// A loop, solid from both sides.
    pub fn closed(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Self {
        Self { closed: true, ..Self::open(points) }
    }

    setters! {
        one_sided(on: bool) = on;
    }

    /// Its segments in order, with the default material.
    ///
    /// # Errors
    /// [`Error::TooFewPoints`] with fewer than two distinct points, or three for a loop. [`Error::NotFinite`] or
    /// [`Error::OutOfRange`] for a bad coordinate.
    pub fn segments(&self) -> Result<Vec<Shape>> {
        let (what, needed) = if self.closed { ("closed chain", 3) } else { ("chain", 2) };
        let points = distinct(&self.points, self.closed)?;
        if points.len() < needed {
            return Err(Error::TooFewPoints { what, needed, found: points.len() });
        }
        let ends = points[1..].iter().chain(points.first().filter(|_| self.closed));
        let segment = |(&a, &b)| Shape::new(Geometry::Segment { points: [a, b], one_sided: self.one_sided });
        Ok(points.iter().zip(ends).map(segment).collect())
    }
}

/// Checks the points of a path, and drops each that is too near the one before to make an edge.
pub(crate) fn distinct(points: &[Vec2], closed: bool) -> Result<Vec<Vec2>> {
    points.iter().try_for_each(|&point| check::offset("a point", point))?;
    let same = |a: Vec2, b: Vec2| (a - b).length() < MIN_SIZE;
    let mut kept = points.to_vec();
    kept.dedup_by(|a, b| same(*a, *b));
    while closed && matches!(kept[..], [first, .., last] if same(first, last)) {
        kept.pop();
    }
    Ok(kept)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn repeated_points_make_no_segments() {
        let points = [[0.0, 0.0], [1.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 0.0]];
        let open = Chain::open(points).segments().unwrap();
        assert_eq!(open.len(), 3);
        assert_eq!(open[2], Shape::segment([1.0, 1.0], [0.0, 0.0]));
        assert_eq!(Chain::closed(points).segments().unwrap(), open);
    }

    #[test]
    fn a_chain_with_too_few_or_bad_points_is_refused() {
        let refusal = |chain: Chain| chain.segments().unwrap_err();
        assert!(matches!(refusal(Chain::open([Vec2::X; 0])), Error::TooFewPoints { needed: 2, found: 0, .. }));
        assert!(matches!(refusal(Chain::open([Vec2::X; 5])), Error::TooFewPoints { needed: 2, found: 1, .. }));
        assert!(matches!(refusal(Chain::closed([Vec2::X, Vec2::Y])), Error::TooFewPoints { needed: 3, .. }));
        assert!(matches!(refusal(Chain::open([[0.0, 0.0], [f32::NAN, 0.0]])), Error::NotFinite { .. }));
    }
}
