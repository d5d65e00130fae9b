//! Bodies slide round curves that are built from many straight pieces.

use std::f32::consts::TAU;

use sweep2d::{Body, Chain, Shape, Solver};

use super::builders::*;
use super::harness::*;
use crate::support::run;

/// The inside of a regular polygon, built in five ways.
fn loops(radius: f32, sides: u32) -> [Vec<Shape>; 5] {
    let corner_angle = TAU / sides as f32;
    let at =
        move |side: f32, radius: f32| [radius * (corner_angle * side).cos(), -radius * (corner_angle * side).sin()];
    let side_indices = || (0..sides).map(|side| side as f32);
    let chain =
        |one_sided| Chain::closed(side_indices().map(|side| at(side, radius))).one_sided(one_sided).segments().unwrap();
    let wedge =
        |side| Shape::polygon([radius, radius + 1.0].into_iter().flat_map(|r| [at(side, r), at(side + 1.0, r)]));
    let brick = |side: f32| {
        let middle = at(side + 0.5, radius * (corner_angle / 2.0).cos() + 0.5);
        rect(1.0, 2.0 * radius * (corner_angle / 2.0).sin()).offset(middle).angle(-corner_angle * (side + 0.5))
    };
    let capsule = |side| Shape::capsule(at(side, radius + 0.2), at(side + 1.0, radius + 0.2), 0.2);
    [
        chain(false),
        chain(true),
        side_indices().map(wedge).collect(),
        side_indices().map(brick).collect(),
        side_indices().map(capsule).collect(),
    ]
}

/// The distance that a body covered, as a share of what its speeds should have given.
fn share_of_distance(path: &[Sample]) -> f64 {
    let covered: f64 = path.windows(2).map(|step| step[1].distance_to(step[0].x, step[0].y)).sum();
    let expected: f64 = path[1..].iter().map(|sample| f64::from(sample.velocity.length()) / 60.0).sum();
    covered / expected
}

/// Slides bodies round every kind of loop, and checks that continuous collision cuts no step short. `check` gets each
/// trajectory, and the angle between neighbouring sides.
fn slide_round_loops(restitution: f32, check: impl Fn(&[Sample], f64)) {
    let trapezoid = Shape::polygon([[-0.7, -0.35], [0.7, -0.35], [0.35, 0.35], [-0.35, 0.35]]);
    for (radius, sides, speed) in [(10.0f32, 120, 25.0), (40.0, 360, 50.0), (5.0, 240, 15.0)] {
        for (build, walls) in loops(radius, sides).into_iter().enumerate() {
            for (sled, half_length) in
                [(ball(0.35), 0.0f32), (rect(0.7, 0.7), 0.35), (rect(1.4, 0.7), 0.7), (trapezoid.clone(), 0.7)]
            {
                println!("radius {radius}, build {build}, {:?}", sled.geometry);
                in_every_frame_with(Solver::Auto, |sim| {
                    sim.without_gravity().add(Body::fixed().shapes(walls.clone()));
                    let y = 0.36 - (radius * radius - half_length * half_length).sqrt();
                    let id = sim.add(
                        body(0.0, y.into(), frictionless(sled.clone()).restitution(restitution)).velocity([speed, 0.0]),
                    );
                    let path = sim.trajectory(id, 100);
                    assert_near("share of the expected distance", share_of_distance(&path), 1.0, 0.02);
                    check(&path, f64::from(TAU) / f64::from(sides));
                });
            }
        }
    }
}

fn heading(sample: &Sample) -> f64 {
    f64::from(sample.velocity.y).atan2(sample.velocity.x.into())
}

#[test]
fn a_sled_in_a_loop_loses_only_the_speed_that_the_corners_take() {
    slide_round_loops(0.0, |path, corner_angle| {
        for step in path.windows(2) {
            // An inelastic impact that turns a velocity by an angle scales the speed by its cosine. All the corners that
            // a body passes in one step act as one impact.
            let turn = (heading(&step[1]) - heading(&step[0])).sin().abs().asin();
            let kept = f64::from(step[1].velocity.length() / step[0].velocity.length());
            assert!(turn < 4.0 * corner_angle.max(0.05), "it is thrown by {turn} radians: {step:?}");
            assert_near("share of speed", kept, 1.0, 0.01 + turn * turn);
        }
    });
}

#[test]
fn a_sled_that_bounces_a_little_does_not_catch_on_a_loop() {
    slide_round_loops(0.2, |path, _| {
        let speeds = [path[0], path[path.len() - 1]].map(|sample| f64::from(sample.velocity.length()));
        assert_near("share of speed", speeds[1] / speeds[0], 0.92, 0.08);
    });
}

/// The sled sinks into the loop faster than `push_speed`. If it stayed sunk, continuous collision would cut steps
/// short.
#[test]
fn a_fast_sled_is_not_held_back_by_a_tight_loop() {
    for (radius, speed, sled) in [(5.0f32, 30.0, ball(0.35)), (10.0, 50.0, rect(0.7, 0.7))] {
        let [_, _, wedges, ..] = loops(radius, 240);
        in_every_frame(|sim| {
            sim.without_gravity().add(Body::fixed().shapes(wedges.clone()));
            let id = sim.add(body(0.0, (0.37 - radius).into(), frictionless(sled.clone())).velocity([speed, 0.0]));
            assert_near("share of the expected distance", share_of_distance(&sim.trajectory(id, 100)), 1.0, 0.02);
        });
    }
}

/// Each shape's nearest point clears the corner by 8 mm or by 2 mm. The starts cover a step's travel, so that some step
/// begins just short of the corner.
#[test]
fn a_round_shape_that_clears_a_corner_is_not_deflected() {
    let shapes = [ball(0.16), Shape::capsule([0.0, -0.2], [0.0, 0.2], 0.16), Shape::rounded_rectangle(0.12, 0.3, 0.1)];
    // The second block is turned, so that the path meets the plane of its side at a shallow angle.
    let blocks = [(Body::fixed(), 0.0), (Body::fixed(), 0.2), (Body::dynamic(), -0.7)];
    for (shape, (block, angle)) in shapes.iter().flat_map(|shape| blocks.iter().map(move |block| (shape, block))) {
        for (clearance, speed) in [(0.008, 5.0), (0.002, 12.0)] {
            for start in 0..8 {
                in_every_frame(|sim| {
                    let offset = if *angle > 0.0 { [-1.0, 0.3] } else { [-1.0, -0.3] };
                    sim.without_gravity().add(block.clone().shape(rect(2.0, 0.6).offset(offset)).angle(*angle));
                    let y = 1.0 + f64::from(speed) / 60.0 * f64::from(start) / 8.0;
                    let id = sim.add(body(0.16 + clearance, y, shape.clone()).velocity([0.0, -speed]));
                    let end = sim.run(30).sample(id);
                    assert_near("change of velocity", (end.velocity - [0.0, -speed].into()).length(), 0.0, 1e-3);
                });
            }
        }
    }
}

#[test]
fn a_box_that_lands_askew_on_a_circle_rocks_less_and_less_and_falls_asleep() {
    for (radius, size) in [5.0, 20.0, 100.0, 1000.0].into_iter().flat_map(|radius| [(radius, 1.0), (radius, 0.2)]) {
        for mut world in on_both_solvers([0.0, -10.0]) {
            world.insert(fixed(0.0, -radius, ball(radius as f32))).unwrap();
            let id = world.insert(body(0.0, 0.7 * size, rect(size as f32, size as f32)).angle(0.2)).unwrap();
            run(&mut world, 900);
            assert!(world.body(id).unwrap().is_asleep(), "a box of {size} on a circle of {radius}");
            // It may rest on its corners, with the circle up to a slop inside its face.
            assert_near("its height", world.body(id).unwrap().position().y, 0.5 * size, 0.007);
        }
    }
}
