//! What is kept of every body, shape and joint, awake or not.

use std::sync::Arc;

use super::{ContactRecord, Extent, JointForces, NONE};
use crate::definition::{Body, BodyKind, Geometry, Joint, Shape};
use crate::geometry::Convex;
use crate::math::{Pose, Transform, Vec2};

/// Where a body's changing state is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BodySet {
    /// Disabled.
    #[default]
    Disabled,
    /// Static, frozen, or kinematic and standing still.
    Fixed,
    /// In this [`SleepingIsland`], or in none if it sleeps alone and touches nothing.
    Asleep(u32),
    /// In this row of the awake bodies.
    Awake(u32),
}

/// What a body was given and keeps. See [`Body`] for the fields.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct BodyOptions {
    pub kind: BodyKind,
    pub user_data: u64,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub lock_rotation: bool,
    pub bullet: bool,
    pub can_sleep: bool,
    pub enabled: bool,
    pub frozen: bool,
    pub mass: Option<f32>,
    pub inertia: Option<f32>,
    pub center_of_mass: Option<Vec2>,
}

macro_rules! option_fields {
    ($($field:ident),*) => {
        impl BodyOptions {
            pub fn of(body: &Body) -> Self {
                Self { $($field: body.$field),* }
            }

            /// A definition with these options and nothing else.
            pub fn body(&self) -> Body {
                Body { $($field: self.$field,)* ..Body::dynamic() }
            }
        }
    };
}
option_fields!(
    kind,
    user_data,
    linear_damping,
    angular_damping,
    gravity_scale,
    lock_rotation,
    bullet,
    can_sleep,
    enabled,
    frozen,
    mass,
    inertia,
    center_of_mass
);

impl BodyOptions {
    /// What is left of a velocity and a spin, since a static body has neither and a locked one has no spin.
    pub fn allowed_velocity(&self, velocity: Vec2, spin: f32) -> (Vec2, f32) {
        match self.kind {
            BodyKind::Static => (Vec2::ZERO, 0.0),
            BodyKind::Dynamic if self.lock_rotation => (velocity, 0.0),
            _ => (velocity, spin),
        }
    }

    /// Whether contacts and joints move it.
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic && !self.frozen
    }
}

/// What follows from a dynamic body's shapes. It is all zero for other bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MassData {
    pub mass: f32,
    /// About the centre of mass.
    pub inertia: f32,
    /// In the body's frame.
    pub center: Vec2,
    pub extent: Extent,
    /// Whether one of its shapes has restitution.
    pub bouncy: bool,
}

#[derive(Clone, Default)]
pub(crate) struct BodyRecord {
    pub key: u64,
    pub options: BodyOptions,
    pub mass: MassData,
    pub set: BodySet,
    /// Stale while it is awake, as are `velocity` and `spin`.
    pub pose: Pose,
    pub velocity: Vec2,
    pub spin: f32,
    /// The first of a ring of its shapes, in order of their numbers.
    pub first_shape: u32,
    /// The first of a ring of its joints.
    pub first_joint: u32,
    /// The epoch in which it was inserted.
    pub created_epoch: u32,
}

/// All of a shape that equal shapes can share: its definition without offset, angle and user data.
#[derive(Debug)]
pub(crate) struct SharedShape {
    pub def: Shape,
    pub convex: Convex,
}

impl SharedShape {
    /// Whether it is solid from one side only.
    pub fn is_one_way(&self) -> bool {
        self.def.one_way.is_some() || self.is_one_sided()
    }

    pub fn is_one_sided(&self) -> bool {
        matches!(self.def.geometry, Geometry::Segment { one_sided: true, .. })
    }
}

#[derive(Clone, Default)]
pub(crate) struct ShapeRecord {
    /// Missing only in a free slot.
    pub shared: Option<triomphe::Arc<SharedShape>>,
    pub user_data: u64,
    pub offset: Vec2,
    pub angle: f32,
    /// The frame of its core in its body's frame.
    pub local: Transform,
    pub body: u32,
    pub number: u32,
    /// The shapes before and after it in its body's ring.
    pub ring: [u32; 2],
    /// Its row among the proxies while its body is awake.
    pub proxy: u32,
    /// The epoch in which it was inserted.
    pub created_epoch: u32,
    /// The epoch in which it last entered a tree.
    pub tree_epoch: u32,
}

impl ShapeRecord {
    #[inline(always)]
    pub fn shared(&self) -> &SharedShape {
        self.shared.as_deref().expect("the slot holds a shape")
    }

    #[inline(always)]
    pub fn def(&self) -> &Shape {
        &self.shared().def
    }

    #[inline(always)]
    pub fn convex(&self) -> &Convex {
        &self.shared().convex
    }

    pub fn definition(&self) -> Shape {
        Shape { offset: self.offset, angle: self.angle, user_data: self.user_data, ..self.def().clone() }
    }
}

#[derive(Clone, Default)]
pub(crate) struct JointRecord {
    /// Missing only in a free slot. Its `angle` and `length` are filled in where its kind has them.
    pub def: Option<Joint>,
    pub key: u64,
    pub bodies: [u32; 2],
    /// For each body, the joints before and after it in that body's ring.
    pub rings: [[u32; 2]; 2],
    /// Its row among the awake joints, or [`NONE`].
    pub row: u32,
    /// Stale while it has a row.
    pub forces: JointForces,
    pub colour: u8,
    /// The epoch in which it was inserted.
    pub created_epoch: u32,
}

impl JointRecord {
    #[inline(always)]
    pub fn def(&self) -> &Joint {
        self.def.as_ref().expect("the slot holds a joint")
    }

    pub fn is_awake(&self) -> bool {
        self.row != NONE
    }

    /// Which of its two sides a body is on.
    #[inline]
    pub fn side(&self, body: u32) -> usize {
        usize::from(self.bodies[1] == body)
    }
}

/// A sleeping island.
#[derive(Clone, Default)]
pub(crate) struct SleepingIsland {
    pub bodies: Arc<[u32]>,
    pub contacts: Arc<[ContactRecord]>,
}
