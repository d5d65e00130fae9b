//! Bevy's 3D `Transform`s reduced to the plane, and composed down a hierarchy.

use std::f64::consts::TAU;

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_math::{DVec2, Vec2};
use bevy_transform::components::Transform;
use sweep2d::Pose;

use crate::Problem;

/// The largest sum of a quaternion's x and y parts that still counts as a rotation about z.
const TILT_TOLERANCE: f32 = 1e-4;

/// The largest relative difference between the x and y scales that still counts as a uniform scale.
const SCALE_TOLERANCE: f32 = 1e-5;

/// A scale, then a rotation, then a translation.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Transform2d {
    pub origin: DVec2,
    pub angle: f64,
    pub scale: Vec2,
}

impl Transform2d {
    pub const IDENTITY: Self = Self { origin: DVec2::ZERO, angle: 0.0, scale: Vec2::ONE };

    /// This transform composed with a child's.
    pub fn compose(&self, child: &Transform) -> Result<Self, Problem> {
        let rotation = child.rotation;
        let scale = child.scale.truncate();
        if !(child.translation.truncate().is_finite() && rotation.is_finite() && scale.is_finite()) {
            return Err(Problem::NotFinite);
        }
        if rotation.x.abs() + rotation.y.abs() > TILT_TOLERANCE {
            return Err(Problem::Tilted);
        }
        if scale.x == 0.0 || scale.y == 0.0 {
            return Err(Problem::ZeroScale);
        }
        if !self.has_uniform_scale() && rotation.z != 0.0 {
            return Err(Problem::UnevenScale);
        }
        let offset = child.translation.truncate().as_dvec2() * self.scale.as_dvec2();
        Ok(Self {
            origin: self.origin + rotated(offset, self.angle),
            angle: self.angle + self.handedness() * 2.0 * libm::atan2(rotation.z.into(), rotation.w.into()),
            scale: self.scale * scale,
        })
    }

    /// This transform composed with a chain of descendants, which is given from the innermost out.
    pub fn compose_chain(self, mut chain: impl Iterator<Item = Transform>) -> Result<Self, Problem> {
        match chain.next() {
            Some(inner) => self.compose_chain(chain)?.compose(&inner),
            None => Ok(self),
        }
    }

    /// Whether x and y are scaled by the same amount, apart from sign, so that circles stay round.
    pub fn has_uniform_scale(&self) -> bool {
        (self.scale.x.abs() - self.scale.y.abs()).abs() <= SCALE_TOLERANCE * self.scale.x.abs()
    }

    /// -1 if it mirrors, and else 1.
    pub fn handedness(&self) -> f64 {
        if (self.scale.x < 0.0) == (self.scale.y < 0.0) { 1.0 } else { -1.0 }
    }

    /// Converts a pose from world space to this transform's local space.
    pub fn to_local(self, pose: Pose) -> Pose {
        let offset = rotated(DVec2::new(pose.position.x, pose.position.y) - self.origin, -self.angle);
        Pose::new((offset / self.scale.as_dvec2()).to_array(), (pose.angle - self.angle) * self.handedness())
    }

    /// Its angle, plus the whole turns that bring it nearest to `other`. Joints count whole turns, and a quaternion
    /// cannot store them.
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

/// Every entity's parent. A disabled entity keeps its place in the hierarchy, so it is included.
pub(crate) type Parents<'w, 's> = Query<'w, 's, &'static ChildOf, Allow<Disabled>>;

/// An entity and then its ancestors.
pub(crate) fn self_and_ancestors<'a>(parents: &'a Parents, entity: Entity) -> impl Iterator<Item = Entity> + 'a {
    std::iter::successors(Some(entity), |&entity| parents.get(entity).ok().map(ChildOf::parent))
}
