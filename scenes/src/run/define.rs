//! From a scene's data to the engine's definitions.

use sweep2d::{self as engine, BodyId, Chain, Position, Vec2};

use crate::{Body, BodyKind, Character, Geometry, Joint, JointKind, Point, Settings, Shape, Spring};

pub(super) fn vector([x, y]: Point) -> Vec2 {
    Vec2::new(x as f32, y as f32)
}

pub(super) fn position([x, y]: Point) -> Position {
    Position::new(x, y)
}

fn narrow(number: Option<f64>) -> Option<f32> {
    number.map(|number| number as f32)
}

/// Copies the fields that have the same name on both sides, through a conversion.
macro_rules! copy {
    ($from:ident => $to:ident, $convert:expr; $($field:ident),*) => { $($to.$field = $convert($from.$field);)* };
    ($from:ident => $to:ident; $($field:ident),*) => { $($to.$field = $from.$field;)* };
}
pub(super) use copy;

pub(super) fn settings(from: &Settings) -> engine::Settings {
    let mut to = engine::Settings::default();
    copy!(from => to; dt, substeps, sleep, continuous, friction_mixing, restitution_mixing);
    to.length_unit = from.length_unit as f32;
    to.gravity = from.gravity.map(vector);
    to.bounce_threshold = narrow(from.bounce_threshold);
    macro_rules! if_given {
        ($($field:ident),*) => { $(to.$field = narrow(from.$field).unwrap_or(to.$field);)* };
    }
    if_given!(contact_hertz, contact_damping, push_speed, contact_margin, joint_hertz, joint_damping);
    if_given!(hit_speed, sleep_speed, sleep_time, max_speed, max_spin);
    to
}

pub(super) fn body_kind(kind: BodyKind) -> engine::BodyKind {
    match kind {
        BodyKind::Dynamic => engine::BodyKind::Dynamic,
        BodyKind::Static => engine::BodyKind::Static,
        BodyKind::Kinematic => engine::BodyKind::Kinematic,
    }
}

pub(super) fn character(from: &Character) -> engine::Character {
    let mut to = if from.top_down { engine::Character::top_down() } else { engine::Character::new(vector(from.up)) };
    macro_rules! if_given {
        ($($field:ident),*) => { $(to.$field = narrow(from.$field).unwrap_or(to.$field);)* };
    }
    if_given!(max_slope, step_height, snap_distance, skin);
    to.push_force = narrow(from.push_force);
    to.weight(from.weight as f32).drop_through(from.drop_through)
}

pub(super) fn joint_spring(from: Spring) -> engine::Spring {
    engine::Spring::new(from.hertz as f32, from.damping as f32).target(from.target as f32)
}

pub(super) fn body(from: &Body) -> engine::Result<engine::Body> {
    let mut to = engine::Body::dynamic();
    to.kind = body_kind(from.kind);
    copy!(from => to; key, user_data, angle, lock_rotation, bullet, can_sleep, asleep, enabled, frozen);
    copy!(from => to, |number| number as f32; spin, linear_damping, angular_damping, gravity_scale);
    copy!(from => to, narrow; mass, inertia);
    to.position = position(from.position);
    to.velocity = vector(from.velocity);
    to.center_of_mass = from.center_of_mass.map(vector);
    to.shapes.reserve_exact(from.shapes.len());
    for shape in &from.shapes {
        to.shapes.extend(shapes(shape)?);
    }
    Ok(to)
}

/// One shape, or the several that a chain or a concave outline is made of.
pub(super) fn shapes(from: &Shape) -> engine::Result<Vec<engine::Shape>> {
    let all = |points: &[Point]| points.iter().copied().map(vector).collect::<Vec<_>>();
    let mut pieces = match from.geometry {
        Geometry::Circle { radius } => vec![engine::Shape::circle(radius as f32)],
        Geometry::Box { size: [width, height], radius } => {
            vec![engine::Shape::rounded_rectangle(width as f32, height as f32, radius as f32)]
        }
        Geometry::Polygon { ref points, radius } => vec![engine::Shape::rounded_polygon(all(points), radius as f32)],
        Geometry::Capsule { points: [a, b], radius } => {
            vec![engine::Shape::capsule(vector(a), vector(b), radius as f32)]
        }
        Geometry::Segment { points, one_sided } => {
            vec![engine::Shape::new(engine::Geometry::Segment { points: points.map(vector), one_sided })]
        }
        Geometry::Chain { ref points, closed, one_sided } => {
            let chain = if closed { Chain::closed(all(points)) } else { Chain::open(all(points)) };
            chain.one_sided(one_sided).segments()?
        }
        Geometry::Concave { ref points } => engine::Shape::concave(all(points))?,
    };
    for to in &mut pieces {
        copy!(from => to; sensor, events, hooks, enabled, user_data);
        copy!(from => to, |number| number as f32; angle, density, friction, restitution);
        copy!(from => to, |number| number as f32; rolling_resistance, surface_speed);
        to.offset = vector(from.offset);
        to.filter = engine::Filter::default().category(from.category).mask(from.mask).group(from.group);
        to.one_way = from.one_way.map(vector);
        to.fluid = from
            .fluid
            .map(|fluid| engine::Fluid::new(fluid.density as f32).drag(fluid.drag as f32).flow(vector(fluid.flow)));
    }
    Ok(pieces)
}

pub(super) fn joint(from: &Joint, [a, b]: [BodyId; 2]) -> engine::Joint {
    use engine::JointKind as Kind;
    let (kind, angle, length, limits, spring) = match from.kind {
        JointKind::Revolute { limits, spring, .. } => (Kind::Revolute, None, None, limits, spring),
        JointKind::Prismatic { axis, limits, spring, angle, .. } => {
            (Kind::Prismatic { axis: vector(axis) }, angle, None, limits, spring)
        }
        JointKind::Wheel { axis, limits, spring, .. } => {
            (Kind::Wheel { axis: vector(axis) }, None, None, limits, spring)
        }
        JointKind::Distance { length, limits, spring, .. } => (Kind::Distance, None, length, limits, spring),
        JointKind::Weld { angle, spring } => (Kind::Weld, angle, None, None, spring),
        JointKind::Motor { velocity, spin, max_force, max_torque, angle, spring } => {
            let [spin, max_force, max_torque] = [spin, max_force, max_torque].map(|number| number as f32);
            (Kind::Motor { velocity: vector(velocity), spin, max_force, max_torque }, angle, None, None, spring)
        }
        JointKind::Gear { ratio, angle, spring } => (Kind::Gear { ratio: ratio as f32 }, angle, None, None, spring),
        JointKind::Pulley { ground_a, ground_b, ratio, length } => {
            let [ground_a, ground_b] = [ground_a, ground_b].map(position);
            (Kind::Pulley { ground_a, ground_b, ratio: ratio as f32 }, None, length, None, None)
        }
    };
    let mut to = engine::Joint::new(kind, a, b);
    copy!(from => to; key, user_data, collide);
    copy!(from => to, vector; anchor_a, anchor_b);
    copy!(from => to, narrow; break_force, break_torque);
    to.angle = angle;
    to.length = narrow(length);
    to.limits = limits.map(|limits| limits.map(|limit| limit as f32));
    to.motor = from.kind.motor().map(|motor| engine::Motor::new(motor.speed as f32, motor.max as f32));
    to.spring = spring.map(joint_spring);
    to
}
