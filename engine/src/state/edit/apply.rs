//! Hands each edit to the code that carries it out.

use super::command::Edit;
use crate::definition::{Handle, Result, Settings};
use crate::state::allocators::HandleAllocator;
use crate::state::data::State;

impl State {
    /// Returns the handle of what the edit inserted, if anything.
    pub fn apply(&mut self, handles: &mut HandleAllocator, edit: &Edit) -> Result<Option<Handle>> {
        let registry = &self.registry;
        match edit {
            Edit::Insert(body) => return self.insert_body(handles, body).map(Some),
            Edit::InsertShape(id, shape) => {
                return self.insert_shape(handles, registry.body_slot(*id)?, shape).map(Some);
            }
            Edit::InsertJoint(joint) => return self.insert_joint(handles, joint).map(Some),
            Edit::Remove(id) => self.remove_body(registry.body_slot(*id)?),
            Edit::Body(id, edit) => self.edit_body(registry.body_slot(*id)?, *edit)?,
            Edit::ReplaceShape(id, shape) => self.replace_shape(registry.shape_slot(*id)?, shape)?,
            Edit::RemoveShape(id) => self.remove_shape(registry.shape_slot(*id)?),
            Edit::ReplaceJoint(id, joint) => self.replace_joint(registry.joint_slot(*id)?, joint)?,
            Edit::SlideAnchors(id, anchors) => self.slide_anchors(registry.joint_slot(*id)?, *anchors)?,
            Edit::MotorSpeed(id, speed) => self.set_motor_speed(registry.joint_slot(*id)?, *speed)?,
            Edit::RemoveJoint(id) => self.remove_joint(registry.joint_slot(*id)?),
            Edit::Settings(settings) => self.set_settings(settings)?,
            Edit::Touches(id, pairs) => self.set_touches(registry.body_slot(*id)?, pairs)?,
            Edit::Reinsert(key, body) => return self.reinsert_body(handles, *key, body).map(Some),
            Edit::ReinsertJoint(key, joint) => return self.reinsert_joint(handles, *key, joint).map(Some),
            Edit::Recut(old, new) => self.recut(handles, old, new)?,
            Edit::MoveJoint(id, joint) => self.move_joint(registry.joint_slot(*id)?, joint)?,
        }
        Ok(None)
    }

    fn set_settings(&mut self, settings: &Settings) -> Result<()> {
        settings.check()?;
        if *settings == self.settings {
            return Ok(());
        }
        if self.asleep_count > 0 {
            let bodies: Vec<u32> = self.registry.bodies.slots().collect();
            bodies.into_iter().for_each(|body| self.wake(body));
        }
        (0..self.awake.bodies.len() as u32).for_each(|row| self.awake.bodies.reset_sleep_timer(row));
        let inputs_of_choice = |settings: &Settings| {
            (settings.solver, settings.effective_gravity().length(), settings.dt, settings.substeps)
        };
        if inputs_of_choice(settings) != inputs_of_choice(&self.settings) {
            self.awake.bodies.ask_for_choice(0..self.awake.bodies.len() as u32);
        }

        // Boxes are padded by the margin, and contacts keep their mixed materials, so a change to either of those
        // relinks every shape.
        let cached = |settings: &Settings| (settings.margin(), settings.friction_mixing, settings.restitution_mixing);
        let is_stale = cached(settings) != cached(&self.settings);
        let shapes: Vec<u32> = if is_stale { self.registry.shapes.slots().collect() } else { Vec::new() };
        shapes.iter().for_each(|&shape| self.unlink_shape(shape));
        self.settings = *settings;
        shapes.iter().for_each(|&shape| self.link_shape(shape));
        Ok(())
    }
}
