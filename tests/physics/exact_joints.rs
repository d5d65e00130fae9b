//! Joints on the exact solver: every kind under a great load, loops, redundant joints, and the forces that they report.
//! The other tests of joints run on it too.

use std::f64::consts::{PI, TAU};

use sweep2d::{Body, BodyId, Joint, JointId, Motor, Shape, Solver, Spring, Vec2};

use super::builders::*;
use super::harness::*;
use super::machine_parts::*;

fn exactly(experiment: impl Fn(&mut Sim)) {
    in_every_frame_with(Solver::Exact, |sim| experiment(sim.without_sleep()));
}

/// The force of a joint on its second body, in newtons.
fn force(sim: &Sim, joint: JointId) -> Vec2 {
    sim.test_vector(sim.world.joint(joint).unwrap().force())
}

fn add_bar(sim: &mut Sim, from: Vec2, to: Vec2, mass: f32) -> BodyId {
    let along = to - from;
    let bar = body_at((from + to) / 2.0, intangible(slab(along.length(), 0.05, mass)));
    sim.add(bar.angle(f64::from(along.y).atan2(along.x.into())))
}

fn add_hinge(sim: &mut Sim, a: BodyId, b: BodyId, at: impl Into<Vec2>) -> JointId {
    sim.add_joint(pinned_at(sim, Joint::revolute(a, b), at))
}

/// Each holds b 1 m below a, and is at its limit if it has one.
const HANGERS: [fn(&mut Sim, BodyId, BodyId) -> JointId; 9] = [
    |sim, a, b| sim.add_joint(Joint::revolute(a, b).anchors([0.0, -0.5], [0.0, 0.5])),
    |sim, a, b| sim.add_joint(Joint::weld(a, b).anchors([0.0, -0.5], [0.0, 0.5])),
    |sim, a, b| sim.add_joint(Joint::distance(a, b)),
    |sim, a, b| sim.add_linear_joint(Joint::rope(a, b, 1.0)),
    |sim, a, b| sim.add_linear_joint(Joint::distance(a, b).motor(Motor::new(0.0, 1e6))),
    |sim, a, b| sim.add_linear_joint(Joint::prismatic(a, b, sim.local_vector([0.0, 1.0])).limits(-1.0, 2.0)),
    |sim, a, b| sim.add_linear_joint(Joint::prismatic(a, b, sim.local_vector([0.0, 1.0])).motor(Motor::new(0.0, 1e6))),
    |sim, a, b| sim.add_linear_joint(Joint::wheel(a, b, sim.local_vector([0.0, -1.0])).limits(0.0, 1.0)),
    |sim, a, b| sim.add_joint(Joint::drive(a, b, 1e6 * sim.frame.scale, 1e6 * sim.frame.scale.powi(2))),
];

/// Hangs a link of 1 kg from a hook and a load from the link. Returns the load and its joint.
fn hang(sim: &mut Sim, hanger: fn(&mut Sim, BodyId, BodyId) -> JointId, mass: f32) -> (BodyId, JointId) {
    let hook = sim.add(Body::fixed());
    let [link, load] = [(-1.0, 1.0), (-2.0, mass)].map(|(y, mass)| sim.add(body(0.0, y, slab(0.4, 0.4, mass))));
    hanger(sim, hook, link);
    (load, hanger(sim, link, load))
}

#[test]
fn every_kind_of_joint_bears_thousands_of_times_its_own_mass_and_reports_the_weight() {
    for (kind, hanger) in HANGERS.into_iter().enumerate() {
        for mass in [300.0, 10_000.0] {
            println!("kind {kind} under {mass} kg");
            exactly(|sim| {
                let (load, joint) = hang(sim, hanger, mass);
                sim.run(60).assert_rests_at(load, -2.0, 0.002);
                assert_near("share of the weight", force(sim, joint).y / (10.0 * mass), 1.0, 0.002);
            });
        }
    }
}

#[test]
fn every_kind_of_joint_breaks_only_above_its_strength() {
    for (kind, hanger) in HANGERS.into_iter().enumerate() {
        for (strength, breaks) in [(0.95, true), (1.05, false)] {
            println!("kind {kind} with {strength} of the strength needed");
            exactly(|sim| {
                let (load, joint) = hang(sim, hanger, 500.0);
                let breakable =
                    sim.world.joint(joint).unwrap().definition().break_force(5e3 * strength * sim.frame.scale);
                sim.world.joint_mut(joint).unwrap().replace(breakable).unwrap();
                let broken: usize = (0..40).map(|_| sim.run(1).world.events().broken_joints().len()).sum();
                assert_eq!((broken, sim.sample(load).y < -3.0), (usize::from(breaks), breaks));
            });
        }
    }
}

#[test]
fn the_limits_of_light_hinges_hold_a_heavy_load_out() {
    for (count, limit, load) in [(3u8, 0.2, 1000.0), (6, 0.1, 100.0)] {
        exactly(|sim| {
            let pieces = [vec![slab(1.0, 0.1, 1.0); usize::from(count) - 1], vec![slab(1.0, 0.3, load)]].concat();
            let limited = |a, b| Joint::revolute(a, b).limits(-limit, limit);
            let (pieces, _) = add_beam(sim, ([0.0; 2], 0.0), 1.0, pieces, limited);
            sim.run(300);
            for (index, piece) in (1..=count).zip(pieces) {
                assert_near("angle", sim.sample(piece).angle, f64::from(-limit * f32::from(index)), 0.005);
            }
        });
    }
}

#[test]
fn each_weld_of_a_beam_reports_the_weight_and_the_moment_of_what_lies_beyond_it() {
    for (count, length, mass) in [(10u8, 0.5, 1.0), (4, 3.0, 250.0)] {
        exactly(|sim| {
            let pieces = vec![slab(length, 0.1, mass); count.into()];
            let (_, welds) = add_beam(sim, ([0.0; 2], 0.0), length, pieces, Joint::weld);
            let ReferenceFrame { scale, handedness, .. } = sim.run(30).frame;
            for (beyond, weld) in (1..=count).rev().map(f32::from).zip(welds) {
                let (weight, arm) = (10.0 * mass * beyond, length * beyond / 2.0);
                assert_near("share of the weight", force(sim, weld).y / weight, 1.0, 0.002);
                let torque = sim.world.joint(weld).unwrap().torque() * handedness / (scale * scale);
                assert_near("share of the moment", torque / (weight * arm), 1.0, 0.002);
            }
        });
    }
}

/// A truss of square bays, 1 m a side, that reaches out from a wall. Both diagonals brace each bay, which is one rod
/// more than it needs. Returns the loaded node at its tip, and the four rods at the wall.
fn add_truss(sim: &mut Sim, bays: u8, load: f32, strength: f32) -> (BodyId, Vec<JointId>) {
    let mut last = [0.0, 1.0].map(|y| sim.add(Body::fixed().at([0.0, y])));
    let mut rods = Vec::new();
    for bay in 1..=bays {
        let masses = [if bay == bays { 1.0 + load } else { 1.0 }, 1.0];
        let [low, high] = [0, 1].map(|y| sim.add(body(bay.into(), y as f64, disc(0.1, masses[y]))));
        for (a, b) in [(last[0], low), (last[1], high), (last[0], high), (last[1], low), (low, high)] {
            rods.push(sim.add_joint(Joint::distance(a, b).break_force(strength)));
        }
        last = [low, high];
    }
    (last[0], rods[..4].to_vec())
}

/// The moment of a truss's weight about the wall. Its chords are 1 m apart, so no rod need bear more than this.
fn truss_moment(bays: u8, load: f32) -> f32 {
    10.0 * f32::from(bays) * (load + f32::from(bays) + 1.0)
}

#[test]
fn a_redundant_truss_reports_the_forces_of_statics_and_does_not_break_under_a_light_load() {
    for (bays, load) in [(3, 2000.0), (8, 5.0)] {
        exactly(|sim| {
            let moment = truss_moment(bays, load);
            let (tip, at_wall) = add_truss(sim, bays, load, 1.2 * moment);
            (0..300).for_each(|step| assert_eq!(sim.run(1).world.events().broken_joints(), [], "in step {step}"));
            sim.assert_rests_at(tip, 0.0, 0.002);
            let forces: Vec<_> = at_wall.iter().map(|&rod| force(sim, rod)).collect();
            let total = forces.iter().fold(Vec2::ZERO, |sum, &force| sum + force);
            assert_near("share of the weight", total.y / (10.0 * (load + 2.0 * f32::from(bays))), 1.0, 0.005);
            assert_near("net push on the wall", total.x / moment, 0.0, 0.005);
            assert_near("share of the moment", -(forces[1].x + forces[3].x) / moment, 1.0, 0.005);
        });
    }
}

#[test]
fn a_redundant_truss_breaks_under_a_load_that_its_rods_cannot_bear() {
    for (bays, load) in [(3, 2000.0), (8, 5.0)] {
        exactly(|sim| {
            // The upper chord and one diagonal together can pull with only 1.71 times their strength.
            let (tip, _) = add_truss(sim, bays, load, 0.5 * truss_moment(bays, load));
            assert!(sim.run(60).sample(tip).y < -0.5);
        });
    }
}

#[test]
fn joints_that_repeat_each_other_share_the_load() {
    for (join, count) in [(Joint::revolute as fn(BodyId, BodyId) -> Joint, 2u8), (Joint::weld, 5)] {
        exactly(|sim| {
            let (wall, shelf) = (sim.add(Body::fixed()), sim.add(body(0.0, 0.0, slab(4.0, 0.2, 100.0))));
            let place = |index: u8| [3.0 * f32::from(index) / f32::from(count - 1) - 1.5, 0.0];
            let joints: Vec<_> =
                (0..count).map(|index| sim.add_joint(pinned_at(sim, join(wall, shelf), place(index)))).collect();
            sim.run(600).assert_rests_at(shelf, 0.0, 0.001);
            let total: f32 = joints.iter().map(|&joint| force(sim, joint).y).sum();
            assert_near("weight", total, 1000.0, 1.0);
            for &joint in &joints {
                assert_near("force of one joint", force(sim, joint).length(), 1000.0 / f64::from(count), 50.0);
            }
        });
    }
}

/// With more than two hangers the linkage is redundant, and can move only because they are parallel.
#[test]
fn a_platform_on_parallel_hangers_swings_level_as_a_pendulum() {
    for (hangers, length, mass) in [(2u8, 2.0, 1000.0), (4, 1.0, 300.0)] {
        exactly(|sim| {
            let (ceiling, drop) = (sim.add(Body::fixed()), turned([0.0, -length], 0.3));
            let platform = sim.add(body_at(drop, slab(4.0, 0.2, mass)));
            for index in 0..hangers {
                let top = Vec2::new(3.0 * f32::from(index) / f32::from(hangers - 1) - 1.5, 0.0);
                let hanger = add_bar(sim, top, top + drop, 0.2);
                add_hinge(sim, ceiling, hanger, top);
                add_hinge(sim, hanger, platform, top + drop);
            }
            let period = TAU * f64::from(length / 10.0).sqrt() * (1.0 + 0.09 / 16.0);
            let swing = sim.trajectory(platform, (120.0 * period).round() as u32);
            swing.iter().for_each(|sample| assert_near("tilt", sample.angle, 0.0, 0.001));
            assert_near("x after two periods", swing[swing.len() - 1].x, swing[0].x, 0.02 * swing[0].x);
        });
    }
}

#[test]
fn a_crank_drives_a_heavy_piston_along_the_path_of_its_geometry() {
    for (crank_length, rod_length, mass, speed) in [(0.5, 2.0, 500.0, 3.0), (0.1, 0.25, 20.0, -20.0)] {
        exactly(|sim| {
            let (pin, end) = (Vec2::new(crank_length, 0.0), Vec2::new(crank_length + rod_length, 0.0));
            let frame = sim.add(Body::fixed());
            let [crank, rod] = [(Vec2::ZERO, pin), (pin, end)].map(|(from, to)| add_bar(sim, from, to, 0.5));
            let piston = sim.add(body_at(end, intangible(slab(0.3, 0.3, mass))));
            let axle = pinned_at(sim, Joint::revolute(frame, crank), Vec2::ZERO);
            sim.add_angular_joint(axle.motor(Motor::new(speed, 1e6)));
            add_hinge(sim, crank, rod, pin);
            add_hinge(sim, rod, piston, end);
            sim.add_joint(Joint::prismatic(frame, piston, sim.local_vector([1.0, 0.0])));
            let (r, l) = (f64::from(crank_length), f64::from(rod_length));
            for _ in 0..240 {
                let (sin, cos) = sim.run(1).sample(crank).angle.sin_cos();
                assert_near("piston", sim.sample(piston).x, r * cos + (l * l - r * r * sin * sin).sqrt(), 0.01 * r);
            }
            assert_near("crank's angle", sim.sample(crank).angle, 4.0 * f64::from(speed), 0.05);
        });
    }
}

#[test]
fn a_ring_of_welded_pieces_lands_and_keeps_its_shape() {
    let rings = [(12u8, 1.5, 1.0), (5, 0.5, 1000.0)];
    for ((count, radius, heavy), continuous) in rings.into_iter().flat_map(|ring| [(ring, false), (ring, true)]) {
        exactly(|sim| {
            sim.world.set_settings(sim.world.settings().continuous(continuous)).unwrap();
            sim.add_ground(default_material);
            let corner =
                |index: u8| Vec2::new(0.0, 4.0) + turned([radius, 0.0], TAU * f64::from(index) / f64::from(count));
            let side = (corner(1) - corner(0)).length();
            let add_piece = |index: u8| {
                let shape = slab(side, 0.05, if index == 1 { heavy } else { 1.0 });
                let angle = PI / 2.0 + TAU * (f64::from(index) + 0.5) / f64::from(count);
                sim.add(body_at((corner(index) + corner(index + 1)) / 2.0, shape).angle(angle))
            };
            let pieces: Vec<_> = (0..count).map(add_piece).collect();
            for index in 0..count {
                let [a, b] = [index, (index + 1) % count].map(|index| pieces[usize::from(index)]);
                sim.add_joint(pinned_at(sim, Joint::weld(a, b), corner(index + 1)));
            }
            let start = sim.sum(Sample::energy);
            let mut was_open = false;
            for _ in 0..180 {
                // Continuous collision stops the piece that lands first, and the next step closes its joints again.
                let is_open = widest_opening(sim.run(1)) > 0.01 * side;
                assert!(!is_open || (continuous && !was_open), "a joint is open by {}", widest_opening(sim));
                was_open = is_open;
                assert!(sim.sum(Sample::energy) < 1.01 * start);
            }
        });
    }
}

#[test]
fn an_odd_ring_of_gears_is_locked_and_an_even_one_turns() {
    for (count, spin) in [(3u8, 0.0), (4, 2.0)] {
        exactly(|sim| {
            let frame = sim.add(Body::fixed());
            let gears: Vec<_> = (0..count).map(|x| sim.add(body(2.0 * f64::from(x), 0.0, disc(0.5, 2.0)))).collect();
            for (index, &gear) in gears.iter().enumerate() {
                let axle = Joint::revolute(frame, gear).anchors([2.0 * index as f32, 0.0], [0.0; 2]);
                sim.add_angular_joint(if index == 0 { axle.motor(Motor::new(2.0, 500.0)) } else { axle });
                sim.add_joint(Joint::gear(gear, gears[(index + 1) % gears.len()], 1.0));
            }
            assert_near("angle", sim.run(120).sample(gears[0]).angle, 2.0 * spin, 0.01);
        });
    }
}

#[test]
fn a_pulley_on_light_hooks_is_an_atwood_machine() {
    for (masses, ratio) in [([3000.0, 1000.0], 1.0), ([200.0, 900.0], 3.0)] {
        exactly(|sim| {
            let [(left, load), (right, _)] = [(-1.0, masses[0]), (1.0, masses[1])].map(|(x, mass)| {
                let hook = sim.add(body(x, -10.0, disc(0.05, 0.2)));
                let load = sim.add(body(x, -11.0, slab(0.5, 0.5, mass - 0.2)));
                sim.add_joint(Joint::distance(hook, load));
                (hook, load)
            });
            sim.add_joint(Joint::pulley(left, right, sim.world_point([-1.0, 0.0]), sim.world_point([1.0, 0.0]), ratio));
            let acceleration = 10.0 * (masses[1] / ratio - masses[0]) / (masses[0] + masses[1] / (ratio * ratio));
            assert_near("speed", sim.run(60).sample(load).velocity.y, acceleration.into(), 0.02);
        });
    }
}

#[test]
fn a_damped_spring_rings_down_at_its_damping_ratio() {
    for (hertz, damping, mass) in [(1.0, 0.1, 500.0), (3.0, 0.03, 0.1)] {
        exactly(|sim| {
            let (post, bob) = (sim.without_gravity().add(Body::fixed()), sim.add(body(2.5, 0.0, disc(0.2, mass))));
            sim.add_linear_joint(Joint::distance(post, bob).length(2.0).spring(Spring::new(hertz, damping)));
            let (end, omega) = (sim.run(120).sample(bob), TAU * f64::from(hertz));
            let amplitude = (end.x - 2.0).hypot(f64::from(end.velocity.x) / omega);
            let expected = 0.5 * (-2.0 * f64::from(damping) * omega).exp();
            assert_near("amplitude", amplitude, expected, 0.05 * expected);
        });
    }
}

/// By virtual work, the ram of a lift of n stages, whose bars are at an angle a, bears n / tan(a) times the load.
#[test]
fn a_scissor_lift_raises_its_load_with_the_force_of_virtual_work() {
    for (stages, load) in [(2u8, 300.0), (5, 2000.0)] {
        exactly(|sim| {
            let frame = sim.add(Body::fixed());
            let corner = |side: usize, level: u8| Vec2::new(1.6 * side as f32, 1.2 * f32::from(level));
            let foot = sim.add(body_at(corner(1, 0), intangible(disc(0.1, 0.5))));
            let ram = Joint::prismatic(frame, foot, sim.local_vector([1.0, 0.0])).motor(Motor::new(-0.1, 1e6));
            let ram = sim.add_linear_joint(ram);
            let mut below = [frame, foot];
            for level in 0..stages {
                let bars = [0, 1].map(|side| add_bar(sim, corner(side, level), corner(1 - side, level + 1), 0.5));
                (0..2).for_each(|side| _ = add_hinge(sim, below[side], bars[side], corner(side, level)));
                add_hinge(sim, bars[0], bars[1], (corner(0, level) + corner(1, level + 1)) / 2.0);
                below = [bars[1], bars[0]];
            }
            let top = sim.add(body_at(corner(0, stages), intangible(disc(0.2, load))));
            add_hinge(sim, below[0], top, corner(0, stages));
            let width = sim.run(240).sample(foot).x;
            let rise = (4.0 - width * width).sqrt();
            assert_near("width", width, 1.2, 0.005);
            assert_near("height", sim.sample(top).y, f64::from(stages) * rise, 0.005);
            let expected = 10.0 * f64::from(stages) * f64::from(load + f32::from(stages) / 2.0) * width / rise;
            assert_near("ram's force", -force(sim, ram).x, expected, 0.01 * expected);
        });
    }
}

/// Over a smooth peg a chain is an Atwood machine. Over a rough one it holds up to e^(friction * pi) times the lighter
/// weight, by the capstan equation.
#[test]
fn a_loaded_chain_lies_on_a_peg_and_slides_only_if_friction_lets_it() {
    for (friction, masses, acceleration) in [(0.0, [300.0, 200.0], 2.0), (0.6, [1000.0, 400.0], 0.0)] {
        exactly(|sim| {
            sim.add(fixed(0.0, 0.0, ball(1.0).friction(friction)));
            // Sixteen links lie round the peg, and eight hang on each side.
            let (turn, reach) = (PI / 16.0, 1.05 / (PI as f32 / 32.0).cos());
            let pitch = 2.0 * reach * (PI as f32 / 32.0).sin();
            let pin = |index: i16| {
                let on_peg = index.clamp(0, 16);
                turned([reach, 0.0], turn * f64::from(on_peg))
                    - Vec2::new(0.0, pitch * f32::from((index - on_peg).abs()))
            };
            let loads = [(-8, masses[0]), (24, masses[1])]
                .map(|(end, mass)| sim.add(body_at(pin(end), intangible(disc(0.2, mass)))));
            let mut last = loads[0];
            for index in -8..24 {
                let shape = Shape::capsule(Vec2::ZERO, pin(index + 1) - pin(index), 0.05).friction(friction);
                let link = sim.add(body_at(pin(index), shape.density(10.0)));
                add_hinge(sim, last, link, pin(index));
                last = link;
            }
            add_hinge(sim, last, loads[1], pin(24));
            for _ in 0..45 {
                assert_near("opening", widest_opening(sim.run(1)), 0.0, 0.01 * f64::from(pitch));
                let contacts = sim.world.bodies().flat_map(|body| body.contacts());
                let deepest = contacts.map(|contact| contact.distance / sim.frame.scale).fold(0.0, f32::min);
                assert_near("overlap", deepest, 0.0, 0.005);
            }
            assert_near("speed", sim.sample(loads[0]).velocity.y, -0.75 * acceleration, 0.1);
        });
    }
}

#[test]
fn a_crane_holds_at_any_length_of_substep() {
    for (dt, substeps) in [(1.0 / 60.0, 1), (1.0 / 30.0, 2), (1.0 / 144.0, 8)] {
        exactly(|sim| {
            sim.world.set_settings(sim.world.settings().dt(dt).substeps(substeps)).unwrap();
            let load = Crane { angle: 1.0, ..Crane::tonne() }.add(sim, 0.0, 0.0);
            let start = sim.sum(Sample::energy);
            for _ in 0..(3.0 / dt) as u32 {
                assert_near("reach", sim.run(1).sample(load).distance_to(0.0, 0.0), 5.0, 0.025);
                assert_near(
                    "share of the swing's energy gained",
                    (sim.sum(Sample::energy) - start) / 23e3,
                    -0.04,
                    0.06,
                );
            }
        });
    }
}

#[test]
fn a_whirled_chain_keeps_its_speed_and_pulls_with_its_centripetal_force() {
    for (links, pitch, mass, spin) in [(10, 0.3, 200.0, 4.0), (3, 0.2, 1000.0, -12.0)] {
        exactly(|sim| {
            let crane = Crane { links, pitch, link_mass: 0.2, angle: 0.0, load: disc(0.1, mass) };
            let load = crane.add(sim.without_gravity(), 0.0, 0.0);
            for id in sim.world.bodies().filter(|body| body.mass() > 0.0).map(|body| body.id()).collect::<Vec<_>>() {
                let world_spin = spin * sim.frame.handedness;
                sim.set_velocity(id, [-spin * sim.sample(id).y as f32, 0.0]);
                sim.body_mut(id).set_spin(world_spin).unwrap();
            }
            let speed = f64::from(spin.abs()) * crane.length();
            assert_near("speed", sim.run(300).sample(load).velocity.length(), speed, 0.03 * speed);
            let last = sim.world.joints().find(|joint| joint.bodies()[1] == load).unwrap().id();
            let pull = f64::from(mass) * speed * speed / crane.length();
            assert_near("pull", force(sim, last).length(), pull, 0.06 * pull);
        });
    }
}

#[test]
fn a_chain_that_is_dropped_in_a_heap_under_its_load_stays_whole_and_comes_to_rest() {
    for (links, pitch, load) in [(25u8, 0.3, 500.0), (12, 0.1, 20.0)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let pin = |index: u8| Vec2::new(0.0, 0.5) + turned([pitch * f32::from(index), 0.0], 1.5);
            let mut last = sim.add(body_at(pin(links), slab(2.0 * pitch, 1.5 * pitch, load)));
            for index in (0..links).rev() {
                let link = sim
                    .add(body_at(pin(index), Shape::capsule(Vec2::ZERO, pin(1) - pin(0), 0.15 * pitch).density(10.0)));
                add_hinge(sim, last, link, pin(index + 1));
                last = link;
            }
            let start = sim.sum(Sample::energy);
            let mut open_steps = 0;
            for _ in 0..300 {
                open_steps += u32::from(widest_opening(sim.run(1)) > 0.01 * pitch);
                assert!(sim.sum(Sample::energy) < 1.02 * start);
            }
            assert!(open_steps <= 15, "a joint was open in {open_steps} steps");
            assert_near("share of energy in motion", sim.sum(Sample::kinetic_energy) / start, 0.0, 1e-4);
        });
    }
}

#[test]
fn forces_damping_and_gravity_scale_act_on_jointed_bodies_as_on_free_ones() {
    for (locked, damping) in [(false, 0.0), (true, 1.5)] {
        exactly(|sim| {
            let add = |sim: &mut Sim, x: f64, mass: f32| {
                let part = body(x, 0.0, slab(0.5, 0.5, mass)).linear_damping(damping).gravity_scale(0.5);
                sim.add(part.lock_rotation(locked))
            };
            let [light, heavy, free] = [(1.0, 1.0), (0.0, 999.0), (9.0, 1000.0)].map(|(x, mass)| add(sim, x, mass));
            sim.add_joint(Joint::weld(heavy, light).anchors([1.0, 0.0], [0.0; 2]));
            let pull = sim.world_vector([4000.0, 0.0]);
            for _ in 0..60 {
                [light, free].into_iter().for_each(|id| sim.body_mut(id).apply_force(pull).unwrap());
                sim.run(1);
            }
            let (heavy, free) = (sim.sample(heavy), sim.sample(free));
            assert_near("gap", heavy.distance_to(free.x - 9.0, free.y), 0.0, 0.001);
            assert_near("difference of velocity", (heavy.velocity - free.velocity).length(), 0.0, 0.001);
        });
    }
}

#[test]
fn a_tracked_vehicle_drives_at_the_speed_of_its_track() {
    for (mass, spin) in [(2000.0, -4.0), (300.0, 6.0)] {
        in_frames([ReferenceFrame { solver: Solver::Exact, ..METRES }, EXACT], |sim| {
            sim.add_ground(|floor| floor.friction(1.0));
            let chassis = sim.add(body(0.0, 0.61, intangible(slab(2.0, 0.4, mass))));
            // Eight links lie round each wheel, and twelve along each straight. The wheels are small enough to leave
            // the slack that a track of rigid links needs.
            let reach = 0.55 / (PI as f32 / 16.0).cos();
            let pitch = 2.0 * reach * (PI as f32 / 16.0).sin();
            for x in [-6.0 * pitch, 6.0 * pitch] {
                let wheel = sim.add(body(x.into(), 0.61, disc(0.48, 20.0).friction(1.0)));
                let axle = Joint::revolute(chassis, wheel).anchors([x, 0.0], [0.0; 2]);
                sim.add_angular_joint(axle.motor(Motor::new(spin, mass)));
            }
            let pin = |index: u8| {
                let (round, straight) = ((index % 20).min(8), (index % 20).saturating_sub(8));
                let along = Vec2::new(pitch * (6.0 - f32::from(straight)), 0.0);
                let half = along + turned([0.0, -reach], PI * f64::from(round) / 8.0);
                Vec2::new(0.0, 0.61) + if index % 40 < 20 { half } else { -half }
            };
            let shape = |index: u8| Shape::capsule(Vec2::ZERO, pin(index + 1) - pin(index), 0.05).friction(1.0);
            let links: Vec<_> = (0..40).map(|index| sim.add(body_at(pin(index), shape(index).density(50.0)))).collect();
            (0..40).for_each(|index| _ = add_hinge(sim, links[(index + 39) % 40], links[index], pin(index as u8)));
            let start = sim.run(120).sample(chassis).x;
            (0..60).for_each(|_| assert_near("opening", widest_opening(sim.run(1)), 0.0, 0.01 * f64::from(pitch)));
            // The track moves at a speed between those of the wheels' rims and of its own outer face.
            assert_near("rolling radius", (start - sim.sample(chassis).x) / f64::from(spin), 0.53, 0.06);
        });
    }
}
