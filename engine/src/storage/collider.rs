//! The rule for whether two shapes may collide, wherever they are.
//!
//! The broadphase reads an awake shape from its proxy, which is already in the CPU cache, and everything else reads a
//! shape from its record. [`Collider`] lets one rule serve both.

use super::bodies::{Bodies, BodyFlags};
use super::proxies::{Proxies, ProxyFlags};
use super::tables::records::ShapeRecord;
use super::tables::registry::Registry;
use crate::definition::Filter;

/// What the rule asks of a shape.
pub(crate) trait Collider: Copy {
    /// Whether the shape is enabled and is not a sensor.
    fn is_solid(self) -> bool;
    fn is_dynamic(self) -> bool;
    fn filter(self) -> Filter;
    /// The slot of the shape's body.
    fn body(self) -> u32;
    /// False only if the body has no joints. It saves a walk through the body's list of joints.
    fn may_have_joints(self) -> bool;
}

/// Whether two shapes stop each other: both are solid, they are on different bodies, their filters allow it, and no
/// joint between the bodies turns collision off.
#[inline(always)]
fn may_collide(registry: &Registry, a: impl Collider, b: impl Collider) -> bool {
    a.is_solid()
        && b.is_solid()
        && a.filter().meets(&b.filter())
        && a.body() != b.body()
        && !(a.may_have_joints() && b.may_have_joints() && registry.joint_prevents_collision(a.body(), b.body()))
}

/// Whether two shapes get a contact when they are near: they may collide, and one of them is dynamic.
#[inline(always)]
pub(crate) fn may_form_contact(registry: &Registry, a: impl Collider, b: impl Collider) -> bool {
    (a.is_dynamic() || b.is_dynamic()) && may_collide(registry, a, b)
}

impl Registry {
    /// [`may_collide`] for two shapes by slot. Neither need be dynamic, since a character stops at static shapes.
    pub fn may_collide(&self, a: u32, b: u32) -> bool {
        may_collide(self, StoredCollider::new(self, a), StoredCollider::new(self, b))
    }

    /// [`may_form_contact`] for two shapes by slot.
    pub fn may_form_contact(&self, a: u32, b: u32) -> bool {
        may_form_contact(self, StoredCollider::new(self, a), StoredCollider::new(self, b))
    }
}

/// A shape of an awake body, read from its proxy.
#[derive(Clone, Copy)]
pub(crate) struct AwakeCollider<'a> {
    pub proxies: &'a Proxies,
    pub bodies: &'a Bodies,
    /// The proxy's row.
    pub row: usize,
}

impl Collider for AwakeCollider<'_> {
    /// A disabled shape has no proxy.
    #[inline(always)]
    fn is_solid(self) -> bool {
        !self.proxies.header[self.row].flags.contains(ProxyFlags::SENSOR)
    }

    #[inline(always)]
    fn is_dynamic(self) -> bool {
        self.proxies.header[self.row].flags.contains(ProxyFlags::DYNAMIC)
    }

    #[inline(always)]
    fn filter(self) -> Filter {
        self.proxies.info[self.row].filter()
    }

    #[inline(always)]
    fn body(self) -> u32 {
        self.bodies.slot[self.proxies.header[self.row].body as usize]
    }

    #[inline(always)]
    fn may_have_joints(self) -> bool {
        self.bodies.flags[self.proxies.header[self.row].body as usize].contains(BodyFlags::JOINTED)
    }
}

/// Any shape, read from its record.
#[derive(Clone, Copy)]
pub(crate) struct StoredCollider<'a> {
    registry: &'a Registry,
    record: &'a ShapeRecord,
}

impl<'a> StoredCollider<'a> {
    #[inline(always)]
    pub fn new(registry: &'a Registry, shape: u32) -> Self {
        Self { registry, record: &registry.shapes[shape] }
    }
}

impl Collider for StoredCollider<'_> {
    #[inline(always)]
    fn is_solid(self) -> bool {
        self.record.is_solid()
    }

    #[inline(always)]
    fn is_dynamic(self) -> bool {
        self.registry.bodies[self.record.body].options.is_dynamic()
    }

    #[inline(always)]
    fn filter(self) -> Filter {
        self.record.def().filter
    }

    #[inline(always)]
    fn body(self) -> u32 {
        self.record.body
    }

    #[inline(always)]
    fn may_have_joints(self) -> bool {
        true
    }
}
