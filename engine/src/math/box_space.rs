//! The space that bounding boxes are kept in.
//!
//! Boxes are single precision, so a million units from the origin they are far too large for small shapes. A world whose
//! shapes lie that far out therefore shifts each axis, and closes the empty *gaps* between its clusters of shapes.
//!
//! That map keeps the order of coordinates and never stretches a distance. So boxes that overlap in the world also
//! overlap here, and a box that is moved or grown by a length of the world still holds its shape. The space is a cache:
//! it changes how many pairs are tested, and never a result.

use std::sync::Arc;

use super::bounds::Bounds;
use super::position::Position;
use super::scalar::{max, min};
use super::sort::CompactSort;
use super::vec2::Vec2;

/// What single precision adds to a side of a box, as a share of its coordinate or of the box's size.
const ROUNDING: f64 = 2.0 * f32::EPSILON as f64;

/// The same for a position that is kept as two single-precision numbers.
const PAIR_ROUNDING: f64 = ROUNDING * ROUNDING;

/// The room that is left on each side of a cluster, as shares of the range that is fine. An axis gets the most room with
/// which its clusters fit in that range.
const ROOMS: [f64; 5] = [1.0 / 4.0, 1.0 / 16.0, 1.0 / 64.0, 1.0 / 256.0, 1.0 / 1024.0];

/// A map from the world to the coordinates of boxes. The default leaves all coordinates as they are.
#[derive(Clone, Default)]
pub(crate) struct BoxSpace(Option<Arc<[Axis; 2]>>);

struct Axis {
    /// What is taken from a coordinate before the first gap.
    shift: f64,
    /// In rising order.
    gaps: Vec<Gap>,
}

/// A range of the world that maps to one coordinate.
struct Gap {
    start: f64,
    end: f64,
    image: f64,
}

impl Axis {
    /// An axis that brings these coordinates as near to 0 as it can, with `focus` at 0.
    fn fitted(mut coordinates: Vec<f64>, focus: f64, fine_range: f64) -> Self {
        coordinates.compact_sort_by(f64::total_cmp);
        let neighbours = || coordinates.windows(2).map(|pair| (pair[0], pair[1]));
        let span = |room: f64| neighbours().map(|(low, high)| min(high - low, 2.0 * room)).sum::<f64>();
        let rooms = ROOMS.map(|share| share * fine_range);
        // If the clusters are too many or too long to fit, nearly as short as they can be will do.
        let wanted = max(fine_range, 2.0 * span(rooms[rooms.len() - 1]));
        let room = rooms.into_iter().find(|&room| span(room) <= wanted).unwrap_or(0.0);

        let mut axis = Self { shift: 0.0, gaps: Vec::new() };
        for (low, high) in neighbours().filter(|(low, high)| high - low > 2.0 * room) {
            axis.gaps.push(Gap { start: low + room, end: high - room, image: axis.map(low + room) });
        }
        let shift = axis.map(focus);
        axis.gaps.iter_mut().for_each(|gap| gap.image -= shift);
        Self { shift, ..axis }
    }

    /// The last of the gaps that pass a test, which must hold for all before it.
    fn last_gap(&self, test: impl Fn(&Gap) -> bool) -> Option<&Gap> {
        self.gaps[..self.gaps.partition_point(test)].last()
    }

    fn map(&self, world: f64) -> f64 {
        self.last_gap(|gap| gap.start < world).map_or(world - self.shift, |gap| gap.image + max(world - gap.end, 0.0))
    }

    /// The lowest or the highest coordinate of the world that maps to this one.
    fn unmap(&self, mapped: f64, highest: bool) -> f64 {
        let gap = self.last_gap(|gap| gap.image < mapped || (highest && gap.image == mapped));
        gap.map_or(mapped + self.shift, |gap| gap.end + (mapped - gap.image))
    }

    fn is_in_gap(&self, world: f64) -> bool {
        self.last_gap(|gap| gap.start < world).is_some_and(|gap| world < gap.end)
    }
}

impl BoxSpace {
    /// A space in which `focus` and as many as possible of these points are within `fine_range` of 0.
    pub fn fitted(points: &[Position], focus: Position, fine_range: f64) -> Self {
        if !points.iter().any(|&point| Self::default().is_coarse_at(point, fine_range)) {
            return Self::default();
        }
        let x = Axis::fitted(points.iter().map(|point| point.x).collect(), focus.x, fine_range);
        let y = Axis::fitted(points.iter().map(|point| point.y).collect(), focus.y, fine_range);
        Self(Some(Arc::new([x, y])))
    }

    #[inline(always)]
    pub fn is_world(&self) -> bool {
        self.0.is_none()
    }

    /// Whether boxes tell the shapes around a point apart poorly: it is in a gap, or maps to beyond `fine_range`.
    #[inline]
    pub fn is_coarse_at(&self, Position { x, y }: Position, fine_range: f64) -> bool {
        let Some(axes) = &self.0 else { return max(x.abs(), y.abs()) > fine_range };
        axes.iter().zip([x, y]).any(|(axis, world)| axis.is_in_gap(world) || axis.map(world).abs() > fine_range)
    }

    /// The place in the world of the space's origin, if the space is only shifted and has no gaps.
    #[inline(always)]
    pub fn origin_if_only_shifted(&self) -> Option<Position> {
        let Some([x, y]) = self.0.as_deref() else { return Some(Position::ORIGIN) };
        (x.gaps.is_empty() && y.gaps.is_empty()).then_some(Position::new(x.shift, y.shift))
    }

    /// The box from `center + low` to `center + high`.
    #[inline(always)]
    pub fn bounds(&self, center: Position, low: Vec2, high: Vec2) -> Bounds {
        if self.is_world() { Bounds::around(center, low, high) } else { self.mapped_bounds(center, low, high) }
    }

    #[inline(never)]
    fn mapped_bounds(&self, center: Position, low: Vec2, high: Vec2) -> Bounds {
        let size = high - low;
        let slack = |center: f64, size: f32| ROUNDING * f64::from(size) + PAIR_ROUNDING * center.abs();
        let (x, y) = (slack(center.x, size.x), slack(center.y, size.y));
        let (low, high) = (center + low, center + high);
        self.bounds_between(Position::new(low.x - x, low.y - y), Position::new(high.x + x, high.y + y))
    }

    /// The box with these corners in the world.
    pub fn bounds_between(&self, low: Position, high: Position) -> Bounds {
        let corner = |point: Position, outwards: f64| {
            let Position { x, y } = self.each_axis(point, Axis::map);
            Position::new(x + outwards * x.abs(), y + outwards * y.abs()).to_vec2()
        };
        Bounds { low: corner(low, -ROUNDING), high: corner(high, ROUNDING) }
    }

    /// The low and the high corner of all of the world that maps into a box.
    pub fn corners_in_world(&self, Bounds { low, high }: Bounds) -> [Position; 2] {
        [(low, false), (high, true)].map(|(corner, highest)| self.to_world(corner.into(), highest))
    }

    /// The lowest or the highest place in the world that maps to a point.
    pub fn to_world(&self, point: Position, highest: bool) -> Position {
        self.each_axis(point, |axis, mapped| axis.unmap(mapped, highest))
    }

    fn each_axis(&self, point: Position, change: impl Fn(&Axis, f64) -> f64) -> Position {
        self.0.as_deref().map_or(point, |[x, y]| Position::new(change(x, point.x), change(y, point.y)))
    }
}
