//! Contact points for eight pairs at once.
//!
//! Everything is worked out from the difference of the two centres, so that far places lose no precision. Two cores
//! with faces go through the separating axis test, and the edge that meets the best face is clipped to it.

use super::clip::{Faces, clip};
use crate::definition::limits::MAX_VERTICES;
use crate::parallel::pick;
use crate::simd::{Lanes, Row, Vector, WIDTH, each};
use crate::storage::{CollisionKernel, Manifold, ManifoldLanes, Placement, PlacementLanes, Proxies};

/// The distances that the kernels work to.
#[derive(Clone, Copy)]
pub(super) struct Tolerance {
    pub margin: f32,
    pub slop: f32,
}

/// Contact points as seen from the centre of shape B; see [`Manifold`].
pub(super) struct Points<L> {
    pub normal: Vector<L>,
    pub dot: L,
    pub cross: [L; 2],
    pub gap: [L; 2],
}

/// One side of eight pairs.
struct Side<'a, L> {
    frames: [&'a Placement; WIDTH],
    lanes: PlacementLanes<L>,
}

impl<'a, L: Lanes> Side<'a, L> {
    #[inline(always)]
    fn gather(frames: [&'a Placement; WIDTH]) -> Self {
        Self { frames, lanes: PlacementLanes::gather(frames) }
    }

    /// Where each lane's corners start and end; and the most that any has.
    #[inline(always)]
    fn corner_lists(&self) -> ([[u32; WIDTH]; 2], usize) {
        let lists = each(|lane| self.frames[lane].corners());
        let ends = [each(|lane| lists[lane].0 as u32), each(|lane| (lists[lane].0 + lists[lane].1) as u32)];
        (ends, lists.iter().fold(0, |most, list| most.max(list.1)))
    }

    /// A corner and its edge's normal in the core's frame. Lanes that have run out repeat their first corner.
    #[inline(always)]
    fn corner(&self, pool: &[Row], [starts, ends]: &[[u32; WIDTH]; 2], index: usize) -> [Vector<L>; 2] {
        let [x, y, nx, ny] = L::from_rows(pick(pool, &each(|lane| (starts[lane] + index as u32).min(ends[lane]))));
        [Vector::new(x * self.lanes.scale.x, y * self.lanes.scale.y), Vector::new(nx, ny)]
    }
}

#[inline(always)]
pub(super) fn collide<L: Lanes>(
    kernel: CollisionKernel,
    proxies: &Proxies,
    pairs: &[[u32; 2]; WIDTH],
    tolerance: Tolerance,
) -> ManifoldLanes<L> {
    match kernel {
        CollisionKernel::Rectangles => L::apart(
            #[inline(always)]
            || manifolds(CollisionKernel::Rectangles, proxies, pairs, tolerance),
        ),
        _ => L::apart(
            #[inline(always)]
            || manifolds(kernel, proxies, pairs, tolerance),
        ),
    }
}

#[inline(always)]
fn manifolds<L: Lanes>(
    kernel: CollisionKernel,
    proxies: &Proxies,
    pairs: &[[u32; 2]; WIDTH],
    tolerance: Tolerance,
) -> ManifoldLanes<L> {
    let a = Side::<L>::gather(pick(&proxies.placement, &each(|lane| pairs[lane][0])));
    let b = Side::<L>::gather(pick(&proxies.placement, &each(|lane| pairs[lane][1])));
    let apart = a.lanes.offset_to(&b.lanes);
    let pool = bytemuck::cast_slice(&proxies.corners);
    let Points { normal, dot, cross, gap } = match kernel {
        CollisionKernel::RectangleCircle => rectangle_circle(&a, &b, apart),
        CollisionKernel::HullCircle => hull_circle(&a, &b, apart, pool),
        _ => {
            let faces = match kernel {
                CollisionKernel::SmallHulls => hulls(
                    &a,
                    &b,
                    apart,
                    pool,
                    tolerance,
                    &mut [[Vector::zero(); 2]; 2 * CollisionKernel::SMALL_HULL + 2],
                ),
                CollisionKernel::LargeHulls => {
                    hulls(&a, &b, apart, pool, tolerance, &mut [[Vector::zero(); 2]; 2 * MAX_VERTICES + 2])
                }
                _ => rectangles(&a, &b, apart, tolerance),
            };
            clip(faces, apart, [a.lanes.radius, b.lanes.radius], tolerance)
        }
    };
    let (between, lever) = (apart + (a.lanes.arm - b.lanes.arm), b.lanes.arm.cross(normal));
    let dot = dot + b.lanes.arm.dot(normal);
    let zero = L::zero();
    ManifoldLanes {
        normal,
        tangent_lever: [dot + between.dot(normal), dot],
        normal_lever: [cross[0] + lever, cross[1] + lever],
        lever_shift: between.cross(normal),
        total_impulse: zero,
        separation: gap,
        friction: zero,
        restitution: zero,
        normal_force: [zero; 2],
        tangent_force: zero,
        rolling_torque: zero,
    }
}

/// The one point of circle B, whose centre lies `outside` core A, or else `depth` along `face`; both in A's frame.
#[inline(always)]
fn circle_point<L: Lanes>(a: &Side<L>, b: &Side<L>, outside: Vector<L>, face: Vector<L>, depth: L) -> Points<L> {
    let distance = outside.length();
    let clear = depth.gt(L::zero()) & distance.gt(L::splat(1e-12));
    let normal = a.lanes.rotation.apply(Vector::select(clear, outside * distance.inverse(), face));
    let gap = clear.select(distance, depth) - (a.lanes.radius + b.lanes.radius);
    let dot = -(b.lanes.radius + L::splat(0.5) * gap);
    Points { normal, dot, cross: [L::zero(); 2], gap: [gap, L::splat(Manifold::ABSENT)] }
}

#[inline(always)]
fn rectangle_circle<L: Lanes>(a: &Side<L>, b: &Side<L>, apart: Vector<L>) -> Points<L> {
    let center = a.lanes.rotation.undo(apart);
    let (beyond_x, beyond_y) = (center.x.abs() - a.lanes.scale.x, center.y.abs() - a.lanes.scale.y);
    let (sign_x, sign_y, zero) = (center.x.sign(), center.y.sign(), L::zero());
    let outside = Vector::new(sign_x * beyond_x.max(zero), sign_y * beyond_y.max(zero));
    let sideways = beyond_x.gt(beyond_y);
    circle_point(a, b, outside, Vector::new(sign_x & sideways, sign_y.unless(sideways)), beyond_x.max(beyond_y))
}

#[inline(always)]
fn hull_circle<L: Lanes>(a: &Side<L>, b: &Side<L>, apart: Vector<L>, pool: &[Row]) -> Points<L> {
    let (center, (lists, most)) = (a.lanes.rotation.undo(apart), a.corner_lists());
    let (mut depth, mut face, mut beyond) = (L::splat(f32::MIN), Vector::zero(), L::zero());
    let [mut from, mut normal] = a.corner(pool, &lists, 0);
    for index in 1..=most {
        let [to, next_normal] = a.corner(pool, &lists, index);
        let (height, along) = (normal.dot(center - from), normal.cross(center - from));
        let better = height.gt(depth);
        depth = better.select(height, depth);
        face = Vector::select(better, normal, face);
        beyond = better.select(along - along.clamp(L::zero(), normal.cross(to - from)), beyond);
        (from, normal) = (to, next_normal);
    }
    circle_point(a, b, face * depth + face.perp() * beyond, face, depth)
}

/// B's face is taken only when it is clearly the better, so that flush faces do not take turns.
#[inline(always)]
fn prefers_b<L: Lanes>(from_a: L, from_b: L, tolerance: Tolerance) -> L {
    from_b.gt(from_a + L::splat(0.1 * tolerance.slop))
}

#[inline(always)]
fn rectangles<L: Lanes>(a: &Side<L>, b: &Side<L>, apart: Vector<L>, tolerance: Tolerance) -> Faces<L> {
    let (in_a, in_b, turn) =
        (a.lanes.rotation.undo(apart), -b.lanes.rotation.undo(apart), a.lanes.rotation.undo(b.lanes.rotation));
    let (cos, sin) = (turn.x.abs(), turn.y.abs());
    let a_x = in_a.x.abs() - a.lanes.scale.x - (cos * b.lanes.scale.x + sin * b.lanes.scale.y);
    let a_y = in_a.y.abs() - a.lanes.scale.y - (sin * b.lanes.scale.x + cos * b.lanes.scale.y);
    let b_x = in_b.x.abs() - b.lanes.scale.x - (cos * a.lanes.scale.x + sin * a.lanes.scale.y);
    let b_y = in_b.y.abs() - b.lanes.scale.y - (sin * a.lanes.scale.x + cos * a.lanes.scale.y);
    let flip = prefers_b(a_x.max(a_y), b_x.max(b_y), tolerance);
    let (x, y) = (flip.select(b_x, a_x), flip.select(b_y, a_y));
    let sideways = x.gt(y);

    let (center, half) = (Vector::select(flip, in_b, in_a), Vector::select(flip, b.lanes.scale, a.lanes.scale));
    let local = Vector::new(center.x.sign() & sideways, center.y.sign().unless(sideways));
    let normal = Vector::select(flip, b.lanes.rotation, a.lanes.rotation).apply(local);
    let (width, along) = (sideways.select(half.y, half.x), local.cross(center));

    // The other rectangle's axes, along the face and up from it. The one that points more upwards picks the edge.
    let (axis, other) = (
        normal.undo(Vector::select(flip, a.lanes.rotation, b.lanes.rotation)),
        Vector::select(flip, a.lanes.scale, b.lanes.scale),
    );
    let (first, second) = (Vector::new(axis.y, axis.x) * other.x, Vector::new(axis.x, -axis.y) * other.y);
    let upright = axis.x.abs().gt(axis.y.abs());
    let sign = upright.select(axis.x, axis.y).sign();
    let middle = Vector::select(upright, -first, second) * sign;
    let reach = Vector::select(upright, second, first) * sign;
    Faces {
        flip,
        separation: x.max(y),
        normal,
        height: sideways.select(half.x, half.y) - local.dot(center),
        span: [-width - along, width - along],
        edge: [middle - reach, middle + reach],
    }
}

/// The face of one core that the other lies farthest in front of: the gap, the normal and the two ends.
#[inline(always)]
fn best_face<L: Lanes>(own: &[[Vector<L>; 2]], other: &[[Vector<L>; 2]], apart: Vector<L>) -> (L, [Vector<L>; 3]) {
    let (mut best, mut face) = (L::splat(f32::MIN), [Vector::zero(); 3]);
    for index in 1..own.len() {
        let ([from, normal], [to, _]) = (own[index - 1], own[index]);
        let mut lowest = L::splat(f32::MAX);
        for corner in &other[1..] {
            lowest = lowest.min(normal.dot(corner[0]));
        }
        let gap = lowest + normal.dot(apart - from);
        let better = gap.gt(best);
        best = better.select(gap, best);
        face = select_three(better, [normal, from, to], face);
    }
    (best, face)
}

#[inline(always)]
fn select_three<L: Lanes>(mask: L, yes: [Vector<L>; 3], no: [Vector<L>; 3]) -> [Vector<L>; 3] {
    [Vector::select(mask, yes[0], no[0]), Vector::select(mask, yes[1], no[1]), Vector::select(mask, yes[2], no[2])]
}

#[inline(always)]
fn hulls<L: Lanes>(
    a: &Side<L>,
    b: &Side<L>,
    apart: Vector<L>,
    pool: &[Row],
    tolerance: Tolerance,
    room: &mut [[Vector<L>; 2]],
) -> Faces<L> {
    let ((lists_a, most_a), (lists_b, most_b)) = (a.corner_lists(), b.corner_lists());
    let most = most_a.max(most_b);
    let (of_a, of_b) = room[..2 * most + 2].split_at_mut(most + 1);
    for index in 0..most {
        let ([p, m], [q, n]) = (a.corner(pool, &lists_a, index), b.corner(pool, &lists_b, index));
        of_a[index] = [a.lanes.rotation.apply(p), a.lanes.rotation.apply(m)];
        of_b[index] = [b.lanes.rotation.apply(q), b.lanes.rotation.apply(n)];
    }
    (of_a[most], of_b[most]) = (of_a[0], of_b[0]);
    let (gap_a, face_a) = best_face(&of_a[..=most_a], &of_b[..=most_b], apart);
    let (gap_b, face_b) = best_face(&of_b[..=most_b], &of_a[..=most_a], -apart);
    let flip = prefers_b(gap_a, gap_b, tolerance);
    let [normal, from, to] = select_three(flip, face_b, face_a);

    let (mut lowest, mut edge) = (L::splat(f32::MAX), [Vector::zero(); 2]);
    let mut start = Vector::select(flip, of_a[0][0], of_b[0][0]);
    for index in 0..most {
        let facing = normal.dot(Vector::select(flip, of_a[index][1], of_b[index][1]));
        let end = Vector::select(flip, of_a[index + 1][0], of_b[index + 1][0]);
        let better = facing.lt(lowest);
        lowest = better.select(facing, lowest);
        edge = [Vector::select(better, end, edge[0]), Vector::select(better, start, edge[1])];
        start = end;
    }
    let center = Vector::select(flip, -apart, apart);
    let (low, high) = (normal.undo(edge[0]), normal.undo(edge[1]));
    Faces {
        flip,
        separation: flip.select(gap_b, gap_a),
        normal,
        height: normal.dot(from - center),
        span: [normal.cross(from - center), normal.cross(to - center)],
        edge: [Vector::new(low.y, low.x), Vector::new(high.y, high.x)],
    }
}
