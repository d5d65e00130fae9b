use std::f64::consts::PI;

use sweep2d::{Body, Pose, QueryFilter, Settings, Shape, Vec2, World};

use super::lab::*;

#[test]
fn untidy_points_make_their_hull() {
    let repeated = vec![[-0.5, 0.5], [0.5, 0.5], [0.5, 0.5], [0.5, -0.5], [0.0, -0.5], [-0.5, -0.5], [-0.5, 0.5]];
    let crossed = vec![[0.5, 0.5], [-0.5, -0.5], [0.1, 0.2], [0.5, -0.5], [-0.5, 0.5]];
    let crowded = (0..=100).flat_map(|step| [-0.5, 0.5].map(|y| [step as f32 / 100.0 - 0.5, y])).collect();
    for points in [repeated, crossed, crowded] {
        everywhere(|lab| {
            lab.ground(plain);
            let id = lab.add(body(0.0, 2.0, Shape::polygon(points.clone())));
            assert_near("mass", lab.see(id).mass, 1.0, 1e-4);
            assert_near("inertia", lab.see(id).inertia, 1.0 / 6.0, 1e-4);
            lab.run(180).rests_at(id, 0.5, 0.01);
        });
    }
}

#[test]
fn a_weightless_body_still_falls_and_lands() {
    for (shape, height) in [(rect(1.0, 1.0), 0.5), (ball(0.3), 0.3), (Shape::segment([-1.0, -0.2], [1.0, -0.2]), 0.2)] {
        everywhere(|lab| {
            lab.ground(plain);
            let id = lab.add(body(0.0, 2.0, shape.clone().density(0.0)));
            lab.run(180).rests_at(id, height, 0.01);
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
    let flat = |corners: f64| 0.5 * (PI / corners).cos();
    let shapes = assortment(1.0)
        .into_iter()
        .zip([0.35, 0.5, 0.2, flat(5.0), 0.35, flat(14.0)])
        .chain([(regular(64, 0.5), flat(64.0))]);
    for (shape, height) in shapes {
        for floor in &floors {
            everywhere(|lab| {
                lab.add(fixed(0.0, 0.0, floor.clone()));
                let id = lab.add(body(0.0, 1.0, shape.clone()));
                lab.run(120).rests_at(id, height, 0.003);
            });
        }
    }
}

#[test]
fn several_shapes_weigh_by_the_parallel_axis_rule() {
    everywhere(|lab| {
        let id = lab.add(
            Body::dynamic()
                .shape(rect(1.0, 1.0).offset([-1.0, 0.0]))
                .shape(rect(1.0, 1.0).density(3.0).offset([1.0, 0.0])),
        );
        assert_near("mass", lab.see(id).mass, 4.0, 1e-5);
        assert_near("centre", lab.see(id).center.x, 0.5, 1e-5);
        assert_near("inertia", lab.see(id).inertia, 4.0 / 6.0 + 2.25 + 0.75, 1e-4);
        lab.edit(id).set_mass(Some(8.0)).unwrap();
        assert_near("scaled inertia", lab.see(id).inertia, 2.0 * (4.0 / 6.0 + 3.0), 1e-4);
    });
}

#[test]
fn forces_impulses_damping_and_gravity_scale_follow_newton() {
    let mut lab = Lab::new(PLAIN);
    let free = |x| body(x, 0.0, rect(1.0, 1.0).density(2.0)).gravity_scale(0.0);
    let [pushed, struck, locked] = [free(0.0), free(100.0), free(200.0).lock_rotation(true)].map(|body| lab.add(body));
    let damped = lab.add(free(300.0).velocity([1.0, 0.0]).spin(1.0).linear_damping(0.5).angular_damping(2.0));
    let rising = lab.add(free(400.0).gravity_scale(-0.5));
    lab.edit(struck).apply_impulse_at([4.0, 0.0], [100.0, 0.5]).unwrap();
    lab.edit(locked).apply_impulse_at([4.0, 0.0], [200.0, 0.5]).unwrap();
    for _ in 0..60 {
        lab.edit(pushed).apply_force([6.0, 0.0]).unwrap();
        lab.edit(pushed).apply_torque(1.0).unwrap();
        lab.run(1);
    }
    assert_near("damped speed", lab.see(damped).velocity.x, (-0.5f64).exp(), 0.002);
    assert_near("damped spin", lab.see(damped).spin, (-2f64).exp(), 0.002);
    assert_near("rise", lab.see(rising).velocity.y, 5.0, 1e-3);
    lab.run(30);
    for (id, speed, spin) in [(pushed, 3.0, 3.0), (struck, 2.0, -6.0), (locked, 2.0, 0.0)] {
        assert_near("speed", lab.see(id).velocity.x, speed, 1e-3);
        assert_near("spin", lab.see(id).spin, spin, 1e-3);
    }
}

/// A sliver's edges are steep to whatever its tip meets, and the validator measures each overlap by another method.
#[test]
fn rounded_slivers_that_overlap_at_all_have_a_contact() {
    let (mut random, mut met) = (random(1), 0);
    for _ in 0..3000 {
        let mut world = World::with_settings(Settings::default().contact_margin(0.002)).unwrap();
        let [still, moving] = [0.1, 0.0].map(|radius| {
            let points = [[-0.5, random(0.05)], [0.5, 0.03], [0.5 + random(0.1), -0.03]];
            Shape::rounded_polygon(points, radius).angle(random(3.2))
        });
        world.insert(Body::fixed().shape(still)).unwrap();
        let start = Pose::new([-3.0, random(0.8)], 0.0);
        let Some(hit) = world.cast_shape(&moving, start, [6.0, 0.0], QueryFilter::new()).unwrap() else { continue };
        let place = start.position + Vec2::X * hit.distance - hit.normal * 0.001;
        world.insert(Body::dynamic().at(place).shape(moving)).unwrap();
        assert_eq!(world.validate(), Ok(()));
        met += 1;
    }
    assert!(met > 2000);
}
