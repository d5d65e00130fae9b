//! The character controller.

use sweep2d::{BodyId, Character, Movement, QueryHit, Vec2, World};

use crate::boundary::{Mirror, Output, definition, edit, fields, init, read_definition, sw2_status};
use crate::values::{sw2_body, sw2_query_hit, sw2_vec2};
use crate::world::{Instance, sw2_world};

/// How `sw2_move_character` moves a body. It holds no state. Its lengths are in metres.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_character {
    pub struct_size: u32,
    /// Which way is up.
    pub up: sw2_vec2,
    /// Whether it is seen from above, so that there is no up and everything is a wall.
    pub top_down: bool,
    /// The steepest ground that it stands on, in radians from level.
    pub max_slope: f32,
    /// The highest step that it walks up.
    pub step_height: f32,
    /// The deepest drop that it follows without leaving the ground.
    pub snap_distance: f32,
    /// The gap that it keeps from everything.
    pub skin: f32,
    pub has_push_force: bool,
    /// The most force with which it pushes a dynamic body. Without it, 30 metres a second squared times its own mass.
    pub push_force: f32,
    /// The force with which it presses on a dynamic body that it stands on.
    pub weight: f32,
    /// Whether it passes down through one-way platforms.
    pub drop_through: bool,
    /// Whether what it touches makes contact begins and ends.
    pub events: bool,
}
definition!(sw2_character, |character| {
    character.copy_from(&Character::new(Vec2::Y));
    character.up = Vec2::Y.into();
});
fields!(sw2_character: Character {
    max_slope, step_height, snap_distance, skin, weight, drop_through, events; push_force if has_push_force
});

/// The result of moving a character. Each hit's distance is the gap that is left.
#[repr(C)]
#[derive(Default)]
pub struct sw2_movement {
    /// How far it goes in the next step.
    pub translation: sw2_vec2,
    /// The part of that which comes from the platform or conveyor under it.
    pub carried: sw2_vec2,
    /// What it stands on once there, or a miss.
    pub ground: sw2_query_hit,
    /// The last wall or steep slope that it ran into, or a miss.
    pub wall: sw2_query_hit,
    /// The last ceiling that it ran into, or a miss.
    pub ceiling: sw2_query_hit,
    /// Every shape that it met on its way or touches at its end, in key order.
    pub touched: *const sw2_query_hit,
    pub touched_count: usize,
    /// Whether it overlaps something and has no room to get out.
    pub squeezed: bool,
    /// Whether it passed through other characters, because it overlaps too many of them.
    pub crowded: bool,
}

#[derive(Default)]
pub struct MovementReport {
    movement: sw2_movement,
    found: Vec<QueryHit>,
    touched: Vec<sw2_query_hit>,
}

type Move = fn(&mut World, BodyId, &Character, sw2_vec2, &mut Vec<QueryHit>) -> sweep2d::Result<Movement>;

unsafe fn run(
    world: *mut sw2_world,
    body: sw2_body,
    character: *const sw2_character,
    desired: sw2_vec2,
    out: *mut *const sw2_movement,
    make_move: Move,
) -> sw2_status {
    edit(world, |Instance { world, reports, .. }| {
        let (out, given) = (Output::optional(out)?, read_definition(character)?);
        let mut character = if given.top_down { Character::top_down() } else { Character::new(given.up) };
        given.copy_to(&mut character)?;
        let MovementReport { movement, found, touched } = &mut reports.movement;
        let made = make_move(world, body.to_engine()?, &character, desired, found)?;
        touched.clear();
        touched.extend(found.iter().copied().map(sw2_query_hit::from));
        *movement = sw2_movement {
            translation: made.translation.into(),
            carried: made.carried.into(),
            ground: made.ground.into(),
            wall: made.wall.into(),
            ceiling: made.ceiling.into(),
            touched: touched.as_ptr(),
            touched_count: touched.len(),
            squeezed: made.squeezed,
            crowded: made.crowded,
        };
        out.set(|| movement);
        Ok(())
    })
}

/// Sets the defaults, as `sw2_character_default` does. `size` is `sizeof *character`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_character_init(character: *mut sw2_character, size: usize) -> sw2_status {
    init(character, size)
}

/// Moves a kinematic body by as much of `desired` as there is room for. It gets there in the next step. `out` may be null.
/// The result belongs to the world, and lasts until the next move in it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_move_character(
    world: *mut sw2_world,
    body: sw2_body,
    character: *const sw2_character,
    desired: sw2_vec2,
    out: *mut *const sw2_movement,
) -> sw2_status {
    run(world, body, character, desired, out, |world, body, character, desired, touched| {
        world.move_character_into(body, character, desired, touched)
    })
}

/// Moves a character on from where `sw2_move_character` has sent it in this step, as for a knock-back after its walk.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_extend_character_move(
    world: *mut sw2_world,
    body: sw2_body,
    character: *const sw2_character,
    desired: sw2_vec2,
    out: *mut *const sw2_movement,
) -> sw2_status {
    run(world, body, character, desired, out, |world, body, character, desired, touched| {
        world.extend_character_move_into(body, character, desired, touched)
    })
}
