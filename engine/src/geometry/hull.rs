//! The convex hull of some points, and its centroid.

use crate::definition::limits::MAX_VERTICES;
use crate::definition::{Error, Result};
use crate::math::{CompactSort, Vec2, max};

/// A corner is dropped if it is within this share of the hull's size of the line through its neighbours. Only rounding
/// lifts it off that line, and its edges would have useless normals.
const COLLINEAR_SHARE: f64 = 1e-6;

/// Twice the area of a triangle, positive when it runs counter-clockwise.
pub(crate) fn orientation(a: Vec2, b: Vec2, c: Vec2) -> f64 {
    let from_a = |p: Vec2| (f64::from(p.x) - f64::from(a.x), f64::from(p.y) - f64::from(a.y));
    let (u, v) = (from_a(b), from_a(c));
    u.0 * v.1 - u.1 * v.0
}

/// The corners of the convex hull of finite points, counter-clockwise, by Andrew's monotone chain.
pub(crate) fn exact_hull(points: &[Vec2]) -> Result<Vec<Vec2>> {
    // Adding zero turns -0 into 0, so that equal points sort together.
    let mut sorted: Vec<Vec2> = points.iter().map(|&p| p + Vec2::ZERO).collect();
    sorted.compact_sort_by(|a, b| a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y)));
    sorted.dedup();
    if sorted.len() < 3 {
        return Err(Error::TooFewPoints { what: "polygon", needed: 3, found: sorted.len() });
    }
    let mut corners: Vec<Vec2> = Vec::new();
    // The lower chain, and then the upper.
    for _ in 0..2 {
        let base = corners.len();
        for &point in &sorted {
            while matches!(corners[base..], [.., a, b] if orientation(a, b, point) <= 0.0) {
                corners.pop();
            }
            corners.push(point);
        }
        corners.pop();
        sorted.reverse();
    }
    Ok(corners)
}

/// The corners of a polygon shape: those of the [`exact_hull`] that are not in line with their neighbours.
pub(crate) fn hull(points: &[Vec2]) -> Result<Vec<Vec2>> {
    let corners = exact_hull(points)?;
    let size = corners.iter().fold(0.0, |size, &p| max(size, (p - corners[0]).length()));
    let mut kept: Vec<Vec2> = Vec::with_capacity(corners.len());
    for (index, &corner) in corners.iter().enumerate() {
        let before = *kept.last().unwrap_or(&corners[corners.len() - 1]);
        let after = *corners.get(index + 1).or(kept.first()).unwrap_or(&corner);
        if orientation(before, corner, after) > COLLINEAR_SHARE * f64::from(size) * f64::from((after - before).length())
        {
            kept.push(corner);
        }
    }
    match kept.len() {
        0..3 => Err(Error::NoArea),
        3..=MAX_VERTICES => Ok(kept),
        _ => Err(Error::TooMany { what: "corners in a polygon", limit: MAX_VERTICES }),
    }
}

/// The centroid of a convex polygon.
pub(super) fn centroid(corners: &[Vec2]) -> Vec2 {
    let first = corners[0];
    let (mut area, mut x, mut y) = (0.0, 0.0, 0.0);
    for edge in corners[1..].windows(2) {
        let triangle_area = orientation(first, edge[0], edge[1]);
        let sum = (edge[0] - first) + (edge[1] - first);
        area += triangle_area;
        x += triangle_area * f64::from(sum.x);
        y += triangle_area * f64::from(sum.y);
    }
    first + Vec2::new((x / (3.0 * area)) as f32, (y / (3.0 * area)) as f32)
}
