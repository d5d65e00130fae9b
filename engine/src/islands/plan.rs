//! Sorts bodies and constraints into groups.
//!
//! Small islands are packed together until they fill the lanes and the cache, and one task solves each such group. All
//! workers share the group of a large island. Each constraint keeps its colour whatever group it is in, so none of this
//! can change a result.

use std::ops::Range;

use super::batches::{Batches, RegionSort};
use super::forest::{Forest, GRAIN};
use super::graph::{ConstraintKind, add_constraint, merge_islands};
use super::hubs::OverflowOrder;
use super::systems::Systems;
use crate::math::{Bounds, max};
use crate::parallel::Team;
use crate::storage::{
    Awake, Bodies, BodyFlags, ContactFlags, ContactHeader, JointHeader, NONE, Registry, UNCOLOURED, next_index,
    resize_scratch,
};

/// A group of small islands is closed once it has this many bodies, so that its batches fit in a core's second-level
/// cache.
const GROUP_BODIES: usize = 512;

/// A group is shared among the workers only if it has this many bodies, and at least three quarters of what would be
/// one worker's share of all awake bodies.
const SHARED_BODIES: usize = 1000;

/// The most regions that a shared group is cut into, one for each worker.
const MAX_REGIONS: usize = 16;

/// How many slabs a shared group's bodies are sorted into, along the group's longer side.
const SLABS: usize = 64;

/// Bodies that are solved together, and their constraints.
#[derive(Default)]
pub(crate) struct Group {
    /// Its part of [`Plan::members`].
    pub members: Range<usize>,
    pub contacts: Batches,
    pub joints: Batches,
    /// Whether all workers solve it together.
    pub shared: bool,
    /// The regions that its constraints are sorted into. A group that is not shared is one region.
    regions: Range<usize>,
}

/// How the solver goes through the awake bodies. The groups and the batches are each kept until a change makes them
/// stale.
#[derive(Default)]
pub(crate) struct Plan {
    groups: Vec<Group>,
    group_count: usize,
    /// The rows of the bodies, group after group.
    pub members: Vec<u32>,
    /// Each body's index among its group's members.
    pub local: Vec<u32>,
    /// How many islands of dynamic bodies there are.
    pub islands: usize,
    /// Whether [`JointHeader::has_main_coordinate`] holds for any joint.
    pub any_main_coordinates: bool,
    /// Whether [`JointHeader::has_extras`] holds for any joint.
    pub any_joint_extras: bool,
    /// There are none unless some body wants the exact solver.
    pub systems: Option<Box<Systems>>,
    /// How many workers the groups were formed for.
    workers: usize,
    /// How many regions there are, over all groups.
    regions: usize,
    /// Scratch. At each root: first the size of the island, and then the next free index for one of its bodies.
    next: Vec<u32>,
    /// Each body's region.
    region_of: Vec<u32>,
    /// Each task's contacts, and each task's joints, sorted by region.
    sorted: [Vec<RegionSort>; 2],
}

impl Plan {
    pub fn groups(&self) -> &[Group] {
        &self.groups[..self.group_count]
    }

    /// How many contacts and joints are in the exact solver's systems.
    pub fn exact_constraints(&self) -> usize {
        let layouts = self.systems.iter().flat_map(|systems| systems.layouts());
        layouts.map(|layout| layout.contacts.len() + layout.joints.len()).sum()
    }

    /// Adds a new contact to the constraint graph. The groups stay valid if both its bodies are in one of them.
    #[inline]
    pub fn add_contact(&mut self, bodies: &mut Bodies, header: &mut ContactHeader) {
        let rows = header.dynamic_bodies();
        if let [Some(a), Some(b)] = rows
            && !(bodies.rows_changed.is_set() || bodies.islands_changed.is_set())
            && (self.group_count == 1 || self.region_of[a as usize] == self.region_of[b as usize])
        {
            // Merging the islands here stops `add_constraint` from marking them as changed, which would make the groups
            // stale.
            self.islands -= usize::from(merge_islands(bodies, a, b));
        }
        header.colour = add_constraint(bodies, ConstraintKind::Contacts, rows, UNCOLOURED);
    }

    /// Rebuilds as much of the plan as the changes since the last call have made stale.
    pub fn update(&mut self, team: Team, awake: &mut Awake, registry: &Registry) {
        let Awake { bodies, contacts, joints, .. } = awake;
        let groups_stale = bodies.rows_changed.take()
            | bodies.islands_changed.take()
            | joints.rows_changed.take()
            | (self.workers != team.workers());
        let batches_stale = bodies.colours_changed.take() | contacts.rows_changed.take();
        if groups_stale {
            self.workers = team.workers();
            self.form_groups(team, &mut awake.bodies);
            self.regions = self.group_count;
            for group in (0..self.group_count).filter(|_| team.workers() > 1) {
                self.regions = self.cut_into_regions(group, self.regions, awake);
            }
            self.any_main_coordinates = awake.joints.header.iter().any(JointHeader::has_main_coordinate);
            self.any_joint_extras = awake.joints.header.iter().any(JointHeader::has_extras);
        } else if !batches_stale {
            return;
        }
        self.form_systems(awake, registry);
        self.fill_batches(team, awake, registry);
    }

    fn form_systems(&mut self, awake: &Awake, registry: &Registry) {
        if !awake.bodies.any_has(BodyFlags::WANTS_EXACT) {
            self.systems = None;
            return;
        }
        let groups = &self.groups[..self.group_count];
        self.systems.get_or_insert_default().rebuild(awake, registry, |row| {
            // A group that has not been cut has the region of its own number.
            let region = self.region_of[row as usize] as usize;
            let has_region = |group: &Group| group.regions.contains(&region);
            let cut_group = if region < groups.len() { None } else { groups.iter().position(has_region) };
            (cut_group.unwrap_or(region) as u32, self.local[row as usize])
        });
    }

    fn fill_batches(&mut self, team: Team, awake: &Awake, registry: &Registry) {
        let (regions, region_of, count) = (self.regions, &self.region_of, self.group_count);
        let [contacts, joints] = &mut self.sorted;
        let systems = self.systems.as_deref();
        let contacts = &*team.collect(awake.contacts.len(), GRAIN, contacts, |rows, sort| {
            sort.fill(regions, rows, |row| {
                let header = &awake.contacts.header[row];
                let body = header.bodies[header.dynamic_side()];
                let kind = u8::from(!header.flags.contains(ContactFlags::TWO_POINTS));
                let kinematic = header.flags.contains(ContactFlags::KINEMATIC);
                let is_swept = header.colour != UNCOLOURED && !systems.is_some_and(|systems| systems.has_contact[row]);
                is_swept.then(|| (region_of[body as usize], header.colour, kind, kinematic))
            });
        });
        let joints = &*team.collect(awake.joints.len(), GRAIN, joints, |rows, sort| {
            sort.fill(regions, rows, |row| {
                let header = &awake.joints.header[row];
                let dynamic = header.dynamic_bodies();
                let kinematic = (0..2).any(|side| dynamic[side].is_none() && header.bodies[side] != NONE);
                dynamic[0]
                    .or(dynamic[1])
                    .filter(|_| !systems.is_some_and(|systems| systems.has_joint[row]))
                    .map(|body| (region_of[body as usize], header.colour, header.kernel as u8, kinematic))
            });
        });
        let contact_key = |row: u32| OverflowOrder::of_contact(awake, row);
        let joint_key = |row: u32| OverflowOrder::of_joint(registry.joints[awake.joints.header[row as usize].slot].key);
        for group in self.groups[..count].iter_mut().filter(|group| group.shared) {
            group.contacts.fill::<MAX_REGIONS>(team, contacts, &group.regions, false, contact_key);
            group.joints.fill::<MAX_REGIONS>(team, joints, &group.regions, true, joint_key);
        }
        let unshared = if self.groups[..count].iter().all(|group| group.shared) { 0 } else { count };
        team.each_mut(&mut self.groups[..unshared], |_, group| {
            if !group.shared {
                group.contacts.fill::<1>(Team::SOLO, contacts, &group.regions, false, contact_key);
                group.joints.fill::<1>(Team::SOLO, joints, &group.regions, true, joint_key);
            }
        });
    }

    /// Packs whole islands into groups, in the order of their roots.
    fn form_groups(&mut self, team: Team, bodies: &mut Bodies) {
        let live = bodies.live_count();
        let share = live / self.workers;
        resize_scratch(&mut self.next, bodies.len(), 0);
        resize_scratch(&mut self.local, bodies.len(), 0);
        resize_scratch(&mut self.region_of, bodies.len(), NONE);
        resize_scratch(&mut self.members, live, 0);
        self.next.fill(0);
        // Which rows are roots is unpredictable, so the loops below do not branch on it. A non-root has size zero.
        Forest::new(&mut bodies.parent).flatten(team, |_, _| ());
        let mut kinematic = 0;
        for (&root, flags) in bodies.parent.iter().zip(&bodies.flags) {
            self.next[root as usize] += u32::from(!flags.contains(BodyFlags::DEAD));
            kinematic += usize::from(!flags.intersects(BodyFlags::DEAD | BodyFlags::DYNAMIC));
        }
        self.group_count = 0;
        let target_size = match self.next.iter().fold(0, |most, &size| most.max(size)) as usize {
            // If one island has most of the bodies, all the others join its group. The group then stays valid while
            // single bodies fall onto the pile.
            largest if 4 * largest >= 3 * live => usize::MAX,
            _ if self.workers > 1 => (share / 4).clamp(64, GROUP_BODIES),
            _ => GROUP_BODIES,
        };
        let (mut start, mut end, mut islands) = (0, 0, 0);
        for root in 0..bodies.len() {
            let size = self.next[root] as usize;
            if end - start >= target_size || (size >= target_size && end > start) {
                self.close_group(std::mem::replace(&mut start, end)..end, share);
            }
            (self.next[root], self.region_of[root]) = ((end - start) as u32, self.group_count as u32);
            (end, islands) = (end + size, islands + usize::from(size > 0));
        }
        if end > start {
            self.close_group(start..end, share);
        }
        self.islands = islands - kinematic;
        let (groups, members, next) = (&self.groups[..], &mut self.members[..], &mut self.next[..]);
        let (region_of, local) = (&mut self.region_of[..], &mut self.local[..]);
        for (row, (&root, flags)) in bodies.parent.iter().zip(&bodies.flags).enumerate() {
            if !flags.contains(BodyFlags::DEAD) {
                let group = region_of[root as usize];
                let (first, index) = (groups[group as usize].members.start, next_index(&mut next[root as usize]));
                (region_of[row], local[row], members[first + index]) = (group, index as u32, row as u32);
            }
        }
    }

    /// Cuts a shared group's bodies into one region for each worker, numbered from `first`. A worker's part of every
    /// colour then moves the same bodies, which stay in its cache. Returns the next unused region number.
    fn cut_into_regions(&mut self, group: usize, first: usize, awake: &Awake) -> usize {
        if !self.groups[group].shared {
            return first;
        }
        let (members, count) = (self.groups[group].members.clone(), self.workers.min(MAX_REGIONS));
        let per_member = ((count as u64) << 32) / members.len() as u64;
        let region = |local: u32| ((u64::from(local) * per_member) >> 32) as u32;
        // The other stages give each worker a range of rows, so regions that follow the row order keep a body on one
        // core. Only if a sample shows that many contacts would then cross regions are the bodies sorted by position.
        let headers = &awake.contacts.header;
        let sample = headers.iter().step_by(headers.len() / 64 + 1).filter(|header| !header.bodies.contains(&NONE));
        let crossing = sample.filter(|header| {
            region(self.local[header.bodies[0] as usize]) != region(self.local[header.bodies[1] as usize])
        });
        if crossing.count() > 4 + count / 2 {
            self.sort_by_position(members.clone(), &awake.bodies);
        }
        for (local, &row) in (0..).zip(&self.members[members]) {
            self.region_of[row as usize] = first as u32 + region(local);
        }
        self.groups[group].regions = first..first + count;
        first + count
    }

    /// Sorts a group's bodies along its longer side, by a counting sort into slabs.
    fn sort_by_position(&mut self, members: Range<usize>, bodies: &Bodies) {
        let members = &mut self.members[members];
        let base = bodies.pose[members[0] as usize].position;
        let position = |row: u32| bodies.pose[row as usize].position - base;
        let sample = members.iter().step_by(members.len().div_ceil(32)).map(|&row| position(row));
        let all = sample.fold(Bounds::EMPTY, |all, at| all.union(&Bounds { low: at, high: at }));
        let (size, along_x) = (max(max(all.size().x, all.size().y), 1e-20), all.size().x > all.size().y);
        let mut starts = [0; SLABS + 1];
        for (&row, unsorted) in members.iter().zip(&mut self.next) {
            let at = position(row) - all.low;
            let slab = ((if along_x { at.x } else { at.y } * (SLABS as f32 / size)) as u8).min(SLABS as u8 - 1);
            (self.local[row as usize], *unsorted) = (slab.into(), row);
            starts[usize::from(slab) + 1] += 1;
        }
        (0..SLABS).for_each(|slab| starts[slab + 1] += starts[slab]);
        for &row in &self.next[..members.len()] {
            let index = next_index(&mut starts[self.local[row as usize] as usize]);
            (members[index], self.local[row as usize]) = (row, index as u32);
        }
    }

    fn close_group(&mut self, members: Range<usize>, share: usize) {
        if self.group_count == self.groups.len() {
            self.groups.reserve_exact(1 + self.group_count / 2);
            self.groups.push(Group::default());
        }
        let group = &mut self.groups[self.group_count];
        group.shared = self.workers > 1 && members.len() >= SHARED_BODIES.max(share * 3 / 4);
        (group.members, group.regions) = (members, self.group_count..self.group_count + 1);
        self.group_count += 1;
    }
}
