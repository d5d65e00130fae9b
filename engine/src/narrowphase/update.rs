//! Updates the manifolds of existing contacts, and carries their forces over for warm starting.

use super::blocks::{ItemSet, KernelBuckets};
use super::changes::ContactChanges;
use super::input::NarrowphaseInput;
use super::kernels::{collide, within_margin};
use crate::simd::{Lanes, WIDTH, each, ones};
use crate::storage::{CollisionKernel, ContactFlags, ContactHeader, Manifold, ManifoldLanes};

/// A contact keeps its forces while the cosine between its old and new normals is above this, which is about 45
/// degrees.
const WARM_START_COSINE: f32 = 0.7;

/// Updates one block of contacts, which starts at `first_row`, and lists those that are now beyond the margin.
#[inline(always)]
pub(super) fn update_manifolds<L: Lanes>(
    input: NarrowphaseInput,
    first_row: usize,
    headers: &mut [ContactHeader],
    manifolds: &mut [Manifold],
    changes: &mut ContactChanges,
) {
    input.prefetch::<L>(headers.iter().map(|header| header.proxies));
    let mut flags = ContactFlags::empty();
    let mut same_kernel = true;
    for header in headers.iter() {
        flags |= header.flags;
        same_kernel &= header.kernel == headers[0].kernel;
    }
    let mut buckets = KernelBuckets::new();
    if same_kernel {
        buckets.add_all(headers[0].kernel, headers.len());
    } else {
        headers.iter().enumerate().for_each(|(item, header)| buckets.add(header.kernel, item, true));
    }

    let mut ended = ItemSet::EMPTY;
    for kernel in CollisionKernel::ALL {
        for (items, used_lanes) in buckets.batches(kernel) {
            let pairs = each(|lane| headers[items[lane]].proxies);
            let new = collide::<L>(kernel, input.proxies, &pairs, input.tolerance());
            let counts = store_warm_started(&new, manifolds, &items);
            ones(used_lanes & !within_margin(&new, input.params.margin)).for_each(|lane| ended.insert(items[lane]));
            for lane in ones(used_lanes & counts.changed) {
                headers[items[lane]].flags.set(ContactFlags::TWO_POINTS, counts.has_two >> lane & 1 == 1);
            }
        }
    }
    changes.flags |= flags;
    ended.append_rows(first_row, &mut changes.removed);
}

/// How many points a batch's manifolds have, with a bit for each lane.
struct PointCounts {
    has_two: u32,
    /// The lanes whose number of points is not what it was in the last step.
    changed: u32,
}

/// Writes new manifolds over the old ones, keeping their materials and forces.
///
/// Points are ordered along the contact, so they are matched by position and need no feature ids. Two points that
/// become one add their forces. One point that becomes two gives its force to the nearer.
#[inline(always)]
fn store_warm_started<L: Lanes>(
    new: &ManifoldLanes<L>,
    manifolds: &mut [Manifold],
    items: &[usize; WIDTH],
) -> PointCounts {
    let old = ManifoldLanes::<L>::gather(each(|lane| &manifolds[items[lane]]));
    let absent = L::splat(Manifold::ABSENT);
    let had_two = old.separation[1].lt(absent);
    let has_two = new.separation[1].lt(absent);
    let keep = old.normal.dot(new.normal).gt(L::splat(WARM_START_COSINE));

    let old_lever = old.normal_lever[0];
    let second_is_nearer =
        has_two & (old_lever - new.normal_lever[1]).abs().lt((old_lever - new.normal_lever[0]).abs());
    let total_force = old.normal_force[0] + old.normal_force[1];
    let first_force = (had_two & has_two).select(old.normal_force[0], total_force.and_not(second_is_nearer));
    let second_force = (had_two & has_two).select(old.normal_force[1], total_force & second_is_nearer);

    let updated = ManifoldLanes {
        total_impulse: L::zero(),
        friction: old.friction,
        restitution: old.restitution,
        normal_force: [first_force & keep, second_force & keep],
        tangent_force: old.tangent_force & keep,
        rolling_torque: old.rolling_torque & keep,
        ..*new
    }
    .to_manifolds();
    for lane in 0..WIDTH {
        manifolds[items[lane]] = updated[lane];
    }
    PointCounts { has_two: has_two.bits(), changed: has_two.bits() ^ had_two.bits() }
}
