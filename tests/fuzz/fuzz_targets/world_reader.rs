//! Any bytes, once their checksums are fixed, are either refused or load as a snapshot or a recording that runs without
//! a panic.
//! `tests/platforms/reference` holds a file of each kind to start from.

#![no_main]

use sweep2d::{Replay, ReplayError, Snapshot};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let mut bytes = bytes.to_vec();
    sweep2d_probe::fix_checksums(&mut bytes);
    if let Ok(snapshot) = Snapshot::from_bytes(&bytes) {
        let written = snapshot.to_bytes();
        assert!(Snapshot::from_bytes(&written).unwrap().to_bytes() == written);
        let mut world = snapshot.into_world();
        world.step();
        let bodies: Vec<_> = world.bodies().map(|body| body.id()).collect();
        bodies.iter().for_each(|&body| world.body_mut(body).unwrap().wake().unwrap());
        world.step();
        bodies.iter().step_by(2).for_each(|&body| world.remove(body).unwrap());
        world.step();
    }
    if let Ok(mut replay) = Replay::from_bytes(bytes) {
        while replay.frame() < 150 && matches!(replay.step(), Ok(true) | Err(ReplayError::Diverged { .. })) {}
        let _ = replay.seek(replay.frame() / 2);
    }
});
