//! Checkpoints, clones and the history of kept hashes.

use sweep2d::{Body, Checkpoint, Error, Joint, Shape, Verdict, World};
use sweep2d_probe::{Rng, fixture};

use crate::support::{assert_same_state, run, seed_count};

#[test]
fn restoring_undoes_every_kind_of_edit_and_the_run_goes_on_as_without_them() {
    for seed in 0..seed_count(6) {
        let (mut plain, mut rolled_back) = (fixture::new(seed), fixture::new(seed));
        let rng = &mut Rng(seed);
        let mut checkpoint = Checkpoint::default();
        for _ in 0..240 {
            // The checkpoint is taken between edits and their step.
            fixture::apply_due_edits(&mut plain, seed);
            fixture::apply_due_edits(&mut rolled_back, seed);
            rolled_back.save_into(&mut checkpoint);
            for _ in 0..rng.below(8) {
                let body = fixture::pick_body(&rolled_back, rng).unwrap();
                let _refused = fixture::random_edit(&mut rolled_back, body, rng);
                run(&mut rolled_back, rng.below(2) as u32);
            }
            rolled_back.restore(&checkpoint);
            assert_same_state(&plain, &rolled_back, seed);
            fixture::step(&mut plain);
            fixture::step(&mut rolled_back);
            assert_same_state(&plain, &rolled_back, seed);
        }
    }
}

#[test]
fn handles_from_before_a_checkpoint_come_back_and_later_ones_are_refused_for_good() {
    let mut world = World::new();
    let [old, other] = [(); 2].map(|()| world.insert(Body::dynamic()).unwrap());
    let checkpoint = world.checkpoint();
    let make = |world: &mut World| {
        let body = world.insert(Body::dynamic()).unwrap();
        let shape = world.insert_shape(body, Shape::circle(1.0)).unwrap();
        (body, shape, world.insert_joint(Joint::weld(body, other)).unwrap(), world.body(body).unwrap().key())
    };
    let (body, shape, joint, key) = make(&mut world);
    world.remove(old).unwrap();
    world.step();
    world.restore(&checkpoint);
    assert!(world.body(old).is_ok());
    assert_eq!(make(&mut world).3, key, "the same calls get the same automatic keys");
    assert_eq!(world.remove(body), Err(Error::NoSuchBody(body)));
    assert_eq!(world.remove_shape(shape), Err(Error::NoSuchShape(shape)));
    assert_eq!(world.remove_joint(joint), Err(Error::NoSuchJoint(joint)));
}

#[test]
fn a_handle_from_a_clones_checkpoint_is_never_given_out_again() {
    let mut world = World::new();
    let (empty, mut clone) = (world.checkpoint(), world.clone());
    let from_clone = clone.insert(Body::dynamic()).unwrap();
    world.restore(&clone.checkpoint());
    assert!(world.body(from_clone).is_ok());
    world.restore(&empty);
    assert_ne!(world.insert(Body::dynamic()).unwrap(), from_clone);
}

#[test]
fn a_clone_and_its_original_do_not_affect_each_other() {
    let (mut alone, mut cloned) = (fixture::new(3), fixture::new(3));
    for step in 0..180 {
        let (mut same, mut diverging) = (cloned.clone(), cloned.clone());
        diverging
            .find_body(fixture::WALLS + 1 + step % fixture::TILES)
            .into_iter()
            .for_each(|tile| diverging.remove(tile).unwrap());
        fixture::advance(&mut diverging, 4);
        [&mut alone, &mut cloned, &mut same].into_iter().for_each(|world| fixture::advance(world, 3));
        assert_same_state(&alone, &cloned, 3);
        assert_same_state(&alone, &same, 3);
    }
}

#[test]
fn the_hash_is_the_sum_of_the_bodies_hashes() {
    let mut world = fixture::new(2);
    for _ in 0..240 {
        fixture::advance(&mut world, 2);
        assert_eq!(world.bodies().map(|body| body.hash()).fold(0, u64::wrapping_add), world.hash());
    }
}

#[test]
fn the_kept_hashes_cover_the_last_steps_of_the_present_history_and_no_others() {
    let mut world = World::new();
    let ball = world.insert(Body::dynamic()).unwrap();
    world.step();
    assert_eq!(world.check_hash(1, world.hash()), Verdict::Unknown);
    world.keep_hashes(3);
    let mut take = || (world.step(), world.hash(), world.checkpoint());
    let [(_, second, _), (_, third, at_third), (_, fourth, _), (_, fifth, at_fifth)] = [take(), take(), take(), take()];
    let verdicts =
        [(2, second), (3, third), (4, third), (5, fifth), (6, fifth)].map(|(n, hash)| world.check_hash(n, hash));
    assert_eq!(verdicts, [Verdict::Unknown, Verdict::Match, Verdict::Mismatch, Verdict::Match, Verdict::Unknown]);

    world.restore(&at_third);
    assert_eq!([world.hash_at(2), world.hash_at(4)], [Some(second), None]);
    world.body_mut(ball).unwrap().set_velocity([1.0, 0.0]).unwrap();
    world.step();
    assert_eq!(world.check_hash(4, fourth), Verdict::Mismatch);
    world.restore(&at_fifth);
    assert_eq!(world.check_hash(4, fourth), Verdict::Match);
}
