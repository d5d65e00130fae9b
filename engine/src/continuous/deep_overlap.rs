//! Marks the bodies that have to be swept however slowly they move.

use crate::storage::{Bodies, BodyFlags, Contacts};

/// An overlap is deep beyond this share of the body's least extent.
const DEEP_SHARE: f32 = 0.25;

/// Sets [`BodyFlags::DEEP_OVERLAP`] on the dynamic body of each of these contacts, if it is deep in the other shape.
/// A load that crushes such a body could otherwise push its centre through a wall.
pub(crate) fn flag_deep_overlaps(bodies: &mut Bodies, contacts: &Contacts, rows: impl Iterator<Item = u32>) {
    for row in rows {
        let header = &contacts.header[row as usize];
        let body = header.bodies[header.dynamic_side()] as usize;
        if contacts.manifold[row as usize].min_separation() < -DEEP_SHARE * bodies.extent[body].min_extent {
            bodies.flags[body] |= BodyFlags::DEEP_OVERLAP;
        }
    }
}
