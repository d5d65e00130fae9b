//! Cranes, welded beams, gears, pulleys, motors and vehicles hold under load, on default settings.

use std::f64::consts::PI;

use sweep2d::{Body, Joint, Motor, Spring, Vec2};

use super::builders::*;
use super::harness::*;
use super::machine_parts::*;

#[test]
fn a_light_chain_does_not_stretch_under_a_swinging_load() {
    let long = Crane { links: 30, pitch: 0.5, link_mass: 1.0, angle: PI / 2.0, load: disc(1.0, 10_000.0) };
    let small = Crane { links: 6, pitch: 0.08, link_mass: 0.01, angle: -1.2, load: slab(0.2, 0.1, 20.0) };
    for crane in [Crane { angle: PI / 4.0, ..Crane::tonne() }, long, small] {
        in_every_frame(|sim| {
            let load = crane.add(sim, 0.0, 0.0);
            let swing = sim.trajectory(load, 300);
            let reach = swing.iter().map(|sample| sample.distance_to(0.0, 0.0)).fold(0.0, f64::max);
            assert_near("reach", reach, crane.length(), 0.005 * crane.length());
            let far_side = swing.iter().map(|sample| -sample.x / swing[0].x).fold(0.0, f64::max);
            assert_near("swing to the far side", far_side, 1.0, 0.03);
        });
    }
}

#[test]
fn a_hoist_lifts_its_load_as_far_as_its_hook_rises() {
    for (links, pitch, mass, speed) in [(10, 0.3, 500.0, 0.5), (25, 0.1, 3000.0, 2.0)] {
        in_every_frame(|sim| {
            let crane = Crane { links, pitch, link_mass: 1.0, angle: 0.0, load: slab(1.0, 1.0, mass) };
            sim.add_ground(default_material);
            let hook = sim.add(Body::kinematic().at([0.0, crane.length() + 0.5]).velocity([0.0, speed]));
            let load = crane.hang_from(sim, hook);
            for _ in 0..120 {
                assert_near("drop", sim.run(1).sample(hook).y - sim.sample(load).y, crane.length(), 0.02);
            }
            assert_near("speed", sim.sample(load).velocity.y, speed.into(), 0.01);
        });
    }
}

#[test]
fn a_welded_beam_is_one_rigid_body() {
    let piece = slab(0.5, 0.1, 1.0);
    let loaded = [vec![piece.clone(); 4], vec![slab(0.5, 0.5, 500.0)]].concat();
    for (angle, pieces) in [(0.0, vec![piece.clone(); 10]), (PI / 2.0 - 0.1, vec![piece; 12]), (2.5, loaded)] {
        in_every_frame(|sim| {
            let (pieces, _) = add_beam(sim.without_sleep(), ([0.0; 2], angle), 0.5, pieces.clone(), Joint::weld);
            let tip = sim.trajectory(pieces[pieces.len() - 1], 180);
            tip.iter().for_each(|sample| assert_near("sag", sample.distance_to(tip[0].x, tip[0].y), 0.0, 0.005));
        });
    }
}

/// `Auto` lets the sweep have what it holds to within about a centimetre, and the weight is 1 m out.
#[test]
fn gears_lift_a_weight_in_ratio() {
    for (masses, ratio, motor, weight) in
        [(&[1.0; 3][..], 0.2, Motor::new(10.0, 100.0), 50.0), (&[0.5, 4.0], 0.1, Motor::new(-4.0, 600.0), 400.0)]
    {
        in_every_frame(|sim| {
            let gears = add_gearbox(sim, masses, ratio, motor, weight);
            let [first, last] = [gears[0], gears[gears.len() - 1]];
            let reduction = f64::from(-ratio).powi(gears.len() as i32 - 1);
            assert_near("motor's spin", sim.run(120).sample(first).spin, motor.speed.into(), 0.01);
            assert_near("arm's angle", sim.sample(last).angle, reduction * sim.sample(first).angle, 0.01);
        });
    }
}

/// The brake needs the weight's torque, times the turns that the weight makes for one of the brake's.
#[test]
fn a_brake_holds_a_weight_through_gears_only_if_it_is_strong_enough() {
    for (masses, ratio, weight) in [(&[1.0; 4][..], 1.0f32, 100.0), (&[9.0, 3.0, 1.0], 3.0, 20.0)] {
        for (strength, holds) in [(1.1, true), (0.9, false)] {
            in_every_frame(|sim| {
                let needed = 10.0 * weight * ratio.powi(masses.len() as i32 - 1);
                let gears = add_gearbox(sim, masses, ratio, Motor::new(0.0, strength * needed), weight);
                let angle = sim.run(120).sample(gears[gears.len() - 1]).angle;
                assert!(if holds { angle.abs() < 0.005 } else { angle < -0.4 }, "the arm is at {angle}");
            });
        }
    }
}

#[test]
fn a_body_thrown_up_on_a_pulley_flies_freely_and_is_then_caught() {
    for (light, heavy, ratio, speed) in [(1.0, 5.0, 1.0, 3.0), (2.0, 900.0, 2.0, 5.0)] {
        in_every_frame(|sim| {
            sim.add(fixed(1.0, -4.5, rect(1.0, 0.5)));
            let [light, heavy] = [(-1.0, light), (1.0, heavy)].map(|(x, m)| sim.add(body(x, -4.0, slab(0.5, 0.5, m))));
            let [left, right] = [-1.0, 1.0].map(|x| sim.world_point([x, 0.0]));
            sim.add_joint(Joint::pulley(light, heavy, left, right, ratio));
            sim.run(30).set_velocity(light, [0.0, speed]);
            let top = sim.trajectory(light, 150).iter().map(|sample| sample.y).fold(f64::MIN, f64::max);
            assert_near("rise", top + 4.0, f64::from(speed * speed) / 20.0, 0.03);
            sim.assert_rests_at(light, -4.0, 0.01);
        });
    }
}

#[test]
fn a_loaded_lift_that_is_driven_into_its_stop_stays_there() {
    for (axis, cargo, motor) in [([1.0, 1.0], 100.0, Motor::new(0.7, 1e4)), ([-0.2, 1.0], 30.0, Motor::new(1.5, 2e3))] {
        in_every_frame(|sim| {
            let rail = sim.without_sleep().add(Body::fixed());
            let lift = sim.add(body(0.0, 0.0, slab(2.0, 0.2, 10.0)));
            let cargo = sim.add(body(0.3, 0.6, slab(1.0, 1.0, cargo)));
            sim.add_linear_joint(Joint::prismatic(rail, lift, sim.local_vector(axis)).limits(0.0, 2.0).motor(motor));
            let stop = Vec2::from(axis) * 2.0 / Vec2::from(axis).length();
            for sample in sim.run(240).trajectory(lift, 60) {
                assert_near("distance from the stop", sample.distance_to(stop.x.into(), stop.y.into()), 0.0, 0.01);
            }
            sim.assert_rests_at(cargo, f64::from(stop.y) + 0.6, 0.02);
        });
    }
}

#[test]
fn a_motor_that_is_strong_enough_turns_a_loaded_boom_at_its_speed() {
    for (length, load, motor) in [(2.0, 100.0, Motor::new(0.5, 5000.0)), (12.0, 2000.0, Motor::new(0.1, 1e6))] {
        in_every_frame(|sim| {
            let post = sim.add(Body::fixed());
            let shapes =
                [slab(length, length / 20.0, 10.0).offset([length / 2.0, 0.0]), disc(0.2, load).offset([length, 0.0])];
            let boom = sim.add(Body::dynamic().shapes(shapes));
            sim.add_angular_joint(Joint::revolute(post, boom).motor(motor));
            let start = sim.run(60).sample(boom).angle;
            assert_near("turn in 3 s", sim.run(180).sample(boom).angle - start, 3.0 * f64::from(motor.speed), 0.005);
        });
    }
}

#[test]
fn an_arm_of_braked_hinges_holds_a_load_out() {
    for (count, load) in [(3, 200.0), (7, 20.0)] {
        in_every_frame(|sim| {
            let pieces = [vec![slab(1.0, 0.1, 2.0); count], vec![slab(1.0, 0.5, load)]].concat();
            let braked = |a, b| Joint::revolute(a, b).motor(Motor::new(0.0, 2e4));
            let (pieces, _) = add_beam(sim.without_sleep(), ([0.0; 2], 0.0), 1.0, pieces, braked);
            sim.run(180).assert_rests_at(pieces[count], 0.0, 0.005);
        });
    }
}

#[test]
fn a_truck_bears_its_cargo() {
    let cart = Car { mass: 60.0, wheel_mass: 3.0, radius: 0.25, ..Car::ORDINARY };
    for (car, cargo) in [(Car { mass: 1000.0, ..Car::ORDINARY }, 3000.0), (cart, 400.0)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let (chassis, height) = (car.add(sim), f64::from(car.radius) + 0.3);
            let cargo = sim.add(body(0.0, height + 0.7, slab(2.0, 1.0, cargo)));
            sim.run(300).assert_rests_at(chassis, height, 0.02);
            sim.assert_rests_at(cargo, height + 0.7, 0.02);
        });
    }
}

#[test]
fn a_fast_car_reaches_the_speed_of_its_wheels_rims() {
    let sprung = Car { mass: 300.0, radius: 0.5, suspension: Some(Spring::new(15.0, 0.7)), ..Car::ORDINARY };
    for (car, motor) in
        [(Car { radius: 0.3, ..Car::ORDINARY }, Motor::new(-150.0, 600.0)), (sprung, Motor::new(60.0, 300.0))]
    {
        in_every_frame(|sim| {
            sim.add(fixed(0.0, -0.5, rect(1200.0, 1.0).friction(1.0)));
            let chassis = Car { motor: Some(motor), ..car }.add(sim);
            let speed = f64::from(-motor.speed * car.radius);
            assert_near("speed", sim.run(780).sample(chassis).velocity.x, speed, 0.01 * speed.abs());
        });
    }
}

#[test]
fn a_braked_car_stays_on_a_slope() {
    let lorry = Car { mass: 12_000.0, wheel_mass: 40.0, radius: 0.6, ..Car::ORDINARY };
    for (car, degrees) in [(Car::ORDINARY, 20f32), (lorry, -30.0)] {
        in_every_frame(|sim| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            sim.without_sleep().set_gravity(-10.0 * sin, -10.0 * cos).add_ground(|floor| floor.friction(1.0));
            let chassis = Car { motor: Some(Motor::new(0.0, 6.0 * car.mass)), ..car }.add(sim);
            assert_near("roll", sim.run(600).sample(chassis).x, 0.0, 0.02);
        });
    }
}

/// With neither friction nor a spring in its hinges, a limb that hangs free may rightly swing for ever. The sweep's
/// softness damps it.
#[test]
fn fallen_ragdolls_come_to_rest() {
    let limp: fn(Joint) -> Joint = |hinge| hinge;
    for (finish, height) in [(limp, 0.5), (|hinge| hinge.motor(Motor::new(0.0, 0.002)), 3.0)] {
        in_every_frame_with(sweep2d::Solver::Auto, |sim| {
            let mut random = random(1);
            sim.add_ground(default_material);
            let parts: Vec<_> = (0..4).flat_map(|doll| add_ragdoll(sim, [6.0 * doll as f32, height], finish)).collect();
            parts.iter().for_each(|&part| sim.set_velocity(part, [random(1.0), 0.0]));
            sim.run(900);
            assert!(parts.iter().all(|&part| sim.sample(part).asleep));
        });
    }
}
