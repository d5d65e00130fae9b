//! Makes one random call at a time. Steps and calls on the whole world are here, and the rest are in a file for each
//! subject.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use sweep2d::limits::MAX_SENSORS;
use sweep2d::{
    Body, BodyId, Checkpoint, Clock, ContactEdit, Explosion, Filter, Fluid, Hooks, Joint, Mixing, Result, Settings,
    Shape, ShapeTag, Sharing, Simd, World,
};

use super::event_tracker::EventTracker;
use super::rng::Rng;
use super::{bodies, bulk, characters, cuts, joints, queries, round_trips, shapes};

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Small,
    /// Enough bodies for several threads, several broadphase strips, a shared island and the overflow colour.
    Large,
    /// Heaps of sensors and of bodies, each just at the size that makes a crowd, so that calls tip them either way.
    Crowded,
}

pub struct Driver {
    pub world: World,
    pub rng: Rng,
    clock: Clock,
    pub tracker: EventTracker,
    saved: Saved,
    /// The one body that is never edited or removed.
    pub ground: BodyId,
    /// The last body that was removed, which serves as a stale handle.
    pub removed: BodyId,
    pub max_bodies: usize,
    /// A hash of every result and event so far. It takes keys, since handles differ between the two runs.
    pub results: DefaultHasher,
}

/// What a rollback returns to.
struct Saved {
    checkpoint: Checkpoint,
    tracker: EventTracker,
    hash: u64,
}

/// Disables some contacts and changes the material of others. Which pairs those are changes with `phase`.
struct TestHooks<'a> {
    phase: u64,
    filter_calls: &'a mut DefaultHasher,
}

impl Hooks for TestHooks<'_> {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        (identity(a), identity(b)).hash(self.filter_calls);
        !(a.key % 8 + b.key % 8 + self.phase).is_multiple_of(3)
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        match (contact.b.key % 8 + self.phase) % 8 {
            0 => contact.enabled = false,
            1 => (contact.friction, contact.restitution) = (0.0, 0.5),
            2 => (contact.friction, contact.surface_speed) = (f32::NAN, 1.0),
            _ => {}
        }
    }
}

/// A shape's body key and number, which are the same in both runs.
pub fn identity(tag: ShapeTag) -> (u64, u32) {
    (tag.key, tag.number)
}

/// The bits of some numbers, to hash. Adding zero turns -0 into 0.
pub fn bits<const N: usize>(numbers: [f32; N]) -> [u32; N] {
    numbers.map(|number| (number + 0.0).to_bits())
}

/// Adds a brick wall of 1,080 bodies, which is enough for threads to share its island. A plank on top has more contacts
/// and more joints than there are graph colours.
fn add_large_island(world: &mut World) {
    for row in 0..6 {
        for column in -90..90 {
            let position = [f64::from(column) * 0.6 + f64::from(row % 2) * 0.3, 0.25 + f64::from(row) * 0.5];
            world.insert(Body::dynamic().at(position).shape(Shape::rectangle(0.55, 0.5).events(row == 1))).unwrap();
        }
    }
    let plank = world.insert(Body::dynamic().at([0.0, 3.1]).shape(Shape::rectangle(30.0, 0.2))).unwrap();
    for x in (-20..20).map(|index| index as f32 * 0.7) {
        let wheel = world.insert(Body::dynamic().at([x.into(), 3.4]).shape(Shape::circle(0.2))).unwrap();
        world.insert_joint(Joint::revolute(plank, wheel).anchors([x, 0.3], [0.0, 0.0])).unwrap();
    }
}

/// Adds the same keyed bodies in either of two orders: sleepers under a heap of sensors, and a heap of balls.
fn add_crowds(world: &mut World, rng: &mut Rng, reversed: bool) {
    let near =
        |at: [f64; 2], spread: f64, rng: &mut Rng| at.map(|x| x + spread * (rng.below(201) as f64 / 100.0 - 1.0));
    let filter = if rng.one_in(2) { Filter::default() } else { Filter::default().group(-7) };
    let sensor = Shape::circle(2.0).sensor(true).filter(filter);
    let pond = Shape::rectangle(4.0, 4.0).sensor(true).fluid(Fluid::new(2.0));
    let mut bodies = vec![Body::fixed().at([-2.0, 2.0]).shape(pond)];
    for _ in 0..MAX_SENSORS + rng.below(3) {
        bodies.push(Body::fixed().at(near([-2.0, 2.0], 0.2, rng)).shape(sensor.clone()));
    }
    for height in [0.25, 1.0, 2.0, 4.1] {
        bodies.push(Body::dynamic().at([-2.0, height]).asleep(true).shape(Shape::rectangle(0.5, 0.5)));
    }
    // It takes about 360 bodies on one spot to exceed the limit on pairs.
    for _ in 0..400 {
        let ball = Body::dynamic().at(near([3.0, 0.6], 0.05, rng)).asleep(rng.one_in(20));
        bodies.push(ball.shape(Shape::circle(0.5)));
    }
    let mut keyed: Vec<_> = (1000..).zip(bodies).map(|(key, body)| body.key(key)).collect();
    if reversed {
        keyed.reverse();
    }
    keyed.into_iter().for_each(|body| _ = world.insert(body).unwrap());
}

impl Driver {
    /// First inserts and removes `extra_bodies`, which changes later slots and handles and must change nothing else.
    /// With an odd seed they lie far out, which also changes the space that bounding boxes are kept in.
    pub fn new(seed: u64, size: Size, simd: Simd, extra_bodies: u64) -> Self {
        let mut rng = Rng::new(seed, if size == Size::Large { 54.0 } else { 5.0 });
        let mut world = World::new();
        world.set_simd(simd);
        world.set_sharing(Sharing::Always);
        // There is always one more, to give a stale handle.
        let place = |key: u64| [[1e6, 0.0], [-3e7, -2e5], [0.0, 1.0]][key as usize % 3].map(|x| x * (seed % 2) as f64);
        let disc = |key| Body::dynamic().key(key).at(place(key)).shape(Shape::circle(1.0));
        let temporary: Vec<_> = (0..=extra_bodies).map(|key| world.insert(disc(key)).unwrap()).collect();
        temporary.iter().for_each(|&body| world.remove(body).unwrap());
        world.keep_hashes(4);
        world.step();
        world.set_settings(random_settings(&mut rng)).ok();

        let floor = Shape::rectangle(400.0, 1.0).offset([0.0, -0.5]);
        let ground = world.insert(Body::fixed().shape(floor)).unwrap();
        match size {
            Size::Small => {}
            Size::Large => add_large_island(&mut world),
            Size::Crowded => add_crowds(&mut world, &mut rng, extra_bodies > 0),
        }
        let mut tracker = EventTracker::default();
        tracker.asleep.extend(world.bodies().filter(|body| body.is_asleep()).map(|body| body.id()));
        Self {
            saved: Saved { checkpoint: world.checkpoint(), tracker: tracker.clone(), hash: world.hash() },
            max_bodies: world.body_count() + 20,
            world,
            rng,
            clock: Clock::default(),
            tracker,
            ground,
            removed: temporary[0],
            results: DefaultHasher::default(),
        }
    }

    /// The world's hash, and the hash of all results and events.
    pub fn digest(&self) -> [u64; 2] {
        [self.world.hash(), self.results.finish()]
    }

    /// Makes a random call, and returns its group and variant for failure messages.
    pub fn call(&mut self) -> String {
        type Call = fn(&mut Driver, usize) -> Result<()>;
        let (group, variants, call): (&str, usize, Call) = match self.rng.below(108) {
            0..24 => ("step", 10, Self::step),
            24 => ("round trip", 5, Self::round_trip),
            25..38 => ("insert or remove", 1, |driver, _| driver.insert_or_remove()),
            38..42 => ("cut", cuts::VARIANTS, Self::cut),
            42..63 => ("body", bodies::VARIANTS, Self::edit_body),
            63..74 => ("shape", shapes::VARIANTS, Self::edit_shape),
            74..85 => ("joint", joints::VARIANTS, Self::edit_joint),
            85..96 => ("query", queries::VARIANTS, Self::query),
            96..100 => ("bulk", bulk::VARIANTS, Self::bulk),
            100..104 => ("character", characters::VARIANTS, Self::move_characters),
            _ => ("world", 8, Self::edit_world),
        };
        let variant = self.rng.below(1000) % variants;
        let before = self.world.hash();
        let outcome = call(self, variant);
        outcome.is_ok().hash(&mut self.results);
        assert!(outcome.is_ok() || self.world.hash() == before, "{group} {variant} changed the world with {outcome:?}");
        format!("{group} {variant}")
    }

    /// Empties the world, after which every contact and sensor overlap must have had its end event.
    pub fn finish(&mut self) {
        let bodies: Vec<_> = self.world.bodies().map(|body| body.id()).collect();
        bodies.into_iter().for_each(|body| self.world.remove(body).unwrap());
        self.step(0).unwrap();
        assert!(self.tracker.has_no_open_pairs() && self.world.hash() == 0);
        assert_eq!(self.world.validate(), Ok(()));
    }

    /// Any body but the ground, or now and then a stale handle.
    pub fn pick_body(&mut self) -> BodyId {
        let all: Vec<_> = self.world.bodies().map(|body| body.id()).filter(|&id| id != self.ground).collect();
        if all.is_empty() || self.rng.one_in(40) { self.removed } else { self.rng.pick(&all) }
    }

    pub fn step(&mut self, variant: usize) -> Result<()> {
        let step_count = if variant == 7 { 10 } else { 1 };
        for _ in 0..step_count {
            let short = Duration::from_secs_f64(self.world.settings().dt * self.rng.pick(&[0.01, 0.3, 0.9]));
            let long = Duration::from_secs_f64(self.world.settings().dt * self.rng.pick(&[1.5, 3.0]));
            let hooks = &mut TestHooks { phase: self.world.step_count() / 16, filter_calls: &mut self.results };
            match variant {
                0 => self.world.step(),
                1 => self.world.step_by(short)?,
                2 => self.world.step_by_with(short, hooks)?,
                8 => self.world.step_by_with(long, hooks)?,
                9 => {
                    let frame =
                        self.clock.advance_with(&mut self.world, long, |_| (), |world| self.tracker.read(world));
                    assert_eq!(frame.steps as usize, self.clock.events().len());
                    assert!(self.clock.moved(&self.world).all(|(_, pose)| pose.position.x.is_finite()));
                }
                _ => self.world.step_with(hooks),
            }
            match variant {
                8 => self.tracker.read_in_any_order(&self.world),
                // The clock's callback has read each step.
                9 => {}
                _ => self.tracker.read(&self.world),
            }
            self.hash_step_results();
        }
        Ok(())
    }

    /// Adds the last step's events, warnings and counts to the results.
    fn hash_step_results(&mut self) {
        let events = self.world.events();
        let results = &mut self.results;
        for pairs in [events.contact_begins(), events.contact_ends(), events.sensor_begins(), events.sensor_ends()] {
            pairs.iter().map(|pair| (identity(pair.a), identity(pair.b))).collect::<Vec<_>>().hash(results);
        }
        for hit in events.hits() {
            (identity(hit.a), identity(hit.b), bits([hit.speed, hit.impulse])).hash(results);
        }
        events.slept().iter().chain(events.woke()).for_each(|body| body.key.hash(results));
        events.broken_joints().iter().for_each(|joint| (joint.key, bits([joint.force])).hash(results));
        self.world.warnings().iter().for_each(|warning| warning.body().map(|body| body.key).hash(results));
        let stats = self.world.stats();
        (stats.awake_bodies, stats.contacts, stats.joints, stats.islands).hash(results);
        (stats.exact_bodies, stats.exact_constraints).hash(results);
    }

    /// None of these calls may change the world's state. Only the second run clones its world, which ends a recording,
    /// so the runs also show that recording changes no result.
    fn round_trip(&mut self, variant: usize) -> Result<()> {
        let world = &mut self.world;
        match variant {
            0 => {
                round_trips::reload(world);
                round_trips::reload_with_handles(world);
            }
            1 | 2 => round_trips::toggle_recording(world),
            3 => round_trips::draw(world),
            _ => {
                let step = world.step_count().saturating_sub(self.rng.below(6) as u64);
                (world.hash_at(step), world.check_hash(step, world.hash())).hash(&mut self.results);
                round_trips::reinsert_definitions(world);
            }
        }
        Ok(())
    }

    fn edit_world(&mut self, variant: usize) -> Result<()> {
        let world = &mut self.world;
        let rng = &mut self.rng;
        match variant {
            0 => world.set_settings(random_settings(rng))?,
            1 => world.set_gravity([rng.number(-0.5, 0.5), rng.pick(&[0.0, -10.0, -10.0])])?,
            2 | 3 => {
                drop(world.explode(Explosion::new(rng.position(), rng.number(0.0, 3.0), rng.number(-1.0, 3.0)))?)
            }
            4 | 5 => {
                self.saved = Saved { checkpoint: world.checkpoint(), tracker: self.tracker.clone(), hash: world.hash() }
            }
            6 => {
                world.save_into(&mut self.saved.checkpoint);
                self.saved.tracker = self.tracker.clone();
                self.saved.hash = world.hash();
            }
            _ => {
                world.restore(&self.saved.checkpoint);
                self.tracker = self.saved.tracker.clone();
                assert_eq!(world.hash(), self.saved.hash);
            }
        }
        Ok(())
    }
}

/// Most of these settings let bodies fall asleep at once and while still moving, so that sleeping and waking are common.
fn random_settings(rng: &mut Rng) -> Settings {
    let quick_sleep = Settings::default().sleep_time(rng.pick(&[0.0, 0.02, 0.05])).sleep_speed(2.0);
    let settings = if rng.one_in(4) { Settings::default() } else { quick_sleep };
    let settings = settings.solver(bodies::random_solver(rng));
    match rng.below(12) {
        0 => settings.sleep(false),
        1 => settings.substeps(rng.pick(&[0, 1, 2, 7])),
        2 | 3 => settings.contact_margin(rng.pick(&[0.005, 0.1])),
        4 => settings.continuous(false).friction_mixing(Mixing::Min),
        5 => settings.dt(rng.pick(&[1.0 / 30.0, 1.0 / 240.0])),
        6 | 7 => settings.gravity([0.0, 0.0]),
        _ => settings,
    }
}
