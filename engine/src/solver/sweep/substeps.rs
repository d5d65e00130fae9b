//! Runs the jobs of a group's substeps, each on a range of its items.
#![expect(unsafe_code, reason = "graph colouring keeps the tasks apart")]

use std::ops::Range;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use super::passes::{BodyJob, ExactPass, Job};
use crate::parallel::UnsafeColumn;
use crate::simd::{Backend, kernel, wide_kernel};
use crate::solver::access::{BoundBatches, SharedBodies, SweptBodies};
use crate::solver::bodies::{integrate_positions, integrate_velocities, save_warm_start};
use crate::solver::constants::{BIASED, Constants, Pass, RELAX, SPRINGS, WARM_START};
use crate::solver::contact::{self, ArcTime, BounceRound, ContactBatch, ContactExtras, MAX_BOUNCE_ROUNDS, axis_locks};
use crate::solver::exact::System;
use crate::solver::exact_systems::CoupledSystems;
use crate::solver::joint::{self, JointBatch, JointExtras, MainCoordinate};

/// A group whose constraints have been prepared.
pub(super) struct Substeps<'a> {
    pub backend: Backend,
    pub constants: &'a Constants<'a>,
    pub coupled: CoupledSystems<'a>,
    pub bodies: SharedBodies<'a>,
    pub swept: SweptBodies<'a>,
    pub contacts: ContactColumns<'a>,
    pub joints: JointColumns<'a>,
    /// Whether a member is locked along an axis.
    pub has_locks: bool,
    /// The rounds of all substeps up to the last in which something bounced. It starts at zero.
    pub bounced_rounds: AtomicU32,
}

impl Substeps<'_> {
    /// # Safety
    ///
    /// All batches must be bound to the bodies. Only calls for the same job may run at the same time, with disjoint items,
    /// and if those are batches they must be of one colour. [`Job::TakeExact`] must run alone.
    pub unsafe fn run(&self, substep: u32, job: Job, items: Range<usize>) {
        if items.is_empty() {
            return;
        }
        let time = ArcTime::of_substep(self.constants, substep);
        // SAFETY: by the contract, a job's items and the bodies of its batches are this call's own, and the exact passes
        // only read velocities.
        unsafe {
            match job {
                Job::Bodies(job) => self.integrate(job, items),
                Job::Joints(WARM_START) => self.sweep_joints::<WARM_START>(items),
                Job::Joints(SPRINGS) => self.sweep_joints::<SPRINGS>(items),
                Job::Joints(BIASED) => self.sweep_joints::<BIASED>(items),
                Job::Joints(_) => self.sweep_joints::<RELAX>(items),
                Job::Contacts(WARM_START) => self.sweep_contacts::<WARM_START>(items, time),
                Job::Contacts(BIASED) => self.sweep_contacts::<BIASED>(items, time),
                Job::Contacts(_) => self.sweep_contacts::<RELAX>(items, time),
                Job::Bounce(round) => self.bounce(items, time, substep * MAX_BOUNCE_ROUNDS, round),
                Job::Exact(pass) => {
                    let pass = match pass {
                        ExactPass::Bounce => System::bounce,
                        ExactPass::Biased => System::solve_biased,
                        ExactPass::MoveAndRelax => System::move_and_relax,
                    };
                    self.coupled.run(items, self.bodies.velocities(), pass);
                }
                Job::TakeExact => self.coupled.write_shared(self.bodies.rows(0..self.bodies.len()).velocity),
            }
        }
    }

    /// # Safety
    ///
    /// Nothing else may read or write these bodies.
    unsafe fn integrate(&self, job: BodyJob, rows: Range<usize>) {
        // SAFETY: by the contract.
        let bodies = unsafe { self.bodies.rows(rows) };
        wide_kernel!(self.backend, _L => match job {
            BodyJob::SaveWarmStart => save_warm_start(bodies),
            BodyJob::IntegrateVelocities(true) => integrate_velocities::<true>(bodies),
            BodyJob::IntegrateVelocities(false) => integrate_velocities::<false>(bodies),
            BodyJob::IntegratePositions => integrate_positions(bodies, self.constants.h),
        });
    }

    /// A round does nothing unless something bounced in the one before it.
    ///
    /// # Safety
    ///
    /// Nothing else may read or write these batches or their bodies.
    unsafe fn bounce(&self, range: Range<usize>, time: ArcTime, earlier_rounds: u32, round: u32) {
        let bounced_rounds = self.bounced_rounds.load(Relaxed);
        if round > 0 && bounced_rounds < earlier_rounds + round {
            return;
        }
        // SAFETY: by the contract.
        let (batches, extras) = unsafe { self.contacts.part(range) };
        // SAFETY: by the contract.
        let batches = unsafe { BoundBatches::new(batches, &self.swept) };
        let this = BounceRound { constants: self.constants, time, is_first: round == 0, has_locks: self.has_locks };
        let any_bounced = wide_kernel!(self.backend, L => contact::bounce::<L>(batches, extras, this));
        if any_bounced && bounced_rounds <= earlier_rounds + round {
            self.bounced_rounds.store(earlier_rounds + round + 1, Relaxed);
        }
    }

    /// # Safety
    ///
    /// As for [`Self::bounce`].
    unsafe fn sweep_joints<const PASS: Pass>(&self, range: Range<usize>) {
        for range in self.runs_between_locks(range) {
            // SAFETY: by the contract.
            let (batches, coordinates, extras) = unsafe { self.joints.part(range) };
            // SAFETY: by the contract.
            let mut batches = unsafe { BoundBatches::new(batches, &self.swept) };
            let all = 0..batches.len();
            wide_kernel!(self.backend, L => joint::sweep::<L, PASS>(batches.slice(all), coordinates, extras, self.constants));
            self.solve_locks(batches);
        }
    }

    /// # Safety
    ///
    /// As for [`Self::bounce`].
    unsafe fn sweep_contacts<const PASS: Pass>(&self, range: Range<usize>, time: ArcTime) {
        for range in self.runs_between_locks(range) {
            // SAFETY: by the contract.
            let (batches, extras) = unsafe { self.contacts.part(range) };
            // SAFETY: by the contract.
            let mut batches = unsafe { BoundBatches::new(batches, &self.swept) };
            let all = 0..batches.len();
            wide_kernel!(self.backend, L => contact::sweep::<L, PASS>(batches.slice(all), extras, self.constants, time));
            self.solve_locks(batches);
        }
    }

    /// The whole range, or if there are locks each of its batches.
    #[inline(always)]
    fn runs_between_locks(&self, range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let len = if self.has_locks { 1 } else { range.len() };
        range.step_by(len).map(move |first| first..first + len)
    }

    #[inline(always)]
    fn solve_locks<C>(&self, mut batch: BoundBatches<C>) {
        if self.has_locks {
            kernel!(self.backend, L => axis_locks::solve::<L, _>(&mut batch));
        }
    }
}

/// The columns that have a row for each contact batch.
#[derive(Clone, Copy)]
pub(super) struct ContactColumns<'a> {
    pub batches: UnsafeColumn<'a, ContactBatch>,
    pub extras: UnsafeColumn<'a, ContactExtras>,
}

impl<'a> ContactColumns<'a> {
    /// # Safety
    ///
    /// Nothing else may read or write these rows while the slices are in use.
    #[inline(always)]
    pub unsafe fn part(&self, range: Range<usize>) -> (&'a mut [ContactBatch], &'a mut [ContactExtras]) {
        // SAFETY: the caller rules out any other access.
        unsafe { (self.batches.slice_mut(range.clone()), self.extras.slice_mut(range)) }
    }
}

/// The columns that have a row for each joint batch. One that no joint uses may be missing.
#[derive(Clone, Copy)]
pub(super) struct JointColumns<'a> {
    pub batches: UnsafeColumn<'a, JointBatch>,
    pub coordinates: Option<UnsafeColumn<'a, MainCoordinate>>,
    pub extras: Option<UnsafeColumn<'a, JointExtras>>,
}

impl<'a> JointColumns<'a> {
    /// The slice of a missing column is empty.
    ///
    /// # Safety
    ///
    /// Nothing else may read or write these rows while the slices are in use.
    #[inline(always)]
    pub unsafe fn part(
        &self,
        range: Range<usize>,
    ) -> (&'a mut [JointBatch], &'a mut [MainCoordinate], &'a mut [JointExtras]) {
        // SAFETY: the caller rules out any other access.
        unsafe {
            let coordinates = self.coordinates.map(|column| column.slice_mut(range.clone()));
            let extras = self.extras.map(|column| column.slice_mut(range.clone()));
            (self.batches.slice_mut(range), coordinates.unwrap_or_default(), extras.unwrap_or_default())
        }
    }
}
