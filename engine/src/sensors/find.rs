//! Finds which shapes overlap which sensors.

use std::ops::Range;

use crate::definition::GravityField;
use crate::geometry::{Line, Placed, separation, shape_cast};
use crate::math::{Bounds, Position, Rotation, Vec2};
use crate::query::{Candidate, QueryView};
use crate::storage::{BodyFlags, NONE, ProxyFlags};

/// The box around a bullet's path is grown by this share of the path's length, to cover rounding.
const PATH_ROUNDING: f32 = 1e-6;

/// The row and flags of each awake shape's proxy.
pub(super) fn awake_rows<'a>(view: QueryView<'a>) -> impl Iterator<Item = (u32, ProxyFlags)> + 'a {
    awake_among(view, 0..view.awake.proxies.len())
}

/// The same among some rows.
pub(super) fn awake_among<'a>(view: QueryView<'a>, rows: Range<usize>) -> impl Iterator<Item = (u32, ProxyFlags)> + 'a {
    let rows = (rows.start as u32..).zip(&view.awake.proxies.header[rows]).map(|(row, header)| (row, header.flags));
    rows.filter(|(_, flags)| !flags.intersects(ProxyFlags::DEAD | ProxyFlags::STATIC))
}

/// Whether one of two shapes can sense the other, wherever they are. Unlike collision, this ignores joints.
pub(super) fn may_sense(a: Candidate, b: Candidate) -> bool {
    let (def_a, def_b) = (a.record.def(), b.record.def());
    (def_a.sensor || def_b.sensor)
        && def_a.enabled
        && def_b.enabled
        && a.record.body != b.record.body
        && def_a.filter.meets(&def_b.filter)
}

/// Visits the resting sensors whose boxes overlap `bounds`.
#[inline]
pub(super) fn resting_sensors<'a>(view: QueryView<'a>, bounds: &Bounds, mut visit: impl FnMut(Candidate<'a>)) {
    view.resting.sensors.overlapping(bounds, |node, lane| visit(view.resting_shape(node.item(lane))));
}

/// Adds to `pairs` the overlaps of the awake shapes in these rows, each as the slots of a sensor and its
/// visitor. Some are added twice. The shapes in the sorted list `crowded` have none.
pub(super) fn awake_overlaps(view: QueryView, rows: Range<usize>, crowded: &[u32], pairs: &mut Vec<[u32; 2]>) {
    for (row, flags) in awake_among(view, rows) {
        let mut bounds = view.awake.proxies.bounds[row as usize];
        let is_bullet = is_bullet(view, row);
        if is_bullet {
            let back = -travel(view, row);
            let at_start = Bounds { low: bounds.low + back, high: bounds.high + back };
            bounds = bounds.union(&at_start.grown(PATH_ROUNDING * back.length()));
        }
        // An awake sensor finds its own visitors, so other shapes need only look for resting sensors. A bullet must
        // look for awake sensors too, since their own search does not cover the bullet's path.
        let among_all_shapes = is_bullet || flags.contains(ProxyFlags::SENSOR);
        if among_all_shapes || !view.resting.sensors.is_empty() {
            add_overlaps_of(view, view.at_row(row), bounds, among_all_shapes, crowded, pairs);
        }
    }
}

/// The same for the resting shapes among those with these slots.
pub(super) fn resting_overlaps(view: QueryView, relinked: &[u32], crowded: &[u32], pairs: &mut Vec<[u32; 2]>) {
    for shape in relinked.iter().filter_map(|&slot| view.at_slot(slot)).filter(|shape| shape.row == NONE) {
        add_overlaps_of(view, shape, view.bounds(shape), shape.record.def().sensor, crowded, pairs);
    }
}

/// Adds one shape's overlaps within a box to `pairs`. Without `among_all_shapes`, it looks only among the resting sensors.
#[inline]
fn add_overlaps_of(
    view: QueryView,
    own: Candidate,
    bounds: Bounds,
    among_all_shapes: bool,
    crowded: &[u32],
    pairs: &mut Vec<[u32; 2]>,
) {
    if crowded.binary_search(&own.slot).is_ok() {
        return;
    }
    // The lower rank is the pair's sensor. Of two sensors, that is the one with the lower key.
    let rank = |shape: Candidate| (!shape.record.def().sensor, view.registry.bodies[shape.record.body].key);
    let test = |other: Candidate| {
        if may_sense(own, other) && crowded.binary_search(&other.slot).is_err() {
            let (sensor, visitor) = if rank(own) < rank(other) { (own, other) } else { (other, own) };
            if is_overlap(view, sensor, visitor) {
                pairs.push([sensor.slot, visitor.slot]);
            }
        }
    };
    if among_all_shapes {
        view.near(bounds, view.registry.classes.meeting(&own.record.def().filter), test);
    } else {
        resting_sensors(view, &bounds, test);
    }
}

/// A resting shape has no proxy row, and is given as [`NONE`].
#[inline]
fn is_bullet(view: QueryView, row: u32) -> bool {
    let header = view.awake.proxies.header.get(row as usize);
    header.is_some_and(|header| view.awake.bodies.flags[header.body as usize].contains(BodyFlags::BULLET))
}

/// How far the centre of a shape moved in this step. A resting shape has no proxy row, and is given as [`NONE`].
fn travel(view: QueryView, row: u32) -> Vec2 {
    let Some(header) = view.awake.proxies.header.get(row as usize) else { return Vec2::ZERO };
    let (travel, arm) =
        (view.awake.bodies.travel[header.body as usize], view.awake.proxies.placement[row as usize].arm);
    travel.linear + (arm - Rotation::new(travel.angular.into()).apply_inverse(arm))
}

/// Where a shape is, from its body's pose and not from its proxy. That gives the same bits awake as at rest, so falling
/// asleep changes no overlap.
pub(super) fn placed<'a>(view: QueryView<'a>, shape: Candidate<'a>) -> Placed<'a> {
    let Some(header) = view.awake.proxies.header.get(shape.row as usize) else { return view.placed(shape) };
    let (bodies, row) = (&view.awake.bodies, header.body as usize);
    shape.record.placed(bodies.pose[row].position, bodies.rotation[row])
}

/// Whether two shapes overlap now.
pub(super) fn is_inside(view: QueryView, sensor: Candidate, visitor: Candidate) -> bool {
    separation(&placed(view, sensor), &placed(view, visitor)).distance < 0.0
}

/// Whether two shapes overlap, or one is a bullet that went into the other and out again in this step.
fn is_overlap(view: QueryView, sensor: Candidate, visitor: Candidate) -> bool {
    if is_inside(view, sensor, visitor) {
        return true;
    }
    if !is_bullet(view, sensor.row) && !is_bullet(view, visitor.row) {
        return false;
    }
    let (sensor_now, visitor_now) = (placed(view, sensor), placed(view, visitor));
    let relative_travel = travel(view, visitor.row) - travel(view, sensor.row);
    let path = Line::between(visitor_now.center - relative_travel, visitor_now.center);
    let visitor_before = Placed { center: path.from, ..visitor_now };
    // A hit at distance 0 means that the visitor began the step inside. It has had its begin event, and is now leaving.
    shape_cast(&sensor_now, &visitor_before, &path, 0.0).is_some_and(|(distance, _)| distance > 0.0)
}

/// The point that a sensor's field pulls towards, if it is radial.
pub(super) fn center_of_field(view: QueryView, sensor: Candidate) -> Position {
    let region = placed(view, sensor);
    match sensor.record.def().gravity {
        Some(GravityField::Radial { center: Some(center), .. }) => {
            region.center + region.rotation.apply(region.convex.transform.inverse().apply(center))
        }
        _ => region.center,
    }
}
