//! Sweeps one strip, eight boxes at a time.

use super::bins::Layout;
use super::node::boxes_overlap;
use crate::math::{Bounds, max, min};
use crate::simd::{Lanes, WIDTH, each, ones};
use crate::storage::{Proxies, grow, next_index, resize_scratch};

/// If more boxes than this fall in one bucket, the bucket sort would leave the sweep too much to test. The strip is
/// then sorted by comparison instead.
const MAX_PER_BUCKET: u32 = 48;

/// A sweep pauses to have its pairs filtered once it has found this many, so that a heap of shapes that do not collide
/// with each other takes no memory.
const MAX_FOUND: usize = 256;

/// The boxes of one strip, as columns in the order of their low ends.
#[derive(Default)]
pub(super) struct Strip {
    /// The proxies in the strip.
    pub rows: Vec<u32>,
    /// The pairs of those proxies that overlap now and did not before.
    pub found: Vec<[u32; 2]>,
    /// The same proxies, in the order of the sweep.
    sorted: Vec<u32>,
    /// For each sorted box, an index from which all boxes start beyond its high end.
    ends: Vec<u32>,
    buckets: Vec<u32>,
    /// Eight padded columns, end to end: the four sides of the boxes, and then those of the previous boxes.
    sides: Vec<f32>,
}

impl Strip {
    /// Makes room for a strip of this many boxes.
    pub fn reserve(&mut self, boxes: usize) {
        for column in [&mut self.rows, &mut self.sorted, &mut self.ends, &mut self.buckets] {
            column.reserve(boxes.saturating_sub(column.len()));
        }
        self.sides.reserve((8 * (boxes + 2 * WIDTH)).saturating_sub(self.sides.len()));
        self.found.reserve((4 * boxes).min(2 * MAX_FOUND).saturating_sub(self.found.len()));
    }

    /// Sorts the boxes, and transposes them into `sides`.
    #[inline(always)]
    fn load<L: Lanes>(&mut self, layout: &Layout, proxies: &Proxies, stride: usize) {
        resize_scratch(&mut self.sides, 8 * stride, 0.0);
        self.sort(layout.swept_axis & 1, &proxies.bounds);
        for start in (0..stride).step_by(WIDTH) {
            for (first, boxes) in [(0, &proxies.bounds), (4, &proxies.previous_bounds)] {
                let at =
                    |lane| self.sorted.get(start + lane).map_or(&Bounds::EMPTY, |&row| &boxes[row as usize]).sides();
                for (side, values) in L::from_rows(each(at)).into_iter().enumerate() {
                    self.sides[(first + side) * stride + start..][..WIDTH].copy_from_slice(&values.wide().0);
                }
            }
        }
    }

    /// Fills `found`, starting at box `first`, which is 0 or what the last call returned. Returns how many boxes are done.
    #[inline(always)]
    pub fn sweep<L: Lanes>(&mut self, layout: &Layout, proxies: &Proxies, first: usize) -> usize {
        self.found.clear();
        let count = self.rows.len();
        if count < 2 {
            return count;
        }
        let stride = count.next_multiple_of(WIDTH) + WIDTH;
        if first == 0 {
            self.load::<L>(layout, proxies, stride);
        }
        let sides = each(|side| &self.sides[side * stride..][..stride]);
        for (index, &end) in (first..).zip(&self.ends[first..]) {
            if self.found.len() >= MAX_FOUND {
                return index;
            }
            let own = each(
                #[inline(always)]
                |side| L::splat(sides[side][index]),
            );
            let mut next = index + 1;
            while next < end as usize && next + WIDTH <= stride {
                let other = each(
                    #[inline(always)]
                    |side| L::load(sides[side][next..].first_chunk().unwrap_or(&[0.0; WIDTH])),
                );
                let overlaps_now = boxes_overlap(&own[..4], &other[..4]);
                let overlapped_before = boxes_overlap(&own[4..], &other[4..]);
                for lane in ones(overlaps_now.and_not(overlapped_before).bits()) {
                    grow(&mut self.found).push([self.sorted[index], self.sorted[next + lane]]);
                }
                next += WIDTH;
            }
        }
        count
    }

    /// A bucket sort by low end, with as many buckets as boxes. The order within a bucket does not matter, since the sweep
    /// tests each box against whole buckets.
    #[inline(always)]
    fn sort(&mut self, swept_axis: usize, bounds: &[Bounds]) {
        let Self { rows, sorted, ends, buckets, sides, .. } = self;
        let low = |row: u32| bounds[row as usize].sides()[swept_axis];
        let high = |row: u32| bounds[row as usize].sides()[swept_axis + 2];
        // Both ends of each box are copied into `sides`, which is not yet in use, so that the compiler can vectorise
        // the arithmetic that turns them into bucket numbers.
        let spans = sides[..2 * rows.len()].as_chunks_mut().0;
        let (mut first, mut last) = (f32::MAX, f32::MIN);
        for (span, &row) in spans.iter_mut().zip(rows.iter()) {
            *span = [low(row), high(row)];
            (first, last) = (min(first, span[0]), max(last, span[0]));
        }
        let (count, top) = (rows.len(), rows.len() as f32 - 1.0);
        let scale = top / max(last - first, 1e-20);
        /// Adding 2^23 rounds to an integer, and leaves it in the low bits.
        const ROUNDER: f32 = 8_388_608.0;
        spans.as_flattened_mut().iter_mut().for_each(|at| *at = min((*at - first) * scale, min(top, 4e6)) + ROUNDER);
        let bucket = |rounded: f32| (rounded.to_bits() & 0x7f_ffff) as usize;

        resize_scratch(buckets, count, 0);
        resize_scratch(sorted, count, 0);
        resize_scratch(ends, count, 0);
        let (buckets, sorted, ends) = (&mut buckets[..], &mut sorted[..count], &mut ends[..count]);
        buckets.fill(0);
        spans.iter().for_each(|span| buckets[bucket(span[0])] += 1);
        let (mut total, mut fullest) = (0, 0);
        for size in buckets.iter_mut() {
            fullest = fullest.max(*size);
            total += std::mem::replace(size, total);
        }
        if fullest > MAX_PER_BUCKET {
            sorted.copy_from_slice(rows);
            sorted.sort_unstable_by(|&a, &b| low(a).total_cmp(&low(b)));
            for (end, &row) in ends.iter_mut().zip(sorted.iter()) {
                *end = sorted.partition_point(|&other| low(other) <= high(row)) as u32;
            }
            return;
        }
        for (&[low, high], &row) in spans.iter().zip(rows.iter()) {
            let place = next_index(&mut buckets[bucket(low)]);
            (sorted[place], ends[place]) = (row, bucket(high) as u32);
        }
        ends.iter_mut().for_each(|end| *end = buckets[*end as usize]);
    }
}
