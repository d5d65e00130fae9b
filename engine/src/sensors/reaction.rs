//! The reactions of radial fields on the dynamic bodies that hold them.
//!
//! A field that pulls a body with a force F pulls its holder with -F, at the field's centre. So the pair keeps its momentum
//! and its angular momentum.
//!
//! Two bodies that are each in the other's field have one attraction, which both fields describe. Each field then counts
//! for half. If each pull is G times its holder's mass, the force is Newton's whether one field reaches or both do.

use super::find::{self, center_of_field};
use crate::definition::GravityField;
use crate::definition::limits::MAX_MAGNITUDE;
use crate::math::{CompactSort, Vec2, clamp, inverse, max, min};
use crate::query::{Candidate, QueryView};
use crate::storage::{Bodies, BodySet, ProxyFlags};

/// The pull of one field on one body.
struct Pull {
    /// The keys of the holder and the body.
    keys: [u64; 2],
    sensor_number: u32,
    holder_row: usize,
    body_row: usize,
    force: Vec2,
    /// From the holder's centre of mass to the field's centre.
    arm: Vec2,
    /// The body's sleep timer when the step began.
    sleep_timer: f32,
}

/// The pulls of this step that have a reaction. It is empty between steps.
#[derive(Default)]
pub(super) struct Reactions(Vec<Pull>);

impl Reactions {
    /// Notes that a sensor's field gives this acceleration to the body in a row, before that body's scale.
    pub fn add(&mut self, view: QueryView, sensor: Candidate, body_row: usize, acceleration: Vec2) {
        let (bodies, holder) = (&view.awake.bodies, &view.registry.bodies[sensor.record.body]);
        if let BodySet::Awake(holder_row) = holder.set
            && has_reaction(view, sensor)
        {
            let force =
                acceleration * bodies.load[body_row].gravity_scale * inverse(bodies.response[body_row].inverse_mass);
            self.0.push(Pull {
                keys: [holder.key, view.registry.bodies[bodies.slot[body_row]].key],
                sensor_number: sensor.record.number,
                holder_row: holder_row as usize,
                body_row,
                force: Vec2::new(limited(force.x), limited(force.y)),
                arm: center_of_field(view, sensor) - bodies.center_of_mass(holder_row as usize),
                sleep_timer: bodies.sleep_timer[body_row],
            });
        }
    }

    /// Adds the reactions to the loads, in key order.
    pub fn load_bodies(&mut self, bodies: &mut Bodies) {
        self.0.compact_sort_by_key(|pull| (pull.keys, pull.sensor_number));
        for pull in &self.0 {
            let mut force = pull.force;
            if self.0.binary_search_by_key(&[pull.keys[1], pull.keys[0]], |other| other.keys).is_ok() {
                // The body gets the whole pull as gravity, so half is taken back.
                force *= 0.5;
                bodies.load[pull.body_row].force -= force;
            }
            bodies.load[pull.holder_row].force -= force;
            bodies.load[pull.holder_row].torque -= limited(pull.arm.cross(force));
            // A holder that slept before the body would miss its reactions. Its timer stays above zero, which would say
            // that the field has moved and wake all that is in it.
            let timer = &mut bodies.sleep_timer[pull.holder_row];
            *timer = min(*timer, max(pull.sleep_timer, f32::MIN_POSITIVE));
        }
        self.0.clear();
    }
}

/// Adds to `holders` the slots of the sleeping bodies that are owed a reaction by a body that moves in their fields.
pub(crate) fn list_sleeping_holders(view: QueryView, holders: &mut Vec<u32>) {
    let (bodies, proxies) = (&view.awake.bodies, &view.awake.proxies);
    for (proxy, _) in find::awake_rows(view).filter(|(_, flags)| flags.contains(ProxyFlags::DYNAMIC)) {
        let row = proxies.header[proxy as usize].body as usize;
        if bodies.sleep_timer[row] > 0.0 {
            continue;
        }
        find::resting_sensors(view, &proxies.bounds[proxy as usize], |sensor| {
            if has_reaction(view, sensor)
                && find::may_sense(view.at_row(proxy), sensor)
                && view.placed(sensor).distance_to(bodies.center_of_mass(row)).0 <= 0.0
                && find::is_inside(view, sensor, view.at_row(proxy))
            {
                holders.push(sensor.record.body);
            }
        });
    }
}

fn has_reaction(view: QueryView, sensor: Candidate) -> bool {
    matches!(sensor.record.def().gravity, Some(GravityField::Radial { .. }))
        && view.registry.bodies[sensor.record.body].options.is_dynamic()
}

/// A force or a torque that is no greater than a user could apply.
fn limited(load: f32) -> f32 {
    clamp(load, -MAX_MAGNITUDE, MAX_MAGNITUDE)
}
