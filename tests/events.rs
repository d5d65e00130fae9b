//! Contact, hit, sleep and joint events, lists of contacts, and hooks.

use sweep2d::{Body, BodyId, BodyKind, ContactEdit, Filter, Hooks, Joint, Shape, ShapeId, ShapeTag, World};

use crate::support::{assert_near, run};

/// An edit that ends the contact between the ground and a body.
type SeparatingEdit = fn(&mut World, BodyId) -> sweep2d::Result<()>;

fn cube(x: f64, y: f64) -> Body {
    Body::dynamic().at([x, y]).shape(Shape::rectangle(1.0, 1.0).events(true).hooks(true))
}

/// The ground, whose top is at y = 0, and a body.
fn on_ground(body: Body) -> (World, BodyId, BodyId) {
    let mut world = World::new();
    let ground = world.insert(Body::fixed().key(1).at([0.0, -0.5]).shape(Shape::rectangle(100.0, 1.0))).unwrap();
    let body = world.insert(body).unwrap();
    (world, ground, body)
}

fn shape_of(world: &World, body: BodyId) -> ShapeId {
    world.body(body).unwrap().shapes().next().unwrap()
}

/// Takes some steps, and gathers one list of events from each.
fn gather<T: Copy>(world: &mut World, steps: u32, list: fn(&sweep2d::Events) -> &[T]) -> Vec<T> {
    let step = |_| {
        world.step();
        list(world.events()).to_vec()
    };
    (0..steps).flat_map(step).collect()
}

#[test]
fn a_begin_gets_one_end_whatever_separates_the_pair_awake_or_asleep() {
    let edits: [SeparatingEdit; 8] = [
        |world, body| world.remove(body),
        |world, body| world.remove(body).and(world.insert(cube(0.0, 900.0)).map(drop)),
        |world, body| world.remove_shape(shape_of(world, body)),
        |world, body| world.body_mut(body)?.set_position([500.0, 0.0]),
        |world, body| world.body_mut(body)?.set_enabled(false),
        |world, body| world.shape_mut(shape_of(world, body))?.set_enabled(false),
        |world, body| world.shape_mut(shape_of(world, body))?.set_filter(Filter::default().mask(0)),
        |world, _| world.body_mut(world.bodies().last().unwrap().id())?.set_kind(BodyKind::Static),
    ];
    for (index, edit) in edits.into_iter().enumerate() {
        for (steps, edit_ground) in [(5, false), (5, true), (90, false), (90, true)] {
            let (mut world, ground, body) = on_ground(cube(0.0, 0.5));
            let begins = gather(&mut world, steps, |events| events.contact_begins());
            assert_eq!(Vec::from_iter(begins.iter().map(|pair| [pair.a.body, pair.b.body])), [[ground, body]]);
            assert_eq!(world.body(body).unwrap().is_asleep(), steps == 90);
            edit(&mut world, if edit_ground { ground } else { body }).unwrap();
            assert_eq!(gather(&mut world, 20, |events| events.contact_ends()), begins, "edit {index}");
        }
    }
}

#[test]
fn sleep_and_edits_that_keep_a_pair_touching_do_not_end_it() {
    let (mut world, ground, body) = on_ground(cube(0.0, 0.5));
    assert_eq!(gather(&mut world, 90, |events| events.contact_ends()), []);
    for edited in [ground, body] {
        world.shape_mut(shape_of(&world, edited)).unwrap().set_friction(0.1).unwrap();
        world.body_mut(edited).unwrap().set_position([0.25, if edited == body { 0.5 } else { -0.5 }]).unwrap();
        world.step();
        assert_eq!((world.events().contact_ends(), world.events().contact_begins()), (&[][..], &[][..]));
    }
}

#[test]
fn a_hit_tells_where_how_fast_and_how_hard() {
    let ball = Body::dynamic().at([2.0, 1.0]).velocity([0.0, -4.0]).gravity_scale(0.0).mass(3.0);
    let (mut world, ground, ball) = on_ground(ball.shape(Shape::circle(0.5).restitution(1.0).events(true)));
    let [hit] = gather(&mut world, 30, |events| events.hits())[..] else { panic!("one bounce is one hit") };
    assert_eq!([hit.a.body, hit.b.body], [ground, ball]);
    assert_near("x", hit.point.x, 2.0, 1e-4);
    assert_near("y", hit.point.y, 0.0, 0.04);
    assert_near("the normal", hit.normal.y, 1.0, 1e-5);
    assert_near("the speed", hit.speed, 4.0, 0.01);
    assert_near("the impulse", hit.impulse, 2.0 * 3.0 * 4.0, 0.1);
}

#[test]
fn a_gentle_touch_is_no_hit_and_shapes_without_events_report_nothing() {
    let (mut world, ..) = on_ground(cube(0.0, 0.51));
    world.insert(Body::dynamic().at([5.0, 2.0]).shape(Shape::circle(0.5))).unwrap();
    assert_eq!(gather(&mut world.clone(), 60, |events| events.hits()), []);
    assert_eq!(gather(&mut world, 60, |events| events.contact_begins()).len(), 1);
}

#[test]
fn an_island_sleeps_and_wakes_as_one_in_key_order() {
    let (mut world, _, low) = on_ground(cube(0.0, 0.5).key(9));
    world.insert(cube(0.0, 1.5).key(4)).unwrap();
    world.insert(cube(9.0, 0.5).key(6).can_sleep(false)).unwrap();
    let keys = |tags: Vec<sweep2d::BodyTag>| Vec::from_iter(tags.iter().map(|tag| tag.key));
    assert_eq!(keys(gather(&mut world, 90, |events| events.slept())), [4, 9]);
    world.body_mut(low).unwrap().apply_impulse([0.1, 0.0]).unwrap();
    assert_eq!(keys(gather(&mut world, 5, |events| events.woke())), [4, 9]);
}

#[test]
fn a_joint_breaks_once_and_only_beyond_its_strength() {
    for (strength, breaks) in [(15.0, true), (30.0, false)] {
        let (mut world, ground, load) = on_ground(cube(0.0, 9.0).mass(2.0));
        let hook = Joint::revolute(ground, load).anchors([0.0, 9.5], [0.0, 0.0]).break_force(strength).user_data(7);
        let joint = world.insert_joint(hook).unwrap();
        let broken = gather(&mut world, 20, |events| events.broken_joints());
        assert_eq!((broken.len(), world.joint(joint).is_err()), (usize::from(breaks), breaks));
        for event in broken {
            assert_eq!((event.joint, event.user_data, event.a.body, event.b.body), (joint, 7, ground, load));
            assert_near("the force", event.force, 20.0, 5.0);
        }
    }
}

#[test]
fn listed_contacts_bear_the_weight_awake_or_asleep() {
    let (mut world, ground, low) = on_ground(cube(0.0, 0.5));
    let top = world.insert(cube(0.0, 1.5)).unwrap();
    for steps in [25, 90] {
        run(&mut world, steps);
        let [under, over] = Vec::from_iter(world.body(low).unwrap().contacts())[..] else { panic!("it touches two") };
        assert_eq!([under.other.body, over.other.body], [ground, top]);
        assert_near("the push from below", under.normal.y * under.impulse, 20.0 / 60.0, 0.01);
        assert_near("the push from above", over.normal.y * over.impulse, -10.0 / 60.0, 0.01);
        assert_near("the width", (under.points[0] - under.points[1]).length(), 1.0, 0.01);
        assert_eq!(Vec::from_iter(world.body(ground).unwrap().contacts().map(|contact| contact.other.body)), [low]);
    }
    world.remove(top).unwrap();
    assert_eq!(world.body(low).unwrap().contacts().len(), 1);
}

/// Rejects the contacts of the body with key 2, puts a conveyor under key 3, and removes the friction of key 4. It
/// records the keys that `filter` is asked about.
struct HooksByKey(Vec<u64>);

impl Hooks for HooksByKey {
    fn filter(&mut self, _: ShapeTag, b: ShapeTag) -> bool {
        self.0.push(b.key);
        b.key != 2
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        match contact.b.key {
            3 => contact.surface_speed = 1.0,
            4 => contact.friction = 0.0,
            _ => {}
        }
    }
}

#[test]
fn hooks_are_asked_in_key_order_and_hold_for_their_step_alone() {
    let (mut world, _, slider) = on_ground(cube(20.0, 0.5).key(4).velocity([2.0, 0.0]));
    let [ghost, carried] = [(0.0, 2), (9.0, 3)].map(|(x, key)| world.insert(cube(x, 0.5).key(key)).unwrap());
    world.insert(Body::dynamic().key(5).at([-9.0, 0.5]).shape(Shape::circle(0.5))).unwrap();
    let mut hooks = HooksByKey(Vec::new());
    world.step_with(&mut hooks);
    assert_eq!(hooks.0, [2, 3, 4]);
    assert_eq!(Vec::from_iter(world.events().contact_begins().iter().map(|pair| pair.b.key)), [3, 4]);
    (1..60).for_each(|_| world.step_with(&mut hooks));
    assert_near("the fall of the ghost", world.body(ghost).unwrap().velocity().y, -10.0, 0.01);
    assert_near("the speed on the belt", world.body(carried).unwrap().velocity().x, 1.0, 0.01);
    assert_near("the speed on ice", world.body(slider).unwrap().velocity().x, 2.0, 0.01);
    run(&mut world, 60);
    assert_near("the speed without hooks", world.body(slider).unwrap().velocity().x, 0.0, 0.01);
}
