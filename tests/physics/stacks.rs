//! Stacks stand, bear heavy loads and settle, also far from the origin.

use sweep2d::Shape;

use super::builders::*;
use super::harness::*;

#[test]
fn a_stack_is_as_tall_as_the_sum_of_its_bodies() {
    let rounded = Shape::rounded_rectangle(1.8, 0.3, 0.1);
    for (count, shape, height) in [
        (10, rect(1.0, 1.0), 1.0),
        (12, rect(4.0, 2.0).density(50.0), 2.0),
        (8, rounded, 0.5),
        (10, regular_polygon(4, 0.2), 0.08f64.sqrt()),
    ] {
        in_every_frame(|sim| {
            sim.without_sleep().add_ground(default_material);
            let position =
                |level: i32| (0.01 * height * f64::from(1 - 2 * (level % 2)), (f64::from(level) + 0.5) * height);
            let column: Vec<_> =
                (0..count).map(|level| sim.add(body(position(level).0, position(level).1, shape.clone()))).collect();
            sim.run(600).assert_rests_at(column[column.len() - 1], position(count - 1).1, 0.05);
        });
    }
}

/// The tray has a contact with every box, and all of those contacts couple through it.
#[test]
fn many_boxes_on_a_light_tray_come_to_rest() {
    for (count, tray_mass, has_legs) in [(8, 0.1, false), (24, 1.0, true), (60, 1.0, false)] {
        in_every_frame(|sim| {
            sim.without_sleep().add_ground(default_material);
            let (length, floor) = (0.6 * f64::from(count), if has_legs { 0.5 } else { 0.0 });
            let cube = || rect(0.5, 0.5).density(4.0);
            for side in [-0.25, 0.25].into_iter().filter(|_| has_legs) {
                sim.add(body(side * length, 0.25, cube()));
            }
            sim.add(body(0.0, floor + 0.1, rect(length as f32, 0.2).density(tray_mass / (0.2 * length as f32))));
            let boxes: Vec<_> = (0..count)
                .map(|place| sim.add(body(0.6 * (f64::from(place) + 0.5) - 0.5 * length, floor + 0.46, cube())))
                .collect();
            sim.run(400);
            boxes.iter().for_each(|&id| sim.assert_rests_at(id, floor + 0.45, 0.05));
        });
    }
}

#[test]
fn a_light_body_bears_one_a_hundred_times_heavier() {
    for (light, heavy, size, drop) in [
        (rect(1.0, 1.0), rect(1.0, 1.0).density(100.0), 1.0, 0.5),
        (rect(2.0, 1.0), rect(20.0, 1.0).density(10.0), 1.0, 0.0),
        (rect(0.5, 0.5), regular_polygon(4, 0.125f32.sqrt()).density(100.0), 0.5, 0.1),
    ] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let (light, heavy) =
                (sim.add(body(0.0, 0.5 * size, light.clone())), sim.add(body(0.0, 1.5 * size + drop, heavy.clone())));
            sim.run(300).assert_rests_at(light, 0.5 * size, 0.02);
            sim.assert_rests_at(heavy, 1.5 * size, 0.05);
        });
    }
}

#[test]
fn a_heavy_box_dropped_off_centre_does_not_squeeze_out_a_light_one() {
    for (density, offset, drop) in [(10.0, 0.3, 0.5), (30.0, 0.3, 0.2), (100.0, 0.2, 0.2), (100.0, -0.1, 0.5)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            sim.add(body(0.0, 0.5, rect(1.0, 1.0)));
            let heavy = sim.add(body(offset, 1.5 + drop, rect(1.0, 1.0).density(density)));
            sim.run(400).assert_rests_at(heavy, 1.5, 0.05);
        });
    }
}

/// The stack lands at 6.3 m/s or more. It sinks for a moment and is pushed back out, but its top must not then rise
/// above its rigid height by more than the contact margin, which is 1% of the drop.
#[test]
fn a_dropped_stack_with_no_restitution_does_not_rebound() {
    for (count, shape) in [(2, rect(1.0, 1.0)), (5, rect(1.0, 1.0)), (3, rect(3.0, 1.0).density(20.0)), (4, ball(0.5))]
    {
        for height in [2.0, 2.03, 2.06, 2.09] {
            in_every_frame(|sim| {
                sim.add_ground(default_material);
                let stack: Vec<_> = (0..count)
                    .map(|level| sim.add(body(0.0, height + 0.5 + f64::from(level), shape.clone())))
                    .collect();
                // Every stack has landed after 40 steps.
                let path = sim.run(40).trajectory(stack[stack.len() - 1], 60);
                let highest = path.iter().fold(0.0, |most, sample| sample.y.max(most));
                assert_near("highest", highest, f64::from(count) - 0.5, 0.02);
            });
        }
    }
}

#[test]
fn a_slow_body_keeps_moving_anywhere() {
    for speed in [0.1, -0.001] {
        in_every_frame(|sim| {
            let id = sim
                .without_gravity()
                .without_sleep()
                .add(body(0.0, 0.0, ball(0.5).offset([0.3, 0.0])).velocity([speed, 0.0]));
            assert_near("travel", sim.run(600).sample(id).x, f64::from(speed) * 10.0, 1e-5);
        });
    }
}

#[test]
fn a_shape_far_from_its_static_body_is_as_good_as_a_near_one() {
    let mut sim = Sim::new(METRES);
    sim.add(fixed(0.0, 0.0, rect(8.0, 1.0).offset([1e5, -0.5])));
    let stack = [0.5, 1.5, 2.5].map(|y| sim.add(body(1e5 + 0.1 * y, y, rect(1.0, 1.0))));
    sim.run(300).assert_rests_at(stack[2], 2.5, 0.005);
    assert_near("drift", sim.sample(stack[2]).x, 1e5 + 0.25, 0.002);
}

#[test]
fn the_large_pyramid_stands() {
    let mut run = sweep2d_scenes::Run::new(&sweep2d_scenes::builtin::large_pyramid()).unwrap();
    run.run_to(500).unwrap();
    let top = run.bodies().last().unwrap().1.position();
    assert!(top.y > 98.7 && top.x.abs() < 0.3, "the top box is at {top}");
}

#[test]
fn a_room_of_boxes_settles_and_then_gives_no_stage_any_work() {
    let mut run = sweep2d_scenes::Run::new(&sweep2d_scenes::builtin::settle(400, 1)).unwrap();
    run.run_to(1800).unwrap();
    assert_eq!(run.world().bodies().filter(|body| body.is_asleep()).count(), 400);
    let stats = run.world().stats();
    assert_eq!((stats.awake_bodies, stats.pairs, stats.contacts, stats.islands), (0, 0, 0, 0));
}

#[test]
fn a_column_comes_to_rest_upright() {
    for (count, size) in [(20, 1.0), (15, 0.5), (12, 0.25)] {
        in_every_frame(|sim| {
            sim.without_sleep().add_ground(default_material);
            let cube = |level: i32| {
                let (x, y) = (0.01 * f64::from(1 - 2 * (level % 2)), f64::from(level) + 0.5);
                body(x * size, y * size, rect(size as f32, size as f32))
            };
            let top = (0..count).map(|level| sim.add(cube(level))).fold(None, |_, id| Some(id)).unwrap();
            sim.run(900).assert_rests_at(top, (f64::from(count) - 0.5) * size, 0.1);
            assert_near("lean", sim.sample(top).x, 0.0, 0.05 * size);
        });
    }
}
