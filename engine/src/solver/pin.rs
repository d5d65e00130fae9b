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

use super::bodies::{Motion, Rows};
use super::drive::Drive;
use super::group::Job;
use super::joints::JointBatch;
use super::slide::Slide;
use super::{BIASED, Pass, RELAX, Soft, WARM};
use crate::simd::{Lanes, Vector};
use crate::storage::JointFlags;

/// Eight pins while they are solved.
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

impl<L: Lanes> Pin<L> {
    #[inline(always)]
    fn begin<const PASS: Pass>(rows: &Rows, batch: &mut JointBatch) -> Self {
        let ((mass, inertia), before) = (batch.responses.get::<L>(), batch.anchors::<L>().arms);
        if PASS == RELAX {
            batch.follow::<L>(rows);
        }
        let (anchors, mut motion) = (batch.anchors::<L>(), Rows::read::<L>(&rows.velocity, &batch.bodies));
        let [a, b] = anchors.arms;
        if PASS == RELAX {
            let hold = Vector::load(&batch.hold);
            batch.owed =
                [(inertia[0] * (before[0] - a).cross(hold)).wide(), (inertia[1] * (b - before[1]).cross(hold)).wide()];
        } else if PASS == BIASED {
            motion[0].angular = motion[0].angular + batch.owed[0].get();
            motion[1].angular = motion[1].angular + batch.owed[1].get();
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
pub(super) fn solve<L: Lanes, const PASS: Pass, const DRIVEN: bool>(
    job: &Job,
    batch: &mut JointBatch,
    drive: &mut Drive,
) {
    let mut pin = Pin::<L>::begin::<PASS>(&job.rows, batch);
    let old = Vector::load(&batch.hold);
    if PASS == WARM {
        pin.push(old);
        if DRIVEN {
            pin.twist(drive.impulse());
        }
        return job.rows.write(&batch.bodies, pin.motion);
    }
    // What a unit of torque takes off the pin's impulse. With that taken out, the pin and the angle are independent.
    let share = pin.impulse_for((pin.arms[0] * pin.inertia[0] + pin.arms[1] * pin.inertia[1]).perp());
    let (speed, apart) = (pin.speed(), batch.anchors().apart);
    let mut added = if PASS == BIASED {
        let Soft { scale, gain } = Soft::<L>::of_joints::<PASS>(job.constants);
        let own = if DRIVEN { old + share * drive.impulse() } else { old };
        own * (scale - L::splat(1.0)) - pin.impulse_for(speed * scale + apart * gain)
    } else {
        -pin.impulse_for(speed)
    };
    if DRIVEN {
        let (angle, spin) =
            (drive.first_angle.get::<L>() + pin.turned - share.dot(apart), pin.spin() - share.dot(speed));
        let twist = drive.solve::<L, PASS>(batch.flags(), job.constants, angle, spin, pin.pinned_response);
        added = added - share * twist;
        pin.twist(twist);
        if PASS == RELAX && batch.flags().contains(JointFlags::BREAKS) {
            drive.note_peaks((old + added).dot(old + added), drive.impulse());
        }
    }
    pin.push(added);
    batch.hold = (old + added).wide();
    job.rows.write(&batch.bodies, pin.motion);
}

/// A motor joint may give way in both its angle and its anchors, so it solves them apart.
#[inline(always)]
pub(super) fn solve_motor<L: Lanes, const PASS: Pass>(
    job: &Job,
    batch: &mut JointBatch,
    drive: &mut Drive,
    slide: &Slide,
) {
    let error = batch.anchors::<L>().apart;
    let mut pin = Pin::<L>::begin::<PASS>(&job.rows, batch);
    let old = Vector::load(&batch.hold);
    if PASS == WARM {
        pin.push(old);
        pin.twist(drive.impulse());
        return job.rows.write(&batch.bodies, pin.motion);
    }
    let [velocity_x, velocity_y, spin, most_force] = slide.more::<L>();
    let (angle, response) = (drive.first_angle.get::<L>() + pin.turned, pin.inertia[0] + pin.inertia[1]);
    pin.twist(drive.solve::<L, PASS>(batch.flags(), job.constants, angle, pin.spin() - spin, response));

    let Soft { scale, gain } = drive.springs.get::<L, PASS>();
    let new = old * scale - pin.impulse_for((pin.speed() - Vector::new(velocity_x, velocity_y)) * scale + error * gain);
    let (size, most) = (new.length(), most_force * L::splat(job.constants.h));
    let new = new * size.gt(most).select(most * size.inverse(), L::splat(1.0));
    pin.push(new - old);
    batch.hold = new.wide();
    if PASS == RELAX {
        drive.note_peaks(new.dot(new), drive.impulse());
    }
    job.rows.write(&batch.bodies, pin.motion);
}
