//! Edits as data, so that a recording can hold them.

use crate::definition::{Body, BodyId, Joint, JointId, Result, Settings, Shape, ShapeId, check};
use crate::math::{Pose, Vec2};
use crate::state::grab::Grab;
use crate::storage::BodyOptions;

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Insert(Body),
    Remove(BodyId),
    Body(BodyId, BodyEdit),
    InsertShape(BodyId, Shape),
    ReplaceShape(ShapeId, Shape),
    RemoveShape(ShapeId),
    InsertJoint(Joint),
    ReplaceJoint(JointId, Joint),
    /// Moves a hinge's or a slider's anchors to these places in the course of the next step.
    SlideAnchors(JointId, [Vec2; 2]),
    RemoveJoint(JointId),
    Settings(Settings),
    /// What a character touches in the next step: pairs of one of its shapes and another body's.
    Touches(BodyId, Vec<[ShapeId; 2]>),
    /// Inserts a body under a key that may be automatic.
    Reinsert(u64, Body),
    ReinsertJoint(u64, Joint),
    /// Replaces some solid shapes of one body by others, which take over their contacts.
    Recut(Vec<ShapeId>, Vec<Shape>),
    /// Gives a joint a definition with other bodies.
    MoveJoint(JointId, Joint),
    MotorSpeed(JointId, f32),
}

/// A change to a body that is in the world.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BodyEdit {
    /// Teleports the body.
    Pose(Pose),
    /// Sets its velocity and spin.
    Velocity(Vec2, f32),
    /// Adds a force at its centre of mass, and a torque, for the next step.
    Force(Vec2, f32),
    /// Applies an impulse at its centre of mass, and an angular impulse.
    Impulse(Vec2, f32),
    /// Sends a kinematic body to a pose in the next step.
    Target(Pose),
    Options(BodyOptions),
    Wake,
    /// Lets it fall through the one-way platforms that it stands on.
    DropThrough,
    /// Clears the force and torque that have been applied to it for the next step.
    ClearForce,
    Grab(Grab),
    /// Ends its grab.
    Release,
}

impl BodyEdit {
    /// Checks a pose, a velocity, a force or an impulse. Options and grabs have checks of their own.
    #[inline(always)]
    pub fn check_numbers(&self) -> Result<()> {
        match *self {
            Self::Pose(pose) | Self::Target(pose) => check::pose(pose),
            Self::Velocity(velocity, spin) => {
                check::vector("velocity", velocity).and_then(|()| check::number("spin", spin))
            }
            Self::Force(force, torque) => check::vector("force", force).and_then(|()| check::number("torque", torque)),
            Self::Impulse(linear, angular) => {
                check::vector("impulse", linear).and_then(|()| check::number("angular impulse", angular))
            }
            Self::Options(_) | Self::Grab(_) | Self::Wake | Self::DropThrough | Self::ClearForce | Self::Release => {
                Ok(())
            }
        }
    }
}
