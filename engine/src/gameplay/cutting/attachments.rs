//! Passes a cut body's joints, grab, target and load on to its pieces.

use std::collections::BTreeSet;

use super::body_shapes::BodyShapes;
use super::parts::Part;
use crate::definition::limits::{MAX_MAGNITUDE, MAX_SIZE};
use crate::definition::{BodyId, BodyKind, Result, check};
use crate::math::{Pose, Position, Vec2, clamp, inverse};
use crate::state::{BodyEdit, Edit, Grab};
use crate::world::World;

/// A part that has become a body. Its shapes are still on the body that was cut, too.
pub(super) struct Piece<'a> {
    pub part: &'a Part,
    pub id: BodyId,
    /// In the frame of the body that was cut.
    pub origin: Vec2,
}

pub(super) fn limited(vector: Vec2, limit: f32) -> Vec2 {
    Vec2::new(clamp(vector.x, -limit, limit), clamp(vector.y, -limit, limit))
}

/// Moves each joint, and the grab, to the piece that is nearest to its anchor, unless the rest of the body is as near.
///
/// A joint to a body that is not dynamic is often one to the world, with its anchor in the air. It moves only to a piece
/// that holds its anchor.
pub(super) fn move_anchors(world: &mut World, id: BodyId, pieces: &[Piece]) -> Result<()> {
    let leaving: BTreeSet<u32> = pieces.iter().flat_map(|piece| piece.part.shapes.iter().copied()).collect();
    let reach = if world.body(id)?.kind() == BodyKind::Dynamic { f32::MAX } else { world.settings().margin() };
    let holder = |world: &World, anchor: Vec2| {
        let body = BodyShapes { world, body: id.0.slot };
        let distances = pieces.iter().flat_map(|piece| {
            let solid = piece.part.shapes.iter().filter(move |&&shape| body.record(shape).is_solid());
            solid.map(move |&shape| (body.placed(shape).distance_to(anchor.into()).0, piece))
        });
        let (distance, piece) = distances.reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        let moves = distance <= reach && !body.any_within(anchor, distance, |shape| !leaving.contains(&shape));
        moves.then(|| (piece.id, limited(anchor - piece.origin, MAX_SIZE)))
    };
    for joint_id in world.body(id)?.joints().collect::<Vec<_>>() {
        let mut joint = world.joint(joint_id)?.definition();
        let (body, anchor) =
            if joint.a == id { (&mut joint.a, &mut joint.anchor_a) } else { (&mut joint.b, &mut joint.anchor_b) };
        if let Some(moved) = holder(world, *anchor) {
            (*body, *anchor) = moved;
            world.apply(Edit::MoveJoint(joint_id, joint))?;
        }
    }
    if let Some(grab) = world.grab_of(id)
        && let Some((piece, anchor)) = holder(world, grab.anchor)
    {
        world.release(id);
        world.apply(Edit::Body(piece, BodyEdit::Grab(Grab { anchor, ..grab })))?;
    }
    Ok(())
}

/// Sends the kinematic pieces of a body that has a target along with it.
pub(super) fn share_target(world: &mut World, id: BodyId, pieces: &[Piece]) -> Result<()> {
    let Some(target) = world.state().pending.targets.get(&world.state().registry, id.0.slot) else { return Ok(()) };
    for piece in pieces {
        let pose = Pose::new(target.to_world(piece.origin), target.angle);
        if world.body(piece.id)?.kind() == BodyKind::Kinematic && check::pose(pose).is_ok() {
            world.body_mut(piece.id)?.set_target(pose)?;
        }
    }
    Ok(())
}

/// What the force and the torque on a body were to do to it in the next step.
#[derive(Clone, Copy)]
pub(super) struct Acceleration {
    center: Position,
    linear: Vec2,
    angular: f32,
}

impl Acceleration {
    pub fn of(world: &World, id: BodyId) -> Option<Self> {
        let (body, load) = (world.body(id).ok()?, world.state().awake.bodies.load[world.state().body_row(id.0.slot)?]);
        (load.force != Vec2::ZERO || load.torque != 0.0).then(|| Self {
            center: body.center_of_mass(),
            linear: load.force * inverse(body.mass()),
            angular: load.torque * inverse(body.inertia()),
        })
    }

    /// Gives a body the load that accelerates it as a part of the whole.
    pub fn impose(&self, world: &mut World, id: BodyId) -> Result<()> {
        let body = world.body(id)?;
        let force = (self.linear + (body.center_of_mass() - self.center).perp() * self.angular) * body.mass();
        let torque = clamp(self.angular * body.inertia(), -MAX_MAGNITUDE, MAX_MAGNITUDE);
        world.apply(Edit::Body(id, BodyEdit::ClearForce))?;
        world.apply(Edit::Body(id, BodyEdit::Force(limited(force, MAX_MAGNITUDE), torque)))
    }
}
