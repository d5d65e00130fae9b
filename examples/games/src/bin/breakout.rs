//! Breakout in a terminal: `cargo run -p sweep2d-games --bin breakout`. With no terminal, it plays itself.

use sweep2d::{Body, BodyId, Pose, Result, Settings, Shape, Vec2, World};
use sweep2d_games::{Game, Input};

const BALL_SPEED: f32 = 12.0;
const PADDLE_SPEED: f32 = 15.0;
/// How far the paddle's centre can go from the middle.
const PADDLE_RANGE: f64 = 8.0;
const ROW_COLORS: [u64; 4] = [0x61afef, 0x98c379, 0xe5c07b, 0xe06c75];
const SERVE_FROM: [f64; 2] = [0.0, 6.0];

struct Breakout {
    world: World,
    ball: BodyId,
    paddle: BodyId,
    pit: BodyId,
    bricks: Vec<BodyId>,
    lives: u32,
}

impl Breakout {
    fn new() -> Result<Self> {
        let mut world = World::with_settings(Settings::default().gravity([0.0, 0.0]))?;
        let wall = |width, height, at: [f32; 2]| Shape::rectangle(width, height).offset(at).user_data(0x5c6370);
        let walls = [wall(1.0, 20.0, [-10.5, 5.0]), wall(1.0, 20.0, [10.5, 5.0]), wall(22.0, 1.0, [0.0, 15.5])];
        world.insert(Body::fixed().shapes(walls))?;
        let pit = world.insert(Body::fixed().at([0.0, -3.0]).shape(Shape::rectangle(20.0, 2.0).sensor(true)))?;

        let mut bricks = Vec::new();
        for (row, color) in (0..).zip(ROW_COLORS) {
            for column in 0..8 {
                let position = [2.4 * (f64::from(column) - 3.5), 9.0 + 1.2 * f64::from(row)];
                bricks
                    .push(world.insert(Body::fixed().at(position).shape(Shape::rectangle(2.0, 0.8).user_data(color)))?);
            }
        }

        let paddle_shape = Shape::capsule([-1.6, 0.0], [1.6, 0.0], 0.3).user_data(0xabb2bf);
        let paddle = world.insert(Body::kinematic().at([0.0, 1.0]).shape(paddle_shape))?;
        let ball_shape = Shape::circle(0.35).restitution(1.0).friction(0.0).events(true).user_data(0xffffff);
        let ball = world.insert(Body::dynamic().at(SERVE_FROM).bullet(true).shape(ball_shape))?;
        Ok(Self { world, ball, paddle, pit, bricks, lives: 3 })
    }

    /// Sends the ball off at [`BALL_SPEED`]. A nearly horizontal direction is steepened, or the ball would take long to
    /// come back.
    fn launch(&mut self, direction: Vec2) -> Result<()> {
        let Some(mut direction) = direction.normalized() else { return Ok(()) };
        if direction.y.abs() < 0.3 {
            direction.y = if direction.y > 0.0 { 0.3 } else { -0.3 };
        }
        self.world.body_mut(self.ball)?.set_velocity(direction * (BALL_SPEED / direction.length()))
    }

    /// The ball's position relative to the paddle.
    fn ball_offset(&self) -> Result<Vec2> {
        Ok(self.world.body(self.ball)?.position() - self.world.body(self.paddle)?.position())
    }
}

impl Game for Breakout {
    const HELP: &str = "left and right steer, down stops, space serves";

    fn view(&self) -> Result<([f64; 2], [f64; 2])> {
        Ok(([-11.0, 0.0], [22.0, 16.0]))
    }

    fn step(&mut self, input: Input) -> Result<()> {
        let travel = f64::from(input.steer * PADDLE_SPEED) * self.world.settings().dt;
        let x = (self.world.body(self.paddle)?.position().x + travel).clamp(-PADDLE_RANGE, PADDLE_RANGE);
        self.world.body_mut(self.paddle)?.set_target(Pose::new([x, 1.0], 0.0))?;
        self.world.step();

        let events = self.world.events();
        let lost = events.sensor_begins().iter().any(|pair| pair.other(self.ball).is_some_and(|s| s.body == self.pit));
        let touched: Vec<_> = events.contact_begins().iter().filter_map(|pair| pair.other(self.ball)).collect();
        let mut direction = self.world.body(self.ball)?.velocity();
        for shape in touched {
            let offset = self.ball_offset()?;
            if shape.body == self.paddle && offset.y > 0.0 {
                // The player aims by where the ball meets the paddle.
                direction = Vec2::new(offset.x, 1.5);
            } else if let Some(index) = self.bricks.iter().position(|&brick| brick == shape.body) {
                self.world.remove(self.bricks.swap_remove(index))?;
            }
        }

        if lost {
            self.lives -= 1;
            let mut ball = self.world.body_mut(self.ball)?;
            ball.set_position(SERVE_FROM)?;
            return ball.set_velocity(Vec2::ZERO);
        }
        self.launch(if direction == Vec2::ZERO && input.action { Vec2::new(0.4, 1.0) } else { direction })
    }

    fn autopilot(&self) -> Result<Input> {
        // The autopilot keeps changing its aim, so that the ball finds every brick.
        let aim = (self.world.step_count() / 200 % 7) as f32 * 0.4 - 1.2;
        Ok(Input { steer: (3.0 * (self.ball_offset()?.x - aim)).clamp(-1.0, 1.0), action: true, ..Input::default() })
    }

    fn status(&self) -> String {
        format!("{} bricks left, {} lives", self.bricks.len(), self.lives)
    }

    fn is_over(&self) -> bool {
        self.bricks.is_empty() || self.lives == 0
    }
}

impl AsMut<World> for Breakout {
    fn as_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    sweep2d_games::run(Breakout::new()?)
}

#[test]
fn the_autopilot_breaks_every_brick() -> Result<()> {
    let mut game = Breakout::new()?;
    sweep2d_games::play_itself(&mut game)?;
    assert!(game.bricks.is_empty(), "{}", game.status());
    assert_eq!(game.world.body_count(), 4, "the walls, the pit, the paddle and the ball are left");
    Ok(())
}

#[test]
fn a_player_who_hides_in_a_corner_loses() -> Result<()> {
    let mut game = Breakout::new()?;
    while !game.is_over() && game.world.step_count() < 10_000 {
        game.step(Input { steer: -1.0, action: true, ..Input::default() })?;
    }
    assert_eq!(game.lives, 0);
    Ok(())
}
