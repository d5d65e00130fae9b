//! Queries and sensors against brute force, in a world of discs that is edited at random.

use std::collections::BTreeSet;

use sweep2d::{
    Body, BodyId, BodyKind, Error, Filter, Pose, Position, QueryFilter, Ray, Settings, Shape, ShapeTag, Simd, Vec2,
    World,
};

const ALL: QueryFilter = QueryFilter::new();

struct Disc {
    id: BodyId,
    key: u64,
    radius: f32,
    sensor: bool,
    mask: u64,
}

struct Yard {
    world: World,
    discs: Vec<Disc>,
    origin: Position,
    seed: u64,
}

impl Yard {
    fn new(count: usize, origin: Position, seed: u64) -> Self {
        let world = World::with_settings(Settings::default().gravity(Vec2::ZERO).sleep_time(0.05)).unwrap();
        let mut yard = Self { world, discs: Vec::new(), origin, seed };
        (0..count).for_each(|_| yard.add());
        yard
    }

    fn below(&mut self, limit: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as usize % limit
    }

    fn vector(&mut self, size: f32) -> Vec2 {
        Vec2::from([0; 2].map(|_| self.below(2_000_000) as f32 * 1e-6 - 1.0)) * size
    }

    fn place(&mut self) -> Position {
        self.origin + self.vector(15.0)
    }

    fn add(&mut self) {
        let (radius, sensor) = (0.2 + self.below(60) as f32 * 0.01, self.below(4) == 0);
        let body = match self.below(6) {
            0 => Body::fixed(),
            1 => Body::kinematic().velocity(self.vector(3.0)),
            2 => Body::dynamic().asleep(true),
            _ => Body::dynamic().velocity(self.vector(5.0)).linear_damping(8.0),
        };
        let key = self.seed >> 1;
        let body = body.key(key).at(self.place()).shape(Shape::circle(radius).sensor(sensor));
        self.discs.push(Disc { id: self.world.insert(body).unwrap(), key, radius, sensor, mask: u64::MAX });
    }

    fn edit(&mut self) {
        let (pick, place, velocity) = (self.below(self.discs.len()), self.place(), self.vector(5.0));
        let id = self.discs[pick].id;
        match self.below(6) {
            0 => self.add(),
            1 => self.world.remove(self.discs.swap_remove(pick).id).unwrap(),
            2 => self.world.body_mut(id).unwrap().set_velocity(velocity).unwrap(),
            3 => {
                self.discs[pick].mask ^= 1;
                let shape = self.world.body(id).unwrap().shapes().next().unwrap();
                self.world.shape_mut(shape).unwrap().set_filter(Filter::default().mask(self.discs[pick].mask)).unwrap();
            }
            _ => self.world.body_mut(id).unwrap().set_position(place).unwrap(),
        }
    }

    fn center(&self, disc: &Disc) -> Position {
        self.world.body(disc.id).unwrap().position()
    }

    /// How far a disc of this radius goes before it touches each solid disc, nearest first.
    fn entries(&self, from: Position, by: Vec2, radius: f32) -> Vec<(f64, u64)> {
        let wide = |v: Vec2| (f64::from(v.x), f64::from(v.y));
        let ((x, y), length) = (wide(by), f64::from(by.x).hypot(by.y.into()).max(1e-30));
        let entry = |disc: &Disc| {
            let ((cx, cy), reach) = (wide(self.center(disc) - from), f64::from(disc.radius + radius));
            let (along, square) = ((cx * x + cy * y) / length, cx * cx + cy * cy - reach * reach);
            let entry = if square <= 0.0 { 0.0 } else { along - (along * along - square).sqrt() };
            (0.0..=length).contains(&entry).then_some((entry, disc.key))
        };
        let mut entries: Vec<_> = self.discs.iter().filter(|disc| !disc.sensor).filter_map(entry).collect();
        entries.sort_by(|a, b| a.partial_cmp(b).unwrap());
        entries
    }

    fn check_queries(&mut self) {
        let (from, size) = (self.place(), [1.0, 30.0][self.below(2)]);
        let (by, world) = (self.vector(size), &self.world);
        let keys = |tags: Vec<ShapeTag>| tags.iter().map(|tag| tag.key).collect::<Vec<_>>();
        let expected = |entries: Vec<(f64, u64)>| entries.iter().map(|entry| entry.1).collect::<Vec<_>>();

        let (hits, entries) = (world.cast_ray_all(Ray::new(from, from + by)).unwrap(), self.entries(from, by, 0.0));
        assert_eq!(keys(hits.iter().map(|hit| hit.target).collect()), expected(entries.clone()));
        assert!(hits.iter().zip(&entries).all(|(hit, entry)| (f64::from(hit.distance) - entry.0).abs() < 1e-3));
        assert_eq!(world.cast_ray(Ray::new(from, from + by)).unwrap(), hits.first().copied());
        assert_eq!(world.cast_ray_any(Ray::new(from, from + by)).unwrap(), !hits.is_empty());
        let outside = hits.iter().find(|hit| hit.distance > 0.0).copied();
        assert_eq!(world.cast_ray(Ray::new(from, from + by).filter(ALL.skip_inside(true))).unwrap(), outside);

        let (ball, pose) = (Shape::circle(0.4), Pose::new(from, 1.0));
        let first = world.cast_shape(&ball, pose, by, ALL).unwrap();
        assert_eq!(first.map(|hit| hit.target.key), self.entries(from, by, 0.4).first().map(|entry| entry.1));
        assert_eq!(keys(world.overlap_shape(&ball, pose, ALL).unwrap()), expected(self.entries(from, Vec2::ZERO, 0.4)));
        assert_eq!(keys(world.overlap_point(from, ALL).unwrap()), expected(self.entries(from, Vec2::ZERO, 0.0)));

        let in_box = |disc: &&Disc| {
            let at = self.center(disc) - (from + by * 0.5);
            let out = |at: f32, size: f32| (at.abs() - 0.5 * size.abs()).max(0.0);
            out(at.x, by.x).hypot(out(at.y, by.y)) <= disc.radius
        };
        let boxed: BTreeSet<_> = self.discs.iter().filter(in_box).map(|disc| disc.key).collect();
        assert_eq!(keys(world.overlap_box(from, from + by, ALL.sensors(true)).unwrap()), Vec::from_iter(boxed));

        let gap = |disc: &Disc| ((self.center(disc) - from).length() - disc.radius).max(0.0);
        let least = self.discs.iter().filter(|disc| !disc.sensor).map(gap).fold(f32::MAX, f32::min);
        let nearest = world.closest_point(from, f32::INFINITY, ALL).unwrap().unwrap();
        assert!((nearest.distance - least).abs() < 1e-4 && ((nearest.point - from).length() - least).abs() < 1e-4);
        assert_eq!(world.closest_point(from, 0.5, ALL).unwrap().is_some(), least <= 0.5);
    }
}

#[test]
fn queries_match_brute_force_between_edits_and_steps_near_and_far() {
    for (origin, simd) in [(Position::ORIGIN, Simd::Auto), (Position::new(1e5, -1e5), Simd::Portable)] {
        let mut yard = Yard::new(300, origin, 1);
        yard.world.set_simd(simd);
        for round in 0..12 {
            // Some rounds are long enough for the tree of awake shapes to be built, and then to take in edits.
            for _ in 0..[2, 20, 250][round % 3] {
                yard.check_queries();
                yard.edit();
            }
            yard.world.step();
        }
    }
}

#[test]
fn threads_that_query_at_once_get_the_same_answers() {
    let mut yard = Yard::new(400, Position::ORIGIN, 2);
    yard.world.step();
    let rays: Vec<_> = (0..300).map(|_| (yard.place(), yard.place())).collect();
    let cast =
        |world: &World| rays.iter().map(|&(from, to)| world.cast_ray(Ray::new(from, to)).unwrap()).collect::<Vec<_>>();
    let alone = cast(&yard.world.clone());
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| assert_eq!(cast(&yard.world), alone)))));
}

#[test]
fn a_filter_picks_shapes_and_a_tie_goes_to_the_lowest_key() {
    let mut world = World::new();
    let mut add = |body: Body, key, shape| world.insert(body.key(key).at([5.0, 0.0]).shape(shape)).unwrap();
    let square = Shape::rectangle(2.0, 2.0);
    add(Body::fixed(), 4, square.clone());
    let lowest = add(Body::dynamic(), 2, square.clone());
    add(Body::kinematic(), 3, square.clone().filter(Filter::default().category(2)));
    add(Body::fixed(), 1, square.clone().sensor(true));
    add(Body::dynamic(), 0, square.enabled(false));
    let key =
        |filter| world.cast_ray(Ray::new([0.0, 0.0], [9.0, 0.0]).filter(filter)).unwrap().map(|hit| hit.target.key);
    assert_eq!(key(ALL), Some(2));
    assert_eq!(key(ALL.exclude(lowest)), Some(3));
    assert_eq!(key(ALL.mask(2)), Some(3));
    assert_eq!(key(ALL.sensors(true)), Some(1));
    assert_eq!(key(ALL.kinds(&[BodyKind::Static])), Some(4));
    assert_eq!(key(ALL.predicate(&|tag| tag.key > 3)), Some(4));
    assert_eq!(key(ALL.solids(false)), None);
}

#[test]
fn a_query_with_a_bad_number_is_refused() {
    let world = Yard::new(10, Position::ORIGIN, 3).world;
    for bad in [f32::NAN, f32::INFINITY, -1e30] {
        assert!(matches!(
            world.cast_ray(Ray::new([0.0, 0.0], [bad, 0.0])),
            Err(Error::NotFinite { .. } | Error::OutOfRange { .. })
        ));
        assert!(world.overlap_point([0.0, bad], ALL).is_err());
        assert!(world.overlap_box([0.0, bad], [0.0, 0.0], ALL).is_err());
        assert!(world.overlap_shape(&Shape::circle(bad), Pose::default(), ALL).is_err());
        assert!(world.cast_shape(&Shape::circle(1.0), Pose::default(), [bad, 0.0], ALL).is_err());
        assert!(world.closest_point([0.0, 0.0], -bad.abs(), ALL).is_err());
    }
    assert_eq!(world.overlap_box([-1e9, -1e9], [1e9, 1e9], ALL.sensors(true)).unwrap().len(), 10);
}

#[test]
fn sensor_events_pair_up_and_add_up_to_the_true_overlaps() {
    let (mut yard, mut open) = (Yard::new(200, Position::new(1e5, 0.0), 4), BTreeSet::new());
    let mut ends = 0;
    for step in 0..150 {
        (0..[0, 1, 20][step % 3]).for_each(|_| yard.edit());
        yard.world.step();
        let events = yard.world.events();
        assert!(events.sensor_ends().iter().all(|pair| open.remove(&(pair.a.key, pair.b.key))));
        assert!(events.sensor_begins().iter().all(|pair| open.insert((pair.a.key, pair.b.key))));
        assert!(events.sensor_begins().is_sorted_by_key(|pair| (pair.a.key, pair.b.key)));
        ends += events.sensor_ends().len();

        let mut expected = BTreeSet::new();
        for sensor in yard.discs.iter().filter(|disc| disc.sensor) {
            let meets = |other: &&Disc| {
                let apart = (yard.center(sensor) - yard.center(other)).length();
                other.key != sensor.key && sensor.mask & other.mask & 1 == 1 && apart < sensor.radius + other.radius
            };
            let inside: Vec<_> = yard.discs.iter().filter(meets).collect();
            let shape = yard.world.body(sensor.id).unwrap().shapes().next().unwrap();
            let listed = yard.world.sensor_overlaps(shape).unwrap();
            assert!(listed.iter().map(|tag| tag.key).eq(BTreeSet::from_iter(inside.iter().map(|disc| disc.key))));
            let own = inside.iter().filter(|other| !other.sensor || sensor.key < other.key);
            expected.extend(own.map(|other| (sensor.key, other.key)));
        }
        assert_eq!(open, expected, "step {step}");
    }
    assert!(ends > 100);
}

#[test]
fn a_bullet_sets_off_each_thin_sensor_on_its_way_once() {
    for speed in [7.0, 60.0, 900.0] {
        let mut world = World::with_settings(Settings::default().gravity(Vec2::ZERO)).unwrap();
        for (key, y) in [(1, 0.0), (2, 0.0), (3, 2.06)] {
            let gate = Shape::segment([0.0, -2.0], [0.0, 2.0]).sensor(true);
            world.insert(Body::fixed().key(key).at([key as f64, y]).shape(gate)).unwrap();
        }
        world.insert(Body::dynamic().bullet(true).velocity([speed, 0.0]).shape(Shape::circle(0.05))).unwrap();
        let (mut begins, mut ends) = (Vec::new(), Vec::new());
        for _ in 0..40 {
            world.step();
            begins.extend(world.events().sensor_begins().iter().map(|pair| pair.a.key));
            ends.extend(world.events().sensor_ends().iter().map(|pair| pair.a.key));
        }
        assert_eq!((begins, ends), (vec![1, 2], vec![1, 2]), "at {speed}");
    }
}
