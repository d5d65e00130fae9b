//! Lets the overflow contacts of a heavy body share batches.
//!
//! A drum or a blade can touch hundreds of bodies, and all but 32 of those contacts have no colour. Up to eight of them
//! are solved at once from the same velocity of that *hub*, and their impulses on it are then added up. That is a
//! Jacobi step among the eight. If the hub has the share c of each contact's inverse mass, it overshoots by at most 7 c.

use std::cmp::Reverse;

use crate::storage::{Awake, ContactFlags};

/// The greatest c. The overshoot is then about a tenth, and a sweep is stable up to 1.
const MAX_HUB_SHARE: f32 = 1.0 / 64.0;

/// Bounces that meet a hub at once add up to 14 c of their energy. Up to this restitution they lose far more than that.
const MAX_HUB_RESTITUTION: f32 = 0.5;

/// A constraint's place in the overflow. It depends only on keys and definitions, since it affects the result.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OverflowOrder {
    /// The keys of the hub and of the other body, if the constraint may share a batch. Those come first, so that the
    /// ground has the last word.
    on_hub: Reverse<Option<[u64; 2]>>,
    sort_key: (u64, u64, u32, u32),
}

impl OverflowOrder {
    pub fn of_joint(key: u64) -> Self {
        Self { on_hub: Reverse(None), sort_key: (key, 0, 0, 0) }
    }

    pub fn of_contact(Awake { bodies, contacts, proxies, .. }: &Awake, row: u32) -> Self {
        let header = &contacts.header[row as usize];
        // A hook may change the restitution in any step.
        let may_share = !header.flags.intersects(ContactFlags::INFINITE_MASS | ContactFlags::HOOKS)
            && contacts.manifold[row as usize].restitution <= MAX_HUB_RESTITUTION;
        let is_hub = |&[hub, other]: &[usize; 2]| {
            let (response, extent) = (bodies.response[hub], bodies.extent[hub].max_extent);
            let inverse_mass = response.inverse_mass + response.inverse_inertia * extent * extent;
            inverse_mass <= MAX_HUB_SHARE * bodies.response[other].inverse_mass
        };
        let [a, b] = header.bodies.map(|row| row as usize);
        let sides = [[a, b], [b, a]].into_iter().filter(|_| may_share).find(is_hub);
        let on_hub = Reverse(sides.map(|sides| sides.map(|row| bodies.key[row])));
        Self { on_hub, sort_key: proxies.sort_key(header.proxies) }
    }

    /// Whether a constraint can join the batch of the one before it: both are on one hub, with different bodies.
    pub fn can_join(&self, previous: &Self) -> bool {
        matches!((self.on_hub.0, previous.on_hub.0), (Some([hub, other]), Some([last_hub, last_other])) if hub == last_hub && other != last_other)
    }
}
