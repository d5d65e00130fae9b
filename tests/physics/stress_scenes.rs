//! The built-in scenes that are hard for a solver: stacks in fine balance, high mass ratios and long chains.

use sweep2d::{BodyRef, Position, Solver};
use sweep2d_scenes::{Run, Scene, builtin};

use crate::support::assert_near;

const SOLVERS: [Solver; 2] = [Solver::Auto, Solver::Exact];

/// Runs a scene to its end, calling `watch` after each step. Returns the run, and the farthest that any body
/// ended from its start.
fn run_scene(scene: Scene, solver: Solver, mut watch: impl FnMut(&Run)) -> (Run, f32) {
    let mut run = Run::new(&scene).unwrap();
    let settings = run.world().settings().solver(solver);
    run.world_mut().set_settings(settings).unwrap();
    println!("on {solver:?}");
    let starts: Vec<Position> = run.bodies().map(|(_, body)| body.position()).collect();
    for _ in 0..scene.steps {
        run.step().unwrap();
        watch(&run);
    }
    let drift =
        run.bodies().zip(starts).map(|((_, body), start)| (body.position() - start).length()).fold(0.0, f32::max);
    (run, drift)
}

fn named<'a>(run: &'a Run, prefix: &'a str) -> impl Iterator<Item = BodyRef<'a>> {
    run.bodies().filter(move |(name, _)| name.is_some_and(|name| name.starts_with(prefix))).map(|(_, body)| body)
}

fn largest_joint_error(run: &Run) -> f32 {
    run.world().joints().map(|joint| joint.travel()).fold(0.0, f32::max)
}

#[test]
fn an_arch_stands() {
    for solver in SOLVERS {
        assert_near("drift", run_scene(builtin::arch(), solver, |_| {}).1, 0.0, 0.05);
    }
}

#[test]
fn a_house_of_cards_stands() {
    for solver in SOLVERS {
        assert_near("drift", run_scene(builtin::card_house(), solver, |_| {}).1, 0.0, 0.15);
    }
}

#[test]
fn every_domino_falls_forwards() {
    for solver in SOLVERS {
        let (run, _) = run_scene(builtin::dominoes(), solver, |_| {});
        assert_eq!(named(&run, "domino").filter(|domino| (-1.6..-1.2).contains(&domino.angle())).count(), 30);
    }
}

#[test]
fn a_cradle_passes_its_swing_to_the_last_ball() {
    for solver in SOLVERS {
        let (mut highest, mut middle) = (0f64, 0f64);
        run_scene(builtin::cradle(), solver, |run| {
            highest = highest.max(run.body("ball4").unwrap().position().y);
            middle = middle.max(run.body("ball2").unwrap().position().x.abs());
        });
        assert_near("height of the last", highest, 5.0 - 8f64.sqrt(), 0.02);
        assert_near("swing of the middle", middle, 0.0, 0.05);
    }
}

#[test]
fn light_boxes_bear_a_hundred_times_their_weight() {
    for solver in SOLVERS {
        let (run, _) = run_scene(builtin::mass_ratio(), solver, |_| {});
        assert_near("heavy", run.body("heavy").unwrap().position().y, 1.5, 0.05);
        assert_near("cap", run.body("cap").unwrap().position().y, 5.5, 0.1);
    }
}

#[test]
fn a_chain_holds_a_heavy_ball() {
    for solver in SOLVERS {
        let mut lowest = 0f64;
        run_scene(builtin::ball_chain(), solver, |run| {
            let ball = run.body("ball").unwrap().position();
            assert!(ball.to_vec2().length() < 11.0 * 1.005, "the chain has stretched to {ball}");
            assert!(ball.y < 0.1, "the ball has gained energy");
            lowest = lowest.min(ball.y);
        });
        assert!(lowest < -10.9);
    }
}

#[test]
fn a_bridge_carries_its_load() {
    for solver in SOLVERS {
        let mut heights = Vec::new();
        let (run, _) =
            run_scene(builtin::bridge(), solver, |run| heights.push(run.body("plank20").unwrap().position().y));
        let last = &heights[heights.len() - 180..];
        last.iter().for_each(|&height| assert_near("height as it settles", height, last[0], 0.3));
        let deck = named(&run, "plank").map(|plank| plank.position().y).fold(0.0, f64::min);
        assert_eq!(named(&run, "crate").filter(|load| load.position().y > deck).count(), 24);
        assert_near("widest joint", largest_joint_error(&run), 0.0, 0.02);
    }
}

#[test]
fn overlapping_bodies_part_without_being_thrown() {
    for solver in SOLVERS {
        let (run, _) = run_scene(builtin::overlap(), solver, |run| {
            // The top box belongs at 7.5.
            named(run, "box").for_each(|body| assert!(body.position().y < 8.0, "it was thrown to {}", body.position()));
        });
        let contacts = named(&run, "box").flat_map(|body| body.contacts());
        assert_near("deepest overlap", contacts.map(|contact| contact.distance).fold(0.0, f32::min), 0.0, 0.01);
    }
}

/// Shapes that overlap by more than the contact margin gain further contacts, which must not soften them in turn.
#[test]
fn a_deep_pile_of_compounds_does_not_soften() {
    let (run, _) = run_scene(builtin::compounds(), Solver::Auto, |_| {});
    let contacts = || run.world().bodies().flat_map(|body| body.contacts()).filter(|contact| contact.distance < 0.0);
    let mean = contacts().map(|contact| -contact.distance).sum::<f32>() / contacts().count() as f32;
    assert_near("mean overlap", mean, 0.0, 0.02);
}

#[test]
fn the_joint_grid_holds_together() {
    let (run, _) = run_scene(builtin::joint_grid(100), Solver::Auto, |_| {});
    let mean = run.world().joints().map(|joint| joint.travel()).sum::<f32>() / run.world().joints().len() as f32;
    assert_near("mean gap", mean, 0.0, 0.021);
}
