//! Keeps begins and ends paired when a cut moves a contact to another shape: the end names the shapes that the begin did.

use super::events::ShapePair;
use crate::definition::ShapeTag;

type PairKey = [(u64, u32); 2];

/// Each contact that has moved since it began, with the pair that its begin named, sorted by both. A contact that took
/// the place of several is listed once for each.
#[derive(Clone, Default)]
pub(crate) struct MovedContacts(Vec<(PairKey, ShapePair)>);

impl MovedContacts {
    /// The pairs that a contact's begins named, if it has moved.
    pub fn begins(&self, contact: PairKey) -> impl Iterator<Item = ShapePair> {
        self.0[self.range(contact)].iter().map(|&(_, pair)| pair)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn insert(&mut self, contact: PairKey, begin: ShapePair) {
        let index = self.0.partition_point(|(key, pair)| (*key, pair.sort_key()) < (contact, begin.sort_key()));
        self.0.insert(index, (contact, begin));
    }

    /// Notes that a contact which owes an end has moved.
    pub fn note_move(&mut self, from: ShapePair, to: &ShapePair) {
        let earlier: Vec<_> = self.0.drain(self.range(from.sort_key())).map(|(_, pair)| pair).collect();
        let begins = if earlier.is_empty() { &[from][..] } else { &earlier };
        begins.iter().for_each(|&begin| self.insert(to.sort_key(), begin));
    }

    /// Replaces the end of each moved contact by an end for each of its begins.
    #[inline]
    pub fn rename_ends(&mut self, ends: &mut Vec<ShapePair>) {
        if self.0.is_empty() {
            return;
        }
        let mut renamed = Vec::new();
        ends.retain(|end| {
            let count = renamed.len();
            let rename = |tag: ShapeTag, was: ShapeTag| ShapeTag { shape: was.shape, number: was.number, ..tag };
            let begins = self.0.drain(self.range(end.sort_key()));
            renamed.extend(begins.map(|(_, was)| ShapePair { a: rename(end.a, was.a), b: rename(end.b, was.b) }));
            renamed.len() == count
        });
        ends.append(&mut renamed);
    }

    fn range(&self, contact: PairKey) -> std::ops::Range<usize> {
        self.0.partition_point(|(key, _)| *key < contact)..self.0.partition_point(|(key, _)| *key <= contact)
    }
}
