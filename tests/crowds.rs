//! Thousands of bodies on one spot are reported and cost little, while scenes that are merely dense run in full.

use sweep2d::limits::{PAIRS_PER_SHAPE, SPARE_PAIRS};
use sweep2d::{Body, BodyId, Filter, Settings, Shape, Simd, Warning, World};

use crate::support::{assert_near, on_threads, run};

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
    for bodies in [(0..2500).map(grain).collect::<Vec<_>>(), (0..600).map(stick).collect()] {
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
