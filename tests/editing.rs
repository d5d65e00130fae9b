//! Shapes and bodies are changed in place, and read back as the definitions that would make them again.

use sweep2d::{Body, BodyId, Joint, Motor, Shape, ShapeId, Vec2, World};

use crate::support::{assert_near, reloaded, run};

type Edit = fn(&mut sweep2d::ShapeMut) -> sweep2d::Result<()>;

/// A unit box asleep on a unit plinth that stands on the ground. Returns the box and the plinth's shape.
fn plinth() -> (World, BodyId, ShapeId) {
    let mut world = World::new();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(50.0, 1.0))).unwrap();
    let plinth = world.insert(Body::fixed().at([0.0, 0.5])).unwrap();
    let shape = world.insert_shape(plinth, Shape::rectangle(1.0, 1.0)).unwrap();
    let body = world.insert(Body::dynamic().at([0.0, 1.5]).shape(Shape::rectangle(1.0, 1.0))).unwrap();
    run(&mut world, 60);
    assert!(world.body(body).unwrap().is_asleep());
    (world, body, shape)
}

#[test]
fn a_sleeper_follows_the_shape_under_it() {
    let edits: [(f64, Edit); 4] = [
        (0.5, |shape| shape.set_enabled(false)),
        (1.25, |shape| shape.scale(0.5)),
        (1.7, |shape| shape.scale(1.4)),
        (1.1, |shape| shape.replace(Shape::rectangle(2.0, 0.2))),
    ];
    for (height, edit) in edits {
        let (mut world, body, shape) = plinth();
        edit(&mut world.shape_mut(shape).unwrap()).unwrap();
        run(&mut world, 90);
        assert_near("its height", world.body(body).unwrap().position().y, height, 0.01);
    }
}

#[test]
fn setting_what_is_already_set_wakes_nothing() {
    let (mut world, id, shape) = plinth();
    world.shape_mut(shape).unwrap().replace(Shape::rectangle(1.0, 1.0).user_data(5)).unwrap();
    world.set_settings(world.settings()).unwrap();
    let mut body = world.body_mut(id).unwrap();
    body.set_pose(body.get().pose()).and(body.set_velocity([0.0, 0.0])).and(body.apply_force([0.0, 0.0])).unwrap();
    body.set_enabled(true).and(body.set_gravity_scale(1.0)).and(body.set_user_data(1)).unwrap();
    world.step();
    assert_eq!(world.stats().awake_bodies, 0);
}

#[test]
fn mass_follows_a_shape_that_is_scaled_mirrored_or_switched_off() {
    let mut world = World::new();
    let body = world.insert(Body::dynamic().shape(Shape::rectangle(1.0, 1.0))).unwrap();
    let arm = world.insert_shape(body, Shape::rectangle(1.0, 1.0).offset([2.0, 0.0])).unwrap();
    let edits: [(f64, f64, Edit); 4] = [
        (2.0, -1.0, |shape| shape.mirror()),
        (5.0, -3.2, |shape| shape.scale(2.0)),
        (1.0, 0.0, |shape| shape.set_enabled(false)),
        (5.0, -3.2, |shape| shape.set_enabled(true)),
    ];
    for (mass, center, edit) in edits {
        edit(&mut world.shape_mut(arm).unwrap()).unwrap();
        assert_near("the mass", world.body(body).unwrap().mass(), mass, 1e-5);
        assert_near("the centre", world.body(body).unwrap().center_of_mass().x, center, 1e-5);
    }
}

#[test]
fn a_frozen_body_stays_solid_and_keeps_its_velocity_for_later() {
    let mut world = World::new();
    let slab = Body::dynamic().velocity([3.0, 0.0]).gravity_scale(0.0).shape(Shape::rectangle(4.0, 1.0));
    let slab = world.insert(slab).unwrap();
    let rider = world.insert(Body::dynamic().at([0.0, 2.0]).shape(Shape::rectangle(1.0, 1.0))).unwrap();
    world.body_mut(slab).unwrap().set_frozen(true).unwrap();
    run(&mut world, 90);
    assert_near("the rider's height", world.body(rider).unwrap().position().y, 1.0, 0.01);
    assert_near("the rider's drift", world.body(rider).unwrap().position().x, 0.0, 0.01);
    world.remove(rider).and(world.body_mut(slab).unwrap().set_frozen(false)).unwrap();
    assert_eq!(world.body(slab).unwrap().velocity(), Vec2::new(3.0, 0.0));
    run(&mut world, 60);
    assert_near("the slab's travel", world.body(slab).unwrap().position().x, 3.0, 1e-4);
}

#[test]
fn a_world_made_from_definitions_that_were_read_back_runs_the_same() {
    let mut world = World::new();
    let ground = Body::fixed().key(1).shape(Shape::segment([-9.0, 0.0], [9.0, 0.0]).friction(0.9));
    let hull = Shape::rounded_polygon([[-1.0, 0.0], [1.0, 0.0], [0.0, 0.5]], 0.05).offset([0.1, 0.0]).angle(0.2);
    let cart = Body::dynamic().key(2).at([0.1, 2.0]).angle(7.0).linear_damping(0.1).mass(3.0).shape(hull);
    let wheel = Body::dynamic().key(3).at([0.1, 1.0]).spin(2.0).shape(Shape::circle(0.4).restitution(0.3).user_data(8));
    let definitions = [ground, cart, wheel];
    let [_, cart, wheel] = definitions.clone().map(|body| world.insert(body).unwrap());
    world
        .insert_joint(Joint::revolute(cart, wheel).anchors([0.0, 0.0], [0.0, 1.0]).motor(Motor::new(1.0, 5.0)))
        .unwrap();
    assert_eq!(Vec::from_iter(world.bodies().map(|body| body.definition())), definitions);

    let mut copy = World::with_settings(world.settings()).unwrap();
    world.bodies().for_each(|body| _ = copy.insert(body.definition()).unwrap());
    for joint in world.joints() {
        let mut definition = joint.definition();
        [definition.a, definition.b] = joint.bodies().map(|id| copy.find_body(world.body(id).unwrap().key()).unwrap());
        copy.insert_joint(definition).unwrap();
    }
    run(&mut world, 60);
    run(&mut copy, 60);
    assert_eq!(copy.hash(), world.hash());
}

#[test]
fn the_three_ways_to_set_a_motor_s_speed_give_one_result() {
    let ways: [fn(&mut sweep2d::JointMut, f32) -> sweep2d::Result<()>; 3] = [
        |joint, speed| joint.set_motor_speed(speed),
        |joint, speed| joint.set_motor(Some(Motor::new(speed, 100.0))),
        |joint, speed| joint.replace(joint.get().definition().motor(Motor::new(speed, 100.0))),
    ];
    let hashes = ways.map(|set_speed| {
        let mut world = World::new();
        let post = world.insert(Body::fixed()).unwrap();
        let wheel = world.insert(Body::dynamic().shape(Shape::circle(0.5))).unwrap();
        let axle = world.insert_joint(Joint::revolute(post, wheel).motor(Motor::new(0.0, 100.0))).unwrap();
        run(&mut world, 60);
        assert!(world.body(wheel).unwrap().is_asleep());
        for speed in [2.0, 2.5, -1.0] {
            set_speed(&mut world.joint_mut(axle).unwrap(), speed).unwrap();
            assert_eq!(reloaded(&world).hash(), world.hash());
            world.step();
            assert_near("its spin", world.body(wheel).unwrap().spin(), speed.into(), 1e-4);
        }
        world.hash()
    });
    assert_eq!(hashes, [hashes[0]; 3]);
}

#[test]
fn a_new_friction_acts_at_once_on_a_contact_that_goes_on() {
    for edit_the_floor in [false, true] {
        let mut world = World::new();
        let [floor, block] = [Body::fixed().at([0.0, -0.5]), Body::dynamic().at([0.0, 0.1]).velocity([4.0, 0.0])]
            .map(|body| world.insert(body).unwrap());
        let friction = |is_edited: bool| if is_edited { 0.0 } else { 0.5 };
        let floor_shape = Shape::rectangle(50.0, 1.0).friction(friction(edit_the_floor));
        let block_shape = Shape::rectangle(1.0, 0.2).friction(friction(!edit_the_floor)).events(true);
        let shapes =
            [(block, block_shape), (floor, floor_shape)].map(|(body, shape)| world.insert_shape(body, shape).unwrap());
        run(&mut world, 30);
        world.shape_mut(shapes[usize::from(edit_the_floor)]).unwrap().set_friction(0.5).unwrap();
        let mut restored = reloaded(&world);
        for step in 1..=20 {
            world.step();
            restored.step();
            // Friction of 0.5 slows it by 5 m/s in each second.
            assert_near("its speed", world.body(block).unwrap().velocity().x, 4.0 - 5.0 * f64::from(step) / 60.0, 0.01);
            assert!(world.events().contact_begins().is_empty() && world.events().contact_ends().is_empty());
        }
        assert_eq!(restored.hash(), world.hash());
    }
}
