//! Sweeps one strip, a register of boxes at a time.

use super::bins::Layout;
use super::node::boxes_overlap;
use crate::math::{Bounds, max, min, nearest_index};
use crate::parallel::pick_lanes;
use crate::simd::{MAX_LANES, Pack, each, ones};
use crate::storage::{Proxies, grow, next_index, resize_scratch};

/// If more boxes than this fall in one bucket, the bucket sort would leave the sweep too much to test. The strip is
/// then sorted by comparison instead.
const MAX_PER_BUCKET: u32 = 48;

/// A sweep pauses to have its pairs filtered once it has found this many, so that a heap of shapes that do not collide
/// with each other takes no memory.
const MAX_FOUND: usize = 256;

/// How many of the boxes that follow it a box is tested against from its own lane.
const NEAR: usize = 32;

/// How far a sweep reads past a box.
const PADDING: usize = NEAR + MAX_LANES;

/// The boxes of one strip, as columns in the order of their low ends.
#[derive(Default)]
pub(super) struct Strip {
    /// The proxies in the strip.
    pub rows: Vec<u32>,
    /// The pairs of those proxies that overlap now and did not before.
    pub found: Vec<[u32; 2]>,
    /// The same proxies, in the order of the sweep, and then padding.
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
            column.reserve((boxes + MAX_LANES).saturating_sub(column.len()));
        }
        self.sides.reserve((8 * (boxes + PADDING + MAX_LANES)).saturating_sub(self.sides.len()));
        self.found.reserve((4 * boxes).min(2 * MAX_FOUND).saturating_sub(self.found.len()));
    }

    /// Sorts the boxes, and transposes them into `sides`.
    #[inline(always)]
    fn load<P: Pack>(&mut self, layout: &Layout, proxies: &Proxies, stride: usize) {
        resize_scratch(&mut self.sides, 8 * stride, 0.0);
        self.sort(layout.swept_axis & 1, &proxies.bounds);
        let count = self.rows.len();
        for (start, rows) in
            (0..).step_by(P::LANES).zip(self.sorted.chunks_exact(P::LANES)).take(count.div_ceil(P::LANES))
        {
            for (first, boxes) in [(0, &proxies.bounds), (4, &proxies.previous_bounds)] {
                let boxes = pick_lanes::<P, _>(boxes, |lane| rows[lane]);
                for (side, values) in P::gather_lanes(|lane| boxes[lane].sides()).into_iter().enumerate() {
                    self.sides[(first + side) * stride + start..][..P::LANES]
                        .copy_from_slice(&values.values()[..P::LANES]);
                }
            }
        }
        // With this low x, whatever else is in the padding overlaps nothing.
        self.sides[count..][..PADDING].fill(f32::NAN);
    }

    /// Fills `found`, starting at box `first`, which is 0 or what the last call returned. Returns how many boxes are done.
    ///
    /// Each lane has a box, and tests it against the next box, then the next but one, and so on. No lane is idle that
    /// way, though a box has few neighbours. One that reaches far then takes all lanes for the rest of its own.
    #[inline(always)]
    pub fn sweep<P: Pack>(&mut self, layout: &Layout, proxies: &Proxies, first: usize) -> usize {
        self.found.clear();
        let count = self.rows.len();
        if count < 2 {
            return count;
        }
        let stride = (count + PADDING).next_multiple_of(MAX_LANES);
        if first == 0 {
            self.load::<P>(layout, proxies, stride);
        }
        let sides = each(|side| &self.sides[side * stride..][..stride]);
        for (start, ends) in (first..).step_by(P::LANES).zip(self.ends[first..].chunks(P::LANES)) {
            if self.found.len() >= MAX_FOUND {
                return start;
            }
            let reach =
                (start as u32 + 1..).zip(ends).fold(0, |most, (next, end)| end.saturating_sub(next).max(most)) as usize;
            let near = each(|side| &sides[side][start..][..PADDING]);
            let own = boxes_from::<P>(&near, 0);
            for offset in 1..reach.min(NEAR) + 1 {
                for lane in ones(new_overlaps(&own, &boxes_from(&near, offset))) {
                    grow(&mut self.found).push([self.sorted[start + lane], self.sorted[start + lane + offset]]);
                }
            }
            for (index, &end) in (start..).zip(if reach > NEAR { ends } else { &[] }) {
                let own = each(
                    #[inline(always)]
                    |side| P::splat(sides[side][index]),
                );
                for next in (index + NEAR + 1..end as usize).step_by(P::LANES) {
                    for lane in ones(new_overlaps(&own, &boxes_from(&sides, next))) {
                        grow(&mut self.found).push([self.sorted[index], self.sorted[next + lane]]);
                    }
                }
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
        let spans: &mut [[f32; 2]] = sides[..2 * rows.len()].as_chunks_mut().0;
        let (mut first, mut last) = (f32::MAX, f32::MIN);
        for (span, &row) in spans.iter_mut().zip(rows.iter()) {
            *span = [low(row), high(row)];
            (first, last) = (min(first, span[0]), max(last, span[0]));
        }
        let (count, top) = (rows.len(), rows.len() as f32 - 1.0);
        let scale = top / max(last - first, 1e-20);
        let spans: &mut [[u32; 2]] = bytemuck::cast_slice_mut(spans);
        for end in spans.as_flattened_mut() {
            *end = nearest_index(min((f32::from_bits(*end) - first) * scale, min(top, 4e6)));
        }

        resize_scratch(buckets, count, 0);
        resize_scratch(sorted, count + MAX_LANES, 0);
        sorted[count..].fill(rows[0]);
        resize_scratch(ends, count, 0);
        let (buckets, sorted, ends) = (&mut buckets[..], &mut sorted[..count], &mut ends[..count]);
        buckets.fill(0);
        spans.iter().for_each(|span| buckets[span[0] as usize] += 1);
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
            let place = next_index(&mut buckets[low as usize]);
            (sorted[place], ends[place]) = (row, high);
        }
        ends.iter_mut().for_each(|end| *end = buckets[*end as usize]);
    }
}

/// The sides of the boxes from `first` on, one box in each lane.
#[inline(always)]
fn boxes_from<P: Pack>(sides: &[&[f32]; 8], first: usize) -> [P; 8] {
    each(
        #[inline(always)]
        |side| {
            let values = &sides[side][first..first + P::LANES];
            P::from_lanes(|lane| values[lane])
        },
    )
}

/// A bit for each lane whose boxes overlap now and did not before.
#[inline(always)]
fn new_overlaps<P: Pack>(a: &[P; 8], b: &[P; 8]) -> u32 {
    boxes_overlap(&a[..4], &b[..4]).and_not(boxes_overlap(&a[4..], &b[4..])).bits()
}
