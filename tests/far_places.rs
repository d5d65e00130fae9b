//! Everything works, at its usual cost, out to the edge of the world, and in several far places at once.

use sweep2d::limits::MAX_SIZE_IN_MARGINS;
use sweep2d::{Body, BodyId, Pose, Position, QueryFilter, Ray, Settings, Shape, Vec2, Warning, World};

use crate::support::{assert_near, assert_same_state, reloaded, run};

const EDGE: f64 = 1e9 - 1000.0;
const ALL: QueryFilter = QueryFilter::new();

/// Places that are to be used together.
const LAYOUTS: [&[[f64; 2]]; 4] = [
    &[[1e7, 1e7]],
    &[[-EDGE, EDGE]],
    &[[0.0, 0.0], [EDGE, 0.0]],
    &[[-EDGE, -EDGE], [3e8, 1e5], [3e8, -7e7], [EDGE, EDGE]],
];

/// Adds 15 by 15 squares of a size, in columns on a ground.
fn add_block(world: &mut World, at: [f64; 2], size: f32) -> Vec<BodyId> {
    let place = |x: f32, y: f32| Position::from(at) + Vec2::new(x, y) * size;
    world.insert(Body::fixed().at(place(8.0, -0.5)).shape(Shape::rectangle(30.0 * size, size))).unwrap();
    let square = |index: u8| Body::dynamic().at(place(1.2 * f32::from(index % 15), 0.5 + f32::from(index / 15)));
    (0..225).map(|index| world.insert(square(index).shape(Shape::rectangle(size, size))).unwrap()).collect()
}

fn world_for(size: f32) -> World {
    World::with_settings(Settings::default().length_unit(2.0 * size).sleep(false)).unwrap()
}

#[test]
fn blocks_of_boxes_and_of_grains_stand_as_at_the_origin_with_as_few_pairs() {
    for size in [0.5, 0.005] {
        let mut near = world_for(size);
        let expected = add_block(&mut near, [0.0, 0.0], size);
        run(&mut near, 40);
        for places in LAYOUTS {
            let mut far = world_for(size);
            let blocks: Vec<_> = places.iter().map(|&at| add_block(&mut far, at, size)).collect();
            for _ in 0..40 {
                far.step();
                assert_eq!(far.warnings(), []);
            }
            assert!(far.stats().pairs <= 2 * places.len() * near.stats().pairs, "{places:?}: {:?}", far.stats());
            assert_eq!(far.validate(), Ok(()));
            for (&at, block) in places.iter().zip(blocks) {
                for (&id, &twin) in block.iter().zip(&expected) {
                    let offset = far.body(id).unwrap().position() - Position::from(at);
                    let error = (offset - near.body(twin).unwrap().position().to_vec2()).length();
                    assert_near("a square's distance from its twin", error / size, 0.0, 0.02);
                }
            }
        }
    }
}

/// A fleet flies out of the place that the boxes were fitted to, and a block is teleported. A reloaded world fits its
/// boxes at other times, which must change nothing.
#[test]
fn bodies_that_travel_far_keep_few_pairs_and_their_results() {
    let mut world = World::with_settings(Settings::default().gravity([0.0, 0.0]).max_speed(1e5).dt(0.1)).unwrap();
    let block = add_block(&mut world, [0.0, 0.0], 0.5);
    for index in 0..200 {
        let ship = Body::dynamic().at([0.7 * f64::from(index % 20), 50.0 + 0.5 * f64::from(index / 20)]);
        world.insert(ship.velocity([7e4, 7e4]).shape(Shape::circle(0.25))).unwrap();
    }
    let mut pairs = Vec::new();
    for step in 0..60 {
        if step == 20 {
            for &id in &block {
                let mut body = world.body_mut(id).unwrap();
                body.set_position(body.get().position() + Vec2::new(-5e8, 5e8)).unwrap();
            }
        }
        let mut twin = reloaded(&world);
        world.step();
        twin.step();
        assert_same_state(&world, &twin, step);
        assert_eq!((world.validate(), world.warnings()), (Ok(()), &[][..]));
        pairs.push(world.stats().pairs);
    }
    // With boxes in the coordinates of the world, each of the two groups would have over 19,000.
    assert!(pairs.iter().sum::<usize>() < 8000 * pairs.len(), "{pairs:?}");
}

#[test]
fn queries_find_the_same_in_far_places_and_from_one_to_another() {
    let answers = |world: &World, at: [f64; 2], first_key: u64| {
        let place = |x: f32, y: f32| Position::from(at) + Vec2::new(x, y);
        let mut rng = fastrand::Rng::with_seed(1);
        let mut found = Vec::new();
        for _ in 0..60 {
            let [from, to] = [(); 2].map(|()| place(12.0 * rng.f32() - 2.0, 10.0 * rng.f32() - 1.0));
            let (probe, pose) = (Shape::circle(0.03), Pose::new(from, 0.0));
            let hits = world.cast_ray_all(Ray::new(from, to)).unwrap().into_iter();
            let hits = hits.chain(world.cast_shape(&probe, pose, to - from, ALL).unwrap());
            let hits = hits.chain(world.closest_point(from, 50.0, ALL).unwrap()).map(|hit| hit.target);
            let overlaps = [world.overlap_box(from, to, ALL), world.overlap_shape(&probe, pose, ALL)];
            found.extend(hits.chain(overlaps.into_iter().flat_map(Result::unwrap)).map(|tag| tag.key - first_key));
        }
        found
    };
    let first_key = |world: &World, block: &[BodyId]| world.body(block[0]).unwrap().key() - 1;
    let mut near = World::new();
    let block = add_block(&mut near, [0.0, 0.0], 0.5);
    let expected = answers(&near, [0.0, 0.0], first_key(&near, &block));
    for places in LAYOUTS {
        let mut far = World::new();
        let blocks: Vec<_> = places.iter().map(|&at| add_block(&mut far, at, 0.5)).collect();
        for (&at, block) in places.iter().zip(&blocks) {
            assert_eq!(answers(&far, at, first_key(&far, block)), expected, "at {at:?}");
            let target = far.body(block[220]).unwrap().position();
            let from_afar = far.cast_ray_all(Ray::new([5e8, 9e8], target)).unwrap();
            assert!(from_afar.iter().any(|hit| hit.target.body == block[220]), "at {at:?}");
            // The edge of this vast box runs between the first two columns.
            let left = far.overlap_box([-1e9, at[1] + 0.1], [at[0] + 0.3, 1e9], ALL).unwrap();
            assert_eq!(left.iter().filter(|tag| block.contains(&tag.body)).count(), 15);
        }
    }
}

#[test]
fn a_ball_rests_at_its_height_on_a_large_shape_or_there_is_a_warning() {
    let limit = MAX_SIZE_IN_MARGINS * Settings::default().contact_margin;
    let grounds = [
        (Shape::circle(0.99 * limit), 0.99 * limit, false),
        (Shape::rectangle(1e8, 2.0), 1.0, false),
        (Shape::circle(6371e3), 6371e3, true),
        (Shape::rectangle(1e7, 1e7), 5e6, true),
    ];
    for (shape, depth, is_too_large) in grounds {
        let mut world = World::new();
        let ground = world.insert(Body::fixed().at([0.0, -depth]).shape(shape)).unwrap();
        let ball = world.insert(Body::dynamic().at([0.0, 1.0]).shape(Shape::circle(0.5))).unwrap();
        let mut warned = false;
        for _ in 0..120 {
            world.step();
            warned |= matches!(world.warnings(), [Warning::ShapeTooLarge(tag)] if tag.body == ground);
        }
        assert_eq!(warned, is_too_large, "at a depth of {depth}");
        if !warned {
            assert_near("its height", world.body(ball).unwrap().position().y, 0.5, 0.005);
        }
    }
}
