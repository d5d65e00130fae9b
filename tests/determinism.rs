//! One result on every thread count and SIMD path, in any pool, and whatever a world held before.

use std::sync::{Barrier, mpsc};

use rayon::prelude::*;
use sweep2d::{Body, BodyId, Joint, Settings, Shape, Sharing, Simd, World};
use sweep2d_probe::{reference, shared_island};

use crate::support::{on_threads, run};

/// A swinging chain, towers that fall asleep, and a pyramid of 1,052 boxes, which is enough for threads to share its
/// island. Keys count from 0, which is the ground.
fn bodies() -> Vec<Body> {
    let cube = |x: f64, y: f64| Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0).events(true));
    let mut all = vec![Body::fixed().shape(Shape::rectangle(400.0, 1.0).offset([0.0, -0.5]))];
    all.extend((0..10).map(|link| Body::dynamic().at([f64::from(link - 49), 20.0]).shape(Shape::circle(0.3))));
    all.extend((0..40).map(|index| cube(f64::from(index / 2) * 3.0 + 140.0, f64::from(index % 2) + 0.5)));
    for row in 0..8 {
        all.extend((row..135).map(|column| cube(f64::from(column) - f64::from(row) * 0.5, f64::from(row) + 0.5)));
    }
    (0..).zip(all).map(|(key, body)| body.key(key)).collect()
}

fn body_with_key(world: &World, key: u64) -> BodyId {
    world.find_body(key).unwrap()
}

fn fill(world: &mut World, bodies: impl Iterator<Item = Body>) {
    for body in bodies {
        world.insert(body).unwrap();
    }
    for link in 1..=10 {
        let anchor = if link == 1 { [-50.0, 20.0] } else { [0.0, 0.0] };
        let joint =
            Joint::revolute(body_with_key(world, link - 1), body_with_key(world, link)).anchors(anchor, [-1.0, 0.0]);
        world.insert_joint(joint.key(link)).unwrap();
    }
}

fn filled() -> World {
    let mut world = World::with_settings(Settings::default().sleep_time(0.1)).unwrap();
    world.set_sharing(Sharing::Always);
    fill(&mut world, bodies().into_iter());
    world
}

/// The hash after each step of a run with sleep, a wake by contact and removals. On several threads, the run must
/// share an island among them.
fn run_script(world: &mut World) -> Vec<u64> {
    let mut hashes = Vec::new();
    let (mut slept, mut woke) = (0, 0);
    let mut shared_steps = 0;
    for step in 0..70 {
        match step {
            30 => {
                let ball = Body::dynamic().key(9000).at([140.0, 4.0]).velocity([0.5, -20.0]);
                world.insert(ball.shape(Shape::circle(0.5))).unwrap();
            }
            45 => (70..74).for_each(|key| world.remove(body_with_key(world, key)).unwrap()),
            55 => world.remove_joint(world.find_joint(5).unwrap()).unwrap(),
            _ => {}
        }
        world.step();
        slept += world.events().slept().len();
        woke += world.events().woke().len();
        shared_steps += usize::from(world.stats().shared_islands > 0);
        hashes.push(world.hash());
    }
    assert!(slept >= 40 && woke >= 2, "{slept} bodies slept and {woke} woke");
    if rayon::current_num_threads() > 1 {
        assert!(shared_steps >= 20, "only {shared_steps} steps shared an island");
    }
    assert_eq!(world.validate(), Ok(()));
    hashes
}

#[test]
fn every_thread_count_and_simd_path_gives_one_hash_at_every_step() {
    let expected = on_threads(1, || run_script(&mut filled()));
    let runs = [1, 2, 3, 8].into_iter().flat_map(|count| [(count, Simd::Auto), (count, Simd::Portable)]);
    for (threads, simd) in runs.chain([(2, Simd::Avx2), (2, Simd::Avx512)]) {
        let mut world = filled();
        world.set_simd(simd);
        assert_eq!(on_threads(threads, || run_script(&mut world)), expected, "on {threads} threads with {simd:?}");
        assert!(world.stats().threads >= threads.min(3), "the scene is too small for {threads} threads");
    }
}

#[test]
fn the_shared_island_scene_gives_its_reference_hashes_on_every_thread_count_and_simd_path() {
    let stored = std::fs::read_to_string(reference::path(&reference::shared_hashes_name())).unwrap_or_default();
    for threads in [1, 2, 3, 8] {
        for simd in [Simd::Avx512, Simd::Avx2, Simd::Portable] {
            assert_eq!(
                on_threads(threads, || shared_island::hashes(simd)),
                stored,
                "on {threads} threads with {simd:?}"
            );
        }
    }
}

#[test]
fn the_shared_island_scene_has_overflow_contacts_a_kinematic_contact_and_a_bounce() {
    let mut world = shared_island::new();
    let contact_count = |world: &World, key: u64| world.body(body_with_key(world, key)).unwrap().contacts().count();
    let ball = body_with_key(&world, shared_island::FIRST_BALL);
    let mut bounced = false;
    for _ in 0..shared_island::STEPS {
        world.step();
        assert!(contact_count(&world, shared_island::PLANK) > 32, "the plank's contacts fit in the graph colours");
        assert!(contact_count(&world, shared_island::PUSHER) > 0, "the kinematic body touches nothing");
        bounced |= world.body(ball).unwrap().velocity().y > 1.0;
    }
    assert!(bounced, "the ball did not bounce");
}

#[test]
fn an_emptied_and_refilled_world_runs_like_a_new_one() {
    let mut world = filled();
    let expected = run_script(&mut world);
    for steps_while_empty in [0, 1] {
        let all: Vec<_> = world.bodies().map(|body| body.id()).collect();
        all.into_iter().for_each(|body| world.remove(body).unwrap());
        run(&mut world, steps_while_empty);
        fill(&mut world, bodies().into_iter().rev());
        assert_eq!(run_script(&mut world), expected, "after {steps_while_empty} steps while empty");
    }
}

#[test]
fn worlds_stepped_inside_a_parallel_iterator_keep_their_results() {
    let expected = on_threads(1, || run_script(&mut filled()));
    let all: Vec<_> = on_threads(3, || vec![filled(); 5].par_iter_mut().map(run_script).collect());
    assert_eq!(all, vec![expected; 5]);
}

#[test]
fn a_step_does_not_wait_for_threads_that_are_busy() {
    let expected = on_threads(1, || run_script(&mut filled()));
    let (pool, barrier) = (rayon::ThreadPoolBuilder::new().num_threads(4).build().unwrap(), Barrier::new(4));
    let (sender, receiver) = mpsc::channel();
    // Three of the four threads stay blocked until the fourth has taken all its steps.
    pool.broadcast(|context| {
        if context.index() == 0 {
            sender.send(std::panic::catch_unwind(|| run_script(&mut filled())).ok()).unwrap();
        }
        barrier.wait();
    });
    assert_eq!(receiver.recv().unwrap(), Some(expected));
}
