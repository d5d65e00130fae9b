//! One solid moving in a straight line against another.

use super::{Line, Placed, Separation, separation};
use crate::math::max;

/// Newton's method is exact on flat faces, and at worst halves the error at each step on a grazed curve.
const MAX_ROUNDS: usize = 32;

/// How far `moving`, whose centre follows `line`, goes before it is within `gap` of `fixed`, and how they then lie.
///
/// The distance is 0 if they start that near. The separation of convex solids is a convex function of the distance
/// gone, so Newton's method never passes the first touch, and a separation that stops falling never falls again.
pub(crate) fn sweep(fixed: &Placed, moving: &Placed, line: &Line, gap: f32) -> Option<(f32, Separation)> {
    let reach = fixed.convex.core_extent + fixed.convex.radius + moving.convex.core_extent + moving.convex.radius;
    let mut gone = line.run_up(fixed.center, reach + gap);
    for round in 1.. {
        if gone as f32 > line.length {
            break;
        }
        let apart = separation(fixed, &Placed { center: line.at(gone), ..*moving });
        let (left, closing) = (apart.distance - gap, -apart.normal.dot(line.direction()));
        if left <= 0.0 || round == MAX_ROUNDS {
            return Some((gone as f32, apart));
        }
        if closing <= 1e-6 {
            break;
        }
        let step = left / closing;
        gone += f64::from(step);
        if left <= 4.0 * f32::EPSILON * reach && step <= max(1e-4 * reach, left) {
            let point = apart.point + line.direction() * step;
            return (gone as f32 <= line.length).then_some((gone as f32, Separation { distance: gap, point, ..apart }));
        }
    }
    None
}
