//! The broadphase and the narrowphase agree with brute force.

use super::fault::{Checked, Fault, ensure, repeated, sorted};
use crate::geometry::separation;
use crate::math::Bounds;
use crate::state::data::State;
use crate::storage::{BodySet, ProxyFlags};

/// The sorted pairs of shapes that can have a contact, whose boxes overlap, and of which at least one is awake.
fn brute_force(state: &State) -> Vec<[u32; 2]> {
    let registry = &state.registry;
    let boxed =
        registry.shapes.slots().filter(|&shape| registry.shapes[shape].def().enabled).filter_map(
            |shape| match registry.bodies[registry.shapes[shape].body].set {
                BodySet::Disabled => None,
                BodySet::Awake(_) => {
                    Some((state.awake.proxies.bounds[registry.shapes[shape].proxy as usize], shape, true))
                }
                _ => Some((state.resting_bounds(shape), shape, false)),
            },
        );
    let mut boxes: Vec<(Bounds, u32, bool)> = boxed.collect();
    boxes.sort_unstable_by(|a, b| a.0.low.x.total_cmp(&b.0.low.x));

    let crowd_excludes = |own: u32, other: u32| {
        let row = state.body_row(registry.shapes[own].body).map(|_| registry.shapes[own].proxy as usize);
        let flags = row.map_or(ProxyFlags::empty(), |row| state.awake.proxies.header[row].flags);
        let fixed = registry.bodies[registry.shapes[other].body].set == BodySet::Fixed;
        flags.contains(if fixed { ProxyFlags::CROWDED_BY_FIXED } else { ProxyFlags::CROWDED })
    };
    let mut pairs = Vec::new();
    for (index, &(own, a, awake)) in boxes.iter().enumerate() {
        for &(other, b, other_awake) in boxes[index + 1..].iter().take_while(|other| other.0.low.x <= own.high.x) {
            let near = (awake || other_awake) && own.overlaps(&other);
            if near && registry.may_form_contact(a, b) && !crowd_excludes(a, b) && !crowd_excludes(b, a) {
                pairs.push(sorted([a, b]));
            }
        }
    }
    pairs.sort_unstable();
    pairs
}

/// Checks a state whose broadphase has just run. Returns the pairs of shapes that it should have.
pub(crate) fn check_pairs(state: &State) -> Result<Vec<[u32; 2]>, Fault> {
    let awake = &state.awake;
    let expected = brute_force(state);
    let near =
        |rows: &[u32; 2]| awake.proxies.bounds[rows[0] as usize].overlaps(&awake.proxies.bounds[rows[1] as usize]);
    let actual =
        awake.pairs.iter().map(|pair| pair.proxies).chain(awake.contacts.header.iter().map(|header| header.proxies));
    let mut actual: Vec<_> = actual.filter(near).map(|rows| state.sorted_shapes(rows)).collect();
    let twice = repeated(&mut actual).map(|shapes| state.shape_keys(shapes));
    ensure!(twice.is_none(), "{twice:?} are paired twice");
    let first_not_in = |these: &[[u32; 2]], those: &[[u32; 2]]| {
        these.iter().find(|pair| those.binary_search(pair).is_err()).map(|&shapes| state.shape_keys(shapes))
    };
    let (missed, extra) = (first_not_in(&expected, &actual), first_not_in(&actual, &expected));
    ensure!(missed.is_none(), "the broadphase has missed {missed:?}");
    ensure!(extra.is_none(), "{extra:?} are paired, but cannot collide");
    Ok(expected)
}

/// Checks a state whose narrowphase has just run: those of the pairs that overlap have a contact.
pub(crate) fn check_contacts(state: &State, pairs: &[[u32; 2]]) -> Checked {
    let mut contacts: Vec<_> =
        state.awake.contacts.header.iter().map(|header| state.sorted_shapes(header.proxies)).collect();
    contacts.sort_unstable();
    // Sharp corners can graze each other by this much with no contact, so that they slide past.
    let slop = state.settings.slop();
    for &shapes in pairs.iter().filter(|shapes| contacts.binary_search(shapes).is_err()) {
        let [a, b] = shapes.map(|shape| state.placed(shape));
        let distance = separation(&a, &b).distance;
        let rounding = 1e-5 * (a.center - b.center).length();
        ensure!(
            distance >= -slop - rounding,
            "{:?} overlap by {}, and have no contact: {a:?} and {b:?}",
            state.shape_keys(shapes),
            -distance
        );
    }
    Ok(())
}
