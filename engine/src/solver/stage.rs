//! The solver stage: gives each of the plan's groups a workspace, and one worker or all of them.
#![expect(unsafe_code, reason = "groups are solved at the same time")]

use std::sync::{Mutex, PoisonError};

use bytemuck::Zeroable;
use crossbeam_utils::CachePadded;

use super::access::WorldColumns;
use super::constants::Constants;
use super::exact_systems::{CoupledSystems, ExactSystems};
use super::sweep::{HeapWorkspace, JointColumnsInUse, StackWorkspace, Workspace, solve_group};
use crate::definition::StepParams;
use crate::islands::Plan;
use crate::parallel::Team;
use crate::simd::Backend;
use crate::storage::{Awake, Registry};

/// The solver's memory: one workspace for each worker.
#[derive(Default)]
pub(crate) struct SolverStage {
    workspaces: Vec<CachePadded<Mutex<HeapWorkspace>>>,
    /// Made when a plan first has exact systems.
    exact: Option<Box<ExactSystems>>,
}

impl SolverStage {
    /// Sets each body's velocity and travel, and each constraint's forces. `plan` must be up to date with `awake`.
    /// `registries` has one for each of the [joined worlds](super::JoinedWorlds), or just the one world's.
    pub fn solve(
        &mut self,
        team: Team,
        backend: Backend,
        params: &StepParams,
        plan: &Plan,
        awake: &mut Awake,
        registries: &[&Registry],
    ) {
        let Some(systems) = plan.systems.as_deref() else {
            return self.sweep(team, backend, params, plan, (awake, registries), |_| CoupledSystems::NONE);
        };
        let mut exact = self.exact.take().unwrap_or_default();
        exact.begin(team, systems, awake, registries[0], params);
        self.sweep(team, backend, params, plan, (awake, registries), |group| exact.coupled_with(systems, group));
        // The sweep has let the exact bodies fly freely, and this replaces its result.
        exact.store(systems, awake, params);
        self.exact = Some(exact);
    }

    /// Solves every group, in step with the exact systems that `coupled` gives for its index.
    fn sweep<'a>(
        &mut self,
        team: Team,
        backend: Backend,
        params: &StepParams,
        plan: &Plan,
        (awake, registries): (&mut Awake, &[&Registry]),
        coupled: impl Fn(usize) -> CoupledSystems<'a> + Sync,
    ) {
        let constants = Constants::new(params);
        let groups = plan.groups();
        let world = WorldColumns::new(awake, plan, registries);
        let solve_in = |workspace: Workspace, team: Team, index: usize| {
            // SAFETY: each group of the plan is solved once below. The plan has every body and constraint in one
            // group at most, and takes its colours from the constraint graph. Debug builds check the colours.
            unsafe { solve_group(team, backend, &constants, &world, &groups[index], coupled(index), workspace) }
        };

        match groups {
            [] => return,
            [only] if StackWorkspace::fits(only) => {
                return solve_in(StackWorkspace::zeroed().workspace(&mut Vec::new()), Team::SOLO, 0);
            }
            _ => self.reserve(team.workers(), plan),
        }
        let solve = |team: Team, index: usize, worker: usize| {
            let mut memory = self.workspaces[worker].lock().unwrap_or_else(PoisonError::into_inner);
            solve_in(memory.workspace(), team, index);
        };
        for index in (0..groups.len()).filter(|&index| groups[index].shared) {
            solve(team, index, 0);
        }
        if groups.iter().any(|group| !group.shared) {
            team.run(groups.len(), |index, worker| {
                if !groups[index].shared {
                    solve(Team::SOLO, index, worker);
                }
            });
        }
    }

    /// Any worker may get any group that is not shared, so every workspace is sized for all of those. A steady world
    /// then allocates nothing. Shared groups use the first workspace.
    fn reserve(&mut self, workers: usize, plan: &Plan) {
        if self.workspaces.len() < workers {
            self.workspaces.reserve_exact(workers - self.workspaces.len());
            self.workspaces.resize_with(workers, Default::default);
        }
        let (main_coordinates, extras) = (plan.any_main_coordinates, plan.any_joint_extras);
        let in_use = JointColumnsInUse { main_coordinates, extras };
        for (worker, workspace) in self.workspaces[..workers].iter_mut().enumerate() {
            let groups = plan.groups().iter().filter(|group| worker == 0 || !group.shared);
            workspace.get_mut().unwrap_or_else(PoisonError::into_inner).reserve(groups, in_use);
        }
    }
}
