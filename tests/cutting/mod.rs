//! Regions, and bodies that are carved, sliced and shattered.

mod craters;
mod pieces;
mod regions;
mod resting;

use sweep2d::{BodyId, Geometry, Position, QueryFilter, Shape, World};

fn square(half: f32) -> [[f32; 2]; 4] {
    [[-half, -half], [half, -half], [half, half], [-half, half]]
}

/// The area of some polygons whose points are in order.
fn area(shapes: &[Shape]) -> f64 {
    let of_polygon = |shape: &Shape| {
        let Geometry::Polygon { points, .. } = &shape.geometry else { panic!("{shape:?} is not a polygon") };
        points.windows(2).map(|edge| 0.5 * f64::from((edge[0] - points[0]).cross(edge[1] - points[0]))).sum::<f64>()
    };
    shapes.iter().map(of_polygon).sum()
}

fn shapes_of(world: &World, body: BodyId) -> Vec<Shape> {
    world.body(body).unwrap().definition().shapes
}

fn is_solid(world: &World, point: impl Into<Position>) -> bool {
    !world.overlap_point(point, QueryFilter::new()).unwrap().is_empty()
}

fn uniform(rng: &mut fastrand::Rng, low: f32, high: f32) -> f32 {
    low + (high - low) * rng.f32()
}
