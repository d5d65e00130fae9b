//! Colours and islands agree with the constraints.

use super::fault::{Checked, ensure};
use crate::islands::{ConstraintKind, colour_bit};
use crate::state::data::State;
use crate::storage::{Bodies, ContactFlags, NONE, OVERFLOW, UNCOLOURED};

/// The kind, colour and dynamic bodies' rows of each constraint in the graph.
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

/// Whether following parents from any row leads to a root, and not round a loop. Each round of pointer jumping doubles
/// the distance covered.
fn is_forest(bodies: &Bodies) -> bool {
    let mut roots = bodies.parent.clone();
    for _ in 0..=bodies.len().max(1).ilog2() {
        (0..roots.len()).for_each(|row| roots[row] = roots[roots[row] as usize]);
    }
    roots.iter().all(|&root| bodies.parent[root as usize] == root)
}

pub(super) fn check(state: &State) -> Checked {
    let bodies = &state.awake.bodies;
    ensure!(is_forest(bodies), "the forest of islands has a loop");
    let (roots, mut colours) = (bodies.roots(), vec![[0u32; 2]; bodies.len()]);
    for (kind, colour, rows) in constraints(state) {
        ensure!(colour <= OVERFLOW && !rows.contains(&Some(NONE)), "a constraint of colour {colour} moves {rows:?}");
        let bit = colour_bit(colour);
        for row in rows.into_iter().flatten().map(|row| row as usize) {
            let taken = &mut colours[row][kind as usize];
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

/// Checks what holds once a step has put its contacts in the graph: each enabled contact is in it, and an island that is
/// not marked for a split is connected.
pub(crate) fn check_settled(state: &State) -> Checked {
    for header in &state.awake.contacts.header {
        let linked = header.colour != UNCOLOURED && !header.flags.contains(ContactFlags::SLEEPING_SIDE);
        let names = || state.shape_keys(state.sorted_shapes(header.proxies));
        ensure!(linked || header.flags.contains(ContactFlags::DISABLED), "contact {:?} is not in the graph", names());
    }
    let bodies = &state.awake.bodies;
    let mut components = bodies.clone();
    components.parent = (0..bodies.len() as u32).collect();
    for (.., rows) in constraints(state) {
        if let [Some(a), Some(b)] = rows.map(|row| row.map(|row| components.root(row))) {
            components.parent[a.max(b) as usize] = a.min(b);
        }
    }
    let (roots, mut component_of_island) = (bodies.roots(), vec![None; bodies.len()]);
    for row in bodies.live_rows().filter(|&row| !bodies.needs_split[roots[row] as usize]) {
        let component = components.root(row as u32);
        let whole = *component_of_island[roots[row] as usize].get_or_insert(component) == component;
        ensure!(whole, "the island of body {} has come apart, and is not marked for a split", bodies.key[row]);
    }
    Ok(())
}
