//! The actions that push, drive or reshape one body.
//!
//! An action that lasts several steps keeps no state between them, so a resumed run needs only the world.

use std::ops::Range;

use sweep2d::{self as engine, BodyId, Character, Pose, Position, Vec2, World};

#[derive(Clone)]
pub(super) enum BodyAction {
    Force {
        force: Vec2,
        point: Option<Position>,
        torque: f32,
    },
    /// The body reaches the pose when the step counter reads `arrival`, unless the action is interrupted.
    Target {
        position: Option<Position>,
        angle: Option<f64>,
        arrival: u64,
    },
    Walk {
        velocity: Vec2,
        character: Character,
    },
    Drop,
    /// `pieces` indexes the engine's shapes of the body, of which a chain or a concave outline has several.
    Shape {
        pieces: Range<usize>,
        enabled: Option<bool>,
        scale: Option<f32>,
        mirror: bool,
    },
}

impl BodyAction {
    /// Whether it sets the motion of a kinematic body, which only one action can do at a time.
    pub fn drives_kinematic_body(&self) -> bool {
        matches!(self, Self::Target { .. } | Self::Walk { .. })
    }

    /// Applies the action for one step.
    pub fn apply(&self, world: &mut World, id: BodyId) -> engine::Result<()> {
        match *self {
            Self::Force { force, point, torque } => {
                let mut body = world.body_mut(id)?;
                match point {
                    Some(point) => body.apply_force_at(force, point)?,
                    None => body.apply_force(force)?,
                }
                body.apply_torque(torque)
            }
            Self::Target { position, angle, arrival } => {
                let steps_left = arrival.saturating_sub(world.step_count());
                let now = world.body(id)?.pose();
                let goal = Pose::new(position.unwrap_or(now.position), angle.unwrap_or(now.angle));
                // The final goal is set first and then replaced, so that a bad goal is refused at the first step.
                world.body_mut(id)?.set_target(goal)?;
                if steps_left <= 1 {
                    return Ok(());
                }
                let towards = |from: f64, to: f64| from + (to - from) / steps_left as f64;
                let next = [towards(now.position.x, goal.position.x), towards(now.position.y, goal.position.y)];
                world.body_mut(id)?.set_target(Pose::new(next, towards(now.angle, goal.angle)))
            }
            Self::Walk { velocity, ref character } => {
                let desired = velocity * world.settings().dt as f32;
                world.move_character(id, character, desired).map(drop)
            }
            Self::Drop => world.body_mut(id)?.drop_through(),
            Self::Shape { ref pieces, enabled, scale, mirror } => {
                for piece in world.body(id)?.shapes().skip(pieces.start).take(pieces.len()).collect::<Vec<_>>() {
                    let mut shape = world.shape_mut(piece)?;
                    if let Some(enabled) = enabled {
                        shape.set_enabled(enabled)?;
                    }
                    if let Some(factor) = scale {
                        shape.scale(factor)?;
                    }
                    if mirror {
                        shape.mirror()?;
                    }
                }
                Ok(())
            }
        }
    }
}
