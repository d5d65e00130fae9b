//! A fluid's steady force is Archimedes' and the drag's, whatever holds or loads the body.

use sweep2d::{Fluid, Joint, Solver};

use super::builders::*;
use super::harness::*;

/// Adds a rectangle of a fluid of density 1, with its top at y = 0.
fn add_fluid(sim: &mut Sim, [left, right]: [f32; 2], drag: f32, flow: [f32; 2]) {
    let fluid = Fluid::new(sim.frame.scale.powi(-2)).drag(drag).flow(sim.world_vector(flow));
    let id = sim.add(fixed(f64::from(left + right) / 2.0, -50.0, rect(right - left, 100.0).sensor(true)));
    let filled = sim.first_shape_mut(id).get().definition().fluid(fluid);
    sim.first_shape_mut(id).replace(filled).unwrap();
}

#[test]
fn a_raft_displaces_its_own_weight_and_that_of_its_load() {
    for (density, load, drag) in [(0.1, 1.5, 5.0), (0.05, 2.0, 1.0), (0.02, 1.0, 300.0)] {
        in_every_frame(|sim| {
            add_fluid(sim.without_sleep(), [-20.0, 20.0], drag, [0.0; 2]);
            let height = f64::from(0.3 - (2.4 * density + load) / 4.0);
            let raft = sim.add(body(0.0, height + 0.005, rect(4.0, 0.6).density(density)));
            sim.add(body(0.0, height + 0.405, rect(1.0, 0.2).density(load / 0.2)));
            sim.run(600).assert_rests_at(raft, height, 0.005);
        });
    }
}

#[test]
fn a_balloon_climbs_with_its_load_at_the_speed_that_drag_allows() {
    for (density, drag, solver) in
        [(0.05, 4.0, Solver::Fast), (0.001, 4.0, Solver::Auto), (0.02, 2000.0, Solver::Exact)]
    {
        in_every_frame(|sim| {
            sim.world.set_settings(sim.world.settings().solver(solver)).unwrap();
            // It rises along the seam between two regions.
            add_fluid(sim.without_sleep(), [-20.0, 0.0], drag, [0.0; 2]);
            add_fluid(sim, [0.0, 20.0], drag, [0.0; 2]);
            let balloon = sim.add(body(0.0, -50.0, rect(1.0, 1.0).density(density)));
            let load = sim.add(body(0.0, -52.0, rect(0.2, 0.2).density(15.0)));
            sim.add_joint(Joint::distance(balloon, load));
            let speed = 10.0 * (1.04 - density - 0.6) / (1.04 * drag);
            assert_near("share of speed", sim.run(240).sample(load).velocity.y / speed, 1.0, 0.01);
        });
    }
}

#[test]
fn a_moored_buoy_pulls_with_its_lift_and_the_drag_of_the_flow() {
    for (density, drag, flow) in [(0.2, 3.0, 2.0), (0.01, 100.0, 0.05)] {
        in_every_frame(|sim| {
            add_fluid(sim.without_sleep(), [-20.0, 20.0], drag, [flow, 0.0]);
            let pull = sweep2d::Vec2::new(drag * flow, 10.0 * (1.0 - density));
            let along = pull / pull.length();
            let anchor = sim.add(fixed(0.0, -10.0, ball(0.01)));
            let at = (f64::from(3.0 * along.x), f64::from(3.0 * along.y) - 10.0);
            let buoy = sim.add(body(at.0, at.1, rect(1.0, 1.0).density(density)));
            let line = sim.add_joint(Joint::distance(anchor, buoy));
            let force = sim.run(300).world.joint(line).unwrap().force();
            assert_near("error in the line's force", (sim.test_vector(force) + pull).length(), 0.0, 0.01);
        });
    }
}

#[test]
fn a_very_light_body_that_is_thrown_into_any_fluid_gains_no_energy_and_stays_afloat() {
    let lopsided = || body(0.0, 1.5, rect(2.0, 0.2).density(1e-3)).shape(ball(0.3).offset([1.0, 0.0]).density(1e-3));
    for (thrown, drag) in [(body(0.0, 1.5, rect(1.0, 0.3).density(1e-4)), 2.0), (lopsided(), 1e3), (lopsided(), 0.5)] {
        in_every_frame(|sim| {
            add_fluid(sim, [-500.0, 500.0], drag, [0.0; 2]);
            let id = sim.add(thrown.clone().angle(0.5).spin(3.0));
            let path = sim.trajectory(id, 600);
            assert!(path.iter().all(|sample| sample.energy() < 1.01 * path[0].energy()));
            // No part of either body is more than 1.3 from its origin. Such a body may still be righting itself, but
            // the fluid bears its weight steadily: gravity alone would change its velocity by 1/6 in a step.
            for [from, to] in path[540..].array_windows() {
                assert!(to.y.abs() < 1.3 && (to.velocity - from.velocity).length() < 0.1 / 6.0, "{from:?} {to:?}");
            }
        });
    }
}
