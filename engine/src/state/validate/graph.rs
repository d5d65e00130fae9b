//! Colours and islands.

use super::fault::{Checked, ensure};
use crate::islands::{ConstraintKind, colour_bit};
use crate::state::data::State;
use crate::storage::{Bodies, ContactFlags, NONE, OVERFLOW, UNCOLOURED};

/// The palette, colour and yielding rows of each constraint in the graph.
fn constraints(state: &State) -> impl Iterator<Item = (ConstraintKind, u8, [Option<u32>; 2])> {
    let contacts = state
        .awake
        .contacts
        .header
        .iter()
        .map(|header| (ConstraintKind::Contacts, header.colour, header.dynamic_bodies()));
    let joints =
        state.awake.joints.header.iter().map(|header| (ConstraintKind::Joints, header.colour, header.dynamic_bodies()));
    contacts.chain(joints).filter(|constraint| constraint.1 != UNCOLOURED)
}

/// Each row's root, unless the parents form a loop.
fn roots(bodies: &Bodies) -> Option<Vec<u32>> {
    let mut roots = bodies.parent.clone();
    for _ in 0..=bodies.len().max(1).ilog2() {
        (0..roots.len()).for_each(|row| roots[row] = roots[roots[row] as usize]);
    }
    roots.iter().all(|&root| bodies.parent[root as usize] == root).then_some(roots)
}

pub(super) fn check(state: &State) -> Checked {
    let bodies = &state.awake.bodies;
    let (roots, mut colours) = (roots(bodies).unwrap_or_default(), vec![[0u32; 2]; bodies.len()]);
    ensure!(roots.len() == bodies.len(), "the forest of islands has a loop");
    for (palette, colour, rows) in constraints(state) {
        ensure!(colour <= OVERFLOW && !rows.contains(&Some(NONE)), "a constraint of colour {colour} moves {rows:?}");
        let bit = colour_bit(colour);
        for row in rows.into_iter().flatten().map(|row| row as usize) {
            let taken = &mut colours[row][palette as usize];
            ensure!(*taken & bit == 0, "body {} has two constraints of colour {colour}", bodies.key[row]);
            *taken |= bit;
        }
        if let [Some(a), Some(b)] = rows.map(|row| row.map(|row| row as usize)) {
            ensure!(roots[a] == roots[b], "bodies {} and {} are linked across islands", bodies.key[a], bodies.key[b]);
        }
    }
    for row in bodies.live_rows() {
        let (noted, used) = (bodies.colours[row], colours[row]);
        ensure!(noted == used, "body {} notes colours {noted:x?}, and uses {used:x?}", bodies.key[row]);
    }
    Ok(())
}

/// What holds once a step has linked its contacts.
pub(crate) fn check_settled(state: &State) -> Checked {
    for header in &state.awake.contacts.header {
        let linked = header.colour != UNCOLOURED && !header.flags.contains(ContactFlags::SLEEPING_SIDE);
        let names = || state.names(state.shapes_named(header.proxies));
        ensure!(linked || header.flags.contains(ContactFlags::DISABLED), "contact {:?} is not in the graph", names());
    }
    let bodies = &state.awake.bodies;
    let mut pieces = bodies.clone();
    pieces.parent = (0..bodies.len() as u32).collect();
    for (.., rows) in constraints(state) {
        if let [Some(a), Some(b)] = rows.map(|row| row.map(|row| pieces.root(row))) {
            pieces.parent[a.max(b) as usize] = a.min(b);
        }
    }
    let (roots, mut piece_of_island) = (roots(bodies).unwrap_or_default(), vec![None; bodies.len()]);
    for row in bodies.live_rows().filter(|&row| !bodies.needs_split[roots[row] as usize]) {
        let piece = pieces.root(row as u32);
        let whole = *piece_of_island[roots[row] as usize].get_or_insert(piece) == piece;
        ensure!(whole, "the island of body {} has come apart, and is not in doubt", bodies.key[row]);
    }
    Ok(())
}
