//! The engine needs no particular ECS. Here an entity keeps its body's handle, and the body keeps the entity's bits.

use std::time::Duration;

use hecs::Entity;
use sweep2d::{Body, BodyId, Clock, Pose, Shape, World};

struct Name(&'static str);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let (mut entities, mut physics, mut clock) = (hecs::World::new(), World::new(), Clock::new());
    for (name, body) in [
        ("the floor", Body::fixed().at([0.0, -0.5]).shape(Shape::rectangle(20.0, 1.0))),
        ("a ball", Body::dynamic().at([-2.0, 4.0]).shape(Shape::circle(0.5).restitution(0.5).events(true))),
        ("a crate", Body::dynamic().at([2.0, 2.0]).shape(Shape::rectangle(1.0, 1.0).events(true))),
    ] {
        let entity = entities.spawn((Name(name), Pose::new(body.position, body.angle)));
        entities.insert_one(entity, physics.insert(body.user_data(entity.to_bits().get()))?)?;
    }
    let entity = |bits| Entity::from_bits(bits).ok_or("the body has no entity");

    for _frame in 0..600 {
        clock.advance(&mut physics, Duration::from_secs(1) / 144);
        for (tag, pose) in clock.moved(&physics) {
            *entities.get::<&mut Pose>(entity(tag.user_data)?)? = pose;
        }
        for hit in clock.events().iter().flat_map(|step| step.hits()) {
            let (a, b) =
                (entities.get::<&Name>(entity(hit.a.body_data)?)?, entities.get::<&Name>(entity(hit.b.body_data)?)?);
            println!("{} hit {} at {:.1} m/s", b.0, a.0, hit.speed);
        }
    }

    for (name, pose, body) in entities.query_mut::<(&Name, &Pose, &BodyId)>() {
        println!("{} is at {:.2}, with a mass of {:.2} kg", name.0, pose.position, physics.body(*body)?.mass());
    }
    Ok(())
}
