//! Thousands of bodies on one spot are reported and cost little, while scenes that are merely dense run in full.

use sweep2d::limits::{MAX_CHARACTER_OVERLAPS, MAX_SENSORS, PAIRS_PER_SHAPE, SPARE_PAIRS};
use sweep2d::{Body, BodyId, Character, Filter, Fluid, Settings, Shape, Sharing, Simd, Warning, World};

use crate::support::{assert_near, assert_same_state, on_threads, reloaded, run};

fn cube() -> Body {
    Body::dynamic().at([0.0, 0.5]).shape(Shape::rectangle(1.0, 1.0))
}

/// The ground, and a distant tower that no crowd may disturb.
fn ground_and_tower() -> (World, Vec<BodyId>) {
    let mut world = World::new();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(200.0, 1.0))).unwrap();
    let tower = (0..3).map(|level| world.insert(cube().at([50.0, f64::from(level) + 0.5])).unwrap()).collect();
    (world, tower)
}

fn add_heap(world: &mut World, count: usize, jitter: f32, body: &Body) -> Vec<BodyId> {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut position = || body.position + sweep2d::Vec2::new(jitter * rng.f32(), jitter * rng.f32());
    (0..count).map(|_| world.insert(body.clone().at(position())).unwrap()).collect()
}

/// Takes three steps, in which the pairs stay within the limit and the tower moves as it would alone. Returns how
/// many bodies were crowded in each.
fn crowded_in_three_steps(spawn: impl FnOnce(&mut World)) -> [usize; 3] {
    let (mut world, tower) = ground_and_tower();
    let mut alone = world.clone();
    spawn(&mut world);
    [(); 3].map(|()| {
        world.step();
        alone.step();
        assert!(world.stats().pairs <= SPARE_PAIRS + PAIRS_PER_SHAPE * world.body_count(), "{:?}", world.stats());
        assert!(tower.iter().all(|&id| world.body(id).unwrap().hash() == alone.body(id).unwrap().hash()));
        world.warnings().iter().filter(|warning| matches!(warning, Warning::Crowded(_))).count()
    })
}

#[test]
fn bodies_on_one_spot_are_reported_and_disturb_no_others() {
    for (count, jitter) in [(20_000, 0.0), (5000, 0.3), (1000, 0.01)] {
        assert_eq!(crowded_in_three_steps(|world| drop(add_heap(world, count, jitter, &cube()))), [count; 3]);
    }
    let grain = Body::dynamic().at([0.0, 1.0]).shape(Shape::circle(0.0002));
    assert_eq!(crowded_in_three_steps(|world| drop(add_heap(world, 1000, 0.01, &grain))), [1000; 3]);
}

#[test]
fn a_crowd_of_sleepers_is_reported_once_it_wakes() {
    let crowded = crowded_in_three_steps(|world| {
        add_heap(world, 3000, 0.0, &cube().asleep(true));
        world.insert(Body::dynamic().at([0.0, 1.1]).shape(Shape::circle(0.1))).unwrap();
    });
    assert!(crowded[0] == 0 && crowded[1] >= 3000, "{crowded:?}");
}

#[test]
fn bodies_on_a_heap_of_static_ones_are_reported() {
    for asleep in [false, true] {
        let crowded = crowded_in_three_steps(|world| {
            add_heap(world, 2000, 0.0, &Body::fixed().at([0.0, 0.5]).shape(Shape::rectangle(1.0, 1.0)));
            add_heap(world, 2000, 0.0, &cube().asleep(asleep));
            world.insert(Body::dynamic().at([0.0, 1.1]).shape(Shape::circle(0.1))).unwrap();
        });
        assert!(crowded.iter().all(|&count| count >= 2000), "{crowded:?}");
    }
}

#[test]
fn a_crowd_rests_on_the_ground_and_collides_again_once_it_is_thinned() {
    let (mut world, _) = ground_and_tower();
    let crowd = add_heap(&mut world, 600, 0.0, &cube().at([0.0, 0.6]));
    run(&mut world, 20);
    assert!(world.warnings()[0].to_string().contains("too many bodies on one spot"));
    assert_eq!(world.validate(), Ok(()));
    assert_near("its height", world.body(crowd[0]).unwrap().position().y, 0.5, 0.01);
    crowd[2..].iter().for_each(|&body| world.remove(body).unwrap());
    run(&mut world, 90);
    let [a, b] = [0, 1].map(|index| world.body(crowd[index]).unwrap().position());
    assert!((a - b).length() > 0.95 && world.warnings().is_empty());
}

/// The bodies fly apart, so the first steps are over the limit on pairs and the last are under it. Reloading a snapshot
/// rebuilds the fat bounding boxes, which must not affect which bodies count as crowded.
#[test]
fn crowds_are_the_same_on_any_threads_and_with_any_fat_boxes() {
    let simulate = |threads: usize, simd: Simd, reload: bool| {
        let (mut world, mut rng) =
            (World::with_settings(Settings::default().gravity([0.0, 0.0])).unwrap(), fastrand::Rng::with_seed(2));
        world.set_simd(simd);
        world.set_sharing(Sharing::Always);
        for _ in 0..900 {
            let velocity = [rng.f32(), rng.f32()].map(|share| 60.0 * (share - 0.5));
            world.insert(Body::dynamic().velocity(velocity).shape(Shape::circle(0.5))).unwrap();
        }
        let step = |_| {
            if reload {
                world = sweep2d::Snapshot::from_bytes(&world.snapshot().to_bytes()).unwrap().into_world();
            }
            world.step();
            (world.hash(), world.warnings().len())
        };
        on_threads(threads, || (0..6).map(step).collect::<Vec<_>>())
    };
    let expected = simulate(1, Simd::Auto, false);
    assert!(expected[0].1 == 900 && expected[5].1 == 0, "{expected:?}");
    assert_eq!(simulate(3, Simd::Portable, false), expected);
    assert_eq!(simulate(2, Simd::Auto, true), expected);
}

#[test]
fn particles_that_do_not_collide_can_share_a_spot() {
    let spark = Body::dynamic().at([0.0, 0.1]).shape(Shape::circle(0.1).filter(Filter::default().group(-1)));
    assert_eq!(crowded_in_three_steps(|world| drop(add_heap(world, 3000, 0.0, &spark))), [0; 3]);
}

#[test]
fn dense_scenes_are_not_crowds() {
    let grain = |index: u32| {
        let at = [f64::from(index % 50) * 0.004, f64::from(index / 50) * 0.004 + 0.002];
        Body::dynamic().at(at).shape(Shape::circle(0.002))
    };
    let stick =
        |index: u32| Body::dynamic().at([f64::from(index) * 0.06, 12.0]).angle(0.8).shape(Shape::rectangle(30.0, 0.04));
    // Each one's box overlaps those of over a thousand others.
    let thin_stick = |index: u32| {
        let at = [0.02 * f64::from(index), 40.0 - 0.02 * f64::from(index)];
        Body::dynamic().at(at).angle(std::f64::consts::FRAC_PI_4).shape(Shape::rectangle(30.0, 0.005))
    };
    for bodies in
        [(0..1100).map(thin_stick).collect(), (0..2500).map(grain).collect::<Vec<_>>(), (0..600).map(stick).collect()]
    {
        let (mut world, _) = ground_and_tower();
        bodies.into_iter().for_each(|body| _ = world.insert(body).unwrap());
        world.step();
        assert!(world.stats().pairs > SPARE_PAIRS + PAIRS_PER_SHAPE * world.body_count(), "{:?}", world.stats());
        assert_eq!((world.warnings(), world.validate()), (&[][..], Ok(())));
    }
}

#[test]
fn sensors_on_one_spot_are_reported_and_a_zone_over_many_is_not() {
    let coin = |x: f64| Body::fixed().at([x, 0.0]).shape(Shape::circle(0.4).sensor(true));
    for (spacing, warnings, begins) in [(0.0, 2000, 0), (1.0, 0, 2000)] {
        let mut world = World::new();
        world.insert(Body::fixed().shape(Shape::rectangle(5000.0, 2.0).sensor(true))).unwrap();
        (0..2000).for_each(|index| _ = world.insert(coin(spacing * f64::from(index))).unwrap());
        world.step();
        assert_eq!((world.warnings().len(), world.events().sensor_begins().len()), (warnings, begins));
    }
}

fn crowded_keys(world: &World) -> Vec<u64> {
    let crowded = world.warnings().iter().filter(|warning| matches!(warning, Warning::Crowded(_)));
    crowded.filter_map(|warning| Some(warning.body()?.key)).collect()
}

/// A sensor that meets everything but its like.
fn lone_sensor() -> Body {
    Body::fixed().shape(Shape::circle(3.0).sensor(true).filter(Filter::default().group(-1)))
}

#[test]
fn a_sleeper_is_crowded_while_it_is_among_too_many_sensors_whatever_came_first() {
    let sleeper = cube().key(1).asleep(true);
    let sensors = (0..MAX_SENSORS as u64).map(|index| lone_sensor().key(10 + index));
    let mut worlds = [World::new(), World::new(), World::new()];
    let orders: [Vec<Body>; 2] =
        [[sleeper.clone()].into_iter().chain(sensors.clone()).collect(), sensors.chain([sleeper]).collect()];
    for (world, order) in worlds.iter_mut().zip(orders) {
        order.into_iter().for_each(|body| _ = world.insert(body).unwrap());
    }
    for step in 0..6 {
        worlds[2] = reloaded(&worlds[0]);
        for world in &mut worlds {
            match step {
                2 => world.remove(world.find_body(10).unwrap()).unwrap(),
                4 => _ = world.insert(lone_sensor().key(10)).unwrap(),
                _ => {}
            }
            world.step();
            let shape = world.body(world.find_body(1).unwrap()).unwrap().shapes().next().unwrap();
            let expected = if step / 2 == 1 { (vec![], MAX_SENSORS - 1) } else { (vec![1], 0) };
            assert_eq!((crowded_keys(world), world.sensor_overlaps(shape).unwrap().len()), expected, "step {step}");
        }
        assert_same_state(&worlds[0], &worlds[1], step);
        assert_same_state(&worlds[0], &worlds[2], step);
    }
}

#[test]
fn a_heap_of_fluids_is_reported_and_floats_nothing() {
    for (fluids, filter) in [(Body::fixed(), 0), (Body::fixed(), -1), (Body::kinematic().velocity([0.1, 0.0]), -1)] {
        let mut world = World::new();
        let fluid = Shape::circle(3.0).sensor(true).fluid(Fluid::new(5.0)).filter(Filter::default().group(filter));
        add_heap(&mut world, 600, 0.0, &fluids.shape(fluid));
        let ball = Body::dynamic().shape(Shape::circle(0.5).filter(Filter::default().group(-2)));
        let balls = add_heap(&mut world, 600, 0.0, &ball);
        world.step();
        assert_eq!(crowded_keys(&world).len(), if filter == 0 { 1200 } else { 600 });
        assert_eq!(world.events().sensor_begins(), []);
        let gravity = f64::from(world.gravity().y);
        assert_near("a ball's speed", world.body(balls[0]).unwrap().velocity().y, gravity / 60.0, 1e-5);
    }
}

#[test]
fn characters_on_one_spot_pass_through_each_other_and_not_through_walls_or_platforms() {
    for (others, crowded) in [(MAX_CHARACTER_OVERLAPS - 1, false), (MAX_CHARACTER_OVERLAPS, true), (500, true)] {
        let mut world = World::new();
        world.insert(Body::kinematic().at([0.0, -0.5]).shape(Shape::rectangle(20.0, 1.0))).unwrap();
        world.insert(Body::fixed().at([1.0, 0.5]).shape(Shape::rectangle(0.2, 1.0))).unwrap();
        let player = Body::kinematic().at([0.0, 0.52]).shape(Shape::circle(0.5));
        for id in add_heap(&mut world, others + 1, 0.0, &player) {
            let movement = world.move_character(id, &Character::new([0.0, 1.0]), [2.0, -0.5]).unwrap();
            assert_eq!(movement.crowded, crowded);
            if crowded {
                assert!(movement.ground.is_some() && movement.wall.is_some(), "{movement:?}");
                assert_near("its way to the wall", movement.translation.x, 0.4, 0.03);
            }
        }
    }
}

#[test]
fn a_bullet_among_many_that_it_does_not_meet_still_hits_what_it_does() {
    // There are more kinds of filter than the engine tells apart in its trees.
    for groups in [1, 40] {
        let mut world = World::with_settings(Settings::default().gravity([0.0, 0.0])).unwrap();
        let bullets: Vec<_> = (0..400)
            .map(|index| {
                let filter = Filter::default().category(2).mask(1).group(-1 - index % groups);
                let bullet = Body::dynamic().at([0.0, 0.001 * f64::from(index)]).velocity([300.0, 0.0]).bullet(true);
                world.insert(bullet.shape(Shape::circle(0.02).filter(filter))).unwrap()
            })
            .collect();
        world.insert(Body::dynamic().at([3.0, 0.0]).mass(1e4).shape(Shape::rectangle(0.1, 4.0))).unwrap();
        run(&mut world, 3);
        assert!(bullets.iter().all(|&bullet| world.body(bullet).unwrap().position().x < 3.0));
    }
}
