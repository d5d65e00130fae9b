//! A platformer in a terminal: `cargo run -p sweep2d-games --bin platformer`. With no terminal, it plays itself.

use sweep2d::{Body, BodyId, Character, Movement, Position, QueryFilter, Ray, Result, Shape, Vec2, World};
use sweep2d_games::{Game, Input};

/// `#` is rock, `/` a ramp, `=` a one-way platform, `>` a conveyor, `c` a crate, `o` a coin and `G` the goal.
const LEVEL: [&str; 8] = [
    "#                                                      #",
    "#                                    o                 #",
    "#                                   ===                #",
    "#              o                              o      G #",
    "#          /#######    o            ===     ############",
    "#   o     /########        c              ##############",
    "###################    ########>>>>#####################",
    "###################    #################################",
];
const START: [f64; 2] = [2.0, 2.5];
const RUN_SPEED: f32 = 6.0;
const JUMP_SPEED: f32 = 11.0;
const GRAVITY: f32 = 25.0;

/// The user data of a sensor's body, which tells a coin from the goal.
const COIN: u64 = 1;
const GOAL: u64 = 2;

struct Platformer {
    world: World,
    player: BodyId,
    /// The player's upward speed.
    vertical_speed: f32,
    movement: Movement,
    coins: u32,
    falls: u32,
    won: bool,
}

fn tile(symbol: char) -> Option<Body> {
    let block = Shape::rectangle(1.0, 1.0).user_data(0x5c6370);
    let ramp = Shape::polygon([[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5]]).user_data(0x5c6370);
    let ledge = Shape::rectangle(1.0, 0.4).offset([0.0, 0.3]).one_way(Vec2::Y).user_data(0x98c379);
    Some(match symbol {
        '#' => Body::fixed().shape(block),
        '/' => Body::fixed().shape(ramp),
        '=' => Body::fixed().shape(ledge),
        '>' => Body::fixed().shape(block.surface_speed(3.0).user_data(0x56b6c2)),
        'c' => Body::dynamic().shape(Shape::rectangle(0.9, 0.9).density(0.3).user_data(0xd19a66)),
        'o' => Body::fixed().user_data(COIN).shape(Shape::circle(0.35).sensor(true).user_data(0xffd700)),
        'G' => Body::fixed().user_data(GOAL).shape(Shape::rectangle(0.6, 4.0).sensor(true).user_data(0xc678dd)),
        _ => return None,
    })
}

impl Platformer {
    fn new() -> Result<Self> {
        let mut world = World::new();
        world.set_gravity([0.0, -GRAVITY])?;
        for (y, row) in (0..).zip(LEVEL.iter().rev()) {
            for (x, symbol) in (0..).zip(row.chars()) {
                if let Some(body) = tile(symbol) {
                    world.insert(body.at([f64::from(x), f64::from(y)]))?;
                }
            }
        }
        let capsule = Shape::capsule([0.0, -0.35], [0.0, 0.35], 0.35).user_data(0xe06c75);
        let player = world.insert(Body::kinematic().at(START).shape(capsule))?;
        Ok(Self { world, player, vertical_speed: 0.0, movement: Movement::default(), coins: 0, falls: 0, won: false })
    }

    fn position(&self) -> Result<Position> {
        Ok(self.world.body(self.player)?.position())
    }
}

impl Game for Platformer {
    const HELP: &str = "left and right run, down stops, space jumps";

    fn view(&self) -> Result<([f64; 2], [f64; 2])> {
        Ok(([self.position()?.x - 10.0, -0.5], [24.0, 12.0]))
    }

    fn step(&mut self, input: Input) -> Result<()> {
        let dt = self.world.settings().dt as f32;
        if self.movement.ground.is_some() {
            self.vertical_speed = if input.action { JUMP_SPEED } else { 0.0 };
        } else if self.movement.ceiling.is_some() {
            self.vertical_speed = 0.0;
        }
        self.vertical_speed -= GRAVITY * dt;
        let translation = Vec2::new(input.steer * RUN_SPEED, self.vertical_speed) * dt;
        self.movement = self.world.move_character(self.player, &Character::new(Vec2::Y), translation)?;
        self.world.step();

        let entered: Vec<_> =
            self.world.events().sensor_begins().iter().filter_map(|pair| pair.other(self.player)).collect();
        for sensor in entered {
            if sensor.body_data == COIN {
                self.world.remove(sensor.body)?;
                self.coins += 1;
            }
            self.won |= sensor.body_data == GOAL;
        }
        if self.position()?.y < -3.0 {
            self.world.body_mut(self.player)?.set_position(START)?;
            self.vertical_speed = 0.0;
            self.falls += 1;
        }
        Ok(())
    }

    /// Runs right, and jumps at walls and at the edges of pits.
    fn autopilot(&self) -> Result<Input> {
        let ahead = self.position()? + Vec2::new(0.5, 0.0);
        let probe = Ray::new(ahead, ahead + Vec2::new(0.0, -2.0)).filter(QueryFilter::new().exclude(self.player));
        Ok(Input {
            steer: 1.0,
            action: self.movement.wall.is_some() || !self.world.cast_ray_any(probe)?,
            ..Input::default()
        })
    }

    fn status(&self) -> String {
        format!("{}{} coins, {} falls", if self.won { "You made it: " } else { "" }, self.coins, self.falls)
    }

    fn is_over(&self) -> bool {
        self.won
    }
}

impl AsMut<World> for Platformer {
    fn as_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    sweep2d_games::run(Platformer::new()?)
}

#[test]
fn the_autopilot_reaches_the_goal_without_a_fall() -> Result<()> {
    let mut game = Platformer::new()?;
    sweep2d_games::play_itself(&mut game)?;
    assert!(game.won && game.falls == 0 && game.coins >= 2, "{} at {}", game.status(), game.position()?);
    Ok(())
}

#[test]
fn a_player_who_never_jumps_falls_into_the_pit() -> Result<()> {
    let mut game = Platformer::new()?;
    for _ in 0..600 {
        game.step(Input { steer: 1.0, ..Input::default() })?;
    }
    assert!(!game.won && game.falls > 0, "{} at {}", game.status(), game.position()?);
    Ok(())
}
