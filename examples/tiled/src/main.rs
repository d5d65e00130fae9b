//! Loads a level from the Tiled map editor, runs a character through it, and prints a picture of the run.
//!
//! `cargo run -p sweep2d-tiled [MAP.tmx] > level.svg`

mod level;
mod picture;
mod shapes;
#[cfg(test)]
mod tests;

use std::process::ExitCode;

use level::{GRAVITY, Level, Result};
use sweep2d::{Body, Character, Position, Shape, Vec2};

const MAP: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/assets/level.tmx");
const STEPS: u32 = 480;
/// In metres a second.
const RUN_SPEED: f32 = 3.5;
const JUMP_SPEED: f32 = 9.0;

struct Run {
    /// Where the player was after each step.
    trail: Vec<Position>,
    coins: u32,
}

/// Runs to the right, jumps at whatever is in the way, and takes the coins that it meets.
fn play(Level { world, start, cell }: &mut Level) -> Result<Run> {
    let (metre, dt) = (cell.y, world.settings().dt as f32);
    let start = start.ok_or("the map has no object named \"player\"")?;
    let player =
        world.insert(Body::kinematic().at(start).shape(Shape::capsule([0.0, -0.3], [0.0, 0.3], 0.3).scaled(metre)))?;
    let character = Character::new([0.0, -1.0]);
    let mut velocity = Vec2::X * RUN_SPEED * metre;
    let mut run = Run { trail: Vec::new(), coins: 0 };
    for _ in 0..STEPS {
        velocity.y += GRAVITY * metre * dt;
        let movement = world.move_character(player, &character, velocity * dt)?;
        if movement.ground.is_some() {
            velocity.y = if movement.wall.is_some() { -JUMP_SPEED * metre } else { 0.0 };
        } else if movement.ceiling.is_some() {
            velocity.y = 0.0;
        }
        world.step();
        let met = world.events().sensor_begins().iter().filter(|pair| pair.b.body == player);
        for coin in met.map(|pair| pair.a.shape).collect::<Vec<_>>() {
            world.remove_shape(coin)?;
            run.coins += 1;
        }
        run.trail.push(world.body(player)?.position());
    }
    Ok(run)
}

fn play_and_draw(path: &str) -> Result<String> {
    let map = tiled::Loader::new().load_tmx_map(path)?;
    let mut level = Level::new(&map)?;
    eprintln!("{} bodies with {} shapes", level.world.body_count(), level.world.shape_count());
    let run = play(&mut level)?;
    eprintln!("the player took {} coins", run.coins);
    let size = Vec2::new(map.width as f32 * level.cell.x, map.height as f32 * level.cell.y);
    Ok(picture::svg(&level.world, size, &run.trail))
}

fn main() -> ExitCode {
    let path = std::env::args().nth(1).unwrap_or_else(|| MAP.to_string());
    match play_and_draw(&path) {
        Ok(picture) => {
            println!("{picture}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("{path}: {error}");
            ExitCode::FAILURE
        }
    }
}
