//! Decides in each step whether a contact with a one-way shape is solid, or lets the body pass.

use super::ground::{OverEdge, collide_with_edge};
use super::input::NarrowphaseInput;
use super::solid_side::SolidSides;
use crate::math::max;
use crate::storage::{Bodies, ContactFlags, ContactHeader, Manifold, ProxyFlags, Travel};

/// Whether a contact with a one-way shape is solid in this step. It may replace the contact's points.
pub(super) fn is_one_way_contact_solid(
    input: NarrowphaseInput,
    bodies: &Bodies,
    header: &mut ContactHeader,
    manifold: &mut Manifold,
) -> bool {
    let [shape_a, shape_b] = header.proxies.map(|row| input.shape(row));
    let [a, b] = header.proxies.map(|row| &input.proxies.placement[row as usize]);
    let offset = b.center() - a.center();
    let on_solid_side = SolidSides::of(shape_a, a.rotation).block(manifold.normal, offset)
        && SolidSides::of(shape_b, b.rotation).block(-manifold.normal, -offset);

    let has_platform = shape_a.def().one_way.is_some() || shape_b.def().one_way.is_some();
    if has_platform {
        update_platform_contact(input, bodies, header, manifold, on_solid_side)
    } else {
        on_solid_side || recover_sunken_corner(input, header, manifold)
    }
}

/// Updates the flags of a contact with a platform, and returns whether it is solid.
///
/// A body lands if it comes from the solid side and does not yet overlap the platform. Once it has landed, the contact
/// stays solid however deep the body sinks.
fn update_platform_contact(
    input: NarrowphaseInput,
    bodies: &Bodies,
    header: &mut ContactHeader,
    manifold: &Manifold,
    on_solid_side: bool,
) -> bool {
    let mut max_depth = input.params.margin;
    if !header.flags.intersects(ContactFlags::PASSING | ContactFlags::DROPPING) {
        // A body that has just arrived can already be as deep as its approach in the last step.
        let [a, b] = header.bodies.map(|row| bodies.travel.get(row as usize).copied().unwrap_or_default());
        let by_rotation = |travel: Travel, side| manifold.arm(side, manifold.deeper_point()).perp() * travel.angular;
        let approach = manifold.normal.dot((a.linear - b.linear) + by_rotation(a, 0) - by_rotation(b, 1));
        max_depth += max(0.0, approach);
    }
    let is_shallow = manifold.min_separation() > -max_depth;
    if !is_shallow {
        // The body is now too deep to land, so it keeps passing through without being told to drop.
        header.flags -= ContactFlags::DROPPING;
    }
    let is_solid = on_solid_side
        && !header.flags.contains(ContactFlags::DROPPING)
        && (is_shallow || header.flags.contains(ContactFlags::LANDED));
    header.flags.set(ContactFlags::LANDED, is_solid);
    header.flags.set(ContactFlags::PASSING, !is_solid);
    is_solid
}

/// When a sharp corner has sunk through a one-sided segment near its end, the contact normal can point out of the back,
/// although the body is in front and must still be pushed out. This gives such a contact the normal of the solid side,
/// and returns whether it did.
fn recover_sunken_corner(input: NarrowphaseInput, header: &mut ContactHeader, manifold: &mut Manifold) -> bool {
    let segment_proxy = header.proxies[header.infinite_mass_side()];
    let dynamic_proxy = header.proxies[header.dynamic_side()] as usize;
    let dynamic_is_one_way = input.proxies.header[dynamic_proxy].flags.contains(ProxyFlags::ONE_WAY);
    if dynamic_is_one_way || !header.flags.intersects(ContactFlags::INFINITE_MASS) {
        return false;
    }
    let segment = input.placed(segment_proxy);
    let offset = input.proxies.placement[dynamic_proxy].center() - segment.center;
    let side = SolidSides::of(input.shape(segment_proxy), segment.rotation).segment;
    let edge = side.filter(|side| side.faces(offset)).and_then(|side| segment.edge_facing(side.direction));
    edge.is_some_and(|edge| collide_with_edge(input, header, manifold, edge, OverEdge::DeepestPoint))
}
