//! Explosions.

use sweep2d::{Explosion, Position};

use crate::boundary::{Output, definition, edit, fields, init, read_definition, sw2_status};
use crate::values::{sw2_body, sw2_position};
use crate::world::{Instance, sw2_world};

/// A blast, for `sw2_explode`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_explosion {
    pub struct_size: u32,
    pub center: sw2_position,
    /// How far it reaches at full strength.
    pub radius: f32,
    /// The impulse on a shape for each unit of its width as seen from the blast. A negative strength pulls.
    pub strength: f32,
    /// How far beyond the radius it fades to nothing.
    pub falloff: f32,
    /// The categories that it moves.
    pub mask: u64,
}
definition!(sw2_explosion, |explosion| explosion.copy_from(&no_blast()));
fields!(sw2_explosion: Explosion { center, radius, strength, falloff, mask });

fn no_blast() -> Explosion {
    Explosion::new(Position::ORIGIN, 0.0, 0.0)
}

/// Sets the defaults, as `sw2_explosion_default` does. `size` is `sizeof *explosion`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_explosion_init(explosion: *mut sw2_explosion, size: usize) -> sw2_status {
    init(explosion, size)
}

/// Gives each solid dynamic shape in reach an impulse away from the blast. `moved` and `count` may be null, or get the
/// bodies that it moved, in key order. That array belongs to the world, and lasts until the next blast in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_explode(
    world: *mut sw2_world,
    explosion: *const sw2_explosion,
    moved: *mut *const sw2_body,
    count: *mut usize,
) -> sw2_status {
    edit(world, |Instance { world, reports, .. }| {
        let (moved, count, mut blast) = (Output::optional(moved)?, Output::optional(count)?, no_blast());
        read_definition(explosion)?.copy_to(&mut blast)?;
        reports.blown = world.explode(blast)?.into_iter().map(Into::into).collect();
        moved.set(|| reports.blown.as_ptr());
        count.set(|| reports.blown.len());
        Ok(())
    })
}
