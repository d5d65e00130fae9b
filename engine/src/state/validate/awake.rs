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
    let (all, bodies) = (&state.registry, &state.awake.bodies);
    for row in bodies.live_rows() {
        let (slot, key, flags) = (bodies.slot[row], bodies.key[row], bodies.flags[row]);
        let record = &all.bodies[slot];
        ensure!(all.bodies.is_live(slot) && state.row(slot) == Some(row), "body {key} has a row that is not its own");
        ensure!(record.key == key, "body {} has key {key} in its row", record.key);
        ensure!(bodies.rotation[row] == bodies.pose[row].rotation(), "the rotation of body {key} is stale");
        let mass = if record.options.is_dynamic() { inverse(record.mass.mass) } else { 0.0 };
        let copied = (bodies.local_center[row], bodies.extent[row], bodies.response[row].inverse_mass);
        ensure!(copied == (record.mass.center, record.mass.extent, mass), "the mass in the row of body {key} is stale");
        let agrees = flags.contains(BodyFlags::DYNAMIC) == record.options.is_dynamic()
            && (flags.contains(BodyFlags::NEVER_SLEEPS) != record.options.can_sleep || !record.options.is_dynamic())
            && (flags.contains(BodyFlags::JOINTED) || record.first_joint == NONE);
        ensure!(agrees, "body {key} has {flags:?} with {:?}", record.options);
    }
    let (rows, awake) = (bodies.live_rows().count(), all.bodies.slots().filter_map(|body| state.row(body)).count());
    ensure!(rows == awake && rows + bodies.dead == bodies.len(), "{awake} awake bodies have {rows} rows");
    Ok(())
}

fn proxies(state: &State) -> Checked {
    let (all, proxies, mut own) = (&state.registry, &state.awake.proxies, 0);
    for (row, link) in proxies.header.iter().enumerate().filter(|(_, link)| !link.flags.contains(ProxyFlags::DEAD)) {
        ensure!(all.shapes.is_live(link.shape), "a proxy has outlived its shape");
        let (record, identity) = (&all.shapes[link.shape], &proxies.info[row]);
        let (body, given, name) = (&all.bodies[record.body], record.def(), all.tag(link.shape).sort_key());
        let agrees = given.enabled
            && (identity.key, identity.number) == name
            && (identity.filter(), identity.friction) == (given.filter, given.friction)
            && link.flags.contains(ProxyFlags::SENSOR) == given.sensor
            && link.flags.contains(ProxyFlags::DYNAMIC) == body.options.is_dynamic();
        ensure!(agrees, "the proxy of shape {name:?} is stale");
        if link.flags.contains(ProxyFlags::STATIC) {
            let rests = matches!(body.set, BodySet::Fixed | BodySet::Asleep(_)) && link.body == NONE;
            ensure!(rests, "shape {name:?} has a guest, but is {:?}", body.set);
            ensure!(
                proxies.static_proxy(link.shape) == Some(row as u32),
                "the guest of shape {name:?} cannot be found"
            );
        } else {
            let linked = body.set == BodySet::Awake(link.body) && record.proxy == row as u32;
            ensure!(linked, "shape {name:?} has a proxy that it does not know");
            own += 1;
        }
        ensure!(proxies.needs_rebind || !link.flags.contains(ProxyFlags::NEW), "fresh shape {name:?} is not announced");
        let (placed, frame, margin) = (state.placed(link.shape), &proxies.placement[row], state.settings.margin());
        let astray = (frame.center() - placed.center).length();
        let rounding = 1e-5 * (margin + record.local.offset.length()) + 1e-13 * placed.center.to_vec2().length();
        ensure!(astray <= rounding, "the proxy of shape {name:?} is {astray} from it");
        // The two boxes are rounded apart, so the test allows for that.
        let tight = placed.bounds(0.9 * Proxies::padding(margin));
        let rounding = 1e-6 * (tight.low.length() + tight.high.length());
        ensure!(proxies.bounds[row].grown(rounding).contains(&tight), "shape {name:?} has left its box");
    }
    let is_awake = |&shape: &u32| all.shapes[shape].def().enabled && state.row(all.shapes[shape].body).is_some();
    let awake = all.shapes.slots().filter(is_awake).count();
    ensure!(own == awake, "{awake} awake shapes have {own} proxies");
    Ok(())
}

fn contacts(state: &State) -> Checked {
    let (all, contacts, proxies) = (&state.registry, &state.awake.contacts, &state.awake.proxies);
    for (header, manifold) in contacts.header.iter().zip(&contacts.manifold) {
        let links = header.proxies.map(|row| proxies.header[row as usize]);
        let names = || state.names(state.shapes_named(header.proxies));

        ensure!(all_finite(manifold), "contact {:?} has {manifold:?}", names());
        ensure!(
            header.bodies == links.map(|link| link.body),
            "contact {:?} names other rows than its proxies",
            names()
        );
        if (links[0].flags | links[1].flags).contains(ProxyFlags::DEAD) {
            ensure!(proxies.needs_rebind, "contact {:?} has a dead proxy that no step will look for", names());
            continue;
        }
        let pair = Pair::new(proxies, header.proxies[0], header.proxies[1]);
        ensure!(
            (pair.proxies, pair.kernel) == (header.proxies, header.kernel),
            "contact {:?} is turned round",
            names()
        );
        let firm =
            [ContactFlags::INFINITE_MASS_A, ContactFlags::INFINITE_MASS_B].map(|flag| header.flags.contains(flag));
        let agrees = firm == links.map(|link| !link.flags.contains(ProxyFlags::DYNAMIC)) && firm != [true; 2];
        ensure!(agrees && header.bodies != [NONE; 2], "contact {:?} has {:?} on {links:?}", names(), header.flags);
    }
    let parked = all.sleeping_islands.slots().flat_map(|island| all.sleeping_islands[island].contacts.iter());
    let parked = parked.chain(&state.pending.contacts).map(|contact| sorted(contact.shapes));
    let mut every: Vec<_> =
        contacts.header.iter().map(|header| state.shapes_named(header.proxies)).chain(parked).collect();
    let twice = repeated(&mut every).map(|shapes| state.names(shapes));
    ensure!(twice.is_none(), "{twice:?} have two contacts");
    Ok(())
}

fn joints(state: &State) -> Checked {
    let (all, joints) = (&state.registry, &state.awake.joints);
    for (row, header) in (0..).zip(&joints.header) {
        let record = &all.joints[header.slot];
        ensure!(all.joints.is_live(header.slot) && record.row == row, "joint {} has another's row", record.key);
        let rows = record.bodies.map(|body| state.row(body).map_or(NONE, |row| row as u32));
        let flags = JointRow::of(all, header.slot, rows).header.flags;
        ensure!((rows, flags) == (header.bodies, header.flags), "the row of joint {} is stale", record.key);
        ensure!(!header.dynamic_bodies().contains(&Some(NONE)), "joint {} pulls on a sleeper", record.key);
        let forces = &joints.forces[row as usize];

        ensure!(all_finite(forces), "joint {} has {forces:?}", record.key);
    }
    let mut pending = state.pending.joints.clone();
    pending.sort_unstable();
    let mut rows = 0;
    for joint in all.joints.slots() {
        let record = &all.joints[joint];
        let bodies = record.bodies.map(|body| &all.bodies[body]);
        let on = bodies.iter().all(|body| body.set != BodySet::Disabled);
        let moved = record.bodies.iter().any(|&body| state.row(body).is_some());
        let needed = on && moved && bodies.iter().any(|body| body.options.is_dynamic());
        let waits = pending.binary_search(&joint).is_ok();
        ensure!(record.is_awake() == needed || waits, "joint {} has a row: {}", record.key, record.is_awake());
        let unlinked = joints.header.get(record.row as usize).is_some_and(|header| header.colour == UNCOLOURED);
        ensure!(!unlinked || waits, "joint {} is not in the graph", record.key);
        rows += usize::from(record.is_awake());
    }
    ensure!(rows == joints.len(), "{rows} awake joints have {} rows", joints.len());
    Ok(())
}
