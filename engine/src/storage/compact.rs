//! Closes the gaps that dead rows leave. No result depends on when this happens.

use super::{Awake, BodyFlags, BodySet, NONE, Planned, ProxyFlags, Registry, resize_scratch};

/// Memory for [`Awake::compact`].
#[derive(Default)]
pub(crate) struct CompactionScratch {
    kept: Vec<u32>,
    body: Vec<u32>,
    proxy: Vec<u32>,
    corners: Vec<crate::simd::Row>,
}

impl Awake {
    /// Whether a quarter of the rows may be unused, which is when compacting pays.
    pub fn is_sparse(&self) -> bool {
        4 * self.bodies.dead > self.bodies.len() || 4 * self.proxies.stale > self.proxies.len()
    }

    /// No contact may name a dead row.
    pub fn compact(&mut self, registry: &mut Registry, scratch: &mut CompactionScratch) {
        sweep2d_profiling::zone!("compact");
        self.compact_bodies(registry, scratch);
        self.compact_proxies(registry, scratch);
        let body = |row: u32| if row == NONE { NONE } else { scratch.body[row as usize] };
        let proxy = |row: u32| scratch.proxy[row as usize];
        self.proxies.header.iter_mut().for_each(|link| link.body = body(link.body));
        self.pairs.iter_mut().for_each(|pair| pair.proxies = pair.proxies.map(proxy));
        self.joints.header.iter_mut().for_each(|header| header.bodies = header.bodies.map(body));
        for header in &mut self.contacts.header {
            (header.bodies, header.proxies) = (header.bodies.map(body), header.proxies.map(proxy));
        }
        self.planned = Planned::Nothing;
    }

    fn compact_bodies(
        &mut self,
        registry: &mut Registry,
        CompactionScratch { kept, body, .. }: &mut CompactionScratch,
    ) {
        let bodies = &mut self.bodies;
        kept.clear();
        kept.extend(bodies.live_rows().map(|row| row as u32));
        resize_scratch(body, bodies.len(), NONE);
        for (new, &old) in (0..).zip(kept.iter()) {
            // The first living row of an island takes over from a dead root.
            let root = bodies.root(old) as usize;
            if bodies.flags[root].contains(BodyFlags::DEAD) {
                (bodies.parent[root], bodies.parent[old as usize]) = (old, old);
                bodies.needs_split[old as usize] = bodies.needs_split[root];
            } else {
                bodies.parent[old as usize] = root as u32;
            }
            body[old as usize] = new;
            if new != old {
                registry.bodies[bodies.slot[old as usize]].set = BodySet::Awake(new);
            }
        }
        bodies.keep(kept);
        bodies.parent.iter_mut().for_each(|parent| *parent = body[*parent as usize]);
        bodies.dead = 0;
    }

    fn compact_proxies(
        &mut self,
        registry: &mut Registry,
        CompactionScratch { kept, proxy, corners, .. }: &mut CompactionScratch,
    ) {
        let proxies = &mut self.proxies;
        let flags = |row: u32| proxies.header[row as usize].flags;
        self.pairs.retain(|pair| !(flags(pair.proxies[0]) | flags(pair.proxies[1])).contains(ProxyFlags::DEAD));
        resize_scratch(proxy, proxies.len(), NONE);
        proxy.fill(NONE);
        let named =
            self.pairs.iter().map(|pair| pair.proxies).chain(self.contacts.header.iter().map(|header| header.proxies));
        named.flatten().for_each(|row| proxy[row as usize] = 0);
        kept.clear();
        for (old, link) in (0..).zip(&proxies.header) {
            let guest = link.flags.contains(ProxyFlags::STATIC);
            if link.flags.contains(ProxyFlags::DEAD) || (guest && proxy[old as usize] == NONE) {
                continue;
            }
            let new = kept.len() as u32;
            proxy[old as usize] = new;
            kept.push(old);
            if !guest && new != old {
                registry.shapes[link.shape].proxy = new;
            }
        }
        proxies.keep(kept);
        proxies.index_guests();
        proxies.stale = 0;

        corners.clone_from(&proxies.corners);
        proxies.corners.truncate(crate::geometry::Convex::SQUARE.len() + 1);
        proxies.recent = [0; 4];
        for row in 0..proxies.len() {
            if let (start @ 1.., count) = proxies.placement[row].corners() {
                let start = proxies.add_corners(&corners[start..start + count]);
                proxies.placement[row].set_corners(start, count);
            }
        }
    }
}
