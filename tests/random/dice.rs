//! Random definitions, of which a few are bad on purpose.

use sweep2d::{
    Body, BodyId, BodyKind, Filter, Fluid, Geometry, Joint, JointKind, Mixing, Motor, Pose, Position, Settings, Shape,
    Spring, Vec2,
};

pub struct Dice {
    rng: fastrand::Rng,
    /// Half the width of the room.
    pub span: f32,
}

impl Dice {
    pub fn new(seed: u64, span: f32) -> Self {
        Self { rng: fastrand::Rng::with_seed(seed), span }
    }

    pub fn below(&mut self, count: usize) -> usize {
        self.rng.u32(..count as u32) as usize
    }

    pub fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Copy>(&mut self, items: &[T]) -> T {
        items[self.below(items.len())]
    }

    /// A number in a range, or now and then one that no call should take.
    pub fn number(&mut self, low: f32, high: f32) -> f32 {
        if self.one_in(500) {
            return self.pick(&[f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -1e30]);
        }
        low + (high - low) * self.rng.f32()
    }

    pub fn vector(&mut self, size: f32) -> Vec2 {
        Vec2::new(self.number(-size, size), self.number(-size, size))
    }

    pub fn maybe<T>(&mut self, one_in: usize, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.one_in(one_in).then(|| make(self))
    }

    /// Often on a grid, so that shapes lie flush or coincide.
    pub fn place(&mut self) -> Position {
        let [x, y] = [self.number(-self.span, self.span), self.number(0.0, 3.0)].map(f64::from);
        if self.one_in(3) { Position::new(x.floor(), y.floor() + 0.5) } else { Position::new(x, y) }
    }

    pub fn pose(&mut self) -> Pose {
        Pose::new(self.place(), self.maybe(2, |dice| dice.number(-7.0, 7.0)).unwrap_or(0.0).into())
    }

    pub fn kind(&mut self) -> BodyKind {
        [BodyKind::Static, BodyKind::Kinematic].get(self.below(7)).copied().unwrap_or(BodyKind::Dynamic)
    }

    pub fn filter(&mut self) -> Filter {
        Filter::default()
            .category(self.pick(&[1, 2, 3]))
            .mask(self.pick(&[0, 1, 2, 3]))
            .group(self.pick(&[0, 0, 1, -1]))
    }

    pub fn geometry(&mut self) -> Geometry {
        let radius = self.pick(&[0.0, 0.0, 0.1]);
        let shape = match self.below(8) {
            0 | 1 => Shape::circle(self.number(0.1, 0.6)),
            2 => Shape::capsule(self.vector(0.6), self.vector(0.6), self.number(0.05, 0.3)),
            3 => Shape::new(Geometry::Segment {
                points: [self.vector(1.5), self.vector(1.5)],
                one_sided: self.one_in(2),
            }),
            4 => Shape::rounded_polygon((0..self.pick(&[3, 6, 40])).map(|_| self.vector(0.6)), radius),
            5 => Shape::rounded_rectangle(self.number(0.1, 3.0), self.number(0.1, 1.0), radius),
            _ => Shape::rectangle(1.0, 1.0),
        };
        shape.geometry
    }

    pub fn shape(&mut self) -> Shape {
        let mut shape = Shape::new(self.geometry()).events(!self.one_in(3)).hooks(self.one_in(8));
        (shape.sensor, shape.enabled) = (self.one_in(8), !self.one_in(20));
        match self.below(16) {
            0..3 => shape.offset(self.vector(1.0)).angle(self.number(-4.0, 4.0)),
            3 | 4 => shape.filter(self.filter()),
            5 => shape.restitution(self.number(0.0, 1.0)).friction(self.number(0.0, 1.0)),
            6 => shape.one_way([0.0, 1.0]),
            7 => shape.surface_speed(self.pick(&[0.0, 1.0])).rolling_resistance(self.number(0.0, 0.3)),
            8 => shape.density(self.pick(&[0.0, 0.1, 20.0])),
            9 if shape.sensor => shape.fluid(Fluid::new(self.number(0.0, 3.0)).flow(self.vector(1.0))),
            _ => shape,
        }
    }

    pub fn body(&mut self) -> Body {
        let (pose, shapes) = (self.pose(), self.pick(&[0, 1, 1, 1, 1, 1, 2, 3]));
        let mut body =
            Body::new(self.kind()).at(pose.position).angle(pose.angle).shapes((0..shapes).map(|_| self.shape()));
        body.key = self.maybe(2, |dice| dice.below(60) as u64);
        (body.asleep, body.enabled, body.frozen) = (self.one_in(4), !self.one_in(20), self.one_in(20));
        match self.below(12) {
            0 | 1 => body.velocity(self.vector(3.0)).spin(self.number(-3.0, 3.0)),
            2 => body.velocity(self.vector(100.0)).bullet(self.one_in(2)),
            3 => body.lock_rotation(true).can_sleep(self.one_in(2)),
            4 => body.mass(self.number(0.1, 10.0)).center_of_mass(self.vector(0.3)),
            _ => body,
        }
    }

    pub fn motor(&mut self) -> Motor {
        Motor::new(self.pick(&[0.0, 0.0, 2.0, -1.0]), self.number(0.0, 50.0))
    }

    pub fn spring(&mut self) -> Spring {
        Spring::new(self.number(0.0, 10.0), self.number(0.0, 2.0))
    }

    pub fn joint(&mut self, a: BodyId, b: BodyId) -> Joint {
        let mut joint = match self.below(9) {
            0 => Joint::revolute(a, b),
            1 => Joint::prismatic(a, b, self.vector(1.0)),
            2 => Joint::wheel(a, b, self.vector(1.0)),
            3 => Joint::distance(a, b),
            4 => Joint::rope(a, b, self.number(0.0, 8.0)),
            5 => Joint::weld(a, b),
            6 => Joint::drive(a, b, self.number(0.0, 50.0), self.number(0.0, 50.0)),
            7 => Joint::gear(a, b, self.pick(&[-2.0, 0.5, 1.0])),
            _ => Joint::pulley(a, b, self.place(), self.place(), self.number(0.5, 2.0)),
        };
        (joint.anchor_a, joint.anchor_b, joint.collide) = (self.vector(0.5), self.vector(0.5), self.one_in(3));
        joint.key = self.maybe(2, |dice| dice.below(30) as u64);
        joint.break_force = self.maybe(3, |dice| dice.number(0.0, 200.0));
        match self.below(8) {
            0 => joint.limits(self.number(0.0, 1.0), self.number(0.9, 3.0)),
            1 => joint.motor(self.motor()),
            2 if !matches!(joint.kind, JointKind::Pulley { .. }) => joint.spring(self.spring()),
            _ => joint,
        }
    }

    /// Most of them make bodies sleep at once and on the move, so that sleeping and waking are common.
    pub fn settings(&mut self) -> Settings {
        let drowsy = Settings::default().sleep_time(self.pick(&[0.0, 0.02, 0.05])).sleep_speed(2.0);
        let settings = if self.one_in(4) { Settings::default() } else { drowsy };
        match self.below(12) {
            0 => settings.sleep(false),
            1 => settings.substeps(self.pick(&[0, 1, 2, 7])),
            2 | 3 => settings.contact_margin(self.pick(&[0.005, 0.1])),
            4 => settings.continuous(false).friction_mixing(Mixing::Min),
            5 => settings.dt(self.pick(&[1.0 / 30.0, 1.0 / 240.0])),
            6 | 7 => settings.gravity([0.0, 0.0]),
            _ => settings,
        }
    }
}
