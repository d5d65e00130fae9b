//! Lets one-way shapes and the user's hooks disable or edit contacts, like Box2D's pre-solve callback.

use std::ops::RangeInclusive;

use super::input::NarrowphaseInput;
use super::one_way::is_one_way_contact_solid;
use super::setup::ContactSetup;
use crate::definition::{ContactEdit, Hooks, Shape};
use crate::math::CompactSort;
use crate::parallel::Team;
use crate::storage::{Bodies, ContactFlags, ContactHeader, Contacts, Manifold, grow};

/// The fewest contacts that are worth a task.
const GRAIN: usize = 512;

/// Memory for filtering contacts.
#[derive(Default)]
pub(crate) struct ContactFilter {
    /// For each task, the rows of the contacts that go to the hooks.
    hooked: Vec<Vec<u32>>,
}

impl ContactFilter {
    /// Filters the contacts from row `first` on. One-way shapes are tested in parallel. The hooks are then called on
    /// this thread, in key order, for the contacts that are still enabled.
    pub fn apply(
        &mut self,
        team: Team,
        input: NarrowphaseInput,
        bodies: &Bodies,
        contacts: &mut Contacts,
        first: usize,
        hooks: &mut dyn Hooks,
    ) {
        let all_rows = first..contacts.len();
        let columns = (&mut contacts.header, &mut contacts.manifold);
        let hooked = team.list_mut(all_rows, GRAIN, columns, &mut self.hooked, |rows, (headers, manifolds), hooked| {
            for ((row, header), manifold) in rows.zip(headers).zip(manifolds) {
                if !header.flags.intersects(ContactFlags::ONE_WAY | ContactFlags::HOOKS) {
                    continue;
                }
                header.flags -= ContactFlags::DISABLED;
                let is_one_way = header.flags.contains(ContactFlags::ONE_WAY);
                if is_one_way && !is_one_way_contact_solid(input, bodies, header, manifold) {
                    disable(header, manifold);
                } else if header.flags.contains(ContactFlags::HOOKS) {
                    grow(hooked).push(row as u32);
                }
            }
        });
        hooked.compact_sort_by_key(|&row| input.proxies.sort_key(contacts.header[row as usize].proxies));
        for &row in hooked.iter() {
            call_hooks(input, &mut contacts.header[row as usize], &mut contacts.manifold[row as usize], hooks);
        }
    }
}

/// Lets the two shapes pass through each other in this step.
fn disable(header: &mut ContactHeader, manifold: &mut Manifold) {
    header.flags = (header.flags | ContactFlags::DISABLED) - ContactFlags::TWO_POINTS;
    manifold.clear_points();
}

/// Shows a contact to the hooks, and applies their answer.
fn call_hooks(input: NarrowphaseInput, header: &mut ContactHeader, manifold: &mut Manifold, hooks: &mut dyn Hooks) {
    // The hooks start from the shapes' own material, and not from their edits of the last step.
    let unedited = ContactSetup::new(input, header.pair());
    let ([a, b], swapped) = input.registry.tags(input.proxies.shapes(header.proxies));
    let mut edit = ContactEdit {
        a,
        b,
        point: input.contact_point(header, manifold),
        normal: if swapped { -manifold.normal } else { manifold.normal },
        distance: manifold.min_separation(),
        enabled: hooks.filter(a, b),
        friction: unedited.friction,
        restitution: unedited.restitution,
        surface_speed: unedited.header.surface_speed,
    };
    if edit.enabled {
        hooks.edit(&mut edit);
    }
    if !edit.enabled {
        return disable(header, manifold);
    }
    manifold.friction = valid_or(edit.friction, 0.0..=Shape::MAX_FRICTION, unedited.friction);
    manifold.restitution = valid_or(edit.restitution, 0.0..=Shape::MAX_RESTITUTION, unedited.restitution);
    let speeds = -Shape::MAX_SURFACE_SPEED..=Shape::MAX_SURFACE_SPEED;
    header.surface_speed = valid_or(edit.surface_speed, speeds, unedited.header.surface_speed);
    header.flags.set(ContactFlags::BOUNCY, manifold.restitution > 0.0);
    header.flags.set(ContactFlags::SURFACE, header.surface_speed != 0.0 || header.rolling_lever > 0.0);
}

/// A step cannot return an error, so a hook's value that a shape could not have is ignored.
fn valid_or(value: f32, valid: RangeInclusive<f32>, fallback: f32) -> f32 {
    if valid.contains(&value) { value } else { fallback }
}
