//! Finds each awake body's velocity and travel for a step.
//!
//! The model is Erin Catto's "soft step", as in Box2D. Each substep adds gravity and the last substep's impulses,
//! solves with springs that close errors, moves, and then solves again without them, so that closing an error leaves
//! no velocity behind. Bounces come first, as plain impulses.

mod advance;
mod bench;
mod bodies;
mod bounce;
mod contacts;
mod drive;
mod group;
mod joints;
mod pin;
mod slide;
mod taut;
mod touch;

use std::f32::consts::TAU;
use std::sync::{Mutex, PoisonError};

pub(crate) use advance::{Advanced, advance_bodies, advance_proxies};
use bench::{Pocket, Store};
use bytemuck::Zeroable;
use crossbeam_utils::CachePadded;
use group::Columns;

use crate::definition::StepParams;
use crate::islands::Plan;
use crate::math::min;
use crate::parallel::Team;
use crate::simd::Path;
use crate::storage::{Awake, Registry};

/// A sweep over the constraints.
type Pass = u8;
/// Applies the impulses of the last step.
const WARM: Pass = 0;
/// Solves before the bodies move, closing errors.
const BIASED: Pass = 1;
/// Solves after they have moved, with friction.
const RELAX: Pass = 2;

/// A spring on a constraint with error C, speed u and mass m, over one substep:
///
/// ```text
/// impulse' = scale * impulse - m * (scale * u + gain * C)
/// ```
///
/// This solves impulse' = -m h (w^2 (C + h u') + 2 z w u') for the speed u' that it leaves.
#[derive(Clone, Copy)]
struct Soft<T = f32> {
    scale: T,
    gain: T,
}

impl Soft {
    const RIGID: Self = Self { scale: 1.0, gain: 0.0 };

    fn new(hertz: f32, damping: f32, h: f32) -> Self {
        let omega = TAU * hertz;
        let drag = h * omega * (2.0 * damping + h * omega);
        Self { scale: drag / (1.0 + drag), gain: h * omega * omega / (1.0 + drag) }
    }
}

/// The constants of a step.
#[derive(Clone, Copy)]
struct Constants<'a> {
    params: &'a StepParams,
    h: f32,
    per_h: f32,
    push_speed: f32,
    contact: Soft,
    /// For contacts with a body that does not yield.
    firm: Soft,
    joint: Soft,
}

/// The solver's memory: one bench for each worker.
#[derive(Default)]
pub(crate) struct Solver {
    benches: Vec<CachePadded<Mutex<Store>>>,
}

impl Solver {
    /// Sets each body's velocity and travel, and each constraint's forces.
    pub fn solve(
        &mut self,
        team: Team,
        path: Path,
        params: &StepParams,
        plan: &Plan,
        awake: &mut Awake,
        registry: &Registry,
    ) {
        let (h, settings) = (params.h, &params.settings);
        let constants = Constants {
            params,
            h,
            per_h: 1.0 / h,
            push_speed: params.push_speed,
            contact: Soft::new(min(settings.contact_hertz, 0.25 / h), settings.contact_damping, h),
            firm: Soft::new(min(2.0 * settings.contact_hertz, 0.25 / h), settings.contact_damping, h),
            joint: Soft::new(min(settings.joint_hertz, 0.3 / h), settings.joint_damping, h),
        };
        let (columns, groups) = (Columns::new(awake, plan, registry), plan.groups());
        match groups {
            [] => return,
            [only] if Pocket::fits(only) => {
                return Pocket::zeroed().bench().solve(Team::SOLO, path, &constants, only, &columns);
            }
            _ => {}
        }
        if self.benches.len() < team.workers() {
            self.benches.reserve_exact(team.workers() - self.benches.len());
            self.benches.resize_with(team.workers(), Default::default);
        }
        // Any worker may get any group, so all benches are sized here, and a steady world allocates nothing.
        for (worker, bench) in self.benches[..team.workers()].iter_mut().enumerate() {
            let groups = groups.iter().filter(|group| worker == 0 || !group.shared);
            bench.get_mut().unwrap_or_else(PoisonError::into_inner).fit(groups, plan.joint_kinds);
        }
        let solve = |team, group, worker: usize| {
            let mut bench = self.benches[worker].lock().unwrap_or_else(PoisonError::into_inner);
            bench.bench().solve(team, path, &constants, group, &columns);
        };
        groups.iter().filter(|group| group.shared).for_each(|group| solve(team, group, 0));
        team.run(if groups.iter().all(|group| group.shared) { 0 } else { groups.len() }, |index, worker| {
            if !groups[index].shared {
                solve(Team::SOLO, &groups[index], worker);
            }
        });
    }
}
