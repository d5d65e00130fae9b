//! Bodies that ride on turning bodies go round with them.

use sweep2d::{Body, BodyId, Shape, Solver, Vec2};

use super::builders::*;
use super::harness::*;

/// Adds a drum of two opposite walls, and a rider of half height 0.2 that lies on one of them, `aside` from its middle.
fn add_drum_and_rider(sim: &mut Sim, drum: Body, radius: f32, spin: f32, rider: Shape, aside: f32) -> [BodyId; 2] {
    let walls = [-1.0, 1.0].map(|side| rect(0.4, 3.0).offset([side * (radius + 0.4), 0.0]));
    let velocity = [-spin * aside, spin * radius];
    [drum.shapes(walls), body(radius.into(), aside.into(), rider).velocity(velocity)]
        .map(|body| sim.add(body.spin(spin)))
}

/// Where the rider is, as seen from the drum.
fn seat(sim: &Sim, [drum, rider]: [BodyId; 2]) -> Vec2 {
    let (drum, rider) = (sim.sample(drum), sim.sample(rider));
    let (axis, offset) = (Vec2::from_angle(drum.angle), rider.center - drum.center);
    Vec2::new(axis.dot(offset), axis.cross(offset))
}

#[test]
fn a_rider_in_a_drum_neither_sinks_nor_creeps() {
    for (radius, spin, rider, aside, gravity) in [
        (2.8, 4.0, rect(0.4, 0.4), 0.0, 10.0),
        (1.0, -10.0, rect(0.4, 0.8).restitution(0.5), 0.3, 0.0),
        (2.0, 5.0, Shape::capsule([0.0, -0.3], [0.0, 0.3], 0.2), -0.5, 0.0),
    ] {
        in_every_frame_with(Solver::Auto, |sim| {
            sim.set_gravity(0.0, -gravity);
            let pair = add_drum_and_rider(sim, Body::kinematic(), radius, spin, rider.clone(), aside);
            // A bouncy rider hops as the wall first takes its weight.
            let settled = seat(sim.run(30), pair);
            assert_near("distance from the axle", settled.x, radius.into(), 0.005);
            for _ in 0..20 {
                assert_near("creep", (seat(sim.run(60), pair) - settled).length(), 0.0, 0.005);
            }
        });
    }
}

#[test]
fn a_free_drum_and_its_rider_keep_their_energy() {
    for (radius, spin, density, aside) in [(2.8, 4.0, 1.0, 0.0), (1.0, -6.0, 10.0, 0.2)] {
        in_every_frame(|sim| {
            let rider = rect(0.4, 0.4).density(density);
            add_drum_and_rider(sim.without_gravity(), Body::dynamic(), radius, spin, rider, aside);
            let start = sim.sum(Sample::kinetic_energy);
            assert_near("share of energy", sim.run(600).sum(Sample::kinetic_energy) / start, 1.0, 0.01);
        });
    }
}
