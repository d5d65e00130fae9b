//! Dragging bodies, as with a mouse.

use sweep2d::{BodyId, Grab};

use crate::boundary::{List, Mirror, edit, inspect, optional, sw2_status};
use crate::values::{sw2_body, sw2_position, sw2_vec2};
use crate::world::sw2_world;

/// A hold on a body.
#[repr(C)]
pub struct sw2_grab {
    pub body: sw2_body,
    /// The place in the world that the anchor is pulled towards.
    pub target: sw2_position,
    /// The point that is held, in the body's frame.
    pub anchor: sw2_vec2,
    pub has_max_force: bool,
    pub max_force: f32,
}

impl From<(BodyId, Grab)> for sw2_grab {
    fn from((body, Grab { target, anchor, max_force, .. }): (BodyId, Grab)) -> Self {
        let (has_max_force, max_force) = (max_force.is_some(), max_force.unwrap_or_default());
        Self { body: body.into(), target: target.into(), anchor: anchor.into(), has_max_force, max_force }
    }
}

/// Takes hold of a dynamic body at a place in the world. It still collides.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_grab_body(world: *mut sw2_world, body: sw2_body, point: sw2_position) -> sw2_status {
    edit(world, |world| Ok(world.grab(body.to_engine()?, point)?))
}

/// Moves the target of a body's grab.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_drag_body(world: *mut sw2_world, body: sw2_body, target: sw2_position) -> sw2_status {
    edit(world, |world| {
        let body = world.body(body.to_engine()?)?.id();
        Ok(world.drag(body, target)?)
    })
}

/// Caps the force of a body's grab. With null, the cap accelerates the body at 500 metres a second squared.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_set_grab_force(
    world: *mut sw2_world,
    body: sw2_body,
    max_force: *const f32,
) -> sw2_status {
    edit(world, |world| {
        let body = world.body(body.to_engine()?)?.id();
        Ok(world.set_grab_force(body, optional(max_force, "max_force")?)?)
    })
}

/// Lets go of a body, which keeps its momentum. It is no error if the body is not held, or is gone.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_release_body(world: *mut sw2_world, body: sw2_body) -> sw2_status {
    edit(world, |world| {
        world.release(body.to_engine()?);
        Ok(())
    })
}

/// Lists every grab, in key order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_grabs(
    world: *const sw2_world,
    out: *mut sw2_grab,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.grabs());
        Ok(())
    })
}
