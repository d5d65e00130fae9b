//! The actions that break a body, and the bodies that come of them.

use std::collections::{BTreeMap, BTreeSet};

use sweep2d::limits::{MAX_KEY, MIN_PIECE_KEY};
use sweep2d::{self as engine, BodyId, BodyRef, Cutter, Position, World};

use super::handles::Handles;

#[derive(Clone)]
pub(super) enum Cut {
    Carve(Cutter),
    Slice([Position; 2]),
    Shatter(Position, u32),
}

/// What cuts have done to a run's list of bodies.
#[derive(Clone, Default)]
pub(super) struct Cuts {
    /// The bodies that cuts have made, by key.
    pieces: BTreeMap<u64, BodyId>,
    /// The scene's bodies that have been carved, by their indices in the order of creation.
    pub carved: BTreeSet<usize>,
}

impl Cuts {
    /// Lists the pieces in a saved world, which has its other bodies in `named`.
    pub fn find_pieces(&mut self, world: &World, named: &Handles<BodyId>) {
        let pieces = world.bodies().filter(|body| (MIN_PIECE_KEY..=MAX_KEY).contains(&body.key()));
        self.pieces = pieces.filter(|body| named.index_of(body.id()).is_none()).map(|b| (b.key(), b.id())).collect();
    }

    /// The pieces that are in the world, in key order.
    pub fn pieces<'a>(&'a self, world: &'a World) -> impl Iterator<Item = BodyRef<'a>> {
        self.pieces.values().filter_map(|&id| world.body(id).ok())
    }

    /// Cuts the body with this handle and this index in the order of creation.
    pub fn apply(&mut self, world: &mut World, (id, index): (BodyId, usize), cut: Cut) -> engine::Result<()> {
        let report = match cut {
            Cut::Carve(cutter) => {
                self.carved.insert(index);
                world.carve(id, cutter)?
            }
            Cut::Slice([from, to]) => world.slice(id, from, to)?,
            Cut::Shatter(point, pieces) => world.shatter(id, point, pieces)?,
        };
        for piece in report.pieces {
            self.pieces.insert(world.body(piece)?.key(), piece);
        }
        Ok(())
    }
}
