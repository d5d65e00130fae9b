//! Definitions, maths and events through serde.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use sweep2d::{Body, BodyId, Chain, Character, Error, Explosion, Settings, Shape, World};
use sweep2d_probe::fixture;

use crate::round_trips;

#[track_caller]
fn assert_survives<T: Serialize + DeserializeOwned + PartialEq + Debug>(value: T) {
    round_trips(&value).iter().for_each(|again| assert_eq!(again, &value));
}

#[test]
fn every_definition_event_and_reading_of_a_busy_world_survives() {
    let mut world = fixture::new(1);
    let mut event_count = 0;
    for step in 0..200 {
        fixture::advance(&mut world, 1);
        event_count += world.events().contact_begins().len().min(world.events().hits().len());
        assert_survives(world.events().clone());
        if step % 50 == 0 {
            assert_survives(world.bodies().map(|body| body.definition()).collect::<Vec<_>>());
            assert_survives(world.joints().map(|joint| joint.definition()).collect::<Vec<_>>());
            assert_survives(world.bodies().flat_map(|body| body.contacts()).collect::<Vec<_>>());
            assert_survives(world.poses().collect::<Vec<_>>());
        }
    }
    assert!(event_count > 0 && world.joint_count() > 0);
    assert_survives(world.settings());
}

#[test]
fn the_types_of_gameplay_survive() {
    let mut world = World::new();
    let ground = Chain::open([[9.0, 0.0], [-9.0, 0.0]]).one_sided(true);
    world.insert(Body::fixed().shapes(ground.segments().unwrap())).unwrap();
    let player = world.insert(Body::kinematic().at([0.0, 1.0]).shape(Shape::circle(0.5))).unwrap();
    let character = Character::new([0.0, 1.0]).push_force(3.0).events(true);
    let movement = world.move_character(player, &character, [0.1, -1.0]).unwrap();
    assert!(movement.ground.is_some());
    assert_survives((ground, character, movement, Explosion::new([1.0, 2.0], 3.0, 4.0)));
}

#[test]
fn text_can_leave_out_the_defaults_of_a_body_and_of_the_settings() {
    let body: Body = serde_json::from_str(r#"{"position": {"x": 1, "y": 2}, "bullet": true}"#).unwrap();
    assert_eq!(body, Body::dynamic().at([1.0, 2.0]).bullet(true));
    assert_eq!(serde_json::from_str::<Settings>(r#"{"substeps": 9}"#).unwrap(), Settings::default().substeps(9));
}

#[test]
fn a_bad_definition_is_refused_by_the_world_and_a_bad_handle_by_the_format() {
    let [shape, _] = round_trips(&Shape::circle(-1.0));
    assert!(matches!(World::new().insert(Body::dynamic().shape(shape)), Err(Error::OutOfRange { .. })));
    for text in [r#""3""#, r#""3v0""#, r#""v1""#, r#""3v4294967296""#, "0", "null"] {
        let error = serde_json::from_str::<BodyId>(text).unwrap_err().to_string();
        assert!(error.contains("expected a handle"), "{error}");
    }
}
