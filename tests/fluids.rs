//! Buoyancy, drag and explosions against physics.

use sweep2d::{Body, BodyId, Explosion, Fluid, Settings, Shape, Vec2, World};

use crate::support::run;

/// A pool whose surface is at y = 0.
fn pool(fluid: Fluid) -> Body {
    Body::fixed().at([0.0, -50.0]).shape(Shape::rectangle(200.0, 100.0).fluid(fluid))
}

fn world_of<const N: usize>(bodies: [Body; N]) -> (World, [BodyId; N]) {
    let mut world = World::new();
    let ids = bodies.map(|body| world.insert(body).unwrap());
    (world, ids)
}

#[test]
fn a_raft_rights_itself_and_sleeps_with_its_own_weight_displaced() {
    for relative_density in [0.002, 0.25, 0.7] {
        let raft =
            Body::dynamic().at([0.0, 0.5]).angle(0.4).shape(Shape::rectangle(4.0, 0.5).density(2.0 * relative_density));
        let (mut world, [_, raft]) = world_of([pool(Fluid::new(2.0).drag(2.0)), raft]);
        run(&mut world, 900);
        let raft = world.body(raft).unwrap();
        assert!(
            (raft.position().y - f64::from(0.25 - 0.5 * relative_density)).abs() < 0.015,
            "{relative_density}: {}",
            raft.position()
        );
        assert!(raft.angle().sin().abs() < 0.01 && raft.is_asleep(), "{relative_density}");
    }
}

#[test]
fn a_ball_of_half_the_density_floats_half_under_across_two_regions_in_pixels() {
    let mut world = World::with_settings(Settings::default().length_unit(32.0).gravity([0.0, 320.0])).unwrap();
    for x in [-100.0, 100.0] {
        world
            .insert(Body::fixed().at([x, 100.0]).shape(Shape::rectangle(200.0, 200.0).fluid(Fluid::new(2.0))))
            .unwrap();
    }
    let ball = world.insert(Body::dynamic().at([3.0, 60.0]).shape(Shape::circle(16.0))).unwrap();
    run(&mut world, 900);
    let at = world.body(ball).unwrap().position();
    assert!(at.y.abs() < 0.5 && (at.x - 3.0).abs() < 0.5, "{at}");
}

#[test]
fn a_stone_sinks_at_its_terminal_speed_and_drifts_with_the_flow() {
    for drag in [10.0, 1e5] {
        let stone = Body::dynamic().at([0.0, -2.0]).spin(3.0).shape(Shape::circle(0.5).density(3.0));
        let (mut world, [_, stone]) = world_of([pool(Fluid::new(1.0).drag(drag).flow([2.0, 0.0])), stone]);
        run(&mut world, 240);
        let stone = world.body(stone).unwrap();
        assert!(
            (stone.velocity() - Vec2::new(2.0, -10.0 * (3.0 - 1.0) / drag)).length() < 1e-3,
            "{}",
            stone.velocity()
        );
        assert!(stone.spin().abs() < 1e-3);
    }
}

#[test]
fn a_sleeping_float_follows_the_water_when_it_is_raised_thickened_or_drained() {
    let float = Body::dynamic().shape(Shape::rectangle(4.0, 1.0));
    let (mut world, [water, float]) = world_of([pool(Fluid::new(2.0).drag(3.0)), float]);
    let settles_at = |world: &mut World, y: f64| {
        run(world, 600);
        let float = world.body(float).unwrap();
        assert!(float.is_asleep() && (float.position().y - y).abs() < 0.02, "{}", float.position());
    };
    settles_at(&mut world, 0.0);
    world.body_mut(water).unwrap().set_position([0.0, -49.0]).unwrap();
    settles_at(&mut world, 1.0);
    world.insert(pool(Fluid::new(2.0)).at([0.0, -49.0])).unwrap();
    settles_at(&mut world, 1.25);
    world.remove(water).unwrap();
    settles_at(&mut world, 1.0);
}

#[test]
fn a_tide_lifts_a_sleeping_float() {
    let mut tide = pool(Fluid::new(2.0).drag(3.0));
    tide.kind = sweep2d::BodyKind::Kinematic;
    let (mut world, [tide, float]) = world_of([tide, Body::dynamic().shape(Shape::rectangle(4.0, 1.0))]);
    run(&mut world, 60);
    assert!(world.body(float).unwrap().is_asleep());
    world.body_mut(tide).unwrap().set_velocity([0.0, 0.02]).unwrap();
    run(&mut world, 1500);
    assert!((world.body(float).unwrap().position().y - 0.5).abs() < 0.02);
}

#[test]
fn an_explosion_pushes_in_proportion_to_projected_width_and_fades() {
    let at = |x: f64, y: f64, shape| Body::dynamic().asleep(true).at([x, y]).shape(shape);
    let plank = Shape::rectangle(0.5, 2.0);
    let (mut world, ids) = world_of([
        at(1.25, 0.0, plank.clone()),
        at(0.0, 2.0, plank.clone()),
        at(-3.25, 0.0, plank.clone()),
        at(0.0, -5.5, plank),
        Body::fixed().shape(Shape::circle(0.1)),
    ]);
    assert_eq!(world.explode(Explosion::new([0.0, 0.0], 2.0, 3.0).falloff(2.0)).unwrap(), ids[..3]);
    for (id, velocity) in ids.into_iter().zip([[6.0, 0.0], [0.0, 1.5], [-3.0, 0.0], [0.0, 0.0]]) {
        let body = world.body(id).unwrap();
        assert!((body.velocity() - velocity.into()).length() < 1e-5 && body.spin().abs() < 1e-5, "{}", body.velocity());
        assert_eq!(body.is_asleep(), velocity == [0.0; 2]);
    }
    assert!(world.explode(Explosion::new([0.0, 0.0], -1.0, 3.0)).is_err());
    assert!(world.explode(Explosion::new([0.0, 0.0], 1.0, f32::NAN)).is_err());
}
