//! Springs that are given by their stiffness and viscosity.

use std::f64::consts::TAU;

use sweep2d::{Body, Error, Joint, Spring, World};

use super::builders::{ball, body, fixed, on_both_solvers, rect};
use crate::support::{assert_near, run};

#[test]
fn every_linear_spring_stretches_by_its_load_over_its_stiffness() {
    for (kind, mass) in (0..5).flat_map(|kind| [(kind, 2.0), (kind, 50.0)]) {
        for mut world in on_both_solvers([0.0, -10.0]) {
            let beam = world.insert(Body::fixed()).unwrap();
            let load = world.insert(body(0.0, -1.0, ball(0.5)).mass(mass).can_sleep(false)).unwrap();
            let joint = match kind {
                0 => Joint::distance(beam, load),
                1 => Joint::prismatic(beam, load, [0.0, 1.0]).anchors([0.3, -1.0], [0.3, 0.0]),
                2 => Joint::wheel(beam, load, [0.0, 1.0]).anchors([0.0, -1.0], [0.0, 0.0]),
                3 => Joint::drive(beam, load, 1e6, 1e6).anchors([0.0, -1.0], [0.0, 0.0]),
                _ => Joint::rack(beam, load, [0.0, 1.0], 0.5),
            };
            world.insert_joint(joint.spring(Spring::from_stiffness(1000.0, 200.0))).unwrap();
            run(&mut world, 400);
            let sag = f64::from(mass) / 100.0;
            assert_near(
                &format!("sag of kind {kind}"),
                -1.0 - world.body(load).unwrap().position().y,
                sag,
                0.005 * sag,
            );
        }
    }
}

#[test]
fn every_angular_spring_turns_by_its_torque_over_its_stiffness() {
    for kind in 0..4 {
        for mut world in on_both_solvers([0.0, 0.0]) {
            let post = world.insert(Body::fixed()).unwrap();
            let arm = world.insert(body(0.0, 0.0, rect(2.0, 0.2).offset([1.0, 0.0]))).unwrap();
            let joints = [
                Joint::revolute(post, arm),
                Joint::weld(post, arm),
                Joint::gear(post, arm, 2.0),
                Joint::drive(post, arm, 1e6, 1e6),
            ];
            world.insert_joint(joints[kind].clone().spring(Spring::from_stiffness(40.0, 8.0))).unwrap();
            for _ in 0..300 {
                world.body_mut(arm).unwrap().apply_torque(10.0).unwrap();
                world.step();
            }
            assert_near(&format!("angle of kind {kind}"), world.body(arm).unwrap().angle(), 0.25, 0.001);
        }
    }
}

#[test]
fn a_chassis_sags_by_its_own_weight_whatever_its_wheels_weigh() {
    for mass in [50.0, 5000.0] {
        for mut world in on_both_solvers([0.0, -10.0]).into_iter().chain([World::new()]) {
            world.insert(fixed(0.0, -0.5, rect(20.0, 1.0))).unwrap();
            let chassis = world.insert(body(0.0, 1.5, rect(3.0, 0.5)).mass(mass).can_sleep(false)).unwrap();
            let axles = [-1.0, 1.0].map(|x: f32| {
                let tyre = world.insert(body(x.into(), 0.4, ball(0.4)).mass(20.0)).unwrap();
                let axle = Joint::wheel(chassis, tyre, [0.0, 1.0]).anchors([x, -1.1], [0.0, 0.0]);
                world.insert_joint(axle.spring(Spring::from_stiffness(50.0 * mass, 5.0 * mass))).unwrap()
            });
            run(&mut world, 400);
            assert_near("its sag", world.joint(axles[0]).unwrap().travel(), 0.1, 0.001);
        }
    }
}

#[test]
fn a_mass_rings_at_the_root_of_stiffness_over_mass_and_a_damper_slows_it() {
    for mut world in on_both_solvers([0.0, 0.0]) {
        let post = world.insert(Body::fixed()).unwrap();
        let springs =
            [(0.0, Spring::from_stiffness(3.0 * (TAU * TAU) as f32, 0.0)), (5.0, Spring::from_stiffness(0.0, 1.5))];
        let [rung, damped] = springs.map(|(y, spring)| {
            let id = world.insert(body(0.0, y, ball(0.5)).mass(3.0).velocity([2.0, 0.0])).unwrap();
            let slide = Joint::prismatic(post, id, [1.0, 0.0]).anchors([0.0, y as f32], [0.0, 0.0]);
            world.insert_joint(slide.spring(spring)).unwrap();
            id
        });
        run(&mut world, 135);
        assert_near("its swing after 2.25 periods", world.body(rung).unwrap().position().x, 2.0 / TAU, 0.003);
        assert_near("the damped speed", world.body(damped).unwrap().velocity().x, 2.0 * (-1.125f64).exp(), 0.005);
    }
}

#[test]
fn a_spring_that_is_too_stiff_for_the_fast_solver_gets_the_exact_one() {
    let mut world = World::new();
    let beam = world.insert(Body::fixed()).unwrap();
    let load = world.insert(body(0.0, -1.0, ball(0.5)).mass(0.01)).unwrap();
    world.insert_joint(Joint::distance(beam, load).spring(Spring::from_stiffness(1e4, 0.0))).unwrap();
    for _ in 0..60 {
        world.body_mut(load).unwrap().apply_force([0.0, -99.9]).unwrap();
        world.step();
    }
    assert_near("its place", world.body(load).unwrap().position().y, -1.01, 1e-4);
}

#[test]
fn a_spring_cannot_be_given_in_both_ways() {
    let mut world = World::new();
    let [a, b] = [Body::fixed(), Body::dynamic()].map(|body| world.insert(body).unwrap());
    let mut spring = Spring::new(1.0, 1.0);
    spring.stiffness = 1.0;
    assert!(matches!(world.insert_joint(Joint::weld(a, b).spring(spring)), Err(Error::NotApplicable { .. })));
    let negative = Spring::from_stiffness(1.0, -1.0);
    assert!(matches!(world.insert_joint(Joint::weld(a, b).spring(negative)), Err(Error::OutOfRange { .. })));
}
