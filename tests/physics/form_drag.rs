//! The pressure of a fluid on faces that meet its flow.

use sweep2d::{Body, BodyId, Fluid, Joint, Shape, Vec2, World};
use sweep2d_scenes::{Run, builtin};

use super::builders::{ball, body, fixed, on_both_solvers, rect};
use crate::support::{assert_near, run};

/// Fills a world with a fluid whose density times C / 2 is `density`, and that has no other drag.
fn fill(world: &mut World, density: f32, flow: [f32; 2]) -> BodyId {
    world
        .insert(fixed(0.0, 0.0, rect(4000.0, 4000.0).fluid(Fluid::new(density).drag(0.0).form_drag(2.0).flow(flow))))
        .unwrap()
}

/// The force of a wind of 10 m/s along x, in a fluid of density 1 that fills the plane below `surface`.
fn force_on(shapes: Vec<Shape>, angle: f64, surface: f64) -> Vec2 {
    let [mut world, _] = on_both_solvers([0.0, 0.0]);
    let fluid = fill(&mut world, 1.0, [10.0, 0.0]);
    world.body_mut(fluid).unwrap().set_position([0.0, surface - 2000.0]).unwrap();
    let id = world.insert(Body::dynamic().angle(angle).shapes(shapes).mass(1e4)).unwrap();
    world.step();
    world.body(id).unwrap().velocity() * (1e4 * 60.0)
}

#[test]
fn each_wet_face_that_meets_the_flow_is_pushed_along_its_normal() {
    let plate = || vec![Shape::segment([0.0, -1.0], [0.0, 1.0])];
    let halves = |offset: [f32; 2]| [1.0, -1.0].map(|side| rect(1.0, 1.0).offset(Vec2::from(offset) * side)).to_vec();
    let (sin, cos) = 0.5f64.sin_cos();
    let cases = [
        ("a plate", force_on(plate(), 0.0, 9.0), [200.0, 0.0]),
        ("a half-wet plate", force_on(plate(), 0.0, 0.0), [100.0, 0.0]),
        ("a slanted plate", force_on(plate(), 0.5, 9.0), [200.0 * cos * cos * cos, 200.0 * cos * cos * sin]),
        // The integral of cos^3 over the leading half.
        ("a disc", force_on(vec![ball(1.5)], 0.0, 9.0), [100.0 * 1.5 * 4.0 / 3.0, 0.0]),
        ("flush boxes in line", force_on(halves([0.5, 0.0]), 0.0, 9.0), [100.0, 0.0]),
        ("staggered boxes", force_on(halves([0.5, 0.25]), 0.0, 9.0), [150.0, 0.0]),
        ("boxes that overlap", force_on(halves([0.0, 0.25]), 0.0, 9.0), [150.0, 0.0]),
        ("two boxes in one place", force_on(halves([0.0, 0.0]), 0.0, 9.0), [100.0, 0.0]),
        (
            "two slanted plates in one place",
            force_on([plate(), plate()].concat(), 0.5, 9.0),
            [200.0 * cos * cos * cos, 200.0 * cos * cos * sin],
        ),
    ];
    for (what, force, [x, y]) in cases {
        assert_near(what, force.x, x, 0.5);
        assert_near(what, force.y, y, 0.5);
    }
}

#[test]
fn a_spinning_plate_slows_as_the_square_of_its_spin() {
    let [mut world, _] = on_both_solvers([0.0, 0.0]);
    fill(&mut world, 1.0, [0.0, 0.0]);
    let id = world.insert(body(0.0, 0.0, Shape::segment([-1.0, 0.0], [1.0, 0.0])).inertia(5.0).spin(5.0)).unwrap();
    run(&mut world, 120);
    // The torque is 2 w^2 / 4, so 1 / w grows by 0.1 a second.
    assert_near("its spin", world.body(id).unwrap().spin(), 2.5, 0.025);
}

#[test]
fn a_body_of_any_density_reaches_its_terminal_speed_without_passing_it_far() {
    for density in [1e-4, 0.1, 3.0, 30.0] {
        for mut world in on_both_solvers([0.0, -10.0]) {
            fill(&mut world, 1.0, [0.0, 0.0]);
            let id = world.insert(body(0.0, 0.0, rect(1.0, 0.2).density(density))).unwrap();
            let terminal = f64::from(2.0 * (density - 1.0).abs()).sqrt();
            for _ in 0..300 {
                world.step();
                assert!(f64::from(world.body(id).unwrap().velocity().length()) < 1.3 * terminal);
            }
            assert_near("its speed", world.body(id).unwrap().velocity().length(), terminal, 0.01 * terminal);
        }
    }
}

#[test]
fn a_gale_carries_light_bodies_no_faster_than_itself() {
    for (density, speed) in [(1e-4, 300.0), (1e-2, 100.0), (1.0, 300.0), (1e-3, 5.0)] {
        for shape in [rect(1.0, 0.02), rect(0.3, 0.3), ball(0.1)] {
            let [mut world, _] = on_both_solvers([0.0, 0.0]);
            fill(&mut world, 1.0, [speed, 0.0]);
            let id = world.insert(body(0.0, 0.0, shape.density(density)).angle(0.6).spin(3.0)).unwrap();
            // In the fluid's frame, drag only ever takes energy.
            let energy = |world: &World| {
                let body = world.body(id).unwrap();
                let through = body.velocity() - Vec2::new(speed, 0.0);
                body.mass() * through.dot(through) + body.inertia() * body.spin() * body.spin()
            };
            let first = energy(&world);
            for _ in 0..180 {
                world.step();
                assert!(energy(&world) <= first, "density {density}, speed {speed}");
            }
            assert!(energy(&world) < 0.01 * first, "density {density}, speed {speed}");
        }
    }
}

#[test]
fn wind_turns_a_vane() {
    for (density, speed) in [(1.0, 10.0), (0.01, 10.0), (1.0, 200.0), (0.001, 200.0)] {
        for mut world in on_both_solvers([0.0, 0.0]) {
            let mast = fill(&mut world, 1.0, [speed, 0.0]);
            let vane =
                world.insert(body(0.0, 0.0, rect(2.0, 0.1).offset([1.0, 0.0]).density(density)).angle(2.0)).unwrap();
            world.insert_joint(Joint::revolute(mast, vane)).unwrap();
            run(&mut world, 600);
            // The push on its sides fades as the square of its angle, and that on its leading end has no lever.
            assert_near(&format!("its angle at {density}, {speed}"), world.body(vane).unwrap().angle(), 0.0, 0.05);
        }
    }
}

#[test]
fn an_arrow_flies_point_first() {
    for speed in [30.0, 200.0] {
        let [mut world, _] = on_both_solvers([0.0, -10.0]);
        fill(&mut world, 0.01, [0.0, 0.0]);
        let head = Shape::polygon([[0.5, -0.02], [0.6, 0.0], [0.5, 0.02]]).density(40.0);
        let arrow = world
            .insert(body(-1900.0, 0.0, rect(1.0, 0.02)).shape(head).angle(1.2).velocity([speed, 0.5 * speed]))
            .unwrap();
        run(&mut world, 180);
        for _ in 0..120 {
            world.step();
            let arrow = world.body(arrow).unwrap();
            let heading = f64::from(arrow.velocity().y.atan2(arrow.velocity().x));
            assert_near(&format!("its angle to its path at {speed}"), arrow.angle(), heading, 0.25);
        }
    }
}

#[test]
fn a_tilted_plank_glides_along_itself() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        fill(&mut world, 1.0, [0.0, 0.0]);
        let plank =
            world.insert(body(0.0, 0.0, rect(2.0, 0.02).density(51.0)).angle(-0.2).lock_rotation(true)).unwrap();
        run(&mut world, 3600);
        // Its weight less its buoyancy is 20 N. Its underside bears the part across it, and its front end the rest.
        let (sin, cos) = 0.2f64.sin_cos();
        let (along, across) = ((20.0 * sin / 0.02).sqrt(), (20.0 * cos / 2.0).sqrt());
        let velocity = world.body(plank).unwrap().velocity();
        assert_near("its speed ahead", velocity.x, along * cos - across * sin, 0.1);
        assert_near("its sinking speed", -velocity.y, along * sin + across * cos, 0.05);
    }
}

#[test]
fn a_hollow_boat_floats_as_deep_as_its_load_and_a_swamped_one_sinks() {
    let mut run = Run::new(&builtin::boat()).unwrap();
    for _ in 0..900 {
        run.step().unwrap();
    }
    let heights: Vec<_> = run.world().bodies().map(|body| body.position().y).collect();
    // 1.92 kg of hull and 0.72 kg of cargo, on a waterline of 4 m.
    assert_near("the boat's draught", -heights[1], 2.64 / 4.0, 0.02);
    assert!(heights[2] < -2.5);
}

#[test]
fn a_faint_wind_keeps_a_free_body_awake_but_not_one_that_is_held() {
    for (density, flow) in [(0.01, 0.3), (0.001, 2.0)] {
        let [mut world, _] = on_both_solvers([0.0, 0.0]);
        fill(&mut world, density, [flow, 0.0]);
        world.insert(fixed(1.0, 9.0, rect(1.0, 3.0))).unwrap();
        let [free, held] = [0.0, 9.0].map(|y| world.insert(body(0.0, y, rect(1.0, 1.0))).unwrap());
        run(&mut world, 1200);
        // One over its speed through the air grows by the density in each second.
        let speed = f64::from(flow - 1.0 / (1.0 / flow + 20.0 * density));
        assert_near("its speed", world.body(free).unwrap().velocity().x, speed, 0.01 * speed);
        assert!(world.body(held).unwrap().is_asleep());
    }
}

#[test]
fn a_slow_body_falls_asleep_in_still_air() {
    let [mut world, _] = on_both_solvers([0.0, 0.0]);
    fill(&mut world, 0.01, [0.0, 0.0]);
    let id = world.insert(body(0.0, 0.0, rect(1.0, 1.0)).velocity([0.02, 0.0])).unwrap();
    run(&mut world, 60);
    assert!(world.body(id).unwrap().is_asleep());
}
