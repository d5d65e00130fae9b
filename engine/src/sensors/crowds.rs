//! Finds the shapes that lie among so many sensors that their overlaps would exhaust time and memory.
//!
//! Whether a shape is crowded depends only on where the shapes are, so it is the same after any history. A resting shape
//! keeps its answer until a sensor near it changes.

use std::ops::ControlFlow::{Break, Continue};

use super::find::{awake_rows, is_inside, may_sense};
use crate::broadphase::{Tree, TreeItem, crowd};
use crate::definition::limits::MAX_SENSORS;
use crate::math::{Bounds, CompactSort};
use crate::query::{Candidate, QueryView};
use crate::storage::ProxyFlags;

/// Memory for the search.
#[derive(Default)]
pub(super) struct CrowdSearch {
    items: Vec<TreeItem>,
    /// The slots of the awake sensors.
    awake_sensors: Tree,
    /// The slots of the shapes whose answer may have changed.
    suspects: Vec<u32>,
}

impl CrowdSearch {
    /// Brings the sorted slots in `crowded` up to date, and adds the shapes that enter or leave it to `relinked`.
    pub fn update(&mut self, view: QueryView, sensor_relinked: bool, relinked: &mut Vec<u32>, crowded: &mut Vec<u32>) {
        let proxies = &view.awake.proxies;
        let awake_sensors = || awake_rows(view).filter(|(_, flags)| flags.contains(ProxyFlags::SENSOR));
        if view.resting.sensors.len() + awake_sensors().count() < MAX_SENSORS {
            return relinked.append(crowded);
        }
        self.items.clear();
        self.items.extend(awake_sensors().map(|(row, _)| {
            let header = &proxies.header[row as usize];
            TreeItem::new(proxies.bounds[row as usize], header.shape, header.shape_class)
        }));
        self.awake_sensors.build(&mut self.items);

        self.suspects.clear();
        self.suspects.extend(awake_rows(view).map(|(row, _)| proxies.header[row as usize].shape));
        self.suspects.extend_from_slice(relinked);
        if sensor_relinked || !self.awake_sensors.is_empty() {
            self.add_shapes_under_sensors(view);
            self.suspects.extend_from_slice(crowded);
        }
        self.suspects.compact_sort();
        self.suspects.dedup();

        let has_changed = |&slot: &u32| {
            view.at_slot(slot).is_some_and(|shape| self.is_crowded(view, shape)) != crowded.binary_search(&slot).is_ok()
        };
        let changed: Vec<u32> = self.suspects.iter().copied().filter(has_changed).collect();
        let entering: Vec<u32> = changed.iter().copied().filter(|slot| crowded.binary_search(slot).is_err()).collect();
        crowded.retain(|slot| changed.binary_search(slot).is_err());
        crowded.extend(entering);
        crowded.compact_sort();
        relinked.extend(changed);
    }

    /// Adds to the suspects the resting shapes that the sensors among them may crowd.
    fn add_shapes_under_sensors(&mut self, view: QueryView) {
        let trees = [&view.resting.fixed, &view.resting.sleeping, &view.resting.sensors];
        // The sensors that cover many shapes share one search, since they may all cover the same.
        let mut shared = Bounds::EMPTY;
        for index in 0..self.suspects.len() {
            let Some(sensor) = view.at_slot(self.suspects[index]).filter(|shape| shape.record.def().sensor) else {
                continue;
            };
            let (bounds, first) = (view.bounds(sensor), self.suspects.len());
            let classes = view.registry.classes.meeting(&sensor.record.def().filter);
            let mut add = |shape| {
                self.suspects.push(shape);
                if self.suspects.len() - first < MAX_SENSORS { Continue(()) } else { Break(()) }
            };
            if trees.iter().any(|tree| tree.search(&bounds, classes, &mut add).is_break()) {
                self.suspects.truncate(first);
                shared = shared.union(&bounds);
            }
        }
        trees.iter().for_each(|tree| tree.overlapping(&shared, |node, lane| self.suspects.push(node.item(lane))));
    }

    fn is_crowded(&self, view: QueryView, shape: Candidate) -> bool {
        let (bounds, classes) = (view.bounds(shape), view.registry.classes.meeting(&shape.record.def().filter));
        let has_too_many = |counts: &dyn Fn(u32) -> bool| {
            let mut count = 0;
            let mut add = |sensor| {
                count += usize::from(counts(sensor));
                if count < MAX_SENSORS { Continue(()) } else { Break(()) }
            };
            [&view.resting.sensors, &self.awake_sensors]
                .iter()
                .any(|tree| tree.search(&bounds, classes, &mut add).is_break())
        };
        let crowds = |sensor: Candidate| {
            crowd::is_large_enough(sensor.record.convex(), shape.record.convex())
                && may_sense(shape, sensor)
                && is_inside(view, sensor, shape)
        };
        // Counting boxes is far cheaper than testing outlines, and rules out most shapes.
        has_too_many(&|_| true) && has_too_many(&|sensor| view.at_slot(sensor).is_some_and(crowds))
    }
}
