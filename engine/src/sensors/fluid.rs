//! Works out what the fluids do to the bodies in them.

use super::buoyancy::{Immersed, Immersion};
use super::form_drag::{FormDrag, Sibling};
use super::gravity::GravityPass;
use super::media::{MediumPair, find_pairs};
use super::overlaps::Overlaps;
use crate::definition::StepParams;
use crate::query::QueryView;
use crate::storage::{Bodies, ProxyFlags};

/// Memory for the fluid pass.
#[derive(Default)]
pub(crate) struct FluidPass {
    pairs: Vec<MediumPair>,
    /// The awake bodies that are in a fluid, by row.
    immersed: Vec<(u32, Immersed)>,
}

impl FluidPass {
    /// Works out what the fluids do to each awake body in the coming step. It reads each body's gravity from
    /// `gravity_pass`, and then adds the push of the flow on its faces, so that a faint wind keeps it awake.
    pub fn find_immersed(
        &mut self,
        view: QueryView,
        overlaps: &Overlaps,
        gravity_pass: &mut GravityPass,
        params: &StepParams,
    ) {
        sweep2d_profiling::zone!("fluids");
        let can_float = |flags: ProxyFlags| flags.contains(ProxyFlags::DYNAMIC) && !flags.contains(ProxyFlags::SENSOR);
        find_pairs(view, overlaps.crowded(), |shape| shape.fluid.is_some(), can_float, &mut self.pairs);
        let bodies = &view.awake.bodies;
        for pairs in self.pairs.chunk_by(|a, b| a.body_row == b.body_row) {
            let row = pairs[0].body_row as usize;
            let own_gravity = gravity_pass.own_gravity().get(row).copied().flatten();
            let gravity = own_gravity.unwrap_or(params.gravity * bodies.load[row].gravity_scale);
            let mut immersion = Immersion::new(bodies.center_of_mass(row), gravity);
            let mut form_drag = FormDrag::default();
            let by_shape = || pairs.chunk_by(|a, b| a.proxy == b.proxy);
            let placed = |pairs: &[MediumPair]| view.placed(view.at_row(pairs[0].proxy));
            for (own_index, own) in by_shape().enumerate() {
                let sensors = own.iter().filter_map(|pair| view.at_slot(pair.sensor_slot));
                let regions = sensors.filter_map(|sensor| Some((view.placed(sensor), sensor.record.def().fluid?)));
                let shape = placed(own);
                immersion.add(&shape, regions.clone());
                let others = by_shape().enumerate().filter(|&(index, _)| index != own_index);
                let siblings =
                    others.map(|(index, other)| Sibling { shape: placed(other), is_earlier: index < own_index });
                form_drag.add(&shape, siblings, regions, (bodies, row), params);
            }
            if form_drag.force_at_rest != [0.0; 2] {
                let push =
                    form_drag.force_at_rest.map(|force| (force * f64::from(bodies.response[row].inverse_mass)) as f32);
                gravity_pass.count_as_gravity(bodies, row, push.into(), params);
            }
            let effect = immersion.effect(&form_drag, bodies, row, params);
            self.immersed.extend(effect.map(|immersed| (row as u32, immersed)));
        }
    }

    /// Gives those bodies the loads and the responses that the solver is to see.
    pub fn immerse_bodies(&self, bodies: &mut Bodies) {
        for &(row, immersed) in &self.immersed {
            (bodies.load[row as usize], bodies.response[row as usize]) = immersed.while_solving;
        }
    }

    /// Gives them back their own masses once the solver has run.
    pub fn restore_bodies(&mut self, bodies: &mut Bodies) {
        for (row, immersed) in self.immersed.drain(..) {
            (bodies.load[row as usize], bodies.response[row as usize]) = immersed.after_solving;
        }
    }
}
