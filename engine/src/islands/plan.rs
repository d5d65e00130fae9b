//! Sorts bodies and constraints into groups, and each group's constraints into batches of one colour.
//!
//! Small islands are packed together until they fill the lanes and the cache, and one task solves each such group. A
//! large island is a group of its own, which all workers share. Colours belong to constraints, so none of this can
//! change a result.

use std::ops::Range;

use crate::parallel::{Shared, Team};
use crate::simd::WIDTH;
use crate::storage::{Awake, BodyFlags, ContactFlags, JointKernel, NONE, OVERFLOW, Registry, UNCOLOURED, grow, refill};

/// Bodies in a group of small islands. Their batches then fit in a core's second-level cache.
const GROUP_BODIES: usize = 512;

/// An island is shared among the workers only if it has this many bodies, and more than one worker's share of all.
const SHARED_BODIES: usize = 400;

/// Kinds of constraint within a colour. Contacts with two points come first, and may share a batch with the others.
const KINDS: usize = JointKernel::Gear as usize + 1;

/// The constraints of one batch, as places in their group's order.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub start: u32,
    pub len: u32,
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

    pub fn rows(&self, span: usize) -> &[u32] {
        let Span { start, len } = self.spans[span];
        &self.order[start as usize..][..len as usize]
    }
}

/// Bodies that are solved together, and their constraints.
#[derive(Default)]
pub(crate) struct Group {
    /// Its part of [`Plan::members`].
    pub members: Range<usize>,
    pub contacts: Batches,
    pub joints: Batches,
    /// Whether all workers solve it together.
    pub shared: bool,
}

/// A constraint on its way to its group.
#[derive(Clone, Copy, Default)]
struct Ticket {
    row: u32,
    bucket: u8,
    driven: bool,
}

/// One range of constraints, sorted by group.
#[derive(Default)]
struct Tickets {
    starts: Vec<u32>,
    tickets: Vec<Ticket>,
}

/// How the solver goes through the awake bodies. It is kept for as long as the graph does not change.
#[derive(Default)]
pub(crate) struct Plan {
    groups: Vec<Group>,
    group_count: usize,
    /// The rows of the bodies, group after group.
    pub members: Vec<u32>,
    /// Each body's place among its group's members.
    pub local: Vec<u32>,
    pub islands: usize,
    /// The workers that it was made for.
    pub workers: usize,
    /// At each root, its island's size, and then the next free place for one of its bodies.
    next: Vec<u32>,
    /// Each body's group.
    group_of: Vec<u32>,
    sorted: [Vec<Tickets>; 2],
}

impl Plan {
    pub fn groups(&self) -> &[Group] {
        &self.groups[..self.group_count]
    }

    pub fn renew(&mut self, team: Team, awake: &mut Awake, registry: &Registry) {
        if awake.planned && self.workers == team.workers() {
            return;
        }
        (awake.planned, self.workers) = (true, team.workers());
        self.form_groups(awake);
        let (awake, group_of, count) = (&*awake, &self.group_of, self.group_count);
        let [contacts, joints] = &mut self.sorted;
        let contacts = &*team.collect(awake.contacts.len(), 2048, contacts, |rows, tickets| {
            tickets.fill(count, rows, |row| {
                let head = &awake.contacts.head[row];
                let body = head.bodies[usize::from(head.flags.contains(ContactFlags::FIRM_A))];
                let kind = u8::from(!head.flags.contains(ContactFlags::TWO_POINTS));
                let driven = head.flags.contains(ContactFlags::DRIVEN);
                (head.colour != UNCOLOURED).then(|| (group_of[body as usize], head.colour, kind, driven))
            });
        });
        let joints = &*team.collect(awake.joints.len(), 2048, joints, |rows, tickets| {
            tickets.fill(count, rows, |row| {
                let head = &awake.joints.head[row];
                let yielding = head.yielding();
                let driven = (0..2).any(|side| yielding[side].is_none() && head.bodies[side] != NONE);
                yielding[0]
                    .or(yielding[1])
                    .map(|body| (group_of[body as usize], head.colour, head.kernel as u8, driven))
            });
        });
        let by_keys = |row: u32| awake.proxies.order(awake.contacts.head[row as usize].proxies);
        let by_key = |row: u32| registry.joints[awake.joints.head[row as usize].slot].key;
        for (index, group) in self.groups[..count].iter_mut().enumerate().filter(|(_, group)| group.shared) {
            group.contacts.fill::<_, 16>(team, contacts, index, false, by_keys);
            group.joints.fill::<_, 16>(team, joints, index, true, by_key);
        }
        let alone = if self.groups[..count].iter().all(|group| group.shared) { 0 } else { count };
        let groups = Shared::new(&mut self.groups);
        team.run(alone, |index, _| {
            let group = groups.row(index);
            if !group.shared {
                group.contacts.fill::<_, 1>(Team::SOLO, contacts, index, false, by_keys);
                group.joints.fill::<_, 1>(Team::SOLO, joints, index, true, by_key);
            }
        });
    }

    fn form_groups(&mut self, Awake { bodies, .. }: &mut Awake) {
        let living = bodies.len() - bodies.dead;
        let share = living / self.workers;
        let target = if self.workers > 1 { (share / 4).clamp(64, GROUP_BODIES) } else { GROUP_BODIES };
        refill(&mut self.next, bodies.len(), 0);
        refill(&mut self.local, bodies.len(), 0);
        refill(&mut self.group_of, bodies.len(), NONE);
        refill(&mut self.members, living, 0);
        self.next.fill(0);
        // Which rows are roots is unpredictable, so these three loops do not branch on it.
        bodies.flatten();
        let mut driven = 0;
        for (&root, flags) in bodies.parent.iter().zip(&bodies.flags) {
            self.next[root as usize] += u32::from(!flags.contains(BodyFlags::DEAD));
            driven += usize::from(!flags.intersects(BodyFlags::DEAD | BodyFlags::DYNAMIC));
        }
        self.group_count = 0;
        let (mut start, mut end, mut islands) = (0, 0, 0);
        for root in 0..bodies.len() {
            let size = self.next[root] as usize;
            if end - start >= target || (size >= target && end > start) {
                self.close_group(std::mem::replace(&mut start, end)..end, share);
            }
            (self.next[root], self.group_of[root]) = ((end - start) as u32, self.group_count as u32);
            (end, islands) = (end + size, islands + usize::from(size > 0));
        }
        if end > start {
            self.close_group(start..end, share);
        }
        self.islands = islands - driven;
        for row in bodies.living() {
            let root = bodies.parent[row] as usize;
            let (group, local) = (self.group_of[root], self.next[root]);
            self.members[self.groups[group as usize].members.start + local as usize] = row as u32;
            (self.group_of[row], self.local[row], self.next[root]) = (group, local, local + 1);
        }
    }

    fn close_group(&mut self, members: Range<usize>, share: usize) {
        if self.group_count == self.groups.len() {
            self.groups.reserve_exact(1 + self.group_count / 2);
            self.groups.push(Group::default());
        }
        let group = &mut self.groups[self.group_count];
        group.shared = self.workers > 1 && members.len() >= SHARED_BODIES.max(share * 3 / 4);
        group.members = members;
        self.group_count += 1;
    }
}

impl Tickets {
    fn of(&self, group: usize) -> &[Ticket] {
        &self.tickets[self.starts[group] as usize..self.starts[group + 1] as usize]
    }

    /// `describe` gives a constraint's group, colour and kind and whether it is driven, if it is in the graph.
    #[inline(always)]
    fn fill(&mut self, groups: usize, rows: Range<usize>, describe: impl Fn(usize) -> Option<(u32, u8, u8, bool)>) {
        refill(&mut self.starts, groups + 2, 0);
        refill(&mut self.tickets, rows.len(), Ticket::default());
        self.starts.fill(0);
        if groups > 1 {
            rows.clone().filter_map(&describe).for_each(|(group, ..)| self.starts[group as usize + 2] += 1);
            (1..groups + 2).for_each(|group| self.starts[group] += self.starts[group - 1]);
        }
        for row in rows {
            let Some((group, colour, kind, driven)) = describe(row) else { continue };
            let next = &mut self.starts[group as usize + 1];
            self.tickets[*next as usize] = Ticket { row: row as u32, bucket: colour * KINDS as u8 + kind, driven };
            *next += 1;
        }
    }
}

impl Batches {
    /// A counting sort in up to `PARTS` tasks. With `by_kind`, a batch holds one kind only. The overflow is put in the
    /// order of `key`.
    fn fill<K: Ord, const PARTS: usize>(
        &mut self,
        team: Team,
        sorted: &[Tickets],
        group: usize,
        by_kind: bool,
        key: impl Fn(u32) -> K,
    ) {
        self.spans.clear();
        self.colours.clear();
        self.driven = 0;
        refill(&mut self.order, sorted.iter().map(|all| all.of(group).len()).sum(), 0);
        if self.order.is_empty() {
            return;
        }
        let parts = PARTS.min(team.workers()).min(sorted.len());
        let tickets = |part: usize| {
            sorted[part * sorted.len() / parts..(part + 1) * sorted.len() / parts].iter().map(|all| all.of(group))
        };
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
                for bucket in buckets {
                    counters[..parts]
                        .iter_mut()
                        .for_each(|counts| total += std::mem::replace(&mut counts[bucket], total));
                }
            }
        }
        self.driven = counters[..parts].iter().map(|counts| counts[255] as usize).sum();
        let (shared, order) = (Shared::new(&mut counters), Shared::new(&mut self.order));
        team.run(parts, |part, _| {
            let next = shared.row(part);
            for ticket in tickets(part).flatten() {
                *order.row(next[usize::from(ticket.bucket)] as usize) = ticket.row;
                next[usize::from(ticket.bucket)] += 1;
            }
        });
        let next = &counters[parts - 1];
        let mut start = 0;
        for colour in crate::simd::ones(used as u32) {
            for &end in &next[colour * KINDS..][if by_kind { 0 } else { KINDS - 1 }..KINDS] {
                for start in (std::mem::replace(&mut start, end)..end).step_by(WIDTH) {
                    grow(&mut self.spans).push(Span { start, len: (end - start).min(WIDTH as u32) });
                }
            }
            grow(&mut self.colours).push(self.spans.len() as u32);
        }
        self.order[start as usize..].sort_unstable_by_key(|&row| key(row));
        (start..total).for_each(|start| grow(&mut self.spans).push(Span { start, len: 1 }));
    }
}
