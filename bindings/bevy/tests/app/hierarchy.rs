//! Parents, children and scale.

use std::f32::consts::FRAC_PI_2;

use bevy_math::{Quat, Vec3};
use bevy_sweep2d::sweep2d::Shape;
use bevy_sweep2d::{BadComponent, Problem, Velocity};

use super::*;

#[test]
fn a_body_under_a_turned_and_scaled_parent_falls_straight_down() {
    for scale in [Vec3::splat(2.0), Vec3::new(2.0, -2.0, 1.0)] {
        let mut game = Game::earth();
        let parent = game.spawn(at(5.0, 1.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)).with_scale(scale));
        let child = game.spawn((ball(2.0, 0.0), ChildOf(parent)));
        game.steps(100);
        near(game.drawn(child), [5.0, 1.0], 0.01);
        game.transform(parent).translation.x += 10.0;
        game.steps(2);
        near(game.position(child), [15.0, 1.0], 0.01);
    }
}

#[test]
fn physics_moving_a_parent_leaves_its_child_body_where_it_is() {
    let mut game = Game::space();
    let parent = game.spawn((ball(0.0, 0.0), Velocity { linear: Vec2::X, angular: 1.0 }));
    let child = game.spawn((RigidBody::STATIC, at(0.0, 3.0), ChildOf(parent)));
    for _ in 0..50 {
        game.frame(30);
        near(game.drawn(child), [0.0, 3.0], 0.002);
    }
    assert_eq!(game.position(child), Vec2::new(0.0, 3.0));
    game.transform(parent).translation.y += 4.0;
    game.steps(1);
    near(game.position(child), [0.0, 7.0], 1e-4);
}

#[test]
fn shapes_on_children_belong_to_the_nearest_body_above() {
    let mut game = Game::space();
    let [body, other] = [10.0, 20.0].map(|x| game.spawn((RigidBody::DYNAMIC, at(x, 0.0))));
    let arm = game.spawn((at(1.0, 0.0).with_rotation(Quat::from_rotation_z(FRAC_PI_2)), ChildOf(body)));
    let hand = game.spawn((Collider::rectangle(1.0, 2.0), at(3.0, 0.0), ChildOf(arm)));
    let centre = |game: &mut Game, body| {
        game.steps(1);
        Vec2::from_array(game.physics().body(body).unwrap().center_of_mass().to_vec2().into())
    };
    near(centre(&mut game, body), [11.0, 3.0], 1e-5);
    game.transform(hand).translation.x = 4.0;
    near(centre(&mut game, body), [11.0, 4.0], 1e-5);
    game.transform(body).scale.x = -1.0;
    near(centre(&mut game, body), [9.0, 4.0], 1e-5);
    game.edit(arm).insert(ChildOf(other));
    near(centre(&mut game, other), [21.0, 4.0], 1e-5);
    near(centre(&mut game, body), [10.0, 0.0], 1e-5);
    game.edit(arm).despawn();
    assert_eq!(game.physics().world().shapes().count(), 0);
}

#[test]
fn an_uneven_scale_stretches_a_box_and_is_refused_for_a_disc() {
    let mut game = Game::space();
    game.listen::<BadComponent>();
    let stretched = Transform::from_scale(Vec3::new(4.0, 3.0, 1.0));
    let [block, disc] = [Shape::rectangle(1.0, 1.0), Shape::circle(1.0)]
        .map(|shape| game.spawn((RigidBody::DYNAMIC, Collider::from(shape), stretched)));
    game.steps(1);
    assert!((game.physics().body(block).unwrap().mass() - 12.0).abs() < 1e-4);
    let [bad] = game.heard::<BadComponent>() else { panic!("one component is bad") };
    assert_eq!((bad.entity, &bad.problem), (disc, &Problem::UnevenScale));
}
