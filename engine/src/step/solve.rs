//! The island, solver and continuous stages.

use super::context::{OptionalScratch, Step};
use super::short_step::SavedForces;
use crate::broadphase::LeafGrid;
use crate::continuous::{CLOSING_ROUNDS, ContinuousInput, flag_deep_overlaps};
use crate::definition::StepParams;
use crate::islands::keep_driven_awake;
use crate::narrowphase::{GroundLists, NarrowphaseInput};
use crate::query::AwakeIndex;
use crate::state::State;
use crate::storage::{Awake, BodyFlags, Velocity, resize_scratch};

impl Step<'_> {
    pub fn build_islands(&mut self) {
        self.update_graph();
        self.update_plan();
    }

    pub fn update_graph(&mut self) {
        self.scratch.contact_scan.run(self.team, &self.state.awake);
        self.add_new_contacts();
        self.handle_external_contacts();
        self.add_gravity_loads();
        self.choose_solvers();
    }

    pub fn update_plan(&mut self) {
        self.scratch.plan.update(self.team, &mut self.state.awake, &self.state.registry);
        self.note_exact_bodies();
    }

    /// Puts the new contacts in the constraint graph, in key order.
    fn add_new_contacts(&mut self) {
        let Awake { bodies, contacts, .. } = &mut self.state.awake;
        let plan = &mut self.scratch.plan;
        self.scratch
            .contact_scan
            .drain_new(contacts.len() / 8, |row| plan.add_contact(bodies, &mut contacts.header[row]));
    }

    /// Runs the three passes that look only at contacts with the ground, kinematic bodies and conveyors.
    fn handle_external_contacts(&mut self) {
        let (awake, scan) = (&mut self.state.awake, &self.scratch.contact_scan);
        if self.params.settings.sleep {
            keep_driven_awake(awake, scan.external());
        }
        // This comes before the seams are smoothed, which removes the points of some contacts.
        flag_deep_overlaps(&mut awake.bodies, &awake.contacts, scan.external());
        let input = NarrowphaseInput { proxies: &awake.proxies, registry: &self.state.registry, params: self.params };
        self.scratch.seams.smooth(self.team, input, &mut awake.contacts, scan.external());
        self.scratch.seams.ease_out_of_wedges(input, &mut awake.contacts);
    }

    pub fn solve(&mut self) {
        self.before_solver();
        self.run_solver();
        self.after_solver();
    }

    pub fn before_solver(&mut self) {
        let (velocities, saved) = (&self.state.awake.bodies.velocity, &mut self.scratch.start_velocities);
        if self.params.settings.sleep {
            resize_scratch(saved, velocities.len(), Velocity::default());
            saved.copy_from_slice(velocities);
        }
        self.add_fluid_loads();
    }

    pub fn run_solver(&mut self) {
        let (awake, registry) = (&mut self.state.awake, &self.state.registry);
        let saved = SavedForces::if_step_is_short(awake, self.params);
        self.scratch.solver.solve(self.team, self.backend, self.params, &self.scratch.plan, awake, &[registry]);
        if let Some(saved) = saved {
            saved.blend_into(awake);
        }
    }

    pub fn after_solver(&mut self) {
        if let Some(optional) = &mut self.scratch.optional {
            optional.fluid_pass.restore_bodies(&mut self.state.awake.bodies);
        }
        self.report_contacts();
        self.state.warn_of_large_shapes(self.params);
    }

    fn add_gravity_loads(&mut self) {
        let any_field = self.state.overlaps.any_field();
        if any_field || self.state.awake.bodies.any_has(BodyFlags::OWN_GRAVITY | BodyFlags::IN_FIELD) {
            let OptionalScratch { gravity_pass, sensor_pass, .. } = self.scratch.optional();
            if any_field {
                let index = AwakeIndex::default();
                let (view, overlaps, _) = self.state.view_for_sensors(&index, self.backend);
                sensor_pass.find_crowds(view, overlaps);
                gravity_pass.sum_fields(view, overlaps, self.params);
            }
            gravity_pass.load_bodies(&mut self.state.awake.bodies, &self.state.registry, self.params);
        }
    }

    fn add_fluid_loads(&mut self) {
        if self.state.overlaps.any_fluid() {
            let index = AwakeIndex::default();
            let (view, overlaps, _) = self.state.view_for_sensors(&index, self.backend);
            let OptionalScratch { fluid_pass, gravity_pass, sensor_pass, .. } = self.scratch.optional();
            sensor_pass.find_crowds(view, overlaps);
            fluid_pass.find_immersed(view, overlaps, gravity_pass, self.params);
            fluid_pass.immerse_bodies(&mut self.state.awake.bodies);
            self.state.warn_of_sensor_crowds();
        }
    }

    fn report_contacts(&mut self) {
        // Any of these contacts may end in the next step, which should not have to allocate.
        let (scan, ends) = (&self.scratch.contact_scan, &mut self.state.events.contact_ends);
        ends.reserve(scan.with_events().count().saturating_sub(ends.len()));
        scan.with_events().for_each(|contact| self.state.report_contact(contact, self.params));
    }

    pub fn stop_fast_bodies(&mut self) {
        if !self.params.settings.continuous || self.state.awake.bodies.len() == 0 {
            return;
        }
        let Self { team, backend, params, .. } = *self;
        let (state, continuous) = (&mut *self.state, &mut self.scratch.continuous);
        let caches = (&self.scratch.broadphase.fixed_grid, &self.scratch.seams.lists);
        let (input, awake) = continuous_input(state, caches, params);
        continuous.stop_at_fixed((team, backend), input, &mut awake.bodies, self.hooks);
        for round in CLOSING_ROUNDS {
            let (input, awake) = continuous_input(state, caches, params);
            let Some(sleepers) = continuous.find_closing_hits((team, backend), input, awake, round, self.hooks) else {
                break;
            };
            state.wake_after_solving(sleepers);
            let (input, awake) = continuous_input(state, caches, params);
            for strike in continuous.resolve_closing_hits(input, &mut awake.bodies, self.hooks) {
                state.report_strike(strike, params);
            }
        }
        let (input, awake) = continuous_input(state, caches, params);
        continuous.stop_bullets(team, input, awake, self.hooks);
    }
}

/// Splits a state into what continuous collision reads and what it changes. Waking a body needs the whole state, so the
/// split is made again after that.
fn continuous_input<'a>(
    State { registry, resting, awake, .. }: &'a mut State,
    (fixed_grid, ground): (&'a LeafGrid, &'a GroundLists),
    params: &'a StepParams,
) -> (ContinuousInput<'a>, &'a mut Awake) {
    (ContinuousInput { registry, resting, fixed_grid, ground, params }, awake)
}
