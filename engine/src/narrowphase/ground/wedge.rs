//! Lets a shape that was driven into a wedge back out of its walls.
//!
//! An overlap is a compressed spring. In a narrow wedge the two walls' springs press against each other, so they give
//! friction all the grip that it needs to hold the shape where it is, however deep. Rigid walls would not have let it
//! in. So while a shape is deep in both walls, friction is not warm started, and the springs ease it out.

use crate::narrowphase::input::NarrowphaseInput;
use crate::storage::Contacts;

/// A shape is eased out until it is this deep, in slops. What overlap is left keeps it stuck, as in a real wedge.
const WEDGED_DEPTH_SLOPS: f32 = 0.2;

/// Walls with a smaller sine than this between them are a clamp, which has no way out and must keep its grip.
const MIN_OPENING_SINE: f32 = 0.05;

/// Whether a contact is deep enough to be one side of a wedge.
#[inline(always)]
pub(super) fn is_deep(input: NarrowphaseInput, contacts: &Contacts, row: u32) -> bool {
    contacts.manifold[row as usize].min_separation() < -WEDGED_DEPTH_SLOPS * input.params.slop
}

/// Takes two deep contacts of one dynamic shape with shapes of infinite mass. If they form a wedge, which opens by less
/// than a right angle, their friction starts this step from zero.
pub(super) fn ease_out(contacts: &mut Contacts, rows: [u32; 2]) {
    let [first, second] = rows.map(|row| {
        let normal = contacts.manifold[row as usize].normal;
        if contacts.header[row as usize].infinite_mass_side() == 0 { normal } else { -normal }
    });
    if first.dot(second) < 0.0 && first.cross(second).abs() > MIN_OPENING_SINE {
        for row in rows {
            contacts.manifold[row as usize].forces.tangent = 0.0;
        }
    }
}
