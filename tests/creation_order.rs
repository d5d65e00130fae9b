//! Between two steps, neither the order of insertions and removals nor what comes and goes leaves a trace.

use sweep2d::limits::MAX_KEY;
use sweep2d::{Body, Joint, World};
use sweep2d_probe::{Rng, fixture};

use crate::support::{assert_same_state, seed_count};

#[derive(Clone)]
enum Change {
    Insert(Body),
    Remove(u64),
    /// The joint's key, the keys of its bodies, and the seed of the rest.
    Join(u64, [u64; 2], u64),
    Unjoin(u64),
}

impl Change {
    /// Returns false if it must wait for a body. What a removal has taken already needs no removing.
    fn apply(&self, world: &mut World) -> bool {
        match *self {
            Self::Insert(ref body) => drop(world.insert(body.clone()).unwrap()),
            Self::Remove(key) => world.find_body(key).into_iter().for_each(|body| world.remove(body).unwrap()),
            Self::Unjoin(key) => world.find_joint(key).into_iter().for_each(|joint| world.remove_joint(joint).unwrap()),
            Self::Join(key, bodies, seed) => {
                let [Some(a), Some(b)] = bodies.map(|body| world.find_body(body)) else { return false };
                world.insert_joint(fixture::random_joint(world, [a, b], &mut Rng(seed)).unwrap().key(key)).unwrap();
            }
        }
        true
    }
}

fn some_changes(world: &World, rng: &mut Rng) -> Vec<Change> {
    let fresh = |rng: &mut Rng| (rng.bits() & MAX_KEY) | 1 << 32;
    let old = |rng: &mut Rng| world.body(fixture::pick_body(world, rng).unwrap()).unwrap().key();
    let (new, doomed) = ([fresh(rng), fresh(rng), fresh(rng)], [old(rng), old(rng)]);
    let mut changes: Vec<Change> = new.iter().map(|&key| Change::Insert(fixture::random_body(rng).key(key))).collect();
    changes.extend(doomed.map(Change::Remove));
    changes.extend(world.joints().nth(rng.below(12)).map(|joint| Change::Unjoin(joint.key())));
    for bodies in [[new[0], new[1]], [new[1], old(rng)], [old(rng), old(rng)]] {
        if bodies[0] != bodies[1] && !bodies.iter().any(|body| doomed.contains(body)) && rng.one_in(2) {
            changes.push(Change::Join(fresh(rng), bodies, rng.bits()));
        }
    }
    changes
}

#[test]
fn the_order_of_keyed_insertions_and_removals_changes_nothing() {
    for seed in 0..seed_count(12) {
        let (mut worlds, rng) = ([fixture::new(seed), fixture::new(seed)], &mut Rng(seed));
        for step in 0..300 {
            let changes = if step % 50 > 40 { some_changes(&worlds[0], rng) } else { Vec::new() };
            for world in &mut worlds {
                let mut waiting = changes.clone();
                rng.shuffle(&mut waiting);
                waiting.retain(|change| !change.apply(world));
                assert!(waiting.iter().all(|change| change.apply(world)));
                fixture::step(world);
            }
            assert_same_state(&worlds[0], &worlds[1], seed);
        }
    }
}

#[test]
fn what_is_inserted_and_removed_between_two_steps_leaves_no_trace() {
    for seed in 0..seed_count(12) {
        let (mut plain, mut visited, rng) = (fixture::new(seed), fixture::new(seed), &mut Rng(seed));
        for _ in 0..300 {
            let (host, other) =
                (fixture::pick_body(&visited, rng).unwrap(), fixture::pick_body(&visited, rng).unwrap());
            let guest = visited.insert(fixture::random_body(rng)).unwrap();
            visited.insert_joint(fixture::random_joint(&visited, [guest, host], rng).unwrap()).unwrap();
            let link = visited.insert_joint(Joint::weld(host, other));
            let part = visited.insert_shape(other, fixture::random_shape(rng)).unwrap();
            visited.remove(guest).unwrap();
            link.into_iter().for_each(|link| visited.remove_joint(link).unwrap());
            visited.remove_shape(part).unwrap();
            fixture::advance(&mut plain, seed);
            fixture::advance(&mut visited, seed);
            assert_same_state(&plain, &visited, seed);
        }
    }
}
