//! Ropes that wrap round corners, and the setters that reel a joint or weaken it.

use sweep2d::{Body, BodyId, Error, Filter, Joint, Motor, Position, Rope, RopeParts, World};

use super::builders::{ball, body, fixed, on_both_solvers, random, rect};
use crate::support::{assert_near, assert_same_state, reloaded, run};

/// Hangs 70 kg from the origin, which is on the underside of a ceiling. The ledge's near corner is at (-0.5, -3).
fn hang(world: &mut World, x: f64, y: f64) -> (BodyId, RopeParts) {
    let ledge = rect(6.0, 0.5).offset([-3.5, -2.75]);
    let rock = world.insert(fixed(0.0, 0.0, rect(20.0, 1.0).offset([0.0, 0.5])).shape(ledge)).unwrap();
    let player = world.insert(body(x, y, ball(0.3)).mass(70.0)).unwrap();
    (player, world.insert_rope(Rope::new(rock, player)).unwrap())
}

fn position(world: &World, id: BodyId) -> Position {
    world.body(id).unwrap().position()
}

#[test]
fn a_rope_wraps_round_a_corner_and_unwraps() {
    let mut world = World::new();
    let (player, rope) = hang(&mut world, 4.2, -5.6);
    let (corner, mut wrapped_steps, mut farthest) = (Position::new(-0.5, -3.0), 0, 0.0f64);
    for _ in 0..330 {
        world.step();
        let at = position(&world, player);
        if at.x < -2.0 {
            wrapped_steps += 1;
            // Its thickness and its straight links keep it a few centimetres off the corner.
            let path = (corner - Position::ORIGIN).length() + (at - corner).length();
            assert_near("the way round the corner", path, 6.97, 0.05);
        } else if wrapped_steps > 0 {
            farthest = farthest.max(at.x);
        }
        let is_in_ledge = |point: &Position| point.x < -0.5 && (-3.0..-2.5).contains(&point.y);
        assert!(!world.rope_points(&rope).unwrap().iter().any(is_in_ledge));
    }
    println!("it swings back to {farthest}");
    assert!(wrapped_steps > 30);
    assert_near("the end of its swing back", farthest, 4.2, 0.2);
}

#[test]
fn a_winch_hauls_its_load_in_and_lets_it_out_at_its_own_speed() {
    let mut world = World::new();
    let (player, rope) = hang(&mut world, 0.0, -10.0);
    let mut length = 10.0;
    // The speed changes by less than gravity, so the rope stays taut.
    for (acceleration, steps) in [(-4.0, 60), (0.0, 30), (4.0, 120), (0.0, 60), (-4.0, 60)] {
        let start = -world.body(player).unwrap().velocity().y;
        for step in 1..=steps {
            let speed = start + acceleration * step as f32 / 60.0;
            length = world.set_rope_length(&rope, length + speed / 60.0).unwrap();
            world.step();
            assert_near("the load's speed", -world.body(player).unwrap().velocity().y, speed.into(), 0.02);
            assert_near("its depth", -position(&world, player).y, length.into(), 0.005);
        }
        if acceleration == 0.0 {
            assert_near("the tension", world.joint(rope.hinges()[32]).unwrap().force().y, 700.0, 7.0);
        }
    }
    assert_near("its least length", world.set_rope_length(&rope, 0.0).unwrap(), 32.0 * 0.04, 1e-4);
}

#[test]
fn a_whirled_load_keeps_its_angular_momentum_while_it_is_reeled_in() {
    for dt in [1.0 / 60.0, 1.0 / 20.0, 1.0 / 240.0] {
        let [_, mut world] = on_both_solvers([0.0, 0.0]);
        let post = world.insert(Body::fixed()).unwrap();
        let load = world.insert(body(8.0, 0.0, ball(0.1)).mass(70.0).velocity([0.0, 4.0])).unwrap();
        let rope = world.insert_rope(Rope::new(post, load).mass(0.5)).unwrap();
        for step in 1..=(2.0f64 / dt).round() as u32 {
            world.set_rope_length(&rope, (8.0 - 2.0 * dt * f64::from(step)) as f32).unwrap();
            world.step_by(std::time::Duration::from_secs_f64(dt)).unwrap();
        }
        let (arm, velocity) = (position(&world, load) - Position::ORIGIN, world.body(load).unwrap().velocity());
        println!("angular momentum {} of 32, in steps of {dt:.4} s", arm.cross(velocity));
        assert_near("its radius", arm.length(), 4.0, 0.04);
        assert_near("its angular momentum", arm.cross(velocity), 32.0, 0.32);
    }
}

#[test]
fn a_taut_rope_goes_slack_when_its_load_is_thrown_at_the_hook() {
    for x in [0.0, 0.5] {
        let mut world = World::new();
        let (player, _) = hang(&mut world, x, -8.0);
        run(&mut world, 30);
        world.body_mut(player).unwrap().set_velocity([0.0, 5.0]).unwrap();
        run(&mut world, 28);
        // Thrown freely it would rise by 1.25 m. It has to lift or bend a rope of a twentieth of its mass.
        assert_near("its rise", position(&world, player).y + 8.0, 1.25, 0.3);
        run(&mut world, 240);
        assert_near("its distance", (position(&world, player) - Position::ORIGIN).length(), x.hypot(8.0), 0.02);
    }
}

#[test]
fn a_load_that_is_kicked_and_reeled_at_random_stays_on_its_rope() {
    for seed in 0..4 {
        let (mut world, mut random, mut speed) = (World::new(), random(seed), 0.0);
        let (player, rope) = hang(&mut world, 1.0, -6.0);
        for step in 0..600 {
            if step % 40 == 0 {
                speed = random(6.0);
                world.body_mut(player).unwrap().apply_impulse([random(200.0), 200.0 + random(200.0)]).unwrap();
            }
            let length = world.set_rope_length(&rope, world.rope_length(&rope).unwrap() + speed / 60.0).unwrap();
            world.step();
            // The leash allows one link of the 32 more, and the last link can lie either way.
            assert!((position(&world, player) - Position::ORIGIN).length() < length * 34.0 / 32.0, "seed {seed}");
        }
    }
}

#[test]
fn a_jump_in_length_does_not_fling_the_load() {
    let mut world = World::new();
    let (player, rope) = hang(&mut world, 0.0, -10.0);
    world.set_rope_length(&rope, 6.0).unwrap();
    for _ in 0..90 {
        world.step();
        assert!(position(&world, player).y < -5.9);
    }
    assert_near("its depth", -position(&world, player).y, 6.0, 0.02);
}

#[test]
fn reeling_drags_a_load_round_a_corner() {
    let mut world = World::new();
    let cliff = world.insert(fixed(-5.0, -10.0, rect(10.0, 20.0))).unwrap();
    let player = world.insert(body(3.0, 0.1, ball(0.3).friction(0.0)).mass(70.0).linear_damping(1.0)).unwrap();
    let rope = world.insert_rope(Rope::new(cliff, player).anchors([2.0, 10.05], [0.0, 0.0])).unwrap();
    run(&mut world, 240);
    assert_near("its depth", -position(&world, player).y, 3.0, 0.15);
    for step in 1..=120 {
        world.set_rope_length(&rope, 6.0 - step as f32 / 60.0).unwrap();
        world.step();
    }
    run(&mut world, 60);
    assert_near("its depth after reeling", -position(&world, player).y, 1.0, 0.15);
}

#[test]
fn a_reeled_rope_survives_rollback_and_snapshots() {
    let mut world = World::new();
    let (_, rope) = hang(&mut world, 4.2, -5.6);
    let reel = |world: &mut World| {
        for _ in 0..40 {
            world.set_rope_length(&rope, world.rope_length(&rope).unwrap() - 0.02).unwrap();
            world.step();
        }
    };
    reel(&mut world);
    let checkpoint = world.checkpoint();
    reel(&mut world);
    // The snapshot is taken before this change has been carried out.
    world.set_rope_length(&rope, 5.3).unwrap();
    let mut copy = reloaded(&world);
    assert!(world.remove_rope(&rope) && !world.remove_rope(&rope) && world.rope_length(&rope).is_err());
    assert_eq!((world.body_count(), world.joints().len()), (2, 0));
    world.restore(&checkpoint);
    reel(&mut world);
    world.set_rope_length(&rope, 5.3).unwrap();
    run(&mut world, 30);
    run(&mut copy, 30);
    assert_same_state(&world, &copy, 0);
}

#[test]
fn a_bad_rope_changes_nothing() {
    let mut world = World::new();
    let a = world.insert(Body::fixed().key(20)).unwrap();
    let b = world.insert(body(5.0, 0.0, ball(0.3))).unwrap();
    let (rope, before) = (Rope::new(a, b), world.clone());
    let bad = [
        Rope::new(a, a),
        rope.clone().links(0),
        rope.clone().links(200),
        rope.clone().radius(f32::NAN),
        rope.clone().mass(-1.0),
        rope.clone().friction(-1.0),
        rope.clone().filter(Filter::default()),
        rope.clone().key(0),
        rope.clone().key(u64::MAX),
        rope.anchors([5.0, 0.0], [0.0, 0.0]),
    ];
    for rope in bad {
        assert!(world.insert_rope(rope).is_err());
        assert_same_state(&world, &before, 0);
    }
}

#[test]
fn setting_a_length_keeps_a_rope_a_rope_and_a_rod_a_rod() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        let hook = world.insert(Body::fixed()).unwrap();
        let loads = [(); 3].map(|()| world.insert(Body::dynamic().at([0.0, -4.0])).unwrap());
        let winch = Joint::distance(hook, loads[2]).motor(Motor::new(0.0, 99.0));
        let joints = [Joint::rope(hook, loads[0], 4.0), Joint::distance(hook, loads[1]), winch];
        let [rope, rod, winch] = joints.map(|joint| world.insert_joint(joint).unwrap());
        run(&mut world, 60);
        assert!(matches!(world.joint_mut(winch).unwrap().set_length(3.0), Err(Error::NotApplicable { .. })));
        [rope, rod].into_iter().for_each(|joint| world.joint_mut(joint).unwrap().set_length(3.9).unwrap());
        run(&mut world, 120);
        for (joint, load, lifted) in [(rope, loads[0], true), (rod, loads[1], false)] {
            assert_near("its length", world.joint(joint).unwrap().travel(), 3.9, 0.002);
            world.body_mut(load).unwrap().set_velocity([0.0, 3.0]).unwrap();
            run(&mut world, 10);
            assert_eq!(world.joint(joint).unwrap().travel() < 3.8, lifted);
        }
    }
}

#[test]
fn a_sleeping_joint_breaks_when_it_is_made_weaker_than_its_load() {
    for by_torque in [false, true] {
        let mut world = World::new();
        let wall = world.insert(Body::fixed()).unwrap();
        let shelf = world.insert(body(0.0, 0.0, rect(2.0, 0.5).offset([1.0, 0.0]))).unwrap();
        let weld = world.insert_joint(Joint::weld(wall, shelf)).unwrap();
        for (limit, holds) in [(15.0, true), (9.0, false)] {
            run(&mut world, 90);
            let mut joint = world.joint_mut(weld).unwrap();
            if by_torque { joint.set_break_torque(Some(limit)) } else { joint.set_break_force(Some(limit)) }.unwrap();
            world.step();
            assert_eq!(world.joint(weld).is_ok(), holds);
        }
    }
}

#[test]
fn a_broken_rope_is_drawn_as_strands_until_it_is_removed() {
    for (broken, counts) in [(0, &[33][..]), (10, &[11, 23]), (32, &[33])] {
        let mut world = World::new();
        let (_, rope) = hang(&mut world, 0.0, -8.0);
        let mut points = world.rope_points(&rope).unwrap();
        world.remove_joint(rope.hinges()[broken]).unwrap();
        assert_eq!(world.rope_strands(&rope).iter().map(Vec::len).collect::<Vec<_>>(), counts);
        if counts.len() == 2 {
            points.insert(broken, points[broken]);
        }
        for (now, before) in world.rope_points(&rope).unwrap().into_iter().zip(points) {
            assert_near("a point's move", (now - before).length(), 0.0, 1e-5);
        }
        world.remove_rope(&rope);
        assert!(world.rope_points(&rope).is_err());
    }
}

#[test]
fn a_rope_with_a_sliced_link_is_two_strands_and_says_why_it_cannot_be_reeled() {
    let mut world = World::new();
    let (_, rope) = hang(&mut world, 0.0, -8.0);
    let y = position(&world, rope.links()[10]).y;
    world.slice(rope.links()[10], [-1.0, y], [1.0, y]).unwrap();
    assert_eq!(world.rope_strands(&rope).iter().map(Vec::len).collect::<Vec<_>>(), [11, 22]);
    let before = world.clone();
    let error = world.set_rope_length(&rope, 5.0).unwrap_err().to_string();
    assert!(error.contains("link has been cut"), "{error}");
    assert_same_state(&world, &before, 0);
}

#[test]
fn all_of_a_ropes_joints_follow_the_piece_of_the_holder_that_it_is_tied_to() {
    let mut world = World::new();
    let hook = world.insert(Body::fixed()).unwrap();
    let plank = world.insert(body(-1.5, -5.0, rect(4.0, 0.5))).unwrap();
    world.insert_rope(Rope::new(hook, plank).anchors([0.0, 0.0], [1.5, 0.0]).links(8)).unwrap();
    let count = world.body(plank).unwrap().joints().count();
    let pieces = world.slice(plank, [-0.5, -6.0], [-0.5, -4.5]).unwrap().pieces;
    assert_eq!(world.body(plank).unwrap().joints().count(), 0);
    assert_eq!((world.body(*pieces.last().unwrap()).unwrap().joints().count(), count), (9, 9));
}
