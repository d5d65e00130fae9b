//! Cuts a concave outline into convex pieces, by diagonals from its reflex corners.

use super::hull::{hull, orientation};
use crate::definition::limits::{MAX_OUTLINE, MAX_VERTICES};
use crate::definition::{Error, Result, Shape, distinct};
use crate::math::{CompactSort, Vec2};

impl Shape {
    /// Convex polygons that together fill an outline, with the default material. The points can run either way round.
    ///
    /// There is about one cut for each inward corner, plus those that keep a piece within
    /// [`MAX_VERTICES`](crate::limits::MAX_VERTICES).
    ///
    /// # Errors
    /// [`Error::SelfCrossing`] if the outline crosses or touches itself, [`Error::TooFewPoints`], [`Error::NoArea`],
    /// [`Error::TooMany`] beyond [`MAX_OUTLINE`](crate::limits::MAX_OUTLINE) points, and [`Error::NotFinite`] or
    /// [`Error::OutOfRange`] for a bad coordinate.
    pub fn concave(points: impl IntoIterator<Item = impl Into<Vec2>>) -> Result<Vec<Self>> {
        let points: Vec<Vec2> = points.into_iter().take(MAX_OUTLINE + 1).map(Into::into).collect();
        let mut pending = vec![simple_outline(&points)?];
        let mut pieces = Vec::new();
        while let Some(outline) = pending.pop() {
            let count = outline.len();
            // The search starts halfway round, away from the last cut.
            let reflex = (0..count).map(|at| (at + count / 2) % count).find(|&at| is_reflex(&outline, at));
            let (from, to) = match reflex {
                Some(from) => (from, best_cut(&outline, from).ok_or(Error::SelfCrossing { near: outline[from] })?),
                None if count > MAX_VERTICES && hull(&outline).is_err_and(|error| error != Error::NoArea) => {
                    (0, count / 2)
                }
                None => {
                    // A sliver that only rounding made has no hull, and covers nothing.
                    pieces.extend(hull(&outline).map(Self::polygon));
                    continue;
                }
            };
            let (low, high) = (from.min(to), from.max(to));
            pending.push([&outline[high..], &outline[..=low]].concat());
            pending.push(outline[low..=high].to_vec());
        }
        if pieces.is_empty() { Err(Error::NoArea) } else { Ok(pieces) }
    }
}

/// The checked outline, counter-clockwise.
fn simple_outline(points: &[Vec2]) -> Result<Vec<Vec2>> {
    if points.len() > MAX_OUTLINE {
        return Err(Error::TooMany { what: "points in an outline", limit: MAX_OUTLINE });
    }
    let mut outline = distinct(points, true)?;
    let count = outline.len();
    if count < 3 {
        return Err(Error::TooFewPoints { what: "polygon", needed: 3, found: count });
    }
    if outline.iter().all(|&point| orientation(outline[0], outline[1], point) == 0.0) {
        return Err(Error::NoArea);
    }
    if let Some(at) = (0..count).find(|&at| crosses_outline(&outline, at, (at + 1) % count)) {
        return Err(Error::SelfCrossing { near: outline[at] });
    }
    if outline.windows(2).map(|edge| orientation(outline[0], edge[0], edge[1])).sum::<f64>() < 0.0 {
        outline.reverse();
    }
    Ok(outline)
}

/// A corner between its two neighbours.
fn corner(outline: &[Vec2], at: usize) -> [Vec2; 3] {
    [at + outline.len() - 1, at, at + 1].map(|index| outline[index % outline.len()])
}

fn is_reflex(outline: &[Vec2], at: usize) -> bool {
    let [before, point, after] = corner(outline, at);
    orientation(before, point, after) < 0.0
}

/// Whether the line between two corners meets any edge that does not end at one of them.
fn crosses_outline(outline: &[Vec2], from: usize, to: usize) -> bool {
    let (a, b) = (outline[from], outline[to]);
    (0..outline.len()).zip((1..outline.len()).chain([0])).any(|(start, end)| {
        let (c, d) = (outline[start], outline[end]);
        let disjoint =
            |a: f32, b: f32, c: f32, d: f32| (a < c && a < d && b < c && b < d) || (a > c && a > d && b > c && b > d);
        !disjoint(a.x, b.x, c.x, d.x)
            && !disjoint(a.y, b.y, c.y, d.y)
            && ![start, end].iter().any(|index| [from, to].contains(index))
            && orientation(a, b, c) * orientation(a, b, d) <= 0.0
            && orientation(c, d, a) * orientation(c, d, b) <= 0.0
    })
}

/// Which of its ends a cut from a reflex corner turns from reflex to convex, from best to worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Resolved {
    /// It ends at another reflex corner, and makes both convex.
    Both,
    Start,
    /// The corner is still reflex in one of the two pieces.
    Neither,
}

/// A possible cut from a reflex corner.
struct Diagonal {
    resolved: Resolved,
    /// Decides between cuts that resolve the same ends. Lower is better.
    cost: f32,
    to: usize,
}

/// The corner to cut to from a reflex one: the cut that leaves the fewest reflex corners, and then the shortest.
///
/// If no cut makes the corner convex, the one nearest to its bisector is taken, so that one more cut will.
fn best_cut(outline: &[Vec2], from: usize) -> Option<usize> {
    // For each of a corner's two edges, a number that is positive if `target` is on the inner side of that edge.
    let sides = |at: usize, target: Vec2| {
        let [before, point, after] = corner(outline, at);
        [orientation(before, point, target), orientation(point, after, target)]
    };
    let inside_either = |sides: [f64; 2]| sides[0] > 0.0 || sides[1] > 0.0;
    let inside_both = |sides: [f64; 2]| sides[0] > 0.0 && sides[1] > 0.0;
    let resolves = |sides: [f64; 2]| sides[0] >= 0.0 && sides[1] >= 0.0;
    let unit = |vector: Vec2| vector.normalized().unwrap_or_default();
    let [before, point, after] = corner(outline, from);
    let bisector = unit(point - before).perp() + unit(after - point).perp();

    let mut cuts: Vec<Diagonal> = Vec::new();
    for (to, &target) in outline.iter().enumerate() {
        let (at_start, at_end) = (sides(from, target), sides(to, point));
        let ends_at_reflex = is_reflex(outline, to);
        let ends_inside = if ends_at_reflex { inside_either(at_end) } else { inside_both(at_end) };
        if !(ends_inside && inside_either(at_start)) {
            continue;
        }
        let (resolved, cost) = if !resolves(at_start) {
            (Resolved::Neither, -unit(target - point).dot(bisector))
        } else if ends_at_reflex && resolves(at_end) {
            (Resolved::Both, (target - point).length())
        } else {
            (Resolved::Start, (target - point).length())
        };
        // Adding zero turns -0 into 0, so that the two sort as equals.
        cuts.push(Diagonal { resolved, cost: cost + 0.0, to });
    }
    cuts.compact_stable_sort_by(|a, b| a.resolved.cmp(&b.resolved).then(a.cost.total_cmp(&b.cost)));
    cuts.into_iter().map(|cut| cut.to).find(|&to| !crosses_outline(outline, from, to))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::convex::Convex;
    use crate::math::mix;

    fn area(pieces: &[Shape]) -> f64 {
        pieces.iter().map(|piece| Convex::new(&piece.geometry).unwrap().moments().area).sum()
    }

    #[test]
    fn the_pieces_of_a_star_add_up_to_it_in_either_winding() {
        for seed in 0..300 {
            let count = 4 + mix(seed, 0) % 90;
            let spoke = |i| Vec2::from_angle(i as f64 * std::f64::consts::TAU / count as f64);
            let mut outline: Vec<Vec2> = (0..count).map(|i| spoke(i) * (1 + mix(mix(seed, 1), i) % 5) as f32).collect();
            let whole: f64 =
                (0..outline.len()).map(|i| 0.5 * orientation(Vec2::ZERO, outline[i], corner(&outline, i)[2])).sum();
            let reflex = (0..outline.len()).filter(|&at| is_reflex(&outline, at)).count();
            if seed % 2 == 0 {
                outline.reverse();
            }
            let pieces = Shape::concave(outline).unwrap();
            assert!((area(&pieces) - whole).abs() < 1e-4 * whole, "seed {seed}");
            assert!(pieces.len() <= 2 * reflex + 1, "seed {seed}");
        }
    }

    #[test]
    fn a_comb_with_points_in_line_makes_a_piece_a_tooth_and_its_back() {
        let tooth = |x: f32| [[x, 1.0], [x, 3.0], [x + 1.0, 3.0], [x + 1.0, 1.0]];
        let outline = (0..5).flat_map(|i| tooth(2.0 * i as f32)).chain([[9.0, 0.0], [4.0, 0.0], [0.0, 0.0]]);
        let pieces = Shape::concave(outline).unwrap();
        assert!((area(&pieces) - 19.0).abs() < 1e-4);
        assert!(pieces.len() <= 6, "{}", pieces.len());
    }

    #[test]
    fn a_round_outline_is_cut_to_fit_the_corner_limit() {
        let outline = (0..500).map(|i| Vec2::from_angle(f64::from(i) * std::f64::consts::TAU / 500.0));
        assert!((area(&Shape::concave(outline).unwrap()) - std::f64::consts::PI).abs() < 1e-3);
    }

    #[test]
    fn bad_outlines_are_refused() {
        let refusal = |points: &[[f32; 2]]| Shape::concave(points.iter().copied()).unwrap_err();
        assert!(matches!(refusal(&[[0.0, 0.0], [1.0, 1.0], [1.0, 0.0], [0.0, 1.0]]), Error::SelfCrossing { .. }));
        assert!(matches!(refusal(&[[0.0, 0.0], [2.0, 0.0], [1.0, 0.0], [1.0, 1.0]]), Error::SelfCrossing { .. }));
        assert_eq!(refusal(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), Error::NoArea);
        assert!(matches!(refusal(&[[0.0, 0.0], [1.0, 1.0]]), Error::TooFewPoints { .. }));
        assert!(matches!(refusal(&[[0.0, 0.0]; MAX_OUTLINE + 1]), Error::TooMany { .. }));
    }
}
