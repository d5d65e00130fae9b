//! A shape that moves along a straight line, without turning, against one that is still.

use super::advancement::{Advancement, AdvancementResult, Convergence, LineDistance};
use super::line::{Line, PARALLEL_COSINE};
use super::placed::Placed;
use super::separation::{Separation, separation};

/// One advance is exact on a flat face. On a grazed curve, each at worst halves the error.
const MAX_ADVANCES: usize = 31;

/// The rounding error of a separation, as a share of the size of the two shapes.
const SEPARATION_ERROR_SHARE: f32 = 4.0 * f32::EPSILON;

/// The longest advance that is trusted without a new measurement, as a share of the same size. On a grazing path, even
/// a tiny separation can take a long advance to close.
const LAST_ADVANCE_SHARE: f32 = 1e-4;

/// How far `moving`, whose centre follows `line`, goes before its separation from `fixed` is `target`, and their
/// separation there. The distance is 0 if they start that near.
///
/// With no rotation, conservative advancement is Newton's method. The separation of convex shapes is a convex function
/// of the distance travelled, so a separation that has stopped falling never falls again.
pub(crate) fn shape_cast(fixed: &Placed, moving: &Placed, line: &Line, target: f32) -> Option<(f32, Separation)> {
    let size = fixed.convex.max_extent() + moving.convex.core_extent + moving.convex.radius;
    let start = LineDistance::new(line.clear_distance(fixed.center, size + target), line.length as f32)?;
    let measure = |at: LineDistance| separation(fixed, &Placed { center: line.at(at.travelled), ..*moving });
    let advancement = Advancement {
        translation: line.direction(),
        rotation_bound: 0.0,
        target,
        hit_distance: target,
        min_closing_speed: PARALLEL_COSINE,
        max_advances: MAX_ADVANCES,
        convergence: Some(Convergence {
            max_distance: SEPARATION_ERROR_SHARE * size,
            max_advance: LAST_ADVANCE_SHARE * size,
        }),
    };
    match advancement.run(start, measure(start), measure) {
        AdvancementResult::Hit(at, reached) | AdvancementResult::GaveUp(at, reached) => {
            Some((at.travelled as f32, reached))
        }
        AdvancementResult::Miss => None,
    }
}
