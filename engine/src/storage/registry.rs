use std::iter::successors;

use super::keys::Keys;
use super::slots::Slots;
use super::{BodyRecord, JointRecord, NONE, ShapeRecord, SleepingIsland, fieldwise_clone};
use crate::definition::{BodyId, BodyTag, Error, JointId, Result, ShapeId, ShapeTag};
use crate::geometry::Placed;

fieldwise_clone! {
    /// The records of everything in a world.
    #[derive(Default)]
    pub(crate) struct Registry {
        pub bodies: Slots<BodyRecord>,
        pub shapes: Slots<ShapeRecord>,
        pub joints: Slots<JointRecord>,
        pub sleeping_islands: Slots<SleepingIsland>,
        pub body_keys: Keys,
        pub joint_keys: Keys,
        /// Counts broadphase passes. A record stamped with the present value has not been through one.
        pub epoch: u32,
    }
}

impl Registry {
    #[inline]
    pub fn body_slot(&self, id: BodyId) -> Result<u32> {
        self.bodies.find(id.0).ok_or(Error::NoSuchBody(id))
    }

    #[inline]
    pub fn shape_slot(&self, id: ShapeId) -> Result<u32> {
        self.shapes.find(id.0).ok_or(Error::NoSuchShape(id))
    }

    #[inline]
    pub fn joint_slot(&self, id: JointId) -> Result<u32> {
        self.joints.find(id.0).ok_or(Error::NoSuchJoint(id))
    }

    pub fn tag(&self, shape: u32) -> ShapeTag {
        let record = &self.shapes[shape];
        let body = &self.bodies[record.body];
        ShapeTag {
            shape: ShapeId(self.shapes.handle(shape)),
            body: BodyId(self.bodies.handle(record.body)),
            key: body.key,
            number: record.number,
            user_data: record.user_data,
            body_data: body.options.user_data,
        }
    }

    #[inline]
    pub fn body_tag(&self, body: u32) -> BodyTag {
        let record = &self.bodies[body];
        BodyTag { body: BodyId(self.bodies.handle(body)), key: record.key, user_data: record.options.user_data }
    }

    /// The tags of two shapes in key order, and whether that swapped them.
    pub fn tags(&self, shapes: [u32; 2]) -> ([ShapeTag; 2], bool) {
        let [a, b] = shapes.map(|shape| self.tag(shape));
        if b.sort_key() < a.sort_key() { ([b, a], true) } else { ([a, b], false) }
    }

    /// A shape whose body is not awake.
    #[inline]
    pub fn placed_at_rest(&self, shape: u32) -> Placed<'_> {
        let record = &self.shapes[shape];
        let pose = self.bodies[record.body].pose;
        Placed::on_body(record.convex(), record.local, pose.position, pose.rotation())
    }

    /// The shape that follows `shape` on its body, or with `None` the first.
    #[inline]
    pub fn next_shape(&self, body: u32, shape: Option<u32>) -> Option<u32> {
        let first = self.bodies[body].first_shape;
        shape.map_or(Some(first).filter(|&first| first != NONE), |shape| {
            Some(self.shapes[shape].ring[1]).filter(|&next| next != first)
        })
    }

    /// The joint that follows `joint` on a body, or with `None` the first. Their order must not reach a result.
    #[inline]
    pub fn next_joint(&self, body: u32, joint: Option<u32>) -> Option<u32> {
        let first = self.bodies[body].first_joint;
        joint.map_or(Some(first).filter(|&first| first != NONE), |joint| {
            let record = &self.joints[joint];
            Some(record.rings[record.side(body)][1]).filter(|&next| next != first)
        })
    }

    pub fn shapes_of(&self, body: u32) -> impl Iterator<Item = u32> + Clone {
        successors(self.next_shape(body, None), move |&shape| self.next_shape(body, Some(shape)))
    }

    pub fn joints_of(&self, body: u32) -> impl Iterator<Item = u32> {
        successors(self.next_joint(body, None), move |&joint| self.next_joint(body, Some(joint)))
    }

    /// Whether a joint keeps two bodies from colliding. It walks no farther than the shorter of their rings.
    pub fn joint_prevents_collision(&self, a: u32, b: u32) -> bool {
        self.joints_of(a).zip(self.joints_of(b)).any(|both| {
            [both.0, both.1].into_iter().any(|joint| {
                let record = &self.joints[joint];
                (record.bodies == [a, b] || record.bodies == [b, a]) && !record.def().collide
            })
        })
    }

    /// Whether two shapes are of a kind to stop each other, wherever they are.
    pub fn may_collide(&self, a: u32, b: u32) -> bool {
        let (a, b) = (&self.shapes[a], &self.shapes[b]);
        let (p, q) = (a.def(), b.def());
        let solid = p.enabled && q.enabled && !p.sensor && !q.sensor;
        solid && a.body != b.body && p.filter.meets(&q.filter) && !self.joint_prevents_collision(a.body, b.body)
    }

    /// Puts a shape last in its body's ring.
    pub fn attach_shape(&mut self, shape: u32) {
        let body = self.shapes[shape].body;
        let first = self.bodies[body].first_shape;
        if first == NONE {
            self.bodies[body].first_shape = shape;
        }
        splice(self, |all, slot| &mut all.shapes[slot].ring, first, shape);
    }

    pub fn detach_shape(&mut self, shape: u32) {
        let body = self.shapes[shape].body;
        let next = unsplice(self, |all, slot| &mut all.shapes[slot].ring, shape);
        if self.bodies[body].first_shape == shape {
            self.bodies[body].first_shape = next;
        }
    }

    pub fn attach_joint(&mut self, joint: u32) {
        for body in self.joints[joint].bodies {
            let first = std::mem::replace(&mut self.bodies[body].first_joint, joint);
            splice(self, |all, slot| all.joint_ring(slot, body), first, joint);
        }
    }

    pub fn detach_joint(&mut self, joint: u32) {
        for body in self.joints[joint].bodies {
            self.bodies[body].first_joint = unsplice(self, |all, slot| all.joint_ring(slot, body), joint);
        }
    }

    fn joint_ring(&mut self, joint: u32, body: u32) -> &mut [u32; 2] {
        let record = &mut self.joints[joint];
        &mut record.rings[record.side(body)]
    }

    /// Frees the slots of what was removed.
    pub fn recycle(&mut self) {
        self.bodies.recycle();
        self.shapes.recycle();
        self.joints.recycle();
        self.sleeping_islands.recycle();
    }
}

/// Puts `slot` before `first` in a ring, or starts a ring if `first` is [`NONE`].
fn splice(all: &mut Registry, ring: impl Fn(&mut Registry, u32) -> &mut [u32; 2], first: u32, slot: u32) {
    if first == NONE {
        *ring(all, slot) = [slot; 2];
    } else {
        let last = std::mem::replace(&mut ring(all, first)[0], slot);
        ring(all, last)[1] = slot;
        *ring(all, slot) = [last, first];
    }
}

/// Takes `slot` out of its ring. Returns what followed it, or [`NONE`].
fn unsplice(all: &mut Registry, ring: impl Fn(&mut Registry, u32) -> &mut [u32; 2], slot: u32) -> u32 {
    let [before, after] = *ring(all, slot);
    if after == slot {
        return NONE;
    }
    ring(all, before)[1] = after;
    ring(all, after)[0] = before;
    after
}
