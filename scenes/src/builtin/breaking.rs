//! Scenes in which bodies break.

use std::f64::consts::TAU;

use crate::build::*;
use crate::{Action, Geometry, Point, Scene, Shape, Verb};

pub(super) fn region(outlines: impl IntoIterator<Item = Vec<Point>>) -> Shape {
    Shape::new(Geometry::Region { outlines: outlines.into_iter().collect() })
}

pub(super) fn ellipse([x, y]: Point, [width, height]: Point) -> Vec<Point> {
    (0..24)
        .map(|index| polar(1.0, TAU * f64::from(index) / 24.0))
        .map(|[u, v]| [x + width * u, y + height * v])
        .collect()
}

pub(super) fn crater(after: u64, position: Point, radius: f64) -> Action {
    act(after, Verb::Carve { name: "hill".into(), shape: Box::new(circle(radius)), position, detach: true })
}

/// A hill with a cave and an overhang. Craters drop a ball and a crate into the cave, and then cut off the overhang. The
/// crates on the left sleep through it all.
pub fn craters() -> Scene {
    let slope =
        (0..=24).map(|index| f64::from(index) / 24.0).map(|t| [12.0 * t - 8.0, 1.0 - polar(1.0, 0.5 * TAU * t)[0]]);
    let overhang = [[12.0, 2.0], [12.0, 6.0], [7.0, 6.4], [6.5, 7.2], [14.0, 7.5], [14.0, -5.0]];
    let outline = [[-14.0, -5.0], [-14.0, 0.0]].into_iter().chain(slope).chain(overhang);
    let hill = fixed(0.0, 0.0, [region([outline.collect(), ellipse([0.0, -2.0], [5.0, 1.5])])]).named("hill");
    let crates = pyramid(3, -11.0, 0.0);
    let fallers = [body(4.5, 2.5, [rectangle(1.0, 1.0)]).named("crate"), body(6.0, 2.4, [circle(0.4)]).named("ball")];
    scene(420, [hill].into_iter().chain(fallers).chain(crates)).actions(vec![
        crater(90, [3.6, 1.6], 1.6),
        crater(120, [3.0, 0.0], 1.5),
        crater(150, [5.4, 1.2], 1.4),
        crater(240, [11.0, 6.6], 1.5),
    ])
}

/// A wedge is sliced out of a sign that hangs by two hinges, a rolling ring is cut in two, and a pane shatters.
pub fn shards() -> Scene {
    let ground = fixed(0.0, -0.5, [rectangle(30.0, 1.0)]).named("ground");
    let sign = body(-8.0, 5.0, [rectangle(4.0, 1.5)]).named("sign");
    let ring = body(-3.0, 1.5, [region([1.5, 1.0].map(|radius| ellipse([0.0; 2], [radius; 2])))]).named("ring");
    let pane = body(7.0, 3.0, [rectangle(4.0, 6.0).friction(0.4)]).named("pane");
    let hinges = [-1.8, 1.8].map(|x| hinge("ground", "sign", [x - 8.0, 6.1], [x, 0.6]));
    scene(300, [ground, sign, ring.velocity([1.5, 0.0]).spin(-1.0), pane]).joints(hinges.into()).actions(vec![
        act(30, Verb::Slice { name: "sign".into(), from: [-9.4, 3.0], to: [-8.4, 7.0] }),
        act(30, Verb::Slice { name: "sign".into(), from: [-6.6, 3.0], to: [-7.6, 7.0] }),
        act(60, Verb::Slice { name: "ring".into(), from: [-4.0, 0.2], to: [1.0, 3.0] }),
        act(90, Verb::Shatter { name: "pane".into(), point: [5.0, 3.5], pieces: 40 }),
        act(90, Verb::Explode { center: [4.8, 3.5], radius: 1.0, strength: 6.0, falloff: 2.0, mask: u64::MAX }),
    ])
}
