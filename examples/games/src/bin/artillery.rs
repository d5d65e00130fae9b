//! Craters and a grappling hook in a terminal: `cargo run -p sweep2d-games --bin artillery`. With no terminal, it plays
//! itself.
//!
//! Swing over the chasm, and dig the three green worms out of their caves with shells.

use sweep2d::{
    Body, BodyId, BodyKind, Cutter, Explosion, Filter, Position, QueryFilter, Ray, Region, Result, Rope, RopeParts,
    Shape, Vec2, World,
};
use sweep2d_games::{Game, Input};

const START: [f64; 2] = [4.0, 6.5];
const CAVES: [[f32; 2]; 3] = [[30.0, 6.0], [36.0, 8.0], [43.0, 5.0]];
const WALK_SPEED: f32 = 4.0;
const REEL_SPEED: f32 = 3.0;
const SHELL_SPEED: f32 = 18.0;
const HOOK_REACH: f32 = 14.0;
const BLAST_RADIUS: f32 = 1.6;

/// The player, the shell and the rope share this group, so they pass through each other.
const OWN: i32 = -1;

struct Artillery {
    world: World,
    land: BodyId,
    player: BodyId,
    enemies: Vec<BodyId>,
    shell: Option<BodyId>,
    rope: Option<RopeParts>,
    /// 1 if the player faces right, and -1 if left.
    facing: f32,
    /// The angle of the gun above the horizon.
    elevation: f32,
    shots: u32,
    falls: u32,
}

/// The level as a painter would give it: two cliffs, a hill with caves, and a rock that floats over the chasm.
fn is_land(point: Vec2) -> bool {
    let hill = 6.0 + 6.0 * (1.0 - ((point.x - 37.0) / 12.0).powi(2)).max(0.0);
    let in_cave = CAVES.iter().any(|&cave| (point - Vec2::from(cave)).length() < 1.0);
    let in_rock = Vec2::new((point.x - 14.0) / 5.0, (point.y - 15.0) / 1.5).length() < 1.0;
    (point.y < hill && !(10.0..18.0).contains(&point.x) && !in_cave) || in_rock
}

fn worm(color: u64) -> Shape {
    Shape::circle(0.45).density(30.0).user_data(color)
}

impl Artillery {
    fn new() -> Result<Self> {
        let mut world = World::new();
        let level = Region::from_bitmap([480, 200], 0.1, 1.0, |x, y| is_land(Vec2::new(x as f32, y as f32) * 0.1))?;
        let land =
            world.insert(Body::fixed().shapes(level.shapes()?.into_iter().map(|piece| piece.user_data(0x8a6a45))))?;
        let upright = Body::dynamic().lock_rotation(true);
        let player =
            world.insert(upright.clone().at(START).shape(worm(0xe06c75).filter(Filter::default().group(OWN))))?;
        let enemy = |cave| world.insert(upright.clone().at(cave).shape(worm(0x98c379)));
        let enemies = CAVES.into_iter().map(enemy).collect::<Result<_>>()?;
        Ok(Self {
            world,
            land,
            player,
            enemies,
            shell: None,
            rope: None,
            facing: 1.0,
            elevation: 1.0,
            shots: 0,
            falls: 0,
        })
    }

    fn position(&self) -> Result<Position> {
        Ok(self.world.body(self.player)?.position())
    }

    fn aim(&self) -> Vec2 {
        let towards = Vec2::from_angle(self.elevation.into());
        Vec2::new(self.facing * towards.x, towards.y)
    }

    fn is_standing(&self) -> Result<bool> {
        let (at, others) = (self.position()?, QueryFilter::new().exclude(self.player));
        self.world.cast_ray_any(Ray::new(at, at + Vec2::new(0.0, -0.7)).filter(others))
    }

    /// Lets go of the rope, or throws the hook at the land that the gun points to.
    fn toggle_hook(&mut self) -> Result<()> {
        if let Some(rope) = self.rope.take() {
            self.world.remove_rope(&rope);
            return Ok(());
        }
        let (from, only_land) = (self.position()?, QueryFilter::new().kinds(&[BodyKind::Static]));
        let hit = self.world.cast_ray(Ray::new(from, from + self.aim() * HOOK_REACH).filter(only_land))?;
        if let Some(hit) = hit.filter(|hit| hit.distance > 1.0) {
            let anchor = self.world.body(self.land)?.pose().to_local(hit.point);
            let rope = Rope::new(self.land, self.player).anchors(anchor, Vec2::ZERO).radius(0.1).user_data(0xabb2bf);
            self.rope = Some(self.world.insert_rope(rope.filter(Filter::default().group(OWN)))?);
        }
        Ok(())
    }

    fn fire(&mut self) -> Result<()> {
        let shape = Shape::circle(0.2).events(true).filter(Filter::default().group(OWN)).user_data(0xffd700);
        let shell = Body::dynamic().at(self.position()?).velocity(self.aim() * SHELL_SPEED).bullet(true);
        self.shell = Some(self.world.insert(shell.shape(shape))?);
        self.shots += 1;
        Ok(())
    }

    /// Digs a crater, lets what that cuts off fall, and takes out the enemies in reach.
    fn explode(&mut self, at: Position) -> Result<()> {
        self.world.carve(self.land, Cutter::new(Shape::circle(BLAST_RADIUS), at).detach(true))?;
        for hit in self.world.explode(Explosion::new(at, BLAST_RADIUS, 20.0))? {
            if self.enemies.contains(&hit) {
                self.world.remove(hit)?;
                self.enemies.retain(|&enemy| enemy != hit);
            }
        }
        // The hook comes out with the land that held it.
        if let Some(rope) = &self.rope
            && (self.world.rope_points(rope)?[0] - at).length() < BLAST_RADIUS
        {
            self.toggle_hook()?;
        }
        Ok(())
    }
}

impl Game for Artillery {
    const HELP: &str = "left and right walk, down stops, w and s aim or reel, g hooks and lets go, space fires";

    fn view(&self) -> Result<([f64; 2], [f64; 2])> {
        Ok(([0.0, 0.0], [48.0, 20.0]))
    }

    fn step(&mut self, input: Input) -> Result<()> {
        let dt = self.world.settings().dt as f32;
        if input.steer != 0.0 {
            self.facing = input.steer;
        }
        if input.hook {
            self.toggle_hook()?;
        }
        if input.action && self.shell.is_none() {
            self.fire()?;
        }
        if let Some(rope) = &self.rope {
            let length = self.world.rope_length(rope)? - input.raise * REEL_SPEED * dt;
            self.world.set_rope_length(rope, length.min(HOOK_REACH))?;
            self.world.body_mut(self.player)?.apply_force([40.0 * input.steer, 0.0])?;
        } else {
            self.elevation = (self.elevation + input.raise * dt).clamp(-1.5, 1.5);
            if self.is_standing()? {
                let mut player = self.world.body_mut(self.player)?;
                player.set_velocity([input.steer * WALK_SPEED, player.get().velocity().y])?;
            }
        }
        self.world.step();

        if let Some(shell) = self.shell {
            let at = self.world.body(shell)?.position();
            if at.y < 0.0 || self.world.events().contact_begins().iter().any(|pair| pair.other(shell).is_some()) {
                self.world.remove(shell)?;
                self.shell = None;
                self.explode(at)?;
            }
        }
        self.enemies.retain(|&enemy| self.world.body(enemy).is_ok_and(|enemy| enemy.position().y > 0.0));
        if self.position()?.y < -1.0 && self.rope.is_none() {
            let mut player = self.world.body_mut(self.player)?;
            player.set_position(START).and(player.set_velocity(Vec2::ZERO))?;
            self.falls += 1;
        }
        Ok(())
    }

    /// Hooks the rock from the cliff's edge, reels in to clear the far side, lets go there, and shells the next enemy.
    fn autopilot(&self) -> Result<Input> {
        let (at, mut input) = (self.position()?, Input::default());
        if let Some(rope) = &self.rope {
            input.raise = if self.world.rope_length(rope)? > 6.0 { 1.0 } else { 0.0 };
            input.steer = self.world.body(self.player)?.velocity().x.signum();
            input.hook = at.x > 18.2;
        } else if at.x < 20.0 {
            (input.steer, input.hook) = (1.0, (9.0..10.0).contains(&at.x));
        } else if let Some(&enemy) = self.enemies.first() {
            // The flatter of the two elevations at which a shell passes through the enemy.
            let (to, scale) = (self.world.body(enemy)?.position() - at, SHELL_SPEED * SHELL_SPEED / 10.0);
            let root = (scale * (scale - 2.0 * to.y) - to.x * to.x).max(0.0).sqrt();
            let error = (scale - root).atan2(to.x) - self.elevation;
            (input.raise, input.action) = ((60.0 * error).clamp(-1.0, 1.0), error.abs() < 0.01);
        }
        Ok(input)
    }

    fn status(&self) -> String {
        let (left, degrees) = (self.enemies.len(), self.elevation.to_degrees());
        let state = if left == 0 { "You won".into() } else { format!("{left} to go, aim {degrees:.0}°") };
        format!("{state}: {} shots, {} falls", self.shots, self.falls)
    }

    fn is_over(&self) -> bool {
        self.enemies.is_empty()
    }
}

impl AsMut<World> for Artillery {
    fn as_mut(&mut self) -> &mut World {
        &mut self.world
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    sweep2d_games::run(Artillery::new()?)
}

#[test]
fn the_autopilot_swings_across_and_digs_out_every_enemy() -> Result<()> {
    let mut game = Artillery::new()?;
    sweep2d_games::play_itself(&mut game)?;
    assert!(game.is_over() && game.falls == 0 && game.shots > 3, "{} at {}", game.status(), game.position()?);
    Ok(())
}

#[test]
fn a_player_who_never_hooks_falls_into_the_chasm() -> Result<()> {
    let mut game = Artillery::new()?;
    for _ in 0..600 {
        game.step(Input { steer: 1.0, ..Input::default() })?;
    }
    assert!(!game.is_over() && game.falls > 0, "{} at {}", game.status(), game.position()?);
    Ok(())
}
