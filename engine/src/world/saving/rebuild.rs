//! Building a world again from the definitions and keys of another.

use crate::definition::{Body, BodyId, Joint, JointId, Result};
use crate::state::Edit;
use crate::world::core::World;

impl World {
    /// Adds a body under the [key](crate::BodyRef::key) that it had, in this world or another, in place of its
    /// definition's. Unlike [`insert`](Self::insert), this takes an automatic key, and later automatic keys follow it.
    ///
    /// ```
    /// use sweep2d::{Body, Shape, World};
    ///
    /// let mut world = World::new();
    /// let first = world.insert(Body::dynamic().shape(Shape::circle(0.5)))?;
    /// world.insert(Body::dynamic().at([2.0, 0.0]).shape(Shape::circle(0.5)))?;
    /// world.remove(first)?;
    ///
    /// let mut rebuilt = World::new();
    /// for body in world.bodies() {
    ///     rebuilt.reinsert(body.key(), body.definition())?;
    /// }
    /// assert_eq!(rebuilt.hash(), world.hash());
    /// # Ok::<(), sweep2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the key is in use or is higher than any world gives out, or `insert` would refuse the rest of the body.
    pub fn reinsert(&mut self, key: u64, body: Body) -> Result<BodyId> {
        self.apply_insertion(Edit::Reinsert(key, body)).map(BodyId)
    }

    /// Adds a joint under the [key](crate::JointRef::key) that it had, as [`reinsert`](Self::reinsert) adds a body. In
    /// another world, first set the joint's `a` and `b` to that world's handles.
    ///
    /// # Errors
    /// If the key is in use or is higher than any world gives out, or [`insert_joint`](Self::insert_joint) would refuse
    /// the rest of the joint.
    pub fn reinsert_joint(&mut self, key: u64, joint: Joint) -> Result<JointId> {
        self.apply_insertion(Edit::ReinsertJoint(key, joint)).map(JointId)
    }
}
