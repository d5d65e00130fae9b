//! A game's own struct, saved with a snapshot and handles into it.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use sweep2d::{Body, BodyId, Joint, JointId, Shape, ShapeId, Snapshot, World};
use sweep2d_probe::{fix_checksums, fixture};

use crate::round_trips;

#[derive(Serialize, Deserialize)]
struct Save {
    /// Before the snapshot, so that no handle can depend on its having been read.
    names: HashMap<BodyId, String>,
    physics: Snapshot,
    hat: ShapeId,
    leash: JointId,
    eaten: BodyId,
}

/// A game whose slots are not in key order, with a contact whose body was removed after the last step.
fn game() -> Save {
    let mut world = World::new();
    let ball = |key: u64, x: f64| Body::dynamic().key(key).at([x, 0.0]).shape(Shape::circle(0.5).events(true));
    let [early, dog, eaten, owner] =
        [(9, -5.0), (7, 0.0), (5, 0.99), (3, 4.0)].map(|(key, x)| world.insert(ball(key, x)).unwrap());
    world.insert_joint(Joint::distance(early, dog)).unwrap();
    let leash = world.insert_joint(Joint::rope(owner, dog, 5.0)).unwrap();
    let hat = world.insert_shape(owner, Shape::rectangle(0.3, 0.7)).unwrap();
    world.remove(early).unwrap();
    world.step();
    world.remove(eaten).unwrap();
    let names = [(dog, "dog"), (owner, "owner")].map(|(body, name)| (body, name.to_string())).into();
    Save { names, physics: world.snapshot().with_note("level 3"), hat, leash, eaten }
}

#[test]
fn saved_handles_name_the_same_things_after_loading() {
    let saved = game();
    let from_text: Save = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
    for loaded in round_trips(&from_text) {
        assert_eq!(loaded.physics.to_bytes(), saved.physics.to_bytes());
        let mut world = loaded.physics.into_world();
        let name = |body: BodyId| loaded.names[&body].as_str();
        let leash = world.joint(loaded.leash).unwrap().definition();
        assert_eq!([name(leash.a), name(leash.b)], ["owner", "dog"]);
        assert_eq!([leash.a, leash.b].map(|body| world.body(body).unwrap().key()), [3, 7]);
        assert_eq!(world.shape(loaded.hat).unwrap().definition(), Shape::rectangle(0.3, 0.7));

        // The contact that began before the save ends under the same handles.
        let begin = world.events().contact_begins()[0];
        world.step();
        assert_eq!(world.events().contact_ends(), [begin]);
        assert_eq!(begin.other(leash.b).unwrap().body, loaded.eaten);
    }
}

#[test]
fn a_handle_that_was_stale_when_saved_never_comes_back() {
    for loaded in round_trips(&game()) {
        let mut world = loaded.physics.into_world();
        // The removed body's key and slot are used again and again.
        for _ in 0..50 {
            world.step();
            let bodies = [5, 6].map(|key| world.insert(Body::dynamic().key(key)).unwrap());
            assert!(world.body(loaded.eaten).is_err());
            bodies.into_iter().for_each(|body| world.remove(body).unwrap());
        }
    }
}

#[test]
fn a_busy_world_that_is_saved_again_and_again_keeps_its_course_and_its_handles() {
    let (mut world, mut saved) = (fixture::new(2), fixture::new(2));
    for step in 0..240 {
        [&mut world, &mut saved].into_iter().for_each(|world| fixture::apply_due_edits(world, 2));
        if step % 8 == 0 {
            let loaded = round_trips(&saved.snapshot()).into_iter().nth(step / 8 % 2).unwrap().into_world();
            assert!(loaded.shapes().map(|shape| shape.tag()).eq(saved.shapes().map(|shape| shape.tag())));
            saved = loaded;
        }
        [&mut world, &mut saved].into_iter().for_each(fixture::step);
        assert_eq!(saved.hash(), world.hash(), "step {step}");
    }
}

#[test]
fn a_damaged_snapshot_is_an_error_of_the_format() {
    let text = serde_json::to_string(&game().physics).unwrap();
    let error = |text: &str| serde_json::from_str::<Snapshot>(text).unwrap_err().to_string();
    assert!(error(&format!("{}\"", &text[..201])).starts_with("cannot read the snapshot"));
    assert!(error(&format!("{}\"", &text[..200])).contains("hexadecimal"));
    assert!(error("\"zz\"").contains("hexadecimal") && error("7").contains("expected a snapshot"));
}

#[test]
fn a_wrong_table_of_handles_is_refused_or_makes_a_valid_world() {
    let good = game().physics.to_bytes_with_handles();
    let table = good.windows(4).position(|tag| tag == b"hndl").unwrap() + 16;
    let mut refused = 0;
    for at in table..good.len() {
        for byte in [0, 1, 2, 3, 4, 0x7f, 0xff] {
            let mut bad = good.clone();
            bad[at] = byte;
            fix_checksums(&mut bad);
            let Ok(mut world) = Snapshot::from_bytes(&bad).map(Snapshot::into_world) else {
                refused += 1;
                continue;
            };
            for _ in 0..2 {
                world.insert(Body::dynamic().at([0.0, 9.0]).shape(Shape::circle(0.1))).unwrap();
                world.step();
                assert_eq!(world.validate(), Ok(()), "byte {} set to {byte}", at - table);
            }
        }
    }
    assert!(refused > 100, "{refused}");
}
