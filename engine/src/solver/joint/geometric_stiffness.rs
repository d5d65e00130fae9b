//! Keeps the light links of a chain under tension from shaking it apart.
//!
//! A pull F at an arm r turns a body back like a torsion spring of stiffness F r. The solver meets that spring only
//! after the body has moved, which is unstable once F r h^2 exceeds the body's inertia. Such a body gets just enough
//! implicit damping of its spin, as in Andrews, Teichmann and Kry, "Geometric Stiffness for Real-time Constrained
//! Multibody Dynamics" (2017).

use std::slice::from_ref;

use super::anchors::Anchors;
use super::batch::JointBatch;
use super::main_coordinate::MainCoordinate;
use crate::simd::{Lanes, Pack};
use crate::solver::access::{ConstraintRows, JointedBodies, ResponseLanes};
use crate::solver::constants::Constants;
use crate::storage::{JointForceLanes, JointForces, JointKernel};

/// A body needs this many times F r h^2 of inertia. A link is pulled at both ends, and the pull may grow in a step.
const SAFETY_FACTOR: f32 = 3.0;

/// A rod or a rope pulls as if it were stretched by at most this share of its present length.
const MAX_STRETCH_SHARE: f32 = 0.4;

/// The length that the biased pass takes a distance joint to have.
///
/// A pull F along a length l is a sideways spring of stiffness F / l. The pull is k m / h^2 times the stretch, with k up
/// to 3.6. A body between two such joints is stable while 2 F h^2 / (l m) < 4, which this cap on the stretch ensures.
#[inline(always)]
pub(super) fn stable_length<P: Pack>(length: P, coordinates: &[MainCoordinate]) -> P {
    length.min(MainCoordinate::greatest_position::<P>(coordinates) + length * P::splat(MAX_STRETCH_SHARE))
}

/// The inertia that each side of some joints needs, if they pulled with this force in the last step.
#[inline(always)]
fn needed_inertias<P: Pack>(batches: &[JointBatch], mut force: P, constants: &Constants) -> [P; 2] {
    let Anchors { arms: [a, b], offset, .. } = Anchors::<P>::of(batches);
    let h = constants.h;
    if batches[0].is_point() {
        // If one body has just been stopped at a wall, the joint is open but has not yet pulled. So the force is taken
        // to be at least that with which the joint will close.
        let [inverse_mass_a, inverse_mass_b] = ResponseLanes::<P>::of(batches).inverse_mass;
        let reduced_mass = (inverse_mass_a + inverse_mass_b).inverse();
        force = force.max(reduced_mass * offset.length() * P::splat(constants.joint_softness.bias_rate / h));
    }
    // A slider pushes on A where anchor B is.
    let a = if batches[0].kernel() == JointKernel::Slider { a + offset } else { a };
    let per_arm_length = force * P::splat(SAFETY_FACTOR * h * h);
    [per_arm_length * a.length(), per_arm_length * b.length()]
}

/// Whether a body of these batches has too little inertia for this force.
#[inline(always)]
pub(super) fn needs_damping<P: Pack>(batches: &[JointBatch], force: P, constants: &Constants) -> bool {
    let [needed_a, needed_b] = needed_inertias(batches, force, constants);
    let [inverse_inertia_a, inverse_inertia_b] = ResponseLanes::<P>::of(batches).inverse_inertia;
    (needed_a * inverse_inertia_a).max(needed_b * inverse_inertia_b).gt(P::splat(1.0)).any()
}

/// Damps the bodies that have too little inertia. `colours` has the colours in use on each of the world's bodies.
#[inline(always)]
pub(crate) fn damp_light_bodies<L: Lanes>(
    mut bodies: JointedBodies,
    batches: &[JointBatch],
    forces: &ConstraintRows<JointForces>,
    colours: &[[u32; 2]],
    constants: &Constants,
) {
    for (index, batch) in batches.iter().enumerate() {
        if batch.needs_damping == 0 {
            continue;
        }
        let force = JointForceLanes::<L>::gather(forces.pack::<L>(index)).reaction_force.length();
        let [needed_a, needed_b] = needed_inertias(from_ref(batch), force, constants);
        let needed = [needed_a.wide(), needed_b.wide()];
        for lane in 0..forces.rows(index).len() {
            for (side, needed) in needed.iter().enumerate() {
                let Some((row, mut body)) = bodies.get_mut(index, lane, side) else { continue };
                // A body with no other constraint is solved exactly, and swings freely however small it is.
                let [contact_colours, joint_colours] = colours[row];
                if contact_colours.count_ones() + joint_colours.count_ones() > 1 {
                    body.damp_spin(0, needed.0[lane]);
                }
            }
        }
    }
}
