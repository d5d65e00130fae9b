//! Joints that hold two anchors together: revolute joints, welds and motor joints.
//!
//! ```text
//! anchor speed = vB + wB perp(rB) - vA - wA perp(rA)
//! K            = (mA + mB) I + iA perp(rA) perp(rA)' + iB perp(rB) perp(rB)'
//! ```
//!
//! A torque between pinned bodies also moves the anchors, by b = iA perp(rA) + iB perp(rB). The angle is solved along
//! with the impulse -K^-1 b that undoes this. A spring, motor or limit then feels the true inertia about the pin, which
//! for a small weight on a long arm is hundreds of times its own.

use std::slice::from_mut;

use super::bodies::{Motion, Rows, responses};
use super::drive::Drive;
use super::group::Job;
use super::joints::{Anchors, JointBatch};
use super::slide::Slide;
use super::{BIASED, Pass, RELAX, Soft, WARM};
use crate::simd::{Lanes, Pack, Vector};
use crate::storage::JointFlags;

/// Anchors that move against each other this fast, in metres a second, have had a blow. A swing gives far less.
const JOLT: f32 = 1.5;

/// A pin that has had one sheds this much more of its load than would stop it, in the biased pass and in the relaxing
/// one. As with contacts, the warm start would otherwise make a chain of bodies rebound.
const OVER_RELEASE: [f32; 2] = [0.5, 0.9];

/// A pin gives this much less under a load that is all new, and this much more once its load has all gone. That takes
/// the energy out of the slow sway of a bridge or a net, which the damping of each joint by itself barely touches.
const CREEP: f32 = 0.2;

/// The seconds in which a load becomes the usual one.
const MEMORY: f32 = 0.5;

/// What the give of pins is multiplied by, from the squares of their loads and of their usual ones.
#[inline(always)]
fn give<P: Pack>(load: P, usual: P) -> P {
    let change = ((usual - load) * (usual + load).inverse()).clamp(P::splat(-1.0), P::splat(1.0));
    P::splat(1.0) + P::splat(CREEP) * change
}

/// The usual loads, after a step of `dt` seconds with these.
#[inline(always)]
pub(super) fn usual<L: Lanes>(before: L, load: L, dt: f32) -> L {
    before + (load - before) * L::splat(dt / (dt + MEMORY))
}

/// Some pins while they are solved.
struct Pin<L> {
    motion: [Motion<L>; 2],
    mass: [L; 2],
    inertia: [L; 2],
    arms: [Vector<L>; 2],
    /// The inverse of K: xx, xy and yy.
    inverse: [L; 3],
    /// The spin between the bodies that a unit of torque gives while the pin holds.
    pinned_response: L,
    /// The angle through which B has turned against A in this step.
    turned: L,
}

impl<L: Pack> Pin<L> {
    #[inline(always)]
    fn begin<const PASS: Pass>(rows: &Rows, batches: &mut [JointBatch]) -> Self {
        let ((mass, inertia), before) = (responses::<L>(batches), Anchors::<L>::of(batches).arms);
        if PASS == RELAX {
            Anchors::<L>::follow(batches, rows);
        }
        let (anchors, mut motion) = (Anchors::<L>::of(batches), Rows::read::<L>(&rows.velocity, batches));
        let [a, b] = anchors.arms;
        if PASS == RELAX {
            let hold = Vector::read(batches, |batch| &batch.hold);
            (inertia[0] * (before[0] - a).cross(hold)).write(batches, |batch| &mut batch.owed[0]);
            (inertia[1] * (b - before[1]).cross(hold)).write(batches, |batch| &mut batch.owed[1]);
        } else if PASS == BIASED {
            motion[0].angular = motion[0].angular + L::read(batches, |batch| &batch.owed[0]);
            motion[1].angular = motion[1].angular + L::read(batches, |batch| &batch.owed[1]);
        }
        // K is divided by mA + mB, and its determinant written as a sum, so that no size of body overflows or cancels.
        let (one, unit) = (L::splat(1.0), (mass[0] + mass[1]).inverse());
        let (i, j) = (inertia[0] * unit, inertia[1] * unit);
        let (along_x, along_y) = (i * a.x * a.x + j * b.x * b.x, i * a.y * a.y + j * b.y * b.y);
        let per_determinant = one / (one + (along_x + along_y) + (i * a.cross(b)) * (j * a.cross(b)));
        let scale = unit * per_determinant;
        Self {
            motion,
            mass,
            inertia,
            arms: [a, b],
            inverse: [(one + along_x) * scale, (i * a.x * a.y + j * b.x * b.y) * scale, (one + along_y) * scale],
            pinned_response: (inertia[0] + inertia[1] + inertia[0] * (j * (a - b).dot(a - b))) * per_determinant,
            turned: anchors.turned[1] - anchors.turned[0],
        }
    }

    #[inline(always)]
    fn speed(&self) -> Vector<L> {
        let [a, b] = self.motion;
        (b.linear - a.linear) + (self.arms[1] * b.angular - self.arms[0] * a.angular).perp()
    }

    #[inline(always)]
    fn spin(&self) -> L {
        self.motion[1].angular - self.motion[0].angular
    }

    /// The impulse that changes the anchor speed by this much.
    #[inline(always)]
    fn impulse_for(&self, speed: Vector<L>) -> Vector<L> {
        let [xx, xy, yy] = self.inverse;
        Vector::new(xx * speed.x + xy * speed.y, xy * speed.x + yy * speed.y)
    }

    #[inline(always)]
    fn push(&mut self, impulse: Vector<L>) {
        let [a, b] = &mut self.motion;
        (a.linear, b.linear) = (a.linear - impulse * self.mass[0], b.linear + impulse * self.mass[1]);
        a.angular = a.angular - self.inertia[0] * self.arms[0].cross(impulse);
        b.angular = b.angular + self.inertia[1] * self.arms[1].cross(impulse);
    }

    #[inline(always)]
    fn twist(&mut self, impulse: L) {
        self.motion[0].angular = self.motion[0].angular - self.inertia[0] * impulse;
        self.motion[1].angular = self.motion[1].angular + self.inertia[1] * impulse;
    }
}

#[inline(always)]
pub(super) fn solve<P: Pack, const PASS: Pass>(job: &Job, batches: &mut [JointBatch], drives: Option<&mut [Drive]>) {
    let mut pin = Pin::<P>::begin::<PASS>(&job.rows, batches);
    let old = Vector::read(batches, |batch| &batch.hold);
    if PASS == WARM {
        pin.push(old);
        if let Some(drives) = drives {
            pin.twist(Drive::impulse(drives));
        }
        return job.rows.write(batches, pin.motion);
    }
    // What a unit of torque takes off the pin's impulse. With that taken out, the pin and the angle are independent.
    let share = pin.impulse_for((pin.arms[0] * pin.inertia[0] + pin.arms[1] * pin.inertia[1]).perp());
    let (speed, apart) = (pin.speed(), Anchors::of(batches).apart);
    let mut added = if PASS == BIASED {
        let Soft { scale, gain } = Soft::<P>::of_joints::<PASS>(job.constants);
        let own = if let Some(drives) = &drives { old + share * Drive::impulse(drives) } else { old };
        own * ((scale - P::splat(1.0)) * give(old.dot(old), P::read(batches, |batch| &batch.usual)))
            - pin.impulse_for(speed * scale + apart * gain)
    } else {
        -pin.impulse_for(speed)
    };
    let jolt = JOLT * job.constants.params.settings.length_unit;
    let jolted = speed.dot(speed).gt(P::splat(jolt * jolt));
    if jolted.part(0).any() || jolted.part(P::BATCHES - 1).any() {
        // It sheds no more than all its load.
        let spare = old.dot(old) * (-added.dot(old)).inverse() - P::splat(1.0);
        let more = spare.clamp(P::zero(), P::splat(OVER_RELEASE[usize::from(PASS == RELAX)]));
        added = added + added * (more & jolted);
    }
    if let Some(drives) = drives {
        let flags = batches[0].flags() | batches[P::BATCHES - 1].flags();
        let angle = P::read(drives, |drive| &drive.first_angle) + pin.turned - share.dot(apart);
        let spin = pin.spin() - share.dot(speed);
        let twist = Drive::solve::<P, PASS>(drives, flags, job.constants, angle, spin, pin.pinned_response);
        added = added - share * twist;
        pin.twist(twist);
        if PASS == RELAX && flags.contains(JointFlags::BREAKS) {
            let torque = Drive::impulse(drives);
            Drive::note_peaks(drives, (old + added).dot(old + added), torque);
        }
    }
    pin.push(added);
    (old + added).write(batches, |batch| &mut batch.hold);
    job.rows.write(batches, pin.motion);
}

/// A motor joint may give way in both its angle and its anchors, so it solves them apart.
#[inline(always)]
pub(super) fn solve_motor<L: Lanes, const PASS: Pass>(
    job: &Job,
    batch: &mut JointBatch,
    drive: &mut Drive,
    slide: &Slide,
) {
    let (old, flags, batch, drive) = (Vector::load(&batch.hold), batch.flags(), from_mut(batch), from_mut(drive));
    let error = Anchors::<L>::of(batch).apart;
    let mut pin = Pin::<L>::begin::<PASS>(&job.rows, batch);
    if PASS == WARM {
        pin.push(old);
        pin.twist(Drive::impulse(drive));
        return job.rows.write(batch, pin.motion);
    }
    let [velocity_x, velocity_y, spin, most_force] = slide.more::<L>();
    let (angle, response) = (drive[0].first_angle.get::<L>() + pin.turned, pin.inertia[0] + pin.inertia[1]);
    pin.twist(Drive::solve::<L, PASS>(drive, flags, job.constants, angle, pin.spin() - spin, response));

    let Soft { scale, gain } = Drive::spring::<L, PASS>(drive);
    let new = old * scale - pin.impulse_for((pin.speed() - Vector::new(velocity_x, velocity_y)) * scale + error * gain);
    let (size, most) = (new.length(), most_force * L::splat(job.constants.h));
    let new = new * size.gt(most).select(most * size.inverse(), L::splat(1.0));
    pin.push(new - old);
    batch[0].hold = new.wide();
    if PASS == RELAX {
        let torque = Drive::impulse(drive);
        Drive::note_peaks(drive, new.dot(new), torque);
    }
    job.rows.write(batch, pin.motion);
}
