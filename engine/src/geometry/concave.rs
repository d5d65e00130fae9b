//! Cutting an outline into convex pieces.

use super::hull::{hull, turn};
use crate::definition::limits::{MAX_OUTLINE, MAX_VERTICES};
use crate::definition::{Error, Result, Shape, distinct};
use crate::math::Vec2;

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
        let (mut pending, mut pieces) = (vec![simple_outline(&points)?], Vec::new());
        while let Some(ring) = pending.pop() {
            let count = ring.len();
            let (from, to) = match (0..count).map(|at| (at + count / 2) % count).find(|&at| is_inward(&ring, at)) {
                Some(from) => (from, best_cut(&ring, from).ok_or(Error::SelfCrossing { near: ring[from] })?),
                None if count > MAX_VERTICES && hull(&ring).is_err_and(|error| error != Error::NoArea) => {
                    (0, count / 2)
                }
                None => {
                    // A sliver that only rounding made has no hull, and covers nothing.
                    pieces.extend(hull(&ring).map(Self::polygon));
                    continue;
                }
            };
            let (low, high) = (from.min(to), from.max(to));
            pending.push([&ring[high..], &ring[..=low]].concat());
            pending.push(ring[low..=high].to_vec());
        }
        if pieces.is_empty() { Err(Error::NoArea) } else { Ok(pieces) }
    }
}

/// The checked outline, counter-clockwise.
fn simple_outline(points: &[Vec2]) -> Result<Vec<Vec2>> {
    if points.len() > MAX_OUTLINE {
        return Err(Error::TooMany { what: "points in an outline", limit: MAX_OUTLINE });
    }
    let mut ring = distinct(points, true)?;
    let count = ring.len();
    if count < 3 {
        return Err(Error::TooFewPoints { what: "polygon", needed: 3, found: count });
    }
    if ring.iter().all(|&point| turn(ring[0], ring[1], point) == 0.0) {
        return Err(Error::NoArea);
    }
    if let Some(at) = (0..count).find(|&at| is_blocked(&ring, at, (at + 1) % count)) {
        return Err(Error::SelfCrossing { near: ring[at] });
    }
    if ring.windows(2).map(|edge| turn(ring[0], edge[0], edge[1])).sum::<f64>() < 0.0 {
        ring.reverse();
    }
    Ok(ring)
}

/// A corner between its two neighbours.
fn corner(ring: &[Vec2], at: usize) -> [Vec2; 3] {
    [at + ring.len() - 1, at, at + 1].map(|index| ring[index % ring.len()])
}

fn is_inward(ring: &[Vec2], at: usize) -> bool {
    let [before, point, after] = corner(ring, at);
    turn(before, point, after) < 0.0
}

/// Whether the line between two corners meets any edge that does not end at one of them.
fn is_blocked(ring: &[Vec2], from: usize, to: usize) -> bool {
    let (a, b) = (ring[from], ring[to]);
    (0..ring.len()).zip((1..ring.len()).chain([0])).any(|(start, end)| {
        let (c, d) = (ring[start], ring[end]);
        let apart =
            |a: f32, b: f32, c: f32, d: f32| (a < c && a < d && b < c && b < d) || (a > c && a > d && b > c && b > d);
        !apart(a.x, b.x, c.x, d.x)
            && !apart(a.y, b.y, c.y, d.y)
            && ![start, end].iter().any(|index| [from, to].contains(index))
            && turn(a, b, c) * turn(a, b, d) <= 0.0
            && turn(c, d, a) * turn(c, d, b) <= 0.0
    })
}

/// The corner to cut to from an inward one: the cut that leaves the fewest inward corners, and then the shortest.
///
/// Where no cut straightens the corner, the one nearest to its middle is taken, so that one more will.
fn best_cut(ring: &[Vec2], from: usize) -> Option<usize> {
    // How far a line from a corner lies inside each of the corner's edges.
    let sides = |at: usize, target: Vec2| {
        let [before, point, after] = corner(ring, at);
        [turn(before, point, target), turn(point, after, target)]
    };
    let [before, point, after] = corner(ring, from);
    let unit = |v: Vec2| v.normalized().unwrap_or_default();
    let middle = unit(point - before).perp() + unit(after - point).perp();
    let mut cuts: Vec<(u8, f32, usize)> = Vec::new();
    for (to, &target) in ring.iter().enumerate() {
        let (here, there, inward) = (sides(from, target), sides(to, point), is_inward(ring, to));
        let enters = if inward { there[0] > 0.0 || there[1] > 0.0 } else { there[0] > 0.0 && there[1] > 0.0 };
        if !(enters && (here[0] > 0.0 || here[1] > 0.0)) {
            continue;
        }
        let straightens = |sides: [f64; 2]| sides[0] >= 0.0 && sides[1] >= 0.0;
        cuts.push(if straightens(here) {
            (u8::from(!(inward && straightens(there))), (target - point).length(), to)
        } else {
            (2, -unit(target - point).dot(middle), to)
        });
    }
    cuts.sort_by(|a, b| a.0.cmp(&b.0).then((a.1 + 0.0).total_cmp(&(b.1 + 0.0))));
    cuts.into_iter().map(|cut| cut.2).find(|&to| !is_blocked(ring, from, to))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::geometry::Convex;
    use crate::math::mix;

    fn area(pieces: &[Shape]) -> f64 {
        pieces.iter().map(|piece| Convex::new(&piece.geometry).unwrap().moments().area).sum()
    }

    #[test]
    fn the_pieces_of_a_star_add_up_to_it_in_either_winding() {
        for seed in 0..300 {
            let count = 4 + mix(seed, 0) % 90;
            let spoke = |i| Vec2::from_angle(i as f64 * std::f64::consts::TAU / count as f64);
            let mut ring: Vec<Vec2> = (0..count).map(|i| spoke(i) * (1 + mix(mix(seed, 1), i) % 5) as f32).collect();
            let whole: f64 = (0..ring.len()).map(|i| 0.5 * turn(Vec2::ZERO, ring[i], corner(&ring, i)[2])).sum();
            let inward = (0..ring.len()).filter(|&at| is_inward(&ring, at)).count();
            if seed % 2 == 0 {
                ring.reverse();
            }
            let pieces = Shape::concave(ring).unwrap();
            assert!((area(&pieces) - whole).abs() < 1e-4 * whole, "seed {seed}");
            assert!(pieces.len() <= 2 * inward + 1, "seed {seed}");
        }
    }

    #[test]
    fn a_comb_with_points_in_line_makes_a_piece_a_tooth_and_its_back() {
        let tooth = |x: f32| [[x, 1.0], [x, 3.0], [x + 1.0, 3.0], [x + 1.0, 1.0]];
        let ring = (0..5).flat_map(|i| tooth(2.0 * i as f32)).chain([[9.0, 0.0], [4.0, 0.0], [0.0, 0.0]]);
        let pieces = Shape::concave(ring).unwrap();
        assert!((area(&pieces) - 19.0).abs() < 1e-4);
        assert!(pieces.len() <= 6, "{}", pieces.len());
    }

    #[test]
    fn a_round_outline_is_cut_to_fit_the_corner_limit() {
        let ring = (0..500).map(|i| Vec2::from_angle(f64::from(i) * std::f64::consts::TAU / 500.0));
        assert!((area(&Shape::concave(ring).unwrap()) - std::f64::consts::PI).abs() < 1e-3);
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
