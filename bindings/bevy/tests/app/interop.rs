//! Bevy's vectors in the engine's calls, serde, buffered queries and what characters touch.

use bevy_ecs::system::RunSystemOnce;
use bevy_sweep2d::sweep2d::{Character, Fluid, Motor, QueryFilter, Ray, Shape};
use bevy_sweep2d::*;

use super::*;

#[test]
fn the_engine_takes_and_gives_the_vectors_of_bevy_one_by_one_and_in_bulk() {
    let mut game = Game::space();
    let balls = [0.0, 5.0].map(|x| game.spawn(ball(x, 0.0)));
    game.steps(1);
    let ids = balls.map(|ball| game.physics().body(ball).unwrap().id());
    let mut physics = game.0.world_mut().resource_mut::<Physics>();
    physics.world_mut().set_velocities(&ids, &[Vec2::Y, Vec2::NEG_Y]).unwrap();
    game.steps(50);
    let mut positions = [Vec2::ZERO; 2];
    game.physics().world().read_positions(&ids, &mut positions).unwrap();
    near(positions[1], [5.0, -1.0], 1e-4);
    near(game.physics().body(balls[0]).unwrap().position().into(), [0.0, 1.0], 1e-4);
    near(game.get::<Velocity>(balls[1]).linear, [0.0, -1.0], 1e-6);
}

#[test]
fn a_new_offset_or_fluid_keeps_the_handle_of_the_shape() {
    let mut game = Game::space();
    let pond = game.spawn((RigidBody::STATIC, Collider::circle(1.0)));
    game.steps(1);
    let shapes = game.physics().shapes(pond).to_vec();
    game.edit(pond).insert(Collider::from(Shape::circle(1.0).offset(Vec2::X).fluid(Fluid::new(2.0))));
    game.steps(1);
    assert_eq!(game.physics().shapes(pond), shapes);
    let shape = game.physics().world().shape(shapes[0]).unwrap().definition();
    assert_eq!((shape.offset.into(), shape.fluid), (Vec2::X, Some(Fluid::new(2.0))));
}

#[test]
fn one_buffer_serves_every_query_in_turn() {
    let mut game = Game::space();
    let [left, right] = [0.0, 5.0].map(|x| game.spawn(ball(x, 0.0)));
    let zones = [-0.1, 0.1].map(|y| Shape::circle(1.0).offset([5.0, y]));
    let sensor = game.spawn((RigidBody::STATIC, Collider(zones.into()), Sensor));
    game.steps(1);
    let ask = move |query: PhysicsQuery, mut buffer: Local<QueryBuffer>| {
        let (far, all) = (Vec2::new(9.0, 0.0), QueryFilter::new());
        for rays in [&[Ray::new(far, -far), Ray::new(far, 2.0 * far), Ray::new(-far, far)][..], &[Ray::new(far, -far)]]
        {
            let hits = query.cast_rays(rays, &mut buffer).unwrap().iter().map(|hit| hit.map(|hit| hit.entity));
            assert_eq!(hits.collect::<Vec<_>>(), [Some(right), None, Some(left)][..rays.len()]);
            let hits = query.cast_ray_all_into(far, -far, all, &mut buffer).unwrap();
            assert_eq!(hits.iter().map(|hit| hit.entity).collect::<Vec<_>>(), [right, left]);
            assert_eq!(query.overlap_point_into(Vec2::ZERO, all, &mut buffer).unwrap(), [left]);
            assert_eq!(query.overlap_shape_into(&Shape::circle(4.0), far, all, &mut buffer).unwrap(), [right]);
            assert_eq!(query.sensor_overlaps_into(sensor, &mut buffer), [right]);
        }
    };
    game.0.world_mut().run_system_once(ask).unwrap();
}

#[test]
fn a_character_lists_what_it_touches_and_starts_one_collision_with_a_floor_of_many_shapes() {
    let mut game = Game::with(PhysicsPlugin::default());
    game.listen::<CollisionStarted>();
    game.listen::<CollisionEnded>();
    let tiles = (0..5).map(|x| Shape::rectangle(1.0, 1.0).offset([x as f32, -0.5]));
    let floor = game.spawn((RigidBody::STATIC, Collider(tiles.collect())));
    let wall = game.spawn((RigidBody::STATIC, Collider::rectangle(1.0, 10.0), at(4.5, 0.0)));
    let mut controller = CharacterController::new(Character::new(Vec2::Y).events(true));
    controller.desired_velocity = Vec2::new(2.0, -3.0);
    let hero = game.spawn((RigidBody::KINEMATIC, Collider::capsule(0.5, 1.0), at(0.0, 1.5), controller));
    game.edit(hero).insert(Touched::default());
    game.steps(150);
    assert_eq!(game.get::<Touched>(hero).hits().iter().map(|hit| hit.entity).collect::<Vec<_>>(), [floor, wall]);
    let started: Vec<_> = game.heard::<CollisionStarted>().iter().map(|event| [event.entity, event.other]).collect();
    assert_eq!(started, [[floor, hero], [wall, hero]]);
    assert!(game.heard::<CollisionEnded>().is_empty());
}

#[test]
fn components_that_have_been_through_serde_make_the_same_world() {
    type Parts = (RigidBody, Collider, PhysicsMaterial, CollisionFilter, Velocity, Force, CollisionEvents);
    let parts: Parts = (
        RigidBody::DYNAMIC.key(7).linear_damping(0.5),
        Collider::polygon([Vec2::ZERO, Vec2::X, Vec2::Y]),
        PhysicsMaterial::default().density(3.0),
        CollisionFilter::default(),
        Velocity::linear(1.0, 2.0),
        Force { linear: Vec2::X, torque: 0.25 },
        CollisionEvents,
    );
    let hash = |saved: bool| {
        let mut game = Game::space();
        let [post, body] = [game.spawn(RigidBody::STATIC), game.spawn(at(0.0, 2.0))];
        let mut all = (parts.clone(), Joint::distance(post, body).motor(Motor::new(1.0, 2.0)));
        if saved {
            all = serde_json::from_str(&serde_json::to_string(&all).unwrap()).unwrap();
        }
        game.edit(body).insert(all);
        game.steps(20);
        assert!(game.physics().joint(body).is_some());
        game.physics().world().hash()
    };
    assert_eq!(hash(true), hash(false));
}
