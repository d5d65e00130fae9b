//! Handles and tags, which are stored as keys. A handle must name something that exists. A tag may name something that
//! was removed.
//!
//! A stale handle is encoded as key 0, but never reaches a file: the recorder encodes an edit before the world checks
//! it, and drops the bytes when the world refuses the edit.

use super::values::{Codec, Decoder, Encoder};
use crate::definition::{BodyId, BodyTag, JointId, ShapeId, ShapeTag};
use crate::files::error::{FileError, Result, UNKNOWN_KEY, require};

fn require_slot(slot: Option<u32>) -> Result<u32> {
    slot.ok_or(FileError::Malformed(UNKNOWN_KEY))
}

impl Codec for BodyId {
    fn encode(&self, encoder: &mut Encoder) {
        let bodies = &encoder.registry.bodies;
        let key: u64 = bodies.find(self.0).map_or(0, |slot| bodies[slot].key);
        key.encode(encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let key = decoder.read()?;
        let registry = decoder.resolver.registry();
        let slot = require_slot(registry.find_body(key))?;
        Ok(Self(registry.bodies.handle(slot)))
    }
}

impl Codec for ShapeId {
    fn encode(&self, encoder: &mut Encoder) {
        let registry = encoder.registry;
        let (key, number) = registry.shapes.find(self.0).map_or((0, 0), |slot| registry.tag(slot).sort_key());
        encoder.field("key", &key);
        encoder.field("number", &number);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let body: BodyId = decoder.read()?;
        let number = decoder.read()?;
        let slot = require_slot(decoder.resolver.find_shape(body.0.slot, number))?;
        Ok(Self(decoder.resolver.registry().shapes.handle(slot)))
    }
}

impl Codec for JointId {
    fn encode(&self, encoder: &mut Encoder) {
        let joints = &encoder.registry.joints;
        let key: u64 = joints.find(self.0).map_or(0, |slot| joints[slot].key);
        key.encode(encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let key = decoder.read()?;
        let registry = decoder.resolver.registry();
        let slot = require_slot(registry.find_joint(key))?;
        Ok(Self(registry.joints.handle(slot)))
    }
}

impl Codec for BodyTag {
    fn encode(&self, encoder: &mut Encoder) {
        let Self { body, key, user_data } = self;
        encoder.field("key", key);
        encoder.field("user_data", user_data);
        encoder.field("removed", &encoder.registry.bodies.find(body.0).is_none());
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let key = decoder.read()?;
        let user_data = decoder.read()?;
        let removed = decoder.read()?;
        let resolver = &mut *decoder.resolver;
        let slot = if removed { resolver.removed_body(key, user_data) } else { resolver.registry().find_body(key) };
        Ok(Self { body: BodyId(resolver.registry().bodies.handle(require_slot(slot)?)), key, user_data })
    }
}

impl Codec for ShapeTag {
    fn encode(&self, encoder: &mut Encoder) {
        let Self { shape, body, key, number, user_data, body_data } = *self;
        encoder.field("body", &BodyTag { body, key, user_data: body_data });
        encoder.field("number", &number);
        encoder.field("user_data", &user_data);
        encoder.field("removed", &encoder.registry.shapes.find(shape.0).is_none());
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        let BodyTag { body, key, user_data: body_data } = decoder.read()?;
        let number = decoder.read()?;
        let user_data = decoder.read()?;
        let removed = decoder.read()?;
        let resolver = &mut *decoder.resolver;
        let slot = if removed {
            resolver.removed_shape(body.0.slot, number, user_data)
        } else {
            require(resolver.registry().bodies.is_live(body.0.slot), "a shape outlives its body")?;
            resolver.find_shape(body.0.slot, number)
        };
        let shape = ShapeId(resolver.registry().shapes.handle(require_slot(slot)?));
        Ok(Self { shape, body, key, number, user_data, body_data })
    }
}
