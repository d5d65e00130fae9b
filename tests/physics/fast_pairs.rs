//! Ordinary bodies that close on each other fast do not pass through each other, and need no flag for that.
//!
//! Most scenes are tried at several starting distances, since a hit may come at any moment of a step.

use sweep2d::{Body, BodyKind, Filter, Joint, Motor, Shape, Solver, World};

use super::builders::*;
use super::harness::*;
use crate::support::{assert_same_state, reloaded};

const POOL_RADIUS: f64 = 0.0286;
const PHASES: [f64; 3] = [0.1, 0.45, 0.8];

fn pool_ball(x: f64, y: f64) -> Body {
    body(x, y, elastic(ball(POOL_RADIUS as f32)))
}

#[test]
fn only_the_far_ball_leaves_a_row_that_is_struck() {
    for (gap, speed, asleep) in [(0.0, 8.0, false), (0.001, 8.0, true), (0.03, 8.0, false), (0.1, 20.0, true)] {
        for phase in PHASES {
            in_every_frame(|sim| {
                let cue = pool_ball(-0.5 - phase * f64::from(speed) / 60.0, 0.0).velocity([speed, 0.0]);
                let row =
                    (0..4).map(|index| pool_ball(f64::from(index) * (2.0 * POOL_RADIUS + gap), 0.0).asleep(asleep));
                let balls: Vec<_> = [cue].into_iter().chain(row).map(|ball| sim.without_gravity().add(ball)).collect();
                sim.run(15);
                for (ball, share) in balls.into_iter().zip([0.0, 0.0, 0.0, 0.0, 1.0]) {
                    assert_near("share of speed", sim.sample(ball).velocity.x / speed, share, 0.01);
                }
            });
        }
    }
}

#[test]
fn two_balls_that_strike_a_row_together_send_two_off() {
    for phase in PHASES {
        in_every_frame(|sim| {
            let at = |index: u32| f64::from(index) * 2.0 * POOL_RADIUS;
            let cues = (0..2).map(|index| pool_ball(at(index) - 0.5 - phase * 0.13, 0.0).velocity([8.0, 0.0]));
            let row = (0..2).map(|index| pool_ball(at(index), 0.0));
            let balls: Vec<_> = cues.chain(row).map(|ball| sim.without_gravity().add(ball)).collect();
            sim.run(15);
            for (ball, speed) in balls.into_iter().zip([0.0, 0.0, 8.0, 8.0]) {
                assert_near("speed", sim.sample(ball).velocity.x, speed, 0.1);
            }
        });
    }
}

#[test]
fn a_cut_ball_leaves_along_the_line_of_centres() {
    for (sine, asleep) in [(0.5f64, false), (0.9, true)] {
        in_every_frame(|sim| {
            sim.without_gravity().add(pool_ball(-0.5, -2.0 * POOL_RADIUS * sine).velocity([8.0, 0.0]));
            let struck = sim.add(pool_ball(0.0, 0.0).asleep(asleep));
            let velocity = sim.run(10).sample(struck).velocity;
            // They are stopped up to half a slop apart, which is 4% of the distance between their centres.
            assert_near("sine", velocity.y / velocity.length(), sine, 0.045 * sine);
            assert_near("speed", velocity.length(), 8.0 * f64::from(velocity.x / velocity.length()), 0.01);
        });
    }
}

#[test]
fn equal_elastic_bodies_exchange_velocities_however_fast_they_fly_together() {
    for (shape, speeds) in [(ball(0.03), [8.0, -5.0]), (rect(0.05, 0.3), [60.0, 45.0])] {
        for phase in PHASES {
            in_every_frame(|sim| {
                let [a, b] = [(-1.0 - 0.2 * phase, speeds[0]), (0.0, speeds[1])].map(|(x, speed)| {
                    sim.without_gravity().add(body(x, 0.0, elastic(shape.clone())).velocity([speed, 0.0]))
                });
                for _ in 0..10 {
                    let before = sim.sample(b).x;
                    assert!(sim.run(1).sample(a).x < sim.sample(b).x, "they passed");
                    assert!(
                        sim.sample(b).x - before > f64::from(speeds[1]) / 60.0 - 0.001,
                        "the one ahead was held back"
                    );
                }
                assert_near("speed", sim.sample(a).velocity.x, speeds[1].into(), 0.01);
                assert_near("speed", sim.sample(b).velocity.x, speeds[0].into(), 0.01);
            });
        }
    }
}

#[test]
fn a_thin_paddle_keeps_everything_ahead_of_it_in_order() {
    for (shape, count, asleep) in [(ball(0.04), 1, true), (rect(0.08, 0.08), 3, false), (rect(0.08, 0.08), 3, true)] {
        for phase in PHASES {
            in_every_frame(|sim| {
                let paddle =
                    Body::kinematic().at([-0.5 - 0.2 * phase, 0.0]).shape(rect(0.1, 1.0)).velocity([12.0, 0.0]);
                let row = (0..count).map(|index| body(0.085 * f64::from(index), 0.0, shape.clone()).asleep(asleep));
                let ids: Vec<_> = [paddle].into_iter().chain(row).map(|body| sim.without_gravity().add(body)).collect();
                for _ in 0..10 {
                    sim.run(1);
                    assert!(ids.iter().map(|&id| sim.sample(id).x).is_sorted(), "something was passed");
                }
            });
        }
    }
}

#[test]
fn a_bat_launches_a_ball_and_reports_the_hit_even_if_its_swing_ends_at_once() {
    for (restitution, asleep) in [(0.0, true), (1.0, false)] {
        for phase in PHASES {
            in_every_frame(|sim| {
                // The bat would reach the ball at an angle of -0.1, and turns by 0.5 in the step.
                let bat = Body::kinematic().angle(-0.15 - 0.4 * phase).spin(30.0).shape(frictionless(rect(2.0, 0.06)));
                let bat = sim.without_gravity().add(bat);
                let id = sim.add(body(0.7, 0.0, ball(0.04).restitution(restitution).events(true)).asleep(asleep));
                assert_eq!(sim.run(1).world.events().hits().len(), 1);
                assert_eq!(sim.world.events().woke().len(), usize::from(asleep));
                sim.body_mut(bat).set_spin(0.0).unwrap();
                let speed = sim.run(1).sample(id).velocity.length();
                assert_near("speed", speed, f64::from(1.0 + restitution) * 30.0 * 0.7, 0.3);
            });
        }
    }
}

#[test]
fn a_flipper_sends_a_falling_ball_back_up() {
    for (spin, fall, height) in [(15.0, 5.0, 0.45), (25.0, 15.0, 0.75), (20.0, 10.0, 0.35)] {
        in_every_frame(|sim| {
            let post = sim.add(Body::fixed());
            let bat =
                sim.add(body(0.0, 0.0, frictionless(Shape::capsule([0.0, 0.0], [1.0, 0.0], 0.05)).density(500.0)));
            let id = sim.add(body(0.7, height, frictionless(ball(0.1))).velocity([0.0, -fall]));
            sim.add_angular_joint(Joint::revolute(post, bat).limits(0.0, 0.9).motor(Motor::new(spin, 1e5)));
            let after = sim.run(6).sample(id);
            assert!(after.y > height && after.velocity.y > 0.0, "{after:?}");
        });
    }
}

#[test]
fn a_heavy_body_is_not_held_up_by_the_light_ones_that_it_hits() {
    for (shape, asleep) in [(rect(0.1, 2.0), false), (ball(0.2), true)] {
        in_every_frame(|sim| {
            let heavy = sim.without_gravity().add(body(0.0, 0.0, shape.clone().density(1e5)).velocity([30.0, 0.0]));
            for index in 1..=10 {
                let y = if index % 2 == 0 { 0.18 } else { -0.18 };
                sim.add(
                    body(0.93 * f64::from(index), y * (1.0 + 0.02 * f64::from(index)), elastic(ball(0.02)))
                        .asleep(asleep),
                );
            }
            assert_near("distance", sim.run(20).sample(heavy).x, 10.0, 0.01);
        });
    }
}

/// A layer is woken in one step and has its contacts in the next, so the block may be two steps deep and no more.
#[test]
fn a_fast_block_does_not_swallow_a_wall_that_was_inserted_asleep() {
    for (size, [columns, rows], side, speed) in [(0.4, [40, 12], 3.0, 40.0), (0.1, [50, 6], 1.0, 12.0)] {
        in_every_frame_with(Solver::Auto, |sim| {
            let block = body(-0.5 * f64::from(side) - 0.5, 0.0, rect(side, side).density(50.0)).velocity([speed, 0.0]);
            let block = sim.without_gravity().add(block);
            let brick = |index: u32| {
                let (x, y) = (f64::from(index / rows) + 0.5, f64::from(index % rows) - 0.5 * f64::from(rows - 1));
                body(x * f64::from(size), y * f64::from(size), rect(size, size)).asleep(true)
            };
            let wall: Vec<_> = (0..columns * rows).map(|index| sim.add(brick(index))).collect();
            let allowed = (2.0 * speed / 60.0 / size).ceil() * (side / size).ceil().min(rows as f32);
            for _ in 0..15 {
                let center = sim.run(1).sample(block).center;
                let offsets = wall.iter().map(|&id| sim.sample(id).center - center);
                let inside = offsets.filter(|offset| offset.x.abs().max(offset.y.abs()) < 0.5 * side).count();
                assert!(inside as f32 <= allowed, "{inside} bricks are inside the block");
            }
        });
    }
}

#[test]
fn what_would_miss_or_may_not_collide_is_not_slowed() {
    let apart = Filter::default().mask(0);
    for (kind, height, filter) in [(BodyKind::Dynamic, 0.13, Filter::default()), (BodyKind::Kinematic, 0.0, apart)] {
        in_every_frame(|sim| {
            sim.without_gravity().add(Body::new(kind).shape(rect(0.1, 0.1).filter(filter)).velocity([-9.0, 0.0]));
            let id = sim.add(body(-2.0, height, elastic(ball(0.05))).velocity([12.0, 0.0]));
            assert_near("distance off", sim.run(20).sample(id).distance_to(2.0, height), 0.0, 1e-4);
        });
    }
}

/// Small elastic bodies on a lattice, thrown at up to 8 m/s along each axis.
fn gas(side: u32) -> impl DoubleEndedIterator<Item = Body> {
    let mut random = random(side);
    let place = |index: u32| 0.25 * (f64::from(index) - f64::from(side - 1) / 2.0);
    let bodies = (0..side * side).map(|index| {
        let shape = if index % 3 == 0 { rect(0.12, 0.12) } else { ball(0.04) };
        let at = body(place(index % side), place(index / side), elastic(shape)).key(index.into());
        at.velocity([random(8.0), random(8.0)])
    });
    bodies.collect::<Vec<_>>().into_iter()
}

#[test]
fn a_gas_of_small_fast_bodies_keeps_its_energy() {
    for gravity in [0.0, 10.0] {
        in_every_frame_with(Solver::Auto, |sim| {
            sim.set_gravity(0.0, -gravity).add_room(2.0, 0.5, elastic);
            gas(7).for_each(|body| _ = sim.add(body));
            let energy = |sample: &Sample| sample.kinetic_energy() + f64::from(gravity * sample.mass) * sample.center.y;
            let before = sim.sum(energy);
            assert_near("share of energy", sim.run(180).sum(energy) / before, 1.0, 0.01);
        });
    }
}

#[test]
fn the_hits_in_a_gas_depend_on_neither_caches_nor_the_order_of_creation() {
    let world_of = |bodies: &mut dyn Iterator<Item = Body>| -> World {
        let mut sim = Sim::new(FAR);
        sim.add_room(7.0, 0.5, elastic);
        sim.add(Body::kinematic().key(5000).spin(9.0).shape(rect(4.0, 0.02)));
        for body in bodies {
            let is_still = body.position.y < -2.0;
            sim.add(if is_still { body.velocity([0.0; 2]).asleep(true) } else { body });
        }
        sim.world
    };
    let (mut world, mut reversed) = (world_of(&mut gas(24)), world_of(&mut gas(24).rev()));
    for step in 0..40 {
        let mut fresh = reloaded(&world);
        [&mut world, &mut reversed, &mut fresh].into_iter().for_each(World::step);
        assert_same_state(&world, &fresh, step);
        assert_eq!(world.hash(), reversed.hash());
    }
}
