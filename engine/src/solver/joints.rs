//! What all joints share: their anchors, and the way in and out of a batch.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};

use super::bodies::{Batch, Motion, Rows, Sides, finite};
use super::drive::Drive;
use super::group::Job;
use super::{Pass, Soft, WARM, pin, slide, taut};
use crate::definition::JointKind;
use crate::math::{Pose, Position, Rotation, Vec2};
use crate::simd::{Arithmetic, Lanes, Pack, Row, Twin, Vector, WIDTH, Wide, each};
use crate::storage::{JointFlags, JointForces, JointHeader, JointKernel, NONE, Registry};

/// Eight joints of one kind that share no body.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
pub(super) struct JointBatch {
    pub sides: Sides,
    /// From each centre of mass to its anchor.
    arms: [[Wide; 2]; 2],
    /// From anchor a to anchor b.
    apart: [Wide; 2],
    /// The impulse that pins; or a slider's impulse across its axis, and its angular one.
    pub hold: [Wide; 2],
    /// The spin by which each body's warm start falls short, because the arms have turned since it was applied.
    pub owed: [Wide; 2],
    /// From A's centre of mass to B's, when the step began.
    between: [Wide; 2],
    /// How far each arm has been turned.
    turned: [Wide; 2],
    /// The square of the impulse that it has lately been bearing.
    pub usual: Wide,
    flags: u8,
    kernel: u8,
    /// That of its span, as 1 or 0.
    follows: u16,
    /// Whether it may pull a body too hard for its inertia, as 1 or 0.
    taut: u32,
    padding: [u32; 6],
}

/// Where the anchors of some joints are.
#[derive(Clone, Copy)]
pub(super) struct Anchors<L> {
    pub arms: [Vector<L>; 2],
    pub apart: Vector<L>,
    pub turned: [L; 2],
}

impl JointBatch {
    #[inline(always)]
    pub fn flags(&self) -> JointFlags {
        JointFlags::from_bits_retain(self.flags)
    }

    #[inline(always)]
    pub fn is(&self, kernel: JointKernel) -> bool {
        self.kernel == kernel as u8
    }

    #[inline(always)]
    pub fn is_taut(&self) -> bool {
        self.taut != 0
    }

    /// Whether its [`Drive`] is in use.
    #[inline(always)]
    pub fn is_driven(&self) -> bool {
        !self.is(JointKernel::Pin) || self.flags().intersects(JointFlags::DRIVEN)
    }
}

impl Batch for JointBatch {
    #[inline(always)]
    fn sides(&self) -> &Sides {
        &self.sides
    }
}

impl<P: Pack> Anchors<P> {
    #[inline(always)]
    pub fn of(batches: &[JointBatch]) -> Self {
        Self {
            arms: [Vector::read(batches, |batch| &batch.arms[0]), Vector::read(batches, |batch| &batch.arms[1])],
            apart: Vector::read(batches, |batch| &batch.apart),
            turned: [P::read(batches, |batch| &batch.turned[0]), P::read(batches, |batch| &batch.turned[1])],
        }
    }

    /// Moves the anchors along with their bodies. Returns the bodies' travels, and the turn of A since the last time.
    #[inline(always)]
    pub fn follow(batches: &mut [JointBatch], rows: &Rows) -> ([Motion<P>; 2], Vector<P>) {
        let (old, [a, b]) = (Self::of(batches), Rows::read::<P>(&rows.travel, batches));
        let turns = [small_turn(a.angular - old.turned[0]), small_turn(b.angular - old.turned[1])];
        let arms = [turns[0].apply(old.arms[0]), turns[1].apply(old.arms[1])];
        let apart = Vector::read(batches, |batch| &batch.between) + (b.linear - a.linear) + (arms[1] - arms[0]);
        apart.write(batches, |batch| &mut batch.apart);
        arms[0].write(batches, |batch| &mut batch.arms[0]);
        arms[1].write(batches, |batch| &mut batch.arms[1]);
        Vector::new(a.angular, b.angular).write(batches, |batch| &mut batch.turned);
        ([a, b], turns[0])
    }
}

/// The rotation by the angle of one substep, from the Taylor series.
#[inline(always)]
fn small_turn<L: Arithmetic>(angle: L) -> Vector<L> {
    let x = angle.clamp(L::splat(-2.0), L::splat(2.0));
    let xx = x * x;
    let cos = L::splat(1.0) + xx * (L::splat(-0.5) + xx * (L::splat(1.0 / 24.0) + xx * L::splat(-1.0 / 720.0)));
    Vector::new(cos, x + x * xx * (L::splat(-1.0 / 6.0) + xx * L::splat(1.0 / 120.0)))
}

/// One end of one joint when the step begins.
struct End {
    anchor: Position,
    /// It is zero for a body that stands still, whose centre may be far away.
    arm: Vec2,
    angle: f64,
    rotation: Rotation,
}

#[inline(never)]
fn still_pose(registry: &Registry, header: &JointHeader, side: usize) -> (Pose, Rotation) {
    let pose = registry.bodies[registry.joints[header.slot].bodies[side]].pose;
    (pose, pose.rotation())
}

#[inline(always)]
fn end(job: &Job, header: &JointHeader, side: usize, anchor: Vec2) -> End {
    let (columns, row) = (job.columns, header.bodies[side] as usize);
    let still;
    let (pose, rotation, center) = if header.bodies[side] == NONE {
        still = still_pose(columns.registry, header, side);
        (&still.0, &still.1, anchor)
    } else {
        (&columns.pose[row], &columns.rotation[row], columns.center[row])
    };
    let arm = rotation.apply(anchor - center);
    End { anchor: pose.position + rotation.apply(anchor), arm, angle: pose.angle, rotation: *rotation }
}

/// Returns whether any batch is taut.
#[inline(always)]
pub(super) fn prepare<L: Lanes>(job: &Job, spans: Range<usize>) -> bool {
    let (columns, h, mut any_taut) = (job.columns, job.constants.h, false);
    for span in spans {
        let (rows, batch) = (job.group.joints.rows(span), job.joints.row(span));
        let still = (job.first_still + job.group.contacts.spans.len() + span) as u32;
        job.rows.keep_still(still);
        let (kernel, mut flags) = (columns.joint_headers[rows[0] as usize].kernel, JointFlags::empty());
        let (mut arms, mut places, mut ends) = ([[0.0; 4]; WIDTH], [[0.0; 4]; WIDTH], [[0.0; 4]; WIDTH]);
        for &row in job.group.joints.upcoming(span).into_iter().flatten() {
            L::prefetch(columns.joint_headers.as_ptr().wrapping_add(row as usize));
            L::prefetch(columns.joint_parameters.as_ptr().wrapping_add(row as usize));
            L::prefetch(columns.joint_forces.address(row));
        }
        let mut bodies = [[still; WIDTH]; 2];
        for (lane, &row) in rows.iter().enumerate().take(WIDTH) {
            let (header, parameters) = (&columns.joint_headers[row as usize], &columns.joint_parameters[row as usize]);
            bodies[0][lane] = job.row_of(header.bodies[0], header.flags.contains(JointFlags::INFINITE_MASS_A), still);
            bodies[1][lane] = job.row_of(header.bodies[1], header.flags.contains(JointFlags::INFINITE_MASS_B), still);
            flags |= header.flags;
            let (a, b) = (end(job, header, 0, parameters.anchors[0]), end(job, header, 1, parameters.anchors[1]));
            let ratio = if kernel == JointKernel::Gear { f64::from(parameters.more[0]) } else { -1.0 };
            let apart = b.anchor - a.anchor;
            arms[lane] = [a.arm.x, a.arm.y, b.arm.x, b.arm.y];
            places[lane] = [apart.x, apart.y, (b.angle + ratio * a.angle - parameters.angle) as f32, 0.0];
            if kernel != JointKernel::Pin {
                ends[lane] = directions(job, header, parameters.more, [a, b]);
            }
        }
        let at = each(|lane| rows[lane.min(rows.len() - 1)] as usize);
        let forces = each(|lane| bytemuck::cast_ref::<_, [Row; 3]>(columns.joint_forces.read(at[lane])));
        let ([ax, ay, bx, by], [x, y, angle, _]) = (L::gather(|lane| &arms[lane]), L::gather(|lane| &places[lane]));
        let ([hold_x, hold_y, ..], (a, b)) =
            (L::gather(|lane| &forces[lane][0]), (Vector::new(ax, ay), Vector::new(bx, by)));
        batch.sides = job.rows.sides::<L>(&bodies);
        (batch.arms, batch.apart) = ([a.wide(), b.wide()], Vector::new(x, y).wide());
        batch.between = (Vector::new(x, y) + (a - b)).wide();
        batch.hold = (Vector::new(hold_x, hold_y) * L::splat(h)).wide();
        (batch.owed, batch.turned) = ([Wide::default(); 2], [Wide::default(); 2]);
        (batch.flags, batch.kernel, batch.follows) =
            (flags.bits(), kernel as u8, job.group.joints.spans[span].follows.into());
        let [force_x, force_y, _, usual] = L::gather(|lane| &forces[lane][2]);
        let force = Vector::new(force_x, force_y).length();
        batch.usual = ((usual * L::splat(h)) * (usual * L::splat(h))).wide();
        batch.taut = taut::is_taut(batch, force, job.constants).into();
        any_taut |= batch.is_taut();
        if !batch.is_driven() {
            continue;
        }
        let parameters = each(|lane| &columns.joint_parameters[at[lane]]);
        let (spring, drive) = (L::gather(|lane| &parameters[lane].spring), L::gather(|lane| &parameters[lane].drive));
        let lock = if kernel == JointKernel::Motor { Soft::RIGID } else { job.constants.joint };
        *job.drives.row(span) = Drive::new(spring, drive, L::gather(|lane| &forces[lane][1]), angle.wide(), lock, h);
        if kernel != JointKernel::Pin {
            let (more, ends) = (L::gather(|lane| &parameters[lane].more), L::gather(|lane| &ends[lane]));
            slide::prepare(batch, job.slides.row(span), more, ends);
        }
    }
    any_taut
}

/// A slider's axis in the world, or a pulley's two runs of rope.
#[inline(always)]
fn directions(job: &Job, header: &JointHeader, more: Row, [a, b]: [End; 2]) -> Row {
    let [first, second] = match header.kernel {
        JointKernel::Pulley => match job.columns.registry.joints[header.slot].def().kind {
            JointKind::Pulley { ground_a, ground_b, .. } => [a.anchor - ground_a, b.anchor - ground_b],
            _ => [Vec2::ZERO; 2],
        },
        _ => [a.rotation.apply(Vec2::new(more[0], more[1])), Vec2::ZERO],
    };
    [first.x, first.y, second.x, second.y]
}

#[inline(always)]
pub(super) fn sweep<L: Lanes, const PASS: Pass>(job: &Job, spans: Range<usize>) {
    let mut span = spans.start;
    while let [batch, later @ ..] = &*job.joints.rows(span..spans.end) {
        let (driven, pins) = (batch.is_driven(), batch.is(JointKernel::Pin));
        let is_twin = |next: &JointBatch| next.follows != 0 && next.is(JointKernel::Pin) && next.is_driven() == driven;
        if const { L::TWINS && PASS != WARM } && pins && later.first().is_some_and(is_twin) {
            solve_pins::<Twin<L>, PASS>(job, span, driven);
            span += 2;
            continue;
        }
        if pins {
            solve_pins::<L, PASS>(job, span, driven);
        } else if batch.is(JointKernel::Motor) {
            pin::solve_motor::<L, PASS>(job, job.joints.row(span), job.drives.row(span), job.slides.read(span));
        } else {
            slide::solve::<L, PASS>(job, job.joints.row(span), job.drives.row(span), job.slides.row(span));
        }
        span += 1;
    }
}

#[inline(always)]
fn solve_pins<P: Pack, const PASS: Pass>(job: &Job, first: usize, driven: bool) {
    let spans = first..first + P::BATCHES;
    if driven {
        pin::solve::<P, PASS>(job, job.joints.rows(spans.clone()), Some(job.drives.rows(spans)));
    } else {
        pin::solve::<P, PASS>(job, job.joints.rows(spans), None);
    }
}

#[inline(always)]
pub(super) fn store<L: Lanes>(job: &Job, spans: Range<usize>) {
    let (per_h, zero) = (L::splat(job.constants.per_h), L::zero());
    for span in spans {
        let batch = job.joints.read(span);
        let hold = Vector::<L>::load(&batch.hold);
        let (mut impulses, mut peaks, mut reaction) = ([zero; 4], [zero; 2], (hold, zero));
        if batch.is_driven() {
            let drive = job.drives.read(span);
            let [spring, motor, low, high] = &drive.impulses;
            impulses = [spring.get(), motor.get(), low.get(), high.get()];
            peaks = [drive.peaks[0].get::<L>().sqrt(), drive.peaks[1].get()];
            let pins = batch.is(JointKernel::Pin) || batch.is(JointKernel::Motor);
            reaction = if pins {
                (hold, Drive::impulse(std::slice::from_ref(drive)))
            } else {
                slide::reaction(batch, drive, job.slides.read(span))
            };
        }
        let hold = as_forces([hold.x, hold.y, peaks[0], peaks[1]], per_h);
        let rows = job.group.joints.rows(span);
        let before =
            Wide(each(|lane| job.columns.joint_forces.read(rows[lane.min(rows.len() - 1)] as usize).mean_force));
        let usual =
            pin::usual(before.get::<L>() * L::splat(job.constants.h), reaction.0.length(), job.constants.params.dt);
        let (drive, reaction) =
            (as_forces(impulses, per_h), as_forces([reaction.0.x, reaction.0.y, reaction.1, usual], per_h));
        for (lane, &row) in rows.iter().enumerate().take(WIDTH) {
            let forces: JointForces = bytemuck::cast([hold[lane], drive[lane], reaction[lane]]);
            *job.columns.joint_forces.row(row as usize) = forces;
        }
    }
}

#[inline(always)]
fn as_forces<L: Lanes>([a, b, c, d]: [L; 4], per_h: L) -> [Row; WIDTH] {
    L::to_rows([finite(a * per_h), finite(b * per_h), finite(c * per_h), finite(d * per_h)])
}
