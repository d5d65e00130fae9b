//! The gravity of bodies that have their own, or are in fields.
//!
//! Such a body's weight becomes part of its load for the step, so the solvers need to know nothing of it.
//!
//! A field's acceleration a is held through a step's n substeps of length h, which gives
//!
//! ```text
//! v' = v + a dt        x' = x + v dt + a dt (dt + h) / 2
//! ```
//!
//! That is a drift for (dt - h) / 2, a kick of a dt, and a drift for the rest of the step. So the field is sampled where
//! the first drift ends. The step is then symplectic, and an orbit keeps its energy and its angular momentum, for as long
//! as it turns little in a step. Sampled at x, an orbit would spiral out.

use super::find::{self, center_of_field};
use super::media::{MediumPair, find_pairs};
use super::overlaps::Overlaps;
use super::reaction::Reactions;
use crate::definition::limits::MAX_SIZE;
use crate::definition::{GravityField, Settings, StepParams};
use crate::math::{CompactSort, Position, Vec2, clamp, inverse, max};
use crate::query::{Candidate, QueryView};
use crate::storage::{Bodies, BodyFlags, ProxyFlags, Registry};

/// A piece of a field reaches this share of its size beyond its outline, so that rounding leaves no gap at a seam.
const SEAM_ROUNDING: f32 = 1e-6;

/// Memory for the gravity pass.
#[derive(Default)]
pub(crate) struct GravityPass {
    pairs: Vec<MediumPair>,
    /// The pairs whose fields have been added for one body and one holder.
    counted: Vec<MediumPair>,
    /// By row. It is empty between steps. From [`Self::sum_fields`] to [`Self::load_bodies`] it has only the fields' part.
    gravity: Vec<Option<Vec2>>,
    reactions: Reactions,
}

impl GravityPass {
    /// By row: the gravity in this step, with its scale, of each body that does not simply have the world's. Rows beyond
    /// its end have none.
    pub fn own_gravity(&self) -> &[Option<Vec2>] {
        &self.gravity
    }

    /// Adds up the fields on each awake body, in key order.
    pub fn sum_fields(&mut self, view: QueryView, overlaps: &Overlaps, params: &StepParams) {
        sweep2d_profiling::zone!("fields");
        let is_dynamic = |flags: ProxyFlags| flags.contains(ProxyFlags::DYNAMIC);
        find_pairs(view, overlaps.crowded(), |shape| shape.gravity.is_some(), is_dynamic, &mut self.pairs);
        self.pairs.compact_sort_by_key(|pair| (pair.body_row, pair.sensor_key, pair.sensor_number));
        let (bodies, drift) = (&view.awake.bodies, 0.5 * (params.dt - params.h));
        self.gravity.resize(bodies.len(), None);
        self.counted.clear();
        for pairs in self.pairs.chunk_by(|a, b| (a.body_row, a.sensor_slot) == (b.body_row, b.sensor_slot)) {
            let Some(sensor) = view.at_slot(pairs[0].sensor_slot) else { continue };
            let row = pairs[0].body_row as usize;
            let velocity = bodies.velocity[row].linear - velocity_of_center(view, sensor);
            let point = bodies.center_of_mass(row) + velocity * drift;
            self.counted.retain(|pair| (pair.body_row, pair.sensor_key) == (pairs[0].body_row, pairs[0].sensor_key));
            let mut counted = self.counted.iter().filter_map(|pair| view.at_slot(pair.sensor_slot));
            if let Some(acceleration) = acceleration_at(view, sensor, point, params.margin)
                && !counted.any(|other| are_one_field(sensor, other))
                && pairs.iter().any(|pair| find::is_inside(view, sensor, view.at_row(pair.proxy)))
            {
                *self.gravity[row].get_or_insert_default() += acceleration;
                self.counted.push(pairs[0]);
                self.reactions.add(view, sensor, row, acceleration);
            }
        }
    }

    /// Puts the weight of each body that has its own gravity, or is in a field, in its load in place of the world's.
    /// The holders of those fields get the reactions.
    pub fn load_bodies(&mut self, bodies: &mut Bodies, registry: &Registry, params: &StepParams) {
        self.reactions.load_bodies(bodies);
        self.gravity.resize(bodies.len(), None);
        for (row, gravity) in self.gravity.iter_mut().enumerate() {
            let (flags, slot) = (bodies.flags[row], bodies.slot[row]);
            if gravity.is_none() && !flags.intersects(BodyFlags::OWN_GRAVITY | BodyFlags::IN_FIELD) {
                continue;
            }
            // The choice of solver weighs a motor against its load, which a field changes from step to step.
            if (gravity.is_some() || flags.contains(BodyFlags::IN_FIELD))
                && registry.joints_of(slot).any(|joint| registry.joints[joint].def().motor.is_some())
            {
                bodies.ask_for_choice([row as u32]);
            }
            bodies.flags[row].set(BodyFlags::IN_FIELD, gravity.is_some());
            let own = registry.bodies[slot].options.gravity.get();
            if own.is_some() || gravity.is_some() {
                let load = &mut bodies.load[row];
                let total = (own.unwrap_or(params.gravity) + gravity.unwrap_or_default()) * load.gravity_scale;
                load.force += total * inverse(bodies.response[row].inverse_mass);
                load.gravity_scale = 0.0;
                *gravity = Some(total);
            }
        }
    }

    /// Counts a steady acceleration as part of a body's gravity, for its sleep timer alone. The timer then takes a body
    /// that gathers speed from it for one that falls, however slowly.
    pub fn count_as_gravity(&mut self, bodies: &Bodies, row: usize, acceleration: Vec2, params: &StepParams) {
        self.gravity.resize(bodies.len(), None);
        *self.gravity[row].get_or_insert(params.gravity * bodies.load[row].gravity_scale) += acceleration;
    }

    /// Gives those bodies back their scales once they have moved.
    pub fn restore_bodies(&mut self, bodies: &mut Bodies, registry: &Registry) {
        for (row, _) in self.gravity.drain(..).enumerate().filter(|(_, gravity)| gravity.is_some()) {
            bodies.load[row].gravity_scale = registry.bodies[bodies.slot[row]].options.gravity_scale;
        }
    }
}

/// The gravity on one body, awake or not, from every source and with its scale. `center` is its centre of mass.
///
/// It takes no account of crowds, since their list is up to date only within a step.
pub(crate) fn gravity_on(
    view: QueryView,
    overlaps: &Overlaps,
    body: u32,
    center: Position,
    settings: &Settings,
) -> Vec2 {
    let options = &view.registry.bodies[body].options;
    let fields = if overlaps.any_field() { fields_on(view, body, center, settings.margin()) } else { Vec2::ZERO };
    (options.gravity.get().unwrap_or(settings.effective_gravity()) + fields) * options.gravity_scale
}

fn fields_on(view: QueryView, body: u32, center: Position, margin: f32) -> Vec2 {
    let mut found = Vec::new();
    for shape in view.registry.shapes_of(body).filter_map(|slot| view.at_slot(slot)) {
        view.near(view.bounds(shape), view.registry.classes.meeting(&shape.record.def().filter), |sensor| {
            if let Some(acceleration) = acceleration_at(view, sensor, center, margin)
                && find::may_sense(shape, sensor)
                && find::is_inside(view, sensor, shape)
            {
                found.push((
                    (view.registry.bodies[sensor.record.body].key, sensor.record.number),
                    sensor.slot,
                    acceleration,
                ));
            }
        });
    }
    found.compact_sort_by_key(|&(order, ..)| order);
    found.dedup_by_key(|&mut (order, ..)| order);
    let sensor = |index: usize| view.at_slot(found[index].1);
    let repeats = |index: usize| {
        sensor(index).is_some_and(|own| (0..index).filter_map(sensor).any(|other| are_one_field(own, other)))
    };
    (0..found.len()).filter(|&index| !repeats(index)).fold(Vec2::ZERO, |sum, index| sum + found[index].2)
}

/// Whether a sensor's field has a centre of its own, which it can share with other pieces.
fn is_piece(sensor: Candidate) -> bool {
    matches!(sensor.record.def().gravity, Some(GravityField::Radial { center: Some(_), .. }))
}

/// Whether two sensors are pieces of one radial field, which pulls a body once even if it is in both.
fn are_one_field(a: Candidate, b: Candidate) -> bool {
    let identity = |Candidate { record, .. }| (record.body, record.offset, record.angle, record.def().gravity);
    is_piece(a) && identity(a) == identity(b)
}

fn velocity_of_center(view: QueryView, sensor: Candidate) -> Vec2 {
    let Some(header) = view.awake.proxies.header.get(sensor.row as usize) else { return Vec2::ZERO };
    let (bodies, row) = (&view.awake.bodies, header.body as usize);
    let arm = center_of_field(view, sensor) - bodies.center_of_mass(row);
    bodies.velocity[row].linear + arm.perp() * bodies.velocity[row].angular
}

/// A shape's field at a point, if it has one and the point is inside it. A radial field grows no more within `margin`
/// of its centre.
fn acceleration_at(view: QueryView, sensor: Candidate, point: Position, margin: f32) -> Option<Vec2> {
    let field = sensor.record.def().gravity?;
    let region = find::placed(view, sensor);
    let (distance, normal) = region.distance_to(point);
    let is_outside = if is_piece(sensor) {
        // A body often falls along a seam, since many run towards the centre.
        distance > SEAM_ROUNDING * (region.convex.max_extent() + region.convex.transform.offset.length())
    } else {
        // A point on the seam of two flush sensors belongs to just one of them.
        distance > 0.0 || (distance == 0.0 && (normal.x, normal.y) > (0.0, 0.0))
    };
    if is_outside {
        return None;
    }
    Some(match field {
        GravityField::Uniform { acceleration } => acceleration,
        GravityField::Radial { pull, power, .. } => {
            let inwards = center_of_field(view, sensor) - point;
            let radius = f64::from(max(inwards.length(), margin));
            let strength = f64::from(pull) / libm::pow(radius, power.into());
            inwards.normalized().unwrap_or_default() * clamp(strength, (-MAX_SIZE).into(), MAX_SIZE.into()) as f32
        }
    })
}
