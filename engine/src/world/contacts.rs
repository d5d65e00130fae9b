//! Lists a body's contacts.

use super::body::BodyRef;
use crate::definition::ShapeTag;
use crate::math::{CompactSort, Position, Vec2};
use crate::state::State;
use crate::storage::{Awake, ContactRecord};

/// Where a shape of a body touches another shape, as the last step that simulated them found it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Contact {
    /// The body's own shape.
    pub shape: ShapeTag,
    /// The shape that it touches.
    pub other: ShapeTag,
    /// The unit direction in which the other shape pushes the body.
    pub normal: Vec2,
    /// The two contact points, which are equal if the shapes touch at one point.
    pub points: [Position; 2],
    /// The gap between them in world units, negative when they overlap.
    pub distance: f32,
    /// The impulse along the normal in that step, in kilogram units a second.
    pub impulse: f32,
}

/// Up to this many awake contacts, a scan of them is quicker than making the index.
const MAX_SCANNED_CONTACTS: usize = 64;

impl BodyRef<'_> {
    /// Whether it has any [`contacts`](Self::contacts).
    pub fn is_touching(&self) -> bool {
        let (state, body) = (self.world.state(), self.id().0.slot);
        let (Awake { contacts, proxies, .. }, row) = (&state.awake, state.body_row(body));
        // After some edits, a contact's header no longer has its bodies' rows.
        let has_edits = proxies.needs_rebind || !state.pending.contacts.is_empty();
        let is_seen = |record: ContactRecord| side_of(state, body, &record).is_some();
        match row.filter(|_| contacts.len() <= MAX_SCANNED_CONTACTS && !has_edits) {
            Some(row) => (0..contacts.len()).any(|index| {
                contacts.header[index].bodies.contains(&(row as u32)) && is_seen(contacts.record(index, proxies))
            }),
            None => self.world.contact_index.contacts_of(state, body).any(is_seen),
        }
    }

    /// What it touches, awake or asleep, in the key order of the other shapes.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = Contact> + use<> {
        let (state, body) = (self.world.state(), self.id().0.slot);
        let records = self.world.contact_index.contacts_of(state, body);
        let mut contacts: Vec<Contact> = records.filter_map(|record| seen_from(state, body, &record)).collect();
        contacts.compact_sort_by_key(|contact| (contact.other.sort_key(), contact.shape.number));
        contacts.into_iter()
    }
}

/// Which side of a contact a body is on. There is none if the body is not in it, its shapes do not touch, or an edit since
/// the last step has parted them.
fn side_of(state: &State, body: u32, record: &ContactRecord) -> Option<usize> {
    let registry = &state.registry;
    let bodies = record.shapes.map(|shape| registry.shapes[shape].body);
    bodies.iter().position(|&other| other == body).filter(|_| {
        record.manifold().is_touching(state.settings.slop())
            && record.shapes.iter().all(|&shape| registry.shapes.is_live(shape))
            && bodies.iter().all(|&body| registry.bodies[body].options.enabled)
            && registry.may_collide(record.shapes[0], record.shapes[1])
    })
}

/// A contact as a body sees it, if the body has a [side](side_of) in it.
fn seen_from(state: &State, body: u32, record: &ContactRecord) -> Option<Contact> {
    let (registry, manifold, dynamic_side) = (&state.registry, record.manifold(), record.flags.dynamic_side());
    let bodies = record.shapes.map(|shape| registry.shapes[shape].body);
    side_of(state, body, record).map(|side| Contact {
        shape: registry.tag(record.shapes[side]),
        other: registry.tag(record.shapes[1 - side]),
        normal: if side == 0 { -manifold.normal } else { manifold.normal },
        points: [0, 1].map(|point| state.center_of_mass(bodies[dynamic_side]) + manifold.arm(dynamic_side, point)),
        distance: manifold.min_separation(),
        impulse: manifold.total_impulse,
    })
}
