use sweep2d::{Body, BodyId, Chain, Filter, Joint, Spring};

use super::lab::*;

/// Joins links of 0.2 m in a row from the origin, whose bodies fill only a part of them.
fn string(lab: &mut Lab, links: impl Iterator<Item = Body>, joint: fn(BodyId, BodyId) -> Joint) -> Vec<BodyId> {
    let links: Vec<_> = (0..).zip(links).map(|(x, link)| lab.add(link.at([0.2 * f64::from(x), 0.0]))).collect();
    for pair in links.windows(2) {
        lab.join(joint(pair[0], pair[1]).anchors([0.1, 0.0], [-0.1, 0.0]));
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
        everywhere(|lab| {
            let density = |bead: u32| if bead.is_multiple_of(3) { heavy } else { 1.0 };
            let beads = (1..=count)
                .map(|bead| body(0.0, 0.0, ball(0.03).density(density(bead)).filter(Filter::default().mask(0))));
            let links = string(lab, [Body::fixed()].into_iter().chain(beads), joint);
            let fall = 10.0 * lab.sum(|seen| f64::from(seen.mass) * seen.x);
            for _ in 0..600 {
                let gained = lab.run(1).sum(Seen::energy) / fall;
                assert!(gained < 0.05, "it has gained {gained} of what its fall gives");
            }
            assert_near("reach", lab.see(links[links.len() - 1]).from(0.0, 0.0), 0.0, 0.27 * f64::from(count));
        });
    }
}

#[test]
fn a_string_of_beads_that_is_thrown_at_a_wall_stays_whole() {
    for (joint, speed) in [(JOINTS[1], 60.0), (JOINTS[1], 10.0), (Joint::weld, 60.0), (Joint::revolute, 30.0)] {
        everywhere(|lab| {
            let walls = Chain::closed([[-4.0, -3.0], [-3.0, 4.0], [5.0, 3.0], [4.0, -4.0]]);
            lab.add(Body::fixed().shapes(walls.segments().unwrap()));
            let bead = |index: u32| ball(0.03).density(if index.is_multiple_of(4) { 10.0 } else { 1.0 });
            let links = string(lab, (0..8).map(|index| body(0.0, 0.0, bead(index)).velocity([speed, -speed])), joint);
            let start = lab.sum(Seen::energy);
            (0..300).for_each(|_| assert!(lab.run(1).sum(Seen::energy) < 1.1 * start));
            for [a, b] in links.array_windows().map(|pair| pair.map(|id| lab.see(id))) {
                assert_near("spacing", a.from(b.x, b.y), 0.0, 0.21);
            }
        });
    }
}

/// Such a body is a link too, between its joint and what it lies on.
#[test]
fn small_bodies_on_long_welded_arms_land_without_gaining_energy() {
    for seed in 0..12 {
        everywhere(|lab| {
            let mut random = random(seed);
            lab.room(8.0, 1.0, plain);
            for (row, shape) in (-3..).zip(assortment(0.2)) {
                let ends = [(-0.65, 1.0), (0.65, 20.0)].map(|(x, density)| {
                    let end = body(x, f64::from(row), shape.clone().density(density).restitution(seed as f32 / 11.0));
                    lab.add(end.velocity([random(5.0), random(5.0)]))
                });
                lab.join(Joint::weld(ends[0], ends[1]).anchors([0.65, 0.0], [-0.65, 0.0]));
            }
            let (start, fall) = (lab.sum(Seen::energy), lab.sum(|seen| 40.0 * f64::from(seen.mass)));
            for _ in 0..300 {
                let gained = (lab.run(1).sum(Seen::energy) - start) / fall;
                assert!(gained < 0.05, "it has gained {gained} of what its fall gives");
            }
        });
    }
}

#[test]
fn an_elastic_body_that_a_heavy_one_drives_into_a_wall_gains_no_energy() {
    for (speed, ratio, restitution) in [(4.0, 10.0, 0.95), (3.0, 30.0, 0.95), (6.0, 30.0, 0.6)] {
        for gap in [1.0, 1.03, 1.06] {
            everywhere(|lab| {
                lab.in_space().add(fixed(gap + 0.5, 0.0, slick(rect(1.0, 20.0))));
                let [heavy, light] = [(-1.3, ratio), (0.0, 1.0)].map(|(x, density)| {
                    let shape = slick(regular(5, 0.1)).density(density).restitution(restitution);
                    lab.add(body(x, 0.0, shape).lock_rotation(density > 1.0).velocity([speed, -1.0]))
                });
                lab.join(Joint::revolute(heavy, light).anchors([0.65, 0.0], [-0.65, 0.0]).limits(-0.5, 0.5));
                let start = lab.sum(Seen::kinetic);
                (0..90).for_each(|_| assert_near("share of energy", lab.run(1).sum(Seen::kinetic) / start, 0.0, 1.02));
            });
        }
    }
}
