//! Takes crowded shapes out of a step, and puts them back after it. The flags last for one step, so they are not state.

use super::data::State;
use super::events::Warning;
use crate::broadphase::crowd::Among;
use crate::broadphase::{ExistingContacts, crowd};
use crate::storage::{BodyFlags, ProxyFlags};

impl State {
    /// How many pairs and contacts a step can hold before it has to look for crowds.
    ///
    /// This may underestimate [`crowd::budget`], since an exact count of the awake shapes would take a walk through the
    /// proxies. An underestimate is safe: it only causes a search that finds no crowd.
    pub fn pair_budget(&self) -> usize {
        let proxies = &self.awake.proxies;
        crowd::budget(proxies.len().saturating_sub(proxies.stale + proxies.static_count))
    }

    /// Flags the crowded proxies from row `first` on, and returns the slots of their shapes.
    pub fn mark_crowds(&mut self, first: usize, among: Among) -> Vec<u32> {
        let rows = first..self.awake.proxies.len();
        let no_contacts = ExistingContacts::default();
        let crowded = crowd::find(self.broadphase_input(&no_contacts, 0), rows, among, self.settings.margin());
        let mut shapes = Vec::with_capacity(crowded.len());
        for (row, flags) in crowded {
            let proxy = &mut self.awake.proxies.header[row as usize];
            proxy.flags |= flags;
            if flags.contains(ProxyFlags::CROWDED_BY_FIXED) {
                self.awake.bodies.flags[proxy.body as usize] |= BodyFlags::CROWDED_BY_FIXED;
            }
            shapes.push(proxy.shape);
        }
        shapes
    }

    /// Ends the pairs and contacts that crowded proxies may not keep.
    pub fn end_crowded_pairs(&mut self) {
        self.awake.pairs.retain(|pair| !crowd::excludes(&self.awake.proxies, pair.proxies));
        for row in (0..self.awake.contacts.len()).rev() {
            if crowd::excludes(&self.awake.proxies, self.awake.contacts.header[row].proxies) {
                self.end_contact(row);
            }
        }
    }

    /// Warns of the shapes that are among too many sensors.
    pub fn warn_of_sensor_crowds(&mut self) {
        let bodies = self.overlaps.crowded().iter().map(|&shape| self.registry.shapes[shape].body);
        self.events.warnings.extend(bodies.map(|body| Warning::Crowded(self.registry.body_tag(body))));
    }

    /// Warns of a crowded shape, and has the next step look for its pairs again.
    pub fn release_crowded(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        self.events.warnings.push(Warning::Crowded(self.registry.body_tag(record.body)));
        if self.body_row(record.body).is_some() {
            let crowd_flags = ProxyFlags::CROWDED | ProxyFlags::CROWDED_BY_FIXED;
            self.awake.proxies.header[record.proxy as usize].flags -= crowd_flags;
            self.relink_shape(shape);
        }
    }
}
