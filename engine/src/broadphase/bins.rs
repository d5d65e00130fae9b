//! Cuts one axis into strips, and sorts proxies into them.

use std::ops::Range;

use crate::math::{Bounds, clamp, max};
use crate::storage::{Proxies, ProxyFlags, next_index, reserve_usual, resize_scratch};

/// The width of a strip, in typical boxes.
const BOXES_ACROSS: f32 = 6.0;

/// How many boxes the layout is chosen from.
const SAMPLES: usize = 32;

/// Up to this many proxies, one strip holds them all.
const MAX_IN_ONE_STRIP: usize = 128;

/// The number of bins is limited so that each holds about this many proxies, or more.
const MIN_PER_BIN: usize = 48;
/// The most bins that there can be, since a bin's number is kept in 16 bits.
const MAX_BINS: usize = 1 << 16;
/// In the typical size of a box, no box counts as more than this many times the median.
const OUTLIER_SIZE: f32 = 8.0;
/// The axes swap only if the swept one has this many times the spread of the cut one, so that they do not flip back and
/// forth.
const AXIS_HYSTERESIS: f32 = 2.0;

/// How the plane is cut. Strips that are a multiple of their count apart share a bin, so that empty space and
/// far-flung bodies cost nothing.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    /// The axis that is swept: 0 for x, 1 for y. The other is cut.
    pub swept_axis: usize,
    /// One over the width of a strip.
    scale: f32,
    /// One less than the number of bins, which is a power of two.
    mask: u32,
}

/// What a sample of the boxes shows of one axis.
#[derive(Clone, Copy)]
struct AxisSample {
    /// The range that the middle three quarters of the boxes lie in, in units of `box_size`.
    spread: f32,
    box_size: f32,
}

impl Layout {
    /// Chooses the axis and the width of the strips from a sample of the boxes.
    ///
    /// It cuts the axis on which the boxes are spread over more box sizes, since that makes more and shorter strips.
    pub fn adapt(&mut self, proxies: &Proxies) {
        if proxies.len() <= MAX_IN_ONE_STRIP {
            *self = Self::default();
            return;
        }
        let (mut low_ends, mut sizes, mut count) = ([[0.0; SAMPLES]; 2], [[0.0; SAMPLES]; 2], 0);
        for sample in 1..=SAMPLES as u64 {
            // Stepping by the golden ratio keeps the sample from lining up with bodies that were inserted as a grid.
            let row = ((((sample * 0x9e37_79b9) & 0xffff_ffff) * proxies.len() as u64) >> 32) as usize;
            let mut nearby = row..proxies.len().min(row + proxies.len() / SAMPLES);
            let swept = nearby.find(|&row| !proxies.header[row].flags.intersects(ProxyFlags::UNPAIRED));
            let Some(bounds) = swept.map(|row| proxies.bounds[row].sides()) else { continue };
            for axis in 0..2 {
                (low_ends[axis][count], sizes[axis][count]) = (bounds[axis], bounds[axis + 2] - bounds[axis]);
            }
            count += 1;
        }
        if count == 0 {
            return;
        }
        // Outliers are left out of the spread, and capped in the typical size.
        let [x, y] = [0, 1].map(|axis| {
            let (low_ends, sizes) = (&mut low_ends[axis][..count], &mut sizes[axis][..count]);
            low_ends.sort_unstable_by(f32::total_cmp);
            let median = *sizes.select_nth_unstable_by(count / 2, f32::total_cmp).1;
            let typical = sizes.iter().map(|&size| clamp(size, 0.0, OUTLIER_SIZE * median)).sum::<f32>() / count as f32;
            let typical = max(typical, 1e-20);
            AxisSample { spread: (low_ends[count - 1 - count / 8] - low_ends[count / 8]) / typical, box_size: typical }
        });
        let (swept, cut) = if self.swept_axis == 0 { (x, y) } else { (y, x) };
        let cut = if swept.spread > AXIS_HYSTERESIS * cut.spread {
            self.swept_axis ^= 1;
            swept
        } else {
            cut
        };
        self.scale = 1.0 / (BOXES_ACROSS * cut.box_size);
        let wanted = ((2.0 * cut.spread / BOXES_ACROSS) as usize).clamp(1, (proxies.len() / MIN_PER_BIN).min(MAX_BINS));
        self.mask = wanted.next_power_of_two() as u32 - 1;
    }

    /// The axis that is cut and the width of a strip, unless one bin holds everything.
    pub fn cut_axis_and_width(&self) -> Option<(usize, f32)> {
        (self.mask > 0).then(|| (1 - self.swept_axis, 1.0 / self.scale))
    }

    pub fn bin_count(&self) -> usize {
        self.mask as usize + 1
    }

    /// The number of the strip that a coordinate on the cut axis lies in. It never decreases as the coordinate
    /// increases.
    #[inline(always)]
    fn strip(&self, coordinate: f32) -> i32 {
        /// Adding 1.5 * 2^23 rounds to an integer, and leaves it in the low bits.
        const ROUNDER: f32 = 12_582_912.0;
        (clamp(coordinate * self.scale, -4e6, 4e6) + ROUNDER).to_bits() as i32
    }

    /// The first bin of a box, and how many more it is in.
    #[inline(always)]
    fn span(&self, bounds: &Bounds) -> [u16; 2] {
        let (low, high) =
            if self.swept_axis == 0 { (bounds.low.y, bounds.high.y) } else { (bounds.low.x, bounds.high.x) };
        let first = self.strip(low);
        [(first as u32 & self.mask) as u16, ((self.strip(high) - first) as u32).min(self.mask) as u16]
    }

    /// Two boxes can share several bins. This returns the bin in which their overlap starts, and only that bin reports
    /// the pair.
    #[inline(always)]
    pub fn reporting_bin(&self, proxies: &Proxies, a: u32, b: u32) -> usize {
        let low = |row: u32| proxies.bounds[row as usize].sides()[1 - self.swept_axis];
        (self.strip(max(low(a), low(b))) as u32 & self.mask) as usize
    }
}

/// One range of proxies, sorted by bin.
#[derive(Default)]
pub(super) struct Bins {
    /// Where each bin starts in `rows`.
    starts: Vec<u32>,
    rows: Vec<u32>,
    /// Whether a box in each bin has changed.
    moved: Vec<bool>,
    any_moved: bool,
    /// The [`Layout::span`] of each proxy.
    spans: Vec<[u16; 2]>,
}

impl Bins {
    /// A counting sort. Bin i is counted in `starts[i + 2]` and filled through `starts[i + 1]`, which leaves its start in
    /// `starts[i]`.
    #[inline(always)]
    pub fn fill(&mut self, layout: &Layout, proxies: &Proxies, rows: Range<usize>) {
        let Self { starts, moved, spans, .. } = self;
        let max_bins = 2 * proxies.len() / MAX_IN_ONE_STRIP;
        reserve_usual(starts, max_bins + 2);
        reserve_usual(moved, max_bins);
        reserve_usual(&mut self.rows, 2 * rows.len() + 1);
        resize_scratch(starts, layout.bin_count() + 2, 0);
        resize_scratch(moved, layout.bin_count(), false);
        resize_scratch(spans, rows.len(), [0; 2]);
        starts.fill(0);
        moved.fill(false);
        let (layout, now, before) = (*layout, &proxies.bounds[rows.clone()], &proxies.previous_bounds[rows.clone()]);
        spans.iter_mut().zip(now).for_each(|(span, bounds)| *span = layout.span(bounds));
        let all = spans.iter().zip(&proxies.header[rows.clone()]).enumerate();
        let swept = all.filter(|(_, (_, header))| !header.flags.intersects(ProxyFlags::UNPAIRED));
        let (swept, mask) = (swept.map(|(index, (span, _))| (index, span.map(usize::from))), layout.mask as usize);
        let (starts, moved) = (&mut starts[..mask + 3], &mut moved[..=mask]);
        for (index, [first, more]) in swept.clone() {
            let changed = bytemuck::cast::<_, u128>(now[index]) != bytemuck::cast::<_, u128>(before[index]);
            // A box is nearly always in one bin or two, and which is unpredictable, so those take no branch.
            for (bin, is_in) in [(first & mask, true), ((first + 1) & mask, more > 0)] {
                starts[bin + 2] += u32::from(is_in);
                moved[bin] |= changed & is_in;
            }
            for bin in (2..more + 1).map(|step| (first + step) & mask) {
                starts[bin + 2] += 1;
                moved[bin] |= changed;
            }
        }
        self.any_moved = moved.contains(&true);
        (1..starts.len()).for_each(|bin| starts[bin] += starts[bin - 1]);
        // A box that is in one bin only writes its second copy to this spare place, which saves a branch.
        let spare = starts[mask + 2];
        resize_scratch(&mut self.rows, spare as usize + 1, 0);
        let sorted = self.rows.as_mut_slice();
        for (index, [first, more]) in swept {
            let (row, own) = ((rows.start + index) as u32, next_index(&mut starts[(first & mask) + 1]));
            let next = &mut starts[((first + 1) & mask) + 1];
            let second = std::hint::select_unpredictable(more > 0, *next, spare) as usize;
            *next += u32::from(more > 0);
            (sorted[own], sorted[second]) = (row, row);
            for step in 2..more + 1 {
                sorted[next_index(&mut starts[((first + step) & mask) + 1])] = row;
            }
        }
    }

    pub fn any_moved(&self) -> bool {
        self.any_moved
    }

    pub fn has_moved(&self, bin: usize) -> bool {
        self.moved[bin]
    }

    pub fn rows(&self, bin: usize) -> &[u32] {
        &self.rows[self.starts[bin] as usize..self.starts[bin + 1] as usize]
    }
}
