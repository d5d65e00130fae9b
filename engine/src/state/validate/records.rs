//! The records agree with each other, with the trees, and with the cached totals.

use super::fault::{Checked, ensure, repeated};
use crate::broadphase::{Node, Tree};
use crate::definition::BodyKind;
use crate::math::{Bounds, Vec2};
use crate::state::data::State;
use crate::state::mass::compute_mass;
use crate::storage::{BodySet, BodyValue, NONE};

pub(super) fn check(state: &State) -> Checked {
    handles(state)?;
    lists(state)?;
    sets(state)?;
    sleeping_islands(state)?;
    trees(state)
}

fn handles(State { registry, .. }: &State) -> Checked {
    let sound = [
        registry.bodies.is_consistent(),
        registry.shapes.is_consistent(),
        registry.joints.is_consistent(),
        registry.sleeping_islands.is_consistent(),
    ];
    ensure!(sound == [true; 4], "a table of slots is broken (bodies, shapes, joints, sleeping islands): {sound:?}");
    ensure!(
        registry.body_keys.is_consistent_with(registry.bodies.slots(), |slot| registry.bodies[slot].key),
        "the table of body keys is wrong"
    );
    ensure!(
        registry.joint_keys.is_consistent_with(registry.joints.slots(), |slot| registry.joints[slot].key),
        "the table of joint keys is wrong"
    );
    Ok(())
}

fn lists(State { registry, .. }: &State) -> Checked {
    let (mut shapes, mut joint_ends) = (0, 0);
    for body in registry.bodies.slots() {
        let (key, mut last) = (registry.bodies[body].key, None);
        for shape in registry.shapes_of(body) {
            let record = &registry.shapes[shape];
            ensure!(
                registry.shapes.is_live(shape) && record.body == body,
                "body {key} holds a shape that is not its own"
            );
            ensure!(
                registry.shapes[record.links.next].links.previous == shape,
                "the list of shapes of body {key} is broken"
            );
            ensure!(last.replace(record.number) < Some(record.number), "the shapes of body {key} are out of order");
            shapes += 1;
        }
        let count = registry.bodies[body].shape_count as usize;
        ensure!(registry.shapes_of(body).count() == count, "body {key} does not have {count} shapes");
        for joint in registry.joints_of(body) {
            let record = &registry.joints[joint];
            ensure!(
                registry.joints.is_live(joint) && record.bodies.contains(&body),
                "body {key} holds a joint that is not its own"
            );
            let next = &registry.joints[record.links[record.side(body)].next];
            ensure!(next.links[next.side(body)].previous == joint, "the list of joints of body {key} is broken");
            let named = [record.def().a, record.def().b].map(|id| registry.bodies.find(id.0));
            ensure!(named == record.bodies.map(Some), "joint {} names other bodies than it joins", record.key);
            joint_ends += 1;
            ensure!(joint_ends <= 2 * registry.joints.len(), "the list of joints of body {key} does not close");
        }
    }
    ensure!(shapes == registry.shapes.len(), "{shapes} of {} shapes are on a body", registry.shapes.len());
    ensure!(
        joint_ends == 2 * registry.joints.len(),
        "{} joints have {joint_ends} ends on bodies",
        registry.joints.len()
    );
    Ok(())
}

fn sets(state: &State) -> Checked {
    let registry = &state.registry;
    let mut hash = 0u64;
    let mut asleep = 0;
    let mut stale = state.pending.masses.clone();
    stale.sort_unstable();
    for body in registry.bodies.slots() {
        let (record, motion) = (&registry.bodies[body], state.motion(body));
        let (key, options) = (record.key, &record.options);
        let moving = motion.velocity != Vec2::ZERO || motion.spin != 0.0;
        let kinematic = options.kind == BodyKind::Kinematic && !options.frozen;
        let belongs = match record.set {
            BodySet::Disabled => !options.enabled,
            BodySet::Fixed => options.enabled && !options.is_dynamic() && !(kinematic && moving),
            BodySet::Asleep(_) => options.enabled && options.is_dynamic() && options.can_sleep && state.settings.sleep,
            BodySet::Awake(_) => options.enabled && (options.is_dynamic() || kinematic),
        };
        ensure!(belongs, "body {key} is {:?} with {options:?} and {motion:?}", record.set);
        ensure!(!(state.is_asleep(body) && moving), "body {key} sleeps with {motion:?}");
        let (at, speed) = (motion.pose.position, motion.velocity.x + motion.velocity.y + motion.spin);
        ensure!((at.x + at.y + motion.pose.angle).is_finite() && speed.is_finite(), "body {key} has {motion:?}");
        let allowed = options.allowed_velocity(motion.velocity, motion.spin);
        ensure!(allowed == (motion.velocity, motion.spin), "body {key} is static or locked, but has {motion:?}");
        ensure!(state.mass(body) == compute_mass(registry, body), "the mass of body {key} is not that of its shapes");
        ensure!(!record.mass_is_stale || stale.binary_search(&body).is_ok(), "the mass of body {key} will stay stale");
        hash = hash.wrapping_add(state.body_hash(body));
        asleep += usize::from(state.is_asleep(body));
    }
    ensure!(hash == state.hash(), "the cached hash is not the sum of the bodies' hashes");
    ensure!(asleep == state.asleep_count, "{asleep} bodies sleep, and {} are counted", state.asleep_count);
    let targets = state.pending.targets.entries();
    ensure!(targets.is_sorted_by(|a, b| a.key < b.key), "the target poses are out of order");
    for &BodyValue { key, body, .. } in targets {
        let record = &registry.bodies[body];
        let fits = registry.bodies.is_live(body) && record.key == key && record.options.kind == BodyKind::Kinematic;
        ensure!(fits, "body {key} has a target pose, but is gone or not kinematic");
    }
    ensure!(state.grabs.entries().is_sorted_by(|a, b| a.key < b.key), "the grabs are out of order");
    for &BodyValue { key, body, .. } in state.grabs.entries() {
        let record = &registry.bodies[body];
        let fits =
            registry.bodies.is_live(body) && record.key == key && record.options.is_dynamic() && record.options.enabled;
        ensure!(fits, "body {key} is grabbed, but is gone or cannot move");
    }
    Ok(())
}

fn sleeping_islands(state: &State) -> Checked {
    let registry = &state.registry;
    let mut members = Vec::new();
    for island in registry.sleeping_islands.slots() {
        let set = BodySet::Asleep(island);
        for &body in registry.sleeping_islands[island].bodies.iter() {
            ensure!(
                registry.bodies.is_live(body) && registry.bodies[body].set == set,
                "a sleeping island has lost a body"
            );
            members.push(body);
        }
        for contact in registry.sleeping_islands[island].contacts.iter() {
            let [a, b] = contact.shapes;
            ensure!(
                registry.shapes.is_live(a) && registry.shapes.is_live(b),
                "a sleeping contact names a shape that is gone"
            );
            let sets = contact.shapes.map(|shape| registry.bodies[registry.shapes[shape].body].set);
            let within = sets.contains(&set) && sets.iter().all(|&at| at == set || at == BodySet::Fixed);
            ensure!(within, "the sleeping contact of {:?} joins {sets:?}", state.shape_keys(contact.shapes));
            // A new joint can turn their collision off. The next step then ends the contact.
            let may_touch = registry.may_collide(a, b) || !state.pending.joints.is_empty();
            ensure!(may_touch, "{:?} sleep in contact, but cannot collide", state.shape_keys(contact.shapes));
        }
    }
    ensure!(repeated(&mut members).is_none(), "a body is twice in a sleeping island");
    let in_island = |&body: &u32| matches!(registry.bodies[body].set, BodySet::Asleep(island) if island != NONE);
    ensure!(registry.bodies.slots().filter(in_island).eq(members), "a sleeping body is missing from its island");
    Ok(())
}

fn trees(state: &State) -> Checked {
    let (registry, resting) = (&state.registry, &state.resting);
    // What the fixed, sleeping and sensor trees should hold, in that order.
    let mut wanted = [const { Vec::new() }; 3];
    for shape in registry.shapes.slots() {
        let (record, def) = (&registry.shapes[shape], registry.shapes[shape].def());
        let set = registry.bodies[record.body].set;
        if def.enabled && matches!(set, BodySet::Fixed | BodySet::Asleep(_)) {
            let bounds = state.resting_bounds(shape);
            wanted[if def.sensor { 2 } else { usize::from(set != BodySet::Fixed) }].push((shape, bounds));
            ensure!(
                record.tree_epoch != registry.epoch || resting.new_bounds.contains(&bounds),
                "a shape that is new to its tree is outside the box of new shapes"
            );
        }
    }
    let trees = [("fixed", &resting.fixed), ("sleeping", &resting.sleeping), ("sensor", &resting.sensors)];
    for ((name, tree), wanted) in trees.into_iter().zip(wanted) {
        let mut items = Vec::new();
        tree.root().map_or(Ok(()), |root| walk(tree, root, &mut items))?;
        items.sort_unstable_by_key(|item| item.0);
        ensure!(items == wanted && items.len() == tree.len(), "the {name} tree does not hold exactly its shapes");
    }
    Ok(())
}

fn walk(tree: &Tree, node: &Node, items: &mut Vec<(u32, Bounds)>) -> Checked {
    for lane in 0..node.len() {
        if node.leaf {
            items.push((node.item(lane), node.bounds(lane)));
            continue;
        }
        let child = tree.node(node.item(lane));
        let covers = (0..child.len()).all(|inner| node.bounds(lane).contains(&child.bounds(inner)));
        ensure!(covers, "a box in a tree does not cover its children");
        walk(tree, child, items)?;
    }
    Ok(())
}
