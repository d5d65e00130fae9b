//! Checks on what a world writes out: a snapshot, a recording, definitions or a debug drawing.

use sweep2d::{Canvas, Color, Coloring, DrawOptions, Position, Replay, Snapshot, World};

/// A world that has been through a snapshot's bytes is valid, and goes on as its original does.
pub fn reload(world: &World) {
    let bytes = world.snapshot().to_bytes();
    let mut loaded = Snapshot::from_bytes(&bytes).unwrap().into_world();
    let mut original = world.clone();
    assert_eq!(loaded.validate(), Ok(()));
    for step in 0..4 {
        assert_eq!(loaded.difference(&original), None, "{step} steps after loading");
        loaded.step();
        original.step();
    }
}

/// With its table of handles, it also names everything as its original does, down to what has been removed.
pub fn reload_with_handles(world: &World) {
    let mut loaded = Snapshot::from_bytes(&world.snapshot().to_bytes_with_handles()).unwrap().into_world();
    let mut original = world.clone();
    let handles = |world: &World| {
        let bodies: Vec<_> = world.bodies().map(|body| (body.id(), body.shapes().collect::<Vec<_>>())).collect();
        (bodies, world.joints().map(|joint| joint.id()).collect::<Vec<_>>())
    };
    for step in 0..3 {
        assert_eq!(loaded.validate(), Ok(()));
        assert_eq!(loaded.difference(&original), None, "{step} steps after loading");
        assert_eq!(handles(&loaded), handles(&original));
        assert_eq!(loaded.events(), original.events(), "{step} steps after loading");
        loaded.step();
        original.step();
    }
}

/// Starts a recording, or ends one and checks that its replay ends where the world is.
pub fn toggle_recording(world: &mut World) {
    world.record_note(b"the end");
    let Some(bytes) = world.stop_recording() else { return world.start_recording() };
    let mut replay = Replay::from_bytes(bytes).unwrap();
    while replay.step().unwrap() {}
    assert_eq!(replay.world().hash(), world.hash());
    assert_eq!(replay.world().difference(world), None);
}

/// Every body's definition is accepted again, and makes a body of the same mass.
pub fn reinsert_definitions(world: &World) {
    let mut other = World::with_settings(world.settings()).unwrap();
    for body in world.bodies() {
        let id = other.insert(body.definition()).unwrap();
        assert_eq!(other.body(id).map(|again| (again.pose(), again.mass())), Ok((body.pose(), body.mass())));
    }
}

/// Every layer of the debug drawing has finite coordinates.
pub fn draw(world: &World) {
    struct FiniteCanvas;

    impl Canvas for FiniteCanvas {
        fn line(&mut self, from: Position, to: Position, color: Color) {
            [from, to].into_iter().for_each(|at| self.dot(at, color));
        }

        fn dot(&mut self, at: Position, _: Color) {
            assert!((at.x + at.y).is_finite(), "something is drawn at {at}");
        }
    }
    world.draw(
        &DrawOptions::new().coloring(Coloring::Island).contacts(true).bounds(true).strips(true),
        &mut FiniteCanvas,
    );
}
