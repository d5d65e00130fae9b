//! Makes one random call at a time.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use sweep2d::{
    Body, BodyId, Character, Checkpoint, Clock, ContactEdit, Explosion, Hooks, Joint, JointId, QueryFilter, QueryHit,
    Ray, Result, Shape, ShapeId, ShapeTag, Simd, World,
};

use super::copies;
use super::dice::Dice;
use super::ledger::Ledger;

#[derive(Clone, Copy, PartialEq)]
pub enum Size {
    Small,
    /// Enough for threads, strips, a shared island and overflow colours.
    Large,
}

pub struct Game {
    pub world: World,
    dice: Dice,
    clock: Clock,
    ledger: Ledger,
    saved: (Checkpoint, Ledger, u64),
    /// The ground, which lasts, and the last body that was removed.
    ground: BodyId,
    gone: BodyId,
    most_bodies: usize,
    /// Of every answer so far, by keys and not by handles.
    answers: DefaultHasher,
}

/// Lets some pairs pass for a while, and makes others slippery or bouncy.
struct Whims<'a> {
    phase: u64,
    asked: &'a mut DefaultHasher,
}

impl Hooks for Whims<'_> {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        (name(a), name(b)).hash(self.asked);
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

fn name(tag: ShapeTag) -> (u64, u32) {
    (tag.key, tag.number)
}

/// Adding zero turns -0 into 0.
fn bits<const N: usize>(numbers: [f32; N]) -> [u32; N] {
    numbers.map(|number| (number + 0.0).to_bits())
}

impl Game {
    /// `clutter` bodies come and go first, which changes slots and handles and must change nothing else.
    pub fn new(seed: u64, size: Size, simd: Simd, clutter: usize) -> Self {
        let (mut world, mut dice) = (World::new(), Dice::new(seed, if size == Size::Small { 5.0 } else { 54.0 }));
        world.set_simd(simd);
        let keyed = |key| Body::dynamic().key(key).shape(Shape::circle(1.0));
        let litter: Vec<_> = (0..=clutter as u64).map(|key| world.insert(keyed(key)).unwrap()).collect();
        litter.iter().for_each(|&body| world.remove(body).unwrap());
        world.keep_hashes(4);
        world.step();
        world.set_settings(dice.settings()).ok();

        let floor = Shape::rectangle(400.0, 1.0).offset([0.0, -0.5]);
        let ground = world.insert(Body::fixed().shape(floor)).unwrap();
        if size == Size::Large {
            for (row, column) in (0..6).flat_map(|row| (0..180).map(move |column| (row, column))) {
                let at = [f64::from(column - 90) * 0.6 + f64::from(row % 2) * 0.3, 0.25 + f64::from(row) * 0.5];
                world.insert(Body::dynamic().at(at).shape(Shape::rectangle(0.55, 0.5).events(row == 1))).unwrap();
            }
            let plank = world.insert(Body::dynamic().at([0.0, 3.1]).shape(Shape::rectangle(30.0, 0.2))).unwrap();
            for x in (-20..20).map(|index| index as f32 * 0.7) {
                let bead = world.insert(Body::dynamic().at([x.into(), 3.4]).shape(Shape::circle(0.2))).unwrap();
                world.insert_joint(Joint::revolute(plank, bead).anchors([x, 0.3], [0.0, 0.0])).unwrap();
            }
        }
        let (saved, most_bodies) = ((world.checkpoint(), Ledger::default(), world.hash()), world.body_count() + 20);
        let (clock, ledger, answers) = Default::default();
        Self { world, dice, clock, ledger, saved, ground, gone: litter[0], most_bodies, answers }
    }

    /// The world's hash, and one of all answers and events.
    pub fn digest(&self) -> [u64; 2] {
        [self.world.hash(), self.answers.finish()]
    }

    /// Makes a call, and returns what kind it was.
    pub fn call(&mut self) -> String {
        let (roll, detail, before) = (self.dice.below(100), self.dice.below(1000), self.world.hash());
        let (kind, detail, outcome) = match roll {
            0..24 => ("step", detail % 10, self.step(detail % 10)),
            24 => ("file or picture", detail % 5, self.copy(detail % 5)),
            25..38 => ("insert or remove", 0, self.insert_or_remove()),
            38..63 => ("body", detail % 27, self.edit_body(detail % 27)),
            63..74 => ("shape", detail % 17, self.edit_shape(detail % 17)),
            74..85 => ("joint", detail % 13, self.edit_joint(detail % 13)),
            85..96 => ("query", detail % 8, self.query(detail % 8)),
            _ => ("world", detail % 8, self.edit_world(detail % 8)),
        };
        outcome.is_ok().hash(&mut self.answers);
        assert!(outcome.is_ok() || self.world.hash() == before, "{kind} {detail} changed the world with {outcome:?}");
        format!("{kind} {detail}")
    }

    /// Empties the world, which must end all that has begun.
    pub fn finish(&mut self) {
        let bodies: Vec<_> = self.world.bodies().map(|body| body.id()).collect();
        bodies.into_iter().for_each(|body| self.world.remove(body).unwrap());
        self.step(0).unwrap();
        assert!(self.ledger.is_settled() && self.world.hash() == 0);
        assert_eq!(self.world.validate(), Ok(()));
    }

    /// Any body but the ground, or now and then a stale handle.
    fn body(&mut self) -> BodyId {
        let all: Vec<_> = self.world.bodies().map(|body| body.id()).filter(|&id| id != self.ground).collect();
        if all.is_empty() || self.dice.one_in(40) { self.gone } else { self.dice.pick(&all) }
    }

    fn shape(&mut self, body: BodyId) -> Result<Option<ShapeId>> {
        let all: Vec<_> = self.world.body(body)?.shapes().collect();
        Ok((!all.is_empty()).then(|| self.dice.pick(&all)))
    }

    fn joint(&mut self) -> Option<JointId> {
        let all: Vec<_> = self.world.joints().map(|joint| joint.id()).collect();
        (!all.is_empty()).then(|| self.dice.pick(&all))
    }

    fn step(&mut self, which: usize) -> Result<()> {
        for _ in 0..if which == 7 { 10 } else { 1 } {
            let part = Duration::from_secs_f64(self.world.settings().dt * self.dice.pick(&[0.01, 0.3, 0.9]));
            let long = Duration::from_secs_f64(self.world.settings().dt * self.dice.pick(&[1.5, 3.0]));
            let hooks = &mut Whims { phase: self.world.step_count() / 16, asked: &mut self.answers };
            match which {
                0 => self.world.step(),
                1 => self.world.step_by(part)?,
                2 => self.world.step_by_with(part, hooks)?,
                8 => self.world.step_by_with(long, hooks)?,
                9 => {
                    let frame = self.clock.advance_with(&mut self.world, long, |_| (), |world| self.ledger.read(world));
                    assert_eq!(frame.steps as usize, self.clock.events().len());
                    assert!(self.clock.moved(&self.world).all(|(_, pose)| pose.position.x.is_finite()));
                }
                _ => self.world.step_with(hooks),
            }
            match which {
                8 => self.ledger.read_in_any_order(&self.world),
                9 => {}
                _ => self.ledger.read(&self.world),
            }
            let (events, answers) = (self.world.events(), &mut self.answers);
            for pairs in [events.contact_begins(), events.contact_ends(), events.sensor_begins(), events.sensor_ends()]
            {
                pairs.iter().map(|pair| (name(pair.a), name(pair.b))).collect::<Vec<_>>().hash(answers);
            }
            events
                .hits()
                .iter()
                .for_each(|hit| (name(hit.a), name(hit.b), bits([hit.speed, hit.impulse])).hash(answers));
            events.slept().iter().chain(events.woke()).for_each(|body| body.key.hash(answers));
            events.broken_joints().iter().for_each(|joint| (joint.key, bits([joint.force])).hash(answers));
            self.world.warnings().iter().for_each(|warning| warning.body().map(|body| body.key).hash(answers));
            let stats = self.world.stats();
            (stats.awake_bodies, stats.contacts, stats.joints, stats.islands).hash(answers);
        }
        Ok(())
    }

    /// None of these may change the world. A clone stops recording, so the twins differ in whether they are.
    fn copy(&mut self, which: usize) -> Result<()> {
        let world = &mut self.world;
        match which {
            0 => copies::reload(world),
            1 | 2 => copies::toggle_recording(world),
            3 => copies::draw(world),
            _ => {
                let step = world.step_count().saturating_sub(self.dice.below(6) as u64);
                (world.hash_at(step), world.check_hash(step, world.hash())).hash(&mut self.answers);
                copies::redefine(world);
            }
        }
        Ok(())
    }

    fn insert_or_remove(&mut self) -> Result<()> {
        if self.world.body_count() > self.most_bodies || self.dice.one_in(3) {
            self.gone = self.body();
            return self.world.remove(self.gone);
        }
        let id = self.world.insert(self.dice.body())?;
        let body = self.world.body(id)?;
        assert_eq!(self.world.find_body(body.key()), Some(id));
        self.ledger.asleep.extend(body.is_asleep().then_some(id));
        Ok(())
    }

    fn edit_body(&mut self, which: usize) -> Result<()> {
        let id = self.body();
        let (mut body, dice) = (self.world.body_mut(id)?, &mut self.dice);
        match which {
            0 | 1 => body.set_pose(dice.pose()),
            2 => body.set_position(body.get().position() + dice.vector(0.03)),
            3 => body.set_angle(dice.number(-1.0, 1.0).into()),
            4 => body.set_target(dice.pose()),
            5 => body.set_velocity(dice.vector(5.0)),
            6 => body.set_velocity([0.0, 0.0]).and(body.set_spin(0.0)),
            7 => body.set_spin(dice.number(-300.0, 300.0)),
            8 => body.apply_force_at(dice.vector(20.0), dice.place()),
            9 => body.apply_force(dice.vector(20.0)).and_then(|()| body.apply_torque(dice.pick(&[0.0, 5.0]))),
            10 => body.apply_impulse_at(dice.vector(1.0), dice.place()),
            11 if dice.one_in(2) => body.apply_impulse(dice.vector(2.0)),
            11 => body.apply_angular_impulse(dice.number(-1.0, 1.0)),
            12 => body.wake().and(body.set_user_data(7)),
            13 => body.drop_through(),
            14 | 15 => body.set_kind(dice.kind()),
            16 => body.set_enabled(!dice.one_in(3)),
            17 => body.set_frozen(dice.one_in(3)),
            18 => body.set_lock_rotation(dice.one_in(2)).and(body.set_bullet(dice.one_in(2))),
            19 => body.set_can_sleep(!dice.one_in(4)).and(body.set_gravity_scale(dice.pick(&[0.0, 1.0, 2.0]))),
            20 => body.set_linear_damping(dice.pick(&[0.0, 9.0])).and(body.set_angular_damping(dice.pick(&[0.0, 9.0]))),
            21 => body.set_mass(dice.maybe(2, |dice| dice.number(-0.1, 9.0))),
            22 if dice.one_in(2) => body.set_inertia(dice.maybe(2, |dice| dice.number(0.1, 9.0))),
            22 => body.set_center_of_mass(dice.maybe(2, |dice| dice.vector(0.5))),
            23 => self.world.grab(id, dice.place()),
            24 => self.world.drag(id, dice.place()),
            25 if dice.one_in(2) => self.world.set_grab_force(id, dice.maybe(2, |dice| dice.number(0.0, 99.0))),
            25 => {
                self.world.release(id).hash(&mut self.answers);
                Ok(())
            }
            _ => self.world.move_character(id, &Character::new([0.0, 1.0]), dice.vector(0.3)).map(drop),
        }
    }

    fn edit_shape(&mut self, which: usize) -> Result<()> {
        let body = self.body();
        let Some(id) = self.shape(body)?.filter(|_| which > 1) else {
            return self.world.insert_shape(body, self.dice.shape()).map(drop);
        };
        let (mut shape, dice) = (self.world.shape_mut(id)?, &mut self.dice);
        match which {
            2 | 3 => shape.replace(dice.shape()),
            4 => shape.scale(dice.number(0.6, 1.4)),
            5 => shape.mirror(),
            6 => shape.set_geometry(dice.geometry()),
            7 => shape.set_density(dice.number(-0.2, 3.0)),
            8 => shape.set_friction(dice.pick(&[0.0, 1.0])).and(shape.set_restitution(dice.pick(&[0.0, 0.5]))),
            9 => shape.set_surface_speed(dice.pick(&[0.0, 1.0])).and(shape.set_user_data(3)),
            10 => shape.set_filter(dice.filter()),
            11 => shape.set_enabled(!dice.one_in(3)),
            12 => shape.set_sensor(dice.one_in(3)),
            13 => shape.set_events(dice.one_in(2)).and(shape.set_hooks(dice.one_in(4))),
            14 if dice.one_in(2) => shape.set_one_way(dice.maybe(2, |dice| dice.vector(1.0))),
            14 => shape.set_rolling_resistance(dice.number(-0.01, 0.3)),
            _ => self.world.remove_shape(id),
        }
    }

    fn edit_joint(&mut self, which: usize) -> Result<()> {
        let Some(id) = self.joint().filter(|_| which > 4) else {
            let (a, b) = (if which == 0 { self.ground } else { self.body() }, self.body());
            let id = self.world.insert_joint(self.dice.joint(a, b))?;
            assert_eq!(self.world.find_joint(self.world.joint(id)?.key()), Some(id));
            return Ok(());
        };
        let (mut joint, dice) = (self.world.joint_mut(id)?, &mut self.dice);
        let (old, force) = (joint.get().definition(), joint.get().force());
        bits([force.x, force.y, joint.get().torque(), joint.get().travel()]).hash(&mut self.answers);
        match which {
            5 => {
                let mut new = dice.joint(old.a, old.b);
                new.key = old.key;
                joint.replace(new)
            }
            6 => joint.replace(old.clone().collide(!old.collide)),
            7 if dice.one_in(2) => joint.set_limits(dice.maybe(2, |dice| [0.0, dice.number(-0.2, 3.0)])),
            7 => joint.set_spring(dice.maybe(2, Dice::spring)),
            8 if dice.one_in(2) => joint.set_motor(dice.maybe(2, Dice::motor)),
            8 => joint.set_motor_speed(dice.pick(&[0.0, 1.0])),
            9 => joint.set_drive(dice.vector(2.0), dice.pick(&[0.0, 1.0])),
            _ => self.world.remove_joint(id),
        }
    }

    fn query(&mut self, which: usize) -> Result<()> {
        let id = self.body();
        let shape = self.shape(id)?;
        let (world, dice, filter) = (&self.world, &mut self.dice, QueryFilter::new());
        let mut found = |hit: QueryHit| {
            bits([hit.distance]).hash(&mut self.answers);
            hit.target
        };
        let tags: Vec<ShapeTag> = match which {
            0 => {
                let ray = Ray::new(dice.place(), dice.place());
                let all = world.cast_ray_all(ray)?;
                assert_eq!((world.cast_ray(ray)?, world.cast_ray_any(ray)?), (all.first().copied(), !all.is_empty()));
                all.into_iter().map(found).collect()
            }
            1 => Vec::from_iter(world.cast_shape(&dice.shape(), dice.pose(), dice.vector(5.0), filter)?.map(found)),
            2 => world.overlap_point(dice.place(), filter)?,
            3 => world.overlap_box(dice.place(), dice.place(), filter)?,
            4 => world.overlap_shape(&dice.shape(), dice.pose(), filter)?,
            5 => Vec::from_iter(world.closest_point(dice.place(), dice.number(0.0, 4.0), filter)?.map(&mut found)),
            6 => shape.map_or(Ok(Vec::new()), |shape| world.sensor_overlaps(shape))?,
            _ => world.body(id)?.contacts().map(|contact| contact.other).collect(),
        };
        for tag in tags {
            assert_eq!(world.shape(tag.shape).map(|shape| shape.body()), Ok(tag.body));
            name(tag).hash(&mut self.answers);
        }
        assert_eq!(world.poses().count(), world.body_count());
        assert!(world.moved().all(|now| world.body(now.tag.body).is_ok_and(|body| body.pose() == now.pose)));
        Ok(())
    }

    fn edit_world(&mut self, which: usize) -> Result<()> {
        let (world, dice) = (&mut self.world, &mut self.dice);
        match which {
            0 => world.set_settings(dice.settings())?,
            1 => world.set_gravity([dice.number(-0.5, 0.5), dice.pick(&[0.0, -10.0, -10.0])])?,
            2 | 3 => {
                drop(world.explode(Explosion::new(dice.place(), dice.number(0.0, 3.0), dice.number(-1.0, 3.0)))?)
            }
            4 | 5 => self.saved = (world.checkpoint(), self.ledger.clone(), world.hash()),
            6 => {
                world.save_into(&mut self.saved.0);
                (self.saved.1, self.saved.2) = (self.ledger.clone(), world.hash());
            }
            _ => {
                world.restore(&self.saved.0);
                self.ledger = self.saved.1.clone();
                assert_eq!(world.hash(), self.saved.2);
            }
        }
        Ok(())
    }
}
