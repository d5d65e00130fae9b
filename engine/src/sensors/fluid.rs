//! Finds which bodies are in which fluids.

use super::buoyancy::{Immersed, Immersion};
use super::find;
use super::overlaps::Overlaps;
use crate::definition::{Fluid, StepParams};
use crate::geometry::intersection_moments;
use crate::query::{Candidate, QueryView};
use crate::storage::{Bodies, BodySet, ProxyFlags};

/// An awake dynamic shape whose box overlaps a fluid's. Sorting these fixes the order in which a body's forces are summed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct FluidPair {
    body_row: u32,
    shape_number: u32,
    fluid_key: u64,
    fluid_number: u32,
    proxy: u32,
    fluid_slot: u32,
}

/// Memory for the fluid pass.
#[derive(Default)]
pub(crate) struct FluidPass {
    pairs: Vec<FluidPair>,
    /// The awake bodies that are in a fluid, by row.
    immersed: Vec<(u32, Immersed)>,
}

impl FluidPass {
    /// Works out what the fluids do to each awake body in the coming step.
    pub fn find_immersed(&mut self, view: QueryView, overlaps: &Overlaps, params: &StepParams) {
        sweep2d_profiling::zone!("fluids");
        self.find_pairs(view, overlaps.crowded());
        let bodies = &view.awake.bodies;
        for pairs in self.pairs.chunk_by(|a, b| a.body_row == b.body_row) {
            let row = pairs[0].body_row as usize;
            let gravity = params.gravity * bodies.load[row].gravity_scale;
            let mut immersion = Immersion::new(bodies.center_of_mass(row), gravity);
            for pairs in pairs.chunk_by(|a, b| a.proxy == b.proxy) {
                let sensors = pairs.iter().filter_map(|pair| view.at_slot(pair.fluid_slot));
                let regions = sensors.filter_map(|sensor| Some((view.placed(sensor), fluid_of(sensor)?)));
                immersion.add(&view.placed(view.at_row(pairs[0].proxy)), regions);
            }
            self.immersed.extend(immersion.effect(bodies, row, params).map(|immersed| (row as u32, immersed)));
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

    fn find_pairs(&mut self, view: QueryView, crowded: &[u32]) {
        let is_crowded = |shape: u32| crowded.binary_search(&shape).is_ok();
        let proxies = &view.awake.proxies;
        let can_float = |flags: ProxyFlags| flags.contains(ProxyFlags::DYNAMIC) && !flags.contains(ProxyFlags::SENSOR);
        self.pairs.clear();
        let mut add = |shape: Candidate, sensor: Candidate| {
            if fluid_of(sensor).is_some()
                && find::may_sense(shape, sensor)
                && !is_crowded(shape.slot)
                && !is_crowded(sensor.slot)
            {
                self.pairs.push(FluidPair {
                    body_row: proxies.header[shape.row as usize].body,
                    shape_number: shape.record.number,
                    fluid_key: view.registry.bodies[sensor.record.body].key,
                    fluid_number: sensor.record.number,
                    proxy: shape.row,
                    fluid_slot: sensor.slot,
                });
            }
        };
        // Each awake shape looks for resting fluids, and each awake fluid for awake shapes.
        for (row, flags) in find::awake_rows(view).filter(|&(row, _)| !is_crowded(proxies.header[row as usize].shape)) {
            let bounds = &proxies.bounds[row as usize];
            if can_float(flags) {
                find::resting_sensors(view, bounds, |sensor| add(view.at_row(row), sensor));
            } else if is_fluid(view, row, flags) {
                view.near(*bounds, view.registry.classes.meeting(&proxies.info[row as usize].filter()), |shape| {
                    if proxies.header.get(shape.row as usize).is_some_and(|header| can_float(header.flags)) {
                        add(shape, view.at_row(row));
                    }
                });
            }
        }
        self.pairs.sort_unstable();
    }
}

/// The slots of the shapes that hold or held a fluid, and were edited or are moving.
pub(crate) fn changed_fluids(view: QueryView, overlaps: &mut Overlaps) -> Vec<u32> {
    let awake = view.awake;
    let mut changed = overlaps.take_edited_fluids();
    if overlaps.any_fluid() {
        for (row, _) in find::awake_rows(view).filter(|&(row, flags)| is_fluid(view, row, flags)) {
            let header = &awake.proxies.header[row as usize];
            let body = header.body as usize;
            // An awake kinematic body always moves. A dynamic body counts as moving if its sleep timer was reset in the
            // last step.
            if !awake.bodies.is_dynamic(body) || awake.bodies.sleep_timer[body] == 0.0 {
                changed.push(header.shape);
            }
        }
    }
    changed
}

/// Adds to `bodies` the slots of the sleeping bodies that were or are in the fluid of the shape with this slot.
pub(crate) fn list_sleepers_in(view: QueryView, overlaps: &Overlaps, fluid: u32, bodies: &mut Vec<u32>) {
    let registry = view.registry;
    let were_in_it = overlaps.partners(fluid).filter_map(|other| view.at_slot(other)).map(|other| other.record.body);
    bodies.extend(were_in_it.filter(|&body| matches!(registry.bodies[body].set, BodySet::Asleep(_))));
    let Some(sensor) = view.at_slot(fluid).filter(|&sensor| fluid_of(sensor).is_some()) else { return };
    let region = view.placed(sensor);
    view.resting.sleeping.overlapping(&view.bounds(sensor), |node, lane| {
        let other = view.resting_shape(node.item(lane));
        let is_old = registry.bodies[other.record.body].created_epoch != registry.epoch;
        if is_old && find::may_sense(sensor, other) && intersection_moments(&view.placed(other), &region).area > 0.0 {
            bodies.push(other.record.body);
        }
    });
}

/// Whether an awake proxy holds a fluid. Testing the flag first saves reading the record of any shape that is not a
/// sensor.
fn is_fluid(view: QueryView, row: u32, flags: ProxyFlags) -> bool {
    flags.contains(ProxyFlags::SENSOR) && fluid_of(view.at_row(row)).is_some()
}

fn fluid_of(shape: Candidate) -> Option<Fluid> {
    shape.record.def().fluid
}
