//! Runs continuous collision: first against the fixed shapes, and then for the bullets.

use super::bullets::Bullets;
use super::fixed::{resolve_fixed_hits, sweep_against_fixed};
use super::hits::SweepHit;
use super::input::ContinuousInput;
use crate::definition::Hooks;
use crate::parallel::Team;
use crate::storage::{Awake, BodyFlags, grow};

/// The fewest bodies that are worth a task.
const GRAIN: usize = 256;

/// The continuous stage's memory.
#[derive(Default)]
pub(crate) struct Continuous {
    /// One for each task.
    outputs: Vec<SweepOutput>,
    /// Made on first use.
    bullets: Option<Box<Bullets>>,
}

/// What one task found among its bodies.
#[derive(Default)]
struct SweepOutput {
    hits: Vec<SweepHit>,
    bullet_rows: Vec<u32>,
}

impl Continuous {
    pub fn stop_fast_bodies(&mut self, team: Team, input: ContinuousInput, awake: &mut Awake, hooks: &mut dyn Hooks) {
        let bodies = &awake.bodies;
        let outputs = team.collect(bodies.len(), GRAIN, &mut self.outputs, |rows, output| {
            output.hits.clear();
            output.bullet_rows.clear();
            for row in rows.filter(|&row| bodies.is_dynamic(row)) {
                sweep_against_fixed(&input, bodies, row, &mut output.hits);
                if bodies.flags[row].contains(BodyFlags::BULLET) {
                    grow(&mut output.bullet_rows).push(row as u32);
                }
            }
        });
        let [SweepOutput { hits, bullet_rows }, others @ ..] = outputs else { return };
        for other in others {
            hits.append(&mut other.hits);
            bullet_rows.append(&mut other.bullet_rows);
        }
        resolve_fixed_hits(&input, &mut awake.bodies, hits, hooks);
        if !bullet_rows.is_empty() {
            self.bullets.get_or_insert_default().resolve(team, &input, awake, bullet_rows, hits, hooks);
        }
    }
}
