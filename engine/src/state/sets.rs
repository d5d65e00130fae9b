//! Links bodies, shapes and joints into the awake columns or the trees, and unlinks them again.
//!
//! Something that is unlinked exists only as its record. An edit that could move it from one set to another unlinks
//! it, changes the record, and links it again.

use super::data::{BodyMotion, State};
use crate::broadphase::Tree;
use crate::definition::{BodyKind, Solver};
use crate::islands::{self, ConstraintKind};
use crate::math::{Bounds, Vec2, inverse, max};
use crate::storage::{
    BodyFlags, BodyRow, BodySet, JointForces, JointRow, NONE, Proxies, ProxyFlags, ProxyHeader, ProxyRow, Registry,
    Response, ShapeClass, ShapeInfo, UNCOLOURED, Velocity, grow,
};

/// Bodies.
impl State {
    /// Puts an unlinked body and its shapes in the set that its record calls for. A dynamic body goes to sleep in
    /// `sleeping_island` if that is given.
    pub(super) fn link_body(&mut self, body: u32, sleeping_island: Option<u32>) {
        let record = &self.registry.bodies[body];
        let is_moving = record.velocity != Vec2::ZERO || record.spin != 0.0;
        let set = match (record.options.kind, sleeping_island) {
            _ if !record.options.enabled => BodySet::Disabled,
            _ if record.options.frozen => BodySet::Fixed,
            (BodyKind::Dynamic, Some(island)) => BodySet::Asleep(island),
            (BodyKind::Dynamic, None) => BodySet::Awake(self.add_body_row(body)),
            (BodyKind::Kinematic, _) if is_moving => BodySet::Awake(self.add_body_row(body)),
            _ => BodySet::Fixed,
        };
        self.registry.bodies[body].set = set;
        match set {
            BodySet::Awake(row) => self.refresh_body_row(body, row as usize),
            _ => self.resting_hash = self.resting_hash.wrapping_add(self.body_hash(body)),
        }
        self.asleep_count += usize::from(self.is_asleep(body));
        self.each_shape(body, Self::link_shape);
    }

    /// Takes a body, its shapes and its joints out of the columns and the trees, and brings their records up to date.
    pub(super) fn unlink_body(&mut self, body: u32) {
        self.each_shape(body, Self::unlink_shape);
        self.each_joint(body, Self::unlink_joint);
        let BodyMotion { pose, velocity, spin } = self.motion(body);
        match self.body_row(body) {
            Some(row) => self.awake.bodies.kill(row),
            None => self.resting_hash = self.resting_hash.wrapping_sub(self.body_hash(body)),
        }
        self.asleep_count -= usize::from(self.is_asleep(body));
        let record = &mut self.registry.bodies[body];
        record.set = BodySet::Disabled;
        (record.pose, record.velocity, record.spin) = (pose, velocity, spin);
    }

    /// Gives a body a row, which starts as an island of its own.
    fn add_body_row(&mut self, body: u32) -> u32 {
        let (record, bodies) = (&self.registry.bodies[body], &mut self.awake.bodies);
        bodies.push(BodyRow {
            pose: record.pose,
            rotation: record.pose.rotation(),
            velocity: Velocity { linear: record.velocity, angular: record.spin },
            parent: bodies.len() as u32,
            slot: body,
            key: record.key,
            ..BodyRow::default()
        })
    }

    /// Copies a body's options and mass into its row.
    pub(super) fn refresh_body_row(&mut self, body: u32, row: usize) {
        let (record, bodies) = (&self.registry.bodies[body], &mut self.awake.bodies);
        let (options, mass) = (&record.options, &record.mass);
        let is_dynamic = options.is_dynamic();
        let response = Response {
            inverse_mass: inverse(mass.mass),
            inverse_inertia: record.inverse_inertia(),
            linear_damping: options.linear_damping,
            angular_damping: options.angular_damping,
        };
        bodies.response[row] = if is_dynamic { response } else { Response::default() };
        // The masses decide which contacts share a hub.
        bodies.colours_changed.set();
        bodies.load[row].gravity_scale = if is_dynamic { options.gravity_scale } else { 0.0 };
        bodies.local_center[row] = mass.center;
        bodies.extent[row] = mass.extent;
        let flags = &mut bodies.flags[row];
        flags.set(BodyFlags::DYNAMIC, is_dynamic);
        flags.set(BodyFlags::BULLET, is_dynamic && options.bullet);
        flags.set(BodyFlags::JOINTED, record.first_joint != NONE);
        flags.set(BodyFlags::NEVER_SLEEPS, !options.can_sleep);
        flags.set(BodyFlags::BOUNCY, mass.bouncy);
        flags.set(BodyFlags::EXACT, record.exact_time > 0.0);
        flags.set(BodyFlags::OWN_GRAVITY, is_dynamic && options.gravity.get().is_some());
        let locks = if is_dynamic { options.locks() } else { BodyFlags::empty() };
        *flags = (*flags - BodyFlags::LOCKS) | locks;
        // A body with no joint needs no look at its mechanism.
        if record.first_joint == NONE {
            bodies.set_wants_exact(row, is_dynamic && options.solver.unwrap_or(self.settings.solver) == Solver::Exact);
        } else {
            bodies.ask_for_choice([row as u32]);
        }
    }

    /// Notes that an awake body's island may fall apart, because the body or one of its constraints is leaving.
    pub(super) fn mark_for_split(&mut self, body: u32) {
        if let Some(row) = self.body_row(body) {
            islands::mark_for_split(&mut self.awake.bodies, row as u32);
        }
    }
}

/// Shapes.
impl State {
    /// Gives an enabled shape a proxy if its body is awake, and otherwise puts it in a tree.
    pub(super) fn link_shape(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        self.overlaps.note_relinked(shape, record.shared());
        let (extent, kind) = (record.convex().max_extent(), self.registry.bodies[record.body].options.kind);
        let class = ShapeClass::new(record.def().filter, (kind == BodyKind::Kinematic).then_some(extent));
        let class = self.registry.classes.add(class);
        self.registry.max_extent = max(self.registry.max_extent, extent);

        let record = &self.registry.shapes[shape];
        match self.registry.bodies[record.body].set {
            _ if !record.def().enabled => {}
            BodySet::Disabled => {}
            BodySet::Awake(body_row) => {
                let mut row = new_proxy(&self.registry, shape, body_row, ProxyFlags::NEW);
                row.header.shape_class = class;
                self.registry.shapes[shape].proxy = self.awake.proxies.add(row, record.convex());
                self.awake.proxies.needs_rebind = true;
                self.sync_proxy(shape);
            }
            set @ (BodySet::Fixed | BodySet::Asleep(_)) => {
                let bounds = self.resting_bounds(shape);
                self.resting.any_bouncy |= set == BodySet::Fixed && record.def().restitution > 0.0;
                self.resting.new_bounds = self.resting.new_bounds.union(&bounds);
                self.tree_of(shape).insert(bounds, shape, class);
                self.registry.shapes[shape].tree_epoch = self.registry.epoch;
            }
        }
    }

    /// Undoes [`State::link_shape`]. The shape's contacts stay until the next step rebinds or ends them.
    pub(super) fn unlink_shape(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        self.overlaps.note_relinked(shape, record.shared());
        match self.registry.bodies[record.body].set {
            _ if !record.def().enabled => {}
            BodySet::Disabled => {}
            BodySet::Awake(_) => self.awake.proxies.kill(record.proxy),
            BodySet::Fixed | BodySet::Asleep(_) => {
                let bounds = self.resting_bounds(shape);
                self.tree_of(shape).remove(&bounds, shape);
                if let Some(row) = self.awake.proxies.static_proxy(shape) {
                    self.awake.proxies.kill(row);
                }
            }
        }
    }

    /// Makes the next broadphase look for all of a shape's pairs again, as it does for a new shape.
    pub(super) fn relink_shape(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        let has_proxy = record.def().enabled && self.body_row(record.body).is_some();
        let is_new = has_proxy && self.awake.proxies.header[record.proxy as usize].flags.contains(ProxyFlags::NEW);
        if !is_new {
            self.unlink_shape(shape);
            self.link_shape(shape);
        }
    }

    /// Moves the proxy of a shape of an awake body to where that body is.
    pub(super) fn sync_proxy(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        if record.def().enabled {
            let Proxies { placement, bounds, header, corners, .. } = &mut self.awake.proxies;
            let row = record.proxy as usize;
            let (body_row, margin) = (header[row].body as usize, self.settings.margin());
            let (bodies, space) = (&self.awake.bodies, &self.registry.box_space);
            Proxies::follow(&mut placement[row], &mut bounds[row], bodies, body_row, corners, space, margin);
        }
    }

    /// The box that a fixed or sleeping shape has in its tree.
    pub fn resting_bounds(&self, shape: u32) -> Bounds {
        self.registry.placed_at_rest(shape).bounds(&self.registry.box_space, Proxies::padding(self.settings.margin()))
    }

    fn tree_of(&mut self, shape: u32) -> &mut Tree {
        let record = &self.registry.shapes[shape];
        match (record.def().sensor, self.is_asleep(record.body)) {
            (true, _) => &mut self.resting.sensors,
            (false, true) => &mut self.resting.sleeping,
            (false, false) => &mut self.resting.fixed,
        }
    }

    /// The row of a shape's proxy. A fixed or sleeping shape gets a static proxy if it has none.
    pub fn proxy_of(&mut self, shape: u32) -> u32 {
        let record = &self.registry.shapes[shape];
        let body = &self.registry.bodies[record.body];
        if matches!(body.set, BodySet::Awake(_)) {
            return record.proxy;
        }
        if let Some(row) = self.awake.proxies.static_proxy(shape) {
            return row;
        }
        let mut row = new_proxy(&self.registry, shape, NONE, ProxyFlags::STATIC);
        // A fixed body never turns, so any point serves as its centre of mass. The shape's own centre keeps the arms of
        // its contacts short, and so precise.
        let center = if body.options.is_dynamic() { body.mass.center } else { record.local.offset };
        row.placement.follow(body.pose.position, body.pose.rotation(), center);
        row.bounds = self.resting_bounds(shape);
        row.previous_bounds = row.bounds;
        self.awake.proxies.add(row, record.convex())
    }
}

/// Joints.
impl State {
    /// Gives a joint a row if one of its bodies is awake and dynamic, and the other is awake or fixed. The joint is not
    /// yet in the constraint graph.
    pub(super) fn add_joint_row(&mut self, joint: u32) {
        let mut rows = [NONE; 2];
        let mut any_dynamic = false;
        for (row, body) in rows.iter_mut().zip(self.registry.joints[joint].bodies) {
            match self.registry.bodies[body].set {
                BodySet::Awake(body_row) => {
                    *row = body_row;
                    any_dynamic |= self.awake.bodies.is_dynamic(body_row as usize);
                }
                BodySet::Fixed => {}
                BodySet::Asleep(_) | BodySet::Disabled => return,
            }
        }
        if any_dynamic {
            self.awake.bodies.ask_for_choice(rows);
            self.registry.joints[joint].row = self.awake.joints.push(JointRow::of(&self.registry, joint, rows));
        }
    }

    /// Puts a joint in the constraint graph if it can have a row.
    ///
    /// A joint with no row keeps its colour and forces if it is asleep, so that it wakes as it was. Any other loses
    /// them.
    pub fn link_joint(&mut self, joint: u32) {
        if !self.registry.joints[joint].is_awake() {
            self.add_joint_row(joint);
        }
        let record = &self.registry.joints[joint];
        if let Some(header) = self.awake.joints.header.get_mut(record.row as usize) {
            let rows = header.dynamic_bodies();
            header.colour =
                islands::add_constraint(&mut self.awake.bodies, ConstraintKind::Joints, rows, header.colour);
            return;
        }
        let any_disabled = record.bodies.iter().any(|&body| self.registry.bodies[body].set == BodySet::Disabled);
        let any_asleep = record.bodies.iter().any(|&body| self.is_asleep(body));
        if any_disabled || !any_asleep {
            let record = &mut self.registry.joints[joint];
            record.colour = UNCOLOURED;
            record.forces = JointForces::default();
        }
    }

    /// Takes a joint out of the graph and the columns. The next step links it again if it can.
    pub(super) fn unlink_joint(&mut self, joint: u32) {
        let row = self.registry.joints[joint].row;
        if row != NONE {
            let JointRow { header, forces, .. } = self.awake.joints.swap_remove(row as usize);
            let bodies = &mut self.awake.bodies;
            islands::remove_constraint(bodies, ConstraintKind::Joints, header.dynamic_bodies(), header.colour);
            bodies.ask_for_choice(header.bodies);
            if let Some(moved) = self.awake.joints.header.get(row as usize) {
                self.registry.joints[moved.slot].row = row;
            }
            let record = &mut self.registry.joints[joint];
            record.row = NONE;
            record.forces = forces;
            record.colour = header.colour;
        }
        grow(&mut self.pending.joints).push(joint);
    }
}

fn new_proxy(registry: &Registry, shape: u32, body_row: u32, mut flags: ProxyFlags) -> ProxyRow {
    let record = &registry.shapes[shape];
    let (def, body) = (record.def(), &registry.bodies[record.body]);
    flags.set(ProxyFlags::EVENTS, def.events);
    flags.set(ProxyFlags::HOOKS, def.hooks);
    flags.set(ProxyFlags::ONE_WAY, record.shared().is_one_way());
    flags.set(ProxyFlags::SURFACE, def.has_surface_effects());
    flags.set(ProxyFlags::SENSOR, def.sensor);
    flags.set(ProxyFlags::DYNAMIC, body.options.is_dynamic());
    let header = ProxyHeader { body: body_row, shape, flags, class: record.convex().class, shape_class: 0 };
    ProxyRow::new(header, ShapeInfo::new(body.key, record.number, def), record.convex(), record.local)
}
