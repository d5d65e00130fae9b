//! What a crater does to the bodies that rest on the ground.

use std::collections::HashSet;

use sweep2d::{
    Body, BodyId, Character, Cutter, Events, Region, Replay, Settings, Shape, ShapeId, ShapePair, Snapshot, Vec2, World,
};

use crate::support::{assert_near, assert_same_state, run};

/// Boxes that have come to rest at these places on one long slab, which reports events. Also returns their begins.
fn boxes_on_slab(places: &[f64], sleep: bool) -> (World, BodyId, Vec<BodyId>, HashSet<[ShapeId; 2]>) {
    let mut world = World::with_settings(Settings::default().sleep(sleep)).unwrap();
    let slab = Region::new([[[-20.0, -4.0], [20.0, -4.0], [20.0, 0.0], [-20.0, 0.0]]]).shapes().unwrap();
    let ground = world.insert(Body::fixed().shapes(slab.into_iter().map(|shape| shape.events(true)))).unwrap();
    let crate_at = |&x: &f64| world.insert(Body::dynamic().at([x, 0.5]).shape(Shape::rectangle(1.0, 1.0))).unwrap();
    let boxes: Vec<_> = places.iter().map(crate_at).collect();
    let mut begins = HashSet::new();
    for _ in 0..120 {
        world.step();
        begins.extend(world.events().contact_begins().iter().map(shapes));
    }
    assert_eq!(begins.len(), places.len());
    (world, ground, boxes, begins)
}

fn shapes(pair: &ShapePair) -> [ShapeId; 2] {
    [pair.a.shape, pair.b.shape]
}

fn crater(world: &mut World, ground: BodyId, x: f64) {
    assert!(world.carve(ground, Cutter::new(Shape::circle(1.5), [x, 0.0])).unwrap().area > 0.0);
}

#[test]
fn bodies_that_rest_away_from_a_crater_do_not_notice_it() {
    for sleep in [true, false] {
        let (mut world, ground, boxes, _) = boxes_on_slab(&[-15.0, -6.0, 6.0, 15.0], sleep);
        let poses: Vec<_> = boxes.iter().map(|&id| world.body(id).unwrap().pose()).collect();
        for x in [0.0, 10.5, -10.5, 1.0] {
            crater(&mut world, ground, x);
            assert_eq!(world.validate(), Ok(()));
            for _ in 0..10 {
                world.step();
                assert_eq!(world.events(), &Events::default());
            }
        }
        for (body, pose) in boxes.iter().map(|&id| world.body(id).unwrap()).zip(poses) {
            assert_eq!((body.is_asleep(), body.contacts().count()), (sleep, 1));
            assert_near("the shift", (body.position() - pose.position).length(), 0.0, if sleep { 0.0 } else { 1e-4 });
        }
    }
}

#[test]
fn a_character_that_stands_away_from_a_crater_gets_no_events() {
    let (mut world, ground, ..) = boxes_on_slab(&[], true);
    let player = world.insert(Body::kinematic().at([-8.0, 0.6]).shape(Shape::circle(0.5))).unwrap();
    let mut counts = [0; 2];
    for step in 0..20 {
        if step == 10 {
            crater(&mut world, ground, 0.0);
        }
        world.move_character(player, &Character::new(Vec2::Y).events(true), [0.0, -0.1]).unwrap();
        world.step();
        counts = [counts[0] + world.events().contact_begins().len(), counts[1] + world.events().contact_ends().len()];
    }
    assert_eq!(counts, [1, 0]);
}

#[test]
fn a_body_over_a_crater_wakes_and_falls_in() {
    let (mut world, ground, boxes, _) = boxes_on_slab(&[0.0, 8.0], true);
    let loose = Body::dynamic().at([-8.0, 0.5]).asleep(true).shape(Shape::rectangle(1.0, 1.0));
    let loose = world.insert(loose).unwrap();
    world.step();
    [0.0, -8.0].into_iter().for_each(|x| crater(&mut world, ground, x));
    world.step();
    assert_eq!(world.events().woke().iter().map(|tag| tag.body).collect::<Vec<_>>(), [boxes[0], loose]);
    run(&mut world, 120);
    for body in [boxes[0], loose] {
        // Its lower corners lie on the circle.
        assert_near("height", world.body(body).unwrap().position().y, 0.5 - 2f64.sqrt(), 0.02);
    }
}

#[test]
fn the_end_of_a_contact_that_a_crater_moved_names_the_shapes_that_began_it() {
    let (mut world, ground, boxes, begins) = boxes_on_slab(&[-15.0, 6.0, 15.0], true);
    [0.0, 10.5, -3.0].into_iter().for_each(|x| crater(&mut world, ground, x));
    run(&mut world, 5);
    let mut loaded = Snapshot::from_bytes(&world.snapshot().to_bytes_with_handles()).unwrap().into_world();
    for world in [&mut loaded, &mut world] {
        boxes.iter().for_each(|&body| world.remove(body).unwrap());
        world.step();
        let ends = world.events().contact_ends();
        assert_eq!((ends.len(), &ends.iter().map(shapes).collect()), (boxes.len(), &begins));
    }
    assert_same_state(&world, &loaded, 0);
}

#[test]
fn craters_roll_back_and_replay() {
    let (mut world, ground, boxes, _) = boxes_on_slab(&[-2.0, 0.0, 6.0], true);
    world.start_recording();
    let (checkpoint, before) = (world.checkpoint(), world.clone());
    let play = |world: &mut World| {
        crater(world, ground, -0.8);
        let pieces = world.shatter(boxes[2], [6.5, 1.0], 6).unwrap().pieces;
        run(world, 20);
        world.slice(pieces[0], [0.0, 0.3], [9.0, 0.3]).unwrap();
        run(world, 20);
        world.clone()
    };
    let first = play(&mut world);
    world.restore(&checkpoint);
    assert_same_state(&world, &before, 0);
    assert_same_state(&play(&mut world), &first, 0);
    let mut replay = Replay::from_bytes(world.stop_recording().unwrap()).unwrap();
    while replay.step().unwrap() {}
    assert_same_state(replay.world(), &first, 0);
}
