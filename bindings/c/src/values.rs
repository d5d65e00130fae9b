//! Vectors, handles and tags.

use bytemuck::{Pod, Zeroable};
use sweep2d::{BodyId, BodyTag, JointId, Pose, Position, QueryHit, ShapeId, ShapeTag, Vec2};

use crate::boundary::{Failure, Mirror, Result, sw2_status};

/// A direction, a velocity, a force, or a point in a body's frame.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct sw2_vec2 {
    pub x: f32,
    pub y: f32,
}

/// A place in the world. It has double precision, so that far places behave like near ones.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct sw2_position {
    pub x: f64,
    pub y: f64,
}

/// Where a body's origin is, and how far the body has turned.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub struct sw2_pose {
    pub position: sw2_position,
    /// Radians from x towards y, counted through full turns.
    pub angle: f64,
}

macro_rules! same_layout {
    ($($name:ident: $engine:ty),*) => {$(
        impl From<$engine> for $name {
            fn from(engine: $engine) -> Self {
                bytemuck::cast(engine)
            }
        }

        impl From<$name> for $engine {
            fn from(value: $name) -> Self {
                bytemuck::cast(value)
            }
        }

        impl Mirror for $name {
            type Engine = $engine;

            fn of(engine: $engine) -> Self {
                engine.into()
            }

            fn to_engine(self) -> Result<$engine> {
                Ok(self.into())
            }
        }
    )*};
}
same_layout!(sw2_vec2: Vec2, sw2_position: Position, sw2_pose: Pose);

/// Names a body of one world and of its clones, and is refused once the body is gone. Zero is null. Its value depends
/// on the history of the world, so peers send keys instead.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct sw2_body {
    pub id: u64,
}

/// Names a shape, as `sw2_body` names a body.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct sw2_shape {
    pub id: u64,
}

/// Names a joint, as `sw2_body` names a body.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct sw2_joint {
    pub id: u64,
}

macro_rules! handles {
    ($($name:ident: $engine:ty),*) => {$(
        impl From<$engine> for $name {
            fn from(id: $engine) -> Self {
                Self { id: id.to_bits() }
            }
        }

        impl From<Option<$engine>> for $name {
            fn from(id: Option<$engine>) -> Self {
                id.map(Self::from).unwrap_or_default()
            }
        }

        impl Mirror for $name {
            type Engine = $engine;

            fn of(id: $engine) -> Self {
                id.into()
            }

            fn to_engine(self) -> Result<$engine> {
                let message = concat!("the ", stringify!($name), " is null");
                <$engine>::from_bits(self.id).ok_or_else(|| Failure::new(sw2_status::SW2_BAD_HANDLE, &message))
            }
        }
    )*};
}
handles!(sw2_body: BodyId, sw2_shape: ShapeId, sw2_joint: JointId);

/// Names a body in an event. It stays readable after the body is gone.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct sw2_body_tag {
    pub body: sw2_body,
    pub key: u64,
    pub user_data: u64,
}

impl From<BodyTag> for sw2_body_tag {
    fn from(tag: BodyTag) -> Self {
        Self { body: tag.body.into(), key: tag.key, user_data: tag.user_data }
    }
}

/// Names a shape in an event or in a query's answer. It stays readable after the shape is gone.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct sw2_shape_tag {
    pub shape: sw2_shape,
    pub body: sw2_body,
    /// Its body's key.
    pub key: u64,
    /// The shape's user data.
    pub user_data: u64,
    /// Its body's user data.
    pub body_data: u64,
    /// Its number within its body, counted from 0 in the order in which shapes were added.
    pub number: u32,
}

impl From<ShapeTag> for sw2_shape_tag {
    fn from(ShapeTag { shape, body, key, user_data, body_data, number, .. }: ShapeTag) -> Self {
        Self { shape: shape.into(), body: body.into(), key, user_data, body_data, number }
    }
}

/// A place on a shape that a query found. After a miss, `target.shape.id` is 0 and the distance is infinite.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct sw2_query_hit {
    pub target: sw2_shape_tag,
    /// The place on its surface. For a ray or a point that starts inside, it is that start.
    pub point: sw2_position,
    /// The unit normal out of its surface there.
    pub normal: sw2_vec2,
    /// How far the ray or the cast shape went, or how far off the point is.
    pub distance: f32,
}

impl From<QueryHit> for sw2_query_hit {
    fn from(QueryHit { target, point, normal, distance, .. }: QueryHit) -> Self {
        Self { target: target.into(), point: point.into(), normal: normal.into(), distance }
    }
}

impl From<Option<QueryHit>> for sw2_query_hit {
    fn from(hit: Option<QueryHit>) -> Self {
        hit.map_or(Self { distance: f32::INFINITY, ..Self::default() }, Self::from)
    }
}

/// The place in the world of a point in a pose's frame. Unlike `sin` and `cos`, it gives the same bits everywhere.
#[unsafe(no_mangle)]
pub extern "C" fn sw2_to_world(pose: sw2_pose, point: sw2_vec2) -> sw2_position {
    Pose::from(pose).to_world(point).into()
}

/// A place in the world, seen from a pose's frame.
#[unsafe(no_mangle)]
pub extern "C" fn sw2_to_local(pose: sw2_pose, point: sw2_position) -> sw2_vec2 {
    Pose::from(pose).to_local(point).into()
}
