//! Which bodies the exact solver has, and for how long it has had them.

use super::context::{OptionalScratch, Step};
use crate::math::min;
use crate::state::Warning;
use crate::storage::{BodyFlags, EASING_TIME};

impl Step<'_> {
    pub(super) fn choose_solvers(&mut self) {
        let state = &mut *self.state;
        if state.awake.bodies.any_has(BodyFlags::NEEDS_CHOICE) {
            let own_gravity = OptionalScratch::own_gravity(&self.scratch.optional);
            self.scratch.solver_choice.get_or_insert_default().update(
                &mut state.awake,
                &state.registry,
                own_gravity,
                self.params,
            );
        }
    }

    /// Brings each body's time in the exact solver up to date with the plan, and warns of what was too large for it.
    pub(super) fn note_exact_bodies(&mut self) {
        let (state, systems) = (&mut *self.state, self.scratch.plan.systems.as_deref());
        let (bodies, registry) = (&mut state.awake.bodies, &mut state.registry);
        let concerned = BodyFlags::WANTS_EXACT | BodyFlags::EXACT;
        if !bodies.any_has(concerned) {
            return;
        }
        for row in 0..bodies.len() {
            if !bodies.flags[row].intersects(concerned) {
                continue;
            }
            let record = &registry.bodies[bodies.slot[row]];
            let time = if !systems.is_some_and(|systems| systems.is_exact(row)) {
                0.0
            } else if record.created_epoch.wrapping_add(1) == registry.epoch {
                // This is the body's first step, so it has no sag to lose.
                EASING_TIME
            } else {
                min(record.exact_time + self.params.dt, EASING_TIME)
            };
            // Writing a record copies its chunk if a checkpoint shares it, so only a change is written.
            if time != record.exact_time {
                registry.bodies[bodies.slot[row]].exact_time = time;
                bodies.flags[row].set(BodyFlags::EXACT, time > 0.0);
                bodies.reset_sleep_timer(row as u32);
            }
        }
        for row in systems.iter().flat_map(|systems| systems.refused_rows()) {
            state.events.warnings.push(Warning::TooLargeForExact(registry.body_tag(bodies.slot[row as usize])));
        }
    }
}
