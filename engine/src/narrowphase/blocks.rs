//! Cuts a list of pairs or contacts into blocks, and sorts each block into batches that need the same kernel.
//!
//! An *item* is the index of a pair or a contact within its block.

use std::ops::Range;

use crate::simd::{MAX_LANES, Pack, PerLane, WIDTH, ones};
use crate::storage::{CollisionKernel, grow};

/// The number of items in a block. An item's index fits in a byte, and a block is enough work for a task.
pub(super) const BLOCK: usize = 256;

/// The bits in a word of an [`ItemSet`].
const WORD_BITS: usize = u32::BITS as usize;
const WORDS: usize = BLOCK / WORD_BITS;

/// The blocks of `0..len`.
pub(super) fn blocks(len: usize) -> impl Iterator<Item = Range<usize>> {
    (0..len).step_by(BLOCK).map(move |start| start..len.min(start + BLOCK))
}

/// A set of a block's items. Its words are indexed modulo their number, which only saves the bounds checks.
pub(super) struct ItemSet([u32; WORDS]);

impl ItemSet {
    pub const EMPTY: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn insert(&mut self, item: usize) {
        self.0[item / WORD_BITS % WORDS] |= 1 << (item % WORD_BITS);
    }

    /// Inserts item `chunk * WIDTH + lane` for each bit of `lanes`.
    #[inline(always)]
    pub fn insert_lanes(&mut self, chunk: usize, lanes: u32) {
        const CHUNKS_PER_WORD: usize = WORD_BITS / WIDTH;
        self.0[chunk / CHUNKS_PER_WORD % WORDS] |= lanes << (chunk % CHUNKS_PER_WORD * WIDTH);
    }

    /// Appends the items' rows in rising order, for a block that starts at `first_row`.
    #[inline(always)]
    pub fn append_rows(&self, first_row: usize, rows: &mut Vec<u32>) {
        for (word, &bits) in self.0.iter().enumerate() {
            ones(bits).for_each(|bit| grow(rows).push((first_row + WORD_BITS * word + bit) as u32));
        }
    }
}

/// The items of a block, by kernel.
pub(super) struct KernelBuckets {
    items: [[u8; BLOCK + MAX_LANES]; CollisionKernel::ALL.len()],
    counts: [usize; CollisionKernel::ALL.len()],
}

impl KernelBuckets {
    #[inline(always)]
    pub fn new() -> Self {
        Self { items: [[0; BLOCK + MAX_LANES]; _], counts: [0; _] }
    }

    /// Adds an item if it is `wanted`, with no branch.
    #[inline(always)]
    pub fn add(&mut self, kernel: CollisionKernel, item: usize, wanted: bool) {
        self.items[kernel as usize][self.counts[kernel as usize]] = item as u8;
        self.counts[kernel as usize] += usize::from(wanted);
    }

    /// Adds the first `count` items to an empty bucket.
    #[inline(always)]
    pub fn add_all(&mut self, kernel: CollisionKernel, count: usize) {
        self.items[kernel as usize][..BLOCK].iter_mut().enumerate().for_each(|(index, item)| *item = index as u8);
        self.counts[kernel as usize] = count;
    }

    /// The packs of one kernel: each lane's item, and a bit for each lane that is in use. Spare lanes repeat the last
    /// item.
    #[inline(always)]
    pub fn packs<P: Pack>(&mut self, kernel: CollisionKernel) -> impl Iterator<Item = (PerLane<usize>, u32)> {
        let items = &mut self.items[kernel as usize];
        let count = self.counts[kernel as usize];
        let last = items[count.saturating_sub(1)];
        items[count..count + P::LANES].fill(last);
        let packs = items.chunks_exact(P::LANES).take(count.div_ceil(P::LANES));
        packs.enumerate().map(
            #[inline(always)]
            move |(index, pack)| {
                let used_lanes = (1 << (count - index * P::LANES).min(P::LANES)) - 1;
                (P::each_lane(|lane| usize::from(pack[lane])), used_lanes)
            },
        )
    }
}
