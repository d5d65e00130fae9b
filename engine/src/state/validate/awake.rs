//! The awake columns agree with the records.

use super::fault::{Checked, ensure, repeated, sorted};
use crate::math::inverse;
use crate::state::data::State;
use crate::storage::{BodyFlags, BodySet, ContactFlags, JointRow, NONE, Pair, Proxies, ProxyFlags, UNCOLOURED};

pub(super) fn check(state: &State) -> Checked {
    bodies(state)?;
    proxies(state)?;
    contacts(state)?;
    joints(state)
}

/// Whether every number is finite in a struct that holds only `f32`s.
fn all_finite(numbers: &impl bytemuck::Pod) -> bool {
    bytemuck::cast_slice::<_, f32>(std::slice::from_ref(numbers)).iter().all(|x| x.is_finite())
}

fn bodies(state: &State) -> Checked {
    let (registry, bodies) = (&state.registry, &state.awake.bodies);
    for row in bodies.live_rows() {
        let (slot, key, flags) = (bodies.slot[row], bodies.key[row], bodies.flags[row]);
        let record = &registry.bodies[slot];
        ensure!(
            registry.bodies.is_live(slot) && state.body_row(slot) == Some(row),
            "body {key} has a row that is not its own"
        );
        ensure!(record.key == key, "body {} has key {key} in its row", record.key);
        ensure!(bodies.rotation[row] == bodies.pose[row].rotation(), "the rotation of body {key} is stale");
        let mass = if record.options.is_dynamic() { inverse(record.mass.mass) } else { 0.0 };
        let copied = (bodies.local_center[row], bodies.extent[row], bodies.response[row].inverse_mass);
        ensure!(copied == (record.mass.center, record.mass.extent, mass), "the mass in the row of body {key} is stale");
        let agrees = flags.contains(BodyFlags::DYNAMIC) == record.options.is_dynamic()
            && (flags.contains(BodyFlags::NEVER_SLEEPS) != record.options.can_sleep || !record.options.is_dynamic())
            && (flags.contains(BodyFlags::JOINTED) || record.first_joint == NONE);
        ensure!(agrees, "body {key} has {flags:?} with {:?}", record.options);
        let time = record.exact_time;
        ensure!(
            flags.contains(BodyFlags::EXACT) == (time > 0.0),
            "body {key} has {flags:?} after {time} s in the exact solver"
        );
    }
    let rows = bodies.live_rows().count();
    let awake = registry.bodies.slots().filter_map(|body| state.body_row(body)).count();
    ensure!(rows == awake && rows + bodies.dead == bodies.len(), "{awake} awake bodies have {rows} rows");
    Ok(())
}

fn proxies(state: &State) -> Checked {
    let (registry, proxies) = (&state.registry, &state.awake.proxies);
    let mut awake_proxies = 0;
    for (row, header) in
        proxies.header.iter().enumerate().filter(|(_, header)| !header.flags.contains(ProxyFlags::DEAD))
    {
        ensure!(registry.shapes.is_live(header.shape), "a proxy has outlived its shape");
        let (record, info) = (&registry.shapes[header.shape], &proxies.info[row]);
        let (body, def, name) = (&registry.bodies[record.body], record.def(), registry.tag(header.shape).sort_key());
        let agrees = def.enabled
            && (info.key, info.number) == name
            && (info.filter(), info.friction) == (def.filter, def.friction)
            && header.flags.contains(ProxyFlags::SENSOR) == def.sensor
            && header.flags.contains(ProxyFlags::DYNAMIC) == body.options.is_dynamic();
        ensure!(agrees, "the proxy of shape {name:?} is stale");
        if header.flags.contains(ProxyFlags::STATIC) {
            let rests = matches!(body.set, BodySet::Fixed | BodySet::Asleep(_)) && header.body == NONE;
            ensure!(rests, "shape {name:?} has a static proxy, but is {:?}", body.set);
            ensure!(
                proxies.static_proxy(header.shape) == Some(row as u32),
                "the static proxy of shape {name:?} cannot be found"
            );
        } else {
            let linked = body.set == BodySet::Awake(header.body) && record.proxy == row as u32;
            ensure!(linked, "shape {name:?} has a proxy that it does not know");
            awake_proxies += 1;
        }
        ensure!(
            proxies.needs_rebind || !header.flags.contains(ProxyFlags::NEW),
            "shape {name:?} has a new proxy, and no rebind is due"
        );
        let placed = state.placed(header.shape);
        let placement = &proxies.placement[row];
        let margin = state.settings.margin();
        let error = (placement.center() - placed.center).length();
        let rounding = 1e-5 * (margin + record.local.offset.length()) + 1e-13 * placed.center.to_vec2().length();
        ensure!(error <= rounding, "the proxy of shape {name:?} is {error} from it");
        // The two boxes are computed in different ways, so the check allows for rounding.
        let tight = placed.bounds(&registry.box_space, 0.9 * Proxies::padding(margin));
        let rounding = 1e-6 * (tight.low.length() + tight.high.length());
        ensure!(proxies.bounds[row].grown(rounding).contains(&tight), "shape {name:?} has left its box");
    }
    let is_awake =
        |&shape: &u32| registry.shapes[shape].def().enabled && state.body_row(registry.shapes[shape].body).is_some();
    let awake = registry.shapes.slots().filter(is_awake).count();
    ensure!(awake_proxies == awake, "{awake} awake shapes have {awake_proxies} proxies");
    Ok(())
}

fn contacts(state: &State) -> Checked {
    let (registry, contacts, proxies) = (&state.registry, &state.awake.contacts, &state.awake.proxies);
    for (header, manifold) in contacts.header.iter().zip(&contacts.manifold) {
        let headers = header.proxies.map(|row| proxies.header[row as usize]);
        let names = || state.shape_keys(state.sorted_shapes(header.proxies));

        ensure!(all_finite(manifold), "contact {:?} has {manifold:?}", names());
        ensure!(
            header.bodies == headers.map(|header| header.body),
            "contact {:?} names other rows than its proxies",
            names()
        );
        if (headers[0].flags | headers[1].flags).contains(ProxyFlags::DEAD) {
            ensure!(proxies.needs_rebind, "contact {:?} has a dead proxy that no step will look for", names());
            continue;
        }
        let pair = Pair::new(proxies, header.proxies[0], header.proxies[1]);
        ensure!(
            (pair.proxies, pair.kernel) == (header.proxies, header.kernel),
            "contact {:?} has its sides swapped",
            names()
        );
        let infinite_mass =
            [ContactFlags::INFINITE_MASS_A, ContactFlags::INFINITE_MASS_B].map(|flag| header.flags.contains(flag));
        let agrees = infinite_mass == headers.map(|header| !header.flags.contains(ProxyFlags::DYNAMIC))
            && infinite_mass != [true; 2];
        ensure!(agrees && header.bodies != [NONE; 2], "contact {:?} has {:?} on {headers:?}", names(), header.flags);
    }
    let stored = registry.sleeping_islands.slots().flat_map(|island| registry.sleeping_islands[island].contacts.iter());
    let stored = stored.chain(&state.pending.contacts).map(|contact| sorted(contact.shapes));
    let mut every: Vec<_> =
        contacts.header.iter().map(|header| state.sorted_shapes(header.proxies)).chain(stored).collect();
    let twice = repeated(&mut every).map(|shapes| state.shape_keys(shapes));
    ensure!(twice.is_none(), "{twice:?} have two contacts");
    Ok(())
}

fn joints(state: &State) -> Checked {
    let (registry, joints) = (&state.registry, &state.awake.joints);
    for (row, header) in (0..).zip(&joints.header) {
        let record = &registry.joints[header.slot];
        ensure!(
            registry.joints.is_live(header.slot) && record.row == row,
            "joint {} has the row of another joint",
            record.key
        );
        let rows = record.bodies.map(|body| state.body_row(body).map_or(NONE, |row| row as u32));
        let flags = JointRow::of(registry, header.slot, rows).header.flags;
        ensure!((rows, flags) == (header.bodies, header.flags), "the row of joint {} is stale", record.key);
        ensure!(!header.dynamic_bodies().contains(&Some(NONE)), "joint {} pulls on a sleeping body", record.key);
        let forces = &joints.forces[row as usize];

        ensure!(all_finite(forces), "joint {} has {forces:?}", record.key);
    }
    let mut pending = state.pending.joints.clone();
    pending.sort_unstable();
    let mut rows = 0;
    for joint in registry.joints.slots() {
        let record = &registry.joints[joint];
        let bodies = record.bodies.map(|body| &registry.bodies[body]);
        let enabled = bodies.iter().all(|body| body.set != BodySet::Disabled);
        let any_awake = record.bodies.iter().any(|&body| state.body_row(body).is_some());
        let needed = enabled && any_awake && bodies.iter().any(|body| body.options.is_dynamic());
        let is_pending = pending.binary_search(&joint).is_ok();
        ensure!(record.is_awake() == needed || is_pending, "joint {} has a row: {}", record.key, record.is_awake());
        let unlinked = joints.header.get(record.row as usize).is_some_and(|header| header.colour == UNCOLOURED);
        ensure!(!unlinked || is_pending, "joint {} is not in the graph", record.key);
        rows += usize::from(record.is_awake());
    }
    ensure!(rows == joints.len(), "{rows} awake joints have {} rows", joints.len());
    Ok(())
}
