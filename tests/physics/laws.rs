//! Conservation and symmetry, on seeded scenes.

use sweep2d::{BodyId, Joint, Vec2};

use super::builders::*;
use super::harness::*;

/// Bodies of every kind on a lattice, thrown at its middle.
fn add_converging_bodies(sim: &mut Sim, seed: u32, side: u32, restitution: f32) -> Vec<BodyId> {
    let mut random = random(seed);
    let cells = (0..side * side)
        .map(|index| (index, [index % side, index / side].map(|cell| cell as f32 - (side - 1) as f32 / 2.0)));
    let throw = |(index, [x, y]): (u32, [f32; 2])| {
        let shape =
            assorted_shapes(0.8)[index as usize % 6].clone().density(3.0 + random(2.5)).restitution(restitution);
        let thrown =
            body(x.into(), y.into(), shape).angle(random(3.0).into()).velocity([random(1.0) - x, random(1.0) - y]);
        sim.add(thrown.spin(random(3.0)))
    };
    cells.map(throw).collect()
}

fn momenta(sim: &Sim) -> [f64; 3] {
    let orbital = |sample: &Sample| {
        f64::from(sample.mass * sample.center.to_vec2().cross(sample.velocity) + sample.inertia * sample.spin)
    };
    [
        sim.sum(|sample| (sample.mass * sample.velocity.x).into()),
        sim.sum(|sample| (sample.mass * sample.velocity.y).into()),
        sim.sum(orbital),
    ]
}

#[test]
fn free_collisions_keep_momentum_and_angular_momentum() {
    for seed in 0..12 {
        in_every_frame(|sim| {
            let all = add_converging_bodies(sim.without_gravity().without_sleep(), seed, 5, (seed % 3) as f32 / 2.0);
            if seed % 2 == 1 {
                sim.add_joint(Joint::distance(all[0], all[1]));
                let [a, b] =
                    [(7, 0.5), (8, -0.5)].map(|(index, x)| Vec2::from_angle(-sim.sample(all[index]).angle) * x);
                sim.add_joint(Joint::revolute(all[7], all[8]).anchors(a, b));
            }
            let (before, scale) = (momenta(sim), sim.sum(|sample| (sample.mass * sample.velocity.length()).into()));
            let after = momenta(sim.run(180));
            assert_near("momentum along x", after[0], before[0], 1e-5 * scale);
            assert_near("momentum along y", after[1], before[1], 1e-5 * scale);
            assert_near("angular momentum", after[2], before[2], 0.01 * scale);
        });
    }
}

#[test]
fn energy_never_grows_without_a_source() {
    for seed in 0..12 {
        in_every_frame(|sim| {
            sim.add_room(7.0, 1.0, default_material);
            add_converging_bodies(sim, seed, 6, (seed % 4) as f32 / 3.0);
            let (start, scale) = (sim.sum(Sample::energy), sim.sum(|sample| (10.0 * 7.0 * sample.mass).into()));
            let mut lowest = start;
            for step in 0..300 {
                let now = sim.run(1).sum(Sample::energy);
                // Bodies that have sunk into each other are lifted out again, by a centimetre or two.
                assert!(
                    now < lowest + 0.003 * scale && now < start + 0.001 * scale,
                    "{lowest} rose to {now} at step {step}"
                );
                lowest = lowest.min(now);
            }
        });
    }
}

#[test]
fn mirrored_shifted_turned_and_scaled_scenes_behave_alike() {
    for seed in 0..12 {
        let ends = [METRES, ReferenceFrame { handedness: -1.0, ..METRES }, FAR, ROTATED, PIXELS].map(|frame| {
            let mut sim = Sim::new(frame);
            sim.add_room(4.0, 1.0, default_material);
            let all = add_converging_bodies(&mut sim, seed, 2, 0.3);
            sim.run(45);
            all.into_iter().map(|id| sim.sample(id)).collect::<Vec<_>>()
        });
        for (sample, reference) in ends[1..].iter().flat_map(|end| end.iter().zip(&ends[0])) {
            assert_near("distance from the reference run", sample.distance_to(reference.x, reference.y), 0.0, 0.01);
        }
    }
}
