//! Every query counts an exact touch, and no gap that is wider than rounding. Shapes lie on a lattice, so that whole
//! numbers give the right answers.

use sweep2d::{Body, Pose, Position, QueryFilter, Ray, Shape, Vec2, World};

const ALL: QueryFilter = QueryFilter::new();

type Point = [i64; 2];

fn cross(origin: Point, a: Point, b: Point) -> i64 {
    (a[0] - origin[0]) * (b[1] - origin[1]) - (a[1] - origin[1]) * (b[0] - origin[0])
}

/// Whether the convex hulls of two sets of points meet. If they do not, a line along or across two points parts them.
fn hulls_meet(a: &[Point], b: &[Point]) -> bool {
    let all = [a, b].concat();
    let lines = all.iter().flat_map(|p| all.iter().map(move |q| [p[0] - q[0], p[1] - q[1]]));
    lines.flat_map(|[x, y]| [[x, y], [-y, x]]).all(|[x, y]| {
        let along = |point: &Point| point[0] * x + point[1] * y;
        a.iter().map(along).max() >= b.iter().map(along).min()
    })
}

struct Lattice {
    rng: fastrand::Rng,
    spacing: f64,
    origin: Position,
}

impl Lattice {
    fn point(&mut self) -> Point {
        [self.rng.i64(-4..=4), self.rng.i64(-4..=4)]
    }

    fn vector(&self, point: Point) -> Vec2 {
        point.map(|coordinate| (coordinate as f64 * self.spacing) as f32).into()
    }

    fn position(&self, [x, y]: Point) -> Position {
        Position::new(self.origin.x + x as f64 * self.spacing, self.origin.y + y as f64 * self.spacing)
    }

    /// A segment, a triangle or a rectangle, with its body's position and its corners.
    fn shape(&mut self) -> (Shape, Position, Vec<Point>) {
        let [a, b, c] = [(); 3].map(|()| self.point());
        if cross(a, b, c) == 0 || a[0] == b[0] || a[1] == b[1] {
            return self.shape();
        }
        match self.rng.u8(..3) {
            0 => (Shape::segment(self.vector(a), self.vector(b)), self.origin, vec![a, b]),
            1 => (Shape::polygon([a, b, c].map(|point| self.vector(point))), self.origin, vec![a, b, c]),
            _ => {
                let (size, [from, to]) =
                    (self.vector([b[0] - a[0], b[1] - a[1]]), [a, b].map(|end| self.position(end)));
                let center = Position::new(0.5 * (from.x + to.x), 0.5 * (from.y + to.y));
                (Shape::rectangle(size.x.abs(), size.y.abs()), center, vec![a, b, [a[0], b[1]], [b[0], a[1]]])
            }
        }
    }
}

#[test]
fn all_queries_agree_with_exact_arithmetic() {
    let mut wrong = Vec::new();
    for (spacing, origin) in [(1.0, 0.0), (3.0, 0.0), (0.1, 0.0), (0.1, 70.3), (0.013, -1e5), (0.7, 9e8)] {
        let lattice = &mut Lattice { rng: fastrand::Rng::with_seed(1), spacing, origin: [origin, -origin].into() };
        for case in 0..2500 {
            let (shape, at, corners) = lattice.shape();
            let mut world = World::new();
            world.insert(if case % 2 == 0 { Body::fixed() } else { Body::dynamic() }.at(at).shape(shape)).unwrap();
            let (p, q, (other, other_at, other_corners)) = (lattice.point(), lattice.point(), lattice.shape());
            let (from, to, pose) = (lattice.position(p), lattice.position(q), Pose::new(other_at, 0.0));
            let swept: Vec<Point> = other_corners.iter().flat_map(|c| [*c, [c[0] + q[0], c[1] + q[1]]]).collect();
            let starts_on_it = |distance: Option<f32>| distance == Some(0.0);
            let ray = world.cast_ray(Ray::new(from, to)).unwrap().map(|hit| hit.distance);
            let cast = world.cast_shape(&other, pose, lattice.vector(q), ALL).unwrap().map(|hit| hit.distance);
            let answers = [
                ("point", !world.overlap_point(from, ALL).unwrap().is_empty(), vec![p]),
                ("closest", world.closest_point(from, 0.0, ALL).unwrap().is_some(), vec![p]),
                ("ray's start", starts_on_it(ray), vec![p]),
                ("ray", ray.is_some(), vec![p, q]),
                ("box", !world.overlap_box(from, to, ALL).unwrap().is_empty(), vec![p, q, [p[0], q[1]], [q[0], p[1]]]),
                ("shape", !world.overlap_shape(&other, pose, ALL).unwrap().is_empty(), other_corners.clone()),
                ("cast's start", starts_on_it(cast), other_corners),
                ("cast", cast.is_some(), swept),
            ];
            for (query, found, points) in answers {
                if found != hulls_meet(&corners, &points) {
                    wrong.push(format!("{query} {points:?} on {corners:?} is {found}, by {spacing} at {origin}"));
                }
            }
        }
    }
    assert!(wrong.is_empty(), "{} answers are wrong: {:#?}", wrong.len(), &wrong[..wrong.len().min(30)]);
}

#[test]
fn a_ray_that_starts_on_ends_on_or_grazes_a_round_shape_touches_it() {
    for unit in [0.1, 0.7, 3.0] {
        for shape in [Shape::circle(5.0), Shape::capsule([-9.0, 0.0], [0.0, 0.0], 5.0)] {
            let mut world = World::new();
            world.insert(Body::fixed().shape(shape.scaled(unit as f32))).unwrap();
            let hits = |from: [f64; 2], to: [f64; 2]| {
                world.cast_ray_any(Ray::new(from.map(|x| x * unit), to.map(|x| x * unit))).unwrap()
            };
            assert!(hits([3.0, 4.0], [6.0, 8.0]) && hits([6.0, 8.0], [3.0, 4.0]) && hits([-1.0, 7.0], [7.0, 1.0]));
            assert!(!hits([3.0, 4.001], [6.0, 8.0]) && !hits([-1.0, 7.001], [7.0, 1.001]));
        }
    }
}

#[test]
fn a_millimetre_above_a_very_long_floor_is_no_touch() {
    let mut world = World::new();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(1e6, 1.0))).unwrap();
    for (height, touches) in [(0.0, 1), (0.001, 0)] {
        assert_eq!(world.overlap_point([4e5, height], ALL).unwrap().len(), touches);
        assert_eq!(world.overlap_box([4e5, height], [4.1e5, 9.0], ALL).unwrap().len(), touches);
        assert_eq!(world.cast_ray_all(Ray::new([4e5, height], [3e5, height])).unwrap().len(), touches);
    }
}
