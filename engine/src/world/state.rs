//! Everything that a checkpoint copies.

use super::events::Events;
use crate::broadphase::RestingTrees;
use crate::definition::{BodyId, Settings};
use crate::geometry::Placed;
use crate::math::{Pose, Position, Rotation, Vec2, mix};
use crate::sensors::Overlaps;
use crate::storage::{Awake, BodySet, ContactRecord, Registry, fieldwise_clone};

fieldwise_clone! {
    /// What edits leave for the next step to settle, in key order.
    #[derive(Default)]
    pub(crate) struct Pending {
        /// The contacts of islands that have woken.
        pub contacts: Vec<ContactRecord>,
        /// Joints that are new, or were taken out of the graph. One may be here twice, or be gone.
        pub joints: Vec<u32>,
        /// Shapes that are new, or have been put somewhere new, and may disturb a sleeper.
        pub shapes: Vec<u32>,
        /// Bodies that have woken.
        pub woken_bodies: Vec<u32>,
        /// Kinematic bodies on their way to a pose: key, slot and pose, in key order.
        pub targets: Vec<(u64, u32, Pose)>,
    }
}

fieldwise_clone! {
    /// The state of a world, with the caches that cost more to rebuild than to copy.
    #[derive(Default)]
    pub(crate) struct State {
        pub settings: Settings,
        pub steps: u64,
        pub registry: Registry,
        pub awake: Awake,
        pub resting: RestingTrees,
        pub overlaps: Overlaps,
        pub pending: Pending,
        /// Key, slot and grab of each body that is held, in key order.
        pub grabs: Vec<(u64, u32, super::Grab)>,
        pub events: Events,
        /// The sum of the hashes of the bodies that are not awake.
        pub resting_hash: u64,
        /// How many bodies are asleep.
        pub asleep_count: usize,
    }
}

/// What a step changes of a body.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyMotion {
    pub pose: Pose,
    pub velocity: Vec2,
    pub spin: f32,
}

impl BodyMotion {
    /// Adding zero turns -0 into 0.
    #[inline(always)]
    pub fn hash(&self, key: u64, asleep: bool) -> u64 {
        let (wide, narrow) = (|x: f64| (x + 0.0).to_bits(), |x: f32| u64::from((x + 0.0).to_bits()));
        let Self { pose: Pose { position, angle }, velocity, spin } = *self;
        let place = [wide(position.x), wide(position.y), wide(angle)].into_iter().fold(mix(0, key), mix);
        mix(mix(place, narrow(velocity.x) << 32 | narrow(velocity.y)), narrow(spin) << 1 | u64::from(asleep))
    }
}

impl State {
    #[inline]
    pub fn row(&self, body: u32) -> Option<usize> {
        if let BodySet::Awake(row) = self.registry.bodies[body].set { Some(row as usize) } else { None }
    }

    #[inline(always)]
    pub fn motion_of_row(&self, row: usize) -> BodyMotion {
        let [x, y, spin, _] = self.awake.bodies.velocity[row];
        BodyMotion { pose: self.awake.bodies.pose[row], velocity: Vec2::new(x, y), spin }
    }

    #[inline]
    pub fn motion(&self, body: u32) -> BodyMotion {
        let record = &self.registry.bodies[body];
        let resting = || BodyMotion { pose: record.pose, velocity: record.velocity, spin: record.spin };
        self.row(body).map_or_else(resting, |row| self.motion_of_row(row))
    }

    pub fn center_of_mass(&self, body: u32) -> Position {
        self.motion(body).pose.to_world(self.registry.bodies[body].mass.center)
    }

    /// Where a shape is now, awake or not.
    #[inline]
    pub fn placed(&self, shape: u32) -> Placed<'_> {
        let record = &self.registry.shapes[shape];
        let (origin, rotation): (Position, Rotation) = match self.row(record.body) {
            Some(row) => (self.awake.bodies.pose[row].position, self.awake.bodies.rotation[row]),
            None => return self.registry.placed_at_rest(shape),
        };
        Placed::on_body(record.convex(), record.local, origin, rotation)
    }

    /// The rows of a body's shapes, if it is awake.
    pub fn proxies_of(&self, body: BodyId) -> impl Iterator<Item = u32> {
        let awake = self.registry.bodies.find(body.0).filter(|&body| self.row(body).is_some());
        let shapes =
            awake.into_iter().flat_map(|body| self.registry.shapes_of(body)).map(|shape| &self.registry.shapes[shape]);
        shapes.filter(|record| record.def().enabled).map(|record| record.proxy)
    }

    pub fn is_asleep(&self, body: u32) -> bool {
        matches!(self.registry.bodies[body].set, BodySet::Asleep(_))
    }

    /// Whether a body was inserted since the last step.
    pub fn is_new(&self, body: u32) -> bool {
        self.registry.bodies[body].created_epoch == self.registry.epoch
    }

    pub fn body_hash(&self, body: u32) -> u64 {
        self.motion(body).hash(self.registry.bodies[body].key, self.is_asleep(body))
    }

    pub fn hash(&self) -> u64 {
        let bodies = &self.awake.bodies;
        bodies
            .live_rows()
            .map(|row| self.motion_of_row(row).hash(bodies.key[row], false))
            .fold(self.resting_hash, u64::wrapping_add)
    }
}
