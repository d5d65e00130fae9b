//! Small scenes that each show some of the engine's features.

use std::f64::consts::PI;

use crate::build::*;
use crate::{
    Action, Body, BodyKind, Change, Character, Fitting, Fluid, Geometry, Joint, JointKind, Motor, Point, Scene, Shape,
    Verb,
};

/// A box between these left and right, and bottom and top, edges.
fn block([left, right]: Point, [bottom, top]: Point) -> Shape {
    rectangle(right - left, top - bottom).offset([0.5 * (left + right), 0.5 * (bottom + top)])
}

/// Unit tiles in a row from x = `left` to x = `right`.
fn tiles(left: i32, right: i32, top: f64) -> impl Iterator<Item = Shape> {
    (left..right).map(move |x| rectangle(1.0, 1.0).offset([f64::from(x) + 0.5, top - 0.5]))
}

fn chain(points: impl IntoIterator<Item = Point>) -> Shape {
    Shape::new(Geometry::Chain { points: points.into_iter().collect(), closed: false, one_sided: false })
}

fn one_way(shape: Shape) -> Shape {
    Shape { one_way: Some([0.0, 1.0]), ..shape }
}

/// A disc with `teeth` teeth, which must be even.
fn cog(radius: f64, teeth: u32, phase: f64) -> impl Iterator<Item = Shape> {
    let bar = move |i| rectangle(2.0 * radius + 0.24, 0.2).angle(phase + 2.0 * PI * f64::from(i) / f64::from(teeth));
    (0..teeth / 2).map(bar).chain([circle(radius - 0.13)])
}

fn set(after: u64, name: &str, change: Change) -> Action {
    act(after, Verb::Set { name: name.into(), change })
}

/// Every kind of joint in a row. A weight falls on the welded shelf and breaks it off.
pub fn joints() -> Scene {
    let join = |kind, b: &str, at: Point| Joint { anchor_a: at, ..Joint::new(kind, "frame", b) };
    let motor = |speed| Some(Motor { speed, max: 500.0 });
    let up = [0.0, 1.0];
    let frame = [block([-14.0, 14.0], [-0.5, 0.0]), block([-14.0, 14.0], [8.0, 8.3]), block([-1.6, -1.2], [0.0, 3.2])];
    let bodies = [
        fixed(0.0, 0.0, frame).named("frame"),
        body(-11.5, 4.0, [rectangle(4.0, 0.3), rectangle(0.3, 4.0)]).named("mill"),
        body(-7.5, 1.0, [rectangle(2.0, 0.3)]).named("lift"),
        body(-7.5, 1.55, [rectangle(0.8, 0.8)]),
        body(-2.2, 5.6, [circle(0.4)]).named("bob"),
        body(-0.2, 3.0, [rectangle(2.0, 0.2)]).named("shelf"),
        body(0.2, 7.0, [rectangle(0.8, 0.8).density(20.0)]),
        body(3.2, 2.0, [circle(0.8)]).named("wheel"),
        body(3.2, 6.0, [polygon((0..5).map(|i| polar(0.7, 0.4 * PI * f64::from(i))))]).named("drone"),
        body(6.5, 5.0, cog(1.2, 16, 0.0)).named("cog"),
        body(6.5, 3.2, cog(0.6, 8, PI / 8.0)).named("pinion"),
        body(10.0, 3.0, [rectangle(1.2, 1.2)]).named("heavy"),
        body(12.5, 3.0, [rectangle(0.9, 0.9)]).named("light"),
    ];
    let lift =
        JointKind::Prismatic { axis: up, limits: Some([0.0, 3.0]), motor: motor(1.0), spring: None, angle: None };
    let rod = JointKind::Distance { length: Some(3.0), limits: None, motor: None, spring: None };
    let weld = join(JointKind::Weld { angle: None, spring: None }, "shelf", [-1.2, 3.0]).named("bracket");
    let wheel = JointKind::Wheel { axis: up, limits: None, motor: motor(2.0), spring: Some(spring(1.0, 0.5)) };
    let hover = JointKind::Motor {
        velocity: [0.0; 2],
        spin: -1.0,
        max_force: 100.0,
        max_torque: 100.0,
        angle: None,
        spring: None,
    };
    let pulley = JointKind::Pulley { ground_a: [10.0, 8.0], ground_b: [12.5, 8.0], ratio: 1.0, length: None };
    scene(240, bodies).joints(vec![
        axle("frame", "mill", [[-11.5, 4.0], [0.0; 2]], 1.0, 500.0),
        join(lift, "lift", [-7.5, 1.0]),
        join(rod, "bob", [-4.0, 8.0]),
        Joint { anchor_b: [-1.0, 0.0], break_force: Some(60.0), ..weld },
        join(wheel, "wheel", [3.2, 2.0]),
        join(hover, "drone", [3.2, 6.0]),
        axle("frame", "cog", [[6.5, 5.0], [0.0; 2]], 1.0, 500.0),
        hinge("frame", "pinion", [6.5, 3.2], [0.0; 2]),
        Joint::new(JointKind::Gear { ratio: 2.0, angle: None, spring: None }, "cog", "pinion"),
        Joint::new(pulley, "heavy", "light"),
    ])
}

/// A car on two sprung wheels drives at 4 m/s over a chain of hills for five seconds, and brakes.
pub fn car() -> Scene {
    let height = |x: f64| if x > 2.0 { 0.5 - polar(0.5, (x - 2.0) * PI / 5.0)[0] } else { 0.0 };
    let road = chain((-6..=50).map(|i| 0.5 * f64::from(i)).map(|x| [x, height(x)])).friction(1.0);
    let hull = polygon([[-1.5, -0.2], [1.5, -0.2], [1.5, 0.1], [1.2, 0.3], [-1.5, 0.3]]);
    let cab = polygon([[-1.2, 0.3], [0.6, 0.3], [0.1, 0.8], [-0.9, 0.8]]).density(0.2);
    let mut drive = scene(400, [fixed(0.0, 0.0, [road]), body(0.0, 0.85, [hull, cab]).named("car")]);
    for (name, x) in [("rear", -1.0), ("front", 1.0)] {
        let (motor, axle) = (Some(Motor { speed: -10.0, max: 4.0 }), format!("{name} axle"));
        let kind =
            JointKind::Wheel { axis: [0.0, 1.0], limits: Some([-0.2, 0.2]), motor, spring: Some(spring(4.0, 0.7)) };
        drive.bodies.push(body(x, 0.4, [circle(0.4).friction(1.0)]).named(name));
        drive.joints.push(Joint { anchor_a: [x, -0.45], ..Joint::new(kind, "car", name).named(&axle) });
        drive.actions.push(set(300, &axle, Change { motor_speed: Some(0.0), ..Change::default() }));
    }
    drive
}

/// Shots at 150 m/s, lane by lane: at a thin wall, at a loose plank, at each other, through a sensor, and past a post.
pub fn bullets() -> Scene {
    let shot = |name: &str, x: f64, y| {
        body(x, y, [circle(0.12)]).velocity([-150.0 * x.signum(), 0.0]).bullet(true).named(name)
    };
    let bodies = [
        room(16.0, 10.0, 0.1),
        fixed(0.0, 4.0, [rectangle(0.04, 1.6)]),
        shot("at wall", -7.0, 4.0).bullet(false),
        body(0.0, 2.0, [rectangle(0.08, 1.6).density(10.0)]).named("plank"),
        shot("at plank", -7.0, 2.0),
        shot("from left", -7.0, 0.0),
        shot("from right", 7.0, 0.0),
        fixed(0.0, -2.0, [rectangle(0.04, 1.6).sensor(true)]),
        shot("at sensor", -7.0, -2.0),
        fixed(0.0, -4.45, [circle(0.3)]),
        shot("near miss", -7.0, -4.0),
    ];
    scene(40, bodies).gravity([0.0; 2])
}

/// A puck slides on tiles, balls pass up and down through one-way platforms, a crate rides a conveyor, one of two
/// rolling balls is slowed, and pebbles fill a concave bowl.
pub fn terrain() -> Scene {
    let outline =
        vec![[-3.0, 2.0], [-2.0, 0.0], [2.0, 0.0], [3.0, 2.0], [2.5, 2.0], [1.6, 0.5], [-1.6, 0.5], [-2.5, 2.0]];
    let roller = |x, rolling_resistance| {
        body(x, 6.4, [Shape { rolling_resistance, ..circle(0.4) }]).velocity([2.0, 0.0]).spin(-5.0)
    };
    let bodies = [
        fixed(0.0, 0.0, tiles(-12, 12, 0.0)),
        body(-11.0, 0.3, [rectangle(1.0, 0.6).friction(0.0)]).velocity([4.0, 0.0]).named("puck"),
        fixed(0.0, 0.0, [[3.5, 6.5], [7.5, 10.5]].map(|ends| one_way(block(ends, [2.8, 3.0])))),
        body(5.0, 0.4, [circle(0.4)]).velocity([0.0, 9.0]).named("jumper"),
        body(9.0, 3.4, [circle(0.4)]).named("dropper"),
        fixed(0.0, 0.0, [Shape { surface_speed: 2.0, ..capsule([-11.7, 2.7], [-1.3, 2.7], 0.3) }]),
        body(-11.0, 3.4, [rectangle(0.8, 0.8)]).named("crate"),
        fixed(0.0, 0.0, [block([-12.0, -1.0], [5.7, 6.0])]),
        roller(-11.0, 0.2).named("slowed"),
        roller(-9.0, 0.0).named("free"),
        fixed(7.0, 5.7, [Shape::new(Geometry::Concave { points: outline })]),
    ];
    let pebble = |i: u32| {
        body(5.2 + 0.7 * f64::from(i % 6), 8.0 + 0.7 * f64::from(i / 6), [circle(0.3)]).named(format!("pebble {i}"))
    };
    scene(180, bodies.into_iter().chain((0..12).map(pebble)))
        .actions(vec![act(60, Verb::Drop { name: "dropper".into() })])
}

/// Five balls roll down a chain that reports its contacts, through a gate and a tripwire, and into a goal.
pub fn sensors() -> Scene {
    let track = [[-9.0, 6.0], [-4.0, 4.0], [0.0, 2.8], [4.0, 2.0], [4.0, 0.0], [9.0, 0.0], [9.0, 5.0]];
    let bodies = [
        fixed(0.0, 0.0, [chain(track).events(true)]).named("track"),
        fixed(-2.5, 4.4, [rectangle(1.0, 2.4).sensor(true)]).named("gate"),
        fixed(1.5, 2.2, [chain([[0.0, 0.0], [0.4, 0.7], [0.0, 1.4], [0.4, 2.1]]).sensor(true)]).named("tripwire"),
        fixed(0.0, 0.0, [block([4.0, 9.0], [0.0, 1.8]).sensor(true)]).named("goal"),
    ];
    let ball = |i: u32| body(-8.5 + f64::from(i), 6.3 - 0.4 * f64::from(i), [circle(0.35)]).named(format!("ball {i}"));
    scene(360, bodies.into_iter().chain((0..5).map(ball)))
}

/// A character walks up a slope and two steps, rides a lift, drops through a one-way platform and pushes a crate.
pub fn character() -> Scene {
    let level = tiles(0, 4, 0.0).chain(tiles(7, 9, 1.5)).chain(tiles(9, 10, 1.75)).chain(tiles(10, 12, 2.0));
    let slope = polygon([[4.0, -1.0], [7.0, 0.5], [7.0, 1.5], [4.0, 0.0]]);
    let bodies = [
        fixed(0.0, 0.0, level.chain(tiles(14, 23, 2.0)).chain([slope, one_way(block([14.0, 18.0], [4.8, 5.0]))])),
        kinematic(13.0, 2.0, [block([-1.0, 1.0], [-0.3, 0.0])]).named("lift"),
        body(18.0, 2.5, [rectangle(1.0, 1.0)]).named("crate"),
        kinematic(1.0, 0.01, [capsule([0.0, 0.3], [0.0, 1.4], 0.3)]).named("hero"),
    ];
    let walk = |after, steps, speed, drop_through| {
        let character = Character { drop_through, ..Character::default() };
        act(after, Verb::Walk { name: "hero".into(), velocity: [speed, -4.0], steps, character })
    };
    scene(580, bodies).actions(vec![
        walk(0, 250, 3.0, false),
        act(250, Verb::Target { name: "lift".into(), position: Some([13.0, 5.0]), angle: None, steps: 120 }),
        walk(250, 120, 0.0, false),
        walk(370, 60, 3.0, false),
        walk(430, 60, 0.0, true),
        walk(490, 80, 3.0, false),
    ])
}

/// A blast between two pyramids scatters them. A third is out of its reach.
pub fn explosion() -> Scene {
    let ground = fixed(0.0, 0.0, [block([-15.0, 21.0], [-0.5, 0.0])]);
    let piles = pyramid(5, -3.2, 0.0).chain(pyramid(5, 3.2, 0.0)).chain(pyramid(3, 18.5, 0.0));
    let blast = Verb::Explode { center: [0.0, 0.2], radius: 4.0, strength: 9.0, falloff: 5.0, mask: u64::MAX };
    scene(70, [ground].into_iter().chain(piles)).actions(vec![act(30, blast)])
}

/// Three rafts, a quarter, a half and three quarters as dense as water, fall into a pool with a ball and a stone.
pub fn buoyancy() -> Scene {
    let walls = [block([-8.4, 8.4], [-4.4, -4.0]), block([-8.4, -8.0], [-4.0, 1.0]), block([8.0, 8.4], [-4.0, 1.0])];
    let water =
        Shape { fluid: Some(Fluid { drag: 3.0, ..Fluid::default() }), ..block([-8.0, 8.0], [-4.0, 0.0]).sensor(true) };
    let raft = |i: u32| {
        let deck = rectangle(2.4, 0.8).density(0.25 * f64::from(i));
        body(3.2 * f64::from(i) - 9.2, 2.0, [deck]).angle(0.4).named(format!("raft {i}"))
    };
    let bodies = [
        fixed(0.0, 0.0, walls),
        fixed(0.0, 0.0, [water]),
        body(3.6, -3.0, [circle(0.7).density(0.5)]).named("ball"),
        body(6.2, 2.0, [rectangle(1.0, 1.0).density(3.0)]).named("stone"),
    ];
    scene(600, bodies.into_iter().chain((1..=3).map(raft)))
}

/// From left to right: a box is frozen in its fall, a ball grows, a wedge is mirrored, a trapdoor is switched off, a
/// static box becomes dynamic, a ball is enabled, and a flap's limits widen.
pub fn editing() -> Scene {
    let bodies = [
        fixed(0.0, 0.0, [block([-11.0, 11.0], [-0.5, 0.0])]).named("ground"),
        body(-9.0, 4.0, [rectangle(2.0, 0.5)]).named("frozen"),
        body(-9.0, 6.0, [circle(0.4)]).named("rider"),
        body(-6.0, 0.5, [circle(0.5)]).named("grown"),
        fixed(-2.8, 0.0, [polygon([[-1.2, 0.0], [1.2, 0.0], [1.2, 2.0]])]).named("wedge"),
        fixed(0.8, 3.0, [[-1.5, -0.7], [-0.7, 0.7], [0.7, 1.5]].map(|ends| block(ends, [-0.2, 0.0]))).named("trapdoor"),
        body(0.8, 3.4, [circle(0.4)]).named("victim"),
        fixed(4.0, 5.0, [rectangle(1.0, 1.0)]).named("loosed"),
        Body { enabled: false, ..body(6.0, 5.0, [circle(0.5)]).named("late") },
        body(8.0, 4.0, [capsule([0.0; 2], [2.5, 0.0], 0.15)]).named("flap"),
    ];
    let kind = JointKind::Revolute { limits: Some([0.0; 2]), motor: None, spring: None };
    let pin = Joint { anchor_a: [8.0, 4.0], ..Joint::new(kind, "ground", "flap").named("pin") };
    let shape = |name: &str, index, enabled, scale, mirror| {
        act(60, Verb::Shape { name: name.into(), index, enabled, scale, mirror })
    };
    let unchanged = Change::default();
    scene(240, bodies).joints(vec![pin]).actions(vec![
        set(30, "frozen", Change { frozen: Some(true), ..unchanged }),
        shape("grown", None, None, Some(2.0), false),
        shape("wedge", None, None, None, true),
        shape("trapdoor", Some(1), Some(false), None, false),
        set(60, "loosed", Change { kind: Some(BodyKind::Dynamic), ..unchanged }),
        set(60, "late", Change { enabled: Some(true), ..unchanged }),
        set(60, "pin", Change { limits: Some(Fitting::On([-PI / 4.0, 0.0])), ..unchanged }),
    ])
}
