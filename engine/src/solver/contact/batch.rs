//! What the solver keeps for eight contacts during a step. Impulses are those of one substep.

use std::mem::offset_of;

use bytemuck::{Pod, Zeroable};

use crate::simd::Wide;
use crate::solver::access::Batch;
use crate::storage::ContactFlags;

pub(crate) type ContactBatch = Batch<ContactConstraints>;

/// One point of each contact.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct ContactPoint {
    /// r x n for B, where r is the arm from B's centre of mass to the point and n is the normal.
    pub normal_lever: Wide,
    /// The effective mass along the normal.
    pub normal_mass: Wide,
    pub normal_impulse: Wide,
    pub separation: Wide,
}

/// See [`Manifold`](crate::storage::Manifold) for the geometry.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ContactConstraints {
    pub(super) normal: [Wide; 2],
    /// What to add to a point's `normal_lever` to get the one for A.
    pub(super) lever_shift: Wide,
    /// The union of the contacts' [`ContactFlags`].
    pub(super) flags: u16,
    /// 1 if the batch before this one has the same colour, and otherwise 0.
    pub(super) continues_colour: u16,
    /// 1 if the contacts share a hub, and otherwise 0. See `islands/hubs.rs`.
    pub(super) shares_hub: u32,
    padding: [u32; 6],
    pub(super) points: [ContactPoint; 2],
    /// The normal velocity that a unit impulse at one point gives the other point.
    pub(super) coupling: Wide,
    /// One over the determinant of the two points' equations, when each is scaled to have 1 on the diagonal.
    pub(super) inverse_determinant: Wide,
    /// The centripetal acceleration of A relative to B, along the normal and along the tangent. See `curvature.rs`.
    pub(super) centripetal: [Wide; 2],
    /// See [`Springs`](super::stability::Springs) for these two.
    pub(super) bias_rate: Wide,
    pub(super) tilt_mass: Wide,

    // The biased pass reads nothing from here on.
    /// Each point's separation when the step began.
    pub(super) initial_separation: [Wide; 2],
    /// r . n for A and for B.
    pub(super) tangent_lever: [Wide; 2],
    pub(super) friction: Wide,
    /// The effective mass along the tangent.
    pub(super) tangent_mass: Wide,
    pub(super) tangent_impulse: Wide,
    /// The sum of the normal impulses of both points, over all substeps so far.
    pub(super) total_impulse: Wide,
}

/// What only batches with restitution, rolling resistance or a surface speed use.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ContactExtras {
    pub(super) restitution: Wide,
    /// What the effective masses were divided by. See `stability.rs`.
    pub(super) split: Wide,
    /// Half of what gravity and forces add to the normal velocity in a substep.
    pub(super) half_increment: Wide,
    pub(super) surface_speed: Wide,
    /// The greatest rolling impulse for each unit of normal impulse.
    pub(super) rolling_lever: Wide,
    pub(super) rolling_impulse: Wide,
}

impl ContactConstraints {
    /// How many bytes of a [`ContactBatch`] the biased pass reads.
    pub(super) const BIASED_SIZE: usize = ContactBatch::HEADER_SIZE + offset_of!(Self, initial_separation);

    /// Whether any contact has any of these flags.
    #[inline(always)]
    pub(super) fn has(&self, flags: ContactFlags) -> bool {
        self.flags & flags.bits() != 0
    }

    /// Whether the batch's [`ContactExtras`] are in use.
    #[inline(always)]
    pub(super) fn has_extras(&self) -> bool {
        self.has(ContactFlags::BOUNCY | ContactFlags::SURFACE)
    }

    #[inline(always)]
    pub(super) fn has_second_points(&self) -> bool {
        self.has(ContactFlags::TWO_POINTS)
    }
}
