//! What insertions allocate: the generations of new handles, and the parts that equal shapes share.

use std::num::NonZeroU32;

use triomphe::Arc;

use crate::definition::{Result, Shape};
use crate::geometry::Convex;
use crate::math::Vec2;
use crate::storage::{ShapeRecord, SharedShape};

/// Gives out the generations of new handles.
///
/// It is not part of the state, so restoring a checkpoint does not rewind it. A handle that was made after the
/// checkpoint therefore never comes to name something else.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct HandleAllocator {
    last_generation: u32,
}

impl HandleAllocator {
    pub fn next_generation(&mut self) -> NonZeroU32 {
        self.last_generation = self.last_generation.wrapping_add(1).max(1);
        NonZeroU32::new(self.last_generation).unwrap_or(NonZeroU32::MIN)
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
