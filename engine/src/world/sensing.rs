//! Where sensors and fluids come into a step.

use super::events::{ShapePair, Warning};
use super::state::State;
use super::step::Step;
use crate::query::{AwakeIndex, QueryView};
use crate::sensors::Buoyancy;
use crate::simd::{Path, Simd};

/// A view that borrows only the fields that it reads.
macro_rules! view {
    ($state:expr, $index:expr, $path:expr) => {
        QueryView {
            registry: &$state.registry,
            awake: &$state.awake,
            resting: &$state.resting,
            index: $index,
            path: $path,
        }
    };
}

impl State {
    #[inline]
    pub(super) fn view<'a>(&'a self, index: &'a AwakeIndex, path: Path) -> QueryView<'a> {
        view!(self, index, path)
    }

    /// Wakes what changed fluids hold, and ends the overlaps of removed shapes while their records can still be read.
    pub(super) fn settle_sensors(&mut self) {
        if !self.overlaps.any_sensor() {
            return;
        }
        let index = AwakeIndex::default();
        for body in Buoyancy::bodies_to_wake(view!(self, &index, Path::choose(Simd::Portable)), &mut self.overlaps) {
            self.wake(body);
        }
        let Self { registry, overlaps, events, .. } = self;
        overlaps.end_removed(registry, |[a, b]| {
            events.sensor_ends.push(ShapePair { a: registry.tag(a), b: registry.tag(b) })
        });
    }

    pub(super) fn float_bodies(&mut self, step: &mut Step) {
        if !self.overlaps.any_fluid() {
            return;
        }
        let index = AwakeIndex::default();
        for &(row, added) in step.scratch.rare().buoyancy.loads(self.view(&index, step.path), step.params) {
            self.awake.bodies.load[row as usize].iter_mut().zip(added).for_each(|(load, added)| *load += added);
        }
    }

    pub(super) fn sense(&mut self, step: &mut Step) {
        if !self.overlaps.any_sensor() {
            return;
        }
        let (index, registry, events) = (AwakeIndex::default(), &self.registry, &mut self.events);
        let crowded =
            step.scratch.rare().watch.update(view!(self, &index, step.path), &mut self.overlaps, |[a, b], began| {
                let list = if began { &mut events.sensor_begins } else { &mut events.sensor_ends };
                list.push(ShapePair { a: registry.tag(a), b: registry.tag(b) });
            });
        events
            .warnings
            .extend(crowded.iter().map(|&shape| Warning::Crowded(registry.body_tag(registry.shapes[shape].body))));
    }
}
