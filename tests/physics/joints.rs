use std::f64::consts::{PI, TAU};

use sweep2d::{Body, BodyId, Joint, Motor, Spring};

use super::lab::*;

/// A fixed base and a disc of mass 1 and inertia 1/8 at the origin, in space.
fn disc(lab: &mut Lab) -> (BodyId, BodyId) {
    (lab.in_space().add(Body::fixed()), lab.add(body(0.0, 0.0, ball(0.5).density(4.0 / PI as f32))))
}

/// A fixed hook at the origin, and a box of this mass.
fn weight(lab: &mut Lab, x: f64, y: f64, mass: f32) -> (BodyId, BodyId) {
    (lab.sleepless().add(Body::fixed()), lab.add(body(x, y, rect(0.5, 0.5).density(4.0 * mass))))
}

#[test]
fn limits_hold_beyond_half_a_turn() {
    for (low, high, speed) in [(0.0, 1.5 * PI, 2.0), (-3.0 * TAU, 2.0 * TAU, 20.0), (-4.0, -3.5, 2.0)] {
        everywhere(|lab| {
            let (base, disc) = disc(lab);
            let axle =
                lab.join(Joint::revolute(base, disc).limits(low as f32, high as f32).motor(Motor::new(speed, 10.0)));
            assert_near("upper stop", lab.run(240).see(disc).angle, high, 0.02);
            lab.world.joint_mut(axle).unwrap().set_motor_speed(-speed * lab.frame.hand).unwrap();
            assert_near("lower stop", lab.run(240).see(disc).angle, low, 0.02);
        });
    }
}

#[test]
fn a_spring_reaches_its_target() {
    for target in [135f32.to_radians(), -10.0] {
        everywhere(|lab| {
            let (base, disc) = disc(lab);
            lab.join(Joint::revolute(base, disc).spring(Spring::new(2.0, 1.0).target(target)));
            assert_near("angle", lab.run(180).see(disc).angle, target.into(), 0.02);
        });
    }
    everywhere(|lab| {
        let (base, disc) = disc(lab);
        lab.join(Joint::prismatic(base, disc, [3.0, 4.0]).spring(Spring::new(2.0, 1.0).target(5.0)));
        assert_near("distance off", lab.run(180).see(disc).from(3.0, 4.0), 0.0, 0.01);
    });
}

#[test]
fn an_undamped_spring_swings_at_its_frequency_and_keeps_swinging() {
    for arm in [0.0, 2.0] {
        everywhere(|lab| {
            let base = lab.in_space().sleepless().add(Body::fixed());
            let bob = lab.add(body(0.0, 0.0, ball(0.1).offset([arm, 0.0])).angle(0.2));
            lab.join(Joint::revolute(base, bob).spring(Spring::new(1.0, 0.0)));
            assert_near("angle after five periods", lab.run(300).see(bob).angle, 0.2, 0.005);
            assert_near("angle a quarter on", lab.run(15).see(bob).angle, 0.0, 0.01);
        });
    }
}

#[test]
fn a_motor_gives_no_more_than_its_torque_or_force() {
    everywhere(|lab| {
        let (base, wheel) = disc(lab);
        lab.join(Joint::revolute(base, wheel).motor(Motor::new(10.0, 0.25)));
        assert_near("spin", lab.run(60).see(wheel).spin, 2.0, 0.02);
        lab.world.remove(wheel).unwrap();

        let bob = lab.add(body(0.0, 0.0, ball(0.1).offset([1.0, 0.0]).density(100.0 / PI as f32)));
        lab.join(Joint::revolute(base, bob).motor(Motor::new(-10.0, 1.005)));
        assert_near("spin of a weight on an arm", lab.run(60).see(bob).spin, -1.0, 0.01);
        lab.world.remove(bob).unwrap();

        let (base, slider) = disc(lab);
        lab.join(Joint::prismatic(base, slider, [1.0, 0.0]).motor(Motor::new(10.0, 3.0)));
        assert_near("speed", lab.run(60).see(slider).velocity.x, 3.0, 0.02);
    });
}

#[test]
fn pendulums_keep_their_pivots_and_their_period() {
    for (count, arm, radius) in [(9, 1.0, 0.1), (1, 0.25, 0.02), (20, 2.0, 0.5)] {
        everywhere(|lab| {
            let beam = lab.sleepless().add(Body::fixed());
            let hang = |index: u8| {
                let bob =
                    lab.add(body(5.0 * f64::from(index), 0.0, ball(radius).offset([arm, 0.0])).angle(0.1 - PI / 2.0));
                lab.join(Joint::revolute(beam, bob).anchors([5.0 * f32::from(index), 0.0], [0.0, 0.0]));
                bob
            };
            let bobs: Vec<_> = (0..count).map(hang).collect();
            let period = TAU * f64::from((arm + radius * radius / (2.0 * arm)) / 10.0).sqrt() * (1.0 + 0.01 / 16.0);
            for _ in 0..(300.0 * period).round() as u32 {
                lab.run(1);
                (0..).zip(&bobs).for_each(|(index, &bob)| {
                    assert_near("pivot gap", lab.see(bob).from(5.0 * f64::from(index), 0.0), 0.0, 0.005)
                });
            }
            bobs.iter()
                .for_each(|&bob| assert_near("angle after five periods", lab.see(bob).angle, 0.1 - PI / 2.0, 0.005));
        });
    }
}

#[test]
fn a_spring_sags_by_gravity_over_omega_squared_whatever_it_carries() {
    for (mass, omega, wheel) in [(0.01, 10.0, false), (5000.0, 5.0, false), (1.0, 8.0, true)] {
        everywhere(|lab| {
            let (hook, id) = weight(lab, 0.0, -3.0, mass);
            let spring = Spring::new(omega / TAU as f32, 1.0);
            lab.join(if wheel {
                Joint::wheel(hook, id, [0.0, -1.0]).spring(spring.target(1.0))
            } else {
                Joint::distance(hook, id).length(1.0).spring(spring)
            });
            assert_near("y", lab.run(180).see(id).y, f64::from(-1.0 - 10.0 / (omega * omega)), 0.005);
        });
    }
}

#[test]
fn a_rope_goes_slack_and_a_rod_does_not() {
    everywhere(|lab| {
        let (hook, roped) = weight(lab, 0.0, 1.0, 1.0);
        lab.join(Joint::rope(hook, roped, 2.0));
        let rodded = lab.add(body(5.0, 0.0, ball(0.1)));
        lab.join(Joint::distance(hook, rodded));
        assert_near("free fall through the hook", lab.run(36).see(roped).velocity.y, -6.0, 0.01);
        lab.track(rodded, 200).iter().for_each(|seen| assert_near("rod", seen.from(0.0, 0.0), 5.0, 0.002));
        lab.rests_at(roped, -2.0, 0.002);
    });
}

#[test]
fn a_weld_holds_a_weight_out_and_reports_its_load() {
    everywhere(|lab| {
        let (wall, id) = weight(lab, 3.0, 0.0, 2.0);
        let weld = lab.join(Joint::weld(wall, id).anchors([0.0, 0.0], [-3.0, 0.0]));
        lab.run(120).rests_at(id, 0.0, 0.002);
        let (joint, Frame { scale, hand, .. }) = (lab.world.joint(weld).unwrap(), lab.frame);
        assert_near("force", lab.unvector(joint.force()).y, 20.0, 0.05);
        assert_near("torque", joint.torque() * hand / (scale * scale), 60.0, 0.2);
    });
}

#[test]
fn a_slider_runs_down_its_axis_without_turning_and_stops_at_its_limit() {
    everywhere(|lab| {
        let (rail, id) = weight(lab, 0.0, -2.0, 1.0);
        let slider =
            lab.join(Joint::prismatic(rail, id, [4.0, -3.0]).anchors([0.0, 0.0], [0.0, 2.0]).limits(-1.0, 5.0));
        assert_near("speed", lab.run(60).see(id).velocity.length(), 6.0, 0.01);
        assert_near("distance off", lab.run(120).see(id).from(4.0, -5.0), 0.0, 0.003);
        assert_near("angle", lab.see(id).angle, 0.0, 0.002);
        assert_near("force", lab.unvector(lab.world.joint(slider).unwrap().force()).y, 10.0, 0.05);
        assert_near("travel", lab.world.joint(slider).unwrap().travel() / lab.frame.scale, 5.0, 0.003);
    });
}

#[test]
fn a_car_drives_at_the_speed_of_its_wheels() {
    everywhere(|lab| {
        lab.ground(plain);
        let car = lab.add(body(0.0, 1.0, rect(3.0, 0.5)));
        for x in [-1.0, 1.0] {
            let wheel = lab.add(body(x.into(), 0.4, ball(0.4)));
            let axle = Joint::wheel(car, wheel, [0.0, 1.0]).anchors([x, -0.6], [0.0, 0.0]);
            lab.join(axle.spring(Spring::new(5.0, 0.7)).limits(-0.2, 0.2).motor(Motor::new(-10.0, 2.0)));
        }
        assert_near("speed", lab.run(300).see(car).velocity.x, 4.0, 0.02);
    });
}

#[test]
fn gears_turn_in_ratio_and_share_their_inertia() {
    everywhere(|lab| {
        let (base, first) = disc(lab);
        let second = lab.add(body(2.0, 0.0, ball(0.5).density(4.0 / PI as f32)));
        lab.join(Joint::revolute(base, first).motor(Motor::new(100.0, 1.25)));
        lab.join(Joint::revolute(base, second).anchors([2.0, 0.0], [0.0, 0.0]));
        lab.join(Joint::gear(first, second, 3.0));
        assert_near("spin", lab.run(300).see(first).spin, 5.0, 0.02);
        assert_near("angle", lab.see(second).angle, -3.0 * lab.see(first).angle, 0.01);
    });
}

#[test]
fn a_pulley_is_an_atwood_machine() {
    for (ratio, acceleration) in [(1.0, -5.0), (2.0, -100.0 / 13.0)] {
        everywhere(|lab| {
            let ((_, heavy), (_, light)) = (weight(lab, -1.0, -10.0, 3.0), weight(lab, 1.0, -10.0, 1.0));
            lab.join(Joint::pulley(heavy, light, [-1.0, 0.0], [1.0, 0.0], ratio));
            assert_near("speed", lab.run(60).see(heavy).velocity.y, acceleration, 0.02);
            assert_near("other speed", lab.see(light).velocity.y, -acceleration / f64::from(ratio), 0.02);
        });
    }
}

#[test]
fn a_motor_joint_drives_to_a_velocity_or_a_pose_with_capped_force() {
    everywhere(|lab| {
        let (base, id) = disc(lab);
        let drive = lab.join(Joint::drive_at(base, id, [6.0, 8.0], 1.0, 5.0, 10.0));
        assert_near("speed while capped", lab.run(60).see(id).velocity.length(), 5.0, 0.01);
        assert_near("speed", lab.run(120).see(id).velocity.y, 8.0, 0.01);
        assert_near("spin", lab.see(id).spin, 1.0, 0.01);
        let slower = lab.vector([3.0, 4.0]);
        lab.world.joint_mut(drive).unwrap().set_drive(slower, 0.0).unwrap();
        assert_near("new speed", lab.run(90).see(id).velocity.y, 4.0, 0.01);
        assert_near("new spin", lab.see(id).spin, 0.0, 0.01);
        lab.world.remove_joint(drive).unwrap();
        lab.join(
            Joint::drive(base, id, 500.0, 50.0)
                .anchors([1.0, 2.0], [0.0, 0.0])
                .angle(-4.0)
                .spring(Spring::new(1.0, 1.0)),
        );
        assert_near("distance off", lab.run(300).see(id).from(1.0, 2.0), 0.0, 0.01);
        assert_near("angle", lab.see(id).angle, -4.0, 0.02);
    });
}

#[test]
fn a_joint_breaks_only_above_its_strength() {
    for (strength, breaks) in [(0.9, true), (1.2, false)] {
        for by_torque in [false, true] {
            everywhere(|lab| {
                let (wall, id) = weight(lab, 1.0, 0.0, 2.0);
                let weld = Joint::weld(wall, id).anchors([0.0, 0.0], [-1.0, 0.0]);
                let weld = lab.join(if by_torque {
                    weld.break_torque(20.0 * strength)
                } else {
                    weld.break_force(20.0 * strength)
                });
                let broken: usize = (0..60).map(|_| lab.run(1).world.events().broken_joints().len()).sum();
                assert_eq!(
                    (broken, lab.world.joint(weld).is_err(), lab.see(id).y < -4.0),
                    (usize::from(breaks), breaks, breaks)
                );
            });
        }
    }
}

#[test]
fn jointed_bodies_collide_only_if_asked() {
    for (collide, height) in [(true, 0.5), (false, -3.0)] {
        everywhere(|lab| {
            let (ground, id) = (lab.ground(plain), lab.add(body(0.0, 0.5, rect(1.0, 1.0))));
            lab.run(90).join(Joint::rope(ground, id, 2.5).collide(collide));
            lab.run(120).rests_at(id, height, 0.01);
        });
    }
}

/// Joints and contacts are springs, so it may keep a tenth of its energy.
#[test]
fn a_jointed_body_with_no_restitution_does_not_rebound() {
    for (links, height) in [(4, 2.0), (6, 5.0), (3, 10.0)] {
        everywhere(|lab| {
            lab.ground(plain);
            let part = |link: u32| body(0.0, height + 0.5 + f64::from(link), rect(1.0, 1.0));
            let parts: Vec<_> = (0..links).map(|link| lab.add(part(link))).collect();
            for two in parts.windows(2) {
                lab.join(Joint::weld(two[0], two[1]).anchors([0.0, 0.5], [0.0, -0.5]));
            }
            let rising = |_| lab.run(1).sum(|seen| seen.velocity.y.into()) / f64::from(links);
            assert_near("rebound", (0..120).map(rising).fold(0.0, f64::max), 0.0, (0.1 * 20.0 * height).sqrt());
        });
    }
}
