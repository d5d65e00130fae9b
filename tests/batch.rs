//! Many worlds in one call.

use std::sync::Mutex;

use sweep2d::{Batch, Body, BodyId, Error, Joint, Motor, Position, Replay, Shape, Simd, World};
use sweep2d_scenes::{Run, builtin};

use crate::support::{assert_same_state, on_threads, run};

fn ball_over_ground() -> (World, BodyId) {
    let mut world = World::new();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(2000.0, 1.0))).unwrap();
    let ball = world.insert(Body::dynamic().at([0.0, 1.0]).shape(Shape::circle(0.5).events(true))).unwrap();
    (world, ball)
}

#[test]
fn worlds_of_every_kind_get_the_bits_that_they_get_alone() {
    let names = [
        "joints", "car", "bullets", "terrain", "sensors", "buoyancy", "planet", "springs", "wind", "boat", "rack",
        "crane", "gearbox", "cradle", "arch", "dominoes", "bridge", "busy",
    ];
    let scenes =
        names.map(|name| builtin::find(name).unwrap()).into_iter().chain((0..20).map(|seed| builtin::busy(10, seed)));
    let worlds: Vec<World> = scenes.map(|scene| Run::new(&scene).unwrap().into_world()).collect();
    let mut alone = worlds.clone();
    alone.iter_mut().for_each(|world| run(world, 90));
    for (threads, simd) in [(1, Simd::Auto), (3, Simd::Portable)] {
        let mut batch: Batch = worlds.iter().cloned().collect();
        batch.worlds_mut().iter_mut().for_each(|world| world.set_simd(simd));
        on_threads(threads, || [1, 29, 60].map(|steps| batch.step(steps)));
        for (index, (world, alone)) in (0..).zip(batch.worlds().iter().zip(&alone)) {
            assert_same_state(world, alone, index);
        }
    }
}

#[test]
fn each_world_gets_its_own_row_of_values() {
    let (template, ball) = ball_over_ground();
    let mask: Vec<bool> = (0..500).map(|index| index % 7 == 3).collect();
    let mut positions = vec![Position::ORIGIN; 500];
    on_threads(3, || {
        let mut batch = Batch::new(&template, 500).unwrap();
        let places: Vec<_> = (0..500).map(|index| [f64::from(index), 5.0]).collect();
        batch.set_positions(&[ball], &places).unwrap();
        let places: Vec<_> = (3..500).step_by(7).map(|index| [f64::from(index), 9.0]).collect();
        batch.only(&mask).unwrap().set_positions(&[ball], &places).unwrap();
        batch.read(&mut positions, |_, world, row| world.read_positions(&[ball], row)).unwrap();
    });
    for (index, position) in positions.into_iter().enumerate() {
        assert_eq!(position, Position::new(index as f64, if mask[index] { 9.0 } else { 5.0 }));
    }
}

#[test]
fn a_reset_world_runs_as_its_template_does_and_the_others_go_on() {
    let (template, _) = ball_over_ground();
    let mut batch = Batch::new(&template, 3).unwrap();
    batch.step(20);
    batch.reset(&template, &[false, true, false]).unwrap();
    batch.step(15);
    for (world, steps) in batch.worlds().iter().zip([35, 15, 35]) {
        let mut alone = template.clone();
        run(&mut alone, steps);
        assert_same_state(world, &alone, 0);
    }
}

#[test]
fn a_refused_write_names_its_world_and_changes_none() {
    let (mut template, ball) = ball_over_ground();
    let ground = template.bodies().next().unwrap().id();
    let hinge = template.insert_joint(Joint::revolute(ground, ball).motor(Motor::new(0.0, 1.0))).unwrap();
    let mut batch = Batch::new(&template, 3).unwrap();
    let refusals = [
        batch.set_spins(&[ball], &[1.0, 1.0, f32::NAN]),
        batch.set_motor_speeds(&[hinge], &[1.0, 1.0, f32::INFINITY]),
        batch.set_motors(&[hinge], &[2.0, 2.0, -2.0].map(|max| Motor::new(1.0, max))),
    ];
    for refusal in refusals {
        assert!(matches!(refusal, Err(Error::InWorld { index: 2, .. })), "{refusal:?}");
    }
    assert!(matches!(batch.set_spins(&[ball], &[1.0; 6]), Err(Error::WrongLength { needed: 3, found: 6, .. })));
    assert!(matches!(batch.reset(&template, &[true]), Err(Error::WrongLength { needed: 3, found: 1, .. })));
    assert!(matches!(batch.read(&mut [0; 4], |_, _, _| Ok(())), Err(Error::UnevenRows { worlds: 3, found: 4, .. })));
    assert!(matches!(Batch::new(&template, usize::MAX), Err(Error::OutOfRange { .. })));
    batch.worlds().iter().for_each(|world| assert_same_state(world, &template, 0));
}

#[test]
fn events_hashes_and_recordings_follow_every_step() {
    let (mut alone, _) = ball_over_ground();
    alone.keep_hashes(60);
    let mut batch = Batch::new(&alone, 2).unwrap();
    batch.worlds_mut()[1].start_recording();
    let landings = Mutex::new(Vec::new());
    batch.step_and(60, |index, world| {
        if !world.events().contact_begins().is_empty() {
            landings.lock().unwrap().push((index, world.step_count()));
        }
    });
    let landing = (1..=60).filter(|_| (alone.step(), !alone.events().contact_begins().is_empty()).1).last().unwrap();
    let mut landings = landings.into_inner().unwrap();
    landings.sort_unstable();
    assert_eq!(landings, [(0, landing), (1, landing)]);
    assert_eq!(batch.worlds()[0].hash_at(30).unwrap(), alone.hash_at(30).unwrap());
    let mut replay = Replay::from_bytes(batch.worlds_mut()[1].stop_recording().unwrap()).unwrap();
    replay.seek(60).unwrap();
    assert_eq!(replay.world().hash(), alone.hash());
}

#[test]
fn an_empty_batch_takes_every_call() {
    let (template, ball) = ball_over_ground();
    let mut batch = Batch::new(&template, 0).unwrap();
    batch.step(1);
    assert_eq!(batch.set_spins(&[ball], &[]), Ok(()));
    assert_eq!(batch.reset(&template, &[]), Ok(()));
    assert_eq!(batch.read::<f32>(&mut [], |_, world, row| world.read_spins(&[ball], row)), Ok(()));
}
