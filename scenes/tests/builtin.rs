//! The built-in scenes are well formed, and are the sizes that their descriptions say.

use sweep2d_scenes::build::Random;
use sweep2d_scenes::{Scene, builtin};

#[test]
fn random_numbers_are_those_of_python() {
    // random.Random(1).random(), three times.
    let mut random = Random::new(1);
    assert_eq!(
        [(); 3].map(|()| random.uniform(0.0, 1.0)),
        [0.13436424411240122, 0.8474337369372327, 0.763774618976614]
    );
}

#[test]
fn every_built_in_scene_survives_being_a_file() {
    for entry in builtin::ALL {
        let scene = (entry.build)();
        assert!(Scene::read(scene.to_json()).unwrap() == scene, "{}", entry.name);
    }
}

#[test]
fn sizes_follow_their_parameters() {
    assert_eq!(builtin::large_pyramid().bodies.len(), 1 + 100 * 101 / 2);
    assert_eq!(builtin::many_pyramids(3).bodies.len(), 1 + 9 * 55);
    assert_eq!(builtin::joint_grid(10).joints.len(), 2 * 10 * 9);
    assert_eq!(builtin::elastic(37, 5).bodies.len(), 1 + 37);
    assert_eq!(builtin::sleepers(2000).bodies.iter().filter(|body| body.asleep).count(), 2000);
    assert_ne!(builtin::settle(9, 1), builtin::settle(9, 2));
}

#[test]
fn tall_is_wide_with_x_and_y_swapped() {
    let (wide, tall) = (builtin::corridor(false, 50), builtin::corridor(true, 50));
    for (wide, tall) in wide.bodies.iter().zip(&tall.bodies) {
        assert_eq!([wide.position[1], wide.position[0]], tall.position);
        assert_eq!([wide.velocity[1], wide.velocity[0]], tall.velocity);
    }
}
