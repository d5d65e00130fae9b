//! Works out what the fluids do to the bodies in them.

use super::buoyancy::{Immersed, Immersion};
use super::form_drag::FormDrag;
use super::media::{MediumPair, find_pairs};
use super::overlaps::Overlaps;
use crate::definition::StepParams;
use crate::math::Vec2;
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
    /// Works out what the fluids do to each awake body in the coming step. `own_gravity` has, by row, the gravity of
    /// each body that does not simply have the world's.
    pub fn find_immersed(
        &mut self,
        view: QueryView,
        overlaps: &Overlaps,
        own_gravity: &[Option<Vec2>],
        params: &StepParams,
    ) {
        sweep2d_profiling::zone!("fluids");
        let can_float = |flags: ProxyFlags| flags.contains(ProxyFlags::DYNAMIC) && !flags.contains(ProxyFlags::SENSOR);
        find_pairs(view, overlaps.crowded(), |shape| shape.fluid.is_some(), can_float, &mut self.pairs);
        let bodies = &view.awake.bodies;
        for pairs in self.pairs.chunk_by(|a, b| a.body_row == b.body_row) {
            let row = pairs[0].body_row as usize;
            let gravity =
                own_gravity.get(row).copied().flatten().unwrap_or(params.gravity * bodies.load[row].gravity_scale);
            let mut immersion = Immersion::new(bodies.center_of_mass(row), gravity);
            let mut form_drag = FormDrag::default();
            let by_shape = || pairs.chunk_by(|a, b| a.proxy == b.proxy);
            let placed = |pairs: &[MediumPair]| view.placed(view.at_row(pairs[0].proxy));
            for own in by_shape() {
                let sensors = own.iter().filter_map(|pair| view.at_slot(pair.sensor_slot));
                let regions = sensors.filter_map(|sensor| Some((view.placed(sensor), sensor.record.def().fluid?)));
                let shape = placed(own);
                immersion.add(&shape, regions.clone());
                let siblings = by_shape().filter(|other| other[0].proxy != own[0].proxy).map(placed);
                form_drag.add(&shape, siblings, regions, (bodies, row), params);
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
