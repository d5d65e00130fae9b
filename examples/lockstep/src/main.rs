//! A server for `bindings/js/examples/lockstep.js`. Two balls push a pile about, one for the client and one for a bot.
//! After the first snapshot only inputs and hashes cross the wire.
//!
//! ```text
//! cargo run -p sweep2d-lockstep            # prints its port on loopback
//! node bindings/js/examples/lockstep.js PORT
//! ```
//!
//! The server's first line is the snapshot in hexadecimal. The client then sends a line with its input for each step,
//! which is -1, 0 or 1. The server answers each with the bot's input and the hash after that step.

use std::error::Error;
use std::io::{BufRead, BufReader, Write};
use std::net::{Ipv4Addr, TcpListener};

use sweep2d::{Body, Chain, Shape, World};

/// The keys of the client's ball and the bot's.
const PLAYERS: [u64; 2] = [1, 2];

fn arena() -> sweep2d::Result<World> {
    let mut world = World::new();
    world.insert(
        Body::fixed().shapes(Chain::open([[-12.0, 9.0], [-10.0, 0.0], [10.0, 0.0], [12.0, 9.0]]).segments()?),
    )?;
    for (key, x) in PLAYERS.into_iter().zip([-8.0, 8.0]) {
        world.insert(Body::dynamic().key(key).at([x, 1.0]).shape(Shape::circle(1.0).density(3.0)))?;
    }
    for index in 0..60 {
        let place = [f64::from(index % 10) - 4.5, 0.4 + 0.8 * f64::from(index / 10)];
        world.insert(Body::dynamic().at(place).shape(Shape::rectangle(0.8, 0.8)))?;
    }
    Ok(world)
}

/// The rules of the game, which the client has too.
fn play(world: &mut World, inputs: [i8; 2]) -> Result<(), Box<dyn Error>> {
    for (key, input) in PLAYERS.into_iter().zip(inputs) {
        let ball = world.find_body(key).ok_or("a player is gone")?;
        world.body_mut(ball)?.apply_force([200.0 * f32::from(input), 0.0])?;
    }
    world.step();
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
    println!("{}", listener.local_addr()?.port());
    let (mut client, _) = listener.accept()?;
    client.set_nodelay(true)?;

    let mut world = arena()?;
    let snapshot: String = world.snapshot().to_bytes().iter().map(|byte| format!("{byte:02x}")).collect();
    client.write_all(format!("{snapshot}\n").as_bytes())?;
    for line in BufReader::new(client.try_clone()?).lines() {
        let input = line?.parse::<i8>()?.signum();
        let bot = [-1, -1, 0, 1][(world.step_count() / 37 % 4) as usize];
        play(&mut world, [input, bot])?;
        client.write_all(format!("{bot} {:x}\n", world.hash()).as_bytes())?;
    }
    println!("{} steps, and the hash is {:016x}", world.step_count(), world.hash());
    Ok(())
}
