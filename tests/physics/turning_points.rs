//! A body that is slow only because it is turning round does not fall asleep, and one that has come to rest does.

use sweep2d::{Joint, Solver};

use super::builders::*;
use super::harness::*;

#[test]
fn nothing_sleeps_at_the_top_of_its_flight_however_weak_gravity_is() {
    for (gravity, scale, sideways) in [(0.1, 1.0, 0.0), (10.0, 1e-4, 0.01)] {
        in_every_frame(|sim| {
            let pull = gravity * scale;
            let thrown = body(0.0, 0.0, rect(1.0, 0.5)).velocity([sideways, 3.0 * pull]).gravity_scale(scale);
            let id = sim.set_gravity(0.0, -gravity).add(thrown);
            assert_near("falling speed", sim.run(360).sample(id).velocity.y / pull, -3.0, 0.01);
        });
    }
}

#[test]
fn a_slow_pendulum_swings_on() {
    for (length, offset, solver) in [(10.0f32, 0.17f32, Solver::Fast), (40.0, 0.2, Solver::Exact)] {
        in_every_frame(|sim| {
            sim.world.set_settings(sim.world.settings().solver(solver)).unwrap();
            let height = (length * length - offset * offset).sqrt();
            let pivot = sim.add(fixed(0.0, height.into(), ball(0.01)));
            let bob = sim.add(body(offset.into(), 0.0, ball(0.2)));
            sim.add_joint(Joint::revolute(pivot, bob).anchors([0.0, 0.0], [-offset, height]));
            let period = std::f32::consts::TAU * (length / 10.0).sqrt();
            let after_a_period = sim.run((60.0 * period) as u32).sample(bob);
            assert_near("place", after_a_period.x, offset.into(), 0.01);
            assert!(!after_a_period.asleep);
        });
    }
}

#[test]
fn a_disc_that_is_rolled_up_a_slight_slope_comes_back() {
    for (radius, slope, speed) in [(0.5, 0.015, 0.5), (0.1, 0.006, 0.1)] {
        in_every_frame(|sim| {
            sim.set_gravity(-10.0 * slope, -10.0).add_ground(default_material);
            let id = sim.add(body(0.0, radius.into(), ball(radius)).velocity([speed, 0.0]).spin(-speed / radius));
            let seconds = 2.0 * speed / (10.0 * slope * 2.0 / 3.0);
            let back = sim.run((60.0 * seconds).round() as u32).sample(id);
            assert_near("share of speed", back.velocity.x / speed, -1.0, 0.02);
        });
    }
}

#[test]
fn what_has_stopped_or_only_trembles_soon_sleeps() {
    in_every_frame(|sim| {
        sim.add_ground(default_material);
        // Friction of 0.6 stops it in half a second, and it sleeps half a second later.
        let slider = sim.add(body(0.0, 0.5, rect(1.0, 1.0).friction(0.6)).velocity([3.0, 0.0]));
        // This swings for ever, at up to 0.02 m/s and with a period of one second.
        let pivot = sim.add(fixed(-5.0, 3.0, ball(0.01)));
        let bob = sim.add(body(-5.0, 2.75, ball(0.02)).velocity([0.02, 0.0]).spin(0.08));
        sim.add_joint(Joint::revolute(pivot, bob).anchors([0.0, 0.0], [0.0, 0.25]));
        assert!(sim.run(66).sample(slider).asleep && sim.sample(bob).asleep);
    });
}
