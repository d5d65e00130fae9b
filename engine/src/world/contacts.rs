//! Lists a body's contacts.

use super::BodyRef;
use crate::definition::ShapeTag;
use crate::math::{Position, Vec2};
use crate::storage::{BodySet, ContactRecord, NONE};

/// Where a shape of a body touches another shape, as the last step that simulated them found it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Contact {
    /// The body's own shape.
    pub shape: ShapeTag,
    /// The shape that it touches.
    pub other: ShapeTag,
    /// The unit direction in which the other pushes it.
    pub normal: Vec2,
    /// The two ends of where they touch, which are equal if that is a point.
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
        let (registry, contacts, proxies) = (&state.registry, &state.awake.contacts, &state.awake.proxies);
        let index = self.world.gate.contacts_by_body().get_or_init(|| {
            let owner = |row: u32| registry.shapes[proxies.header[row as usize].shape].body;
            let mut all: Vec<_> = (0..)
                .zip(&contacts.header)
                .flat_map(|(index, header)| header.proxies.map(|row| [owner(row), index]))
                .collect();
            all.sort_unstable();
            all.into()
        });
        let own = index[index.partition_point(|entry| entry[0] < body)..].iter().take_while(|entry| entry[0] == body);
        let awake = own.map(|entry| {
            ContactRecord::new(&contacts.header[entry[1] as usize], &contacts.manifold[entry[1] as usize], proxies)
        });
        let islands = self.sleeping_neighbours();
        let parked = islands
            .iter()
            .flat_map(|&island| registry.sleeping_islands[island].contacts.iter())
            .chain(&state.pending.contacts);
        let mut all: Vec<Contact> = awake.chain(parked.copied()).filter_map(|contact| self.contact(&contact)).collect();
        all.sort_unstable_by_key(|contact| (contact.other.sort_key(), contact.shape.number));
        all.into_iter()
    }

    /// The sleeping islands that may hold contacts of this body.
    fn sleeping_neighbours(&self) -> Vec<u32> {
        let (state, body, mut islands) = (self.world.state(), self.id().0.slot, Vec::new());
        let mut add = |body: u32| {
            if let BodySet::Asleep(island) = state.registry.bodies[body].set
                && island != NONE
            {
                islands.push(island);
            }
        };
        add(body);
        if state.registry.bodies[body].set == BodySet::Fixed {
            for shape in state.registry.shapes_of(body) {
                let bounds = state.resting_bounds(shape).grown(state.settings.margin());
                state
                    .resting
                    .sleeping
                    .overlapping(&bounds, |node, lane| add(state.registry.shapes[node.item(lane)].body));
            }
        }
        islands.sort_unstable();
        islands.dedup();
        islands
    }

    fn contact(&self, contact: &ContactRecord) -> Option<Contact> {
        let (state, manifold) = (self.world.state(), contact.manifold());
        let (registry, impulse) = (&state.registry, manifold.arms[3]);
        let bodies = contact.shapes.map(|shape| registry.shapes[shape].body);
        let side = bodies.iter().position(|&body| body == self.id().0.slot)?;
        let touches = impulse > 0.0 || manifold.min_separation() <= 0.25 * state.settings.margin();
        let exists = contact.shapes.iter().all(|&shape| registry.shapes.is_live(shape))
            && bodies.iter().all(|&body| registry.bodies[body].options.enabled)
            && registry.may_collide(contact.shapes[0], contact.shapes[1]);
        let mover = contact.flags.dynamic_side();
        (touches && exists).then(|| Contact {
            shape: registry.tag(contact.shapes[side]),
            other: registry.tag(contact.shapes[1 - side]),
            normal: if side == 0 { -manifold.normal() } else { manifold.normal() },
            points: [0, 1].map(|point| state.center_of_mass(bodies[mover]) + manifold.arm(mover, point)),
            distance: manifold.min_separation(),
            impulse,
        })
    }
}
