//! A scene with one island so large that all threads solve it together.
//!
//! A brick wall supplies the bodies, and what is on it supplies each kind of work that the solver has. All of that
//! work starts in the first steps, since the scene also runs in a debug build under an emulator.

use sweep2d::{Body, BodyId, Joint, Result, Shape, Sharing, Simd, World};

use crate::{Rng, SEED, fixture, hash_lines};

/// How many steps the scene runs for.
pub const STEPS: u64 = 12;

/// The key of the plank, which has more contacts and more joints than there are graph colours.
pub const PLANK: u64 = 1;

/// The key of the kinematic body that pushes on the wall.
pub const PUSHER: u64 = 2;

/// The key of the first of the balls that bounce on the wall.
pub const FIRST_BALL: u64 = 3;

// The engine shares an island of 1,000 bodies or more.
const ROWS: u32 = 6;
const COLUMNS: u32 = 180;

const BRICK_HEIGHT: f32 = 0.5;
const BRICK_SPACING: f32 = 0.6;
const WALL_HEIGHT: f32 = ROWS as f32 * BRICK_HEIGHT;

/// The world at step 0.
///
/// # Panics
/// If the engine refuses any of it.
pub fn new() -> World {
    build().expect("the scene is valid")
}

/// A line for each step: the scene, the step and the hash.
///
/// # Panics
/// If several threads are available, and a step does not share the island among them.
pub fn hashes(simd: Simd) -> String {
    let mut world = new();
    world.set_simd(simd);
    world.set_sharing(Sharing::Always);
    hash_lines("shared", world, STEPS, |world| {
        world.step();
        if has_threads() {
            assert_eq!(world.stats().shared_islands, 1, "step {} did not share the island", world.step_count());
        }
    })
}

#[cfg(feature = "parallel")]
fn has_threads() -> bool {
    rayon::current_num_threads() > 1
}

#[cfg(not(feature = "parallel"))]
fn has_threads() -> bool {
    false
}

fn build() -> Result<World> {
    let mut world = World::new();
    let ground = world.insert(Body::fixed().at([50.0, -0.5]).shape(Shape::rectangle(200.0, 1.0)))?;
    add_wall(&mut world)?;
    add_pusher(&mut world)?;
    add_plank(&mut world)?;
    add_balls(&mut world)?;
    add_jointed_pairs(&mut world, ground)?;
    Ok(world)
}

/// Alternate rows are offset by half a brick, so each brick rests on two and the wall is one island.
fn add_wall(world: &mut World) -> Result<()> {
    for row in 0..ROWS {
        for column in 0..COLUMNS {
            let x = (column as f32 + 0.5 * (row % 2) as f32) * BRICK_SPACING;
            let y = (row as f32 + 0.5) * BRICK_HEIGHT;
            world.insert(Body::dynamic().at([x, y]).shape(Shape::rectangle(0.55, BRICK_HEIGHT)))?;
        }
    }
    Ok(())
}

/// A kinematic body moves into the left end of the wall. Its surface is a conveyor, and a ball is hinged to it.
fn add_pusher(world: &mut World) -> Result<()> {
    let shape = Shape::rectangle(1.0, 2.5).surface_speed(1.0);
    let pusher = world.insert(Body::kinematic().key(PUSHER).at([-0.775, 1.5]).velocity([1.0, 0.0]).shape(shape))?;
    let ball = world.insert(Body::dynamic().at([0.3, WALL_HEIGHT + 0.25]).shape(Shape::circle(0.25)))?;
    world.insert_joint(Joint::revolute(pusher, ball).anchors([1.075, 1.75], [0.0, 0.0]))?;
    Ok(())
}

/// A plank lies on 50 bricks and has 40 wheels hinged to it. A body has 32 colours for contacts and 32 for joints, so
/// some of each go to the overflow colour.
fn add_plank(world: &mut World) -> Result<()> {
    let centre = 20.0;
    let plank = Body::dynamic().key(PLANK).at([centre, WALL_HEIGHT + 0.1]).velocity([0.5, 0.0]);
    let plank = world.insert(plank.shape(Shape::rectangle(30.0, 0.2)))?;
    for index in -20..20 {
        let x = 0.7 * index as f32;
        let wheel = Body::dynamic().at([centre + x, WALL_HEIGHT + 0.5]).spin(x).shape(Shape::circle(0.2));
        let wheel = world.insert(wheel)?;
        world.insert_joint(Joint::revolute(plank, wheel).anchors([x, 0.4], [0.0, 0.0]))?;
    }
    Ok(())
}

/// Light balls with restitution hit the wall, a few in each of the first steps.
fn add_balls(world: &mut World) -> Result<()> {
    for index in 0..12 {
        let position = [40.5 + 1.2 * index as f32, WALL_HEIGHT + 0.2 + 0.03 * index as f32];
        let shape = Shape::circle(0.2).density(0.2).restitution(0.8).rolling_resistance(0.1);
        world.insert(Body::dynamic().key(FIRST_BALL + index).at(position).velocity([0.5, -5.0]).shape(shape))?;
    }
    Ok(())
}

/// Pairs of bodies of every shape land on the wall, with every kind of joint between them. One more body is tied to
/// the ground, so that a joint has a static side.
fn add_jointed_pairs(world: &mut World, ground: BodyId) -> Result<()> {
    let rng = &mut Rng(SEED);
    let add_body = |world: &mut World, index: usize, rng: &mut Rng| {
        let body = Body::dynamic().at([60.0 + 1.2 * index as f32, WALL_HEIGHT + 0.35]).spin(rng.between(-3.0, 3.0));
        world.insert(body.velocity([rng.between(-2.0, 2.0), -2.0]).shape(fixture::shape_of_kind(index, rng)))
    };
    let pairs = 2 * fixture::JOINT_KINDS;
    for pair in 0..pairs {
        let bodies = [add_body(world, 2 * pair, rng)?, add_body(world, 2 * pair + 1, rng)?];
        world.insert_joint(fixture::joint_of_kind(pair % fixture::JOINT_KINDS, world, bodies, rng)?)?;
    }
    let tied = add_body(world, 2 * pairs, rng)?;
    world.insert_joint(Joint::distance(ground, tied))?;
    Ok(())
}
