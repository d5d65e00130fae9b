//! One result on every thread count and SIMD path, in any pool, and whatever a world held before.

use std::sync::{Barrier, mpsc};

use rayon::prelude::*;
use sweep2d::{Body, BodyId, Joint, Settings, Shape, Simd, World};

use crate::support::{on_threads, run};

/// A pyramid that is one large island, towers that sleep, and a chain that swings. Keys count from 0, which is the ground.
fn bodies() -> Vec<Body> {
    let cube = |x: f64, y: f64| Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0).events(true));
    let mut all = vec![Body::fixed().shape(Shape::rectangle(400.0, 1.0).offset([0.0, -0.5]))];
    all.extend((0..10).map(|link| Body::dynamic().at([f64::from(link - 49), 20.0]).shape(Shape::circle(0.3))));
    all.extend((0..40).map(|index| cube(f64::from(index / 2) * 3.0 + 80.0, f64::from(index % 2) + 0.5)));
    for row in 0..8 {
        all.extend((row..60).map(|column| cube(f64::from(column) - f64::from(row) * 0.5, f64::from(row) + 0.5)));
    }
    (0..).zip(all).map(|(key, body)| body.key(key)).collect()
}

fn keyed(world: &World, key: u64) -> BodyId {
    world.find_body(key).unwrap()
}

fn fill(world: &mut World, bodies: impl Iterator<Item = Body>) {
    for body in bodies {
        world.insert(body).unwrap();
    }
    for link in 1..=10 {
        let anchor = if link == 1 { [-50.0, 20.0] } else { [0.0, 0.0] };
        let joint = Joint::revolute(keyed(world, link - 1), keyed(world, link)).anchors(anchor, [-1.0, 0.0]);
        world.insert_joint(joint.key(link)).unwrap();
    }
}

fn filled() -> World {
    let mut world = World::with_settings(Settings::default().sleep_time(0.1)).unwrap();
    fill(&mut world, bodies().into_iter());
    world
}

/// The hash after each step of a run with sleep, a wake by touch and a removal.
fn story(world: &mut World) -> Vec<u64> {
    let (mut hashes, mut slept, mut woke) = (Vec::new(), 0, 0);
    for step in 0..70 {
        match step {
            30 => {
                let ball = Body::dynamic().key(9000).at([80.0, 4.0]).velocity([0.5, -20.0]);
                world.insert(ball.shape(Shape::circle(0.5))).unwrap();
            }
            45 => (70..74).for_each(|key| world.remove(keyed(world, key)).unwrap()),
            55 => world.remove_joint(world.find_joint(5).unwrap()).unwrap(),
            _ => {}
        }
        world.step();
        (slept, woke) = (slept + world.events().slept().len(), woke + world.events().woke().len());
        hashes.push(world.hash());
    }
    assert!(slept >= 40 && woke >= 2, "{slept} bodies slept and {woke} woke");
    assert_eq!(world.validate(), Ok(()));
    hashes
}

#[test]
fn every_thread_count_and_simd_path_gives_one_hash_at_every_step() {
    let wanted = on_threads(1, || story(&mut filled()));
    for (threads, simd) in [1, 2, 3, 8].into_iter().flat_map(|count| [(count, Simd::Auto), (count, Simd::Portable)]) {
        let mut world = filled();
        world.set_simd(simd);
        assert_eq!(on_threads(threads, || story(&mut world)), wanted, "on {threads} threads with {simd:?}");
        assert!(world.stats().threads >= threads.min(3), "the scene is too small for {threads} threads");
    }
}

#[test]
fn an_emptied_and_refilled_world_runs_like_a_new_one() {
    let mut world = filled();
    let wanted = story(&mut world);
    for steps_while_empty in [0, 1] {
        let all: Vec<_> = world.bodies().map(|body| body.id()).collect();
        all.into_iter().for_each(|body| world.remove(body).unwrap());
        run(&mut world, steps_while_empty);
        fill(&mut world, bodies().into_iter().rev());
        assert_eq!(story(&mut world), wanted, "after {steps_while_empty} steps while empty");
    }
}

#[test]
fn worlds_stepped_inside_a_parallel_iterator_keep_their_results() {
    let wanted = on_threads(1, || story(&mut filled()));
    let all: Vec<_> = on_threads(3, || vec![filled(); 5].par_iter_mut().map(story).collect());
    assert_eq!(all, vec![wanted; 5]);
}

#[test]
fn a_step_does_not_wait_for_threads_that_are_busy() {
    let wanted = on_threads(1, || story(&mut filled()));
    let (pool, gate) = (rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap(), Barrier::new(4));
    let (sender, receiver) = mpsc::channel();
    // Three of the four threads stay blocked until the fourth has taken all its steps.
    pool.broadcast(|context| {
        if context.index() == 0 {
            sender.send(std::panic::catch_unwind(|| story(&mut filled())).ok()).unwrap();
        }
        gate.wait();
    });
    assert_eq!(receiver.recv().unwrap(), Some(wanted));
}
