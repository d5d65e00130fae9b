//! Keeps each contact's springs inside the sweep's bound of stability, whatever the settings.
//!
//! A lone spring is solved exactly, and is stable at any stiffness. But a mode that runs through several constraints,
//! such as the sway of a tower, is barely moved by one pass, and its impulses build up over many warm starts. Let s be
//! the springs' mass scale, x their angular frequency times the substep h, and f a factor by which the effective masses
//! are divided. In a substep, the two passes change the impulses p by
//!
//! ```text
//! M dp = -(1 - s) p - (1 + s) u - (1 - s) x^2 C / h
//! ```
//!
//! for velocities u and errors C. Here M is the lower triangle of the constraints' matrix A, with f times its diagonal,
//! and all is scaled so that this is 1. A slow mode has A dp = 0, and so sees M = 1 - 1 / (2 f) + i k, where k comes
//! from the skew part of the triangle. The impulse thus lags the error by M h / (1 - s), while the damping leads it by
//! (1 + s) h / ((1 - s) x^2). The mode makes energy if the lag is the longer. That gives two bounds.
//!
//! **Stiffness.** Where k is zero, as in any chain, `x^2 < (1 + s) / (1 - 1 / (2 f))`. A contact's two points are
//! solved together. If their equations have the correlation r, they act as one spring of (1 + r) x^2 against pressing
//! and one of (1 - r) x^2 against tilting, and each must keep the bound. A thin post has r near 1.
//!
//! **Crowding.** The n constraints of one body all couple to each other. If the body has the share c of each one's
//! inverse mass, k grows as n c / f, and no x is then low enough: a light tray under many boxes shakes for ever. A mode
//! of frequency W gains k W / 2 in a substep, and loses about (1 - s + W^2) / 2. So it is stable at every W if
//! `n c / f` is below a constant times `sqrt(1 - s)`, and f is raised until it is. This is the mass splitting of Tonge,
//! Benevolenski and Voroshilov (2012), applied only as far as it is needed, since it makes a contact f times softer.

use crate::simd::Pack;
use crate::solver::access::ResponseLanes;
use crate::solver::constants::Constants;
use crate::storage::{Manifold, ManifoldLanes};

/// The share of the bound on stiffness that a spring may use. The rest is the damping of slow modes.
const BOUND_SHARE: f32 = 0.75;

/// The constant of the bound on crowding. For n equal constraints on default settings, the eigenvalues of a substep ask
/// for an f of about 2 n c / 3, which this gives.
const MAX_CROWDING: f32 = 7.5;

/// What is taken off n c. A chain, whose bodies have two constraints each, has no skew at all.
const CHAIN_CROWDING: f32 = 2.0;

/// The greatest mass of the spring against tilting, in masses of the lighter point. It makes a face four times as
/// stiff. The test `an_untidy_column_of_mixed_boxes_stands` needs that spring.
const MAX_TILT_MASS: f32 = 1.5;

/// The normal velocities that unit impulses at a contact's two points cause, before any splitting.
#[derive(Clone, Copy)]
pub(super) struct PointResponses<P> {
    /// At the same point.
    pub own: [P; 2],
    /// At the other point.
    pub coupling: P,
}

/// The normal springs of some contacts.
#[derive(Clone, Copy)]
pub(super) struct Springs<P> {
    /// f, by which all of a contact's effective masses are divided.
    pub split: P,
    /// See [`Softness`](crate::solver::softness::Softness).
    pub bias_rate: P,
    /// The mass of a third spring, which acts on the difference between the two separations.
    pub tilt_mass: P,
}

/// `counts` has the number of constraints on each body.
#[inline(always)]
pub(super) fn stable_springs<P: Pack>(
    manifold: &ManifoldLanes<P>,
    bodies: ResponseLanes<P>,
    counts: [P; 2],
    points: PointResponses<P>,
    constants: &Constants,
) -> Springs<P> {
    let (zero, one) = (P::zero(), P::splat(1.0));
    let Constants { contact_softness: dynamic, infinite_mass_softness: stiff, .. } = *constants;
    let [mass_a, mass_b] = bodies.inverse_mass;
    let has_infinite_mass = mass_a.min(mass_b).le(zero);
    let mass_scale = has_infinite_mass.select(P::splat(stiff.mass_scale), P::splat(dynamic.mass_scale));
    let wanted_rate = has_infinite_mass.select(P::splat(stiff.bias_rate), P::splat(dynamic.bias_rate));

    // Contacts with a body of infinite mass are solved last and must be met exactly, so they are not split.
    let max_crowding = MAX_CROWDING * (1.0 - dynamic.mass_scale).sqrt();
    let split = (crowding(manifold, bodies, counts).and_not(has_infinite_mass) * P::splat(1.0 / max_crowding)).max(one);

    // A bias rate is (1 - s) x^2 / h.
    let max_rate =
        P::splat(BOUND_SHARE * constants.inverse_h) * (one - mass_scale * mass_scale) * split / (split - P::splat(0.5));
    let has_two_points = manifold.separation[1].lt(P::splat(Manifold::ABSENT));
    let correlation = (points.coupling * (points.own[0] * points.own[1]).sqrt().inverse()) & has_two_points;
    let bias_rate = wanted_rate.min(max_rate / (one + correlation.abs()));

    // A tower leans by the tilt of its faces, so a third spring takes up the room that the bound leaves for tilting.
    // That costs damping, which a heavy body on a light one cannot spare. So the spring fades as 4 mA mB / (mA + mB)^2,
    // and as 1 / f.
    let width = manifold.normal_lever[1] - manifold.normal_lever[0];
    let tilt_response = (bodies.inverse_inertia[0] + bodies.inverse_inertia[1]) * width * width;
    let room = (max_rate - (one - correlation) * bias_rate).max(zero);
    let heaviest = P::splat(MAX_TILT_MASS) * points.own[0].max(points.own[1]).inverse();
    let share_a = mass_a * (mass_a + mass_b).inverse();
    let fade = P::splat(4.0) * share_a * (one - share_a) / (split * split);
    let tilt_mass = (room * (tilt_response * bias_rate).inverse()).min(heaviest) * fade;
    Springs { split, bias_rate, tilt_mass }
}

/// n c less [`CHAIN_CROWDING`], for the more crowded of the two bodies.
///
/// The bound is for n contacts that all push one way, as on a tray. Among bodies of like mass they come from all sides,
/// and only about half of them couple. So n is also weighed by the body's share of the two inverse masses. Without that
/// a deep pile softens, gains contacts, and softens further, as the test `a_deep_pile_of_compounds_does_not_soften` shows.
#[inline(always)]
fn crowding<P: Pack>(manifold: &ManifoldLanes<P>, bodies: ResponseLanes<P>, counts: [P; 2]) -> P {
    let lever_b = P::splat(0.5) * (manifold.normal_lever[0] + manifold.normal_lever[1]);
    let lever_a = lever_b + manifold.lever_shift;
    let a = bodies.inverse_mass[0] + bodies.inverse_inertia[0] * lever_a * lever_a;
    let b = bodies.inverse_mass[1] + bodies.inverse_inertia[1] * lever_b * lever_b;
    let [mass_a, mass_b] = bodies.inverse_mass;
    let per_mass = (mass_a + mass_b).inverse();
    (counts[0] * a * (mass_a * per_mass)).max(counts[1] * b * (mass_b * per_mass)) * (a + b).inverse()
        - P::splat(CHAIN_CROWDING)
}
