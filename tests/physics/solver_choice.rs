//! Which bodies each solver takes, what says so, and what happens when a body changes solver.

use sweep2d::limits::MAX_EXACT_BODIES;
use sweep2d::{Body, BodyId, Joint, JointKind, Motor, Solver, Spring, Warning};
use sweep2d_scenes::{Run, builtin};

use super::builders::*;
use super::harness::*;
use super::machine_parts::*;

type Build = fn(&mut Sim);

/// Takes a step, and returns how many bodies the exact solver had in it.
fn exact_bodies(sim: &mut Sim) -> usize {
    sim.run(1).world.stats().exact_bodies
}

fn set_solver(sim: &mut Sim, solver: Solver) {
    sim.world.set_settings(sim.world.settings().solver(solver)).unwrap();
}

/// Boxes of these masses in a row, which is joined to nothing fixed.
fn add_free_row(sim: &mut Sim, masses: &[f32], join: fn(BodyId, BodyId) -> Joint) {
    let row: Vec<_> =
        (0..).zip(masses).map(|(x, &mass)| sim.add(body(f64::from(x), 0.0, slab(1.0, 0.5, mass)))).collect();
    row.windows(2).for_each(|pair| _ = sim.add_joint(join(pair[0], pair[1]).anchors([0.5, 0.0], [-0.5, 0.0])));
}

/// Hinged planks between two fixed points.
fn add_bridge(sim: &mut Sim, planks: u8, finish: fn(Joint) -> Joint) {
    let pieces = vec![slab(1.0, 0.2, 10.0); planks.into()];
    let (pieces, _) = add_beam(sim, ([0.0; 2], 0.0), 1.0, pieces, |a, b| finish(Joint::revolute(a, b)));
    let bank = sim.add(Body::fixed().at([f64::from(planks), 0.0]));
    sim.add_joint(Joint::revolute(pieces[pieces.len() - 1], bank).anchors([0.5, 0.0], [0.0; 2]));
}

/// A square net of like knots, which hangs by its top row.
fn add_net(sim: &mut Sim, side: usize, join: fn(BodyId, BodyId) -> Joint) {
    let mut knots: Vec<BodyId> = Vec::new();
    for index in 0..side * side {
        let place = [(index % side) as f32, -((index / side) as f32)];
        let knot = body_at(place.into(), ball(0.2));
        let knot = sim.add(if index < side { Body::fixed().at(place) } else { knot });
        let left = (index > side && index % side > 0).then(|| knots[index - 1]);
        for other in left.into_iter().chain(index.checked_sub(side).map(|above| knots[above])) {
            let joint = join(other, knot);
            sim.add_joint(if joint.kind == JointKind::Distance { joint } else { pinned_at(sim, joint, place) });
        }
        knots.push(knot);
    }
}

#[test]
fn auto_takes_cranes_welded_beams_and_loaded_gears() {
    let machines: [Build; 10] = [
        |sim| _ = Crane::tonne().add(sim, 0.0, 0.0),
        |sim| _ = Crane { links: 5, link_mass: 0.01, load: disc(0.1, 2.0), ..Crane::tonne() }.add(sim, 0.0, 0.0),
        |sim| _ = add_cantilever(sim, [0.0; 2]),
        |sim| _ = add_beam(sim, ([0.0; 2], 1.5), 2.0, vec![slab(2.0, 0.4, 300.0); 8], Joint::weld),
        |sim| _ = add_gearbox(sim, &[1.0; 3], 0.2, Motor::new(10.0, 100.0), 50.0),
        |sim| _ = add_gearbox(sim, &[9.0, 3.0, 1.0], 3.0, Motor::new(0.0, 1e4), 20.0),
        |sim| add_free_row(sim, &[1.0; 20], Joint::weld),
        |sim| add_free_row(sim, &[200.0, 1.0, 1.0, 200.0], Joint::weld),
        // A crane with ropes for links.
        |sim| {
            let mut last = sim.add(Body::fixed());
            for (y, mass) in (1..).zip([1.0, 1.0, 1.0, 400.0]) {
                let next = sim.add(body(0.0, -f64::from(y), disc(0.2, mass)));
                sim.add_linear_joint(Joint::rope(last, next, 1.0));
                last = next;
            }
        },
        // A crane whose jib is heavier than its load.
        |sim| {
            let (post, jib) = (sim.add(Body::fixed()), sim.add(body(0.0, 0.0, slab(6.0, 0.3, 5000.0))));
            sim.add_joint(Joint::weld(post, jib));
            Crane::tonne().hang_from(sim, jib);
        },
    ];
    for (index, build) in machines.into_iter().enumerate() {
        in_every_frame_with(Solver::Auto, |sim| {
            build(sim);
            assert_eq!(exact_bodies(sim), sim.world.stats().awake_bodies, "machine {index}");
            assert_eq!(sim.world.warnings(), []);
        });
    }
}

#[test]
fn auto_leaves_piles_ragdolls_cars_bridges_and_nets_to_the_sweep_with_no_warning() {
    const DRIVEN: Car = Car { mass: 1200.0, ..Car::ORDINARY };
    let scenes: [Build; 15] = [
        |sim| _ = add_pile(sim, 8, 8, 1.0),
        |sim| _ = (add_pile(sim, 3, 1, 1.0), sim.add(body(0.0, 1.5, slab(3.0, 1.0, 1e4)))),
        |sim| _ = add_ragdoll(sim, [0.0; 2], |hinge| hinge),
        |sim| _ = add_ragdoll(sim, [0.0; 2], |hinge| hinge.spring(Spring::new(5.0, 0.5))),
        |sim| _ = add_ragdoll(sim, [0.0; 2], |hinge| hinge.motor(Motor::new(0.0, 0.01))),
        |sim| _ = Car::ORDINARY.add(sim),
        |sim| _ = Car { motor: Some(Motor::new(-30.0, 2000.0)), ..DRIVEN }.add(sim),
        |sim| {
            _ = Car { motor: Some(Motor::new(0.0, 5000.0)), suspension: Some(Spring::new(5.0, 0.7)), ..DRIVEN }.add(sim)
        },
        |sim| add_free_row(sim, &[1.0; 5], Joint::weld),
        |sim| add_bridge(sim, 10, |hinge| hinge),
        |sim| add_bridge(sim, 200, |hinge| hinge.spring(Spring::new(2.0, 0.7))),
        |sim| add_bridge(sim, 160, |hinge| hinge.motor(Motor::new(0.0, 20.0))),
        |sim| add_bridge(sim, 60, |hinge| hinge.limits(-0.5, 0.5)),
        |sim| add_net(sim, 40, Joint::revolute),
        |sim| add_net(sim, 12, Joint::distance),
    ];
    for (index, build) in scenes.into_iter().enumerate() {
        in_every_frame_with(Solver::Auto, |sim| {
            build(sim);
            assert_eq!((exact_bodies(sim), sim.world.stats().exact_constraints), (0, 0), "scene {index}");
            assert_eq!(sim.world.warnings(), []);
        });
    }
}

/// The choice is made from definitions, so a few steps show it.
#[test]
fn auto_leaves_the_benchmarks_to_the_sweep_with_no_warning() {
    for scene in
        builtin::ALL.iter().filter(|scene| matches!(scene.group, builtin::Group::Suite | builtin::Group::General))
    {
        let mut run = Run::new(&(scene.build)()).unwrap();
        for _ in 0..3 {
            run.step().unwrap();
            assert_eq!((run.world().stats().exact_bodies, run.world().warnings()), (0, &[][..]), "{}", scene.name);
        }
    }
}

#[test]
fn a_body_overrides_the_world_for_its_whole_mechanism_and_exact_wins_a_conflict() {
    use Solver::{Auto, Exact, Fast};
    // The world's solver, two bodies' overrides, and whether a crane and a chain of like links are then exact.
    for (world, overrides, expected) in [
        (Auto, [None, None], [true, false]),
        (Fast, [None, None], [false, false]),
        (Exact, [None, None], [true, true]),
        (Auto, [Some(Fast), None], [false, false]),
        (Exact, [None, Some(Fast)], [false, false]),
        (Fast, [Some(Exact), None], [true, true]),
        (Fast, [None, Some(Auto)], [true, false]),
        (Exact, [Some(Auto), None], [true, false]),
        (Fast, [Some(Fast), Some(Exact)], [true, true]),
        (Auto, [Some(Exact), Some(Fast)], [true, true]),
        (Auto, [Some(Auto), Some(Exact)], [true, true]),
    ] {
        for (load, is_exact) in [1000.0, 2.0].into_iter().zip(expected) {
            let sim = &mut Sim::new(ReferenceFrame { solver: world, ..METRES });
            let load = Crane { load: disc(0.4, load), ..Crane::tonne() }.add(sim, 0.0, 0.0);
            let link = sim.world.joints().nth(3).unwrap().bodies()[1];
            sim.run(2);
            [load, link].into_iter().zip(overrides).for_each(|(id, own)| sim.body_mut(id).set_solver(own).unwrap());
            assert_eq!(exact_bodies(sim), if is_exact { 21 } else { 0 }, "{overrides:?} in a world of {world:?}");
        }
    }
}

#[test]
fn an_override_does_not_spread_through_the_ground_a_kinematic_body_or_a_contact() {
    for hook in [Body::fixed(), Body::kinematic().velocity([0.1, 0.0])] {
        let sim = &mut Sim::new(METRES);
        let hook = sim.add(hook.solver(Solver::Exact));
        let light = Crane { links: 4, load: disc(0.4, 2.0), ..Crane::tonne() };
        let [first, _] = [0.3, -0.3].map(|angle| Crane { angle, ..light.clone() }.hang_from(sim, hook));
        assert_eq!(exact_bodies(sim), 0);
        sim.body_mut(first).set_solver(Some(Solver::Exact)).unwrap();
        assert_eq!(exact_bodies(sim), 5);
        assert_eq!(sim.world.body(first).unwrap().contacts().count(), 1, "the loads do not touch");
    }
}

#[test]
fn the_choice_follows_edits() {
    let sim = &mut Sim::new(METRES);
    let load = Crane::tonne().add(sim.without_sleep(), 0.0, 0.0);
    let last = sim.world.joints().find(|joint| joint.bodies()[1] == load).unwrap();
    let (last, definition) = (last.id(), last.definition());
    assert_eq!(exact_bodies(sim), 21);
    sim.body_mut(load).set_mass(Some(2.0)).unwrap();
    assert_eq!(exact_bodies(sim), 0, "with a light load");
    sim.body_mut(load).set_mass(None).unwrap();
    assert_eq!(exact_bodies(sim), 21, "with the heavy load again");
    sim.body_mut(load).set_frozen(true).unwrap();
    assert_eq!(exact_bodies(sim), 0, "with the load frozen");
    sim.body_mut(load).set_frozen(false).unwrap();
    assert_eq!(exact_bodies(sim), 21, "with the load thawed");
    sim.world.remove_joint(last).unwrap();
    assert_eq!(exact_bodies(sim), 0, "with the load unhooked");
    sim.world.insert_joint(definition).unwrap();
    assert_eq!(exact_bodies(sim), 21, "with the load hooked on");
    sim.world.remove(load).unwrap();
    assert_eq!(exact_bodies(sim), 0, "with the load removed");
}

#[test]
fn a_mechanism_that_wakes_has_the_solver_that_was_set_while_it_slept() {
    for (before, after, expected) in [(Solver::Auto, Solver::Fast, 0), (Solver::Fast, Solver::Exact, 4)] {
        let sim = &mut Sim::new(ReferenceFrame { solver: before, ..METRES });
        let load = Crane { links: 3, load: disc(0.4, 100.0), ..Crane::tonne() }.add(sim, 0.0, 0.0);
        assert!(sim.run(300).sample(load).asleep);
        assert_eq!(exact_bodies(sim), 0);
        set_solver(sim, after);
        sim.body_mut(load).wake().unwrap();
        assert_eq!(exact_bodies(sim), expected);
    }
}

#[test]
fn stats_count_the_exact_bodies_and_their_constraints() {
    let sim = &mut Sim::new(METRES);
    sim.add_ground(default_material);
    add_pile(sim, 3, 1, 1.0);
    Crane::tonne().add(sim, 20.0, 9.0);
    sim.add(body(-20.0, 0.5, rect(1.0, 1.0)).solver(Solver::Exact));
    let stats = sim.run(2).world.stats();
    assert_eq!((stats.awake_bodies, stats.exact_bodies, stats.exact_constraints), (25, 22, 22));
}

/// The key of each body that the last step's warnings name as too large.
fn refused(sim: &Sim) -> Vec<u64> {
    let key = |warning: &Warning| if let Warning::TooLargeForExact(body) = warning { Some(body.key) } else { None };
    sim.world.warnings().iter().filter_map(key).collect()
}

#[test]
fn exact_takes_a_chain_of_the_documented_size_and_warns_once_of_a_longer_one() {
    for (bodies, fits) in [(MAX_EXACT_BODIES, true), (MAX_EXACT_BODIES + 1, false)] {
        let sim = &mut Sim::new(METRES);
        Crane { links: bodies as u16 - 1, ..Crane::tonne() }.add(sim, 0.0, 0.0);
        let first = sim.world.bodies().filter(|body| body.mass() > 0.0).map(|body| body.key()).min().unwrap();
        Crane::tonne().add(sim, 9.0, 0.0);
        assert_eq!(exact_bodies(sim), 21 + if fits { bodies } else { 0 });
        assert_eq!(refused(sim), if fits { vec![] } else { vec![first] });
    }
}

#[test]
fn exact_takes_a_pile_or_a_net_of_the_documented_size_and_warns_once_of_a_far_larger_one() {
    let scenes: [(Build, usize); 5] = [
        (|sim| _ = add_pile(sim, 28, 28, 1.0), 406),
        (|sim| _ = add_pile(sim, 45, 10, 1.0), 405),
        (|sim| add_net(sim, 21, Joint::distance), 420),
        (|sim| _ = add_pile(sim, 40, 40, 1.0), 0),
        (|sim| add_net(sim, 40, Joint::distance), 0),
    ];
    for (index, (build, expected)) in scenes.into_iter().enumerate() {
        let sim = &mut Sim::new(ReferenceFrame { solver: Solver::Exact, ..METRES });
        sim.add(fixed(0.0, -0.5, rect(100.0, 1.0)));
        build(sim);
        assert_eq!((exact_bodies(sim), refused(sim).len()), (expected, usize::from(expected == 0)), "scene {index}");
    }
}

/// Machines that the sweep lets sag, each with the body that sags most.
const SAGGING: [fn(&mut Sim) -> BodyId; 3] = [
    |sim| Crane { load: disc(0.4, 200.0), ..Crane::tonne() }.add(sim, 0.0, 0.0),
    |sim| add_beam(sim, ([0.0; 2], 0.0), 0.5, vec![slab(0.5, 0.1, 1.0); 6], Joint::weld).0[5],
    |sim| {
        sim.add_ground(default_material);
        sim.add(body(0.0, 0.25, slab(1.5, 0.5, 1.0)));
        sim.add(body(0.0, 1.0, slab(1.0, 1.0, 200.0)))
    },
];

/// Lets a machine come to rest, with the help of some damping that is then taken away.
fn settle(sim: &mut Sim, id: BodyId) -> Sample {
    sim.without_sleep().body_mut(id).set_linear_damping(10.0).unwrap();
    sim.run(300).body_mut(id).set_linear_damping(0.0).unwrap();
    sim.sample(id)
}

#[test]
fn a_body_that_comes_to_the_exact_solver_loses_its_sag_gently() {
    for (index, build) in SAGGING.into_iter().enumerate() {
        in_every_frame_with(Solver::Fast, |sim| {
            let id = build(sim);
            let height = sim.sample(id).y;
            let sag = height - settle(sim, id).y;
            assert!(sag > 0.005, "machine {index} sags by only {sag}");
            set_solver(sim, Solver::Exact);
            for [before, after] in sim.trajectory(id, 120).array_windows() {
                assert_near(&format!("rise of machine {index} in a step"), after.y - before.y, 0.0, 0.1 * sag);
                assert!(after.y < height + 0.02 * sag, "machine {index} is thrown to {}", after.y);
            }
            sim.assert_rests_at(id, height, 0.001);
        });
    }
}

/// A weight that is let go on a spring falls no faster than freely, and at most twice as far as it will sag.
#[test]
fn a_body_that_leaves_the_exact_solver_only_sinks_into_its_sag() {
    for (index, build) in SAGGING.into_iter().enumerate() {
        in_every_frame_with(Solver::Exact, |sim| {
            let id = build(sim);
            let height = settle(sim, id).y;
            let energy = sim.sum(Sample::energy);
            set_solver(sim, Solver::Fast);
            let (mut lowest, mut most_energy) = (height, energy);
            for _ in 0..120 {
                lowest = lowest.min(sim.run(1).sample(id).y);
                most_energy = most_energy.max(sim.sum(Sample::energy));
            }
            let sag = height - settle(sim, id).y;
            assert_near(&format!("dip of machine {index}"), height - lowest, 0.0, 2.0 * sag);
            assert_near("energy gained", most_energy - energy, 0.0, 0.1 * f64::from(sim.sample(id).mass) * 10.0 * sag);
        });
    }
}

#[test]
fn a_moving_body_keeps_its_course_however_often_it_changes_solver() {
    let scenes: [fn(&mut Sim) -> BodyId; 3] = [
        |sim| Crane { links: 2, pitch: 1.0, angle: 0.5, load: disc(0.3, 4.0), ..Crane::tonne() }.add(sim, 0.0, 5.0),
        |sim| Car { mass: 100.0, motor: Some(Motor::new(-20.0, 30.0)), ..Car::ORDINARY }.add(sim),
        |sim| sim.add(body(0.0, 0.5, rect(2.0, 1.0)).velocity([9.0, 0.0])),
    ];
    for (index, build) in scenes.into_iter().enumerate() {
        for period in [1, 17] {
            in_every_frame_with(Solver::Fast, |sim| {
                sim.without_sleep().add_ground(default_material);
                let id = build(sim);
                let mut steady = Sim { world: sim.world.clone(), frame: sim.frame };
                for step in 0..120 {
                    set_solver(sim, [Solver::Exact, Solver::Fast][step / period % 2]);
                    let (changing, steady) = (sim.run(1).sample(id), steady.run(1).sample(id));
                    assert_near(&format!("gap in scene {index}"), changing.distance_to(steady.x, steady.y), 0.0, 0.02);
                    assert_near("change of velocity", (changing.velocity - steady.velocity).length(), 0.0, 0.1);
                }
            });
        }
    }
}
