//! The exact solver gives one result on every thread count, in every order of creation, and after a rollback, a snapshot
//! or a replay, also while bodies change solver and while a crane touches a pile that threads share.

use sweep2d::{Body, BodyId, Joint, Motor, Replay, Settings, Shape, Sharing, Simd, Solver, World};

use crate::support::{assert_same_state, on_threads, reloaded, run};

const STEPS: u64 = 48;
const GROUND: u64 = 0;

/// The keys of the last bodies of three mechanisms.
const WRECKING_BALL: u64 = 110;
const BEAM_TIP: u64 = 208;
const SAGGING_LOAD: u64 = 306;

/// Definitions, with keys in place of handles.
#[derive(Clone, Default)]
struct Yard {
    bodies: Vec<Body>,
    joints: Vec<JointPlan>,
}

#[derive(Clone, Copy)]
struct JointPlan {
    keys: [u64; 2],
    anchors: [[f32; 2]; 2],
    join: fn(BodyId, BodyId) -> Joint,
}

impl Yard {
    /// A row of links 0.5 m long, from a point of the ground along x, with keys from the hundred below `last`.
    fn add_row(&mut self, last: u64, root: [f32; 2], join: fn(BodyId, BodyId) -> Joint, end: Body) {
        let mut previous = (GROUND, root);
        for (index, key) in (0u8..).zip(last / 100 * 100..=last) {
            let link = if key == last { end.clone() } else { Body::dynamic().shape(Shape::rectangle(0.5, 0.1)) };
            self.bodies.push(link.key(key).at([root[0] + 0.5 * f32::from(index) + 0.25, root[1]]));
            self.joints.push(JointPlan { keys: [previous.0, key], anchors: [previous.1, [-0.25, 0.0]], join });
            previous = (key, [0.25, 0.0]);
        }
    }

    /// A wrecking ball that falls on a wall of 1,080 bricks, a beam under a bouncy ball, a crane that starts on the
    /// sweep, an arm of motors, and a stack that asks for the exact solver.
    fn new() -> Self {
        let mut yard = Self::default();
        yard.bodies.push(Body::fixed().key(GROUND).shape(Shape::rectangle(400.0, 1.0).offset([0.0, -0.5])));
        let heavy = Body::dynamic().shape(Shape::circle(0.25).density(100.0));
        yard.add_row(WRECKING_BALL, [0.0, 3.4], Joint::revolute, heavy.clone());
        yard.add_row(BEAM_TIP, [70.0, 2.0], Joint::weld, heavy.clone());
        yard.add_row(SAGGING_LOAD, [80.0, 1.5], Joint::revolute, heavy.clone().solver(Solver::Fast));
        yard.add_row(404, [90.0, 2.0], |a, b| Joint::revolute(a, b).motor(Motor::new(0.5, 900.0)), heavy);
        yard.bodies.push(Body::dynamic().key(500).at([72.0, 2.5]).shape(Shape::circle(0.2).restitution(0.9)));
        let brick = |key: u64, x: f64, row: u64| {
            Body::dynamic().key(key).at([x, 0.25 + 0.5 * row as f64]).shape(Shape::rectangle(0.55, 0.5))
        };
        yard.bodies.extend((0..5).map(|row| brick(600 + row, 100.0 + 0.05 * row as f64, row).solver(Solver::Exact)));
        let x = |index: u64| 0.6 * (index % 180) as f64 + 0.3 * (index / 180 % 2) as f64 - 54.0;
        yard.bodies.extend((0..1080).map(|index| brick(1000 + index, x(index), index / 180)));
        yard
    }

    fn world(&self) -> World {
        let mut world = World::new();
        self.bodies.iter().for_each(|body| _ = world.insert(body.clone()).unwrap());
        for &JointPlan { keys, anchors, join } in &self.joints {
            let [a, b] = keys.map(|key| world.find_body(key).unwrap());
            world.insert_joint(join(a, b).anchors(anchors[0], anchors[1]).key(keys[1])).unwrap();
        }
        world
    }
}

/// Makes the edits that are due, takes a step, and returns the hash.
fn advance(world: &mut World) -> u64 {
    let mut set_solver = |step: u64, key: u64, solver: Option<Solver>| {
        if world.step_count() == step {
            world.body_mut(world.find_body(key).unwrap()).unwrap().set_solver(solver).unwrap();
        }
    };
    set_solver(12, SAGGING_LOAD, None);
    set_solver(18, BEAM_TIP, Some(Solver::Fast));
    set_solver(24, BEAM_TIP, Some(Solver::Exact));
    match world.step_count() {
        30 => world.remove_joint(world.find_joint(SAGGING_LOAD).unwrap()).unwrap(),
        36 => world.set_settings(world.settings().solver(Solver::Exact)).unwrap(),
        42 => world.set_settings(world.settings().solver(Solver::Auto)).unwrap(),
        _ => {}
    }
    world.step();
    world.hash()
}

fn hashes_to_the_end(world: &mut World) -> Vec<u64> {
    (world.step_count()..STEPS).map(|_| advance(world)).collect()
}

#[test]
fn every_thread_count_and_simd_path_gives_one_hash_at_every_step() {
    let expected = on_threads(1, || hashes_to_the_end(&mut Yard::new().world()));
    for (threads, simd) in [(1, Simd::Portable), (2, Simd::Avx512), (3, Simd::Portable), (8, Simd::Avx2)] {
        let mut world = Yard::new().world();
        world.set_simd(simd);
        world.set_sharing(Sharing::Always);
        let ball = world.find_body(WRECKING_BALL).unwrap();
        let mut coupled_steps = 0;
        on_threads(threads, || {
            for (step, &hash) in expected.iter().enumerate() {
                assert_eq!(advance(&mut world), hash, "in step {step} on {threads} threads with {simd:?}");
                let touches = world.body(ball).unwrap().contacts().count() > 0;
                coupled_steps += usize::from(touches && world.stats().shared_islands > 0);
            }
        });
        assert!(threads == 1 || coupled_steps > 20, "the ball touched a shared island in {coupled_steps} steps");
        assert_eq!(world.validate(), Ok(()));
    }
}

#[test]
fn the_order_of_creation_changes_nothing() {
    let mut yard = Yard::new();
    let expected = hashes_to_the_end(&mut yard.world());
    for seed in 0..3 {
        let mut rng = fastrand::Rng::with_seed(seed);
        rng.shuffle(&mut yard.bodies);
        rng.shuffle(&mut yard.joints);
        assert_eq!(hashes_to_the_end(&mut yard.world()), expected, "seed {seed}");
    }
}

#[test]
fn a_snapshot_of_any_step_goes_on_as_its_world_does() {
    let mut world = Yard::new().world();
    for step in 0..STEPS {
        let mut loaded = reloaded(&world);
        advance(&mut world);
        advance(&mut loaded);
        assert_same_state(&world, &loaded, step);
    }
}

#[test]
fn a_rollback_leaves_no_trace_of_another_choice_of_solver() {
    let expected = hashes_to_the_end(&mut Yard::new().world());
    let mut world = Yard::new().world();
    for (step, hash) in expected.into_iter().enumerate() {
        let checkpoint = world.checkpoint();
        world.set_settings(world.settings().solver([Solver::Fast, Solver::Auto, Solver::Exact][step % 3])).unwrap();
        run(&mut world, 2);
        world.restore(&checkpoint);
        assert_eq!(advance(&mut world), hash, "in step {step}");
    }
}

#[test]
fn a_recording_that_starts_during_a_change_of_solver_replays() {
    let mut world = Yard::new().world();
    (0..15).for_each(|_| _ = advance(&mut world));
    world.start_recording();
    hashes_to_the_end(&mut world);
    let mut replay = Replay::from_bytes(world.stop_recording().unwrap()).unwrap();
    while replay.step().unwrap() {}
    assert_same_state(replay.world(), &world, 0);
}

#[test]
fn a_mechanism_moves_the_same_whatever_other_islands_there_are() {
    let whole = Yard::new();
    let mut alone = whole.clone();
    let is_kept = |key: u64| key == GROUND || key / 100 == SAGGING_LOAD / 100;
    alone.bodies.retain(|body| is_kept(body.key.unwrap()));
    alone.joints.retain(|joint| is_kept(joint.keys[1]));
    let [whole, alone] = [whole, alone].map(|yard| {
        let mut world = yard.world();
        world.set_settings(Settings::default().solver(Solver::Exact)).unwrap();
        let load = world.find_body(SAGGING_LOAD).unwrap();
        world.body_mut(load).unwrap().set_solver(None).unwrap();
        run(&mut world, 60);
        world.body(load).unwrap().pose()
    });
    assert_eq!(whole, alone);
}

/// The mechanisms have too few bodies and joints for a step of the sweep to use a second thread.
#[test]
fn separate_mechanisms_are_solved_on_several_threads() {
    let mut yard = Yard::default();
    yard.bodies.push(Body::fixed().key(GROUND));
    for row in 1..=16 {
        let heavy = Body::dynamic().shape(Shape::circle(0.25).density(100.0));
        yard.add_row(100 * row + 15, [20.0 * row as f32, 0.0], Joint::revolute, heavy);
    }
    let stats = |solver: Solver| {
        let mut world = yard.world();
        world.set_settings(Settings::default().solver(solver)).unwrap();
        world.set_sharing(Sharing::Always);
        on_threads(4, || run(&mut world, 3));
        *world.stats()
    };
    let (fast, exact) = (stats(Solver::Fast), stats(Solver::Auto));
    assert_eq!((fast.threads, exact.threads, exact.exact_bodies), (1, 4, 256));
    assert!(exact.barriers > 0, "no loop was shared");
}
