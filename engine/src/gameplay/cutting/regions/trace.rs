//! Traces the outlines of a bitmap, and simplifies outlines.

use crate::math::{Vec2, clamp};

const EMPTY: u8 = 0;
const SOLID: u8 = 1;
/// A solid pixel whose lower edge is part of an outline that has been traced.
const TRACED: u8 = 2;

type Pixel = [i64; 2];

/// Pixels in rows, with empty ones all round.
pub(super) struct Bitmap {
    pixels: Vec<u8>,
    width: i64,
    height: i64,
}

impl Bitmap {
    pub fn new(width: u32, height: u32, mut is_solid: impl FnMut(u32, u32) -> bool) -> Self {
        let mut pixels = Vec::with_capacity(width as usize * height as usize);
        (0..height).for_each(|y| pixels.extend((0..width).map(|x| if is_solid(x, y) { SOLID } else { EMPTY })));
        Self { pixels, width: width.into(), height: height.into() }
    }

    #[inline]
    fn get(&self, [x, y]: Pixel) -> u8 {
        let is_inside = (0..self.width).contains(&x) && (0..self.height).contains(&y);
        if is_inside { self.pixels[(y * self.width + x) as usize] } else { EMPTY }
    }

    /// Every outline, in pixels. With `smooth`, they cut through the middle of each stair that is one pixel high.
    pub fn outlines(mut self, smooth: bool) -> Vec<Vec<Vec2>> {
        let mut outlines = Vec::new();
        for y in 0..self.height {
            for x in 0..self.width {
                if self.get([x, y]) == SOLID && self.get([x, y - 1]) == EMPTY {
                    let corners = self.trace([x, y]);
                    outlines.push(if smooth { without_stairs(&corners) } else { corners });
                }
            }
        }
        outlines
    }

    /// The corners of the outline that runs along the lower edge of a pixel. It keeps the solid on its left.
    fn trace(&mut self, start: Pixel) -> Vec<Vec2> {
        let (mut at, mut heading, mut corners) = (start, [1, 0], Vec::new());
        loop {
            if heading == [1, 0] {
                self.pixels[(at[1] * self.width + at[0]) as usize] = TRACED;
            }
            at = [at[0] + heading[0], at[1] + heading[1]];
            let [left, right] = [[-heading[1], heading[0]], [heading[1], -heading[0]]];
            let is_solid_ahead =
                |side: Pixel| self.get([0, 1].map(|i| at[i] + (heading[i] + side[i] - 1) / 2)) != EMPTY;
            let next = match (is_solid_ahead(left), is_solid_ahead(right)) {
                (false, _) => left,
                (true, true) => right,
                (true, false) => heading,
            };
            if next != heading {
                corners.push(Vec2::new(at[0] as f32, at[1] as f32));
            }
            heading = next;
            if (at, heading) == (start, [1, 0]) {
                return corners;
            }
        }
    }
}

/// Replaces each edge of one pixel between a left and a right turn by its midpoint, which lies on the slope that the
/// stairs stand for. True corners stay.
fn without_stairs(corners: &[Vec2]) -> Vec<Vec2> {
    let count = corners.len();
    let edge = |index: usize| corners[(index + 1) % count] - corners[index % count];
    let is_stair = |index: usize| edge(index).length() == 1.0 && edge(index + count - 1).dot(edge(index + 1)) > 0.0;
    let point = |index: usize| {
        let true_corner = (!is_stair(index + count - 1)).then_some(corners[index]);
        if is_stair(index) { Some(corners[index] + edge(index) * 0.5) } else { true_corner }
    };
    (0..count).filter_map(point).collect()
}

/// [`simplify`] for a closed outline. It starts from the lowest point, which is sure to be a corner.
pub(super) fn simplify_loop(points: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let order = |&a: &usize, &b: &usize| points[a].y.total_cmp(&points[b].y).then(points[a].x.total_cmp(&points[b].x));
    let Some(first) = (0..points.len()).min_by(order) else { return Vec::new() };
    let mut kept = simplify(&[&points[first..], &points[..=first]].concat(), tolerance);
    kept.pop();
    // A long wall that is thinner than the tolerance would become a line.
    if matches!(kept[..], [a, b] if (b - a).length() > 4.0 * tolerance) { points.to_vec() } else { kept }
}

/// Some of a path's points, both ends among them, that stay within a distance of all the others: Douglas and Peucker's
/// method.
pub(super) fn simplify(points: &[Vec2], tolerance: f32) -> Vec<Vec2> {
    let (mut kept, mut start, mut ends) = (vec![points[0]], 0, vec![points.len() - 1]);
    while let Some(&end) = ends.last() {
        let chord = points[end] - points[start];
        let distance = |index: usize| {
            let offset = points[index] - points[start];
            let along = if chord == Vec2::ZERO { 0.0 } else { clamp(offset.dot(chord) / chord.dot(chord), 0.0, 1.0) };
            (offset - chord * along).length()
        };
        // Of equally far points the middle one is taken, so that a zigzag does not take quadratic time.
        let rank = |&index: &usize| (distance(index).to_bits(), (index - start).min(end - index));
        match (start + 1..end).max_by_key(rank).filter(|&farthest| distance(farthest) > tolerance) {
            Some(farthest) => ends.push(farthest),
            None => {
                kept.push(points[end]);
                start = end;
                ends.pop();
            }
        }
    }
    kept
}
