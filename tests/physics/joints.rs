//! Every kind of joint, with its limits, motor and spring.

use std::f64::consts::{PI, TAU};

use sweep2d::{Body, BodyId, Joint, Motor, Spring};

use super::builders::*;
use super::harness::*;

/// A fixed base and a disc of mass 1 and inertia 1/8 at the origin, with no gravity.
fn disc(sim: &mut Sim) -> (BodyId, BodyId) {
    (sim.without_gravity().add(Body::fixed()), sim.add(body(0.0, 0.0, ball(0.5).density(4.0 / PI as f32))))
}

/// A fixed hook at the origin, and a box of this mass.
fn weight(sim: &mut Sim, x: f64, y: f64, mass: f32) -> (BodyId, BodyId) {
    (sim.without_sleep().add(Body::fixed()), sim.add(body(x, y, rect(0.5, 0.5).density(4.0 * mass))))
}

#[test]
fn limits_hold_beyond_half_a_turn() {
    for (low, high, speed) in [(0.0, 1.5 * PI, 2.0), (-3.0 * TAU, 2.0 * TAU, 20.0), (-4.0, -3.5, 2.0)] {
        in_every_frame(|sim| {
            let (base, disc) = disc(sim);
            let axle = sim.add_angular_joint(
                Joint::revolute(base, disc).limits(low as f32, high as f32).motor(Motor::new(speed, 10.0)),
            );
            assert_near("upper stop", sim.run(240).sample(disc).angle, high, 0.02);
            sim.world.joint_mut(axle).unwrap().set_motor_speed(-speed * sim.frame.handedness).unwrap();
            assert_near("lower stop", sim.run(240).sample(disc).angle, low, 0.02);
        });
    }
}

#[test]
fn a_spring_reaches_its_target() {
    for target in [135f32.to_radians(), -10.0] {
        in_every_frame(|sim| {
            let (base, disc) = disc(sim);
            sim.add_angular_joint(Joint::revolute(base, disc).spring(Spring::new(2.0, 1.0).target(target)));
            assert_near("angle", sim.run(180).sample(disc).angle, target.into(), 0.02);
        });
    }
    in_every_frame(|sim| {
        let (base, disc) = disc(sim);
        sim.add_linear_joint(
            Joint::prismatic(base, disc, sim.local_vector([3.0, 4.0])).spring(Spring::new(2.0, 1.0).target(5.0)),
        );
        assert_near("distance off", sim.run(180).sample(disc).distance_to(3.0, 4.0), 0.0, 0.01);
    });
}

#[test]
fn an_undamped_spring_swings_at_its_frequency_and_keeps_swinging() {
    for arm in [0.0, 2.0] {
        in_every_frame(|sim| {
            let base = sim.without_gravity().without_sleep().add(Body::fixed());
            let bob = sim.add(body(0.0, 0.0, ball(0.1).offset([arm, 0.0])).angle(0.2));
            sim.add_angular_joint(Joint::revolute(base, bob).spring(Spring::new(1.0, 0.0)));
            assert_near("angle after five periods", sim.run(300).sample(bob).angle, 0.2, 0.005);
            assert_near("angle a quarter on", sim.run(15).sample(bob).angle, 0.0, 0.01);
        });
    }
}

#[test]
fn a_motor_gives_no_more_than_its_torque_or_force() {
    in_every_frame(|sim| {
        let (base, wheel) = disc(sim);
        sim.add_angular_joint(Joint::revolute(base, wheel).motor(Motor::new(10.0, 0.25)));
        assert_near("spin", sim.run(60).sample(wheel).spin, 2.0, 0.02);
        sim.world.remove(wheel).unwrap();

        let bob = sim.add(body(0.0, 0.0, ball(0.1).offset([1.0, 0.0]).density(100.0 / PI as f32)));
        sim.add_angular_joint(Joint::revolute(base, bob).motor(Motor::new(-10.0, 1.005)));
        assert_near("spin of a weight on an arm", sim.run(60).sample(bob).spin, -1.0, 0.01);
        sim.world.remove(bob).unwrap();

        let (base, slider) = disc(sim);
        sim.add_linear_joint(Joint::prismatic(base, slider, sim.local_vector([1.0, 0.0])).motor(Motor::new(10.0, 3.0)));
        assert_near("speed", sim.run(60).sample(slider).velocity.x, 3.0, 0.02);
    });
}

#[test]
fn pendulums_keep_their_pivots_and_their_period() {
    for (count, arm, radius) in [(9, 1.0, 0.1), (1, 0.25, 0.02), (20, 2.0, 0.5)] {
        in_every_frame(|sim| {
            let beam = sim.without_sleep().add(Body::fixed());
            let hang = |index: u8| {
                let bob =
                    sim.add(body(5.0 * f64::from(index), 0.0, ball(radius).offset([arm, 0.0])).angle(0.1 - PI / 2.0));
                sim.add_joint(Joint::revolute(beam, bob).anchors([5.0 * f32::from(index), 0.0], [0.0, 0.0]));
                bob
            };
            let bobs: Vec<_> = (0..count).map(hang).collect();
            let period = TAU * f64::from((arm + radius * radius / (2.0 * arm)) / 10.0).sqrt() * (1.0 + 0.01 / 16.0);
            for _ in 0..(300.0 * period).round() as u32 {
                sim.run(1);
                (0..).zip(&bobs).for_each(|(index, &bob)| {
                    assert_near("pivot gap", sim.sample(bob).distance_to(5.0 * f64::from(index), 0.0), 0.0, 0.005)
                });
            }
            bobs.iter()
                .for_each(|&bob| assert_near("angle after five periods", sim.sample(bob).angle, 0.1 - PI / 2.0, 0.005));
        });
    }
}

#[test]
fn a_spring_sags_by_gravity_over_omega_squared_whatever_it_carries() {
    for (mass, omega, wheel) in [(0.01, 10.0, false), (5000.0, 5.0, false), (1.0, 8.0, true)] {
        in_every_frame(|sim| {
            let (hook, id) = weight(sim, 0.0, -3.0, mass);
            let spring = Spring::new(omega / TAU as f32, 1.0);
            sim.add_linear_joint(if wheel {
                Joint::wheel(hook, id, sim.local_vector([0.0, -1.0])).spring(spring.target(1.0))
            } else {
                Joint::distance(hook, id).length(1.0).spring(spring)
            });
            assert_near("y", sim.run(180).sample(id).y, f64::from(-1.0 - 10.0 / (omega * omega)), 0.005);
        });
    }
}

#[test]
fn a_rope_goes_slack_and_a_rod_does_not() {
    in_every_frame(|sim| {
        let (hook, roped) = weight(sim, 0.0, 1.0, 1.0);
        sim.add_linear_joint(Joint::rope(hook, roped, 2.0));
        let rodded = sim.add(body(5.0, 0.0, ball(0.1)));
        sim.add_joint(Joint::distance(hook, rodded));
        assert_near("free fall through the hook", sim.run(36).sample(roped).velocity.y, -6.0, 0.01);
        sim.trajectory(rodded, 200)
            .iter()
            .for_each(|sample| assert_near("rod", sample.distance_to(0.0, 0.0), 5.0, 0.002));
        sim.assert_rests_at(roped, -2.0, 0.002);
    });
}

#[test]
fn a_weld_holds_a_weight_out_and_reports_its_load() {
    in_every_frame(|sim| {
        let (wall, id) = weight(sim, 3.0, 0.0, 2.0);
        let weld = sim.add_joint(Joint::weld(wall, id).anchors([0.0, 0.0], [-3.0, 0.0]));
        sim.run(120).assert_rests_at(id, 0.0, 0.002);
        let joint = sim.world.joint(weld).unwrap();
        let ReferenceFrame { scale, handedness, .. } = sim.frame;
        assert_near("force", sim.test_vector(joint.force()).y, 20.0, 0.05);
        assert_near("torque", joint.torque() * handedness / (scale * scale), 60.0, 0.2);
    });
}

#[test]
fn a_slider_runs_down_its_axis_without_turning_and_stops_at_its_limit() {
    in_every_frame(|sim| {
        let (rail, id) = weight(sim, 0.0, -2.0, 1.0);
        let slider = sim.add_linear_joint(
            Joint::prismatic(rail, id, sim.local_vector([4.0, -3.0])).anchors([0.0, 0.0], [0.0, 2.0]).limits(-1.0, 5.0),
        );
        assert_near("speed", sim.run(60).sample(id).velocity.length(), 6.0, 0.01);
        assert_near("distance off", sim.run(120).sample(id).distance_to(4.0, -5.0), 0.0, 0.003);
        assert_near("angle", sim.sample(id).angle, 0.0, 0.002);
        assert_near("force", sim.test_vector(sim.world.joint(slider).unwrap().force()).y, 10.0, 0.05);
        assert_near("travel", sim.world.joint(slider).unwrap().travel() / sim.frame.scale, 5.0, 0.003);
    });
}

#[test]
fn a_car_drives_at_the_speed_of_its_wheels() {
    in_every_frame(|sim| {
        sim.add_ground(default_material);
        let car = sim.add(body(0.0, 1.0, rect(3.0, 0.5)));
        for x in [-1.0, 1.0] {
            let wheel = sim.add(body(x.into(), 0.4, ball(0.4)));
            let axle = Joint::wheel(car, wheel, sim.local_vector([0.0, 1.0])).anchors([x, -0.6], [0.0, 0.0]);
            let axle = sim.add_linear_joint(axle.spring(Spring::new(5.0, 0.7)).limits(-0.2, 0.2));
            // A wheel joint's limits and spring act on a length, but its motor acts on an angle.
            let motor = sim.angular_motor(Motor::new(-10.0, 2.0));
            sim.world.joint_mut(axle).unwrap().set_motor(Some(motor)).unwrap();
        }
        assert_near("speed", sim.run(300).sample(car).velocity.x, 4.0, 0.02);
    });
}

#[test]
fn gears_turn_in_ratio_and_share_their_inertia() {
    in_every_frame(|sim| {
        let (base, first) = disc(sim);
        let second = sim.add(body(2.0, 0.0, ball(0.5).density(4.0 / PI as f32)));
        sim.add_angular_joint(Joint::revolute(base, first).motor(Motor::new(100.0, 1.25)));
        sim.add_joint(Joint::revolute(base, second).anchors([2.0, 0.0], [0.0, 0.0]));
        sim.add_joint(Joint::gear(first, second, 3.0));
        assert_near("spin", sim.run(300).sample(first).spin, 5.0, 0.02);
        assert_near("angle", sim.sample(second).angle, -3.0 * sim.sample(first).angle, 0.01);
    });
}

#[test]
fn a_pulley_is_an_atwood_machine() {
    for (ratio, acceleration) in [(1.0, -5.0), (2.0, -100.0 / 13.0)] {
        in_every_frame(|sim| {
            let ((_, heavy), (_, light)) = (weight(sim, -1.0, -10.0, 3.0), weight(sim, 1.0, -10.0, 1.0));
            sim.add_joint(Joint::pulley(
                heavy,
                light,
                sim.world_point([-1.0, 0.0]),
                sim.world_point([1.0, 0.0]),
                ratio,
            ));
            assert_near("speed", sim.run(60).sample(heavy).velocity.y, acceleration, 0.02);
            assert_near("other speed", sim.sample(light).velocity.y, -acceleration / f64::from(ratio), 0.02);
        });
    }
}

#[test]
fn a_motor_joint_drives_to_a_velocity_or_a_pose_with_capped_force() {
    in_every_frame(|sim| {
        let (base, id) = disc(sim);
        let ReferenceFrame { scale, handedness, .. } = sim.frame;
        let velocity = sim.world_vector([6.0, 8.0]);
        let drive = sim.add_joint(Joint::drive_at(base, id, velocity, handedness, 5.0 * scale, 10.0 * scale * scale));
        assert_near("speed while capped", sim.run(60).sample(id).velocity.length(), 5.0, 0.01);
        assert_near("speed", sim.run(120).sample(id).velocity.y, 8.0, 0.01);
        assert_near("spin", sim.sample(id).spin, 1.0, 0.01);
        let slower = sim.world_vector([3.0, 4.0]);
        sim.world.joint_mut(drive).unwrap().set_drive(slower, 0.0).unwrap();
        assert_near("new speed", sim.run(90).sample(id).velocity.y, 4.0, 0.01);
        assert_near("new spin", sim.sample(id).spin, 0.0, 0.01);
        sim.world.remove_joint(drive).unwrap();
        sim.add_angular_joint(
            Joint::drive(base, id, 500.0 * scale, 50.0 * scale * scale)
                .anchors([1.0, 2.0], [0.0, 0.0])
                .angle(-4.0)
                .spring(Spring::new(1.0, 1.0)),
        );
        assert_near("distance off", sim.run(300).sample(id).distance_to(1.0, 2.0), 0.0, 0.01);
        assert_near("angle", sim.sample(id).angle, -4.0, 0.02);
    });
}

#[test]
fn a_joint_breaks_only_above_its_strength() {
    for (strength, breaks) in [(0.9, true), (1.2, false)] {
        for by_torque in [false, true] {
            in_every_frame(|sim| {
                let (wall, id) = weight(sim, 1.0, 0.0, 2.0);
                let weld = Joint::weld(wall, id).anchors([0.0, 0.0], [-1.0, 0.0]);
                let weld = sim.add_joint(if by_torque {
                    weld.break_torque(20.0 * strength)
                } else {
                    weld.break_force(20.0 * strength)
                });
                let broken: usize = (0..60).map(|_| sim.run(1).world.events().broken_joints().len()).sum();
                assert_eq!(
                    (broken, sim.world.joint(weld).is_err(), sim.sample(id).y < -4.0),
                    (usize::from(breaks), breaks, breaks)
                );
            });
        }
    }
}

#[test]
fn jointed_bodies_collide_only_if_asked() {
    for (collide, height) in [(true, 0.5), (false, -3.0)] {
        in_every_frame(|sim| {
            let (ground, id) = (sim.add_ground(default_material), sim.add(body(0.0, 0.5, rect(1.0, 1.0))));
            sim.run(90).add_linear_joint(Joint::rope(ground, id, 2.5).collide(collide));
            sim.run(120).assert_rests_at(id, height, 0.01);
        });
    }
}

/// Joints and contacts are springs, so the body may keep a tenth of its energy.
#[test]
fn a_jointed_body_with_no_restitution_does_not_rebound() {
    for (links, height) in [(4, 2.0), (6, 5.0), (3, 10.0)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let part = |link: u32| body(0.0, height + 0.5 + f64::from(link), rect(1.0, 1.0));
            let parts: Vec<_> = (0..links).map(|link| sim.add(part(link))).collect();
            for pair in parts.windows(2) {
                sim.add_joint(Joint::weld(pair[0], pair[1]).anchors([0.0, 0.5], [0.0, -0.5]));
            }
            let rising = |_| sim.run(1).sum(|sample| sample.velocity.y.into()) / f64::from(links);
            assert_near("rebound", (0..120).map(rising).fold(0.0, f64::max), 0.0, (0.1 * 20.0 * height).sqrt());
        });
    }
}
