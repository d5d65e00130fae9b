//! Grabs, which drag a point of a body towards a target as a mouse joint does.

use std::time::Duration;

use sweep2d::{Body, BodyId, Clock, Error, Position, Replay, Settings, Shape, Snapshot, World};

use crate::support::{assert_near, run};

fn single_box(size: f32, density: f32) -> (World, BodyId) {
    let mut world = World::new();
    let body = world.insert(Body::dynamic().shape(Shape::rectangle(size, size).density(density))).unwrap();
    (world, body)
}

#[test]
fn the_held_point_reaches_its_target_and_the_body_hangs_below_it() {
    for (size, density) in [(0.01, 1.0), (0.1, 1.0), (1.0, 1.0), (1.0, 1e4), (6.0, 0.01)] {
        let (mut world, body) = single_box(size, density);
        let (corner, target) = ([0.45 * size, -0.4 * size], Position::new(8.0, 3.0));
        world.grab(body, corner).unwrap();
        world.drag(body, target).unwrap();
        run(&mut world, 40);
        assert_near(
            "the early error",
            (world.body(body).unwrap().pose().to_world(corner) - target).length(),
            0.0,
            0.05,
        );
        run(&mut world, 900);
        let body = world.body(body).unwrap();
        assert_near("the error", (body.pose().to_world(corner) - target).length(), 0.0, 0.002);
        assert_near("the centre", body.position().x, 8.0, 0.02 * f64::from(size));
        assert!(body.position().y < 3.0 && !body.is_asleep());
    }
}

#[test]
fn a_released_body_keeps_its_momentum() {
    let (mut world, body) = single_box(1.0, 1.0);
    world.grab(body, [0.0, 0.0]).unwrap();
    for step in 1..=60 {
        world.drag(body, [f64::from(step) * 0.1, 0.0]).unwrap();
        world.step();
    }
    assert!(world.release(body));
    run(&mut world, 30);
    assert_near("the throw", world.body(body).unwrap().velocity().x, 6.0, 0.01);
    assert_near("the fall", world.body(body).unwrap().velocity().y, -5.0, 0.01);
}

#[test]
fn a_grab_uses_no_more_than_its_force() {
    let (mut world, body) = single_box(1.0, 2.0);
    world.grab(body, [0.0, 0.0]).unwrap();
    world.set_grab_force(body, Some(8.0)).unwrap();
    world.drag(body, [0.0, 100.0]).unwrap();
    run(&mut world, 60);
    assert_near("the speed", world.body(body).unwrap().velocity().y, 8.0 / 2.0 - 10.0, 1e-3);
}

#[test]
fn nothing_is_pulled_or_pushed_through_a_thin_wall() {
    let walls = [Shape::segment([0.0, -500.0], [0.0, 500.0]), Shape::rectangle(0.02, 1000.0)];
    for (wall, size, force) in walls.iter().flat_map(|wall| {
        [(0.1, None), (1.0, None), (0.1, Some(1e9)), (1.0, Some(1e9))].map(|(size, force)| (wall, size, force))
    }) {
        for other_density in [None, Some(1.0), Some(0.01)] {
            let mut world = World::with_settings(Settings::default().gravity([0.0, 0.0])).unwrap();
            world.insert(Body::fixed().shape(wall.clone())).unwrap();
            let block =
                |x: f64, density| Body::dynamic().at([x, 0.0]).shape(Shape::rectangle(size, size).density(density));
            let held = world.insert(block(-5.0, 1.0)).unwrap();
            let other = other_density.map(|density| world.insert(block(-0.6 * f64::from(size), density)).unwrap());
            world.grab(held, [-5.0, 0.0]).unwrap();
            world.set_grab_force(held, force).unwrap();
            for step in 0..300 {
                world.drag(held, [50.0, if step < 150 { 0.0 } else { f64::from(step % 20 - 10) }]).unwrap();
                world.step();
                for body in [Some(held), other].into_iter().flatten() {
                    let x = world.body(body).unwrap().position().x;
                    assert!(
                        x < 0.0,
                        "{body:?} is at {x} at step {step}: size {size}, force {force:?}, other {other_density:?}"
                    );
                }
            }
        }
    }
}

#[test]
fn any_code_can_end_a_grab() {
    let ends: [fn(&mut World, BodyId); 4] = [
        |world, body| assert!(world.release(body)),
        |world, body| world.remove(body).unwrap(),
        |world, body| world.body_mut(body).unwrap().set_frozen(true).unwrap(),
        |world, body| world.body_mut(body).unwrap().set_enabled(false).unwrap(),
    ];
    for end in ends {
        let (mut world, body) = single_box(1.0, 1.0);
        world.grab(body, [0.0, 0.0]).unwrap();
        end(&mut world, body);
        world.step();
        assert_eq!(world.drag(body, [1.0, 0.0]), Err(Error::NotGrabbed(body)));
        assert!(!world.release(body) && world.grabs().len() == 0);
    }
}

#[test]
fn rollback_undoes_a_grab_and_a_release() {
    let (mut world, body) = single_box(1.0, 1.0);
    let free = world.checkpoint();
    world.grab(body, [0.3, 0.3]).unwrap();
    let held = world.checkpoint();
    run(&mut world, 20);
    let hash = world.hash();
    world.release(body);
    world.restore(&held);
    run(&mut world, 20);
    assert_eq!(world.hash(), hash);
    world.restore(&free);
    assert_eq!(world.grab_of(body), None);
}

#[test]
fn a_bad_grab_is_refused_and_changes_nothing() {
    let (mut world, body) = single_box(1.0, 1.0);
    let wall = world.insert(Body::fixed()).unwrap();
    assert!(matches!(world.grab(wall, [0.0, 0.0]), Err(Error::NotApplicable { .. })));
    world.grab(body, [0.1, 0.0]).unwrap();
    let grab = world.grab_of(body);
    assert!(world.grab(body, [f64::NAN, 0.0]).is_err() && world.drag(body, [0.0, f64::INFINITY]).is_err());
    assert!(world.set_grab_force(body, Some(-1.0)).is_err());
    assert_eq!(world.grab_of(body), grab);
}

#[test]
fn snapshots_and_recordings_hold_grabs_and_uneven_steps() {
    let (mut world, body) = single_box(1.0, 1.0);
    world.start_recording();
    world.grab(body, [0.3, 0.3]).unwrap();
    world.drag(body, [4.0, 1.0]).unwrap();
    let mut loaded = Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap().into_world();
    for world in [&mut world, &mut loaded] {
        for nanoseconds in [1, 5_000_000, 1_500_000_000] {
            world.step_by(Duration::from_nanos(nanoseconds)).unwrap();
        }
    }
    assert_eq!(world.hash(), loaded.hash());
    world.release(body);
    world.body_mut(body).unwrap().apply_force([3.0, 0.0]).unwrap();
    Clock::new().advance(&mut world, Duration::from_millis(40));
    let mut replay = Replay::from_bytes(world.stop_recording().unwrap()).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(replay.world().hash(), world.hash());
}
