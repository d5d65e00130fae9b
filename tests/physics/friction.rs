//! Friction, conveyors and rolling resistance.

use sweep2d::{Body, Mixing, Shape};

use super::builders::*;
use super::harness::*;

/// A body on a slope of this many degrees, which rises along x.
fn on_slope(sim: &mut Sim, degrees: f64, shape: Shape, half_height: f64) -> sweep2d::BodyId {
    let (angle, up) = (degrees.to_radians(), 0.5 + half_height);
    sim.without_sleep().add(fixed(0.0, 0.0, rect(80.0, 1.0)).angle(angle));
    sim.add(body(-up * angle.sin(), up * angle.cos(), shape).angle(angle))
}

#[test]
fn a_body_on_a_gentle_slope_does_not_creep() {
    let capsule = Shape::capsule([-0.5, 0.0], [0.5, 0.0], 0.2);
    for (degrees, shape, half) in [
        (20.0, rect(1.0, 1.0), 0.5),
        (-30.0, rect(3.0, 0.2).density(500.0), 0.1),
        (25.0, capsule, 0.2),
        (15.0, regular_polygon(3, 0.2), 0.1),
    ] {
        in_every_frame(|sim| {
            let id = on_slope(sim, degrees, shape.clone(), half);
            let settled = sim.run(60).sample(id);
            assert_near("creep", sim.run(1740).sample(id).distance_to(settled.x, settled.y), 0.0, 0.001);
        });
    }
}

#[test]
fn bodies_slide_and_roll_down_a_steep_slope_as_mechanics_says() {
    let (sin, cos) = 40f64.to_radians().sin_cos();
    for (shape, half, acceleration) in
        [(rect(2.0, 0.5), 0.25, 10.0 * (sin - 0.6 * cos)), (ball(0.5), 0.5, 10.0 * sin / 1.5)]
    {
        in_every_frame(|sim| {
            let id = on_slope(sim, 40.0, shape.clone(), half);
            assert_near("speed", sim.run(120).sample(id).velocity.length(), 2.0 * acceleration, 0.03);
        });
    }
}

#[test]
fn a_slide_stops_after_speed_squared_over_twice_friction_and_gravity() {
    for (friction, speed, shape) in [
        (0.5, 5.0, rect(1.0, 1.0).density(1000.0)),
        (0.2, -8.0, rect(0.3, 1.0)),
        (0.9, 12.0, rect(4.0, 1.0).density(0.01)),
    ] {
        in_every_frame(|sim| {
            sim.add_ground(|floor| floor.friction(friction));
            let id = sim.add(body(0.0, 0.5, shape.clone().friction(friction)).velocity([speed, 0.0]));
            assert_near(
                "distance",
                sim.run(300).sample(id).x,
                f64::from(speed * speed.abs() / (20.0 * friction)),
                0.06,
            );
        });
    }
}

#[test]
fn each_mixing_rule_gives_its_friction() {
    for (rule, friction) in [
        (Mixing::GeometricMean, 0.4),
        (Mixing::Average, 0.5),
        (Mixing::Min, 0.2),
        (Mixing::Max, 0.8),
        (Mixing::Multiply, 0.16),
    ] {
        let mut sim = Sim::new(METRES);
        sim.world.set_settings(sim.world.settings().friction_mixing(rule)).unwrap();
        sim.add_ground(|floor| floor.friction(0.2));
        let id = sim.add(body(0.0, 0.25, rect(2.0, 0.5).friction(0.8)).velocity([6.0, 0.0]));
        assert_near("speed", sim.run(30).sample(id).velocity.x, 6.0 - 5.0 * friction, 0.03);
    }
}

#[test]
fn a_conveyor_carries_a_box_at_its_speed_however_slow() {
    for speed in [2.0, -0.01] {
        in_every_frame(|sim| {
            let surface_speed = speed * sim.frame.scale;
            sim.add_ground(|floor| floor.surface_speed(surface_speed));
            let id = sim.add(body(0.0, 0.5, rect(1.0, 1.0)));
            assert_near("speed", sim.run(120).sample(id).velocity.x, speed.into(), 0.001);
        });
    }
}

#[test]
fn rolling_resistance_slows_a_ball_by_its_torque() {
    in_every_frame(|sim| {
        sim.add_ground(default_material);
        let [free, slowed] = [0.0, 0.15].map(|resistance| {
            let shape = ball(0.5).rolling_resistance(resistance);
            sim.add(
                Body::dynamic().at([f64::from(resistance) * -100.0, 0.5]).shape(shape).velocity([3.0, 0.0]).spin(-6.0),
            )
        });
        assert_near("free speed", sim.run(120).sample(free).velocity.x, 3.0, 0.01);
        assert_near("free height", sim.sample(free).y, 0.5, 0.001);
        // With a resistance c, the torque c m g r slows a rolling disc by c g / 1.5.
        assert_near("slowed speed", sim.sample(slowed).velocity.x, 1.0, 0.02);
    });
}

/// Friction rightly keeps the ball stuck. But rigid walls would leave it touching them, which is within a slop of 5 mm.
#[test]
fn a_ball_shot_into_a_wedge_does_not_sleep_deep_in_its_walls() {
    for (degrees, radius, speed) in [(5.0f64, 0.25, 30.0), (10.0, 0.1, 20.0), (25.0, 0.5, 40.0)] {
        in_every_frame(|sim| {
            let (sin, cos) = degrees.to_radians().sin_cos();
            for side in [-1.0, 1.0] {
                let wall = rect(0.5, 8.0).offset([0.25 * side, 4.0]);
                sim.add(fixed(0.0, 0.0, wall).angle(-f64::from(side) * degrees.to_radians()));
            }
            let id = sim.add(body(0.0, radius / sin + 2.0, ball(radius as f32)).velocity([0.0, -speed]));
            let end = sim.run(200).sample(id);
            assert!(end.asleep);
            assert_near("depth", radius - (end.y * sin - end.x.abs() * cos), 0.0, 0.0025);
        });
    }
}

#[test]
fn a_body_that_is_clamped_between_parallel_walls_stays_up() {
    for shape in [rect(1.0, 1.0), ball(0.5)] {
        in_every_frame(|sim| {
            for x in [-0.99, 0.99] {
                sim.add(fixed(x, 0.0, rect(1.0, 4.0)));
            }
            let id = sim.without_sleep().add(body(0.0, 0.0, shape.clone()));
            sim.run(300).assert_rests_at(id, 0.0, 0.001);
        });
    }
}
