//! Holds the normal and the levers of two faces that rest on each other, so that towers do not buckle.
//!
//! Two points a width w apart, each a spring of stiffness k, resist a tilt with k w^2 / 2 for each radian. A load F on
//! bodies of height a feeds the tilt with F a, because the normal and the levers turn with the faces. By Greenhill's
//! formula, a column of N bodies of weight W therefore buckles once
//!
//! ```text
//! N^3 > 7.84 (k w^2 / 2) / (W a)
//! ```
//!
//! Rigid bodies would stand, but the sweep cannot make k much greater: see `solver/contact/stability.rs`. So the term
//! F a is taken away instead. The contact keeps its normal and its levers, and only its separations follow the bodies.
//!
//! That leaves a false torque of F a times the angle by which the contact lags, which would brake bodies that really
//! turn together. So a hold works like static friction. It begins only when the contact is all but still, and it ends
//! for good when the lag reaches [`MAX_LAG`], unless the contact comes to rest again.

use crate::definition::StepParams;
use crate::simd::{Pack, PerLane, Vector};
use crate::storage::{ContactFlags, Manifold, ManifoldLanes};

/// The greatest angle by which a held contact lags the true one, in radians. It is also the most by which a tower on a
/// slowly tilting floor can outlast its true angle: 1.1 degrees.
const MAX_LAG: f32 = 0.02;

/// A contact's springs give by the same length whatever the bodies' size, so small bodies tilt further on them. Their
/// contacts may lag by a slop across their size, up to this angle.
const MAX_SMALL_LAG: f32 = 0.06;

/// A hold begins only if the contact turns more slowly than this, in radians a second.
const STILL_SPIN: f32 = 0.01;

/// A bit for each lane that is held in this step, and for each that was in the last.
pub(super) struct HeldLanes {
    pub now: u32,
    pub before: u32,
}

/// Gives the contacts that are held their `old` normals and levers. `flags` are those of
/// the last step.
#[inline(always)]
pub(super) fn hold<P: Pack>(
    old: &ManifoldLanes<P>,
    new: &mut ManifoldLanes<P>,
    flags: PerLane<ContactFlags>,
    params: &StepParams,
) -> HeldLanes {
    let height = new.tangent_lever[0].abs() + new.tangent_lever[1].abs();
    let size = height.max(new.normal_lever[1] - new.normal_lever[0]);
    let held_lag = (P::splat(params.slop) / size).clamp(P::splat(MAX_LAG), P::splat(MAX_SMALL_LAG));
    // The flags are widened first, so that the tests on them become vector code with no branches.
    let flags = P::each_lane(|lane| u32::from(flags[lane].bits()));
    let can_be_held =
        lanes_with::<P>(&flags, ContactFlags::TWO_POINTS | ContactFlags::INFINITE_MASS, ContactFlags::TWO_POINTS);
    let is_moving = lanes_with::<P>(&flags, ContactFlags::MOVING, ContactFlags::MOVING);
    let limit = is_moving.select(P::splat(STILL_SPIN * params.dt), P::splat(MAX_SMALL_LAG)) & can_be_held;
    // The held normal must lie in the true one's cone of friction, or it would stop a body that should slide.
    let max_lag = held_lag.min(limit).min(old.friction);
    let has_not_turned = old.normal.cross(new.normal).abs().lt(max_lag) & old.normal.dot(new.normal).gt(P::zero());

    // A body that tilts by an angle moves its levers by that angle times its height above the faces. Sliding moves them
    // too.
    let drifts = [new.normal_lever[0] - old.normal_lever[0], new.normal_lever[1] - old.normal_lever[1]];
    let shift = new.lever_shift - old.lever_shift;
    let drift = drifts[0].abs().max(drifts[1].abs()).max((drifts[0] + shift).abs().max((drifts[1] + shift).abs()));
    let is_held = has_not_turned & drift.le(max_lag * height) & new.separation[1].lt(P::splat(Manifold::ABSENT));

    new.normal = Vector::select(is_held, old.normal, new.normal);
    new.lever_shift = is_held.select(old.lever_shift, new.lever_shift);
    for index in 0..2 {
        new.normal_lever[index] = is_held.select(old.normal_lever[index], new.normal_lever[index]);
        new.tangent_lever[index] = is_held.select(old.tangent_lever[index], new.tangent_lever[index]);
    }
    HeldLanes { now: is_held.bits(), before: limit.ge(P::splat(MAX_SMALL_LAG)).bits() }
}

/// A mask of the lanes that, of the `tested` flags, have just the `wanted` ones.
#[inline(always)]
fn lanes_with<P: Pack>(flags: &PerLane<u32>, tested: ContactFlags, wanted: ContactFlags) -> P {
    let (tested, wanted) = (u32::from(tested.bits()), u32::from(wanted.bits()));
    P::from_lanes(|lane| f32::from_bits(u32::from(flags[lane] & tested == wanted).wrapping_neg()))
}
