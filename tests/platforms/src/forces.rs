//! A world with a gravity field, wind, locks, a rack, springs and a rope that is reeled.

use sweep2d::{Body, Fluid, GravityField, Joint, Result, Rope, RopeParts, Shape, Solver, Spring, World};

pub fn new() -> Result<(World, RopeParts)> {
    let mut world = World::new();
    let wind = Fluid::new(0.05).form_drag(2.0).flow([6.0, 0.0]);
    let ground = world.insert(Body::fixed().shapes([
        Shape::rectangle(60.0, 1.0).offset([0.0, -0.5]),
        Shape::rectangle(1.0, 1.0).offset([-11.0, 6.0]),
        Shape::rectangle(60.0, 8.0).offset([0.0, 4.0]).fluid(wind),
        Shape::circle(8.0).offset([0.0, 9.0]).gravity(GravityField::radial(60.0, 1.5)),
    ]))?;
    for index in 0..12 {
        let shape = if index % 2 == 0 { Shape::rectangle(1.5, 0.3) } else { Shape::circle(0.4).restitution(0.7) };
        let body = Body::dynamic().at([0.3 * f64::from(index % 3), 1.0 + f64::from(index)]).angle(0.3).shape(shape);
        world.insert(match index % 4 {
            0 => body.lock_x(true),
            1 => body.gravity([1.0, -4.0]),
            _ => body.lock_y(index == 2),
        })?;
    }
    for (x, solver) in [(10.0, Solver::Fast), (15.0, Solver::Exact)] {
        let pinion = world.insert(Body::dynamic().at([x, 4.0]).shape(Shape::circle(0.5)).solver(solver))?;
        let rack = world.insert(Body::dynamic().at([x + 0.7, 4.0]).shape(Shape::rectangle(0.2, 3.0)).lock_x(true))?;
        let axle = Joint::revolute(ground, pinion).anchors([x, 4.0], [0.0, 0.0]);
        world.insert_joint(axle.spring(Spring::from_stiffness(5.0, 0.1)))?;
        world.insert_joint(Joint::rack(pinion, rack, [0.0, 1.0], 0.5))?;
    }
    let load =
        world.insert(Body::dynamic().at([-7.0, 4.0]).velocity([-5.0, -2.0]).shape(Shape::circle(0.3)).mass(20.0))?;
    let rope = world.insert_rope(Rope::new(ground, load).anchors([-10.0, 9.0], [0.0, 0.0]).links(12))?;
    Ok((world, rope))
}

pub fn advance(world: &mut World, rope: &RopeParts) {
    let length = world.rope_length(rope).expect("the rope cannot break");
    world.set_rope_length(rope, length - 0.01).expect("the length is valid");
    world.step();
}
