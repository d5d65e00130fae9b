//! Sorts one group's contacts, or its joints, into batches of one colour.

use std::ops::Range;

use crate::parallel::{Shared, Team};
use crate::simd::WIDTH;
use crate::storage::{JointKernel, OVERFLOW, grow, next_index, resize_scratch};

/// Kinds of constraint within a colour. Contacts with two points come first, and may share a batch with the others.
const KINDS: usize = JointKernel::Gear as usize + 1;

/// The constraints of one batch, as places in their group's order.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u8,
    /// Whether it is of one colour with the batch before it, and so shares no body with that.
    pub follows: bool,
}

/// One group's contacts, or its joints.
#[derive(Default)]
pub(crate) struct Batches {
    /// Rows by colour and then by kind.
    pub order: Vec<u32>,
    pub spans: Vec<Span>,
    /// Where each colour's spans end. Those after the last are overflow, which cannot be shared among workers.
    pub colours: Vec<u32>,
    /// How many sides are moving kinematic bodies.
    pub driven: usize,
}

impl Batches {
    /// The spans of each colour, and last the overflow, with whether workers can share them.
    pub fn stages(&self) -> impl Iterator<Item = (Range<usize>, bool)> {
        let edge = |colour: usize| colour.checked_sub(1).map_or(0, |before| self.colours[before] as usize);
        let overflow = (edge(self.colours.len())..self.spans.len(), false);
        (0..self.colours.len()).map(move |colour| (edge(colour)..edge(colour + 1), true)).chain([overflow])
    }

    /// Rows that will be needed a few batches after this one.
    #[inline(always)]
    pub fn upcoming(&self, span: usize) -> Option<&[u32; WIDTH]> {
        self.order.get(self.spans[span].start as usize + 3 * WIDTH..)?.first_chunk()
    }

    #[inline(always)]
    pub fn rows(&self, span: usize) -> &[u32] {
        let Span { start, len, .. } = self.spans[span];
        &self.order[start as usize..][..len as usize]
    }
}

/// A constraint on its way to its region.
#[derive(Clone, Copy, Default)]
struct Ticket {
    row: u32,
    bucket: u8,
    driven: bool,
}

/// One range of constraints, sorted by region.
#[derive(Default)]
pub(super) struct Tickets {
    starts: Vec<u32>,
    tickets: Vec<Ticket>,
}

impl Tickets {
    fn of(&self, region: usize) -> &[Ticket] {
        &self.tickets[self.starts[region] as usize..self.starts[region + 1] as usize]
    }

    /// `describe` gives a constraint's region, colour and kind and whether it is driven, if it is in the graph.
    #[inline(always)]
    pub(super) fn fill(
        &mut self,
        regions: usize,
        rows: Range<usize>,
        describe: impl Fn(usize) -> Option<(u32, u8, u8, bool)>,
    ) {
        resize_scratch(&mut self.starts, regions + 2, 0);
        resize_scratch(&mut self.tickets, rows.len(), Ticket::default());
        self.starts.fill(0);
        if regions > 1 {
            rows.clone().filter_map(&describe).for_each(|(region, ..)| self.starts[region as usize + 2] += 1);
            (1..regions + 2).for_each(|region| self.starts[region] += self.starts[region - 1]);
        }
        let (starts, tickets) = (&mut self.starts[..], &mut self.tickets[..]);
        for row in rows {
            let Some((region, colour, kind, driven)) = describe(row) else { continue };
            let ticket = Ticket { row: row as u32, bucket: colour * KINDS as u8 + kind, driven };
            tickets[next_index(&mut starts[region as usize + 1])] = ticket;
        }
    }
}

impl Batches {
    /// A counting sort with a task for each of up to `PARTS` regions. With `by_kind`, a batch holds one kind only. The overflow is put in the
    /// order of `key`.
    pub(super) fn fill<K: Ord, const PARTS: usize>(
        &mut self,
        team: Team,
        sorted: &[Tickets],
        regions: &Range<usize>,
        by_kind: bool,
        key: impl Fn(u32) -> K,
    ) {
        let parts = regions.len();
        let tickets = |part: usize| sorted.iter().map(move |all| all.of(regions.start + part));
        self.spans.clear();
        self.colours.clear();
        self.driven = 0;
        resize_scratch(&mut self.order, (0..regions.len()).flat_map(tickets).map(<[Ticket]>::len).sum(), 0);
        if self.order.is_empty() {
            return;
        }
        // The last counter of each part counts its driven sides.
        let mut counters = [[0u32; 256]; PARTS];
        let shared = Shared::new(&mut counters);
        team.run(parts, |part, _| {
            let (counts, mut driven) = (shared.row(part), 0);
            for ticket in tickets(part).flatten() {
                counts[usize::from(ticket.bucket)] += 1;
                driven += u32::from(ticket.driven);
            }
            counts[255] = driven;
        });
        let (mut total, mut used) = (0, 0u64);
        for colour in 0..=usize::from(OVERFLOW) {
            let buckets = colour * KINDS..(colour + 1) * KINDS;
            if counters[..parts].iter().any(|counts| counts[buckets.clone()] != [0; KINDS]) {
                used |= 1 << colour;
                // Where kinds can share a batch, each region's constraints stay together.
                for place in 0..KINDS * parts {
                    let (kind, part) =
                        if by_kind { (place / parts, place % parts) } else { (place % KINDS, place / KINDS) };
                    total += std::mem::replace(&mut counters[part][buckets.start + kind], total);
                }
            }
        }
        self.driven = counters[..parts].iter().map(|counts| counts[255] as usize).sum();
        let (shared, order) = (Shared::new(&mut counters), Shared::new(&mut self.order));
        team.run(parts, |part, _| {
            let (next, order) = (shared.row(part), order);
            for &Ticket { row, bucket, .. } in tickets(part).flatten() {
                *order.row(next_index(&mut next[usize::from(bucket)])) = row;
            }
        });
        let next = &counters[parts - 1];
        let mut start = 0;
        for colour in crate::simd::ones(used as u32) {
            let first = start;
            for &end in &next[colour * KINDS..][if by_kind { 0 } else { KINDS - 1 }..KINDS] {
                for start in (std::mem::replace(&mut start, end)..end).step_by(WIDTH) {
                    grow(&mut self.spans).push(Span {
                        start,
                        len: (end - start).min(WIDTH as u32) as u8,
                        follows: start > first,
                    });
                }
            }
            grow(&mut self.colours).push(self.spans.len() as u32);
        }
        self.order[start as usize..].sort_unstable_by_key(|&row| key(row));
        (start..total).for_each(|start| grow(&mut self.spans).push(Span { start, len: 1, follows: false }));
    }
}
