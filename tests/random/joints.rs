//! Random joint definitions of every kind, and every call that edits a joint.

use std::hash::Hash;

use sweep2d::{BodyId, Joint, JointId, JointKind, Motor, Result, Rope, Spring};

use super::driver::{Driver, bits};
use super::rng::Rng;

/// How many calls [`Driver::edit_joint`] chooses from.
pub const VARIANTS: usize = 16;

fn random_joint(rng: &mut Rng, a: BodyId, b: BodyId) -> Joint {
    let mut joint = match rng.below(10) {
        0 => Joint::revolute(a, b),
        1 => Joint::prismatic(a, b, rng.vector(1.0)),
        2 => Joint::wheel(a, b, rng.vector(1.0)),
        3 => Joint::distance(a, b),
        4 => Joint::rope(a, b, rng.number(0.0, 8.0)),
        5 => Joint::weld(a, b),
        6 => Joint::drive(a, b, rng.number(0.0, 50.0), rng.number(0.0, 50.0)),
        7 => Joint::gear(a, b, rng.pick(&[-2.0, 0.5, 1.0])),
        8 => Joint::rack(a, b, rng.vector(1.0), rng.pick(&[-0.5, 1.0])),
        _ => Joint::pulley(a, b, rng.position(), rng.position(), rng.number(0.5, 2.0)),
    };
    (joint.anchor_a, joint.anchor_b) = (rng.vector(0.5), rng.vector(0.5));
    joint.collide = rng.one_in(3);
    joint.key = rng.maybe(2, |rng| rng.below(30) as u64);
    joint.break_force = rng.maybe(3, |rng| rng.number(0.0, 200.0));
    match rng.below(8) {
        0 => joint.limits(rng.number(0.0, 1.0), rng.number(0.9, 3.0)),
        1 => joint.motor(random_motor(rng)),
        2 if !matches!(joint.kind, JointKind::Pulley { .. }) => joint.spring(random_spring(rng)),
        _ => joint,
    }
}

fn random_motor(rng: &mut Rng) -> Motor {
    Motor::new(rng.pick(&[0.0, 0.0, 2.0, -1.0]), rng.number(0.0, 50.0))
}

fn random_spring(rng: &mut Rng) -> Spring {
    if rng.one_in(2) {
        return Spring::from_stiffness(rng.pick(&[0.0, 50.0, 1e6]), rng.number(0.0, 20.0));
    }
    Spring::new(rng.number(0.0, 10.0), rng.number(0.0, 2.0))
}

impl Driver {
    fn pick_joint(&mut self) -> Option<JointId> {
        let all: Vec<_> = self.world.joints().map(|joint| joint.id()).collect();
        (!all.is_empty()).then(|| self.rng.pick(&all))
    }

    pub fn edit_joint(&mut self, variant: usize) -> Result<()> {
        let Some(id) = self.pick_joint().filter(|_| variant > 4) else {
            let (a, b) = (if variant == 0 { self.ground } else { self.pick_body() }, self.pick_body());
            let id = self.world.insert_joint(random_joint(&mut self.rng, a, b))?;
            assert_eq!(self.world.find_joint(self.world.joint(id)?.key()), Some(id));
            return Ok(());
        };
        let mut joint = self.world.joint_mut(id)?;
        let rng = &mut self.rng;
        let old = joint.get().definition();
        let force = joint.get().force();
        bits([force.x, force.y, joint.get().torque(), joint.get().travel()]).hash(&mut self.results);
        match variant {
            5 => {
                let mut new = random_joint(rng, old.a, old.b);
                new.key = old.key;
                joint.replace(new)
            }
            6 => joint.replace(old.clone().collide(!old.collide)),
            7 if rng.one_in(2) => joint.set_limits(rng.maybe(2, |rng| [0.0, rng.number(-0.2, 3.0)])),
            7 => joint.set_spring(rng.maybe(2, random_spring)),
            8 if rng.one_in(2) => joint.set_motor(rng.maybe(2, random_motor)),
            8 => joint.set_motor_speed(rng.pick(&[0.0, 1.0])),
            9 => joint.set_drive(rng.vector(2.0), rng.pick(&[0.0, 1.0])),
            10 => joint.set_length(rng.number(-0.1, 5.0)),
            11 if rng.one_in(2) => joint.set_break_force(rng.maybe(2, |rng| rng.number(0.0, 200.0))),
            11 => joint.set_break_torque(rng.maybe(2, |rng| rng.number(0.0, 200.0))),
            12 => {
                let rope = self.world.insert_rope(Rope::new(old.a, old.b).links(rng.pick(&[1, 3])))?;
                let length = self.world.rope_length(&rope)? + rng.number(-0.6, 0.6);
                // The rope is in the world by now, so the call as a whole has not failed.
                self.world.set_rope_length(&rope, length).is_ok().hash(&mut self.results);
                Ok(())
            }
            _ => self.world.remove_joint(id),
        }
    }
}
