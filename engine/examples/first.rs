//! The first program of the README.

use sweep2d::{Body, Shape, World};

fn main() -> sweep2d::Result<()> {
    let mut world = World::new();
    world.insert(Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(20.0, 1.0)))?;
    let ball = world.insert(Body::dynamic().at([0.0, 4.0]).shape(Shape::circle(0.5).restitution(0.8)))?;
    for _ in 0..120 {
        world.step();
    }
    println!("{}", world.body(ball)?.position());
    Ok(())
}
