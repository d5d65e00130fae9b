//! Chains of light and heavy bodies stay together and gain no energy.

use sweep2d::{Body, BodyId, Chain, Filter, Joint, Spring};

use super::builders::*;
use super::harness::*;

/// Joins bodies in a row from the origin, 0.2 m apart. The bodies are much smaller than that spacing.
fn add_chain(sim: &mut Sim, links: impl Iterator<Item = Body>, joint: fn(BodyId, BodyId) -> Joint) -> Vec<BodyId> {
    let links: Vec<_> = (0..).zip(links).map(|(x, link)| sim.add(link.at([0.2 * f64::from(x), 0.0]))).collect();
    for pair in links.windows(2) {
        sim.add_angular_joint(joint(pair[0], pair[1]).anchors([0.1, 0.0], [-0.1, 0.0]));
    }
    links
}

const JOINTS: [fn(BodyId, BodyId) -> Joint; 4] = [
    Joint::revolute,
    |a, b| Joint::revolute(a, b).limits(-0.6, 0.6),
    |a, b| Joint::revolute(a, b).spring(Spring::new(5.0, 0.0)),
    |a, b| Joint::distance(a, b).length(0.05),
];

#[test]
fn a_taut_string_of_beads_does_not_shake_itself_apart() {
    for (joint, (count, heavy)) in JOINTS.into_iter().flat_map(|joint| [(joint, (15, 5.0)), (joint, (4, 20.0))]) {
        in_every_frame(|sim| {
            let density = |bead: u32| if bead.is_multiple_of(3) { heavy } else { 1.0 };
            let beads = (1..=count)
                .map(|bead| body(0.0, 0.0, ball(0.03).density(density(bead)).filter(Filter::default().mask(0))));
            let links = add_chain(sim, [Body::fixed()].into_iter().chain(beads), joint);
            let fall_energy = 10.0 * sim.sum(|sample| f64::from(sample.mass) * sample.x);
            for _ in 0..600 {
                let gained = sim.run(1).sum(Sample::energy) / fall_energy;
                assert!(gained < 0.05, "it has gained {gained} of what its fall gives");
            }
            assert_near(
                "reach",
                sim.sample(links[links.len() - 1]).distance_to(0.0, 0.0),
                0.0,
                0.27 * f64::from(count),
            );
        });
    }
}

#[test]
fn a_string_of_beads_that_is_thrown_at_a_wall_stays_whole() {
    for (joint, speed) in [(JOINTS[1], 60.0), (JOINTS[1], 10.0), (Joint::weld, 60.0), (Joint::revolute, 30.0)] {
        in_every_frame(|sim| {
            let walls = Chain::closed([[-4.0, -3.0], [-3.0, 4.0], [5.0, 3.0], [4.0, -4.0]]);
            sim.add(Body::fixed().shapes(walls.segments().unwrap()));
            let bead = |index: u32| ball(0.03).density(if index.is_multiple_of(4) { 10.0 } else { 1.0 });
            let links =
                add_chain(sim, (0..8).map(|index| body(0.0, 0.0, bead(index)).velocity([speed, -speed])), joint);
            let start = sim.sum(Sample::energy);
            (0..300).for_each(|_| assert!(sim.run(1).sum(Sample::energy) < 1.1 * start));
            for [a, b] in links.array_windows().map(|pair| pair.map(|id| sim.sample(id))) {
                assert_near("spacing", a.distance_to(b.x, b.y), 0.0, 0.21);
            }
        });
    }
}

/// A small body that is held between a joint and a contact can become unstable as a link of a chain can.
#[test]
fn small_bodies_on_long_welded_arms_land_without_gaining_energy() {
    for seed in 0..12 {
        in_every_frame(|sim| {
            let mut random = random(seed);
            sim.add_room(8.0, 1.0, default_material);
            for (row, shape) in (-3..).zip(assorted_shapes(0.2)) {
                let ends = [(-0.65, 1.0), (0.65, 20.0)].map(|(x, density)| {
                    let end = body(x, f64::from(row), shape.clone().density(density).restitution(seed as f32 / 11.0));
                    sim.add(end.velocity([random(5.0), random(5.0)]))
                });
                sim.add_joint(Joint::weld(ends[0], ends[1]).anchors([0.65, 0.0], [-0.65, 0.0]));
            }
            let (start, fall_energy) = (sim.sum(Sample::energy), sim.sum(|sample| 40.0 * f64::from(sample.mass)));
            for _ in 0..300 {
                let gained = (sim.run(1).sum(Sample::energy) - start) / fall_energy;
                assert!(gained < 0.05, "it has gained {gained} of what its fall gives");
            }
        });
    }
}

#[test]
fn an_elastic_body_that_a_heavy_one_drives_into_a_wall_gains_no_energy() {
    for (speed, ratio, restitution) in [(4.0, 10.0, 0.95), (3.0, 30.0, 0.95), (6.0, 30.0, 0.6)] {
        for gap in [1.0, 1.03, 1.06] {
            in_every_frame(|sim| {
                sim.without_gravity().add(fixed(gap + 0.5, 0.0, frictionless(rect(1.0, 20.0))));
                let [heavy, light] = [(-1.3, ratio), (0.0, 1.0)].map(|(x, density)| {
                    let shape = frictionless(regular_polygon(5, 0.1)).density(density).restitution(restitution);
                    sim.add(body(x, 0.0, shape).lock_rotation(density > 1.0).velocity([speed, -1.0]))
                });
                sim.add_angular_joint(
                    Joint::revolute(heavy, light).anchors([0.65, 0.0], [-0.65, 0.0]).limits(-0.5, 0.5),
                );
                let start = sim.sum(Sample::kinetic_energy);
                (0..90).for_each(|_| {
                    assert_near("share of energy", sim.run(1).sum(Sample::kinetic_energy) / start, 0.0, 1.02)
                });
            });
        }
    }
}
