//! Pushing, steering and reshaping one body.
//!
//! A deed that lasts keeps nothing from step to step, so a resumed run needs only the world.

use std::ops::Range;

use sweep2d::{self as engine, BodyId, Character, Pose, Position, Vec2, World};

#[derive(Clone)]
pub(super) enum Deed {
    Force {
        force: Vec2,
        point: Option<Position>,
        torque: f32,
    },
    /// It arrives when the step counter reads `due`, unless it is cut short.
    Target {
        position: Option<Position>,
        angle: Option<f64>,
        due: u64,
    },
    Walk {
        velocity: Vec2,
        character: Character,
    },
    Drop,
    /// `pieces` counts the engine's shapes, of which a chain or a concave outline has several.
    Shape {
        pieces: Range<usize>,
        enabled: Option<bool>,
        scale: Option<f32>,
        mirror: bool,
    },
}

impl Deed {
    /// Whether it sets the motion of a kinematic body, which only one deed can do at a time.
    pub fn steers(&self) -> bool {
        matches!(self, Self::Target { .. } | Self::Walk { .. })
    }

    /// Does one step's worth of it.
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
            Self::Target { position, angle, due } => {
                let steps_left = due.saturating_sub(world.step_count());
                let now = world.body(id)?.pose();
                let goal = Pose::new(position.unwrap_or(now.position), angle.unwrap_or(now.angle));
                // The whole way first, so that a goal which the engine refuses is refused at the start.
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
                for piece in world.body(id)?.shapes().take(pieces.end).skip(pieces.start).collect::<Vec<_>>() {
                    let mut shape = world.shape_mut(piece)?;
                    enabled.map_or(Ok(()), |enabled| shape.set_enabled(enabled))?;
                    scale.map_or(Ok(()), |factor| shape.scale(factor))?;
                    if mirror {
                        shape.mirror()?;
                    }
                }
                Ok(())
            }
        }
    }
}
