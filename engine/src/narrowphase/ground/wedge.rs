//! Lets a shape that was driven into a wedge back out of its walls.
//!
//! An overlap is a compressed spring. In a narrow wedge the two walls' springs press against each other, so they give
//! friction all the grip that it needs to hold the shape where it is, however deep. Rigid walls would not have let it
//! in. So while a shape is deep in both walls, friction is not warm started, and the springs ease it out.

use super::lists::{GroundContact, GroundLists};
use crate::math::{CompactSort, Vec2};
use crate::narrowphase::input::NarrowphaseInput;
use crate::storage::{Contacts, NONE};

/// A shape is eased out until it is this deep, in slops. What overlap is left keeps it stuck, as in a real wedge.
const WEDGED_DEPTH_SLOPS: f32 = 0.2;

/// Walls with a smaller sine than this between them are a clamp, which has no way out and must keep its grip.
const MIN_OPENING_SINE: f32 = 0.05;

/// No two normals form a wedge if all are within this cosine, which is just under 45 degrees, of one.
const ONE_WAY_COSINE: f32 = 0.71;

/// Wherever two deep contacts of one dynamic shape form a wedge, their friction starts this step from zero.
pub(super) fn ease_out(input: NarrowphaseInput, contacts: &mut Contacts, lists: &GroundLists) {
    // The normal of a contact that is deep enough to be one side of a wedge.
    let wall = |contacts: &Contacts, row: u32| {
        let GroundContact { normal, separation, .. } = GroundContact::new(contacts, row);
        (separation < -WEDGED_DEPTH_SLOPS * input.params.slop).then_some(normal)
    };
    for node in lists.nodes.iter().filter(|node| node.previous != NONE) {
        let Some(normal) = wall(contacts, node.contact) else { continue };
        for earlier in lists.before(node) {
            if wall(contacts, earlier).is_some_and(|other| is_wedge(normal, other)) {
                [node.contact, earlier]
                    .into_iter()
                    .for_each(|row| contacts.manifold[row as usize].forces.tangent = 0.0);
            }
        }
    }
    for list in lists.long.chunk_by(|a, b| a.dynamic_proxy == b.dynamic_proxy) {
        // Mostly all walls face one way. If they do not, they are mostly tiles, which have few normals between them.
        let mut normals = list.iter().filter_map(|item| wall(contacts, item.contact));
        if normals.clone().next().is_none_or(|first| normals.all(|normal| normal.dot(first) > ONE_WAY_COSINE)) {
            continue;
        }
        let mut normals: Vec<Vec2> = list.iter().filter_map(|item| wall(contacts, item.contact)).collect();
        normals.compact_sort_by_key(|normal| [normal.x, normal.y].map(f32::to_bits));
        normals.dedup();
        for item in list {
            if wall(contacts, item.contact).is_some_and(|own| normals.iter().any(|&other| is_wedge(own, other))) {
                contacts.manifold[item.contact as usize].forces.tangent = 0.0;
            }
        }
    }
}

/// Whether walls with these normals open by less than a right angle.
fn is_wedge(first: Vec2, second: Vec2) -> bool {
    first.dot(second) < 0.0 && first.cross(second).abs() > MIN_OPENING_SINE
}
