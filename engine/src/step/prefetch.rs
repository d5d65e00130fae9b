//! Prefetches the worlds that a loop over a batch will come to next.
//!
//! Thousands of worlds do not fit in the cache, and each is dozens of small allocations that lie up to three pointers
//! deep. So each level is fetched one world earlier than the level that it points to.

use std::slice::from_ref;

use crate::simd::prefetch_all;
use crate::state::State;

/// The most awake bodies of a world whose rows are prefetched for a call that needs only a few.
const MAX_BODIES: usize = 16;

/// For a loop that reads or edits a few bodies and joints. `ahead(n)` is the world that comes `n` after this one.
#[inline]
pub(crate) fn prefetch_for_calls<'a>(ahead: impl Fn(usize) -> Option<&'a State>) {
    if let Some(State { registry, awake, .. }) = ahead(3) {
        prefetch_all(from_ref(&registry.bodies));
        prefetch_all(from_ref(&registry.joints));
        prefetch_all(from_ref(&awake.bodies.pose));
        prefetch_all(from_ref(&awake.bodies.velocity));
    }
    if let Some(State { registry, .. }) = ahead(2) {
        registry.bodies.prefetch_chunks();
        registry.joints.prefetch_chunks();
    }
    if let Some(State { registry, awake, .. }) = ahead(1).filter(|next| next.awake.bodies.pose.len() <= MAX_BODIES) {
        registry.bodies.prefetch_if_short();
        registry.joints.prefetch_if_short();
        prefetch_all(&awake.bodies.pose);
        prefetch_all(&awake.bodies.velocity);
    }
}

/// The same for a loop that steps small worlds.
pub(super) fn prefetch_for_steps<'a>(ahead: impl Fn(usize) -> Option<&'a State>) {
    if let Some(state) = ahead(3) {
        prefetch_all(from_ref(state));
    }
    if let Some(State { registry, resting, .. }) = ahead(2) {
        registry.bodies.prefetch_chunks();
        resting.fixed.nodes.prefetch_chunks();
    }
    if let Some(State { registry, awake, resting, .. }) = ahead(1) {
        awake.prefetch();
        registry.bodies.prefetch_if_short();
        resting.fixed.nodes.prefetch_if_short();
    }
}
