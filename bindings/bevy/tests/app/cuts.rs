//! Entities that are carved, sliced and shattered.

use bevy_math::{Quat, Vec2, Vec3};
use bevy_sweep2d::sweep2d::{Cutter, QueryFilter, Shape};
use bevy_sweep2d::{
    BadComponent, Collider, CollisionEnded, CollisionEvents, Cut, Joint, PhysicsPlugin, Problem, RigidBody, Rope,
    Velocity, WasCut,
};

use crate::{Game, at, ball, near};

impl Game {
    fn cut(&mut self, cut: Cut) {
        self.0.world_mut().write_message(cut);
    }

    fn is_solid(&self, point: [f32; 2]) -> bool {
        !self.physics().world().overlap_point(point, QueryFilter::new()).unwrap().is_empty()
    }
}

#[test]
fn a_crater_wakes_nothing_far_away_and_lasts_when_its_entity_is_moved() {
    let mut game = Game::with(PhysicsPlugin::default());
    game.listen::<CollisionEnded>();
    let ground = game.spawn((RigidBody::STATIC, at(0.0, -2.0)));
    let turned = at(1.0, 0.0).with_rotation(Quat::from_rotation_z(std::f32::consts::FRAC_PI_2));
    let slab = (Collider::rectangle(1.0, 20.0), CollisionEvents, turned.with_scale(Vec3::new(-4.0, 2.0, 1.0)));
    let slab = game.spawn(slab);
    game.edit(ground).add_child(slab);
    let sleeper = game.spawn(ball(-10.0, 0.5));
    game.steps(60);
    for x in [3.0, 4.0] {
        game.cut(Cut::carve(ground, Cutter::new(Shape::circle(1.0), [x, 0.0])));
    }
    game.steps(5);
    assert!(game.physics().body(sleeper).unwrap().is_asleep() && game.heard::<CollisionEnded>().is_empty());
    assert_eq!(game.get::<Collider>(slab).0.len(), game.physics().body(ground).unwrap().shapes().count());

    game.transform(ground).translation.x = 1.0;
    game.steps(1);
    assert_eq!([2.9, 4.0, 5.0, 6.1].map(|x| game.is_solid([x, -0.2])), [true, false, false, true]);
}

#[test]
fn pieces_are_entities_with_their_share_of_the_mass_and_their_joints() {
    let mut game = Game::with(PhysicsPlugin::pixels_per_metre(10.0).unwrap());
    game.listen::<WasCut>();
    let wall = game.spawn(RigidBody::STATIC);
    let sign = game.spawn((RigidBody::DYNAMIC, Collider::rectangle(60.0, 10.0)));
    let [left, right] = [-30.0, 30.0].map(|x| game.spawn(Joint::weld(wall, sign).anchors(Vec2::X * x, Vec2::X * x)));
    game.steps(2);
    game.cut(Cut::slice(sign, Vec2::new(10.0, -20.0), Vec2::new(10.0, 20.0)));
    game.steps(20);
    let [WasCut { pieces, destroyed: false, .. }] = game.heard() else { panic!("{:?}", game.heard::<WasCut>()) };
    let piece = pieces[0];
    assert_eq!([left, right].map(|joint| game.get::<Joint>(joint).b), [sign, piece]);
    near(game.drawn(piece), [20.0, 0.0], 0.2);
    let masses = [sign, piece].map(|entity| game.physics().body(entity).unwrap().mass());
    near(masses.into(), [4.0, 2.0], 1e-4);

    game.edit(right).despawn();
    game.steps(10);
    near(game.get::<Velocity>(piece).linear, [0.0, -20.0], 0.5);
    game.edit(piece).despawn();
    assert_eq!(game.physics().world().body_count(), 2);
}

#[test]
fn a_given_mass_is_shared_out_and_a_body_that_is_carved_away_is_removed() {
    let mut game = Game::space();
    game.listen::<WasCut>();
    game.listen::<BadComponent>();
    let pane = game.spawn((RigidBody::DYNAMIC.mass(8.0), Collider::rectangle(2.0, 2.0), Velocity::linear(1.0, 0.0)));
    game.cut(Cut::shatter(pane, Vec2::ONE, 5));
    game.steps(3);
    let all: Vec<_> = game.heard::<WasCut>()[0].pieces.iter().copied().chain([pane]).collect();
    let mass: f32 = all.iter().map(|&entity| game.get::<RigidBody>(entity).mass.unwrap()).sum();
    assert!(all.len() == 5 && (mass - 8.0).abs() < 1e-4, "{mass}");
    all.iter().for_each(|&entity| near(game.get::<Velocity>(entity).linear, [1.0, 0.0], 1e-3));

    game.cut(Cut::carve(pane, Cutter::new(Shape::circle(9.0), [0.0, 0.0])));
    game.steps(1);
    assert!(game.heard::<WasCut>()[1].destroyed && !game.edit(pane).contains::<RigidBody>());
    game.cut(Cut::shatter(pane, Vec2::ONE, 5));
    game.cut(Cut::shatter(all[0], Vec2::NAN, 5));
    game.steps(1);
    let problems: Vec<_> = game.heard::<BadComponent>().iter().map(|bad| &bad.problem).collect();
    assert!(matches!(problems[..], [Problem::NoBody, Problem::Refused(_)]), "{problems:?}");
}

#[test]
fn a_rope_goes_on_holding_the_piece_that_it_is_tied_to() {
    let mut game = Game::with(PhysicsPlugin::default());
    game.listen::<WasCut>();
    let hook = game.spawn((RigidBody::STATIC, at(0.0, 5.0)));
    let load = game.spawn((RigidBody::DYNAMIC, Collider::rectangle(1.0, 4.0)));
    let rope = game.spawn(Rope::new(hook, load).anchors(Vec2::ZERO, Vec2::Y * 2.0));
    game.steps(5);
    game.cut(Cut::slice(load, Vec2::new(-1.0, 1.0), Vec2::ONE));
    game.steps(50);
    let piece = game.heard::<WasCut>()[0].pieces[0];
    assert_eq!(game.get::<Rope>(rope).b, piece);
    near(game.position(piece), [0.0, 1.5], 0.02);
    assert!(game.position(load).y < -4.0);
}
