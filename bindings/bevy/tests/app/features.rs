//! Materials, events, joints, queries, characters and dragging.

use bevy_ecs::system::RunSystemOnce;
use bevy_sweep2d::sweep2d::{Filter, Motor, QueryFilter, Shape};
use bevy_sweep2d::*;

use super::*;

#[test]
fn collisions_name_entities_once_as_messages_and_to_observers() {
    #[derive(Component)]
    struct Struck(Entity);
    for frame in [4, 100] {
        let mut game = Game::with(PhysicsPlugin::default());
        game.listen::<CollisionStarted>();
        game.listen::<CollisionEnded>();
        game.listen::<Impact>();
        let tiles = [-1.0, 1.0].map(|x| Shape::rectangle(2.0, 1.0).offset([x, -0.5]));
        let floor = game.spawn((RigidBody::STATIC, Collider(tiles.into())));
        let body = game.spawn((RigidBody::DYNAMIC, at(0.0, 1.5)));
        let foot = game.spawn((Collider::rectangle(1.0, 1.0), CollisionEvents, ChildOf(body)));
        game.edit(foot).observe(|event: On<CollisionStarted>, mut commands: Commands| {
            commands.entity(event.entity).insert(Struck(event.other));
        });
        (0..1000 / frame).for_each(|_| game.frame(frame));
        assert_eq!(game.get::<Struck>(foot).0, floor);
        game.edit(body).despawn();
        game.steps(3);
        let ([start], [end]) = (game.heard::<CollisionStarted>(), game.heard::<CollisionEnded>()) else {
            panic!("one start and one end");
        };
        assert_eq!((start.entity, start.other, start.other_body), (floor, foot, body));
        assert_eq!((end.entity, end.other, end.other_body), (floor, foot, body));
        assert!((game.heard::<Impact>()[0].speed - 20f32.sqrt()).abs() < 0.3);
    }
}

#[test]
fn a_sensor_reports_what_passes_through_it() {
    let mut game = Game::space();
    game.listen::<SensorEntered>();
    game.listen::<SensorExited>();
    let sensor = game.spawn((RigidBody::STATIC, Collider::circle(1.0), Sensor));
    let visitor = game.spawn((ball(-3.0, 0.0), Velocity::linear(6.0, 0.0)));
    game.steps(25);
    let inside = game.0.world_mut().run_system_once(move |query: PhysicsQuery| query.sensor_overlaps(sensor));
    assert_eq!(inside.unwrap(), [visitor]);
    game.steps(25);
    let ([entry], [exit]) = (game.heard::<SensorEntered>(), game.heard::<SensorExited>()) else {
        panic!("one entry and one exit");
    };
    assert_eq!([(entry.entity, entry.other), (exit.entity, exit.other)], [(sensor, visitor); 2]);
    near(game.position(visitor), [3.0, 0.0], 1e-4);
}

#[test]
fn materials_filters_and_kinds_can_change_at_run_time() {
    let mut game = Game::space();
    game.spawn((RigidBody::STATIC, Collider::rectangle(1.0, 9.0)));
    let [bouncy, ghost, pinned] = [-2.0, 0.0, 2.0].map(|y| game.spawn((ball(-3.0, y), Velocity::linear(4.0, 0.0))));
    game.steps(1);
    game.edit(bouncy).insert(PhysicsMaterial::default().restitution(0.5));
    game.edit(ghost).insert(CollisionFilter(Filter::default().mask(0)));
    game.edit(pinned).insert(RigidBody::STATIC);
    game.steps(50);
    for (entity, speed) in [(bouncy, -2.0), (ghost, 4.0), (pinned, 0.0)] {
        near(game.get::<Velocity>(entity).linear, [speed, 0.0], 0.01);
    }
}

#[test]
fn a_joint_holds_waits_for_its_bodies_changes_and_breaks() {
    let mut game = Game::with(PhysicsPlugin::default());
    game.listen::<JointBroken>();
    let (axle, wheel) = (game.spawn(at(0.0, 5.0)), game.spawn(ball(0.0, 5.0)));
    game.edit(wheel).remove::<RigidBody>().insert(Joint::revolute(axle, wheel));
    game.steps(2);
    game.edit(axle).insert(RigidBody::STATIC);
    game.edit(wheel).insert(RigidBody::DYNAMIC);
    game.steps(50);
    game.edit(wheel).get_mut::<Joint>().unwrap().motor = Some(Motor::new(2.0, 100.0));
    game.steps(10);
    near(game.position(wheel), [0.0, 5.0], 0.01);
    assert!((game.get::<Velocity>(wheel).angular - 2.0).abs() < 1e-3);
    game.edit(wheel).get_mut::<Joint>().unwrap().break_force = Some(1.0);
    game.steps(30);
    assert_eq!(game.heard::<JointBroken>().iter().map(|joint| joint.entity).collect::<Vec<_>>(), [wheel]);
    assert!(!game.edit(wheel).contains::<Joint>() && game.position(wheel).y < 4.0);
}

#[test]
fn queries_name_entities() {
    let mut game = Game::space();
    let [own, target] = [0.0, 5.0].map(|x| game.spawn(ball(x, 0.0)));
    game.steps(1);
    let ask = move |query: PhysicsQuery| {
        let (far, others, all) = (Vec2::new(9.0, 0.0), query.excluding(own), QueryFilter::new());
        let hits = [
            (query.cast_ray(Vec2::ZERO, far, others), 4.5),
            (query.cast_shape(&Shape::circle(1.0), Vec2::ZERO, far, others), 3.5),
            (query.closest_point(far, 10.0, all), 3.5),
        ];
        for (hit, distance) in hits.map(|(hit, distance)| (hit.unwrap().unwrap(), distance)) {
            assert!(hit.entity == target && (hit.distance - distance).abs() < 0.01, "{hit:?}");
        }
        assert_eq!(query.cast_ray_all(-far, far, all).unwrap().len(), 2);
        assert_eq!(query.overlap_point(Vec2::ZERO, all).unwrap(), [own]);
        assert_eq!(query.overlap_shape(&Shape::circle(4.0), far, all).unwrap(), [target]);
        assert!(query.cast_ray(Vec2::NAN, far, all).is_err());
    };
    game.0.world_mut().run_system_once(ask).unwrap();
}

#[test]
fn a_character_walks_on_the_ground_and_stops_at_a_wall() {
    let mut game = Game::earth();
    game.spawn((RigidBody::STATIC, Collider::rectangle(1.0, 10.0), at(4.5, 0.0)));
    let mut controller = CharacterController::default();
    controller.desired_velocity = Vec2::new(2.0, -3.0);
    let hero = game.spawn((RigidBody::KINEMATIC, Collider::capsule(0.5, 1.0), at(0.0, 1.5), controller));
    game.steps(50);
    near(game.get::<Velocity>(hero).linear, [2.0, 0.0], 0.05);
    game.steps(100);
    near(game.drawn(hero), [3.5, 1.0], 0.03);
    near(game.get::<Velocity>(hero).linear, [0.0, 0.0], 1e-3);
    assert!(game.get::<CharacterController>(hero).ground().is_some());
}

#[test]
fn a_grab_drags_until_it_is_removed_or_cancelled() {
    let mut game = Game::earth();
    let [dropped, cancelled] = [0.0, 5.0].map(|x| game.spawn((ball(x, 0.5), Grabbed::at(Vec2::new(x, 0.5)))));
    for entity in [dropped, cancelled] {
        game.edit(entity).get_mut::<Grabbed>().unwrap().target.y = 4.0;
    }
    game.steps(50);
    near(game.drawn(dropped), [0.0, 4.0], 0.01);
    game.edit(dropped).remove::<Grabbed>();
    let body = game.physics().body(cancelled).unwrap().id();
    assert!(game.0.world_mut().resource_mut::<Physics>().world_mut().release(body));
    game.steps(100);
    near(game.drawn(dropped), [0.0, 0.5], 0.01);
    assert!(!game.edit(cancelled).contains::<Grabbed>());
}
