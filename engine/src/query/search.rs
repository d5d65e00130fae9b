//! The one walk over trees and rows that every query takes.

use super::index::HIDDEN;
use super::{AwakeIndex, Beam, Probe};
use crate::broadphase::{RestingTrees, Tree};
use crate::geometry::Placed;
use crate::math::Bounds;
use crate::simd::{Lanes, Path, WIDTH, Wide, kernel, ones};
use crate::storage::{Awake, BodySet, NONE, Registry, ShapeRecord};

/// The limit with which a visitor ends a search.
pub(crate) const STOP: f32 = -1.0;

/// All the shapes of a world, for reading.
#[derive(Clone, Copy)]
pub(crate) struct QueryView<'a> {
    pub registry: &'a Registry,
    pub awake: &'a Awake,
    pub resting: &'a RestingTrees,
    pub index: &'a AwakeIndex,
    pub path: Path,
}

/// A shape that a search came upon.
#[derive(Clone, Copy)]
pub(crate) struct ShapeEntry<'a> {
    pub slot: u32,
    pub record: &'a ShapeRecord,
    /// Its proxy's row, or [`NONE`] if it rests.
    pub row: u32,
}

impl<'a> QueryView<'a> {
    #[inline(always)]
    pub fn at_row(&self, row: u32) -> ShapeEntry<'a> {
        let slot = self.awake.proxies.header[row as usize].shape;
        ShapeEntry { slot, record: &self.registry.shapes[slot], row }
    }

    /// A shape by its slot, if it takes part.
    pub fn at_slot(&self, slot: u32) -> Option<ShapeEntry<'a>> {
        let record = self.registry.shapes.is_live(slot).then(|| &self.registry.shapes[slot])?;
        match self.registry.bodies[record.body].set {
            _ if !record.def().enabled => None,
            BodySet::Disabled => None,
            BodySet::Awake(_) => Some(ShapeEntry { slot, record, row: record.proxy }),
            BodySet::Fixed | BodySet::Asleep(_) => Some(ShapeEntry { slot, record, row: NONE }),
        }
    }

    #[inline(always)]
    pub fn placed(&self, found: ShapeEntry<'a>) -> Placed<'a> {
        let solid = found.record.convex();
        if let Some(frame) = self.awake.proxies.placement.get(found.row as usize) {
            return frame.placed(solid);
        }
        let pose = self.registry.bodies[found.record.body].pose;
        Placed::on_body(solid, found.record.local, pose.position, pose.rotation())
    }

    /// Visits at least the shapes whose boxes overlap `bounds`, in no order that may reach a result.
    pub fn near(&self, bounds: Bounds, mut visit: impl FnMut(ShapeEntry<'a>)) {
        self.search(&Beam::still(bounds), 0.0, true, |found| {
            visit(found);
            0.0
        });
    }

    /// Visits at least the shapes that a probe could find within a limit, in no order that may reach a result.
    ///
    /// The visitor returns the limit from then on. Without `sensors`, some of those may be left out.
    pub fn search(&self, probe: &impl Probe, limit: f32, sensors: bool, mut visit: impl FnMut(ShapeEntry<'a>) -> f32) {
        let (tree, unindexed) = self.index.consult(&self.awake.proxies);
        let RestingTrees { fixed, sleeping, sensors: resting_sensors, .. } = self.resting;
        let trees = [Some(fixed), Some(sleeping), sensors.then_some(resting_sensors), tree];
        let mut visit = |item: u32, awake: bool, limit: f32| {
            if !awake {
                visit(ShapeEntry { slot: item, record: &self.registry.shapes[item], row: NONE })
            } else if self.awake.proxies.header[item as usize].flags.intersects(HIDDEN) {
                limit
            } else {
                visit(self.at_row(item))
            }
        };
        kernel!(self.path, L => {
            let limit = descend::<L>(trees, probe, limit, &mut visit);
            scan::<L>(&self.awake.proxies.bounds, unindexed, probe, limit, &mut visit);
        });
    }
}

/// A node to open or an item to visit.
#[derive(Clone, Copy, Default)]
struct Lead {
    distance: f32,
    /// The index of the node or the item, above a bit that is set for an item.
    code: u32,
}

/// A stack that allocates only for trees far deeper than usual.
struct Leads {
    near: [Lead; 40],
    len: usize,
    spilled: Vec<Lead>,
}

impl Leads {
    /// Puts a lead among those from `first` on, of which the nearest is on top.
    #[inline(always)]
    fn insert(&mut self, first: usize, lead: Lead) {
        let mut at = self.len;
        if at >= self.near.len() {
            return self.spilled.push(lead);
        }
        while at > first && self.near[at - 1].distance < lead.distance {
            self.near[at] = self.near[at - 1];
            at -= 1;
        }
        self.near[at] = lead;
        self.len += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<Lead> {
        let Some(top) = self.len.checked_sub(1) else { return self.spilled.pop() };
        self.len = top;
        Some(self.near[top])
    }
}

/// Walks each tree, nearest box first. The last tree holds rows, and the others slots.
#[inline(always)]
fn descend<L: Lanes>(
    trees: [Option<&Tree>; 4],
    probe: &impl Probe,
    mut limit: f32,
    visit: &mut impl FnMut(u32, bool, f32) -> f32,
) -> f32 {
    let mut leads = Leads { near: [Lead::default(); 40], len: 0, spilled: Vec::new() };
    for (which, tree) in trees.into_iter().enumerate() {
        let Some((tree, mut node)) = tree.and_then(|tree| Some((tree, tree.root()?))) else { continue };
        'tree: loop {
            let [a, b, c, d] = &node.sides;
            let (least, most) = probe.range::<L>([a.get(), b.get(), c.get(), d.get()]);
            let (first, Wide(distances)) = (leads.len, least.wide());
            for lane in ones(least.le(most.min(L::splat(limit))).bits()) {
                let code = node.item(lane) << 1 | u32::from(node.leaf);
                leads.insert(first, Lead { distance: distances[lane % WIDTH], code });
            }
            node = loop {
                let Some(Lead { distance, code }) = leads.pop() else { break 'tree };
                if distance > limit {
                    continue;
                } else if code & 1 == 0 {
                    break tree.node(code >> 1);
                }
                limit = visit(code >> 1, which == 3, limit);
            };
        }
    }
    limit
}

#[inline(always)]
fn scan<L: Lanes>(
    rows: &[Bounds],
    first: usize,
    probe: &impl Probe,
    mut limit: f32,
    visit: &mut impl FnMut(u32, bool, f32) -> f32,
) {
    let (whole, rest) = rows[first..].as_chunks::<WIDTH>();
    let mut last = [Bounds::EMPTY; WIDTH];
    last[..rest.len()].copy_from_slice(rest);
    for batch in 0..whole.len() + usize::from(!rest.is_empty()) {
        let [a, b, c, d, e, f, g, h] = whole.get(batch).unwrap_or(&last);
        let sides = L::from_rows([a.row(), b.row(), c.row(), d.row(), e.row(), f.row(), g.row(), h.row()]);
        let (least, most) = probe.range::<L>(sides);
        for lane in ones(least.le(most.min(L::splat(limit))).bits()) {
            limit = visit((first + batch * WIDTH + lane) as u32, true, limit);
            if limit < 0.0 {
                return;
            }
        }
    }
}
