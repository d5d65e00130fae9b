//! How a check reports a fault, and the helpers that the checks share.

use crate::state::data::State;

/// A broken invariant that [`World::validate`](crate::World::validate) found. It is a bug in the engine, whatever the calls that led to it.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the world is inconsistent: {0}")]
pub struct Fault(pub(super) String);

pub(super) type Checked = Result<(), Fault>;

/// Returns a [`Fault`] with the given message unless the condition holds.
macro_rules! ensure {
    ($condition:expr, $($message:tt)*) => {
        let holds: bool = $condition;
        if !holds {
            return Err(super::fault::Fault(format!($($message)*)));
        }
    };
}
pub(super) use ensure;

impl State {
    /// The shape slots of two proxies, the lower first.
    pub(super) fn sorted_shapes(&self, proxies: [u32; 2]) -> [u32; 2] {
        sorted(self.awake.proxies.shapes(proxies))
    }

    /// Two shapes as a fault names them: by their bodies' keys and their numbers.
    pub(super) fn shape_keys(&self, shapes: [u32; 2]) -> [(u64, u32); 2] {
        shapes.map(|shape| self.registry.tag(shape).sort_key())
    }
}

pub(super) fn sorted([a, b]: [u32; 2]) -> [u32; 2] {
    [a.min(b), a.max(b)]
}

/// Sorts a list, and returns an item that is in it twice.
pub(super) fn repeated<T: Ord + Copy>(items: &mut [T]) -> Option<T> {
    items.sort_unstable();
    items.windows(2).find(|two| two[0] == two[1]).map(|two| two[0])
}
