//! Everything that a checkpoint copies, and the ways to read it that do not care whether a body is awake.

use super::allocators::ShapeCache;
use super::events::{Events, MovedContacts};
use super::grab::Grab;
use super::mass::compute_mass;
use super::touches::Touches;
use crate::broadphase::{BroadphaseInput, ExistingContacts, RestingTrees};
use crate::definition::{BodyId, Settings};
use crate::geometry::Placed;
use crate::math::{Pose, Position, Vec2, mix};
use crate::query::{AwakeIndex, QueryView};
use crate::sensors::Overlaps;
use crate::simd::Backend;
use crate::storage::{Awake, BodySet, ContactRecord, Load, MassData, PerBody, Registry, Velocity, fieldwise_clone};

fieldwise_clone! {
    /// What edits leave for the next step, which deals with it in key order. Things are named by slot.
    #[derive(Default)]
    pub(crate) struct Pending {
        /// The contacts of islands that have woken.
        pub contacts: Vec<ContactRecord>,
        /// Joints that are new, or were taken out of the graph. A joint may be listed twice, or have been removed.
        pub joints: Vec<u32>,
        /// Shapes that are new, changed or moved, and so may have to wake a sleeping body.
        pub shapes: Vec<u32>,
        /// Bodies that have woken, and are owed an event.
        pub woken_bodies: Vec<u32>,
        /// Bodies whose mass has become stale. One may have been removed, or have had its mass computed since.
        pub masses: Vec<u32>,
        /// The poses that kinematic bodies are to reach in the next step.
        pub targets: PerBody<Pose>,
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
        pub grabs: PerBody<Grab>,
        pub touches: Touches,
        pub events: Events,
        /// Whether `events` may have been gathered over the pieces of a long step, so that they can repeat. Only the
        /// validator reads this.
        pub events_may_repeat: bool,
        pub moved_contacts: MovedContacts,
        pub shape_cache: ShapeCache,
        /// The sum of the hashes of the bodies that are not awake.
        pub resting_hash: u64,
        /// How many bodies are asleep.
        pub asleep_count: usize,
        /// False only if there is no loose sleeper with weight, leaving fields aside. It only saves work.
        pub any_loose_sleepers: bool,
        pub box_space_cost: BoxSpaceCost,
    }
}

/// What the present box space may have cost since the last attempt to fit a better one.
#[derive(Clone, Copy, Default)]
pub(crate) struct BoxSpaceCost {
    pub coarse_insertions: usize,
    pub extra_pairs: usize,
    pub failed_attempts: u32,
}

/// The part of a body that a step changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct BodyMotion {
    pub pose: Pose,
    pub velocity: Vec2,
    pub spin: f32,
}

impl BodyMotion {
    #[inline(always)]
    fn hash(&self, key: u64, asleep: bool) -> u64 {
        // Adding zero turns -0 into 0.
        let bits_64 = |x: f64| (x + 0.0).to_bits();
        let bits_32 = |x: f32| u64::from((x + 0.0).to_bits());
        let Self { pose: Pose { position, angle }, velocity, spin } = *self;
        let words = [
            key,
            bits_64(position.x),
            bits_64(position.y),
            bits_64(angle),
            bits_32(velocity.x) << 32 | bits_32(velocity.y),
            bits_32(spin) << 1 | u64::from(asleep),
        ];
        words.into_iter().fold(0, mix)
    }
}

/// Bodies and shapes are named by slot.
impl State {
    /// A body's row, if the body is awake.
    #[inline]
    pub fn body_row(&self, body: u32) -> Option<usize> {
        if let BodySet::Awake(row) = self.registry.bodies[body].set { Some(row as usize) } else { None }
    }

    #[inline(always)]
    pub fn motion_of_row(&self, row: usize) -> BodyMotion {
        let Velocity { linear, angular } = self.awake.bodies.velocity[row];
        BodyMotion { pose: self.awake.bodies.pose[row], velocity: linear, spin: angular }
    }

    #[inline]
    pub fn motion(&self, body: u32) -> BodyMotion {
        let record = &self.registry.bodies[body];
        match record.set {
            BodySet::Awake(row) => self.motion_of_row(row as usize),
            _ => BodyMotion { pose: record.pose, velocity: record.velocity, spin: record.spin },
        }
    }

    /// A body's mass, with the edits since the last step.
    #[inline]
    pub fn mass(&self, body: u32) -> MassData {
        let record = &self.registry.bodies[body];
        if record.mass_is_stale { compute_mass(&self.registry, body) } else { record.mass }
    }

    pub fn center_of_mass(&self, body: u32) -> Position {
        self.motion(body).pose.to_world(self.mass(body).center)
    }

    /// Where a shape is now.
    #[inline]
    pub fn placed(&self, shape: u32) -> Placed<'_> {
        let record = &self.registry.shapes[shape];
        match self.body_row(record.body) {
            Some(row) => record.placed(self.awake.bodies.pose[row].position, self.awake.bodies.rotation[row]),
            None => self.registry.placed_at_rest(shape),
        }
    }

    /// The rows of a body's proxies. There are none unless the body is in the world and awake.
    pub fn proxies_of(&self, body: BodyId) -> impl Iterator<Item = u32> {
        let awake = self.registry.bodies.find(body.0).filter(|&body| self.body_row(body).is_some());
        let shapes = awake.into_iter().flat_map(|body| self.registry.shapes_of(body));
        shapes
            .map(|shape| &self.registry.shapes[shape])
            .filter(|record| record.def().enabled)
            .map(|record| record.proxy)
    }

    /// The bodies that have a force or a torque for the next step, each with its load.
    pub fn loads(&self) -> impl Iterator<Item = (u32, Load)> {
        let bodies = &self.awake.bodies;
        let all = bodies.live_rows().map(|row| (bodies.slot[row], bodies.load[row]));
        all.filter(|(_, load)| load.force != Vec2::ZERO || load.torque != 0.0)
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

    /// The wrapping sum of all bodies' hashes.
    pub fn hash(&self) -> u64 {
        let bodies = &self.awake.bodies;
        let awake = bodies.live_rows().map(|row| self.motion_of_row(row).hash(bodies.key[row], false));
        awake.fold(self.resting_hash, u64::wrapping_add)
    }

    /// Tells the plan and the grid that they do not fit, as they must hear when the state meets other scratch memory.
    pub fn mark_caches_stale(&mut self) {
        self.awake.bodies.rows_changed.set();
        self.resting.fixed.changed.set();
    }

    /// What a query reads.
    #[inline]
    pub fn view<'a>(&'a self, index: &'a AwakeIndex, backend: Backend) -> QueryView<'a> {
        QueryView { registry: &self.registry, awake: &self.awake, resting: &self.resting, index, backend }
    }

    /// What a query reads, together with mutable borrows of the overlaps and the events, which the sensor pass writes.
    pub fn view_for_sensors<'a>(
        &'a mut self,
        index: &'a AwakeIndex,
        backend: Backend,
    ) -> (QueryView<'a>, &'a mut Overlaps, &'a mut Events) {
        let Self { registry, awake, resting, overlaps, events, .. } = self;
        (QueryView { registry, awake, resting, index, backend }, overlaps, events)
    }

    /// What the broadphase reads.
    pub fn broadphase_input<'a>(
        &'a self,
        existing_contacts: &'a ExistingContacts,
        limit: usize,
    ) -> BroadphaseInput<'a> {
        let Self { awake: Awake { proxies, bodies, .. }, registry, resting, .. } = self;
        BroadphaseInput { proxies, bodies, registry, resting, existing_contacts, limit }
    }

    /// Calls `visit` with each shape of a body. `visit` may change anything but that body's list of shapes.
    pub fn each_shape(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut shape = None;
        while let Some(next) = self.registry.next_shape(body, shape) {
            visit(self, next);
            shape = Some(next);
        }
    }

    /// Calls `visit` with each joint of a body. `visit` may change anything but that body's list of joints.
    pub fn each_joint(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut joint = None;
        while let Some(next) = self.registry.next_joint(body, joint) {
            visit(self, next);
            joint = Some(next);
        }
    }
}
