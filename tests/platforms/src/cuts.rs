//! A traced level that is carved, and bodies on it that are sliced and shattered.

use sweep2d::{Body, BodyId, Cutter, Region, Result, Shape, World};

/// The world, and its level.
pub fn new() -> Result<(World, BodyId)> {
    let mut world = World::new();
    let is_earth = |x: u32, y: u32| y < 40 + (x * x / 90) % 17 && !(x / 11 + y / 7).is_multiple_of(5);
    let level = world.insert(Body::fixed().shapes(Region::from_bitmap([200, 64], 0.1, 1.0, is_earth)?.shapes()?))?;
    world.insert(Body::fixed().at([24.0, 2.0]).shape(Shape::circle(4.0)))?;
    for key in 0..8 {
        let shape = if key % 2 == 0 { Shape::circle(0.8) } else { Shape::rounded_rectangle(1.6, 0.8, 0.1) };
        world.insert(Body::dynamic().key(key).at([3.0 + 3.0 * key as f64, 7.0]).spin(0.5).shape(shape))?;
    }
    Ok((world, level))
}

pub fn advance(world: &mut World, level: BodyId) -> Result<()> {
    let step = world.step_count();
    let at = [(step * 37 % 200) as f64 * 0.1, 2.0 + (step * 13 % 30) as f64 * 0.1];
    world.carve(level, Cutter::new(Shape::circle(0.5), at).detach(true))?;
    if let Some(body) = world.find_body(step / 10).filter(|_| step % 10 == 9 && step < 70) {
        let center = world.body(body)?.position();
        world.slice(body, center, at).and(world.shatter(body, at, 5))?;
    }
    world.step();
    Ok(())
}
