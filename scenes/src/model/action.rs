use super::{Body, Joint, Point};

/// Something done to the world between two steps.
#[derive(Clone, Debug, PartialEq)]
pub struct Action {
    /// How many steps have run when it is done.
    pub after: u64,
    /// What is done: the file's `do`, with its keys.
    pub verb: Verb,
}

/// What an action does.
#[derive(Clone, Debug, PartialEq)]
pub enum Verb {
    /// Makes bodies, then joints.
    Add {
        /// In order of creation.
        bodies: Vec<Body>,
        /// In order of creation.
        joints: Vec<Joint>,
    },
    /// Removes a joint, or a body with its joints.
    Remove {
        /// The body or joint.
        name: String,
    },
    /// Changes a body or a joint.
    Set {
        /// The body or joint.
        name: String,
        /// The new values.
        change: Change,
    },
    /// Strikes a body.
    Impulse {
        /// The body.
        name: String,
        /// In newton seconds.
        impulse: Point,
        /// In the world. `None` is the centre of mass.
        point: Option<Point>,
    },
    /// Changes the world's gravity.
    Gravity {
        /// In metres a second squared.
        gravity: Point,
    },
    /// Reports the closest hit on a line.
    Ray {
        /// Where it starts.
        from: Point,
        /// Where it ends.
        to: Point,
    },
}

/// The values that a `set` action writes. `None` leaves one as it is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Change {
    /// Of a body's origin, in metres.
    pub position: Option<Point>,
    /// Of a body, in radians.
    pub angle: Option<f64>,
    /// Of a body's centre of mass, in metres a second.
    pub velocity: Option<Point>,
    /// Of a body, in radians a second.
    pub spin: Option<f64>,
    /// Of all of a body's shapes.
    pub mask: Option<u64>,
    /// Of a joint's motor, in radians or metres a second.
    pub motor_speed: Option<f64>,
}
