//! The contacts of a step are those that brute force finds, whatever has been done to the bodies.

use std::collections::BTreeSet;

use sweep2d::{Body, BodyId, BodyKind, BodyRef, Filter, Hooks, Position, Settings, Shape, ShapeTag, World};

/// Lists the pairs that a step has contacts for, and lets most of them pass through each other.
#[derive(Default)]
struct PairRecorder(BTreeSet<[u64; 2]>);

impl Hooks for PairRecorder {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        self.0.insert([a.key, b.key]);
        (a.key % 4, b.key % 4) == (0, 1)
    }
}

struct Disc {
    key: u64,
    center: Position,
    radius: f32,
    filter: Filter,
    awake: bool,
}

/// The pairs of discs that can collide, with one of them awake, and whose separation is below `margin`.
fn brute_force(world: &World, margin: f32) -> BTreeSet<[u64; 2]> {
    let disc = |body: BodyRef| Disc {
        key: body.key(),
        center: body.position(),
        radius: f32::from_bits(body.user_data() as u32),
        filter: world.shape(body.shapes().next().unwrap()).unwrap().definition().filter,
        awake: body.kind() == BodyKind::Dynamic && !body.is_asleep(),
    };
    let discs: Vec<Disc> = world.bodies().map(disc).collect();
    let mut pairs = BTreeSet::new();
    for (index, a) in discs.iter().enumerate() {
        for b in &discs[index + 1..] {
            let near = (a.center - b.center).length() < a.radius + b.radius + margin;
            if near && (a.awake || b.awake) && a.filter.meets(&b.filter) {
                pairs.insert([a.key, b.key]);
            }
        }
    }
    pairs
}

#[test]
fn no_pair_is_missed_in_a_wide_tall_diagonal_or_square_level() {
    for (seed, [along, across]) in (0..).zip([
        [[150.0, 0.0], [0.0, 4.0]],
        [[0.0, 150.0], [4.0, 0.0]],
        [[99.0, 99.0], [6.0, 0.0]],
        [[25.0, 0.0], [0.0, 25.0]],
    ]) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let random_position = |rng: &mut fastrand::Rng| {
            let (s, t) = (rng.f64(), rng.f64());
            Position::new(s * along[0] + t * across[0], s * along[1] + t * across[1])
        };
        let disc = |rng: &mut fastrand::Rng| {
            let radius = if rng.u8(..60) == 0 { 5.0 } else { 0.2 + 0.5 * rng.f32() };
            let body = if rng.u8(..5) == 0 { Body::fixed() } else { Body::dynamic().asleep(rng.bool()) };
            body.at(random_position(rng)).user_data(radius.to_bits().into()).shape(Shape::circle(radius).hooks(true))
        };
        let settings = Settings::default().gravity([0.0, 0.0]).sleep_time(0.05).continuous(false);
        let mut world = World::with_settings(settings).unwrap();
        let mut bodies: Vec<BodyId> = (0..300).map(|_| world.insert(disc(rng)).unwrap()).collect();
        for step in 0..30 {
            for _ in 0..20 {
                let index = rng.usize(..bodies.len());
                let shape = world.body(bodies[index]).unwrap().shapes().next().unwrap();
                let mut body = world.body_mut(bodies[index]).unwrap();
                match rng.u8(..5) {
                    0 => body.set_position(random_position(rng)),
                    1 => body.set_velocity([rng.f32(), rng.f32()].map(|share| 20.0 * (share - 0.5))),
                    2 => body.wake(),
                    3 => world.shape_mut(shape).unwrap().set_filter(Filter::default().group(-rng.i32(0..2))),
                    _ => {
                        world.insert(disc(rng)).and_then(|new| world.remove(std::mem::replace(&mut bodies[index], new)))
                    }
                }
                .unwrap();
            }
            let expected = brute_force(&world, 0.99 * settings.contact_margin);
            let mut recorder = PairRecorder::default();
            assert_eq!(world.validate(), Ok(()));
            world.step_with(&mut recorder);
            assert!(expected.len() > 50);
            assert_eq!(expected.difference(&recorder.0).next(), None, "in level {seed}, step {step}");
        }
    }
}

#[test]
fn debris_that_meets_nothing_awake_meets_a_shape_that_comes_later() {
    let disc = |key: u64, x: f64, filter: Filter| {
        let shape = Shape::circle(0.5).filter(filter).hooks(true);
        Body::dynamic().key(4 * key + 2).at([x, 0.0]).user_data(0.5f32.to_bits().into()).shape(shape)
    };
    let debris = Filter::default().category(2).mask(1);
    for by_edit in [false, true] {
        let mut world = World::with_settings(Settings::default().gravity([0.0, 0.0]).sleep(false)).unwrap();
        let ids: Vec<_> = (0..200).map(|key| world.insert(disc(key, 0.7 * key as f64, debris)).unwrap()).collect();
        world.insert(disc(200, -10.0, debris.group(3))).unwrap();
        world.insert(disc(201, -10.5, debris.group(3))).unwrap();
        let assert_pairs = |world: &mut World, count: usize| {
            let (expected, mut recorder) = (brute_force(world, 0.0), PairRecorder::default());
            world.step_with(&mut recorder);
            assert_eq!((recorder.0, expected.len()), (expected.clone(), count));
        };
        assert_pairs(&mut world, 1);
        if by_edit {
            let shape = world.body(ids[50]).unwrap().shapes().next().unwrap();
            world.shape_mut(shape).unwrap().set_filter(Filter::default()).unwrap();
        } else {
            world.insert(disc(202, 35.35, Filter::default())).unwrap();
        }
        assert_pairs(&mut world, 3);
    }
}

/// The level stands unchanged for long enough to get a grid, and then changes. Some discs are too large for the grid's
/// cells, some are outside it, and some pegs are too crowded for a cell to list.
#[test]
fn no_pair_is_missed_among_many_fixed_shapes() {
    for (seed, size) in (0..).zip([[50.0, 50.0], [400.0, 6.0], [6.0, 400.0]]) {
        let rng = &mut fastrand::Rng::with_seed(seed);
        let settings = Settings::default().gravity([0.0, 0.0]).sleep(false).continuous(false);
        let mut world = World::with_settings(settings).unwrap();
        let disc = |rng: &mut fastrand::Rng, body: Body, spread: f64| {
            let radius = if rng.u8(..50) == 0 { 4.0 } else { 0.1 + 0.4 * rng.f32() };
            let body = body.at(size.map(|side| spread * side * (rng.f64() - 0.5)));
            body.user_data(radius.to_bits().into()).shape(Shape::circle(radius).hooks(true))
        };
        let peg_spread = |index: usize| if index < 100 { 0.02 } else { 1.0 };
        let mut pegs: Vec<BodyId> =
            (0..600).map(|index| world.insert(disc(rng, Body::fixed(), peg_spread(index))).unwrap()).collect();
        for _ in 0..400 {
            let velocity = [rng.f32(), rng.f32()].map(|share| 10.0 * (share - 0.5));
            world.insert(disc(rng, Body::dynamic().velocity(velocity), 1.2)).unwrap();
        }
        for step in 0..45 {
            if step % 15 == 14 {
                for peg in pegs.iter_mut().step_by(3) {
                    world.remove(*peg).unwrap();
                    *peg = world.insert(disc(rng, Body::fixed(), 1.3)).unwrap();
                }
            }
            let (expected, mut recorder) =
                (brute_force(&world, 0.99 * settings.contact_margin), PairRecorder::default());
            world.step_with(&mut recorder);
            assert!(expected.len() > 50);
            assert_eq!(expected.difference(&recorder.0).next(), None, "in level {seed}, step {step}");
        }
    }
}
