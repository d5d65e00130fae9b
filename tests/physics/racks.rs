//! Racks and pinions.

use sweep2d::{Body, Joint, Motor, Vec2};

use super::builders::{ball, body, on_both_solvers, rect};
use crate::support::{assert_near, run};

#[test]
fn a_falling_rack_spins_its_pinion() {
    for (ratio, origin) in [(0.5, 0.0), (-2.0, 1e6)] {
        for mut world in on_both_solvers([0.0, -10.0]) {
            let frame = world.insert(Body::fixed().at([origin, origin]).angle(1.0)).unwrap();
            let pinion = world.insert(body(origin, origin, ball(0.5)).inertia(2.0).angle(7.0)).unwrap();
            let rack = world.insert(body(origin + 3.0, origin, rect(0.2, 2.0)).mass(3.0)).unwrap();
            world.insert_joint(Joint::revolute(frame, pinion)).unwrap();
            let teeth = world.insert_joint(Joint::rack(pinion, rack, [0.0, 2.0], ratio)).unwrap();
            run(&mut world, 120);
            let (ratio, rack) = (f64::from(ratio), world.body(rack).unwrap());
            let acceleration = 30.0 / (3.0 + 2.0 / (ratio * ratio));
            assert_near("its speed", rack.velocity().y, -2.0 * acceleration, 0.01);
            assert_near(
                "its travel",
                rack.position().y - origin,
                ratio * (world.body(pinion).unwrap().angle() - 7.0),
                1e-3,
            );
            assert_near("the force on it", world.joint(teeth).unwrap().force().y, 3.0 * (10.0 - acceleration), 0.05);
        }
    }
}

#[test]
fn a_motor_lifts_a_rack_if_its_torque_is_more_than_the_weight_times_the_ratio() {
    for (torque, lifts) in [(11.0, true), (9.0, false)] {
        for mut world in on_both_solvers([0.0, -10.0]) {
            let axis = Vec2::new(0.6, 0.8);
            let frame = world.insert(Body::fixed()).unwrap();
            let pinion = world.insert(body(0.0, 0.0, ball(0.5))).unwrap();
            let rack = world.insert(body(0.0, 0.0, rect(0.2, 2.0)).mass(2.5)).unwrap();
            world.insert_joint(Joint::revolute(frame, pinion).motor(Motor::new(1.0, torque))).unwrap();
            world.insert_joint(Joint::prismatic(frame, rack, axis)).unwrap();
            world.insert_joint(Joint::rack(pinion, rack, axis, 0.5)).unwrap();
            run(&mut world, 180);
            let speed = world.body(rack).unwrap().velocity().dot(axis);
            if lifts { assert_near("its speed", speed, 0.5, 0.005) } else { assert!(speed < -1.0) }
        }
    }
}

#[test]
fn a_racks_angle_is_the_pinions_when_their_anchors_are_level_wherever_they_stand() {
    for height in [0.0, 10.0, 1e5] {
        for (angle, kept, lead) in [(None, -0.5, 0.25), (Some(0.0), 0.0, 0.0), (Some(1.0), 1.0, -0.5)] {
            for mut world in on_both_solvers([0.0, 0.0]) {
                let pinion = world.insert(Body::fixed().at([0.0, height])).unwrap();
                let rack = world.insert(body(2.0, height + 0.25, rect(1.0, 1.0))).unwrap();
                let mut teeth = Joint::rack(pinion, rack, [0.0, 1.0], 0.5);
                teeth.angle = angle;
                let teeth = world.insert_joint(teeth).unwrap();
                assert_eq!(world.joint(teeth).unwrap().definition().angle, Some(kept));
                run(&mut world, 60);
                assert_near("its travel", world.joint(teeth).unwrap().travel(), lead, 1e-3);
            }
        }
    }
}
