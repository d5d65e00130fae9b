//! Changes the travels of two ordinary bodies that hit, so that they end the step touching as they met.
//!
//! A *leader*, which is kinematic, far heavier, or heavier and the only one with joints, goes on and carries the other
//! body along. Other bodies share one translation for the rest of the step. It is the shortest that lies between their
//! own two, so a body that is struck at rest is not pushed into its neighbours, and bodies that fly together lose
//! little ground.

use super::deflect::{Bounce, bounce_center};
use super::fixed::{resolve_fixed_hits, sweep_against_fixed};
use super::hits::SweepHit;
use super::impact::Impact;
use super::input::ContinuousInput;
use super::pace::Pace;
use super::sweep::ShapeSweep;
use super::travel::{offset_travel, truncate_travel};
use crate::definition::Hooks;
use crate::geometry::ConvexClass;
use crate::math::{Bounds, Position, Rotation, Vec2, clamp, inverse};
use crate::storage::{Bodies, BodySet, NONE, Registry, Velocity, grow};

/// A free body leads one that it outweighs by more than this factor. Stopping costs it part of a step, which a hit on
/// so light a body would not justify. A body with joints leads any lighter one without, since a stop would strain them.
const LEADING_MASS_RATIO: f32 = 10.0;

/// A mass m at rest that a mass M strikes at a speed v leaves at (1 + e) v M / (M + m). For a restitution e of up to 1,
/// that is under this many times v.
const MAX_SPEED_GAIN: f32 = 2.0;

/// Two shapes that hit.
#[derive(Clone, Copy)]
pub(super) struct ClosingHit {
    /// The slots of the mover and of the obstacle.
    pub shapes: [u32; 2],
    pub impact: Impact,
    /// Where they meet, on the mover.
    pub point: Position,
    /// Whether the hooks have to allow the hit.
    pub has_hooks: bool,
}

/// A ball that a kinematic or jointed body has struck, and that therefore has had its impulse already.
#[derive(Clone, Copy)]
pub(crate) struct Strike {
    pub shapes: [u32; 2],
    pub point: Position,
    /// From the first shape to the second.
    pub normal: Vec2,
    pub speed: f32,
    pub impulse: f32,
}

/// What has been done to a body's travel in this step.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Change {
    None,
    Slowed,
    Carried,
    /// Carried by a kinematic body, or by a body that is itself forced.
    Forced,
}

/// What the rounds of a step have done so far.
#[derive(Default)]
pub(super) struct Meetings {
    /// By row: the last change, and whether the present round made it.
    changes: Vec<(Change, bool)>,
    /// The rows that each round has changed, one round after another.
    changed: Vec<u32>,
    /// Where the last round's rows start.
    round_start: usize,
    /// The slots of the sleeping bodies that are about to be carried or pushed.
    pub to_wake: Vec<u32>,
    pub strikes: Vec<Strike>,
}

/// Which of two shapes is on a dynamic body that leads the other by its mass, if either is.
pub(super) fn leader_by_weight(registry: &Registry, shapes: [u32; 2]) -> Option<usize> {
    let bodies = shapes.map(|shape| registry.body_of(shape));
    (0..2).find(|&side| {
        let (own, other) = (bodies[side], bodies[1 - side]);
        let ratio = if own.first_joint != NONE && other.first_joint == NONE { 1.0 } else { LEADING_MASS_RATIO };
        other.options.moves_freely() && own.mass.mass > ratio * other.mass.mass
    })
}

fn awake_rows(registry: &Registry, shapes: [u32; 2]) -> [Option<usize>; 2] {
    shapes.map(|shape| match registry.body_of(shape).set {
        BodySet::Awake(row) => Some(row as usize),
        _ => None,
    })
}

impl Meetings {
    /// Forgets the last step.
    pub fn clear(&mut self) {
        self.changed.drain(..).for_each(|row| self.changes[row as usize] = (Change::None, false));
        self.round_start = 0;
    }

    /// The rows whose travel the last round changed.
    pub fn just_changed(&self) -> &[u32] {
        &self.changed[self.round_start..]
    }

    pub fn has_changed(&self, row: usize) -> bool {
        self.change(Some(row)) != Change::None
    }

    pub fn is_forced(&self, row: usize) -> bool {
        self.change(Some(row)) == Change::Forced
    }

    fn change(&self, row: Option<usize>) -> Change {
        row.and_then(|row| self.changes.get(row)).map_or(Change::None, |&(change, _)| change)
    }

    /// The side that carries the other, if there is one. A carried body passes the push on. Only a kinematic body's push
    /// reaches one whose travel has been cut short, which any other would push back into what it met.
    fn leader(&self, registry: &Registry, bodies: &Bodies, hit: &ClosingHit) -> Option<usize> {
        let rows = awake_rows(registry, hit.shapes);
        if let Some(kinematic) = rows.iter().position(|row| row.is_some_and(|row| !bodies.is_dynamic(row))) {
            return Some(kinematic);
        }
        let by_weight = leader_by_weight(registry, hit.shapes);
        match rows.map(|row| self.change(row)) {
            // The leader reached both within the step. The one behind pushes the one in front.
            [Change::Forced, Change::Forced] | [Change::Carried, Change::Carried] => {
                let ahead = rows.iter().flatten().map(|&row| bodies.travel[row].linear.dot(hit.impact.normal));
                Some(usize::from(ahead.sum::<f32>() > 0.0))
            }
            [Change::Forced, _] => Some(0),
            [_, Change::Forced] => Some(1),
            [Change::Carried, Change::None] if by_weight != Some(1) => Some(0),
            [Change::None, Change::Carried] if by_weight != Some(0) => Some(1),
            changes => by_weight.filter(|&side| rows[side].is_some() && changes[1 - side] == Change::None),
        }
    }

    /// Lists the sleeping bodies that these hits would carry, and those that a push is about to reach.
    pub fn list_sleepers(&mut self, input: &ContinuousInput, bodies: &Bodies, hits: &[ClosingHit]) {
        let registry = input.registry;
        self.to_wake.clear();
        for hit in hits {
            let (asleep, row) = match awake_rows(registry, hit.shapes) {
                [None, Some(row)] => (hit.shapes[0], row),
                [Some(row), None] => (hit.shapes[1], row),
                _ => continue,
            };
            if self.leader(registry, bodies, hit).is_some() {
                grow(&mut self.to_wake).push(registry.shapes[asleep].body);
            }
            if hit.impact.time == 0.0 {
                self.list_sleepers_ahead(input, asleep, bodies.travel[row].linear);
            }
        }
    }

    /// Lists a sleeper that stops a body at once, and the others that it could then reach in a step.
    ///
    /// Weightless bodies that were inserted asleep have no contacts with each other, so touching wakes one layer of them
    /// in a step. A faster push would be stopped at each layer in turn, and all that is behind it would be crushed.
    fn list_sleepers_ahead(&mut self, input: &ContinuousInput, sleeper: u32, push: Vec2) {
        let registry = input.registry;
        let struck = Pace { translation: push * MAX_SPEED_GAIN, ..Pace::default() };
        let start = registry.placed_at_rest(sleeper);
        let [low, high] = start.box_corners(0.0);
        let reach = struck.swept(&Bounds { low, high }).grown(input.params.slop);
        let bounds = registry.box_space.bounds(start.center, reach.low, reach.high);
        input.resting.sleeping.overlapping(&bounds, |node, lane| {
            let shape = node.item(lane);
            let is_reached = || reach.overlaps(&registry.placed_at_rest(shape).box_seen_from(start.center));
            if shape == sleeper || (registry.may_collide(sleeper, shape) && is_reached()) {
                grow(&mut self.to_wake).push(registry.shapes[shape].body);
            }
        });
    }

    /// Responds to one round's hits, earliest first. A hit is left out if an earlier one has changed the travel of
    /// either body, since the next round sweeps that body again. `fixed_hits` is only memory to work in.
    pub fn respond(
        &mut self,
        input: &ContinuousInput,
        bodies: &mut Bodies,
        hits: &[ClosingHit],
        fixed_hits: &mut Vec<SweepHit>,
        hooks: &mut dyn Hooks,
    ) {
        if self.changes.len() < bodies.len() {
            self.changes.resize(bodies.len(), (Change::None, false));
        }
        self.round_start = self.changed.len();
        self.strikes.clear();
        for hit in hits {
            let rows = awake_rows(input.registry, hit.shapes);
            if rows.iter().flatten().any(|&row| self.changes[row].1) {
                continue;
            }
            let was_carried = match (self.leader(input.registry, bodies, hit), rows) {
                (Some(side), [Some(a), Some(b)]) => self.try_carry(input, bodies, hit, side, [a, b], fixed_hits),
                _ => false,
            };
            if !was_carried {
                self.share_translation(input, bodies, hit, rows, fixed_hits);
            }
        }
        self.changed[self.round_start..].iter().for_each(|&row| self.changes[row as usize].1 = false);
        resolve_fixed_hits(input, bodies, fixed_hits, hooks);
    }

    fn note(&mut self, row: usize, change: Change) {
        self.changes[row] = (change, true);
        grow(&mut self.changed).push(row as u32);
    }

    /// Makes the follower move with the point of the leader that it meets. A dynamic leader cannot carry it into a
    /// fixed shape or along a locked axis, and then nothing changes.
    fn try_carry(
        &mut self,
        input: &ContinuousInput,
        bodies: &mut Bodies,
        hit: &ClosingHit,
        leading_side: usize,
        rows: [usize; 2],
        fixed_hits: &mut Vec<SweepHit>,
    ) -> bool {
        let (time, sides) = (hit.impact.time, [leading_side, 1 - leading_side]);
        let ([leader_row, row], shapes) = (sides.map(|side| rows[side]), sides.map(|side| hit.shapes[side]));
        let [leader, follower] =
            sides.map(|side| ShapeSweep::awake(&input.registry.shapes[hit.shapes[side]], bodies, rows[side]));
        let normal = if leading_side == 0 { -hit.impact.normal } else { hit.impact.normal };

        // It is the follower's core that is carried round, which keeps a rounded shape at its distance. A round leader
        // turns under the follower.
        let pivot = leader.at(time).center;
        let arm = (hit.point - pivot) + normal * follower.convex.radius;
        let is_round = leader.convex.class == ConvexClass::Circle;
        let turn = if is_round { 0.0 } else { bodies.travel[leader_row].angular * (1.0 - time) };
        let offset = (leader.at(1.0).center - pivot) + (Rotation::new(turn.into()).apply(arm) - arm);

        if bodies.is_dynamic(leader_row) && bodies.flags[row].unlocked(offset) != offset {
            return false;
        }

        let before = (bodies.travel[row], bodies.velocity[row]);
        let leader_body = input.registry.body_of(shapes[0]);
        let is_driven = !bodies.is_dynamic(leader_row) || leader_body.first_joint != NONE;
        let old_fixed_hits = fixed_hits.len();
        redirect(input, bodies, row, &follower, time, offset, fixed_hits);
        if fixed_hits.len() > old_fixed_hits && bodies.is_dynamic(leader_row) {
            fixed_hits.truncate(old_fixed_hits);
            (bodies.travel[row], bodies.velocity[row]) = before;
            return false;
        }

        // A flipper may have ended its swing by the next step, when the contact would act. So a ball gets its impulse
        // now, from the flipper's mean velocity. Any other shape may land flat, and needs the contact's two points.
        let is_ball = follower.convex.class == ConvexClass::Circle;
        if is_driven && is_ball && !hit.impact.had_contact() && !hit.has_hooks && !self.has_changed(row) {
            let (travel, per_second) = (bodies.travel[leader_row], inverse(input.params.dt));
            let mean = Velocity { linear: travel.linear * per_second, angular: travel.angular * per_second };
            let center_of_mass = bodies.center_of_mass(row) + before.0.linear * time;
            let center = follower.at(time).center;
            let at = [(row, center - center_of_mass), (leader_row, center - leader.center_of_mass_at(time))];
            let Bounce { speed, impulse } = bounce_center(input, bodies, shapes, normal, at[0], Some((at[1], mean)));
            grow(&mut self.strikes).push(Strike { shapes, point: hit.point, normal, speed, impulse });
        }
        let is_forced = !bodies.is_dynamic(leader_row) || self.is_forced(leader_row);
        self.note(row, if is_forced { Change::Forced } else { Change::Carried });
        true
    }

    fn share_translation(
        &mut self,
        input: &ContinuousInput,
        bodies: &mut Bodies,
        hit: &ClosingHit,
        rows: [Option<usize>; 2],
        fixed_hits: &mut Vec<SweepHit>,
    ) {
        let time = hit.impact.time;
        let [a, b] = rows.map(|row| row.map_or(Vec2::ZERO, |row| bodies.travel[row].linear));
        let along = clamp(a.dot(a - b) * inverse((a - b).dot(a - b)), 0.0, 1.0);
        let flags = rows.into_iter().flatten().map(|row| bodies.flags[row]);
        let shared = flags.fold(a * (1.0 - along) + b * along, |shared, flags| flags.unlocked(shared));
        for (row, shape) in rows.into_iter().zip(hit.shapes) {
            let Some(row) = row.filter(|&row| bodies.is_dynamic(row)) else { continue };
            let sweep = ShapeSweep::awake(&input.registry.shapes[shape], bodies, row);
            if sweep.translation != shared || sweep.rotation_bound() > 0.0 {
                redirect(input, bodies, row, &sweep, time, shared * (1.0 - time), fixed_hits);
                self.note(row, Change::Slowed);
            }
        }
    }
}

/// Replaces the part of a body's travel after `time` by a translation, and adds the new path's hits with fixed shapes.
/// A ball goes on turning, since that does not move its outline.
fn redirect(
    input: &ContinuousInput,
    bodies: &mut Bodies,
    row: usize,
    sweep: &ShapeSweep,
    time: f32,
    translation: Vec2,
    fixed_hits: &mut Vec<SweepHit>,
) {
    let angular = bodies.travel[row].angular;
    truncate_travel(bodies, row, time, input.params);
    if sweep.rotation_bound() == 0.0 {
        bodies.travel[row].angular = angular;
    }
    if translation != Vec2::ZERO {
        offset_travel(bodies, row, translation, input.params);
        sweep_against_fixed(input, bodies, row, fixed_hits);
    }
}
