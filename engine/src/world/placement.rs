//! Moves bodies, shapes and joints between their records and the awake columns or the trees.

use super::state::{BodyMotion, State};
use crate::broadphase::Tree;
use crate::definition::BodyKind;
use crate::geometry::separation;
use crate::islands::{self, ConstraintKind};
use crate::math::{Bounds, Vec2, inverse};
use crate::storage::{
    BodyFlags, BodyRow, BodySet, JointRow, NONE, Placement, Planned, Proxies, ProxyFlags, ProxyHeader, ProxyRow,
    Registry, ShapeInfo, grow,
};

impl State {
    /// Puts a body that is nowhere where its record says that it belongs. With an `island`, a dynamic body sleeps in it.
    pub fn link_body(&mut self, body: u32, island: Option<u32>) {
        let record = &self.registry.bodies[body];
        let options = &record.options;
        let moving = record.velocity != Vec2::ZERO || record.spin != 0.0;
        let place = match (options.kind, island) {
            _ if !options.enabled => BodySet::Disabled,
            _ if options.frozen => BodySet::Fixed,
            (BodyKind::Dynamic, Some(island)) => BodySet::Asleep(island),
            (BodyKind::Dynamic, None) => BodySet::Awake(self.add_row(body)),
            (BodyKind::Kinematic, _) if moving => BodySet::Awake(self.add_row(body)),
            _ => BodySet::Fixed,
        };
        self.registry.bodies[body].set = place;
        match place {
            BodySet::Awake(row) => self.write_row(body, row as usize),
            _ => self.resting_hash = self.resting_hash.wrapping_add(self.body_hash(body)),
        }
        self.asleep_count += usize::from(self.is_asleep(body));
        self.each_shape(body, Self::link_shape);
    }

    /// Takes a body out of the columns or the trees, and brings its record up to date.
    pub fn unlink_body(&mut self, body: u32) {
        self.each_shape(body, Self::unlink_shape);
        self.each_joint(body, Self::unlink_joint);
        let BodyMotion { pose, velocity, spin } = self.motion(body);
        match self.row(body) {
            Some(row) => {
                self.awake.bodies.kill(row);
                self.awake.planned = Planned::Nothing;
            }
            None => self.resting_hash = self.resting_hash.wrapping_sub(self.body_hash(body)),
        }
        self.asleep_count -= usize::from(self.is_asleep(body));
        let record = &mut self.registry.bodies[body];
        (record.set, record.pose, record.velocity, record.spin) = (BodySet::Disabled, pose, velocity, spin);
    }

    pub fn each_shape(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut shape = None;
        while let Some(next) = self.registry.next_shape(body, shape) {
            visit(self, next);
            shape = Some(next);
        }
    }

    pub fn each_joint(&mut self, body: u32, mut visit: impl FnMut(&mut Self, u32)) {
        let mut joint = None;
        while let Some(next) = self.registry.next_joint(body, joint) {
            visit(self, next);
            joint = Some(next);
        }
    }

    fn add_row(&mut self, body: u32) -> u32 {
        let (record, bodies) = (&self.registry.bodies[body], &mut self.awake.bodies);
        self.awake.planned = Planned::Nothing;
        bodies.push(BodyRow {
            pose: record.pose,
            rotation: record.pose.rotation(),
            velocity: [record.velocity.x, record.velocity.y, record.spin, 0.0],
            parent: bodies.len() as u32,
            slot: body,
            key: record.key,
            ..BodyRow::default()
        })
    }

    /// Copies a body's options and mass into its row.
    pub fn write_row(&mut self, body: u32, row: usize) {
        let (record, bodies) = (&self.registry.bodies[body], &mut self.awake.bodies);
        let (options, mass, dynamic) = (&record.options, &record.mass, record.options.is_dynamic());
        let turning = if options.lock_rotation { 0.0 } else { inverse(mass.inertia) };
        let response = [inverse(mass.mass), turning, options.linear_damping, options.angular_damping];
        (bodies.response[row], bodies.load[row][3]) =
            if dynamic { (response, options.gravity_scale) } else { ([0.0; 4], 0.0) };
        (bodies.local_center[row], bodies.extent[row]) = (mass.center, mass.extent);
        let flags = &mut bodies.flags[row];
        flags.set(BodyFlags::DYNAMIC, dynamic);
        flags.set(BodyFlags::BULLET, dynamic && options.bullet);
        flags.set(BodyFlags::JOINTED, record.first_joint != NONE);
        flags.set(BodyFlags::NEVER_SLEEPS, !options.can_sleep);
        flags.set(BodyFlags::BOUNCY, mass.bouncy);
    }

    /// Gives a shape a proxy if its body is awake, and else a place in a tree.
    pub fn link_shape(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        let spec = record.shared();
        self.overlaps.note_relinked(shape, spec);
        match self.registry.bodies[record.body].set {
            _ if !spec.def.enabled => {}
            BodySet::Disabled => {}
            BodySet::Awake(row) => {
                let proxy =
                    self.awake.proxies.add(proxy_row(&self.registry, shape, row, ProxyFlags::NEW), &spec.convex);
                self.registry.shapes[shape].proxy = proxy;
                self.awake.proxies.needs_rebind = true;
                self.follow_body(shape);
            }
            place => {
                let bounds = self.resting_bounds(shape);
                self.resting.any_bouncy |= place == BodySet::Fixed && spec.def.restitution > 0.0;
                self.resting.new_bounds = self.resting.new_bounds.union(&bounds);
                self.tree_of(shape).insert(bounds, shape);
                self.registry.shapes[shape].tree_epoch = self.registry.epoch;
            }
        }
    }

    /// Undoes [`State::link_shape`]. The shape's contacts stay until the next step binds them anew or ends them.
    pub fn unlink_shape(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        self.overlaps.note_relinked(shape, record.shared());
        match self.registry.bodies[record.body].set {
            _ if !record.def().enabled => {}
            BodySet::Disabled => {}
            BodySet::Awake(_) => self.awake.proxies.kill(record.proxy),
            _ => {
                let bounds = self.resting_bounds(shape);
                self.tree_of(shape).remove(&bounds, shape);
                if let Some(guest) = self.awake.proxies.static_proxy(shape) {
                    self.awake.proxies.kill(guest);
                }
            }
        }
    }

    /// Makes the broadphase look for a shape's pairs afresh.
    pub fn renew_shape(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        let has_proxy = record.def().enabled && self.row(record.body).is_some();
        if !(has_proxy && self.awake.proxies.header[record.proxy as usize].flags.contains(ProxyFlags::NEW)) {
            self.unlink_shape(shape);
            self.link_shape(shape);
        }
    }

    /// Moves the proxy of a shape of an awake body to where that body is.
    pub fn follow_body(&mut self, shape: u32) {
        let (record, Proxies { placement: frame, bounds, header: link, corners, .. }) =
            (&self.registry.shapes[shape], &mut self.awake.proxies);
        if record.def().enabled {
            let row = record.proxy as usize;
            Proxies::follow(
                &mut frame[row],
                &mut bounds[row],
                &self.awake.bodies,
                link[row].body as usize,
                corners,
                self.settings.margin(),
            );
        }
    }

    pub fn resting_bounds(&self, shape: u32) -> Bounds {
        self.registry.placed_at_rest(shape).bounds(Proxies::padding(self.settings.margin()))
    }

    fn tree_of(&mut self, shape: u32) -> &mut Tree {
        let record = &self.registry.shapes[shape];
        match (record.def().sensor, self.is_asleep(record.body)) {
            (true, _) => &mut self.resting.sensors,
            (false, true) => &mut self.resting.sleeping,
            (false, false) => &mut self.resting.fixed,
        }
    }

    /// A shape's proxy if it is awake, and else its guest, which is made if need be.
    pub fn proxy_of(&mut self, shape: u32) -> u32 {
        let record = &self.registry.shapes[shape];
        let body = &self.registry.bodies[record.body];
        if matches!(body.set, BodySet::Awake(_)) {
            return record.proxy;
        }
        if let Some(guest) = self.awake.proxies.static_proxy(shape) {
            return guest;
        }
        let mut row = proxy_row(&self.registry, shape, NONE, ProxyFlags::STATIC);
        // Nothing turns about the centre of a fixed body, and a far one would cost precision.
        let center = if body.options.is_dynamic() { body.mass.center } else { record.local.offset };
        row.placement.follow(body.pose.position, body.pose.rotation(), center);
        row.bounds = self.resting_bounds(shape);
        row.previous_bounds = row.bounds;
        self.awake.proxies.add(row, record.convex())
    }

    /// Gives a joint a row if it moves an awake body, and its other body is awake or fixed. That does not yet link them.
    pub fn add_joint_row(&mut self, joint: u32) {
        let (mut rows, mut moves) = ([NONE; 2], false);
        for (row, body) in rows.iter_mut().zip(self.registry.joints[joint].bodies) {
            match self.registry.bodies[body].set {
                BodySet::Awake(own) => (*row, moves) = (own, moves || self.awake.bodies.is_dynamic(own as usize)),
                BodySet::Fixed => {}
                BodySet::Asleep(_) | BodySet::Disabled => return,
            }
        }
        if moves {
            self.registry.joints[joint].row = self.awake.joints.push(JointRow::of(&self.registry, joint, rows));
        }
    }

    /// Takes a joint out of the graph. The next step puts it back if one of its bodies is awake.
    pub fn unlink_joint(&mut self, joint: u32) {
        let row = self.registry.joints[joint].row;
        if row != NONE {
            let old = self.awake.joints.swap_remove(row as usize);
            islands::release(
                &mut self.awake.bodies,
                ConstraintKind::Joints,
                old.header.dynamic_bodies(),
                old.header.colour,
            );
            if let Some(moved) = self.awake.joints.header.get(row as usize) {
                self.registry.joints[moved.slot].row = row;
            }
            let record = &mut self.registry.joints[joint];
            (record.row, record.forces, record.colour) = (NONE, old.forces, old.header.colour);
            self.awake.planned = Planned::Nothing;
        }
        grow(&mut self.pending.joints).push(joint);
    }

    /// Wakes a body's island if it sleeps, and starts its rest afresh.
    pub fn wake(&mut self, body: u32) {
        match self.registry.bodies[body].set {
            BodySet::Awake(row) => self.awake.bodies.reset_sleep_timer(row),
            BodySet::Asleep(NONE) => self.wake_island(&[body]),
            BodySet::Asleep(island) => {
                let sleeper = self.registry.sleeping_islands[island].clone();
                self.registry.sleeping_islands.retire(island);
                self.pending.contacts.extend_from_slice(&sleeper.contacts);
                self.wake_island(&sleeper.bodies);
            }
            BodySet::Disabled | BodySet::Fixed => {}
        }
    }

    fn wake_island(&mut self, members: &[u32]) {
        let root = self.awake.bodies.len();
        for &body in members {
            self.unlink_body(body);
            self.link_body(body, None);
            grow(&mut self.pending.woken_bodies).push(body);
        }
        self.awake.bodies.parent[root..].fill(root as u32);
        (root..self.awake.bodies.len()).for_each(|row| self.awake.bodies.reset_sleep_timer(row as u32));
    }

    /// Wakes the sleepers that a shape may be holding up, or is now in the way of.
    pub fn disturb_around(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        self.overlaps.note_edited(shape, record.shared());
        let (own, reach) = (record.def(), 2.0 * self.settings.margin());
        if self.resting.sleeping.is_empty()
            || !own.enabled
            || own.sensor
            || self.registry.bodies[record.body].set == BodySet::Disabled
        {
            return;
        }
        let (placed, mut sleepers) = (self.placed(shape), Vec::new());
        self.resting.sleeping.overlapping(&placed.bounds(reach), |node, lane| {
            let other = &self.registry.shapes[node.item(lane)];
            if !self.is_new(other.body)
                && own.filter.meets(&other.def().filter)
                && separation(&placed, &self.registry.placed_at_rest(node.item(lane))).distance <= reach
            {
                sleepers.push(other.body);
            }
        });
        sleepers.into_iter().for_each(|body| self.wake(body));
    }
}

fn proxy_row(registry: &Registry, shape: u32, body_row: u32, mut flags: ProxyFlags) -> ProxyRow {
    let record = &registry.shapes[shape];
    let (spec, body) = (record.shared(), &registry.bodies[record.body]);
    let given = &spec.def;
    flags.set(ProxyFlags::EVENTS, given.events);
    flags.set(ProxyFlags::HOOKS, given.hooks);
    flags.set(ProxyFlags::ONE_WAY, spec.is_one_way());
    flags.set(ProxyFlags::SURFACE, given.surface_speed != 0.0 || given.rolling_resistance > 0.0);
    flags.set(ProxyFlags::SENSOR, given.sensor);
    flags.set(ProxyFlags::DYNAMIC, body.options.is_dynamic());
    ProxyRow {
        placement: Placement { local: record.local, ..Placement::default() },
        bounds: Bounds::EMPTY,
        previous_bounds: Bounds::EMPTY,
        header: ProxyHeader { body: body_row, shape, flags, class: spec.convex.class },
        info: ShapeInfo::new(body.key, record.number, given),
    }
}
