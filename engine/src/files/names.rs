//! Handles as keys. A handle must name something that exists. A tag may name something that is gone.

use std::num::NonZeroU32;

use super::codec::{Codec, Reader, Writer};
use super::error::{FileError, Result, require};
use crate::definition::{BodyId, BodyTag, Handle, JointId, ShapeId, ShapeTag};
use crate::state::BrokenJoint;
use crate::storage::Registry;

/// Finds the slots of what a file names.
pub(crate) trait Names {
    fn registry(&self) -> &Registry;

    fn shape(&self, body: u32, number: u32) -> Option<u32> {
        self.registry().shapes_of(body).find(|&shape| self.registry().shapes[shape].number == number)
    }

    /// A stand-in for a removed body.
    fn gone_body(&mut self, _key: u64, _user_data: u64) -> Option<u32> {
        None
    }

    /// A stand-in for a removed shape.
    fn gone_shape(&mut self, _body: u32, _number: u32, _user_data: u64) -> Option<u32> {
        None
    }
}

impl Names for &Registry {
    fn registry(&self) -> &Registry {
        self
    }
}

fn found(slot: Option<u32>) -> Result<u32> {
    slot.ok_or(FileError::Malformed("it names a body, shape or joint that it does not hold"))
}

// An edit is encoded before the world checks it. One with a stale handle is then refused and its bytes are dropped.

impl Codec for BodyId {
    fn write(&self, out: &mut Writer) {
        let bodies = &out.registry.bodies;
        bodies.find(self.0).map_or(0, |slot| bodies[slot].key).write(out);
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let (key, registry) = (from.get()?, from.names.registry());
        Ok(Self(registry.bodies.handle(found(registry.find_body(key))?)))
    }
}

impl Codec for ShapeId {
    fn write(&self, out: &mut Writer) {
        let (key, number) = out.registry.shapes.find(self.0).map_or((0, 0), |slot| out.registry.tag(slot).sort_key());
        out.field("key", &key);
        out.field("number", &number);
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let (body, number) = (from.get::<BodyId>()?, from.get()?);
        Ok(Self(from.names.registry().shapes.handle(found(from.names.shape(body.0.slot, number))?)))
    }
}

impl Codec for JointId {
    fn write(&self, out: &mut Writer) {
        let joints = &out.registry.joints;
        joints.find(self.0).map_or(0, |slot| joints[slot].key).write(out);
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let (key, registry) = (from.get()?, from.names.registry());
        Ok(Self(registry.joints.handle(found(registry.find_joint(key))?)))
    }
}

impl Codec for BodyTag {
    fn write(&self, out: &mut Writer) {
        let Self { body, key, user_data } = self;
        out.field("key", key);
        out.field("user_data", user_data);
        out.field("gone", &out.registry.bodies.find(body.0).is_none());
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let (key, user_data, gone) = (from.get()?, from.get()?, from.get()?);
        let slot = if gone { from.names.gone_body(key, user_data) } else { from.names.registry().find_body(key) };
        Ok(Self { body: BodyId(from.names.registry().bodies.handle(found(slot)?)), key, user_data })
    }
}

impl Codec for ShapeTag {
    fn write(&self, out: &mut Writer) {
        let Self { shape, body, key, number, user_data, body_data } = *self;
        out.field("body", &BodyTag { body, key, user_data: body_data });
        out.field("number", &number);
        out.field("user_data", &user_data);
        out.field("gone", &out.registry.shapes.find(shape.0).is_none());
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let BodyTag { body, key, user_data: body_data } = from.get()?;
        let (number, user_data, gone) = (from.get()?, from.get()?, from.get()?);
        let (names, owner) = (&mut *from.names, body.0.slot);
        require(gone || names.registry().bodies.is_live(owner), "a shape outlives its body")?;
        let slot = found(if gone { names.gone_shape(owner, number, user_data) } else { names.shape(owner, number) })?;
        Ok(Self { shape: ShapeId(names.registry().shapes.handle(slot)), body, key, number, user_data, body_data })
    }
}

impl Codec for BrokenJoint {
    fn write(&self, out: &mut Writer) {
        let Self { joint: _, key, user_data, a, b, force, torque } = self;
        out.field("key", key);
        out.field("user_data", user_data);
        out.field("bodies", &[*a, *b]);
        out.field("force", force);
        out.field("torque", torque);
    }

    fn read(from: &mut Reader) -> Result<Self> {
        let joint = JointId(Handle { slot: u32::MAX, generation: NonZeroU32::MAX });
        let (key, user_data, [a, b], force, torque) = (from.get()?, from.get()?, from.get()?, from.get()?, from.get()?);
        Ok(Self { joint, key, user_data, a, b, force, torque })
    }
}
