//! Splits islands that are in doubt, and finds those that can sleep.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::forest::{Forest, GRAIN};
use crate::parallel::{Shared, Team, atomics};
use crate::storage::{
    Awake, Bodies, BodyFlags, ContactFlags, JointFlags, UNCOLOURED, grow, reserve_usual, resize_scratch,
};

/// Islands in doubt are all split once in this many steps, since that walks every constraint and renews the groups.
const PATIENCE: u64 = 16;

/// Marks an island with a body that has not rested for long enough.
const RESTLESS: u32 = 1;

/// Marks an island that is being split.
const SPLITTING: u32 = 2;

/// A body of an island that is to sleep.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RestingBody {
    /// The row of the island's root.
    pub root: u32,
    pub row: u32,
}

/// Resets the sleep timers of the bodies that something may keep moving, however slowly: a kinematic body, a conveyor or
/// a motor. `contacts` must hold the rows of all contacts with the first two.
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

/// Memory for finding sleepers.
#[derive(Default)]
pub(crate) struct SleepPass {
    /// Each island's mark, at its root.
    marks: Vec<u32>,
    sleepers: Vec<Vec<RestingBody>>,
}

impl SleepPass {
    /// Ends a step. `sleep_time` is given if any body has rested that long. Returns the root and row of each body that
    /// is to sleep, sorted.
    pub fn run(&mut self, team: Team, awake: &mut Awake, step: u64, sleep_time: Option<f32>) -> &[RestingBody] {
        reserve_usual(&mut self.marks, awake.bodies.len());
        team.outputs(&mut self.sleepers);
        let due = step.is_multiple_of(PATIENCE);
        if !due && sleep_time.is_none() {
            return &[];
        }
        self.find_restless(team, &mut awake.bodies, sleep_time);
        if self.choose_splits(team, &mut awake.bodies, due) {
            self.split(team, awake);
            self.find_restless(team, &mut awake.bodies, sleep_time);
        }
        let (bodies, marks) = (&awake.bodies, &self.marks);
        let found = team.list(sleep_time.map_or(0, |_| bodies.len()), GRAIN, &mut self.sleepers, |rows, found| {
            for row in rows.filter(|&row| marks[bodies.parent[row] as usize] == 0 && bodies.is_dynamic(row)) {
                grow(found).push(RestingBody { root: bodies.parent[row], row: row as u32 });
            }
        });
        found.sort_unstable();
        found
    }

    /// With a sleep time, it also points every row straight at its root.
    fn find_restless(
        &mut self,
        team: Team,
        Bodies { parent, sleep_timer: rest, flags, .. }: &mut Bodies,
        sleep_time: Option<f32>,
    ) {
        resize_scratch(&mut self.marks, parent.len(), 0);
        self.marks.fill(sleep_time.map_or(RESTLESS, |_| 0));
        let (Some(sleep_time), marks) = (sleep_time, atomics(&mut self.marks)) else { return };
        Forest::new(parent).flatten(team, |row, root| {
            if marks[root].load(Relaxed) == 0 && rest[row] <= sleep_time && flags[row].contains(BodyFlags::DYNAMIC) {
                marks[root].store(RESTLESS, Relaxed);
            }
        });
    }

    /// Marks the roots of the islands in doubt that are `due` or would sleep. Returns whether there are any.
    fn choose_splits(&mut self, team: Team, Bodies { needs_split: doubt, parent, .. }: &mut Bodies, due: bool) -> bool {
        let (doubts, marks, any) = (Shared::new(doubt), Shared::new(&mut self.marks), AtomicBool::new(false));
        team.ranges(0..parent.len(), GRAIN, |rows| {
            let (doubts, marks) = (doubts.rows(rows.clone()), marks.rows(rows.clone()));
            for (index, doubt) in doubts.iter_mut().enumerate().filter(|(_, doubt)| **doubt) {
                let is_root = parent[rows.start + index] as usize == rows.start + index;
                let splitting = is_root && (due || marks[index] == 0);
                *doubt = is_root && !splitting;
                if splitting {
                    marks[index] = SPLITTING;
                    any.store(true, Relaxed);
                }
            }
        });
        any.into_inner()
    }

    /// Takes the marked islands apart, marks each of their bodies, and links those again.
    fn split(&mut self, team: Team, Awake { bodies, contacts, joints, .. }: &mut Awake) {
        sweep2d_profiling::zone!("split");
        let marks = atomics(&mut self.marks);
        Forest::new(&mut bodies.parent).flatten(team, |row, root| marks[row].store(marks[root].load(Relaxed), Relaxed));
        let (parents, splitting) = (Shared::new(&mut bodies.parent), |row: u32| self.marks[row as usize] == SPLITTING);
        team.ranges(0..self.marks.len(), 4 * GRAIN, |rows| {
            for (row, parent) in (rows.start as u32..).zip(parents.rows(rows)) {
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
