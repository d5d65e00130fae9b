//! Random body definitions, and every call that edits a body.

use std::hash::Hash;

use sweep2d::{Body, BodyKind, Character, Result, Solver};

use super::driver::Driver;
use super::rng::Rng;
use super::shapes::random_shape;

/// How many calls [`Driver::edit_body`] chooses from.
pub const VARIANTS: usize = 31;

fn random_body(rng: &mut Rng) -> Body {
    let pose = rng.pose();
    let shape_count = rng.pick(&[0, 1, 1, 1, 1, 1, 2, 3]);
    let mut body = Body::new(random_kind(rng))
        .at(pose.position)
        .angle(pose.angle)
        .shapes((0..shape_count).map(|_| random_shape(rng)));
    body.key = rng.maybe(2, |rng| rng.below(60) as u64);
    body.asleep = rng.one_in(4);
    body.enabled = !rng.one_in(20);
    body.frozen = rng.one_in(20);
    body.solver = rng.maybe(4, random_solver);
    match rng.below(12) {
        0 | 1 => body.velocity(rng.vector(3.0)).spin(rng.number(-3.0, 3.0)),
        2 => body.velocity(rng.vector(100.0)).bullet(rng.one_in(2)),
        3 => body.lock_rotation(true).can_sleep(rng.one_in(2)),
        4 => body.mass(rng.number(0.1, 10.0)).center_of_mass(rng.vector(0.3)),
        5 => body.gravity(rng.vector(10.0)),
        6 => body.lock_x(rng.one_in(2)).lock_y(rng.one_in(2)),
        _ => body,
    }
}

fn random_kind(rng: &mut Rng) -> BodyKind {
    [BodyKind::Static, BodyKind::Kinematic].get(rng.below(7)).copied().unwrap_or(BodyKind::Dynamic)
}

pub fn random_solver(rng: &mut Rng) -> Solver {
    rng.pick(&[Solver::Auto, Solver::Fast, Solver::Exact])
}

impl Driver {
    pub fn insert_or_remove(&mut self) -> Result<()> {
        if self.world.body_count() > self.max_bodies || self.rng.one_in(3) {
            self.removed = self.pick_body();
            return self.world.remove(self.removed);
        }
        let body = random_body(&mut self.rng);
        let id = match self.rng.maybe(6, Rng::any_key) {
            Some(key) => self.world.reinsert(key, body)?,
            None => self.world.insert(body)?,
        };
        let body = self.world.body(id)?;
        assert_eq!(self.world.find_body(body.key()), Some(id));
        self.tracker.asleep.extend(body.is_asleep().then_some(id));
        Ok(())
    }

    pub fn edit_body(&mut self, variant: usize) -> Result<()> {
        let id = self.pick_body();
        let mut body = self.world.body_mut(id)?;
        let rng = &mut self.rng;
        match variant {
            0 | 1 => body.set_pose(rng.pose()),
            2 => body.set_position(body.get().position() + rng.vector(0.03)),
            3 => body.set_angle(rng.number(-1.0, 1.0).into()),
            4 => body.set_target(rng.pose()),
            5 => body.set_velocity(rng.vector(5.0)),
            6 => body.set_velocity([0.0, 0.0]).and(body.set_spin(0.0)),
            7 => body.set_spin(rng.number(-300.0, 300.0)),
            8 => body.apply_force_at(rng.vector(20.0), rng.position()),
            9 => body.apply_force(rng.vector(20.0)).and_then(|()| body.apply_torque(rng.pick(&[0.0, 5.0]))),
            10 => body.apply_impulse_at(rng.vector(1.0), rng.position()),
            11 if rng.one_in(2) => body.apply_impulse(rng.vector(2.0)),
            11 => body.apply_angular_impulse(rng.number(-1.0, 1.0)),
            12 => body.wake().and(body.set_user_data(7)),
            13 => body.drop_through(),
            14 | 15 => body.set_kind(random_kind(rng)),
            16 => body.set_enabled(!rng.one_in(3)),
            17 => body.set_frozen(rng.one_in(3)),
            18 => body.set_lock_rotation(rng.one_in(2)).and(body.set_bullet(rng.one_in(2))),
            19 => body.set_can_sleep(!rng.one_in(4)).and(body.set_gravity_scale(rng.pick(&[0.0, 1.0, 2.0]))),
            20 => body.set_linear_damping(rng.pick(&[0.0, 9.0])).and(body.set_angular_damping(rng.pick(&[0.0, 9.0]))),
            21 => body.set_mass(rng.maybe(2, |rng| rng.number(-0.1, 9.0))),
            22 if rng.one_in(2) => body.set_inertia(rng.maybe(2, |rng| rng.number(0.1, 9.0))),
            22 => body.set_center_of_mass(rng.maybe(2, |rng| rng.vector(0.5))),
            23 => self.world.grab(id, rng.position()),
            24 => self.world.drag(id, rng.position()),
            25 if rng.one_in(2) => self.world.set_grab_force(id, rng.maybe(2, |rng| rng.number(0.0, 99.0))),
            25 => {
                self.world.release(id).hash(&mut self.results);
                Ok(())
            }
            26 | 27 => body.set_solver(rng.maybe(2, random_solver)),
            28 => body.set_gravity(rng.maybe(2, |rng| rng.vector(10.0))),
            29 => body.set_lock_x(rng.one_in(3)).and(body.set_lock_y(rng.one_in(3))),
            _ => self.world.move_character(id, &Character::new([0.0, 1.0]), rng.vector(0.3)).map(drop),
        }
    }
}
