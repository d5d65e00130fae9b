//! Each machine does its job as a rigid one would, and the castle stands until it is hit.

use std::f64::consts::{PI, TAU};

use sweep2d_scenes::{JointKind, Point, Run, Scene, builtin};

fn at(run: &Run, name: &str) -> Point {
    world_point(run, name, [0.0; 2])
}

fn angle(run: &Run, name: &str) -> f64 {
    run.body(name).unwrap().angle()
}

fn world_point(run: &Run, name: &str, [x, y]: Point) -> Point {
    let body = run.body(name).unwrap();
    let (origin, (sin, cos)) = (body.position(), body.angle().sin_cos());
    [origin.x + cos * x - sin * y, origin.y + sin * x + cos * y]
}

fn distance(a: Point, b: Point) -> f64 {
    (a[0] - b[0]).hypot(a[1] - b[1])
}

#[track_caller]
fn assert_near(got: f64, want: f64, within: f64) {
    assert!((got - want).abs() <= within, "{got} is not within {within} of {want}");
}

/// Runs a scene to its end, with no warnings, and calls `check` after each step with the count of steps.
///
/// No pin or weld between two of the bodies that `is_rigid` accepts may ever open by 2.5 mm, which is 1% of the shortest
/// link in any of the machines.
fn play(scene: &Scene, is_rigid: fn(&str) -> bool, mut check: impl FnMut(&Run, u64)) -> Run {
    let mut run = Run::new(scene).unwrap();
    for step in 1..=scene.steps {
        run.step().unwrap();
        assert!(run.world().warnings().is_empty(), "step {step}");
        for joint in scene.joints.iter().filter(|joint| is_rigid(&joint.a) && is_rigid(&joint.b)) {
            if matches!(joint.kind, JointKind::Revolute { .. } | JointKind::Weld { .. }) {
                let gap =
                    distance(world_point(&run, &joint.a, joint.anchor_a), world_point(&run, &joint.b, joint.anchor_b));
                assert!(gap < 0.0025, "{} is {gap} from {} at step {step}", joint.b, joint.a);
            }
        }
        check(&run, step);
    }
    run
}

#[test]
fn the_crane_stays_stiff_while_its_load_sweeps_the_pile_away() {
    let stays_stiff = |run: &Run, step| {
        assert_near(at(run, "jib8")[1], 12.4, 0.01);
        // From the trolley's centre to the ball's.
        assert!(distance(at(run, "trolley"), at(run, "ball")) < 10.05 + 0.01, "step {step}");
        // The crane has 36 bodies, and the pile is left to the fast solver.
        assert!(step > 420 || run.world().stats().exact_bodies == 36, "step {step}");
    };
    let run = play(&builtin::crane(), |_| true, stays_stiff);
    assert_near(at(&run, "trolley")[0], 2.5 + 2.0 * 7.0, 0.1);
    // The pile stood 8 m tall over x = 10, and the ball has passed there less than 2 m above the ground.
    assert!(at(&run, "ball")[0] > 13.0);
    for [x, y] in (0..210).map(|i| at(&run, &format!("crate{i}"))) {
        assert!(y > 0.19 && (x > 12.0 || y < 3.0), "a crate is at {x}, {y}");
    }
}

#[test]
fn the_tracked_vehicle_crosses_its_bumps_as_far_as_its_sprocket_winds() {
    let mut highest = 0.0f64;
    let run =
        play(&builtin::tracks(), |name| name.starts_with("link"), |run, _| highest = highest.max(at(run, "hull")[1]));
    assert!(highest > 0.53 + 0.8, "it climbs the ramp of 0.9 m");
    // Twelve links go round the sprocket. The bumps make the road about 3% longer than the ground that it covers.
    let wound = -angle(&run, "sprocket") / TAU * 12.0 * 0.25;
    assert_near(wound, 4.0 * 13.0 / TAU * 3.0, 1.0);
    assert_near(at(&run, "hull")[0], wound / 1.03, 0.04 * wound);
    assert_near(angle(&run, "hull"), 0.0, 0.05);
    // The track is still round every wheel: it winds once about each.
    for wheel in ["sprocket", "idler", "wheel0", "wheel1", "wheel2"].map(|name| at(&run, name)) {
        let bearing = |i: u32| {
            let pin = at(&run, &format!("link{}", i % 40));
            (pin[1] - wheel[1]).atan2(pin[0] - wheel[0])
        };
        assert_near((0..40).map(|i| (bearing(i + 1) - bearing(i) + PI).rem_euclid(TAU) - PI).sum(), TAU, 1e-6);
    }
}

#[test]
fn the_walker_strides_level_and_lifts_every_foot() {
    let mut lifts = [0.0f64; 6];
    let strides = |run: &Run, step| {
        // The motor starts at full speed, so the walker rears up on a hind foot before it finds its gait.
        if step < 60 {
            return;
        }
        assert_near(at(run, "chassis")[1], 1.85, 0.04);
        assert_near(angle(run, "chassis"), 0.0, 0.05);
        for (leg, lift) in lifts.iter_mut().enumerate() {
            *lift = lift.max(at(run, &format!("foot{leg}"))[1] - 0.03);
        }
    };
    let run = play(&builtin::walker(), |_| true, strides);
    // Jansen's foot rises by 22.5 of his units, which are 2 cm here.
    lifts.into_iter().for_each(|lift| assert_near(lift, 0.45, 0.04));
    let turns = -angle(&run, "crank") / TAU;
    assert_near(turns, 6.0, 0.05);
    // Its stride of 68 units takes about half a turn, and other feet carry it through the other half.
    assert_near(at(&run, "chassis")[0] / turns, 2.0 * 68.0 * 0.02, 0.25);
}

#[test]
fn the_gearbox_lifts_its_load_as_far_as_its_drum_turns_and_holds_it() {
    let mut stopped_at = 0.0;
    let keeps_its_ratio = |run: &Run, step| {
        assert_near(angle(run, "shaft3"), -angle(run, "shaft0") / 27.0, 1e-3);
        // The chain's middle lies 0.85 m from the axle.
        assert_near(at(run, "load")[1], 0.5 + 0.85 * angle(run, "shaft3"), 0.05);
        if step == 390 {
            stopped_at = at(run, "load")[1];
        }
    };
    let run = play(&builtin::gearbox(), |_| true, keeps_its_ratio);
    // The motor reaches 20 radians a second within the first of its six seconds.
    assert_near(-angle(&run, "shaft0"), 20.0 * 5.75, 5.0);
    assert_near(at(&run, "load")[1], stopped_at, 0.005);
}

#[test]
fn the_castle_stands_awake_until_it_is_shot_down() {
    let stands = |run: &Run, step| {
        for (roof, x, y) in [("roof0", -8.0, 13.5), ("roof1", 0.0, 24.0), ("roof2", 8.0, 13.5)] {
            assert!(step > 300 || distance(at(run, roof), [x, y]) < 0.01 * y, "{roof} at step {step}");
        }
    };
    let run = play(&builtin::castle().sleep(false), |_| true, stands);
    assert!(at(&run, "roof1")[1] < 12.0);
    assert!(at(&run, "shot")[1] > 0.0, "the shot has rolled off the ground");
}
