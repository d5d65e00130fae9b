//! Hooks that read and write the game's own components and resources.

use bevy_ecs::system::SystemParam;
use bevy_sweep2d::sweep2d::ContactEdit;
use bevy_sweep2d::*;

use super::*;

#[derive(Component)]
struct Ghost;

#[derive(Component)]
struct Bounce(f32);

#[derive(Resource, Default)]
struct Asked(Vec<ColliderPair>);

#[derive(SystemParam)]
struct Rules<'w, 's> {
    ghosts: Query<'w, 's, (), With<Ghost>>,
    bounces: Query<'w, 's, &'static Bounce>,
    asked: ResMut<'w, Asked>,
}

impl PhysicsHooks for Rules<'_, '_> {
    fn filter(&mut self, pair: ColliderPair) -> bool {
        self.asked.0.push(pair);
        !self.ghosts.contains(pair.other_body)
    }

    fn edit(&mut self, pair: ColliderPair, contact: &mut ContactEdit) {
        if let Ok(bounce) = self.bounces.get(pair.other) {
            contact.restitution = bounce.0;
        }
    }
}

/// A game with the rules, and its wall at x = 0, which comes first in key order.
fn game_with_wall() -> (Game, Entity) {
    let plugin = PhysicsPlugin::with_settings(Settings::default().gravity([0.0, 0.0])).unwrap();
    let mut game = Game::with(plugin.with_hooks::<Rules>());
    game.0.init_resource::<Asked>();
    let wall = game.spawn((RigidBody::STATIC, Collider::rectangle(1.0, 20.0)));
    game.steps(1);
    (game, wall)
}

#[test]
fn hooks_filter_and_edit_the_contacts_of_the_colliders_that_have_them() {
    let (mut game, _) = game_with_wall();
    let [ghost, bouncy, unhooked, no_longer_hooked] =
        [0.0, 2.0, 4.0, 6.0].map(|y| game.spawn((ball(-3.0, y), Velocity::linear(4.0, 0.0))));
    game.edit(no_longer_hooked).insert((Ghost, CollisionHooks));
    game.steps(1);
    game.edit(ghost).insert((Ghost, CollisionHooks));
    game.edit(bouncy).insert((Bounce(0.5), CollisionHooks));
    game.edit(unhooked).insert(Ghost);
    game.edit(no_longer_hooked).remove::<CollisionHooks>();
    game.steps(50);
    for (entity, speed) in [(ghost, 4.0), (bouncy, -2.0), (unhooked, 0.0), (no_longer_hooked, 0.0)] {
        near(game.get::<Velocity>(entity).linear, [speed, 0.0], 0.01);
    }
}

#[test]
fn hooks_are_told_the_entities_of_both_colliders_and_their_bodies() {
    let (mut game, wall) = game_with_wall();
    let body = game.spawn((RigidBody::DYNAMIC, at(-1.0, 0.0)));
    let collider = game.spawn((Collider::circle(0.5), CollisionHooks, ChildOf(body)));
    game.steps(1);
    let pair = game.0.world().resource::<Asked>().0[0];
    assert_eq!([pair.entity, pair.body, pair.other, pair.other_body], [wall, wall, collider, body]);
}
