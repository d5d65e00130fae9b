//! Bodies that are locked along x or y.

use sweep2d::{Body, Joint, Shape, Vec2, World};

use super::builders::{ball, body, elastic, fixed, frictionless, on_both_solvers, rect};
use crate::support::{assert_near, run};

#[test]
fn nothing_moves_a_body_along_its_locked_axis() {
    for mut world in on_both_solvers([3.0, -10.0]) {
        let on_x = world.insert(body(1.0, 0.0, ball(0.5)).lock_x(true).velocity([5.0, 0.0])).unwrap();
        let on_y = world.insert(body(9.0, 2.0, ball(0.5))).unwrap();
        world.body_mut(on_y).unwrap().set_lock_y(true).unwrap();
        for _ in 0..60 {
            world.body_mut(on_x).unwrap().apply_impulse([1.0, 0.0]).unwrap();
            world.body_mut(on_y).unwrap().apply_force([0.0, 99.0]).unwrap();
            world.step();
        }
        let [on_x, on_y] = [on_x, on_y].map(|id| world.body(id).unwrap());
        assert_eq!([on_x.position().x, on_y.position().y], [1.0, 2.0]);
        assert_near("the free speeds", (on_x.velocity() + on_y.velocity() - Vec2::new(3.0, -10.0)).length(), 0.0, 1e-3);
    }
}

#[test]
fn a_locked_body_rests_on_a_slippery_slope_and_sleeps() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        world.insert(fixed(0.0, 0.0, frictionless(Shape::segment([-5.0, -5.0], [5.0, 5.0])))).unwrap();
        let id = world.insert(body(0.0, 2.0, ball(0.5)).lock_x(true)).unwrap();
        run(&mut world, 180);
        let ball = world.body(id).unwrap();
        assert!(ball.is_asleep() && ball.position().x == 0.0);
        assert_near("its height", ball.position().y, 0.5f64.sqrt(), 0.005);
    }
}

#[test]
fn a_locked_shelf_bears_a_stack() {
    for (mut world, density) in on_both_solvers([0.0, -10.0]).into_iter().zip([1.0, 1000.0]) {
        world.insert(body(0.0, -0.25, rect(2.0, 0.5)).lock_y(true).lock_rotation(true)).unwrap();
        let stack = [0.5, 1.5, 2.5].map(|y| world.insert(body(0.0, y, rect(1.0, 1.0).density(density))).unwrap());
        run(&mut world, 180);
        let top = world.body(stack[2]).unwrap();
        assert!(top.is_asleep());
        assert_near("the top's height", top.position().y, 2.5, 0.01);
    }
}

#[test]
fn a_pendulum_on_a_locked_trolley_keeps_their_momentum_along_the_rail() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        let trolley = world.insert(body(0.0, 0.0, ball(0.2)).mass(1.0).lock_y(true)).unwrap();
        let bob = world.insert(body(1.2, -1.6, ball(0.2)).mass(1.0)).unwrap();
        world.insert_joint(Joint::distance(trolley, bob)).unwrap();
        for _ in 0..300 {
            world.step();
            let [trolley, bob] = [trolley, bob].map(|id| world.body(id).unwrap());
            assert_near("their centre", trolley.position().x + bob.position().x, 1.2, 1e-3);
            assert_near("the rod", (bob.position() - trolley.position()).length(), 2.0, 0.002);
            let kinetic = 0.5 * (trolley.velocity().length().powi(2) + bob.velocity().length().powi(2));
            assert_near("their energy", f64::from(kinetic) + 10.0 * bob.position().y, -16.0, 0.2);
        }
    }
}

#[test]
fn a_joint_reports_its_force_along_a_locked_axis() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        let peg = world.insert(body(0.0, 0.0, ball(0.2)).lock_x(true).lock_y(true).mass(1.0)).unwrap();
        let load = world.insert(Body::dynamic().at([0.0, -1.0]).mass(2.0)).unwrap();
        let rod = world.insert_joint(Joint::distance(load, peg)).unwrap();
        run(&mut world, 60);
        assert_near("the pull on the peg", world.joint(rod).unwrap().force().y, -20.0, 0.05);
    }
}

#[test]
fn by_default_a_ball_bounces_off_a_light_paddle_as_off_a_wall() {
    let mut world = World::new();
    world.set_gravity([0.0, 0.0]).unwrap();
    world.insert(body(0.0, 0.0, rect(0.2, 2.0).density(0.01)).lock_x(true).lock_rotation(true)).unwrap();
    let ball = world.insert(body(2.0, 0.0, elastic(ball(0.3))).velocity([-6.0, 0.0])).unwrap();
    run(&mut world, 60);
    assert_near("its speed", world.body(ball).unwrap().velocity().x, 6.0, 0.03);
}
