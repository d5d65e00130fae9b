//! The frame clock, and steps of any length.

use std::time::Duration;

use sweep2d::{Body, BodyId, Clock, Error, Joint, Pose, Settings, Shape, Smoothing, World};

use crate::support::{assert_near, run};

const MS: Duration = Duration::from_millis(1);

/// Numbers from 0 to 1.
fn random(mut seed: u64) -> impl FnMut() -> f64 {
    move || {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 11) as f64 / (1u64 << 53) as f64
    }
}

/// Sources of frame times: steady at 12, 30, 59.94 and 144 frames a second, and one that jitters.
fn frame_rates(seed: u64) -> [Box<dyn FnMut() -> Duration>; 5] {
    let steady = |fps: f64| Box::new(move || Duration::from_secs_f64(1.0 / fps)) as Box<dyn FnMut() -> Duration>;
    let mut jitter = random(seed);
    [steady(12.0), steady(30.0), steady(59.94), steady(144.0), Box::new(move || (MS * 70).mul_f64(jitter()))]
}

fn without_gravity() -> World {
    World::with_settings(Settings::default().gravity([0.0, 0.0])).unwrap()
}

fn floor() -> World {
    let mut world = World::new();
    world.insert(Body::fixed().shape(Shape::segment([-50.0, 0.0], [50.0, 0.0]))).unwrap();
    world
}

fn room(boxes: u32, restitution: f32, friction: f32) -> World {
    let mut world = World::with_settings(Settings::default().gravity([0.0, -1.5])).unwrap();
    let material = |shape: Shape| shape.restitution(restitution).friction(friction);
    for (at, [width, height]) in [
        ([0.0, -1.0], [64.0, 2.0]),
        ([0.0, 61.0], [64.0, 2.0]),
        ([-31.0, 30.0], [2.0, 60.0]),
        ([31.0, 30.0], [2.0, 60.0]),
    ] {
        world.insert(Body::fixed().at(at).shape(material(Shape::rectangle(width, height)))).unwrap();
    }
    let mut next = random(boxes.into());
    for index in 0..boxes {
        let at = [f64::from(index % 10) * 5.5 - 25.0 + next(), f64::from(index / 10) * 5.0 + 3.0];
        let body = Body::dynamic().at(at).angle(next()).velocity([4.0 * next() as f32 - 2.0, 0.0]);
        world.insert(body.shape(material(Shape::rectangle(3.0, 3.0)))).unwrap();
    }
    world
}

/// Checks that at every frame rate a clock makes the world `done` at the same step and hash as plain steps do.
fn assert_same_at_every_frame_rate(start: impl Fn() -> World, done: impl Fn(&World) -> bool) {
    let mut plain = start();
    while !done(&plain) {
        assert!(plain.step_count() < 20_000, "it never finished");
        plain.step();
    }
    for round in 0..5 {
        for mut frame in frame_rates(round) {
            let (mut world, mut clock, mut reached) = (start(), Clock::new(), None);
            while reached.is_none() {
                let after = |world: &mut World| {
                    reached = reached.or_else(|| done(world).then(|| (world.step_count(), world.hash())));
                };
                assert_eq!(clock.advance_with(&mut world, frame(), |_| {}, after).dropped, Duration::ZERO);
            }
            assert_eq!(reached, Some((plain.step_count(), plain.hash())));
        }
    }
}

#[test]
fn rooms_of_boxes_fall_asleep_with_one_hash_at_every_frame_rate() {
    for boxes in [10, 25, 50, 100] {
        let asleep = |world: &World| world.step_count() > 0 && world.stats().awake_bodies == 0;
        assert_same_at_every_frame_rate(|| room(boxes, 0.1, 0.1), asleep);
    }
}

#[test]
fn elastic_rooms_reach_one_hash_at_every_frame_rate() {
    for boxes in [10, 25, 50, 100] {
        assert_same_at_every_frame_rate(|| room(boxes, 1.0, 0.0), |world| world.step_count() == 400);
    }
}

#[test]
fn the_remainder_is_kept_exactly() {
    for rate in [50, 60, 144] {
        let mut world = World::with_settings(Settings::default().dt(1.0 / f64::from(rate))).unwrap();
        let mut clock = Clock::new();
        let frames: Vec<_> = (0..10_000).map(|_| clock.advance(&mut world, MS)).collect();
        assert_eq!(frames.iter().map(|frame| frame.steps).sum::<u32>(), 10 * rate);
        assert_eq!(frames[9_999].fraction, 0.0);
    }
}

#[test]
fn a_stall_is_capped_and_reported() {
    let (mut world, mut clock) = (World::new(), Clock::new());
    clock.set_max_steps(6).unwrap();
    let frame = clock.advance(&mut world, MS * 10_005);
    assert_eq!((frame.steps, frame.dropped), (6, MS * 9_900));
    assert_near("the fraction", frame.fraction, 0.3, 1e-12);
    assert_eq!(clock.advance(&mut world, MS).steps, 0);
    clock.set_time_scale(1000.0).unwrap();
    assert_eq!(clock.advance(&mut world, Duration::MAX).dropped, Duration::MAX);
}

#[test]
fn a_clock_pauses_single_steps_and_scales_time() {
    let (mut world, mut clock) = (World::new(), Clock::new());
    clock.set_paused(true);
    assert_eq!(clock.advance(&mut world, MS * 100).steps, 0);
    clock.single_step();
    assert_eq!([(); 2].map(|()| clock.advance(&mut world, MS * 100).steps), [1, 0]);
    clock.set_paused(false);
    clock.set_time_scale(0.25).unwrap();
    assert_eq!(clock.advance(&mut world, MS * 200).steps, 3);
    assert!(matches!(clock.set_time_scale(f64::NAN), Err(Error::NotFinite { .. })));
    assert!(clock.set_time_scale(-1.0).is_err() && clock.set_max_steps(0).is_err());
    assert_eq!(clock.time_scale(), 0.25);
}

#[test]
fn callbacks_surround_each_step() {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    let (before_step, after_step) =
        (|world: &mut World| before.push(world.step_count()), |world: &mut World| after.push(world.step_count()));
    Clock::new().advance_with(&mut World::new(), MS * 50, before_step, after_step);
    assert_eq!((before, after), (vec![0, 1, 2], vec![1, 2, 3]));
}

#[test]
fn every_event_is_seen_once_at_every_frame_rate() {
    let mut start = floor();
    start.insert(Body::dynamic().at([0.0, 1.0]).shape(Shape::circle(0.2).restitution(0.7).events(true))).unwrap();
    let mut plain = start.clone();
    let mut step = || {
        plain.step();
        plain.events().clone()
    };
    let expected: Vec<_> = (0..200).map(|_| step()).collect();
    assert!(expected.iter().flat_map(|events| events.hits()).count() >= 3);
    for mut frame in frame_rates(1) {
        let (mut world, mut clock, mut seen) = (start.clone(), Clock::new(), Vec::new());
        while world.step_count() < 200 {
            clock.advance(&mut world, frame());
            seen.extend_from_slice(clock.events());
        }
        assert_eq!(seen[..200], expected);
    }
}

#[test]
fn a_steady_force_gives_the_same_bits_at_every_frame_rate() {
    let mut start = without_gravity();
    let body = start.insert(Body::dynamic().shape(Shape::circle(0.5))).unwrap();
    let push = |world: &mut World| {
        world.body_mut(body).unwrap().apply_force([0.37, -1.1]).unwrap();
        world.body_mut(body).unwrap().apply_torque(0.013).unwrap();
    };
    for mut frame in frame_rates(2) {
        let (mut world, mut plain, mut clock) = (start.clone(), start.clone(), Clock::new());
        while world.step_count() < 120 {
            push(&mut world);
            for _ in 0..clock.advance(&mut world, frame()).steps {
                push(&mut plain);
                plain.step();
            }
            assert_eq!(world.hash(), plain.hash());
        }
    }
}

#[test]
fn a_force_held_for_one_frame_gives_force_times_time_even_with_no_step() {
    for length in [1, 7, 20, 95] {
        let (mut world, mut clock) = (without_gravity(), Clock::new());
        let body = world.insert(Body::dynamic().mass(2.0)).unwrap();
        clock.advance(&mut world, MS * 3);
        world.body_mut(body).unwrap().apply_force([1000.0, 0.0]).unwrap();
        for elapsed in [length, 2, 100] {
            clock.advance(&mut world, MS * elapsed);
        }
        assert_near("the speed", world.body(body).unwrap().velocity().x, f64::from(length) / 2.0, 1e-4);
    }
}

#[test]
fn drawn_poses_move_evenly_about_the_centre_of_mass() {
    for (smoothing, lag) in [(Smoothing::Interpolate, 1.0 / 60.0), (Smoothing::Extrapolate, 0.0)] {
        let (mut world, mut clock) = (without_gravity(), Clock::new());
        let shape = Shape::circle(0.5).offset([2.0, 0.0]);
        let body = world.insert(Body::dynamic().velocity([3.0, 0.0]).spin(20.0).shape(shape)).unwrap();
        clock.set_smoothing(smoothing);
        clock.advance(&mut world, MS * 20);
        for frame in 1..50 {
            clock.advance(&mut world, MS * 7);
            let (pose, time) = (clock.pose(world.body(body).unwrap()), 0.02 + 0.007 * f64::from(frame) - lag);
            assert_near("the centre", pose.to_world([2.0, 0.0]).x, 2.0 + 3.0 * time, 1e-4);
            assert_near("the angle", pose.angle, 20.0 * time, 1e-4);
        }
    }
}

#[test]
fn a_teleport_is_not_interpolated() {
    let (mut world, mut clock) = (World::new(), Clock::new());
    let body = world.insert(Body::dynamic()).unwrap();
    clock.advance(&mut world, MS * 105);
    world.body_mut(body).unwrap().set_position([100.0, 0.0]).unwrap();
    assert_eq!(clock.pose(world.body(body).unwrap()), Pose::new([100.0, 0.0], 0.0));
    clock.advance(&mut world, MS * 15);
    assert_eq!(clock.pose(world.body(body).unwrap()).position.x, 100.0);
}

#[test]
fn drawing_only_what_moved_leaves_a_sleeper_at_its_true_pose() {
    for mut frame in frame_rates(3) {
        let (mut world, mut clock, mut drawn) = (floor(), Clock::new(), Pose::default());
        let body = world
            .insert(Body::dynamic().at([0.0, 1.0]).velocity([1.0, 0.0]).shape(Shape::rectangle(1.0, 1.0)))
            .unwrap();
        while world.step_count() < 120 {
            clock.advance(&mut world, frame());
            clock.moved(&world).for_each(|(_, pose)| drawn = pose);
        }
        assert_eq!((drawn, clock.moved(&world).count()), (world.body(body).unwrap().pose(), 0));
    }
}

fn stack(world: &mut World) -> Vec<BodyId> {
    let level = |level| Body::dynamic().at([0.0, 0.5 + f64::from(level)]).can_sleep(false);
    (0..10).map(|index| world.insert(level(index).shape(Shape::rectangle(1.0, 1.0))).unwrap()).collect()
}

#[test]
fn a_zero_step_changes_nothing() {
    let mut world = floor();
    let top = stack(&mut world)[9];
    run(&mut world, 5);
    world.body_mut(top).unwrap().apply_force([5.0, 0.0]).unwrap();
    let mut original = world.clone();
    world.step_by(Duration::ZERO).unwrap();
    assert!(matches!(world.step_by(Duration::MAX), Err(Error::OutOfRange { .. })));
    run(&mut world, 5);
    run(&mut original, 5);
    assert_eq!((world.hash(), world.step_count()), (original.hash(), original.step_count()));
}

#[test]
fn uneven_steps_keep_a_stack_and_a_chain_still() {
    let mut world = floor();
    let mut bodies = stack(&mut world);
    let mut above = world.insert(Body::fixed().at([10.0, 20.0])).unwrap();
    for link in 1..6 {
        let body = Body::dynamic().at([10.0, 20.0 - f64::from(link)]).can_sleep(false).shape(Shape::circle(0.3));
        let body = world.insert(body).unwrap();
        world.insert_joint(Joint::revolute(above, body).anchors([0.0, -0.5], [0.0, 0.5])).unwrap();
        bodies.push(body);
        above = body;
    }
    run(&mut world, 300);
    let (rest, mut next) = (world.clone(), random(5));
    for step in 0..1000 {
        let length = if step % 7 == 0 { Duration::from_nanos(1 << (step % 20)) } else { (MS * 50).mul_f64(next()) };
        world.step_by(length).unwrap();
        for &body in &bodies {
            let (now, then) = (world.body(body).unwrap(), rest.body(body).unwrap());
            assert_near("the drift", (now.position() - then.position()).length(), 0.0, 0.005);
            assert_near("the speed", now.velocity().length(), 0.0, 0.05);
        }
    }
}

#[test]
fn half_a_second_in_one_step_drops_nothing_through_the_floor() {
    let mut world = floor();
    let mut bodies = stack(&mut world);
    let fast = Body::dynamic().at([5.0, 3.0]).velocity([0.0, -80.0]).shape(Shape::circle(0.1).events(true));
    bodies.push(world.insert(fast).unwrap());
    world.step_by(MS * 500).unwrap();
    assert!(bodies.iter().all(|&body| world.body(body).unwrap().position().y > 0.09));
    assert_eq!((world.step_count(), world.events().contact_begins().len()), (1, 1));
}

#[test]
fn forces_and_targets_last_through_a_long_step() {
    let mut world = without_gravity();
    let (pushed, kinematic) = (world.insert(Body::dynamic()).unwrap(), world.insert(Body::kinematic()).unwrap());
    world.body_mut(pushed).unwrap().apply_force([6.0, 0.0]).unwrap();
    world.body_mut(kinematic).unwrap().set_target(Pose::new([2.0, 0.0], 1.0)).unwrap();
    world.step_by(MS * 500).unwrap();
    assert_near("the pushed speed", world.body(pushed).unwrap().velocity().x, 3.0, 1e-4);
    assert_near("the kinematic body's speed", world.body(kinematic).unwrap().velocity().x, 4.0, 1e-3);
    assert_eq!(world.body(kinematic).unwrap().pose(), Pose::new([2.0, 0.0], 1.0));
}

#[test]
fn a_long_step_reports_every_bounce_with_its_end() {
    let mut world = World::new();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(20.0, 1.0))).unwrap();
    world.insert(Body::dynamic().at([0.0, 1.75]).shape(Shape::circle(0.5).restitution(1.0).events(true))).unwrap();
    // The ball lands after half a second, and every second from then on.
    world.step_by(3000 * MS).unwrap();
    assert_eq!((world.events().contact_begins().len(), world.events().contact_ends().len()), (3, 3));
    world.validate().unwrap();
}

#[test]
fn a_failed_step_ends_the_frame_and_the_rest_is_not_lost() {
    let (mut world, mut clock) = (without_gravity(), Clock::new());
    let outcome = clock.try_advance(&mut world, MS * 90, |world| {
        world.step();
        if world.step_count() == 2 { Err("out of lives") } else { Ok(()) }
    });
    assert_eq!((outcome, world.step_count(), clock.events().len()), (Err("out of lives"), 2, 2));
    let next = clock.advance(&mut world, MS * 10);
    assert_eq!((next.steps, next.fraction, next.dropped), (4, 0.0, Duration::ZERO));
}
