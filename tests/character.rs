//! The character controller, in metres with y up and again at 32 pixels a metre with y down.

use sweep2d::{Body, BodyId, Chain, Character, Error, Movement, Position, Settings, Shape, Vec2, World};

const DT: f32 = 1.0 / 60.0;

/// A level and a player 0.6 m by 1.8 m. Everything that a test gives or reads is in metres with y up.
struct Game {
    world: World,
    scale: Vec2,
    origin: Position,
    player: BodyId,
    character: Character,
    vertical_speed: f32,
}

/// Runs a test with a capsule and with a box, in metres, in pixels, and mirrored 100 km from the origin.
fn in_every_setup(test: impl Fn(&mut Game)) {
    let setups = [(Vec2::new(1.0, 1.0), 0.0), (Vec2::new(32.0, -32.0), 0.0), (Vec2::new(-1.0, 1.0), 1e5)];
    for (scale, offset) in setups {
        for shape in [Shape::capsule([0.0, -0.6], [0.0, 0.6], 0.3), Shape::rectangle(0.6, 1.8)] {
            println!("scale {scale}, {:?}", shape.geometry);
            let (unit, origin) = (scale.x.abs(), Position::new(offset, offset));
            let mut world =
                World::with_settings(Settings::default().length_unit(unit).gravity([0.0, -10.0 * scale.y])).unwrap();
            let body = Body::kinematic().at(origin + Vec2::new(0.0, 0.9 * scale.y)).shape(shape.scaled(unit));
            let player = world.insert(body).unwrap();
            test(&mut Game {
                world,
                scale,
                origin,
                player,
                character: Character::new([0.0, scale.y]),
                vertical_speed: 0.0,
            });
        }
    }
}

impl Game {
    fn to_world(&self, [x, y]: [f32; 2]) -> Vec2 {
        Vec2::new(x * self.scale.x, y * self.scale.y)
    }

    fn block(&self, body: Body, low: [f32; 2], high: [f32; 2]) -> Body {
        let shape = Shape::rectangle(high[0] - low[0], high[1] - low[1]).scaled(self.scale.x.abs());
        body.at(self.origin + (self.to_world(low) + self.to_world(high)) * 0.5).shape(shape)
    }

    fn add(&mut self, body: Body, low: [f32; 2], high: [f32; 2]) -> BodyId {
        self.world.insert(self.block(body, low, high)).unwrap()
    }

    /// A row of half-metre tiles, each a body.
    fn tiles(&mut self, from: f32, to: f32, top: f32) {
        for x in (0..(2.0 * (to - from)) as u32).map(|i| from + 0.5 * i as f32) {
            self.add(Body::fixed(), [x, top - 0.5], [x + 0.5, top]);
        }
    }

    fn polygon(&mut self, points: &[[f32; 2]]) {
        let shape = Shape::polygon(points.iter().map(|&point| self.to_world(point)));
        self.world.insert(Body::fixed().at(self.origin).shape(shape)).unwrap();
    }

    fn platform(&mut self, from: f32, to: f32, top: f32) -> BodyId {
        let mut body = self.block(Body::fixed(), [from, top - 0.2], [to, top]);
        body.shapes[0].one_way = Some(self.to_world([0.0, 1.0]));
        self.world.insert(body).unwrap()
    }

    fn position_of(&self, body: BodyId) -> [f32; 2] {
        let at = self.world.body(body).unwrap().position() - self.origin;
        [at.x / self.scale.x, at.y / self.scale.y]
    }

    fn feet(&self) -> [f32; 2] {
        let [x, y] = self.position_of(self.player);
        [x, y - 0.9]
    }

    /// Moves the player for one frame, at this horizontal speed and under gravity, and takes a step.
    fn frame(&mut self, speed: f32) -> Movement {
        self.vertical_speed -= 10.0 * DT;
        let desired = self.to_world([speed * DT, self.vertical_speed * DT]);
        let movement = self.world.move_character(self.player, &self.character, desired).unwrap();
        if movement.ground.is_some() || movement.ceiling.is_some() {
            self.vertical_speed = 0.0;
        }
        self.world.step();
        movement
    }

    fn run(&mut self, speed: f32, frames: u32) -> Movement {
        (0..frames).map(|_| self.frame(speed)).last().unwrap()
    }

    /// Walks without ever leaving the ground.
    #[track_caller]
    fn walk(&mut self, speed: f32, frames: u32) {
        for frame in 0..frames {
            assert!(self.frame(speed).ground.is_some(), "in the air at {:?} in frame {frame}", self.feet());
        }
    }

    #[track_caller]
    fn assert_at(&self, [x, y]: [f32; 2], tolerance: f32) {
        let feet = self.feet();
        assert!((feet[0] - x).abs() <= tolerance && (feet[1] - y).abs() <= 0.02, "at {feet:?}, not {:?}", [x, y]);
    }

    fn set_velocity(&mut self, body: BodyId, velocity: [f32; 2]) {
        let velocity = self.to_world(velocity);
        self.world.body_mut(body).unwrap().set_velocity(velocity).unwrap();
    }
}

#[test]
fn a_character_walks_through_a_level_of_tiles_slopes_steps_a_lift_and_a_platform() {
    in_every_setup(|game| {
        game.tiles(-2.0, 4.0, 0.0);
        game.polygon(&[[4.0, 0.0], [6.0, 0.0], [6.0, 1.0]]);
        game.tiles(6.0, 8.0, 1.0);
        for stair in [1.0, 2.0, 3.0, 4.0] {
            game.tiles(7.5 + 0.5 * stair, 8.0 + 0.5 * stair, 1.0 + 0.25 * stair);
        }
        game.polygon(&[[10.0, 2.0], [10.0, 1.0], [12.0, 1.0]]);
        let lift = game.add(Body::kinematic(), [12.0, 0.5], [14.0, 1.0]);
        game.add(Body::fixed(), [14.0, 0.0], [20.0, 4.0]);
        game.add(Body::fixed(), [18.0, 4.0], [19.0, 9.0]);
        let platform = game.platform(16.0, 18.0, 6.0);

        game.walk(3.0, 330);
        game.assert_at([13.7, 1.0], 0.02);
        game.set_velocity(lift, [0.0, 1.5]);
        game.walk(0.0, 120);
        game.set_velocity(lift, [0.0, 0.0]);
        game.assert_at([13.7, 4.0], 0.02);
        game.walk(3.0, 120);
        game.assert_at([17.7, 4.0], 0.02);

        game.vertical_speed = 7.0;
        assert_eq!(game.run(0.0, 90).ground.unwrap().target.body, platform);
        game.assert_at([17.7, 6.0], 0.02);
        game.character.drop_through = true;
        game.frame(0.0);
        game.character.drop_through = false;
        game.run(0.0, 60);
        game.assert_at([17.7, 4.0], 0.02);

        game.walk(-3.0, 90);
        game.set_velocity(lift, [0.0, -3.0]);
        game.walk(0.0, 60);
        game.set_velocity(lift, [0.0, 0.0]);
        game.assert_at([13.2, 1.0], 0.02);
        game.add(Body::fixed(), [-3.0, 0.0], [-2.0, 3.0]);
        game.walk(-3.0, 360);
        game.assert_at([-1.7, 0.0], 0.02);
    });
}

#[test]
fn flush_tiles_cost_no_speed_as_a_floor_or_as_a_wall() {
    in_every_setup(|game| {
        game.tiles(-1.0, 9.0, 0.0);
        game.walk(4.0, 120);
        game.assert_at([8.0, 0.0], 0.001);
        (-40..8).for_each(|row| game.tiles(10.0, 10.5, 0.5 * row as f32));
        game.run(4.0, 30);
        let (vertical_speed, start) = (game.vertical_speed, game.feet()[1]);
        assert!(game.run(4.0, 60).wall.is_some());
        game.assert_at([9.7, start + vertical_speed - 10.0 * DT * DT * 60.0 * 61.0 / 2.0], 0.02);
    });
}

#[test]
fn a_step_is_climbed_at_any_speed_only_if_it_is_low_enough() {
    for speed in [0.1, 1.0, 12.0] {
        in_every_setup(|game| {
            game.tiles(-1.0, 2.0, 0.0);
            game.add(Body::fixed(), [0.4, 0.0], [1.0, 0.29]);
            game.add(Body::fixed(), [1.0, 0.0], [2.0, 0.62]);
            game.walk(speed, (90.0 / speed) as u32);
            game.assert_at([0.7, 0.29], 0.02);
        });
    }
}

#[test]
fn a_slope_is_climbed_and_stood_on_only_if_it_is_gentle_enough() {
    in_every_setup(|game| {
        game.tiles(-3.0, 1.0, 0.0);
        game.polygon(&[[1.0, 0.0], [6.0, 0.0], [6.0, 5.0]]);
        game.polygon(&[[-1.0, 0.0], [-4.0, 0.0], [-4.0, 5.0]]);
        game.walk(-5.0, 60);
        game.assert_at([-0.75, 0.0], 0.1);
        game.vertical_speed = 5.0;
        game.run(-5.0, 120);
        game.assert_at([-0.75, 0.0], 0.1);
        game.walk(3.0, 90);
        let high = game.feet();
        assert!(high[1] > 1.8);
        game.walk(0.0, 300);
        game.assert_at(high, 0.001);
    });
}

#[test]
fn a_character_stands_in_a_wedge_of_steep_slopes() {
    in_every_setup(|game| {
        game.polygon(&[[0.0, -3.0], [2.0, -3.0], [2.0, 1.0]]);
        game.polygon(&[[0.0, -3.0], [-1.0, -3.0], [-1.0, 0.0]]);
        assert!(game.run(0.0, 120).ground.is_some());
    });
}

#[test]
fn a_platform_carries_a_character_as_far_as_a_wall() {
    in_every_setup(|game| {
        let platform = game.add(Body::kinematic(), [-5.0, -0.5], [1.0, 0.0]);
        game.add(Body::fixed(), [3.0, 0.5], [4.0, 3.0]);
        game.set_velocity(platform, [2.0, 0.0]);
        game.walk(0.0, 60);
        game.assert_at([2.0, 0.0], 0.001);
        game.walk(0.0, 60);
        game.assert_at([2.7, 0.0], 0.02);
    });
}

#[test]
fn a_conveyor_carries_a_character() {
    in_every_setup(|game| {
        let mut belt = game.block(Body::fixed(), [-5.0, -0.5], [5.0, 0.0]);
        belt.shapes[0].surface_speed = 2.0 * game.scale.x * game.scale.y.signum();
        game.world.insert(belt).unwrap();
        game.walk(0.0, 60);
        game.assert_at([2.0, 0.0], 0.001);
    });
}

#[test]
fn a_moving_wall_pushes_a_character_but_not_through_another() {
    in_every_setup(|game| {
        game.tiles(-1.0, 3.0, 0.0);
        let press = game.add(Body::kinematic(), [-3.0, 0.1], [-1.0, 3.0]);
        game.add(Body::fixed(), [2.0, 0.0], [2.05, 3.0]);
        game.set_velocity(press, [2.0, 0.0]);
        assert!(!game.run(0.0, 60).squeezed);
        game.assert_at([1.3, 0.0], 0.02);
        assert!(game.run(0.0, 25).squeezed);
        game.assert_at([1.7, 0.0], 0.02);
    });
}

#[test]
fn a_character_pushes_a_light_crate_and_not_a_heavy_one() {
    in_every_setup(|game| {
        game.add(Body::fixed(), [-20.0, -1.0], [20.0, 0.0]);
        let light = game.add(Body::dynamic(), [1.0, 0.0], [2.0, 1.0]);
        let heavy = game.add(Body::dynamic(), [-6.0, 0.0], [-1.0, 5.0]);
        game.walk(-2.0, 120);
        game.assert_at([-0.7, 0.0], 0.03);
        assert!((game.position_of(heavy)[0] + 3.5).abs() < 0.02);
        game.walk(2.0, 180);
        assert!(game.feet()[0] > 4.5, "{:?}", game.feet());
        assert!((game.position_of(light)[0] - game.feet()[0] - 0.8).abs() < 0.1);
    });
}

#[test]
fn a_one_sided_chain_holds_from_its_solid_side_only() {
    in_every_setup(|game| {
        game.tiles(-1.0, 1.0, 0.0);
        let mut points = [[2.0, 2.0], [0.1, 2.0], [-2.0, 2.0]].map(|point| game.to_world(point));
        if game.scale.x * game.scale.y < 0.0 {
            points.reverse();
        }
        let chain = Chain::open(points).one_sided(true).segments().unwrap();
        game.world.insert(Body::fixed().at(game.origin).shapes(chain)).unwrap();
        game.vertical_speed = 7.0;
        game.run(0.0, 90);
        game.walk(1.0, 60);
        game.assert_at([1.0, 2.0], 0.001);
    });
}

#[test]
fn a_roof_stops_a_jump_and_no_speed_passes_a_thin_wall() {
    in_every_setup(|game| {
        game.tiles(-1.0, 6.0, 0.0);
        game.tiles(-1.0, 1.0, 2.5);
        game.add(Body::fixed(), [5.0, 0.0], [5.01, 3.0]);
        game.vertical_speed = 30.0;
        assert!(game.frame(0.0).ceiling.is_some());
        game.assert_at([0.0, 0.2], 0.001);
        game.run(900.0, 30);
        game.assert_at([4.7, 0.0], 0.02);
    });
}

#[test]
fn a_character_seen_from_above_slides_along_a_wall_into_a_corner() {
    in_every_setup(|game| {
        game.character = Character::top_down();
        game.tiles(-1.0, 4.0, -1.0);
        game.add(Body::fixed(), [3.0, -1.0], [4.0, 3.0]);
        for (frames, x) in [(20, 2.0), (20, 2.7)] {
            for _ in 0..frames {
                let desired = game.to_world([0.1, -0.1]);
                assert!(game.world.move_character(game.player, &game.character, desired).unwrap().ground.is_none());
                game.world.step();
            }
            game.assert_at([x, -1.0], 0.02);
        }
    });
}

#[test]
fn a_bad_move_is_refused() {
    let (mut world, character) = (World::new(), Character::new(Vec2::Y));
    let [walker, ball] =
        [Body::kinematic(), Body::dynamic()].map(|body| world.insert(body.shape(Shape::circle(1.0))).unwrap());
    assert!(matches!(world.move_character(ball, &character, Vec2::X), Err(Error::NotApplicable { .. })));
    assert!(matches!(world.move_character(walker, &character, [f32::NAN, 0.0]), Err(Error::NotFinite { .. })));
    assert!(matches!(
        world.move_character(walker, &Character::new(Vec2::ZERO), Vec2::X),
        Err(Error::ZeroDirection { .. })
    ));
    assert!(matches!(world.move_character(walker, &character.skin(0.0), Vec2::X), Err(Error::OutOfRange { .. })));
}

impl Game {
    /// The bodies that a move touches.
    fn touch(&mut self, desired: [f32; 2]) -> Vec<BodyId> {
        let (desired, mut touched) = (self.to_world(desired), Vec::new());
        self.world.move_character_into(self.player, &self.character, desired, &mut touched).unwrap();
        touched.iter().map(|hit| hit.target.body).collect()
    }

    fn extend(&mut self, desired: [f32; 2]) -> Movement {
        self.world.extend_character_move(self.player, &self.character, self.to_world(desired)).unwrap()
    }

    /// The bodies whose contact with the player began in the last step, and those whose contact ended.
    fn contact_events(&self) -> [Vec<BodyId>; 2] {
        let events = self.world.events();
        [events.contact_begins(), events.contact_ends()]
            .map(|pairs| pairs.iter().filter_map(|pair| Some(pair.other(self.player)?.body)).collect())
    }
}

#[test]
fn a_move_reports_all_that_it_touched_on_its_way_and_nothing_else() {
    in_every_setup(|game| {
        let floor = [-1.0, 1.0, 3.0, 5.0].map(|x| game.add(Body::fixed(), [x, -1.0], [x + 2.0, 0.0]));
        let wall = game.add(Body::fixed(), [4.0, 0.0], [4.5, 3.0]);
        // The controller tries to step up the wall, and would meet this.
        game.add(Body::fixed(), [-1.0, 2.0], [4.0, 2.5]);
        game.run(0.0, 5);
        assert_eq!(game.touch([0.0, -0.1]), [floor[0]]);
        let mut twin = game.world.clone();
        assert_eq!(game.touch([5.0, -0.1]), [floor[1], floor[2], wall]);
        twin.move_character(game.player, &game.character, game.to_world([5.0, -0.1])).unwrap();
        assert_eq!(twin.difference(&game.world), None);
    });
}

#[test]
fn a_character_makes_one_begin_and_one_end_for_each_touch_if_it_asks() {
    in_every_setup(|game| {
        let floor = game.add(Body::fixed(), [-9.0, -1.0], [9.0, 0.0]);
        let wall = game.add(Body::fixed(), [1.0, 0.0], [2.0, 3.0]);
        let log = |game: &mut Game, speed: f32, frames: u32| {
            let mut all = [Vec::new(), Vec::new()];
            for _ in 0..frames {
                game.frame(speed);
                all.iter_mut().zip(game.contact_events()).for_each(|(all, new)| all.extend(new));
            }
            all
        };
        assert_eq!(log(game, 0.0, 5), [[], []]);
        game.character.events = true;
        assert_eq!(log(game, 3.0, 40), [vec![floor, wall], vec![]]);
        assert_eq!(log(game, -3.0, 10), [vec![], vec![wall]]);
        assert_eq!(log(game, 3.0, 20), [vec![wall], vec![]]);
        game.world.remove(wall).unwrap();
        assert_eq!(log(game, 0.0, 5), [vec![], vec![wall]]);
        game.character.events = false;
        assert_eq!(log(game, 0.0, 5), [vec![], vec![floor]]);
    });
}

#[test]
fn a_crate_that_is_both_touched_and_in_contact_begins_once() {
    in_every_setup(|game| {
        game.add(Body::fixed(), [-9.0, -1.0], [9.0, 0.0]);
        let mut hat = game.block(Body::dynamic(), [-0.2, 2.0], [0.2, 2.4]);
        hat.shapes[0].events = true;
        let hat = game.world.insert(hat.lock_rotation(true)).unwrap();
        let mut counts = [0, 0];
        for frame in 0..200 {
            // Touches come and go while the contact lasts.
            game.character.events = frame % 20 < 15;
            let pose = game.world.body(game.player).unwrap().pose();
            game.touch([0.0, 0.0]);
            game.world.body_mut(game.player).unwrap().set_target(pose).unwrap();
            game.world.step();
            for (count, bodies) in counts.iter_mut().zip(game.contact_events()) {
                *count += bodies.iter().filter(|&&body| body == hat).count();
            }
        }
        assert!(game.touch([0.0, 0.0]).contains(&hat));
        assert_eq!(counts, [1, 0]);
    });
}

#[test]
fn a_move_that_is_discarded_or_cancelled_makes_no_events() {
    in_every_setup(|game| {
        let spikes = game.add(Body::fixed(), [1.0, 0.0], [2.0, 3.0]);
        game.character.events = true;
        assert_eq!(game.touch([2.0, 0.0]), [spikes]);
        game.touch([-1.0, 0.0]);
        game.world.step();
        game.assert_at([-1.0, 0.0], 1e-3);
        assert_eq!(game.contact_events(), [[], []]);

        assert_eq!(game.touch([3.0, 0.0]), [spikes]);
        game.world.body_mut(game.player).unwrap().set_position(game.origin).unwrap();
        game.world.step();
        assert_eq!(game.contact_events(), [[], []]);
    });
}

#[test]
fn an_extended_move_goes_on_from_the_first_and_keeps_its_touches() {
    in_every_setup(|game| {
        let wall = game.add(Body::fixed(), [1.0, 0.0], [2.0, 3.0]);
        game.character.events = true;
        game.touch([2.0, 0.0]);
        let movement = game.extend([-0.5, 0.0]);
        assert!((movement.translation.x / game.scale.x - 0.19).abs() < 0.005);
        game.world.step();
        game.assert_at([0.19, 0.0], 0.005);
        assert_eq!(game.contact_events(), [vec![wall], vec![]]);
    });
}

#[test]
fn an_extended_move_rides_a_one_way_lift_once_and_stays_on_it() {
    for speed in [-6.0, 6.0] {
        in_every_setup(|game| {
            let lift = game.platform(-9.0, 9.0, 0.0);
            game.world.body_mut(lift).unwrap().set_kind(sweep2d::BodyKind::Kinematic).unwrap();
            game.run(0.0, 5);
            game.set_velocity(lift, [1.0, speed]);
            for _ in 0..60 {
                game.touch([DT, -DT]);
                assert!(game.extend([2.0 * DT, -DT]).ground.is_some());
                game.world.step();
            }
            game.assert_at([4.0, speed], 0.01);
        });
    }
}

#[test]
fn touches_survive_a_rollback_a_snapshot_and_a_recording() {
    in_every_setup(|game| {
        let [left, right] = [-2.0, 1.0].map(|x| game.add(Body::fixed(), [x, 0.0], [x + 1.0, 3.0]));
        game.character.events = true;
        game.world.start_recording();
        game.touch([-2.0, 0.0]);
        game.world.step();
        game.touch([4.0, 0.0]);
        let (checkpoint, mut loaded) = (game.world.checkpoint(), crate::support::reloaded(&game.world));
        crate::support::run(&mut game.world, 3);
        game.world.restore(&checkpoint);
        game.world.step();
        assert_eq!(game.contact_events(), [[right], [left]]);

        loaded.step();
        let mut replay = sweep2d::Replay::from_bytes(game.world.stop_recording().unwrap()).unwrap();
        while replay.step().unwrap() {}
        for other in [&loaded, replay.world()] {
            crate::support::assert_same_state(other, &game.world, 0);
        }
    });
}
