//! Fast bodies and bullets do not tunnel, and continuous collision stops nothing that would miss.

use sweep2d::{Body, Chain, Pose};

use super::builders::*;
use super::harness::*;

#[test]
fn a_fast_ball_stays_in_a_thin_room_and_keeps_its_speed() {
    for (radius, velocity) in [(0.1, [80.0, 100.0]), (0.02, [-300.0, 7.0]), (0.5, [60.0, 60.0])] {
        in_every_frame(|sim| {
            sim.without_gravity().add_room(10.0, 0.1, elastic);
            let id = sim.add(body(0.0, 0.0, elastic(ball(radius))).velocity(velocity));
            for sample in sim.trajectory(id, 600) {
                assert_near("farthest coordinate", sample.x.abs().max(sample.y.abs()), 0.0, 5.02 - f64::from(radius));
            }
            assert_near("share of speed", sim.sample(id).velocity.length() / velocity[0].hypot(velocity[1]), 1.0, 0.01);
        });
    }
}

#[test]
fn nothing_leaves_a_closed_room_of_lines() {
    for (seed, restitution, one_sided) in [(1, 0.0, false), (2, 0.9, false), (3, 0.5, true)] {
        in_every_frame(|sim| {
            let mut random = random(seed);
            let walls = Chain::closed([[-5.0, -5.0], [-5.0, 5.0], [5.0, 5.0], [5.0, -5.0]]).one_sided(one_sided);
            sim.add(Body::fixed().shapes(walls.segments().unwrap()));
            let shapes =
                assorted_shapes(0.4).into_iter().chain(assorted_shapes(0.08)).chain([rect(1.5, 0.03), rect(0.02, 1.0)]);
            let thrown: Vec<_> = (0..)
                .zip(shapes)
                .map(|(index, shape)| {
                    let at = (f64::from(index % 4) * 2.0 - 3.0, f64::from(index / 4) * 2.0 - 3.0);
                    sim.add(
                        body(at.0, at.1, shape.restitution(restitution))
                            .velocity([random(150.0), random(150.0)])
                            .spin(random(100.0)),
                    )
                })
                .collect();
            sim.run(300);
            for sample in thrown.iter().map(|&id| sim.sample(id)) {
                assert!(sample.x.abs() < 5.0 && sample.y.abs() < 5.0, "{sample:?} is outside");
            }
        });
    }
}

#[test]
fn nothing_is_crushed_through_a_wall() {
    let line = Chain::open((-20..=20).map(|x| [0.3 * x as f32, 0.0])).segments().unwrap();
    for (floor, speed) in [(line, 0.5), (vec![rect(12.0, 0.05).offset([0.0, -0.025])], 8.0)] {
        in_every_frame(|sim| {
            sim.add(Body::fixed().shapes(floor.clone()));
            let crushed: Vec<_> = (0..)
                .zip(assorted_shapes(1.0))
                .map(|(x, shape)| sim.add(body(f64::from(x) - 2.5, 0.6, shape)))
                .collect();
            let press = sim.add(Body::kinematic().at([0.0, 2.5]).shape(rect(10.0, 2.0)).velocity([0.0, -speed]));
            while sim.run(1).sample(press).y > 0.0 {
                let under = crushed.iter().map(|&id| sim.sample(id)).filter(|sample| sample.x.abs() < 5.5);
                under.for_each(|sample| assert!(sample.y > 0.0, "{sample:?} is through"));
            }
        });
    }
}

#[test]
fn a_spinning_stick_does_not_turn_through_a_post() {
    for spin in [60.0, -180.0] {
        in_every_frame(|sim| {
            sim.without_gravity().add(fixed(0.0, 1.5, ball(0.05)));
            let hub = sim.add(Body::fixed());
            let stick = sim.add(body(0.0, 0.0, rect(4.0, 0.05)).spin(spin));
            sim.add_joint(sweep2d::Joint::revolute(hub, stick));
            sim.trajectory(stick, 30).iter().for_each(|sample| assert_near("angle", sample.angle, 0.0, 1.57));
        });
    }
}

#[test]
fn bullets_do_not_pass_through_each_other() {
    for (shape, width, speeds) in
        [(ball(0.1), 0.2, [60.0, -60.0]), (rect(0.05, 0.3), 0.05, [400.0, -20.0]), (ball(0.03), 0.06, [200.0, 100.0])]
    {
        in_every_frame(|sim| {
            let [p, q] = [0, 1].map(|side| {
                sim.without_gravity().add(
                    body(10.6 * f64::from(side as u8) - 5.3, 0.0, shape.clone())
                        .velocity([speeds[side], 0.0])
                        .bullet(true),
                )
            });
            (0..30).for_each(|_| {
                assert!(sim.run(1).sample(q).x - sim.sample(p).x >= 0.9 * width, "they passed into each other")
            });
            assert_near(
                "momentum",
                sim.sample(p).velocity.x + sim.sample(q).velocity.x,
                f64::from(speeds[0] + speeds[1]),
                0.01,
            );
        });
    }
}

#[test]
fn a_bullet_stops_at_a_thin_body_however_that_moves() {
    let plate = || body(5.0, 0.0, rect(0.05, 2.0).density(100.0));
    let kinematic = Body::kinematic().at([5.0, 0.0]).shape(rect(0.05, 2.0));
    for target in [plate(), plate().asleep(true), plate().velocity([-40.0, 0.0]), kinematic.velocity([-15.0, 0.0])] {
        in_every_frame(|sim| {
            let target = sim.without_gravity().add(target.clone());
            let bullet = sim.add(body(0.0, 0.0, ball(0.05)).velocity([170.0, 0.0]).bullet(true));
            (0..20).for_each(|_| assert!(sim.run(1).sample(bullet).x < sim.sample(target).x, "it passed through"));
            assert_near("closing speed", sim.sample(bullet).velocity.x - sim.sample(target).velocity.x, 0.0, 0.5);
        });
    }
}

#[test]
fn a_light_body_that_whirls_into_a_bullet_does_not_drag_it_along() {
    for (shape, spin) in [(ball(0.2), 60.0), (rect(0.3, 0.3), -120.0)] {
        in_every_frame(|sim| {
            sim.without_gravity().add(body(0.0, 0.0, elastic(rect(2.0, 0.05))).spin(spin));
            let bullet = sim.add(body(0.0, 0.8, shape.clone().density(1000.0)).bullet(true));
            let path = sim.trajectory(bullet, 20);
            assert!(path[20].velocity.length() > 0.01, "it was never hit");
            for [from, to] in path.array_windows() {
                let fastest = from.velocity.length().max(to.velocity.length());
                assert_near("move in a step", to.distance_to(from.x, from.y), 0.0, f64::from(fastest) / 60.0 + 0.02);
            }
        });
    }
}

#[test]
fn a_near_miss_stays_a_miss() {
    let misses = [
        (ball(0.1), 0.13, 30.0, false),
        (rect(0.2, 0.2), 0.11, 100.0, false),
        (ball(0.5), 0.53, 300.0, true),
        (regular_polygon(3, 0.2), 0.13, 12.0, true),
    ];
    for (shape, height, speed, bullet) in misses {
        for start in 0..10 {
            in_every_frame(|sim| {
                sim.without_gravity().add(fixed(0.0, -1.0, rect(2.0, 2.0)));
                let x = -5.25 - f64::from(speed) * f64::from(start) / 600.0;
                let id = sim.add(body(x, height, shape.clone()).velocity([speed, 0.0]).bullet(bullet));
                assert_near(
                    "distance off its line",
                    sim.run(60).sample(id).distance_to(x + f64::from(speed), height),
                    0.0,
                    0.001,
                );
            });
        }
    }
}

#[test]
fn a_kinematic_body_reaches_its_target_in_a_step_carrying_its_load() {
    let mut sim = Sim::new(METRES);
    let lift = sim.add(Body::kinematic().at([0.0, -0.5]).shape(rect(4.0, 1.0)));
    let load = sim.add(body(0.0, 0.5, rect(1.0, 1.0)));
    for step in 1..=120 {
        let target = Pose::new([0.005 * f64::from(step), 0.003 * f64::from(step) - 0.5], 0.0);
        sim.body_mut(lift).set_target(target).unwrap();
        assert_eq!(sim.run(1).world.body(lift).unwrap().pose(), target);
    }
    sim.run(60).assert_rests_at(load, 0.86, 0.005);
    assert_near("carried", sim.sample(load).x, 0.6, 0.02);
    assert_near("stopped", sim.sample(lift).x, 0.6, 1e-12);
}

#[test]
fn a_slippery_body_is_never_left_hanging_in_a_wall_or_in_a_bullet() {
    for (seed, sides, restitution) in
        [(1, 5, 0.0), (2, 5, 0.2), (3, 12, 1.0), (4, 12, 0.0), (5, 150, 0.6), (6, 5, 0.3), (7, 12, 0.0), (8, 40, 0.0)]
    {
        in_every_frame(|sim| {
            let (mut random, corner_angle) = (random(seed), std::f32::consts::TAU / sides as f32);
            let corners =
                (0..sides).map(|side| -corner_angle * side as f32).map(|turn| [6.0 * turn.cos(), 6.0 * turn.sin()]);
            sim.add(Body::fixed().shapes(Chain::closed(corners).one_sided(seed % 2 == 0).segments().unwrap()));
            let thrown: Vec<_> = (0..)
                .zip(assorted_shapes(0.6).into_iter().chain(assorted_shapes(0.1)))
                .map(|(index, shape)| {
                    let shape = shape.friction(0.0).restitution(restitution);
                    let at = body(f64::from(index % 4) - 1.5, f64::from(index / 4) - 1.0, shape);
                    let at = if seed > 5 {
                        at.shape(frictionless(rect(0.3, 0.04)).offset([0.3, 0.1])).bullet(true)
                    } else {
                        at
                    };
                    sim.add(at.velocity([random(200.0), random(200.0)]).spin(random(30.0)))
                })
                .collect();
            sim.run(300);
            for id in thrown {
                let path = sim.trajectory(id, 10);
                let hangs = path
                    .iter()
                    .all(|sample| sample.velocity.length() > 3.0 && sample.distance_to(path[0].x, path[0].y) < 0.02);
                assert!(!hangs && path[0].distance_to(0.0, 0.0) < 6.0, "{:?}", path[0]);
            }
        });
    }
}
