//! The last step's events are in order, and every begin has something left that will end it.

use std::collections::HashSet;

use super::{State, Verdict};
use crate::definition::{ShapeId, ShapeTag};
use crate::storage::{ContactFlags, ParkedContact};
use crate::world::ShapePair;

pub(super) fn check(state: &State) -> Verdict {
    let (all, awake, events) = (&state.registry, &state.awake, &state.events);
    let rising = |pairs: &[ShapePair]| pairs.is_sorted_by(|p, q| order(p.a, p.b) < order(q.a, q.b));
    let sorted = [&events.contact_begins, &events.contact_ends, &events.sensor_begins, &events.sensor_ends];
    ensure!(sorted.into_iter().all(|pairs| rising(pairs)), "begins or ends repeat, or are out of order");
    ensure!(events.hits.is_sorted_by(|p, q| order(p.a, p.b) < order(q.a, q.b)), "hits repeat, or are out of order");
    for bodies in [&events.slept, &events.woke] {
        ensure!(bodies.is_sorted_by(|a, b| a.key < b.key), "sleeps or wakes repeat, or are out of order");
    }

    let bound = awake.contacts.head.iter().zip(&awake.contacts.manifold);
    let bound = bound.map(|(head, manifold)| ParkedContact::new(head, manifold, &awake.proxies));
    let parked = all.sleepers.slots().flat_map(|island| all.sleepers[island].contacts.iter());
    let mut open = HashSet::new();
    for contact in bound.chain(parked.chain(&state.pending.contacts).copied()) {
        if contact.flags.contains(ContactFlags::REPORTED) {
            ensure!(contact.flags.contains(ContactFlags::EVENTS), "{:?} began unasked", state.names(contact.shapes));
            open.insert(handles(&ShapePair::of(all, contact.shapes)));
        }
    }
    for begin in &events.contact_begins {
        ensure!(open.remove(&handles(begin)), "{:?} began, and nothing will end it", order(begin.a, begin.b));
    }
    for end in &events.contact_ends {
        ensure!(!open.contains(&handles(end)), "{:?} ended, and will end again", order(end.a, end.b));
    }
    Ok(())
}

fn order(a: ShapeTag, b: ShapeTag) -> [(u64, u32); 2] {
    [a.order(), b.order()]
}

fn handles(pair: &ShapePair) -> [ShapeId; 2] {
    [pair.a.shape, pair.b.shape]
}
