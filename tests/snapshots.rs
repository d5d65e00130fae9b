//! A snapshot holds the whole world, and a bad one is a typed error.

use sweep2d::{Body, FileError, Joint, SIMULATION_VERSION, Shape, Snapshot, Subject, World};
use sweep2d_probe::{Rng, fix_checksums, fixture, reference};

use crate::support::{assert_same_state, reloaded};

#[test]
fn a_snapshot_from_any_moment_goes_on_as_the_original_does() {
    for seed in 0..crate::support::seed_count(6) {
        let mut world = fixture::new(seed);
        // Each copy is followed for a few steps, since state that a snapshot lost may take that long to move a body.
        let mut copies: Vec<World> = Vec::new();
        for _ in 0..240 {
            copies.push(reloaded(&world));
            copies.iter_mut().chain([&mut world]).for_each(|world| fixture::apply_due_edits(world, seed));
            copies.push(reloaded(&world));
            copies.iter_mut().chain([&mut world]).for_each(fixture::step);
            copies.iter().for_each(|copy| assert_same_state(&world, copy, seed));
            copies.drain(..copies.len().saturating_sub(2));
        }
    }
}

#[test]
fn the_fixture_has_every_kind_of_event() {
    let mut world = fixture::new(1);
    let mut counts = [0; 6];
    for _ in 0..360 {
        fixture::advance(&mut world, 1);
        let all = world.events();
        let (begins, ends, hits) = (all.contact_begins().len(), all.contact_ends().len(), all.hits().len());
        let now = [begins, ends, hits, all.slept().len(), all.woke().len(), all.broken_joints().len()];
        counts.iter_mut().zip(now).for_each(|(count, now)| *count += now);
    }
    assert!(!counts.contains(&0), "{counts:?}");
}

#[test]
fn a_removed_shape_still_gets_its_end_event_after_a_snapshot() {
    let mut world = World::new();
    world.insert(Body::fixed().key(1).shape(Shape::rectangle(4.0, 1.0))).unwrap();
    let ball = Body::dynamic().key(2).at([0.0, 1.0]).shape(Shape::circle(0.5).events(true).user_data(7));
    let old = world.insert(ball.clone().user_data(8)).unwrap();
    world.step();
    world.remove(old).unwrap();
    world.insert(ball.at([0.0, 9.0])).unwrap();

    let mut copy = reloaded(&world);
    let begun = copy.events().contact_begins().to_vec();
    copy.step();
    let [end] = copy.events().contact_ends() else { panic!("{:?}", copy.events()) };
    assert_eq!((end.b.key, end.b.user_data, end.b.body_data), (2, 7, 8));
    assert_eq!(begun, [*end]);
    assert!(copy.body(end.b.body).is_err() && copy.find_body(2).is_some());
}

#[test]
fn the_sign_of_a_zero_does_not_reach_the_bytes() {
    let bytes = [0.0, -0.0].map(|zero: f32| {
        let mut world = World::new();
        world.insert(Body::dynamic().at([zero, zero]).spin(zero).shape(Shape::circle(1.0).friction(zero))).unwrap();
        world.snapshot().to_bytes()
    });
    assert_eq!(bytes[0], bytes[1]);
}

/// A small snapshot with something in every section.
fn small_snapshot() -> Vec<u8> {
    let mut world = World::new();
    let ground = world.insert(Body::fixed().shape(Shape::rectangle(9.0, 1.0).events(true))).unwrap();
    let wedge = Shape::polygon([[-0.5, 0.0], [0.5, 0.0], [0.0, 0.5]]);
    let wedge = world.insert(Body::dynamic().at([0.0, 0.5]).shape(wedge)).unwrap();
    world.insert(Body::dynamic().at([3.0, 1.0]).asleep(true).shape(Shape::circle(0.5))).unwrap();
    world.insert_joint(Joint::rope(ground, wedge, 2.0).collide(true)).unwrap();
    world.step();
    world.snapshot().with_note("a note").to_bytes()
}

/// A snapshot or a recording with a field called `later` added to the last section that has this tag.
pub fn with_unknown_field(file: &[u8], tag: &[u8; 4]) -> Vec<u8> {
    let name = b"later";
    let zero = 0u64.to_le_bytes();
    let field = [&zero[..], &(name.len() as u64).to_le_bytes(), name, &zero, &zero].concat();
    let checksum = [0; 4];
    let section = [&b"XTRA"[..], &(field.len() as u64).to_le_bytes(), &checksum, &field, &checksum].concat();
    let (before, after) = file.split_at(file.windows(4).rposition(|window| window == tag).unwrap());
    let mut bytes = [before, &section, after].concat();
    fix_checksums(&mut bytes);
    bytes
}

#[test]
fn every_cut_and_every_flipped_bit_is_refused_for_what_it_is() {
    let good = small_snapshot();
    assert_eq!(Snapshot::from_bytes(&good).unwrap().note(), b"a note");
    for at in 0..good.len() {
        assert!(matches!(Snapshot::from_bytes(&good[..at]), Err(FileError::CutOff { .. })), "cut at {at}");
        let mut bad = good.clone();
        bad[at] ^= 1 << (at % 8);
        match Snapshot::from_bytes(&bad) {
            Err(FileError::WrongKind { .. }) if at < 8 => {}
            Err(FileError::Damaged { .. }) if at >= 8 => {}
            other => panic!("byte {at}: {other:?}"),
        }
    }
    assert!(matches!(Snapshot::from_bytes(&[&good[..], &[0]].concat()), Err(FileError::Malformed(_))));
}

#[test]
fn wrong_contents_under_right_checksums_are_refused_or_make_a_world_that_steps() {
    let good = small_snapshot();
    let rng = &mut Rng(5);
    let mut refused = 0;
    for at in 8..good.len() {
        for byte in [0, 1, 0x7f, 0xff, rng.bits() as u8] {
            let mut bad = good.clone();
            bad[at] = byte;
            fix_checksums(&mut bad);
            match Snapshot::from_bytes(&bad) {
                Ok(snapshot) => crate::support::run(&mut snapshot.into_world(), 2),
                Err(error) => refused += usize::from(matches!(error, FileError::Refused(_))),
            }
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_newer_file_is_refused_unless_what_it_adds_is_optional() {
    let altered = |find: &[u8], offset: usize, new: &[u8]| {
        let mut bytes = small_snapshot();
        let at = bytes.windows(4).position(|window| window == find).unwrap() + offset;
        bytes[at..at + new.len()].copy_from_slice(new);
        fix_checksums(&mut bytes);
        Snapshot::from_bytes(&bytes)
    };
    assert!(matches!(altered(b"VERS", 16, &[2]), Err(FileError::Newer { .. })));
    assert!(matches!(altered(b"note", 0, b"MORE"), Err(FileError::Newer { .. })));
    assert_eq!(altered(b"note", 0, b"more").unwrap().world().body_count(), 3);
    assert_eq!(altered(b"VERS", 20, &[99]).unwrap().simulation_version(), 99);
}

#[test]
fn a_snapshot_with_an_unknown_added_field_is_refused_as_newer() {
    for tag in [b"WRLD", b"BODY", b"JOIN", b"CONT", b"SENS", b"EVNT"] {
        let outcome = Snapshot::from_bytes(&with_unknown_field(&small_snapshot(), tag));
        assert!(matches!(&outcome, Err(FileError::Newer { what, .. }) if what == "the field later"), "{outcome:?}");
    }
}

#[test]
fn a_difference_names_the_step_the_body_and_the_field() {
    let mut world = fixture::new(1);
    crate::support::run(&mut world, 3);
    let body = world.find_body(5).unwrap();
    let joint = world.joints().next().unwrap().id();
    let shape = world.body(body).unwrap().shapes().next().unwrap();
    let after = |change: &dyn Fn(&mut World) -> sweep2d::Result<()>| {
        let mut other = world.clone();
        change(&mut other).unwrap();
        world.difference(&other).map(|found| (found.step, found.subject, found.field))
    };
    let in_body = Subject::Body(5);
    let in_joint = Subject::Joint(world.joint(joint).unwrap().key());
    assert_eq!(after(&|_| Ok(())), None);
    assert_eq!(after(&|other| other.body_mut(body)?.set_spin(9.0)), Some((3, in_body, "spin".into())));
    assert_eq!(after(&|other| other.remove(body)), Some((3, in_body, "exists".into())));
    assert_eq!(after(&|other| other.set_gravity([0.0, 1.0])), Some((3, Subject::World, "settings.gravity".into())));
    let field = "shapes[0].definition.user_data".into();
    assert_eq!(after(&|other| other.shape_mut(shape)?.set_user_data(999)), Some((3, in_body, field)));
    let renamed = world.joint(joint).unwrap().definition().user_data(1);
    let field = "definition.user_data".into();
    assert_eq!(after(&|other| other.joint_mut(joint)?.replace(renamed.clone())), Some((3, in_joint, field)));
}

#[test]
fn the_stored_snapshot_of_the_first_format_opens_whole() {
    let snapshot = Snapshot::load(reference::path("format-1.snapshot")).unwrap();
    let stored = std::fs::read_to_string(reference::path("format-1.snapshot.txt")).unwrap();
    assert_eq!((snapshot.simulation_version(), snapshot.note()), (1, &b"the yard"[..]));
    assert_eq!(reference::describe(snapshot.world()), stored);
    let mut world = snapshot.into_world();
    world.step();
    assert_same_state(&world, &reloaded(&world), 0);
}

#[test]
fn the_stored_snapshot_of_release_2_opens_whole() {
    let snapshot = Snapshot::load(reference::path("release-2.snapshot")).unwrap();
    let stored = std::fs::read_to_string(reference::path("release-2.snapshot.txt")).unwrap();
    assert_eq!((snapshot.simulation_version(), reference::describe(snapshot.world())), (2, stored));
    assert_eq!(snapshot.to_bytes(), std::fs::read(reference::path("release-2.snapshot")).unwrap());
}

#[test]
fn the_hashes_are_those_of_the_simulation_version() {
    let stored = std::fs::read_to_string(reference::path(&reference::hashes_name())).unwrap_or_default();
    let now = sweep2d_probe::hashes();
    let first = now.lines().zip(stored.lines().chain([""])).find(|(now, stored)| now != stored);
    assert_eq!(first, None, "these are not the results of version {SIMULATION_VERSION}: see docs/contributing.md");
}

#[test]
fn an_old_handle_names_the_same_thing_in_a_loaded_world_or_is_refused() {
    let mut rng = fastrand::Rng::with_seed(3);
    for _ in 0..50 {
        let mut keys = [30, 20, 10, 5, 40, 41];
        rng.shuffle(&mut keys);
        let build = || {
            let mut world = World::new();
            let bodies = keys.map(|key| {
                world.insert(Body::dynamic().key(key).shapes([Shape::circle(0.5), Shape::circle(0.2)])).unwrap()
            });
            for index in 1..keys.len() {
                world.insert_joint(Joint::weld(bodies[index - 1], bodies[index]).key(keys[index])).unwrap();
            }
            world
        };
        let (old, alike) = (build(), build());
        let mut loaded = reloaded(&old);
        loaded.insert(Body::dynamic().key(99).shape(Shape::circle(0.5))).unwrap();
        for (world, may_refuse) in [(&loaded, true), (&alike, false)] {
            let agrees = |found: Option<(u64, u32)>, expected| found.map_or(may_refuse, |found| found == expected);
            for body in old.bodies() {
                assert!(agrees(world.body(body.id()).ok().map(|found| (found.key(), 0)), (body.key(), 0)));
            }
            for joint in old.joints() {
                assert!(agrees(world.joint(joint.id()).ok().map(|found| (found.key(), 0)), (joint.key(), 0)));
            }
            for tag in old.shapes().map(|shape| shape.tag()) {
                let found = world.shape(tag.shape).ok().map(|found| (found.tag().key, found.tag().number));
                assert!(agrees(found, (tag.key, tag.number)));
            }
        }
    }
}
