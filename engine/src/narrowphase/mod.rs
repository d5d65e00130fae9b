//! Works out the contact points of every pair and contact, eight at a time by kind of shape.
//!
//! A contact persists while its shapes stay within the margin, and hands its forces on to its new points.

mod clip;
mod edge;
mod kernels;
mod rules;
mod seams;

use std::ops::Range;

use kernels::{Tolerance, collide};
pub(crate) use rules::{ContactFilter, PLATFORM_COSINE, lands, new_contact};
pub(crate) use seams::Seams;

use crate::broadphase::overlap;
use crate::definition::StepParams;
use crate::parallel::{Shared, Team, pick};
use crate::simd::{Lanes, Path, WIDTH, each, kernel, ones};
use crate::storage::{
    CollisionKernel, ContactFlags, ContactHeader, Contacts, Manifold, ManifoldLanes, Pair, Proxies, Registry, grow,
};

/// Pairs that are sorted by kernel at a time, and that are worth a task.
const BLOCK: usize = 256;

/// Proxies whose frames fit in a core's second-level cache.
const CACHED: usize = 4096;

/// Forces are handed on while the cosine between the old normal and the new is above this.
const SAME_NORMAL: f32 = 0.7;

/// What the narrowphase reads.
#[derive(Clone, Copy)]
pub(crate) struct NarrowphaseInput<'a> {
    pub proxies: &'a Proxies,
    pub registry: &'a Registry,
    pub params: &'a StepParams,
}

/// What one task found.
#[derive(Default)]
pub(crate) struct Changes {
    /// The contacts that ended, or the pairs that parted or touched, in rising order.
    pub removed: Vec<u32>,
    /// The contacts of the pairs that touched.
    pub begun: Vec<(ContactHeader, [f32; 16])>,
    /// The flags of all its contacts together.
    pub flags: ContactFlags,
}

/// The narrowphase's memory.
#[derive(Default)]
pub(crate) struct Narrowphase {
    changes: Vec<Changes>,
}

impl Narrowphase {
    /// Makes room for this many pairs or contacts to part at once.
    pub fn reserve(&mut self, team: Team, count: usize) {
        let all = team.outputs(&mut self.changes);
        let share = count.min(count / all.len() + 2 * BLOCK);
        all.iter_mut().for_each(|changes| changes.removed.reserve(share.saturating_sub(changes.removed.len())));
    }

    /// Renews the manifolds of the contacts from `first` on, and lists those that ended.
    pub fn update_contacts(
        &mut self,
        team: Team,
        path: Path,
        shapes: NarrowphaseInput,
        contacts: &mut Contacts,
        first: usize,
    ) -> &[Changes] {
        let count = contacts.len() - first;
        let (headers, manifolds) = (Shared::new(&mut contacts.header), Shared::new(&mut contacts.manifold));
        team.collect(count, BLOCK, &mut self.changes, |piece, changes| {
            changes.reset();
            for block in blocks(first + piece.start..first + piece.end) {
                let (start, headers, manifolds) = (block.start, headers.rows(block.clone()), manifolds.rows(block));
                kernel!(path, L => update_block::<L>(shapes, start, headers, manifolds, changes));
            }
        })
    }

    /// Makes contacts of the pairs from `first` on that touch, and drops those whose boxes have parted. Returns the
    /// flags of the new contacts together.
    pub fn collide_pairs(
        &mut self,
        team: Team,
        path: Path,
        shapes: NarrowphaseInput,
        (pairs, first): (&mut Vec<Pair>, usize),
        contacts: &mut Contacts,
    ) -> ContactFlags {
        let all = team.collect(pairs.len() - first, BLOCK, &mut self.changes, |piece, changes| {
            changes.reset();
            for block in blocks(first + piece.start..first + piece.end) {
                kernel!(path, L => probe_block::<L>(shapes, block.start, &pairs[block], changes));
            }
        });
        let mut flags = ContactFlags::empty();
        contacts.reserve(all.iter().map(|changes| changes.begun.len()).sum());
        for changes in all.iter_mut() {
            for &(header, manifold) in &changes.begun {
                contacts.add(header, bytemuck::cast(manifold));
            }
            flags |= changes.flags;
        }
        for changes in all.iter_mut().rev() {
            for &index in changes.removed.iter().rev() {
                pairs.swap_remove(index as usize);
            }
            changes.reset();
            crate::storage::trim(&mut changes.begun, (contacts.len() / 4).saturating_sub(8));
        }
        flags
    }
}

impl Changes {
    fn reset(&mut self) {
        self.removed.clear();
        self.begun.clear();
        self.flags = ContactFlags::empty();
    }

    /// Lists the marked items of a block.
    #[inline(always)]
    fn add_gone(&mut self, start: usize, marks: &[u32; BLOCK / 32]) {
        for (word, &bits) in marks.iter().enumerate() {
            ones(bits).for_each(|bit| grow(&mut self.removed).push((start + 32 * word + bit) as u32));
        }
    }
}

fn blocks(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(BLOCK).map(move |start| start..range.end.min(start + BLOCK))
}

/// The items of a block, by kernel.
struct Buckets {
    items: [[u8; BLOCK + WIDTH]; CollisionKernel::ALL.len()],
    counts: [usize; CollisionKernel::ALL.len()],
}

impl Buckets {
    #[inline(always)]
    fn new() -> Self {
        Self { items: [[0; BLOCK + WIDTH]; _], counts: [0; _] }
    }

    /// Adds an item if it is `wanted`, with no branch.
    #[inline(always)]
    fn add(&mut self, kernel: CollisionKernel, item: usize, wanted: bool) {
        self.items[kernel as usize][self.counts[kernel as usize]] = item as u8;
        self.counts[kernel as usize] += usize::from(wanted);
    }

    /// Adds the first `count` items to an empty bucket.
    #[inline(always)]
    fn add_all(&mut self, kernel: CollisionKernel, count: usize) {
        self.items[kernel as usize][..BLOCK].iter_mut().enumerate().for_each(|(index, item)| *item = index as u8);
        self.counts[kernel as usize] = count;
    }

    /// Batches of one kernel: their items, and a bit for each lane that has one. Spare lanes repeat an item.
    #[inline(always)]
    fn batches(&mut self, kernel: CollisionKernel) -> impl Iterator<Item = ([usize; WIDTH], u32)> {
        let (items, count) = (&mut self.items[kernel as usize], self.counts[kernel as usize]);
        let last = items[count.saturating_sub(1)];
        items[count..count + WIDTH].fill(last);
        let batches = items.as_chunks::<WIDTH>().0.iter().take(count.div_ceil(WIDTH)).enumerate();
        batches
            .map(move |(index, at)| (each(|lane| usize::from(at[lane])), (1 << (count - index * WIDTH).min(WIDTH)) - 1))
    }
}

impl NarrowphaseInput<'_> {
    /// Pairs come in no order of their proxies, so in a large world nearly every frame that they read is a cache miss.
    #[inline(always)]
    fn prefetch<L: Lanes>(&self, pairs: impl Iterator<Item = [u32; 2]>) {
        if self.proxies.len() > CACHED {
            pairs.flatten().for_each(|row| L::prefetch(self.proxies.placement.as_ptr().wrapping_add(row as usize)));
        }
    }

    #[inline(always)]
    fn tolerance(&self) -> Tolerance {
        Tolerance { margin: self.params.margin, slop: self.params.slop }
    }
}

#[inline(always)]
fn update_block<L: Lanes>(
    shapes: NarrowphaseInput,
    start: usize,
    headers: &mut [ContactHeader],
    manifolds: &mut [Manifold],
    changes: &mut Changes,
) {
    let (mut buckets, mut ended, mut flags) = (Buckets::new(), [0; BLOCK / 32], ContactFlags::empty());
    let mut alike = true;
    shapes.prefetch::<L>(headers.iter().map(|header| header.proxies));
    for header in headers.iter() {
        flags |= header.flags;
        alike &= header.kernel == headers[0].kernel;
    }
    if alike {
        buckets.add_all(headers[0].kernel, headers.len());
    } else {
        headers.iter().enumerate().for_each(|(item, header)| buckets.add(header.kernel, item, true));
    }
    for kernel in CollisionKernel::ALL {
        for (at, lanes) in buckets.batches(kernel) {
            let new = collide::<L>(kernel, shapes.proxies, &each(|lane| headers[at[lane]].proxies), shapes.tolerance());
            let two = hand_on(&new, manifolds, &at);
            ones(lanes & !touching(&new, shapes.params.margin))
                .for_each(|lane| ended[at[lane] / 32 % (BLOCK / 32)] |= 1 << (at[lane] % 32));
            for lane in ones(lanes & two.changed) {
                headers[at[lane]].flags.set(ContactFlags::TWO_POINTS, two.now >> lane & 1 == 1);
            }
        }
    }
    changes.flags |= flags;
    changes.add_gone(start, &ended);
}

/// One bit for each pair that is within the margin.
#[inline(always)]
fn touching<L: Lanes>(manifolds: &ManifoldLanes<L>, margin: f32) -> u32 {
    manifolds.separation[0].min(manifolds.separation[1]).le(L::splat(margin)).bits()
}

/// Which lanes have two points, and in which that has changed.
struct TwoPoints {
    now: u32,
    changed: u32,
}

/// Writes new manifolds over the old ones. Points keep their order along the contact, so forces are matched by place.
#[inline(always)]
fn hand_on<L: Lanes>(new: &ManifoldLanes<L>, manifolds: &mut [Manifold], at: &[usize; WIDTH]) -> TwoPoints {
    let old = ManifoldLanes::<L>::gather(each(|lane| &manifolds[at[lane]]));
    let ([first, second], cross) = (old.normal_force, old.normal_lever[0]);
    let absent = L::splat(Manifold::ABSENT);
    let (had_two, has_two) = (old.separation[1].lt(absent), new.separation[1].lt(absent));
    let keep = old.normal.dot(new.normal).gt(L::splat(SAME_NORMAL));
    let to_second = has_two & (cross - new.normal_lever[1]).abs().lt((cross - new.normal_lever[0]).abs());
    let sum = first + second;
    let first = (had_two & has_two).select(first, sum.unless(to_second));
    let second = (had_two & has_two).select(second, sum & to_second);

    let updated = ManifoldLanes {
        total_impulse: L::zero(),
        friction: old.friction,
        restitution: old.restitution,
        normal_force: [first & keep, second & keep],
        tangent_force: old.tangent_force & keep,
        rolling_torque: old.rolling_torque & keep,
        ..*new
    }
    .to_manifolds();
    for lane in 0..WIDTH {
        manifolds[at[lane]] = updated[lane];
    }
    TwoPoints { now: has_two.bits(), changed: has_two.bits() ^ had_two.bits() }
}

#[inline(always)]
fn probe_block<L: Lanes>(shapes: NarrowphaseInput, start: usize, pairs: &[Pair], changes: &mut Changes) {
    let (mut buckets, mut gone, begun) = (Buckets::new(), [0; BLOCK / 32], changes.begun.len());
    shapes.prefetch::<L>(pairs.iter().map(|pair| pair.proxies));
    for (index, batch) in pairs.chunks(WIDTH).enumerate() {
        let at = each(|lane| batch[lane.min(batch.len() - 1)].proxies);
        let boxes = bytemuck::cast_slice(&shapes.proxies.bounds);
        let (a, b) = (pick(boxes, &each(|lane| at[lane][0])), pick(boxes, &each(|lane| at[lane][1])));
        let near = overlap(&L::from_rows(a), &L::from_rows(b)).bits();
        for (lane, pair) in batch.iter().enumerate() {
            buckets.add(pair.kernel, index * WIDTH + lane, near >> lane & 1 == 1);
        }
        gone[index / 4 % (BLOCK / 32)] |= (!near & ((1 << batch.len()) - 1)) << (index % 4 * WIDTH);
    }
    for kernel in CollisionKernel::ALL {
        for (at, lanes) in buckets.batches(kernel) {
            let new = collide::<L>(kernel, shapes.proxies, &each(|lane| pairs[at[lane]].proxies), shapes.tolerance());
            if lanes & touching(&new, shapes.params.margin) == 0 {
                continue;
            }
            let manifolds = new.to_manifolds();
            for lane in ones(lanes & touching(&new, shapes.params.margin)) {
                gone[at[lane] / 32 % (BLOCK / 32)] |= 1 << (at[lane] % 32);
                let Pair { proxies, kernel } = pairs[at[lane]];
                for row in proxies.map(|row| row as usize) {
                    L::prefetch(shapes.proxies.header.as_ptr().wrapping_add(row));
                    L::prefetch(shapes.proxies.info.as_ptr().wrapping_add(row));
                }
                let rows = bytemuck::cast(manifolds[lane]);
                grow(&mut changes.begun).push((ContactHeader { proxies, kernel, ..ContactHeader::default() }, rows));
            }
        }
    }
    // By now, what describes them has come from memory.
    for (header, unaligned) in &mut changes.begun[begun..] {
        let mut manifold: Manifold = bytemuck::cast(*unaligned);
        (*header, [manifold.friction, manifold.restitution]) = new_contact(shapes, header.pair());
        header.flags.set(ContactFlags::TWO_POINTS, manifold.has_two_points());
        *unaligned = bytemuck::cast(manifold);
        changes.flags |= header.flags;
    }
    changes.add_gone(start, &gone);
}
