//! The sweep over joints, which sends each batch to the code for its family.

use super::axial::solve_axial;
use super::batch::{JointBatch, JointConstraints, JointExtras};
use super::main_coordinate::MainCoordinate;
use super::point::{solve_motor, solve_point};
use crate::simd::{Lanes, Pack};
use crate::solver::access::BoundBatches;
use crate::solver::constants::{BIASED, Constants, Pass, RELAX, SPRINGS};
use crate::storage::JointFamily;

/// One pass over one task's batches.
#[inline(always)]
pub(crate) fn sweep<L: Lanes, const PASS: Pass>(
    mut batches: BoundBatches<JointConstraints>,
    coordinates: &mut [MainCoordinate],
    extras: &mut [JointExtras],
    constants: &Constants,
) {
    let mut index = 0;
    while let Some(batch) = batches.get(index) {
        if PASS == SPRINGS && batch.has_springs_pass == 0 {
            index += 1;
            continue;
        }
        if const { L::TWINS && (PASS == BIASED || PASS == RELAX) }
            && batches.get(index + 1).is_some_and(|next| are_twins(batch, next))
        {
            solve_points::<L::Twin, PASS>(&mut batches, coordinates, index, constants);
            index += 2;
            continue;
        }
        match batch.kernel().family() {
            JointFamily::Point => solve_points::<L, PASS>(&mut batches, coordinates, index, constants),
            JointFamily::Motor => {
                let batch = &mut batches.slice(index..index + 1);
                solve_motor::<L, PASS>(batch, &mut coordinates[index], &mut extras[index], constants);
            }
            JointFamily::Axial => {
                let batch = &mut batches.slice(index..index + 1);
                solve_axial::<L, PASS>(batch, &mut coordinates[index], &mut extras[index], constants);
            }
        }
        index += 1;
    }
}

/// Whether a batch and the next are point constraints that share no body and need the same code.
#[inline(always)]
fn are_twins(batch: &JointBatch, next: &JointBatch) -> bool {
    batch.is_point()
        && next.continues_colour != 0
        && next.is_point()
        && next.has_main_coordinate() == batch.has_main_coordinate()
}

/// Solves the point constraints of the batch at `first`, and for a twin also those of the next.
#[inline(always)]
fn solve_points<P: Pack, const PASS: Pass>(
    batches: &mut BoundBatches<JointConstraints>,
    coordinates: &mut [MainCoordinate],
    first: usize,
    constants: &Constants,
) {
    let range = first..first + P::BATCHES;
    let batches = &mut batches.slice(range.clone());
    batches.prefetch_ahead::<P>(size_of::<JointBatch>());
    // With two calls, plain hinges get code of their own that has no branches for the main coordinate.
    if batches[0].has_main_coordinate() {
        solve_point::<P, PASS>(batches, Some(&mut coordinates[range]), constants);
    } else {
        solve_point::<P, PASS>(batches, None, constants);
    }
}
