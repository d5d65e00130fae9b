//! Lists a body's contacts.

use super::body::BodyRef;
use crate::definition::ShapeTag;
use crate::math::{Position, Vec2};
use crate::state::State;
use crate::storage::ContactRecord;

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

impl BodyRef<'_> {
    /// What it touches, awake or asleep, in the key order of the other shapes.
    pub fn contacts(&self) -> impl ExactSizeIterator<Item = Contact> + use<> {
        let (state, body) = (self.world.state(), self.id().0.slot);
        let records = self.world.contact_index.contacts_of(state, body);
        let mut contacts: Vec<Contact> = records.filter_map(|record| seen_from(state, body, &record)).collect();
        contacts.sort_unstable_by_key(|contact| (contact.other.sort_key(), contact.shape.number));
        contacts.into_iter()
    }
}

/// A contact as a body sees it. There is none if the body is not in it, its shapes do not touch, or an edit since the
/// last step has parted them.
fn seen_from(state: &State, body: u32, record: &ContactRecord) -> Option<Contact> {
    let (registry, manifold) = (&state.registry, record.manifold());
    let bodies = record.shapes.map(|shape| registry.shapes[shape].body);
    let side = bodies.iter().position(|&other| other == body)?;
    let still_exists = record.shapes.iter().all(|&shape| registry.shapes.is_live(shape))
        && bodies.iter().all(|&body| registry.bodies[body].options.enabled)
        && registry.may_collide(record.shapes[0], record.shapes[1]);
    let dynamic_side = record.flags.dynamic_side();
    (still_exists && manifold.is_touching(state.settings.slop())).then(|| Contact {
        shape: registry.tag(record.shapes[side]),
        other: registry.tag(record.shapes[1 - side]),
        normal: if side == 0 { -manifold.normal } else { manifold.normal },
        points: [0, 1].map(|point| state.center_of_mass(bodies[dynamic_side]) + manifold.arm(dynamic_side, point)),
        distance: manifold.min_separation(),
        impulse: manifold.total_impulse,
    })
}
