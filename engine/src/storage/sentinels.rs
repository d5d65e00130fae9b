//! Indices and colours that have a special meaning.

/// The index that stands for no row or slot.
pub(crate) const NONE: u32 = u32::MAX;

/// The colour of a constraint that is not in the constraint graph.
pub(crate) const UNCOLOURED: u8 = u8::MAX;

/// The colour of constraints for which no other was free. They are solved one at a time, in key order.
pub(crate) const OVERFLOW: u8 = 32;
