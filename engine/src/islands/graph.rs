//! Adds constraints to the graph and removes them: their colours, and the islands that they join.

use crate::storage::{Bodies, OVERFLOW, UNCOLOURED};

/// Which of a body's two sets of colours a constraint takes its colour from.
#[derive(Clone, Copy)]
pub(crate) enum ConstraintKind {
    Contacts,
    Joints,
}

/// Colours a constraint and merges its islands, given the rows of its dynamic bodies. Returns the colour, which is
/// `wanted` if that is free.
///
/// Colours set the order of solving, so constraints with no colour yet must be added in key order.
#[inline]
pub(crate) fn add_constraint(bodies: &mut Bodies, kind: ConstraintKind, rows: [Option<u32>; 2], wanted: u8) -> u8 {
    let taken = rows.iter().flatten().fold(0, |taken, &row| taken | bodies.colours[row as usize][kind as usize]);
    let colour = match rows {
        _ if wanted != UNCOLOURED && taken & colour_bit(wanted) == 0 => wanted,
        _ if taken == u32::MAX => OVERFLOW,
        [Some(_), Some(_)] => taken.trailing_ones() as u8,
        // A constraint with a body of infinite mass takes the highest free colour. What is solved last is satisfied
        // best, which keeps bodies from being pushed through the ground.
        _ => OVERFLOW - 1 - taken.leading_ones() as u8,
    };
    rows.iter().flatten().for_each(|&row| bodies.colours[row as usize][kind as usize] |= colour_bit(colour));
    bodies.colours_changed.set();
    if let [Some(a), Some(b)] = rows
        && merge_islands(bodies, a, b)
    {
        bodies.islands_changed.set();
    }
    colour
}

/// Frees a constraint's colour on its dynamic bodies. Its island stays whole; see [`mark_for_split`].
#[inline]
pub(crate) fn remove_constraint(bodies: &mut Bodies, kind: ConstraintKind, rows: [Option<u32>; 2], colour: u8) {
    // A contact with a sleeping body has no colour, and no row on that side.
    if colour != UNCOLOURED {
        rows.iter().flatten().for_each(|&row| bodies.colours[row as usize][kind as usize] &= !colour_bit(colour));
        bodies.colours_changed.set();
    }
}

/// Notes that a body's island has lost a constraint or a body, and so may have come apart.
#[inline]
pub(crate) fn mark_for_split(bodies: &mut Bodies, row: u32) {
    let root = bodies.root(row) as usize;
    bodies.needs_split[root] = true;
}

/// A colour's bit in a body's set of colours. The overflow colour has none, since any number of constraints can have it.
#[inline(always)]
pub(crate) fn colour_bit(colour: u8) -> u32 {
    1u32.checked_shl(colour.into()).unwrap_or(0)
}

/// Joins two bodies' islands under the lower root. Returns false if they were one island already.
#[inline(always)]
pub(super) fn merge_islands(bodies: &mut Bodies, a: u32, b: u32) -> bool {
    let (a, b) = (bodies.root(a) as usize, bodies.root(b) as usize);
    let (root, other) = (a.min(b), a.max(b));
    bodies.parent[other] = root as u32;
    bodies.needs_split[root] |= bodies.needs_split[other];
    a != b
}
