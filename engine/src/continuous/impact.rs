//! When two moving solids first meet, by conservative advancement.

use super::footing::Footing;
use crate::definition::StepParams;
use crate::geometry::{Convex, Placed, Separation, separation};
use crate::math::{Bounds, Position, Rotation, Transform, Vec2, max, min};
use crate::storage::{Bodies, Registry, ShapeRecord, Travel};

/// Advances before the search gives up and takes the time that it has reached, which is safe.
const MOST_ADVANCES: usize = 64;

/// A shape through one step, moving and turning evenly about its body's centre of mass.
#[derive(Clone, Copy)]
pub(crate) struct Sweep<'a> {
    pub solid: &'a Convex,
    /// The frame of its core, from the centre of mass.
    local: Transform,
    center: Position,
    angle: f64,
    /// Of that angle.
    rotation: Rotation,
    shift: Vec2,
    turn: f32,
}

impl<'a> Sweep<'a> {
    /// A shape of an awake body that has its travel and has not yet been moved by it.
    pub fn ahead(shape: &'a ShapeRecord, bodies: &Bodies, row: usize) -> Self {
        let Travel { linear: shift, angular: turn, .. } = bodies.travel[row];
        Self {
            solid: shape.convex(),
            local: Transform { offset: shape.local.offset - bodies.local_center[row], ..shape.local },
            center: bodies.center_of_mass(row),
            angle: bodies.pose[row].angle,
            rotation: bodies.rotation[row],
            shift,
            turn,
        }
    }

    /// A shape of a body that is not awake.
    pub fn resting(shape: &'a ShapeRecord, registry: &Registry) -> Self {
        let (pose, solid) = (registry.bodies[shape.body].pose, shape.convex());
        let (center, angle, rotation) = (pose.position, pose.angle, pose.rotation());
        Self { solid, local: shape.local, center, angle, rotation, shift: Vec2::ZERO, turn: 0.0 }
    }

    #[inline]
    pub fn at(&self, time: f32) -> Placed<'a> {
        let turn = self.turn * time;
        let rotation = if turn == 0.0 { self.rotation } else { Rotation::new(self.angle + f64::from(turn)) };
        Placed::on_body(self.solid, self.local, self.center + self.shift * time, rotation)
    }

    /// The most that turning moves its outline.
    fn swing(&self) -> f32 {
        if self.turn == 0.0 { 0.0 } else { self.turn.abs() * (self.local.offset.length() + self.solid.core_extent) }
    }

    /// The most that its outline moves against another's.
    pub fn motion(&self, other: &Self) -> f32 {
        (self.shift - other.shift).length() + self.swing() + other.swing()
    }

    /// A box around it at all times.
    pub fn bounds(&self) -> Bounds {
        // A point on an arc strays from its chord by less than this.
        let bulge = self.swing() * min(0.25 * self.turn.abs(), 1.0);
        self.at(0.0).bounds(bulge).union(&self.at(1.0).bounds(bulge))
    }
}

/// The first time after `from` at which the gap between two sweeps is within `tolerance` of `target`.
pub(crate) fn closes_to(
    a: &Sweep,
    b: &Sweep,
    target: f32,
    tolerance: f32,
    from: (f32, Separation),
) -> Option<(f32, Separation)> {
    let ((mut time, mut gap), swing) = (from, a.swing() + b.swing());
    for _ in 0..MOST_ADVANCES {
        if gap.distance <= target + tolerance {
            break;
        }
        let closing = swing - gap.normal.dot(b.shift - a.shift);
        if closing * (1.0 - time) <= gap.distance - target {
            return None;
        }
        time += (gap.distance - target) / closing;
        gap = separation(&a.at(time), &b.at(time));
    }
    Some((time, gap))
}

/// When a mover must stop for an obstacle.
pub(super) struct Impact {
    pub time: f32,
    /// From the obstacle to the mover.
    pub normal: Vec2,
    /// Whether they began within the margin, so that a contact has already had its say.
    pub had_contact: bool,
    /// Whether it is the mover's centre that has come to the obstacle.
    pub at_heart: bool,
}

/// A mover is stopped only if it would sink in deeply, so that grazing a surface or crossing a seam costs no time. It
/// is then stopped where it first touches. A bouncy one may sink less, since it would bounce from too low. One that is
/// `pressed` into something is looked at however slow it is.
pub(super) fn impact(
    [obstacle, mover]: [&Sweep; 2],
    bouncy: bool,
    pressed: bool,
    footing: impl FnOnce() -> Option<Footing>,
    params: &StepParams,
) -> Option<Impact> {
    let (motion, inner, slop) = (mover.motion(obstacle), mover.solid.min_extent, params.slop);
    let fast = motion > max(0.5 * slop, if bouncy { min(0.5 * inner, params.margin) } else { 0.5 * inner });
    if !fast {
        return pressed.then(|| heart_stop(obstacle, mover)).flatten();
    }
    let (placed, from) = (obstacle.at(0.0), mover.at(0.0));
    // Most obstacles near a path are cleared by the disc around the mover, which costs far less to test.
    let (distance, normal) = placed.distance_to(from.center);
    let approach =
        obstacle.swing() + mover.turn.abs() * mover.local.offset.length() - normal.dot(mover.shift - obstacle.shift);
    if distance - max(approach, 0.0) > mover.solid.core_extent + mover.solid.radius {
        return None;
    }
    // Its contact sees to a stout shape. A long one can swing an end through that the contact has no point on.
    let long = mover.solid.core_extent + mover.solid.radius > 2.1 * inner;
    // The disc within the mover often shows that there is a contact, again for far less.
    if !long && distance - inner < 0.5 * params.margin {
        return heart_stop(obstacle, mover);
    }
    let start = separation(&placed, &from);
    if start.distance <= params.margin {
        let depth = max(0.25 * inner, 0.5 * slop);
        let target = min(start.distance, 0.0) - depth;
        let swung = long.then(|| closes_to(obstacle, mover, target, 0.25 * depth, (0.0, start))).flatten();
        let swung = swung.map(|(time, gap)| Impact { time, normal: gap.normal, had_contact: true, at_heart: false });
        return [swung, heart_stop(obstacle, mover)].into_iter().flatten().min_by(|a, b| a.time.total_cmp(&b.time));
    }
    let (time, gap) = closes_to(obstacle, mover, 0.25 * slop, 0.25 * slop, (0.0, start))?;
    let depth = if bouncy { slop } else { max(0.25 * inner, slop) };
    let depth = min(depth, 0.5 * (inner + obstacle.solid.min_extent));
    let sinks = |depth: f32| closes_to(obstacle, mover, -depth, max(0.25 * depth, 0.01 * slop), (time, gap));
    sinks(depth)?;
    // A mover that slides round a curve, or is sunk in a floor, would otherwise be stopped at every piece of it.
    if let Some(footing) = footing().filter(|footing| footing.goes_on_to(&obstacle.at(time), &mover.at(time))) {
        sinks(min(footing.sunk + 0.25 * inner, 0.8 * inner))?;
    }
    Some(Impact { time, normal: gap.normal, had_contact: false, at_heart: false })
}

/// Keeps a mover's centre out of an obstacle, whatever crushes it, so that its contact always pushes it back.
pub(super) fn heart_stop(obstacle: &Sweep, mover: &Sweep) -> Option<Impact> {
    let (heart, mut time) = (0.15 * mover.solid.min_extent, 0.0);
    let swing = obstacle.swing() + mover.turn.abs() * mover.local.offset.length();
    for _ in 0..MOST_ADVANCES {
        let (distance, normal) = obstacle.at(time).distance_to(mover.at(time).center);
        let closing = swing - normal.dot(mover.shift - obstacle.shift);
        // A centre that was put inside is left to come out.
        if (time == 0.0 && distance <= 0.0) || closing <= 0.0 || closing * (1.0 - time) <= distance - heart {
            return None;
        }
        if distance <= 1.2 * heart {
            let rest = mover.at(1.0).center - mover.at(time).center - obstacle.shift * (1.0 - time);
            return (rest.dot(normal) < 0.0).then_some(Impact { time, normal, had_contact: true, at_heart: true });
        }
        time += (distance - heart) / closing;
    }
    None
}
