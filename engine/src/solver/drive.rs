//! The spring, motor and limits that act on one coordinate of a joint.

use std::f32::consts::TAU;

use bytemuck::Zeroable;

use super::{BIASED, Constants, Pass, Soft};
use crate::simd::{Lanes, Wide};
use crate::storage::JointFlags;

/// A spring or a lock, as each of the two solving passes sees it.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Springs([[Wide; 2]; 2]);

impl Springs {
    /// Where `hertz` is negative it is a lock, which closes its error as `lock` does and is rigid when relaxing.
    #[inline(always)]
    pub fn new<L: Lanes>(hertz: L, damping: L, lock: Soft, h: f32) -> Self {
        let (one, locked) = (L::splat(1.0), hertz.lt(L::zero()));
        let turn = L::splat(TAU * h) * hertz;
        // Looking a substep ahead keeps a stiff spring stable, but drains a slow one, so slow ones barely do.
        let ahead = (L::splat(4.0) * turn * turn).min(one);
        let drag = turn * (L::splat(2.0) * damping + ahead * turn);
        let (scale, gain) = (drag / (one + drag), turn * turn / (L::splat(h) * (one + drag)));
        let biased =
            [locked.select(L::splat(lock.scale), scale).wide(), locked.select(L::splat(lock.gain), gain).wide()];
        Self([biased, [locked.select(one, scale).wide(), gain.unless(locked).wide()]])
    }

    #[inline(always)]
    pub fn get<L: Lanes, const PASS: Pass>(&self) -> Soft<L> {
        let [scale, gain] = &self.0[usize::from(PASS != BIASED)];
        Soft { scale: scale.get(), gain: gain.get() }
    }
}

impl<L: Lanes> Soft<L> {
    /// How joints hold in a pass.
    #[inline(always)]
    pub fn of_joints<const PASS: Pass>(constants: &Constants) -> Self {
        let soft = if PASS == BIASED { constants.joint } else { Soft::RIGID };
        Self { scale: L::splat(soft.scale), gain: L::splat(soft.gain) }
    }

    /// The new impulse.
    #[inline(always)]
    pub fn solve(self, impulse: L, mass: L, speed: L, error: L) -> L {
        self.scale * impulse - mass * (self.scale * speed + self.gain * error)
    }
}

/// The main coordinate of eight joints.
#[derive(Clone, Copy, Zeroable)]
pub(super) struct Drive {
    /// Its value when the substep began.
    position: Wide,
    /// The angle between the bodies when the step began, less the joint's own.
    pub first_angle: Wide,
    /// Of spring, motor, low limit and high limit.
    pub impulses: [Wide; 4],
    pub springs: Springs,
    target: Wide,
    most_spring: Wide,
    speed: Wide,
    most_motor: Wide,
    limits: [Wide; 2],
    /// The greatest squared impulse, and the greatest angular one, of a substep so far.
    pub peaks: [Wide; 2],
}

impl Drive {
    /// From the `spring` and `drive` rows of the joints' parameters, and their forces.
    #[inline(always)]
    pub fn new<L: Lanes>(spring: [L; 4], drive: [L; 4], forces: [L; 4], first_angle: Wide, lock: Soft, h: f32) -> Self {
        let ([hertz, damping, target, most_spring], [speed, most_motor, low, high]) = (spring, drive);
        let step = L::splat(h);
        Self {
            position: Wide::default(),
            first_angle,
            impulses: [
                (forces[0] * step).wide(),
                (forces[1] * step).wide(),
                (forces[2] * step).wide(),
                (forces[3] * step).wide(),
            ],
            springs: Springs::new(hertz, damping, lock, h),
            target: target.wide(),
            most_spring: (most_spring * step).wide(),
            speed: speed.wide(),
            most_motor: (most_motor * step).wide(),
            limits: [low.wide(), high.wide()],
            peaks: [Wide::default(); 2],
        }
    }

    /// All its impulses together.
    #[inline(always)]
    pub fn impulse<L: Lanes>(&self) -> L {
        let [spring, motor, low, high] = &self.impulses;
        (spring.get::<L>() + motor.get()) + (low.get::<L>() - high.get())
    }

    /// Solves the parts that `flags` name, for a coordinate at `position` that moves at `speed` and gains `response` of
    /// speed from a unit impulse. Returns the impulse to add.
    #[inline(always)]
    pub fn solve<L: Lanes, const PASS: Pass>(
        &mut self,
        flags: JointFlags,
        constants: &Constants,
        position: L,
        mut speed: L,
        response: L,
    ) -> L {
        let (zero, mass, mut added) = (L::zero(), response.inverse(), L::zero());
        // The spring sees where the substep began in both passes. Seeing the move as well would damp it.
        if PASS == BIASED {
            self.position = position.wide();
        }
        let error = self.position.get::<L>() - self.target.get();
        if flags.contains(JointFlags::SPRING) {
            let (old, most) = (self.impulses[0].get::<L>(), self.most_spring.get::<L>());
            let new = self.springs.get::<L, PASS>().solve(old, mass, speed, error).clamp(-most, most);
            (self.impulses[0], speed, added) = (new.wide(), speed + response * (new - old), new - old);
        }
        if flags.contains(JointFlags::MOTOR) {
            let (old, most) = (self.impulses[1].get::<L>(), self.most_motor.get::<L>());
            let new = (old - mass * (speed - self.speed.get())).clamp(-most, most);
            (self.impulses[1], speed, added) = (new.wide(), speed + response * (new - old), added + (new - old));
        }
        if flags.contains(JointFlags::LIMITS) {
            let held = Soft::<L>::of_joints::<PASS>(constants);
            for (side, sign) in [(0, L::splat(1.0)), (1, L::splat(-1.0))] {
                let (old, room) = (self.impulses[2 + side].get::<L>(), sign * (position - self.limits[side].get()));
                let free = room.gt(zero);
                let soft = Soft {
                    scale: free.select(L::splat(1.0), held.scale),
                    gain: free.select(L::splat(constants.per_h), held.gain),
                };
                let new = soft.solve(old, mass, sign * speed, room).max(zero);
                let change = sign * (new - old);
                (self.impulses[2 + side], speed, added) = (new.wide(), speed + response * change, added + change);
            }
        }
        added
    }

    #[inline(always)]
    pub fn note_peaks<L: Lanes>(&mut self, squared: L, angular: L) {
        self.peaks = [squared.max(self.peaks[0].get()).wide(), angular.abs().max(self.peaks[1].get()).wide()];
    }
}
