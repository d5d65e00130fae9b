//! The outline of a shape, checked and in the form that collision uses.

use super::corner::Corner;
use super::hull::{centroid, hull};
use super::mass::Moments;
use crate::definition::limits::{MAX_SIZE, MIN_SIZE};
use crate::definition::{Error, Geometry, Result, check};
use crate::math::{Rotation, Transform, Vec2, max, min};

/// Which contact kernels a shape needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ConvexClass {
    #[default]
    Circle,
    /// Rectangles, and capsules and segments, whose core is a rectangle of no height.
    Rectangle,
    Hull,
}

/// A checked outline: a convex core about its own centre, grown by a radius.
#[derive(Clone, Debug)]
pub(crate) struct Convex {
    pub class: ConvexClass,
    /// The core's frame within the frame of the [`Geometry`].
    pub transform: Transform,
    /// Half the size of a rectangular core. A hull has (1, 1), since the kernels scale corners by this.
    pub half_size: Vec2,
    /// How far the core is rounded outwards.
    pub radius: f32,
    /// Counter-clockwise.
    pub corners: Box<[Corner]>,
    /// The distance from the centre to the farthest point of the core.
    pub core_extent: f32,
    /// The distance from the centre to the nearest point of the surface.
    pub min_extent: f32,
}

impl Convex {
    /// The corners of a rectangle of half size (1, 1).
    pub const SQUARE: [Corner; 4] = [
        Corner { point: Vec2::new(-1.0, -1.0), normal: Vec2::new(0.0, -1.0) },
        Corner { point: Vec2::new(1.0, -1.0), normal: Vec2::new(1.0, 0.0) },
        Corner { point: Vec2::new(1.0, 1.0), normal: Vec2::new(0.0, 1.0) },
        Corner { point: Vec2::new(-1.0, 1.0), normal: Vec2::new(-1.0, 0.0) },
    ];

    pub fn new(geometry: &Geometry) -> Result<Self> {
        let size = |what, value| check::range(what, value, MIN_SIZE, MAX_SIZE).map(|()| value);
        let rounding = |radius| check::range("radius", radius, 0.0, MAX_SIZE).map(|()| radius);
        match *geometry {
            Geometry::Circle { radius } => {
                Ok(Self::rectangle(Transform::default(), Vec2::ZERO, size("radius", radius)?))
            }
            Geometry::Capsule { points, radius } => Self::capsule(points, size("radius", radius)?),
            Geometry::Segment { points, .. } => Self::capsule(points, 0.0),
            Geometry::Rectangle { size: full, radius } => {
                let half = Vec2::new(size("width", full.x)?, size("height", full.y)?) * 0.5;
                Ok(Self::rectangle(Transform::default(), half, rounding(radius)?))
            }
            Geometry::Polygon { ref points, radius } => {
                points.iter().try_for_each(|&point| check::offset("a point", point))?;
                let convex = Self::polygon(&hull(points)?, rounding(radius)?);
                size("the polygon's size", 2.0 * convex.core_extent).map(|_| convex)
            }
        }
    }

    /// A capsule, or a segment if the radius is zero. Its core runs along its x axis.
    fn capsule([a, b]: [Vec2; 2], radius: f32) -> Result<Self> {
        check::offset("a point", a).and(check::offset("a point", b))?;
        let length = (b - a).length();
        let direction = (b - a).normalized().filter(|_| length >= MIN_SIZE);
        if direction.is_none() && radius == 0.0 {
            return Err(Error::TooFewPoints { what: "segment", needed: 2, found: 1 });
        }
        let transform = Transform {
            offset: (a + b) * 0.5,
            rotation: direction.map_or(Rotation::IDENTITY, Rotation::from_direction),
        };
        Ok(Self::rectangle(transform, Vec2::new(direction.map_or(0.0, |_| 0.5 * length), 0.0), radius))
    }

    /// A rectangle of any size, unchecked.
    pub fn rectangle(transform: Transform, half: Vec2, radius: f32) -> Self {
        let (class, count) = if half == Vec2::ZERO { (ConvexClass::Circle, 1) } else { (ConvexClass::Rectangle, 4) };
        let corners = Self::SQUARE[..count]
            .iter()
            .map(|unit| Corner { point: Vec2::new(unit.point.x * half.x, unit.point.y * half.y), ..*unit })
            .collect();
        Self::from_corners(class, transform, half, radius, corners)
    }

    fn polygon(points: &[Vec2], radius: f32) -> Self {
        let center = centroid(points);
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let corners = edges.map(|(&start, &end)| Corner {
            point: start - center,
            normal: -(end - start).normalized().unwrap_or(Vec2::X).perp(),
        });
        let transform = Transform { offset: center, ..Transform::default() };
        Self::from_corners(ConvexClass::Hull, transform, Vec2::new(1.0, 1.0), radius, corners.collect())
    }

    fn from_corners(
        class: ConvexClass,
        transform: Transform,
        half_size: Vec2,
        radius: f32,
        corners: Box<[Corner]>,
    ) -> Self {
        let core_extent = corners.iter().fold(0.0, |farthest, corner| max(farthest, corner.point.length()));
        let to_nearest_edge =
            corners.iter().fold(core_extent, |nearest, corner| min(nearest, corner.point.dot(corner.normal)));
        Self { class, transform, half_size, radius, corners, core_extent, min_extent: to_nearest_edge + radius }
    }

    /// The distance from the centre to the farthest point of the surface.
    #[inline(always)]
    pub fn max_extent(&self) -> f32 {
        self.core_extent + self.radius
    }

    pub fn moments(&self) -> Moments {
        Moments::of(&self.corners, self.radius)
    }

    #[inline(always)]
    pub fn point(&self, index: usize) -> Vec2 {
        self.corners[index].point
    }

    #[inline(always)]
    pub fn normal(&self, index: usize) -> Vec2 {
        self.corners[index].normal
    }

    /// The two ends of an edge of the core.
    #[inline(always)]
    pub fn edge(&self, index: usize) -> [Vec2; 2] {
        [self.point(index), self.point(if index + 1 == self.corners.len() { 0 } else { index + 1 })]
    }

    /// The corner of the core that lies farthest along a direction.
    #[inline(always)]
    pub fn support(&self, direction: Vec2) -> Vec2 {
        if self.class != ConvexClass::Hull {
            let side = |half: f32, along: f32| std::hint::select_unpredictable(along > 0.0, half, -half);
            return Vec2::new(side(self.half_size.x, direction.x), side(self.half_size.y, direction.y));
        }
        let points = self.corners.iter().map(|corner| corner.point);
        points.fold(self.point(0), |best, point| if point.dot(direction) > best.dot(direction) { point } else { best })
    }
}
