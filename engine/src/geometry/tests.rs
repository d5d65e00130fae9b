//! The geometry of seeded random solids against brute force.

use std::f64::consts::TAU;

use super::hull::{hull, turn};
use super::*;
use crate::definition::Shape;
use crate::math::{Position, Rotation, Vec2, clamp, max, min, mix};

struct Dice(u64);

impl Dice {
    fn between(&mut self, low: f32, high: f32) -> f32 {
        self.0 += 1;
        low + (high - low) * (mix(mix(7, self.0), 1) >> 40) as f32 / (1 << 24) as f32
    }

    fn vector(&mut self, size: f32) -> Vec2 {
        Vec2::new(self.between(-size, size), self.between(-size, size))
    }

    fn solid(&mut self) -> Convex {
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
    fn place<'a>(&mut self, solid: &'a Convex) -> Placed<'a> {
        let angle = max(self.between(-7.0, 7.0), 0.0);
        Placed { convex: solid, center: FAR + self.vector(1.5), rotation: Rotation::new(angle.into()) }
    }
}

const FAR: Position = Position::new(1e5, -1e5);

fn core(placed: &Placed) -> Vec<Vec2> {
    (0..placed.convex.corners.len())
        .map(|i| (placed.center - FAR) + placed.rotation.apply(placed.convex.point(i)))
        .collect()
}

/// The signed distance of a point, relative to `FAR`, from a rounded ring.
fn depth(ring: &[Vec2], radius: f32, point: Vec2) -> f32 {
    let (mut least, mut inside) = (f32::MAX, ring.len() > 1);
    for (&a, &b) in ring.iter().zip(ring.iter().cycle().skip(1)) {
        let share = clamp((point - a).dot(b - a) / max((b - a).dot(b - a), 1e-20), 0.0, 1.0);
        least = min(least, (point - a - (b - a) * share).length());
        inside &= turn(a, b, point) > 0.0;
    }
    (if inside { -least } else { least }) - radius
}

fn depth_in(placed: &Placed, point: Position) -> f32 {
    depth(&core(placed), placed.convex.radius, point - FAR)
}

/// The gap between the shadows of two solids on an axis. The signed distance is the greatest of these.
fn gap_along(a: &Placed, b: &Placed, axis: Vec2) -> f32 {
    let top = |placed, axis: Vec2| core(placed).iter().fold(f32::MIN, |top, p| max(top, p.dot(axis)));
    -top(b, -axis) - top(a, axis) - a.convex.radius - b.convex.radius
}

#[test]
fn a_separation_is_the_widest_gap_along_any_axis() {
    let mut dice = Dice(0);
    for case in 0..3000 {
        let solids = [dice.solid(), dice.solid()];
        let (a, b) = (dice.place(&solids[0]), dice.place(&solids[1]));
        let apart = separation(&a, &b);
        assert!((gap_along(&a, &b, apart.normal) - apart.distance).abs() < 1e-4, "case {case}");
        for axis in (0..90).map(|i| Vec2::from_angle(f64::from(i) * TAU / 90.0)) {
            assert!(gap_along(&a, &b, axis) < apart.distance + 1e-4, "case {case}");
        }
        assert!(depth_in(&b, apart.point).abs() < 1e-4, "case {case}");
        assert!(depth_in(&a, apart.point - apart.normal * apart.distance).abs() < 1e-4, "case {case}");
    }
}

#[test]
fn a_point_is_as_far_as_the_nearest_edge() {
    let mut dice = Dice(1 << 20);
    for case in 0..3000 {
        let solid = dice.solid();
        let (placed, point) = (dice.place(&solid), FAR + dice.vector(3.0));
        let (distance, normal) = placed.distance_to(point);
        assert!((distance - depth_in(&placed, point)).abs() < 1e-4, "case {case}");
        assert!(depth_in(&placed, point - normal * distance).abs() < 1e-4, "case {case}");
    }
}

#[test]
fn a_ray_stops_on_the_surface_and_passes_through_nothing() {
    let (mut dice, mut hits) = (Dice(2 << 20), 0);
    for case in 0..4000 {
        let solid = dice.solid();
        let placed = dice.place(&solid);
        let line = Line::between(FAR + dice.vector(4.0), FAR + dice.vector(3.0));
        let clear = match placed.ray(&line) {
            Some(Entry::Inside) => {
                assert!(depth_in(&placed, line.from) < 1e-4, "case {case}");
                continue;
            }
            Some(Entry::At(distance, normal)) => {
                assert!(depth_in(&placed, line.at(distance)).abs() < 1e-4, "case {case}");
                assert!((depth_in(&placed, line.at(distance) + normal) - 1.0).abs() < 1e-4, "case {case}");
                assert!(normal.dot(line.direction()) <= 0.0, "case {case}");
                hits += 1;
                distance
            }
            None => line.length.into(),
        };
        assert!((0..=100).all(|i| depth_in(&placed, line.at(clear * f64::from(i) / 100.0)) > -1e-4), "case {case}");
    }
    assert!(hits > 500);
}

#[test]
fn a_ray_from_far_away_hits_a_small_shape_exactly() {
    let solid = Convex::new(&Shape::circle(0.01).geometry).unwrap();
    let placed = Placed { convex: &solid, center: FAR, rotation: Rotation::IDENTITY };
    let line = Line::between(Position::new(3.0, 7.0), FAR);
    let Some(Entry::At(distance, _)) = placed.ray(&Line { length: 2e5, ..line }) else { panic!("a miss") };
    assert!(depth_in(&placed, line.at(distance)).abs() < 1e-6);
}

#[test]
fn no_ray_slips_through_the_join_of_two_segments() {
    let mut dice = Dice(3 << 20);
    for case in 0..3000 {
        let join = dice.vector(50.0);
        let solids = [-1.0, 1.0].map(|side| {
            Convex::new(&Shape::segment(join, join + Vec2::new(side, 0.0) + dice.vector(0.3)).geometry).unwrap()
        });
        let aim = Vec2::new(dice.between(-1.0, 1.0), 2.0);
        let line = Line::between(FAR + join + aim, FAR + join - aim);
        assert!(
            solids.iter().any(|s| Placed::on_body(s, s.transform, FAR, Rotation::IDENTITY).ray(&line).is_some()),
            "case {case}"
        );
    }
}

#[test]
fn a_sweep_stops_at_the_first_touch() {
    let (mut dice, mut hits) = (Dice(4 << 20), 0);
    for case in 0..2000 {
        let solids = [dice.solid(), dice.solid()];
        let (fixed, moving) = (dice.place(&solids[0]), dice.place(&solids[1]));
        let (line, gap) = (Line::between(FAR + dice.vector(9.0), FAR + dice.vector(4.0)), dice.between(0.0, 0.1));
        let apart = |gone: f32| separation(&fixed, &Placed { center: line.at(gone.into()), ..moving }).distance - gap;
        let clear = sweep(&fixed, &moving, &line, gap).map_or(line.length, |(gone, _)| {
            assert!(apart(gone) < 1e-4, "case {case}");
            hits += usize::from(gone > 0.0);
            gone
        });
        assert!(clear == 0.0 || (0..=60).all(|i| apart(clear * i as f32 / 60.0) > -1e-4), "case {case}");
    }
    assert!(hits > 400);
}

/// The moments about the first solid's centre of the cells of a fine grid that lie in all of these solids.
fn counted(solids: &[Placed]) -> Moments {
    let (origin, reach) = (solids[0].center - FAR, solids[0].convex.core_extent + solids[0].convex.radius);
    let rings: Vec<_> = solids.iter().map(|placed| (core(placed), placed.convex.radius)).collect();
    let (mut sum, cell, slant) = (Moments::default(), reach / 75.0, Rotation::new(0.4));
    for (i, j) in (-75..=75).flat_map(|i| (-75..=75).map(move |j| (i, j))) {
        let point = slant.apply(Vec2::new(i as f32, j as f32)) * cell;
        if rings.iter().all(|(ring, radius)| depth(ring, *radius, origin + point) < 0.0) {
            let piece = Moments { area: (cell * cell).into(), ..Moments::default() };
            sum.add(&piece, [point.x.into(), point.y.into()], 1.0);
        }
    }
    sum
}

fn assert_alike(found: Moments, expected: Moments, solid: &Convex, case: u32) {
    let reach = f64::from(solid.core_extent + solid.radius);
    let error = 0.01 * reach * reach;
    assert!((found.area - expected.area).abs() < error, "case {case}: {found:?} {expected:?}");
    assert!((0..2).all(|i| (found.first[i] - expected.first[i]).abs() < error * reach), "case {case}");
    assert!((found.second - expected.second).abs() < error * reach * reach, "case {case}");
}

#[test]
fn weights_and_overlaps_match_a_count_of_cells() {
    let mut dice = Dice(5 << 20);
    for case in 0..100 {
        let solids = [dice.solid(), dice.solid()];
        let (a, b) = (dice.place(&solids[0]), dice.place(&solids[1]));
        assert_alike(a.convex.moments().rotated(a.rotation.cos, a.rotation.sin), counted(&[a]), a.convex, case);
        assert_alike(overlap(&a, &b), counted(&[a, b]), a.convex, case);
    }
}

#[test]
fn a_hull_is_convex_and_holds_every_point() {
    let mut dice = Dice(6 << 20);
    for case in 0..1000 {
        // On a coarse grid, so that points repeat and line up.
        let points = [0; 12].map(|_| dice.vector(3.0)).map(|p| Vec2::new(p.x.floor(), p.y.floor()) * 0.1);
        let ring = hull(&points).unwrap();
        let corner = |i: usize| ring[i % ring.len()];
        assert!((0..ring.len()).all(|i| turn(corner(i), corner(i + 1), corner(i + 2)) > 1e-3), "case {case}");
        assert!(points.iter().all(|&point| depth(&ring, 0.0, point) < 1e-6), "case {case}");
    }
}
