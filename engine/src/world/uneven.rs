//! Steps that are longer or shorter than the world's own.

use std::time::Duration;

use super::World;
use super::events::Events;
use super::state::State;
use super::stats::{Stats, Stopwatch};
use super::step::Scratch;
use crate::definition::limits::MAX_STEP_PIECES;
use crate::definition::{Hooks, Result, StepParams, check};
use crate::math::{Pose, Position, Vec2};
use crate::simd::Path;

impl World {
    /// Moves the world on by any length of time. **This gives up repeatability**: the result depends on the lengths,
    /// so lengths that follow the frame rate differ on every run. Prefer a [`Clock`](crate::Clock).
    ///
    /// A length of zero changes nothing, not even the events. One above [`dt`](field@crate::Settings::dt) is cut into
    /// equal pieces that count as one step, with forces held and events gathered. A pair can then both begin and end
    /// in either order, so count its begins against its ends.
    ///
    /// # Errors
    /// If it is longer than [`MAX_STEP_PIECES`] times `dt`.
    pub fn step_by(&mut self, length: Duration) -> Result<()> {
        self.step_by_with(length, &mut ())
    }

    /// Does as [`step_by`](Self::step_by), with hooks as in [`step_with`](Self::step_with).
    ///
    /// # Errors
    /// Those of [`step_by`](Self::step_by).
    pub fn step_by_with(&mut self, length: Duration, hooks: &mut dyn Hooks) -> Result<()> {
        if !length.is_zero() {
            self.check_step_length(length.as_secs_f64())?;
            self.take_step(length.as_secs_f64(), hooks);
        }
        Ok(())
    }

    pub(crate) fn check_step_length(&self, seconds: f64) -> Result<()> {
        check::range("the length of a step in seconds", seconds, 1e-9, f64::from(MAX_STEP_PIECES) * self.settings().dt)
    }
}

impl State {
    /// The slot, and the force x and y and torque, of each body that has any for the next step.
    pub fn loads(&self) -> impl Iterator<Item = (u32, [f32; 3])> {
        let bodies = &self.awake.bodies;
        let all = bodies.live_rows().map(|row| (bodies.slot[row], bodies.load[row]));
        all.map(|(slot, [x, y, torque, _])| (slot, [x, y, torque])).filter(|(_, load)| *load != [0.0; 3])
    }

    /// Moves the world on by `dt` seconds, in pieces no longer than its own step.
    pub(super) fn step_in_pieces(
        &mut self,
        dt: f64,
        path: Path,
        scratch: &mut Scratch,
        hooks: &mut dyn Hooks,
        mut watch: Stopwatch,
    ) -> Stats {
        // With a little room, since a `Duration` is rounded to nanoseconds.
        let pieces = ((dt / self.settings.dt - 1e-6) as u32).saturating_add(1);
        if pieces == 1 {
            return self.step(dt, path, scratch, hooks, watch);
        }
        let (loads, targets, count): (Vec<_>, _, _) =
            (self.loads().collect(), self.pending.targets.clone(), self.steps);
        let (mut events, mut stats) = (Events::default(), Stats::default());
        for left in (1..=pieces).rev() {
            for &(body, load) in &loads {
                self.wake(body);
                if let Some(row) = self.row(body) {
                    self.awake.bodies.load[row][..3].copy_from_slice(&load);
                }
            }
            let waypoints =
                targets.iter().map(|&(key, body, end)| (key, body, next(self.motion(body).pose, end, left)));
            self.pending.targets = waypoints.collect();
            stats = self.step(dt / f64::from(pieces), path, scratch, hooks, watch).after(&stats);
            watch.lap();
            events.extend(&self.events);
        }
        events.sort();
        events.warnings.dedup();
        (self.events, self.steps) = (events, count + 1);
        stats
    }

    /// Runs the solver so that a short step changes the remembered forces only by its share of a whole one. Stopping a
    /// body in a short time takes a great force, and the next step must not start by applying it for a long time.
    pub(super) fn tempering_forces(&mut self, params: &StepParams, solve: impl FnOnce(&mut Self)) {
        let share = params.dt / self.settings.dt as f32;
        if share >= 1.0 {
            return solve(self);
        }
        let contacts: Vec<_> = self.awake.contacts.manifold.iter().map(|manifold| manifold.forces).collect();
        let joints = self.awake.joints.forces.clone();
        solve(self);
        let temper = |new: &mut [f32], old: &[f32]| {
            new.iter_mut().zip(old).for_each(|(new, old)| *new = old + (*new - old) * share);
        };
        for (new, old) in self.awake.contacts.manifold.iter_mut().zip(&contacts) {
            temper(&mut new.forces, old);
        }
        for (new, old) in self.awake.joints.forces.iter_mut().zip(&joints) {
            // The peaks of the last step are not state, so those of this one are tempered with the last reaction.
            let ([across, along, ..], [x, y, torque, _]) = (old.hold, old.reaction);
            temper(
                &mut new.hold,
                &[
                    across,
                    along,
                    Vec2::new(x, y).normalized().map_or(0.0, |unit| unit.dot(Vec2::new(x, y))),
                    torque.abs(),
                ],
            );
            temper(&mut new.reaction, &old.reaction);
            temper(&mut new.drive, &old.drive);
        }
    }
}

/// The first of `left` equal moves from one pose to another.
fn next(from: Pose, to: Pose, left: u32) -> Pose {
    let part = |from: f64, to: f64| if left == 1 { to } else { from + (to - from) / f64::from(left) };
    let position = Position::new(part(from.position.x, to.position.x), part(from.position.y, to.position.y));
    Pose { position, angle: part(from.angle, to.angle) }
}
