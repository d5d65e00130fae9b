//! Carving, slicing and shattering.

use std::hash::Hash;

use sweep2d::{Cutter, Result, Shape};

use super::driver::{Driver, bits};
use super::shapes::random_shape;

/// How many calls [`Driver::cut`] chooses from.
pub const VARIANTS: usize = 6;

impl Driver {
    pub fn cut(&mut self, variant: usize) -> Result<()> {
        let body = if variant < 2 { self.ground } else { self.pick_body() };
        let (world, rng) = (&mut self.world, &mut self.rng);
        let near = world.body(body)?.position() + rng.vector(0.5);
        self.tracker.cut.extend(world.body(body)?.shapes());
        let pieces = match variant {
            0 | 1 => {
                let crater = Cutter::new(Shape::circle(rng.number(0.1, 0.4)), [rng.position().x, 0.0]);
                world.carve(body, crater.detach(variant == 1))?.pieces
            }
            2 | 3 => {
                let cutter = Cutter::new(random_shape(rng), near).angle(rng.number(-4.0, 4.0).into());
                let carved = world.carve(body, cutter.detach(rng.one_in(2)))?;
                (bits([carved.area]), carved.destroyed).hash(&mut self.results);
                carved.pieces
            }
            4 => world.slice(body, near, near + rng.vector(2.0))?.pieces,
            _ => world.shatter(body, near, rng.pick(&[0, 1, 2, 5]))?.pieces,
        };
        pieces.into_iter().try_for_each(|piece| world.body(piece).map(|piece| piece.key().hash(&mut self.results)))
    }
}
