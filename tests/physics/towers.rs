//! Towers stand while rigid ones would, and fall when rigid ones would.

use sweep2d::{Body, BodyId, Joint, Spring};

use super::builders::*;
use super::harness::*;

/// Adds a column of cubes, each a little to one side, on a floor at `base`. Returns the top cube.
fn add_column(sim: &mut Sim, count: u32, size: f64, base: f64) -> BodyId {
    let cube = |level: u32| {
        let x = if level.is_multiple_of(2) { 0.005 } else { -0.005 };
        body(x * size, base + (f64::from(level) + 0.5) * size, rect(size as f32, size as f32))
    };
    (0..count).map(|level| sim.add(cube(level))).fold(None, |_, id| Some(id)).unwrap()
}

/// Adds storeys of two posts and a lintel, each `shift` to the side of the one below. Returns the top lintel.
fn add_storeys(sim: &mut Sim, count: u32, [thickness, height, span]: [f32; 3], shift: f64) -> BodyId {
    let mut top = None;
    for level in (0..count).map(f64::from) {
        let (x, floor) = (shift * level, f64::from(height + thickness) * level);
        for side in [-0.35, 0.35] {
            sim.add(body(x + side * f64::from(span), floor + 0.5 * f64::from(height), rect(thickness, height)));
        }
        top = Some(sim.add(body(x, floor + f64::from(height + 0.5 * thickness), rect(span, thickness))));
    }
    top.unwrap()
}

/// Runs for ten seconds. The top must stay over its base, and sink only by what contact springs give under the load.
#[track_caller]
fn assert_stands(sim: &mut Sim, top: BodyId, base_width: f64) {
    let path = sim.trajectory(top, 600);
    for sample in &path {
        assert_near("lean", sample.x, path[0].x, 0.5 * base_width);
    }
    assert_near("share of the height", path[600].y / path[0].y, 1.0, 0.06);
}

#[test]
fn a_tall_column_does_not_buckle() {
    for (count, size) in [(100, 1.0), (40, 0.25), (25, 0.1)] {
        in_every_frame(|sim| {
            sim.without_sleep().add_ground(default_material);
            let top = add_column(sim, count, size, 0.0);
            assert_stands(sim, top, size);
        });
    }
}

/// Each tap has at most a tenth of the energy that tips the column over.
#[test]
fn a_column_survives_a_tap() {
    for (count, size, speed) in [(14, 0.1, 0.1), (45, 1.0, 0.3)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let top = add_column(sim, count, size, 0.0);
            sim.run(120).set_velocity(top, [speed, 0.0]);
            assert_stands(sim, top, size);
        });
    }
}

/// The boxes are off centre, so this needs the spring against tilting as well as the hold.
#[test]
fn an_untidy_column_of_mixed_boxes_stands() {
    for (count, size, seed) in [(35, 1.0, 1), (25, 0.5, 2), (12, 0.1, 3), (30, 0.5, 4)] {
        in_every_frame(|sim| {
            let (mut random, mut floor, mut top) = (random(seed), 0.0, None);
            sim.without_sleep().add_ground(default_material);
            for _ in 0..count {
                let (width, height) = (size * (1.05 + random(0.35)), size * (0.85 + random(0.35)));
                let (x, y) = (size * random(0.03), floor + 0.5 * height);
                top = Some(sim.add(body(x.into(), y.into(), rect(width, height))));
                floor += height;
            }
            assert_stands(sim, top.unwrap(), size.into());
        });
    }
}

#[test]
fn a_column_stands_on_a_pile() {
    in_every_frame(|sim| {
        sim.without_sleep().add_ground(default_material);
        for row in 0..10 {
            for place in 0..13 - row {
                sim.add(body(f64::from(place) - f64::from(12 - row) / 2.0, f64::from(row) + 0.5, rect(1.0, 1.0)));
            }
        }
        let top = add_column(sim, 40, 1.0, 10.0);
        assert_stands(sim, top, 1.0);
    });
}

#[test]
fn a_tower_of_planks_stands() {
    for (count, plank) in [(30, [0.1, 1.0, 1.0]), (20, [0.05, 0.4, 0.5]), (15, [0.2, 2.0, 3.0])] {
        in_every_frame(|sim| {
            sim.without_sleep().add_ground(default_material);
            let top = add_storeys(sim, count, plank, 0.0);
            assert_stands(sim, top, 0.7 * f64::from(plank[2]));
        });
    }
}

#[test]
fn a_tower_of_planks_that_is_off_balance_falls() {
    for (count, plank, shift) in [(12, [0.1, 1.0, 1.0], 0.12), (6, [0.2, 1.0, 2.0], -0.4)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let top = add_storeys(sim, count, plank, shift);
            assert_near("height", sim.run(400).sample(top).y, 0.0, 2.0);
        });
    }
}

/// A rigid column of N cubes tips when the tangent of its tilt is 1 / N. The floor tilts so slowly that the contacts
/// are held throughout, which may hide up to 0.02 radians.
#[test]
fn a_column_on_a_tilting_floor_topples_near_its_true_angle() {
    for (count, size) in [(10, 1.0), (4, 0.5)] {
        let tipping_angle = (1.0 / f64::from(count)).atan();
        for (angle, topples) in [(tipping_angle - 0.02, false), (tipping_angle + 0.025, true)] {
            in_every_frame(|sim| {
                let spin = 0.008;
                let floor = Body::kinematic().shape(rect(40.0, 1.0).offset([0.0, -0.5])).spin(spin as f32);
                let floor = sim.without_sleep().add(floor);
                let top = add_column(sim, count, size, 0.0);
                sim.run((60.0 * angle / spin) as u32).body_mut(floor).set_spin(0.0).unwrap();
                let has_toppled = sim.run(600).sample(top).y < 0.5 * f64::from(count) * size;
                assert_eq!(has_toppled, topples, "{count} cubes at {angle} radians");
            });
        }
    }
}

#[test]
fn bodies_that_are_pressed_together_keep_their_spin() {
    for (spin, width, hertz) in [(0.05, 1.0, 1.0), (-0.02, 0.3, 4.0), (0.5, 1.0, 2.0)] {
        in_every_frame(|sim| {
            sim.without_gravity().without_sleep();
            let [a, b] = [-0.5 * width, 0.5 * width]
                .map(|x| sim.add(body(x.into(), 0.0, rect(width, 1.0)).velocity([0.0, x * spin]).spin(spin)));
            let spring = Joint::distance(a, b).length(0.5 * width).spring(Spring::new(hertz, 1.0)).collide(true);
            sim.add_linear_joint(spring);
            assert_near("share of the angle", sim.run(600).sample(b).angle / f64::from(10.0 * spin), 1.0, 0.05);
        });
    }
}

/// Springs of 40 Hz or more hold these up. Whatever is asked for beyond that must not make them shake or fall.
#[test]
fn no_contact_setting_makes_a_tower_gain_energy() {
    for (hertz, damping, substeps, dt) in [
        (60.0, 10.0, 4, 1.0 / 60.0),
        (1e6, 0.0, 4, 1.0 / 60.0),
        (1e6, 1.0, 8, 1.0 / 30.0),
        (1e6, 1e3, 4, 1.0 / 60.0),
        (1e6, 10.0, 1, 1.0 / 240.0),
        (1e6, 10.0, 16, 1.0 / 60.0),
    ] {
        for is_of_planks in [true, false] {
            in_every_frame(|sim| {
                println!("{hertz} Hz, damping {damping}, {substeps} substeps of {dt}, planks: {is_of_planks}");
                let settings = sim.world.settings().contact_hertz(hertz).contact_damping(damping);
                sim.world.set_settings(settings.substeps(substeps).dt(dt)).unwrap();
                sim.without_sleep().add_ground(default_material);
                let top = if is_of_planks {
                    add_storeys(sim, 12, [0.1, 1.0, 1.0], 0.0)
                } else {
                    add_column(sim, 15, 1.0, 0.0)
                };
                let start = sim.sum(Sample::energy);
                assert_stands(sim, top, 0.7);
                assert!(sim.sum(Sample::energy) <= start);
                assert_near("share of energy in motion", sim.sum(Sample::kinetic_energy) / start, 0.0, 1e-5);
            });
        }
    }
}
