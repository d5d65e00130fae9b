//! Who takes part, and who owns a position.

use bevy_app::FixedUpdate;
use bevy_math::Quat;
use bevy_sweep2d::sweep2d::{Smoothing, Solver};
use bevy_sweep2d::{BadComponent, CharacterController, Force, Grabbed, Joint, PhysicsMaterial, Velocity};

use super::*;

#[test]
fn an_entity_takes_part_exactly_while_it_has_a_body() {
    let mut game = Game::space();
    let entity = game.spawn((Collider::circle(0.5), Velocity::linear(1.0, 0.0), Transform::from_xyz(0.0, 2.0, 7.0)));
    let born = game.edit(entity).get_ref::<Transform>().unwrap().last_changed();
    game.steps(10);
    assert_eq!(game.edit(entity).get_ref::<Transform>().unwrap().last_changed(), born);
    for x in [1.0, 2.0] {
        game.edit(entity).insert(RigidBody::DYNAMIC);
        game.steps(50);
        assert_eq!(game.physics().world().shapes().count(), 1);
        game.edit(entity).remove::<RigidBody>();
        game.steps(10);
        near(game.drawn(entity), [x, 2.0], 1e-5);
        assert_eq!((game.physics().world().body_count(), game.transform(entity).translation.z), (0, 7.0));
    }
}

#[test]
fn despawning_cleans_up_bodies_and_joints_even_in_frames_with_no_step() {
    let mut game = Game::space();
    let [a, b, c] = [0.0, 2.0, 4.0].map(|x| game.spawn(ball(x, 0.0)));
    let [first, second] = [(a, b), (b, c)].map(|(a, b)| game.spawn(Joint::distance(a, b)));
    game.steps(1);
    assert_eq!(game.physics().world().joints().len(), 2);
    game.edit(a).despawn();
    game.edit(second).despawn();
    (0..30).for_each(|_| game.frame(1));
    assert_eq!((game.physics().world().body_count(), game.physics().world().joints().len()), (2, 0));
    assert!(!game.edit(first).contains::<Joint>());
}

#[test]
fn poses_are_smoothed_for_drawing_and_true_in_fixed_systems() {
    for (smoothing, lag) in [(Smoothing::Interpolate, 0.02), (Smoothing::Extrapolate, 0.0)] {
        let mut game = Game::space();
        game.0.world_mut().resource_mut::<Physics>().smoothing = smoothing;
        let entity = game.spawn((ball(0.0, 0.0), Velocity::linear(3.0, 0.0)));
        game.steps(1);
        game.0.add_systems(FixedUpdate, move |transform: Single<&Transform>, physics: Res<Physics>| {
            assert_eq!(transform.translation.x, physics.body(entity).unwrap().position().x as f32);
        });
        for frame in 1..30 {
            game.frame(7);
            near(game.drawn(entity), [3.0 * (0.02 + 0.007 * frame as f32 - lag), 0.0], 1e-5);
        }
    }
}

#[test]
fn in_fixed_systems_the_global_transform_holds_the_pose_that_was_last_drawn() {
    #[derive(Resource, Default)]
    struct Seen([f32; 2]);
    let mut game = Game::space();
    game.spawn((ball(0.0, 0.0), Velocity::linear(1.0, 0.0)));
    let look = |poses: Single<(&Transform, &GlobalTransform)>, mut seen: ResMut<Seen>| {
        seen.0 = [poses.0.translation.x, poses.1.translation().x];
    };
    game.0.init_resource::<Seen>().add_systems(FixedUpdate, look);
    // This frame takes two steps, and draws a quarter of the way from the first to the second.
    game.frame(45);
    game.frame(15);
    near(game.0.world().resource::<Seen>().0.into(), [0.04, 0.025], 1e-6);
}

#[test]
fn a_write_by_the_game_is_a_teleport_that_does_not_smear() {
    let mut game = Game::space();
    let entity = game.spawn((ball(0.0, 0.0), Velocity::linear(1.0, 1.0)));
    game.steps(50);
    game.transform(entity).translation.x = 100.0;
    game.frame(5);
    near(game.drawn(entity), [100.0, 0.985], 1e-4);
    game.frame(20);
    near(game.drawn(entity), [100.005, 1.005], 1e-4);
    near(game.position(entity), [100.02, 1.02], 1e-4);
}

#[test]
fn turning_a_body_at_every_frame_does_not_hold_it_back() {
    let mut game = Game::space();
    let entity = game.spawn((ball(0.0, 0.0), Velocity::linear(1.0, 0.0)));
    for frame in 0..200 {
        game.transform(entity).rotation = Quat::from_rotation_z(0.05 * frame as f32);
        game.frame(5);
    }
    near(game.position(entity), [1.0, 0.0], 1e-5);
    assert!((game.physics().body(entity).unwrap().angle() - 0.05 * 199.0).abs() < 1e-4);
}

#[test]
fn a_sleeper_is_left_at_its_true_pose_and_is_not_written_again() {
    let mut game = Game::earth();
    let entity = game.spawn(ball(0.0, 1.0));
    (0..200).for_each(|_| game.frame(13));
    assert!(game.physics().body(entity).unwrap().is_asleep());
    assert_eq!((game.drawn(entity), *game.get::<Velocity>(entity)), (game.position(entity), Velocity::default()));
    let written = game.edit(entity).get_ref::<Transform>().unwrap().last_changed();
    game.steps(10);
    assert_eq!(game.edit(entity).get_ref::<Transform>().unwrap().last_changed(), written);
    game.edit(entity).insert(Velocity::linear(0.0, 5.0));
    game.steps(10);
    near(game.get::<Velocity>(entity).linear, [0.0, 3.0], 0.01);
}

#[test]
fn results_depend_on_neither_storage_order_nor_frame_rate() {
    #[derive(Component)]
    struct Marker;
    let hash = |keyed: bool, shuffled: bool, frame: u64| {
        let mut game = Game::earth();
        let mut order: Vec<u16> = (0..20).collect();
        if keyed && shuffled {
            order.reverse();
        }
        for index in order {
            let body = if keyed { RigidBody::DYNAMIC.key(index.into()) } else { RigidBody::DYNAMIC };
            let place = at(f32::from(index % 3) * 0.7, 0.6 + f32::from(index) * 1.01);
            let entity =
                game.spawn((body, Collider::rectangle(1.0, 1.0), place, Force { linear: Vec2::X, torque: 0.1 }));
            if shuffled && index % 3 == 1 {
                game.edit(entity).insert(Marker);
            }
        }
        (0..2000 / frame).for_each(|_| game.frame(frame));
        assert_eq!(game.physics().world().step_count(), 100);
        game.physics().world().hash()
    };
    for keyed in [false, true] {
        assert_eq!([hash(keyed, true, 8), hash(keyed, true, 100)], [hash(keyed, false, 20); 2]);
    }
}

#[test]
fn lengths_are_pixels_and_densities_are_by_the_square_metre() {
    let mut game = Game::with(PhysicsPlugin::pixels_per_metre(50.0).unwrap());
    let material = PhysicsMaterial::default().density(3.0);
    let entity = game.spawn((RigidBody::DYNAMIC, Collider::rectangle(100.0, 50.0), material));
    game.steps(50);
    near(game.get::<Velocity>(entity).linear, [0.0, -500.0], 0.01);
    assert!((game.physics().body(entity).unwrap().mass() - 6.0).abs() < 1e-4);
    assert!(PhysicsPlugin::pixels_per_metre(0.0).is_err());
}

#[test]
fn each_bad_value_is_reported_once_with_its_entity() {
    let mut game = Game::space();
    game.listen::<BadComponent>();
    let (good, gone) = (game.spawn(ball(0.0, 0.0)), game.spawn(()));
    game.edit(gone).despawn();
    let wanted = [
        (game.spawn(RigidBody::DYNAMIC.mass(-1.0)), "RigidBody"),
        (game.spawn(ball(f32::NAN, 0.0)), "Transform"),
        (game.spawn((RigidBody::DYNAMIC, Transform::from_rotation(Quat::from_rotation_y(1.0)))), "Transform"),
        (game.spawn((RigidBody::DYNAMIC, Collider::circle(-1.0))), "Collider"),
        (game.spawn((ball(3.0, 0.0), PhysicsMaterial::default().friction(f32::NAN))), "Collider"),
        (game.spawn((RigidBody::DYNAMIC, Velocity::linear(f32::INFINITY, 0.0))), "Velocity"),
        (game.spawn((RigidBody::DYNAMIC, Force { linear: Vec2::NAN, torque: 0.0 })), "Force"),
        (game.spawn((RigidBody::STATIC, Grabbed::at(Vec2::ZERO))), "Grabbed"),
        (game.spawn((RigidBody::DYNAMIC, CharacterController::default())), "CharacterController"),
        (game.spawn(Joint::weld(good, good)), "Joint"),
        (game.spawn(Joint::weld(good, gone)), "Joint"),
    ];
    game.steps(5);
    let heard: Vec<_> = game.heard::<BadComponent>().iter().map(|bad| (bad.entity, bad.component)).collect();
    assert!(heard.len() == wanted.len() && wanted.iter().all(|bad| heard.contains(bad)), "{heard:?}");

    game.transform(wanted[1].0).translation.x = 9.0;
    game.transform(good).translation.y = f32::NAN;
    game.steps(2);
    assert_eq!((game.position(wanted[1].0), game.drawn(good)), (Vec2::new(9.0, 0.0), Vec2::ZERO));
    assert_eq!(game.heard::<BadComponent>().last().unwrap().entity, good);
}

#[test]
fn a_body_has_the_solver_that_its_component_names() {
    let mut game = Game::earth();
    let entity = game.spawn((RigidBody::DYNAMIC.solver(Solver::Exact), Collider::circle(0.5), at(0.0, 0.5)));
    game.steps(2);
    assert_eq!(game.physics().world().stats().exact_bodies, 1);
    game.edit(entity).insert(RigidBody::DYNAMIC);
    game.steps(2);
    assert_eq!(game.physics().world().stats().exact_bodies, 0);
}
