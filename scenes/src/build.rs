//! Short ways to write a scene in Rust.
//!
//! ```
//! use sweep2d_scenes::build::*;
//!
//! let ground = fixed(0.0, -0.5, [rectangle(20.0, 1.0)]);
//! let ball = body(0.0, 4.0, [circle(0.5).restitution(0.8)]).named("ball");
//! let drop = scene(120, [ground, ball]).sleep(false);
//! assert_eq!(drop.bodies[1].position, [0.0, 4.0]);
//! ```

use crate::{Action, Body, BodyKind, Geometry, Joint, JointKind, Motor, Point, Scene, Shape, Spring, Verb};

/// A box of this full width and height.
pub fn rectangle(width: f64, height: f64) -> Shape {
    Shape::new(Geometry::Box { size: [width, height], radius: 0.0 })
}

/// A disc.
pub fn circle(radius: f64) -> Shape {
    Shape::new(Geometry::Circle { radius })
}

/// A capsule between two centres.
pub fn capsule(a: Point, b: Point, radius: f64) -> Shape {
    Shape::new(Geometry::Capsule { points: [a, b], radius })
}

/// The convex hull of some points.
pub fn polygon(points: impl IntoIterator<Item = Point>) -> Shape {
    Shape::new(Geometry::Polygon { points: points.into_iter().collect(), radius: 0.0 })
}

/// A line between two points.
pub fn segment(a: Point, b: Point) -> Shape {
    Shape::new(Geometry::Segment { points: [a, b], one_sided: false })
}

/// A dynamic body with its origin at (x, y).
pub fn body(x: f64, y: f64, shapes: impl IntoIterator<Item = Shape>) -> Body {
    Body { position: [x, y], shapes: shapes.into_iter().collect(), ..Body::default() }
}

/// A static body with its origin at (x, y).
pub fn fixed(x: f64, y: f64, shapes: impl IntoIterator<Item = Shape>) -> Body {
    Body { kind: BodyKind::Static, ..body(x, y, shapes) }
}

/// A kinematic body with its origin at (x, y).
pub fn kinematic(x: f64, y: f64, shapes: impl IntoIterator<Item = Shape>) -> Body {
    Body { kind: BodyKind::Kinematic, ..body(x, y, shapes) }
}

/// A free revolute joint between two named bodies, with an anchor in each one's frame.
pub fn hinge(a: impl Into<String>, b: impl Into<String>, anchor_a: Point, anchor_b: Point) -> Joint {
    Joint { anchor_a, anchor_b, ..Joint::new(JointKind::Revolute { limits: None, motor: None, spring: None }, a, b) }
}

/// A revolute joint that is driven at `speed` radians a second with at most `max` newton metres.
pub fn axle(a: impl Into<String>, b: impl Into<String>, anchors: [Point; 2], speed: f64, max: f64) -> Joint {
    let kind = JointKind::Revolute { limits: None, motor: Some(motor(speed, max)), spring: None };
    Joint { kind, ..hinge(a, b, anchors[0], anchors[1]) }
}

/// A spring of this frequency and damping ratio, at rest at 0.
pub fn spring(hertz: f64, damping: f64) -> Spring {
    Spring { hertz, damping, target: 0.0, stiffness: 0.0, viscosity: 0.0 }
}

/// A spring of this stiffness and viscosity, at rest at 0.
pub fn spring_from_stiffness(stiffness: f64, viscosity: f64) -> Spring {
    Spring { stiffness, viscosity, ..spring(0.0, 0.0) }
}

/// A motor of this speed, in radians or metres a second, and this greatest torque or force.
pub fn motor(speed: f64, max: f64) -> Motor {
    Motor { speed, max }
}

/// An action after this many steps.
pub fn act(after: u64, verb: Verb) -> Action {
    Action { after, verb }
}

/// A scene of these bodies with default settings.
pub fn scene(steps: u64, bodies: impl IntoIterator<Item = Body>) -> Scene {
    Scene { steps, bodies: bodies.into_iter().collect(), ..Scene::default() }
}

/// The point at this distance and angle (radians) from the origin; the same bits on every platform.
pub fn polar(radius: f64, angle: f64) -> Point {
    [radius * libm::cos(angle), radius * libm::sin(angle)]
}

/// Unit boxes, `base` of them in the bottom row; (x, y) is the middle of the bottom edge.
pub fn pyramid(base: u32, x: f64, y: f64) -> impl Iterator<Item = Body> {
    (0..base).flat_map(move |row| {
        let half = f64::from(base - 1 - row) / 2.0;
        (0..base - row).map(move |j| body(x + f64::from(j) - half, y + f64::from(row) + 0.5, [rectangle(1.0, 1.0)]))
    })
}

/// An open bin of overlapping static tiles, a metre apart, with the middle of its floor at the origin.
pub(crate) fn tiled_bin(half_width: i32, height: i32) -> Body {
    let floor = (-half_width..=half_width).map(|x| rectangle(1.1, 1.0).offset([x.into(), 0.0]));
    let wall = |x: i32| (1..=height).map(move |y| rectangle(1.0, 1.1).offset([x.into(), y.into()]));
    fixed(0.0, 0.0, floor.chain(wall(-half_width)).chain(wall(half_width)))
}

/// Four static walls around a clear space of `width` by `height`, centred on the origin.
pub fn room(width: f64, height: f64, thickness: f64) -> Body {
    let t = thickness;
    let sides = [-1.0, 1.0].map(|s| rectangle(t, height + 2.0 * t).offset([s * (width + t) / 2.0, 0.0]));
    let ends = [-1.0, 1.0].map(|s| rectangle(width + 2.0 * t, t).offset([0.0, s * (height + t) / 2.0]));
    fixed(0.0, 0.0, sides.into_iter().chain(ends))
}

/// Half-metre boxes on a one-metre lattice in a room, each thrown at up to 3 m/s on each axis and 3 rad/s.
pub(crate) fn boxes_in_room(count: u32, seed: u32, restitution: f64, friction: f64) -> Vec<Body> {
    let mut random = Random::new(seed);
    let side = f64::from(count).sqrt().ceil().max(1.0);
    let (columns, middle) = (side as u32, (side - 1.0) / 2.0);
    let boxes = (0..count).map(|i| {
        body(f64::from(i % columns) - middle, f64::from(i / columns) - middle, [rectangle(0.5, 0.5)])
            .velocity([random.uniform(-3.0, 3.0), random.uniform(-3.0, 3.0)])
            .spin(random.uniform(-3.0, 3.0))
    });
    [room(side, side, 1.0)].into_iter().chain(boxes).map(|b| b.material(restitution, friction)).collect()
}

/// One capsule of a ragdoll. Positions are in metres from between the feet.
struct Limb {
    name: &'static str,
    /// The index of the limb that it is hinged to.
    parent: Option<usize>,
    /// The position of that hinge, and the origin of the limb's body.
    start: Point,
    end: Point,
    radius: f64,
    /// How far the hinge turns either way, in radians.
    max_angle: f64,
}

const LIMBS: [Limb; 11] = [
    Limb { name: "hips", parent: None, start: [0.0, 0.9], end: [0.0, 1.1], radius: 0.09, max_angle: 0.0 },
    Limb { name: "chest", parent: Some(0), start: [0.0, 1.1], end: [0.0, 1.42], radius: 0.09, max_angle: 0.5 },
    Limb { name: "head", parent: Some(1), start: [0.0, 1.42], end: [0.0, 1.7], radius: 0.08, max_angle: 0.6 },
    Limb { name: "thigh-1", parent: Some(0), start: [-0.08, 0.9], end: [-0.1, 0.5], radius: 0.06, max_angle: 0.8 },
    Limb { name: "thigh1", parent: Some(0), start: [0.08, 0.9], end: [0.1, 0.5], radius: 0.06, max_angle: 0.8 },
    Limb { name: "shin-1", parent: Some(3), start: [-0.1, 0.5], end: [-0.1, 0.05], radius: 0.05, max_angle: 1.2 },
    Limb { name: "shin1", parent: Some(4), start: [0.1, 0.5], end: [0.1, 0.05], radius: 0.05, max_angle: 1.2 },
    Limb { name: "arm-1", parent: Some(1), start: [-0.16, 1.38], end: [-0.18, 1.1], radius: 0.035, max_angle: 1.5 },
    Limb { name: "arm1", parent: Some(1), start: [0.16, 1.38], end: [0.18, 1.1], radius: 0.035, max_angle: 1.5 },
    Limb { name: "hand-1", parent: Some(7), start: [-0.18, 1.1], end: [-0.2, 0.8], radius: 0.03, max_angle: 1.2 },
    Limb { name: "hand1", parent: Some(8), start: [0.18, 1.1], end: [0.2, 0.8], radius: 0.03, max_angle: 1.2 },
];

/// The names of the bodies that [`ragdoll`] makes for this name.
pub(crate) fn ragdoll_parts(name: &str) -> [String; 11] {
    LIMBS.map(|limb| format!("{name}.{}", limb.name))
}

/// A figure 1.7 m tall of 11 capsules and 10 sprung, limited hinges, with its feet at (x, y).
pub(crate) fn ragdoll(name: &str, x: f64, y: f64) -> (Vec<Body>, Vec<Joint>) {
    let names = ragdoll_parts(name);
    let (mut bodies, mut joints) = (Vec::new(), Vec::new());
    for (name, Limb { parent, start, end, radius, max_angle, .. }) in names.iter().zip(LIMBS) {
        let along = [end[0] - start[0], end[1] - start[1]];
        let inset = radius / libm::hypot(along[0], along[1]);
        let limb = capsule(along.map(|k| k * inset), along.map(|k| k * (1.0 - inset)), radius).friction(0.2);
        bodies.push(body(x + start[0], y + start[1], [limb]).named(name));
        if let Some(parent) = parent {
            let anchor = [0, 1].map(|i| start[i] - LIMBS[parent].start[i]);
            let kind = JointKind::Revolute {
                limits: Some([-max_angle, max_angle]),
                motor: None,
                spring: Some(spring(5.0, 0.5)),
            };
            joints.push(Joint { kind, ..hinge(&names[parent], name, anchor, [0.0; 2]) });
        }
    }
    (bodies, joints)
}

/// Seeded random numbers: the same sequence as Python's `random.Random(seed)`, so that scripts can make the same
/// scenes.
#[derive(Clone, Debug)]
pub struct Random(rand_mt::Mt);

impl Random {
    /// Starts the sequence of this seed.
    pub fn new(seed: u32) -> Self {
        Self(rand_mt::Mt::new_with_key([seed]))
    }

    /// The next number, evenly spread from `low` to `high`.
    pub fn uniform(&mut self, low: f64, high: f64) -> f64 {
        let bits = u64::from(self.0.next_u32() >> 5) << 26 | u64::from(self.0.next_u32() >> 6);
        low + (high - low) * (bits as f64 / (1u64 << 53) as f64)
    }
}

macro_rules! setters {
    ($owner:ty { $($field:ident: $value:ty),* }) => {
        impl $owner {
            $(
                #[doc = concat!("Sets [`", stringify!($field), "`](field@Self::", stringify!($field), ").")]
                #[must_use]
                pub fn $field(mut self, $field: $value) -> Self {
                    self.$field = $field;
                    self
                }
            )*
        }
    };
}

setters!(Shape {
    offset: Point,
    angle: f64,
    density: f64,
    friction: f64,
    restitution: f64,
    category: u64,
    mask: u64,
    group: i32,
    sensor: bool,
    events: bool
});
setters!(Body { angle: f64, velocity: Point, spin: f64, bullet: bool, asleep: bool });
setters!(Scene { joints: Vec<Joint>, actions: Vec<Action> });

impl Body {
    /// Gives it a name.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }

    /// Sets the restitution and friction of all its shapes.
    #[must_use]
    pub fn material(mut self, restitution: f64, friction: f64) -> Self {
        for shape in &mut self.shapes {
            shape.restitution = restitution;
            shape.friction = friction;
        }
        self
    }
}

impl Joint {
    /// Gives it a name.
    #[must_use]
    pub fn named(mut self, name: impl Into<String>) -> Self {
        self.name = Some(name.into());
        self
    }
}

impl Scene {
    /// Sets the world's gravity, in metres a second squared.
    #[must_use]
    pub fn gravity(mut self, gravity: Point) -> Self {
        self.world.gravity = Some(gravity);
        self
    }

    /// Sets whether resting bodies fall asleep.
    #[must_use]
    pub fn sleep(mut self, sleep: bool) -> Self {
        self.world.sleep = sleep;
        self
    }
}
