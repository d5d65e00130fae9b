//! The geometry of seeded random shapes against brute force.

use std::f64::consts::TAU;

use super::convex::Convex;
use super::hull::{hull, orientation};
use super::intersection::intersection_moments;
use super::line::Line;
use super::mass::Moments;
use super::placed::Placed;
use super::ray::RayEntry;
use super::separation::separation;
use super::shape_cast::shape_cast;
use crate::definition::Shape;
use crate::math::{Position, Rotation, Vec2, clamp, max, min, mix};

struct Random(u64);

impl Random {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 += 1;
        low + (high - low) * (mix(mix(7, self.0), 1) >> 40) as f32 / (1 << 24) as f32
    }

    fn vector(&mut self, size: f32) -> Vec2 {
        Vec2::new(self.between(-size, size), self.between(-size, size))
    }

    fn convex(&mut self) -> Convex {
        let (radius, [width, height]) = (self.between(0.1, 0.8), [0; 2].map(|_| self.between(0.2, 3.0)));
        let points = [0; 7].map(|_| self.vector(1.5));
        let shape = match self.between(0.0, 7.0) as u32 {
            0 => Shape::circle(radius),
            1 => Shape::capsule(points[0], points[1], radius),
            2 => Shape::segment(points[0], points[1]),
            3 => Shape::rectangle(width, height),
            4 => Shape::rounded_rectangle(width, height, radius),
            5 => Shape::polygon(points),
            _ => Shape::rounded_polygon(points[..3].iter().copied(), radius),
        };
        Convex::new(&shape.geometry).unwrap()
    }

    /// Far from the origin, and half of the time square to the axes, where ties happen.
    fn place<'a>(&mut self, convex: &'a Convex) -> Placed<'a> {
        let angle = max(self.between(-7.0, 7.0), 0.0);
        Placed { convex, center: FAR + self.vector(1.5), rotation: Rotation::new(angle.into()) }
    }
}

const FAR: Position = Position::new(1e5, -1e5);

fn core(placed: &Placed) -> Vec<Vec2> {
    (0..placed.convex.corners.len())
        .map(|i| (placed.center - FAR) + placed.rotation.apply(placed.convex.point(i)))
        .collect()
}

/// The signed distance of a point, relative to `FAR`, from a rounded polygon.
fn depth(polygon: &[Vec2], radius: f32, point: Vec2) -> f32 {
    let (mut least, mut inside) = (f32::MAX, polygon.len() > 1);
    for (&a, &b) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        let share = clamp((point - a).dot(b - a) / max((b - a).dot(b - a), 1e-20), 0.0, 1.0);
        least = min(least, (point - a - (b - a) * share).length());
        inside &= orientation(a, b, point) > 0.0;
    }
    (if inside { -least } else { least }) - radius
}

fn depth_in(placed: &Placed, point: Position) -> f32 {
    depth(&core(placed), placed.convex.radius, point - FAR)
}

/// The gap between the projections of two shapes on an axis. The signed distance is the greatest of these.
fn separation_along(a: &Placed, b: &Placed, axis: Vec2) -> f32 {
    let top = |placed, axis: Vec2| core(placed).iter().fold(f32::MIN, |top, p| max(top, p.dot(axis)));
    -top(b, -axis) - top(a, axis) - a.convex.radius - b.convex.radius
}

#[test]
fn a_separation_is_the_widest_gap_along_any_axis() {
    let mut random = Random(0);
    for case in 0..3000 {
        let shapes = [random.convex(), random.convex()];
        let (a, b) = (random.place(&shapes[0]), random.place(&shapes[1]));
        let measured = separation(&a, &b);
        assert!((separation_along(&a, &b, measured.normal) - measured.distance).abs() < 1e-4, "case {case}");
        for axis in (0..90).map(|i| Vec2::from_angle(f64::from(i) * TAU / 90.0)) {
            assert!(separation_along(&a, &b, axis) < measured.distance + 1e-4, "case {case}");
        }
        assert!(depth_in(&b, measured.point).abs() < 1e-4, "case {case}");
        assert!(depth_in(&a, measured.point - measured.normal * measured.distance).abs() < 1e-4, "case {case}");
    }
}

#[test]
fn a_point_is_as_far_as_the_nearest_edge() {
    let mut random = Random(1 << 20);
    for case in 0..3000 {
        let convex = random.convex();
        let (placed, point) = (random.place(&convex), FAR + random.vector(3.0));
        let (distance, normal) = placed.distance_to(point);
        assert!((distance - depth_in(&placed, point)).abs() < 1e-4, "case {case}");
        assert!(depth_in(&placed, point - normal * distance).abs() < 1e-4, "case {case}");
    }
}

#[test]
fn a_ray_stops_on_the_surface_and_passes_through_nothing() {
    let (mut random, mut hits) = (Random(2 << 20), 0);
    for case in 0..4000 {
        let convex = random.convex();
        let placed = random.place(&convex);
        let line = Line::between(FAR + random.vector(4.0), FAR + random.vector(3.0));
        let clear = match placed.ray(&line) {
            Some(RayEntry::Inside) => {
                assert!(depth_in(&placed, line.from) < 1e-4, "case {case}");
                continue;
            }
            Some(RayEntry::At(distance, normal)) => {
                assert!(depth_in(&placed, line.at(distance)).abs() < 1e-4, "case {case}");
                assert!((depth_in(&placed, line.at(distance) + normal) - 1.0).abs() < 1e-4, "case {case}");
                assert!(normal.dot(line.direction()) <= 0.0, "case {case}");
                hits += 1;
                distance
            }
            None => line.length,
        };
        assert!((0..=100).all(|i| depth_in(&placed, line.at(clear * f64::from(i) / 100.0)) > -1e-4), "case {case}");
    }
    assert!(hits > 500);
}

#[test]
fn a_ray_from_far_away_hits_a_small_shape_exactly() {
    let convex = Convex::new(&Shape::circle(0.01).geometry).unwrap();
    let placed = Placed { convex: &convex, center: FAR, rotation: Rotation::IDENTITY };
    let line = Line::between(Position::new(3.0, 7.0), FAR);
    let Some(RayEntry::At(distance, _)) = placed.ray(&Line { length: 2e5, ..line }) else { panic!("a miss") };
    assert!(depth_in(&placed, line.at(distance)).abs() < 1e-6);
}

#[test]
fn no_ray_slips_through_the_join_of_two_segments() {
    let mut random = Random(3 << 20);
    for case in 0..3000 {
        let join = random.vector(50.0);
        let shapes = [-1.0, 1.0].map(|side| {
            Convex::new(&Shape::segment(join, join + Vec2::new(side, 0.0) + random.vector(0.3)).geometry).unwrap()
        });
        let aim = Vec2::new(random.between(-1.0, 1.0), 2.0);
        let line = Line::between(FAR + join + aim, FAR + join - aim);
        assert!(
            shapes.iter().any(|s| Placed::on_body(s, s.transform, FAR, Rotation::IDENTITY).ray(&line).is_some()),
            "case {case}"
        );
    }
}

#[test]
fn a_shape_cast_stops_at_the_first_touch() {
    let (mut random, mut hits) = (Random(4 << 20), 0);
    for case in 0..2000 {
        let shapes = [random.convex(), random.convex()];
        let (fixed, moving) = (random.place(&shapes[0]), random.place(&shapes[1]));
        let (line, target) =
            (Line::between(FAR + random.vector(9.0), FAR + random.vector(4.0)), random.between(0.0, 0.1));
        let measured = |travelled: f32| {
            separation(&fixed, &Placed { center: line.at(travelled.into()), ..moving }).distance - target
        };
        let clear = shape_cast(&fixed, &moving, &line, target).map_or(line.length as f32, |(travelled, _)| {
            assert!(measured(travelled) < 1e-4, "case {case}");
            hits += usize::from(travelled > 0.0);
            travelled
        });
        assert!(clear == 0.0 || (0..=60).all(|i| measured(clear * i as f32 / 60.0) > -1e-4), "case {case}");
    }
    assert!(hits > 400);
}

/// The moments about the first shape's centre of the cells of a fine grid that lie in all of these shapes.
fn counted(shapes: &[Placed]) -> Moments {
    let (origin, max_extent) = (shapes[0].center - FAR, shapes[0].convex.core_extent + shapes[0].convex.radius);
    let polygons: Vec<_> = shapes.iter().map(|placed| (core(placed), placed.convex.radius)).collect();
    let (mut sum, cell, slant) = (Moments::default(), max_extent / 75.0, Rotation::new(0.4));
    for (i, j) in (-75..=75).flat_map(|i| (-75..=75).map(move |j| (i, j))) {
        let point = slant.apply(Vec2::new(i as f32, j as f32)) * cell;
        if polygons.iter().all(|(polygon, radius)| depth(polygon, *radius, origin + point) < 0.0) {
            let piece = Moments { area: (cell * cell).into(), ..Moments::default() };
            sum.add(&piece, [point.x.into(), point.y.into()], 1.0);
        }
    }
    sum
}

fn assert_alike(found: Moments, expected: Moments, convex: &Convex, case: u32) {
    let max_extent = f64::from(convex.core_extent + convex.radius);
    let error = 0.01 * max_extent * max_extent;
    assert!((found.area - expected.area).abs() < error, "case {case}: {found:?} {expected:?}");
    assert!((0..2).all(|i| (found.first[i] - expected.first[i]).abs() < error * max_extent), "case {case}");
    assert!((found.second - expected.second).abs() < error * max_extent * max_extent, "case {case}");
}

#[test]
fn areas_and_intersections_match_a_count_of_cells() {
    let mut random = Random(5 << 20);
    for case in 0..100 {
        let shapes = [random.convex(), random.convex()];
        let (a, b) = (random.place(&shapes[0]), random.place(&shapes[1]));
        assert_alike(a.convex.moments().rotated(a.rotation.cos, a.rotation.sin), counted(&[a]), a.convex, case);
        assert_alike(intersection_moments(&a, &b), counted(&[a, b]), a.convex, case);
    }
}

#[test]
fn a_hull_is_convex_and_holds_every_point() {
    let mut random = Random(6 << 20);
    for case in 0..1000 {
        // On a coarse grid, so that points repeat and line up.
        let points = [0; 12].map(|_| random.vector(3.0)).map(|p| Vec2::new(p.x.floor(), p.y.floor()) * 0.1);
        let polygon = hull(&points).unwrap();
        let corner = |i: usize| polygon[i % polygon.len()];
        assert!((0..polygon.len()).all(|i| orientation(corner(i), corner(i + 1), corner(i + 2)) > 1e-3), "case {case}");
        assert!(points.iter().all(|&point| depth(&polygon, 0.0, point) < 1e-6), "case {case}");
    }
}
