//! The part of the scene format that the race can ask of every engine alike.
//!
//! The checks list what is allowed, so a key or a kind that the format gains is refused until the peers' adapters
//! pass it on.

use anyhow::{Result, ensure};
use sweep2d_scenes::{Body, BodyKind, Change, Geometry, Joint, JointKind, Settings, Shape};

/// Fails unless every field but the listed ones is at its default.
macro_rules! allow_only {
    ($value:ident, $default:expr; $($field:ident),*) => {{
        let mut allowed = $default;
        $(allowed.$field.clone_from(&$value.$field);)*
        let keys = [$(stringify!($field)),*];
        ensure!(allowed == *$value, "to be raced, a {} may set only these keys: {}", stringify!($value), keys.join(", "));
    }};
}

pub fn check_settings(world: &Settings) -> Result<()> {
    allow_only!(world, Settings::default(); gravity, dt, substeps, sleep, bounce_threshold);
    Ok(())
}

pub fn check_body(body: &Body) -> Result<()> {
    allow_only!(body, Body::default(); name, key, kind, position, angle, velocity, spin, linear_damping,
        angular_damping, gravity_scale, lock_rotation, bullet, asleep, shapes, user_data);
    let supported = matches!(body.kind, BodyKind::Dynamic | BodyKind::Kinematic | BodyKind::Static);
    ensure!(supported, "this kind of body cannot be raced: {:?}", body.kind);
    body.shapes.iter().try_for_each(check_shape)
}

fn check_shape(shape: &Shape) -> Result<()> {
    allow_only!(shape, Shape::new(shape.geometry.clone()); offset, angle, density, friction, restitution, category,
        mask, group, sensor, user_data);
    let supported = matches!(
        shape.geometry,
        Geometry::Circle { .. }
            | Geometry::Box { .. }
            | Geometry::Polygon { .. }
            | Geometry::Capsule { .. }
            | Geometry::Segment { one_sided: false, .. }
            | Geometry::Chain { .. }
    );
    ensure!(supported, "this kind of shape cannot be raced: {:?}", shape.geometry);
    Ok(())
}

pub fn check_joint(joint: &Joint) -> Result<()> {
    allow_only!(joint, Joint::new(joint.kind.clone(), &joint.a, &joint.b); name, key, anchor_a, anchor_b, collide,
        user_data);
    let supported = matches!(
        joint.kind,
        JointKind::Revolute { .. }
            | JointKind::Prismatic { angle: None, .. }
            | JointKind::Wheel { .. }
            | JointKind::Distance { motor: None, .. }
            | JointKind::Weld { spring: None, .. }
    );
    ensure!(supported, "this kind of joint cannot be raced: {:?}", joint.kind);
    let lacks_length = matches!(joint.kind, JointKind::Distance { length: None, limits: None, .. });
    ensure!(!lacks_length, "a distance joint needs a length or limits to be raced");
    Ok(())
}

/// A change may set either a joint's motor speed, or a body's pose and velocity.
pub fn check_change(change: &Change) -> Result<()> {
    if change.motor_speed.is_some() {
        allow_only!(change, Change::default(); motor_speed);
    } else {
        allow_only!(change, Change::default(); position, angle, velocity, spin);
    }
    Ok(())
}
