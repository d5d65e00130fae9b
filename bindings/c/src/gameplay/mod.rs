//! Characters, the clock, cuts, explosions, grabs and ropes.

mod character;
mod clock;
mod cutting;
mod explosion;
mod grab;
mod rope;

use crate::values::sw2_body;

/// What the last move, cut and explosion in a world returned, which the caller reads in place.
#[derive(Default)]
pub struct Reports {
    movement: character::MovementReport,
    cut: cutting::CutLists,
    blown: Vec<sw2_body>,
}
