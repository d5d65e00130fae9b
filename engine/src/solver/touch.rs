//! The contact constraint.
//!
//! With n the normal, t = (n.y, -n.x), and r a point's arm from a centre of mass:
//!
//! ```text
//! parting speed = (vB - vA) . n + wB (rB x n) - wA (rA x n)      impulse >= 0
//! sliding speed = (vB - vA) . t - wB (rB . n) + wA (rA . n)      |impulse| <= friction * normal impulses
//! gap           = first gap + the same sum over the travels
//! ```

use std::ops::Range;

use super::bodies::{Motion, Rows, responses};
use super::bounce::LIVELY;
use super::contacts::{ContactBatch, ContactExtras};
use super::group::Job;
use super::{BIASED, Constants, Pass, RELAX, WARM};
use crate::simd::{Lanes, Pack, Twin, Vector};
use crate::storage::ContactFlags;

/// How many times stiffer a face is against tilting than its two points' springs make it. A column buckles at a height
/// that goes with the cube root of this, and with much more it would never stop swaying.
const TILT_STIFFNESS: f32 = 2.0;

/// That is only for bodies within this ratio of masses. It would keep a heavy body rocking on a light one.
const ALIKE: f32 = 4.0;

/// A point that is parting sheds this much more of its load than would stop it. After an impact, the warm start repeats
/// the blow. One pass takes it back from a lone contact, but only a part of it from a chain, which would fly apart as if
/// it were elastic. This is successive over-relaxation, on the way down only, and is stable below 1.
const OVER_RELEASE: f32 = 0.8;

/// That starts this far above the speed of being pushed out, in metres a second, so that it leaves a resting pile alone.
const RELEASE_SPEED: f32 = 0.05;

/// This share of the speed at which two bodies pass is added to the cap on pushing them apart. One that slides round a
/// curve sinks into it at every step, by more the faster it goes.
const SKIM: f32 = 0.15;

/// The speeds of some contacts while impulses are applied to them.
pub(super) struct Speeds<L> {
    motion: [Motion<L>; 2],
    pub mass: [L; 2],
    pub inertia: [L; 2],
    normal: Vector<L>,
    /// The linear part of the parting speed.
    parting: L,
    /// How fast the centres pass each other across the normal.
    passing: L,
    /// The normal and friction impulses so far.
    pushed: L,
    rubbed: L,
}

impl<L: Pack> Speeds<L> {
    #[inline(always)]
    pub fn gather(rows: &Rows, batches: &[ContactBatch]) -> Self {
        let (motion, normal) = (Rows::read::<L>(&rows.velocity, batches), Vector::read(batches, |batch| &batch.normal));
        let ((mass, inertia), zero) = (responses(batches), L::zero());
        let relative = motion[1].linear - motion[0].linear;
        let (parting, passing) = (relative.dot(normal), relative.cross(normal).abs());
        Self { motion, mass, inertia, normal, parting, passing, pushed: zero, rubbed: zero }
    }

    /// At a point with this r x n for A and for B, before any impulse.
    #[inline(always)]
    pub fn parting(&self, cross: [L; 2]) -> L {
        self.parting + (self.motion[1].angular * cross[1] - self.motion[0].angular * cross[0])
    }

    #[inline(always)]
    pub fn push(&mut self, cross: [L; 2], impulse: L) {
        self.pushed = self.pushed + impulse;
        self.twist(cross, impulse);
    }

    #[inline(always)]
    pub fn sliding(&self, dot: [L; 2]) -> L {
        let [a, b] = self.motion;
        (b.linear - a.linear).cross(self.normal) + (a.angular * dot[0] - b.angular * dot[1])
    }

    /// It can be applied once only.
    #[inline(always)]
    pub fn rub(&mut self, dot: [L; 2], impulse: L) {
        self.rubbed = impulse;
        self.twist(dot, -impulse);
    }

    #[inline(always)]
    fn twist(&mut self, lever: [L; 2], impulse: L) {
        self.motion[0].angular = self.motion[0].angular - self.inertia[0] * lever[0] * impulse;
        self.motion[1].angular = self.motion[1].angular + self.inertia[1] * lever[1] * impulse;
    }

    #[inline(always)]
    pub fn scatter<const RUBBED: bool>(self, rows: &Rows, batches: &[ContactBatch]) {
        let Self { motion: [mut a, mut b], normal, mass, .. } = self;
        let mut impulse = normal * self.pushed;
        if RUBBED {
            impulse = Vector::new(impulse.x + normal.y * self.rubbed, impulse.y - normal.x * self.rubbed);
        }
        (a.linear, b.linear) = (a.linear - impulse * mass[0], b.linear + impulse * mass[1]);
        rows.write(batches, [a, b]);
    }
}

#[inline(always)]
pub(super) fn sweep<L: Lanes, const PASS: Pass>(job: &Job, spans: Range<usize>) {
    let (mut extras, mut batches) = (job.extras.rows(spans.clone()), job.contacts.rows(spans));
    // Each kind of batch has a loop of its own. What the simpler ones leave out would change nothing.
    while let Some(first) = batches.first() {
        let done = match first.kind() {
            (false, true) => run::<L, PASS, 2, false>(job, batches, extras),
            (false, false) => run::<L, PASS, 1, false>(job, batches, extras),
            (true, true) => run::<L, PASS, 2, true>(job, batches, extras),
            (true, false) => run::<L, PASS, 1, true>(job, batches, extras),
        };
        (batches, extras) = (&mut batches[done..], &mut extras[done..]);
    }
}

/// Solves batches for as long as they are of one kind, and returns how many.
#[inline(always)]
fn run<L: Lanes, const PASS: Pass, const POINTS: usize, const EXTRAS: bool>(
    job: &Job,
    batches: &mut [ContactBatch],
    extras: &mut [ContactExtras],
) -> usize {
    L::apart(
        #[inline(always)]
        || {
            let (rows, constants, mut done) = (job.rows, *job.constants, 0);
            let is_of_kind = |batch: &ContactBatch| batch.kind() == (EXTRAS, POINTS == 2);
            while batches.get(done).is_some_and(is_of_kind) {
                let (batches, extras) = (&mut batches[done..], &mut extras[done..]);
                if const { L::TWINS && PASS != WARM }
                    && batches.get(1).is_some_and(|next| next.follows != 0 && is_of_kind(next))
                {
                    solve::<Twin<L>, PASS, POINTS, EXTRAS>(&rows, &constants, &mut batches[..2], &mut extras[..2]);
                    done += 2;
                } else {
                    solve::<L, PASS, POINTS, EXTRAS>(&rows, &constants, &mut batches[..1], &mut extras[..1]);
                    done += 1;
                }
            }
            done
        },
    )
}

/// One point's equation in one pass.
#[derive(Clone, Copy)]
struct Equation<P> {
    cross: [P; 2],
    old: P,
    /// The impulse that it would take if the other point's stayed as it is.
    alone: P,
    /// What it would take less for each unit of parting speed.
    weight: P,
}

impl<P: Pack> Equation<P> {
    #[inline(always)]
    fn new<const PASS: Pass, const EXTRAS: bool>(
        constants: &Constants,
        (batches, extras): (&[ContactBatch], &[ContactExtras]),
        speeds: &Speeds<P>,
        point: usize,
        gap: P,
    ) -> Self {
        let (zero, cross) = (P::zero(), P::read(batches, |batch| &batch.points[point].cross));
        let old = P::read(batches, |batch| &batch.points[point].impulse);
        let mass = P::read(batches, |batch| &batch.points[point].mass);
        let cross = [cross + P::read(batches, |batch| &batch.shift), cross];
        // An open point may close its gap and no more. One that overlaps is a spring, which relaxing leaves out.
        let (parting, ahead) = (speeds.parting(cross), gap * P::splat(constants.per_h));
        let firm = speeds.mass[0].min(speeds.mass[1]).le(zero);
        let push_speed = P::splat(constants.push_speed) + P::splat(SKIM) * speeds.passing;
        let pushed = (P::splat(-constants.contact.gain) * gap).clamp(zero, push_speed);
        let excess = parting - (pushed + P::splat(RELEASE_SPEED * constants.params.settings.length_unit));
        // What does not yield is solved last, and must be met exactly.
        let seen = parting + P::splat(OVER_RELEASE).unless(firm) * excess.max(zero);
        let (alone, weight) = if PASS == BIASED {
            let open = gap.gt(zero);
            let scale = firm.select(P::splat(constants.firm.scale), P::splat(constants.contact.scale));
            let gain = firm.select(P::splat(constants.firm.gain), P::splat(constants.contact.gain));
            let scale = open.select(P::splat(1.0), scale);
            // The cap is on the speed of the push and not on its force, so that no load is too great to bear.
            let sprung = scale * old - mass * open.select(ahead, gain * gap);
            (sprung.min(old + mass * push_speed) - scale * mass * seen, scale * mass)
        } else {
            (old - mass * (seen + ahead.max(zero)), mass)
        };
        if !EXTRAS {
            return Self { cross, old, alone, weight };
        }
        // A bouncy point with no load is left to bounce at the next substep, since this would take its speed. One that
        // is deeper than its speed explains is being crushed, and takes load. Two bodies that yield can have been sinking
        // in for some steps, since nothing sweeps them.
        let sinking = firm.select(P::splat(constants.params.dt), P::splat(8.0 * constants.params.dt));
        let shallow = gap.gt(parting * sinking - P::splat(constants.params.margin));
        let bounces = P::read(extras, |own| &own.restitution).gt(P::splat(if PASS == BIASED { LIVELY } else { 0.0 }))
            & parting.lt(P::splat(-constants.params.bounce_threshold));
        let idle = bounces & shallow & old.le(zero);
        Self { cross, old, alone: alone.unless(idle), weight: weight.unless(idle) }
    }
}

/// Brings the gaps up to date with the bodies' travels.
#[inline(always)]
fn follow<P: Pack, const POINTS: usize>(rows: &Rows, batches: &mut [ContactBatch]) {
    let ([a, b], shift) = (Rows::read::<P>(&rows.travel, batches), P::read(batches, |batch| &batch.shift));
    let common = (b.linear - a.linear).dot(Vector::read(batches, |batch| &batch.normal)) - a.angular * shift;
    for point in 0..POINTS {
        let moved = common + (b.angular - a.angular) * P::read(batches, |batch| &batch.points[point].cross);
        let gap = P::read(batches, |batch| &batch.points[point].first_gap) + moved;
        gap.write(batches, |batch| &mut batch.points[point].gap);
    }
}

/// Two gaps as their springs see them, with the tilt between them made larger. Neither is opened by that.
#[inline(always)]
fn stiffened<P: Pack>([first, second]: [P; 2], [a, b]: [P; 2]) -> [P; 2] {
    let (room, alike) = ((-first.max(second)).max(P::zero()), a.max(b).lt(P::splat(ALIKE) * a.min(b)));
    let tilt = (P::splat(0.5 * (TILT_STIFFNESS - 1.0)) * (first - second)).clamp(-room, room) & alike;
    [first + tilt, second - tilt]
}

#[inline(always)]
fn solve<P: Pack, const PASS: Pass, const POINTS: usize, const EXTRAS: bool>(
    rows: &Rows,
    constants: &Constants,
    batches: &mut [ContactBatch],
    extras: &mut [ContactExtras],
) {
    if PASS == RELAX {
        follow::<P, POINTS>(rows, batches);
    }
    let (zero, mut speeds) = (P::zero(), Speeds::<P>::gather(rows, batches));
    let gaps = [P::read(batches, |batch| &batch.points[0].gap), P::read(batches, |batch| &batch.points[1].gap)];
    let gaps = if PASS == BIASED && POINTS == 2 { stiffened(gaps, speeds.mass) } else { gaps };
    let first = Equation::new::<PASS, EXTRAS>(constants, (batches, extras), &speeds, 0, gaps[0]);
    let second = Equation::new::<PASS, EXTRAS>(constants, (batches, extras), &speeds, POINTS - 1, gaps[POINTS - 1]);
    let load = if PASS == WARM {
        speeds.push(first.cross, first.old);
        if POINTS == 2 {
            speeds.push(second.cross, second.old);
        }
        zero
    } else if POINTS == 2 {
        // The first point is solved for what the second is about to do, so that neither is favoured.
        let (coupling, leverage) =
            (P::read(batches, |batch| &batch.coupling), P::read(batches, |batch| &batch.leverage));
        let (on_first, on_second) = (first.weight * coupling, second.weight * coupling);
        let guess = (second.alone - second.old - on_second * (first.alone - first.old)) * leverage;
        let one = (first.alone - on_first * guess.max(-second.old)).max(zero);
        let two = (second.alone - on_second * (one - first.old)).max(zero);
        one.write(batches, |batch| &mut batch.points[0].impulse);
        two.write(batches, |batch| &mut batch.points[1].impulse);
        speeds.push(first.cross, one - first.old);
        speeds.push(second.cross, two - second.old);
        one + two
    } else {
        let one = first.alone.max(zero);
        one.write(batches, |batch| &mut batch.points[0].impulse);
        speeds.push(first.cross, one - first.old);
        one
    };
    if PASS == BIASED {
        return speeds.scatter::<false>(rows, batches);
    }

    if EXTRAS && batches.iter().any(|batch| batch.has(ContactFlags::SURFACE)) {
        let (old, limit) = (P::read(extras, |own| &own.roll), P::read(extras, |own| &own.rolling) * load);
        let (spin, mass) =
            (speeds.motion[1].angular - speeds.motion[0].angular, (speeds.inertia[0] + speeds.inertia[1]).inverse());
        let new = if PASS == WARM { old } else { (old - mass * spin).clamp(-limit, limit) };
        new.write(extras, |own| &mut own.roll);
        speeds.twist([P::splat(1.0); 2], if PASS == WARM { old } else { new - old });
    }
    let dot = [P::read(batches, |batch| &batch.dot[0]), P::read(batches, |batch| &batch.dot[1])];
    let old = P::read(batches, |batch| &batch.rub);
    if PASS == WARM {
        speeds.rub(dot, old);
    } else {
        let sliding = speeds.sliding(dot);
        let sliding = if EXTRAS { sliding - P::read(extras, |own| &own.surface_speed) } else { sliding };
        let limit = P::read(batches, |batch| &batch.friction) * load;
        let new = (old - P::read(batches, |batch| &batch.sliding_mass) * sliding).clamp(-limit, limit);
        new.write(batches, |batch| &mut batch.rub);
        (P::read(batches, |batch| &batch.total) + load).write(batches, |batch| &mut batch.total);
        speeds.rub(dot, new - old);
    }
    speeds.scatter::<true>(rows, batches);
}
