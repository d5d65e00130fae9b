//! What a contact is made of, and whether it holds: materials, one-way shapes and the user's hooks.

use super::{BLOCK, NarrowphaseInput};
use crate::definition::{ContactEdit, Hooks, Settings};
use crate::math::{Position, Rotation, Vec2, max};
use crate::parallel::{Shared, Team};
use crate::storage::{
    Bodies, ContactFlags, ContactHeader, Contacts, Manifold, NONE, Pair, ProxyFlags, ShapeRecord, Travel, UNCOLOURED,
    grow,
};

/// A one-way platform holds while the cosine between its solid side and the contact normal is above this.
pub(crate) const PLATFORM_COSINE: f32 = 0.5;

/// The friction and restitution of a contact, from those of its two shapes.
#[inline(always)]
fn mix_materials(settings: &Settings, a: [f32; 2], b: [f32; 2]) -> [f32; 2] {
    [settings.friction_mixing.mix(a[0], b[0]), settings.restitution_mixing.mix(a[1], b[1])]
}

/// The head of a pair's contact, and its friction and restitution.
#[inline]
pub(crate) fn new_contact(shapes: NarrowphaseInput, pair: Pair) -> (ContactHeader, [f32; 2]) {
    let [a, b] = pair.proxies.map(|row| &shapes.proxies.header[row as usize]);
    let [p, q] = pair.proxies.map(|row| &shapes.proxies.info[row as usize]);
    let material = mix_materials(&shapes.params.settings, [p.friction, p.restitution], [q.friction, q.restitution]);
    let mut flags = ContactFlags::from_bits_retain((a.flags | b.flags).bits()) & ContactFlags::FROM_PROXIES;
    flags.set(ContactFlags::BOUNCY, material[1] > 0.0);
    for (link, firm) in [(a, ContactFlags::INFINITE_MASS_A), (b, ContactFlags::INFINITE_MASS_B)] {
        flags |= match (link.flags.contains(ProxyFlags::DYNAMIC), link.body != NONE) {
            (true, true) => ContactFlags::empty(),
            (true, false) => ContactFlags::SLEEPING_SIDE,
            (false, true) => firm | ContactFlags::KINEMATIC,
            (false, false) => firm,
        };
    }
    let (proxies, kernel) = (pair.proxies, pair.kernel);
    let mut header = ContactHeader {
        proxies,
        bodies: [a.body, b.body],
        flags,
        colour: UNCOLOURED,
        kernel,
        ..ContactHeader::default()
    };
    if flags.contains(ContactFlags::SURFACE) {
        let [a, b] = [a, b].map(|link| shapes.registry.shapes[link.shape].shared());
        header.surface_speed = a.def.surface_speed + b.def.surface_speed;
        header.rolling_lever =
            max(a.def.rolling_resistance, b.def.rolling_resistance) * max(a.convex.radius, b.convex.radius);
    }
    (header, material)
}

/// Whether a shape, whose core is turned by `rotation`, is solid to something that it would push along `normal` and
/// whose centre lies at `other` from its own.
pub(crate) fn lands(shape: &ShapeRecord, rotation: Rotation, normal: Vec2, other: Vec2) -> bool {
    let spec = shape.shared();
    let up =
        spec.def.one_way.and_then(Vec2::normalized).map(|up| rotation.apply(shape.local.rotation.apply_inverse(up)));
    (!spec.is_one_sided() || front(rotation, other).is_some_and(|front| front.dot(normal) > -0.01))
        && up.is_none_or(|up| up.dot(normal) > PLATFORM_COSINE)
}

/// The normal of the solid side of a one-sided line, if a centre that lies at `other` from its own is on that side.
fn front(rotation: Rotation, other: Vec2) -> Option<Vec2> {
    Some(rotation.apply(-Vec2::Y)).filter(|right| right.dot(other) >= 0.0)
}

/// Memory for applying the rules.
#[derive(Default)]
pub(crate) struct ContactFilter {
    /// The contacts that each task leaves to the hooks.
    asked: Vec<Vec<u32>>,
}

impl ContactFilter {
    /// Mutes, for this step, the contacts from `first` on that a one-way shape or a hook lets through.
    pub fn apply(
        &mut self,
        team: Team,
        shapes: NarrowphaseInput,
        bodies: &Bodies,
        contacts: &mut Contacts,
        first: usize,
        hooks: &mut dyn Hooks,
    ) {
        let count = contacts.len() - first;
        let (headers, manifolds) = (Shared::new(&mut contacts.header), Shared::new(&mut contacts.manifold));
        let asked = team.list(count, 2 * BLOCK, &mut self.asked, |piece, asked| {
            for index in first + piece.start..first + piece.end {
                let (header, manifold) = (headers.row(index), manifolds.row(index));
                if !header.flags.intersects(ContactFlags::ONE_WAY | ContactFlags::HOOKS) {
                    continue;
                }
                header.flags -= ContactFlags::DISABLED;
                if header.flags.contains(ContactFlags::ONE_WAY) && !one_way_holds(shapes, bodies, header, manifold) {
                    mute(header, manifold);
                } else if header.flags.contains(ContactFlags::HOOKS) {
                    grow(asked).push(index as u32);
                }
            }
        });
        asked.sort_unstable_by_key(|&index| shapes.proxies.sort_key(contacts.header[index as usize].proxies));
        for &index in asked.iter() {
            ask(shapes, &mut contacts.header[index as usize], &mut contacts.manifold[index as usize], hooks);
        }
    }
}

fn mute(header: &mut ContactHeader, manifold: &mut Manifold) {
    header.flags = (header.flags | ContactFlags::DISABLED) - ContactFlags::TWO_POINTS;
    manifold.clear_points();
}

/// A platform takes a body that comes from its solid side and is not yet in it, and then keeps it however deep it sinks.
fn one_way_holds(
    shapes: NarrowphaseInput,
    bodies: &Bodies,
    header: &mut ContactHeader,
    manifold: &mut Manifold,
) -> bool {
    let records = header.proxies.map(|row| &shapes.registry.shapes[shapes.proxies.header[row as usize].shape]);
    let frames = header.proxies.map(|row| &shapes.proxies.placement[row as usize]);
    let (normal, apart) = (manifold.normal, frames[1].center() - frames[0].center());
    let facing =
        lands(records[0], frames[0].rotation, normal, apart) && lands(records[1], frames[1].rotation, -normal, -apart);
    if records.iter().all(|record| record.def().one_way.is_none()) {
        return facing || holds_corner(shapes, header, manifold);
    }
    let mut allowed = shapes.params.margin;
    if !header.flags.intersects(ContactFlags::PASSING | ContactFlags::DROPPING) {
        // A first contact can be as deep as the last step's approach.
        let [a, b] = header.bodies.map(|row| bodies.travel.get(row as usize).copied().unwrap_or_default());
        let turned = |travel: Travel, side| manifold.arm(side, manifold.deeper_point()).perp() * travel.angular;
        allowed += max(0.0, normal.dot((a.linear - b.linear) + turned(a, 0) - turned(b, 1)));
    }
    let shallow = manifold.min_separation() > -allowed;
    if !shallow {
        header.flags -= ContactFlags::DROPPING;
    }
    let holds = facing
        && !header.flags.contains(ContactFlags::DROPPING)
        && (shallow || header.flags.contains(ContactFlags::LANDED));
    header.flags.set(ContactFlags::LANDED, holds);
    header.flags.set(ContactFlags::PASSING, !holds);
    holds
}

/// A sharp corner that has sunk through a one-sided line lies under its end, and is still to be lifted.
fn holds_corner(shapes: NarrowphaseInput, header: &mut ContactHeader, manifold: &mut Manifold) -> bool {
    let [line, other] = [header.infinite_mass_side(), header.dynamic_side()].map(|side| header.proxies[side]);
    let both_one_way = shapes.proxies.header[other as usize].flags.contains(ProxyFlags::ONE_WAY);
    if both_one_way || !header.flags.intersects(ContactFlags::INFINITE_MASS) {
        return false;
    }
    let (placed, center) = (shapes.placed(line), shapes.proxies.placement[other as usize].center());
    let edge = front(placed.rotation, center - placed.center).and_then(|front| placed.edge_facing(front));
    edge.is_some_and(|edge| shapes.lay_on_edge(header, manifold, edge))
}

impl NarrowphaseInput<'_> {
    /// Where a contact's deeper point was in the world when the step began.
    pub fn contact_point(&self, header: &ContactHeader, manifold: &Manifold) -> Position {
        let side = header.dynamic_side();
        let frame = &self.proxies.placement[header.proxies[side] as usize];
        frame.center() + (manifold.arm(side, manifold.deeper_point()) - frame.arm)
    }
}

fn ask(shapes: NarrowphaseInput, header: &mut ContactHeader, manifold: &mut Manifold, hooks: &mut dyn Hooks) {
    let (plain, [friction, restitution]) = new_contact(shapes, Pair { proxies: header.proxies, kernel: header.kernel });
    let ([a, b], swapped) = shapes.registry.tags(header.proxies.map(|row| shapes.proxies.header[row as usize].shape));
    let mut contact = ContactEdit {
        a,
        b,
        point: shapes.contact_point(header, manifold),
        normal: if swapped { -manifold.normal } else { manifold.normal },
        distance: manifold.min_separation(),
        enabled: hooks.filter(a, b),
        friction,
        restitution,
        surface_speed: plain.surface_speed,
    };
    if contact.enabled {
        hooks.edit(&mut contact);
    }
    if !contact.enabled {
        return mute(header, manifold);
    }
    let within =
        |value: f32, low: f32, high: f32, or_else: f32| if (low..=high).contains(&value) { value } else { or_else };
    manifold.friction = within(contact.friction, 0.0, 1e6, friction);
    manifold.restitution = within(contact.restitution, 0.0, 10.0, restitution);
    header.surface_speed = within(contact.surface_speed, -1e9, 1e9, plain.surface_speed);
    header.flags.set(ContactFlags::BOUNCY, manifold.restitution > 0.0);
    header.flags.set(ContactFlags::SURFACE, header.surface_speed != 0.0 || header.rolling_lever > 0.0);
}
