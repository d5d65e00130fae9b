//! The definition of a solid with holes and islands.

use super::area::Area;
use super::trace::{Bitmap, simplify, simplify_loop};
use crate::definition::limits::{MAX_SAMPLES, MAX_SIZE, MIN_SIZE};
use crate::definition::{Error, Result, Shape, check, distinct};
use crate::math::Vec2;

/// The solid inside some outlines, with holes and islands, for any kind of body.
///
/// ```
/// use sweep2d::{Body, Region};
///
/// let square = |r: f32| [[-r, -r], [r, -r], [r, r], [-r, r]];
/// let frame = Region::new([square(2.0), square(1.0)]);
/// let body = Body::dynamic().shapes(frame.shapes()?.into_iter().map(|piece| piece.friction(0.9)));
/// # let mut world = sweep2d::World::new();
/// # let body = world.insert(body)?;
/// # assert_eq!(world.body(body)?.mass(), 12.0);
/// # Ok::<(), sweep2d::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(deny_unknown_fields))]
#[non_exhaustive]
pub struct Region {
    /// Closed loops of points in the body's frame. A place is solid if it is inside an odd number of them. They can run
    /// either way round, and can cross.
    pub outlines: Vec<Vec<Vec2>>,
}

impl Region {
    /// The solid inside these outlines.
    pub fn new(outlines: impl IntoIterator<Item = impl IntoIterator<Item = impl Into<Vec2>>>) -> Self {
        Self { outlines: outlines.into_iter().map(|points| points.into_iter().map(Into::into).collect()).collect() }
    }

    /// Traces the pixels of a bitmap for which `is_solid(x, y)` is true. The pixel (x, y) is the square from (x, y) to
    /// (x + 1, y + 1), times `pixel_size`. So to stand an image upright in a world whose y is up, read its rows backwards.
    ///
    /// The outlines are simplified by up to `tolerance` pixels, and details smaller than that can vanish. From 0.5 up,
    /// stairs of pixels become slopes, which adds up to half a pixel; 1 suits most levels. At 0 they follow the pixels.
    ///
    /// # Errors
    /// If a number is not finite or is out of range, or there are more than [`MAX_SAMPLES`] pixels.
    pub fn from_bitmap(
        [width, height]: [u32; 2],
        pixel_size: f32,
        tolerance: f32,
        is_solid: impl FnMut(u32, u32) -> bool,
    ) -> Result<Self> {
        check::range("pixel_size", pixel_size, MIN_SIZE, MAX_SIZE).and(check::amount("tolerance", tolerance))?;
        if (u64::from(width.max(1))) * u64::from(height.max(1)) > MAX_SAMPLES as u64 {
            return Err(Error::TooMany { what: "pixels in a bitmap", limit: MAX_SAMPLES });
        }
        let traced = Bitmap::new(width, height, is_solid).outlines(tolerance >= 0.5);
        let simplified =
            traced.iter().map(|outline| simplify_loop(outline, tolerance)).filter(|points| points.len() > 2);
        Ok(Self::new(simplified.map(|points| points.into_iter().map(|point| point * pixel_size))))
    }

    /// The solid between the line y = `base` and the curve y = `height(x)`, for x from `left` to `right`. The curve is
    /// sampled evenly, ends included, and then simplified by up to `tolerance` world units.
    ///
    /// # Errors
    /// If a number or a height is not finite or is out of range, or there are fewer than 2 samples or more than
    /// [`MAX_SAMPLES`].
    pub fn from_heights(
        [left, right]: [f32; 2],
        base: f32,
        samples: u32,
        tolerance: f32,
        mut height: impl FnMut(f32) -> f32,
    ) -> Result<Self> {
        let coordinate = |what, value| check::range(what, value, -MAX_SIZE, MAX_SIZE).map(|()| value);
        coordinate("left", left).and(coordinate("right", right)).and(coordinate("base", base))?;
        check::range("samples", samples, 2, MAX_SAMPLES as u32).and(check::amount("tolerance", tolerance))?;
        let curve = (0..samples).map(|index| {
            let share = f64::from(index) / f64::from(samples - 1);
            let x = (f64::from(left) * (1.0 - share) + f64::from(right) * share) as f32;
            Ok(Vec2::new(x, coordinate("a height", height(x))?))
        });
        let mut outline = simplify(&curve.collect::<Result<Vec<_>>>()?, tolerance);
        if left == right || outline.iter().all(|point| point.y == base) {
            return Ok(Self::default());
        }
        outline.extend([Vec2::new(right, base), Vec2::new(left, base)]);
        Ok(Self { outlines: vec![outline] })
    }

    /// Convex polygons that together fill it, with the default material.
    ///
    /// There are about as many as the outlines have points. With no outlines there are none.
    ///
    /// # Errors
    /// [`Error::TooFewPoints`] if an outline has fewer than three, [`Error::EmptyRegion`] if the outlines enclose nothing, and
    /// [`Error::NotFinite`] or [`Error::OutOfRange`] for a bad coordinate.
    pub fn shapes(&self) -> Result<Vec<Shape>> {
        for outline in &self.outlines {
            let found = distinct(outline, true)?.len();
            if found < 3 {
                return Err(Error::TooFewPoints { what: "region's outline", needed: 3, found });
            }
        }
        let (template, mut shapes) = (Shape::circle(1.0), Vec::new());
        Area::tiles(Area::even_odd(&self.outlines))
            .into_iter()
            .for_each(|tile| tile.add_pieces(&template, &mut shapes));
        if shapes.is_empty() && !self.outlines.is_empty() { Err(Error::EmptyRegion) } else { Ok(shapes) }
    }
}
