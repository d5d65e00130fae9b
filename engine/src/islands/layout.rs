//! The bodies and constraints of one exact system, numbered in a way that depends only on keys.

use std::cell::Cell;

use super::elimination::{MinimumDegree, Pattern};
use crate::storage::{NONE, find_root};

/// A contact or a joint that is to go into a system. Sorting these puts each system's together, in key order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate {
    /// The row of the body that stands for its system.
    pub root: u32,
    pub is_contact: bool,
    pub sort_key: (u64, u64, u32, u32),
    pub row: u32,
    /// The rows of its bodies, or [`NONE`] for a fixed one.
    pub bodies: [u32; 2],
    pub dynamic_bodies: [Option<u32>; 2],
}

/// A contact or a joint of a system.
#[derive(Clone, Copy)]
pub(crate) struct Link {
    /// Its row in the world.
    pub row: u32,
    /// Its bodies' numbers in the system.
    pub bodies: [u32; 2],
    /// The matrix's block between them, or [`NONE`] unless both are dynamic.
    pub block: u32,
    /// For a contact: whether both bodies belong to one mechanism.
    pub is_internal: bool,
}

/// A body that also has constraints in the sweep.
#[derive(Clone, Copy)]
pub(crate) struct SharedBody {
    /// Its number in the system.
    pub number: u32,
    /// Its index among its group's members.
    pub member: u32,
}

/// The dynamic bodies are numbered first, in the order of elimination. Next comes the *ground*, which stands for all
/// fixed bodies, and then the kinematic bodies.
#[derive(Default)]
pub(crate) struct SystemLayout {
    /// Each body's row. The ground's is [`NONE`].
    pub bodies: Vec<u32>,
    pub dynamic_count: usize,
    pub joints: Vec<Link>,
    pub contacts: Vec<Link>,
    pub pattern: Pattern,
    /// Whether the joints close a loop, perhaps through the ground. Only then can some of them be redundant.
    pub has_loops: bool,
    /// If there are any, the system is solved in step with its group's sweep.
    pub shared: Vec<SharedBody>,
    /// The linked pairs that `pattern` was made for, with bodies in order of appearance; and each body's rank.
    pairs: Vec<[u32; 2]>,
    ranks: Vec<u32>,
}

/// Memory for laying systems out.
#[derive(Default)]
pub(super) struct LayoutBuilder {
    /// By row: a body's index in order of appearance. It is [`NONE`] between calls.
    pub index_of: Vec<u32>,
    dynamic: Vec<u32>,
    kinematic: Vec<u32>,
    pairs: Vec<[u32; 2]>,
    minimum_degree: MinimumDegree,
    /// A disjoint-set forest over a system's bodies.
    parents: Vec<u32>,
}

impl LayoutBuilder {
    /// Lays out the system of these sorted constraints. Returns false if it would be too much work to solve.
    pub fn build(&mut self, candidates: &[Candidate], layout: &mut SystemLayout) -> bool {
        self.dynamic.clear();
        self.kinematic.clear();
        self.pairs.clear();
        for candidate in candidates {
            for (&row, dynamic) in candidate.bodies.iter().zip(candidate.dynamic_bodies) {
                if self.index_of.get(row as usize) == Some(&NONE) {
                    let list = if dynamic.is_some() { &mut self.dynamic } else { &mut self.kinematic };
                    self.index_of[row as usize] = list.len() as u32;
                    list.push(row);
                }
            }
            if let [Some(a), Some(b)] = candidate.dynamic_bodies {
                self.pairs.push([a, b].map(|row| self.index_of[row as usize]));
            }
        }
        let fits = self.order(layout);
        if fits {
            self.fill(candidates, layout);
            self.trace_mechanisms(layout);
        }
        self.dynamic.iter().chain(&self.kinematic).for_each(|&row| self.index_of[row as usize] = NONE);
        fits
    }

    /// The order depends only on the pairs, so it is kept while they stay the same.
    fn order(&mut self, layout: &mut SystemLayout) -> bool {
        if layout.pairs == self.pairs && layout.ranks.len() == self.dynamic.len() {
            return true;
        }
        layout.pairs.clone_from(&self.pairs);
        let fits = self.minimum_degree.order(self.dynamic.len(), &self.pairs, &mut layout.ranks, &mut layout.pattern);
        if !fits {
            layout.ranks.clear();
        }
        fits
    }

    /// Finds the loops of joints, and the contacts within a mechanism.
    fn trace_mechanisms(&mut self, layout: &mut SystemLayout) {
        let ground = layout.dynamic_count as u32;
        self.parents.clear();
        self.parents.extend(0..=ground);
        let parents = Cell::from_mut(&mut self.parents[..]).as_slice_of_cells();
        let roots = |link: &Link| link.bodies.map(|body| find_root(parents, body.min(ground)));
        let count_loops = |to_ground: bool| {
            let joints = layout.joints.iter().filter(|joint| (joint.block == NONE) == to_ground);
            joints.map(roots).inspect(|&[a, b]| parents[a as usize].set(b)).filter(|[a, b]| a == b).count()
        };
        let inner_loops = count_loops(false);
        for contact in &mut layout.contacts {
            let [a, b] = roots(contact);
            contact.is_internal = a == b;
        }
        layout.has_loops = inner_loops + count_loops(true) > 0;
    }

    fn fill(&self, candidates: &[Candidate], layout: &mut SystemLayout) {
        let ground = self.dynamic.len() as u32;
        layout.dynamic_count = self.dynamic.len();
        layout.bodies.clear();
        layout.bodies.resize(self.dynamic.len() + 1, NONE);
        layout.bodies.extend_from_slice(&self.kinematic);
        for (&row, &rank) in self.dynamic.iter().zip(&layout.ranks) {
            layout.bodies[rank as usize] = row;
        }
        layout.joints.clear();
        layout.contacts.clear();
        for candidate in candidates {
            let [a, b] = [0, 1].map(|side| match (candidate.dynamic_bodies[side], candidate.bodies[side]) {
                (Some(row), _) => layout.ranks[self.index_of[row as usize] as usize],
                (None, NONE) => ground,
                (None, row) => ground + 1 + self.index_of[row as usize],
            });
            let block = if a.max(b) < ground { layout.pattern.find(a, b) } else { NONE };
            let links = if candidate.is_contact { &mut layout.contacts } else { &mut layout.joints };
            links.push(Link { row: candidate.row, bodies: [a, b], block, is_internal: false });
        }
    }
}
