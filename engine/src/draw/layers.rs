//! Finds what is in view, and draws each layer of it.

use super::canvas::{Canvas, DrawnShape};
use super::color::Color;
use super::options::Coloring;
use crate::definition::BodyKind;
use crate::math::{Bounds, Position, max, min};
use crate::state::State;
use crate::storage::{BodySet, ContactFlags, ContactRecord, NONE, ProxyFlags, find_root};

/// The length of a contact's normal, as a share of the thickness of the thinner dynamic shape.
const NORMAL_LENGTH: f32 = 0.3;

/// More strips than a screen has pixels would show nothing, so then none is drawn.
const MAX_STRIPS: f64 = 8192.0;

/// How far the colour of a sleeping body is faded to the background.
const SLEEPER_FADE: f32 = 0.4;

pub(super) struct Painter<'a> {
    state: &'a State,
    /// The corners of the view in the world.
    corners: [Position; 2],
    /// The same in the box space.
    view: Bounds,
    canvas: &'a mut dyn Canvas,
}

impl<'a> Painter<'a> {
    pub fn new(state: &'a State, view: Option<[Position; 2]>, canvas: &'a mut dyn Canvas) -> Self {
        // The view must stop short of the empty box's corners, or it would take in the unused lanes of a tree's nodes.
        let limit = Position::new(1e29, 1e29);
        let inside = |p: Position| Position::new(p.x.clamp(-limit.x, limit.x), p.y.clamp(-limit.y, limit.y));
        let [a, b] = view.map_or([Position::new(-limit.x, -limit.y), limit], |view| view.map(inside));
        let corners = a.sorted_with(b);
        Self { state, corners, view: state.registry.box_space.bounds_between(corners[0], corners[1]), canvas }
    }

    /// Whether the box around two points meets the view.
    fn is_in_view(&self, [a, b]: [Position; 2]) -> bool {
        let ([low, high], [view_low, view_high]) = (a.sorted_with(b), self.corners);
        low.x <= view_high.x && low.y <= view_high.y && view_low.x <= high.x && view_low.y <= high.y
    }

    fn awake_boxes(&self) -> impl Iterator<Item = (u32, Bounds)> {
        let proxies = &self.state.awake.proxies;
        let rows = proxies.header.iter().zip(proxies.bounds.iter());
        rows.filter(|(header, _)| !header.flags.intersects(ProxyFlags::DEAD | ProxyFlags::STATIC))
            .map(|(header, &bounds)| (header.shape, bounds))
    }

    /// The slots and boxes of the shapes in view, in an order that stays the same from frame to frame: static shapes
    /// first, sensors last, and then by key.
    pub fn visible_shapes(&self) -> Vec<(u32, Bounds)> {
        let State { registry, resting, .. } = self.state;
        let mut shapes: Vec<_> = self.awake_boxes().filter(|(_, bounds)| bounds.overlaps(&self.view)).collect();
        for tree in [&resting.fixed, &resting.sleeping, &resting.sensors] {
            tree.overlapping(&self.view, |node, lane| shapes.push((node.item(lane), node.bounds(lane))));
        }
        shapes.sort_by_cached_key(|&(shape, _)| {
            let record = &registry.shapes[shape];
            let body = &registry.bodies[record.body];
            (record.def().sensor, body.options.kind != BodyKind::Static, body.key, record.number)
        });
        shapes
    }

    pub fn shapes(&mut self, shapes: &[(u32, Bounds)], coloring: Coloring) {
        let state = self.state;
        for &(shape, _) in shapes {
            let record = &state.registry.shapes[shape];
            let sensor = record.def().sensor;
            let color = if sensor { Color::SENSOR } else { self.color(record.body, coloring) };
            self.canvas.shape(&DrawnShape {
                tag: state.registry.tag(shape),
                color,
                sensor,
                placed: state.placed(shape),
            });
        }
    }

    fn color(&self, body: u32, coloring: Coloring) -> Color {
        let (record, asleep) = (&self.state.registry.bodies[body], self.state.is_asleep(body));
        let varied = |key| Color::of_key(key).towards(Color::BACKGROUND, if asleep { SLEEPER_FADE } else { 0.0 });
        match coloring {
            _ if record.options.kind == BodyKind::Kinematic && !record.options.frozen => Color::KINEMATIC,
            _ if !record.options.is_dynamic() => Color::STATIC,
            Coloring::State if asleep => Color::ASLEEP,
            Coloring::State if record.options.bullet => Color::BULLET,
            Coloring::State if record.exact_time > 0.0 => Color::EXACT,
            Coloring::State => Color::AWAKE,
            Coloring::Island => varied(self.island_key(body)),
            Coloring::Body => varied(record.key),
        }
    }

    /// A key that is the same for all bodies of a body's island.
    fn island_key(&self, body: u32) -> u64 {
        let (registry, bodies) = (&self.state.registry, &self.state.awake.bodies);
        match registry.bodies[body].set {
            BodySet::Awake(row) => bodies.key[find_root(&bodies.parent, row) as usize],
            BodySet::Asleep(island) if island != NONE => {
                registry.bodies[registry.sleeping_islands[island].bodies[0]].key
            }
            _ => registry.bodies[body].key,
        }
    }

    /// Draws the edges of strips that are `width` apart on an axis, as far as there are awake shapes.
    pub fn strips(&mut self, axis: usize, width: f32) {
        let awake = self.awake_boxes().fold(Bounds::EMPTY, |all, (_, bounds)| all.union(&bounds));
        let (own, view, width) = (awake.sides(), self.view.sides(), f64::from(width));
        let low = [0, 1].map(|axis| f64::from(max(own[axis], view[axis])));
        let high = [2, 3].map(|axis| f64::from(min(own[axis], view[axis])));
        // A coordinate is rounded to the nearest strip, so edges lie at odd multiples of half a width.
        let (first, last) = ((low[axis] / width - 0.5).ceil(), (high[axis] / width - 0.5).floor());
        if !awake.overlaps(&self.view) || last - first > MAX_STRIPS {
            return;
        }
        for strip in first as i64..=last as i64 {
            let [from, to] = [low, high].map(|mut end| {
                end[axis] = (strip as f64 + 0.5) * width;
                self.state.registry.box_space.to_world(end.into(), false)
            });
            self.canvas.line(from, to, Color::STRIP);
        }
    }

    pub fn bounds(&mut self, shapes: &[(u32, Bounds)]) {
        for &(_, bounds) in shapes {
            let [low, high] = self.state.registry.box_space.corners_in_world(bounds);
            self.path(&[low, Position::new(high.x, low.y), high, Position::new(low.x, high.y), low], Color::BOUNDS);
        }
    }

    fn path(&mut self, points: &[Position], color: Color) {
        for pair in points.windows(2) {
            if pair[0] != pair[1] && self.is_in_view([pair[0], pair[1]]) {
                self.canvas.line(pair[0], pair[1], color);
            }
        }
    }

    fn dot(&mut self, at: Position, color: Color) {
        if self.is_in_view([at, at]) {
            self.canvas.dot(at, color);
        }
    }

    pub fn joints(&mut self) {
        let state = self.state;
        for slot in state.registry.joints.slots() {
            let record = &state.registry.joints[slot];
            let (joint, bodies) = (record.def(), record.bodies);
            if joint.is_only_a_filter()
                || bodies.iter().any(|&body| state.registry.bodies[body].set == BodySet::Disabled)
            {
                continue;
            }
            let [a, b] = [(bodies[0], joint.anchor_a), (bodies[1], joint.anchor_b)].map(|(body, anchor)| {
                let anchor = state.motion(body).pose.to_world(anchor);
                // A static body's origin can be far from its shapes, so a line to it would only mislead.
                if state.registry.bodies[body].options.is_dynamic() {
                    self.path(&[state.center_of_mass(body), anchor], Color::JOINT_ARM);
                }
                anchor
            });
            if let Some([ground_a, ground_b]) = joint.kind.ground_anchors() {
                self.path(&[a, ground_a, ground_b, b], Color::JOINT);
                [ground_a, ground_b].into_iter().for_each(|point| self.dot(point, Color::JOINT));
            } else {
                self.path(&[a, b], Color::JOINT);
            }
            self.dot(a, Color::JOINT);
            if (b - a).length() > state.settings.margin() {
                self.dot(b, Color::JOINT);
            }
        }
    }

    pub fn contacts(&mut self, shapes: &[(u32, Bounds)]) {
        let State { registry, awake, pending, .. } = self.state;
        let island = |&(shape, _): &(u32, Bounds)| match registry.bodies[registry.shapes[shape].body].set {
            BodySet::Asleep(island) if island != NONE => Some(island),
            _ => None,
        };
        let mut islands: Vec<u32> = shapes.iter().filter_map(island).collect();
        islands.sort_unstable();
        islands.dedup();
        let asleep = islands.iter().flat_map(|&island| registry.sleeping_islands[island].contacts.iter());
        asleep.chain(&pending.contacts).for_each(|contact| self.contact(contact));
        awake.contacts.records(&awake.proxies).for_each(|contact| self.contact(&contact));
    }

    fn contact(&mut self, contact: &ContactRecord) {
        let (state, manifold) = (self.state, contact.manifold());
        let registry = &state.registry;
        let is_there = |&shape: &u32| {
            registry.shapes.is_live(shape) && registry.bodies[registry.shapes[shape].body].set != BodySet::Disabled
        };
        if !contact.shapes.iter().all(is_there) {
            return;
        }
        let dynamic_side = contact.flags.dynamic_side();
        let (own, other) =
            (&registry.shapes[contact.shapes[dynamic_side]], &registry.shapes[contact.shapes[1 - dynamic_side]]);
        // Only dynamic shapes set the length, so the dynamic one stands in for a shape of infinite mass.
        let second = if contact.flags.intersects(ContactFlags::INFINITE_MASS) { own } else { other };
        let length = NORMAL_LENGTH * 2.0 * min(own.convex().min_extent, second.convex().min_extent);
        let normal = manifold.normal * if dynamic_side == 0 { -length } else { length };
        for point in 0..1 + usize::from(contact.flags.contains(ContactFlags::TWO_POINTS)) {
            if manifold.forces.normal[point] > 0.0 || manifold.separation[point] <= state.settings.slop() {
                let at = state.center_of_mass(own.body) + manifold.arm(dynamic_side, point);
                self.path(&[at, at + normal], Color::CONTACT);
                self.dot(at, Color::CONTACT);
            }
        }
    }
}
