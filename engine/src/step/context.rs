//! What the stages of a step share.

use std::sync::Arc;

use crate::broadphase::{Broadphase, ExistingContacts};
use crate::continuous::Continuous;
use crate::definition::{Hooks, StepParams};
use crate::islands::{ContactScan, Plan, SleepPass, SolverChoice};
use crate::math::Vec2;
use crate::narrowphase::{ContactFilter, Narrowphase, Seams};
use crate::parallel::{Sharing, SharingChoice, Team, WorkerPool};
use crate::sensors::{FluidPass, GravityPass, SensorPass};
use crate::simd::Backend;
use crate::solver::{Advanced, SolverStage};
use crate::state::State;
use crate::storage::{CompactionScratch, Velocity};

/// What a step may use of the machine. None of it changes a result.
#[derive(Clone, Copy)]
pub(crate) struct Hardware {
    pub backend: Backend,
    pub max_threads: usize,
    pub sharing: Sharing,
}

impl Default for Hardware {
    fn default() -> Self {
        Self { backend: Backend::default(), max_threads: usize::MAX, sharing: Sharing::default() }
    }
}

/// A step in progress. Each stage is a method.
pub(super) struct Step<'a> {
    pub state: &'a mut State,
    pub scratch: &'a mut Scratch,
    pub params: &'a StepParams,
    pub team: Team<'a>,
    pub backend: Backend,
    pub hooks: &'a mut dyn Hooks,
}

/// The memory that the stages keep from step to step. None of it is state.
#[derive(Default)]
pub(crate) struct Scratch {
    pub broadphase: Broadphase,
    pub(super) existing_contacts: ExistingContacts,
    pub(super) narrowphase: Narrowphase,
    pub(super) seams: Seams,
    pub(super) contact_scan: ContactScan,
    /// Made when a body first has a joint.
    pub(super) solver_choice: Option<Box<SolverChoice>>,
    pub(super) plan: Plan,
    pub(super) solver: SolverStage,
    pub(super) continuous: Continuous,
    /// Each awake body's velocity before the solver ran, if sleep is on.
    pub(super) start_velocities: Vec<Velocity>,
    pub(super) advanced: Vec<Advanced>,
    pub(super) sleep_pass: SleepPass,
    pub(super) workers: Option<Arc<WorkerPool>>,
    pub(super) sharing: SharingChoice,
    pub(super) optional: Option<Box<OptionalScratch>>,
}

/// The memory for work that many worlds never do. It is made on first use, so that a small world stays small.
#[derive(Default)]
pub(super) struct OptionalScratch {
    pub compaction: CompactionScratch,
    /// The slots of the shapes that are crowded in this step.
    pub crowded: Vec<u32>,
    pub contact_filter: ContactFilter,
    pub fluid_pass: FluidPass,
    pub gravity_pass: GravityPass,
    pub sensor_pass: SensorPass,
}

impl OptionalScratch {
    /// See [`GravityPass::own_gravity`].
    pub fn own_gravity(optional: &Option<Box<Self>>) -> &[Option<Vec2>] {
        optional.as_ref().map_or(&[], |optional| optional.gravity_pass.own_gravity())
    }
}

impl Scratch {
    pub(super) fn optional(&mut self) -> &mut OptionalScratch {
        self.optional.get_or_insert_default()
    }
}
