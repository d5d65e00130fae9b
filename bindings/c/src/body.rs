//! Adding, finding and reading bodies.

use sweep2d::{Body, BodyRef, Contact};

use crate::boundary::{
    Failure, List, Mirror, Output, Result, edit, get, inspect, read_definition, sw2_status, value, write_definition,
};
use crate::definitions::{read_pieces, sw2_body_def, sw2_shape_def};
use crate::values::{sw2_body, sw2_body_tag, sw2_joint, sw2_pose, sw2_position, sw2_shape, sw2_shape_tag, sw2_vec2};
use crate::world::sw2_world;

/// A body's mass as it is in effect. All is zero but the centre, which is the origin, unless the body is dynamic.
#[repr(C)]
pub struct sw2_mass {
    /// Its centre of mass in the world.
    pub center: sw2_position,
    pub mass: f32,
    /// About its centre of mass.
    pub inertia: f32,
}

/// Where a shape of a body touches another shape.
#[repr(C)]
pub struct sw2_contact {
    /// The body's own shape.
    pub shape: sw2_shape_tag,
    pub other: sw2_shape_tag,
    /// They are equal if the shapes touch at one point.
    pub points: [sw2_position; 2],
    /// The unit direction in which the other shape pushes the body.
    pub normal: sw2_vec2,
    /// The gap between them, negative when they overlap.
    pub distance: f32,
    /// The impulse along the normal, in the last step that simulated them.
    pub impulse: f32,
}

impl From<Contact> for sw2_contact {
    fn from(Contact { shape, other, points, normal, distance, impulse, .. }: Contact) -> Self {
        let (points, normal) = (points.map(Into::into), normal.into());
        Self { shape: shape.into(), other: other.into(), points, normal, distance, impulse }
    }
}

unsafe fn get_of<T, V: Into<T>>(
    world: *const sw2_world,
    body: sw2_body,
    out: *mut T,
    read: impl FnOnce(BodyRef) -> V,
) -> sw2_status {
    get(world, out, |world| Ok(read(world.body(body.to_engine()?)?)))
}

/// For the few readers of the engine that would answer with NaN.
fn check_finite(name: &str, numbers: &[f64]) -> Result {
    match numbers.iter().find(|number| !number.is_finite()) {
        Some(number) => Err(Failure::bad_value(format_args!("{name} must be finite, and has {number}"))),
        None => Ok(()),
    }
}

/// Adds a body with an array of shapes, which may be empty. `out` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_add_body(
    world: *mut sw2_world,
    def: *const sw2_body_def,
    shapes: *const sw2_shape_def,
    shape_count: usize,
    out: *mut sw2_body,
) -> sw2_status {
    edit(world, |world| {
        let (out, mut body) = (Output::optional(out)?, Body::dynamic());
        read_definition(def)?.copy_to(&mut body)?;
        body.shapes = read_pieces(shapes, shape_count)?;
        let id = world.insert(body)?;
        out.set(|| id.into());
        Ok(())
    })
}

/// Removes a body with its shapes and joints, and wakes what it supported or was joined to.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_remove_body(world: *mut sw2_world, body: sw2_body) -> sw2_status {
    edit(world, |world| Ok(world.remove(body.to_engine()?)?))
}

/// The body with this key, or a null handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_find_body(world: *const sw2_world, key: u64) -> sw2_body {
    value(world, |world| world.find_body(key).into())
}

/// Lists all bodies, in key order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_bodies(
    world: *const sw2_world,
    out: *mut sw2_body,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.bodies().map(|body| body.id()));
        Ok(())
    })
}

/// Whether the body is in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_exists(world: *const sw2_world, body: sw2_body) -> bool {
    value(world, |world| sweep2d::BodyId::from_bits(body.id).is_some_and(|id| world.body(id).is_ok()))
}

/// Fills a definition that came from `sw2_body_def_default` with the one that would make the body again as it is now.
/// An automatic key is left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_def(
    world: *const sw2_world,
    body: sw2_body,
    def: *mut sw2_body_def,
) -> sw2_status {
    inspect(world, |world| {
        let body = world.body(body.to_engine()?)?.definition();
        write_definition(def, |def| def.copy_from(&body))
    })
}

/// Its key, given or automatic, and its user data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_tag(
    world: *const sw2_world,
    body: sw2_body,
    out: *mut sw2_body_tag,
) -> sw2_status {
    get_of(world, body, out, |body| sw2_body_tag {
        body: body.id().into(),
        key: body.key(),
        user_data: body.user_data(),
    })
}

/// The position of its origin, and its angle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_pose(world: *const sw2_world, body: sw2_body, out: *mut sw2_pose) -> sw2_status {
    get_of(world, body, out, |body| body.pose())
}

/// The position of its origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_position(
    world: *const sw2_world,
    body: sw2_body,
    out: *mut sw2_position,
) -> sw2_status {
    get_of(world, body, out, |body| body.position())
}

/// Its angle, counted through full turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_angle(world: *const sw2_world, body: sw2_body, out: *mut f64) -> sw2_status {
    get_of(world, body, out, |body| body.angle())
}

/// Its pose some steps from now, for drawing. From -1 to 0, this interpolates through the last step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_pose_at(
    world: *const sw2_world,
    body: sw2_body,
    steps: f32,
    out: *mut sw2_pose,
) -> sw2_status {
    get(world, out, |world| {
        check_finite("steps", &[steps.into()])?;
        Ok(world.body(body.to_engine()?)?.pose_at(steps))
    })
}

/// The velocity of its centre of mass.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_velocity(
    world: *const sw2_world,
    body: sw2_body,
    out: *mut sw2_vec2,
) -> sw2_status {
    get_of(world, body, out, |body| body.velocity())
}

/// Its angular velocity.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_spin(world: *const sw2_world, body: sw2_body, out: *mut f32) -> sw2_status {
    get_of(world, body, out, |body| body.spin())
}

/// The velocity of the part of it that is at a place in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_velocity_at(
    world: *const sw2_world,
    body: sw2_body,
    point: sw2_position,
    out: *mut sw2_vec2,
) -> sw2_status {
    get(world, out, |world| {
        check_finite("point", &[point.x, point.y])?;
        Ok(world.body(body.to_engine()?)?.velocity_at(point))
    })
}

/// Its mass, inertia and centre of mass, whether they were given or come from its shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_mass(world: *const sw2_world, body: sw2_body, out: *mut sw2_mass) -> sw2_status {
    get_of(world, body, out, |body| sw2_mass {
        center: body.center_of_mass().into(),
        mass: body.mass(),
        inertia: body.inertia(),
    })
}

/// The gravity where it is now: its own or the world's, plus the fields that it is in, times its scale.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_effective_gravity(
    world: *const sw2_world,
    body: sw2_body,
    out: *mut sw2_vec2,
) -> sw2_status {
    get_of(world, body, out, |body| body.effective_gravity())
}

/// Its own hash. The world's is the wrapping sum of these.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_hash(world: *const sw2_world, body: sw2_body, out: *mut u64) -> sw2_status {
    get_of(world, body, out, |body| body.hash())
}

/// Whether it sleeps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_asleep(world: *const sw2_world, body: sw2_body, out: *mut bool) -> sw2_status {
    get_of(world, body, out, |body| body.is_asleep())
}

/// Whether it has any contacts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_touching(world: *const sw2_world, body: sw2_body, out: *mut bool) -> sw2_status {
    get_of(world, body, out, |body| body.is_touching())
}

/// Lists its shapes, in the order in which they were added.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_shapes(
    world: *const sw2_world,
    body: sw2_body,
    out: *mut sw2_shape,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.body(body.to_engine()?)?.shapes());
        Ok(())
    })
}

/// Lists its joints, in key order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_joints(
    world: *const sw2_world,
    body: sw2_body,
    out: *mut sw2_joint,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.body(body.to_engine()?)?.joints());
        Ok(())
    })
}

/// Lists what it touches, awake or asleep, in the key order of the other shapes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_body_get_contacts(
    world: *const sw2_world,
    body: sw2_body,
    out: *mut sw2_contact,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.body(body.to_engine()?)?.contacts());
        Ok(())
    })
}
