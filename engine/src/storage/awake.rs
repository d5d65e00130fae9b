//! The awake columns together, and their compaction.

use super::bodies::{Bodies, BodyFlags};
use super::contacts::Contacts;
use super::containers::{fieldwise_clone, resize_scratch};
use super::joints::Joints;
use super::pairs::Pair;
use super::proxies::{Proxies, ProxyFlags};
use super::sentinels::NONE;
use super::tables::records::BodySet;
use super::tables::registry::Registry;
use crate::geometry::{Convex, Corner};
use crate::simd::prefetch_all;

fieldwise_clone! {
    /// Everything that a step walks.
    #[derive(Default)]
    pub(crate) struct Awake {
        pub bodies: Bodies,
        pub proxies: Proxies,
        /// Proxies whose boxes overlap, but which are too far apart to have a contact.
        pub pairs: Vec<Pair>,
        pub contacts: Contacts,
        pub joints: Joints,
    }
}

/// Memory for [`Awake::compact`].
#[derive(Default)]
pub(crate) struct CompactionScratch {
    /// The old rows that stay.
    kept: Vec<u32>,
    /// The new row of each old body row.
    new_body: Vec<u32>,
    /// The new row of each old proxy row.
    new_proxy: Vec<u32>,
    old_corners: Vec<Corner>,
}

impl Awake {
    /// Prefetches all of a small world's rows.
    pub fn prefetch(&self) {
        self.bodies.prefetch();
        self.proxies.prefetch();
        self.contacts.prefetch();
        self.joints.prefetch();
        prefetch_all(&self.proxies.corners);
        prefetch_all(&self.pairs);
    }

    /// Whether a quarter of the rows may be unused, which is when compacting pays.
    pub fn is_sparse(&self) -> bool {
        4 * self.bodies.dead > self.bodies.len() || 4 * self.proxies.stale > self.proxies.len()
    }

    /// Drops the dead rows, and the static proxies that nothing is near. No result depends on when this happens.
    ///
    /// No contact may name a dead row.
    pub fn compact(&mut self, registry: &mut Registry, scratch: &mut CompactionScratch) {
        sweep2d_profiling::zone!("compact");
        self.compact_bodies(registry, scratch);
        self.compact_proxies(registry, scratch);
        self.compact_corners(&mut scratch.old_corners);
        let new_body = |row: u32| if row == NONE { NONE } else { scratch.new_body[row as usize] };
        let new_proxy = |row: u32| scratch.new_proxy[row as usize];
        self.proxies.header.iter_mut().for_each(|header| header.body = new_body(header.body));
        self.pairs.iter_mut().for_each(|pair| pair.proxies = pair.proxies.map(new_proxy));
        self.joints.header.iter_mut().for_each(|header| header.bodies = header.bodies.map(new_body));
        for header in &mut self.contacts.header {
            header.bodies = header.bodies.map(new_body);
            header.proxies = header.proxies.map(new_proxy);
        }
    }

    fn compact_bodies(&mut self, registry: &mut Registry, scratch: &mut CompactionScratch) {
        let CompactionScratch { kept, new_body, .. } = scratch;
        let bodies = &mut self.bodies;
        kept.clear();
        kept.extend(bodies.live_rows().map(|row| row as u32));
        resize_scratch(new_body, bodies.len(), NONE);
        for (new, &old) in (0..).zip(kept.iter()) {
            // If an island's root is dead, the island's first live row becomes its root.
            let root = bodies.root(old) as usize;
            if bodies.flags[root].contains(BodyFlags::DEAD) {
                bodies.parent[root] = old;
                bodies.parent[old as usize] = old;
                bodies.needs_split[old as usize] = bodies.needs_split[root];
            } else {
                bodies.parent[old as usize] = root as u32;
            }
            new_body[old as usize] = new;
            if new != old {
                registry.bodies[bodies.slot[old as usize]].set = BodySet::Awake(new);
            }
        }
        bodies.keep(kept);
        bodies.parent.iter_mut().for_each(|parent| *parent = new_body[*parent as usize]);
        bodies.dead = 0;
    }

    fn compact_proxies(&mut self, registry: &mut Registry, scratch: &mut CompactionScratch) {
        let CompactionScratch { kept, new_proxy, .. } = scratch;
        let proxies = &mut self.proxies;
        let flags = |row: u32| proxies.header[row as usize].flags;
        self.pairs.retain(|pair| !(flags(pair.proxies[0]) | flags(pair.proxies[1])).contains(ProxyFlags::DEAD));

        // At first `new_proxy` only marks the proxies that a pair or a contact uses, with 0. The loop below then fills
        // in the new rows.
        resize_scratch(new_proxy, proxies.len(), NONE);
        new_proxy.fill(NONE);
        let in_contacts = self.contacts.header.iter().map(|header| header.proxies);
        for row in self.pairs.iter().map(|pair| pair.proxies).chain(in_contacts).flatten() {
            new_proxy[row as usize] = 0;
        }

        kept.clear();
        for (old, header) in (0..).zip(&proxies.header) {
            let is_static = header.flags.contains(ProxyFlags::STATIC);
            if header.flags.contains(ProxyFlags::DEAD) || (is_static && new_proxy[old as usize] == NONE) {
                continue;
            }
            let new = kept.len() as u32;
            new_proxy[old as usize] = new;
            kept.push(old);
            if !is_static && new != old {
                registry.shapes[header.shape].proxy = new;
            }
        }
        proxies.keep(kept);
        proxies.rebuild_static_table();
        proxies.stale = 0;
    }

    /// Fills the pool of corners again with those of the hulls that are left.
    fn compact_corners(&mut self, old_corners: &mut Vec<Corner>) {
        let proxies = &mut self.proxies;
        old_corners.clone_from(&proxies.corners);
        proxies.corners.truncate(Convex::SQUARE.len() + 1);
        proxies.recent_hulls = [0; 4];
        for row in 0..proxies.len() {
            if let (start @ 1.., count) = proxies.placement[row].corners() {
                let start = proxies.add_corners(&old_corners[start..start + count]);
                proxies.placement[row].set_corners(start, count);
            }
        }
    }
}
