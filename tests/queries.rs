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

struct Fixture {
    world: World,
    discs: Vec<Disc>,
    origin: Position,
    seed: u64,
}

impl Fixture {
    fn new(count: usize, origin: Position, seed: u64) -> Self {
        let world = World::with_settings(Settings::default().gravity(Vec2::ZERO).sleep_time(0.05)).unwrap();
        let mut fixture = Self { world, discs: Vec::new(), origin, seed };
        (0..count).for_each(|_| fixture.add());
        fixture
    }

    fn below(&mut self, limit: usize) -> usize {
        self.seed = self.seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.seed >> 33) as usize % limit
    }

    fn vector(&mut self, size: f32) -> Vec2 {
        Vec2::from([0; 2].map(|_| self.below(2_000_000) as f32 * 1e-6 - 1.0)) * size
    }

    fn position(&mut self) -> Position {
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
        let body = body.key(key).at(self.position()).shape(Shape::circle(radius).sensor(sensor));
        self.discs.push(Disc { id: self.world.insert(body).unwrap(), key, radius, sensor, mask: u64::MAX });
    }

    fn edit(&mut self) {
        let (index, position, velocity) = (self.below(self.discs.len()), self.position(), self.vector(5.0));
        let id = self.discs[index].id;
        match self.below(6) {
            0 => self.add(),
            1 => self.world.remove(self.discs.swap_remove(index).id).unwrap(),
            2 => self.world.body_mut(id).unwrap().set_velocity(velocity).unwrap(),
            3 => {
                self.discs[index].mask ^= 1;
                let shape = self.world.body(id).unwrap().shapes().next().unwrap();
                self.world
                    .shape_mut(shape)
                    .unwrap()
                    .set_filter(Filter::default().mask(self.discs[index].mask))
                    .unwrap();
            }
            _ => self.world.body_mut(id).unwrap().set_position(position).unwrap(),
        }
    }

    fn center(&self, disc: &Disc) -> Position {
        self.world.body(disc.id).unwrap().position()
    }

    /// Casts a disc of this radius. Returns the distance and key of each solid disc that it hits, nearest first.
    fn entries(&self, from: Position, translation: Vec2, radius: f32) -> Vec<(f64, u64)> {
        let to_f64 = |v: Vec2| (f64::from(v.x), f64::from(v.y));
        let ((x, y), length) = (to_f64(translation), f64::from(translation.x).hypot(translation.y.into()).max(1e-30));
        let entry = |disc: &Disc| {
            let ((cx, cy), reach) = (to_f64(self.center(disc) - from), f64::from(disc.radius + radius));
            let (along, square) = ((cx * x + cy * y) / length, cx * cx + cy * cy - reach * reach);
            let entry = if square <= 0.0 { 0.0 } else { along - (along * along - square).sqrt() };
            (0.0..=length).contains(&entry).then_some((entry, disc.key))
        };
        let mut entries: Vec<_> = self.discs.iter().filter(|disc| !disc.sensor).filter_map(entry).collect();
        entries.sort_by(|a, b| a.partial_cmp(b).unwrap());
        entries
    }

    fn check_queries(&mut self) {
        let (from, size) = (self.position(), [1.0, 30.0][self.below(2)]);
        let (translation, world) = (self.vector(size), &self.world);
        let keys = |tags: Vec<ShapeTag>| tags.iter().map(|tag| tag.key).collect::<Vec<_>>();
        let expected = |entries: Vec<(f64, u64)>| entries.iter().map(|entry| entry.1).collect::<Vec<_>>();

        let (hits, entries) =
            (world.cast_ray_all(Ray::new(from, from + translation)).unwrap(), self.entries(from, translation, 0.0));
        assert_eq!(keys(hits.iter().map(|hit| hit.target).collect()), expected(entries.clone()));
        assert!(hits.iter().zip(&entries).all(|(hit, entry)| (f64::from(hit.distance) - entry.0).abs() < 1e-3));
        assert_eq!(world.cast_ray(Ray::new(from, from + translation)).unwrap(), hits.first().copied());
        assert_eq!(world.cast_ray_any(Ray::new(from, from + translation)).unwrap(), !hits.is_empty());
        let outside = hits.iter().find(|hit| hit.distance > 0.0).copied();
        assert_eq!(world.cast_ray(Ray::new(from, from + translation).filter(ALL.skip_inside(true))).unwrap(), outside);

        let (ball, pose) = (Shape::circle(0.4), Pose::new(from, 1.0));
        let first = world.cast_shape(&ball, pose, translation, ALL).unwrap();
        assert_eq!(first.map(|hit| hit.target.key), self.entries(from, translation, 0.4).first().map(|entry| entry.1));
        assert_eq!(keys(world.overlap_shape(&ball, pose, ALL).unwrap()), expected(self.entries(from, Vec2::ZERO, 0.4)));
        assert_eq!(keys(world.overlap_point(from, ALL).unwrap()), expected(self.entries(from, Vec2::ZERO, 0.0)));

        let in_box = |disc: &&Disc| {
            let at = self.center(disc) - (from + translation * 0.5);
            let out = |at: f32, size: f32| (at.abs() - 0.5 * size.abs()).max(0.0);
            out(at.x, translation.x).hypot(out(at.y, translation.y)) <= disc.radius
        };
        let boxed: BTreeSet<_> = self.discs.iter().filter(in_box).map(|disc| disc.key).collect();
        assert_eq!(
            keys(world.overlap_box(from, from + translation, ALL.sensors(true)).unwrap()),
            Vec::from_iter(boxed)
        );

        let distance_to = |disc: &Disc| ((self.center(disc) - from).length() - disc.radius).max(0.0);
        let shortest = self.discs.iter().filter(|disc| !disc.sensor).map(distance_to).fold(f32::MAX, f32::min);
        let nearest = world.closest_point(from, f32::INFINITY, ALL).unwrap().unwrap();
        assert!(
            (nearest.distance - shortest).abs() < 1e-4 && ((nearest.point - from).length() - shortest).abs() < 1e-4
        );
        assert_eq!(world.closest_point(from, 0.5, ALL).unwrap().is_some(), shortest <= 0.5);
    }
}

#[test]
fn queries_match_brute_force_between_edits_and_steps_near_and_far() {
    for (origin, simd) in [(Position::ORIGIN, Simd::Auto), (Position::new(1e5, -1e5), Simd::Portable)] {
        let mut fixture = Fixture::new(300, origin, 1);
        fixture.world.set_simd(simd);
        for round in 0..12 {
            // Some rounds are long enough that the queries build a tree of the awake shapes, which later edits update.
            for _ in 0..[2, 20, 250][round % 3] {
                fixture.check_queries();
                fixture.edit();
            }
            fixture.world.step();
        }
    }
}

#[test]
fn threads_that_query_at_once_get_the_same_answers() {
    let mut fixture = Fixture::new(400, Position::ORIGIN, 2);
    fixture.world.step();
    let rays: Vec<_> = (0..300).map(|_| (fixture.position(), fixture.position())).collect();
    let cast =
        |world: &World| rays.iter().map(|&(from, to)| world.cast_ray(Ray::new(from, to)).unwrap()).collect::<Vec<_>>();
    let alone = cast(&fixture.world.clone());
    std::thread::scope(|scope| (0..4).for_each(|_| drop(scope.spawn(|| assert_eq!(cast(&fixture.world), alone)))));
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
    let world = Fixture::new(10, Position::ORIGIN, 3).world;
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
    let mut fixture = Fixture::new(200, Position::new(1e5, 0.0), 4);
    let mut open = BTreeSet::new();
    let mut ends = 0;
    for step in 0..150 {
        (0..[0, 1, 20][step % 3]).for_each(|_| fixture.edit());
        fixture.world.step();
        let events = fixture.world.events();
        assert!(events.sensor_ends().iter().all(|pair| open.remove(&(pair.a.key, pair.b.key))));
        assert!(events.sensor_begins().iter().all(|pair| open.insert((pair.a.key, pair.b.key))));
        assert!(events.sensor_begins().is_sorted_by_key(|pair| (pair.a.key, pair.b.key)));
        ends += events.sensor_ends().len();

        let mut expected = BTreeSet::new();
        for sensor in fixture.discs.iter().filter(|disc| disc.sensor) {
            let meets = |other: &&Disc| {
                let distance = (fixture.center(sensor) - fixture.center(other)).length();
                other.key != sensor.key && sensor.mask & other.mask & 1 == 1 && distance < sensor.radius + other.radius
            };
            let inside: Vec<_> = fixture.discs.iter().filter(meets).collect();
            let shape = fixture.world.body(sensor.id).unwrap().shapes().next().unwrap();
            let listed = fixture.world.sensor_overlaps(shape).unwrap();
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
