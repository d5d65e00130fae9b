//! Keeps the light links of a taut chain from shaking it apart.
//!
//! A pull F at an arm r turns a body back like a spring of stiffness F r. The solver meets that spring only after the
//! move, which is unstable once F r h^2 passes the body's inertia. Such a body gets just enough damping of its spin, taken
//! implicitly, as in Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained Multibody Dynamics" (2017).

use std::ops::Range;
use std::slice::from_ref;

use super::Constants;
use super::bodies::responses;
use super::group::Job;
use super::joints::{Anchors, JointBatch};
use crate::simd::{Lanes, Vector, Wide};
use crate::storage::JointKernel;

/// A link is pulled at both ends, and this leaves room for the pull to grow in a step.
const MARGIN: f32 = 3.0;

/// The inertia that each side of some joints needs, if they pulled with these forces in the last step.
#[inline(always)]
fn needed<L: Lanes>(batch: &JointBatch, mut force: L, constants: &Constants) -> [L; 2] {
    let (Anchors { arms: [a, b], apart, .. }, h) = (Anchors::<L>::of(from_ref(batch)), constants.h);
    if batch.is(JointKernel::Pin) {
        // When one of its bodies has been stopped at a wall, a pin has a gap to close and has not yet pulled at all.
        let (mass, _) = responses::<L>(from_ref(batch));
        force = force.max((mass[0] + mass[1]).inverse() * apart.length() * L::splat(constants.joint.gain / h));
    }
    let pull = force * L::splat(MARGIN * h * h);
    [pull * a.length(), pull * b.length()]
}

/// Whether a body of this batch has too little inertia.
#[inline(always)]
pub(super) fn is_taut<L: Lanes>(batch: &JointBatch, force: L, constants: &Constants) -> bool {
    let ([a, b], (_, inertia)) = (needed(batch, force, constants), responses::<L>(from_ref(batch)));
    (a * inertia[0]).max(b * inertia[1]).gt(L::splat(1.0)).any()
}

/// Damps the bodies that need it. It must run colour by colour.
#[inline(always)]
pub(super) fn steady<L: Lanes>(job: &Job, spans: Range<usize>) {
    let columns = job.columns;
    for span in spans.filter(|&span| job.joints.read(span).is_taut()) {
        let rows = job.group.joints.rows(span);
        let [x, y, ..] = L::gather(|lane| {
            &bytemuck::cast_ref::<_, [crate::simd::Row; 3]>(
                columns.joint_forces.read(rows[lane.min(rows.len() - 1)] as usize),
            )[2]
        });
        let needed: [Wide; 2] = needed(job.joints.read(span), Vector::new(x, y).length(), job.constants).map(L::wide);
        for (lane, &row) in rows.iter().enumerate() {
            for (body, needed) in columns.joint_headers[row as usize].dynamic_bodies().into_iter().zip(&needed) {
                // A body that one joint alone acts on is solved exactly, and swings freely however small it is.
                let linked = |&body: &u32| columns.colours[body as usize].map(u32::count_ones).iter().sum::<u32>() > 1;
                if let Some(body) = body.filter(linked) {
                    job.rows.damp_spin(columns.plan.local[body as usize] as usize, needed.0[lane]);
                }
            }
        }
    }
}

/// Gives the batches their bodies' new inertias.
#[inline(always)]
pub(super) fn reweigh<L: Lanes>(job: &Job, spans: Range<usize>) {
    for batch in job.joints.rows(spans) {
        batch.sides = job.rows.weighed::<L>(batch.sides.rows);
    }
}
