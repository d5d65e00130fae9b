//! Benchmarks that are unlike the suite, to show that the engine is not tuned to the suite alone. They use only
//! features that Box2D and Rapier also have.

use std::f64::consts::TAU;

use super::suite::grid;
use crate::build::*;
use crate::{Joint, JointKind, Scene, Shape, Verb};

/// One of four kinds of shape that reach at most `radius` from their origin.
fn assorted(index: u32, radius: f64) -> Shape {
    match index % 4 {
        0 => circle(radius),
        1 => rectangle(1.6 * radius, 1.2 * radius),
        2 => capsule([-0.5 * radius, 0.0], [0.5 * radius, 0.0], 0.5 * radius),
        _ => polygon((0..6).map(|i| polar(radius, TAU * f64::from(i) / 6.0))),
    }
}

/// About 5,000 bodies from 0.1 m to 10 m across fall into one pile, boulders and sand side by side.
pub fn mixed_sizes() -> Scene {
    // The room is a grid of square blocks of this side, each filled with the next count of bodies across and up.
    const BLOCK: f64 = 10.0;
    const ACROSS: [u32; 8] = [1, 10, 2, 24, 4, 1, 16, 3];
    let mut random = Random::new(3);
    let mut pile = scene(500, [room(6.0 * BLOCK + 2.0, 7.0 * BLOCK + 2.0, 2.0)]);
    for ((row, column), across) in grid(7, 6).zip(ACROSS.into_iter().cycle()) {
        let cell = BLOCK / f64::from(across);
        for (r, c) in grid(across, across) {
            let radius = 0.5 * cell * random.uniform(if across > 20 { 0.24 } else { 0.6 }, 1.0);
            let (x, y) = (BLOCK * (column - 3.0) + cell * (c + 0.5), BLOCK * (row - 3.5) + cell * (r + 0.5));
            let shape = assorted(pile.bodies.len() as u32, radius);
            pile.bodies.push(body(x, y, [shape]).angle(random.uniform(0.0, TAU)));
        }
    }
    pile
}

/// Every step 20 bodies are thrown into a bin, and each is removed 2 to 4.7 seconds later: about 4,000 live at once.
pub fn churn() -> Scene {
    const STEPS: u32 = 600;
    let mut random = Random::new(4);
    let mut actions = Vec::new();
    for step in 0..STEPS {
        let mut bodies = Vec::new();
        for i in 0..20 {
            let name = format!("{step}.{i}");
            // Each spawn point is used every eighth step, by which time its previous body has fallen clear.
            let x = 0.6 * f64::from(8 * i + step % 8) - 47.7;
            let shape = assorted(i + step / 8, random.uniform(0.2, 0.29));
            bodies.push(body(x, 12.0, [shape]).velocity([random.uniform(-1.0, 1.0), -8.0]).named(&name));
            let end = step + random.uniform(120.0, 280.0) as u32;
            if end < STEPS {
                actions.push(act(end.into(), Verb::Remove { name }));
            }
        }
        actions.push(act(step.into(), Verb::Add { bodies, joints: Vec::new() }));
    }
    actions.sort_by_key(|action| action.after);
    scene(STEPS.into(), [tiled_bin(50, 16)]).actions(actions)
}

/// 800 five-part worms, joined by hinges, welds, rods or sliders, fall into one pile.
pub fn jointed_pile() -> Scene {
    let mut random = Random::new(5);
    let mut pile = scene(500, [tiled_bin(34, 45)]);
    for (worm, (row, column)) in grid(40, 20).enumerate() {
        let (x, y) = (3.3 * column - 32.5 + random.uniform(-0.15, 0.15), 1.5 + row);
        for part in 0..5 {
            let name = format!("{worm}.{part}");
            pile.bodies.push(body(x + 0.6 * f64::from(part), y, [assorted(worm as u32 / 7, 0.28)]).named(&name));
            if part == 0 {
                continue;
            }
            let link = hinge(format!("{worm}.{}", part - 1), name, [0.3, 0.0], [-0.3, 0.0]);
            pile.joints.push(match worm % 7 {
                0 => Joint { kind: JointKind::Weld { angle: Some(0.0), spring: None }, ..link },
                1 => Joint::new(
                    JointKind::Distance { length: Some(0.6), limits: None, motor: None, spring: None },
                    link.a,
                    link.b,
                ),
                2 => {
                    let limits = Some([-0.05, 0.2]);
                    Joint {
                        kind: JointKind::Prismatic { axis: [1.0, 0.0], limits, motor: None, spring: None, angle: None },
                        ..link
                    }
                }
                3 | 4 => {
                    Joint { kind: JointKind::Revolute { limits: Some([-0.8, 0.8]), motor: None, spring: None }, ..link }
                }
                _ => link,
            });
        }
    }
    pile
}

/// 6,000 bodies tumble down a tiled shaft, 8 m by 750 m at 40 degrees, with a baffle every 25 m.
pub fn slanted() -> Scene {
    let slope = 40f64.to_radians();
    let [cos, sin] = polar(1.0, slope);
    let mut random = Random::new(6);
    let tiles = (0..750).flat_map(|i| [-0.5, 8.5].map(|y| rectangle(1.0, 1.0).offset([f64::from(i) + 0.5, y])));
    let ends = [-0.5, 750.5].map(|x| rectangle(1.0, 10.0).offset([x, 4.0]));
    let baffles = (1..30).map(|i| rectangle(0.2, 2.0).offset([f64::from(25 * i), 1.0]));
    let shaft = fixed(0.0, 0.0, tiles.chain(ends).chain(baffles)).angle(slope);
    let debris = (0..).zip(grid(750, 8)).map(|(i, (along, up))| {
        let (u, v) = (along + 0.5, up + 0.5);
        body(cos * u - sin * v, sin * u + cos * v, [assorted(i + i / 8, random.uniform(0.25, 0.39))])
            .velocity([random.uniform(-2.0, 2.0), random.uniform(-2.0, 2.0)])
    });
    scene(400, [shaft].into_iter().chain(debris))
}

/// A small game's world: `count` assorted bodies in a turning drum, so that none ever rests. Built in with 100.
pub fn busy(count: u32, seed: u32) -> Scene {
    let mut random = Random::new(seed);
    let side = f64::from(count).sqrt().ceil().max(1.0);
    let (columns, middle) = (side as u32, (side - 1.0) / 2.0);
    // The walls move at about 3 m/s whatever the size.
    let drum = kinematic(0.0, 0.0, room(side + 1.0, side + 1.0, 1.0).shapes).spin(6.0 / (side + 1.0));
    let load = (0..count).map(|i| {
        body(f64::from(i % columns) - middle, f64::from(i / columns) - middle, [assorted(i, random.uniform(0.3, 0.48))])
            .velocity([random.uniform(-2.0, 2.0), random.uniform(-2.0, 2.0)])
    });
    scene(2000, [drum].into_iter().chain(load))
}
