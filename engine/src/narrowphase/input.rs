//! What the narrowphase reads.

use crate::definition::StepParams;
use crate::geometry::Placed;
use crate::math::Position;
use crate::simd::Lanes;
use crate::storage::{ContactHeader, Manifold, Proxies, Registry, ShapeRecord};

/// The most proxies whose placements fit in a processor core's second-level cache.
const CACHED_PROXIES: usize = 4096;

/// The kernels' tolerances, in world units. See [`StepParams`].
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub margin: f32,
    pub slop: f32,
}

/// The shapes and the settings that contacts are made from.
#[derive(Clone, Copy)]
pub(crate) struct NarrowphaseInput<'a> {
    pub proxies: &'a Proxies,
    pub registry: &'a Registry,
    pub params: &'a StepParams,
}

impl<'a> NarrowphaseInput<'a> {
    /// Where a contact's deeper point was in the world when the step began.
    pub fn contact_point(&self, header: &ContactHeader, manifold: &Manifold) -> Position {
        let side = header.dynamic_side();
        let placement = &self.proxies.placement[header.proxies[side] as usize];
        placement.center() + (manifold.arm(side, manifold.deeper_point()) - placement.arm)
    }

    /// The record of a proxy's shape.
    #[inline]
    pub(super) fn shape(&self, proxy: u32) -> &'a ShapeRecord {
        &self.registry.shapes[self.proxies.header[proxy as usize].shape]
    }

    /// A proxy's outline at its place in the world.
    pub(super) fn placed(&self, proxy: u32) -> Placed<'a> {
        self.proxies.placement[proxy as usize].placed(self.shape(proxy).convex())
    }

    /// Prefetches the placements of some pairs of proxies. Pairs are not sorted by proxy, so in a large world nearly
    /// every placement would be a cache miss.
    #[inline(always)]
    pub(super) fn prefetch<L: Lanes>(&self, pairs: impl Iterator<Item = [u32; 2]>) {
        if self.proxies.len() > CACHED_PROXIES {
            pairs.flatten().for_each(|row| L::prefetch(self.proxies.placement.as_ptr().wrapping_add(row as usize)));
        }
    }

    #[inline(always)]
    pub(super) fn tolerance(&self) -> Tolerance {
        Tolerance { margin: self.params.margin, slop: self.params.slop }
    }
}
