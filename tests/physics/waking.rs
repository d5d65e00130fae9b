//! A sleeper wakes whenever what holds it changes. Nobody calls `wake`.

use sweep2d::{Body, BodyId, BodyKind, Filter, Joint, Motor};

use super::lab::*;

/// Lets a body fall asleep, makes a change, and sees it drop g t^2 / 2 in half a second.
fn falls_after(lab: &mut Lab, id: BodyId, change: impl FnOnce(&mut Lab)) {
    let before = lab.run(180).see(id);
    assert!(before.asleep, "it never fell asleep");
    change(lab);
    assert_near("drop", before.y - lab.run(30).see(id).y, 1.25, 0.06);
}

#[test]
fn a_stack_falls_whatever_happens_to_its_shelf() {
    let changes: [fn(&mut Lab, BodyId); 8] = [
        |lab, shelf| lab.world.remove(shelf).unwrap(),
        |lab, shelf| lab.teleport(shelf, [10.0, 4.5]),
        |lab, shelf| lab.edit(shelf).set_enabled(false).unwrap(),
        |lab, shelf| lab.edit(shelf).set_kind(BodyKind::Dynamic).unwrap(),
        |lab, shelf| lab.first_shape(shelf).set_filter(Filter::default().mask(0)).unwrap(),
        |lab, shelf| lab.first_shape(shelf).set_enabled(false).unwrap(),
        |lab, shelf| {
            let sensor = lab.first_shape(shelf).get().definition().sensor(true);
            lab.first_shape(shelf).replace(sensor).unwrap();
        },
        |lab, shelf| {
            let shape = lab.first_shape(shelf).get().id();
            lab.world.remove_shape(shape).unwrap();
        },
    ];
    for change in changes {
        for (kind, height) in [(BodyKind::Static, 1), (BodyKind::Kinematic, 4)] {
            everywhere(|lab| {
                let shelf = lab.add(Body::new(kind).at([0.0, 4.5]).shape(rect(2.0, 1.0)));
                let stack: Vec<_> =
                    (0..height).map(|level| lab.add(body(0.0, 5.5 + f64::from(level), rect(1.0, 1.0)))).collect();
                falls_after(lab, stack[stack.len() - 1], |lab| change(lab, shelf));
            });
        }
    }
}

#[test]
fn a_sleeper_falls_when_its_own_filter_or_its_sleeping_support_changes() {
    for (inserted_asleep, by_filter) in [(false, true), (true, true), (false, false), (true, false)] {
        everywhere(|lab| {
            lab.ground(plain);
            let [low, high] = [(1.0, rect(1.0, 2.0)), (2.5, ball(0.5))]
                .map(|(y, shape)| lab.add(body(0.0, y, shape).asleep(inserted_asleep)));
            falls_after(lab, high, |lab| match by_filter {
                true => lab.first_shape(high).set_filter(Filter::default().mask(0)).unwrap(),
                false => lab.world.remove(low).unwrap(),
            });
        });
    }
}

#[test]
fn a_hanging_body_falls_when_its_joint_or_its_hook_goes() {
    for (rope, by_hook) in [(false, false), (true, false), (false, true)] {
        everywhere(|lab| {
            let (hook, id) = (lab.add(Body::fixed().at([0.0, 5.0])), lab.add(body(0.0, 4.0, ball(0.25))));
            let cord = lab.join(if rope {
                Joint::rope(hook, id, 1.0)
            } else {
                Joint::revolute(hook, id).anchors([0.0, 0.0], [0.0, 1.0])
            });
            falls_after(lab, id, |lab| {
                if by_hook { lab.world.remove(hook) } else { lab.world.remove_joint(cord) }.unwrap()
            });
        });
    }
}

#[test]
fn a_floating_sleeper_falls_when_gravity_reaches_it() {
    everywhere(|lab| {
        let id = lab.in_space().add(body(0.0, 10.0, ball(0.5)));
        falls_after(lab, id, |lab| _ = lab.gravity(0.0, -10.0));
        let id = lab.add(body(5.0, 10.0, rect(1.0, 1.0)).gravity_scale(0.0));
        falls_after(lab, id, |lab| lab.edit(id).set_gravity_scale(1.0).unwrap());
        let id = lab.add(body(10.0, 10.0, regular(5, 1.0)).asleep(true));
        falls_after(lab, id, |lab| lab.throw(id, [0.001, 0.0]));
    });
}

#[test]
fn a_slow_lift_carries_a_sleeper() {
    for velocity in [[0.0, 0.01], [0.0, -0.004], [0.02, 0.0]] {
        everywhere(|lab| {
            let lift = lab.add(Body::kinematic().at([0.0, -0.5]).shape(rect(10.0, 1.0)));
            let [_, top] = [0.5, 1.5].map(|y| lab.add(body(0.0, y, rect(1.0, 1.0))));
            assert!(lab.run(180).see(top).asleep);
            lab.throw(lift, velocity);
            assert_near(
                "distance off",
                lab.run(600).see(top).from(10.0 * f64::from(velocity[0]), 1.5 + 10.0 * f64::from(velocity[1])),
                0.0,
                0.01,
            );
        });
    }
}

#[test]
fn a_slow_motor_keeps_its_island_awake() {
    everywhere(|lab| {
        let (base, disc) = (lab.add(Body::fixed()), lab.add(body(0.0, 0.0, ball(0.5)).asleep(true)));
        lab.join(Joint::revolute(base, disc).motor(Motor::new(0.01, 10.0)));
        assert_near("angle", lab.run(600).see(disc).angle, 0.1, 0.001);
    });
}

#[test]
fn a_struck_sleeper_has_its_ground_in_the_same_step() {
    everywhere(|lab| {
        lab.ground(plain);
        let sleeper = lab.add(body(0.0, 0.5, rect(1.0, 1.0)).asleep(true));
        lab.add(body(0.0, 2.0, rect(1.0, 1.0)).velocity([0.0, -6.0]));
        lab.track(sleeper, 30).iter().for_each(|seen| assert_near("height", seen.y, 0.5, 0.01));
    });
}
