//! Divides the constraints between the sweep and the exact solver's *systems*.
//!
//! A system has every joint and contact of its exact bodies. The other bodies that those touch are its *neighbours*. The
//! system also holds a neighbour against the ground, and leaves the neighbour's other constraints to the sweep. So a
//! crane that touches a pile stays a small system, and the pile goes on as it was.

use std::cell::Cell;

use super::layout::{Candidate, LayoutBuilder, SharedBody, SystemLayout};
use crate::definition::limits::MAX_EXACT_BODIES;
use crate::math::CompactSort;
use crate::storage::{Awake, BodyFlags, NONE, Registry, UNCOLOURED, find_root};

/// How much a system takes in. One that is too large is divided again with the next scope.
#[derive(Clone, Copy, PartialEq)]
enum Scope {
    /// Every body that wants the exact solver, with its neighbours.
    Everything,
    /// Only the bodies that have joints, with their neighbours.
    Mechanisms,
    /// Each mechanism alone, with its contacts against bodies of infinite mass.
    Joints,
}

/// What becomes of a body.
#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    #[default]
    Swept,
    /// It wants the exact solver, and has no system yet.
    Waiting,
    Exact,
    /// It wanted the exact solver, but its system was too large.
    Refused,
}

/// What is known of one row.
#[derive(Clone, Copy, Default)]
struct BodyNotes {
    role: Role,
    has_joint: bool,
    /// Whether a candidate names it.
    is_linked: bool,
    /// Whether a constraint that stays in the sweep names it.
    is_swept: bool,
    /// At a root: how many bodies its system has.
    size: u32,
    /// The root that it had in the widest scope.
    first_root: u32,
}

/// The exact systems of a plan.
#[derive(Default)]
pub(crate) struct Systems {
    /// Only the first `count` are in use. The others keep their memory.
    layouts: Vec<SystemLayout>,
    count: usize,
    /// By row: whether a system has the constraint.
    pub(super) has_contact: Vec<bool>,
    pub(super) has_joint: Vec<bool>,
    /// Each group that shares bodies with a system, with that system. It is sorted.
    coupled: Vec<(u32, u32)>,
    /// Of each set of refused bodies that hang together: its root, and the key and row of its first body.
    refused: Vec<(u32, u64, u32)>,
    notes: Vec<BodyNotes>,
    /// A disjoint-set forest over the rows.
    parents: Vec<u32>,
    candidates: Vec<Candidate>,
    builder: LayoutBuilder,
}

impl Systems {
    pub fn layouts(&self) -> &[SystemLayout] {
        &self.layouts[..self.count]
    }

    /// The systems that share bodies with a group, each as the second of a pair.
    pub fn coupled_with(&self, group: usize) -> &[(u32, u32)] {
        let start_of = |group: usize| self.coupled.partition_point(|&(own, _)| (own as usize) < group);
        &self.coupled[start_of(group)..start_of(group + 1)]
    }

    /// Whether a body is exact. One with no constraint needs no system to be so.
    pub fn is_exact(&self, row: usize) -> bool {
        self.notes[row].role == Role::Exact
    }

    /// One body of each island or mechanism that was too large.
    pub fn refused_rows(&self) -> impl Iterator<Item = u32> {
        self.refused.iter().map(|&(_, _, row)| row)
    }

    /// `locate` gives a row's group, and its index among that group's members.
    pub(super) fn rebuild(&mut self, awake: &Awake, registry: &Registry, locate: impl Fn(u32) -> (u32, u32)) {
        self.count = 0;
        self.notes.clear();
        self.notes.extend(awake.bodies.flags.iter().map(|flags| {
            let role = if flags.contains(BodyFlags::WANTS_EXACT) { Role::Waiting } else { Role::Swept };
            BodyNotes { role, ..BodyNotes::default() }
        }));
        self.builder.index_of.resize(awake.bodies.len(), NONE);
        for (taken, len) in [(&mut self.has_contact, awake.contacts.len()), (&mut self.has_joint, awake.joints.len())] {
            taken.clear();
            taken.resize(len, false);
        }
        for scope in [Scope::Everything, Scope::Mechanisms, Scope::Joints] {
            self.find_candidates(scope, awake);
            self.form_systems(scope, awake, registry);
            if !self.notes.iter().any(|notes| notes.role == Role::Waiting) {
                break;
            }
        }
        self.list_refused(awake);
        self.find_shared_bodies(awake, locate);
    }

    /// Lists the constraints of the waiting bodies that a scope takes in.
    fn find_candidates(&mut self, scope: Scope, Awake { contacts, joints, .. }: &Awake) {
        let Self { notes, candidates, .. } = self;
        candidates.clear();
        notes.iter_mut().for_each(|notes| (notes.is_linked, notes.size) = (false, 0));
        let is_waiting = |notes: &[BodyNotes], rows: [Option<u32>; 2]| {
            rows.into_iter().flatten().any(|row| notes[row as usize].role == Role::Waiting)
        };
        let mut add = |notes: &mut [BodyNotes], is_contact: bool, row, bodies, dynamic_bodies: [Option<u32>; 2]| {
            for body in dynamic_bodies.into_iter().flatten() {
                notes[body as usize].is_linked = true;
                notes[body as usize].has_joint |= !is_contact;
            }
            candidates.push(Candidate { root: NONE, is_contact, sort_key: (0, 0, 0, 0), row, bodies, dynamic_bodies });
        };
        for (row, header) in (0..).zip(&joints.header) {
            if is_waiting(notes, header.dynamic_bodies()) {
                add(notes, false, row, header.bodies, header.dynamic_bodies());
            }
        }
        let in_graph = || (0..).zip(&contacts.header).filter(|(_, header)| header.colour != UNCOLOURED);
        for (row, header) in in_graph().filter(|_| scope != Scope::Joints) {
            let rows = header.dynamic_bodies();
            if !rows.contains(&None) && is_waiting(notes, rows) {
                add(notes, true, row, header.bodies, rows);
            }
        }
        for (row, header) in in_graph() {
            let rows = header.dynamic_bodies();
            let body = notes[header.bodies[header.dynamic_side()] as usize];
            if rows.contains(&None) && (body.is_linked || body.role == Role::Waiting) {
                add(notes, true, row, header.bodies, rows);
            }
        }
    }

    /// Makes a system of each connected set of candidates that is small enough.
    fn form_systems(&mut self, scope: Scope, awake: &Awake, registry: &Registry) {
        self.parents.clear();
        self.parents.extend(0..self.notes.len() as u32);
        let parents = Cell::from_mut(&mut self.parents[..]).as_slice_of_cells();
        for candidate in &self.candidates {
            if let [Some(a), Some(b)] = candidate.dynamic_bodies {
                let (a, b) = (find_root(parents, a), find_root(parents, b));
                parents[a.max(b) as usize].set(a.min(b));
            }
        }
        for row in 0..self.notes.len() {
            let root = find_root(parents, row as u32);
            self.notes[root as usize].size += 1;
        }
        self.candidates.retain_mut(|candidate| {
            let [a, b] = candidate.dynamic_bodies;
            candidate.root = a.or(b).map_or(NONE, |row| find_root(parents, row));
            self.notes[candidate.root as usize].size as usize <= MAX_EXACT_BODIES
        });
        for candidate in &mut self.candidates {
            let row = candidate.row as usize;
            candidate.sort_key = if candidate.is_contact {
                awake.proxies.sort_key(awake.contacts.header[row].proxies)
            } else {
                (registry.joints[awake.joints.header[row].slot].key, 0, 0, 0)
            };
        }
        self.candidates.compact_sort();

        for candidates in self.candidates.chunk_by(|a, b| a.root == b.root) {
            if self.count == self.layouts.len() {
                self.layouts.push(SystemLayout::default());
            }
            if !self.builder.build(candidates, &mut self.layouts[self.count]) {
                self.notes[candidates[0].root as usize].size = u32::MAX;
                continue;
            }
            self.count += 1;
            for candidate in candidates {
                let taken = if candidate.is_contact { &mut self.has_contact } else { &mut self.has_joint };
                taken[candidate.row as usize] = true;
            }
        }

        for row in 0..self.notes.len() {
            let root = find_root(parents, row as u32);
            let fits = self.notes[root as usize].size as usize <= MAX_EXACT_BODIES;
            let notes = &mut self.notes[row];
            if scope == Scope::Everything {
                notes.first_root = root;
            }
            notes.role = match notes.role {
                Role::Waiting if fits => Role::Exact,
                Role::Waiting if !notes.has_joint || scope == Scope::Joints => Role::Refused,
                unchanged => unchanged,
            };
        }
    }

    fn list_refused(&mut self, awake: &Awake) {
        self.refused.clear();
        let refused = (0..).zip(&self.notes).filter(|(_, notes)| notes.role == Role::Refused);
        self.refused.extend(refused.map(|(row, notes)| (notes.first_root, awake.bodies.key[row as usize], row)));
        self.refused.compact_sort();
        self.refused.dedup_by_key(|&mut (root, ..)| root);
    }

    fn find_shared_bodies(&mut self, Awake { contacts, joints, .. }: &Awake, locate: impl Fn(u32) -> (u32, u32)) {
        let contacts = contacts.header.iter().zip(&self.has_contact);
        let contacts = contacts.filter(|&(header, &taken)| !taken && header.colour != UNCOLOURED);
        let joints = joints.header.iter().zip(&self.has_joint).filter(|&(_, &taken)| !taken);
        let swept = contacts
            .map(|(header, _)| header.dynamic_bodies())
            .chain(joints.map(|(header, _)| header.dynamic_bodies()));
        swept.flatten().flatten().for_each(|row| self.notes[row as usize].is_swept = true);

        self.coupled.clear();
        for (system, layout) in (0..).zip(&mut self.layouts[..self.count]) {
            layout.shared.clear();
            for (number, &row) in (0..).zip(&layout.bodies[..layout.dynamic_count]) {
                if self.notes[row as usize].is_swept {
                    layout.shared.push(SharedBody { number, member: locate(row).1 });
                }
            }
            if !layout.shared.is_empty() {
                self.coupled.push((locate(layout.bodies[0]).0, system));
            }
        }
        self.coupled.compact_sort();
    }
}
