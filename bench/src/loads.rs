//! Scenes that a rigid solver would hold with no error. The last body of each is the one to watch.

use std::f64::consts::FRAC_PI_4;
use sweep2d_scenes::build::*;
use sweep2d_scenes::{Joint, JointKind, Scene};

/// A tonne swings from 45 degrees for 10 s on a 5 m chain of twenty 2 kg links, which hangs from the origin.
///
/// Every body starts unturned, so every joint starts at an angle of zero, as Rapier's multibody joints must.
pub fn loaded_chain() -> Scene {
    const LINKS: u32 = 20;
    const PITCH: f64 = 0.25;
    let along = |distance| polar(distance, -FRAC_PI_4);
    let mut chain = scene(600, [fixed(0.0, 0.0, []).named("hook")]).sleep(false);
    let mut last = ("hook".to_owned(), [0.0; 2]);
    for i in 0..LINKS {
        let (name, [x, y]) = (format!("link{i}"), along(PITCH * (f64::from(i) + 0.5)));
        let link = rectangle(PITCH, PITCH / 4.0).angle(-FRAC_PI_4).density(8.0 / (PITCH * PITCH)).mask(0);
        chain.bodies.push(body(x, y, [link]).named(&name));
        chain.joints.push(hinge(last.0, &name, last.1, along(-PITCH / 2.0)));
        last = (name, along(PITCH / 2.0));
    }
    let [x, y] = along(PITCH * f64::from(LINKS));
    chain.bodies.push(body(x, y, [rectangle(1.0, 1.0).density(1000.0)]).named("load"));
    chain.joints.push(hinge(last.0, "load", last.1, [0.0; 2]));
    chain
}

/// A level beam of ten welded 1 kg pieces, 5 m by 10 cm in all, sticks out from a wall for 10 s.
pub fn welded_beam() -> Scene {
    let mut beam = scene(600, [fixed(0.0, 0.0, []).named("wall")]).sleep(false);
    let mut last = ("wall".to_owned(), [0.0; 2]);
    for i in 0..10 {
        let name = format!("piece{i}");
        beam.bodies.push(body(0.5 * f64::from(i) + 0.25, 0.0, [rectangle(0.5, 0.1).density(20.0)]).named(&name));
        let mut weld = Joint::new(JointKind::Weld { angle: None, spring: None }, last.0, &name);
        (weld.anchor_a, weld.anchor_b) = (last.1, [-0.25, 0.0]);
        beam.joints.push(weld);
        last = (name, [0.25, 0.0]);
    }
    beam
}

/// A column of `count` square boxes stands on y = 0 for 20 s, with sleep off.
///
/// Each box is up to 1% of its side off centre, so that symmetry cannot hold up a column that is unstable.
pub fn column(count: u32, side: f64) -> Scene {
    let mut random = Random::new(1);
    let boxes = (0..count)
        .map(|i| body(side * random.uniform(-0.01, 0.01), side * (f64::from(i) + 0.5), [rectangle(side, side)]));
    scene(1200, [fixed(0.0, -0.5, [rectangle(400.0, 1.0)])].into_iter().chain(boxes)).sleep(false)
}
