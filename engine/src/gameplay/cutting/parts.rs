//! Finds the parts into which a body's shapes hang together.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use super::body_shapes::BodyShapes;
use crate::math::{Bounds, CompactSort, max};

/// Shapes that hang together.
pub(super) struct Part {
    /// In the order of their numbers.
    pub shapes: Vec<u32>,
    pub area: f64,
}

impl Part {
    pub fn new(body: BodyShapes, mut shapes: Vec<u32>) -> Self {
        shapes.compact_sort_by_key(|&shape| body.record(shape).number);
        Self { area: shapes.iter().map(|&shape| body.area(shape)).sum(), shapes }
    }

    /// Whether it is too thin to be a body: on average thinner than the slop.
    pub fn is_sliver(&self, body: BodyShapes) -> bool {
        let origin = body.placed(self.shapes[0]).center;
        let boxes = self.shapes.iter().map(|&shape| body.placed(shape).box_seen_from(origin));
        let Bounds { low, high } = boxes.fold(Bounds::EMPTY, |all, one| all.union(&one));
        self.area < f64::from(body.slop() * (high - low).length())
    }
}

/// What a cut has left of a body.
pub(super) struct Parts {
    /// The largest first.
    pub found: Vec<Part>,
    /// Whether there is one more part, which is larger than all those and was not followed to its end.
    pub has_larger: bool,
}

/// How much of a body a search covers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// Each part that has one of the first shapes, to its end.
    Complete,
    /// The same, but for the largest. The cost then does not grow with the size of a level.
    AllButLargest,
}

/// A breadth-first search from one shape, with the searches that it has met.
#[derive(Default)]
struct Flood {
    visited: Vec<u32>,
    frontier: VecDeque<u32>,
    area: f64,
    /// The flood that took this one over.
    merged_into: Option<usize>,
}

impl Parts {
    /// The parts that hold the `first` shapes. `is_cut` says that two shapes do not hang together even if they touch.
    ///
    /// There is one flood from each first shape, and the one that has covered the least area moves next.
    pub fn find(body: BodyShapes, first: &[u32], reach: Reach, is_cut: impl Fn(u32, u32) -> bool) -> Self {
        let (mut owners, mut floods) = (BTreeMap::new(), Vec::new());
        for &shape in first.iter().filter(|&&shape| body.is_bulk(shape)) {
            owners.entry(shape).or_insert_with(|| {
                floods.push(Flood { frontier: [shape].into(), ..Flood::default() });
                floods.len() - 1
            });
        }
        let mut turns: BinaryHeap<_> = (0..floods.len()).map(|index| Reverse((0, index))).collect();
        let (mut running, mut largest, mut found, mut reached) = (floods.len(), 0.0, Vec::new(), Vec::new());
        while let Some(Reverse((_, index))) = turns.pop() {
            if floods[index].merged_into.is_some() {
                continue;
            }
            // The factor keeps the order in which areas were summed from deciding which part is the largest.
            if reach == Reach::AllButLargest && running == 1 && floods[index].area > 1.01 * largest {
                break;
            }
            let Some(shape) = floods[index].frontier.pop_front() else {
                running -= 1;
                largest = max(largest, floods[index].area);
                found.push(Part::new(body, std::mem::take(&mut floods[index].visited)));
                continue;
            };
            floods[index].visited.push(shape);
            floods[index].area += body.area(shape);
            let is_foreign = |other| owners.get(&other).is_none_or(|&owner| root(&floods, owner) != index);
            body.neighbours(shape, |other| is_foreign(other) && !is_cut(shape, other), |other| reached.push(other));
            for other in reached.drain(..) {
                match owners.insert(other, index).map(|owner| root(&floods, owner)) {
                    None => floods[index].frontier.push_back(other),
                    Some(owner) if owner == index => {}
                    Some(owner) => {
                        running -= 1;
                        let met = std::mem::replace(&mut floods[owner], Flood::merged(index));
                        floods[index].absorb(met);
                    }
                }
            }
            turns.push(Reverse((floods[index].area.to_bits(), index)));
        }
        found.compact_stable_sort_by_key(|part| (Reverse(part.area.to_bits()), body.record(part.shapes[0]).number));
        Self { found, has_larger: running > 0 }
    }
}

impl Flood {
    fn merged(into: usize) -> Self {
        Self { merged_into: Some(into), ..Self::default() }
    }

    fn absorb(&mut self, mut other: Self) {
        if other.visited.len() > self.visited.len() {
            std::mem::swap(self, &mut other);
        }
        self.visited.append(&mut other.visited);
        self.frontier.append(&mut other.frontier);
        self.area += other.area;
    }
}

fn root(floods: &[Flood], mut index: usize) -> usize {
    while let Some(next) = floods[index].merged_into {
        index = next;
    }
    index
}

/// Gives each stray, which is some shapes that cannot be a body, to a part that it touches or else to the nearest.
pub(super) fn adopt(body: BodyShapes, parts: &mut [Part], mut strays: Vec<Vec<u32>>) {
    let mut owners: BTreeMap<u32, usize> = parts
        .iter()
        .enumerate()
        .flat_map(|(index, part)| part.shapes.iter().map(move |&shape| (shape, index)))
        .collect();
    let touched = |stray: &[u32], owners: &BTreeMap<u32, usize>| {
        let mut touched = Vec::new();
        for &shape in stray.iter().filter(|&&shape| body.is_bulk(shape)) {
            body.neighbours(shape, |other| owners.contains_key(&other), |other| touched.push(owners[&other]));
        }
        touched.into_iter().min()
    };
    let mut give = |stray: &[u32], owner: usize, owners: &mut BTreeMap<u32, usize>| {
        owners.extend(stray.iter().filter(|&&shape| body.is_bulk(shape)).map(|&shape| (shape, owner)));
        parts[owner].shapes.extend(stray);
        parts[owner].area += stray.iter().filter(|&&shape| body.is_bulk(shape)).map(|&s| body.area(s)).sum::<f64>();
    };
    // A stray may touch a part only through another stray.
    let mut count = usize::MAX;
    while strays.len() < std::mem::replace(&mut count, strays.len()) {
        strays.retain(|stray| touched(stray, &owners).map(|owner| give(stray, owner, &mut owners)).is_none());
    }
    for stray in strays {
        let center = body.placed(stray[0]).center;
        let distances = owners.iter().map(|(&shape, &owner)| (body.placed(shape).distance_to(center).0 + 0.0, owner));
        if let Some((_, owner)) = distances.min_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))) {
            give(&stray, owner, &mut owners);
        }
    }
    for part in parts {
        part.shapes.compact_sort_by_key(|&shape| body.record(shape).number);
    }
}
