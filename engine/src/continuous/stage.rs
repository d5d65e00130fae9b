//! Runs continuous collision: against the fixed shapes, between ordinary bodies, and for the bullets.

use std::ops::Range;

use super::bullets::Bullets;
use super::closing::{Closing, Searches};
use super::fixed::{resolve_fixed_hits, sweep_rows};
use super::hits::SweepHit;
use super::input::ContinuousInput;
use super::meeting::Strike;
use crate::definition::Hooks;
use crate::parallel::Team;
use crate::simd::{Backend, kernel};
use crate::storage::{Awake, Bodies, BodyFlags, grow};

/// The fewest bodies that are worth a task.
const GRAIN: usize = 256;

/// The rounds of finding and resolving hits between ordinary bodies. A body whose travel is changed can hit, or be hit
/// by, another. After the last round, such bodies are left to overlap.
pub(crate) const CLOSING_ROUNDS: Range<usize> = 0..8;

/// The continuous stage's memory.
#[derive(Default)]
pub(crate) struct Continuous {
    /// One list for each task. The first also gathers what the others found.
    task_hits: Vec<Vec<SweepHit>>,
    bullet_rows: Vec<u32>,
    /// Made on first use.
    closing: Option<Box<Closing>>,
    /// Made on first use.
    bullets: Option<Box<Bullets>>,
}

impl Continuous {
    /// This comes first, and needs at least one row of bodies.
    pub fn stop_at_fixed(
        &mut self,
        (team, backend): (Team, Backend),
        input: ContinuousInput,
        bodies: &mut Bodies,
        hooks: &mut dyn Hooks,
    ) {
        self.bullet_rows.clear();
        if bodies.any_has(BodyFlags::BULLET) {
            let bullets = (0..).zip(&bodies.flags).filter(|(_, flags)| flags.contains(BodyFlags::BULLET));
            bullets.for_each(|(row, _)| grow(&mut self.bullet_rows).push(row));
        }
        let task_hits = team.collect(bodies.len(), GRAIN, &mut self.task_hits, |rows, hits| {
            hits.clear();
            if !input.resting.fixed.is_empty() {
                kernel!(backend, L => sweep_rows::<L>(&input, bodies, rows, hits));
            }
        });
        let [hits, others @ ..] = task_hits else { return };
        others.iter_mut().for_each(|other| hits.append(other));
        resolve_fixed_hits(&input, bodies, hits, hooks);
    }

    /// Finds one round's hits between ordinary bodies. If there are any, it returns the slots of the sleeping bodies
    /// that the caller must wake before it [resolves](Self::resolve_closing_hits) them.
    pub fn find_closing_hits(
        &mut self,
        (team, backend): (Team, Backend),
        input: ContinuousInput,
        awake: &Awake,
        round: usize,
        hooks: &mut dyn Hooks,
    ) -> Option<&[u32]> {
        let closing = if round == CLOSING_ROUNDS.start {
            let searches = Searches::needed(backend, &input, &awake.bodies)?;
            let closing = self.closing.get_or_insert_default();
            closing.meetings.clear();
            closing.find_all(team, backend, &input, awake, searches);
            closing
        } else {
            let closing = self.closing.as_mut()?;
            closing.find_again(team, backend, &input, awake);
            closing
        };
        closing.order_hits(&input, hooks);
        closing.meetings.list_sleepers(&input, &awake.bodies, &closing.hits);
        (!closing.hits.is_empty()).then_some(&closing.meetings.to_wake)
    }

    /// Returns the hits that have had their impulse, and that no contact will therefore report.
    pub fn resolve_closing_hits(
        &mut self,
        input: ContinuousInput,
        bodies: &mut Bodies,
        hooks: &mut dyn Hooks,
    ) -> &[Strike] {
        let (Some(closing), Some(hits)) = (&mut self.closing, self.task_hits.first_mut()) else { return &[] };
        closing.meetings.respond(&input, bodies, &closing.hits, hits, hooks);
        &closing.meetings.strikes
    }

    /// This comes last.
    pub fn stop_bullets(&mut self, team: Team, input: ContinuousInput, awake: &mut Awake, hooks: &mut dyn Hooks) {
        if let Some(hits) = self.task_hits.first_mut()
            && !self.bullet_rows.is_empty()
        {
            self.bullets.get_or_insert_default().resolve(team, &input, awake, &self.bullet_rows, hits, hooks);
        }
    }
}
