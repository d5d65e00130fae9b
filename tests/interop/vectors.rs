//! The vectors of glam and nalgebra.

use sweep2d::{Body, Position, Ray, Shape, Vec2, World};

/// A test that uses one crate's single- and double-precision vectors throughout.
macro_rules! vectors_go_in_and_out {
    ($($test:ident: $single:ty, $double:ty;)*) => {$(
        #[test]
        fn $test() {
            // Single precision cannot hold this.
            let far = <$double>::new(1e7 + 0.125, -2.0);
            let mut world = World::new();
            let triangle = Shape::polygon([<$single>::new(-1.0, 0.0), <$single>::new(1.0, 0.0), <$single>::new(0.0, 1.0)]);
            let body = world.insert(Body::dynamic().at(far).shape(triangle)).unwrap();
            world.body_mut(body).unwrap().apply_impulse(<$single>::new(3.0, 4.0)).unwrap();
            assert_eq!(<$double>::from(world.body(body).unwrap().position()), far);
            assert_eq!(<$single>::from(world.body(body).unwrap().velocity()), <$single>::new(3.0, 4.0));

            world.set_positions(&[body], &[<$single>::new(5.0, 6.0)]).unwrap();
            let mut positions = [<$single>::new(0.0, 0.0)];
            world.read_positions(&[body], &mut positions).unwrap();
            assert_eq!(positions, [<$single>::new(5.0, 6.0)]);
            let hit = world.cast_ray(Ray::new(<$single>::new(5.0, 0.0), <$double>::new(5.0, 9.0))).unwrap().unwrap();
            assert_eq!(<$double>::from(hit.normal), <$double>::new(0.0, -1.0));
        }
    )*};
}

vectors_go_in_and_out! {
    glam_0_32_vectors_go_in_and_out: glam032::Vec2, glam032::DVec2;
    glam_0_33_vectors_go_in_and_out: glam033::Vec2, glam033::DVec2;
    glam_0_34_vectors_go_in_and_out: glam034::Vec2, glam034::DVec2;
    nalgebra_vectors_go_in_and_out: nalgebra::Vector2<f32>, nalgebra::Vector2<f64>;
    nalgebra_points_go_in_and_out: nalgebra::Point2<f32>, nalgebra::Point2<f64>;
}

#[test]
fn operators_work_in_place_and_keep_double_precision() {
    let (mut position, mut vector) = (Position::new(1e9, 0.0), Vec2::new(3.0, 4.0));
    assert_eq!(vector.length_squared(), 25.0);
    position += vector;
    vector *= 3.0;
    vector /= 2.0;
    position -= vector;
    assert_eq!(position, Position::new(1e9 - 1.5, -2.0));
}

/// Each of these would be ambiguous if an operator took a second type.
#[test]
fn the_features_leave_type_inference_as_it_was() {
    let position = Position::new(1.0, 2.0) + [1.0, 1.0].into();
    assert_eq!(position.to_vec2() + (1.0, 1.0).into(), [3.0, 4.0].into());
}
