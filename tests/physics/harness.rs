//! Runs one experiment in several frames of reference.
//!
//! A test works in metres with y up. [`Sim`] converts bodies, the geometry and density of shapes, and the fields that
//! all joints have to the world's frame, and converts results back. It knows no kind of joint and no other shape field:
//! a test converts those itself, with [`Sim::world_point`], [`Sim::world_vector`], [`Sim::local_vector`] or the frame's
//! scale.

use std::f64::consts::PI;

use sweep2d::{Body, BodyId, BodyMut, Joint, JointId, Motor, Position, Settings, Shape, ShapeMut, Solver, Vec2, World};

use super::builders::{fixed, rect};
pub use crate::support::assert_near;

/// How a test's coordinates map to the world's, and which solver that world has.
#[derive(Clone, Copy, Debug)]
pub struct ReferenceFrame {
    /// World units in a metre.
    pub scale: f32,
    /// 1, or -1 for y down.
    pub handedness: f32,
    pub rotation: f64,
    pub origin: [f64; 2],
    pub solver: Solver,
}

pub const METRES: ReferenceFrame =
    ReferenceFrame { scale: 1.0, handedness: 1.0, rotation: 0.0, origin: [0.0; 2], solver: Solver::Auto };
pub const PIXELS: ReferenceFrame = ReferenceFrame { scale: 32.0, handedness: -1.0, ..METRES };
pub const FAR: ReferenceFrame = ReferenceFrame { origin: [1e5, -1e5], ..METRES };
pub const ROTATED: ReferenceFrame = ReferenceFrame { rotation: 2.0, ..METRES };
pub const EXACT: ReferenceFrame = ReferenceFrame { solver: Solver::Exact, origin: FAR.origin, ..PIXELS };

/// Runs an experiment in metres, in pixels with y down, 140 km away, with everything rotated, and on the exact solver.
pub fn in_every_frame(experiment: impl Fn(&mut Sim)) {
    in_frames([METRES, PIXELS, FAR, ROTATED, EXACT], experiment);
}

/// Runs an experiment that is about one setting of the solver, in metres, in pixels, far away and rotated.
pub fn in_every_frame_with(solver: Solver, experiment: impl Fn(&mut Sim)) {
    in_frames([METRES, PIXELS, FAR, ROTATED].map(|frame| ReferenceFrame { solver, ..frame }), experiment);
}

pub fn in_frames(frames: impl IntoIterator<Item = ReferenceFrame>, experiment: impl Fn(&mut Sim)) {
    for frame in frames {
        println!("in {frame:?}");
        experiment(&mut Sim::new(frame));
    }
}

/// A body's state in the test's coordinates.
#[derive(Clone, Copy, Debug)]
pub struct Sample {
    pub x: f64,
    pub y: f64,
    pub angle: f64,
    pub velocity: Vec2,
    pub spin: f32,
    pub center: Position,
    pub mass: f32,
    pub inertia: f32,
    pub asleep: bool,
}

impl Sample {
    pub fn kinetic_energy(&self) -> f64 {
        f64::from(self.mass * self.velocity.dot(self.velocity) + self.inertia * self.spin * self.spin) / 2.0
    }

    /// Kinetic energy, plus potential energy above y = 0.
    pub fn energy(&self) -> f64 {
        self.kinetic_energy() + 10.0 * f64::from(self.mass) * self.center.y
    }

    pub fn distance_to(&self, x: f64, y: f64) -> f64 {
        (self.x - x).hypot(self.y - y)
    }
}

/// A world, and the frame in which a test sees it.
pub struct Sim {
    pub world: World,
    pub frame: ReferenceFrame,
}

impl Sim {
    pub fn new(frame: ReferenceFrame) -> Self {
        let settings = Settings::default().length_unit(frame.scale).solver(frame.solver);
        let mut sim = Self { world: World::with_settings(settings).unwrap(), frame };
        sim.set_gravity(0.0, -10.0);
        sim
    }

    pub fn set_gravity(&mut self, x: f32, y: f32) -> &mut Self {
        self.world.set_gravity(self.world_vector([x, y])).unwrap();
        self
    }

    pub fn without_gravity(&mut self) -> &mut Self {
        self.set_gravity(0.0, 0.0)
    }

    pub fn without_sleep(&mut self) -> &mut Self {
        self.world.set_settings(self.world.settings().sleep(false)).unwrap();
        self
    }

    /// Converts a vector in a body's own frame, such as an anchor or an axis.
    pub fn local_vector(&self, v: impl Into<Vec2>) -> Vec2 {
        let v = v.into();
        Vec2::new(v.x, v.y * self.frame.handedness) * self.frame.scale
    }

    /// Converts a test's vector to the world's frame.
    pub fn world_vector(&self, v: impl Into<Vec2>) -> Vec2 {
        let v = v.into();
        self.world_point([v.x.into(), v.y.into()]) - Position::from(self.frame.origin)
    }

    /// Converts a test's point to the world's frame.
    pub fn world_point(&self, [x, y]: [f64; 2]) -> Position {
        let ReferenceFrame { scale, handedness, rotation, origin, .. } = self.frame;
        let (x, y) = (x * f64::from(scale), y * f64::from(scale * handedness));
        Position::new(
            origin[0] + x * rotation.cos() - y * rotation.sin(),
            origin[1] + x * rotation.sin() + y * rotation.cos(),
        )
    }

    /// The inverse of [`Self::world_point`].
    fn test_point(&self, at: Position) -> Position {
        let ReferenceFrame { scale, handedness, rotation, origin, .. } = self.frame;
        let (x, y) = ((at.x - origin[0]) / f64::from(scale), (at.y - origin[1]) / f64::from(scale));
        Position::new(
            x * rotation.cos() + y * rotation.sin(),
            (y * rotation.cos() - x * rotation.sin()) * f64::from(handedness),
        )
    }

    /// The inverse of [`Self::world_vector`].
    pub fn test_vector(&self, v: Vec2) -> Vec2 {
        self.test_point(Position::from(self.frame.origin) + v).to_vec2()
    }

    /// Converts a shape's geometry and density. A test converts any other field that has a unit.
    fn world_shape(&self, mut shape: Shape) -> Shape {
        let ReferenceFrame { scale, handedness, .. } = self.frame;
        shape.density /= scale * scale;
        if handedness < 0.0 { shape.mirrored().scaled(-scale) } else { shape.scaled(scale) }
    }

    /// Converts a motor that drives an angle.
    pub fn angular_motor(&self, motor: Motor) -> Motor {
        Motor::new(motor.speed * self.frame.handedness, motor.max * self.frame.scale * self.frame.scale)
    }

    pub fn add(&mut self, mut body: Body) -> BodyId {
        body.position = self.world_point(body.position.into());
        body.angle = self.frame.rotation + body.angle * f64::from(self.frame.handedness);
        body.velocity = self.world_vector(body.velocity);
        body.spin *= self.frame.handedness;
        body.shapes = body.shapes.iter().map(|shape| self.world_shape(shape.clone())).collect();
        self.world.insert(body).unwrap()
    }

    /// Adds a joint that has no limits, spring or motor.
    pub fn add_joint(&mut self, joint: Joint) -> JointId {
        let has_no_coordinate = joint.limits.is_none() && joint.spring.is_none() && joint.motor.is_none();
        assert!(has_no_coordinate, "use add_angular_joint or add_linear_joint");
        self.insert_joint(joint, 1.0)
    }

    /// Adds a joint whose limits, spring and motor act on an angle.
    pub fn add_angular_joint(&mut self, mut joint: Joint) -> JointId {
        joint.motor = joint.motor.map(|motor| self.angular_motor(motor));
        self.insert_joint(joint, self.frame.handedness)
    }

    /// Adds a joint whose limits, spring and motor act on a length. A rope is one, since its length is a limit.
    pub fn add_linear_joint(&mut self, mut joint: Joint) -> JointId {
        let scale = self.frame.scale;
        joint.motor = joint.motor.map(|motor| Motor::new(motor.speed * scale, motor.max * scale));
        self.insert_joint(joint, scale)
    }

    /// Converts the fields that every kind of joint has. `factor` converts the limits and the spring's target.
    fn insert_joint(&mut self, mut joint: Joint, factor: f32) -> JointId {
        let ReferenceFrame { scale, handedness, .. } = self.frame;
        joint.anchor_a = self.local_vector(joint.anchor_a);
        joint.anchor_b = self.local_vector(joint.anchor_b);
        joint.limits = joint.limits.map(|[low, high]| {
            let [low, high] = [low * factor, high * factor];
            if factor < 0.0 { [high, low] } else { [low, high] }
        });
        joint.spring = joint.spring.map(|spring| spring.target(spring.target * factor));
        joint.angle = joint.angle.map(|angle| angle * f64::from(handedness));
        joint.length = joint.length.map(|length| length * scale);
        joint.break_force = joint.break_force.map(|force| force * scale);
        joint.break_torque = joint.break_torque.map(|torque| torque * scale * scale);
        self.world.insert_joint(joint).unwrap()
    }

    pub fn sample(&self, id: BodyId) -> Sample {
        let body = self.world.body(id).unwrap();
        let ReferenceFrame { scale, handedness, rotation, .. } = self.frame;
        let Position { x, y } = self.test_point(body.position());
        Sample {
            x,
            y,
            angle: (body.angle() - rotation) * f64::from(handedness),
            velocity: self.test_vector(body.velocity()),
            spin: body.spin() * handedness,
            center: self.test_point(body.center_of_mass()),
            mass: body.mass(),
            inertia: body.inertia() / (scale * scale),
            asleep: body.is_asleep(),
        }
    }

    pub fn body_mut(&mut self, id: BodyId) -> BodyMut<'_> {
        self.world.body_mut(id).unwrap()
    }

    pub fn first_shape_mut(&mut self, id: BodyId) -> ShapeMut<'_> {
        let shape = self.world.body(id).unwrap().shapes().next().unwrap();
        self.world.shape_mut(shape).unwrap()
    }

    pub fn teleport(&mut self, id: BodyId, to: [f64; 2]) {
        let to = self.world_point(to);
        self.body_mut(id).set_position(to).unwrap();
    }

    pub fn set_velocity(&mut self, id: BodyId, velocity: [f32; 2]) {
        let velocity = self.world_vector(velocity);
        self.body_mut(id).set_velocity(velocity).unwrap();
    }

    pub fn run(&mut self, steps: u32) -> &mut Self {
        crate::support::run(&mut self.world, steps);
        self
    }

    /// Takes some steps, and returns a body's state before the first and after each.
    pub fn trajectory(&mut self, id: BodyId, steps: u32) -> Vec<Sample> {
        let first = self.sample(id);
        std::iter::once(first).chain((0..steps).map(|_| self.run(1).sample(id))).collect()
    }

    /// Sums a quantity over all bodies.
    pub fn sum(&self, of: impl Fn(&Sample) -> f64) -> f64 {
        self.world.bodies().map(|body| of(&self.sample(body.id()))).sum()
    }

    /// Adds a floor whose top is y = 0.
    pub fn add_ground(&mut self, material: impl Fn(Shape) -> Shape) -> BodyId {
        self.add(fixed(0.0, -0.5, material(rect(200.0, 1.0))))
    }

    /// Adds four walls around an empty square, centred on the origin.
    pub fn add_room(&mut self, side: f32, thickness: f32, material: impl Fn(Shape) -> Shape) {
        let wall = |quarters: f32| {
            let outward = Vec2::from_angle(f64::from(quarters) * PI / 2.0) * (side + thickness) / 2.0;
            material(rect(thickness, side + 2.0 * thickness).angle(quarters * PI as f32 / 2.0).offset(outward))
        };
        self.add(Body::fixed().shapes([0.0, 1.0, 2.0, 3.0].map(wall)));
    }

    #[track_caller]
    pub fn assert_rests_at(&self, id: BodyId, height: f64, tolerance: f64) {
        assert_near("height", self.sample(id).y, height, tolerance);
        assert_near("speed", self.sample(id).velocity.length(), 0.0, 0.01);
    }
}
