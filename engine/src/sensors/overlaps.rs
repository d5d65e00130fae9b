//! The overlaps on record, and their begins and ends.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::crowds::CrowdSearch;
use super::find;
use crate::math::CompactSort;
use crate::parallel::Team;
use crate::query::QueryView;
use crate::storage::{ProxyFlags, Registry, SharedShape, Table, fieldwise_clone, grow};

fieldwise_clone! {
    /// Which shapes overlap which sensors. Clones share it until it changes.
    #[derive(Default)]
    pub(crate) struct Overlaps {
        /// By slot, the pairs that each shape is in: the slots of a sensor and of its visitor.
        pairs: Table<Option<Arc<BTreeSet<[u32; 2]>>>>,
        /// The shapes that were linked or unlinked since the last pass.
        relinked: Vec<u32>,
        /// Whether one of those is or was a sensor.
        sensor_relinked: bool,
        /// The sorted slots of the shapes that are among too many sensors. It is a cache.
        crowded: Vec<u32>,
        /// The shapes that hold or held a fluid or a field, and were edited.
        edited_fluids: Vec<u32>,
        /// False only if the world has no sensor. Like the next two, it only lets a step skip a pass, and does not
        /// affect a result.
        any_sensor: bool,
        any_fluid: bool,
        any_field: bool,
    }
}

impl Overlaps {
    /// Notes that a shape enters or leaves the awake rows or the trees.
    #[inline]
    pub fn note_relinked(&mut self, slot: u32, shared: &SharedShape) {
        self.any_sensor |= shared.def.sensor;
        self.sensor_relinked |= shared.def.sensor;
        self.any_fluid |= shared.def.fluid.is_some();
        self.any_field |= shared.def.gravity.is_some();
        if self.any_sensor {
            grow(&mut self.relinked).push(slot);
        }
    }

    /// Notes that an edit changes a shape.
    #[inline]
    pub fn note_edited(&mut self, slot: u32, shared: &SharedShape) {
        if shared.def.is_medium() {
            self.edited_fluids.push(slot);
        }
    }

    pub fn crowded(&self) -> &[u32] {
        &self.crowded
    }

    pub fn any_fluid(&self) -> bool {
        self.any_fluid
    }

    pub fn any_field(&self) -> bool {
        self.any_field
    }

    pub(super) fn take_edited_fluids(&mut self) -> Vec<u32> {
        std::mem::take(&mut self.edited_fluids)
    }

    pub fn any_sensor(&self) -> bool {
        self.any_sensor
    }

    #[inline]
    fn pairs_of(&self, slot: u32) -> Option<&Arc<BTreeSet<[u32; 2]>>> {
        if (slot as usize) < self.pairs.len() { self.pairs[slot].as_ref() } else { None }
    }

    /// The shapes that overlapped a shape after the last step, in an order that must not affect a result.
    pub fn partners(&self, slot: u32) -> impl Iterator<Item = u32> {
        self.pairs_of(slot).into_iter().flat_map(|pairs| pairs.iter()).map(move |&[a, b]| if a == slot { b } else { a })
    }

    /// What a snapshot keeps: the pairs on record, and the edited fluids that can still wake something.
    pub fn saved(&self, registry: &Registry) -> (Vec<[u32; 2]>, Vec<u32>) {
        let Self {
            pairs,
            edited_fluids,
            relinked: _,
            sensor_relinked: _,
            crowded: _,
            any_sensor: _,
            any_fluid: _,
            any_field: _,
        } = self;
        let own =
            |slot: u32| pairs[slot].iter().flat_map(|all| all.iter().copied()).filter(move |pair| pair[0] == slot);
        let matters = |&slot: &u32| registry.shapes.is_live(slot) || self.pairs_of(slot).is_some();
        ((0..pairs.len() as u32).flat_map(own).collect(), edited_fluids.iter().copied().filter(matters).collect())
    }

    /// Puts back what was [`saved`](Self::saved). The next pass looks at every pair again.
    pub fn load(&mut self, pairs: &[[u32; 2]], edited_fluids: Vec<u32>) {
        pairs.iter().for_each(|&pair| self.set(pair, true));
        self.relinked.extend(pairs.as_flattened());
        self.any_sensor |= !(pairs.is_empty() && edited_fluids.is_empty());
        self.edited_fluids = edited_fluids;
    }

    /// Takes the pairs of removed shapes off the record, and reports each.
    pub fn end_removed(&mut self, registry: &Registry, mut report: impl FnMut([u32; 2])) {
        for index in 0..self.relinked.len() {
            let slot = self.relinked[index];
            let Some(pairs) = self.pairs_of(slot).filter(|_| !registry.shapes.is_live(slot)).cloned() else { continue };
            for &pair in pairs.iter() {
                self.set(pair, false);
                report(pair);
            }
        }
    }

    /// Puts a pair on record, or takes it off.
    fn set(&mut self, pair: [u32; 2], overlapping: bool) {
        for slot in pair {
            while self.pairs.len() <= slot as usize {
                self.pairs.push(None);
            }
            let entry = &mut self.pairs[slot];
            let set = Arc::make_mut(entry.get_or_insert_default());
            if overlapping {
                set.insert(pair);
            } else if set.remove(&pair) && set.is_empty() {
                *entry = None;
            }
        }
    }
}

/// Memory for the sensor pass.
#[derive(Default)]
pub(crate) struct SensorPass {
    /// For each task's awake shapes. They are empty between passes.
    tasks: Vec<OverlapLists>,
    /// For all awake and relinked shapes.
    all: OverlapLists,
    crowds: CrowdSearch,
}

/// The overlaps of some shapes.
#[derive(Default)]
struct OverlapLists {
    /// As they are on record.
    before: Vec<[u32; 2]>,
    /// As they are found.
    now: Vec<[u32; 2]>,
}

/// The fewest proxies that are worth a task.
const GRAIN: usize = 128;

impl SensorPass {
    /// Brings [`Overlaps::crowded`] up to date.
    pub fn find_crowds(&mut self, view: QueryView, overlaps: &mut Overlaps) {
        self.crowds.update(view, overlaps.sensor_relinked, &mut overlaps.relinked, &mut overlaps.crowded);
    }

    /// Brings the record up to date. Calls `report` with the slots of each pair that began (true) or ended (false), in an
    /// order that must not affect a result.
    pub fn update(
        &mut self,
        team: Team,
        view: QueryView,
        overlaps: &mut Overlaps,
        mut report: impl FnMut([u32; 2], bool),
    ) {
        sweep2d_profiling::zone!("sensors");
        self.find_crowds(view, overlaps);
        overlaps.relinked.compact_sort();
        overlaps.relinked.dedup();
        let (Self { tasks, all, .. }, record, proxies) = (self, &*overlaps, &view.awake.proxies);
        let on_record = |slot: u32| record.pairs_of(slot).into_iter().flat_map(|pairs| pairs.iter());
        all.before.clear();
        all.before.extend(record.relinked.iter().flat_map(|&slot| on_record(slot)));
        all.now.clear();
        find::resting_overlaps(view, &record.relinked, &record.crowded, &mut all.now);
        let found = team.collect(proxies.len(), GRAIN, tasks, |rows, OverlapLists { before, now }| {
            let awake = find::awake_among(view, rows.clone());
            before.extend(awake.flat_map(|(row, _)| on_record(proxies.header[row as usize].shape)));
            find::awake_overlaps(view, rows, &record.crowded, now);
        });
        let OverlapLists { before, now } = all;
        for lists in found {
            before.append(&mut lists.before);
            now.append(&mut lists.now);
        }
        for list in [&mut *before, &mut *now] {
            list.compact_sort();
            list.dedup();
        }
        if before != now {
            for (these, those, began) in [(&*before, &*now, false), (&*now, &*before, true)] {
                for &pair in these.iter().filter(|pair| those.binary_search(pair).is_err()) {
                    overlaps.set(pair, began);
                    report(pair, began);
                }
            }
        }
        overlaps.relinked.clear();
        overlaps.sensor_relinked = false;
        overlaps.any_sensor = !view.resting.sensors.is_empty()
            || find::awake_rows(view).any(|(_, flags)| flags.contains(ProxyFlags::SENSOR));
        overlaps.any_fluid &= overlaps.any_sensor;
        overlaps.any_field &= overlaps.any_sensor;
    }
}
