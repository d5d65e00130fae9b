//! Runs a plan's exact systems, in parallel and in step with the sweep where they share bodies with it.

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sweep2d_profiling::zone;

use super::exact::System;
use super::spatial::SpatialRow;
use crate::definition::StepParams;
use crate::islands::{SystemLayout, Systems};
use crate::parallel::Team;
use crate::storage::{Awake, Registry};

/// The memory of each system. No two tasks want the same one, so the locks never wait.
#[derive(Default)]
pub(super) struct ExactSystems(Vec<Mutex<System>>);

fn lock(system: &Mutex<System>) -> MutexGuard<'_, System> {
    system.lock().unwrap_or_else(PoisonError::into_inner)
}

impl ExactSystems {
    /// Loads every system, and solves those that share no body with the sweep.
    pub fn begin(&mut self, team: Team, systems: &Systems, awake: &Awake, registry: &Registry, params: &StepParams) {
        let layouts = systems.layouts();
        if self.0.len() < layouts.len() {
            self.0.resize_with(layouts.len(), Default::default);
        }
        team.ranges(0..layouts.len(), 1, |range| {
            zone!("exact");
            for (system, layout) in self.0[range.clone()].iter().zip(&layouts[range]) {
                let mut system = lock(system);
                system.load(layout, awake, registry, params);
                if layout.shared.is_empty() {
                    system.run_alone(layout, params.settings.substeps);
                }
            }
        });
    }

    pub fn coupled_with<'a>(&'a self, systems: &'a Systems, group: usize) -> CoupledSystems<'a> {
        CoupledSystems { indices: systems.coupled_with(group), systems: &self.0, layouts: systems.layouts() }
    }

    pub fn store(&self, systems: &Systems, awake: &mut Awake, params: &StepParams) {
        for (system, layout) in self.0.iter().zip(systems.layouts()) {
            lock(system).store(layout, awake, params);
        }
    }
}

/// The systems that share bodies with one group. No two of them share a body with each other.
#[derive(Clone, Copy)]
pub(super) struct CoupledSystems<'a> {
    /// See [`Systems::coupled_with`].
    indices: &'a [(u32, u32)],
    systems: &'a [Mutex<System>],
    layouts: &'a [SystemLayout],
}

impl CoupledSystems<'_> {
    pub const NONE: Self = Self { indices: &[], systems: &[], layouts: &[] };

    pub fn len(&self) -> usize {
        self.indices.len()
    }

    /// Runs one pass of some of the systems on the velocities of the group's members.
    pub fn run(
        &self,
        range: Range<usize>,
        velocities: &[SpatialRow],
        pass: fn(&mut System, &SystemLayout, &[SpatialRow]),
    ) {
        zone!("exact");
        self.among(range).for_each(|(mut system, layout)| pass(&mut system, layout, velocities));
    }

    /// Gives the shared bodies the velocities that the last pass found.
    pub fn write_shared(&self, velocities: &mut [SpatialRow]) {
        self.among(0..self.len()).for_each(|(system, layout)| system.write_shared(layout, velocities));
    }

    fn among(&self, range: Range<usize>) -> impl Iterator<Item = (MutexGuard<'_, System>, &SystemLayout)> {
        self.indices[range]
            .iter()
            .map(|&(_, index)| (lock(&self.systems[index as usize]), &self.layouts[index as usize]))
    }
}
