//! Bevy's `Disabled` on bodies, colliders, joints and the entities between them.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::system::RunSystemOnce;
use bevy_sweep2d::sweep2d::QueryFilter;
use bevy_sweep2d::*;

use super::*;

impl Game {
    fn disable(&mut self, entity: Entity) {
        self.edit(entity).insert(Disabled);
    }

    fn enable(&mut self, entity: Entity) {
        self.edit(entity).remove::<Disabled>();
    }

    fn local(&self, entity: Entity) -> Vec2 {
        self.get::<Transform>(entity).translation.truncate()
    }

    fn mass(&self, entity: Entity) -> f32 {
        self.physics().body(entity).unwrap().mass()
    }

    fn colliders_at(&mut self, x: f32, y: f32) -> Vec<Entity> {
        let ask = move |query: PhysicsQuery| query.overlap_point(Vec2::new(x, y), QueryFilter::new()).unwrap();
        self.0.world_mut().run_system_once(ask).unwrap()
    }

    /// The numbers of bodies, shapes and joints in the engine's world.
    fn counts(&self) -> [usize; 3] {
        let world = self.physics().world();
        [world.body_count(), world.shapes().count(), world.joints().len()]
    }
}

fn square(x: f32, y: f32) -> impl Bundle {
    (Collider::rectangle(1.0, 1.0), at(x, y))
}

#[test]
fn a_disabled_wall_stops_nothing_until_it_is_enabled() {
    let mut game = Game::space();
    let wall = game.spawn((RigidBody::STATIC, square(0.0, 0.0)));
    let ball = game.spawn((ball(-3.0, 0.0), Velocity::linear(6.0, 0.0)));
    game.steps(1);
    game.disable(wall);
    game.steps(49);
    near(game.position(ball), [3.0, 0.0], 1e-4);
    assert_eq!(game.colliders_at(0.0, 0.0), []);
    game.enable(wall);
    game.edit(ball).insert(Velocity::linear(-6.0, 0.0));
    game.steps(50);
    near(game.position(ball), [1.0, 0.0], 0.01);
    assert_eq!(game.colliders_at(0.0, 0.0), [wall]);
}

#[test]
fn a_disabled_body_waits_at_its_true_pose_and_then_goes_on_as_it_would_have() {
    let fall = |pause: u32| {
        let mut game = Game::with(PhysicsPlugin::default());
        let velocity = Velocity { linear: Vec2::X, angular: 2.0 };
        let body = game.spawn((RigidBody::DYNAMIC, velocity, Force { linear: Vec2::X, torque: 0.0 }));
        game.spawn((square(1.0, 0.0), ChildOf(body)));
        game.steps(10);
        game.frame(7);
        if pause > 0 {
            let left_at = game.position(body);
            game.edit(body).insert_recursive::<Children>(Disabled);
            game.steps(pause);
            assert_eq!([game.position(body), game.local(body)], [left_at; 2]);
            game.edit(body).remove_recursive::<Children, Disabled>();
        }
        game.steps(10);
        (game.position(body), game.drawn(body), *game.get::<Velocity>(body))
    };
    let (paused, unbroken) = (fall(30), fall(0));
    near(paused.0, unbroken.0.into(), 1e-5);
    near(paused.1, unbroken.1.into(), 1e-5);
    assert_eq!(paused.2, unbroken.2);
}

#[test]
fn an_entity_that_is_spawned_disabled_gets_its_body_shapes_and_joints_when_it_is_enabled() {
    let mut game = Game::space();
    game.listen::<BadComponent>();
    let body = game.spawn((ball(0.0, 0.0), Velocity::linear(0.0, 1.0), Disabled));
    game.spawn((square(2.0, 0.0), ChildOf(body)));
    let partner = game.spawn((ball(5.0, 0.0), Velocity::linear(0.0, 1.0)));
    game.spawn(Joint::distance(body, partner));
    game.steps(50);
    assert_eq!(game.counts(), [1, 1, 0]);
    game.enable(body);
    game.steps(50);
    assert_eq!(game.counts(), [2, 3, 1]);
    near(game.position(body), [0.0, 1.0], 1e-4);
    assert_eq!(game.heard::<BadComponent>(), []);
}

#[test]
fn a_disabled_template_leaves_its_key_to_its_copy() {
    let mut game = Game::space();
    let template = game.spawn((RigidBody::DYNAMIC.key(7), square(3.0, 0.0), Disabled));
    game.steps(1);
    let copy = game.edit(template).clone_and_spawn();
    game.enable(copy);
    game.steps(1);
    assert_eq!((game.physics().body(copy).unwrap().key(), game.counts()), (7, [1, 1, 0]));
}

#[test]
fn what_is_changed_while_disabled_holds_once_enabled() {
    let mut game = Game::with(PhysicsPlugin::default());
    let body = game.spawn(ball(0.0, 0.0));
    game.steps(5);
    game.disable(body);
    game.steps(2);
    game.edit(body).insert((RigidBody::DYNAMIC.gravity_scale(0.0), Collider::rectangle(2.0, 3.0)));
    game.steps(2);
    *game.transform(body) = at(10.0, 20.0);
    *game.edit(body).get_mut::<Velocity>().unwrap() = Velocity::linear(1.0, 0.0);
    game.steps(2);
    assert_eq!(game.colliders_at(10.0, 20.0), []);
    game.enable(body);
    game.steps(50);
    near(game.position(body), [11.0, 20.0], 1e-4);
    assert_eq!(game.mass(body), 6.0);
}

#[test]
fn what_is_despawned_or_removed_while_disabled_leaves_nothing_behind() {
    let mut game = Game::space();
    game.listen::<BadComponent>();
    let [despawned, stripped, kept] = [0.0, 2.0, 4.0].map(|x| game.spawn(ball(x, 0.0)));
    let child = game.spawn((square(0.0, 2.0), ChildOf(kept)));
    let [orphan, joint] = [despawned, stripped].map(|end| game.spawn(Joint::distance(end, kept)));
    game.steps(1);
    for entity in [despawned, stripped, child, orphan, joint] {
        game.disable(entity);
    }
    game.steps(1);
    for entity in [despawned, child, joint] {
        game.edit(entity).despawn();
    }
    game.edit(stripped).remove::<RigidBody>();
    game.steps(1);
    assert_eq!(game.counts(), [1, 1, 0]);

    game.enable(orphan);
    game.edit(stripped).insert(RigidBody::DYNAMIC);
    game.steps(1);
    assert!(game.counts() == [1, 1, 0] && !game.edit(orphan).contains::<Joint>());
    game.enable(stripped);
    game.steps(1);
    assert_eq!(game.colliders_at(2.0, 0.0), [stripped]);
    assert_eq!(game.heard::<BadComponent>(), []);
}

#[test]
fn a_disabled_child_collider_has_no_mass_and_is_not_found() {
    let mut game = Game::space();
    let body = game.spawn((RigidBody::DYNAMIC, square(0.0, 0.0)));
    let child = game.spawn((square(2.0, 0.0), ChildOf(body), Disabled));
    for x in [2.0, 4.0] {
        game.steps(1);
        game.transform(child).translation.x = x;
        game.steps(1);
        assert_eq!((game.mass(body), game.colliders_at(x, 0.0)), (1.0, vec![]));
        game.enable(child);
        game.steps(1);
        assert_eq!((game.mass(body), game.colliders_at(x, 0.0)), (2.0, vec![child]));
        game.disable(child);
    }
    game.edit(child).insert(Collider::circle(-1.0));
    game.steps(1);
    assert_eq!(game.colliders_at(4.0, 0.0), [], "a refused change does not keep it in play");
}

#[test]
fn a_disabled_entity_keeps_its_place_in_the_hierarchy() {
    let mut game = Game::space();
    let outer = game.spawn((RigidBody::STATIC, at(10.0, 0.0)));
    let link = game.spawn((at(0.0, 5.0), ChildOf(outer), Disabled));
    let collider = game.spawn((square(2.0, 0.0), ChildOf(link)));
    let inner = game.spawn((RigidBody::STATIC, at(4.0, 0.0), ChildOf(link)));
    let inner_collider = game.spawn((square(2.0, 0.0), ChildOf(inner)));
    game.steps(1);
    assert_eq!([game.colliders_at(12.0, 5.0), game.colliders_at(16.0, 5.0)], [[collider], [inner_collider]]);
    game.disable(inner);
    game.steps(1);
    game.transform(link).translation.y = 8.0;
    game.steps(1);
    assert_eq!(game.colliders_at(12.0, 8.0), [collider]);
    assert_eq!(game.colliders_at(16.0, 8.0), [], "a disabled body's collider does not pass to the body above");
    game.enable(inner);
    game.steps(1);
    assert_eq!(game.colliders_at(16.0, 8.0), [inner_collider]);
}

#[test]
fn a_disabled_body_rides_with_its_parent_and_returns_where_it_was_carried() {
    let mut game = Game::space();
    let carrier = game.spawn((ball(0.0, 0.0), Velocity::linear(1.0, 0.0)));
    let item = game.spawn(ball(9.0, 9.0));
    game.steps(1);
    game.edit(item).insert((Disabled, ChildOf(carrier), at(0.0, 2.0)));
    game.steps(49);
    assert_eq!(game.local(item), Vec2::new(0.0, 2.0));
    game.enable(item);
    game.steps(50);
    near(game.position(item), [1.0, 2.0], 1e-4);
}

#[test]
fn a_disabled_joint_lets_go_and_returns_with_its_length_and_its_changes() {
    let mut game = Game::space();
    let hook = game.spawn(RigidBody::STATIC);
    let weight = game.spawn(ball(2.0, 0.0));
    let joint = game.spawn((Joint::distance(hook, weight), Disabled));
    game.steps(2);
    assert!(game.physics().joint(joint).is_none());
    game.enable(joint);
    game.steps(1);
    game.disable(joint);
    game.edit(weight).insert(Velocity::linear(0.5, 0.0));
    game.steps(25);
    game.edit(joint).get_mut::<Joint>().unwrap().collide = true;
    game.steps(25);
    near(game.position(weight), [2.5, 0.0], 1e-4);
    game.enable(joint);
    game.steps(100);
    near(game.position(weight), [2.0, 0.0], 0.01);
    assert!(game.physics().joint(joint).unwrap().definition().collide);
}

#[test]
fn a_joint_does_not_act_while_one_of_its_bodies_is_disabled() {
    for is_on_the_hook in [false, true] {
        let mut game = Game::space();
        let [hook, weight] = [game.spawn(RigidBody::STATIC), game.spawn(ball(2.0, 0.0))];
        let holder = if is_on_the_hook { hook } else { game.spawn(()) };
        game.edit(holder).insert(Joint::distance(hook, weight));
        game.steps(1);
        game.disable(hook);
        game.edit(weight).insert(Velocity::linear(0.5, 0.0));
        game.steps(50);
        near(game.position(weight), [2.5, 0.0], 1e-4);
        game.enable(hook);
        game.steps(100);
        near(game.position(weight), [2.0, 0.0], 0.01);
    }
}

#[test]
fn disabling_ends_collisions_and_overlaps_and_wakes_what_was_held_up() {
    let mut game = Game::with(PhysicsPlugin::default());
    game.listen::<CollisionEnded>();
    game.listen::<SensorExited>();
    let floor = game.spawn((RigidBody::STATIC, square(0.0, -0.5), CollisionEvents));
    let sensor = game.spawn((RigidBody::STATIC, Collider::circle(0.1), at(0.0, 0.6), Sensor));
    let sleeper = game.spawn(ball(0.0, 0.5));
    game.steps(100);
    assert!(game.physics().body(sleeper).unwrap().is_asleep());
    game.disable(sensor);
    game.steps(2);
    assert_eq!(game.heard::<SensorExited>().iter().map(|exit| exit.other).collect::<Vec<_>>(), [sleeper]);
    game.disable(floor);
    game.steps(50);
    assert_eq!(game.heard::<CollisionEnded>().len(), 1);
    near(game.get::<Velocity>(sleeper).linear, [0.0, -10.0], 0.01);
}

#[test]
fn disabling_ends_a_grab_and_a_new_grab_waits() {
    let mut game = Game::space();
    let body = game.spawn((ball(0.0, 0.0), Grabbed::at(Vec2::ZERO)));
    game.steps(1);
    game.disable(body);
    game.steps(1);
    assert!(!game.edit(body).contains::<Grabbed>());
    game.edit(body).insert(Grabbed::at(Vec2::ZERO)).get_mut::<Grabbed>().unwrap().target.y = 1.0;
    game.steps(5);
    game.enable(body);
    game.steps(100);
    near(game.position(body), [0.0, 1.0], 0.01);
}

#[test]
fn a_disabled_character_stands_still_on_no_ground() {
    let mut game = Game::earth();
    let mut controller = CharacterController::default();
    controller.desired_velocity = Vec2::new(2.0, -3.0);
    let hero = game.spawn((RigidBody::KINEMATIC, Collider::circle(0.5), at(0.0, 0.6), controller));
    game.steps(10);
    let left_at = game.position(hero);
    game.disable(hero);
    game.steps(10);
    assert_eq!((game.position(hero), game.get::<CharacterController>(hero).ground()), (left_at, None));
    game.enable(hero);
    game.steps(50);
    near(game.position(hero), [left_at.x + 2.0, left_at.y], 0.01);
}

#[test]
fn bad_values_that_are_spawned_disabled_are_reported_once_when_enabled() {
    let mut game = Game::space();
    game.listen::<BadComponent>();
    let good = game.spawn(ball(0.0, 0.0));
    let wanted = [
        (game.spawn((RigidBody::DYNAMIC.mass(-1.0), Disabled)), "RigidBody"),
        (game.spawn((RigidBody::DYNAMIC, Force { linear: Vec2::NAN, torque: 0.0 }, Disabled)), "Force"),
        (game.spawn((RigidBody::DYNAMIC, CharacterController::default(), Disabled)), "CharacterController"),
        (game.spawn((Joint::weld(good, Entity::PLACEHOLDER), Disabled)), "Joint"),
    ];
    game.steps(3);
    assert_eq!(game.heard::<BadComponent>(), []);
    wanted.iter().for_each(|&(entity, _)| game.enable(entity));
    game.steps(3);
    let heard: Vec<_> = game.heard::<BadComponent>().iter().map(|bad| (bad.entity, bad.component)).collect();
    assert!(heard.len() == wanted.len() && wanted.iter().all(|bad| heard.contains(bad)), "{heard:?}");
}

#[test]
fn a_body_that_the_game_disables_in_the_engine_stays_disabled() {
    let mut game = Game::space();
    let body = game.spawn(ball(0.0, 0.0));
    game.steps(1);
    game.0.world_mut().resource_mut::<Physics>().body_mut(body).unwrap().set_enabled(false).unwrap();
    game.transform(body).translation.x = 3.0;
    game.steps(1);
    assert!(!game.physics().body(body).unwrap().is_enabled());
}
