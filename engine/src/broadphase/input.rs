//! What the broadphase reads.

use super::existing::ExistingContacts;
use super::tree::Tree;
use crate::math::Bounds;
use crate::storage::{AwakeCollider, Bodies, Proxies, Registry, StoredCollider, may_form_contact};

/// The shapes whose bodies are not awake, by slot.
#[derive(Clone, Default)]
pub(crate) struct RestingTrees {
    /// The solid shapes of fixed bodies.
    pub fixed: Tree,
    /// The solid shapes of sleeping bodies.
    pub sleeping: Tree,
    /// The sensors of both.
    pub sensors: Tree,
    /// A box around the shapes that have entered a tree since the broadphase last ran.
    pub new_bounds: Bounds,
    /// Whether a shape with restitution has ever been in `fixed`. It only saves work, and does not affect a result.
    pub any_bouncy: bool,
}

/// What the broadphase reads.
#[derive(Clone, Copy)]
pub(crate) struct BroadphaseInput<'a> {
    pub proxies: &'a Proxies,
    pub bodies: &'a Bodies,
    pub registry: &'a Registry,
    pub resting: &'a RestingTrees,
    pub existing_contacts: &'a ExistingContacts,
    /// A task gives up once it has found more pairs than this.
    pub limit: usize,
}

impl BroadphaseInput<'_> {
    /// Whether two awake proxies whose boxes have come to overlap are to be a pair.
    #[inline]
    pub(super) fn wants_pair(&self, a: usize, b: usize) -> bool {
        may_form_contact(self.registry, self.collider(a), self.collider(b))
            && !self.existing_contacts.contains(self.proxies.shapes([a as u32, b as u32]))
    }

    /// The same for an awake proxy and a resting shape.
    pub(super) fn wants_resting_pair(&self, row: usize, shape: u32) -> bool {
        may_form_contact(self.registry, self.collider(row), StoredCollider::new(self.registry, shape))
            && !self.existing_contacts.contains([self.proxies.header[row].shape, shape])
    }

    #[inline(always)]
    fn collider(&self, row: usize) -> AwakeCollider<'_> {
        AwakeCollider { proxies: self.proxies, bodies: self.bodies, row }
    }
}
