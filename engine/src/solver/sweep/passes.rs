//! The order of the passes in a group's substeps, and how a team goes through them.

use std::ops::Range;

use crate::islands::Batches;
use crate::solver::bodies::BODY_GRAIN;
use crate::solver::constants::{BIASED, Pass, RELAX, SPRINGS, WARM_START};

/// The fewest batches that are worth a worker's part of a phase.
pub(super) const BATCH_GRAIN: usize = 6;

/// One loop of a substep.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Job {
    /// Over the moving bodies.
    Bodies(BodyJob),
    /// Over the joint batches.
    Joints(Pass),
    /// Over the contact batches.
    Contacts(Pass),
    /// A round of bounces, over the contact batches.
    Bounce(u32),
    /// Over the exact systems that share bodies with the group.
    Exact(ExactPass),
    /// Gives the shared bodies the velocities that those systems found.
    TakeExact,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BodyJob {
    SaveWarmStart,
    /// With whether the warm start has been saved.
    IntegrateVelocities(bool),
    IntegratePositions,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum ExactPass {
    Bounce,
    Biased,
    MoveAndRelax,
}

/// What a group's substeps have to do.
#[derive(Clone, Copy)]
pub(super) struct Schedule<'a> {
    pub moving_bodies: usize,
    pub joints: &'a Batches,
    pub contacts: &'a Batches,
    pub exact_systems: usize,
    /// How many rounds of bounces a substep can need.
    pub bounce_rounds: u32,
    pub has_springs_pass: bool,
}

/// Items of one job that do not depend on each other, or that one worker takes in order.
pub(crate) struct Phase {
    pub substep: u32,
    pub job: Job,
    pub items: Range<usize>,
    /// The fewest items that are worth a worker, or `None` if they are all for one.
    pub grain: Option<usize>,
}

impl Schedule<'_> {
    /// Calls `visit` with each job of a substep, in order, and how many items it has.
    #[inline(always)]
    pub fn jobs(self, substep: u32, mut visit: impl FnMut(Job, usize)) {
        let mut run = |job| match job {
            Job::Bodies(_) => visit(job, self.moving_bodies),
            Job::Joints(_) if self.joints.count() > 0 => visit(job, self.joints.count()),
            Job::Contacts(_) | Job::Bounce(_) if self.contacts.count() > 0 => visit(job, self.contacts.count()),
            Job::Exact(_) if self.exact_systems > 0 => {
                visit(job, self.exact_systems);
                visit(Job::TakeExact, self.exact_systems);
            }
            _ => {}
        };
        let may_bounce = self.bounce_rounds > 0 || self.exact_systems > 0;
        if may_bounce {
            run(Job::Bodies(BodyJob::SaveWarmStart));
            (0..self.bounce_rounds).for_each(|round| run(Job::Bounce(round)));
            run(Job::Exact(ExactPass::Bounce));
        }
        run(Job::Bodies(BodyJob::IntegrateVelocities(may_bounce)));
        if substep == 0 {
            run(Job::Joints(WARM_START));
            run(Job::Contacts(WARM_START));
        }
        if self.has_springs_pass {
            run(Job::Joints(SPRINGS));
        }
        // The exact systems come first, so that the sweep has the last word on what the ground holds up.
        run(Job::Exact(ExactPass::Biased));
        run(Job::Joints(BIASED));
        run(Job::Contacts(BIASED));
        run(Job::Bodies(BodyJob::IntegratePositions));
        run(Job::Exact(ExactPass::MoveAndRelax));
        run(Job::Joints(RELAX));
        run(Job::Contacts(RELAX));
    }

    /// Lists the phases of all substeps. Each colour is a phase, unless it is too small to share.
    pub fn list_phases(self, substeps: u32, phases: &mut Vec<Phase>) {
        phases.clear();
        for substep in 0..substeps {
            self.jobs(substep, |job, count| {
                let mut add = |items: Range<usize>, grain: Option<usize>| {
                    let grain = grain.filter(|grain| items.len() >= 2 * grain);
                    match phases.last_mut() {
                        _ if items.is_empty() => {}
                        Some(last) if items.start > 0 && grain.is_none() && last.grain.is_none() => {
                            last.items.end = items.end
                        }
                        _ => phases.push(Phase { substep, job, items, grain }),
                    }
                };
                let batches = match job {
                    Job::Bodies(_) => return add(0..count, Some(BODY_GRAIN)),
                    Job::Exact(_) => return add(0..count, Some(1)),
                    Job::TakeExact => return add(0..count, None),
                    Job::Joints(_) => self.joints,
                    Job::Contacts(_) | Job::Bounce(_) => self.contacts,
                };
                batches.colours().for_each(|colour| add(colour, Some(BATCH_GRAIN)));
                add(batches.overflow(), None);
            });
        }
    }
}
