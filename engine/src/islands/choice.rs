//! Chooses the solver for each *mechanism*: a set of dynamic bodies that joints connect.
//!
//! The choice depends only on definitions, so it is a cache. It is made again when an edit flags one of the bodies.
//! The one other input is the gravity on a body with a motor, so such a body is flagged in every step that it is in a field.

use super::load_ratio::{GROUND, LoadRatio, Mechanism, MechanismBody, MechanismJoint};
use crate::definition::{JointKind, Solver, StepParams};
use crate::math::{Vec2, inverse, max};
use crate::storage::{Awake, BodyFlags, NONE, Registry, resize_scratch};

/// [`Solver::Auto`] takes a mechanism whose load ratio is above this. With default settings the sweep lets a joint
/// sag by g / w^2 = 0.055 mm for each unit of the ratio, so this is a sag of about a centimetre. That tolerance is a
/// choice. A ragdoll is at about 30, a car at up to 150, and a crane or a welded beam in the thousands.
const MAX_FAST_LOAD_RATIO: f64 = 200.0;

/// The sweep follows a spring while (w h)^2 is at most this, for a substep of h. It damps a faster one, and softens one that
/// is faster still: see `solver/joint/spring.rs`.
const MAX_FAST_SPRING: f32 = 1.0;

/// Memory for choosing.
#[derive(Default)]
pub(crate) struct SolverChoice {
    mechanism: Mechanism,
    /// By row: the body's index in the mechanism being gathered, or [`NONE`].
    index_of: Vec<u32>,
    load_ratio: LoadRatio,
}

impl SolverChoice {
    /// Sets [`BodyFlags::WANTS_EXACT`] throughout every mechanism that has a body with [`BodyFlags::NEEDS_CHOICE`].
    ///
    /// `own_gravity` has, by row, the gravity of each body that does not simply have the world's.
    pub fn update(
        &mut self,
        awake: &mut Awake,
        registry: &Registry,
        own_gravity: &[Option<Vec2>],
        params: &StepParams,
    ) {
        let gravity = |row: u32| own_gravity.get(row as usize).copied().flatten().unwrap_or(params.gravity).length();
        resize_scratch(&mut self.index_of, awake.bodies.len(), NONE);
        for row in 0..awake.bodies.len() {
            if !awake.bodies.flags[row].contains(BodyFlags::NEEDS_CHOICE) {
                continue;
            }
            self.gather(row as u32, awake, registry, &gravity);
            let solver = self.solver(params);
            let wants_exact = solver == Solver::Exact || (solver == Solver::Auto && self.needs_exact(registry, params));
            for body in &self.mechanism.bodies {
                awake.bodies.set_wants_exact(body.row as usize, wants_exact);
                awake.bodies.flags[body.row as usize] -= BodyFlags::NEEDS_CHOICE;
                awake.bodies.flags[body.row as usize].set(BodyFlags::NAMED_SOLVER, solver != Solver::Auto);
                self.index_of[body.row as usize] = NONE;
            }
        }
    }

    /// Finds the mechanism of a body, by a breadth-first search along the awake joints.
    fn gather(&mut self, first: u32, awake: &Awake, registry: &Registry, gravity: &impl Fn(u32) -> f32) {
        self.mechanism.bodies.clear();
        self.mechanism.joints.clear();
        self.add_body(first, awake, registry, gravity);
        let mut next = 0;
        while let Some(&MechanismBody { row, slot, .. }) = self.mechanism.bodies.get(next) {
            next += 1;
            for joint in registry.joints_of(slot) {
                let Some(header) = awake.joints.header.get(registry.joints[joint].row as usize) else { continue };
                let rows = header.dynamic_bodies();
                let bodies = rows.map(|row| row.map_or(GROUND, |row| self.add_body(row, awake, registry, gravity)));
                // A joint between two dynamic bodies is met from both, and is listed from the first.
                if rows[0].or(rows[1]) == Some(row) {
                    self.mechanism.joints.push(MechanismJoint { slot: joint, bodies });
                }
            }
        }
    }

    /// Returns the body's index in the mechanism.
    fn add_body(&mut self, row: u32, awake: &Awake, registry: &Registry, gravity: &impl Fn(u32) -> f32) -> u32 {
        let index = &mut self.index_of[row as usize];
        if *index == NONE {
            *index = self.mechanism.bodies.len() as u32;
            self.mechanism.bodies.push(MechanismBody::new(
                row,
                awake.bodies.slot[row as usize],
                registry,
                gravity(row),
            ));
        }
        *index
    }

    /// Bodies' overrides come before the world's setting. Among them `Exact` wins, and then `Auto`.
    fn solver(&self, params: &StepParams) -> Solver {
        let is_asked = |&solver: &Solver| self.mechanism.bodies.iter().any(|body| body.solver == Some(solver));
        [Solver::Exact, Solver::Auto, Solver::Fast].into_iter().find(is_asked).unwrap_or(params.settings.solver)
    }

    /// What [`Solver::Auto`] chooses.
    fn needs_exact(&mut self, registry: &Registry, params: &StepParams) -> bool {
        // A joint in the sweep does not know of locks, so to it a locked body is as light along one axis as the other.
        let is_locked = |body: &MechanismBody| !registry.bodies[body.slot].options.locks().is_empty();
        let Mechanism { bodies, joints } = &self.mechanism;
        (!joints.is_empty() && bodies.iter().any(is_locked))
            || joints.iter().any(|joint| has_stiff_spring(joint, registry, params))
            || self.load_ratio.of(&self.mechanism, registry) > MAX_FAST_LOAD_RATIO
    }
}

/// Whether a joint's spring is given by a stiffness that may be too great for the sweep, on bodies as light as these.
fn has_stiff_spring(joint: &MechanismJoint, registry: &Registry, params: &StepParams) -> bool {
    let record = &registry.joints[joint.slot];
    let def = record.def();
    let Some(spring) = def.spring.filter(|spring| spring.is_absolute()) else { return false };
    let inverse_mass = |side: usize| {
        let body = &registry.bodies[record.bodies[side]];
        let arm = [def.anchor_a, def.anchor_b][side] - body.mass.center;
        let (angular, central) = (body.inverse_inertia(), inverse(body.mass.mass));
        let linear = central + angular * arm.dot(arm);
        match def.kind {
            _ if joint.bodies[side] == GROUND => 0.0,
            // About the anchor, by the parallel axis theorem.
            JointKind::Revolute | JointKind::Weld if joint.bodies.contains(&GROUND) => angular * central / linear,
            JointKind::Gear { ratio } | JointKind::Rack { ratio, .. } if side == 0 => angular * ratio * ratio,
            JointKind::Revolute | JointKind::Weld | JointKind::Gear { .. } => angular,
            JointKind::Motor { .. } => max(linear, angular),
            _ => linear,
        }
    };
    // The settings' substep and not this step's, which may be a short one.
    let h = params.settings.dt as f32 / params.settings.substeps as f32;
    spring.stiffness * h * h * (inverse_mass(0) + inverse_mass(1)) > MAX_FAST_SPRING
}
