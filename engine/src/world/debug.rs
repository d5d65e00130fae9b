//! Aids for tests and bug reports.

use super::core::World;
use crate::state::Fault;

impl World {
    /// Checks the engine's own bookkeeping against brute force: handles, keys, trees, pairs, contacts, colours, islands,
    /// sleep, the hash and the pairing of events. It is for tests and bug reports, and costs as much as many steps.
    ///
    /// # Errors
    /// With the first fault that it finds.
    pub fn validate(&self) -> Result<(), Fault> {
        crate::step::validate(self.state(), self.hardware.backend)
    }
}

/// `Debug` for a reference to something in a world, which shows its handle.
macro_rules! debug_by_id {
    ($($name:ident),*) => {$(
        impl std::fmt::Debug for $name<'_> {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                self.id.fmt(f)
            }
        }
    )*};
}
pub(super) use debug_by_id;

#[cfg(test)]
mod tests {
    use super::World;
    use crate::definition::{Body, Joint, Shape};
    use crate::math::Bounds;
    use crate::state::State;
    use crate::storage::ContactFlags;

    type Damage = fn(&mut State);

    /// The ground, a sleeper, and two touching boxes of which one is pinned, one step after they began to touch.
    fn sample() -> World {
        let mut world = World::new();
        let ground = world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(40.0, 1.0))).unwrap();
        let cube = |x: f64, y: f64| Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0).events(true));
        world.insert(cube(9.0, 0.5).asleep(true)).unwrap();
        world.insert(cube(0.0, 0.5)).unwrap();
        let top = world.insert(cube(0.0, 1.5)).unwrap();
        world.insert_joint(Joint::distance(ground, top)).unwrap();
        world.step();
        world
    }

    #[test]
    fn each_kind_of_damage_is_found() {
        let damages: [(&str, Damage); 12] = [
            ("body keys", |state| state.registry.bodies[0].key = 7),
            ("list of shapes", |state| state.registry.shapes[0].links.previous = 1),
            ("cached hash", |state| state.resting_hash ^= 1),
            ("sleeping tree", |state| state.resting.sleeping = Default::default()),
            ("left its box", |state| state.awake.proxies.bounds[0] = Bounds::EMPTY),
            ("notes colours", |state| state.awake.bodies.colours[0][0] = 0),
            ("across islands", |state| state.awake.bodies.parent = vec![0, 1]),
            ("row of joint", |state| state.awake.joints.header[0].bodies = [crate::storage::NONE; 2]),
            ("not in the graph", |state| state.awake.joints.header[0].colour = crate::storage::UNCOLOURED),
            ("nothing will end it", |state| state.awake.contacts.header[0].flags -= ContactFlags::BEGIN_REPORTED),
            ("repeat", |state| state.events.contact_begins.push(*state.events.contact_begins.last().unwrap())),
            ("has missed", |state| {
                state.events.clear();
                state.awake.proxies.previous_bounds.clone_from(&state.awake.proxies.bounds);
                (state.awake.contacts, state.awake.bodies.colours[0][0], state.awake.bodies.colours[1][0]) =
                    Default::default();
            }),
        ];
        let mut world = sample();
        assert_eq!(world.validate(), Ok(()));
        let sound = world.state().clone();
        for (wanted, damage) in damages {
            let mut state = sound.clone();
            damage(&mut state);
            world = World::from_state(state, Default::default());
            let fault = world.validate().expect_err(wanted).to_string();
            assert!(fault.contains(wanted), "{fault:?} does not say {wanted:?}");
        }
    }
}
