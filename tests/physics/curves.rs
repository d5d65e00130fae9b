//! Bodies slide round curves that are built from many straight pieces.

use std::f32::consts::TAU;

use sweep2d::{Body, Chain, Shape};

use super::builders::*;
use super::harness::*;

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
                in_every_frame(|sim| {
                    sim.without_gravity().add(Body::fixed().shapes(walls.clone()));
                    let y = 0.36 - (radius * radius - half_length * half_length).sqrt();
                    let id = sim.add(
                        body(0.0, y.into(), frictionless(sled.clone()).restitution(restitution)).velocity([speed, 0.0]),
                    );
                    let path = sim.trajectory(id, 100);
                    let covered: f64 = path.windows(2).map(|step| step[1].distance_to(step[0].x, step[0].y)).sum();
                    let expected: f64 = path[1..].iter().map(|sample| f64::from(sample.velocity.length()) / 60.0).sum();
                    assert_near("share of the expected distance", covered / expected, 1.0, 0.02);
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
