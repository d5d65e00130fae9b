//! The ten-scene suite. Its sizes come from the Box2D benchmark suite; the ragdoll is our own.

use std::f64::consts::PI;

use crate::build::*;
use crate::{Change, Geometry, Scene, Shape, Verb};

/// 1 for an even row and -1 for an odd one.
fn stagger(row: u32) -> f64 {
    if row.is_multiple_of(2) { 1.0 } else { -1.0 }
}

/// Every (outer, inner) below these counts, with the inner one changing fastest.
pub(super) fn grid(outer: u32, inner: u32) -> impl Iterator<Item = (f64, f64)> {
    (0..outer).flat_map(move |o| (0..inner).map(move |i| (o.into(), i.into())))
}

/// One pyramid of 5,050 boxes.
pub fn large_pyramid() -> Scene {
    scene(500, [fixed(0.0, -1.0, [rectangle(200.0, 2.0)])].into_iter().chain(pyramid(100, 0.0, 0.0))).sleep(false)
}

/// `side` by `side` pyramids of 55 boxes each. The suite's `side` is 20.
pub fn many_pyramids(side: u32) -> Scene {
    let half = 5.5 * f64::from(side);
    let shelves = (0..side).map(|r| 11.0 * f64::from(r)).map(|y| segment([-half, y], [half, y]));
    let boxes = grid(side, side).flat_map(|(r, c)| pyramid(10, 11.0 * c + 5.5 - half, 11.0 * r));
    scene(200, [fixed(0.0, 0.0, shelves)].into_iter().chain(boxes)).sleep(false)
}

/// A hanging net of `side` by `side` hinged discs. The suite's `side` is 100.
pub fn joint_grid(side: u32) -> Scene {
    let mut net = scene(500, []).sleep(false);
    for c in 0..side {
        for r in 0..side {
            let make = if r == 0 && c.abs_diff(side / 2) <= 3 { fixed } else { body };
            let name = format!("{c},{r}");
            net.bodies.push(make(c.into(), 0.0 - f64::from(r), [circle(0.4).category(2).mask(1)]).named(&name));
            if r > 0 {
                net.joints.push(hinge(format!("{c},{}", r - 1), &name, [0.0, -0.5], [0.0, 0.5]));
            }
            if c > 0 {
                net.joints.push(hinge(format!("{},{r}", c - 1), &name, [0.5, 0.0], [-0.5, 0.0]));
            }
        }
    }
    net
}

/// 3,000 bodies of two triangles each fall into a bin.
pub fn compounds() -> Scene {
    let halves = [1.0, -1.0].map(|s| polygon([[-s, 0.0], [0.5 * s, 1.0], [0.0, 2.0]]).friction(0.5));
    let pieces =
        grid(20, 150).map(|(c, r)| body(2.0 * c - 19.0 + 0.25 * stagger(r as u32), 5.575 + 2.25 * r, halves.clone()));
    let net = fixed(0.0, -80.0, [segment([-800.0, 0.0], [800.0, 0.0])]);
    scene(500, [tiled_bin(40, 100), net].into_iter().chain(pieces))
}

/// A kinematic block ploughs through 8,000 rocks.
pub fn junkyard() -> Scene {
    let rock = polygon((0..5).map(|i| polar(0.25, f64::from(i) * PI * (5f64.sqrt() - 1.0))));
    let rocks = grid(200, 40).map(|(c, r)| body(0.75 * c - 75.0 - 0.1 * stagger(r as u32), 15.0 + r, [rock.clone()]));
    let pusher = kinematic(0.0, 4.0, [rectangle(4.0, 8.0)]).named("pusher");
    let push = (0..800u32).map(|n| {
        let velocity = Some([12.0 * libm::cos(f64::from(n) / 300.0), 0.0]);
        act(n.into(), Verb::Set { name: "pusher".into(), change: Change { velocity, ..Change::default() } })
    });
    scene(800, [tiled_bin(80, 50), pusher].into_iter().chain(rocks)).actions(push.collect())
}

/// Every 8 steps 25 ragdolls drop; from 1,000 on, the oldest 25 go.
pub fn rain() -> Scene {
    let tiles = grid(5, 501).map(|(floor, i)| rectangle(0.5, 0.5).offset([0.5 * i - 125.0, 45.0 * floor]));
    let mut actions = Vec::new();
    for wave in 0..125u32 {
        let after = u64::from(8 * wave);
        if wave >= 40 {
            let old = (0..25).flat_map(|i| ragdoll_parts(&format!("{}.{i}", wave - 40)));
            actions.extend(old.map(|name| act(after, Verb::Remove { name })));
        }
        for i in 0..25 {
            let x = 6.25 * f64::from(wave % 40) - 122.0 + 0.5 * f64::from(i % 5);
            let (mut bodies, joints) = ragdoll(&format!("{wave}.{i}"), x, f64::from(40 + 45 * (i / 5)));
            for part in &mut bodies {
                part.velocity = [0.1 * f64::from(i % 3 - 1), 0.0];
            }
            actions.push(act(after, Verb::Add { bodies, joints }));
        }
    }
    scene(1000, [fixed(0.0, 0.0, tiles)]).actions(actions)
}

/// A heavy block hits a sleeping wall of 9,600 boxes.
pub fn smash() -> Scene {
    let block = body(-20.0, 0.0, [rectangle(8.0, 8.0).density(8.0)]).velocity([40.0, 0.0]);
    let wall = grid(120, 80).map(|(c, r)| body(30.0 + 0.4 * c, 0.4 * (r - 40.0), [rectangle(0.4, 0.4)]).asleep(true));
    scene(300, [block].into_iter().chain(wall)).gravity([0.0; 2])
}

/// A motored blade stirs 6,076 capsules, discs and boxes inside a chain.
pub fn spinner() -> Scene {
    let points = (0..360).map(|i| polar(40.0, -f64::from(i).to_radians())).collect();
    let rim = Shape::new(Geometry::Chain { points, closed: true, one_sided: true }).friction(0.1);
    let kinds = [capsule([-0.25, 0.0], [0.25, 0.0], 0.25), circle(0.35), rectangle(0.7, 0.7)]
        .map(|shape| shape.friction(0.1).restitution(0.1).density(0.25));
    let debris = (0..6076u32)
        .map(|i| body(0.5 * f64::from(i % 92) - 23.0, 2.0 + 0.5 * f64::from(i / 92), [kinds[i as usize % 3].clone()]));
    let blade = Shape::new(Geometry::Box { size: [0.8, 40.0], radius: 0.2 }).friction(0.0);
    let machine = [fixed(0.0, 32.0, [rim]).named("rim"), body(0.0, 12.0, [blade]).named("blade")];
    let motor = axle("rim", "blade", [[0.0, -20.0], [0.0; 2]], 5.0, 1e12);
    scene(500, machine.into_iter().chain(debris)).joints(vec![motor])
}

/// 2,025 small boxes in a motored square drum.
pub fn tumbler() -> Scene {
    let sides = [-10.0, 10.0].map(|x| rectangle(1.0, 20.0).offset([x, 0.0]).density(50.0));
    let ends = [-10.0, 10.0].map(|y| rectangle(20.0, 1.0).offset([0.0, y]).density(50.0));
    let grains = grid(45, 45).map(|(r, c)| body(0.4 * c - 9.0, 1.0 + 0.4 * r, [rectangle(0.25, 0.25)]));
    let machine = [fixed(0.0, 0.0, []).named("frame"), body(0.0, 10.0, sides.into_iter().chain(ends)).named("drum")];
    let motor = axle("frame", "drum", [[0.0, 10.0], [0.0; 2]], 25f64.to_radians(), 1e8);
    scene(750, machine.into_iter().chain(grains)).joints(vec![motor])
}

/// 8,100 small boxes in a kinematic drum with paddles.
pub fn washer() -> Scene {
    let wedge = |radii: [f64; 2], degrees: [i32; 2]| {
        polygon(radii.into_iter().flat_map(|r| degrees.map(|a| polar(r, f64::from(a).to_radians()))))
    };
    let rim = (0..360).step_by(10).map(|a| wedge([16.0, 18.0], [a - 1, a + 11]));
    let paddles = (0..360).step_by(90).map(|a| wedge([14.0, 16.0], [a, a + 10]));
    let drum = kinematic(0.0, 10.0, rim.chain(paddles)).spin(25f64.to_radians());
    let grains = grid(90, 90).map(|(r, c)| body(0.21 * c - 9.9, 0.1 + 0.21 * r, [rectangle(0.2, 0.2)]));
    scene(500, [drum].into_iter().chain(grains))
}
