//! Runs one experiment in several frames. A test speaks metres with y up, and the lab converts both ways.

use std::f64::consts::PI;

use sweep2d::*;

pub use crate::support::assert_near;

/// Where and how an experiment is set up.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub scale: f32,
    /// 1, or -1 for y down.
    pub hand: f32,
    pub turn: f64,
    pub origin: [f64; 2],
}

pub const PLAIN: Frame = Frame { scale: 1.0, hand: 1.0, turn: 0.0, origin: [0.0; 2] };
pub const PIXELS: Frame = Frame { scale: 32.0, hand: -1.0, ..PLAIN };
pub const FAR: Frame = Frame { origin: [1e5, -1e5], ..PLAIN };
pub const TILTED: Frame = Frame { turn: 2.0, ..PLAIN };

/// Runs an experiment in metres, in pixels with y down, 140 km away, and with everything turned.
pub fn everywhere(experiment: impl Fn(&mut Lab)) {
    for frame in [PLAIN, PIXELS, FAR, TILTED] {
        println!("in {frame:?}");
        experiment(&mut Lab::new(frame));
    }
}

/// A body as the test sees it.
#[derive(Clone, Copy, Debug)]
pub struct Seen {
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

impl Seen {
    pub fn kinetic(&self) -> f64 {
        f64::from(self.mass * self.velocity.dot(self.velocity) + self.inertia * self.spin * self.spin) / 2.0
    }

    pub fn energy(&self) -> f64 {
        self.kinetic() + 10.0 * f64::from(self.mass) * self.center.y
    }

    pub fn from(&self, x: f64, y: f64) -> f64 {
        (self.x - x).hypot(self.y - y)
    }
}

pub struct Lab {
    pub world: World,
    pub frame: Frame,
}

impl Lab {
    pub fn new(frame: Frame) -> Self {
        let mut lab =
            Self { world: World::with_settings(Settings::default().length_unit(frame.scale)).unwrap(), frame };
        lab.gravity(0.0, -10.0);
        lab
    }

    pub fn gravity(&mut self, x: f32, y: f32) -> &mut Self {
        self.world.set_gravity(self.vector([x, y])).unwrap();
        self
    }

    pub fn in_space(&mut self) -> &mut Self {
        self.gravity(0.0, 0.0)
    }

    pub fn sleepless(&mut self) -> &mut Self {
        self.world.set_settings(self.world.settings().sleep(false)).unwrap();
        self
    }

    fn local(&self, v: Vec2) -> Vec2 {
        Vec2::new(v.x, v.y * self.frame.hand) * self.frame.scale
    }

    pub fn vector(&self, v: impl Into<Vec2>) -> Vec2 {
        let v = v.into();
        self.place([v.x.into(), v.y.into()]) - Position::from(self.frame.origin)
    }

    pub fn place(&self, [x, y]: [f64; 2]) -> Position {
        let Frame { scale, hand, turn, origin } = self.frame;
        let (x, y) = (x * f64::from(scale), y * f64::from(scale * hand));
        Position::new(origin[0] + x * turn.cos() - y * turn.sin(), origin[1] + x * turn.sin() + y * turn.cos())
    }

    fn unplace(&self, at: Position) -> Position {
        let Frame { scale, hand, turn, origin } = self.frame;
        let (x, y) = ((at.x - origin[0]) / f64::from(scale), (at.y - origin[1]) / f64::from(scale));
        Position::new(x * turn.cos() + y * turn.sin(), (y * turn.cos() - x * turn.sin()) * f64::from(hand))
    }

    pub fn unvector(&self, v: Vec2) -> Vec2 {
        self.unplace(Position::from(self.frame.origin) + v).to_vec2()
    }

    pub fn shape(&self, mut shape: Shape) -> Shape {
        let Frame { scale, hand, .. } = self.frame;
        (shape.density, shape.surface_speed) = (shape.density / (scale * scale), shape.surface_speed * scale);
        if hand < 0.0 { shape.mirrored().scaled(-scale) } else { shape.scaled(scale) }
    }

    pub fn add(&mut self, mut body: Body) -> BodyId {
        body.position = self.place(body.position.into());
        body.angle = self.frame.turn + body.angle * f64::from(self.frame.hand);
        (body.velocity, body.spin) = (self.vector(body.velocity), body.spin * self.frame.hand);
        body.shapes = body.shapes.iter().map(|shape| self.shape(shape.clone())).collect();
        self.world.insert(body).unwrap()
    }

    pub fn join(&mut self, mut joint: Joint) -> JointId {
        let Frame { scale, hand, .. } = self.frame;
        let turns = matches!(joint.kind, JointKind::Revolute | JointKind::Weld | JointKind::Motor { .. });
        let main = if turns { hand } else { scale };
        let spins = turns || matches!(joint.kind, JointKind::Wheel { .. });
        (joint.anchor_a, joint.anchor_b) = (self.local(joint.anchor_a), self.local(joint.anchor_b));
        joint.limits = joint.limits.map(|[a, b]| if main < 0.0 { [-b, -a] } else { [a * main, b * main] });
        joint.spring = joint.spring.map(|spring| spring.target(spring.target * main));
        joint.motor = joint.motor.map(|motor| match spins {
            true => Motor::new(motor.speed * hand, motor.max * scale * scale),
            false => Motor::new(motor.speed * scale, motor.max * scale),
        });
        joint.angle = joint.angle.map(|angle| angle * f64::from(hand));
        [joint.length, joint.break_force] = [joint.length, joint.break_force].map(|n| n.map(|n| n * scale));
        joint.break_torque = joint.break_torque.map(|torque| torque * scale * scale);
        match &mut joint.kind {
            JointKind::Prismatic { axis } | JointKind::Wheel { axis } => *axis = self.local(*axis),
            JointKind::Pulley { ground_a, ground_b, .. } => {
                (*ground_a, *ground_b) = (self.place((*ground_a).into()), self.place((*ground_b).into()));
            }
            JointKind::Motor { velocity, spin, max_force, max_torque } => {
                (*velocity, *spin) = (self.vector(*velocity), *spin * hand);
                (*max_force, *max_torque) = (*max_force * scale, *max_torque * scale * scale);
            }
            _ => {}
        }
        self.world.insert_joint(joint).unwrap()
    }

    pub fn see(&self, id: BodyId) -> Seen {
        let (body, Frame { scale, hand, turn, .. }) = (self.world.body(id).unwrap(), self.frame);
        let Position { x, y } = self.unplace(body.position());
        Seen {
            x,
            y,
            angle: (body.angle() - turn) * f64::from(hand),
            velocity: self.unvector(body.velocity()),
            spin: body.spin() * hand,
            center: self.unplace(body.center_of_mass()),
            mass: body.mass(),
            inertia: body.inertia() / (scale * scale),
            asleep: body.is_asleep(),
        }
    }

    pub fn edit(&mut self, id: BodyId) -> BodyMut<'_> {
        self.world.body_mut(id).unwrap()
    }

    pub fn first_shape(&mut self, id: BodyId) -> ShapeMut<'_> {
        let shape = self.world.body(id).unwrap().shapes().next().unwrap();
        self.world.shape_mut(shape).unwrap()
    }

    pub fn teleport(&mut self, id: BodyId, to: [f64; 2]) {
        let to = self.place(to);
        self.edit(id).set_position(to).unwrap();
    }

    pub fn throw(&mut self, id: BodyId, velocity: [f32; 2]) {
        let velocity = self.vector(velocity);
        self.edit(id).set_velocity(velocity).unwrap();
    }

    pub fn run(&mut self, steps: u32) -> &mut Self {
        crate::support::run(&mut self.world, steps);
        self
    }

    /// A body now and after each of some steps.
    pub fn track(&mut self, id: BodyId, steps: u32) -> Vec<Seen> {
        let first = self.see(id);
        std::iter::once(first).chain((0..steps).map(|_| self.run(1).see(id))).collect()
    }

    pub fn sum(&self, of: impl Fn(&Seen) -> f64) -> f64 {
        self.world.bodies().map(|body| of(&self.see(body.id()))).sum()
    }

    /// A floor whose top is y = 0.
    pub fn ground(&mut self, material: impl Fn(Shape) -> Shape) -> BodyId {
        self.add(fixed(0.0, -0.5, material(rect(200.0, 1.0))))
    }

    /// Four walls around a clear square, centred on the origin.
    pub fn room(&mut self, side: f32, thickness: f32, material: impl Fn(Shape) -> Shape) {
        let wall = |turn: f32| {
            let outward = Vec2::from_angle(f64::from(turn) * PI / 2.0) * (side + thickness) / 2.0;
            material(rect(thickness, side + 2.0 * thickness).angle(turn * PI as f32 / 2.0).offset(outward))
        };
        self.add(Body::fixed().shapes([0.0, 1.0, 2.0, 3.0].map(wall)));
    }

    #[track_caller]
    pub fn rests_at(&self, id: BodyId, height: f64, within: f64) {
        assert_near("height", self.see(id).y, height, within);
        assert_near("speed", self.see(id).velocity.length(), 0.0, 0.01);
    }
}

pub fn rect(width: f32, height: f32) -> Shape {
    Shape::rectangle(width, height)
}

pub fn ball(radius: f32) -> Shape {
    Shape::circle(radius)
}

/// A regular polygon with a flat bottom.
pub fn regular(corners: u32, radius: f32) -> Shape {
    let angle = |corner: u32| (f64::from(2 * corner + 1) / f64::from(corners) - 0.5) * PI;
    Shape::polygon((0..corners).map(|corner| Vec2::from_angle(angle(corner)) * radius))
}

/// One of every kind of solid shape, each about `size` across.
pub fn assortment(size: f32) -> [Shape; 6] {
    [
        rect(size, 0.7 * size),
        ball(0.5 * size),
        Shape::capsule([-0.3 * size, 0.0], [0.3 * size, 0.0], 0.2 * size),
        regular(5, 0.5 * size),
        Shape::rounded_rectangle(0.5 * size, 0.5 * size, 0.1 * size),
        regular(14, 0.5 * size),
    ]
}

pub fn body(x: f64, y: f64, shape: Shape) -> Body {
    Body::dynamic().at([x, y]).shape(shape)
}

pub fn fixed(x: f64, y: f64, shape: Shape) -> Body {
    Body::fixed().at([x, y]).shape(shape)
}

pub fn plain(shape: Shape) -> Shape {
    shape
}

pub fn slick(shape: Shape) -> Shape {
    shape.friction(0.0)
}

pub fn elastic(shape: Shape) -> Shape {
    shape.friction(0.0).restitution(1.0)
}

/// Seeded numbers between minus and plus a size.
pub fn random(seed: u32) -> impl FnMut(f32) -> f32 {
    let mut source = sweep2d_scenes::build::Random::new(seed);
    move |size| source.uniform(-f64::from(size), f64::from(size)) as f32
}
