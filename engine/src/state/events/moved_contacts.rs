//! Keeps begins and ends paired when a cut moves a contact to another shape: the end names the shapes that the begin did.

use super::lists::ShapePair;
use crate::definition::ShapeTag;

/// A contact, or a character's touch, that has moved since it began.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct MovedContact {
    /// The keys of its bodies and the numbers of its present shapes, in key order.
    pub keys: [u64; 2],
    pub numbers: [u32; 2],
    /// What its begin named.
    pub begin: ShapePair,
}

impl MovedContact {
    fn shapes(&self) -> [(u64, u32); 2] {
        [0, 1].map(|side| (self.keys[side], self.numbers[side]))
    }

    fn sort_key(&self) -> impl Ord + use<> {
        (self.shapes(), self.begin.sort_key())
    }
}

/// A sorted list. A contact that took the place of several is in it once for each.
#[derive(Clone, Default)]
pub(crate) struct MovedContacts(pub Vec<MovedContact>);

impl MovedContacts {
    pub fn is_sorted(&self) -> bool {
        self.0.is_sorted_by(|a, b| a.sort_key() < b.sort_key())
    }

    /// The pairs that the begins of a contact named, if it has moved.
    pub fn begins(&self, contact: &ShapePair) -> impl Iterator<Item = ShapePair> {
        self.0[self.range(contact)].iter().map(|moved| moved.begin)
    }

    /// Notes that a contact which owes an end has moved.
    pub fn note_move(&mut self, from: ShapePair, to: &ShapePair) {
        let earlier: Vec<_> = self.0.drain(self.range(&from)).map(|moved| moved.begin).collect();
        for begin in earlier.is_empty().then_some(from).into_iter().chain(earlier) {
            let moved = MovedContact { keys: [to.a.key, to.b.key], numbers: [to.a.number, to.b.number], begin };
            self.0.insert(self.0.partition_point(|other| other.sort_key() < moved.sort_key()), moved);
        }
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
            let begins = self.0.drain(self.range(end)).map(|moved| moved.begin);
            renamed.extend(begins.map(|was| ShapePair { a: rename(end.a, was.a), b: rename(end.b, was.b) }));
            renamed.len() == count
        });
        ends.append(&mut renamed);
    }

    fn range(&self, contact: &ShapePair) -> std::ops::Range<usize> {
        let shapes = contact.sort_key();
        self.0.partition_point(|moved| moved.shapes() < shapes)
            ..self.0.partition_point(|moved| moved.shapes() <= shapes)
    }
}
