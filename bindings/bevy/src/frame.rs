//! `Transform`s as frames in the plane.

use std::f64::consts::TAU;

use bevy_ecs::prelude::*;
use bevy_math::{DVec2, Vec2};
use bevy_transform::components::Transform;
use sweep2d::Pose;

use crate::Problem;

/// Scales, then turns, then moves.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Frame {
    pub origin: DVec2,
    pub angle: f64,
    pub scale: Vec2,
}

impl Frame {
    pub const IDENTITY: Self = Self { origin: DVec2::ZERO, angle: 0.0, scale: Vec2::ONE };

    /// The frame of a child with this transform.
    pub fn then(&self, child: &Transform) -> Result<Self, Problem> {
        let (turn, scale) = (child.rotation, child.scale.truncate());
        if !(child.translation.truncate().is_finite() && turn.is_finite() && scale.is_finite()) {
            return Err(Problem::NotFinite);
        }
        if turn.x.abs() + turn.y.abs() > 1e-4 {
            return Err(Problem::Tilted);
        }
        if scale.x == 0.0 || scale.y == 0.0 {
            return Err(Problem::ZeroScale);
        }
        if !self.is_even() && turn.z != 0.0 {
            return Err(Problem::UnevenScale);
        }
        let offset = child.translation.truncate().as_dvec2() * self.scale.as_dvec2();
        Ok(Self {
            origin: self.origin + rotated(offset, self.angle),
            angle: self.angle + self.handedness() * 2.0 * libm::atan2(turn.z.into(), turn.w.into()),
            scale: self.scale * scale,
        })
    }

    /// The frame at the end of a chain of transforms, which is given from the innermost out.
    pub fn through(self, mut chain: impl Iterator<Item = Transform>) -> Result<Self, Problem> {
        match chain.next() {
            Some(inner) => self.through(chain)?.then(&inner),
            None => Ok(self),
        }
    }

    /// Whether it keeps circles round.
    pub fn is_even(&self) -> bool {
        (self.scale.x.abs() - self.scale.y.abs()).abs() <= 1e-5 * self.scale.x.abs()
    }

    /// -1 if it mirrors, and else 1.
    pub fn handedness(&self) -> f64 {
        if (self.scale.x < 0.0) == (self.scale.y < 0.0) { 1.0 } else { -1.0 }
    }

    /// A pose in the world, seen from this frame.
    pub fn to_local(self, pose: Pose) -> Pose {
        let offset = rotated(DVec2::new(pose.position.x, pose.position.y) - self.origin, -self.angle);
        Pose::new((offset / self.scale.as_dvec2()).to_array(), (pose.angle - self.angle) * self.handedness())
    }

    /// Its angle with the whole turns that bring it nearest to another. Joints count them, and a quaternion cannot.
    pub fn angle_near(&self, other: f64) -> f64 {
        self.angle + ((other - self.angle) / TAU).round() * TAU
    }
}

fn rotated(v: DVec2, angle: f64) -> DVec2 {
    if angle == 0.0 {
        return v;
    }
    let (sin, cos) = libm::sincos(angle);
    DVec2::new(cos * v.x - sin * v.y, sin * v.x + cos * v.y)
}

/// An entity and then its ancestors.
pub(crate) fn lineage<'a>(parents: &'a Query<&ChildOf>, entity: Entity) -> impl Iterator<Item = Entity> + 'a {
    std::iter::successors(Some(entity), |&entity| parents.get(entity).ok().map(ChildOf::parent))
}
