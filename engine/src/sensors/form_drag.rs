//! The pressure of fluids on the wet faces of one body.
//!
//! Take a piece of a face with length ds, outward normal n and lever l = r x n. With v the body's velocity through the
//! fluid and w its spin, the piece advances at u = v . n + w l. If u > 0, then with k = density * C / 2 it adds
//!
//! ```text
//! force = -k u^2 n ds        torque = -k u^2 l ds
//! ```
//!
//! u and l are linear along a face, so Gauss's rule with two points sums these exactly.
//!
//! The force is held for a step. Two things keep that stable:
//!
//! - Its slopes, 2 k u against velocity and 2 k u l^2 against spin, are resistances like those of `buoyancy.rs`, whose
//!   excess goes to the solver. So is dt times the slope of the torque against the angle, 2 k u l (v x n).
//! - The normals are turned on by w (dt - h) / 2, for the reason that `gravity.rs` gives. Otherwise a fast arrow would
//!   flutter more and more.

use crate::definition::{Fluid, StepParams};
use crate::geometry::{Placed, outline};
use crate::math::{CompactSort, Rotation, Vec2, max, min};
use crate::storage::Bodies;

/// A face is wet where there is fluid, and no other shape of its body, this share of the slop in front of it.
const CLEARANCE_SHARE: f32 = 0.1;

/// The points of Gauss's rule on a unit interval, which have equal weights.
const GAUSS_POINTS: [f64; 2] = [0.211_324_865_405_187_1, 0.788_675_134_594_812_9];

/// Sums over the wet faces of one body, about its centre of mass.
#[derive(Default)]
pub(super) struct FormDrag {
    pub force: [f64; 2],
    pub torque: f64,
    /// Upper bounds on the slopes.
    pub linear_resistance: f64,
    pub spin_resistance: f64,
    /// The sum of k ds, over the faces that trail as well as those that lead.
    pub exposure: f64,
    /// The force that there would be if the body were at rest.
    pub force_at_rest: [f64; 2],
}

/// Another shape of the same body.
pub(super) struct Sibling<'a> {
    pub shape: Placed<'a>,
    /// Where the faces of two shapes coincide, only the earlier shape's is wet.
    pub is_earlier: bool,
}

/// A part of a face, as shares of the way along it.
type Span = [f32; 2];

/// One face, moving through one fluid.
struct Face {
    /// k times its length.
    exposure: f64,
    normal: Vec2,
    /// v x n.
    sliding_speed: f32,
    /// u, if the body were at rest.
    speed_at_rest: f32,
    /// u and l at its two ends.
    speeds: [f32; 2],
    levers: [f32; 2],
}

impl FormDrag {
    /// Adds the faces of one shape of the body in this row. Its `siblings` are the body's other shapes, which may cover
    /// some of them.
    pub fn add<'a>(
        &mut self,
        shape: &Placed,
        siblings: impl Iterator<Item = Sibling<'a>>,
        regions: impl Iterator<Item = (Placed<'a>, Fluid)>,
        (bodies, row): (&Bodies, usize),
        params: &StepParams,
    ) {
        let mut regions =
            regions.filter(|(region, fluid)| fluid.form_drag > 0.0 && region.convex.min_extent > 0.0).peekable();
        if regions.peek().is_none() {
            return;
        }
        let clearance = CLEARANCE_SHARE * params.slop;
        let reach = shape.convex.max_extent() + clearance;
        let seen_from_shape = |other: &Placed| -> Vec<Vec2> {
            outline(other.convex, other.rotation)
                .into_iter()
                .map(|point| point + (other.center - shape.center))
                .collect()
        };
        let is_near = |other: &Placed| (other.center - shape.center).length() <= reach + other.convex.max_extent();
        let covers: Vec<_> = siblings
            .filter(|other| is_near(&other.shape))
            .map(|other| (seen_from_shape(&other.shape), other.is_earlier))
            .collect();
        let (corners, mut covered) = (seen_from_shape(shape), Vec::new());

        let (velocity, arm) = (bodies.velocity[row], shape.center - bodies.center_of_mass(row));
        let turn = Rotation::new((velocity.angular * 0.5 * (params.dt - params.h)).into());
        for (region, fluid) in regions {
            let is_within = region.distance_to(shape.center).0 <= -reach;
            let shore = (!is_within).then(|| seen_from_shape(&region));
            let through_fluid = velocity.linear - fluid.flow;
            for ends in edges(&corners) {
                let Some(outwards) = (ends[0] - ends[1]).perp().normalized() else { continue };
                let in_front = ends.map(|end| end + outwards * clearance);
                let wet = shore.as_ref().map_or(Some([0.0, 1.0]), |shore| span_within(shore, in_front));
                let Some([mut start, end]) = wet else { continue };
                let (normal, levers) = (turn.apply(outwards), ends.map(|end| (arm + end).cross(outwards)));
                let face = Face {
                    exposure: 0.5
                        * f64::from(fluid.density)
                        * f64::from(fluid.form_drag * (ends[1] - ends[0]).length()),
                    normal,
                    sliding_speed: through_fluid.cross(normal),
                    speed_at_rest: -fluid.flow.dot(normal),
                    speeds: levers.map(|lever| through_fluid.dot(normal) + velocity.angular * lever),
                    levers,
                };
                covered.extend(covers.iter().filter_map(|(cover, _)| span_within(cover, in_front)));
                let earlier = covers.iter().filter(|(_, is_earlier)| *is_earlier).flat_map(|(cover, _)| edges(cover));
                covered.extend(earlier.filter_map(|edge| span_along(edge, ends, clearance)));
                covered.compact_sort_by(|a, b| a[0].total_cmp(&b[0]).then(a[1].total_cmp(&b[1])));
                for [from, to] in covered.drain(..).chain([[end, end]]) {
                    self.add_span(&face, [start, min(from, end)], params.dt.into());
                    start = max(start, to);
                }
            }
        }
    }

    fn add_span(&mut self, face: &Face, span: Span, dt: f64) {
        let exposure = face.exposure * f64::from(max(span[1] - span[0], 0.0));
        self.exposure += exposure;
        let speed_at_rest = f64::from(max(face.speed_at_rest, 0.0));
        self.force_at_rest[0] -= exposure * speed_at_rest * speed_at_rest * f64::from(face.normal.x);
        self.force_at_rest[1] -= exposure * speed_at_rest * speed_at_rest * f64::from(face.normal.y);
        let Some([start, end]) = where_positive(span, face.speeds).map(|span| span.map(f64::from)) else { return };
        for point in GAUSS_POINTS {
            let share = start + point * (end - start);
            let [speed, lever] =
                [face.speeds, face.levers].map(|ends| ends.map(f64::from)).map(|[a, b]| a + share * (b - a));
            let resistance = face.exposure * 0.5 * (end - start) * max(speed, 0.0);
            self.force[0] -= resistance * speed * f64::from(face.normal.x);
            self.force[1] -= resistance * speed * f64::from(face.normal.y);
            self.torque -= resistance * speed * lever;
            self.linear_resistance += 2.0 * resistance;
            self.spin_resistance +=
                2.0 * resistance * (lever * lever + dt * (lever * f64::from(face.sliding_speed)).abs());
        }
    }
}

/// The ends of each edge of a counter-clockwise polygon.
fn edges(polygon: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    polygon.iter().zip(polygon.iter().cycle().skip(1)).map(|(&from, &to)| [from, to]).filter(|[from, to]| from != to)
}

/// The part of a line that lies inside a convex polygon.
fn span_within(polygon: &[Vec2], line: [Vec2; 2]) -> Option<Span> {
    edges(polygon)
        .try_fold([0.0, 1.0], |span, [from, to]| where_positive(span, line.map(|end| (to - from).cross(end - from))))
}

/// The part of a line that runs the same way as an edge, beside it and within `clearance` of it.
fn span_along([from, to]: [Vec2; 2], line: [Vec2; 2], clearance: f32) -> Option<Span> {
    let direction = (to - from).normalized().filter(|direction| direction.dot(line[1] - line[0]) > 0.0)?;
    let bounds = [
        line.map(|end| direction.dot(end - from)),
        line.map(|end| direction.dot(to - end)),
        line.map(|end| clearance + direction.cross(end - from)),
        line.map(|end| clearance - direction.cross(end - from)),
    ];
    bounds.into_iter().try_fold([0.0, 1.0], where_positive)
}

/// The part of a span in which a linear function is positive, given its values at 0 and at 1.
fn where_positive([start, end]: Span, [first, last]: [f32; 2]) -> Option<Span> {
    let span = match (first > 0.0, last > 0.0) {
        (true, true) => [start, end],
        (true, false) => [start, min(end, first / (first - last))],
        (false, true) => [max(start, first / (first - last)), end],
        (false, false) => return None,
    };
    (span[0] < span[1]).then_some(span)
}
