//! Small scenes that break solvers. Each has a right outcome that statics or a conservation law gives.

use std::f64::consts::PI;

use super::suite::grid;
use crate::build::*;
use crate::{Body, Joint, JointKind, Scene};

fn ground() -> Body {
    fixed(0.0, -0.5, [rectangle(100.0, 1.0)]).named("ground")
}

/// A round arch of 17 loose stones, `stone0` to `stone16`, stands by friction and weight alone.
///
/// Its thickness is 0.22 of its mean radius; a round arch needs 0.11.
pub fn arch() -> Scene {
    let stones = (0..17).map(|i| {
        let [start, middle, end] = [0.0, 0.5, 1.0].map(|part| PI * (f64::from(i) + part) / 17.0);
        let [x, y] = polar(9.0, middle);
        let corners = [polar(8.0, start), polar(10.0, start), polar(10.0, end), polar(8.0, end)];
        body(x, y, [polygon(corners.map(|p| [p[0] - x, p[1] - y]))]).named(format!("stone{i}"))
    });
    scene(600, [ground()].into_iter().chain(stones)).sleep(false)
}

/// Five storeys of cards, 2 m by 2 cm, stand by friction alone. They are `card0` upwards; the last two are the top.
pub fn card_house() -> Scene {
    const STOREYS: u32 = 5;
    let (length, thickness) = (2.0, 0.02);
    let lean = 22f64.to_radians();
    let [cos, sin] = polar(1.0, lean);
    let (width, height) = (length * sin + thickness * cos, length * cos + thickness * sin);
    let pitch = 1.8;
    let card = || [rectangle(thickness, length).friction(0.8)];
    let mut cards = Vec::new();
    for storey in 0..STOREYS {
        let tents = STOREYS - storey;
        let floor = f64::from(storey) * (height + 2.0 * thickness);
        for tent in 0..tents {
            let x = pitch * (f64::from(tent) - f64::from(tents - 1) / 2.0);
            cards.extend([-1.0, 1.0].map(|s| body(x + s * width / 2.0, floor + height / 2.0, card()).angle(s * lean)));
            if tent + 1 < tents {
                // The flat cards overlap at their ends, so every other one lies on its neighbours.
                let y = floor + height + thickness * (0.5 + f64::from(tent % 2));
                cards.push(body(x + pitch / 2.0, y, card()).angle(PI / 2.0));
            }
        }
    }
    let cards = cards.into_iter().enumerate().map(|(i, card)| card.named(format!("card{i}")));
    scene(600, [ground().material(0.0, 0.8)].into_iter().chain(cards)).sleep(false)
}

/// A row of 30 dominoes, `domino0` to `domino29`. The first is tipped, and all must fall forwards.
pub fn dominoes() -> Scene {
    let row = (0..30).map(|i| {
        let domino =
            body(0.6 * f64::from(i) - 9.0, 0.5, [rectangle(0.15, 1.0).friction(0.3)]).named(format!("domino{i}"));
        // The first turns about its front bottom corner.
        if i == 0 { domino.spin(-2.0).velocity([1.0, 0.15]) } else { domino }
    });
    scene(900, [ground()].into_iter().chain(row))
}

/// Newton's cradle: `ball0` swings into four more. It must stop, and `ball4` must rise as high as it fell.
pub fn cradle() -> Scene {
    let mut cradle = scene(600, [fixed(0.0, 5.0, []).named("frame")]).sleep(false);
    for i in 0..5 {
        let (hook, name) = (1.001 * f64::from(i - 2), format!("ball{i}"));
        let swing = if i == 0 { -PI / 4.0 } else { 0.0 };
        let [down, across] = polar(4.0, swing);
        cradle.bodies.push(body(hook + across, 5.0 - down, [circle(0.5)]).material(1.0, 0.0).named(&name));
        let rod = JointKind::Distance { length: Some(4.0), limits: None, motor: None, spring: None };
        cradle.joints.push(Joint { anchor_a: [hook, 0.0], ..Joint::new(rod, "frame", name) });
    }
    cradle
}

/// Boxes 100 times as heavy as what carries them: `heavy` on `light` must rest at 1.5 m, `cap` on a pyramid at 5.5 m.
pub fn mass_ratio() -> Scene {
    let unit = |x, y, density| body(x, y, [rectangle(1.0, 1.0).density(density)]);
    let pair = [unit(-6.0, 0.5, 1.0).named("light"), unit(-6.0, 1.5, 100.0).named("heavy")];
    let pile = pyramid(5, 3.0, 0.0).chain([unit(3.0, 5.5, 100.0).named("cap")]);
    scene(600, [ground()].into_iter().chain(pair).chain(pile)).sleep(false)
}

/// `ball`, 100 times as heavy as a link, swings from level on a chain of 20. Its centre must stay 11 m from the origin
/// or nearer.
pub fn ball_chain() -> Scene {
    let mut chain = scene(600, [fixed(0.0, 0.0, []).named("hook")]).sleep(false);
    let link_area = 0.5 * 0.2 + PI * 0.1 * 0.1;
    let mut last = ("hook".to_owned(), [0.0; 2]);
    for i in 0..20 {
        let (name, link) = (format!("link{i}"), capsule([-0.25, 0.0], [0.25, 0.0], 0.1).density(1.0 / link_area));
        chain.bodies.push(body(0.5 * f64::from(i) + 0.25, 0.0, [link.group(-1)]).named(&name));
        chain.joints.push(hinge(last.0, &name, last.1, [-0.25, 0.0]));
        last = (name, [0.25, 0.0]);
    }
    chain.bodies.push(body(11.0, 0.0, [circle(1.0).density(100.0 / PI).group(-1)]).named("ball"));
    chain.joints.push(hinge(last.0, "ball", last.1, [-1.0, 0.0]));
    chain
}

/// A slack bridge of 40 hinged planks, `plank0` to `plank39`, carries 24 crates that each weigh four planks.
pub fn bridge() -> Scene {
    // The planks start on an arc of a circle, each a chord of 1 m.
    let turn: f64 = 0.02;
    let radius = 0.5 / libm::sin(turn / 2.0);
    let drop = radius * libm::cos(20.0 * turn);
    let pin = |i: i32| {
        let [down, across] = polar(radius, turn * f64::from(i - 20));
        [across, drop - down]
    };
    let mut bridge = scene(900, [fixed(0.0, 0.0, []).named("banks")]).sleep(false);
    let mut last = ("banks".to_owned(), pin(0));
    for i in 0..40 {
        let (name, from, to) = (format!("plank{i}"), pin(i), pin(i + 1));
        let plank = body((from[0] + to[0]) / 2.0, (from[1] + to[1]) / 2.0, [rectangle(1.0, 0.25).density(20.0)]);
        bridge.bodies.push(plank.angle(turn * (f64::from(i) - 19.5)).named(&name));
        bridge.joints.push(hinge(last.0, &name, last.1, [-0.5, 0.0]));
        last = (name, [0.5, 0.0]);
    }
    bridge.joints.push(hinge(last.0, "banks", last.1, pin(40)));
    let crates = grid(2, 12).map(|(r, c)| body(1.2 * (c - 5.5), 1.05 * r - 2.8, [rectangle(1.0, 1.0).density(20.0)]));
    bridge.bodies.extend(crates.enumerate().map(|(i, load)| load.named(format!("crate{i}"))));
    bridge
}

/// A pyramid of 36 boxes is made with each a quarter inside its neighbours. They must separate, and not fly apart.
pub fn overlap() -> Scene {
    let boxes = pyramid(8, 0.0, 0.0).enumerate().map(|(i, unit)| {
        let position = [0.75 * unit.position[0], 0.75 * (unit.position[1] - 0.5) + 0.5];
        Body { position, ..unit }.named(format!("box{i}"))
    });
    scene(600, [ground()].into_iter().chain(boxes))
}
