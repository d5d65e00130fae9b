//! Making and tracing regions.

use std::f64::consts::PI;

use sweep2d::{Body, Error, Region, Shape, Vec2, World};

use super::{area, is_solid, square, uniform};
use crate::support::{assert_near, run, seed_count};

/// The even-odd rule, by counting the edges that a ray towards +x crosses.
fn is_inside(region: &Region, point: Vec2) -> bool {
    let edges = region.outlines.iter().flat_map(|points| points.iter().zip(points.iter().cycle().skip(1)));
    let crosses = |&(a, b): &(&Vec2, &Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y)
    };
    edges.filter(crosses).count() % 2 == 1
}

fn level(region: &Region) -> World {
    let mut world = World::new();
    world.insert(Body::fixed().shapes(region.shapes().unwrap())).unwrap();
    world
}

#[test]
fn a_frame_with_an_island_has_the_mass_and_inertia_of_its_squares() {
    let mut world = World::new();
    let region = Region::new([square(3.0), square(2.0), square(1.0)]);
    let body = world.insert(Body::dynamic().shapes(region.shapes().unwrap())).unwrap();
    let body = world.body(body).unwrap();
    assert_near("mass", body.mass(), 36.0 - 16.0 + 4.0, 1e-5);
    assert_near("inertia", body.inertia(), (1296.0 - 256.0 + 16.0) / 6.0, 1e-4);
}

#[test]
fn outlines_that_cross_are_filled_even_odd() {
    for seed in 0..seed_count(30) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let mut point = || Vec2::new(uniform(rng, -5.0, 5.0), uniform(rng, -5.0, 5.0));
        let region = Region::new([3, 5, 4 + seed % 30].map(|count| (0..count).map(|_| point()).collect::<Vec<_>>()));
        let world = level(&region);
        for point in (0..300).map(|_| point()) {
            assert_eq!(is_solid(&world, point), is_inside(&region, point), "seed {seed}, at {point}");
        }
    }
}

#[test]
fn an_unsimplified_trace_has_exactly_the_pixels() {
    for seed in 0..seed_count(10) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let pixels: Vec<bool> = (0..30 * 20).map(|_| rng.bool()).collect();
        let region = Region::from_bitmap([30, 20], 0.25, 0.0, |x, y| pixels[(30 * y + x) as usize]).unwrap();
        let world = level(&region);
        for (index, &pixel) in pixels.iter().enumerate() {
            let center = [index % 30, index / 30].map(|x| 0.25 * (x as f32 + 0.5));
            assert_eq!(is_solid(&world, center), pixel, "seed {seed}, at {center:?}");
        }
        let solid = pixels.iter().filter(|&&pixel| pixel).count();
        assert_near("area", area(&region.shapes().unwrap()), solid as f64 / 16.0, 1e-5);
    }
}

#[test]
fn a_simplified_trace_has_few_points_and_keeps_its_corners() {
    let radius = |x: f32, y: f32| Vec2::new(x - 150.0, y - 150.0).length();
    let region =
        Region::from_bitmap([300, 300], 1.0, 1.0, |x, y| radius(x as f32 + 0.5, y as f32 + 0.5) > 100.0).unwrap();
    let [outer, hole] = &region.outlines[..] else { panic!("{} outlines", region.outlines.len()) };
    assert_eq!(outer, &[[0.0, 0.0], [300.0, 0.0], [300.0, 300.0], [0.0, 300.0]].map(Vec2::from));
    // A chord that stays within a pixel spans at most sqrt(8 / 100) radians, and halving makes at most twice as many.
    assert!((22..=48).contains(&hole.len()), "{} points", hole.len());
    hole.iter().for_each(|point| assert_near("radius", radius(point.x, point.y), 100.0, 0.6));
    assert_near("area", area(&region.shapes().unwrap()), 90_000.0 - 10_000.0 * PI, 200.0 * PI);
}

#[test]
fn a_ball_rolls_down_a_traced_slope_as_down_a_plane() {
    let region = Region::from_bitmap([900, 300], 0.05, 1.0, |x, y| 3 * y + 1 < x).unwrap();
    let mut world = level(&region);
    let normal = Vec2::new(-1.0, 3.0).normalized().unwrap();
    let ball = Body::dynamic().at(Vec2::new(42.0, 14.0) + normal * 0.52).shape(Shape::circle(0.5));
    let ball = world.insert(ball).unwrap();
    run(&mut world, 180);
    let speed = 3.0 * 10.0 / 10f64.sqrt() / 1.5;
    assert_near("speed", world.body(ball).unwrap().velocity().length(), speed, 0.01 * speed);
}

#[test]
fn a_height_function_is_followed_within_the_tolerance() {
    let height = |x: f32| 3.0 + (0.5 * x).sin() + if x > 20.0 { 0.0 } else { 0.2 * (3.0 * x).sin() };
    let region = Region::from_heights([-40.0, 40.0], -2.0, 8001, 0.01, height).unwrap();
    assert!(region.outlines[0].len() < 800, "{} points", region.outlines[0].len());
    let world = level(&region);
    for x in (-399..400).filter(|&x| x != 200).map(|x| x as f32 / 10.0) {
        assert!(is_solid(&world, [x, height(x) - 0.02]) && !is_solid(&world, [x, height(x) + 0.02]), "at {x}");
        assert!(is_solid(&world, [x, -1.99]) && !is_solid(&world, [x, -2.01]), "at {x}");
    }
    assert!(region.shapes().unwrap().len() < 2 * region.outlines[0].len());
}

#[test]
fn bad_regions_are_refused() {
    let refusal = |points: &[[f32; 2]]| Region::new([points.to_vec()]).shapes().unwrap_err();
    assert!(matches!(refusal(&[[0.0, 0.0], [1.0, 1.0], [0.0, 0.0]]), Error::TooFewPoints { found: 2, .. }));
    assert!(matches!(refusal(&[[0.0, 0.0], [1.0, 1.0], [f32::NAN, 0.0]]), Error::NotFinite { .. }));
    assert!(matches!(refusal(&[[0.0, 0.0], [1.0, 1.0], [1e9, 0.0]]), Error::OutOfRange { .. }));
    assert_eq!(refusal(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), Error::EmptyRegion);
    assert_eq!(Region::new([square(1.0); 2]).shapes(), Err(Error::EmptyRegion));
    assert!(matches!(Region::from_bitmap([1 << 20; 2], 1.0, 1.0, |_, _| true), Err(Error::TooMany { .. })));
    assert!(matches!(Region::from_bitmap([4, 4], 0.0, 1.0, |_, _| true), Err(Error::OutOfRange { .. })));
    assert!(matches!(Region::from_heights([0.0, 1.0], 0.0, 1, 0.1, |x| x), Err(Error::OutOfRange { .. })));
    assert!(matches!(Region::from_heights([0.0, 1.0], 0.0, 9, 0.1, |x| 1.0 / x), Err(Error::NotFinite { .. })));
    assert_eq!(Region::from_bitmap([4, 0], 1.0, 1.0, |_, _| true).unwrap().shapes(), Ok(Vec::new()));
}
