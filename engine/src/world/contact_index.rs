//! Finds a body's contacts without a walk through all others.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use crate::state::State;
use crate::storage::{BodyContact, BodySet, ContactRecord, NONE, Registry};

/// The contacts that are in no sleeping island, by body. It is a cache, which is made when first asked for after a step.
#[derive(Default)]
pub(super) struct ContactIndex(OnceLock<Box<Entries>>);

struct Entries {
    /// The rows of the awake contacts, sorted.
    awake: Vec<BodyContact>,
    /// The pending contacts, which each edit that wakes an island adds to.
    woken: BTreeSet<BodyContact>,
    /// How many pending contacts `woken` has.
    woken_count: usize,
}

impl Entries {
    fn new(state: &State) -> Self {
        let shapes = state.awake.contacts.header.iter().map(|header| state.awake.proxies.shapes(header.proxies));
        let mut entries =
            Self { awake: sorted_entries(&state.registry, shapes), woken: BTreeSet::new(), woken_count: 0 };
        entries.add_woken(state);
        entries
    }

    fn add_woken(&mut self, state: &State) {
        let new = &state.pending.contacts[self.woken_count..];
        self.woken.extend(entries(&state.registry, self.woken_count, new.iter().map(|contact| contact.shapes)));
        self.woken_count += new.len();
    }
}

impl ContactIndex {
    pub fn clear(&mut self) {
        self.0.take();
    }

    /// Takes in the contacts of the islands that an edit has woken.
    #[inline]
    pub fn add_woken(&mut self, state: &State) {
        if let Some(entries) = self.0.get_mut() {
            entries.add_woken(state);
        }
    }

    /// The contacts of the body with this slot, awake or asleep, in an order that must not affect a result.
    pub fn contacts_of(&self, state: &State, body: u32) -> impl Iterator<Item = ContactRecord> {
        let State { registry, awake, pending, .. } = state;
        let entries = self.0.get_or_init(|| Box::new(Entries::new(state)));
        let awake = indices_of(&entries.awake, body).map(|row| awake.contacts.record(row, &awake.proxies));
        let woken = entries.woken.range(BodyContact { body, index: 0 }..=BodyContact { body, index: u32::MAX });
        let asleep = sleeping_islands_near(state, body).into_iter().flat_map(move |island| {
            let island = &registry.sleeping_islands[island];
            let shapes = island.contacts.iter().map(|contact| contact.shapes);
            let sorted = island.contacts_by_body.get_or_init(|| sorted_entries(registry, shapes).into());
            indices_of(sorted, body).map(|index| island.contacts[index])
        });
        awake.chain(woken.map(|entry| pending.contacts[entry.index as usize])).chain(asleep)
    }
}

/// An entry for each of the two bodies of some contacts, which are given by their shapes and counted from `first`.
fn entries(
    registry: &Registry,
    first: usize,
    contacts: impl Iterator<Item = [u32; 2]>,
) -> impl Iterator<Item = BodyContact> {
    let entry = |index: u32, shape: u32| BodyContact { body: registry.shapes[shape].body, index };
    (first as u32..).zip(contacts).flat_map(move |(index, shapes)| shapes.map(|shape| entry(index, shape)))
}

fn sorted_entries(registry: &Registry, contacts: impl Iterator<Item = [u32; 2]>) -> Vec<BodyContact> {
    let mut sorted: Vec<_> = entries(registry, 0, contacts).collect();
    sorted.sort_unstable();
    sorted
}

fn indices_of(sorted: &[BodyContact], body: u32) -> impl Iterator<Item = usize> {
    let from_body = &sorted[sorted.partition_point(|entry| entry.body < body)..];
    from_body.iter().take_while(move |entry| entry.body == body).map(|entry| entry.index as usize)
}

/// The sleeping islands that may hold contacts of a body: its own, or those near it if it is fixed.
fn sleeping_islands_near(state: &State, body: u32) -> Vec<u32> {
    let registry = &state.registry;
    let mut islands = Vec::new();
    let mut add_island_of = |body: u32| {
        if let BodySet::Asleep(island) = registry.bodies[body].set
            && island != NONE
        {
            islands.push(island);
        }
    };
    add_island_of(body);
    if registry.bodies[body].set == BodySet::Fixed {
        for shape in registry.shapes_of(body) {
            let bounds = state.resting_bounds(shape).grown(state.settings.margin());
            state
                .resting
                .sleeping
                .overlapping(&bounds, |node, lane| add_island_of(registry.shapes[node.item(lane)].body));
        }
    }
    islands.sort_unstable();
    islands.dedup();
    islands
}
