//! The sweep's joints neither make energy nor lose what nothing should take.

use std::f64::consts::TAU;

use sweep2d::{Body, BodyId, Filter, Joint, Motor, Settings, Shape, Solver, Spring, Vec2};

use super::builders::*;
use super::harness::*;

type Join = fn(BodyId, BodyId) -> Joint;

fn ghost(shape: Shape) -> Shape {
    shape.filter(Filter::default().mask(0))
}

fn on_the_sweep(experiment: impl Fn(&mut Sim)) {
    in_every_frame(|sim| {
        adjust(sim, |settings| settings.solver(Solver::Fast));
        experiment(sim);
    });
}

/// Boxes joined end-on round a hub at the origin, in empty space. Returns the hub and then the arms.
fn add_star(sim: &mut Sim, arms: u32, arm_density: f32, join: impl Fn(BodyId, BodyId) -> Joint) -> Vec<BodyId> {
    let hub = sim.without_gravity().without_sleep().add(body(0.0, 0.0, ghost(rect(0.8, 0.8))));
    let add_arm = |index| {
        let angle = TAU * f64::from(index) / f64::from(arms);
        let shape = ghost(rect(1.0, 0.7)).density(arm_density);
        let arm = sim.add(body(0.9 * angle.cos(), 0.9 * angle.sin(), shape).angle(angle));
        sim.add_angular_joint(join(hub, arm).anchors(Vec2::from_angle(angle) * 0.4, [-0.5, 0.0]));
        arm
    };
    [hub].into_iter().chain((0..arms).map(add_arm)).collect()
}

/// Nudges a body, and returns the most kinetic energy of the next steps as a share of the nudge's.
fn peak_after_nudge(sim: &mut Sim, id: BodyId, steps: u32) -> f64 {
    sim.set_velocity(id, [0.03, 0.1]);
    let given = sim.sum(Sample::kinetic_energy);
    (0..steps).map(|_| sim.run(1).sum(Sample::kinetic_energy) / given).fold(0.0, f64::max)
}

fn adjust(sim: &mut Sim, change: impl Fn(Settings) -> Settings) {
    sim.world.set_settings(change(sim.world.settings())).unwrap();
}

#[test]
fn a_nudged_star_gains_no_energy_however_many_arms_it_has() {
    for (arms, density) in [(3, 20.0), (4, 1.0), (4, 10.0), (7, 1.0), (12, 0.2), (50, 1.0)] {
        for join in [Joint::weld, Joint::revolute] {
            on_the_sweep(|sim| {
                let star = add_star(sim, arms, density, join);
                assert_near(&format!("energy with {arms} arms"), peak_after_nudge(sim, star[1], 120), 0.0, 1.02);
            });
        }
    }
}

#[test]
fn a_nudged_star_gains_no_energy_on_any_settings() {
    for (hertz, damping) in [(1e6, 0.0), (1e6, 1.0), (1e6, 1000.0), (20.0, 0.0), (5.0, 100.0)] {
        for (dt, substeps) in [(1.0 / 60.0, 1), (1.0 / 20.0, 3), (1.0 / 240.0, 8)] {
            for (arms, density, frame) in [(2, 30.0, METRES), (3, 30.0, FAR), (4, 3.0, PIXELS), (9, 1.0, ROTATED)] {
                let sim = &mut Sim::new(frame);
                adjust(sim, |settings| settings.solver(Solver::Fast).dt(dt).substeps(substeps));
                adjust(sim, |settings| settings.joint_hertz(hertz).joint_damping(damping));
                let star = add_star(sim, arms, density, Joint::weld);
                let what = format!("energy with {arms} arms, {hertz} Hz, damping {damping} and {substeps} substeps");
                assert_near(&what, peak_after_nudge(sim, star[1], 300), 0.0, 1.02);
            }
        }
    }
}

#[test]
fn a_nudged_star_of_springs_gains_no_energy_at_any_frequency() {
    for hertz in [3.0, 10.0, 25.0, 60.0, 1e6] {
        for damping in [0.0, 0.7, 1e3] {
            for (arms, density, frame) in [(2, 30.0, FAR), (3, 10.0, METRES), (8, 1.0, PIXELS)] {
                let sim = &mut Sim::new(frame);
                adjust(sim, |settings| settings.solver(Solver::Fast));
                let star = add_star(sim, arms, density, |a, b| Joint::weld(a, b).spring(Spring::new(hertz, damping)));
                let what = format!("energy with {arms} arms, {hertz} Hz and damping {damping}");
                assert_near(&what, peak_after_nudge(sim, star[1], 600), 0.0, 1.02);
            }
        }
    }
}

#[test]
fn a_nudged_star_of_brakes_gains_no_energy() {
    let joins: [Join; 2] =
        [|a, b| Joint::revolute(a, b).motor(Motor::new(0.0, 1e6)), |a, b| Joint::drive(a, b, 1e9, 1e9)];
    for (kind, join) in joins.into_iter().enumerate() {
        for (arms, density) in [(3, 20.0), (4, 1.0), (8, 3.0)] {
            on_the_sweep(|sim| {
                let star = add_star(sim, arms, density, join);
                assert_near(
                    &format!("energy with {arms} arms of {kind}"),
                    peak_after_nudge(sim, star[1], 300),
                    0.0,
                    1.02,
                );
            });
        }
    }
}

#[test]
fn a_whirled_body_keeps_its_speed() {
    for (radius, speed, shape) in [(2.0, 20.0, ball(0.25)), (0.5, 10.0, rect(0.6, 0.1))] {
        for kind in ["hinge", "weld", "rod", "rope", "slider", "pulley"] {
            on_the_sweep(|sim| {
                let post = sim.without_gravity().add(Body::fixed());
                let spin = speed / radius;
                let id = sim.add(body(radius.into(), 0.0, shape.clone()).velocity([0.0, speed]).spin(spin));
                let add_axle = |sim: &mut Sim| {
                    let axle = sim.add(body(0.0, 0.0, ghost(ball(0.5))).spin(spin));
                    sim.add_joint(Joint::revolute(post, axle));
                    axle
                };
                match kind {
                    "hinge" => sim.add_joint(Joint::revolute(post, id).anchors([0.0, 0.0], [-radius, 0.0])),
                    "rod" => sim.add_joint(Joint::distance(post, id).anchors([0.0, 0.0], [-0.1, 0.0])),
                    "rope" => sim.add_linear_joint(Joint::rope(post, id, radius)),
                    "weld" => {
                        let axle = add_axle(sim);
                        sim.add_joint(Joint::weld(axle, id).anchors([0.2, 0.0], [0.2 - radius, 0.0]))
                    }
                    "slider" => {
                        let (axle, axis) = (add_axle(sim), sim.local_vector([1.0, 0.0]));
                        sim.add_linear_joint(Joint::prismatic(axle, id, axis).limits(0.0, radius))
                    }
                    _ => {
                        let grounds = [[0.0, 0.0], [0.0, -1.0]].map(|point| sim.world_point(point));
                        sim.add_joint(Joint::pulley(id, post, grounds[0], grounds[1], 1.0))
                    }
                };
                let share = sim.run(300).sample(id).velocity.length() / speed;
                assert_near(&format!("share of the speed on a {kind}"), share, 1.0, 0.01);
            });
        }
    }
}

#[test]
fn a_welded_star_keeps_spinning() {
    for (arms, spin) in [(1, 20.0), (2, 15.0), (4, 10.0), (8, 10.0)] {
        on_the_sweep(|sim| {
            for id in add_star(sim, arms, 1.0, Joint::weld) {
                let velocity = sim.sample(id).center.to_vec2().perp() * spin;
                sim.set_velocity(id, velocity.into());
                let spin = spin * sim.frame.handedness;
                sim.body_mut(id).set_spin(spin).unwrap();
            }
            let start = sim.sum(Sample::kinetic_energy);
            let share = (sim.run(300).sum(Sample::kinetic_energy) / start).sqrt();
            assert_near(&format!("share of the speed with {arms} arms"), share, 1.0, 0.01);
        });
    }
}

#[test]
fn an_undamped_spring_of_any_kind_keeps_ringing() {
    for hertz in [3.0, 9.0] {
        for kind in ["hinge", "weld", "slider", "wheel", "rod", "drive", "gear"] {
            on_the_sweep(|sim| {
                let base = sim.without_gravity().without_sleep().add(Body::fixed());
                let id = sim.add(body(2.0, 0.0, ball(0.5)));
                let (spring, axis) = (Spring::new(hertz, 0.0), sim.local_vector([1.0, 0.0]));
                let at_body = |joint: Joint| joint.anchors([2.0, 0.0], [0.0, 0.0]).spring(spring);
                match kind {
                    "hinge" => sim.add_angular_joint(at_body(Joint::revolute(base, id))),
                    "weld" => sim.add_angular_joint(at_body(Joint::weld(base, id))),
                    "slider" => sim.add_linear_joint(at_body(Joint::prismatic(base, id, axis))),
                    "wheel" => sim.add_linear_joint(at_body(Joint::wheel(base, id, axis))),
                    "rod" => sim.add_linear_joint(Joint::distance(base, id).spring(spring)),
                    "drive" => sim.add_angular_joint(at_body(Joint::drive(base, id, 1e9, 1e9))),
                    _ => {
                        let other = sim.add(body(0.0, 0.0, ball(0.5)).spin(1.0));
                        sim.add_joint(Joint::revolute(base, other));
                        sim.add_joint(Joint::revolute(base, id).anchors([2.0, 0.0], [0.0, 0.0]));
                        sim.add_angular_joint(Joint::gear(other, id, 1.0).spring(spring))
                    }
                };
                let is_angular = matches!(kind, "hinge" | "weld" | "gear");
                if is_angular {
                    let spin = sim.frame.handedness;
                    sim.body_mut(id).set_spin(spin).unwrap();
                } else {
                    sim.set_velocity(id, [1.0, 0.0]);
                }
                let speed = |sample: &Sample| if is_angular { sample.spin } else { sample.velocity.x }.abs();
                let [first, last] =
                    [0, 240].map(|wait| sim.run(wait).trajectory(id, 60).iter().map(speed).fold(0.0, f32::max));
                assert_near(&format!("share of the amplitude of a {kind} at {hertz} Hz"), last / first, 1.0, 0.05);
            });
        }
    }
}

/// The spring is inserted after the rod, and so is solved after it.
#[test]
fn an_undamped_spring_behind_a_rod_gains_no_energy() {
    for (hertz, density) in [(8.0, 5.0), (16.0, 20.0)] {
        on_the_sweep(|sim| {
            let [heavy, light, end] = [(0.0, density), (1.0, 1.0), (2.0, density)].map(|(x, density)| {
                sim.without_gravity().without_sleep().add(body(x, 0.0, ball(0.2).density(density)))
            });
            sim.add_joint(Joint::distance(heavy, light));
            sim.add_linear_joint(Joint::distance(light, end).spring(Spring::new(hertz, 0.0)));
            sim.set_velocity(end, [0.1, 0.0]);
            let given = sim.sum(Sample::kinetic_energy);
            for _ in 0..900 {
                assert_near("share of the energy", sim.run(1).sum(Sample::kinetic_energy) / given, 0.0, 1.02);
            }
        });
    }
}

#[test]
fn a_small_body_on_a_long_arm_to_a_heavy_one_lands_without_gaining_energy() {
    for seed in 0..crate::support::seed_count(6) as u32 {
        for is_welded in [true, false] {
            on_the_sweep(|sim| {
                let mut random = random(seed);
                sim.add_ground(default_material);
                let half = Vec2::from_angle(random(3.2).into()) * 0.7;
                let [small, heavy] = [(half, 1.0), (-half, 100.0)].map(|(at, density)| {
                    let shape = assorted_shapes(0.15)[seed as usize % 6].clone().density(density);
                    sim.add(body(at.x.into(), f64::from(at.y) + 3.0, shape).velocity([random(3.0), random(3.0)]))
                });
                let pivot = random(1.0);
                let anchored = |joint: Joint| joint.anchors(half * (pivot - 1.0), half * (pivot + 1.0));
                if is_welded {
                    sim.add_joint(anchored(Joint::weld(small, heavy)));
                } else {
                    let slider = Joint::prismatic(small, heavy, sim.local_vector(half));
                    sim.add_linear_joint(anchored(slider).limits(-0.3, 0.3));
                }
                let start = sim.sum(Sample::energy);
                for _ in 0..180 {
                    assert_near(&format!("energy of seed {seed}"), sim.run(1).sum(Sample::energy) / start, 0.0, 1.02);
                }
            });
        }
    }
}
