//! Areas with holes, their Boolean operations, and their convex pieces, by Nail Sharipov's iOverlay and iTriangle.
//!
//! Only the integer forms of those libraries are used, so the results are exact and the same on every platform.

use i_triangle::i_overlay::core::fill_rule::FillRule;
use i_triangle::i_overlay::core::overlay::Overlay;
use i_triangle::i_overlay::core::overlay_rule::OverlayRule;
use i_triangle::i_overlay::i_float::int::point::IntPoint;
use i_triangle::int::triangulatable::IntTriangulatable;

use crate::definition::Shape;
use crate::gameplay::cutting::outline::add_polygons;
use crate::geometry::orientation;
use crate::math::Vec2;

/// Steps of the integer lattice in a world unit. It is finer than single precision but near 0, and reaches to 4e9.
const STEPS_PER_UNIT: f64 = (1u64 << 30) as f64;

/// An area is halved until it has no more corners than this. Its pieces then stay near the corners that cause them, and
/// a crater meets few.
const MAX_CORNERS: usize = 48;

/// No area is halved more often than this.
const MAX_HALVINGS: u32 = 48;

type Point = IntPoint<i64>;
type Contour = Vec<Point>;

/// A connected area: its outer contour, and then its holes.
pub(super) struct Area(Vec<Contour>);

/// The area of an outline, which is negative if it runs clockwise.
pub(super) fn area(corners: &[Vec2]) -> f64 {
    corners.windows(2).map(|edge| 0.5 * orientation(corners[0], edge[0], edge[1])).sum()
}

fn to_lattice(outline: &[Vec2]) -> Contour {
    let coordinate = |x: f32| (f64::from(x) * STEPS_PER_UNIT) as i64;
    outline.iter().map(|point| Point::new(coordinate(point.x), coordinate(point.y))).collect()
}

fn point_from_lattice(point: Point) -> Vec2 {
    [point.x, point.y].map(|x| (x as f64 / STEPS_PER_UNIT) as f32).into()
}

fn from_lattice(contour: &[Point]) -> Vec<Vec2> {
    contour.iter().copied().map(point_from_lattice).collect()
}

fn overlay(subject: &[Contour], clip: &[Contour], rule: OverlayRule, fill: FillRule) -> Vec<Area> {
    Overlay::from_subj_and_clip(subject, clip).overlay(rule, fill).into_iter().map(Area).collect()
}

impl Area {
    /// What lies inside an odd number of the outlines.
    pub fn even_odd(outlines: &[Vec<Vec2>]) -> Vec<Self> {
        let contours: Vec<_> = outlines.iter().map(|outline| to_lattice(outline)).collect();
        overlay(&contours, &[], OverlayRule::Subject, FillRule::EvenOdd)
    }

    /// What lies inside any of some outlines, which run counter-clockwise.
    pub fn union(outlines: &[Vec<Vec2>]) -> Vec<Self> {
        let contours: Vec<_> = outlines.iter().map(|outline| to_lattice(outline)).collect();
        overlay(&contours, &[], OverlayRule::Subject, FillRule::NonZero)
    }

    /// What lies inside none of some outlines, which run counter-clockwise.
    pub fn minus(&self, outlines: &[Vec<Vec2>]) -> Vec<Self> {
        let contours: Vec<_> = outlines.iter().map(|outline| to_lattice(outline)).collect();
        overlay(&self.0, &contours, OverlayRule::Difference, FillRule::NonZero)
    }

    /// Its edges, each with the area on its left.
    pub fn edges(&self) -> Vec<[Vec2; 2]> {
        edges(&self.0).map(|(a, b)| [a, b].map(point_from_lattice)).collect()
    }

    /// In square units.
    pub fn size(&self) -> f64 {
        self.0.iter().map(|contour| area(&from_lattice(contour))).sum()
    }

    /// The length of its contours.
    pub fn perimeter(&self) -> f64 {
        edges(&self.0).map(|(a, b)| libm::hypot((b.x - a.x) as f64, (b.y - a.y) as f64)).sum::<f64>() / STEPS_PER_UNIT
    }

    /// Adds convex shapes that fill it, each like `template` in all else. Neighbours share their corners to the bit.
    pub fn add_pieces(self, template: &Shape, shapes: &mut Vec<Shape>) {
        // Rounding the corners first keeps each piece convex once it is in single precision.
        let rounded: Vec<Contour> = self.0.iter().map(|contour| to_lattice(&from_lattice(contour))).collect();
        for piece in rounded.triangulate().into_delaunay().to_convex_polygons() {
            add_polygons(&from_lattice(&piece), template, shapes);
        }
    }

    /// Cuts areas along the axes into ones with few corners.
    pub fn tiles(areas: Vec<Self>) -> Vec<Self> {
        let (mut pending, mut tiles): (Vec<_>, _) = (areas.into_iter().map(|area| (area, 0)).collect(), Vec::new());
        while let Some((area, halvings)) = pending.pop() {
            match area.halves().filter(|_| halvings < MAX_HALVINGS) {
                Some(halves) => pending.extend(halves.map(|half| (half, halvings + 1))),
                None => tiles.push(area),
            }
        }
        tiles
    }

    /// The areas on both sides of a line through the middle, unless it has few corners or any line would add many.
    fn halves(&self) -> Option<impl Iterator<Item = Self> + use<>> {
        let count = self.0.iter().map(Vec::len).sum::<usize>();
        let points = self.0.first().filter(|_| count > MAX_CORNERS)?.iter().map(|point| [point.x, point.y]);
        let low = points.clone().reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1])])?;
        let high = points.reduce(|a, b| [a[0].max(b[0]), a[1].max(b[1])])?;
        let middle = to_lattice(&from_lattice(&[Point::new(low[0].midpoint(high[0]), low[1].midpoint(high[1]))]))[0];
        let middle = [middle.x, middle.y];
        let is_good_cut = |&axis: &usize| {
            let is_below = |point: Point| [point.x, point.y][axis] < middle[axis];
            let crossings = edges(&self.0).filter(|&(a, b)| is_below(a) != is_below(b)).count();
            low[axis] < middle[axis] && middle[axis] < high[axis] && 4 * crossings <= count
        };
        let longer = usize::from(high[1] - low[1] > high[0] - low[0]);
        let axis = [longer, 1 - longer].into_iter().find(is_good_cut)?;

        // Each box stands a step off the area on three sides, so that only the cut makes new corners.
        let mut boxes = [[low.map(|x| x - 1), high.map(|x| x + 1)]; 2];
        (boxes[0][1][axis], boxes[1][0][axis]) = (middle[axis], middle[axis]);
        let halves = boxes.map(|[[left, bottom], [right, top]]| {
            let corners = [[left, bottom], [right, bottom], [right, top], [left, top]].map(|[x, y]| Point::new(x, y));
            overlay(&self.0, &[corners.to_vec()], OverlayRule::Intersect, FillRule::NonZero)
        });
        Some(halves.into_iter().flatten())
    }
}

fn edges(contours: &[Contour]) -> impl Iterator<Item = (Point, Point)> {
    contours.iter().flat_map(|contour| contour.iter().copied().zip(contour.iter().copied().cycle().skip(1)))
}
