//! Conservative advancement, the loop behind shape casts and times of impact.
//!
//! Each round measures the separation of two convex shapes, bounds how fast it can shrink, and advances by as much as
//! cannot close it. So the search never passes the first hit.

use super::separation::Separation;
use crate::math::{Vec2, max};

/// The parameter of a motion: a time or a distance. Each has its own unit, its own precision and its own end.
pub(crate) trait Progress: Copy {
    /// The progress after closing `distance` at `closing_speed`, unless the motion ends first.
    fn advanced(self, distance: f32, closing_speed: f32) -> Option<Self>;
}

/// A share of a step, which ends at 1.
#[derive(Clone, Copy)]
pub(crate) struct StepTime(pub f32);

impl Progress for StepTime {
    #[inline(always)]
    fn advanced(self, distance: f32, closing_speed: f32) -> Option<Self> {
        if closing_speed * (1.0 - self.0) <= distance { None } else { Some(Self(self.0 + distance / closing_speed)) }
    }
}

/// A distance along a line. It is in double precision, since a line can be far longer than the shapes are wide.
#[derive(Clone, Copy)]
pub(super) struct LineDistance {
    pub travelled: f64,
    pub length: f32,
}

impl LineDistance {
    /// Nothing if `travelled` is past the line's end.
    #[inline(always)]
    pub fn new(travelled: f64, length: f32) -> Option<Self> {
        if travelled as f32 > length { None } else { Some(Self { travelled, length }) }
    }
}

impl Progress for LineDistance {
    #[inline(always)]
    fn advanced(self, distance: f32, closing_speed: f32) -> Option<Self> {
        Self::new(self.travelled + f64::from(distance / closing_speed), self.length)
    }
}

/// One search for a separation. Motions and speeds are for each unit of [`Progress`].
pub(crate) struct Advancement {
    /// The translation of the second shape relative to the first.
    pub translation: Vec2,
    /// The most that rotation adds to the closing speed.
    pub rotation_bound: f32,
    /// The separation that each advance aims for.
    pub target: f32,
    /// A separation of at most this is a hit. It is the target plus a tolerance.
    pub hit_distance: f32,
    /// A closing speed of at most this is a miss.
    pub min_closing_speed: f32,
    pub max_advances: usize,
    /// How a search with no tolerance ends.
    pub convergence: Option<Convergence>,
}

/// An advance is taken to land exactly on the target, with no new measurement, if it is within both these limits.
#[derive(Clone, Copy)]
pub(crate) struct Convergence {
    /// The most separation beyond the target that is left to close.
    pub max_distance: f32,
    /// The longest advance, unless the distance itself is longer.
    pub max_advance: f32,
}

/// How a search ended, and where.
pub(crate) enum AdvancementResult<P> {
    Hit(P, Separation),
    Miss,
    /// The advances ran out. There is no hit before this progress.
    GaveUp(P, Separation),
}

impl Advancement {
    /// The fastest that a separation with this normal can shrink.
    #[inline(always)]
    pub fn closing_speed(&self, normal: Vec2) -> f32 {
        self.rotation_bound - normal.dot(self.translation)
    }

    /// Searches from `progress`, where the shapes have `separation`. `measure` gives their separation at any later
    /// progress.
    #[inline(always)]
    pub fn run<P: Progress>(
        &self,
        mut progress: P,
        mut separation: Separation,
        measure: impl Fn(P) -> Separation,
    ) -> AdvancementResult<P> {
        for _ in 0..self.max_advances {
            if separation.distance <= self.hit_distance {
                return AdvancementResult::Hit(progress, separation);
            }
            let closing_speed = self.closing_speed(separation.normal);
            if closing_speed <= self.min_closing_speed {
                return AdvancementResult::Miss;
            }
            let distance = separation.distance - self.target;
            let Some(next) = progress.advanced(distance, closing_speed) else { return AdvancementResult::Miss };
            progress = next;

            if let Some(Convergence { max_distance, max_advance }) = self.convergence {
                let advance = distance / closing_speed;
                if distance <= max_distance && advance <= max(max_advance, distance) {
                    let point = separation.point + self.translation * advance;
                    return AdvancementResult::Hit(progress, Separation { distance: self.target, point, ..separation });
                }
            }
            separation = measure(progress);
        }
        AdvancementResult::GaveUp(progress, separation)
    }
}
