//! Tests the pairs that have no contact, and begins one for each pair that has come within the margin.

use super::blocks::{ItemSet, KernelBuckets};
use super::changes::{BegunContact, ContactChanges};
use super::input::NarrowphaseInput;
use super::kernels::{collide, within_margin};
use super::near_miss::let_pass;
use super::setup::ContactSetup;
use crate::broadphase::boxes_overlap;
use crate::parallel::pick;
use crate::simd::{Lanes, Pack, WIDTH, each, ones};
use crate::storage::{CollisionKernel, ContactFlags, ContactHeader, Manifold, Pair, Velocity, grow};

/// Tests one block of pairs, which starts at `first_row`. A pair is removed if it becomes a contact, or if its fat
/// boxes no longer overlap.
#[inline(always)]
pub(super) fn begin_contacts<L: Lanes>(
    input: NarrowphaseInput,
    velocities: &[Velocity],
    first_row: usize,
    pairs: &[Pair],
    changes: &mut ContactChanges,
) {
    input.prefetch::<L>(pairs.iter().map(|pair| pair.proxies));
    let mut buckets = KernelBuckets::new();
    let mut removed = ItemSet::EMPTY;
    for (index, chunk) in pairs.chunks(WIDTH).enumerate() {
        let proxies = each(|lane| chunk[lane.min(chunk.len() - 1)].proxies);
        let boxes = bytemuck::cast_slice(&input.proxies.bounds);
        let boxes_a = pick(boxes, &each(|lane| proxies[lane][0]));
        let boxes_b = pick(boxes, &each(|lane| proxies[lane][1]));
        let overlapping = boxes_overlap(&L::from_rows(boxes_a), &L::from_rows(boxes_b)).bits();
        for (lane, pair) in chunk.iter().enumerate() {
            buckets.add(pair.kernel, index * WIDTH + lane, overlapping >> lane & 1 == 1);
        }
        removed.insert_lanes(index, !overlapping & ((1 << chunk.len()) - 1));
    }

    let mut scratch = None;
    let first_new = changes.begun.len();
    for kernel in CollisionKernel::ALL {
        for (items, used_lanes) in buckets.packs::<L::Widest>(kernel) {
            let proxies = L::Widest::each_lane(|lane| pairs[items[lane]].proxies);
            let new = collide::<L::Widest>(kernel, input.proxies, &proxies, input.tolerance(), &mut scratch);
            let touching = used_lanes & within_margin(&new, input.params.margin);
            if touching == 0 {
                continue;
            }
            let manifolds = L::Widest::per_lane(
                #[inline(always)]
                |batch| new.to_manifolds(batch),
            );
            for lane in ones(touching) {
                removed.insert(items[lane]);
                let Pair { proxies, kernel } = pairs[items[lane]];
                for row in proxies {
                    L::prefetch(input.proxies.header.as_ptr().wrapping_add(row as usize));
                    L::prefetch(input.proxies.info.as_ptr().wrapping_add(row as usize));
                }
                let header = ContactHeader { proxies, kernel, ..ContactHeader::default() };
                grow(&mut changes.begun).push(BegunContact::new(header, manifolds[lane]));
            }
        }
    }

    // The new contacts are completed in a second pass, so that the rows prefetched above have had time to arrive.
    for contact in &mut changes.begun[first_new..] {
        let ContactSetup { mut header, friction, restitution } = ContactSetup::new(input, contact.header.pair());
        let mut manifold = Manifold { friction, restitution, ..contact.manifold() };
        header.flags.set(ContactFlags::TWO_POINTS, manifold.has_two_points());
        header.flags.set(ContactFlags::MOVING, header.flags.can_be_held());
        if manifold.min_separation() > 0.0 {
            let_pass(input, velocities, &mut header, &mut manifold);
        }
        *contact = BegunContact::new(header, manifold);
        changes.flags |= header.flags;
    }
    removed.append_rows(first_row, &mut changes.removed);
}
