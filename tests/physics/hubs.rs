//! A heavy body that touches far more bodies than there are graph colours.

use sweep2d::{BodyId, Shape, Solver};

use super::builders::{ball, body, fixed, frictionless, rect};
use super::harness::{Sample, Sim, assert_near, in_every_frame_with};

const BALLS: u32 = 100;

/// A free beam, which is so many times as heavy as each of a row of balls that fall on it at 2 m/s.
fn beam_and_balls(sim: &mut Sim, mass_ratio: f32, material: impl Fn(Shape) -> Shape) -> BodyId {
    let ball_mass = std::f32::consts::PI * 0.1 * 0.1;
    let beam = sim.add(body(0.0, -0.5, material(rect(30.0, 1.0).density(mass_ratio * ball_mass / 30.0))));
    for index in 0..BALLS {
        sim.add(body(0.25 * (f64::from(index) - 49.5), 0.2, material(ball(0.1).density(1.0))).velocity([0.0, -2.0]));
    }
    beam
}

#[test]
fn balls_that_hit_a_beam_together_share_their_momentum_with_it() {
    for mass_ratio in [300.0, 1000.0, 5000.0] {
        in_every_frame_with(Solver::Fast, |sim| {
            let beam = beam_and_balls(sim.without_gravity().without_sleep(), mass_ratio, frictionless);
            let momentum = |sim: &Sim| sim.sum(|body| f64::from(body.mass * body.velocity.y));
            let before = momentum(sim);
            sim.run(30);
            assert_near("the momentum", momentum(sim), before, 1e-4 * before.abs());
            // Pushing out of the overlap can add a little to the speed at which they part.
            let common_speed = -2.0 * f64::from(BALLS) / (f64::from(BALLS) + f64::from(mass_ratio));
            assert_near("the beam's speed", sim.sample(beam).velocity.y, common_speed, 0.05 * common_speed.abs());
        });
    }
}

#[test]
fn balls_that_bounce_off_a_beam_together_gain_no_energy() {
    for (mass_ratio, restitution) in [(300.0, 0.5), (300.0, 1.0), (5000.0, 0.5), (5000.0, 1.0)] {
        in_every_frame_with(Solver::Fast, |sim| {
            beam_and_balls(sim.without_gravity(), mass_ratio, |shape| frictionless(shape).restitution(restitution));
            let before = sim.sum(Sample::kinetic_energy);
            let after = sim.run(30).sum(Sample::kinetic_energy);
            let least = f64::from(restitution * restitution) * before;
            assert!((0.99 * least..1.001 * before).contains(&after), "{after} of {before} is left");
        });
    }
}

#[test]
fn a_loaded_beam_comes_to_rest_on_the_ground() {
    in_every_frame_with(Solver::Fast, |sim| {
        sim.add(fixed(0.0, -1.5, rect(40.0, 1.0)));
        let beam = beam_and_balls(sim, 300.0, |shape| shape);
        sim.run(180).assert_rests_at(beam, -0.5, 0.005);
        assert_eq!(sim.world.stats().awake_bodies, 0);
    });
}
