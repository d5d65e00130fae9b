//! Sensor events and ray casts in cases that engines often get wrong, in every frame of reference.

use sweep2d::{Body, BodyId, Ray};

use super::builders::*;
use super::harness::*;

/// Takes some steps, and returns each sensor event: whether it is a begin, the sensor and the visitor.
fn sensor_events(sim: &mut Sim, steps: u32) -> Vec<(bool, BodyId, BodyId)> {
    let mut all = Vec::new();
    for _ in 0..steps {
        let events = sim.run(1).world.events();
        all.extend(events.sensor_ends().iter().map(|pair| (false, pair.a.body, pair.b.body)));
        all.extend(events.sensor_begins().iter().map(|pair| (true, pair.a.body, pair.b.body)));
    }
    all
}

#[test]
fn a_sensor_end_names_the_original_pair_whichever_body_leaves() {
    let changes: [fn(&mut Sim, [BodyId; 2]); 3] = [
        |sim, [_, visitor]| sim.world.remove(visitor).unwrap(),
        |sim, [zone, _]| sim.world.remove(zone).unwrap(),
        |sim, [_, visitor]| sim.teleport(visitor, [0.0, 30.0]),
    ];
    for change in changes {
        for wait in [1, 100] {
            in_every_frame(|sim| {
                let (zone, visitor) = (
                    sim.without_gravity().add(fixed(0.0, 0.0, rect(4.0, 4.0).sensor(true))),
                    sim.add(body(0.0, 0.0, ball(0.25))),
                );
                assert_eq!(sensor_events(sim, wait), [(true, zone, visitor)]);
                change(sim, [zone, visitor]);
                sim.add(body(20.0, 0.0, ball(0.25)));
                assert_eq!(sensor_events(sim, 20), [(false, zone, visitor)]);
            });
        }
    }
}

#[test]
fn a_bullet_sets_off_a_thin_sensor() {
    for (shape, speed, gate) in [
        (ball(0.1), 60.0, Body::fixed()),
        (rect(0.02, 0.02), 500.0, Body::kinematic().velocity([-1.0, 0.0])),
        (regular_polygon(3, 0.1), 45.0, Body::dynamic()),
    ] {
        in_every_frame(|sim| {
            let gate = sim.without_gravity().add(gate.clone().shape(rect(0.1, 4.0).sensor(true)));
            let bullet = sim.add(body(-5.5, 0.0, shape.clone()).velocity([speed, 0.0]).bullet(true));
            assert_eq!(sensor_events(sim, 20), [(true, gate, bullet), (false, gate, bullet)]);
        });
    }
}

/// The body that a ray hits first, and the distance in millimetres.
fn hit(sim: &Sim, from: [f64; 2], to: [f64; 2]) -> Option<(BodyId, i32)> {
    let hit = sim.world.cast_ray(Ray::new(sim.world_point(from), sim.world_point(to))).unwrap();
    hit.map(|hit| (hit.target.body, (1000.0 * hit.distance / sim.frame.scale).round() as i32))
}

#[test]
fn a_ray_sees_every_edit_with_no_step_between() {
    for target in [
        body(5.0, 0.0, ball(0.5)),
        fixed(5.0, 0.0, rect(1.0, 1.0)),
        body(5.0, 0.0, regular_polygon(4, 0.5f32.sqrt())).asleep(true),
    ] {
        in_every_frame(|sim| {
            let id = sim.without_gravity().add(target.clone());
            assert_eq!(hit(sim, [0.0, 0.0], [50.0, 0.0]), Some((id, 4500)));
            sim.run(1).teleport(id, [0.0, 20.0]);
            assert_eq!(hit(sim, [0.0, 0.0], [50.0, 0.0]), None);
            assert_eq!(hit(sim, [0.0, 0.0], [0.0, 50.0]), Some((id, 19500)));
        });
    }
}

#[test]
fn a_ray_from_inside_hits_at_once_and_an_empty_one_outside_misses() {
    for shape in assorted_shapes(3.0) {
        in_every_frame(|sim| {
            let id = sim.add(fixed(0.0, 0.0, shape.clone()));
            assert_eq!(hit(sim.run(1), [0.0, 0.5], [10.0, 0.5]), Some((id, 0)));
            assert_eq!(hit(sim, [2.5, 0.0], [2.5, 0.0]), None);
        });
    }
}
