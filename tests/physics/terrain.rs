//! Tiles, chains of segments and one-way platforms.

use sweep2d::{Body, Chain, Shape};

use super::builders::*;
use super::harness::*;

/// Floors from x = 0 to 40 whose top is y = 0, each made of many shapes.
fn floors() -> Vec<Vec<Body>> {
    let tile = |x: f64, width: f32, depth: f32| fixed(x, f64::from(-depth / 2.0), frictionless(rect(width, depth)));
    let line =
        |one_sided| Chain::open((0..=40).rev().map(|x| [x as f32, 0.0])).one_sided(one_sided).segments().unwrap();
    let wedge =
        |x: f32, top: bool| Shape::polygon([[x, 0.0], [x + 1.0, -1.0], if top { [x + 1.0, 0.0] } else { [x, -1.0] }]);
    vec![
        (0..40).map(|x| tile(f64::from(x) + 0.5, 1.0, 1.0)).collect(),
        (0..400).map(|x| tile(0.1 * f64::from(x) + 0.05, 0.1, 0.1)).collect(),
        (0..40).map(|x| tile(f64::from(x) + 0.5, 1.1, 1.0 + (x % 3) as f32)).collect(),
        vec![Body::fixed().shapes((0..40).flat_map(|x| [true, false].map(|top| frictionless(wedge(x as f32, top)))))],
        vec![Body::fixed().shapes(line(false).into_iter().map(frictionless))],
        vec![Body::fixed().shapes(line(true).into_iter().map(frictionless))],
    ]
}

#[test]
fn flush_shapes_are_one_smooth_surface() {
    let capsule = Shape::capsule([-0.3, 0.0], [0.3, 0.0], 0.5);
    for (shape, speed) in [
        (rect(1.0, 1.0), 5.0),
        (ball(0.5), 5.0),
        (capsule, -0.7),
        (regular_polygon(3, 1.0), 35.0),
        (rect(3.0, 1.0).density(100.0), -12.0),
    ] {
        for floor in floors() {
            in_every_frame(|sim| {
                floor.iter().for_each(|tile| _ = sim.add(tile.clone()));
                let id = sim.add(
                    body(if speed > 0.0 { 1.5 } else { 38.0 }, 0.5, frictionless(shape.clone())).velocity([speed, 0.0]),
                );
                for sample in sim.trajectory(id, (1800.0 / speed.abs()).min(360.0) as u32) {
                    assert_near("speed", sample.velocity.x, speed.into(), 0.02);
                    assert_near("height", sample.y, 0.5, 0.01);
                }
            });
        }
    }
}

#[test]
fn a_hard_landing_on_a_seam_loses_no_speed_along_it() {
    for start in 0..12 {
        in_every_frame(|sim| {
            floors()[0].iter().for_each(|tile| _ = sim.add(tile.clone()));
            let x = 2.0 + f64::from(start) / 12.0;
            let id = sim.add(body(x, 3.0, frictionless(rect(1.0, 1.0))).velocity([6.0, -5.0]).lock_rotation(true));
            assert_near("speed", sim.run(90).sample(id).velocity.x, 6.0, 0.02);
        });
    }
}

#[test]
fn a_body_pressed_to_a_tiled_wall_falls_freely() {
    in_every_frame(|sim| {
        sim.set_gravity(30.0, -10.0);
        (0..30).for_each(|y| _ = sim.add(fixed(1.0, -f64::from(y), frictionless(rect(1.0, 1.0)))));
        let id = sim.add(body(0.0, 0.0, frictionless(rect(1.0, 1.0))));
        assert_near("speed", sim.run(120).sample(id).velocity.y, -20.0, 0.02);
    });
}

#[test]
fn a_real_step_blocks_and_a_real_corner_holds() {
    for (shape, height, rest) in
        [(rect(1.0, 1.0), 0.03, 9.5), (ball(0.5), 1.0, 9.5), (regular_polygon(3, 1.0), 1.0, 10.0 - 0.75f64.sqrt())]
    {
        in_every_frame(|sim| {
            sim.set_gravity(1.0, -10.0);
            floors()[0].iter().for_each(|tile| _ = sim.add(tile.clone()));
            sim.add(fixed(10.5, height / 2.0, frictionless(rect(1.0, height as f32))));
            let id = sim.add(body(8.0, 0.5, frictionless(shape.clone())).lock_rotation(true));
            sim.run(300).assert_rests_at(id, 0.5, 0.01);
            assert_near("x", sim.sample(id).x, rest, 0.01);
        });
    }
}

#[test]
fn tiles_can_go_and_come_while_running() {
    in_every_frame(|sim| {
        let tiles: Vec<_> = floors()[0].iter().map(|tile| sim.add(tile.clone())).collect();
        let id = sim.add(body(1.5, 0.5, frictionless(rect(0.5, 1.0))).velocity([3.0, 0.0]).lock_rotation(true));
        sim.run(10).world.remove(tiles[5]).unwrap();
        sim.run(10).add(floors()[0][5].clone());
        tiles[10..20].iter().for_each(|&tile| sim.world.remove(tile).unwrap());
        assert_near("speed over the new tile", sim.run(120).sample(id).velocity.x, 3.0, 0.01);
        assert!(sim.run(90).sample(id).y < -2.0, "it did not fall into the hole");
    });
}

#[test]
fn a_body_glides_through_a_bowl_of_lines_with_no_ghost_collisions() {
    for shape in [ball(0.5), rect(1.0, 1.0)] {
        in_every_frame(|sim| {
            let point = |step: i32| [step as f32 * 0.5, 0.002 * (step * step) as f32];
            sim.add(
                Body::fixed()
                    .shapes(Chain::open((-60..=60).map(point)).segments().unwrap().into_iter().map(frictionless)),
            );
            let id = sim.add(body(0.0, 0.51, frictionless(shape.clone())).velocity([6.0, 0.0]));
            let start = sim.sample(id).energy();
            // At each bend of 0.008 radians, the body loses sin^2(0.008) of its energy.
            assert_near("share of energy", sim.run(600).sample(id).energy() / start, 0.995, 0.01);
        });
    }
}

#[test]
fn a_concave_outline_holds_a_ball_in_its_hollow() {
    in_every_frame(|sim| {
        let cup =
            [[-2.0, 2.0], [-2.0, -1.0], [2.0, -1.0], [2.0, 2.0], [1.0, 2.0], [1.0, 0.0], [-1.0, 0.0], [-1.0, 2.0]];
        sim.add(Body::fixed().shapes(Shape::concave(cup).unwrap()));
        let id = sim.add(body(0.0, 4.0, ball(0.5)));
        sim.run(120).assert_rests_at(id, 0.5, 0.01);
    });
}

#[test]
fn a_one_way_platform_is_passed_from_below_and_landed_on_from_above() {
    let line = Chain::open([[3.0, 0.0], [-3.0, 0.0]]).one_sided(true).segments().unwrap().remove(0);
    let thin = Shape::segment([-3.0, 0.0], [3.0, 0.0]).one_way([0.0, 1.0]);
    for platform in [rect(6.0, 0.4).offset([0.0, -0.2]).one_way([0.0, 1.0]), thin, line] {
        for (shape, speed) in [(rect(1.0, 1.0), 9.0), (ball(0.5), 45.0)] {
            in_every_frame(|sim| {
                sim.add(fixed(0.0, 0.0, platform.clone()));
                let id = sim.add(body(0.0, -2.0, shape.clone()).velocity([0.0, speed]));
                assert_near("speed after passing", sim.run(45).sample(id).velocity.y, f64::from(speed) - 7.5, 0.01);
                sim.run(600).assert_rests_at(id, 0.5, 0.01);
            });
        }
    }
}

#[test]
fn a_jump_that_falls_short_of_a_one_way_platform_drops_back() {
    in_every_frame(|sim| {
        sim.add(fixed(0.0, -0.2, rect(6.0, 0.4).one_way([0.0, 1.0])));
        let id = sim.add(body(0.0, -1.5, rect(1.0, 1.0)).velocity([0.0, 6.0]));
        assert_near("speed", sim.run(90).sample(id).velocity.y, -9.0, 0.01);
    });
}

#[test]
fn a_sleeper_drops_through_one_platform_and_lands_on_the_next() {
    in_every_frame(|sim| {
        for (x, y) in [(-1.0, -0.1), (1.0, -0.1), (0.0, -3.1)] {
            sim.add(fixed(x, y, rect(2.0, 0.2).one_way([0.0, 1.0])));
        }
        let id = sim.add(body(0.0, 0.5, rect(1.0, 1.0)));
        assert!(sim.run(90).sample(id).asleep);
        sim.body_mut(id).drop_through().unwrap();
        sim.run(120).assert_rests_at(id, -2.5, 0.01);
    });
}
