//! Finds which bodies are in which fluids and fields.

use super::find;
use super::overlaps::Overlaps;
use crate::definition::Shape;
use crate::geometry::intersection_moments;
use crate::math::CompactSort;
use crate::query::{Candidate, QueryView};
use crate::storage::{BodySet, ProxyFlags};

/// An awake shape whose box overlaps a medium's. Sorting these fixes the order in which a body's forces are summed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MediumPair {
    pub body_row: u32,
    shape_number: u32,
    pub sensor_key: u64,
    pub sensor_number: u32,
    pub proxy: u32,
    pub sensor_slot: u32,
}

/// Fills `pairs`, in order, for the sensors that `acts` accepts and the awake shapes that `feels` accepts. The shapes in
/// the sorted list `crowded` have none.
pub(super) fn find_pairs(
    view: QueryView,
    crowded: &[u32],
    acts: impl Fn(&Shape) -> bool,
    feels: impl Fn(ProxyFlags) -> bool,
    pairs: &mut Vec<MediumPair>,
) {
    let is_crowded = |shape: u32| crowded.binary_search(&shape).is_ok();
    let proxies = &view.awake.proxies;
    pairs.clear();
    let mut add = |shape: Candidate, sensor: Candidate| {
        if acts(sensor.record.def())
            && find::may_sense(shape, sensor)
            && !is_crowded(shape.slot)
            && !is_crowded(sensor.slot)
        {
            pairs.push(MediumPair {
                body_row: proxies.header[shape.row as usize].body,
                shape_number: shape.record.number,
                sensor_key: view.registry.bodies[sensor.record.body].key,
                sensor_number: sensor.record.number,
                proxy: shape.row,
                sensor_slot: sensor.slot,
            });
        }
    };
    // Each awake shape looks for resting media, and each awake medium for awake shapes.
    for (row, flags) in find::awake_rows(view).filter(|&(row, _)| !is_crowded(proxies.header[row as usize].shape)) {
        let bounds = &proxies.bounds[row as usize];
        if feels(flags) {
            find::resting_sensors(view, bounds, |sensor| add(view.at_row(row), sensor));
        }
        // Testing the flag first saves reading the record of any shape that is not a sensor.
        if flags.contains(ProxyFlags::SENSOR) && acts(view.at_row(row).record.def()) {
            view.near(*bounds, view.registry.classes.meeting(&proxies.info[row as usize].filter()), |shape| {
                if proxies.header.get(shape.row as usize).is_some_and(|header| feels(header.flags)) {
                    add(shape, view.at_row(row));
                }
            });
        }
    }
    pairs.compact_sort();
}

/// The slots of the shapes that hold or held a medium, and were edited or are moving.
pub(crate) fn changed_media(view: QueryView, overlaps: &mut Overlaps) -> Vec<u32> {
    let awake = view.awake;
    let mut changed = overlaps.take_edited_fluids();
    if overlaps.any_fluid() || overlaps.any_field() {
        let sensors = find::awake_rows(view).filter(|(_, flags)| flags.contains(ProxyFlags::SENSOR));
        for (row, _) in sensors.filter(|&(row, _)| view.at_row(row).record.def().is_medium()) {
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

/// Adds to `bodies` the slots of the sleeping bodies that were or are in the medium of the shape with this slot.
pub(crate) fn list_sleepers_in(view: QueryView, overlaps: &Overlaps, medium: u32, bodies: &mut Vec<u32>) {
    let registry = view.registry;
    let is_asleep = |body: u32| matches!(registry.bodies[body].set, BodySet::Asleep(_));
    let were_in_it = overlaps.partners(medium).filter_map(|other| view.at_slot(other)).map(|other| other.record.body);
    bodies.extend(were_in_it.filter(|&body| is_asleep(body)));
    let Some(sensor) = view.at_slot(medium).filter(|sensor| sensor.record.def().is_medium()) else { return };
    let (region, is_field) = (view.placed(sensor), sensor.record.def().gravity.is_some());
    // A field also acts on shapes that have no area, and on sensors.
    let is_within = |other: Candidate| {
        if is_field {
            find::is_inside(view, sensor, other)
        } else {
            intersection_moments(&view.placed(other), &region).area > 0.0
        }
    };
    for tree in [&view.resting.sleeping].into_iter().chain(is_field.then_some(&view.resting.sensors)) {
        tree.overlapping(&view.bounds(sensor), |node, lane| {
            let other = view.resting_shape(node.item(lane));
            let is_old = registry.bodies[other.record.body].created_epoch != registry.epoch;
            if is_old && is_asleep(other.record.body) && find::may_sense(sensor, other) && is_within(other) {
                bodies.push(other.record.body);
            }
        });
    }
}
