//! Runs the narrowphase's two loops, over the contacts and over the pairs, on a team of threads.

use super::begin::begin_contacts;
use super::blocks::{BLOCK, blocks};
use super::changes::ContactChanges;
use super::input::NarrowphaseInput;
use super::update::update_manifolds;
use crate::parallel::Team;
use crate::simd::{Backend, Lanes, wide_kernel};
use crate::storage::{ContactFlags, Contacts, Pair, Velocity, trim};

/// The narrowphase's memory.
#[derive(Default)]
pub(crate) struct Narrowphase {
    /// One for each task.
    changes: Vec<ContactChanges>,
}

impl Narrowphase {
    /// Makes room for this many pairs or contacts to separate in one step.
    pub fn reserve(&mut self, team: Team, count: usize) {
        let outputs = team.outputs(&mut self.changes);
        let per_task = count.min(count / outputs.len() + 2 * BLOCK);
        for changes in outputs {
            changes.removed.reserve(per_task.saturating_sub(changes.removed.len()));
        }
    }

    /// Updates the manifolds of the contacts from row `first` on, and lists the contacts that ended.
    pub fn update_contacts(
        &mut self,
        team: Team,
        backend: Backend,
        input: NarrowphaseInput,
        velocities: &[Velocity],
        contacts: &mut Contacts,
        first: usize,
    ) -> &[ContactChanges] {
        let all_rows = first..contacts.len();
        let columns = (&mut contacts.header, &mut contacts.manifold);
        team.collect_mut(all_rows, BLOCK, columns, &mut self.changes, |rows, (headers, manifolds), changes| {
            changes.clear();
            for block in blocks(rows.len()) {
                let first_row = rows.start + block.start;
                let (headers, manifolds) = (&mut headers[block.clone()], &mut manifolds[block]);
                wide_kernel!(backend, L => update_manifolds::<<L as Lanes>::Widest>(input, velocities, first_row, headers, manifolds, changes));
            }
        })
    }

    /// Of the pairs from row `first` on, makes contacts of those within the margin, and drops those whose boxes no
    /// longer overlap. Returns the union of the new contacts' flags.
    pub fn collide_pairs(
        &mut self,
        team: Team,
        backend: Backend,
        input: NarrowphaseInput,
        velocities: &[Velocity],
        (pairs, first): (&mut Vec<Pair>, usize),
        contacts: &mut Contacts,
    ) -> ContactFlags {
        let outputs = team.collect(pairs.len() - first, BLOCK, &mut self.changes, |range, changes| {
            changes.clear();
            for block in blocks(range.len()) {
                let first_row = first + range.start + block.start;
                let pairs = &pairs[first_row..first_row + block.len()];
                wide_kernel!(backend, L => begin_contacts::<L>(input, velocities, first_row, pairs, changes));
            }
        });

        let mut flags = ContactFlags::empty();
        contacts.reserve(outputs.iter().map(|changes| changes.begun.len()).sum());
        for changes in outputs.iter() {
            for contact in &changes.begun {
                contacts.add(contact.header, contact.manifold());
            }
            flags |= changes.flags;
        }

        // Removing from the back keeps the rows that are still to be removed in place.
        for &row in outputs.iter().flat_map(|changes| &changes.removed).rev() {
            pairs.swap_remove(row as usize);
        }
        // A burst of new contacts, as in a world's first step, holds on to its memory until the next call.
        let kept_capacity = (contacts.len() / 16 / self.changes.len().max(1)).saturating_sub(2);
        for changes in &mut self.changes {
            trim(&mut changes.begun, kept_capacity);
            changes.clear();
        }
        flags
    }
}
