//! Takes crowds out of a step, and puts them back after it. Nothing of this is state.

use super::collide::end_contact;
use super::events::Warning;
use super::state::State;
use super::step::Step;
use crate::broadphase::{ReboundPairs, crowd};
use crate::storage::{BodyFlags, ProxyFlags};

impl State {
    /// At most the [`crowd::budget`], found without a walk.
    pub(super) fn pair_budget(&self) -> usize {
        let proxies = &self.awake.proxies;
        crowd::budget(proxies.len().saturating_sub(proxies.stale + proxies.guest_count))
    }

    /// Flags the crowded proxies from `first` on. Returns whether there are any.
    pub(super) fn mark_crowds(&mut self, step: &mut Step, first: usize, fixed_only: bool) -> bool {
        let rows = first..self.awake.proxies.len();
        let found = crowd::find(self.scene(&ReboundPairs::default(), 0), rows, fixed_only, step.params.margin);
        for &(row, flags) in &found {
            let link = &mut self.awake.proxies.header[row as usize];
            link.flags |= flags;
            if flags.contains(ProxyFlags::CROWDED_BY_FIXED) {
                self.awake.bodies.flags[link.body as usize] |= BodyFlags::CROWDED_BY_FIXED;
            }
            step.scratch.rare().crowded.push(link.shape);
        }
        !found.is_empty()
    }

    /// Ends the pairs and contacts that crowded proxies may not keep.
    pub(super) fn part_crowds(&mut self) {
        self.awake.pairs.retain(|pair| !crowd::excludes(&self.awake.proxies, pair.proxies));
        for index in (0..self.awake.contacts.len()).rev() {
            if crowd::excludes(&self.awake.proxies, self.awake.contacts.header[index].proxies) {
                end_contact(&mut self.awake, &self.registry, &mut self.events.contact_ends, index);
            }
        }
    }

    /// Reports the crowded shapes, and has the next step look for their pairs afresh.
    pub(super) fn release_crowds(&mut self, step: &mut Step) {
        let Some(rare) = &mut step.scratch.rare else { return };
        for shape in std::mem::take(&mut rare.crowded) {
            let record = &self.registry.shapes[shape];
            self.events.warnings.push(Warning::Crowded(self.registry.body_tag(record.body)));
            if self.row(record.body).is_some() {
                self.awake.proxies.header[record.proxy as usize].flags -=
                    ProxyFlags::CROWDED | ProxyFlags::CROWDED_BY_FIXED;
                self.renew_shape(shape);
            }
        }
    }
}
