//! Fits the [`BoxSpace`] to where the shapes are, once the present one has cost as much time as a new one would.

use super::data::{BoxSpaceCost, State};
use crate::broadphase::RestingTrees;
use crate::math::{BoxSpace, Position, Vec2};
use crate::storage::{BodySet, ProxyFlags};

/// Boxes are fine within this many contact margins of the space's origin. There they are rounded by an eighth of one.
const FINE_RANGE_MARGINS: f64 = (1 << 19) as f64;

/// Fewer shapes than this with coarse boxes cost little, even if all those boxes overlap.
const MIN_COARSE: usize = 24;

/// A space is fitted when more than one shape in this many was inserted where the present one is coarse.
const INSERTED_ONE_IN: usize = 4;

/// More pairs than this for each proxy may come from coarse boxes.
const USUAL_PAIRS: usize = 2;

/// Fitting a space costs about as much for each shape as testing this many pairs.
const PAIRS_PER_FIT: usize = 16;

/// Each attempt that does not help doubles the wait for the next, up to this many times.
const MAX_DOUBLINGS: u32 = 10;

impl State {
    fn fine_range(&self) -> f64 {
        FINE_RANGE_MARGINS * f64::from(self.settings.margin())
    }

    /// Notes that a shape has been inserted or moved by an edit.
    #[inline]
    pub(super) fn note_placed(&mut self, shape: u32) {
        let record = &self.registry.shapes[shape];
        let (pose, offset) = (self.motion(record.body).pose, record.local.offset);
        let center = if offset == Vec2::ZERO { pose.position } else { pose.to_world(offset) };
        let is_coarse = self.registry.box_space.is_coarse_at(center, self.fine_range());
        self.box_space_cost.coarse_insertions += usize::from(is_coarse);
    }

    /// Fits a space if edits have put many shapes where the present one is coarse.
    #[inline]
    pub(super) fn fit_box_space_after_edits(&mut self) {
        if self.box_space_cost.coarse_insertions >= MIN_COARSE.max(self.registry.shapes.len() / INSERTED_ONE_IN) {
            self.fit_box_space();
        }
    }

    /// Fits a space if the steps have had too many pairs for long enough, and coarse boxes may be the cause.
    pub(super) fn fit_box_space_after_steps(&mut self) {
        let cost = &mut self.box_space_cost;
        let extra = self.awake.pairs.len().saturating_sub(USUAL_PAIRS * self.awake.proxies.len());
        cost.extra_pairs = cost.extra_pairs.saturating_add(extra);
        if cost.extra_pairs >> cost.failed_attempts > PAIRS_PER_FIT * self.registry.shapes.len() {
            (cost.extra_pairs, cost.failed_attempts) = (0, MAX_DOUBLINGS.min(cost.failed_attempts + 1));
            self.fit_box_space_to_awake();
        }
    }

    /// Fits a space if many awake shapes have coarse boxes. Returns whether the space has changed.
    pub fn fit_box_space_to_awake(&mut self) -> bool {
        self.count_coarse(&self.registry.box_space, self.awake_centers()) >= MIN_COARSE && self.fit_box_space()
    }

    fn awake_centers(&self) -> impl Iterator<Item = Position> {
        let rows = self.awake.proxies.header.iter().zip(&self.awake.proxies.placement);
        let awake = rows.filter(|(header, _)| !header.flags.intersects(ProxyFlags::DEAD | ProxyFlags::STATIC));
        awake.map(|(_, placement)| placement.center())
    }

    fn count_coarse(&self, space: &BoxSpace, points: impl Iterator<Item = Position>) -> usize {
        points.filter(|&point| space.is_coarse_at(point, self.fine_range())).count()
    }

    /// Changes to a new space if that halves the number of coarse boxes, among the awake shapes or else among all.
    #[cold]
    fn fit_box_space(&mut self) -> bool {
        sweep2d_profiling::zone!("fit box space");
        self.box_space_cost.coarse_insertions = 0;
        let is_linked = |&shape: &u32| self.registry.body_of(shape).set != BodySet::Disabled;
        let shapes: Vec<u32> = self.registry.shapes.slots().filter(is_linked).collect();
        let all: Vec<Position> = shapes.iter().map(|&shape| self.placed(shape).center).collect();
        let awake: Vec<Position> = self.awake_centers().collect();
        let Some(focus) = median(&awake).or_else(|| median(&all)) else { return false };
        let space = BoxSpace::fitted(&all, focus, self.fine_range());

        let counts = |space| [&awake, &all].map(|points| self.count_coarse(space, points.iter().copied()));
        let ([old_awake, old_all], [new_awake, new_all]) = (counts(&self.registry.box_space), counts(&space));
        let helps = 2 * new_awake < old_awake || (new_awake <= old_awake && 2 * new_all < old_all);
        if helps {
            self.relink_in(space, &shapes);
        }
        helps
    }

    /// Gives every shape a new box, as loading a snapshot does.
    fn relink_in(&mut self, space: BoxSpace, shapes: &[u32]) {
        // Removing shapes one by one would search through all the coarse boxes that overlap each.
        self.resting = RestingTrees::default();
        let proxies = &mut self.awake.proxies;
        for row in 0..proxies.len() {
            if !proxies.header[row].flags.contains(ProxyFlags::DEAD) {
                proxies.kill(row as u32);
            }
        }
        self.registry.box_space = space;
        shapes.iter().for_each(|&shape| self.link_shape(shape));
        self.box_space_cost = BoxSpaceCost::default();
    }
}

/// The point with the median of each coordinate.
fn median(points: &[Position]) -> Option<Position> {
    let of = |mut values: Vec<f64>| *values.select_nth_unstable_by(points.len() / 2, f64::total_cmp).1;
    let coordinates = |pick: fn(&Position) -> f64| points.iter().map(pick).collect();
    (!points.is_empty()).then(|| Position::new(of(coordinates(|point| point.x)), of(coordinates(|point| point.y))))
}
