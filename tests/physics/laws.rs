//! Conservation and symmetry, on seeded scenes.

use sweep2d::{BodyId, Joint, Vec2};

use super::lab::*;

/// Bodies of every kind on a lattice, thrown at its middle.
fn swarm(lab: &mut Lab, seed: u32, side: u32, restitution: f32) -> Vec<BodyId> {
    let mut random = random(seed);
    let cells = (0..side * side)
        .map(|index| (index, [index % side, index / side].map(|cell| cell as f32 - (side - 1) as f32 / 2.0)));
    let throw = |(index, [x, y]): (u32, [f32; 2])| {
        let shape = assortment(0.8)[index as usize % 6].clone().density(3.0 + random(2.5)).restitution(restitution);
        let thrown =
            body(x.into(), y.into(), shape).angle(random(3.0).into()).velocity([random(1.0) - x, random(1.0) - y]);
        lab.add(thrown.spin(random(3.0)))
    };
    cells.map(throw).collect()
}

fn momenta(lab: &Lab) -> [f64; 3] {
    let orbital =
        |seen: &Seen| f64::from(seen.mass * seen.center.to_vec2().cross(seen.velocity) + seen.inertia * seen.spin);
    [
        lab.sum(|seen| (seen.mass * seen.velocity.x).into()),
        lab.sum(|seen| (seen.mass * seen.velocity.y).into()),
        lab.sum(orbital),
    ]
}

#[test]
fn free_collisions_keep_momentum_and_angular_momentum() {
    for seed in 0..12 {
        everywhere(|lab| {
            let all = swarm(lab.in_space().sleepless(), seed, 5, (seed % 3) as f32 / 2.0);
            if seed % 2 == 1 {
                lab.join(Joint::distance(all[0], all[1]));
                let [a, b] = [(7, 0.5), (8, -0.5)].map(|(index, x)| Vec2::from_angle(-lab.see(all[index]).angle) * x);
                lab.join(Joint::revolute(all[7], all[8]).anchors(a, b));
            }
            let (before, scale) = (momenta(lab), lab.sum(|seen| (seen.mass * seen.velocity.length()).into()));
            let after = momenta(lab.run(180));
            assert_near("momentum along x", after[0], before[0], 1e-5 * scale);
            assert_near("momentum along y", after[1], before[1], 1e-5 * scale);
            assert_near("angular momentum", after[2], before[2], 0.01 * scale);
        });
    }
}

#[test]
fn energy_never_grows_without_a_source() {
    for seed in 0..12 {
        everywhere(|lab| {
            lab.room(7.0, 1.0, plain);
            swarm(lab, seed, 6, (seed % 4) as f32 / 3.0);
            let (start, scale) = (lab.sum(Seen::energy), lab.sum(|seen| (10.0 * 7.0 * seen.mass).into()));
            let mut least = start;
            for step in 0..300 {
                let now = lab.run(1).sum(Seen::energy);
                // Bodies that have sunk into each other are lifted out again, by a centimetre or two.
                assert!(
                    now < least + 0.003 * scale && now < start + 0.001 * scale,
                    "{least} rose to {now} at step {step}"
                );
                least = least.min(now);
            }
        });
    }
}

#[test]
fn mirrored_shifted_turned_and_scaled_scenes_behave_alike() {
    for seed in 0..12 {
        let ends = [PLAIN, Frame { hand: -1.0, ..PLAIN }, FAR, TILTED, PIXELS].map(|frame| {
            let mut lab = Lab::new(frame);
            lab.room(4.0, 1.0, plain);
            let all = swarm(&mut lab, seed, 2, 0.3);
            lab.run(45);
            all.into_iter().map(|id| lab.see(id)).collect::<Vec<_>>()
        });
        for (seen, plain) in ends[1..].iter().flat_map(|end| end.iter().zip(&ends[0])) {
            assert_near("distance from its twin", seen.from(plain.x, plain.y), 0.0, 0.01);
        }
    }
}
