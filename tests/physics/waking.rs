//! A sleeping body wakes whenever its support changes. No test here calls `wake`.

use sweep2d::{Body, BodyId, BodyKind, Filter, Joint, Motor, World};

use super::builders::*;
use super::harness::*;
use crate::support::{reloaded, run};

/// Lets a body fall asleep, makes a change, and checks that the body drops g t^2 / 2 in half a second.
fn falls_after(sim: &mut Sim, id: BodyId, change: impl FnOnce(&mut Sim)) {
    let before = sim.run(180).sample(id);
    assert!(before.asleep, "it never fell asleep");
    change(sim);
    assert_near("drop", before.y - sim.run(30).sample(id).y, 1.25, 0.06);
}

#[test]
fn a_stack_falls_whatever_happens_to_its_shelf() {
    let changes: [fn(&mut Sim, BodyId); 8] = [
        |sim, shelf| sim.world.remove(shelf).unwrap(),
        |sim, shelf| sim.teleport(shelf, [10.0, 4.5]),
        |sim, shelf| sim.body_mut(shelf).set_enabled(false).unwrap(),
        |sim, shelf| sim.body_mut(shelf).set_kind(BodyKind::Dynamic).unwrap(),
        |sim, shelf| sim.first_shape_mut(shelf).set_filter(Filter::default().mask(0)).unwrap(),
        |sim, shelf| sim.first_shape_mut(shelf).set_enabled(false).unwrap(),
        |sim, shelf| {
            let sensor = sim.first_shape_mut(shelf).get().definition().sensor(true);
            sim.first_shape_mut(shelf).replace(sensor).unwrap();
        },
        |sim, shelf| {
            let shape = sim.first_shape_mut(shelf).get().id();
            sim.world.remove_shape(shape).unwrap();
        },
    ];
    for change in changes {
        for (kind, height) in [(BodyKind::Static, 1), (BodyKind::Kinematic, 4)] {
            in_every_frame(|sim| {
                let shelf = sim.add(Body::new(kind).at([0.0, 4.5]).shape(rect(2.0, 1.0)));
                let stack: Vec<_> =
                    (0..height).map(|level| sim.add(body(0.0, 5.5 + f64::from(level), rect(1.0, 1.0)))).collect();
                falls_after(sim, stack[stack.len() - 1], |sim| change(sim, shelf));
            });
        }
    }
}

#[test]
fn a_sleeper_falls_when_its_own_filter_or_its_sleeping_support_changes() {
    for (inserted_asleep, by_filter) in [(false, true), (true, true), (false, false), (true, false)] {
        in_every_frame(|sim| {
            sim.add_ground(default_material);
            let [low, high] = [(1.0, rect(1.0, 2.0)), (2.5, ball(0.5))]
                .map(|(y, shape)| sim.add(body(0.0, y, shape).asleep(inserted_asleep)));
            falls_after(sim, high, |sim| match by_filter {
                true => sim.first_shape_mut(high).set_filter(Filter::default().mask(0)).unwrap(),
                false => sim.world.remove(low).unwrap(),
            });
        });
    }
}

#[test]
fn a_hanging_body_falls_when_its_joint_or_its_hook_goes() {
    for (rope, by_hook) in [(false, false), (true, false), (false, true)] {
        in_every_frame(|sim| {
            let (hook, id) = (sim.add(Body::fixed().at([0.0, 5.0])), sim.add(body(0.0, 4.0, ball(0.25))));
            let cord = sim.add_linear_joint(if rope {
                Joint::rope(hook, id, 1.0)
            } else {
                Joint::revolute(hook, id).anchors([0.0, 0.0], [0.0, 1.0])
            });
            falls_after(sim, id, |sim| {
                if by_hook { sim.world.remove(hook) } else { sim.world.remove_joint(cord) }.unwrap()
            });
        });
    }
}

#[test]
fn a_floating_sleeper_falls_when_gravity_reaches_it() {
    in_every_frame(|sim| {
        let id = sim.without_gravity().add(body(0.0, 10.0, ball(0.5)));
        falls_after(sim, id, |sim| _ = sim.set_gravity(0.0, -10.0));
        let id = sim.add(body(5.0, 10.0, rect(1.0, 1.0)).gravity_scale(0.0));
        falls_after(sim, id, |sim| sim.body_mut(id).set_gravity_scale(1.0).unwrap());
        let id = sim.add(body(10.0, 10.0, regular_polygon(5, 1.0)).asleep(true));
        falls_after(sim, id, |sim| sim.set_velocity(id, [0.001, 0.0]));
    });
}

#[test]
fn a_slow_lift_carries_a_sleeper() {
    for velocity in [[0.0, 0.01], [0.0, -0.004], [0.02, 0.0]] {
        in_every_frame(|sim| {
            let lift = sim.add(Body::kinematic().at([0.0, -0.5]).shape(rect(10.0, 1.0)));
            let [_, top] = [0.5, 1.5].map(|y| sim.add(body(0.0, y, rect(1.0, 1.0))));
            assert!(sim.run(180).sample(top).asleep);
            sim.set_velocity(lift, velocity);
            assert_near(
                "distance off",
                sim.run(600)
                    .sample(top)
                    .distance_to(10.0 * f64::from(velocity[0]), 1.5 + 10.0 * f64::from(velocity[1])),
                0.0,
                0.01,
            );
        });
    }
}

#[test]
fn a_slow_motor_keeps_its_island_awake() {
    in_every_frame(|sim| {
        let (base, disc) = (sim.add(Body::fixed()), sim.add(body(0.0, 0.0, ball(0.5)).asleep(true)));
        sim.add_angular_joint(Joint::revolute(base, disc).motor(Motor::new(0.01, 10.0)));
        assert_near("angle", sim.run(600).sample(disc).angle, 0.1, 0.001);
    });
}

#[test]
fn a_struck_sleeper_regains_its_ground_contact_in_the_same_step() {
    in_every_frame(|sim| {
        sim.add_ground(default_material);
        let sleeper = sim.add(body(0.0, 0.5, rect(1.0, 1.0)).asleep(true));
        sim.add(body(0.0, 2.0, rect(1.0, 1.0)).velocity([0.0, -6.0]));
        sim.trajectory(sleeper, 30).iter().for_each(|sample| assert_near("height", sample.y, 0.5, 0.01));
    });
}

/// However it is woken, it must not drop: a step of free fall would give a slab 0.16 m/s.
#[test]
fn a_tower_that_was_inserted_asleep_wakes_as_one_and_moves_as_if_inserted_awake() {
    let wakes: [fn(&mut World, &[BodyId]); 4] = [
        |world, slabs| world.body_mut(slabs[0]).unwrap().apply_impulse([0.001, 0.0]).unwrap(),
        |world, slabs| world.body_mut(slabs[29]).unwrap().wake().unwrap(),
        |world, _| _ = world.insert(body(0.56, 0.05, ball(0.05))).unwrap(),
        |world, _| _ = world.insert(body(0.0, 6.05, ball(0.05))).unwrap(),
    ];
    for (wake, reload) in wakes.into_iter().flat_map(|wake| [(wake, false), (wake, true)]) {
        let [mut world, mut awake] = [true, false].map(|asleep| {
            let mut world = World::new();
            world.insert(Body::fixed().at([0.0, -0.5]).shape(rect(20.0, 1.0))).unwrap();
            for level in 0..30u8 {
                let slab = body(0.0, 0.1 + 0.2 * f64::from(level), rect(1.0, 0.2).events(true));
                world.insert(slab.key(level.into()).asleep(asleep)).unwrap();
            }
            world.insert(body(5.0, 0.1, rect(1.0, 0.2)).key(99).asleep(true)).unwrap();
            world
        });
        run(&mut world, 10);
        if reload {
            world = reloaded(&world);
        }
        let slabs = |world: &World| (0..30).map(|key| world.find_body(key).unwrap()).collect::<Vec<_>>();
        for world in [&mut world, &mut awake] {
            wake(world, &slabs(world));
        }
        for step in 0..30 {
            world.step();
            awake.step();
            assert!(step > 0 || world.events().woke().len() == 30, "{:?}", world.events().woke());
            assert_eq!(world.events().hits(), []);
            for (id, twin) in slabs(&world).into_iter().zip(slabs(&awake)) {
                let difference = world.body(id).unwrap().velocity() - awake.body(twin).unwrap().velocity();
                assert_near("a slab's speed against its twin's", difference.length(), 0.0, 0.02);
            }
        }
    }
}
