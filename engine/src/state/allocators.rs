//! What insertions allocate: the generations of new handles, and the parts that equal shapes share.

use std::num::NonZeroU32;

use triomphe::Arc;

use crate::definition::{Result, Shape};
use crate::geometry::Convex;
use crate::math::{Vec2, mix};
use crate::storage::{ShapeRecord, SharedShape};

/// Gives out the generations of new handles.
///
/// It is not part of the state, so restoring a checkpoint does not rewind it. A handle that was made after the
/// checkpoint therefore does not come to name something else.
///
/// A generation is a count of insertions plus a hash of the key. Worlds that are built alike agree on both, and so share
/// their handles. A world that is read from a snapshot without handles counts again, and there the hash keeps an old
/// handle from matching a record with another key.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HandleAllocator {
    pub insertions: u32,
}

impl HandleAllocator {
    /// The generation for a body or a joint with this key.
    pub fn next_generation(&mut self, key: u64) -> NonZeroU32 {
        self.insertions = self.insertions.wrapping_add(1);
        NonZeroU32::new(self.insertions.wrapping_add(mix(0, key) as u32)).unwrap_or(NonZeroU32::MAX)
    }

    /// The generation for the shape with this number, on the body with this key.
    pub fn next_shape_generation(&mut self, key: u64, number: u32) -> NonZeroU32 {
        self.next_generation(mix(mix(0, key), number.into()))
    }
}

/// The last few distinct shapes, so that equal shapes that are inserted together share one outline and material.
#[derive(Clone, Default)]
pub(crate) struct ShapeCache([Option<Arc<SharedShape>>; 4]);

impl ShapeCache {
    /// Checks a shape, and makes a record of it that belongs to no body yet.
    pub fn record(&mut self, shape: &Shape) -> Result<ShapeRecord> {
        shape.check()?;
        let shared = self.share(Shape { offset: Vec2::ZERO, angle: 0.0, user_data: 0, ..shape.clone() })?;
        Ok(ShapeRecord {
            local: shape.transform().compose(shared.convex.transform),
            shared: Some(shared),
            user_data: shape.user_data,
            offset: shape.offset,
            angle: shape.angle,
            ..ShapeRecord::default()
        })
    }

    fn share(&mut self, def: Shape) -> Result<Arc<SharedShape>> {
        if let Some(equal) = self.0.iter().flatten().find(|shared| shared.def == def) {
            return Ok(Arc::clone(equal));
        }
        let shared = Arc::new(SharedShape { convex: Convex::new(&def.geometry)?, def });
        self.0.rotate_right(1);
        Ok(Arc::clone(self.0[0].insert(shared)))
    }
}
