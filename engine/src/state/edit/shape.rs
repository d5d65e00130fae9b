//! Changing and removing shapes.

use triomphe::Arc;

use crate::definition::{BodyKind, Result, Shape};
use crate::state::data::State;
use crate::state::mass::{compute_mass, mass_inputs};
use crate::storage::{BodySet, ShapeRecord, grow};

impl State {
    pub(super) fn replace_shape(&mut self, shape: u32, new: &Shape) -> Result<()> {
        if differs_only_in_material(&self.registry.shapes[shape], new) {
            return self.set_material(shape, new);
        }
        let new = self.shape_cache.record(new)?;
        let old = &self.registry.shapes[shape];
        // A change of the user data alone affects nothing else.
        if (old.def(), old.offset, old.angle) != (new.def(), new.offset, new.angle) {
            let mass_changed = mass_inputs(old) != mass_inputs(&new);
            self.unlink_edited_shape(shape);
            let record = &mut self.registry.shapes[shape];
            (record.shared, record.offset, record.angle, record.local) = (new.shared, new.offset, new.angle, new.local);
            self.link_edited_shape(shape);
            if mass_changed {
                self.mark_mass_stale(self.registry.shapes[shape].body);
            }
        }
        self.registry.shapes[shape].user_data = new.user_data;
        Ok(())
    }

    /// The shape keeps its outline, its proxy and its place in a tree. Its contacts get the material in the next step.
    fn set_material(&mut self, shape: u32, new: &Shape) -> Result<()> {
        new.check()?;
        self.wake_for_edit(shape);
        let record = &mut self.registry.shapes[shape];
        let (body, was_bouncy) = (record.body, record.def().restitution > 0.0);
        if let Some(shared) = &mut record.shared {
            copy_material(new, &mut Arc::make_mut(shared).def);
        }
        record.user_data = new.user_data;
        let row = match self.registry.bodies[body].set {
            BodySet::Awake(_) => Some(record.proxy),
            _ => self.awake.proxies.static_proxy(shape),
        };
        if let Some(row) = row {
            self.awake.proxies.set_material(row as usize, new);
        }
        self.resting.any_bouncy |= self.registry.bodies[body].set == BodySet::Fixed && new.restitution > 0.0;
        if was_bouncy != (new.restitution > 0.0) {
            self.mark_mass_stale(body);
        }
        grow(&mut self.pending.shapes).push(shape);
        Ok(())
    }

    pub(super) fn remove_shape(&mut self, shape: u32) {
        self.unlink_edited_shape(shape);
        self.registry.remove_shape(shape);
        self.mark_mass_stale(self.registry.shapes[shape].body);
    }

    /// Unlinks a shape that is about to be changed or removed.
    fn unlink_edited_shape(&mut self, shape: u32) {
        self.wake_for_edit(shape);
        self.unlink_shape(shape);
    }

    /// Wakes a shape's body and the bodies around it, unless the shape was inserted since the last step and so supports
    /// nothing yet.
    fn wake_for_edit(&mut self, shape: u32) {
        if self.registry.shapes[shape].created_epoch != self.registry.epoch {
            self.wake_around_shape(shape);
            self.wake(self.registry.shapes[shape].body);
        }
    }

    /// Links a shape that is new or has changed, and has the next step wake what it affects.
    pub(super) fn link_edited_shape(&mut self, shape: u32) {
        self.link_shape(shape);
        grow(&mut self.pending.shapes).push(shape);
    }

    /// Has a body's mass computed again when it is next needed, so that editing all its shapes sums them only once.
    pub(super) fn mark_mass_stale(&mut self, body: u32) {
        let record = &self.registry.bodies[body];
        if record.options.kind != BodyKind::Static && !record.mass_is_stale {
            self.registry.bodies[body].mass_is_stale = true;
            grow(&mut self.pending.masses).push(body);
        }
    }

    /// Computes a body's mass if it is stale. Its origin stays where it is, and its centre of mass keeps its velocity.
    pub(in crate::state) fn refresh_mass(&mut self, body: u32) {
        if !self.registry.bodies[body].mass_is_stale {
            return;
        }
        self.registry.bodies[body].mass = compute_mass(&self.registry, body);
        self.registry.bodies[body].mass_is_stale = false;
        if let Some(row) = self.body_row(body) {
            self.refresh_body_row(body, row);
            self.each_shape(body, Self::sync_proxy);
        }
    }
}

fn copy_material(from: &Shape, to: &mut Shape) {
    (to.friction, to.restitution) = (from.friction, from.restitution);
    (to.surface_speed, to.rolling_resistance) = (from.surface_speed, from.rolling_resistance);
}

/// Whether a solid shape's new definition has another material, and no other change but to the user data.
fn differs_only_in_material(old: &ShapeRecord, new: &Shape) -> bool {
    let mut old = Shape { user_data: new.user_data, ..old.definition() };
    let differs = old != *new;
    copy_material(new, &mut old);
    differs && old == *new && old.enabled && !old.sensor
}
