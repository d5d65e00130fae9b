//! The constraint graph: which bodies form islands, and which constraints can be solved at the same time.
//!
//! Islands are a disjoint-set forest over the awake bodies. A new link merges two at once. A lost link only puts its
//! island in doubt, and an island in doubt is split after a while, or before it sleeps.
//!
//! Constraints of one colour share no body that yields. Contacts and joints are coloured apart.

mod batches;
mod forest;
mod plan;
mod sleep;

pub(crate) use batches::Batches;
pub(crate) use plan::{Group, Plan};
pub(crate) use sleep::SleepPass;

use crate::storage::{Bodies, OVERFLOW, UNCOLOURED};

/// Which of a body's two sets of colours a constraint draws on.
#[derive(Clone, Copy)]
pub(crate) enum ConstraintKind {
    Contacts,
    Joints,
}

/// Puts a constraint in the graph, given the rows of the bodies that it moves. It keeps the colour `wanted` if that is
/// free. Returns its colour. New constraints must come in key order.
#[inline]
pub(crate) fn link(bodies: &mut Bodies, palette: ConstraintKind, rows: [Option<u32>; 2], wanted: u8) -> u8 {
    let taken = rows.iter().flatten().fold(0, |taken, &row| taken | bodies.colours[row as usize][palette as usize]);
    let colour = match rows {
        _ if wanted != UNCOLOURED && taken & bit(wanted) == 0 => wanted,
        _ if taken == u32::MAX => OVERFLOW,
        [Some(_), Some(_)] => taken.trailing_ones() as u8,
        // What is solved last is met best, and that should be the ground.
        _ => OVERFLOW - 1 - taken.leading_ones() as u8,
    };
    rows.iter().flatten().for_each(|&row| bodies.colours[row as usize][palette as usize] |= bit(colour));
    if let [Some(a), Some(b)] = rows {
        merge(bodies, a, b);
    }
    colour
}

/// Frees a constraint's colour on the bodies that it moves.
#[inline]
pub(crate) fn release(bodies: &mut Bodies, palette: ConstraintKind, rows: [Option<u32>; 2], colour: u8) {
    // A contact with a sleeper has no colour, and no row on that side.
    if colour != UNCOLOURED {
        rows.iter().flatten().for_each(|&row| bodies.colours[row as usize][palette as usize] &= !bit(colour));
    }
}

/// Notes that a body's island has lost a link.
#[inline]
pub(crate) fn doubt(bodies: &mut Bodies, row: u32) {
    let root = bodies.root(row) as usize;
    bodies.needs_split[root] = true;
}

#[inline(always)]
fn bit(colour: u8) -> u32 {
    1u32.checked_shl(colour.into()).unwrap_or(0)
}

#[inline(always)]
fn merge(bodies: &mut Bodies, a: u32, b: u32) {
    let (a, b) = (bodies.root(a) as usize, bodies.root(b) as usize);
    let (root, other) = (a.min(b), a.max(b));
    bodies.parent[other] = root as u32;
    bodies.needs_split[root] |= bodies.needs_split[other];
}
