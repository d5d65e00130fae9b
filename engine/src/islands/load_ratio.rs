//! Estimates from its definition how badly the sweep would hold a mechanism.
//!
//! In the sweep a joint is a spring of stiffness m w^2, where m is the effective mass of its own two bodies and w is the
//! joints' frequency. Under the weight of a mass M it sags by (M / m) g / w^2. The *load ratio* is the sum of M / m
//! over joints in series, and likewise with inertias for joints that hold an angle.
//!
//! Poses play no part, but for the gravity of a field, and every sum is taken in key order. So the estimate is the same
//! whenever it is made.

use crate::definition::{Joint, JointKind, Solver};
use crate::math::{CompactSort, Vec2, max, min};
use crate::storage::{NONE, Registry};

/// In place of a body's index: any body of infinite mass.
pub(super) const GROUND: u32 = NONE;

/// Bodies within this ratio of the heaviest are alike. A bridge or a net of like links is meant to sag, however many
/// links it has, so joints between such bodies do not count as stretching.
const LIKE_MASS_RATIO: f64 = 4.0;

/// A hinge whose limits are closer than this, in radians, is as good as a weld.
const LOCKED_RANGE: f32 = 0.1;

#[derive(Default)]
pub(super) struct Mechanism {
    pub bodies: Vec<MechanismBody>,
    pub joints: Vec<MechanismJoint>,
}

#[derive(Clone, Copy)]
pub(super) struct MechanismBody {
    pub row: u32,
    pub slot: u32,
    pub solver: Option<Solver>,
    key: u64,
    mass: f64,
    /// Zero if the body cannot turn.
    inverse_inertia: f64,
    inertia: f64,
    center: Vec2,
    /// The strength of its gravity.
    gravity: f64,
}

impl MechanismBody {
    pub fn new(row: u32, slot: u32, registry: &Registry, gravity: f32) -> Self {
        let record = &registry.bodies[slot];
        Self {
            row,
            slot,
            solver: record.options.solver,
            key: record.key,
            mass: record.mass.mass.into(),
            inverse_inertia: record.inverse_inertia().into(),
            inertia: record.mass.inertia.into(),
            center: record.mass.center,
            gravity: gravity.into(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct MechanismJoint {
    pub slot: u32,
    /// Indices into the mechanism's bodies, or [`GROUND`].
    pub bodies: [u32; 2],
}

/// A joint as seen from one of its bodies. Sorting these lists each body's joints in key order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct HalfEdge {
    from: u32,
    key: u64,
    to: u32,
    slot: u32,
    /// The side of the joint that `from` is on.
    side: usize,
}

/// A body in a spanning tree of the mechanism.
#[derive(Clone, Copy, Default)]
struct Node {
    is_reached: bool,
    /// The joint from its parent. A root body has none.
    edge: Option<HalfEdge>,
    /// The mass that this joint carries, and that mass's first and second moments about the joint with every limb
    /// stretched out straight.
    moments: [f64; 3],
    /// The load ratio of the path from the root to here.
    ratio: f64,
    /// Whether every joint on that path holds its angle.
    is_held: bool,
}

/// Memory for the estimate.
#[derive(Default)]
pub(super) struct LoadRatio {
    edges: Vec<HalfEdge>,
    nodes: Vec<Node>,
    /// The bodies, each after its parent in the tree.
    order: Vec<u32>,
}

impl LoadRatio {
    /// The greatest of the ratios for stretching, bending and slipping of gears.
    pub fn of(&mut self, mechanism: &Mechanism, registry: &Registry) -> f64 {
        let Mechanism { bodies, joints } = mechanism;
        let by_mass = |a: &&MechanismBody, b: &&MechanismBody| a.mass.total_cmp(&b.mass).then(b.key.cmp(&a.key));
        let Some((heaviest, load)) = (0..).zip(bodies).max_by(|a, b| by_mass(&a.1, &b.1)) else { return 0.0 };
        let are_alike = bodies.iter().all(|body| LIKE_MASS_RATIO * body.mass >= load.mass);
        let is_free = |joint: &Joint| !may_hold_angle(joint) && !matches!(joint.kind, JointKind::Gear { .. });
        if are_alike && joints.iter().all(|joint| is_free(registry.joints[joint.slot].def())) {
            return 0.0;
        }

        self.edges.clear();
        for &MechanismJoint { slot, bodies } in joints {
            let key = registry.joints[slot].key;
            self.edges.extend([0, 1].map(|side| HalfEdge {
                from: bodies[side],
                key,
                to: bodies[1 - side],
                slot,
                side,
            }));
        }
        self.edges.compact_sort();
        let is_grounded = self.edges.last().is_some_and(|edge| edge.from == GROUND);
        let stretching = self.stretching(bodies, registry, heaviest);
        let support = if is_grounded { GROUND } else { self.middle(bodies) };
        let bending = self.bending(bodies, registry, support);
        max(max(stretching, bending), self.slipping(bodies, registry))
    }

    /// Fills `nodes` and `order` by a breadth-first search from a body or from the ground.
    fn grow_tree(&mut self, count: usize, root: u32) {
        self.nodes.clear();
        self.nodes.resize(count, Node::default());
        self.order.clear();
        self.order.push(root);
        if let Some(node) = self.nodes.get_mut(root as usize) {
            node.is_reached = true;
        }
        let mut next = 0;
        while let Some(&parent) = self.order.get(next) {
            next += 1;
            for &edge in edges_from(&self.edges, parent) {
                if let Some(node) = self.nodes.get_mut(edge.to as usize).filter(|node| !node.is_reached) {
                    *node = Node { is_reached: true, edge: Some(edge), ..Node::default() };
                    self.order.push(edge.to);
                }
            }
        }
    }

    /// The heaviest body may hang from, or stand on, any other.
    fn stretching(&mut self, bodies: &[MechanismBody], registry: &Registry, heaviest: u32) -> f64 {
        self.grow_tree(bodies.len(), heaviest);
        let load = bodies[heaviest as usize].mass;
        let mut greatest = 0.0;
        for &body in &self.order {
            let Some(edge) = self.nodes[body as usize].edge else { continue };
            let [a, b] = [edge.from, edge.to].map(|body| bodies[body as usize].mass);
            let counts = LIKE_MASS_RATIO * min(a, b) < load && holds_place(registry.joints[edge.slot].def());
            let ratio = self.nodes[edge.from as usize].ratio + if counts { load / a + load / b } else { 0.0 };
            self.nodes[body as usize].ratio = ratio;
            greatest = max(greatest, ratio);
        }
        greatest
    }

    /// The body from which no branch of the present tree has over half of the mass. A free mechanism can balance on that
    /// body, but cannot be held out by one of its ends.
    fn middle(&mut self, bodies: &[MechanismBody]) -> u32 {
        let total: f64 = self.order.iter().map(|&body| bodies[body as usize].mass).sum();
        for &body in self.order.iter().rev() {
            let node = self.nodes[body as usize];
            let mass = node.moments[0] + bodies[body as usize].mass;
            match node.edge {
                Some(edge) if 2.0 * mass <= total => self.nodes[edge.from as usize].moments[0] += mass,
                _ => return body,
            }
        }
        self.order[0]
    }

    /// A joint that holds its angle bears the inertia of all that lies beyond it.
    fn bending(&mut self, bodies: &[MechanismBody], registry: &Registry, root: u32) -> f64 {
        self.grow_tree(bodies.len(), root);
        let anchor = |edge: HalfEdge, side: usize| anchors(registry.joints[edge.slot].def())[side];
        for &body in self.order[1..].iter().rev() {
            let Node { edge: Some(edge), moments: [mass, first, second], .. } = self.nodes[body as usize] else {
                continue;
            };
            let own = &bodies[body as usize];
            let arm = f64::from((anchor(edge, 1 - edge.side) - own.center).length());
            let [mass, first, second] =
                [mass + own.mass, first + own.mass * arm, second + own.inertia + own.mass * arm * arm];
            self.nodes[body as usize].moments = [mass, first, second];

            let Some(Node { edge: Some(parent_edge), moments, .. }) = self.nodes.get_mut(edge.from as usize) else {
                continue;
            };
            // A joint that turns freely passes on weight, but no leverage.
            let [first, second] =
                if may_hold_angle(registry.joints[edge.slot].def()) { [first, second] } else { [0.0; 2] };
            let span = f64::from((anchor(edge, edge.side) - anchor(*parent_edge, 1 - parent_edge.side)).length());
            moments[0] += mass;
            moments[1] += first + mass * span;
            moments[2] += second + span * (2.0 * first + mass * span);
        }

        let mut greatest = 0.0;
        for &body in &self.order[1..] {
            let Node { edge: Some(edge), moments: [_, first, second], .. } = self.nodes[body as usize] else {
                continue;
            };
            let parent = self.nodes.get(edge.from as usize).filter(|parent| parent.edge.is_some());
            let joint = registry.joints[edge.slot].def();
            // A motor that is too weak for its load, or whose base swings freely, is only friction.
            let is_base_held = parent.is_none_or(|parent| parent.is_held);
            let gravity = bodies[body as usize].gravity;
            let motor_holds = is_base_held && joint.motor.is_some_and(|motor| f64::from(motor.max) > gravity * first);
            let holds = locks_angle(joint) || (may_hold_angle(joint) && motor_holds);
            let sides = [(edge.from, edge.side), (edge.to, 1 - edge.side)]
                .map(|(body, side)| (bodies.get(body as usize), anchors(joint)[side]));
            let own_ratio = if holds { second * held_inverse_inertia(sides) } else { 0.0 };
            let ratio = parent.map_or(0.0, |parent| parent.ratio) + own_ratio;
            let node = &mut self.nodes[body as usize];
            (node.ratio, node.is_held) = (ratio, holds && is_base_held);
            greatest = max(greatest, ratio);
        }
        greatest
    }

    /// Every gear joint may have to turn the geared body that has the most inertia about its axle. Call this after a
    /// tree has been grown, which puts the bodies in an order that does not depend on their rows.
    fn slipping(&self, bodies: &[MechanismBody], registry: &Registry) -> f64 {
        let (mut load, mut compliance) = (0.0, 0.0);
        for (body, own) in self.order.iter().filter_map(|&body| Some((body, bodies.get(body as usize)?))) {
            let (mut arm, mut is_geared) = (0.0, false);
            for edge in edges_from(&self.edges, body) {
                let joint = registry.joints[edge.slot].def();
                match joint.kind {
                    JointKind::Revolute => arm = max(arm, f64::from((anchors(joint)[edge.side] - own.center).length())),
                    JointKind::Gear { ratio } if joint.spring.is_none() => {
                        let lever = if edge.side == 0 { f64::from(ratio) } else { 1.0 };
                        compliance += lever * lever * own.inverse_inertia;
                        is_geared = true;
                    }
                    _ => {}
                }
            }
            if is_geared {
                load = max(load, own.inertia + own.mass * arm * arm);
            }
        }
        load * compliance
    }
}

fn edges_from(edges: &[HalfEdge], body: u32) -> impl Iterator<Item = &HalfEdge> {
    edges[edges.partition_point(|edge| edge.from < body)..].iter().take_while(move |edge| edge.from == body)
}

fn anchors(joint: &Joint) -> [Vec2; 2] {
    [joint.anchor_a, joint.anchor_b]
}

/// Whether a joint can be rigid against a force.
fn holds_place(joint: &Joint) -> bool {
    match joint.kind {
        JointKind::Distance => joint.spring.is_none() || joint.limits.is_some(),
        JointKind::Rack { .. } => joint.spring.is_none(),
        JointKind::Motor { .. } | JointKind::Gear { .. } => false,
        _ => true,
    }
}

/// Whether a joint is rigid against any torque.
fn locks_angle(joint: &Joint) -> bool {
    match joint.kind {
        JointKind::Weld => joint.spring.is_none(),
        JointKind::Prismatic { .. } => true,
        JointKind::Revolute => joint.limits.is_some_and(|[lower, upper]| upper - lower < LOCKED_RANGE),
        _ => false,
    }
}

/// Whether a joint locks its angle, or has a motor that may be strong enough to hold it.
fn may_hold_angle(joint: &Joint) -> bool {
    locks_angle(joint) || (matches!(joint.kind, JointKind::Revolute) && joint.motor.is_some())
}

/// The relative spin that a unit angular impulse gives two bodies whose anchors are held together, when their centres
/// lie on opposite sides of the anchors. `solver/joint/point.rs` has the general formula.
fn held_inverse_inertia(sides: [(Option<&MechanismBody>, Vec2); 2]) -> f64 {
    let [[mass_a, inertia_a, arm_a], [mass_b, inertia_b, arm_b]] = sides.map(|(body, anchor)| {
        body.map_or([0.0; 3], |body| [1.0 / body.mass, body.inverse_inertia, (anchor - body.center).length().into()])
    });
    let (inverse_mass, span) = (mass_a + mass_b, arm_a + arm_b);
    ((inertia_a + inertia_b) * inverse_mass + inertia_a * inertia_b * span * span)
        / (inverse_mass + inertia_a * arm_a * arm_a + inertia_b * arm_b * arm_b)
}
