use super::Point;

/// Drives a joint at a speed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motor {
    /// In radians or metres a second.
    pub speed: f64,
    /// The greatest torque (newton metres) or force (newtons).
    pub max: f64,
}

/// Pulls a joint towards a target.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spring {
    /// The natural frequency.
    pub hertz: f64,
    /// The damping ratio: 1 is critical.
    pub damping: f64,
    /// The angle or travel at rest.
    pub target: f64,
}

/// What a joint lets its bodies do.
#[derive(Clone, Debug, PartialEq)]
pub enum JointKind {
    /// A hinge. The angle is b's minus a's, counted through full turns.
    Revolute {
        /// Lowest and highest angle, in radians.
        limits: Option<[f64; 2]>,
        /// Drives the angle.
        motor: Option<Motor>,
        /// Pulls on the angle.
        spring: Option<Spring>,
    },
    /// A slider. The travel is anchor b from anchor a along the axis.
    Prismatic {
        /// In a's frame.
        axis: Point,
        /// Lowest and highest travel, in metres.
        limits: Option<[f64; 2]>,
        /// Drives the travel.
        motor: Option<Motor>,
        /// Pulls on the travel.
        spring: Option<Spring>,
    },
    /// A slider on which b turns freely.
    Wheel {
        /// In a's frame.
        axis: Point,
        /// Of the suspension, in metres.
        limits: Option<[f64; 2]>,
        /// Drives the spin.
        motor: Option<Motor>,
        /// Of the suspension.
        spring: Option<Spring>,
    },
    /// A rod or a spring; with limits and no length, a rope.
    Distance {
        /// In metres. With no limits either, it is what it is when the joint is made.
        length: Option<f64>,
        /// Shortest and longest, in metres.
        limits: Option<[f64; 2]>,
        /// Makes the length soft.
        spring: Option<Spring>,
    },
    /// Holds two bodies as one.
    Weld {
        /// b's minus a's, in radians. `None` is what it is when the joint is made.
        angle: Option<f64>,
    },
}

/// A joint between two named bodies.
#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// What it lets them do.
    pub kind: JointKind,
    /// Unique among the living bodies and joints.
    pub name: Option<String>,
    /// The engine's key. `None` takes an automatic one, in order of creation.
    pub key: Option<u64>,
    /// The first body's name.
    pub a: String,
    /// The second body's name.
    pub b: String,
    /// In a's frame, in metres.
    pub anchor_a: Point,
    /// In b's frame, in metres.
    pub anchor_b: Point,
    /// Whether the two bodies collide with each other.
    pub collide: bool,
    /// The force at which it breaks, in newtons.
    pub break_force: Option<f64>,
}

impl Joint {
    /// A joint between the origins of two bodies, with every other key at its default.
    pub fn new(kind: JointKind, a: impl Into<String>, b: impl Into<String>) -> Self {
        Self {
            kind,
            name: None,
            key: None,
            a: a.into(),
            b: b.into(),
            anchor_a: [0.0; 2],
            anchor_b: [0.0; 2],
            collide: false,
            break_force: None,
        }
    }
}
