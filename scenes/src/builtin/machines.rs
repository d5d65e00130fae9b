//! Machines and a tall building, with masses like those of real ones. All run on default settings.

use std::f64::consts::{PI, TAU};

use crate::build::*;
use crate::{Action, Body, Change, Joint, JointKind, Point, Scene, Shape, Solver, Spring, Verb};

/// The collision group of a machine's parts, which pass through each other.
const PARTS: i32 = -1;

fn ground() -> Body {
    fixed(0.0, -0.5, [rectangle(120.0, 1.0).friction(0.9)]).named("ground")
}

fn offset(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

/// A part of a machine, of this mass in kilograms.
pub(super) fn part(name: impl Into<String>, [x, y]: Point, mass: f64, shapes: impl IntoIterator<Item = Shape>) -> Body {
    Body { mass: Some(mass), ..body(x, y, shapes.into_iter().map(|shape| shape.group(PARTS))).named(name) }
}

/// A part that is a capsule between two points of the world, with its origin at the first.
pub(super) fn bar(name: &str, from: Point, to: Point, radius: f64, mass: f64) -> Body {
    part(name, from, mass, [capsule([0.0; 2], offset(from, to), radius)])
}

/// Joins two of the scene's bodies at a point of the world. Neither body may start turned.
pub(super) fn join<'a>(scene: &'a mut Scene, kind: JointKind, a: &str, b: &str, at: Point) -> &'a mut Joint {
    let [anchor_a, anchor_b] = [a, b].map(|name| {
        let body = scene.bodies.iter().find(|body| body.name.as_deref() == Some(name));
        offset(body.expect("a body is added before its joints").position, at)
    });
    let index = scene.joints.len();
    scene.joints.push(Joint { anchor_a, anchor_b, ..Joint::new(kind, a, b) });
    &mut scene.joints[index]
}

const PIN: JointKind = JointKind::Revolute { limits: None, motor: None, spring: None };
pub(super) const WELD: JointKind = JointKind::Weld { angle: None, spring: None };

fn driven_pin(speed: f64, max_torque: f64) -> JointKind {
    JointKind::Revolute { limits: None, motor: Some(motor(speed, max_torque)), spring: None }
}

fn stop_motor(after: u64, name: &str) -> Action {
    act(after, Verb::Set { name: name.into(), change: Change { motor_speed: Some(0.0), ..Change::default() } })
}

/// Hangs `load` from `holder` by 1 kg links, `link0` onwards, in a line from `top` to `bottom`.
pub(super) fn hang(scene: &mut Scene, holder: &str, load: &str, top: Point, bottom: Point, links: u32) {
    let pin = |i: u32| [0, 1].map(|axis| top[axis] + (bottom[axis] - top[axis]) * f64::from(i) / f64::from(links));
    let mut last = holder.to_owned();
    for i in 0..links {
        let name = format!("link{i}");
        let mut link = bar(&name, pin(i), pin(i + 1), 0.05, 1.0);
        link.shapes[0].friction = 0.3;
        scene.bodies.push(link);
        join(scene, PIN, &last, &name, pin(i));
        last = name;
    }
    join(scene, PIN, &last, load, pin(links));
}

/// A tower crane of welded sections carries a two-tonne `ball` on a 9 m chain through a pile of 210 crates.
///
/// The `trolley` travels 14 m along the jib, whose outermost section is `jib8`.
pub fn crane() -> Scene {
    // A section of lattice, 2 m by 0.8 m, along the x axis or turned from it.
    let section = |angle: f64| {
        let corners = [[-1.0, -0.4], [1.0, -0.4], [1.0, 0.4], [-1.0, 0.4], [0.0, 0.4]];
        let struts = [[0, 1], [2, 3], [0, 4], [4, 1]];
        struts.map(|[from, to]| capsule(corners[from], corners[to], 0.05).angle(angle))
    };
    let mut crane = scene(720, [ground()]);
    let mut last = "ground".to_owned();
    for i in 0..6 {
        let (name, foot) = (format!("mast{i}"), 2.0 * f64::from(i));
        crane.bodies.push(part(&name, [0.0, foot + 1.0], 200.0, section(PI / 2.0)));
        join(&mut crane, WELD, &last, &name, [0.0, foot]);
        last = name;
    }
    for i in 0..9 {
        let (name, root) = (format!("jib{i}"), 2.0 * f64::from(i) - 0.4);
        crane.bodies.push(part(&name, [root + 1.0, 12.4], 100.0, section(0.0)));
        join(&mut crane, WELD, &last, &name, [root, 12.0]);
        last = name;
    }
    let ballast = section(0.0).into_iter().chain([rectangle(1.6, 1.6).offset([-1.8, -0.2])]);
    crane.bodies.push(part("counterweight", [-1.4, 12.4], 4000.0, ballast));
    join(&mut crane, WELD, "jib0", "counterweight", [-0.4, 12.0]);

    crane.bodies.push(part("trolley", [2.5, 11.75], 50.0, [rectangle(1.0, 0.4)]));
    let drive = Some(motor(2.0, 30_000.0));
    let rail = JointKind::Prismatic { axis: [1.0, 0.0], limits: None, motor: drive, spring: None, angle: None };
    join(&mut crane, rail, "jib4", "trolley", [2.5, 11.75]).name = Some("drive".into());
    crane.bodies.push(part("ball", [2.5, 1.7], 2000.0, [circle(0.9)]));
    hang(&mut crane, "trolley", "ball", [2.5, 11.6], [2.5, 2.6], 18);

    let crates = pyramid(20, 0.0, 0.0).enumerate().map(|(i, Body { position: [x, y], .. })| {
        body(10.0 + 0.4 * x, 0.4 * y, [rectangle(0.4, 0.4).density(25.0)]).named(format!("crate{i}"))
    });
    crane.bodies.extend(crates);
    crane.actions(vec![stop_motor(420, "drive")])
}

/// A `hull` of 800 kg drives over logs and a ramp on a loop of 40 links, `link0` to `link39`.
///
/// The `sprocket` moves the track by friction, and the sprung `idler` keeps it taut. The loop is of like links and only
/// touches the vehicle, so [`Solver::Auto`] would leave it to the fast solver. Its links ask for the exact one.
pub fn tracks() -> Scene {
    const PITCH: f64 = 0.25;
    const LINK_RADIUS: f64 = 0.05;
    // Each half of the loop is 14 links in a line and 6 in a half circle.
    let (half_length, turn) = (7.0 * PITCH, PI / 6.0);
    let pin_radius = 0.5 * PITCH / libm::sin(turn / 2.0);
    let height = pin_radius + LINK_RADIUS;
    let pin = |i: u32| {
        let (side, along) = (if i % 40 < 20 { 1.0 } else { -1.0 }, f64::from(i % 20));
        let [down, across] = polar(pin_radius, turn * (along - 14.0).max(0.0));
        [side * (PITCH * along.min(14.0) - half_length + across), height - side * down]
    };

    let logs = [(5.0, 0.15), (7.5, 0.25), (20.0, 0.2)].map(|(x, radius)| circle(radius).offset([x, 0.0]));
    let ramp = polygon([[10.5, 0.0], [13.5, 0.9], [15.0, 0.9], [17.5, 0.0]]);
    let bumps = fixed(0.0, 0.0, logs.into_iter().chain([ramp])).material(0.0, 0.9);
    let pillar = rectangle(0.9, 0.55).offset([0.0, 0.425]);
    let deck = polygon([[-2.1, 0.7], [2.2, 0.7], [1.7, 1.1], [-2.0, 1.1]]);
    let cab = polygon([[-1.3, 1.1], [0.4, 1.1], [0.1, 1.7], [-1.2, 1.7]]).density(0.2);
    let hull = part("hull", [0.0, height], 800.0, [rectangle(3.5, 0.3).density(4.0), pillar, deck, cab]);
    let mut tracks = scene(780, [ground(), bumps, hull]);

    let sprung = |axis, hertz, target| {
        let spring = Some(Spring { target, ..spring(hertz, 0.7) });
        JointKind::Wheel { axis, limits: Some([-0.15, 0.15]), motor: None, spring }
    };
    let end_radius = polar(pin_radius, turn / 2.0)[0] - LINK_RADIUS;
    let road_wheel = |name, x| (name, [x, 0.3 + 2.0 * LINK_RADIUS], 0.3, sprung([0.0, 1.0], 6.0, -0.03));
    for (name, [x, y], radius, mount) in [
        ("sprocket", [-half_length, height], end_radius, driven_pin(-4.0, 4000.0)),
        ("idler", [half_length, height], end_radius, sprung([1.0, 0.0], 10.0, 0.12)),
        road_wheel("wheel0", -0.9),
        road_wheel("wheel1", 0.0),
        road_wheel("wheel2", 0.9),
    ] {
        tracks.bodies.push(Body { mass: Some(40.0), ..body(x, y, [circle(radius).friction(0.9)]).named(name) });
        join(&mut tracks, mount, "hull", name, [x, y]);
    }

    let link = |i: u32| format!("link{}", i % 40);
    for i in 0..40 {
        let plate = bar(&link(i), pin(i), pin(i + 1), LINK_RADIUS, 2.0).material(0.0, 0.9);
        tracks.bodies.push(Body { solver: Some(Solver::Exact), ..plate });
    }
    for i in 0..40 {
        join(&mut tracks, PIN, &link(i), &link(i + 1), pin(i + 1));
    }
    tracks
}

/// The point at these distances from `a` and `b` that is to the left of the line from `a` to `b`.
fn apex(a: Point, from_a: f64, b: Point, from_b: f64) -> Point {
    let [x, y] = offset(a, b);
    let squared = x * x + y * y;
    let along = 0.5 + (from_a * from_a - from_b * from_b) / (2.0 * squared);
    let across = (from_a * from_a / squared - along * along).sqrt();
    [a[0] + along * x - across * y, a[1] + along * y + across * x]
}

/// The pins of Jansen's leg in his own units, about the crank's axle: crank, pivot, top, hip, knee, heel and foot.
fn jansen_leg(crank_angle: f64) -> [Point; 7] {
    let (crank, pivot) = (polar(15.0, crank_angle), [-38.0, -7.8]);
    let top = apex(pivot, 41.5, crank, 50.0);
    let hip = apex(pivot, 40.1, top, 55.8);
    let knee = apex(crank, 61.9, pivot, 39.3);
    let heel = apex(knee, 36.7, hip, 39.4);
    [crank, pivot, top, hip, knee, heel, apex(knee, 49.0, heel, 65.7)]
}

/// A `chassis` of 300 kg walks on six of Theo Jansen's legs, which one `crank` drives at a turn in two seconds.
pub fn walker() -> Scene {
    /// Metres in one of Jansen's units.
    const SCALE: f64 = 0.02;
    const RADIUS: f64 = 0.03;
    // At its lowest a foot is 91.8 units below the axle.
    let axle = [0.0, 92.0 * SCALE + RADIUS];
    let phases = [0.0, 1.0, 2.0].map(|i| TAU * i / 3.0);
    let frame = polygon([[-38.0, -7.8], [38.0, -7.8], [20.0, 10.0], [-20.0, 10.0]].map(|p| p.map(|c| SCALE * c)));
    let throws = phases.map(|phase| capsule([0.0; 2], polar(15.0 * SCALE, phase), RADIUS));
    let mut walker = scene(720, [ground(), part("chassis", axle, 300.0, [frame]), part("crank", axle, 5.0, throws)]);
    join(&mut walker, driven_pin(-PI, 3000.0), "chassis", "crank", axle);

    for (leg, (phase, side)) in phases.into_iter().flat_map(|phase| [(phase, 1.0), (phase, -1.0)]).enumerate() {
        // A front leg is a rear one in a mirror, on the same throw of the crank.
        let pins = jansen_leg(if side > 0.0 { phase } else { PI - phase });
        let [crank, pivot, top, hip, knee, heel, foot] = pins.map(|[x, y]| [side * SCALE * x, axle[1] + SCALE * y]);
        let [upper, lower, thigh, tendon, shoulder, shin] =
            ["upper", "lower", "thigh", "tendon", "shoulder", "foot"].map(|name| format!("{name}{leg}"));
        let triangle = |name: &str, [a, b, c]: [Point; 3]| {
            let edges = [[a, b], [b, c], [c, a]].map(|[from, to]| capsule(offset(a, from), offset(a, to), RADIUS));
            part(name, a, 3.0, edges).material(0.0, 0.9)
        };
        let bars = [(&upper, crank, top), (&lower, crank, knee), (&thigh, pivot, knee), (&tendon, hip, heel)];
        walker.bodies.extend(bars.map(|(name, from, to)| bar(name, from, to, RADIUS, 1.0)));
        walker.bodies.extend([triangle(&shoulder, [pivot, top, hip]), triangle(&shin, [foot, knee, heel])]);
        for (a, b, at) in [
            ("crank", &upper, crank),
            ("crank", &lower, crank),
            ("chassis", &shoulder, pivot),
            ("chassis", &thigh, pivot),
            (&upper, &shoulder, top),
            (&shoulder, &tendon, hip),
            (&lower, &shin, knee),
            (&thigh, &shin, knee),
            (&tendon, &shin, heel),
        ] {
            join(&mut walker, PIN, a, b, at);
        }
    }
    walker
}

/// A spoked cog that collides with nothing, with a tooth at the angle `phase`.
fn cog(teeth: u32, phase: f64) -> impl Iterator<Item = Shape> {
    let radius = 0.04 * f64::from(teeth);
    let tooth = move |i| {
        let angle = phase + TAU * f64::from(i) / f64::from(teeth);
        rectangle(0.14, 0.1).offset(polar(radius, angle)).angle(angle)
    };
    let on_rim = move |i| polar(radius - 0.1, phase + TAU * f64::from(i) / f64::from(teeth));
    let rim = (0..teeth).map(move |i| capsule(on_rim(i), on_rim(i + 1), 0.04));
    let spokes = (0..5).map(move |i| capsule([0.0; 2], on_rim(i * teeth / 5), 0.04));
    (0..teeth).map(tooth).chain(rim).chain(spokes).map(|shape| shape.mask(0))
}

/// Three pairs of gears, from `shaft0` to `shaft3`, wind a chain on to a drum at 27 to 1. They lift a `load` of a tonne
/// for six seconds, and then hold it.
///
/// The load needs 315 newton metres of the motor, which has 400.
pub fn gearbox() -> Scene {
    const DRUM_RADIUS: f64 = 0.8;
    // A pinion of 10 teeth drives a wheel of 30.
    let centre = |i: u32| [1.6 * f64::from(i), 7.0];
    let mut gearbox = scene(480, [ground()]);
    for i in 0..4 {
        let (name, at) = (format!("shaft{i}"), centre(i));
        let pinion = cog(10, 0.0).filter(|_| i < 3);
        let wheel = cog(30, PI / 30.0).filter(|_| i > 0);
        let mut shaft = part(&name, at, if i == 0 { 2.0 } else { 20.0 }, wheel.chain(pinion));
        // The drum is in no group, so that the chain lies on it.
        shaft.shapes.extend((i == 3).then(|| circle(DRUM_RADIUS)));
        gearbox.bodies.push(shaft);
        if i == 0 {
            join(&mut gearbox, driven_pin(-20.0, 400.0), "ground", &name, at).name = Some("motor".into());
        } else {
            join(&mut gearbox, PIN, "ground", &name, at);
            let mesh = JointKind::Gear { ratio: 1.0 / 3.0, angle: None, spring: None };
            gearbox.joints.push(Joint::new(mesh, format!("shaft{}", i - 1), name));
        }
    }
    let [x, y] = [centre(3)[0] + DRUM_RADIUS + 0.05, centre(3)[1]];
    gearbox.bodies.push(part("load", [x, 0.5], 1000.0, [rectangle(1.4, 1.0)]));
    hang(&mut gearbox, "shaft3", "load", [x, y], [x, 1.0], 24);
    // The first link lies on the drum too, though it is hinged to it.
    let first = gearbox.joints.iter_mut().find(|joint| joint.b == "link0");
    first.expect("the chain has links").collide = true;
    gearbox.actions(vec![stop_motor(360, "motor")])
}

/// A castle of loose posts, slabs and bricks stands for five seconds, until a `shot` goes through its three towers.
///
/// The keep is 16 storeys and 24 m tall, under `roof1`. The towers beside it are under `roof0` and `roof2`.
pub fn castle() -> Scene {
    const STOREY: f64 = 1.5;
    let stone = |x, y, width, height| body(x, y + height / 2.0, [rectangle(width, height).density(500.0)]);
    let mut castle = scene(900, [ground()]);
    for (tower, (x, storeys, posts)) in [(-8.0, 9, 2), (0.0, 16, 3), (8.0, 9, 2)].into_iter().enumerate() {
        let half_span = 0.7 * f64::from(posts - 1);
        for floor in (0..storeys).map(|storey| STOREY * f64::from(storey)) {
            castle.bodies.extend((0..posts).map(|i| stone(x - half_span + 1.4 * f64::from(i), floor, 0.3, 1.25)));
            castle.bodies.push(stone(x, floor + 1.25, 2.0 * half_span + 0.6, 0.25));
        }
        let eaves = half_span + 0.5;
        let roof = polygon([[-eaves, 0.0], [eaves, 0.0], [0.0, 1.6 * eaves]]).density(100.0);
        castle.bodies.push(body(x, STOREY * f64::from(storeys), [roof]).named(format!("roof{tower}")));
    }
    // Each wall is five bricks long. Every other course starts and ends with a half brick, and merlons top it.
    for left in [-6.85, 1.85] {
        for course in 0..9 {
            let bricks: &[(f64, f64)] = match course {
                8 => &[(0.25, 0.5), (1.25, 0.5), (2.25, 0.5), (3.25, 0.5), (4.25, 0.5)],
                _ if course % 2 == 0 => &[(0.0, 1.0), (1.0, 1.0), (2.0, 1.0), (3.0, 1.0), (4.0, 1.0)],
                _ => &[(0.0, 0.5), (0.5, 1.0), (1.5, 1.0), (2.5, 1.0), (3.5, 1.0), (4.5, 0.5)],
            };
            let y = 0.5 * f64::from(course);
            castle.bodies.extend(bricks.iter().map(|&(start, width)| stone(left + start + width / 2.0, y, width, 0.5)));
        }
    }
    let ball = Shape { rolling_resistance: 0.3, ..circle(0.8).density(4000.0) };
    let shot = body(-22.0, 5.0, [ball]).velocity([28.0, 5.0]).named("shot");
    castle.actions(vec![act(300, Verb::Add { bodies: vec![shot], joints: Vec::new() })])
}
