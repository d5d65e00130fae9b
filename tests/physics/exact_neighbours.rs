//! A mechanism on the exact solver stays stiff when it touches bodies of the sweep, and gives them no energy.

use sweep2d::limits::MAX_EXACT_BODIES;
use sweep2d::{Body, Joint, Motor, Solver, Spring};

use super::builders::*;
use super::harness::*;
use super::machine_parts::*;

/// Swings a crane's load for some steps. It must touch something, with a chain that stays whole and no gain of energy.
fn assert_swing_is_sound(sim: &mut Sim, crane: &Crane, hook: [f64; 2], steps: u32) {
    let load = crane.add(sim, hook[0], hook[1]);
    let start = sim.sum(Sample::energy);
    let swing_energy = 10.0 * f64::from(sim.sample(load).mass) * crane.length() * (1.0 - crane.angle.cos());
    let mut has_touched = false;
    for step in 0..steps {
        assert_near("opening", widest_opening(sim.run(1)), 0.0, 0.01 * f64::from(crane.pitch));
        assert_eq!(sim.world.stats().exact_bodies, usize::from(crane.links) + 1);
        assert_eq!(sim.world.warnings(), []);
        let gained = (sim.sum(Sample::energy) - start) / swing_energy;
        assert!(gained < 0.02, "by step {step} it has gained {gained} of the swing's energy");
        has_touched |= sim.world.body(load).unwrap().contacts().count() > 0;
    }
    assert!(has_touched);
}

#[test]
fn a_wrecking_ball_stays_on_a_stiff_chain_and_gives_a_pile_no_more_than_its_own_energy() {
    let block = Crane { links: 8, pitch: 0.6, angle: -1.4, load: slab(1.0, 1.0, 3000.0), ..Crane::tonne() };
    for (crane, box_mass) in [(Crane { angle: -1.0, ..Crane::tonne() }, 5.0), (block, 800.0)] {
        in_every_frame_with(Solver::Auto, |sim| {
            sim.without_sleep().add_ground(default_material);
            add_pile(sim, 8, 8, box_mass);
            assert_swing_is_sound(sim.run(30), &crane, [-3.5, 7.0], 180);
        });
    }
}

#[test]
fn a_crane_stays_stiff_when_its_load_strikes_a_pile_of_five_thousand() {
    let sim = &mut Sim::new(METRES);
    sim.without_sleep().add(fixed(0.0, -0.5, rect(600.0, 1.0)));
    assert!(add_pile(sim, 505, 10, 20.0).len() >= 5000);
    assert_swing_is_sound(sim.run(20), &Crane { angle: -1.0, ..Crane::tonne() }, [-252.0, 7.5], 100);
}

#[test]
fn a_load_that_is_set_down_on_a_pile_rests_there_and_is_lifted_off_by_a_stiff_chain() {
    for (load_mass, box_mass) in [(500.0, 50.0), (200.0, 2000.0)] {
        in_every_frame_with(Solver::Auto, |sim| {
            sim.without_sleep().add_ground(default_material);
            let pile = add_pile(sim, 7, 4, box_mass);
            let crane = Crane { links: 10, link_mass: 1.0, load: slab(1.5, 1.0, load_mass), ..Crane::tonne() };
            let hook = sim.add(Body::kinematic().at([0.0, 4.7 + crane.length()]).velocity([0.0, -0.5]));
            let load = crane.hang_from(sim, hook);
            sim.run(60).set_velocity(hook, [0.0; 2]);
            sim.run(90).assert_rests_at(load, 4.5, 0.02);
            pile.iter().for_each(|&id| assert_near("speed in the pile", sim.sample(id).velocity.length(), 0.0, 0.01));
            sim.set_velocity(hook, [0.0, 0.5]);
            (0..90)
                .for_each(|_| assert_near("opening", widest_opening(sim.run(1)), 0.0, 0.01 * f64::from(crane.pitch)));
            assert_near("drop", sim.sample(hook).y - sim.sample(load).y, crane.length(), 0.01);
        });
    }
}

/// Struck level through its centre, a hanging load is a free body at first.
#[test]
fn a_bouncy_ball_rebounds_from_a_hanging_load_and_the_chain_stays_stiff() {
    for (mass, speed, restitution) in [(1.0, 10.0, 1.0), (300.0, 4.0, 0.6)] {
        in_every_frame_with(Solver::Auto, |sim| {
            let load = Crane::tonne().add(sim, 0.0, 5.0);
            let shape = frictionless(disc(0.2, mass)).restitution(restitution);
            let id =
                sim.add(body(-0.6 - 0.105 * f64::from(speed), 0.0, shape).velocity([speed, 0.0]).gravity_scale(0.0));
            for _ in 0..12 {
                assert_near("opening", widest_opening(sim.run(1)), 0.0, 0.001);
                assert_eq!(sim.world.stats().exact_bodies, 21);
            }
            let given = (1.0 + restitution) * speed / (mass + 1000.0);
            assert_near(
                "ball's speed",
                sim.sample(id).velocity.x,
                f64::from(speed - 1000.0 * given),
                0.02 * f64::from(speed),
            );
            assert_near(
                "load's speed",
                sim.sample(load).velocity.x,
                f64::from(mass * given),
                0.05 * f64::from(mass * given),
            );
        });
    }
}

#[test]
fn an_elastic_ball_keeps_its_height_on_a_welded_beam_as_on_the_ground() {
    for (mass, height) in [(0.5, 2.0), (200.0, 0.8)] {
        in_every_frame_with(Solver::Auto, |sim| {
            let tip = add_cantilever(sim, [0.0; 2]);
            let id = sim.add(body(4.25, height + 0.25, elastic(disc(0.2, mass))));
            let mut highest = 0f64;
            for step in 0..240 {
                assert_near("sag", sim.run(1).sample(tip).y, 0.0, 0.005);
                highest = if step < 150 { 0.0 } else { highest.max(sim.sample(id).y - 0.25) };
            }
            assert_near("height", highest, height, 0.03 * height);
        });
    }
}

#[test]
fn a_stack_rests_on_a_welded_beam_which_reports_its_weight() {
    for (count, mass) in [(5u8, 10.0), (2, 500.0)] {
        in_every_frame_with(Solver::Auto, |sim| {
            let tip = add_cantilever(sim.without_sleep(), [0.0; 2]);
            let place = |level: u8| 0.3 + 0.5 * f64::from(level);
            let stack: Vec<_> =
                (0..count).map(|level| sim.add(body(4.0, place(level), slab(0.8, 0.5, mass)))).collect();
            sim.run(180).assert_rests_at(tip, 0.0, 0.002);
            sim.assert_rests_at(stack[stack.len() - 1], place(count - 1), 0.01);
            let root = sim.world.joints().min_by_key(|joint| joint.key()).unwrap();
            let weight = 10.0 * (10.0 + f32::from(count) * mass);
            assert_near("share of the weight", sim.test_vector(root.force()).y / weight, 1.0, 0.01);
        });
    }
}

#[test]
fn bodies_of_the_two_solvers_keep_their_momentum_when_they_collide() {
    for (mass, restitution) in [(1.0, 0.0), (40.0, 0.8)] {
        in_every_frame_with(Solver::Auto, |sim| {
            let shot = body(-2.0, 0.2, disc(0.4, mass).restitution(restitution)).velocity([5.0, 0.0]);
            sim.without_gravity().without_sleep().add(shot.solver(Solver::Exact));
            (0..4).for_each(|x| _ = sim.add(body(f64::from(x), 0.0, slab(1.0, 1.0, 2.0))));
            let start = sim.sum(Sample::kinetic_energy);
            for _ in 0..60 {
                let momentum = sim.run(1).sum(|sample| f64::from(sample.mass * sample.velocity.x));
                assert_near("share of momentum", momentum / f64::from(5.0 * mass), 1.0, 0.001);
                assert_near("share of energy", sim.sum(Sample::kinetic_energy) / start, 0.0, 1.001);
            }
        });
    }
}

#[test]
fn a_pile_of_bodies_of_both_solvers_settles_and_gains_no_energy() {
    for (seed, every, heavy) in [(0, 2, 1.0), (1, 5, 1.0), (2, 7, 30.0), (3, 3, 0.1)] {
        in_every_frame_with(Solver::Auto, |sim| {
            let mut random = random(seed);
            sim.add_room(7.0, 1.0, default_material);
            for (index, shape) in (0..36).zip(assorted_shapes(0.8).iter().cycle()) {
                let [x, y] = [index % 6, index / 6].map(|cell| f64::from(cell) - 2.5);
                let (solver, density) = if index % every == 0 { (Solver::Exact, heavy) } else { (Solver::Fast, 1.0) };
                sim.add(body(x, y, shape.clone().density(density)).angle(random(3.0).into()).solver(solver));
            }
            let weight = sim.sum(|sample| 10.0 * f64::from(sample.mass));
            let mut lowest = sim.sum(Sample::energy);
            for step in 0..420 {
                let now = sim.run(1).sum(Sample::energy);
                // Bodies are lifted out of overlaps. As they land at 11 m/s, one can be as deep as a step's fall.
                let overlap = if step < 120 { 11.0 / 60.0 } else { 0.02 };
                lowest = if step == 120 { now } else { lowest.min(now) };
                assert!(now < lowest + weight * overlap, "seed {seed}: {lowest} rose to {now} at step {step}");
            }
            assert_near("energy of motion", sim.sum(Sample::kinetic_energy), 0.0, 0.001 * weight);
        });
    }
}

#[test]
fn a_car_of_the_sweep_drives_along_a_welded_deck_as_on_the_ground() {
    let sprung = Car { mass: 200.0, suspension: Some(Spring::new(10.0, 0.7)), ..Car::ORDINARY };
    for (car, motor) in [(Car::ORDINARY, Motor::new(-10.0, 800.0)), (sprung, Motor::new(-5.0, 150.0))] {
        in_every_frame_with(Solver::Auto, |sim| {
            let (deck, _) = add_beam(sim, ([-2.0, -0.1], 0.0), 4.0, vec![slab(4.0, 0.2, 30.0); 5], Joint::weld);
            let chassis = Car { motor: Some(motor), ..car }.add(sim);
            (0..180).for_each(|_| assert_near("deck", sim.run(1).sample(deck[4]).y, -0.1, 0.005));
            assert_eq!(sim.world.stats().exact_bodies, 5);
            assert_near("speed", sim.sample(chassis).velocity.x, f64::from(-motor.speed * car.radius), 0.05);
        });
    }
}

/// Only the pile is too large, and only it is warned of.
#[test]
fn a_crane_stays_exact_when_it_touches_a_pile_that_is_too_large_for_the_exact_solver() {
    let sim = &mut Sim::new(ReferenceFrame { solver: Solver::Exact, ..METRES });
    sim.without_sleep().add(fixed(0.0, -0.5, rect(600.0, 1.0)));
    add_pile(sim, 300, 4, 50.0);
    let load = Crane::tonne().add(sim, 0.0, 9.4);
    assert_near("opening", widest_opening(sim.run(20)), 0.0, 0.001);
    assert!(sim.world.body(load).unwrap().contacts().count() > 0);
    assert_eq!((sim.world.stats().exact_bodies, sim.world.warnings().len()), (21, 1));
}

#[test]
fn a_beam_stays_stiff_under_more_bodies_than_the_exact_solver_takes() {
    let sim = &mut Sim::new(METRES);
    let (deck, _) =
        add_beam(sim.without_sleep(), ([0.0, -0.1], 0.0), 12.0, vec![slab(12.0, 0.2, 50.0); 10], Joint::weld);
    let place = |index: usize| 0.1 * index as f64 + 0.1;
    let load: Vec<_> =
        (0..MAX_EXACT_BODIES + 50).map(|x| sim.add(body(place(x), 0.03, slab(0.06, 0.06, 1.0)))).collect();
    sim.run(60).assert_rests_at(deck[9], -0.1, 0.01);
    sim.assert_rests_at(load[load.len() - 1], 0.03, 0.01);
    assert_eq!((sim.world.stats().exact_bodies, sim.world.warnings()), (10, &[][..]));
}
