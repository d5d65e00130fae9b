//! The motion of a shape through one step, like Box2D's `b2Sweep`.

use crate::geometry::{Convex, Placed};
use crate::math::{Bounds, BoxSpace, Position, Rotation, Transform, Vec2, min};
use crate::storage::{Bodies, Registry, ShapeRecord};

/// How far an arc strays from its chord, as a share of its length, for each radian that it turns. The true figure is
/// under an eighth, so this is safe.
const ARC_BULGE_PER_RADIAN: f32 = 0.25;

/// A shape that moves with its body's centre of mass, and turns about it, at a steady rate.
#[derive(Clone, Copy)]
pub(super) struct ShapeSweep<'a> {
    pub convex: &'a Convex,
    /// The core's frame in the body's axes, from the centre of mass.
    local: Transform,
    start_center: Position,
    start_angle: f64,
    /// The cosine and sine of `start_angle`.
    start_rotation: Rotation,
    pub translation: Vec2,
    angle_change: f32,
}

impl<'a> ShapeSweep<'a> {
    /// A shape of an awake body, whose travel has been solved for but not yet applied to its pose.
    pub fn awake(shape: &'a ShapeRecord, bodies: &Bodies, row: usize) -> Self {
        let travel = bodies.travel[row];
        Self {
            convex: shape.convex(),
            local: Transform { offset: shape.local.offset - bodies.local_center[row], ..shape.local },
            start_center: bodies.center_of_mass(row),
            start_angle: bodies.pose[row].angle,
            start_rotation: bodies.rotation[row],
            translation: travel.linear,
            angle_change: travel.angular,
        }
    }

    /// A shape of a fixed or sleeping body. It does not turn, so its body's origin serves as the centre of mass.
    pub fn resting(shape: &'a ShapeRecord, registry: &Registry) -> Self {
        let pose = registry.bodies[shape.body].pose;
        Self {
            convex: shape.convex(),
            local: shape.local,
            start_center: pose.position,
            start_angle: pose.angle,
            start_rotation: pose.rotation(),
            translation: Vec2::ZERO,
            angle_change: 0.0,
        }
    }

    #[inline]
    pub fn at(&self, time: f32) -> Placed<'a> {
        let turned = self.angle_change * time;
        let rotation =
            if turned == 0.0 { self.start_rotation } else { Rotation::new(self.start_angle + f64::from(turned)) };
        Placed::on_body(self.convex, self.local, self.start_center + self.translation * time, rotation)
    }

    pub fn center_of_mass_at(&self, time: f32) -> Position {
        self.start_center + self.translation * time
    }

    /// The most that rotation moves the shape's outline.
    pub fn rotation_bound(&self) -> f32 {
        if self.angle_change == 0.0 {
            return 0.0;
        }
        self.angle_change.abs() * (self.local.offset.length() + self.convex.core_extent)
    }

    /// The most that rotation moves the shape's centre.
    #[inline]
    pub fn center_rotation_bound(&self) -> f32 {
        self.angle_change.abs() * self.local.offset.length()
    }

    /// The most that the shape's outline moves relative to another's.
    pub fn motion_bound(&self, other: &Self) -> f32 {
        (self.translation - other.translation).length() + self.rotation_bound() + other.rotation_bound()
    }

    /// The chord of the path of this shape's centre as another shape sees it, in the axes that the world has at the
    /// start, and the most that the path strays from that chord.
    pub fn center_path_seen_from(&self, other: &Self) -> (Vec2, f32) {
        let arm = self.start_rotation.apply(self.local.offset);
        let start = (self.start_center - other.start_center) + arm;
        let translation = self.translation - other.translation;
        let turned = |v: Vec2, angle: f32| {
            if angle == 0.0 || v == Vec2::ZERO { v } else { Rotation::new(angle.into()).apply(v) }
        };
        let end = turned(start + translation + (turned(arm, self.angle_change) - arm), -other.angle_change);
        // A path strays from its chord by at most an eighth of its greatest acceleration.
        let (turn, own_turn) = (other.angle_change.abs(), self.angle_change.abs());
        let (speed, radius) = (translation.length(), arm.length());
        let acceleration = turn * (turn * (start.length() + radius + speed) + 2.0 * speed)
            + (turn + own_turn) * (turn + own_turn) * radius;
        (end - start, acceleration / 8.0)
    }

    /// The most that turning about its own centre moves the shape's outline, as another shape sees it.
    pub fn swing_seen_from(&self, other: &Self) -> f32 {
        (self.angle_change - other.angle_change).abs() * self.convex.core_extent
    }

    #[inline]
    pub fn outline(&self) -> SweptOutline<'a> {
        let share = min(ARC_BULGE_PER_RADIAN * self.angle_change.abs(), 1.0);
        let (bulge, center_bulge) = (self.rotation_bound() * share, self.center_rotation_bound() * share);
        SweptOutline { start: self.at(0.0), end: self.at(1.0), bulge, center_bulge }
    }

    /// A box that holds the shape at all times.
    pub fn bounds(&self, space: &BoxSpace) -> Bounds {
        self.outline().bounds(space)
    }
}

/// A shape at both ends of its sweep.
pub(super) struct SweptOutline<'a> {
    pub start: Placed<'a>,
    pub end: Placed<'a>,
    /// The most that a point of the core strays from the line between its two places.
    bulge: f32,
    /// The same for the shape's centre.
    center_bulge: f32,
}

impl SweptOutline<'_> {
    /// A box that holds the shape at all times.
    #[inline]
    pub fn bounds(&self, space: &BoxSpace) -> Bounds {
        self.start.bounds(space, self.bulge).union(&self.end.bounds(space, self.bulge))
    }

    /// Lower bounds, over the whole step, on the heights of the outline and of the centre above a plane.
    #[inline(always)]
    pub fn least_heights(&self, on_plane: Position, normal: Vec2) -> (f32, f32) {
        let height = |point: Position| (point - on_plane).dot(normal);
        let outline = min(height(self.start.support(-normal)), height(self.end.support(-normal)));
        (outline - self.bulge, min(height(self.start.center), height(self.end.center)) - self.center_bulge)
    }
}
