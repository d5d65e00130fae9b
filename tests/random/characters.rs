//! Characters that walk among whatever the other calls have made, and report what they touch.

use std::hash::Hash;

use sweep2d::{BodyKind, Character, Result};

use super::driver::{Driver, bits, identity};

/// How many calls [`Driver::move_characters`] chooses from.
pub const VARIANTS: usize = 4;

impl Driver {
    /// Moves up to three kinematic bodies in each of a few steps. Their last moves are left for a later call to take.
    pub fn move_characters(&mut self, variant: usize) -> Result<()> {
        let kinematic = self.world.bodies().filter(|body| body.kind() == BodyKind::Kinematic);
        let bodies: Vec<_> = kinematic.map(|body| body.id()).take(3).collect();
        let character = if self.rng.one_in(3) { Character::top_down() } else { Character::new([0.0, 1.0]) };
        let character = character.events(!self.rng.one_in(5));
        let mut touched = Vec::new();
        for round in 0..=variant {
            if round > 0 {
                let kind_of_step = self.rng.pick(&[0, 0, 3, 8]);
                self.step(kind_of_step)?;
            }
            for &body in &bodies {
                let desired = self.rng.vector(1.0);
                let moved = match self.rng.below(4) {
                    0 => self.world.extend_character_move_into(body, &character, desired, &mut touched),
                    _ => self.world.move_character_into(body, &character, desired, &mut touched),
                };
                moved.is_ok().hash(&mut self.results);
                touched.drain(..).for_each(|hit| (identity(hit.target), bits([hit.distance])).hash(&mut self.results));
                if self.rng.one_in(3) {
                    self.world.extend_character_move(body, &character, self.rng.vector(0.3)).ok();
                }
            }
        }
        Ok(())
    }
}
