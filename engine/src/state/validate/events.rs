//! The last step's events are in order, and every begin has a contact left that will end it.

use std::collections::{HashMap, HashSet};

use super::fault::{Checked, ensure};
use crate::definition::{ShapeId, ShapeTag};
use crate::state::data::State;
use crate::state::events::ShapePair;
use crate::storage::ContactFlags;

pub(crate) fn check(state: &State) -> Checked {
    order(state)?;
    // A contact with no row may still have `BEGIN_REPORTED` after its shapes stopped reporting events. It loses the
    // flag when it gets a row, so only contacts with rows are checked.
    for contact in state.awake.contacts.records(&state.awake.proxies) {
        let is_unasked =
            contact.flags.contains(ContactFlags::BEGIN_REPORTED) && !contact.flags.contains(ContactFlags::EVENTS);
        ensure!(!is_unasked, "{:?} began, though neither shape reports events", state.shape_keys(contact.shapes));
    }
    pairing(state)
}

/// Each list is in key order. Only a step that was taken in pieces can list something twice.
fn order(state: &State) -> Checked {
    fn is_in_order<K: Ord>(state: &State, keys: impl Iterator<Item = K>) -> bool {
        keys.is_sorted_by(|a, b| a < b || (a == b && state.events_may_repeat))
    }
    let events = &state.events;
    for pairs in [&events.contact_begins, &events.contact_ends, &events.sensor_begins, &events.sensor_ends] {
        let keys = pairs.iter().map(|pair| sort_key(pair.a, pair.b));
        ensure!(is_in_order(state, keys), "begins or ends repeat, or are out of order");
    }
    let keys = events.hits.iter().map(|hit| sort_key(hit.a, hit.b));
    ensure!(is_in_order(state, keys), "hits repeat, or are out of order");
    for bodies in [&events.slept, &events.woke] {
        ensure!(is_in_order(state, bodies.iter().map(|body| body.key)), "sleeps or wakes repeat, or are out of order");
    }
    Ok(())
}

/// A pair's begins and ends alternate, and it owes an end exactly if the last of them was a begin.
fn pairing(state: &State) -> Checked {
    let (registry, awake, events) = (&state.registry, &state.awake, &state.events);
    let islands = &registry.sleeping_islands;
    let stored = islands.slots().flat_map(|island| islands[island].contacts.iter()).chain(&state.pending.contacts);
    let open: HashSet<_> = (awake.contacts.records(&awake.proxies).chain(stored.copied()))
        .filter(|contact| contact.flags.contains(ContactFlags::BEGIN_REPORTED))
        .map(|contact| ShapePair::of(registry, contact.shapes))
        .chain(state.touches.reported_pairs(registry))
        .collect();
    let moved = &state.moved_contacts;
    let moved_count: usize = open.iter().map(|pair| moved.begins(pair).count()).sum();
    ensure!(moved.is_sorted() && moved_count == moved.0.len(), "a contact that a cut moved is gone, and has not ended");
    let unmoved = open.iter().filter(|pair| moved.begins(pair).next().is_none());
    let owing: HashSet<_> = unmoved.chain(moved.0.iter().map(|moved| &moved.begin)).map(handles).collect();

    // Begins minus ends, for each pair.
    let mut balances = HashMap::new();
    for (pairs, change) in [(&events.contact_begins, 1), (&events.contact_ends, -1)] {
        pairs.iter().for_each(|pair| *balances.entry(handles(pair)).or_insert(0) += change);
    }
    for pair in events.contact_begins.iter().chain(&events.contact_ends) {
        let (balance, names) = (balances[&handles(pair)], sort_key(pair.a, pair.b));
        let owes_end = owing.contains(&handles(pair));
        // Within one piece an end comes before a begin, so a pair that has both is left owing an end.
        let ended_last = balance < 0 || (balance == 0 && state.events_may_repeat);
        ensure!(balance <= 1 && (owes_end || ended_last), "{names:?} began, and nothing will end it");
        ensure!(balance >= i32::from(owes_end) - 1, "{names:?} ended, and will end again");
    }
    Ok(())
}

fn sort_key(a: ShapeTag, b: ShapeTag) -> [(u64, u32); 2] {
    [a.sort_key(), b.sort_key()]
}

fn handles(pair: &ShapePair) -> [ShapeId; 2] {
    [pair.a.shape, pair.b.shape]
}
