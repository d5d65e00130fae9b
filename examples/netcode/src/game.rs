//! The game: two characters run over tiles and throw stones, which break the tiles of a wall.

use ggrs::{GgrsRequest, PredictRepeatLast};
use sweep2d::{Body, BodyId, Character, Checkpoint, Result, Shape, Vec2, World};

/// The buttons that a player holds, as bits.
pub type Buttons = u8;
const LEFT: Buttons = 1;
const RIGHT: Buttons = 2;
const JUMP: Buttons = 4;
const THROW: Buttons = 8;

/// `#` is a tile, and `%` one that a stone breaks.
const LEVEL: [&str; 5] = [
    "#                      #",
    "#          %%          #",
    "#          %%          #",
    "#  ##      %%      ##  #",
    "########################",
];

/// User data that marks a breakable tile.
const BREAKABLE: u64 = 1;

pub struct Protocol;

impl ggrs::Config for Protocol {
    type Input = Buttons;
    type InputPredictor = PredictRepeatLast;
    type State = SavedState;
    type Address = usize;
}

/// A rollback must restore the game's own state together with the world's.
#[derive(Clone)]
pub struct SavedState {
    world: Checkpoint,
    players: [Player; 2],
}

#[derive(Clone, Copy)]
struct Player {
    /// The body is made before any checkpoint, so this handle stays valid through every rollback.
    body: BodyId,
    vertical_speed: f32,
    facing: f32,
    held: Buttons,
}

pub struct Game {
    pub world: World,
    players: [Player; 2],
    pub rollbacks: u32,
}

impl Game {
    pub fn new() -> Result<Self> {
        let mut world = World::new();
        world.keep_hashes(64);
        for (y, row) in (0u8..).zip(LEVEL.iter().rev()) {
            for (x, tile) in (0u8..).zip(row.chars()).filter(|&(_, tile)| tile != ' ') {
                let shape = Shape::rectangle(1.0, 1.0).user_data(if tile == '%' { BREAKABLE } else { 0 });
                world.insert(Body::fixed().at([f32::from(x), f32::from(y)]).shape(shape.events(tile == '%')))?;
            }
        }
        let mut player = |x: f32, facing| {
            let body = Body::kinematic().at([x, 1.5]).shape(Shape::capsule([0.0, -0.4], [0.0, 0.4], 0.4));
            world.insert(body).map(|body| Player { body, vertical_speed: 0.0, facing, held: 0 })
        };
        let players = [player(7.0, 1.0)?, player(16.0, -1.0)?];
        Ok(Self { world, players, rollbacks: 0 })
    }

    pub fn advance(&mut self, buttons: [Buttons; 2]) -> Result<()> {
        let world = &mut self.world;
        let dt = 1.0 / 60.0;
        for (player, held) in self.players.iter_mut().zip(buttons) {
            let run = f32::from(held & RIGHT != 0) - f32::from(held & LEFT != 0);
            player.facing = if run == 0.0 { player.facing } else { run };
            player.vertical_speed -= 20.0 * dt;
            let translation = Vec2::new(5.0 * run, player.vertical_speed) * dt;
            let movement = world.move_character(player.body, &Character::new([0.0, 1.0]), translation)?;
            if movement.ground.is_some() {
                player.vertical_speed = if held & JUMP == 0 { 0.0 } else { 8.0 };
            }
            if held & !player.held & THROW != 0 {
                let hand = world.body(player.body)?.position() + Vec2::new(0.8 * player.facing, 0.5);
                let stone = Body::dynamic().at(hand).velocity([12.0 * player.facing, 2.0]).spin(5.0);
                world.insert(stone.shape(Shape::rectangle(0.3, 0.2)))?;
            }
            player.held = held;
        }
        world.step();

        // Events are in key order, so both peers break the same tiles.
        let hit_shapes = world.events().hits().iter().flat_map(|hit| [hit.a, hit.b]);
        for tile in hit_shapes.filter(|shape| shape.user_data == BREAKABLE).collect::<Vec<_>>() {
            if world.body(tile.body).is_ok() {
                world.remove(tile.body)?;
            }
        }
        Ok(())
    }

    /// Saves, loads and advances the game as ggrs asks, which is all that ggrs needs of a game.
    pub fn handle_requests(&mut self, requests: Vec<GgrsRequest<Protocol>>) -> Result<()> {
        for request in requests {
            match request {
                GgrsRequest::SaveGameState { cell, frame } => {
                    let saved = SavedState { world: self.world.checkpoint(), players: self.players };
                    cell.save(frame, Some(saved), Some(self.world.hash().into()));
                }
                GgrsRequest::LoadGameState { cell, .. } => {
                    let saved = cell.data().expect("ggrs loads only what it has saved");
                    self.world.restore(&saved.world);
                    self.players = saved.players;
                    self.rollbacks += 1;
                }
                GgrsRequest::AdvanceFrame { inputs } => self.advance([inputs[0].0, inputs[1].0])?,
            }
        }
        Ok(())
    }
}

/// Scripted input, which stands in for a human player.
pub fn buttons(player: usize, frame: i32) -> Buttons {
    let phase = frame + 7 * player as i32;
    let (inwards, outwards) = if player == 0 { (RIGHT, LEFT) } else { (LEFT, RIGHT) };
    let run = if phase % 100 < 65 { inwards } else { outwards };
    run | if phase % 47 < 3 { JUMP } else { 0 } | if phase % 19 == 0 { THROW } else { 0 }
}
