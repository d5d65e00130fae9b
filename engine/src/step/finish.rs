//! The last stage of a step: bodies move, sensors are updated, joints break and islands fall asleep.

use super::context::{OptionalScratch, Step};
use crate::math::has_default_float_mode;
use crate::query::AwakeIndex;
use crate::solver::{advance_bodies, advance_proxies};
use crate::state::{ShapePair, Warning};
use crate::storage::{BodyFlags, Velocity};

impl Step<'_> {
    pub fn finish(&mut self) {
        let any_ready_to_sleep = self.move_bodies();
        self.snap_to_targets();
        self.state.registry.anchor_slides.advance(self.params.dt);
        let (awake, space) = (&mut self.state.awake, &self.state.registry.box_space);
        advance_proxies(self.team, self.backend, space, self.params.margin, &awake.bodies, &mut awake.proxies);
        self.update_sensors();
        self.state.break_joints();
        self.sleep(any_ready_to_sleep);
        self.release_crowds();
        if !has_default_float_mode() {
            self.state.events.warnings.push(Warning::FloatMode);
        }
        self.state.report_touches();
        self.state.moved_contacts.rename_ends(&mut self.state.events.contact_ends);
        self.state.events.sort();
        self.state.steps += 1;
    }

    /// Applies each body's travel. Returns whether any body has rested for long enough to sleep.
    fn move_bodies(&mut self) -> bool {
        let (state, outputs) = (&mut *self.state, &mut self.scratch.advanced);
        let bodies = &mut state.awake.bodies;
        bodies.flags.iter_mut().for_each(|flags| *flags -= BodyFlags::DEEP_OVERLAP | BodyFlags::CROWDED_BY_FIXED);
        // A body that was woken after the solver ran began the step at rest.
        let start_velocities = &mut self.scratch.start_velocities;
        start_velocities.resize(if self.params.settings.sleep { bodies.len() } else { 0 }, Velocity::default());
        let own_gravity = OptionalScratch::own_gravity(&self.scratch.optional);
        let mut any_ready_to_sleep = false;
        for found in
            advance_bodies(self.team, self.backend, self.params, bodies, start_velocities, own_gravity, outputs)
        {
            let tag = |&row: &u32| state.registry.body_tag(bodies.slot[row as usize]);
            state.events.warnings.extend(found.capped.iter().map(tag).map(Warning::SpeedCapped));
            state.events.warnings.extend(found.at_world_edge.iter().map(tag).map(Warning::EdgeOfWorld));
            any_ready_to_sleep |= found.any_ready_to_sleep;
        }
        if let Some(optional) = &mut self.scratch.optional {
            optional.gravity_pass.restore_bodies(bodies, &state.registry);
        }
        any_ready_to_sleep
    }

    /// Puts each kinematic body exactly on its target, unless the speed cap held it back. Travel is single precision,
    /// so it leaves the body a rounding error away.
    fn snap_to_targets(&mut self) {
        for target in self.state.pending.targets.entries() {
            if let Some(row) = self.state.body_row(target.body)
                && !self.state.awake.bodies.travel[row].capped
            {
                self.state.awake.bodies.set_pose(row, target.value);
            }
        }
    }

    fn update_sensors(&mut self) {
        if !self.state.overlaps.any_sensor() {
            return;
        }
        let index = AwakeIndex::default();
        let (view, overlaps, events) = self.state.view_for_sensors(&index, self.backend);
        let registry = view.registry;
        self.scratch.optional().sensor_pass.update(self.team, view, overlaps, |shapes, began| {
            let list = if began { &mut events.sensor_begins } else { &mut events.sensor_ends };
            list.push(ShapePair::sensor_first(registry, shapes));
        });
        self.state.warn_of_sensor_crowds();
    }

    fn sleep(&mut self, any_ready_to_sleep: bool) {
        let settings = &self.params.settings;
        let sleep_time = (any_ready_to_sleep && settings.sleep).then_some(settings.sleep_time);
        let resting = self.scratch.sleep_pass.run(self.team, &mut self.state.awake, self.state.steps, sleep_time);
        self.state.put_to_sleep(resting);
    }

    fn release_crowds(&mut self) {
        if let Some(optional) = &mut self.scratch.optional {
            std::mem::take(&mut optional.crowded).into_iter().for_each(|shape| self.state.release_crowded(shape));
        }
    }
}
