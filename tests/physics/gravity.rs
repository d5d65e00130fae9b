//! Bodies' own gravity, and gravity fields.

use sweep2d::{
    Body, BodyId, Character, Filter, Fluid, GravityField, Joint, Motor, Position, Region, Settings, Shape, Vec2,
    Warning, World,
};

use super::builders::{ball, body, fixed, on_both_solvers, rect};
use crate::support::{assert_near, assert_same_state, reloaded, run};

fn velocity(world: &World, id: BodyId) -> Vec2 {
    world.body(id).unwrap().velocity()
}

fn is_asleep(world: &World, id: BodyId) -> bool {
    world.body(id).unwrap().is_asleep()
}

fn radius(world: &World, id: BodyId) -> f32 {
    (world.body(id).unwrap().position() - Position::ORIGIN).length()
}

fn set_field(world: &mut World, body: BodyId, field: GravityField) {
    let id = world.body(body).unwrap().shapes().last().unwrap();
    let shape = world.shape(id).unwrap().definition().gravity(field);
    world.shape_mut(id).unwrap().replace(shape).unwrap();
}

/// A floor in a world with no gravity, and a function that gives a body a gravity in one of the two ways.
fn with_each_source(gravity: [f32; 2], experiment: impl Fn(&mut World, &dyn Fn(Body) -> Body)) {
    for in_field in [false, true] {
        let mut world = World::with_settings(Settings::default().gravity([0.0, 0.0])).unwrap();
        world.insert(fixed(0.0, -0.5, rect(40.0, 1.0))).unwrap();
        if in_field {
            world.insert(fixed(0.0, 0.0, rect(99.0, 99.0).gravity(GravityField::uniform(gravity)))).unwrap();
        }
        experiment(&mut world, &|body| if in_field { body } else { body.gravity(gravity) });
    }
}

#[test]
fn own_gravity_replaces_the_worlds_and_fields_add_to_either() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        let zone = rect(100.0, 100.0).gravity(GravityField::uniform([3.0, 0.0])).filter(Filter::default().category(2));
        // Two flush zones, with the bodies on their seam.
        world.insert(Body::fixed().shapes([-50.0, 50.0].map(|y| zone.clone().offset([0.0, y])))).unwrap();
        let two_shapes = body(-30.0, 0.0, ball(0.5)).shape(ball(0.4));
        let cases = [
            (two_shapes, [3.0, -10.0]),
            (body(-20.0, 0.0, ball(0.5)).gravity([0.0, 0.0]), [3.0, 0.0]),
            (body(-10.0, 0.0, ball(0.5)).gravity([1.0, 2.0]).gravity_scale(0.5), [2.0, 1.0]),
            (body(0.0, 0.0, ball(0.5).filter(Filter::default().mask(1))), [0.0, -10.0]),
            (body(10.0, 0.0, ball(0.5).sensor(true)), [3.0, -10.0]),
            (body(50.2, 0.0, ball(0.5)), [0.0, -10.0]),
        ];
        let cases = cases.map(|(body, gravity)| (world.insert(body).unwrap(), gravity));
        run(&mut world, 60);
        for (id, [x, y]) in cases {
            assert_near("x speed", velocity(&world, id).x, x, 1e-3);
            assert_near("y speed", velocity(&world, id).y, y, 1e-3);
        }
    }
}

#[test]
fn a_body_that_leaves_a_field_has_the_worlds_gravity_again() {
    let mut world = World::new();
    let zone = world.insert(fixed(0.0, 0.0, ball(5.0).gravity(GravityField::uniform([0.0, 5.0])))).unwrap();
    let id = world.insert(body(0.0, 0.0, ball(0.5)).gravity_scale(2.0)).unwrap();
    run(&mut world, 30);
    world.remove(zone).unwrap();
    run(&mut world, 30);
    assert_near("its speed", velocity(&world, id).y, -15.0, 1e-3);
}

#[test]
fn a_circular_orbit_keeps_its_radius_for_a_minute() {
    for (substeps, power) in [(1, 2.0), (4, 2.0), (16, 2.0), (4, 1.0), (4, 0.0)] {
        for mut world in on_both_solvers([0.0, 0.0]) {
            world.set_settings(world.settings().substeps(substeps)).unwrap();
            // 10 m/s^2 at a radius of 10, which takes 10 m/s.
            let pull = 10.0 * 10f32.powf(power);
            world.insert(fixed(0.0, 0.0, ball(30.0).gravity(GravityField::radial(pull, power)))).unwrap();
            let moon = world.insert(body(10.0, 0.0, ball(0.2)).velocity([0.0, 10.0])).unwrap();
            let mut worst = 0.0f32;
            for _ in 0..3600 {
                world.step();
                worst = worst.max((radius(&world, moon) - 10.0).abs());
            }
            println!("{substeps} substeps, power {power}: {:.2}%", 10.0 * worst);
            assert_near("the error in its radius", worst, 0.0, 0.1);
        }
    }
}

#[test]
fn an_orbit_about_a_moving_planet_is_the_same() {
    let [mut world, _] = on_both_solvers([0.0, 0.0]);
    let field = ball(30.0).gravity(GravityField::radial(1000.0, 2.0));
    let planet = world.insert(Body::kinematic().velocity([50.0, 0.0]).shape(field)).unwrap();
    let moon = world.insert(body(10.0, 0.0, ball(0.2)).velocity([50.0, 10.0])).unwrap();
    for _ in 0..1200 {
        world.step();
        let [planet, moon] = [planet, moon].map(|id| world.body(id).unwrap().position());
        assert_near("its radius", (moon - planet).length(), 10.0, 0.1);
    }
}

#[test]
fn bodies_sleep_on_a_planet_until_its_field_is_edited() {
    for mut world in on_both_solvers([0.0, 0.0]) {
        let field = ball(20.0).gravity(GravityField::radial(250.0, 2.0));
        let planet = world.insert(fixed(0.0, 0.0, ball(5.0)).shape(field)).unwrap();
        let bodies = [
            body(6.0, 0.0, rect(1.0, 1.0)),
            body(-4.5, 4.5, rect(1.0, 1.0)).angle(0.7),
            body(0.0, -7.0, ball(0.5).restitution(0.6)),
        ];
        let ids = bodies.map(|body| world.insert(body).unwrap());
        run(&mut world, 900);
        for id in ids {
            assert!(is_asleep(&world, id), "{:?}", world.body(id).unwrap().definition());
            assert_near("its height", radius(&world, id), 5.5, 0.02);
        }
        set_field(&mut world, planet, GravityField::radial(-250.0, 2.0));
        let mut copy = reloaded(&world);
        run(&mut world, 30);
        run(&mut copy, 30);
        assert_same_state(&world, &copy, 0);
        assert!(ids.iter().all(|&id| radius(&world, id) > 6.0));
    }
}

#[test]
fn a_body_does_not_fall_asleep_in_a_weak_fall() {
    with_each_source([0.0, -0.005], |world, weigh| {
        let id = world.insert(weigh(body(0.0, 5.0, ball(0.5)))).unwrap();
        run(world, 300);
        assert_near("its speed", velocity(world, id).y, -0.025, 1e-4);
    });
}

#[test]
fn buoyancy_follows_a_bodys_gravity() {
    with_each_source([-10.0, 0.0], |world, weigh| {
        world.insert(fixed(-5.0, 10.0, rect(10.0, 10.0).fluid(Fluid::new(1.0).drag(4.0)))).unwrap();
        let raft = world.insert(weigh(body(0.5, 10.0, rect(1.0, 3.0).density(0.25)))).unwrap();
        run(world, 600);
        assert_near("its place", world.body(raft).unwrap().position().x, 0.25, 0.01);
    });
}

#[test]
fn a_tower_that_starts_asleep_wakes_as_one_under_any_gravity() {
    with_each_source([0.0, -10.0], |world, weigh| {
        let level = |level: i32| weigh(body(0.0, f64::from(level) + 0.5, rect(1.0, 1.0)).asleep(true));
        let tower: Vec<_> = (0..8).map(|index| world.insert(level(index)).unwrap()).collect();
        world.step();
        assert!(tower.iter().all(|&id| is_asleep(world, id)));
        world.body_mut(tower[0]).unwrap().wake().unwrap();
        world.step();
        assert!(!tower.iter().any(|&id| is_asleep(world, id)));
    });
}

#[test]
fn a_motor_is_weighed_against_the_gravity_on_its_arm() {
    // Four slender pieces of 0.05 kg need up to 4 N m at 10 m/s^2. Motors far weaker than their load are only friction.
    for (gravity, is_exact) in [(10.0, true), (1e5, false)] {
        with_each_source([0.0, -gravity], |world, weigh| {
            let mut last = world.insert(Body::fixed().at([-0.5, 9.0])).unwrap();
            for index in 0..4 {
                let piece = world.insert(weigh(body(0.5 + f64::from(index), 9.0, rect(1.0, 0.05)))).unwrap();
                let hinge = Joint::revolute(last, piece).anchors([0.5, 0.0], [-0.5, 0.0]);
                world.insert_joint(hinge.motor(Motor::new(0.0, 20.0))).unwrap();
                last = piece;
            }
            world.step();
            assert_eq!(world.stats().exact_bodies > 0, is_exact);
        });
    }
}

#[test]
fn a_grab_holds_a_body_on_its_target_under_any_gravity() {
    with_each_source([30.0, 0.0], |world, weigh| {
        let id = world.insert(weigh(body(0.0, 5.0, ball(0.5)))).unwrap();
        world.grab(id, [0.0, 5.0]).unwrap();
        run(world, 120);
        assert_near("its x", world.body(id).unwrap().position().x, 0.0, 1e-3);
    });
}

#[test]
fn a_heap_of_fields_is_reported_and_pulls_nothing() {
    let [mut world, _] = on_both_solvers([0.0, 0.0]);
    for _ in 0..300 {
        world.insert(fixed(0.0, 0.0, ball(3.0).gravity(GravityField::uniform([1.0, 0.0])))).unwrap();
    }
    let id = world.insert(body(0.0, 0.0, ball(0.5))).unwrap();
    world.step();
    assert!(world.warnings().iter().any(|warning| matches!(warning, Warning::Crowded(tag) if tag.body == id)));
    assert_eq!(velocity(&world, id), Vec2::ZERO);
}

#[test]
fn bad_gravity_is_refused_and_a_fields_centre_is_harmless() {
    let [mut world, _] = on_both_solvers([0.0, 0.0]);
    let well = |pull, power| Shape::circle(3.0).gravity(GravityField::radial(pull, power));
    for shape in [well(f32::NAN, 2.0), well(1.0, 9.0), well(1.0, 2.0).sensor(false)] {
        assert!(world.insert(fixed(0.0, 0.0, shape)).unwrap_err().to_string().contains("gravity"));
    }
    assert!(world.insert(Body::dynamic().gravity([f32::INFINITY, 0.0])).is_err());
    world.insert(fixed(0.0, 0.0, well(1e15, 8.0))).unwrap();
    for x in [0.0, 1e-20] {
        world.insert(body(x, 0.0, ball(0.5).sensor(true))).unwrap();
    }
    run(&mut world, 5);
    world.validate().unwrap();
}

#[test]
fn a_character_walks_round_a_planet_by_its_gravity() {
    let [mut world, _] = on_both_solvers([0.0, 0.0]);
    world.insert(fixed(0.0, 0.0, ball(5.0)).shape(ball(20.0).gravity(GravityField::radial(55.0, 1.0)))).unwrap();
    let walker = world.insert(Body::kinematic().at([0.0, 5.52]).shape(ball(0.5))).unwrap();
    for _ in 0..240 {
        let gravity = world.body(walker).unwrap().effective_gravity();
        assert_near("its gravity", gravity.length(), 10.0, 0.1);
        let down = gravity / gravity.length();
        world.move_character(walker, &Character::new(-down), down.perp() * 0.07 + down * 0.01).unwrap();
        world.step();
    }
    assert!(world.body(walker).unwrap().position().y < -5.0);
}

#[test]
fn the_centre_of_a_field_moves_with_its_shape() {
    let field = Shape::capsule([1.0, -9.0], [3.0, 9.0], 30.0).gravity(GravityField::radial_about([1.0, 0.5], 5.0, 0.0));
    let turned = field.offset([2.0, 1.0]).angle(std::f32::consts::FRAC_PI_2);
    for (shape, [x, y]) in [(turned.clone(), [3.0, 4.0]), (turned.scaled(2.0).mirrored(), [-3.0, 4.0])] {
        let [mut world, _] = on_both_solvers([0.0, 0.0]);
        world.insert(fixed(0.0, 0.0, shape)).unwrap();
        let id = world.insert(body(0.0, 0.0, ball(0.1))).unwrap();
        let gravity = reloaded(&world).bodies().last().unwrap().effective_gravity();
        world.step();
        for acceleration in [gravity, velocity(&world, id) * 60.0] {
            assert_near("its x", acceleration.x, x, 1e-4);
            assert_near("its y", acceleration.y, y, 1e-4);
        }
    }
}

#[test]
fn an_eccentric_orbit_keeps_its_height_if_it_turns_half_a_radian_in_a_step() {
    for speed in [7.0f32, 5.0, 4.7, 4.0, 3.5, 3.0] {
        let [mut world, _] = on_both_solvers([0.0, 0.0]);
        world.insert(fixed(0.0, 0.0, ball(5000.0).gravity(GravityField::radial(1000.0, 2.0)))).unwrap();
        let comet = world.insert(body(10.0, 0.0, ball(0.01)).velocity([0.0, speed])).unwrap();
        let nearest = 10.0 * speed * speed / (200.0 - speed * speed);
        let turn = 10.0 * speed / (nearest * nearest) / 60.0;
        let mut farthest = [0.0f32; 2];
        for step in 0..3600 {
            world.step();
            farthest[step / 1800] = farthest[step / 1800].max(radius(&world, comet));
        }
        println!("{turn:.2} rad in a step: it rises to {farthest:.3?} of 10 in each half of a minute");
        if turn <= 0.51 {
            farthest.into_iter().for_each(|height| assert_near("its height", height, 10.0, 0.1));
        }
    }
}

/// The momentum of all bodies, and their angular momentum about the origin.
fn momenta(world: &World) -> (Vec2, f32) {
    world.bodies().fold((Vec2::ZERO, 0.0), |(linear, angular), body| {
        let momentum = body.velocity() * body.mass();
        let arm = body.center_of_mass() - Position::ORIGIN;
        (linear + momentum, angular + arm.cross(momentum) + body.inertia() * body.spin())
    })
}

fn planet(pull: f32) -> Body {
    body(0.0, 0.0, ball(10.0).rolling_resistance(0.01)).shape(ball(40.0).gravity(GravityField::radial(pull, 2.0)))
}

#[test]
fn a_dynamic_planet_is_not_propelled_by_what_rests_on_it_and_sleeps_with_it() {
    for is_sliced in [false, true] {
        for mut world in on_both_solvers([0.0, 0.0]) {
            let planet = world.insert(planet(1000.0)).unwrap();
            if is_sliced {
                world.slice(planet, [2.0, -20.0], [2.0, 20.0]).unwrap();
            } else {
                world.insert(body(12.0, 0.0, rect(2.0, 2.0)).gravity_scale(2.0)).unwrap();
            }
            run(&mut world, 300);
            assert!(world.bodies().all(|body| body.is_asleep()), "sliced: {is_sliced}");
            let place = world.body(planet).unwrap().position();
            // The crate's fall of 1 m draws the planet towards it by their ratio of masses.
            assert_near("its place", place.x, if is_sliced { 0.0 } else { 4.0 / 318.2 }, 0.005);
            run(&mut world, 60);
            assert!(world.bodies().all(|body| body.is_asleep()));
        }
    }
}

#[test]
fn a_planet_and_its_moon_keep_their_momenta_even_if_the_planet_was_asleep() {
    // The lighter moon pulls so weakly that the planet would pass for being at rest.
    for mass in [30.0, 0.01] {
        for mut world in on_both_solvers([0.0, 0.0]) {
            let planet = world.insert(planet(2000.0).center_of_mass([1.0, 0.0])).unwrap();
            run(&mut world, 60);
            assert!(is_asleep(&world, planet));
            world.insert(body(20.0, 0.0, ball(0.5)).mass(mass).velocity([0.0, 10.0])).unwrap();
            let (linear, angular) = momenta(&world);
            let mut copy = reloaded(&world);
            run(&mut world, 300);
            run(&mut copy, 300);
            assert_same_state(&world, &copy, 0);
            let now = momenta(&world);
            assert_near("the change of momentum", (now.0 - linear).length() / linear.length(), 0.0, 1e-3);
            assert_near("the angular momentum", now.1 / angular, 1.0, 1e-3);
        }
    }
}

#[test]
fn two_planets_attract_by_newtons_law_whether_one_field_reaches_or_both_do() {
    for reach in [2.0, 50.0] {
        let [mut world, _] = on_both_solvers([0.0, 0.0]);
        // G is 100.
        let ids = [(0.0, 3.0, 50.0), (10.0, 1.0, reach)].map(|(x, mass, reach)| {
            let field = ball(reach).gravity(GravityField::radial(100.0 * mass, 2.0));
            world.insert(body(x, 0.0, ball(1.0)).shape(field).mass(mass)).unwrap()
        });
        world.step();
        assert_near("the heavier's acceleration", velocity(&world, ids[0]).x * 60.0, 1.0, 1e-4);
        assert_near("the lighter's", velocity(&world, ids[1]).x * 60.0, -3.0, 1e-4);
    }
}

#[test]
fn a_magnet_and_the_crates_that_lie_apart_from_it_all_come_to_sleep() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        world.insert(fixed(0.0, -0.5, rect(40.0, 1.0))).unwrap();
        let magnet = |x| body(x, 0.5, rect(1.0, 1.0)).shape(ball(15.0).gravity(GravityField::radial(1.0, 0.0)));
        for body in [magnet(0.0), magnet(-3.0), body(3.0, 0.5, rect(1.0, 1.0)), body(6.0, 4.0, rect(1.0, 1.0))] {
            world.insert(body).unwrap();
        }
        run(&mut world, 180);
        for _ in 0..60 {
            world.step();
            assert_eq!(world.stats().awake_bodies, 0);
        }
    }
}

#[test]
fn a_body_that_falls_along_the_seam_of_two_pieces_of_a_field_is_pulled_once() {
    let square = |half: f32| [[-half, -half], [half, -half], [half, half], [-half, half]];
    let field = GravityField::radial_about([0.0, 0.0], 2.0, 0.0);
    let pieces = Region::new([square(9.0), square(1.0)]).shapes().unwrap();
    for [x, y] in square(7.0) {
        let [mut world, _] = on_both_solvers([0.0, 0.0]);
        world.insert(Body::fixed().shapes(pieces.iter().map(|piece| piece.clone().gravity(field)))).unwrap();
        let id = world.insert(body(x.into(), y.into(), ball(0.1))).unwrap();
        for step in 1..=120 {
            world.step();
            assert_near("its speed", velocity(&world, id).length(), f64::from(step) / 30.0, 1e-3);
            assert_near("its gravity", world.body(id).unwrap().effective_gravity().length(), 2.0, 1e-3);
        }
    }
}
