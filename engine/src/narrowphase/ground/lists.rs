//! Lists each dynamic shape's contacts with the ground, which is any shape of infinite mass.

use crate::math::Vec2;
use crate::narrowphase::input::NarrowphaseInput;
use crate::storage::{ContactFlags, Contacts, NONE, grow, resize_scratch};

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
}

/// A contact of a long list.
#[derive(Clone, Copy)]
pub(super) struct LongListItem {
    pub dynamic_proxy: u32,
    pub contact: u32,
}

#[derive(Default)]
pub(super) struct GroundLists {
    /// The last node of each proxy's list. It is all [`NONE`] between calls.
    last_node: Vec<u32>,
    /// The short lists. A node of a long one is unlinked.
    pub nodes: Vec<ContactNode>,
    /// The long lists, one after another.
    pub long: Vec<LongListItem>,
}

impl GroundLists {
    /// Makes the lists of the ground contacts among these rows.
    pub fn fill(&mut self, input: NarrowphaseInput, contacts: &Contacts, rows: impl Iterator<Item = u32>) {
        let Self { last_node, nodes, long } = self;
        resize_scratch(last_node, input.proxies.len(), NONE);
        nodes.clear();
        long.clear();
        let dynamic_proxy = |contact: u32| {
            let header = &contacts.header[contact as usize];
            header.proxies[header.dynamic_side()]
        };
        for contact in rows.filter(|&row| contacts.header[row as usize].flags.intersects(ContactFlags::INFINITE_MASS)) {
            let previous = std::mem::replace(&mut last_node[dynamic_proxy(contact) as usize], nodes.len() as u32);
            let count = nodes.get(previous as usize).map_or(1, |node| node.count + 1);
            grow(nodes).push(ContactNode { contact, previous, count });
        }
        for index in 0..nodes.len() {
            let dynamic_proxy = dynamic_proxy(nodes[index].contact);
            let mut next = std::mem::replace(&mut last_node[dynamic_proxy as usize], NONE);
            if nodes.get(next as usize).is_some_and(|last| last.count > MAX_SHORT_LIST) {
                while let Some(node) = nodes.get_mut(next as usize) {
                    grow(long).push(LongListItem { dynamic_proxy, contact: node.contact });
                    next = std::mem::replace(&mut node.previous, NONE);
                }
            }
        }
    }

    /// The contacts before a node in its short list.
    #[inline(always)]
    pub fn before(&self, node: &ContactNode) -> impl Iterator<Item = u32> {
        let previous = |node: &ContactNode| self.nodes.get(node.previous as usize);
        std::iter::successors(previous(node), move |node| previous(node)).map(|node| node.contact)
    }
}
