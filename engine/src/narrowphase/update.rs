//! Updates the manifolds of existing contacts, and carries their forces over for warm starting.

use super::blocks::{ItemSet, KernelBuckets};
use super::changes::ContactChanges;
use super::ground::rest_on_circle;
use super::hold::hold;
use super::input::NarrowphaseInput;
use super::kernels::{collide, within_margin};
use super::near_miss::{let_pass, open_lanes};
use crate::simd::{Pack, WIDTH, ones};
use crate::storage::{CollisionKernel, ContactFlags, ContactHeader, Manifold, ManifoldLanes, Velocity};

/// A contact keeps its forces while the cosine between its old and new normals is above this, which is about 45
/// degrees.
const WARM_START_COSINE: f32 = 0.7;

/// Updates one block of contacts, which starts at `first_row`, and lists those that are now beyond the margin.
#[inline(always)]
pub(super) fn update_manifolds<P: Pack>(
    input: NarrowphaseInput,
    velocities: &[Velocity],
    first_row: usize,
    headers: &mut [ContactHeader],
    manifolds: &mut [Manifold],
    changes: &mut ContactChanges,
) {
    input.prefetch::<P::Lanes>(headers.iter().map(|header| header.proxies));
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

    let mut scratch = None;
    let mut ended = ItemSet::EMPTY;
    for kernel in CollisionKernel::ALL {
        for (items, used_lanes) in buckets.packs::<P>(kernel) {
            let pairs = P::each_lane(|lane| headers[items[lane]].proxies);
            let new = collide::<P>(kernel, input.proxies, &pairs, input.tolerance(), &mut scratch);
            let old = ManifoldLanes::<P>::gather(P::each_lane(|lane| &manifolds[items[lane]]));
            let mut new = warm_started(&old, &new);
            let held = hold(&old, &mut new, P::each_lane(|lane| headers[items[lane]].flags), input.params);
            P::each_batch(
                #[inline(always)]
                |batch| {
                    for (&item, manifold) in items[batch * WIDTH..].iter().zip(new.to_manifolds(batch)) {
                        manifolds[item] = manifold;
                    }
                },
            );

            // No flag changes while a contact keeps one point or stays held.
            let absent = P::splat(Manifold::ABSENT);
            let (had_two, has_two) = (old.separation[1].lt(absent).bits(), new.separation[1].lt(absent).bits());
            for lane in ones(used_lanes & (had_two | has_two) & !(held.now & held.before)) {
                let flags = &mut headers[items[lane]].flags;
                flags.set(ContactFlags::TWO_POINTS, has_two >> lane & 1 == 1);
                flags.set(ContactFlags::MOVING, flags.can_be_held() && held.now >> lane & 1 == 0);
            }
            let lasting = within_margin(&new, input.params.margin);
            ones(used_lanes & !lasting).for_each(|lane| ended.insert(items[lane]));
            // Only a circle is side B in spite of its infinite mass.
            if flags.contains(ContactFlags::INFINITE_MASS_B) {
                let old = P::per_lane(
                    #[inline(always)]
                    |batch| old.to_manifolds(batch),
                );
                for (lane, item) in ones(used_lanes & lasting).map(|lane| (lane, items[lane])) {
                    if headers[item].flags.contains(ContactFlags::INFINITE_MASS_B) {
                        rest_on_circle(input, velocities, &mut headers[item], (&old[lane], &mut manifolds[item]));
                    }
                }
            }
            for item in ones(used_lanes & lasting & open_lanes(&new)).map(|lane| items[lane]) {
                let_pass(input, velocities, &mut headers[item], &mut manifolds[item]);
            }
        }
    }
    changes.flags |= flags;
    ended.append_rows(first_row, &mut changes.removed);
}

/// The new manifolds, with the materials and forces of the old ones.
///
/// Points are ordered along the contact, so they are matched by position and need no feature ids. Two points that
/// become one add their forces. One point that becomes two gives its force to the nearer.
#[inline(always)]
fn warm_started<P: Pack>(old: &ManifoldLanes<P>, new: &ManifoldLanes<P>) -> ManifoldLanes<P> {
    let absent = P::splat(Manifold::ABSENT);
    let had_two = old.separation[1].lt(absent);
    let has_two = new.separation[1].lt(absent);
    let keep = old.normal.dot(new.normal).gt(P::splat(WARM_START_COSINE));

    let old_lever = old.normal_lever[0];
    let second_is_nearer =
        has_two & (old_lever - new.normal_lever[1]).abs().lt((old_lever - new.normal_lever[0]).abs());
    let total_force = old.normal_force[0] + old.normal_force[1];
    let first_force = (had_two & has_two).select(old.normal_force[0], total_force.and_not(second_is_nearer));
    let second_force = (had_two & has_two).select(old.normal_force[1], total_force & second_is_nearer);

    ManifoldLanes {
        total_impulse: P::zero(),
        friction: old.friction,
        restitution: old.restitution,
        normal_force: [first_force & keep, second_force & keep],
        tangent_force: old.tangent_force & keep,
        rolling_torque: old.rolling_torque & keep,
        ..*new
    }
}
