//! The pairs of shapes that characters touch.

use crate::definition::ShapeId;
use crate::math::CompactSort;
use crate::state::events::ShapePair;
use crate::storage::{Registry, fieldwise_clone};

/// Two shapes that a character's move brought together.
#[derive(Clone, Copy)]
pub(crate) struct Touch {
    /// The slot of the character's body.
    pub body: u32,
    /// The slots of the character's shape and of the other.
    pub shapes: [u32; 2],
}

fieldwise_clone! {
    #[derive(Default)]
    pub(crate) struct Touches {
        /// Those of the moves since the last step, sorted by body. A shape may have been removed since.
        pub pending: Vec<Touch>,
        /// Those of the last step, which owe an end. Each is [`unordered`], and the list is sorted.
        pub reported: Vec<[u32; 2]>,
    }
}

/// Two slots, the lower first.
pub(crate) fn unordered([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

pub(super) fn slots_of(pair: &ShapePair) -> [u32; 2] {
    unordered([pair.a.shape.0.slot, pair.b.shape.0.slot])
}

pub(super) fn are_live(registry: &Registry, shapes: [u32; 2]) -> bool {
    shapes.into_iter().all(|shape| registry.shapes.is_live(shape))
}

impl Touches {
    pub(super) fn rows_of(&self, body: u32) -> std::ops::Range<usize> {
        self.pending.partition_point(|touch| touch.body < body)
            ..self.pending.partition_point(|touch| touch.body <= body)
    }

    /// The pending touches of one character.
    pub fn pending_of(&self, body: u32) -> &[Touch] {
        &self.pending[self.rows_of(body)]
    }

    /// The touches that owe an end.
    pub fn reported_pairs(&self, registry: &Registry) -> impl Iterator<Item = ShapePair> {
        self.reported.iter().map(|&shapes| ShapePair::of(registry, shapes))
    }

    /// The lists that a snapshot stores, in key order: the pending touches and the reported ones.
    pub fn saved(&self, registry: &Registry) -> (Vec<[ShapeId; 2]>, Vec<ShapePair>) {
        let live = self.pending.iter().filter(|touch| are_live(registry, touch.shapes));
        let mut pending: Vec<_> = live.map(|touch| touch.shapes.map(|shape| registry.tag(shape))).collect();
        pending.compact_sort_by_key(|tags| tags.map(|tag| tag.sort_key()));
        pending.dedup();
        let mut reported: Vec<_> = self.reported_pairs(registry).collect();
        reported.compact_sort_by_key(ShapePair::sort_key);
        (pending.into_iter().map(|tags| tags.map(|tag| tag.shape)).collect(), reported)
    }

    /// Undoes [`Self::saved`]. `None` if a pair is on one body, or a reported one is repeated.
    pub fn loaded(registry: &Registry, pending: &[[ShapeId; 2]], reported: &[ShapePair]) -> Option<Self> {
        let body_of = |shape: u32| registry.shapes[shape].body;
        let slots = pending.iter().map(|shapes| shapes.map(|shape| shape.0.slot));
        let mut pending: Vec<_> = slots.map(|shapes| Touch { body: body_of(shapes[0]), shapes }).collect();
        pending.compact_sort_by_key(|touch| touch.body);
        let mut reported: Vec<_> = reported.iter().map(slots_of).collect();
        reported.compact_sort();
        let is_sound = reported.is_sorted_by(|a, b| a < b)
            && pending.iter().map(|touch| &touch.shapes).chain(&reported).all(|&[a, b]| body_of(a) != body_of(b));
        is_sound.then_some(Self { pending, reported })
    }
}
