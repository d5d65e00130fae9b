//! Restitution: bounce heights, and the energy of elastic collisions.

use sweep2d::{Settings, Shape, Solver};

use super::builders::*;
use super::harness::*;

fn apexes(trajectory: &[Sample]) -> Vec<f64> {
    trajectory.windows(3).filter(|at| at[0].y < at[1].y && at[1].y >= at[2].y).map(|at| at[1].y).collect()
}

#[test]
fn an_elastic_body_keeps_its_height() {
    let capsule = Shape::capsule([-0.5, 0.0], [0.5, 0.0], 0.2);
    for (shape, height, locked) in
        [(ball(0.5), 4.5, false), (ball(0.05), 2.0, false), (rect(1.0, 1.0), 3.0, true), (capsule, 4.0, true)]
    {
        in_every_frame(|sim| {
            sim.add_ground(elastic);
            let id = sim.add(body(0.0, height, elastic(shape.clone())).lock_rotation(locked));
            let apexes = apexes(&sim.trajectory(id, 1200));
            assert!(apexes.len() >= 10);
            apexes.into_iter().for_each(|apex| assert_near("apex", apex, height, 0.05));
        });
    }
}

#[test]
fn a_flat_landing_stays_flat() {
    in_every_frame(|sim| {
        sim.add_ground(elastic);
        let id = sim.add(body(0.0, 3.0, elastic(rect(2.0, 0.5))));
        assert_near("apex", apexes(&sim.trajectory(id, 120))[0], 3.0, 0.05);
        assert_near("spin", sim.sample(id).spin, 0.0, 0.01);
    });
}

#[test]
fn a_ball_returns_to_restitution_squared_of_its_height() {
    for (restitution, drop, radius, ball_restitution) in
        [(0.5, 2.0, 0.25, 0.5), (0.8, 5.0, 1.0, 0.0), (0.3, 8.0, 0.1, 0.3), (0.7, 0.6, 0.5, 0.7)]
    {
        in_every_frame(|sim| {
            sim.add_ground(|floor| floor.restitution(restitution));
            let id = sim.add(body(0.0, drop + f64::from(radius), ball(radius).restitution(ball_restitution)));
            let rebound = apexes(&sim.trajectory(id, 150))[0] - f64::from(radius);
            assert_near("rebound", rebound, drop * f64::from(restitution * restitution), 0.06);
        });
    }
}

#[test]
fn a_glancing_impact_without_gravity_bounces_however_slow() {
    for (along, down) in [(5.0, 0.5), (-20.0, 0.3), (0.0, 0.26)] {
        in_every_frame(|sim| {
            sim.without_gravity().add_ground(elastic);
            let id = sim.add(body(0.0, 0.75, elastic(ball(0.25))).velocity([along, -down]));
            assert_near("speed away", sim.run(150).sample(id).velocity.y, down.into(), 0.01);
        });
    }
}

#[test]
fn an_elastic_room_keeps_its_energy() {
    for (side, speed, mixed) in [(10, 3.0, false), (6, 12.0, true), (8, 0.5, true)] {
        in_every_frame_with(Solver::Auto, |sim| {
            let mut random = random(1);
            sim.without_gravity().without_sleep().add_room(side as f32, 1.0, elastic);
            for index in 0..side * side {
                let shape = if mixed {
                    assorted_shapes(0.7)[index % 6].clone().density(1.0 + (index % 4) as f32)
                } else {
                    rect(0.5, 0.5)
                };
                let [x, y] = [index % side, index / side].map(|cell| cell as f64 - (side - 1) as f64 / 2.0);
                sim.add(body(x, y, elastic(shape)).velocity([random(speed), random(speed)]).spin(random(speed)));
            }
            let start = sim.sum(Sample::kinetic_energy);
            (0..30).for_each(|_| {
                assert_near("share of energy", sim.run(60).sum(Sample::kinetic_energy) / start, 1.0, 0.02)
            });
        });
    }
}

/// The room is crowded, so many bodies hit the floor while touching another body.
#[test]
fn an_elastic_room_keeps_its_energy_under_gravity() {
    let (balls, mixed, rods) = (vec![ball(0.3)], assorted_shapes(0.7).to_vec(), vec![rect(0.8, 0.1)]);
    for (side, shapes, bullets) in [(8, &balls, false), (5, &mixed, false), (6, &rods, false), (6, &rods, true)] {
        in_every_frame(|sim| {
            let mut random = random(2);
            sim.add_room(side as f32, 1.0, elastic);
            for (index, shape) in (0..side * side).zip(shapes.iter().cycle()) {
                let [x, y] = [index % side, index / side].map(|cell| cell as f64 - (side - 1) as f64 / 2.0);
                let bullet = bullets && index % 3 == 0;
                let shape = elastic(shape.clone()).density(if bullet { 3.0 } else { 1.0 });
                sim.add(body(x, y, shape).bullet(bullet).velocity([random(3.0), random(3.0)]).spin(random(3.0)));
            }
            let floor = sim.sum(|sample| -5.0 * side as f64 * f64::from(sample.mass));
            let start = sim.sum(Sample::energy) - floor;
            (0..20).for_each(|_| {
                assert_near("share of energy", (sim.run(60).sum(Sample::energy) - floor) / start, 1.0, 0.01)
            });
        });
    }
}

#[test]
fn an_impact_passes_down_a_row_of_touching_balls() {
    for count in [2, 5, 30] {
        in_every_frame(|sim| {
            sim.without_gravity().add(body(-2.0, 0.0, elastic(ball(0.5))).velocity([2.0, 0.0]));
            let row: Vec<_> =
                (0..count).map(|index| sim.add(body(f64::from(index), 0.0, elastic(ball(0.5))))).collect();
            assert_near("speed of the last", sim.run(60).sample(row[row.len() - 1]).velocity.x, 2.0, 0.02);
            assert_near("speed of the first", sim.sample(row[0]).velocity.x, 0.0, 0.02);
        });
    }
}

#[test]
fn a_bouncy_body_comes_to_rest_and_sleeps() {
    for shape in assorted_shapes(1.0) {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let id = sim.add(body(0.0, 2.0, shape.clone().restitution(0.8)));
            assert!(sim.run(900).sample(id).asleep);
        });
    }
}

#[test]
fn nothing_bounces_below_a_set_threshold() {
    let mut sim = Sim::new(METRES);
    sim.world.set_settings(Settings::default().bounce_threshold(1.0).gravity([0.0, 0.0])).unwrap();
    sim.add_ground(elastic);
    let [slow, fast] =
        [0.9, 1.1].map(|speed| sim.add(body(f64::from(speed) * 10.0, 1.0, elastic(ball(0.5))).velocity([0.0, -speed])));
    assert_near("slow", sim.run(60).sample(slow).velocity.y, 0.0, 0.01);
    assert_near("fast", sim.sample(fast).velocity.y, 1.1, 0.01);
}
