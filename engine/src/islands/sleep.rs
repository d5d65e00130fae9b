//! Splits islands that are in doubt, and finds those that can sleep.

use super::merge;
use crate::storage::{Awake, Bodies, BodyFlags, ContactFlags, UNCOLOURED, grow, provide, refill};

/// Steps for which an island stays in doubt. Splitting walks all its constraints, so it is not done at every loss.
const PATIENCE: u8 = 16;

/// Memory for finding sleepers.
#[derive(Default)]
pub(crate) struct Drowsiness {
    /// At each root, whether a body of its island is restless.
    restless: Vec<bool>,
    splitting: Vec<bool>,
    sleepers: Vec<[u32; 2]>,
}

impl Drowsiness {
    /// Ends a step. `sleep_time` is given if any body has rested that long. Returns the root and row of each body that
    /// is to sleep, sorted.
    pub fn review(&mut self, awake: &mut Awake, sleep_time: Option<f32>) -> &[[u32; 2]] {
        self.sleepers.clear();
        let bodies = &mut awake.bodies;
        provide(&mut self.restless, bodies.len());
        provide(&mut self.splitting, bodies.len());
        let any_doubt = bodies.doubt.iter().fold(0, |any, doubt| any | doubt) != 0;
        if !any_doubt && sleep_time.is_none() {
            return &self.sleepers;
        }
        self.find_restless(bodies, sleep_time);
        if any_doubt && self.choose_splits(bodies) {
            self.split(awake);
            self.find_restless(&mut awake.bodies, sleep_time);
        }
        if sleep_time.is_some() {
            let bodies = &awake.bodies;
            for row in
                (0..bodies.len()).filter(|&row| !self.restless[bodies.parent[row] as usize] && bodies.is_dynamic(row))
            {
                grow(&mut self.sleepers).push([bodies.parent[row], row as u32]);
            }
            self.sleepers.sort_unstable();
        }
        &self.sleepers
    }

    /// With a sleep time, it also points every row straight at its root.
    fn find_restless(&mut self, bodies: &mut Bodies, sleep_time: Option<f32>) {
        refill(&mut self.restless, bodies.len(), true);
        self.restless.fill(sleep_time.is_none());
        let Some(sleep_time) = sleep_time else { return };
        bodies.flatten();
        for ((&root, &rest), flags) in bodies.parent.iter().zip(&bodies.rest).zip(&bodies.flags) {
            self.restless[root as usize] |= (rest <= sleep_time) & flags.contains(BodyFlags::DYNAMIC);
        }
    }

    /// Ages each doubt, and marks the roots whose islands are split now.
    fn choose_splits(&mut self, bodies: &mut Bodies) -> bool {
        refill(&mut self.splitting, bodies.len(), false);
        let mut any = false;
        let roots = (0..).zip(&bodies.parent).map(|(row, &parent)| row == parent);
        for (((doubt, splitting), &restless), is_root) in
            bodies.doubt.iter_mut().zip(&mut self.splitting).zip(&self.restless).zip(roots)
        {
            let doubted = is_root & (*doubt > 0);
            *splitting = doubted & ((*doubt >= PATIENCE) | !restless);
            *doubt = if doubted & !*splitting { *doubt + 1 } else { 0 };
            any |= *splitting;
        }
        any
    }

    fn split(&mut self, Awake { bodies, contacts, joints, planned, .. }: &mut Awake) {
        sweep2d_profiling::zone!("split");
        bodies.flatten();
        let splitting = self.splitting.as_mut_slice();
        for (row, parent) in (0..).zip(&mut bodies.parent) {
            splitting[row as usize] = splitting[*parent as usize];
            *parent = std::hint::select_unpredictable(splitting[row as usize], row, *parent);
        }
        let touching =
            contacts.head.iter().filter(|head| !head.flags.intersects(ContactFlags::FIRM) && head.colour != UNCOLOURED);
        let jointed =
            joints.head.iter().filter_map(|head| head.yielding()[0].zip(head.yielding()[1]).map(<[u32; 2]>::from));
        for [a, b] in touching.map(|head| head.bodies).chain(jointed) {
            if self.splitting[a as usize] {
                merge(bodies, a, b);
            }
        }
        *planned = false;
    }
}
