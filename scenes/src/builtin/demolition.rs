//! A scene for a first look, with several things in it that other engines cannot do.

use super::breaking::{crater, ellipse, region};
use super::machines::{WELD, bar, hang, join, part};
use crate::build::*;
use crate::{Scene, Verb};

/// A ball of two tonnes swings from a welded jib, on a chain of 1 kg links, through a pane and into a tower of 14 storeys.
/// Craters then open the cave in the rock under the rubble.
pub fn demolition() -> Scene {
    let outline = vec![
        [-14.0, 0.0],
        [-12.5, -4.0],
        [-7.0, -7.0],
        [6.0, -7.5],
        [12.5, -5.0],
        [14.0, 0.0],
        [14.5, 7.0],
        [13.8, 7.0],
        [12.5, 0.0],
    ];
    let hill = fixed(0.0, 0.0, [region([outline, ellipse([5.0, -3.6], [5.5, 2.2])]).friction(0.8)]).named("hill");
    let pane = body(1.0, 3.0, [rectangle(1.2, 6.0).density(20.0)]).named("pane");
    let storeys = (0..14).flat_map(|storey| {
        let floor = 1.4 * f64::from(storey);
        let piece = |x, y, width, height| body(x, floor + y, [rectangle(width, height).density(40.0)]);
        let posts = [4.5, 6.0, 7.5].map(|x| piece(x, 0.55, 0.35, 1.1));
        posts.into_iter().chain([piece(6.0, 1.25, 3.6, 0.3)])
    });
    let mut scene = scene(720, [hill, pane].into_iter().chain(storeys));

    let corners = [[-12.0, 0.0], [-12.0, 5.0], [-12.0, 10.0], [-12.0, 15.0], [-8.0, 16.0], [-4.0, 16.0], [0.0, 16.0]];
    let mut holder = "hill".to_owned();
    for (index, ends) in corners.windows(2).enumerate() {
        let name = format!("beam{index}");
        scene.bodies.push(bar(&name, ends[0], ends[1], 0.25, 200.0));
        join(&mut scene, WELD, &holder, &name, ends[0]);
        holder = name;
    }
    let [top, bottom] = [[0.0, 16.0], [-10.0, 9.0]];
    scene.bodies.push(part("ball", bottom, 2000.0, [circle(1.1)]));
    hang(&mut scene, &holder, "ball", top, bottom, 24);

    scene.actions(vec![
        act(106, Verb::Shatter { name: "pane".into(), point: [0.4, 3.8], pieces: 60 }),
        crater(420, [3.0, -0.8], 1.5),
        crater(450, [5.4, -0.6], 1.6),
        crater(480, [7.8, -0.8], 1.5),
    ])
}
