//! Finding the pairs of a sensor and a shape that lie near each other.

use crate::definition::limits::MAX_SENSORS;
use crate::geometry::{Line, Placed, separation, sweep};
use crate::math::{Bounds, Rotation, Vec2};
use crate::query::{Beam, QueryView, STOP, ShapeEntry};
use crate::storage::{BodyFlags, NONE, ProxyFlags};

/// The rows of the awake shapes.
pub(super) fn awake_rows<'a>(view: QueryView<'a>) -> impl Iterator<Item = (u32, ProxyFlags)> + 'a {
    let rows = (0..).zip(&view.awake.proxies.header).map(|(row, link)| (row, link.flags));
    rows.filter(|(_, flags)| !flags.intersects(ProxyFlags::DEAD | ProxyFlags::STATIC))
}

/// Whether two shapes are of a kind to overlap, wherever they are.
pub(super) fn may_sense(a: ShapeEntry, b: ShapeEntry) -> bool {
    let (p, q) = (a.record.def(), b.record.def());
    (p.sensor || q.sensor) && p.enabled && q.enabled && a.record.body != b.record.body && p.filter.meets(&q.filter)
}

/// Visits the resting sensors whose boxes overlap `bounds`.
#[inline]
pub(super) fn resting_sensors<'a>(view: QueryView<'a>, bounds: &Bounds, mut visit: impl FnMut(ShapeEntry<'a>)) {
    view.resting.sensors.overlapping(bounds, |node, lane| {
        let slot = node.item(lane);
        visit(ShapeEntry { slot, record: &view.registry.shapes[slot], row: NONE });
    });
}

/// Adds the overlaps that have an awake or a touched shape, some of them twice, each with its sensor first. Returns the
/// sorted slots of the shapes that are among [`MAX_SENSORS`] or more, whose overlaps are left out.
///
/// Of two sensors, the one with the lower key counts as the sensor.
pub(super) fn overlaps(view: QueryView, touched: &[u32], pairs: &mut Vec<[u32; 2]>) -> Vec<u32> {
    let mut crowded = Vec::new();
    let mut search = |own: ShapeEntry, bounds: Bounds, everything: bool| {
        let (first, mut alike) = (pairs.len(), 0);
        let mut test = |other: ShapeEntry| {
            let rank = |shape: ShapeEntry| (!shape.record.def().sensor, view.registry.bodies[shape.record.body].key);
            if alike < MAX_SENSORS && may_sense(own, other) {
                let (a, b) = if rank(own) < rank(other) { (own, other) } else { (other, own) };
                if meet(view, a, b) {
                    pairs.push([a.slot, b.slot]);
                    let size = |shape: ShapeEntry| shape.record.convex().core_extent + shape.record.convex().radius;
                    alike += usize::from(other.record.def().sensor && 4.0 * size(other) >= size(own));
                }
            }
            if alike < MAX_SENSORS { 0.0 } else { STOP }
        };
        if everything {
            view.search(&Beam::still(bounds), 0.0, true, test);
        } else {
            resting_sensors(view, &bounds, |sensor| _ = test(sensor));
        }
        if alike == MAX_SENSORS {
            pairs.truncate(first);
            crowded.push(own.slot);
        }
    };
    let proxies = &view.awake.proxies;
    for (row, flags) in awake_rows(view) {
        let mut bounds = proxies.bounds[row as usize];
        let bullet = is_bullet(view, row);
        if bullet {
            let back = -travel(view, row);
            bounds =
                bounds.union(&Bounds { low: bounds.low + back, high: bounds.high + back }.grown(1e-6 * back.length()));
        }
        let everything = bullet || flags.contains(ProxyFlags::SENSOR);
        if everything || !view.resting.sensors.is_empty() {
            search(view.at_row(row), bounds, everything);
        }
    }
    for shape in touched.iter().filter_map(|&slot| view.at_slot(slot)).filter(|shape| shape.row == NONE) {
        search(shape, view.placed(shape).bounds(0.0), shape.record.def().sensor);
    }
    if !crowded.is_empty() {
        crowded.sort_unstable();
        pairs.retain(|pair| pair.iter().all(|slot| crowded.binary_search(slot).is_err()));
    }
    crowded
}

#[inline]
fn is_bullet(view: QueryView, row: u32) -> bool {
    let link = view.awake.proxies.header.get(row as usize);
    link.is_some_and(|link| view.awake.bodies.flags[link.body as usize].contains(BodyFlags::BULLET))
}

/// How far the centre of a shape moved in this step.
fn travel(view: QueryView, row: u32) -> Vec2 {
    let Some(link) = view.awake.proxies.header.get(row as usize) else { return Vec2::ZERO };
    let (travel, arm) = (view.awake.bodies.travel[link.body as usize], view.awake.proxies.placement[row as usize].arm);
    travel.linear + (arm - Rotation::new(travel.angular.into()).apply_inverse(arm))
}

/// Where a shape is, with the same bits awake as at rest, so that falling asleep changes no overlap.
fn placed<'a>(view: QueryView<'a>, shape: ShapeEntry<'a>) -> Placed<'a> {
    let Some(link) = view.awake.proxies.header.get(shape.row as usize) else { return view.placed(shape) };
    let (bodies, row) = (&view.awake.bodies, link.body as usize);
    Placed::on_body(shape.record.convex(), shape.record.local, bodies.pose[row].position, bodies.rotation[row])
}

/// Whether two shapes overlap, or one is a bullet that went in and out of the other in this step.
fn meet(view: QueryView, a: ShapeEntry, b: ShapeEntry) -> bool {
    let (fixed, moving) = (placed(view, a), placed(view, b));
    if separation(&fixed, &moving).distance < 0.0 {
        return true;
    }
    (is_bullet(view, a.row) || is_bullet(view, b.row)) && {
        let line = Line::between(moving.center - (travel(view, b.row) - travel(view, a.row)), moving.center);
        let start = Placed { center: line.from, ..moving };
        // One that began inside has had its begin, and is now leaving.
        sweep(&fixed, &start, &line, 0.0).is_some_and(|(gone, _)| gone > 0.0)
    }
}
