//! The bodies that cuts make.

use fastrand::Rng;
use sweep2d::{Body, BodyId, BodyKind, Cutter, Joint, Pose, Position, Region, Settings, Shape, Vec2, World};

use super::{square, uniform};
use crate::support::{assert_near, assert_same_state, run, seed_count};

fn space() -> World {
    World::with_settings(Settings::default().gravity([0.0, 0.0])).unwrap()
}

/// The mass, the momentum, the angular momentum about `origin` and the kinetic energy of all bodies.
fn totals(world: &World, origin: Position) -> [f64; 5] {
    let of_bodies = world.bodies().map(|body| {
        let (momentum, spin) = (body.velocity() * body.mass(), body.spin());
        let angular = body.inertia() * spin + (body.center_of_mass() - origin).cross(momentum);
        let energy = 0.5 * (momentum.dot(body.velocity()) + body.inertia() * spin * spin);
        [body.mass(), momentum.x, momentum.y, angular, energy].map(f64::from)
    });
    of_bodies.fold([0.0; 5], |sum, next| std::array::from_fn(|index| sum[index] + next[index]))
}

/// A moving body, 2 to 4 m across, that is solid at its origin.
fn random_body(rng: &mut Rng) -> Body {
    let star = (0..14).map(|index| Vec2::from_angle(f64::from(index) * 0.448) * [2.0, 0.7][index as usize % 2]);
    let shapes = match rng.u8(0..8) {
        0 => vec![Shape::circle(1.5)],
        1 => vec![Shape::capsule([-1.0, 0.0], [1.0, 0.5], 0.6)],
        2 => vec![Shape::rounded_rectangle(2.0, 1.0, 0.3).offset([0.3, 0.1]).angle(1.0)],
        3 => Shape::concave(star).unwrap(),
        4 => Region::new([square(2.0), square(0.4).map(|[x, y]| [x + 1.0, y])]).shapes().unwrap(),
        5 => vec![
            Shape::rectangle(3.0, 1.0),
            Shape::rectangle(1.0, 3.0),
            Shape::circle(0.3).offset([0.0, 3.0]).sensor(true),
        ],
        6 => vec![Shape::rectangle(3.0, 1.0), Shape::rectangle(3.0, 1.0).offset([0.0, 1.0]).density(0.0)],
        _ => vec![Shape::rectangle(3.0, 1.0).density(5.0), Shape::circle(0.5).offset([1.0, 1.0])],
    };
    let body = Body::dynamic().at([1e5 * f64::from(rng.u8(0..2)), 3.0]).angle(rng.f64() * 6.0).shapes(shapes);
    let body = body.velocity([uniform(rng, -3.0, 3.0), 1.0]).spin(uniform(rng, -3.0, 3.0)).user_data(9);
    if rng.bool() { body.mass(7.0) } else { body }
}

#[test]
fn slices_and_shards_keep_mass_momentum_spin_and_energy() {
    for seed in 0..seed_count(200) {
        let (mut world, rng) = (space(), &mut Rng::with_seed(seed));
        let body = world.insert(random_body(rng)).unwrap();
        let (origin, spin) = world.body(body).map(|body| (body.position(), body.spin())).unwrap();
        let (before, towards) = (totals(&world, origin), Vec2::from_angle(rng.f64() * 7.0));
        let pieces = if seed % 2 == 0 {
            let pieces = world.slice(body, origin + towards * 9.0, origin - towards * 9.0).unwrap().pieces;
            assert!(!pieces.is_empty(), "seed {seed}");
            pieces
        } else {
            let count = rng.u32(2..60);
            let pieces = world.shatter(body, origin + towards * uniform(rng, 0.0, 3.0), count).unwrap().pieces;
            assert_eq!(pieces.len() + 1, count as usize, "seed {seed}");
            pieces
        };
        for (after, before) in totals(&world, origin).into_iter().zip(before) {
            // A disc becomes a polygon of the same area, whose inertia is greater by a few millionths.
            assert_near(&format!("seed {seed}: a total"), after, before, 1e-4 * (before.abs() + 10.0));
        }
        for piece in pieces.into_iter().map(|piece| world.body(piece).unwrap()) {
            assert_eq!((piece.spin(), piece.user_data(), piece.kind()), (spin, 9, BodyKind::Dynamic));
        }
        run(&mut world, 20);
        assert_eq!((world.validate(), world.warnings()), (Ok(()), &[][..]));
    }
}

#[test]
fn shards_do_not_burst_apart() {
    for seed in 0..seed_count(10) {
        let (mut world, rng) = (space(), &mut Rng::with_seed(seed));
        let disc = world.insert(Body::dynamic().shape(Shape::circle(1.0))).unwrap();
        world.shatter(disc, Vec2::from_angle(rng.f64() * 7.0), rng.u32(2..100)).unwrap();
        run(&mut world, 20);
        assert!(world.bodies().all(|shard| shard.velocity().length() < 1e-3), "seed {seed}");
    }
}

#[test]
fn shards_are_smaller_near_the_blow_and_the_largest_keeps_the_handle() {
    for (count, blow) in
        [6, 12, 40, 300].into_iter().flat_map(|n| [[-2.0, 0.0], [2.0, 1.5], [0.3, 0.2]].map(|at| (n, at)))
    {
        let mut world = space();
        let pane = world.insert(Body::dynamic().shape(Shape::rectangle(4.0, 3.0))).unwrap();
        assert_eq!(world.shatter(pane, blow, count).unwrap().pieces.len() + 1, count as usize);
        let mut shards: Vec<_> =
            world.bodies().map(|b| ((b.center_of_mass() - Position::from(blow)).length(), b.mass())).collect();
        shards.sort_by(|a, b| a.0.total_cmp(&b.0));
        let third = shards.len() / 3;
        let [near, far] = [&shards[..third], &shards[2 * third..]]
            .map(|part| part.iter().map(|s| s.1).sum::<f32>() / part.len() as f32);
        assert!(1.5 * near < far, "{count} pieces at {blow:?}: {near} and {far}");
        assert!(shards.iter().all(|shard| shard.1 <= world.body(pane).unwrap().mass()));
    }
}

#[test]
fn a_slice_cuts_only_the_solid_that_it_enters() {
    let fork = [[-2.0, 0.0], [2.0, 0.0], [2.0, 4.0], [1.0, 4.0], [1.0, 1.0], [-1.0, 1.0], [-1.0, 4.0], [-2.0, 4.0]];
    for (from, to, masses) in [
        ([-3.0, 3.0], [3.0, 3.0], &[1.0, 1.0][..]),
        ([-3.0, 2.0], [0.0, 2.0], &[2.0]),
        ([1.5, 2.0], [9.0, 2.0], &[2.0]),
        ([-3.0, 1.0], [3.0, 1.0], &[3.0, 3.0]),
        ([-0.5, 2.0], [0.5, 2.0], &[]),
        ([-3.0, 3.999], [3.0, 3.999], &[]),
    ] {
        for kind in [BodyKind::Dynamic, BodyKind::Static] {
            let mut world = space();
            let body = world.insert(Body::new(kind).shapes(Shape::concave(fork).unwrap())).unwrap();
            let pieces = world.slice(body, from, to).unwrap().pieces;
            assert_eq!(pieces.len(), masses.len(), "{kind:?} from {from:?}");
            for (piece, &mass) in pieces.into_iter().zip(masses) {
                assert_eq!(world.body(piece).unwrap().kind(), kind);
                world.body_mut(piece).unwrap().set_kind(BodyKind::Dynamic).unwrap();
                assert_near("mass", world.body(piece).unwrap().mass(), mass, 1e-5);
            }
        }
    }
}

#[test]
fn slicing_again_and_again_makes_no_slivers_and_loses_no_mass() {
    let (mut world, rng) = (World::new(), &mut Rng::with_seed(3));
    world.insert(Body::fixed().at([0.0, -1.0]).shape(Shape::rectangle(100.0, 1.0))).unwrap();
    world.insert(Body::dynamic().shape(Shape::rectangle(1.0, 1.0))).unwrap();
    for _ in 0..30 {
        // The cuts are nearly parallel, and nearly through a corner.
        let [from, to] =
            [[0.5, 0.5], [-0.5, -0.4]].map(|[x, y]| [x + uniform(rng, -0.03, 0.03), y + uniform(rng, -0.1, 0.1)]);
        for body in world.bodies().filter(|body| body.mass() > 0.0).map(|body| body.id()).collect::<Vec<_>>() {
            world.slice(body, from, to).unwrap();
        }
    }
    assert!(world.body_count() > 10);
    assert_near("mass", totals(&world, Position::ORIGIN)[0], 1.0, 1e-5);
    for _ in 0..300 {
        world.step();
        // No piece gets faster than a fall of the whole height would make it, with room for being squeezed out.
        assert!(world.bodies().all(|body| body.velocity().length() < 10.0 && body.center_of_mass().y > -1.01));
    }
}

#[test]
fn a_dynamic_body_that_is_carved_through_becomes_two_whose_matter_keeps_its_velocity() {
    let mut world = space();
    let plank = Body::dynamic().velocity([1.0, 0.0]).spin(2.0).shape(Shape::rectangle(6.0, 1.0).density(2.0));
    let plank = world.insert(plank).unwrap();
    let carved = world.carve(plank, Cutter::new(Shape::rectangle(1.0, 3.0), [1.5, 0.0])).unwrap();
    for (body, mass, x) in [(plank, 8.0, -1.0), (carved.pieces[0], 2.0, 2.5)] {
        let body = world.body(body).unwrap();
        assert_near("mass", body.mass(), mass, 1e-5);
        assert_near("centre", body.center_of_mass().x, x.into(), 1e-5);
        assert_near("velocity", (body.velocity() - Vec2::new(1.0, 2.0 * x)).length(), 0.0, 1e-5);
    }
    let rest = world.carve(plank, Cutter::new(Shape::circle(3.0), [-1.0, 0.0])).unwrap();
    assert!(rest.destroyed && world.body(plank).is_err());
    assert_near("area", rest.area, 4.0, 1e-5);
}

#[test]
fn joints_sensors_and_a_grab_follow_the_piece_that_holds_them() {
    let mut world = World::new();
    let wall = world.insert(Body::fixed()).unwrap();
    let sensor = Shape::circle(0.2).offset([2.5, 1.0]).sensor(true).density(0.0);
    let sign = world.insert(Body::dynamic().shape(Shape::rectangle(6.0, 0.2)).shape(sensor)).unwrap();
    let hinges = [
        Joint::revolute(wall, sign).anchors([-3.0, 0.0], [-3.0, 0.0]),
        Joint::revolute(sign, wall).anchors([3.0, 0.0], [3.0, 0.0]).key(5),
    ];
    let [left, right] = hinges.map(|hinge| world.insert_joint(hinge).unwrap());
    run(&mut world, 60);
    world.grab(sign, [2.0, 0.0]).unwrap();
    let piece = world.slice(sign, [1.0, -1.0], [1.0, 1.0]).unwrap().pieces[0];
    assert_eq!([left, right].map(|joint| world.joint(joint).unwrap().bodies()), [[wall, sign], [piece, wall]]);
    assert_eq!((world.find_joint(5), world.body(piece).unwrap().shapes().count()), (Some(right), 2));
    assert!(world.grab_of(sign).is_none() && world.release(piece));
    assert_eq!(world.validate(), Ok(()));
    run(&mut world, 30);
    for (body, hinge, arm) in [(sign, [-3.0, 0.0], 2.0), (piece, [3.0, 0.0], 1.0)] {
        let center = world.body(body).unwrap().center_of_mass();
        assert_near("the arm", (center - Position::from(hinge)).length(), arm, 0.01);
        assert!(center.y < -0.5);
    }
}

#[test]
fn the_order_of_cuts_and_of_creation_changes_neither_keys_nor_results() {
    let build = |order: [u8; 3]| {
        let mut world = World::new();
        world.insert(Body::fixed().key(9).at([0.0, -1.0]).shape(Shape::rectangle(40.0, 1.0))).unwrap();
        let block = |key: u8| Body::dynamic().key(key.into()).at([key.into(), 0.0]).shape(Shape::rectangle(1.0, 1.0));
        let blocks: [BodyId; 3] = order.map(|key| world.insert(block(key)).unwrap());
        run(&mut world, 5);
        for block in blocks {
            world.shatter(block, [1.0, 0.5], 5).unwrap();
            world.slice(block, [-9.0, -0.2], [9.0, -0.3]).unwrap();
        }
        run(&mut world, 60);
        world
    };
    assert_same_state(&build([0, 1, 2]), &build([2, 0, 1]), 0);
}

#[test]
fn a_block_that_is_full_of_holes_slides_as_a_whole_one_does_and_stops_at_a_thin_wall() {
    for seed in 0..seed_count(5) {
        let (mut world, rng) = (World::new(), &mut Rng::with_seed(seed));
        world.insert(Body::fixed().at([0.0, -1.5]).shape(Shape::rectangle(200.0, 1.0).friction(0.0))).unwrap();
        world.insert(Body::fixed().shape(Shape::segment([70.0, -1.0], [70.0, 9.0]))).unwrap();
        let block = world.insert(Body::dynamic().shape(Shape::rectangle(4.0, 2.0))).unwrap();
        for _ in 0..12 {
            let hole = Cutter::new(Shape::circle(0.15), [uniform(rng, -1.8, 1.8), uniform(rng, -0.8, 0.8)]);
            world.carve(block, hole).unwrap().pieces.into_iter().for_each(|piece| world.remove(piece).unwrap());
        }
        world.body_mut(block).unwrap().set_velocity([60.0, 0.0]).unwrap();
        run(&mut world, 60);
        assert_near("the distance", world.body(block).unwrap().position().x, 60.0, 0.01);
        run(&mut world, 30);
        assert!(world.body(block).unwrap().position().x < 68.02, "seed {seed}");
    }
}

#[test]
fn a_weightless_shape_never_becomes_a_body_or_gains_weight() {
    let lid = Shape::rectangle(4.0, 3.0).offset([0.0, 2.0]).density(0.0);
    let mut world = space();
    let boat = world.insert(Body::dynamic().mass(10.0).shape(Shape::rectangle(4.0, 1.0)).shape(lid)).unwrap();
    assert_eq!(world.slice(boat, [-9.0, 1.0], [9.0, 1.0]).unwrap().pieces, []);
    assert_eq!(world.body(boat).unwrap().mass(), 10.0);
    assert!(world.carve(boat, Cutter::new(Shape::rectangle(9.0, 1.2), [0.0, 0.0])).unwrap().destroyed);
}

#[test]
fn pieces_keep_the_angular_momentum_of_a_body_that_was_given_an_inertia() {
    for inertia in [0.5, 40.0] {
        let mut world = space();
        let body = world.insert(Body::dynamic().inertia(inertia).spin(3.0).shape(Shape::rectangle(4.0, 1.0))).unwrap();
        world.shatter(body, [1.0, 0.5], 7).unwrap();
        let [_, x, y, angular, _] = totals(&world, Position::ORIGIN);
        assert_near("momentum", x.abs() + y.abs(), 0.0, 1e-4);
        assert_near("angular momentum", angular, 3.0 * f64::from(inertia), 1e-3);
    }
}

#[test]
fn a_force_or_a_target_from_before_a_cut_moves_the_pieces_as_one() {
    for kind in [BodyKind::Dynamic, BodyKind::Kinematic] {
        let mut world = space();
        let body = world.insert(Body::new(kind).shape(Shape::rectangle(4.0, 1.0))).unwrap();
        let mut edit = world.body_mut(body).unwrap();
        let push = if kind == BodyKind::Dynamic {
            edit.apply_force([0.0, 240.0])
        } else {
            edit.set_target(Pose::new([0.0, 1.0 / 60.0], 0.0))
        };
        push.unwrap();
        assert_eq!(world.slice(body, [1.0, -1.0], [1.0, 1.0]).unwrap().pieces.len(), 1);
        world.step();
        world.bodies().for_each(|piece| assert_near("velocity", piece.velocity().y, 1.0, 1e-5));
    }
}

#[test]
fn a_joint_to_a_level_moves_only_to_a_piece_that_holds_its_anchor() {
    let mut world = World::new();
    let tower = Shape::rectangle(1.0, 6.0).offset([0.0, 3.0]);
    let level = world.insert(Body::fixed().shape(Shape::rectangle(40.0, 2.0)).shape(tower)).unwrap();
    let lamp = world.insert(Body::dynamic().at([0.0, 9.0]).shape(Shape::circle(0.2))).unwrap();
    let [in_air, on_tower] =
        [15.0, 6.0].map(|y| world.insert_joint(Joint::distance(level, lamp).anchors([0.0, y], Vec2::ZERO)).unwrap());
    let top = world.carve(level, Cutter::new(Shape::circle(1.0), [0.0, 3.0]).detach(true)).unwrap().pieces[0];
    assert_eq!([in_air, on_tower].map(|joint| world.joint(joint).unwrap().bodies()[0]), [level, top]);
}

#[test]
fn a_report_lists_the_shapes_that_the_body_lost_and_gained() {
    let mut world = space();
    let tile = |x: f32| Shape::rectangle(1.0, 1.0).offset([x, 0.0]);
    let body = world.insert(Body::dynamic().shapes([0.0, 1.0, 2.0, 3.0].map(tile))).unwrap();
    let before: Vec<_> = world.body(body).unwrap().shapes().collect();
    let report = world.slice(body, [2.0, -1.0], [2.0, 1.0]).unwrap();
    let after: Vec<_> = world.body(body).unwrap().shapes().collect();
    assert_eq!(
        (&report.removed_shapes[..], &report.added_shapes[..], &after[..2]),
        (&before[2..], &after[2..], &before[..2])
    );
}

#[test]
fn asking_for_more_shards_of_a_small_body_does_not_give_fewer() {
    let counts = [10, 30, 100, 1024].map(|count| {
        let mut world = space();
        let body = world.insert(Body::dynamic().shape(Shape::rectangle(0.1, 0.1))).unwrap();
        world.shatter(body, [0.05, 0.0], count).unwrap().pieces.len() + 1
    });
    assert!(counts[0] == 10 && counts.is_sorted(), "{counts:?}");
}
