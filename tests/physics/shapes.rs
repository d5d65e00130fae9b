//! Hulls, mass properties, resting heights and applied forces.

use std::f64::consts::PI;

use sweep2d::{Body, Pose, QueryFilter, Settings, Shape, Vec2, World};

use super::builders::*;
use super::harness::*;

#[test]
fn untidy_points_make_their_hull() {
    let repeated = vec![[-0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [0.0, -0.5], [-0.5, -0.5], [-0.5, 0.5]];
    let crossed = vec![[0.5, 0.5], [-0.5, -0.5], [0.1, 0.2], [0.5, -0.5], [-0.5, 0.5]];
    let crowded = (0..=100).flat_map(|step| [-0.5, 0.5].map(|y| [step as f32 / 100.0 - 0.5, y])).collect();
    for points in [repeated, crossed, crowded] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let id = sim.add(body(0.0, 2.0, Shape::polygon(points.clone())));
            assert_near("mass", sim.sample(id).mass, 1.0, 1e-4);
            assert_near("inertia", sim.sample(id).inertia, 1.0 / 6.0, 1e-4);
            sim.run(180).assert_rests_at(id, 0.5, 0.01);
        });
    }
}

#[test]
fn a_body_of_zero_density_still_falls_and_lands() {
    for (shape, height) in [(rect(1.0, 1.0), 0.5), (ball(0.3), 0.3), (Shape::segment([-1.0, -0.2], [1.0, -0.2]), 0.2)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let id = sim.add(body(0.0, 2.0, shape.clone().density(0.0)));
            sim.run(180).assert_rests_at(id, height, 0.01);
        });
    }
}

#[test]
fn every_shape_rests_on_every_floor() {
    let slab = [[-5.0, -1.0], [5.0, -1.0], [6.0, 0.0], [-6.0, 0.0]];
    let floors = [
        Shape::segment([-5.0, 0.0], [5.0, 0.0]),
        Shape::capsule([-5.0, -0.3], [5.0, -0.3], 0.3),
        Shape::polygon(slab),
        Shape::rounded_polygon(slab, 0.2).offset([0.0, -0.2]),
    ];
    let apothem = |corners: f64| 0.5 * (PI / corners).cos();
    let shapes = assorted_shapes(1.0)
        .into_iter()
        .zip([0.35, 0.5, 0.2, apothem(5.0), 0.35, apothem(14.0)])
        .chain([(regular_polygon(64, 0.5), apothem(64.0))]);
    for (shape, height) in shapes {
        for floor in &floors {
            in_every_frame(|sim| {
                sim.add(fixed(0.0, 0.0, floor.clone()));
                let id = sim.add(body(0.0, 1.0, shape.clone()));
                sim.run(120).assert_rests_at(id, height, 0.003);
            });
        }
    }
}

#[test]
fn the_mass_of_several_shapes_follows_the_parallel_axis_rule() {
    in_every_frame(|sim| {
        let id = sim.add(
            Body::dynamic()
                .shape(rect(1.0, 1.0).offset([-1.0, 0.0]))
                .shape(rect(1.0, 1.0).density(3.0).offset([1.0, 0.0])),
        );
        assert_near("mass", sim.sample(id).mass, 4.0, 1e-5);
        assert_near("centre", sim.sample(id).center.x, 0.5, 1e-5);
        assert_near("inertia", sim.sample(id).inertia, 4.0 / 6.0 + 2.25 + 0.75, 1e-4);
        sim.body_mut(id).set_mass(Some(8.0)).unwrap();
        assert_near("scaled inertia", sim.sample(id).inertia, 2.0 * (4.0 / 6.0 + 3.0), 1e-4);
    });
}

#[test]
fn forces_impulses_damping_and_gravity_scale_follow_newton() {
    let mut sim = Sim::new(METRES);
    let free = |x| body(x, 0.0, rect(1.0, 1.0).density(2.0)).gravity_scale(0.0);
    let [pushed, struck, locked] = [free(0.0), free(100.0), free(200.0).lock_rotation(true)].map(|body| sim.add(body));
    let damped = sim.add(free(300.0).velocity([1.0, 0.0]).spin(1.0).linear_damping(0.5).angular_damping(2.0));
    let rising = sim.add(free(400.0).gravity_scale(-0.5));
    sim.body_mut(struck).apply_impulse_at([4.0, 0.0], [100.0, 0.5]).unwrap();
    sim.body_mut(locked).apply_impulse_at([4.0, 0.0], [200.0, 0.5]).unwrap();
    for _ in 0..60 {
        sim.body_mut(pushed).apply_force([6.0, 0.0]).unwrap();
        sim.body_mut(pushed).apply_torque(1.0).unwrap();
        sim.run(1);
    }
    assert_near("damped speed", sim.sample(damped).velocity.x, (-0.5f64).exp(), 0.002);
    assert_near("damped spin", sim.sample(damped).spin, (-2f64).exp(), 0.002);
    assert_near("rise", sim.sample(rising).velocity.y, 5.0, 1e-3);
    sim.run(30);
    for (id, speed, spin) in [(pushed, 3.0, 3.0), (struck, 2.0, -6.0), (locked, 2.0, 0.0)] {
        assert_near("speed", sim.sample(id).velocity.x, speed, 1e-3);
        assert_near("spin", sim.sample(id).spin, spin, 1e-3);
    }
}

/// When a sliver's tip meets a shape, none of its edge normals is near the contact normal, so the contact is easy to
/// miss. The validator would notice, since it measures each overlap by another method than the narrowphase.
#[test]
fn rounded_slivers_that_overlap_at_all_have_a_contact() {
    let mut random = random(1);
    let mut overlaps = 0;
    for _ in 0..3000 {
        let mut world = World::with_settings(Settings::default().contact_margin(0.002)).unwrap();
        let [still, moving] = [0.1, 0.0].map(|radius| {
            let points = [[-0.5, random(0.05)], [0.5, 0.03], [0.5 + random(0.1), -0.03]];
            Shape::rounded_polygon(points, radius).angle(random(3.2))
        });
        world.insert(Body::fixed().shape(still)).unwrap();
        let start = Pose::new([-3.0, random(0.8)], 0.0);
        let Some(hit) = world.cast_shape(&moving, start, [6.0, 0.0], QueryFilter::new()).unwrap() else { continue };
        let position = start.position + Vec2::X * hit.distance - hit.normal * 0.001;
        world.insert(Body::dynamic().at(position).shape(moving)).unwrap();
        assert_eq!(world.validate(), Ok(()));
        overlaps += 1;
    }
    assert!(overlaps > 2000);
}
