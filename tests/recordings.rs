//! A recording replays with no other input, seeks, survives being cut off, and names where it differs.

use std::io::{self, Write};

use sweep2d::{Body, FileError, Joint, Replay, ReplayError, SIMULATION_VERSION, Shape, Subject, World};
use sweep2d_probe::{Rng, fix_checksums, fixture, reference};

use crate::snapshots::with_unknown_field;
use crate::support::{assert_same_state, seed_count};

#[test]
fn a_replay_passes_through_every_state_of_a_game_with_edits_hooks_and_rollbacks() {
    for seed in 0..seed_count(4) {
        let mut world = fixture::new(seed);
        let rng = &mut Rng(seed);
        let mut checkpoints = vec![world.checkpoint()];
        let mut file = Vec::new();
        (0..40).for_each(|_| fixture::advance(&mut world, seed));
        world.start_recording();
        let mut frames = vec![world.clone()];
        for frame in 0..200 {
            if rng.one_in(25) {
                world.restore(&checkpoints[rng.below(checkpoints.len())]);
            }
            let body = fixture::pick_body(&world, rng).unwrap();
            let _refused = fixture::random_edit(&mut world, body, rng);
            checkpoints.extend(rng.one_in(10).then(|| world.checkpoint()));
            fixture::advance(&mut world, seed + frame);
            world.flush_recording(&mut file).unwrap();
            frames.push(world.clone());
        }
        world.insert(Body::dynamic()).unwrap();
        file.extend(world.stop_recording().unwrap());

        let mut replay = Replay::from_bytes(file).unwrap();
        assert!(replay.is_complete() && replay.frames() == 200);
        for frame in &frames {
            assert_same_state(frame, replay.world(), seed);
            let more = replay.frame() < 200;
            assert_eq!(replay.step().unwrap(), more);
        }
        assert_same_state(&world, replay.world(), seed);
        for frame in [200, 0].into_iter().chain((0..20).map(|_| rng.below(201))) {
            replay.seek(frame as u64).unwrap();
            assert_same_state(&frames[frame], replay.world(), seed);
        }
    }
}

/// A recording in which two balls fall for six steps. Before step 4 the second is given this spin.
fn falling_balls(spin: f32) -> Vec<u8> {
    let mut world = World::new();
    let ball = |key: u64| Body::dynamic().key(key).at([key as f32, 0.0]).shape(Shape::circle(0.5));
    let [_, second] = [1, 2].map(|key| world.insert(ball(key)).unwrap());
    world.start_recording();
    for step in 1..=6 {
        if step == 4 {
            world.body_mut(second).unwrap().set_spin(spin).unwrap();
        }
        world.step();
    }
    world.stop_recording().unwrap()
}

fn offsets_of(bytes: &[u8], tag: &[u8]) -> Vec<usize> {
    (0..bytes.len()).filter(|&at| bytes[at..].starts_with(tag)).collect()
}

#[test]
fn a_recording_cut_off_anywhere_replays_up_to_its_last_whole_step() {
    let whole = falling_balls(1.0);
    let steps = offsets_of(&whole, b"STEP");
    let length = steps[1] - steps[0];
    for cut in 0..whole.len() {
        match Replay::from_bytes(&whole[..cut]) {
            Ok(mut replay) => {
                while replay.step().unwrap() {}
                let whole_steps = steps.iter().filter(|&&start| start + length <= cut).count() as u64;
                assert_eq!((replay.world().step_count(), replay.is_complete()), (whole_steps, false));
                assert_eq!(replay.world().bodies().any(|body| body.spin() > 0.5), whole_steps >= 4);
            }
            Err(error) => assert!(cut < steps[0] && matches!(error, FileError::CutOff { .. }), "{cut}: {error}"),
        }
    }
}

#[test]
fn damage_is_never_taken_for_a_cut() {
    let good = falling_balls(1.0);
    for at in 8..good.len() {
        let mut bad = good.clone();
        bad[at] ^= 1 << (at % 8);
        assert!(matches!(Replay::from_bytes(bad), Err(FileError::Damaged { .. })), "byte {at}");
    }
    assert!(matches!(Replay::from_bytes(World::new().snapshot().to_bytes()), Err(FileError::WrongKind { .. })));
}

#[test]
fn a_recording_with_an_unknown_added_field_is_refused_as_newer_before_it_plays() {
    for tag in [b"EDIT", b"STEP"] {
        let outcome = Replay::from_bytes(with_unknown_field(&falling_balls(1.0), tag));
        assert!(matches!(&outcome, Err(FileError::Newer { what, .. }) if what == "the field later"), "{outcome:?}");
    }
}

#[test]
fn a_wrong_hash_names_its_step_and_another_simulation_version_is_no_desync() {
    let mut bytes = falling_balls(1.0);
    // A content starts 16 bytes after its tag. The hash follows an `f64`, and the simulation version a `u32`.
    let hash = offsets_of(&bytes, b"STEP")[2] + 24;
    let version = offsets_of(&bytes, b"VERS")[0] + 20;
    bytes[hash] ^= 1;
    fix_checksums(&mut bytes);
    let mut replay = Replay::from_bytes(&bytes[..]).unwrap();
    let found = replay.clone().difference(&mut Replay::from_bytes(falling_balls(1.0)).unwrap()).unwrap().unwrap();
    assert_eq!((found.step, found.field.as_str()), (3, "recorded hash"));
    assert!(matches!(replay.seek(6), Err(ReplayError::Diverged { step: 3, .. })));
    bytes[version] = 99;
    fix_checksums(&mut bytes);
    assert!(matches!(Replay::from_bytes(bytes).unwrap().seek(6), Err(ReplayError::OtherVersion { recorded: 99, .. })));
}

#[test]
fn two_recordings_differ_first_in_what_an_edit_changed() {
    let between = |a, b| {
        Replay::from_bytes(falling_balls(a)).unwrap().difference(&mut Replay::from_bytes(falling_balls(b)).unwrap())
    };
    assert_eq!(between(1.0, 1.0).unwrap(), None);
    let found = between(1.0, 2.0).unwrap().unwrap();
    assert_eq!((found.step, found.subject, found.field.as_str()), (4, Subject::Body(2), "spin"));
    assert_eq!(found.values, ["1.0", "2.0"]);
}

#[test]
fn a_rollback_is_recorded_in_a_few_bytes() {
    let mut world = fixture::new(0);
    world.start_recording();
    world.flush_recording(io::sink()).unwrap();
    world.restore(&world.checkpoint());
    assert!(world.stop_recording().unwrap().len() < 64);
}

#[test]
fn a_writer_that_fails_loses_nothing() {
    let mut world = fixture::new(0);
    world.start_recording();
    world.step();
    let mut full_disk = [0; 100];
    let mut file = Vec::new();
    assert!(world.flush_recording(&mut full_disk[..]).is_err());
    file.write_all(&full_disk).and_then(|()| world.flush_recording(&mut file)).unwrap();
    assert_eq!(Replay::from_bytes(file).unwrap().frames(), 1);
}

#[test]
fn a_refused_edit_is_not_recorded_and_changes_nothing() {
    let mut world = World::new();
    let feather = world.insert(Body::dynamic().mass(1e-9).asleep(true)).unwrap();
    world.start_recording();
    assert!(world.body_mut(feather).unwrap().apply_impulse([1e14, 0.0]).is_err());
    world.step();
    assert!(world.body(feather).unwrap().is_asleep());
    Replay::from_bytes(world.stop_recording().unwrap()).unwrap().seek(1).unwrap();
}

#[test]
fn the_stored_recording_of_the_first_format_opens_whole() {
    let mut replay = Replay::load(reference::path("format-1.recording")).unwrap();
    let stored = std::fs::read_to_string(reference::path("format-1.recording.txt")).unwrap();
    assert_eq!(reference::describe(replay.world()), stored);
    assert!(replay.is_complete() && replay.frames() == 120 && replay.notes().eq([b"the yard"]));
    assert_eq!(replay.simulation_version(), 1);
    play_to_end(&mut replay).unwrap();
    assert_eq!((replay.frame(), replay.world().step_count()), (120, 115));
}

#[test]
fn the_stored_recording_of_release_2_opens_whole() {
    let mut replay = Replay::load(reference::path("release-2.recording")).unwrap();
    assert!(replay.is_complete() && replay.frames() == 95 && replay.simulation_version() == 2);
    play_to_end(&mut replay).unwrap();
    assert_eq!(replay.world().step_count(), 90);
    if sweep2d::SIMULATION_VERSION == 2 {
        let end = sweep2d::Snapshot::load(reference::path("release-2.snapshot")).unwrap();
        assert_eq!(replay.world().difference(end.world()), None);
    }
}

/// Plays on through the steps whose hashes differ.
fn play_to_end(replay: &mut Replay) -> Result<(), ReplayError> {
    loop {
        match replay.step() {
            Ok(false) => return Ok(()),
            Ok(true) | Err(ReplayError::OtherVersion { .. } | ReplayError::Diverged { .. }) => {}
            Err(error) => return Err(error),
        }
    }
}

/// A recording in which a ball hangs from a rod of one strength, forged so that the rod has another. After ten steps
/// the rod is removed if it has held, or else replaced under the same key, and then the ball is given a spin.
fn hanging_ball(recorded_strength: f32, played_strength: f32, simulation_version: u32) -> Vec<u8> {
    let mut world = World::new();
    world.start_recording();
    let post = world.insert(Body::fixed()).unwrap();
    let ball = world.insert(Body::dynamic().key(1).at([0.0, -1.0]).shape(Shape::circle(0.5))).unwrap();
    let rod = Joint::distance(post, ball).key(7);
    world.insert_joint(rod.clone().break_force(recorded_strength)).unwrap();
    crate::support::run(&mut world, 10);
    match world.find_joint(7) {
        Some(rod) => world.remove_joint(rod).unwrap(),
        None => drop(world.insert_joint(rod).unwrap()),
    }
    // A rollback to just after the edit that is skipped.
    let checkpoint = world.checkpoint();
    world.step();
    world.restore(&checkpoint);
    world.body_mut(ball).unwrap().set_spin(3.0).unwrap();
    world.step();

    let mut bytes = world.stop_recording().unwrap();
    let strength = offsets_of(&bytes, &recorded_strength.to_le_bytes())[0];
    bytes[strength..strength + 4].copy_from_slice(&played_strength.to_le_bytes());
    let version = offsets_of(&bytes, b"VERS")[0] + 20;
    bytes[version..version + 4].copy_from_slice(&simulation_version.to_le_bytes());
    fix_checksums(&mut bytes);
    bytes
}

#[test]
fn only_a_recording_of_another_simulation_version_skips_the_edits_that_no_longer_apply() {
    // A rod that breaks sooner is not there to remove. One that breaks later still holds its key.
    for [recorded, played] in [[1234.5, 1.2345], [1.2345, 1234.5]] {
        let mut replay = Replay::from_bytes(hanging_ball(recorded, played, 1)).unwrap();
        play_to_end(&mut replay).unwrap();
        let ball = replay.world().body(replay.world().find_body(1).unwrap()).unwrap();
        assert_eq!((replay.frame(), replay.skipped_edits(), ball.spin()), (12, 1, 3.0));
        replay.seek(0).unwrap();
        assert_eq!(replay.skipped_edits(), 0);

        let mut replay = Replay::from_bytes(hanging_ball(recorded, played, SIMULATION_VERSION)).unwrap();
        assert!(matches!(play_to_end(&mut replay), Err(ReplayError::File(_))));
    }
}
