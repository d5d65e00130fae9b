//! Small scenes that show gravity fields, springs, form drag, racks and ropes.

use std::f64::consts::TAU;

use sweep2d as engine;

use crate::build::*;
use crate::{Body, Fluid, GravityField, Joint, JointKind, Scene, Shape};

/// A planet whose field is 10 m/s^2 at its surface, with two moons in circular orbits.
pub fn planet() -> Scene {
    const PULL: f64 = 160.0;
    let field = Shape { gravity: Some(GravityField::radial(PULL, 2.0)), ..circle(12.0).sensor(true) };
    let crates = (0..10).map(|i| {
        let angle = TAU * f64::from(i) / 10.0;
        let [x, y] = polar(5.0 + 0.5 * f64::from(i % 3), angle);
        body(x, y, [rectangle(0.9, 0.9)]).angle(angle)
    });
    let moon = |x: f64| body(x, 0.0, [circle(0.4)]).velocity([0.0, PULL.sqrt() * x.abs().sqrt() / x]);
    let planet = fixed(0.0, 0.0, [circle(4.0), field]).named("planet");
    scene(600, [planet, moon(8.0).named("inner"), moon(-10.0).named("outer")].into_iter().chain(crates))
        .gravity([0.0; 2])
}

/// Loads of 10 to 40 kg on springs of 200 N/m, which sag by half a metre for each 10 kg.
pub fn springs() -> Scene {
    let x = |i: u32| 2.0 * f64::from(i) - 5.0;
    let loads = (1..=4).map(|i| {
        let side = 0.5 * f64::from(i).sqrt();
        body(x(i), 3.0, [rectangle(side, side).density(40.0)]).named(format!("load{i}"))
    });
    let spring = Some(spring_from_stiffness(200.0, 60.0));
    let hang = |i| {
        let kind = JointKind::Distance { length: None, limits: None, motor: None, spring };
        Joint { anchor_a: [x(i), 0.0], ..Joint::new(kind, "beam", format!("load{i}")) }
    };
    let beam = fixed(0.0, 5.0, [rectangle(9.0, 0.3)]).named("beam");
    scene(480, [beam, fixed(0.0, -0.75, [rectangle(9.0, 0.3)])].into_iter().chain(loads))
        .joints((1..=4).map(hang).collect())
}

/// A wind of 6 m/s towards -x. The arrows are shot into it with their shafts askew.
pub fn wind() -> Scene {
    let air = Fluid { density: 0.05, drag: 0.0, flow: [-6.0, 0.0], form_drag: 2.0 };
    let sky = Shape { fluid: Some(air), ..rectangle(60.0, 24.0).offset([0.0, 12.0]).sensor(true) };
    let arrow = |i: u32| {
        let head = polygon([[0.7, -0.1], [1.1, 0.0], [0.7, 0.1]]).density(40.0);
        let arrow = body(-26.0, 1.5 + 2.5 * f64::from(i), [rectangle(1.6, 0.04).offset([-0.1, 0.0]), head]);
        arrow.angle(0.2 + 0.4 * f64::from(i)).velocity([16.0, 14.0]).named(format!("arrow{i}"))
    };
    let glider = [rectangle(3.0, 0.08).density(0.5), circle(0.1).offset([-0.5, 0.0]).density(2.0)];
    let bodies = [
        fixed(0.0, 0.0, [rectangle(60.0, 1.0).offset([0.0, -0.5]), sky]).named("ground"),
        fixed(24.0, 2.5, [rectangle(0.2, 5.0)]).named("mast"),
        Body {
            gravity: Some([0.0; 2]),
            ..body(24.0, 5.0, [rectangle(3.0, 0.1).offset([1.2, 0.0])]).angle(1.0).named("vane")
        },
        body(26.0, 20.0, glider).angle(0.2).velocity([-10.0, 0.0]).named("glider"),
    ];
    scene(360, bodies.into_iter().chain((0..3).map(arrow))).joints(vec![hinge("mast", "vane", [0.0, 2.5], [0.0; 2])])
}

/// Two hulls that are three times as dense as the water. One has a weightless shape in its hold that meets only the
/// water, and so keeps it out.
pub fn boat() -> Scene {
    const WATER: u64 = 2;
    let fluid = Some(Fluid { drag: 1.0, form_drag: 1.0, ..Fluid::default() });
    let water = Shape { fluid, ..rectangle(16.0, 4.0).offset([0.0, -2.0]).sensor(true).category(WATER) };
    let wall = |x: f64| rectangle(0.1, 1.2).offset([x, 0.7]);
    let hull = [rectangle(4.0, 0.1).offset([0.0, 0.05]), wall(-1.95), wall(1.95)].map(|plate| plate.density(3.0));
    let hold = rectangle(3.8, 1.2).offset([0.0, 0.7]).density(0.0).mask(WATER);
    let bank = |x: f64| rectangle(0.5, 5.5).offset([x, -1.75]);
    let cargo = |x: f64| body(x, 1.0, [rectangle(0.6, 0.6).mask(!WATER)]);
    scene(
        600,
        [
            fixed(0.0, 0.0, [water, rectangle(16.0, 0.5).offset([0.0, -4.25]), bank(-8.25), bank(8.25)]),
            body(-3.5, 0.0, hull.clone().into_iter().chain([hold])).named("boat"),
            body(3.5, 0.0, hull).angle(0.1).named("wreck"),
            cargo(-4.2),
            cargo(-2.8),
        ],
    )
}

/// One pinion drives two racks. Neither has a slide: each is locked to its line.
pub fn rack() -> Scene {
    let pinion = body(0.0, 1.5, [circle(1.0), rectangle(2.2, 0.2), rectangle(0.2, 2.2)]).named("pinion");
    let bar = |x, y, shape: Shape| Body { lock_rotation: true, ..body(x, y, [shape.group(-1)]) };
    let gate = Body { lock_x: true, ..bar(1.15, 2.2, rectangle(0.3, 4.0)) }.named("gate");
    let ram = Body { lock_y: true, ..bar(-1.0, 0.35, rectangle(6.0, 0.3)) }.named("ram");
    let crates = (0..3).map(|i| body(3.0, 0.4 + 0.8 * f64::from(i), [rectangle(0.8, 0.8)]));
    let ground = fixed(0.0, -0.25, [rectangle(16.0, 0.5)]).named("ground");
    let mesh = |b: &str, axis| {
        Joint::new(JointKind::Rack { axis, ratio: 1.0, origin: None, angle: None, spring: None }, "pinion", b)
    };
    scene(240, [ground, pinion, gate, ram].into_iter().chain(crates)).joints(vec![
        axle("ground", "pinion", [[0.0, 1.75], [0.0; 2]], 0.3, 500.0),
        mesh("gate", [0.0, 1.0]),
        mesh("ram", [1.0, 0.0]),
    ])
}

/// The links and hinges that `World::insert_rope` makes.
pub fn grapple() -> Scene {
    let build = || -> engine::Result<engine::World> {
        let mut world = engine::World::new();
        let ledge = engine::Shape::rectangle(3.0, 1.0).offset([-1.8, -3.5]);
        let rock = world.insert(
            engine::Body::fixed().shape(engine::Shape::rectangle(14.0, 0.5).offset([0.0, 0.25])).shape(ledge),
        )?;
        let weight = engine::Shape::circle(0.4).density(100.0).filter(engine::Filter::default().group(i32::MIN));
        let weight = world.insert(engine::Body::dynamic().at([4.5, -5.0]).shape(weight))?;
        world.insert_rope(engine::Rope::new(rock, weight))?;
        Ok(world)
    };
    let world = build().expect("its definitions are valid");
    Scene { steps: 480, ..Scene::from_world(&world).expect("scene files have all that it holds") }
}
