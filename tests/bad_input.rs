//! Bad input is a typed error that leaves the world as it was, and a runaway body or a panicking hook
//! affects nothing else.

use std::panic::{AssertUnwindSafe, catch_unwind};

use sweep2d::limits::{MAX_COORDINATE, MAX_KEY, MAX_SIZE, MAX_SUBSTEPS, MAX_VERTICES};
use sweep2d::{
    Body, BodyId, Chain, ContactEdit, Error, Hooks, Joint, Pose, Settings, Shape, ShapeTag, Sharing, Warning, World,
};

use crate::support::{on_threads, run};

fn cube(x: f64, y: f64) -> Body {
    Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0).hooks(true))
}

/// The ground, and a row of boxes on it.
fn row(count: u32) -> (World, Vec<BodyId>) {
    let mut world = World::new();
    world.insert(Body::fixed().key(0).at([0.0, -0.5]).shape(Shape::rectangle(2000.0, 1.0))).unwrap();
    let boxes = (0..count).map(|index| world.insert(cube(f64::from(index) * 1.5, 0.5)).unwrap()).collect();
    (world, boxes)
}

/// Makes a call on a sleeping world. The call must return a matching error, and change nothing then or later.
macro_rules! refused {
    ($error:pat, |$world:ident, $boxes:pat_param| $call:expr) => {{
        let (mut world, boxes) = row(2);
        run(&mut world, 60);
        let mut original = world.clone();
        let $world = &mut world;
        let $boxes = [boxes[0], boxes[1]];
        let error = $call.map(drop).unwrap_err();
        assert!(matches!(error, $error), "{error:?}");
        assert_unchanged($world, &mut original);
    }};
}

/// Asserts that a world still behaves like `original`, a clone from before the call under test.
#[track_caller]
fn assert_unchanged(world: &mut World, original: &mut World) {
    assert_eq!(world.validate(), Ok(()));
    let [after, expected] = [world, original].map(|world| {
        world.insert(cube(50.0, 3.0)).unwrap();
        world.step();
        let bodies: Vec<_> = world.bodies().map(|body| body.definition()).collect();
        (world.hash(), bodies, world.joints().len(), world.settings(), world.events().clone())
    });
    assert_eq!(after, expected);
}

#[test]
fn a_number_that_is_not_finite_is_refused() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        refused!(Error::NotFinite { .. }, |world, _| world.insert(cube(bad.into(), 0.0)));
        refused!(Error::NotFinite { .. }, |world, _| world.insert(cube(0.0, 0.0).spin(bad)));
        refused!(Error::NotFinite { .. }, |world, _| world.insert(cube(0.0, 0.0).shape(Shape::circle(bad))));
        refused!(Error::NotFinite { .. }, |world, [a, _]| world.insert_shape(a, Shape::circle(1.0).friction(bad)));
        refused!(Error::NotFinite { .. }, |world, [a, _]| world.body_mut(a).unwrap().set_velocity([0.0, bad]));
        refused!(Error::NotFinite { .. }, |world, [a, _]| world.body_mut(a).unwrap().set_angle(bad.into()));
        refused!(Error::NotFinite { .. }, |world, [a, _]| world.body_mut(a).unwrap().apply_torque(bad));
        refused!(Error::NotFinite { .. }, |world, [a, _]| world.body_mut(a).unwrap().set_mass(Some(bad)));
        refused!(Error::NotFinite { .. }, |world, [a, b]| world.insert_joint(Joint::rope(a, b, bad)));
        refused!(Error::NotFinite { .. }, |world, _| world.set_gravity([bad, 0.0]));
    }
}

#[test]
fn a_shape_with_no_size_is_refused() {
    for shape in
        [Shape::circle(-1.0), Shape::circle(0.0), Shape::rectangle(1.0, -1.0), Shape::circle(1.0).density(-1.0)]
    {
        refused!(Error::OutOfRange { .. }, |world, _| world.insert(cube(0.0, 1.0).shape(shape.clone())));
        refused!(Error::OutOfRange { .. }, |world, [a, _]| {
            let id = world.body(a).unwrap().shapes().next().unwrap();
            world.shape_mut(id).unwrap().replace(shape)
        });
    }
    refused!(Error::NoArea, |world, [a, _]| world
        .insert_shape(a, Shape::polygon([[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]])));
    refused!(Error::TooFewPoints { .. }, |world, [a, _]| world.insert_shape(a, Shape::segment([1.0, 1.0], [1.0, 1.0])));
    assert!(matches!(Chain::open([[0.0, 0.0]]).segments(), Err(Error::TooFewPoints { .. })));
    assert!(matches!(Chain::closed([[0.0, 0.0], [1.0, 0.0]]).segments(), Err(Error::TooFewPoints { .. })));
}

#[test]
fn a_joint_that_makes_no_sense_is_refused() {
    refused!(Error::SelfJoint(_), |world, [a, _]| world.insert_joint(Joint::revolute(a, a)));
    refused!(Error::ReversedLimits { .. }, |world, [a, b]| world.insert_joint(Joint::revolute(a, b).limits(1.0, -1.0)));
    refused!(Error::ZeroDirection { .. }, |world, [a, b]| world.insert_joint(Joint::prismatic(a, b, [0.0, 0.0])));
    refused!(Error::ZeroDirection { .. }, |world, [a, b]| world.insert_joint(Joint::wheel(a, b, [0.0, 0.0])));
    refused!(Error::NotApplicable { .. }, |world, [a, b]| world.insert_joint(Joint::weld(a, b).limits(0.0, 1.0)));
}

#[test]
fn input_past_a_limit_is_refused() {
    let corner = |index: usize| Pose::new([0.0, 0.0], index as f64 * 0.09).to_world([9.0, 0.0]).to_vec2();
    let round = Shape::polygon((0..=MAX_VERTICES).map(corner));
    refused!(Error::TooMany { limit: MAX_VERTICES, .. }, |world, [a, _]| world.insert_shape(a, round));
    refused!(Error::OutOfRange { .. }, |world, _| world.insert(cube(1.01 * MAX_COORDINATE, 0.0)));
    refused!(Error::OutOfRange { .. }, |world, [a, _]| world.insert_shape(a, Shape::circle(2.0 * MAX_SIZE)));
    refused!(Error::OutOfRange { .. }, |world, _| world.set_settings(Settings::default().substeps(MAX_SUBSTEPS + 1)));
    refused!(Error::ReservedKey(_), |world, _| world.insert(cube(0.0, 0.0).key(MAX_KEY + 1)));
    refused!(Error::DuplicateKey(0), |world, _| world.insert(cube(0.0, 0.0).key(0)));
    refused!(Error::OutOfRange { .. }, |world, [a, _]| world.body_mut(a).unwrap().set_velocity([1e30, 0.0]));
    refused!(Error::OutOfRange { .. }, |world, [a, _]| world.body_mut(a).unwrap().set_position([5e18, 0.0]));
}

#[test]
fn an_impulse_that_would_be_too_fast_does_not_wake_its_body() {
    let mut world = World::new();
    let tiny = world.insert(cube(0.0, 0.0).mass(1e-9).asleep(true)).unwrap();
    let mut original = world.clone();
    assert!(matches!(world.body_mut(tiny).unwrap().apply_impulse([1e9, 0.0]), Err(Error::OutOfRange { .. })));
    assert_unchanged(&mut world, &mut original);
}

#[test]
fn a_stale_handle_is_refused_even_when_its_slot_is_used_again() {
    let (mut world, boxes) = row(2);
    let (body, joint) = (boxes[0], world.insert_joint(Joint::weld(boxes[0], boxes[1])).unwrap());
    let shape = world.body(body).unwrap().shapes().next().unwrap();
    world.remove(body).unwrap();
    world.step();
    let replacement = world.insert(cube(0.0, 0.5)).unwrap();
    world.insert_joint(Joint::weld(replacement, boxes[1])).unwrap();
    let mut original = world.clone();
    assert_eq!(world.remove(body), Err(Error::NoSuchBody(body)));
    assert_eq!(world.body_mut(body).err(), Some(Error::NoSuchBody(body)));
    assert_eq!(world.insert_shape(body, Shape::circle(1.0)), Err(Error::NoSuchBody(body)));
    assert_eq!(world.insert_joint(Joint::weld(replacement, body)), Err(Error::NoSuchBody(body)));
    assert_eq!(world.remove_shape(shape), Err(Error::NoSuchShape(shape)));
    assert_eq!(world.remove_joint(joint), Err(Error::NoSuchJoint(joint)));
    assert_unchanged(&mut world, &mut original);
}

#[test]
fn a_runaway_body_is_capped_and_reported_and_disturbs_no_other() {
    let runaway =
        [cube(0.0, 50.0).velocity([1e15, 1e15]), cube(0.0, 50.0).spin(-1e15), cube(0.0, 50.0).gravity_scale(-1e6)];
    for body in runaway.into_iter().chain([cube(MAX_COORDINATE - 1.0, 0.0).velocity([900.0, 0.0])]) {
        let (mut world, boxes) = row(100);
        let mut original = world.clone();
        let runaway = world.insert(body).unwrap();
        world.step();
        let reported =
            matches!(world.warnings(), [Warning::SpeedCapped(tag) | Warning::EdgeOfWorld(tag)] if tag.body == runaway);
        assert!(reported, "{:?}", world.warnings());
        run(&mut world, 9);
        run(&mut original, 10);
        let (body, settings) = (world.body(runaway).unwrap(), world.settings());
        assert!(
            body.velocity().length() <= 1.001 * settings.max_speed && body.spin().abs() <= 1.001 * settings.max_spin
        );
        assert!(body.position().x <= MAX_COORDINATE);
        assert!(boxes.iter().all(|&id| world.body(id).unwrap().hash() == original.body(id).unwrap().hash()));
        assert_eq!((world.stats().pairs, world.validate()), (original.stats().pairs, Ok(())));
    }
}

struct PanickingHooks {
    in_filter: bool,
}

impl Hooks for PanickingHooks {
    fn filter(&mut self, _: ShapeTag, _: ShapeTag) -> bool {
        !self.in_filter || std::panic::resume_unwind(Box::new("from the hook"))
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        contact.enabled = false;
        std::panic::resume_unwind(Box::new("from the hook"))
    }
}

#[test]
fn a_panic_in_a_hook_reaches_the_caller_after_a_whole_step() {
    for (threads, in_filter) in [(1, true), (4, true), (4, false)] {
        on_threads(threads, || {
            let (mut world, _) = row(600);
            world.set_sharing(Sharing::Always);
            world.step();
            let mut original = world.clone();
            let panic =
                catch_unwind(AssertUnwindSafe(|| world.step_with(&mut PanickingHooks { in_filter }))).unwrap_err();
            assert_eq!(panic.downcast_ref(), Some(&"from the hook"));
            assert_eq!(world.stats().threads > 1, threads > 1);
            original.step();
            assert_unchanged(&mut world, &mut original);
        });
    }
}

#[test]
fn a_count_that_is_out_of_range_is_shown_as_a_whole_number() {
    let mut world = World::new();
    let error = world.set_settings(Settings::default().substeps(0)).unwrap_err();
    assert_eq!(error.to_string(), "substeps is 0, but must be from 1 to 256");
    let error = world.insert(Body::dynamic().shape(Shape::circle(1.0).restitution(11.0))).unwrap_err();
    assert_eq!(error.to_string(), "restitution is 11.0, but must be from 0.0 to 10.0");
}
