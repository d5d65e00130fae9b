//! Between two steps, the order of insertions and removals changes no result. Nor does anything that is both inserted
//! and removed.

use sweep2d::limits::MAX_KEY;
use sweep2d::{Body, Joint, World};
use sweep2d_probe::{Rng, fixture};

use crate::support::{assert_same_state, seed_count};

#[derive(Clone)]
enum Change {
    InsertBody(Body),
    RemoveBody(u64),
    /// The joint's key, the keys of its bodies, and a seed for the rest of its definition.
    InsertJoint(u64, [u64; 2], u64),
    RemoveJoint(u64),
}

impl Change {
    /// Returns false for a joint whose body is not inserted yet. Removing what is already gone does nothing.
    fn apply(&self, world: &mut World) -> bool {
        match *self {
            Self::InsertBody(ref body) => drop(world.insert(body.clone()).unwrap()),
            Self::RemoveBody(key) => world.find_body(key).into_iter().for_each(|body| world.remove(body).unwrap()),
            Self::RemoveJoint(key) => {
                world.find_joint(key).into_iter().for_each(|joint| world.remove_joint(joint).unwrap())
            }
            Self::InsertJoint(key, bodies, seed) => {
                let [Some(a), Some(b)] = bodies.map(|body| world.find_body(body)) else { return false };
                world.insert_joint(fixture::random_joint(world, [a, b], &mut Rng(seed)).unwrap().key(key)).unwrap();
            }
        }
        true
    }
}

fn random_changes(world: &World, rng: &mut Rng) -> Vec<Change> {
    let new_key = |rng: &mut Rng| (rng.bits() & MAX_KEY) | 1 << 32;
    let existing_key = |rng: &mut Rng| world.body(fixture::pick_body(world, rng).unwrap()).unwrap().key();
    let new = [new_key(rng), new_key(rng), new_key(rng)];
    let removed = [existing_key(rng), existing_key(rng)];
    let mut changes: Vec<Change> =
        new.iter().map(|&key| Change::InsertBody(fixture::random_body(rng).key(key))).collect();
    changes.extend(removed.map(Change::RemoveBody));
    changes.extend(world.joints().nth(rng.below(12)).map(|joint| Change::RemoveJoint(joint.key())));
    for bodies in [[new[0], new[1]], [new[1], existing_key(rng)], [existing_key(rng), existing_key(rng)]] {
        if bodies[0] != bodies[1] && !bodies.iter().any(|body| removed.contains(body)) && rng.one_in(2) {
            changes.push(Change::InsertJoint(new_key(rng), bodies, rng.bits()));
        }
    }
    changes
}

#[test]
fn the_order_of_keyed_insertions_and_removals_changes_nothing() {
    for seed in 0..seed_count(12) {
        let mut worlds = [fixture::new(seed), fixture::new(seed)];
        let rng = &mut Rng(seed);
        for step in 0..300 {
            let changes = if step % 50 > 40 { random_changes(&worlds[0], rng) } else { Vec::new() };
            for world in &mut worlds {
                let mut pending = changes.clone();
                rng.shuffle(&mut pending);
                pending.retain(|change| !change.apply(world));
                assert!(pending.iter().all(|change| change.apply(world)));
                fixture::step(world);
            }
            assert_same_state(&worlds[0], &worlds[1], seed);
        }
    }
}

#[test]
fn what_is_inserted_and_removed_between_two_steps_leaves_no_trace() {
    for seed in 0..seed_count(12) {
        let (mut plain, mut edited) = (fixture::new(seed), fixture::new(seed));
        let rng = &mut Rng(seed);
        for _ in 0..300 {
            let (first, second) =
                (fixture::pick_body(&edited, rng).unwrap(), fixture::pick_body(&edited, rng).unwrap());
            let body = edited.insert(fixture::random_body(rng)).unwrap();
            edited.insert_joint(fixture::random_joint(&edited, [body, first], rng).unwrap()).unwrap();
            let joint = edited.insert_joint(Joint::weld(first, second));
            let shape = edited.insert_shape(second, fixture::random_shape(rng)).unwrap();
            edited.remove(body).unwrap();
            joint.into_iter().for_each(|joint| edited.remove_joint(joint).unwrap());
            edited.remove_shape(shape).unwrap();
            fixture::advance(&mut plain, seed);
            fixture::advance(&mut edited, seed);
            assert_same_state(&plain, &edited, seed);
        }
    }
}
