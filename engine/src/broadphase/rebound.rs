use crate::storage::{grow, trim};

/// The contacts that were bound to new proxies in this step, as sorted pairs of shape slots. The broadphase finds
/// their pairs again, and must not make them twice.
#[derive(Default)]
pub(crate) struct ReboundPairs(Vec<[u32; 2]>);

impl ReboundPairs {
    pub fn add(&mut self, [a, b]: [u32; 2]) {
        grow(&mut self.0).push([a.min(b), a.max(b)]);
    }

    /// Must come between adding and asking.
    pub fn sort(&mut self) {
        self.0.sort_unstable();
    }

    #[inline(always)]
    pub fn has(&self, [a, b]: [u32; 2]) -> bool {
        !self.0.is_empty() && self.0.binary_search(&[a.min(b), a.max(b)]).is_ok()
    }

    pub fn clear(&mut self, usual: usize) {
        self.0.clear();
        trim(&mut self.0, usual);
    }
}
