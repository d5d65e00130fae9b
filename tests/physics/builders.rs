//! Short ways to write the shapes, materials and bodies of the physics tests.

use std::f64::consts::PI;

use sweep2d::{Body, Settings, Shape, Solver, Vec2, World};

pub fn rect(width: f32, height: f32) -> Shape {
    Shape::rectangle(width, height)
}

pub fn ball(radius: f32) -> Shape {
    Shape::circle(radius)
}

/// A regular polygon with a flat bottom.
pub fn regular_polygon(corners: u32, radius: f32) -> Shape {
    let angle = |corner: u32| (f64::from(2 * corner + 1) / f64::from(corners) - 0.5) * PI;
    Shape::polygon((0..corners).map(|corner| Vec2::from_angle(angle(corner)) * radius))
}

/// One of every kind of solid shape, each about `size` across.
pub fn assorted_shapes(size: f32) -> [Shape; 6] {
    [
        rect(size, 0.7 * size),
        ball(0.5 * size),
        Shape::capsule([-0.3 * size, 0.0], [0.3 * size, 0.0], 0.2 * size),
        regular_polygon(5, 0.5 * size),
        Shape::rounded_rectangle(0.5 * size, 0.5 * size, 0.1 * size),
        regular_polygon(14, 0.5 * size),
    ]
}

pub fn body(x: f64, y: f64, shape: Shape) -> Body {
    Body::dynamic().at([x, y]).shape(shape)
}

pub fn fixed(x: f64, y: f64, shape: Shape) -> Body {
    Body::fixed().at([x, y]).shape(shape)
}

pub fn default_material(shape: Shape) -> Shape {
    shape
}

pub fn frictionless(shape: Shape) -> Shape {
    shape.friction(0.0)
}

pub fn elastic(shape: Shape) -> Shape {
    shape.friction(0.0).restitution(1.0)
}

/// A source of seeded numbers. Each call gives one from `-size` to `size`.
pub fn random(seed: u32) -> impl FnMut(f32) -> f32 {
    let mut source = sweep2d_scenes::build::Random::new(seed);
    move |size| source.uniform(-f64::from(size), f64::from(size)) as f32
}

/// A world with this gravity for the fast solver, and one for the exact solver.
pub fn on_both_solvers(gravity: [f32; 2]) -> [World; 2] {
    [Solver::Fast, Solver::Exact]
        .map(|solver| World::with_settings(Settings::default().gravity(gravity).solver(solver)).unwrap())
}
