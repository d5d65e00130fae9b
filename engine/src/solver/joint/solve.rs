//! The sweep over joints, which sends each batch to the code for its family.

use super::axial::solve_axial;
use super::batch::{JointBatch, JointConstraints, JointExtras};
use super::main_coordinate::MainCoordinate;
use super::point::{solve_motor, solve_point};
use crate::simd::{Lanes, Pack, Twin, own_frame};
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
        // How many batches from this one on share no body and need the same code.
        let most = const { if L::TWINS && PASS != SPRINGS { 2 } else { 1 } };
        let later = batches[index + 1..].iter().take(most - 1);
        let ready = 1 + later.take_while(|next| next.continues_colour != 0 && next.is_like(batch)).count();
        let is_wide = const { L::Widest::BATCHES > 1 && PASS != SPRINGS } && ready >= L::Widest::BATCHES;
        // Two wide packs would not fit in the registers.
        let is_twin =
            const { L::TWINS && L::Widest::BATCHES == 1 && (PASS == BIASED || PASS == RELAX) } && ready == most;
        index += match batch.kernel().family() {
            JointFamily::Point if is_twin => solve_points::<Twin<L>, PASS>(&mut batches, coordinates, index, constants),
            JointFamily::Point if is_wide => {
                solve_points::<L::Widest, PASS>(&mut batches, coordinates, index, constants)
            }
            JointFamily::Point => solve_points::<L, PASS>(&mut batches, coordinates, index, constants),
            JointFamily::Axial if is_wide => {
                solve_axials::<L::Widest, PASS>(&mut batches, coordinates, extras, index, constants)
            }
            JointFamily::Axial => solve_axials::<L, PASS>(&mut batches, coordinates, extras, index, constants),
            JointFamily::Motor => {
                let batch = &mut batches.slice(index..index + 1);
                own_frame!(L => solve_motor::<L, PASS>(batch, &mut coordinates[index..=index], &mut extras[index..=index], constants));
                1
            }
        };
    }
}

/// Solves the pack of point constraints that starts at `first`. Returns how many batches that was.
#[inline(always)]
fn solve_points<P: Pack, const PASS: Pass>(
    batches: &mut BoundBatches<JointConstraints>,
    coordinates: &mut [MainCoordinate],
    first: usize,
    constants: &Constants,
) -> usize {
    let range = first..first + P::BATCHES;
    let batches = &mut batches.slice(range.clone());
    batches.prefetch_ahead::<P>(size_of::<JointBatch>());
    // With two calls, plain hinges get code of their own that has no branches for the main coordinate.
    if batches[0].has_main_coordinate() {
        own_frame!(P => solve_point::<P, PASS>(batches, Some(&mut coordinates[range]), constants));
    } else {
        own_frame!(P => solve_point::<P, PASS>(batches, None, constants));
    }
    P::BATCHES
}

/// The same for the axial family.
#[inline(always)]
fn solve_axials<P: Pack, const PASS: Pass>(
    batches: &mut BoundBatches<JointConstraints>,
    coordinates: &mut [MainCoordinate],
    extras: &mut [JointExtras],
    first: usize,
    constants: &Constants,
) -> usize {
    let range = || first..first + P::BATCHES;
    own_frame!(P => solve_axial::<P, PASS>(&mut batches.slice(range()), &mut coordinates[range()], &mut extras[range()], constants));
    P::BATCHES
}
