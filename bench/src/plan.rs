//! A scene with its defaults filled in and its names resolved to indices. Units are those of scene files.

#![allow(missing_docs, reason = "fields mean what the scene file's keys of the same name mean")]

use serde::{Deserialize, Serialize};
use std::ops::Range;

/// A point or a direction.
pub type Vector = [f32; 2];

/// Everything that an engine needs to run a scene.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Plan {
    pub settings: Settings,
    pub steps: usize,
    /// Every body that ever exists, in order of creation.
    pub bodies: Vec<Body>,
    /// Every joint that ever exists, in order of creation.
    pub joints: Vec<Joint>,
    /// How many of the bodies exist at the start.
    pub first_bodies: usize,
    /// How many of the joints exist at the start.
    pub first_joints: usize,
    /// The actions that the run reaches, each with the number of steps before it, in order.
    pub actions: Vec<(usize, Action)>,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Settings {
    pub gravity: Vector,
    pub dt: f32,
    pub substeps: u32,
    pub sleep: bool,
    /// `None` leaves each engine its own default.
    pub bounce_threshold: Option<f32>,
}

/// Where a body's origin is, or where a shape is in its body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Pose {
    pub position: [f64; 2],
    pub angle: f32,
}

impl Pose {
    /// Carries a point from this frame into the parent's.
    pub fn apply(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        let (sin, cos) = f64::from(self.angle).sin_cos();
        [self.position[0] + cos * x - sin * y, self.position[1] + sin * x + cos * y]
    }

    /// The position in the peers' precision.
    pub fn narrow(&self) -> Vector {
        self.position.map(|c| c as f32)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BodyKind {
    #[default]
    Dynamic,
    Kinematic,
    Static,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Body {
    pub kind: BodyKind,
    pub pose: Pose,
    pub velocity: Vector,
    pub spin: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
    pub gravity_scale: f32,
    pub lock_rotation: bool,
    pub bullet: bool,
    pub asleep: bool,
    pub shapes: Vec<Shape>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shape {
    pub geometry: Geometry,
    pub pose: Pose,
    pub density: f32,
    pub friction: f32,
    pub restitution: f32,
    pub filter: Filter,
    pub sensor: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Filter {
    pub category: u64,
    pub mask: u64,
    pub group: i32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Geometry {
    Circle { radius: f32 },
    Box { half_size: Vector, radius: f32 },
    Polygon { points: Vec<Vector>, radius: f32 },
    Capsule { points: [Vector; 2], radius: f32 },
    Segment { points: [Vector; 2] },
    Chain { points: Vec<Vector>, closed: bool, one_sided: bool },
}

/// The indices of the two ends of each link in a chain of `count` points.
pub fn links(count: usize, closed: bool) -> impl Iterator<Item = [usize; 2]> {
    (0..if closed { count } else { count.saturating_sub(1) }).map(move |i| [i, (i + 1) % count])
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Joint {
    pub kind: JointKind,
    pub bodies: [usize; 2],
    pub anchors: [Vector; 2],
    pub collide: bool,
    pub limits: Option<[f32; 2]>,
    pub motor: Option<Motor>,
    pub spring: Option<Spring>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum JointKind {
    Revolute,
    Prismatic {
        axis: Vector,
    },
    Wheel {
        axis: Vector,
    },
    /// With no length it is a rope between its limits.
    Distance {
        length: Option<f32>,
    },
    Weld {
        angle: Option<f32>,
    },
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Motor {
    pub speed: f32,
    pub max: f32,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Spring {
    pub hertz: f32,
    pub damping: f32,
    pub target: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Action {
    Add { bodies: Range<usize>, joints: Range<usize> },
    RemoveBody(usize),
    RemoveJoint(usize),
    Edit(usize, Edit),
    MotorSpeed(usize, f32),
    Gravity(Vector),
}

/// A change to one body.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Edit {
    Position(Vector),
    Angle(f32),
    Velocity(Vector),
    Spin(f32),
    Impulse { impulse: Vector, point: Option<Vector> },
}

impl Plan {
    /// The indices of the bodies and of the joints that are left at the end, in order of creation.
    pub fn survivors(&self) -> (Vec<usize>, Vec<usize>) {
        let (mut bodies, mut joints) = (vec![true; self.bodies.len()], vec![true; self.joints.len()]);
        for (_, action) in &self.actions {
            match *action {
                Action::RemoveBody(body) => bodies[body] = false,
                Action::RemoveJoint(joint) => joints[joint] = false,
                _ => {}
            }
        }
        let holds = |&joint: &usize| joints[joint] && self.joints[joint].bodies.iter().all(|&body| bodies[body]);
        ((0..bodies.len()).filter(|&body| bodies[body]).collect(), (0..joints.len()).filter(holds).collect())
    }
}
