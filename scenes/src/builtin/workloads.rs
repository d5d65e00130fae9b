//! The workloads that the engine exists for.

use crate::Scene;
use crate::build::*;

/// Boxes in a room where nothing takes energy out, so none may be lost or gained. Built in with 10,000 and seed 1.
pub fn elastic(count: u32, seed: u32) -> Scene {
    scene(600, boxes_in_room(count, seed, 1.0, 0.0)).gravity([0.0; 2])
}

/// Boxes in a room come to rest and fall asleep. Built in with 2,500 and seed 1.
pub fn settle(count: u32, seed: u32) -> Scene {
    scene(1800, boxes_in_room(count, seed, 0.1, 0.1)).gravity([0.0, -1.5])
}

/// Balls in a tiled level 10 m across, five to each metre of its length. `upright` swaps x and y.
/// Built in with 10,000, as `wide` and `tall`.
pub fn corridor(upright: bool, count: u32) -> Scene {
    let mut random = Random::new(2);
    let orient = |a: f64, b: f64| if upright { [b, a] } else { [a, b] };
    let tiles =
        (0..count / 5).flat_map(|i| [-0.5, 10.5].map(|y| rectangle(1.0, 1.0).offset(orient(f64::from(i) + 0.5, y))));
    let balls = (0..count).map(|i| {
        let [x, y] = orient(f64::from(i / 5) + 0.5, f64::from(2 * (i % 5) + 1));
        body(x, y, [circle(0.3)]).velocity(orient(random.uniform(-5.0, 5.0), random.uniform(-5.0, 5.0)))
    });
    scene(300, [fixed(0.0, 0.0, tiles)].into_iter().chain(balls).map(|b| b.material(0.9, 0.0))).gravity([0.0; 2])
}

/// A hundred balls bounce above `count` sleeping boxes, in rows of 1,000. Built in with 100,000.
pub fn sleepers(count: u32) -> Scene {
    let rows = count / 1000;
    let top = f64::from(4 * rows);
    let shelves = (0..rows).map(|r| rectangle(2002.0, 1.0).offset([999.0, f64::from(4 * r) - 0.5]));
    let platform = fixed(100.0, top + 10.0, [rectangle(220.0, 1.0).restitution(1.0)]);
    let boxes = (0..count)
        .map(|i| body(f64::from(2 * (i % 1000)), f64::from(4 * (i / 1000)) + 0.5, [rectangle(1.0, 1.0)]).asleep(true));
    let balls = (0..100).map(f64::from).map(|i| body(2.0 * i, top + 15.0 + i / 50.0, [circle(0.5).restitution(1.0)]));
    scene(600, [fixed(0.0, 0.0, shelves), platform].into_iter().chain(boxes).chain(balls))
}
