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
const BUCKETS: usize = (OVERFLOW as usize + 1) * KINDS;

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
    /// Each body's group. While groups are formed, each root's size.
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
        let groups = Shared::new(&mut self.groups);
        team.run(count, |index, _| {
            let group = groups.row(index);
            group
                .contacts
                .fill(contacts, index, false, |row| awake.proxies.order(awake.contacts.head[row as usize].proxies));
            group.joints.fill(joints, index, true, |row| registry.joints[awake.joints.head[row as usize].slot].key);
        });
    }

    fn form_groups(&mut self, Awake { bodies, .. }: &mut Awake) {
        let living = bodies.len() - bodies.dead;
        let share = living / self.workers;
        let target = if self.workers > 1 { (share / 4).clamp(64, GROUP_BODIES) } else { GROUP_BODIES };
        let sizes = &mut self.local;
        refill(sizes, bodies.len(), 0);
        refill(&mut self.group_of, bodies.len(), NONE);
        refill(&mut self.members, living, 0);
        sizes.fill(0);
        // Neighbouring rows mostly share a root, and counting them in a register avoids a chain through memory.
        let (mut last, mut run) = (0, 0);
        for row in 0..bodies.len() {
            let root = bodies.root(row as u32);
            bodies.parent[row] = root;
            if root != last {
                sizes[last as usize] += std::mem::take(&mut run);
                last = root;
            }
            run += u32::from(!bodies.flags[row].contains(BodyFlags::DEAD));
        }
        if let Some(size) = sizes.get_mut(last as usize) {
            *size += run;
        }

        (self.group_count, self.islands) = (0, 0);
        let mut open: Option<usize> = None;
        for (root, size) in sizes.iter().map(|&size| size as usize).enumerate().filter(|&(_, size)| size > 0) {
            let alone = size >= target;
            let index = open.filter(|&index| !alone && self.groups[index].members.end < target).unwrap_or_else(|| {
                if self.group_count == self.groups.len() {
                    self.groups.reserve_exact(1 + self.group_count / 2);
                    self.groups.push(Group::default());
                }
                let group = &mut self.groups[self.group_count];
                group.members = 0..0;
                group.shared = self.workers > 1 && size >= SHARED_BODIES.max(share * 3 / 4);
                self.group_count += 1;
                self.group_count - 1
            });
            open = if alone { open } else { Some(index) };
            self.groups[index].members.end += size;
            self.group_of[root] = index as u32;
            self.islands +=
                usize::from(size > 1 || bodies.flags[root].intersects(BodyFlags::DYNAMIC | BodyFlags::DEAD));
        }
        let mut start = 0;
        for group in &mut self.groups[..self.group_count] {
            start += std::mem::replace(&mut group.members, start..start).end;
        }
        for row in bodies.living() {
            self.group_of[row] = self.group_of[bodies.parent[row] as usize];
            let members = &mut self.groups[self.group_of[row] as usize].members;
            (self.members[members.end], self.local[row]) = (row as u32, (members.end - members.start) as u32);
            members.end += 1;
        }
    }
}

impl Tickets {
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
    /// With `by_kind`, a batch holds one kind only. The overflow is put in the order of `key`.
    fn fill<K: Ord>(&mut self, sorted: &[Tickets], group: usize, by_kind: bool, key: impl Fn(u32) -> K) {
        let pieces = sorted.iter().map(|all| &all.tickets[all.starts[group] as usize..all.starts[group + 1] as usize]);
        self.spans.clear();
        self.colours.clear();
        self.driven = 0;
        refill(&mut self.order, pieces.clone().map(<[Ticket]>::len).sum(), 0);
        if self.order.is_empty() {
            return;
        }
        let (mut next, mut used) = ([0u32; 256], 0u64);
        for ticket in pieces.clone().flatten() {
            next[usize::from(ticket.bucket)] += 1;
            self.driven += usize::from(ticket.driven);
        }
        let mut total = 0;
        for (colour, kinds) in next[..BUCKETS].chunks_exact_mut(KINDS).enumerate() {
            if kinds.iter().any(|&count| count > 0) {
                used |= 1 << colour;
                kinds.iter_mut().for_each(|count| total += std::mem::replace(count, total));
            }
        }
        for ticket in pieces.flatten() {
            self.order[next[usize::from(ticket.bucket)] as usize] = ticket.row;
            next[usize::from(ticket.bucket)] += 1;
        }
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
