use std::f32::consts::FRAC_1_SQRT_2;

use super::corner::Corner;
use super::hull::{centroid, hull};
use super::mass::Moments;
use crate::definition::limits::{MAX_SIZE, MIN_SIZE};
use crate::definition::{Error, Geometry, Result, check};
use crate::math::{Bounds, Position, Rotation, Transform, Vec2, max, min};

/// Which contact kernels a solid needs.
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
    /// Half the size of a rectangular core.
    pub half_size: Vec2,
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
            Geometry::Capsule { points, radius } => Self::line(points, size("radius", radius)?),
            Geometry::Segment { points, .. } => Self::line(points, 0.0),
            Geometry::Rectangle { size: full, radius } => {
                let half = Vec2::new(size("width", full.x)?, size("height", full.y)?) * 0.5;
                Ok(Self::rectangle(Transform::default(), half, rounding(radius)?))
            }
            Geometry::Polygon { ref points, radius } => {
                points.iter().try_for_each(|&point| check::offset("a point", point))?;
                let solid = Self::polygon(&hull(points)?, rounding(radius)?);
                size("the polygon's size", 2.0 * solid.core_extent).map(|_| solid)
            }
        }
    }

    fn line([a, b]: [Vec2; 2], radius: f32) -> Result<Self> {
        check::offset("a point", a).and(check::offset("a point", b))?;
        let length = (b - a).length();
        let direction = (b - a).normalized().filter(|_| length >= MIN_SIZE);
        if direction.is_none() && radius == 0.0 {
            return Err(Error::TooFewPoints { what: "segment", needed: 2, found: 1 });
        }
        let frame = Transform {
            offset: (a + b) * 0.5,
            rotation: direction.map_or(Rotation::IDENTITY, Rotation::from_direction),
        };
        Ok(Self::rectangle(frame, Vec2::new(direction.map_or(0.0, |_| 0.5 * length), 0.0), radius))
    }

    /// A rectangle of any size, unchecked.
    pub fn rectangle(frame: Transform, half: Vec2, radius: f32) -> Self {
        let (class, count) = if half == Vec2::ZERO { (ConvexClass::Circle, 1) } else { (ConvexClass::Rectangle, 4) };
        let corners = Self::SQUARE[..count]
            .iter()
            .map(|c| Corner { point: Vec2::new(c.point.x * half.x, c.point.y * half.y), ..*c })
            .collect();
        Self::finish(class, frame, half, radius, corners)
    }

    fn polygon(points: &[Vec2], radius: f32) -> Self {
        let offset = centroid(points);
        let edges = points.iter().zip(points.iter().cycle().skip(1));
        let corners = edges.map(|(&from, &to)| {
            let (point, normal) = (from - offset, -(to - from).normalized().unwrap_or(Vec2::X).perp());
            Corner { point, normal }
        });
        Self::finish(
            ConvexClass::Hull,
            Transform { offset, ..Transform::default() },
            Vec2::new(1.0, 1.0),
            radius,
            corners.collect(),
        )
    }

    fn finish(class: ConvexClass, frame: Transform, half: Vec2, radius: f32, corners: Box<[Corner]>) -> Self {
        let reach = corners.iter().fold(0.0, |far, c| max(far, c.point.length()));
        let inner = corners.iter().fold(reach, |near, c| min(near, c.point.dot(c.normal))) + radius;
        Self { class, transform: frame, half_size: half, radius, core_extent: reach, min_extent: inner, corners }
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
        let points = self.corners.iter().map(|c| c.point);
        points.fold(self.point(0), |best, p| if p.dot(direction) > best.dot(direction) { p } else { best })
    }
}

/// A solid somewhere in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placed<'a> {
    pub convex: &'a Convex,
    pub center: Position,
    pub rotation: Rotation,
}

impl<'a> Placed<'a> {
    /// The point of its outline that lies farthest along a unit vector.
    pub fn support(&self, direction: Vec2) -> Position {
        let local = self.rotation.apply_inverse(direction);
        self.center + self.rotation.apply(self.convex.support(local) + local * self.convex.radius)
    }

    /// The edge whose normal is nearest to a unit vector, if that is within 45 degrees.
    pub fn edge_facing(&self, direction: Vec2) -> Option<usize> {
        let local = self.rotation.apply_inverse(direction);
        let edges = (0..self.convex.corners.len()).map(|edge| (self.convex.normal(edge).dot(local), edge));
        edges.filter(|edge| edge.0 > FRAC_1_SQRT_2).max_by(|a, b| a.0.total_cmp(&b.0)).map(|edge| edge.1)
    }

    /// A solid whose core has the frame `local` on a body at `origin`, turned by `rotation`.
    #[inline(always)]
    pub fn on_body(solid: &'a Convex, local: Transform, origin: Position, rotation: Rotation) -> Self {
        Self {
            convex: solid,
            center: origin + rotation.apply(local.offset),
            rotation: rotation.compose(local.rotation),
        }
    }

    /// The frame of `other` as seen from this one.
    #[inline(always)]
    pub fn relative(&self, other: &Placed) -> Transform {
        Transform {
            offset: self.rotation.apply_inverse(other.center - self.center),
            rotation: self.rotation.relative(other.rotation),
        }
    }

    /// Its box, grown by `pad`.
    pub fn bounds(&self, pad: f32) -> Bounds {
        let (low, high) = extent(&self.convex.corners, self.rotation);
        let grow = Vec2::new(self.convex.radius + pad, self.convex.radius + pad);
        Bounds::around(self.center, low - grow, high + grow)
    }
}

/// The lowest and highest coordinates of some corners, once turned.
#[inline(always)]
pub(crate) fn extent(corners: &[Corner], rotation: Rotation) -> (Vec2, Vec2) {
    corners.iter().fold((Vec2::ZERO, Vec2::ZERO), |(low, high), corner| {
        let p = rotation.apply(corner.point);
        (Vec2::new(min(low.x, p.x), min(low.y, p.y)), Vec2::new(max(high.x, p.x), max(high.y, p.y)))
    })
}
