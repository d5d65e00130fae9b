//! The order in which the exact solver eliminates bodies, and the blocks of its matrix that this fills in.

use std::ops::Range;

use crate::simd::ones;

/// The most products of 3 x 3 blocks in one factoring. A chain or a tree needs 3 for each body, and the largest pyramid
/// that fits has 496 boxes.
const MAX_WORK: usize = 1 << 16;

const WORD_BITS: usize = u32::BITS as usize;

/// Which blocks of a symmetric matrix, and of its factor, can be other than zero. There is a row of blocks for each
/// body, and bodies are named here by their rank in the order of elimination.
#[derive(Default)]
pub(crate) struct Pattern {
    /// Where each body's blocks start, and where the last body's end.
    starts: Vec<u32>,
    /// For each block above the diagonal, the later body that it links to. They rise within a row.
    pub columns: Vec<u32>,
    /// Eliminating a body changes the block between every two of its later bodies. These are those blocks, in the order
    /// in which nested loops over the bodies' rows meet them.
    pub fills: Vec<u32>,
}

impl Pattern {
    #[inline(always)]
    pub fn blocks_of(&self, body: usize) -> Range<usize> {
        self.starts[body] as usize..self.starts[body + 1] as usize
    }

    /// The block between two linked bodies.
    pub fn find(&self, a: u32, b: u32) -> u32 {
        let blocks = self.blocks_of(a.min(b) as usize);
        (blocks.start + self.columns[blocks].partition_point(|&column| column < a.max(b))) as u32
    }
}

/// Memory for ordering.
#[derive(Default)]
pub(super) struct MinimumDegree {
    /// A row of bits for each body: the bodies that it is linked to and that have yet to be eliminated.
    links: Vec<u32>,
    /// For each body, its number of links in the high half and its own index in the low half.
    priorities: Vec<u32>,
}

impl MinimumDegree {
    /// Always eliminates the body with the fewest links, and of those the first. A tree then fills in no block.
    ///
    /// Sets each body's rank and the pattern. Returns false, early, if a factoring would be too much work.
    pub fn order(&mut self, count: usize, pairs: &[[u32; 2]], ranks: &mut Vec<u32>, pattern: &mut Pattern) -> bool {
        let words = count.div_ceil(WORD_BITS);
        let row = |body: usize| body * words..(body + 1) * words;
        let priority = |links: &[u32], body: usize| {
            links[row(body)].iter().map(|word| word.count_ones()).sum::<u32>() << 16 | body as u32
        };
        let links = &mut self.links;
        links.clear();
        links.resize(count * words, 0);
        for [a, b] in pairs.iter().flat_map(|&[a, b]| [[a as usize, b as usize], [b as usize, a as usize]]) {
            links[a * words + b / WORD_BITS] |= 1 << (b % WORD_BITS);
        }
        self.priorities.clear();
        self.priorities.extend((0..count).map(|body| priority(links, body)));
        ranks.resize(count, 0);
        pattern.starts.clear();
        pattern.starts.push(0);
        pattern.columns.clear();

        let mut work = 0;
        for rank in 0..count {
            let body = self.priorities.iter().copied().fold(u32::MAX, u32::min) as u16 as usize;
            self.priorities[body] = u32::MAX;
            ranks[body] = rank as u32;
            let first = pattern.columns.len();
            for (index, &word) in links[row(body)].iter().enumerate() {
                pattern.columns.extend(ones(word).map(|bit| (index * WORD_BITS + bit) as u32));
            }
            pattern.starts.push(pattern.columns.len() as u32);
            let degree = pattern.columns.len() - first;
            work += (degree + 1) * (degree + 2) / 2;
            if work > MAX_WORK {
                return false;
            }
            // The bodies that it was linked to become linked to each other.
            for other in pattern.columns[first..].iter().map(|&other| other as usize) {
                for word in 0..words {
                    links[other * words + word] |= links[body * words + word];
                }
                for gone in [body, other] {
                    links[other * words + gone / WORD_BITS] &= !(1 << (gone % WORD_BITS));
                }
                self.priorities[other] = priority(links, other);
            }
        }
        pattern.rename(ranks);
        true
    }
}

impl Pattern {
    /// Names the columns by rank, and lists the fills.
    fn rename(&mut self, ranks: &[u32]) {
        self.columns.iter_mut().for_each(|column| *column = ranks[*column as usize]);
        for body in 0..ranks.len() {
            let blocks = self.blocks_of(body);
            self.columns[blocks].sort_unstable();
        }
        self.fills.clear();
        for body in 0..ranks.len() {
            let blocks = self.blocks_of(body);
            for first in blocks.clone() {
                for second in first + 1..blocks.end {
                    self.fills.push(self.find(self.columns[first], self.columns[second]));
                }
            }
        }
    }
}
