//! Cranes, beams, gearboxes, cars, ragdolls and piles, for the tests of machines and of the exact solver.

use std::f32::consts::PI;

use sweep2d::{Body, BodyId, Filter, Joint, JointId, Motor, Shape, Spring, Vec2};

use super::builders::*;
use super::harness::*;

pub fn disc(radius: f32, mass: f32) -> Shape {
    ball(radius).density(mass / (PI * radius * radius))
}

pub fn slab(width: f32, height: f32, mass: f32) -> Shape {
    rect(width, height).density(mass / (width * height))
}

/// A shape that has mass and touches nothing.
pub fn intangible(shape: Shape) -> Shape {
    shape.filter(Filter::default().mask(0))
}

pub fn body_at(place: Vec2, shape: Shape) -> Body {
    body(place.x.into(), place.y.into(), shape)
}

/// Sets a joint's anchors to one point, given in the test's coordinates.
pub fn pinned_at(sim: &Sim, joint: Joint, point: impl Into<Vec2>) -> Joint {
    let point = point.into();
    let [a, b] = [joint.a, joint.b].map(|id| local_point(&sim.sample(id), point));
    joint.anchors(a, b)
}

/// A point of the test's coordinates in a body's own frame.
pub fn local_point(body: &Sample, point: Vec2) -> Vec2 {
    turned(point - Vec2::new(body.x as f32, body.y as f32), -body.angle)
}

pub fn turned(vector: impl Into<Vec2>, angle: f64) -> Vec2 {
    let (vector, unit) = (vector.into(), Vec2::from_angle(angle));
    Vec2::new(unit.x * vector.x - unit.y * vector.y, unit.y * vector.x + unit.x * vector.y)
}

/// The greatest distance between the two anchors of any joint, in metres.
pub fn widest_opening(sim: &Sim) -> f32 {
    let openings = sim.world.joints().map(|joint| (joint.anchors()[1] - joint.anchors()[0]).length());
    openings.fold(0.0, f32::max) / sim.frame.scale
}

/// A straight chain of links that touch nothing, with a load whose centre is pinned to its end.
#[derive(Clone)]
pub struct Crane {
    pub links: u16,
    pub pitch: f32,
    pub link_mass: f32,
    /// From straight down.
    pub angle: f64,
    pub load: Shape,
}

impl Crane {
    /// A tonne that hangs straight down on 5 m of chain.
    pub fn tonne() -> Self {
        Self { links: 20, pitch: 0.25, link_mass: 2.0, angle: 0.0, load: disc(0.4, 1000.0) }
    }

    pub fn length(&self) -> f64 {
        f64::from(f32::from(self.links) * self.pitch)
    }

    /// Hangs the chain from a body's origin, and returns the load.
    pub fn hang_from(&self, sim: &mut Sim, hook: BodyId) -> BodyId {
        let top = Vec2::new(sim.sample(hook).x as f32, sim.sample(hook).y as f32);
        let along = |links: f32| top + turned([0.0, -self.pitch * links], self.angle);
        let mut last = (hook, [0.0; 2]);
        for link in 0..self.links {
            let shape = intangible(slab(self.pitch / 4.0, self.pitch, self.link_mass));
            let link = sim.add(body_at(along(f32::from(link) + 0.5), shape).angle(self.angle));
            sim.add_joint(Joint::revolute(last.0, link).anchors(last.1, [0.0, self.pitch / 2.0]));
            last = (link, [0.0, -self.pitch / 2.0]);
        }
        let load = sim.add(body_at(along(self.links.into()), self.load.clone()));
        sim.add_joint(Joint::revolute(last.0, load).anchors(last.1, [0.0; 2]));
        load
    }

    /// Hangs the chain from a fixed point, and returns the load.
    pub fn add(&self, sim: &mut Sim, x: f64, y: f64) -> BodyId {
        let hook = sim.add(Body::fixed().at([x, y]));
        self.hang_from(sim, hook)
    }
}

/// Joins pieces of this length end to end, from a fixed point and at an angle to the x axis. Returns the pieces and
/// the joints, from the fixed end outwards.
pub fn add_beam(
    sim: &mut Sim,
    (root, angle): ([f32; 2], f64),
    length: f32,
    pieces: impl IntoIterator<Item = Shape>,
    join: impl Fn(BodyId, BodyId) -> Joint,
) -> (Vec<BodyId>, Vec<JointId>) {
    let mut last = (sim.add(Body::fixed().at(root).angle(angle)), [0.0; 2]);
    let add_piece = |(index, shape): (u16, Shape)| {
        let center = Vec2::from(root) + turned([length * (f32::from(index) + 0.5), 0.0], angle);
        let piece = sim.add(body_at(center, shape).angle(angle));
        let joint = sim.add_angular_joint(join(last.0, piece).anchors(last.1, [-length / 2.0, 0.0]));
        last = (piece, [length / 2.0, 0.0]);
        (piece, joint)
    };
    (0..).zip(pieces).map(add_piece).unzip()
}

/// Ten welded pieces that reach 5 m out along x. Returns the last.
pub fn add_cantilever(sim: &mut Sim, root: [f32; 2]) -> BodyId {
    add_beam(sim, (root, 0.0), 0.5, vec![slab(0.5, 0.1, 1.0); 10], Joint::weld).0[9]
}

/// A row of gears of these masses, each of which turns `ratio` times for an opposite turn of the one before. The first
/// has the motor, and the last carries a weight 1 m out along x.
pub fn add_gearbox(sim: &mut Sim, masses: &[f32], ratio: f32, motor: Motor, weight: f32) -> Vec<BodyId> {
    let frame = sim.add(Body::fixed());
    let mut gears: Vec<BodyId> = Vec::new();
    for (index, &mass) in masses.iter().enumerate() {
        let x = 3.0 * index as f32;
        let weight = (index + 1 == masses.len()).then(|| intangible(disc(0.1, weight)).offset([1.0, 0.0]));
        let gear = sim.add(body(x.into(), 0.0, intangible(disc(0.5, mass))).shapes(weight));
        let axle = Joint::revolute(frame, gear).anchors([x, 0.0], [0.0; 2]);
        if let Some(&previous) = gears.last() {
            sim.add_joint(axle);
            sim.add_joint(Joint::gear(previous, gear, ratio));
        } else {
            sim.add_angular_joint(axle.motor(motor));
        }
        gears.push(gear);
    }
    gears
}

/// A chassis on two wheels, which stand on y = 0.
#[derive(Clone, Copy)]
pub struct Car {
    pub mass: f32,
    pub wheel_mass: f32,
    pub radius: f32,
    /// Of each wheel.
    pub motor: Option<Motor>,
    /// Without one, the wheels are on hinges.
    pub suspension: Option<Spring>,
}

impl Car {
    pub const ORDINARY: Self = Self { mass: 800.0, wheel_mass: 20.0, radius: 0.4, motor: None, suspension: None };

    /// Returns the chassis, whose middle is 0.3 m above the axles, and whose top is 0.2 m above that.
    pub fn add(&self, sim: &mut Sim) -> BodyId {
        let chassis = sim.add(body(0.0, f64::from(self.radius) + 0.3, slab(3.4, 0.4, self.mass)));
        for x in [-1.2, 1.2] {
            let wheel = sim.add(body(x.into(), self.radius.into(), disc(self.radius, self.wheel_mass).friction(1.0)));
            let axle = match self.suspension {
                Some(spring) => Joint::wheel(chassis, wheel, sim.local_vector([0.0, 1.0])).spring(spring),
                None => Joint::revolute(chassis, wheel),
            };
            let axle = sim.add_linear_joint(axle.anchors([x, -0.3], [0.0; 2]));
            let motor = self.motor.map(|motor| sim.angular_motor(motor));
            sim.world.joint_mut(axle).unwrap().set_motor(motor).unwrap();
        }
        chassis
    }
}

/// Eleven capsules on limited hinges, standing with the feet at a point. `finish` completes each hinge. Returns the
/// parts, with the hips first.
pub fn add_ragdoll(sim: &mut Sim, feet: [f32; 2], finish: impl Fn(Joint) -> Joint) -> Vec<BodyId> {
    let mut parts = Vec::new();
    let mut add_part = |parent: Option<BodyId>, start: [f32; 2], end: [f32; 2], radius: f32, limit: f32| {
        let (along, start) = (Vec2::from(end) - Vec2::from(start), Vec2::from(feet) + Vec2::from(start));
        let inset = radius / along.length();
        let part = sim.add(body_at(start, Shape::capsule(along * inset, along * (1.0 - inset), radius)));
        if let Some(parent) = parent {
            sim.add_angular_joint(finish(pinned_at(sim, Joint::revolute(parent, part), start).limits(-limit, limit)));
        }
        parts.push(part);
        Some(part)
    };
    let hips = add_part(None, [0.0, 0.9], [0.0, 1.1], 0.09, 0.0);
    let chest = add_part(hips, [0.0, 1.1], [0.0, 1.42], 0.09, 0.5);
    add_part(chest, [0.0, 1.42], [0.0, 1.7], 0.08, 0.6);
    for side in [-1.0, 1.0] {
        let thigh = add_part(hips, [0.08 * side, 0.9], [0.1 * side, 0.5], 0.06, 0.8);
        add_part(thigh, [0.1 * side, 0.5], [0.1 * side, 0.05], 0.05, 1.2);
        let arm = add_part(chest, [0.16 * side, 1.38], [0.18 * side, 1.1], 0.035, 1.5);
        add_part(arm, [0.18 * side, 1.1], [0.2 * side, 0.8], 0.03, 1.2);
    }
    parts
}

/// Rows of boxes 1 m across on y = 0, centred on x = 0, each row one box shorter than the one below. Returns them from
/// the bottom up.
pub fn add_pile(sim: &mut Sim, base: u32, rows: u32, mass: f32) -> Vec<BodyId> {
    let places = (0..rows).flat_map(|row| {
        (0..base - row).map(move |column| (f64::from(column) - f64::from(base - row - 1) / 2.0, f64::from(row) + 0.5))
    });
    places.map(|(x, y)| sim.add(body(x, y, slab(1.0, 1.0, mass)))).collect()
}
