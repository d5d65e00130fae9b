//! Which shapes a query sees.

use std::fmt;

use super::search::Candidate;
use crate::definition::{BodyId, BodyKind, ShapeTag, setters};
use crate::storage::Registry;

/// Which shapes a query sees. By default it sees every enabled shape but sensors.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct QueryFilter<'a> {
    /// The categories that it sees.
    pub mask: u64,
    /// Whether it sees shapes that are not sensors.
    pub solids: bool,
    /// Whether it sees sensors.
    pub sensors: bool,
    /// The kinds of body that it sees, or all with `None`.
    pub kinds: Option<&'a [BodyKind]>,
    /// A body that it does not see, such as the one that shoots.
    pub exclude: Option<BodyId>,
    /// Whether a ray or shape cast passes through the shapes that it starts in, instead of hitting them at distance 0.
    pub skip_inside: bool,
    /// A further test, of each shape that passes all the others. Which shapes it is asked about, and in what order,
    /// differs from run to run.
    pub predicate: Option<&'a (dyn Fn(ShapeTag) -> bool + Sync)>,
}

impl Default for QueryFilter<'_> {
    fn default() -> Self {
        Self::new()
    }
}

impl<'a> QueryFilter<'a> {
    /// A filter that sees every enabled shape but sensors.
    pub const fn new() -> Self {
        Self {
            mask: u64::MAX,
            solids: true,
            sensors: false,
            kinds: None,
            exclude: None,
            skip_inside: false,
            predicate: None,
        }
    }

    setters! {
        mask(bits: u64) = bits;
        solids(on: bool) = on;
        sensors(on: bool) = on;
        kinds(kinds: &'a [BodyKind]) = Some(kinds);
        exclude(body: BodyId) = Some(body);
        skip_inside(on: bool) = on;
        predicate(accepts: &'a (dyn Fn(ShapeTag) -> bool + Sync)) = Some(accepts);
    }

    #[inline(always)]
    pub(crate) fn accepts(&self, registry: &Registry, Candidate { slot, record, .. }: Candidate) -> bool {
        let shape = record.def();
        (if shape.sensor { self.sensors } else { self.solids })
            && shape.enabled
            && (self.mask == u64::MAX || shape.filter.category & self.mask != 0)
            && self
                .exclude
                .is_none_or(|body| body.0.slot != record.body || body.0 != registry.bodies.handle(record.body))
            && self.kinds.is_none_or(|kinds| kinds.contains(&registry.bodies[record.body].options.kind))
            && self.predicate.is_none_or(|accepts| accepts(registry.tag(slot)))
    }
}

impl fmt::Debug for QueryFilter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { mask, solids, sensors, kinds, exclude, skip_inside, predicate } = self;
        (f.debug_struct("QueryFilter").field("mask", mask).field("solids", solids).field("sensors", sensors))
            .field("kinds", kinds)
            .field("exclude", exclude)
            .field("skip_inside", skip_inside)
            .field("predicate", &predicate.map(|_| ..))
            .finish()
    }
}
