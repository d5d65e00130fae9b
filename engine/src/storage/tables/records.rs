//! What is kept of every body, shape and joint, awake or not.

use std::sync::{Arc, OnceLock};

use crate::definition::{Body, BodyKind, Geometry, Joint, Shape, Solver};
use crate::geometry::{Convex, Placed};
use crate::math::{Pose, Position, Rotation, Transform, Vec2, inverse};
use crate::storage::bodies::{BodyFlags, Extent};
use crate::storage::contacts::ContactRecord;
use crate::storage::containers::Packed;
use crate::storage::joint_forces::JointForces;
use crate::storage::sentinels::{NONE, UNCOLOURED};

/// Which set a body is in, as Box2D has solver sets. The set decides where the body's pose, velocity and shapes are
/// kept.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum BodySet {
    /// The body takes no part: it is disabled, or is on its way from one set to another.
    #[default]
    Disabled,
    /// The body is static, frozen, or kinematic and standing still.
    Fixed,
    /// The body is in the [`SleepingIsland`] with this slot. A body that was inserted asleep has [`NONE`].
    Asleep(u32),
    /// The body is in this row of the awake bodies.
    Awake(u32),
}

/// Defines [`BodyOptions`] and its conversions from one list of fields.
macro_rules! body_options {
    ($($field:ident: $kind:ty,)*) => {
        /// The fields of a [`Body`] that only the user changes, apart from its key and its shapes.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub(crate) struct BodyOptions {
            $(pub $field: $kind,)*
        }

        impl BodyOptions {
            pub fn of(body: &Body) -> Self {
                Self { $($field: body.$field.into()),* }
            }

            /// A definition with these options, and defaults for the rest.
            pub fn body(&self) -> Body {
                Body { $($field: self.$field.into(),)* ..Body::dynamic() }
            }
        }
    };
}

body_options! {
    kind: BodyKind,
    user_data: u64,
    linear_damping: f32,
    angular_damping: f32,
    gravity: Packed<Vec2>,
    gravity_scale: f32,
    lock_rotation: bool,
    lock_x: bool,
    lock_y: bool,
    bullet: bool,
    can_sleep: bool,
    enabled: bool,
    frozen: bool,
    mass: Packed<f32>,
    inertia: Packed<f32>,
    center_of_mass: Packed<Vec2>,
    solver: Option<Solver>,
}

// Every body has these, whether or not it uses them.
const _: () = assert!(size_of::<BodyOptions>() <= 56);

impl BodyOptions {
    /// The part of a velocity and a spin that the body can have: a static body has neither, and a lock takes its part.
    pub fn allowed_velocity(&self, velocity: Vec2, spin: f32) -> (Vec2, f32) {
        match self.kind {
            BodyKind::Static => (Vec2::ZERO, 0.0),
            BodyKind::Dynamic => (self.locks().unlocked(velocity), if self.lock_rotation { 0.0 } else { spin }),
            BodyKind::Kinematic => (velocity, spin),
        }
    }

    /// The flags of the axes that are locked if the body is dynamic.
    pub fn locks(&self) -> BodyFlags {
        let flag = |is_set, flag| if is_set { flag } else { BodyFlags::empty() };
        flag(self.lock_x, BodyFlags::LOCK_X) | flag(self.lock_y, BodyFlags::LOCK_Y)
    }

    /// Whether a push in any direction moves the body.
    pub fn moves_freely(&self) -> bool {
        self.is_dynamic() && !self.lock_x && !self.lock_y
    }

    /// Whether contacts and joints move the body. A frozen body counts as static.
    #[inline]
    pub fn is_dynamic(&self) -> bool {
        self.kind == BodyKind::Dynamic && !self.frozen
    }
}

/// The mass properties and size of a dynamic body, computed from its shapes. It is all zero for other bodies.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct MassData {
    pub mass: f32,
    /// About the centre of mass.
    pub inertia: f32,
    /// The centre of mass, in the body's frame.
    pub center: Vec2,
    pub extent: Extent,
    /// Whether one of the body's solid shapes has restitution.
    pub bouncy: bool,
}

/// A body that comes to the exact solver from the sweep loses its sag over this many seconds.
pub(crate) const EASING_TIME: f32 = 1.0;

/// An item's neighbours in a circular list, by slot.
#[derive(Clone, Copy, Default)]
pub(crate) struct ListLinks {
    pub previous: u32,
    pub next: u32,
}

#[derive(Clone, Default)]
pub(crate) struct BodyRecord {
    pub key: u64,
    pub options: BodyOptions,
    /// While `mass_is_stale`, this is the mass from before the edits to the body's shapes, as is that in its row.
    pub mass: MassData,
    pub mass_is_stale: bool,
    pub set: BodySet,
    /// While the body is awake this is stale, as are `velocity` and `spin`. Its row has the current values.
    pub pose: Pose,
    pub velocity: Vec2,
    pub spin: f32,
    /// The first in a circular list of the body's shapes, which is in the order of their numbers; or [`NONE`].
    pub first_shape: u32,
    /// The length of that list.
    pub shape_count: u32,
    /// The first in a circular list of the body's joints, or [`NONE`].
    pub first_joint: u32,
    /// The length of that list.
    pub joint_count: u32,
    /// The registry's epoch when the body was inserted.
    pub created_epoch: u32,
    /// For how many seconds the exact solver has had the body, up to [`EASING_TIME`]. It is zero in the sweep.
    pub exact_time: f32,
}

impl BodyRecord {
    /// A body at rest at the origin, with no shapes or joints, and in no set.
    pub fn new(key: u64, options: BodyOptions) -> Self {
        Self { key, options, first_shape: NONE, first_joint: NONE, ..Self::default() }
    }

    /// One over the inertia, or zero if the body cannot turn.
    pub fn inverse_inertia(&self) -> f32 {
        if self.options.lock_rotation { 0.0 } else { inverse(self.mass.inertia) }
    }
}

/// The part of a shape that equal shapes share.
#[derive(Clone, Debug)]
pub(crate) struct SharedShape {
    /// The definition, with its offset, angle and user data set to zero.
    pub def: Shape,
    pub convex: Convex,
}

impl SharedShape {
    /// Whether the shape is solid from one side only: a one-way platform or a one-sided segment.
    pub fn is_one_way(&self) -> bool {
        self.def.one_way.is_some() || self.is_one_sided()
    }

    pub fn is_one_sided(&self) -> bool {
        matches!(self.def.geometry, Geometry::Segment { one_sided: true, .. })
    }
}

#[derive(Clone, Default)]
pub(crate) struct ShapeRecord {
    /// `None` only in a free slot.
    pub shared: Option<triomphe::Arc<SharedShape>>,
    pub user_data: u64,
    pub offset: Vec2,
    pub angle: f32,
    /// The frame of the shape's core in the body's frame.
    pub local: Transform,
    /// The body's slot.
    pub body: u32,
    /// The shape's number within the body.
    pub number: u32,
    /// The shape's neighbours in the body's list.
    pub links: ListLinks,
    /// The shape's row among the proxies, while it is enabled and its body is awake.
    pub proxy: u32,
    /// The registry's epoch when the shape was inserted.
    pub created_epoch: u32,
    /// The registry's epoch when the shape last entered one of the trees of resting shapes.
    pub tree_epoch: u32,
}

impl ShapeRecord {
    #[inline(always)]
    pub fn shared(&self) -> &SharedShape {
        self.shared.as_deref().expect("the slot holds a shape")
    }

    /// The shared part of the definition, which lacks the offset, angle and user data.
    #[inline(always)]
    pub fn def(&self) -> &Shape {
        &self.shared().def
    }

    /// A copy of the whole definition.
    pub fn definition(&self) -> Shape {
        Shape { offset: self.offset, angle: self.angle, user_data: self.user_data, ..self.def().clone() }
    }

    #[inline(always)]
    pub fn convex(&self) -> &Convex {
        &self.shared().convex
    }

    /// Whether the shape stops others: it is enabled, and is not a sensor.
    #[inline(always)]
    pub fn is_solid(&self) -> bool {
        self.def().enabled && !self.def().sensor
    }

    /// The shape's outline, on a body with this origin and rotation.
    #[inline(always)]
    pub fn placed(&self, origin: Position, rotation: Rotation) -> Placed<'_> {
        Placed::on_body(self.convex(), self.local, origin, rotation)
    }
}

#[derive(Clone, Default)]
pub(crate) struct JointRecord {
    /// `None` only in a free slot. Its `angle` and `length` are filled in where its kind has them.
    pub def: Option<Joint>,
    pub key: u64,
    /// The bodies' slots.
    pub bodies: [u32; 2],
    /// The joint's neighbours in each body's list.
    pub links: [ListLinks; 2],
    /// The joint's row among the awake joints, or [`NONE`].
    pub row: u32,
    /// While the joint has a row this is stale, as is `colour`. The row has the current values.
    pub forces: JointForces,
    pub colour: u8,
    /// The registry's epoch when the joint was inserted.
    pub created_epoch: u32,
}

impl JointRecord {
    /// A joint with no row, colour or forces. Its bodies must exist.
    pub fn new(key: u64, def: Joint) -> Self {
        let bodies = [def.a.0.slot, def.b.0.slot];
        Self { def: Some(def), key, bodies, row: NONE, colour: UNCOLOURED, ..Self::default() }
    }

    #[inline(always)]
    pub fn def(&self) -> &Joint {
        self.def.as_ref().expect("the slot holds a joint")
    }

    pub fn is_awake(&self) -> bool {
        self.row != NONE
    }

    /// Which of the joint's two sides a body is on.
    #[inline]
    pub fn side(&self, body: u32) -> usize {
        usize::from(self.bodies[1] == body)
    }
}

/// Bodies that fell asleep together, by slot, and the contacts that they had then.
#[derive(Clone, Default)]
pub(crate) struct SleepingIsland {
    pub bodies: Arc<[u32]>,
    pub contacts: Arc<[ContactRecord]>,
    /// A cache of `contacts` sorted by body, which is made when first asked for.
    pub contacts_by_body: OnceLock<Arc<[BodyContact]>>,
}

/// A body's slot, and the place of one of its contacts in some list.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BodyContact {
    pub body: u32,
    pub index: u32,
}
