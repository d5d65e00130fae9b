//! From a world back to a scene.

use std::collections::{HashMap, HashSet};

use sweep2d::limits::MAX_KEY;
use sweep2d::{self as engine, BodyId, JointId, Position, Vec2, World};

use super::define::copy;
use crate::{
    Body, BodyKind, Error, Fluid, Geometry, Joint, JointKind, Motor, Point, Problem, Scene, Settings, Shape, Spring,
};

impl Scene {
    /// The scene that would make this world again: its settings, bodies and joints as they are now, in key order.
    ///
    /// Bodies that have joints get the names `body0`, `body1` and so on. Automatic keys are left out, and come back in
    /// the same order. Chains and concave outlines appear as their pieces. This saves a level, not a moment: contact
    /// impulses and sleep timers are not in a scene, so the new world does not go on bit for bit as the old one does.
    ///
    /// # Errors
    /// If the engine is newer than this crate, and the world holds a kind of thing that scene files have no word for.
    pub fn from_world(world: &World) -> Result<Self, Error> {
        capture(world, |_| None, |_| None).map_err(|problem| Error::at("", problem))
    }
}

pub(super) fn capture<'a>(
    world: &World,
    body_name: impl Fn(BodyId) -> Option<&'a str>,
    joint_name: impl Fn(JointId) -> Option<&'a str>,
) -> Result<Scene, Problem> {
    let mut scene = Scene { world: settings(&world.settings()), ..Scene::default() };
    let mut indices = HashMap::new();
    for view in world.bodies() {
        indices.insert(view.id(), scene.bodies.len());
        scene.bodies.push(Body { name: body_name(view.id()).map(str::to_owned), ..body(&view.definition())? });
    }
    let taken: HashSet<_> = world
        .bodies()
        .filter_map(|view| body_name(view.id()))
        .chain(world.joints().filter_map(|view| joint_name(view.id())))
        .collect();
    for view in world.joints() {
        let definition = view.definition();
        let [a, b] = [definition.a, definition.b].map(|id| {
            let index = indices[&id];
            let fresh = || {
                let mut name = format!("body{index}");
                while taken.contains(name.as_str()) {
                    name.push('_');
                }
                name
            };
            scene.bodies[index].name.get_or_insert_with(fresh).clone()
        });
        scene.joints.push(Joint { name: joint_name(view.id()).map(str::to_owned), ..joint(&definition, a, b)? });
    }
    Ok(scene)
}

/// The double with the fewest digits that narrows to this number: 0.6, not 0.6000000238418579.
fn widen(number: f32) -> f64 {
    format!("{number:e}").parse().ok().filter(|&short: &f64| short as f32 == number).unwrap_or(number.into())
}

fn widen_some(number: Option<f32>) -> Option<f64> {
    number.map(widen)
}

fn vector(vector: Vec2) -> Point {
    [widen(vector.x), widen(vector.y)]
}

fn position(position: Position) -> Point {
    [position.x, position.y]
}

fn chosen(key: Option<u64>) -> Option<u64> {
    key.filter(|&key| key <= MAX_KEY)
}

fn unwritable(kind: impl std::fmt::Debug) -> Problem {
    Problem::Value { expected: "a kind that scene files have".into(), found: format!("{kind:?}") }
}

fn settings(from: &engine::Settings) -> Settings {
    let (mut to, usual) = (Settings::default(), engine::Settings::default());
    copy!(from => to; dt, substeps, sleep, continuous, friction_mixing, restitution_mixing);
    to.length_unit = widen(from.length_unit);
    to.gravity = from.gravity.map(vector);
    to.bounce_threshold = widen_some(from.bounce_threshold);
    macro_rules! if_changed {
        ($($field:ident),*) => { $(to.$field = (from.$field != usual.$field).then(|| widen(from.$field));)* };
    }
    if_changed!(contact_hertz, contact_damping, push_speed, contact_margin, joint_hertz, joint_damping);
    if_changed!(hit_speed, sleep_speed, sleep_time, max_speed, max_spin);
    to
}

fn body(from: &engine::Body) -> Result<Body, Problem> {
    let kind = match from.kind {
        engine::BodyKind::Dynamic => BodyKind::Dynamic,
        engine::BodyKind::Static => BodyKind::Static,
        engine::BodyKind::Kinematic => BodyKind::Kinematic,
        other => return Err(unwritable(other)),
    };
    let mut to = Body { kind, key: chosen(from.key), ..Body::default() };
    copy!(from => to; user_data, angle, lock_rotation, bullet, can_sleep, asleep, enabled, frozen);
    copy!(from => to, widen; spin, linear_damping, angular_damping, gravity_scale);
    copy!(from => to, widen_some; mass, inertia);
    to.position = position(from.position);
    to.velocity = vector(from.velocity);
    to.center_of_mass = from.center_of_mass.map(vector);
    to.shapes = from.shapes.iter().map(shape).collect::<Result<_, _>>()?;
    Ok(to)
}

fn shape(from: &engine::Shape) -> Result<Shape, Problem> {
    use engine::Geometry as Outline;
    let mut to = Shape::new(match from.geometry {
        Outline::Circle { radius } => Geometry::Circle { radius: widen(radius) },
        Outline::Capsule { points, radius } => Geometry::Capsule { points: points.map(vector), radius: widen(radius) },
        Outline::Segment { points, one_sided } => Geometry::Segment { points: points.map(vector), one_sided },
        Outline::Rectangle { size, radius } => Geometry::Box { size: vector(size), radius: widen(radius) },
        Outline::Polygon { ref points, radius } => {
            Geometry::Polygon { points: points.iter().copied().map(vector).collect(), radius: widen(radius) }
        }
        ref other => return Err(unwritable(other)),
    });
    let filter = from.filter;
    copy!(filter => to; category, mask, group);
    copy!(from => to; sensor, events, hooks, enabled, user_data);
    copy!(from => to, widen; angle, density, friction, restitution, rolling_resistance, surface_speed);
    to.offset = vector(from.offset);
    to.one_way = from.one_way.map(vector);
    to.fluid = from.fluid.map(|f| Fluid { density: widen(f.density), drag: widen(f.drag), flow: vector(f.flow) });
    Ok(to)
}

fn joint(from: &engine::Joint, a: String, b: String) -> Result<Joint, Problem> {
    use engine::JointKind as Kind;
    let (angle, length, limits) = (from.angle, widen_some(from.length), from.limits.map(|limits| limits.map(widen)));
    let motor = from.motor.map(|motor| Motor { speed: widen(motor.speed), max: widen(motor.max) });
    let spring =
        from.spring.map(|s| Spring { hertz: widen(s.hertz), damping: widen(s.damping), target: widen(s.target) });
    let kind = match from.kind {
        Kind::Revolute => JointKind::Revolute { limits, motor, spring },
        Kind::Prismatic { axis } => JointKind::Prismatic { axis: vector(axis), limits, motor, spring, angle },
        Kind::Wheel { axis } => JointKind::Wheel { axis: vector(axis), limits, motor, spring },
        Kind::Distance => JointKind::Distance { length, limits, motor, spring },
        Kind::Weld => JointKind::Weld { angle, spring },
        Kind::Motor { velocity, spin, max_force, max_torque } => {
            let [spin, max_force, max_torque] = [spin, max_force, max_torque].map(widen);
            JointKind::Motor { velocity: vector(velocity), spin, max_force, max_torque, angle, spring }
        }
        Kind::Gear { ratio } => JointKind::Gear { ratio: widen(ratio), angle, spring },
        Kind::Pulley { ground_a, ground_b, ratio } => JointKind::Pulley {
            ground_a: position(ground_a),
            ground_b: position(ground_b),
            ratio: widen(ratio),
            length,
        },
        other => return Err(unwritable(other)),
    };
    let mut to = Joint { key: chosen(from.key), ..Joint::new(kind, a, b) };
    copy!(from => to; user_data, collide);
    copy!(from => to, vector; anchor_a, anchor_b);
    copy!(from => to, widen_some; break_force, break_torque);
    Ok(to)
}
