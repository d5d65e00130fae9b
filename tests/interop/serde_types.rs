//! Definitions, maths and events through serde.

use std::fmt::Debug;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use sweep2d::{
    Body, BodyId, Chain, Character, Error, Explosion, Fluid, GravityField, Joint, Rope, Settings, Shape, Spring, World,
};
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

/// Checks that some text is read as this value, and is refused with a field more or with any field less.
#[track_caller]
fn assert_is_all_that_is_needed<T: DeserializeOwned + PartialEq + Debug>(text: Value, value: T) {
    assert_eq!(serde_json::from_value::<T>(text.clone()).unwrap(), value);
    let mut misspelt = text.clone();
    misspelt["postion"] = json!(1);
    let error = serde_json::from_value::<T>(misspelt).unwrap_err().to_string();
    assert!(error.contains("unknown field `postion`"), "{error}");
    for field in text.as_object().unwrap().keys() {
        let mut short = text.clone();
        short.as_object_mut().unwrap().remove(field);
        assert!(serde_json::from_value::<T>(short).is_err(), "{field}");
    }
}

#[test]
fn text_needs_only_the_fields_with_no_default_and_cannot_have_unknown_ones() {
    let mut world = World::new();
    let [a, b] = [(); 2].map(|()| world.insert(Body::dynamic()).unwrap());
    let point = json!({"x": 1, "y": 2});
    assert_is_all_that_is_needed(json!({}), Body::dynamic());
    assert_is_all_that_is_needed(json!({}), Settings::default());
    assert_is_all_that_is_needed(json!({}), Character::top_down());
    assert_is_all_that_is_needed(json!({}), Spring::new(0.0, 0.0));
    assert_is_all_that_is_needed(json!({"geometry": {"Rectangle": {"size": point}}}), Shape::rectangle(1.0, 2.0));
    assert_is_all_that_is_needed(json!({"density": 2}), Fluid::new(2.0));
    assert_is_all_that_is_needed(json!({"points": [point]}), Chain::open([[1.0, 2.0]]));
    assert_is_all_that_is_needed(json!({"a": a, "b": b}), Rope::new(a, b));
    let kind = json!({"Motor": {"max_force": 1, "max_torque": 2}});
    assert_is_all_that_is_needed(json!({"kind": kind, "a": a, "b": b}), Joint::drive(a, b, 1.0, 2.0));
    let blast = Explosion::new([1.0, 2.0], 3.0, 4.0);
    assert_is_all_that_is_needed(json!({"center": point, "radius": 3, "strength": 4}), blast);
    let field = |text| serde_json::from_value::<GravityField>(json!({"Radial": text})).ok();
    assert_eq!(field(json!({"pull": 1, "power": 2})), Some(GravityField::radial(1.0, 2.0)));
    assert_eq!(field(json!({"pull": 1, "power": 2, "centre": point})), None);
}
