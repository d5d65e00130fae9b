use std::f32::consts::TAU;

use sweep2d::{Body, Chain, Shape};

use super::lab::*;

/// The inside of a regular polygon, built in five ways.
fn loops(radius: f32, sides: u32) -> [Vec<Shape>; 5] {
    let kink = TAU / sides as f32;
    let at = move |side: f32, radius: f32| [radius * (kink * side).cos(), -radius * (kink * side).sin()];
    let each = || (0..sides).map(|side| side as f32);
    let chain = |one_sided| Chain::closed(each().map(|side| at(side, radius))).one_sided(one_sided).segments().unwrap();
    let wedge =
        |side| Shape::polygon([radius, radius + 1.0].into_iter().flat_map(|r| [at(side, r), at(side + 1.0, r)]));
    let brick = |side: f32| {
        let middle = at(side + 0.5, radius * (kink / 2.0).cos() + 0.5);
        rect(1.0, 2.0 * radius * (kink / 2.0).sin()).offset(middle).angle(-kink * (side + 0.5))
    };
    let log = |side| Shape::capsule(at(side, radius + 0.2), at(side + 1.0, radius + 0.2), 0.2);
    [chain(false), chain(true), each().map(wedge).collect(), each().map(brick).collect(), each().map(log).collect()]
}

/// Sends sleds round every kind of loop, and checks that no step is cut short. `check` gets each path and the kink.
fn ride(restitution: f32, check: impl Fn(&[Seen], f64)) {
    let keel = Shape::polygon([[-0.7, -0.35], [0.7, -0.35], [0.35, 0.35], [-0.35, 0.35]]);
    for (radius, sides, speed) in [(10.0f32, 120, 25.0), (40.0, 360, 50.0), (5.0, 240, 15.0)] {
        for (build, walls) in loops(radius, sides).into_iter().enumerate() {
            for (sled, reach) in
                [(ball(0.35), 0.0f32), (rect(0.7, 0.7), 0.35), (rect(1.4, 0.7), 0.7), (keel.clone(), 0.7)]
            {
                println!("radius {radius}, build {build}, {:?}", sled.geometry);
                everywhere(|lab| {
                    lab.in_space().add(Body::fixed().shapes(walls.clone()));
                    let y = 0.36 - (radius * radius - reach * reach).sqrt();
                    let id = lab
                        .add(body(0.0, y.into(), slick(sled.clone()).restitution(restitution)).velocity([speed, 0.0]));
                    let path = lab.track(id, 100);
                    let covered: f64 = path.windows(2).map(|step| step[1].from(step[0].x, step[0].y)).sum();
                    let due: f64 = path[1..].iter().map(|seen| f64::from(seen.velocity.length()) / 60.0).sum();
                    assert_near("share of its way", covered / due, 1.0, 0.02);
                    check(&path, f64::from(TAU) / f64::from(sides));
                });
            }
        }
    }
}

fn heading(seen: &Seen) -> f64 {
    f64::from(seen.velocity.y).atan2(seen.velocity.x.into())
}

#[test]
fn a_sled_in_a_loop_loses_only_the_speed_that_the_kinks_take() {
    ride(0.0, |path, kink| {
        for step in path.windows(2) {
            // Turning a velocity by one blow leaves the cosine of it. A step makes one turn of all its kinks.
            let turn = (heading(&step[1]) - heading(&step[0])).sin().abs().asin();
            let kept = f64::from(step[1].velocity.length() / step[0].velocity.length());
            assert!(turn < 4.0 * kink.max(0.05), "it is thrown by {turn} radians: {step:?}");
            assert_near("share of speed", kept, 1.0, 0.01 + turn * turn);
        }
    });
}

#[test]
fn a_sled_that_bounces_a_little_does_not_catch_on_a_loop() {
    ride(0.2, |path, _| {
        let speeds = [path[0], path[path.len() - 1]].map(|seen| f64::from(seen.velocity.length()));
        assert_near("share of speed", speeds[1] / speeds[0], 0.92, 0.08);
    });
}
