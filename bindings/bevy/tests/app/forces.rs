//! Gravity, locks, springs, form drag, racks and ropes.

use bevy_sweep2d::sweep2d::{Fluid, GravityField, Shape, Spring};
use bevy_sweep2d::*;

use super::*;

#[test]
fn a_body_falls_by_its_own_gravity_and_a_fields_along_its_free_axis() {
    let mut game = Game::space();
    game.spawn((RigidBody::STATIC, Collider::from(Shape::circle(99.0).gravity(GravityField::uniform([2.0, 0.0])))));
    let own = RigidBody::DYNAMIC.gravity(Vec2::new(1.0, 4.0));
    let body = game.spawn((own.lock_y(true), Collider::circle(0.5)));
    game.steps(50);
    near(game.get::<Velocity>(body).linear, [3.0, 0.0], 1e-3);
    game.edit(body).insert(own.lock_x(true));
    game.steps(50);
    near(game.get::<Velocity>(body).linear, [0.0, 4.0], 1e-3);
}

#[test]
fn wind_presses_a_sail_against_a_springy_rack() {
    let mut game = Game::space();
    let wind = Fluid::new(1.0).drag(0.0).form_drag(2.0).flow([5.0, 0.0]);
    let frame = game.spawn((RigidBody::STATIC, Collider::from(Shape::circle(99.0).fluid(wind))));
    let sail = game.spawn((RigidBody::DYNAMIC.lock_rotation(true), Collider::rectangle(1.0, 2.0)));
    game.spawn(Joint::rack(frame, sail, Vec2::X, 1.0).spring(Spring::from_stiffness(100.0, 10.0)));
    game.steps(200);
    near(game.position(sail), [0.5, 0.0], 0.01);
}

#[test]
fn a_rope_is_reeled_by_its_length_and_goes_with_its_hook() {
    let mut game = Game::earth();
    let hook = game.spawn((RigidBody::STATIC, at(0.0, 10.0)));
    let player = game.spawn(ball(0.0, 4.0));
    game.edit(player).insert(Rope::new(hook, player));
    for step in 0..=50 {
        game.edit(player).get_mut::<Rope>().unwrap().length = Some(6.0 - 0.04 * step as f32);
        game.steps(1);
    }
    game.steps(50);
    near(game.drawn(player), [0.0, 6.0], 0.02);
    assert_eq!(game.physics().rope(player).unwrap().links().len(), 32);
    game.edit(hook).despawn();
    game.steps(1);
    assert!(!game.edit(player).contains::<Rope>());
    assert_eq!(game.physics().world().body_count(), 2);
}

#[test]
fn the_centre_of_a_field_is_stretched_and_mirrored_with_its_collider() {
    let mut game = Game::space();
    let field = Shape::rectangle(20.0, 20.0).gravity(GravityField::radial_about([1.0, 2.0], 5.0, 0.0));
    game.spawn((RigidBody::STATIC, Collider::from(field), at(0.0, 0.0).with_scale([-3.0, 2.0, 1.0].into())));
    let body = game.spawn(ball(0.0, 0.0));
    game.steps(50);
    near(game.get::<Velocity>(body).linear, [-3.0, 4.0], 1e-3);
}
