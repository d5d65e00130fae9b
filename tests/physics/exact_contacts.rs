//! Contacts on the exact solver are rigid: nothing sinks, rebounds or lags. The other tests of contacts run on it too.

use std::f64::consts::PI;

use sweep2d::{Body, Shape, Solver, Vec2};

use super::builders::*;
use super::harness::*;
use super::machine_parts::*;

/// How far above its final height a body gets, after it has first stopped falling.
fn rebound(fall: &[Sample]) -> f64 {
    let after_landing = fall.windows(2).skip_while(|pair| pair[1].y <= pair[0].y);
    after_landing.map(|pair| pair[1].y - fall[fall.len() - 1].y).fold(0.0, f64::max)
}

#[test]
fn what_lands_with_no_restitution_stays_down() {
    let stack = [5.5, 6.5, 7.5, 8.5].map(|y| (y, rect(1.0, 1.0)));
    let heavy_on_light = [(0.1, slab(1.2, 0.2, 20.0)), (3.7, slab(1.0, 1.0, 400.0))];
    let balls = [2.25, 2.75, 3.25].map(|y| (y, ball(0.25)));
    for (bodies, rest) in [(&stack[..], 3.5), (&heavy_on_light, 0.7), (&balls, 1.25)] {
        in_every_frame_with(Solver::Exact, |sim| {
            sim.add_ground(default_material);
            let ids: Vec<_> = bodies.iter().map(|(y, shape)| sim.add(body(0.0, *y, shape.clone()))).collect();
            let top = ids[ids.len() - 1];
            assert_near("rebound", rebound(&sim.trajectory(top, 80)), 0.0, 0.005);
            sim.assert_rests_at(top, rest, 0.005);
        });
    }
}

#[test]
fn a_box_dropped_on_its_like_stays_down_on_any_solver() {
    for (width, height, drop) in [(2.0, 1.0, 5.0), (0.6, 0.4, 1.5)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let [_, top] =
                [0.5 * height, 1.5 * height + drop].map(|y| sim.add(body(0.0, y.into(), rect(width, height))));
            assert_near("rebound", rebound(&sim.trajectory(top, 120)), 0.0, 0.02);
        });
    }
}

/// Stacks boxes a little out of line, and asserts that the top stays at its height to within a share of that height.
fn assert_column_stands(count: u16, [width, height]: [f32; 2], share: f64) {
    in_every_frame_with(Solver::Exact, |sim| {
        sim.without_sleep().add_ground(default_material);
        let place =
            |level: u16| [0.005 * width * [1.0, -1.0][usize::from(level % 2)], height * (f32::from(level) + 0.5)];
        let boxes: Vec<_> =
            (0..count).map(|level| sim.add(body_at(place(level).into(), rect(width, height)))).collect();
        let top = f64::from(place(count - 1)[1]);
        sim.run(300).assert_rests_at(boxes[boxes.len() - 1], top, share * top);
    });
}

#[test]
fn a_tall_column_loses_none_of_its_height() {
    assert_column_stands(100, [1.0, 1.0], 1e-4);
    assert_column_stands(40, [0.3, 0.1], 1e-4);
}

#[test]
fn dice_and_coins_smaller_than_the_contact_margin_stack() {
    assert_column_stands(5, [0.016, 0.016], 0.01);
    assert_column_stands(10, [0.024, 0.002], 0.01);
}

#[test]
fn a_light_body_bears_one_ten_thousand_times_heavier() {
    for (light, height) in [(slab(1.0, 0.5, 1.0), 0.5), (disc(0.1, 1.0), 0.2)] {
        in_every_frame_with(Solver::Exact, |sim| {
            sim.without_sleep().add_ground(default_material);
            for x in [-1.0, 1.0] {
                sim.add(body(x, height / 2.0, light.clone()));
            }
            let heavy = sim.add(body(0.2, height + 1.0, slab(4.0, 2.0, 1e4)));
            sim.run(120).assert_rests_at(heavy, height + 1.0, 0.002);
        });
    }
}

#[test]
fn a_smooth_wedge_drives_a_ball_out_at_its_speed_over_its_slope() {
    for (slope, speed, radius) in [(0.25f64, 0.5, 0.25), (0.1, 0.3, 0.6)] {
        in_every_frame_with(Solver::Exact, |sim| {
            sim.add_ground(frictionless);
            let id = sim.add(body(0.0, radius.into(), frictionless(ball(radius))));
            let center = turned([0.0, radius + 0.3], slope.atan()) + [0.0, radius].into();
            let wedge = Body::kinematic().at(center).angle(slope.atan()).velocity([0.0, -speed]);
            sim.add(wedge.shape(frictionless(rect(16.0, 0.5))));
            let expected = f64::from(speed) / slope;
            assert_near("speed", sim.run(90).sample(id).velocity.x, expected, 0.1 * expected);
        });
    }
}

#[test]
fn a_smooth_ramp_drives_a_ball_up_a_wall_at_its_speed_times_its_slope() {
    for (slope, speed) in [(3f64, 1.0), (0.7, 4.0)] {
        in_every_frame_with(Solver::Exact, |sim| {
            sim.without_gravity().add(fixed(0.75, 0.0, frictionless(rect(1.0, 40.0))));
            let id = sim.add(body(0.0, 0.0, frictionless(ball(0.25))));
            let center = turned([0.0, -0.5], -slope.atan()) + [-0.1, 0.0].into();
            let ramp = Body::kinematic().at(center).angle(-slope.atan()).velocity([speed, 0.0]);
            sim.add(ramp.shape(frictionless(rect(20.0, 0.5))));
            let expected = f64::from(speed) * slope;
            assert_near("speed", sim.run(30).sample(id).velocity.y, expected, 0.1 * expected);
        });
    }
}

#[test]
fn a_body_that_a_ram_squeezes_against_a_wall_neither_passes_it_nor_is_shot_out() {
    for (shape, speed) in [(rect(0.5, 0.5), 1.0f32), (ball(0.25).density(200.0), 0.5)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            sim.add(fixed(0.05, 2.0, rect(0.1, 4.0)));
            let id = sim.add(body(-0.3, 0.25, shape.clone()));
            let ram = sim.add(Body::kinematic().at([-1.8, 1.0]).shape(rect(1.0, 2.0)));
            // The ram stops 0.3 m from the wall.
            for (velocity, steps) in [(speed, (60.0 / speed) as u32), (0.0, 60), (-speed, 90)] {
                sim.set_velocity(ram, [velocity, 0.0]);
                for sample in sim.trajectory(id, steps) {
                    assert!(sample.x < 0.0 && sample.velocity.length() < 3.0, "{sample:?}");
                }
            }
        });
    }
}

#[test]
fn a_tumbling_body_lands_on_one_way_tiles() {
    for (tile, shape, rest, spin) in
        [(1.0, rect(0.8, 0.8), 0.4, 3.0), (0.25, Shape::capsule([-0.4, 0.0], [0.4, 0.0], 0.1), 0.1, -6.0)]
    {
        in_every_frame(|sim| {
            for x in (-16..=16).map(|index| f64::from(index) * f64::from(tile)) {
                sim.add(fixed(x, -0.1, rect(tile, 0.2).one_way([0.0, 1.0])));
            }
            let id = sim.add(body(0.4, 3.0, shape.clone()).angle(0.5).spin(spin));
            sim.run(240).assert_rests_at(id, rest, 0.01);
        });
    }
}

#[test]
fn a_jump_whose_feet_end_just_short_of_a_one_way_platform_falls_back() {
    for (shape, half_height, top, short) in [(rect(0.5, 1.0), 0.5, 2.0, 0.1), (ball(0.2), 0.2, 4.0, 0.05)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            sim.add(fixed(0.0, f64::from(top) - 0.1, rect(4.0, 0.2).one_way([0.0, 1.0])));
            let id = sim.add(body(0.0, half_height, shape.clone()).velocity([0.0, f32::sqrt(20.0 * (top - short))]));
            sim.run(150).assert_rests_at(id, half_height, 0.01);
        });
    }
}

#[test]
fn a_sloping_conveyor_carries_a_load_at_its_speed() {
    for (angle, speed, shape) in [(0.3, 1.5, rect(1.0, 1.0)), (-0.4, -0.3, slab(3.0, 1.0, 2000.0))] {
        in_every_frame(|sim| {
            let belt = rect(40.0, 1.0).surface_speed(speed * sim.frame.scale);
            sim.add(fixed(0.0, 0.0, belt).angle(angle));
            let id = sim.add(body_at(turned([0.0, 1.0], angle), shape.clone()).angle(angle));
            assert_near("speed", turned(sim.run(180).sample(id).velocity, -angle).x, speed.into(), 0.01);
        });
    }
}

/// A body of inertia k m r^2 gains g sin(a) / (1 + k).
#[test]
fn a_wheel_rolls_down_a_slope_as_fast_as_its_inertia_allows() {
    for (angle, radius, k) in [(-0.3f64, 0.5, 0.5), (0.15, 0.1, 1.0)] {
        in_every_frame(|sim| {
            sim.add(fixed(0.0, 0.0, rect(40.0, 1.0)).angle(angle));
            let inertia = k * (radius * sim.frame.scale).powi(2);
            let id = sim.add(body_at(turned([0.0, 0.5 + radius], angle), disc(radius, 1.0)).inertia(inertia));
            let speed = 20.0 * angle.sin().abs() / f64::from(1.0 + k);
            assert_near("speed", sim.run(120).sample(id).velocity.length(), speed, 0.01 * speed);
        });
    }
}

#[test]
fn balls_fired_at_the_seams_of_a_concave_bowl_do_not_get_in() {
    for (sides, inner, radius, speed) in [(12, 3.0, 0.05, 25.0), (5, 2.0, 0.15, 60.0)] {
        in_every_frame(|sim| {
            let toward = |seam: u32| Vec2::from_angle(PI + PI * f64::from(seam) / f64::from(sides));
            let outside = (0..=sides).map(|seam| toward(seam) * (inner + 0.5));
            let inside = (0..=sides).rev().map(|seam| toward(seam) * inner);
            sim.add(Body::fixed().shapes(Shape::concave(outside.chain(inside)).unwrap()));
            let fire =
                |seam| sim.add(body_at(toward(seam) * (inner - 1.0), ball(radius)).velocity(toward(seam) * speed));
            let balls: Vec<_> = (1..sides).map(fire).collect();
            for _ in 0..120 {
                sim.run(1);
                for sample in balls.iter().map(|&id| sim.sample(id)).filter(|sample| sample.y < 0.0) {
                    assert_near("reach", sample.distance_to(0.0, 0.0), 0.0, f64::from(inner - radius) + 0.02);
                }
            }
        });
    }
}

#[test]
fn each_contact_of_a_stack_reports_the_weight_above_it() {
    for masses in [[1.0, 1.0, 1.0], [0.5, 3000.0, 2.0]] {
        in_every_frame_with(Solver::Exact, |sim| {
            sim.without_sleep().add_ground(default_material);
            let stack = [0, 1, 2].map(|level| sim.add(body(0.0, level as f64 + 0.5, slab(1.0, 1.0, masses[level]))));
            sim.run(30);
            for (level, id) in stack.into_iter().enumerate() {
                let below = sim.world.body(id).unwrap().contacts().map(|contact| contact.impulse).fold(0.0, f32::max);
                let weight = 10.0 * masses[level..].iter().sum::<f32>();
                assert_near("share of the weight", 60.0 * below / sim.frame.scale / weight, 1.0, 0.002);
            }
        });
    }
}

/// A ladder against a smooth wall stands if the floor's friction is at least half the tangent of its lean.
#[test]
fn a_ladder_stands_only_if_friction_allows() {
    for (lean, mass) in [(0.5f64, 10.0), (0.9, 2000.0)] {
        for (share, stands) in [(1.05, true), (0.9, false)] {
            in_every_frame_with(Solver::Exact, |sim| {
                let friction = share * lean.tan() as f32 / 2.0;
                sim.without_sleep().add_ground(|floor| floor.friction(friction));
                sim.add(fixed(-0.5, 5.0, frictionless(rect(1.0, 10.0))));
                let (x, y) = (2.0 * lean.sin() + 0.01, 2.0 * lean.cos() + 0.01);
                let shape = Shape::capsule([0.0, -2.0], [0.0, 2.0], 0.01).friction(friction);
                let ladder = sim.add(body(x, y, shape.density(mass / 0.08)).angle(lean));
                let slip = sim.run(180).sample(ladder).angle - lean;
                assert!(if stands { slip.abs() < 0.001 } else { slip > 0.2 }, "it has slipped by {slip}");
            });
        }
    }
}

/// A wedge whose half angle is within the angle of friction locks itself.
#[test]
fn a_body_that_falls_into_a_narrow_groove_sticks_there() {
    for (half_angle, shape) in [(0.1, ball(0.3)), (0.5, regular_polygon(5, 0.3)), (0.55, disc(0.3, 500.0))] {
        in_every_frame_with(Solver::Exact, |sim| {
            for side in [-1.0, 1.0] {
                sim.add(
                    fixed(0.0, 0.0, rect(1.0, 12.0).offset([0.5 * side, 6.0])).angle(f64::from(-side) * half_angle),
                );
            }
            let id = sim.without_sleep().add(body(0.02, 0.3 / half_angle.sin() + 2.0, shape.clone()));
            let fall = sim.trajectory(id, 120);
            assert_near("rebound", rebound(&fall), 0.0, 0.02);
            assert_near("speed", fall[120].velocity.length(), 0.0, 0.001);
        });
    }
}
