//! Bodies that are locked along x or y.

use sweep2d::{Body, Joint, Shape, Vec2};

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
    for mut world in on_both_solvers([0.0, -10.0]) {
        world.insert(body(0.0, -0.25, rect(2.0, 0.5)).lock_y(true).lock_rotation(true)).unwrap();
        let stack = [0.5, 1.5, 2.5].map(|y| world.insert(body(0.0, y, rect(1.0, 1.0).density(1000.0))).unwrap());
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
fn a_ball_bounces_off_a_light_paddle_as_off_a_wall() {
    for (speed, bullet, asleep) in
        [(6.0, false, false), (90.0, false, false), (90.0, false, true), (300.0, true, false)]
    {
        for mut world in on_both_solvers([0.0, 0.0]) {
            let paddle = body(0.0, 0.0, rect(0.2, 2.0).density(0.01)).lock_x(true).lock_rotation(true);
            world.insert(paddle.asleep(asleep)).unwrap();
            let ball = body(2.0, 0.0, elastic(ball(0.3))).velocity([-speed, 0.0]).bullet(bullet);
            let ball = world.insert(ball).unwrap();
            run(&mut world, 60);
            assert_near("its speed", world.body(ball).unwrap().velocity().x, speed.into(), 0.005 * f64::from(speed));
        }
    }
}

#[test]
fn a_fast_heavy_box_does_not_pass_a_light_locked_gate() {
    for mut world in on_both_solvers([0.0, 0.0]) {
        let gate = world.insert(body(0.0, 0.0, rect(0.1, 4.0).density(0.01)).lock_x(true).lock_rotation(true)).unwrap();
        let id = world.insert(body(3.0, 0.0, rect(0.5, 0.5).density(100.0)).velocity([-80.0, 0.0])).unwrap();
        for _ in 0..30 {
            world.step();
            assert!(world.body(id).unwrap().position().x > 0.25 && world.body(gate).unwrap().position().x == 0.0);
        }
        assert_near("its speed", world.body(id).unwrap().velocity().x, 0.0, 0.8);
    }
}

#[test]
fn a_slanted_elastic_hit_on_a_locked_disc_keeps_energy_and_the_free_momentum() {
    for mut world in on_both_solvers([0.0, 0.0]) {
        let disc = elastic(frictionless(ball(0.5)));
        let bead = world.insert(body(0.0, 0.0, disc.clone()).mass(1.0).lock_x(true)).unwrap();
        let ball = world.insert(body(2.0, 0.6, disc).mass(5.0).velocity([-4.0, 0.0])).unwrap();
        run(&mut world, 60);
        let [bead, ball] = [bead, ball].map(|id| world.body(id).unwrap().velocity());
        assert!(bead.y < -1.0);
        assert_near("their momentum along y", bead.y + 5.0 * ball.y, 0.0, 1e-3);
        assert_near("twice their energy", bead.dot(bead) + 5.0 * ball.dot(ball), 80.0, 0.4);
    }
}

#[test]
fn a_piston_drives_a_wedge_out_sideways() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        let wedge = frictionless(Shape::polygon([[-8.0, -4.0], [8.0, -4.0], [8.0, 4.0]]));
        let wedge = world.insert(body(0.0, 0.0, wedge).mass(2.0).lock_y(true).lock_rotation(true)).unwrap();
        world.insert(body(0.0, 0.5 * 1.25f64.sqrt(), ball(0.5)).mass(4.0).lock_x(true)).unwrap();
        run(&mut world, 60);
        // With a slope s of 1/2, the wedge's acceleration is m g s / (M + m s^2).
        assert_near("its speed", world.body(wedge).unwrap().velocity().x, 20.0 / 3.0, 0.05);
    }
}

#[test]
fn friction_drags_a_locked_body_along_its_free_axis() {
    for mut world in on_both_solvers([0.0, -10.0]) {
        let tray = world.insert(body(0.0, -0.25, rect(9.0, 0.5)).mass(1.0).lock_y(true).lock_rotation(true)).unwrap();
        let load = world.insert(body(0.0, 0.25, rect(1.0, 0.5)).mass(3.0).velocity([4.0, 0.0])).unwrap();
        run(&mut world, 60);
        for id in [tray, load] {
            assert_near("their common speed", world.body(id).unwrap().velocity().x, 3.0, 0.005);
        }
    }
}
