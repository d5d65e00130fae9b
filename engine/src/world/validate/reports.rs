//! The last step's events are in order, and every begin has something left that will end it.

use std::collections::{HashMap, HashSet};

use super::{State, Verdict};
use crate::definition::{ShapeId, ShapeTag};
use crate::storage::{ContactFlags, ContactRecord};
use crate::world::ShapePair;

pub(super) fn check(state: &State) -> Verdict {
    let (all, awake, events) = (&state.registry, &state.awake, &state.events);
    let rising = |pairs: &[ShapePair]| pairs.is_sorted_by_key(|pair| order(pair.a, pair.b));
    let sorted = [&events.contact_begins, &events.contact_ends, &events.sensor_begins, &events.sensor_ends];
    ensure!(sorted.into_iter().all(|pairs| rising(pairs)), "begins or ends are out of order");
    ensure!(events.hits.is_sorted_by_key(|hit| order(hit.a, hit.b)), "hits are out of order");
    for bodies in [&events.slept, &events.woke] {
        ensure!(bodies.is_sorted_by_key(|body| body.key), "sleeps or wakes are out of order");
    }

    let bound = awake.contacts.header.iter().zip(&awake.contacts.manifold);
    let bound = bound.map(|(header, manifold)| ContactRecord::new(header, manifold, &awake.proxies));
    // A contact that is not bound learns whether it is to report when it next is.
    let unasked = bound.clone().find(|contact| {
        contact.flags & (ContactFlags::BEGIN_REPORTED | ContactFlags::EVENTS) == ContactFlags::BEGIN_REPORTED
    });
    ensure!(unasked.is_none(), "{:?} began unasked", unasked.map(|contact| state.names(contact.shapes)));
    let parked = all.sleeping_islands.slots().flat_map(|island| all.sleeping_islands[island].contacts.iter());
    let mut open = HashSet::new();
    for contact in bound.chain(parked.chain(&state.pending.contacts).copied()) {
        if contact.flags.contains(ContactFlags::BEGIN_REPORTED) {
            open.insert(handles(&ShapePair::of(all, contact.shapes)));
        }
    }
    // In a step of several pieces a pair can begin and end more than once, but only by turns.
    let mut balances = HashMap::new();
    for (pairs, change) in [(&events.contact_begins, 1), (&events.contact_ends, -1)] {
        pairs.iter().for_each(|pair| *balances.entry(handles(pair)).or_insert(0) += change);
    }
    for pair in events.contact_begins.iter().chain(&events.contact_ends) {
        let (balance, open, names) = (balances[&handles(pair)], open.contains(&handles(pair)), order(pair.a, pair.b));
        ensure!(balance <= i32::from(open), "{names:?} began, and nothing will end it");
        ensure!(balance >= i32::from(open) - 1, "{names:?} ended, and will end again");
    }
    Ok(())
}

fn order(a: ShapeTag, b: ShapeTag) -> [(u64, u32); 2] {
    [a.sort_key(), b.sort_key()]
}

fn handles(pair: &ShapePair) -> [ShapeId; 2] {
    [pair.a.shape, pair.b.shape]
}
