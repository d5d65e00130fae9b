//! Bodies with many shapes or many contacts, and large islands, which the engine has quicker ways for.

use sweep2d::{Body, Contact, Shape, World};

use crate::support::{assert_near, assert_same_state, reloaded, run};

fn tile(index: u32) -> Shape {
    Shape::rectangle(1.0, 1.0).offset([(index % 10) as f32, (index / 10) as f32])
}

#[test]
fn a_body_that_is_built_shape_by_shape_has_its_mass_at_once_and_moves_as_if_inserted_whole() {
    let (mut whole, mut edited) = (World::new(), World::new());
    let body = Body::dynamic().key(1).spin(1.0);
    let twin = whole.insert(body.clone().shapes((0..40).map(|index| tile(index).density(2.0)))).unwrap();
    let id = edited.insert(body).unwrap();
    for index in 0..40 {
        let shape = edited.insert_shape(id, tile(index)).unwrap();
        edited.shape_mut(shape).unwrap().set_density(2.0).unwrap();
        assert_eq!(edited.body(id).unwrap().mass(), 2.0 * (index + 1) as f32);
    }
    assert_eq!(edited.body(id).unwrap().center_of_mass(), [4.5, 1.5].into());
    assert_eq!(edited.body(id).unwrap().pose_at(0.5), whole.body(twin).unwrap().pose_at(0.5));
    for (world, id) in [(&mut whole, twin), (&mut edited, id)] {
        world.body_mut(id).unwrap().apply_impulse_at([80.0, 0.0], [0.0, 0.0]).unwrap();
        assert_eq!(world.body(id).unwrap().velocity().x, 1.0);
        run(world, 5);
    }
    assert_same_state(&whole, &edited, 0);
}

#[test]
fn each_body_has_the_same_contacts_asleep_woken_by_an_edit_and_reloaded() {
    let mut world = World::new();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(200.0, 1.0))).unwrap();
    let cube = |index: u32| Body::dynamic().at([f64::from(index / 3) * 2.0, f64::from(index % 3) + 0.5]);
    let cubes: Vec<_> = (0..30).map(|index| world.insert(cube(index).shape(tile(0))).unwrap()).collect();
    run(&mut world, 120);
    assert!(cubes.iter().all(|&id| world.body(id).unwrap().is_asleep()));
    let all = |world: &World| -> Vec<Vec<_>> {
        let describe = |contact: Contact| (contact.other.key, contact.points, contact.impulse);
        world.bodies().map(|body| body.contacts().map(describe).collect()).collect()
    };
    let asleep = all(&world);
    assert!(asleep.iter().map(Vec::len).eq([10].into_iter().chain([2, 2, 1].repeat(10))));
    for &id in cubes.iter().step_by(4) {
        world.body_mut(id).unwrap().wake().unwrap();
        assert_eq!((all(&world), all(&reloaded(&world))), (asleep.clone(), asleep.clone()));
    }
}

#[test]
fn a_plank_on_hundreds_of_tiles_slides_without_catching_on_their_seams() {
    let mut world = World::new();
    for x in 0..400 {
        world.insert(Body::fixed().at([0.2 * f64::from(x), -0.1]).shape(Shape::rectangle(0.2, 0.2))).unwrap();
    }
    let plank = Body::dynamic().at([30.0, 0.1]).velocity([3.0, 0.0]).shape(Shape::rectangle(50.0, 0.2).friction(0.0));
    let plank = world.insert(plank).unwrap();
    run(&mut world, 120);
    assert_near("its speed", world.body(plank).unwrap().velocity().x, 3.0, 1e-3);
    assert_near("its height", world.body(plank).unwrap().position().y, 0.1, 0.005);
}

#[test]
fn skipping_through_a_body_s_shapes_finds_what_a_walk_does() {
    let (mut world, mut rng) = (World::new(), fastrand::Rng::with_seed(1));
    let bodies = [(); 2].map(|()| world.insert(Body::fixed().shapes((0..9).map(tile))).unwrap());
    for _ in 0..200 {
        let body = bodies[rng.usize(..2)];
        let all: Vec<_> = world.body(body).unwrap().shapes().collect();
        for index in 0..all.len() + 2 {
            let mut shapes = world.body(body).unwrap().shapes();
            assert_eq!([shapes.nth(index), shapes.nth(2)], [index, index + 3].map(|index| all.get(index).copied()));
        }
        match rng.usize(..8) {
            _ if all.is_empty() => _ = world.insert_shape(body, tile(0)).unwrap(),
            0 => world.remove_shape(all[rng.usize(..all.len())]).unwrap(),
            1 | 2 => world.remove_shape(all[0]).unwrap(),
            3 => world.step(),
            _ => _ = world.insert_shape(body, tile(0)).unwrap(),
        }
    }
}
