//! Splits islands that may have come apart, and finds those that can sleep.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::forest::{Forest, GRAIN};
use crate::math::CompactSort;
use crate::parallel::{Team, atomics};
use crate::storage::{
    Awake, Bodies, BodyFlags, ContactFlags, JointFlags, UNCOLOURED, grow, reserve_usual, resize_scratch,
};

/// Islands that need a split wait for a step whose number is a multiple of this, unless they are about to sleep. A
/// split walks every constraint and makes the solver's groups stale, so it is too costly for every step.
const SPLIT_PERIOD: u64 = 16;

/// Marks an island with a body that has not rested for long enough.
const MOVING: u32 = 1;

/// Marks an island that is being split.
const SPLITTING: u32 = 2;

/// A body of an island that is to sleep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SleepCandidate {
    /// The row of the island's root.
    pub root: u32,
    pub row: u32,
}

/// Resets the sleep timers of the bodies that something may keep moving, however slowly: a kinematic body, a conveyor
/// or a motor. `contacts` must include the rows of all contacts with a kinematic body or a conveyor.
pub(crate) fn keep_driven_awake(awake: &mut Awake, contacts: impl Iterator<Item = u32>) {
    let contacts = contacts
        .map(|row| &awake.contacts.header[row as usize])
        .filter(|header| header.flags.contains(ContactFlags::KINEMATIC) || header.surface_speed != 0.0)
        .map(|header| header.dynamic_bodies());
    let joints = awake.joints.header.iter().filter(|header| header.flags.contains(JointFlags::KEEPS_AWAKE));
    for row in contacts.chain(joints.map(|header| header.dynamic_bodies())).flatten().flatten() {
        awake.bodies.reset_sleep_timer(row);
    }
}

/// Memory for the sleep pass.
#[derive(Default)]
pub(crate) struct SleepPass {
    /// Each island's mark, at its root's row: [`MOVING`], [`SPLITTING`], or 0 if the island can sleep.
    marks: Vec<u32>,
    resting: Vec<Vec<SleepCandidate>>,
}

impl SleepPass {
    /// Splits the islands that are due, and returns the bodies that are to sleep, sorted by island.
    ///
    /// `sleep_time` is `None` if no body has rested for long enough, or sleep is off.
    pub fn run(&mut self, team: Team, awake: &mut Awake, step: u64, sleep_time: Option<f32>) -> &[SleepCandidate] {
        reserve_usual(&mut self.marks, awake.bodies.len());
        team.outputs(&mut self.resting);
        let due = step.is_multiple_of(SPLIT_PERIOD);
        if !due && sleep_time.is_none() {
            return &[];
        }
        self.mark_moving_islands(team, &mut awake.bodies, sleep_time);
        if self.choose_splits(team, &mut awake.bodies, due) {
            self.split(team, awake);
            self.mark_moving_islands(team, &mut awake.bodies, sleep_time);
        }
        let (bodies, marks) = (&awake.bodies, &self.marks);
        let found = team.list(sleep_time.map_or(0, |_| bodies.len()), GRAIN, &mut self.resting, |rows, found| {
            for row in rows.filter(|&row| marks[bodies.parent[row] as usize] == 0 && bodies.is_dynamic(row)) {
                grow(found).push(SleepCandidate { root: bodies.parent[row], row: row as u32 });
            }
        });
        found.compact_sort();
        found
    }

    /// Marks the islands that cannot sleep, which is all of them if `sleep_time` is `None`. Given a sleep time, this
    /// also points every row straight at its root.
    fn mark_moving_islands(
        &mut self,
        team: Team,
        Bodies { parent, sleep_timer, flags, .. }: &mut Bodies,
        sleep_time: Option<f32>,
    ) {
        resize_scratch(&mut self.marks, parent.len(), 0);
        self.marks.fill(sleep_time.map_or(MOVING, |_| 0));
        let (Some(sleep_time), marks) = (sleep_time, atomics(&mut self.marks)) else { return };
        Forest::new(parent).flatten(team, |row, root| {
            if marks[root].load(Relaxed) == 0
                && sleep_timer[row] <= sleep_time
                && flags[row].contains(BodyFlags::DYNAMIC)
            {
                marks[root].store(MOVING, Relaxed);
            }
        });
    }

    /// Marks the islands to split now: of those that need it, all if a split is `due`, and otherwise those that are about
    /// to sleep. Returns whether there are any.
    fn choose_splits(&mut self, team: Team, Bodies { needs_split, parent, .. }: &mut Bodies, due: bool) -> bool {
        let any = AtomicBool::new(false);
        team.ranges_mut(0..parent.len(), GRAIN, (needs_split, &mut self.marks), |rows, (split_flags, marks)| {
            for (index, needs_split) in split_flags.iter_mut().enumerate().filter(|(_, needs_split)| **needs_split) {
                let is_root = parent[rows.start + index] as usize == rows.start + index;
                let splitting = is_root && (due || marks[index] == 0);
                *needs_split = is_root && !splitting;
                if splitting {
                    marks[index] = SPLITTING;
                    any.store(true, Relaxed);
                }
            }
        });
        any.into_inner()
    }

    /// Makes each body of a marked island an island of its own, and merges those again along their constraints.
    fn split(&mut self, team: Team, Awake { bodies, contacts, joints, .. }: &mut Awake) {
        sweep2d_profiling::zone!("split");
        // Copy each island's mark from its root to all its rows.
        let marks = atomics(&mut self.marks);
        Forest::new(&mut bodies.parent).flatten(team, |row, root| marks[row].store(marks[root].load(Relaxed), Relaxed));
        let splitting = |row: u32| self.marks[row as usize] == SPLITTING;
        team.ranges_mut(0..self.marks.len(), 4 * GRAIN, &mut bodies.parent, |rows, parents| {
            for (row, parent) in (rows.start as u32..).zip(parents) {
                *parent = std::hint::select_unpredictable(splitting(row), row, *parent);
            }
        });
        let forest = Forest::new(&mut bodies.parent);
        team.ranges(0..contacts.len(), GRAIN, |rows| {
            for header in &contacts.header[rows] {
                if !header.flags.intersects(ContactFlags::INFINITE_MASS)
                    && header.colour != UNCOLOURED
                    && splitting(header.bodies[0])
                {
                    forest.merge(header.bodies[0], header.bodies[1]);
                }
            }
        });
        team.ranges(0..joints.len(), GRAIN, |rows| {
            for header in &joints.header[rows] {
                if let [Some(a), Some(b)] = header.dynamic_bodies()
                    && splitting(a)
                {
                    forest.merge(a, b);
                }
            }
        });
        bodies.islands_changed.set();
    }
}
