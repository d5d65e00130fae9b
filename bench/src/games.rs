//! Scenes that are like people's games: small islands, edits at every step, bounces, sleep and static levels.

use std::f64::consts::{FRAC_PI_2, TAU};
use sweep2d_scenes::build::*;
use sweep2d_scenes::{Action, Change, Joint, JointKind, Scene, Shape, Verb};

/// A scene's name, and what makes it.
type Game = (&'static str, fn() -> Scene);

pub const ALL: [Game; 7] = [
    ("traffic", traffic),
    ("breakout", breakout),
    ("planks", planks),
    ("pachinko", pachinko),
    ("chutes", chutes),
    ("horde", horde),
    ("catapults", catapults),
];

fn set(step: u64, name: &str, fill: impl FnOnce(&mut Change)) -> Action {
    let mut change = Change::default();
    fill(&mut change);
    act(step, Verb::Set { name: name.into(), change })
}

/// A disc, a box or a triangle, by turns, that reaches `radius` from its origin.
fn token(index: u32, radius: f64) -> Shape {
    match index % 3 {
        0 => circle(radius),
        1 => rectangle(1.4 * radius, 1.4 * radius),
        _ => polygon((0..3).map(|corner| polar(radius, TAU * f64::from(corner) / 3.0))),
    }
}

/// 400 sprung cars drive along 20 bumpy roads. Each of their 800 motors gets a new speed at every step.
fn traffic() -> Scene {
    let mut random = Random::new(11);
    let mut town = scene(400, []);
    let mut motors = Vec::new();
    for road in 0..20 {
        let y = 8.0 * f64::from(road);
        let points: Vec<_> = (-10..160).map(|i| [2.0 * f64::from(i), random.uniform(-0.15, 0.15)]).collect();
        town.bodies.push(fixed(0.0, y, points.windows(2).map(|ends| segment(ends[0], ends[1]).friction(1.0))));
        for place in 0..20 {
            let (x, car) = (12.0 * f64::from(place), format!("car {road}.{place}"));
            town.bodies.push(body(x, y + 1.05, [rectangle(2.6, 0.5)]).named(&car));
            let phase = random.uniform(0.0, TAU);
            for side in [-0.9, 0.9] {
                let (wheel, axle) = (format!("{car} wheel {side}"), format!("{car} axle {side}"));
                town.bodies.push(body(x + side, y + 0.6, [circle(0.4).friction(1.0)]).named(&wheel));
                let (motor, spring) = (Some(motor(0.0, 8.0)), Some(spring(4.0, 0.7)));
                let kind = JointKind::Wheel { axis: [0.0, 1.0], limits: Some([-0.2, 0.2]), motor, spring };
                let mut joint = Joint::new(kind, &car, wheel).named(&axle);
                joint.anchor_a = [side, -0.45];
                town.joints.push(joint);
                motors.push((axle, phase));
            }
        }
    }
    for step in 0..town.steps {
        for (axle, phase) in &motors {
            let motor_speed = Some(polar(3.0, phase + step as f64 / 40.0)[0] - 12.0);
            town.actions.push(set(step, axle, |change| change.motor_speed = motor_speed));
        }
    }
    town
}

/// 120 bouncy bodies in a room, and a paddle that is given a velocity at every step.
fn breakout() -> Scene {
    let mut random = Random::new(12);
    let tokens = (0..120).map(|i| {
        body(f64::from(i % 12) - 5.5, f64::from(i / 12) - 3.0, [token(i, 0.3)])
            .velocity([random.uniform(-6.0, 6.0), random.uniform(-6.0, 6.0)])
    });
    let paddle = kinematic(0.0, -6.5, [rectangle(4.0, 0.5)]).spin(2.0).named("paddle");
    let bodies = [room(16.0, 16.0, 1.0), paddle].into_iter().chain(tokens).map(|body| body.material(0.8, 0.2));
    let steer = |step| {
        let velocity = Some([polar(8.0, step as f64 / 40.0)[0], 0.0]);
        set(step, "paddle", |change| change.velocity = velocity)
    };
    scene(1200, bodies).actions((0..1200).map(steer).collect())
}

/// 4,000 thin planks stand in 40 rows. Every ten steps, the first of another row is pushed over.
fn planks() -> Scene {
    let mut hall = scene(900, []);
    for row in 0..40u32 {
        let y = 3.0 * f64::from(row);
        hall.bodies.push(fixed(30.0, y - 0.25, [rectangle(66.0, 0.5)]));
        let plank = |i: u32| body(0.6 * f64::from(i), y + 0.5, [rectangle(0.1, 1.0)]).named(format!("{row}.{i}"));
        hall.bodies.extend((0..100).map(plank));
        let push = Verb::Impulse { name: format!("{row}.0"), impulse: [0.05, 0.0], point: Some([0.0, y + 1.0]) };
        hall.actions.push(act(10 * u64::from(row), push));
    }
    hall
}

/// 3,000 bouncy bodies fall through 3,000 pegs.
fn pachinko() -> Scene {
    let mut random = Random::new(13);
    let peg = |i: u32| {
        let (row, column) = (f64::from(i / 50), f64::from(i % 50));
        fixed(2.0 * column + f64::from(i / 50 % 2) - 49.5, 2.0 * row - 70.0, [token(i % 2, 0.25)]).angle(row + column)
    };
    let tokens = (0..3000).map(|i| {
        let (row, column) = (f64::from(i / 100), f64::from(i % 100));
        body(column - 49.5, 2.0 * row - 9.0, [token(i, 0.2)]).velocity([random.uniform(-3.0, 3.0), 0.0])
    });
    let bodies = [room(102.0, 150.0, 2.0)].into_iter().chain((0..3000).map(peg)).chain(tokens);
    scene(500, bodies.map(|body| body.material(0.7, 0.1)))
}

/// 2,000 bouncy boxes fly between 21 long slanted walls, whose bounding boxes all overlap.
fn chutes() -> Scene {
    let mut random = Random::new(14);
    let slope = 0.6;
    let [cos, sin] = polar(1.0, slope);
    let place = |along: f64, across: f64| [cos * along - sin * across, sin * along + cos * across];
    let wall = |along, across, shape| {
        let [x, y] = place(along, across);
        fixed(x, y, [shape]).angle(slope)
    };
    let walls = (0..=20).map(|i| wall(50.0, 4.0 * f64::from(i), rectangle(100.0, 0.4)));
    let ends = [0.0, 100.0].map(|along| wall(along, 40.0, rectangle(0.4, 80.0)));
    let boxes = (0..2000).map(|i| {
        let [x, y] = place(0.98 * f64::from(i % 100) + 1.5, 4.0 * f64::from(i / 100) + 2.0);
        body(x, y, [rectangle(0.4, 0.4)]).velocity(polar(8.0, random.uniform(0.0, TAU)))
    });
    scene(400, walls.chain(ends).chain(boxes).map(|body| body.material(0.95, 0.0))).gravity([0.0; 2])
}

/// Seen from above, 1,500 walkers push past each other and 144 pillars. Each is given a velocity at every step.
fn horde() -> Scene {
    let mut random = Random::new(15);
    let pillar = |i: u32| fixed(5.0 * f64::from(i % 12) - 27.5, 5.0 * f64::from(i / 12) - 27.5, [rectangle(1.0, 1.0)]);
    let mut field = scene(300, [room(62.0, 62.0, 1.0)].into_iter().chain((0..144).map(pillar))).gravity([0.0; 2]);
    let headings: Vec<_> = (0..1500).map(|i| (format!("walker {i}"), random.uniform(0.0, TAU))).collect();
    for (i, (name, _)) in (0..).zip(&headings) {
        let (x, y) = (f64::from(i % 60) - 29.5, 2.5 * f64::from(i / 60) - 28.75);
        let mut walker = body(x, y, [circle(0.4).friction(0.0)]).named(name);
        walker.lock_rotation = true;
        field.bodies.push(walker);
    }
    for step in 0..field.steps {
        for (name, heading) in &headings {
            let velocity = Some(polar(2.0, heading + step as f64 / 200.0));
            field.actions.push(set(step, name, |change| change.velocity = velocity));
        }
    }
    field
}

/// 40 towers of posts and lintels sleep, and every 15 steps a stone is thrown at another.
fn catapults() -> Scene {
    let mut siege = scene(900, [fixed(300.0, -0.5, [rectangle(700.0, 1.0)])]);
    for tower in 0..40u32 {
        let x = 15.0 * f64::from(tower);
        for y in (0..6).map(|storey| 1.8 * f64::from(storey)) {
            let posts = [-1.8, -0.2, 0.2, 1.8].map(|side| body(x + side, y + 0.75, [rectangle(1.5, 0.3)]));
            siege.bodies.extend(posts.map(|post| post.angle(FRAC_PI_2)));
            siege.bodies.extend([-1.0, 1.0].map(|side| body(x + side, y + 1.65, [rectangle(2.0, 0.3)])));
        }
        let stone = body(x - 7.0, 3.0, [circle(0.5).density(5.0)]).velocity([18.0, 4.0]);
        siege.actions.push(act(60 + 15 * u64::from(tower), Verb::Add { bodies: vec![stone], joints: vec![] }));
    }
    siege
}
