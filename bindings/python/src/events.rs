//! Gathers the events of a call's steps, as rows of 64-bit words that `_records.py` views as records.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use sweep2d::{BodyTag, ShapePair, ShapeTag, Warning, World};

/// The lists are in the order of the fields of `Events` in `_records.py`. Each row starts with its world and its step.
#[derive(Clone, Default)]
pub struct EventLog {
    lists: [Vec<u64>; 8],
    warnings: Warnings,
}

/// A warning can recur in every step, so only this many are kept from one call.
const MAX_WARNINGS: usize = 1000;

/// The world, the step, the kind, the body's key if there is one, and the message of each.
pub type Warnings = Vec<(usize, u64, &'static str, Option<u64>, String)>;

fn warning_kind(warning: &Warning) -> &'static str {
    match warning {
        Warning::SpeedCapped(..) => "speed_capped",
        Warning::EdgeOfWorld(..) => "edge_of_world",
        Warning::Crowded(..) => "crowded",
        Warning::TooLargeForExact(..) => "too_large_for_exact",
        Warning::ShapeTooLarge(..) => "shape_too_large",
        Warning::FloatMode => "float_mode",
        _ => unreachable!("`StepWarning` lacks a kind of warning"),
    }
}

pub type Lists<'py> = Vec<Bound<'py, PyArray1<u64>>>;

pub fn word(number: impl Into<f64>) -> u64 {
    number.into().to_bits()
}

fn pair(a: ShapeTag, b: ShapeTag) -> [u64; 4] {
    [a.key, b.key, a.number.into(), b.number.into()]
}

impl EventLog {
    pub fn clear(&mut self) {
        self.lists.iter_mut().for_each(Vec::clear);
        self.warnings.clear();
    }

    pub fn has_any(world: &World) -> bool {
        let events = world.events();
        let pairs = [events.contact_begins(), events.contact_ends(), events.sensor_begins(), events.sensor_ends()];
        let others = [events.hits().len(), events.slept().len(), events.woke().len(), events.broken_joints().len()];
        pairs.map(<[_]>::len) != [0; 4] || others != [0; 4] || !world.warnings().is_empty()
    }

    /// Adds the events of a world's last step.
    pub fn add(&mut self, index: usize, world: &World) {
        fn add<T, const N: usize>(list: &mut Vec<u64>, head: [u64; 2], events: &[T], row: impl Fn(&T) -> [u64; N]) {
            events.iter().for_each(|event| list.extend(head.into_iter().chain(row(event))));
        }
        let (events, head) = (world.events(), [index as u64, world.step_count()]);
        let [contact_begins, contact_ends, sensor_begins, sensor_ends, hits, slept, woke, broken] = &mut self.lists;
        let (shapes, body) = (|shapes: &ShapePair| pair(shapes.a, shapes.b), |body: &BodyTag| [body.key]);
        add(contact_begins, head, events.contact_begins(), shapes);
        add(contact_ends, head, events.contact_ends(), shapes);
        add(sensor_begins, head, events.sensor_begins(), shapes);
        add(sensor_ends, head, events.sensor_ends(), shapes);
        add(hits, head, events.hits(), |hit| {
            let ([a, b, shape_a, shape_b], point, normal) = (pair(hit.a, hit.b), hit.point, hit.normal);
            let (speed, impulse) = (word(hit.speed), word(hit.impulse));
            [a, b, shape_a, shape_b, word(point.x), word(point.y), word(normal.x), word(normal.y), speed, impulse]
        });
        add(slept, head, events.slept(), body);
        add(woke, head, events.woke(), body);
        add(broken, head, events.broken_joints(), |joint| {
            [joint.key, joint.a.key, joint.b.key, word(joint.force), word(joint.torque)]
        });
        for warning in world.warnings().iter().take(MAX_WARNINGS.saturating_sub(self.warnings.len())) {
            let body = warning.body().map(|body| body.key);
            self.warnings.push((index, world.step_count(), warning_kind(warning), body, warning.to_string()));
        }
    }

    pub fn lists<'py>(&self, py: Python<'py>) -> Lists<'py> {
        self.lists.iter().map(|list| list.clone().into_pyarray(py)).collect()
    }

    pub fn warnings(&self) -> Warnings {
        self.warnings.clone()
    }
}
