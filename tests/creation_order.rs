//! Between two steps, neither the order of insertions and removals nor what comes and goes leaves a trace.

use sweep2d::limits::MAX_KEY;
use sweep2d::{Body, Joint, World};
use sweep2d_probe::{Dice, yard};

use crate::twins::{assert_alike, seeds};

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
                world.insert_joint(yard::joint(world, [a, b], &mut Dice(seed)).unwrap().key(key)).unwrap();
            }
        }
        true
    }
}

fn some_changes(world: &World, dice: &mut Dice) -> Vec<Change> {
    let fresh = |dice: &mut Dice| (dice.bits() & MAX_KEY) | 1 << 32;
    let old = |dice: &mut Dice| world.body(yard::pick(world, dice).unwrap()).unwrap().key();
    let (new, doomed) = ([fresh(dice), fresh(dice), fresh(dice)], [old(dice), old(dice)]);
    let mut changes: Vec<Change> = new.iter().map(|&key| Change::Insert(yard::body(dice).key(key))).collect();
    changes.extend(doomed.map(Change::Remove));
    changes.extend(world.joints().nth(dice.below(12)).map(|joint| Change::Unjoin(joint.key())));
    for bodies in [[new[0], new[1]], [new[1], old(dice)], [old(dice), old(dice)]] {
        if bodies[0] != bodies[1] && !bodies.iter().any(|body| doomed.contains(body)) && dice.one_in(2) {
            changes.push(Change::Join(fresh(dice), bodies, dice.bits()));
        }
    }
    changes
}

#[test]
fn the_order_of_keyed_insertions_and_removals_changes_nothing() {
    for seed in 0..seeds(12) {
        let (mut worlds, dice) = ([yard::new(seed), yard::new(seed)], &mut Dice(seed));
        for step in 0..300 {
            let changes = if step % 50 > 40 { some_changes(&worlds[0], dice) } else { Vec::new() };
            for world in &mut worlds {
                let mut waiting = changes.clone();
                dice.shuffle(&mut waiting);
                waiting.retain(|change| !change.apply(world));
                assert!(waiting.iter().all(|change| change.apply(world)));
                yard::step(world);
            }
            assert_alike(&worlds[0], &worlds[1], seed);
        }
    }
}

#[test]
fn what_is_inserted_and_removed_between_two_steps_leaves_no_trace() {
    for seed in 0..seeds(12) {
        let (mut plain, mut visited, dice) = (yard::new(seed), yard::new(seed), &mut Dice(seed));
        for _ in 0..300 {
            let (host, other) = (yard::pick(&visited, dice).unwrap(), yard::pick(&visited, dice).unwrap());
            let guest = visited.insert(yard::body(dice)).unwrap();
            visited.insert_joint(yard::joint(&visited, [guest, host], dice).unwrap()).unwrap();
            let link = visited.insert_joint(Joint::weld(host, other));
            let part = visited.insert_shape(other, yard::shape(dice)).unwrap();
            visited.remove(guest).unwrap();
            link.into_iter().for_each(|link| visited.remove_joint(link).unwrap());
            visited.remove_shape(part).unwrap();
            yard::advance(&mut plain, seed);
            yard::advance(&mut visited, seed);
            assert_alike(&plain, &visited, seed);
        }
    }
}
