//! What carving leaves of the ground.

use std::f64::consts::PI;

use sweep2d::{
    Body, BodyId, BodyKind, Chain, CutReport, Cutter, Error, Fluid, Pose, QueryFilter, Ray, Region, Shape, Vec2, World,
};

use super::{area, is_solid, shapes_of, square, uniform};
use crate::support::{assert_near, run, seed_count};

/// A slab whose top is at y = 0, from x = -20 to 20.
fn slab(world: &mut World) -> BodyId {
    world.insert(Body::fixed().at([0.0, -5.0]).shape(Shape::rectangle(40.0, 10.0).friction(0.0))).unwrap()
}

fn crater(world: &mut World, body: BodyId, center: impl Into<Vec2>, radius: f32) -> CutReport {
    world.carve(body, Cutter::new(Shape::circle(radius), center.into())).unwrap()
}

#[test]
fn a_cutter_takes_out_its_own_area() {
    let frame = Region::new([square(2.0), square(1.0)]).shapes().unwrap();
    for (shapes, expected) in [
        (vec![Shape::circle(2.0)], 4.0 * PI),
        (vec![Shape::capsule([-1.0, 0.0], [1.0, 0.0], 0.5).offset([0.5, 0.2])], 2.0 + 0.25 * PI),
        (vec![Shape::rounded_rectangle(2.0, 1.0, 0.5).angle(0.4)], 5.0 + 0.25 * PI),
        (vec![Shape::rectangle(2.0, 2.0), Shape::rectangle(2.0, 2.0).offset([1.0, 1.0])], 7.0),
        (frame, 12.0),
    ] {
        let mut world = World::new();
        let slab = Shape::rectangle(40.0, 10.0).offset([1.0, 0.0]).angle(0.1);
        let ground = world.insert(Body::fixed().at([1e5, -3e4]).angle(0.7).shape(slab)).unwrap();
        let cutter = Cutter::from_shapes(shapes, [1e5, -3e4]).angle(2.0);
        assert_near("area taken", world.carve(ground, cutter.clone()).unwrap().area, expected, 1e-4);
        assert_near("area left", area(&shapes_of(&world, ground)), 400.0 - expected, 1e-3);

        let before = world.clone();
        assert_eq!(world.carve(ground, cutter), Ok(CutReport::default()));
        assert_eq!(world.difference(&before), None);
    }
}

#[test]
fn only_the_shapes_that_a_crater_meets_change_and_they_keep_their_materials() {
    let tile =
        |x: u8| Shape::rectangle(1.0, 1.0).offset([x.into(), 0.0]).friction(0.1 * f32::from(x)).user_data(x.into());
    let pond = Shape::rectangle(20.0, 4.0).fluid(Fluid::new(1.0));
    let mut world = World::new();
    let ground = world.insert(Body::fixed().shape(pond).shapes((0..10).map(tile))).unwrap();
    let before: Vec<_> = world.body(ground).unwrap().shapes().collect();
    crater(&mut world, ground, [4.5, 0.5], 0.6);
    let changed: Vec<_> = (0..11).filter(|&index| world.shape(before[index]).is_err()).collect();
    assert_eq!(changed, [5, 6]);
    for shape in &shapes_of(&world, ground)[9..] {
        let mut expected = tile(shape.offset.x as u8);
        expected.geometry = shape.geometry.clone();
        assert_eq!(shape, &expected);
    }
}

#[test]
fn a_crater_cuts_a_gap_in_a_chain() {
    let mut world = World::new();
    let chain = Chain::open([[10.0, 0.0], [0.5, 0.0], [-10.0, 0.0]]).one_sided(true);
    let ground = world.insert(Body::fixed().shapes(chain.segments().unwrap())).unwrap();
    crater(&mut world, ground, [0.0, 0.0], 1.0);
    for x in [-5.0, -1.02, -0.98, 0.0, 0.7, 0.98, 1.02, 5.0_f32] {
        assert_eq!(world.cast_ray_any(Ray::new([x, 1.0], [x, -1.0])), Ok(x.abs() > 1.0), "at {x}");
    }
}

#[test]
fn a_box_slides_over_the_seams_that_craters_leave_in_a_flat_surface() {
    for seed in 0..seed_count(6) {
        let (mut world, rng) = (World::new(), &mut fastrand::Rng::with_seed(seed));
        let ground = slab(&mut world);
        for _ in 0..60 {
            let radius = uniform(rng, 0.2, 1.0);
            crater(&mut world, ground, [uniform(rng, -20.0, 20.0), -radius - uniform(rng, 0.05, 3.0)], radius);
        }
        // Planing the top bit by bit puts the ends of many seams on the new surface.
        for x in (-14..=14).map(|x| 1.5 * f64::from(x)) {
            world.carve(ground, Cutter::new(Shape::rectangle(2.0, 2.0), [x, 0.98])).unwrap();
        }
        let slider = Body::dynamic().at([-19.0, 0.23]).velocity([6.0, 0.0]).shape(Shape::rectangle(0.5, 0.5));
        let slider = world.insert(slider).unwrap();
        for step in 0..360 {
            world.step();
            let body = world.body(slider).unwrap();
            assert!((body.velocity().x - 6.0).abs() < 0.01 && body.angle().abs() < 0.01, "seed {seed}, step {step}");
        }
    }
}

#[test]
fn detaching_drops_an_island_and_leaves_the_rest() {
    for detach in [false, true] {
        let mut world = World::new();
        let mushroom = [[-9.0, -2.0], [9.0, -2.0], [9.0, 0.0], [0.5, 0.0], [0.5, 4.0], [2.0, 4.0], [2.0, 5.0]];
        let outline = mushroom.into_iter().chain([[-2.0, 5.0], [-2.0, 4.0], [-0.5, 4.0], [-0.5, 0.0], [-9.0, 0.0]]);
        let cloud = square(1.0).map(|[x, y]| [x + 6.0, y + 6.0]);
        let shapes = Region::new([outline.collect(), cloud.to_vec()]).shapes().unwrap();
        let ground = world.insert(Body::fixed().user_data(7).shapes(shapes)).unwrap();
        let carved = world.carve(ground, Cutter::new(Shape::rectangle(2.0, 4.0), [0.0, 2.0]).detach(detach)).unwrap();
        assert_eq!(carved.pieces.len(), usize::from(detach));
        run(&mut world, 120);
        assert!(is_solid(&world, [6.0, 6.0]) && is_solid(&world, [0.0, -1.0]));
        assert_eq!([is_solid(&world, [0.0, 0.5]), is_solid(&world, [0.0, 4.5])], [detach, !detach]);
        for cap in carved.pieces.iter().map(|&piece| world.body(piece).unwrap()) {
            assert_eq!((cap.kind(), cap.user_data()), (BodyKind::Dynamic, 7));
            assert_near("mass", cap.mass(), 4.0, 1e-5);
        }
    }
}

/// A grid of samples that is carved as the level is.
struct Twin {
    solid: Vec<bool>,
    /// The sample is so near an outline that the two may disagree.
    unsure: Vec<bool>,
}

const PIXELS: [u32; 2] = [1024, 512];
const PIXEL_SIZE: f32 = 0.2;

fn center(index: usize) -> Vec2 {
    Vec2::new((index as u32 % PIXELS[0]) as f32 + 0.5, (index as u32 / PIXELS[0]) as f32 + 0.5) * PIXEL_SIZE
}

impl Twin {
    fn carve(&mut self, at: Vec2, radius: f32) {
        let span = |x: f32, size: u32| {
            ((x - radius - 0.1) / PIXEL_SIZE) as u32..(((x + radius + 0.1) / PIXEL_SIZE) as u32 + 1).min(size)
        };
        for index in
            span(at.y, PIXELS[1]).flat_map(|y| span(at.x, PIXELS[0]).map(move |x| (y * PIXELS[0] + x) as usize))
        {
            let distance = (center(index) - at).length() - radius;
            self.solid[index] &= distance > 0.0;
            self.unsure[index] |= distance.abs() < 0.005;
        }
    }
}

#[test]
fn ten_thousand_craters_leave_what_they_leave_of_a_bitmap() {
    let is_earth = |point: Vec2| point.y < 80.0 + 10.0 * (0.05 * point.x).sin();
    let solid: Vec<bool> = (0..(PIXELS[0] * PIXELS[1]) as usize).map(|index| is_earth(center(index))).collect();
    let region = Region::from_bitmap(PIXELS, PIXEL_SIZE, 0.0, |x, y| solid[(y * PIXELS[0] + x) as usize]).unwrap();
    let mut twin = Twin { unsure: vec![false; solid.len()], solid };
    let (mut world, rng) = (World::new(), &mut fastrand::Rng::with_seed(1));
    let ground = world.insert(Body::fixed().shapes(region.shapes().unwrap())).unwrap();
    let mut expected = area(&shapes_of(&world, ground));
    for index in 0..10_000 {
        let (at, radius) = (Vec2::new(uniform(rng, 0.0, 204.8), uniform(rng, 0.0, 100.0)), uniform(rng, 0.3, 1.2));
        expected -= f64::from(crater(&mut world, ground, at, radius).area);
        twin.carve(at, radius);
        if index % 100 == 0 {
            world.step();
        }
    }
    assert_eq!(world.validate(), Ok(()));
    let shapes = shapes_of(&world, ground);
    let samples = twin.solid.iter().filter(|&&solid| solid).count() as f64;
    assert_near("the area left", area(&shapes), expected, 1e-5 * expected);
    // The count of samples is off by about its root.
    assert_near("the area in samples", area(&shapes) / f64::from(PIXEL_SIZE).powi(2), samples, samples.sqrt());
    for index in (0..twin.solid.len()).filter(|&index| !twin.unsure[index]) {
        assert_eq!(is_solid(&world, center(index)), twin.solid[index], "at {}", center(index));
    }

    // Every edge is either a seam, with solid on both sides and on it, or part of the outline.
    let mut outline_edges = 0;
    for shape in &shapes {
        let sweep2d::Geometry::Polygon { points, .. } = &shape.geometry else { unreachable!() };
        for (&a, &b) in points.iter().zip(points.iter().cycle().skip(1)) {
            let (middle, out) = ((a + b) * 0.5, -(b - a).perp().normalized().unwrap());
            if !is_solid(&world, middle + out * 0.002) {
                outline_edges += 1;
            } else if is_solid(&world, middle - out * 0.002) {
                let across = [-2e-5, 0.0, 2e-5, 1e-4].map(|distance| is_solid(&world, middle + out * distance));
                assert!(across == [true; 4] || (b - a).length() < 0.05, "a crack at {middle}: {across:?}");
            }
        }
    }
    assert!(shapes.len() <= outline_edges, "{} shapes for {outline_edges} edges", shapes.len());
}

#[test]
fn nothing_leaks_out_of_a_cave_that_craters_have_widened() {
    let (mut world, rng) = (World::new(), &mut fastrand::Rng::with_seed(2));
    let walls = Region::new([square(12.0), square(4.0)]).shapes().unwrap();
    let cave = world.insert(Body::fixed().shapes(walls)).unwrap();
    let balls: Vec<_> = (0..36_u8)
        .map(|index| {
            let ball = Body::dynamic().at([f32::from(index % 6) - 2.5, f32::from(index / 6) - 2.5]);
            world
                .insert(ball.velocity(Vec2::from_angle(index.into()) * 30.0).shape(Shape::circle(0.1).restitution(0.9)))
        })
        .map(Result::unwrap)
        .collect();
    for _ in 0..400 {
        crater(&mut world, cave, [uniform(rng, -7.0, 7.0), uniform(rng, -7.0, 7.0)], uniform(rng, 0.2, 1.0));
        run(&mut world, 2);
        let (towards, walls) =
            (Vec2::from_angle(uniform(rng, 0.0, 7.0).into()), QueryFilter::new().kinds(&[BodyKind::Static]));
        assert_eq!(world.cast_ray_any(Ray::new(Vec2::ZERO, towards * 11.4).filter(walls)), Ok(true));
    }
    for ball in balls {
        let at = world.body(ball).unwrap().position();
        let hits = world.overlap_point(at, Default::default()).unwrap();
        assert!(at.x.abs() < 8.0 && at.y.abs() < 8.0 && hits.iter().all(|hit| hit.body != cave), "a ball is at {at}");
    }
}

#[test]
fn bad_cuts_are_refused_and_change_nothing() {
    let mut world = World::new();
    let ground = slab(&mut world);
    let gone = world.insert(Body::dynamic()).unwrap();
    world.remove(gone).unwrap();
    let before = world.clone();
    let disc = Shape::circle(1.0);
    let mut carve = |body, shapes: &[Shape], x: f64| world.carve(body, Cutter::from_shapes(shapes.to_vec(), [x, 0.0]));
    assert_eq!(carve(gone, &[], 0.0), Err(Error::NoSuchBody(gone)));
    assert!(matches!(carve(ground, &[disc.clone(), Shape::circle(-1.0)], 0.0), Err(Error::OutOfRange { .. })));
    assert!(matches!(carve(ground, &[Shape::segment(Vec2::X, Vec2::Y)], 0.0), Err(Error::NotApplicable { .. })));
    assert!(matches!(carve(ground, std::slice::from_ref(&disc), f64::NAN), Err(Error::NotFinite { .. })));
    assert_eq!(carve(ground, &[disc], 1e9), Ok(CutReport::default()));
    assert!(matches!(world.slice(ground, [1.0, 1.0], [1.0, 1.0]), Err(Error::ZeroDirection { .. })));
    assert!(matches!(world.slice(ground, [1.0, f64::INFINITY], [1.0, 1.0]), Err(Error::NotFinite { .. })));
    assert!(matches!(world.shatter(ground, [0.0, 0.0], 0), Err(Error::OutOfRange { .. })));
    assert!(matches!(world.shatter(ground, [0.0, 0.0], 5000), Err(Error::OutOfRange { .. })));
    assert_eq!(world.difference(&before), None);
}

#[test]
fn caves_under_a_hill_do_not_slow_what_slides_over_it() {
    let speed_at_end = |mut world: World| {
        let slider =
            Body::dynamic().at([-10.0, 0.52]).velocity([10.0, 0.0]).shape(Shape::rectangle(1.0, 1.0).friction(0.0));
        let slider = world.insert(slider).unwrap();
        run(&mut world, 120);
        world.body(slider).unwrap().velocity().length()
    };
    let hill = Region::from_heights([-15.0, 15.0], -9.0, 300, 0.001, |x| 0.05 * (0.3 * x).sin()).unwrap();
    for seed in 0..seed_count(10) {
        let (mut world, rng) = (World::new(), &mut fastrand::Rng::with_seed(seed));
        let ground = world.insert(Body::fixed().shapes(hill.shapes().unwrap())).unwrap();
        let whole = speed_at_end(world.clone());
        for _ in 0..15 {
            crater(&mut world, ground, [uniform(rng, -10.0, 10.0), uniform(rng, -4.0, -1.0)], 0.5);
        }
        assert_near(&format!("seed {seed}: the speed"), speed_at_end(world), whole.into(), 0.01);
    }
}

#[test]
fn cutters_side_by_side_leave_no_wall_between_them() {
    for (size, angle, stagger) in [(0.1, 0.0, 0.0), (0.32, 0.0, 0.2), (1.1, 0.0, 0.0), (1.1, 0.4, 0.1), (0.7, 2.0, 0.0)]
    {
        let (mut world, pose) = (World::new(), Pose::new([0.0, 0.0], angle));
        let ground = world.insert(Body::fixed().shape(Shape::rectangle(100.0, 100.0))).unwrap();
        let center = |tile: u8| pose.to_world(Vec2::new(f32::from(tile), stagger * f32::from(tile % 3)) * size);
        let mut area = 0.0;
        for tile in (0..40).step_by(2).chain((1..40).step_by(2)) {
            area +=
                world.carve(ground, Cutter::new(Shape::rectangle(size, size), center(tile)).angle(angle)).unwrap().area;
        }
        assert_eq!(world.cast_ray(Ray::new(center(0), center(39))), Ok(None), "tiles of {size}");
        assert_near("area", area / (size * size), 40.0, 0.01);
    }
}

#[test]
fn a_beam_cuts_however_long_and_thin_it_is() {
    let mut world = World::new();
    let ground = slab(&mut world);
    let cut = world.carve(ground, Cutter::new(Shape::rectangle(1e4, 0.01), [0.0, -1.0])).unwrap();
    assert_near("area", cut.area, 0.4, 1e-4);
}
