//! The reported faults in events and queries, in every frame.

use sweep2d::{Body, BodyId, Ray};

use super::lab::*;

/// Each sensor event of some steps: whether it is a begin, the sensor and the visitor.
fn sensed(lab: &mut Lab, steps: u32) -> Vec<(bool, BodyId, BodyId)> {
    let mut all = Vec::new();
    for _ in 0..steps {
        let events = lab.run(1).world.events();
        all.extend(events.sensor_ends().iter().map(|pair| (false, pair.a.body, pair.b.body)));
        all.extend(events.sensor_begins().iter().map(|pair| (true, pair.a.body, pair.b.body)));
    }
    all
}

#[test]
fn a_visit_ends_under_its_own_name_whoever_goes() {
    let changes: [fn(&mut Lab, [BodyId; 2]); 3] = [
        |lab, [_, visitor]| lab.world.remove(visitor).unwrap(),
        |lab, [zone, _]| lab.world.remove(zone).unwrap(),
        |lab, [_, visitor]| lab.teleport(visitor, [0.0, 30.0]),
    ];
    for change in changes {
        for wait in [1, 100] {
            everywhere(|lab| {
                let (zone, visitor) = (
                    lab.in_space().add(fixed(0.0, 0.0, rect(4.0, 4.0).sensor(true))),
                    lab.add(body(0.0, 0.0, ball(0.25))),
                );
                assert_eq!(sensed(lab, wait), [(true, zone, visitor)]);
                change(lab, [zone, visitor]);
                lab.add(body(20.0, 0.0, ball(0.25)));
                assert_eq!(sensed(lab, 20), [(false, zone, visitor)]);
            });
        }
    }
}

#[test]
fn a_bullet_sets_off_a_thin_sensor() {
    for (shape, speed, gate) in [
        (ball(0.1), 60.0, Body::fixed()),
        (rect(0.02, 0.02), 500.0, Body::kinematic().velocity([-1.0, 0.0])),
        (regular(3, 0.1), 45.0, Body::dynamic()),
    ] {
        everywhere(|lab| {
            let gate = lab.in_space().add(gate.clone().shape(rect(0.1, 4.0).sensor(true)));
            let bullet = lab.add(body(-5.5, 0.0, shape.clone()).velocity([speed, 0.0]).bullet(true));
            assert_eq!(sensed(lab, 20), [(true, gate, bullet), (false, gate, bullet)]);
        });
    }
}

fn hit(lab: &Lab, from: [f64; 2], to: [f64; 2]) -> Option<(BodyId, i32)> {
    let hit = lab.world.cast_ray(Ray::new(lab.place(from), lab.place(to))).unwrap();
    hit.map(|hit| (hit.target.body, (1000.0 * hit.distance / lab.frame.scale).round() as i32))
}

#[test]
fn a_ray_sees_every_edit_with_no_step_between() {
    for target in [
        body(5.0, 0.0, ball(0.5)),
        fixed(5.0, 0.0, rect(1.0, 1.0)),
        body(5.0, 0.0, regular(4, 0.5f32.sqrt())).asleep(true),
    ] {
        everywhere(|lab| {
            let id = lab.in_space().add(target.clone());
            assert_eq!(hit(lab, [0.0, 0.0], [50.0, 0.0]), Some((id, 4500)));
            lab.run(1).teleport(id, [0.0, 20.0]);
            assert_eq!(hit(lab, [0.0, 0.0], [50.0, 0.0]), None);
            assert_eq!(hit(lab, [0.0, 0.0], [0.0, 50.0]), Some((id, 19500)));
        });
    }
}

#[test]
fn a_ray_from_inside_hits_at_once_and_an_empty_one_outside_misses() {
    for shape in assortment(3.0) {
        everywhere(|lab| {
            let id = lab.add(fixed(0.0, 0.0, shape.clone()));
            assert_eq!(hit(lab.run(1), [0.0, 0.5], [10.0, 0.5]), Some((id, 0)));
            assert_eq!(hit(lab, [2.5, 0.0], [2.5, 0.0]), None);
        });
    }
}
