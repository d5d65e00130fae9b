//! Sorts one group's contacts, or its joints, into batches of one colour.
//!
//! There are two counting sorts. The first sorts each task's constraints by region. The second sorts a group's
//! constraints by *bucket*, which stands for a colour and a kind.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::hubs::OverflowOrder;
use crate::math::CompactSort;
use crate::parallel::{Team, atomics};
use crate::simd::{WIDTH, ones};
use crate::storage::{JointKernel, OVERFLOW, grow, next_index, resize_scratch};

/// The kinds of constraint within a colour. A joint's kind is its kernel. A contact's is 0 if it has two points and
/// otherwise 1, and contacts of both kinds may share a batch.
const KINDS: usize = JointKernel::COUNT;

/// One for each kind in each colour and in the overflow. As a power of two, it needs no bounds check.
const BUCKETS: usize = ((OVERFLOW as usize + 1) * KINDS).next_power_of_two();

const _: () = assert!(KINDS >= 2, "contacts have two kinds");
const _: () = assert!(BUCKETS <= 1 << u16::BITS, "a bucket's number must fit in a `SortItem`");
const _: () = assert!(OVERFLOW as u32 == u32::BITS, "a `u32` must have a bit for each colour, and none for overflow");

/// How many batches ahead the solver prefetches.
const PREFETCH_BATCHES: usize = 3;

/// Where one batch's constraints are in [`Batches::order`].
#[derive(Clone, Copy)]
struct BatchRange {
    start: u32,
    len: u8,
    continues_colour: bool,
}

/// One group's contacts, or its joints. The batches of each colour come first, and then the overflow.
#[derive(Default)]
pub(crate) struct Batches {
    /// The constraints' rows, by colour and then by kind.
    order: Vec<u32>,
    ranges: Vec<BatchRange>,
    /// Where the batches of each colour in use end.
    colour_ends: Vec<u32>,
    /// Memory for sorting the overflow.
    overflow: Vec<(OverflowOrder, u32)>,
    /// How many constraints have a moving kinematic body on one side.
    pub kinematic_sides: usize,
}

impl Batches {
    /// How many batches there are.
    #[inline(always)]
    pub fn count(&self) -> usize {
        self.ranges.len()
    }

    /// The batches of each colour. Those of one colour share no dynamic body, so workers can solve them at once.
    pub fn colours(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.colour_ends.len()).map(|colour| self.colour_start(colour)..self.colour_ends[colour] as usize)
    }

    /// The batches that have no colour. One worker must solve them in order.
    #[inline(always)]
    pub fn overflow(&self) -> Range<usize> {
        self.colour_start(self.colour_ends.len())..self.count()
    }

    #[inline(always)]
    fn colour_start(&self, colour: usize) -> usize {
        colour.checked_sub(1).map_or(0, |previous| self.colour_ends[previous] as usize)
    }

    /// The rows of a batch's constraints.
    #[inline(always)]
    pub fn rows(&self, batch: usize) -> &[u32] {
        let BatchRange { start, len, .. } = self.ranges[batch];
        &self.order[start as usize..][..len as usize]
    }

    /// Whether a batch has the same colour as the one before it, and so shares no dynamic body with that one.
    #[inline(always)]
    pub fn continues_colour(&self, batch: usize) -> bool {
        self.ranges[batch].continues_colour
    }

    /// Whether a batch's contacts share a hub. See `hubs.rs`.
    #[inline(always)]
    pub fn shares_hub(&self, batch: usize) -> bool {
        batch >= self.overflow().start && self.ranges[batch].len > 1
    }

    /// Rows that will be needed a few batches after this one.
    #[inline(always)]
    pub fn upcoming(&self, batch: usize) -> Option<&[u32; WIDTH]> {
        self.order.get(self.ranges[batch].start as usize + PREFETCH_BATCHES * WIDTH..)?.first_chunk()
    }
}

/// What the second sort needs to know of a constraint.
#[derive(Clone, Copy, Default)]
struct SortItem {
    row: u32,
    bucket: u16,
    has_kinematic_side: bool,
}

impl SortItem {
    /// The remainder changes nothing, but shows the compiler that the index is in bounds.
    #[inline(always)]
    fn bucket(&self) -> usize {
        usize::from(self.bucket) % BUCKETS
    }
}

/// One task's range of constraints, sorted by region.
#[derive(Default)]
pub(super) struct RegionSort {
    /// Where each region's items start.
    starts: Vec<u32>,
    items: Vec<SortItem>,
}

impl RegionSort {
    fn in_region(&self, region: usize) -> &[SortItem] {
        &self.items[self.starts[region] as usize..self.starts[region + 1] as usize]
    }

    /// Sorts the constraints in `rows`. For each that is in the constraint graph, `describe` gives its region, its
    /// colour, its kind, and whether one of its sides is a moving kinematic body.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        regions: usize,
        rows: Range<usize>,
        describe: impl Fn(usize) -> Option<(u32, u8, u8, bool)>,
    ) {
        resize_scratch(&mut self.starts, regions + 2, 0);
        resize_scratch(&mut self.items, rows.len(), SortItem::default());
        self.starts.fill(0);
        // A region's start is first put one place late. Placing the items advances it to the next region's start.
        if regions > 1 {
            for (region, ..) in rows.clone().filter_map(&describe) {
                self.starts[region as usize + 2] += 1;
            }
            for region in 1..regions + 2 {
                self.starts[region] += self.starts[region - 1];
            }
        }
        let starts = &mut self.starts[..];
        let items = &mut self.items[..];
        for row in rows {
            let Some((region, colour, kind, has_kinematic_side)) = describe(row) else { continue };
            debug_assert!(colour <= OVERFLOW && usize::from(kind) < KINDS);
            let bucket = u16::from(colour) * KINDS as u16 + u16::from(kind);
            items[next_index(&mut starts[region as usize + 1])] =
                SortItem { row: row as u32, bucket, has_kinematic_side };
        }
    }
}

/// One region's counters in the second sort.
#[derive(Clone, Copy)]
struct Counters {
    /// First the size of each bucket, and then the next free place in the order for one of its constraints.
    buckets: [u32; BUCKETS],
    kinematic_sides: u32,
}

impl Batches {
    /// Sorts the constraints of up to `MAX_REGIONS` regions into batches, with a task for each region.
    ///
    /// With `by_kind`, a batch holds only one kind. The overflow is put in the order of `key`.
    pub(super) fn fill<const MAX_REGIONS: usize>(
        &mut self,
        team: Team,
        sorted: &[RegionSort],
        regions: &Range<usize>,
        by_kind: bool,
        key: impl Fn(u32) -> OverflowOrder,
    ) {
        let lists_of = |region: usize| sorted.iter().map(move |task| task.in_region(regions.start + region));
        let total = (0..regions.len()).flat_map(lists_of).map(<[SortItem]>::len).sum();
        self.ranges.clear();
        self.colour_ends.clear();
        self.kinematic_sides = 0;
        resize_scratch(&mut self.order, total, 0);
        if total == 0 {
            return;
        }

        let mut counters = [Counters { buckets: [0; BUCKETS], kinematic_sides: 0 }; MAX_REGIONS];
        let counters = &mut counters[..regions.len()];
        team.each_mut(counters, |region, counters| {
            let mut kinematic_sides = 0;
            for list in lists_of(region) {
                for item in list {
                    counters.buckets[item.bucket()] += 1;
                    kinematic_sides += u32::from(item.has_kinematic_side);
                }
            }
            counters.kinematic_sides = kinematic_sides;
        });
        self.kinematic_sides = counters.iter().map(|counters| counters.kinematic_sides as usize).sum();
        let colours_in_use = turn_sizes_into_starts(counters, by_kind);

        let order = atomics(&mut self.order);
        team.each_mut(counters, move |region, counters| {
            // The compiler knows that a store cannot change a local, and so need not read the slice's address again.
            let places = order;
            for list in lists_of(region) {
                for item in list {
                    places[next_index(&mut counters.buckets[item.bucket()])].store(item.row, Relaxed);
                }
            }
        });

        // The last region comes last in every bucket, so its counters have stopped at the buckets' ends.
        let overflow_start = self.cut_colours(&counters[regions.len() - 1].buckets, colours_in_use, by_kind);
        self.cut_overflow(overflow_start, key);
    }

    /// Sorts the constraints from this place in the order on, and cuts them into batches.
    fn cut_overflow(&mut self, first: u32, key: impl Fn(u32) -> OverflowOrder) {
        self.overflow.clear();
        self.order[first as usize..].iter().for_each(|&row| grow(&mut self.overflow).push((key(row), row)));
        self.overflow.compact_sort();
        let mut start = first;
        for batch in self.overflow.chunk_by(|a, b| b.0.can_join(&a.0)).flat_map(|run| run.chunks(WIDTH)) {
            self.order[start as usize..].iter_mut().zip(batch).for_each(|(place, &(_, row))| *place = row);
            grow(&mut self.ranges).push(BatchRange { start, len: batch.len() as u8, continues_colour: false });
            start += batch.len() as u32;
        }
    }

    /// Cuts the constraints of each colour into batches. Returns the place in the order where the overflow starts.
    #[inline(always)]
    fn cut_colours(&mut self, bucket_ends: &[u32; BUCKETS], colours_in_use: u32, by_kind: bool) -> u32 {
        let mut next = 0;
        for colour in ones(colours_in_use) {
            let colour_start = next;
            let kind_ends = &bucket_ends[colour * KINDS..][..KINDS];
            let ends = if by_kind { kind_ends } else { &kind_ends[KINDS - 1..] };
            for &end in ends {
                for start in (next..end).step_by(WIDTH) {
                    let len = (end - start).min(WIDTH as u32) as u8;
                    grow(&mut self.ranges).push(BatchRange { start, len, continues_colour: start > colour_start });
                }
                next = end;
            }
            grow(&mut self.colour_ends).push(self.ranges.len() as u32);
        }
        next
    }
}

/// The prefix sum of the second sort. Returns a bit for each colour that has constraints, apart from the overflow.
#[inline(always)]
fn turn_sizes_into_starts(counters: &mut [Counters], by_kind: bool) -> u32 {
    let regions = counters.len();
    let mut total = 0;
    let mut in_use = 0u64;
    for colour in 0..=usize::from(OVERFLOW) {
        let buckets = colour * KINDS..(colour + 1) * KINDS;
        if counters.iter().all(|counters| counters.buckets[buckets.clone()] == [0; KINDS]) {
            continue;
        }
        in_use |= 1 << colour;
        for place in 0..KINDS * regions {
            // Where kinds can share a batch, each region's constraints stay together.
            let (kind, region) =
                if by_kind { (place / regions, place % regions) } else { (place % KINDS, place / KINDS) };
            let size = std::mem::replace(&mut counters[region].buckets[buckets.start + kind], total);
            total += size;
        }
    }
    in_use as u32
}
