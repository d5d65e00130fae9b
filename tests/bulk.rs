//! Calls for many bodies or rays at once, handles as numbers, counts, and rebuilding a world under its keys.

use sweep2d::limits::{MAX_KEY, MAX_MAGNITUDE};
use sweep2d::{
    Body, BodyId, Error, Fluid, Joint, JointId, Pose, Position, QueryFilter, Ray, Shape, ShapeId, Vec2, World,
};

use crate::support::{assert_near, reloaded, run};

/// Unit squares of mass 1 at x = 0, 2, 4 and so on.
fn row<const N: usize>() -> (World, [BodyId; N]) {
    let mut world = World::new();
    let square = |i: usize| Body::dynamic().at([2.0 * i as f64, 0.0]).shape(Shape::rectangle(1.0, 1.0));
    let bodies = std::array::from_fn(|i| world.insert(square(i)).unwrap());
    (world, bodies)
}

#[test]
fn bulk_calls_go_by_the_order_of_the_handles_and_take_plain_arrays() {
    let (mut world, [a, b, c]) = row();
    world.set_gravity([0.0, 0.0]).unwrap();
    world.set_velocities(&[c, a], &[[0.0, 3.0], [0.0, 1.0]]).unwrap();
    world.apply_impulses(&[b, b], &[[0.0, 0.5], [0.0, 1.5]]).unwrap();
    run(&mut world, 60);
    let mut positions = [[0.0; 2]; 3];
    world.read_positions(&[b, c, a], &mut positions).unwrap();
    for (actual, expected) in positions.as_flattened().iter().zip([2.0, 2.0, 4.0, 3.0, 0.0, 1.0]) {
        assert_near("a coordinate", *actual, expected, 1e-4);
    }
}

#[test]
fn a_bulk_call_that_fails_at_its_last_item_changes_nothing() {
    let (mut world, [a, b, gone]) = row();
    world.remove(gone).unwrap();
    let before = world.clone();
    let error = world.set_spins(&[a, b], &[1.0]).unwrap_err();
    assert_eq!(error.to_string(), "the slice has 1 items, but needs 2: one for each body");
    assert_eq!(world.set_spins(&[a, gone], &[1.0, 1.0]), world.body(gone).map(drop));
    assert!(matches!(world.apply_torques(&[a, b], &[1.0, f32::NAN]), Err(Error::NotFinite { .. })));
    assert!(matches!(world.set_targets(&[a], &[Pose::default()]), Err(Error::NotApplicable { .. })));
    // Each of these is in range, and their sum is not.
    let huge = [0.6 * MAX_MAGNITUDE, 0.0];
    assert!(matches!(world.apply_impulses(&[a, b, b], &[huge; 3]), Err(Error::OutOfRange { .. })));
    assert_eq!(world.difference(&before), None);
    assert_eq!(world.apply_impulses(&[a, b], &[huge; 2]), Ok(()));

    let mut angles = [7.0; 2];
    assert!(world.read_angles(&[a, gone], &mut angles).is_err());
    assert!(matches!(world.read_angles(&[a], &mut angles), Err(Error::WrongLength { needed: 1, found: 2, .. })));
    assert_eq!(angles, [7.0; 2]);
    let mut hits = [None; 2];
    let rays = [Ray::new([0.0, 5.0], [0.0, 0.0]), Ray::new([0.0, 5.0], [f64::NAN, 0.0])];
    assert!(world.cast_rays(&rays, &mut hits).is_err() && hits == [None; 2]);
}

#[test]
fn each_of_many_rays_has_its_own_filter() {
    let (world, [a, b]) = row();
    let ray = Ray::new([-3.0, 0.0], [9.0, 0.0]);
    let mut hits = [world.cast_ray(ray).unwrap(); 3];
    let rays = [ray.filter(QueryFilter::new().exclude(a)), ray, Ray::new([0.0, 2.0], [9.0, 2.0])];
    world.cast_rays(&rays, &mut hits).unwrap();
    assert_eq!(hits.map(|hit| hit.map(|hit| (hit.target.body, hit.distance))), [Some((b, 4.5)), Some((a, 2.5)), None]);
}

#[test]
fn a_query_into_a_list_replaces_what_it_held_unless_it_fails() {
    let (world, [_, b]) = row();
    let (filter, mut tags) = (QueryFilter::new(), Vec::new());
    world.overlap_box_into([-9.0, -9.0], [9.0, 9.0], filter, &mut tags).unwrap();
    assert!(world.overlap_point_into([f64::NAN, 0.0], filter, &mut tags).is_err());
    assert_eq!(tags.len(), 2);
    world.overlap_point_into([2.0, 0.0], filter, &mut tags).unwrap();
    assert_eq!(tags.iter().map(|tag| tag.body).collect::<Vec<_>>(), [b]);
}

#[test]
fn shape_queries_do_not_mix_up_the_outlines_that_they_keep() {
    let (world, [_]) = row();
    for radius in (1..30).chain([29, 27, 3, 25, 28, 1]).map(|tenths| tenths as f32 * 0.1) {
        let hit = world.cast_shape(&Shape::circle(radius), Pose::new([0.0, 9.0], 0.0), [0.0, -9.0], QueryFilter::new());
        assert_near("the distance", hit.unwrap().unwrap().distance, 8.5 - f64::from(radius), 1e-3);
    }
}

#[test]
fn handles_come_back_from_their_bits_and_other_numbers_name_nothing() {
    let (mut world, [a, b]) = row();
    let joint = world.insert_joint(Joint::weld(a, b)).unwrap();
    let shape = world.insert_shape(b, Shape::circle(1.0)).unwrap();
    assert_eq!(BodyId::from_bits(b.to_bits()), Some(b));
    assert_eq!(ShapeId::from_bits(shape.to_bits()), Some(shape));
    assert_eq!(JointId::from_bits(joint.to_bits()), Some(joint));
    assert_eq!(BodyId::from_bits(0), None);
    for bits in (0..64).map(|bit| b.to_bits() ^ 1 << bit).chain([u64::MAX]) {
        let Some(forged) = BodyId::from_bits(bits) else { continue };
        assert!(world.remove(forged).is_err());
        assert!(world.overlap_point([2.0, 0.0], QueryFilter::new().exclude(forged)).unwrap().len() == 2);
    }
}

#[test]
fn shapes_are_found_by_key_and_number_and_all_is_counted() {
    let (mut world, [a, b]) = row();
    let key = world.body(b).unwrap().key();
    let [second, third] = [1.0, 2.0].map(|radius| world.insert_shape(b, Shape::circle(radius)).unwrap());
    world.insert_joint(Joint::weld(a, b)).unwrap();
    world.remove_shape(second).unwrap();
    assert_eq!([1, 2, 3].map(|number| world.find_shape(key, number)), [None, Some(third), None]);
    assert_eq!((world.shape_count(), world.joint_count()), (3, 1));
    world.remove(b).unwrap();
    assert_eq!((world.shape_count(), world.joint_count(), world.find_shape(key, 0)), (1, 0, None));
}

#[test]
fn setting_an_offset_moves_the_mass_and_setting_a_fluid_floats_a_sleeper() {
    let (mut world, [body]) = row();
    let shape = world.body(body).unwrap().shapes().next().unwrap();
    world.shape_mut(shape).unwrap().set_offset([3.0, 0.0]).unwrap();
    assert_eq!(world.body(body).unwrap().center_of_mass(), Position::new(3.0, 0.0));
    assert!(matches!(
        world.shape_mut(shape).unwrap().set_fluid(Some(Fluid::new(2.0))),
        Err(Error::NotApplicable { .. })
    ));

    let ground = world.insert(Body::fixed().shape(Shape::rectangle(20.0, 1.0).offset([0.0, -1.0]))).unwrap();
    let pool = world.insert_shape(ground, Shape::rectangle(20.0, 6.0).sensor(true)).unwrap();
    // A square of half the fluid's density floats with its centre at the surface.
    for (fluid, height) in [(None, 0.0), (Some(Fluid::new(2.0)), 3.0), (None, 0.0)] {
        world.shape_mut(pool).unwrap().set_fluid(fluid).unwrap();
        run(&mut world, 1200);
        assert_near("the height", world.body(body).unwrap().center_of_mass().y, height, 0.03);
    }
}

#[test]
fn a_world_that_is_rebuilt_under_its_automatic_keys_goes_on_alike() {
    let (mut world, [a, gone, b, c]) = row();
    world.insert_joint(Joint::weld(a, gone)).unwrap();
    world.insert_joint(Joint::revolute(a, b)).unwrap();
    world.insert_joint(Joint::distance(b, c)).unwrap();
    world.body_mut(c).unwrap().set_velocity(Vec2::Y * 5.0).unwrap();
    world.remove(gone).unwrap();

    let mut rebuilt = World::new();
    for body in [c, a, b].map(|body| world.body(body).unwrap()) {
        assert_eq!(rebuilt.insert(body.definition().key(body.key())), Err(Error::ReservedKey(body.key())));
        rebuilt.reinsert(body.key(), body.definition()).unwrap();
    }
    for joint in world.joints() {
        let mut definition = joint.definition();
        let twin = |body| rebuilt.find_body(world.body(body).unwrap().key()).unwrap();
        (definition.a, definition.b) = (twin(definition.a), twin(definition.b));
        let id = rebuilt.reinsert_joint(joint.key(), definition).unwrap();
        assert_eq!(rebuilt.find_joint(joint.key()), Some(id));
    }
    let mut rebuilt = reloaded(&rebuilt);
    for world in [&mut world, &mut rebuilt] {
        world.insert(Body::dynamic().at([0.0, 3.0]).shape(Shape::circle(0.5))).unwrap();
        run(world, 30);
    }
    assert_eq!(rebuilt.hash(), world.hash());
}

#[test]
fn a_refused_reinsertion_changes_nothing() {
    let (mut world, [body]) = row();
    let (before, key) = (world.clone(), world.body(body).unwrap().key());
    assert_eq!(world.reinsert(key, Body::fixed()), Err(Error::DuplicateKey(key)));
    assert_eq!(world.reinsert(u64::MAX, Body::fixed()), Err(Error::ReservedKey(u64::MAX)));
    assert!(world.reinsert(MAX_KEY + 100, Body::fixed().shape(Shape::circle(-1.0))).is_err());
    assert!(world.reinsert_joint(MAX_KEY + 100, Joint::weld(body, body)).is_err());
    assert_eq!(world.difference(&before), None);
}
