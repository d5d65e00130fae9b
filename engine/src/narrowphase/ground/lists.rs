//! Lists each dynamic shape's contacts with the ground, which is any shape of infinite mass.

use crate::math::Vec2;
use crate::narrowphase::input::NarrowphaseInput;
use crate::storage::{ContactFlags, Contacts, Manifold, NONE, grow, resize_scratch};

/// The most contacts that are tested each against each. A plank on thousands of tiles has more.
const MAX_SHORT_LIST: u32 = 32;

/// A contact between a dynamic shape and the ground.
pub(super) struct GroundContact {
    pub row: u32,
    pub ground_proxy: u32,
    /// Points out of the ground.
    pub normal: Vec2,
    pub separation: f32,
}

impl GroundContact {
    #[inline(always)]
    pub fn new(contacts: &Contacts, row: u32) -> Self {
        let (header, manifold) = (&contacts.header[row as usize], &contacts.manifold[row as usize]);
        let side = header.infinite_mass_side();
        let normal = if side == 0 { manifold.normal } else { -manifold.normal };
        Self { row, ground_proxy: header.proxies[side], normal, separation: manifold.min_separation() }
    }
}

/// A node in the linked list of one dynamic shape's contacts.
#[derive(Clone, Copy)]
pub(super) struct ContactNode {
    pub contact: u32,
    /// The node before this one, or [`NONE`].
    pub previous: u32,
    /// How many nodes the list has up to this one.
    count: u32,
    dynamic_proxy: u32,
    /// The deepest contact with a fixed shape among those nodes.
    deepest: SupportingContact,
}

/// Of a shape's contacts with fixed shapes when the step begins, the deepest: the ground that the shape is on.
///
/// The normal breaks ties, so that the order of rows affects no result.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(crate) struct SupportingContact {
    pub separation: f32,
    /// Points out of the ground.
    pub normal: [f32; 2],
}

impl SupportingContact {
    const NONE: Self = Self { separation: Manifold::ABSENT, normal: [0.0; 2] };
}

/// A contact of a long list.
#[derive(Clone, Copy)]
pub(super) struct LongListItem {
    pub dynamic_proxy: u32,
    pub contact: u32,
}

#[derive(Default)]
pub(crate) struct GroundLists {
    /// The last node of each proxy's list.
    last_node: Vec<u32>,
    /// The short lists. A node of a long one is unlinked.
    pub(super) nodes: Vec<ContactNode>,
    /// The long lists, one after another.
    pub(super) long: Vec<LongListItem>,
}

impl GroundLists {
    /// Makes the lists of the ground contacts among these rows.
    pub fn fill(&mut self, input: NarrowphaseInput, contacts: &Contacts, rows: impl Iterator<Item = u32>) {
        let Self { last_node, nodes, long } = self;
        nodes.drain(..).for_each(|node| last_node[node.dynamic_proxy as usize] = NONE);
        resize_scratch(last_node, input.proxies.len(), NONE);
        long.clear();
        let mut any_long = false;
        for contact in rows {
            let header = &contacts.header[contact as usize];
            if !header.flags.intersects(ContactFlags::INFINITE_MASS) {
                continue;
            }
            let dynamic_proxy = header.proxies[header.dynamic_side()];
            let previous = std::mem::replace(&mut last_node[dynamic_proxy as usize], nodes.len() as u32);
            let (count, mut deepest) = nodes
                .get(previous as usize)
                .map_or((1, SupportingContact::NONE), |node| (node.count + 1, node.deepest));
            let GroundContact { normal, separation, .. } = GroundContact::new(contacts, contact);
            let own = SupportingContact { separation, normal: normal.into() };
            if !header.flags.contains(ContactFlags::KINEMATIC) && own < deepest {
                deepest = own;
            }
            any_long |= count > MAX_SHORT_LIST;
            grow(nodes).push(ContactNode { contact, previous, count, dynamic_proxy, deepest });
        }
        for index in (0..nodes.len()).filter(|_| any_long) {
            let ContactNode { dynamic_proxy, count, .. } = nodes[index];
            let mut next = last_node[dynamic_proxy as usize];
            if next as usize == index && count > MAX_SHORT_LIST {
                while let Some(node) = nodes.get_mut(next as usize) {
                    grow(long).push(LongListItem { dynamic_proxy, contact: node.contact });
                    next = std::mem::replace(&mut node.previous, NONE);
                }
            }
        }
    }

    /// The supporting contact of a proxy, which may be newer than the lists.
    #[inline]
    pub fn support(&self, proxy: u32) -> Option<SupportingContact> {
        let last = self.nodes.get(*self.last_node.get(proxy as usize)? as usize)?;
        (last.deepest.separation < Manifold::ABSENT).then_some(last.deepest)
    }

    /// The contacts before a node in its short list.
    #[inline(always)]
    pub(super) fn before(&self, node: &ContactNode) -> impl Iterator<Item = u32> {
        let previous = |node: &ContactNode| self.nodes.get(node.previous as usize);
        std::iter::successors(previous(node), move |node| previous(node)).map(|node| node.contact)
    }
}
