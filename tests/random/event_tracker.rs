//! Tracks contacts, sensor overlaps and sleep from events alone, as a game would, and checks them against the world.

use std::collections::{HashMap, HashSet};
use std::fmt::Debug;
use std::hash::Hash;

use sweep2d::{BodyId, ShapeId, ShapePair, World};

#[derive(Clone, Default)]
pub struct EventTracker {
    contacts: HashSet<[ShapeId; 2]>,
    overlaps: HashSet<[ShapeId; 2]>,
    pub asleep: HashSet<BodyId>,
    /// The shapes of bodies that were cut. Their contacts can live on in the shapes that replaced them.
    pub cut: HashSet<ShapeId>,
}

impl EventTracker {
    /// Reads a step's events: every begin gets exactly one end, and sleep and wake events alternate.
    pub fn read(&mut self, world: &World) {
        let events = world.events();
        for (open, ends, begins) in [
            (&mut self.contacts, events.contact_ends(), events.contact_begins()),
            (&mut self.overlaps, events.sensor_ends(), events.sensor_begins()),
        ] {
            ends.iter().for_each(|end| assert!(open.remove(&shapes(end)), "an end with no begin: {end:?}"));
            begins.iter().for_each(|begin| assert!(open.insert(shapes(begin)), "a second begin: {begin:?}"));
            let orphan =
                open.iter().flatten().find(|&&shape| world.shape(shape).is_err() && !self.cut.contains(&shape));
            assert_eq!(orphan, None, "a shape is gone, and has had no end");
        }
        events.woke().iter().for_each(|tag| assert!(self.asleep.remove(&tag.body), "{tag:?} woke, but was awake"));
        events.slept().iter().for_each(|tag| assert!(self.asleep.insert(tag.body), "{tag:?} slept twice"));
        self.check_sleep(world);
    }

    /// Reads a long `step_by`, which is several steps whose events are merged in no order of time. The begins and ends
    /// of each pair, and the sleeps and wakes of each body, must still balance.
    pub fn read_in_any_order(&mut self, world: &World) {
        let events = world.events();
        balance(&mut self.contacts, events.contact_begins(), events.contact_ends(), shapes);
        balance(&mut self.overlaps, events.sensor_begins(), events.sensor_ends(), shapes);
        balance(&mut self.asleep, events.slept(), events.woke(), |tag| tag.body);
        self.check_sleep(world);
    }

    fn check_sleep(&self, world: &World) {
        for body in world.bodies() {
            assert_eq!(body.is_asleep(), self.asleep.contains(&body.id()), "the events are wrong about {body:?}");
        }
    }

    pub fn has_no_open_pairs(&self) -> bool {
        self.contacts.is_empty() && self.overlaps.is_empty()
    }
}

fn shapes(pair: &ShapePair) -> [ShapeId; 2] {
    [pair.a.shape, pair.b.shape]
}

/// Applies begins and ends to the set of open items. Each item must end up open once or not at all.
fn balance<E, T: Copy + Eq + Hash + Debug>(open: &mut HashSet<T>, begins: &[E], ends: &[E], item_of: impl Fn(&E) -> T) {
    let mut counts = HashMap::new();
    for (events, change) in [(begins, 1), (ends, -1)] {
        for item in events.iter().map(&item_of) {
            *counts.entry(item).or_insert_with(|| i32::from(open.remove(&item))) += change;
        }
    }
    for (item, count) in counts {
        assert!(count == 0 || count == 1, "{item:?} is open {count} times");
        open.extend((count == 1).then_some(item));
    }
}
