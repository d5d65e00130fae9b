//! A small, busy world with every kind of shape, joint and edit.
//!
//! What happens in it depends only on a seed, the step count and keys, so a copy can be driven on from any step.

use std::time::Duration;

use sweep2d::{
    Body, BodyId, BodyKind, ContactEdit, Filter, Fluid, Hooks, Joint, Mixing, Motor, Pose, Result, Settings, Shape,
    ShapeTag, Spring, Vec2, World,
};

use crate::Rng;

/// The key of the body that holds the walls, which no edit removes. The floor's tiles have the keys after it.
pub const WALLS: u64 = 1000;

/// How many tiles the floor has.
pub const TILES: u64 = 30;

const SHAPE_KINDS: usize = 7;
pub(crate) const JOINT_KINDS: usize = 9;

/// The world at step 0.
///
/// # Panics
/// If the engine refuses any of it.
pub fn new(seed: u64) -> World {
    build(&mut Rng(seed)).expect("the fixture is valid")
}

fn build(rng: &mut Rng) -> Result<World> {
    let mut world = World::with_settings(Settings::default().sleep_time(0.1).sleep_speed(0.2))?;
    let walls = [
        Shape::segment([-15.0, 0.0], [-15.0, 30.0]).restitution(0.5),
        Shape::rectangle(1.0, 30.0).offset([15.5, 15.0]),
        Shape::rectangle(60.0, 1.0).offset([0.0, -3.0]),
        Shape::rectangle(4.0, 0.2).offset([-9.0, 1.5]).one_way([0.0, 1.0]).events(true),
        Shape::rectangle(3.0, 0.2).offset([3.0, 0.1]).surface_speed(1.0),
        Shape::rectangle(4.0, 0.2).offset([-3.0, 1.5]).hooks(true),
        Shape::rectangle(3.0, 2.0).offset([12.0, 1.0]).fluid(Fluid::new(2.0)),
        Shape::circle(1.5).offset([-6.0, 1.0]).sensor(true),
    ];
    world.insert(Body::fixed().key(WALLS).shapes(walls))?;
    for tile in 0..TILES {
        let shape = Shape::rectangle(1.0, 1.0).events(tile % 2 == 0);
        world.insert(Body::fixed().key(WALLS + 1 + tile).at([tile as f32 - 14.5, -0.5]).shape(shape))?;
    }
    world.insert(Body::kinematic().at([8.0, 1.0]).spin(0.5).shape(Shape::rectangle(1.5, 0.2)))?;
    for level in 0..3 {
        let at = [-13.5, 0.4 + 0.8 * level as f32];
        world.insert(Body::dynamic().at(at).asleep(true).shape(Shape::rectangle(0.8, 0.8).events(true)))?;
    }
    for kind in 0..JOINT_KINDS {
        let x = 2.8 * kind as f32 - 11.0;
        let mut insert_side = |side: usize| {
            let body = Body::dynamic().key((2 * kind + side) as u64).at([x + 1.1 * side as f32, 2.5]);
            world.insert(body.angular_damping(2.0).shape(shape_of_kind(2 * kind + side, rng)))
        };
        let (a, b) = (insert_side(0)?, insert_side(1)?);
        world.insert_joint(joint_of_kind(kind, &world, [a, b], rng)?)?;
    }
    Ok(world)
}

pub(crate) fn shape_of_kind(kind: usize, rng: &mut Rng) -> Shape {
    let size = rng.between(0.25, 0.45);
    let shape = match kind % SHAPE_KINDS {
        0 => Shape::circle(size).rolling_resistance(0.2),
        1 => Shape::rectangle(2.0 * size, 0.6),
        2 => Shape::capsule([-size, 0.0], [size, 0.0], 0.2),
        3 => Shape::rounded_rectangle(size, size, 0.1),
        4 => Shape::polygon([[-size, -0.2], [size, -0.2], [0.1, size]]),
        5 => Shape::rounded_polygon([[-size, 0.0], [0.0, -size], [size, 0.0], [0.2, size], [-0.2, size]], 0.05),
        _ => Shape::polygon((-5..=5).map(|step| step as f32 / 5.0).map(|x| [size * x, size * (x * x - 0.5)])),
    };
    let restitution = if rng.one_in(6) { 0.6 } else { 0.0 };
    shape.restitution(restitution).events(rng.one_in(2)).hooks(rng.one_in(8)).user_data(rng.bits() % 100)
}

/// A shape of any kind.
pub fn random_shape(rng: &mut Rng) -> Shape {
    shape_of_kind(rng.below(SHAPE_KINDS), rng).offset(rng.vector(0.2)).sensor(rng.one_in(12))
}

fn random_position(rng: &mut Rng) -> Vec2 {
    Vec2::new(rng.between(-14.0, 14.0), rng.between(0.3, 2.5))
}

/// A body of any kind, with no key.
pub fn random_body(rng: &mut Rng) -> Body {
    let body = match rng.below(10) {
        0 => Body::fixed(),
        1 => Body::kinematic().velocity(rng.vector(0.3)),
        2 | 3 => Body::dynamic().asleep(true),
        4 => Body::dynamic().bullet(rng.one_in(2)).velocity(rng.vector(80.0)),
        _ => Body::dynamic().spin(rng.between(-3.0, 3.0)),
    };
    let body = body.at(random_position(rng)).angle(rng.between(-3.0, 3.0).into()).user_data(rng.bits() % 100);
    body.shapes((0..=rng.below(2)).map(|_| random_shape(rng)).collect::<Vec<_>>())
}

pub(crate) fn joint_of_kind(kind: usize, world: &World, [a, b]: [BodyId; 2], rng: &mut Rng) -> Result<Joint> {
    let (pose_a, pose_b) = (world.body(a)?.pose(), world.body(b)?.pose());
    let anchor = pose_a.to_local(pose_b.position);
    let spring = Spring::new(3.0, 0.7);
    let up = Vec2::new(0.0, 3.0);
    let joint = match kind {
        0 => Joint::revolute(a, b).anchors(anchor, Vec2::ZERO).limits(-4.0, 4.0).motor(Motor::new(0.0, 1.0)),
        1 => Joint::prismatic(a, b, [1.0, 0.0]).anchors(anchor, Vec2::ZERO).limits(-0.3, 0.3),
        2 => Joint::wheel(a, b, [0.0, 1.0]).anchors(anchor, Vec2::ZERO).spring(spring).motor(Motor::new(1.0, 0.5)),
        3 => Joint::distance(a, b).spring(spring),
        4 => Joint::rope(a, b, anchor.length() + 0.2),
        5 => Joint::weld(a, b).anchors(anchor, Vec2::ZERO).break_force(40.0),
        6 => Joint::drive(a, b, 5.0, 2.0).anchors(anchor, Vec2::ZERO).spring(spring),
        7 => Joint::gear(a, b, 2.0),
        _ => Joint::pulley(a, b, pose_a.position + up, pose_b.position + up, 1.5),
    };
    Ok(joint.collide(rng.one_in(2)))
}

/// A joint of any kind between two bodies, with no key.
///
/// # Errors
/// If a body is not in the world.
pub fn random_joint(world: &World, bodies: [BodyId; 2], rng: &mut Rng) -> Result<Joint> {
    joint_of_kind(rng.below(JOINT_KINDS), world, bodies, rng)
}

/// Picks any body but the walls. Tiles are candidates only one time in four.
pub fn pick_body(world: &World, rng: &mut Rng) -> Option<BodyId> {
    let excluded = WALLS..=if rng.one_in(4) { WALLS } else { WALLS + TILES };
    let bodies: Vec<_> = world.bodies().filter(|body| !excluded.contains(&body.key())).map(|body| body.id()).collect();
    bodies.get(rng.below(bodies.len())).copied()
}

/// Makes one edit of any kind to a body, or to its shapes or joints.
///
/// # Errors
/// If the engine refuses the edit. Some are invalid on purpose, as a game's can be.
pub fn random_edit(world: &mut World, id: BodyId, rng: &mut Rng) -> Result<()> {
    let shapes: Vec<_> = world.body(id)?.shapes().collect();
    let shape = shapes.get(rng.below(shapes.len())).copied();
    let joint = world.body(id)?.joints().next();
    let current = world.body(id)?.definition();
    let other = pick_body(world, rng).unwrap_or(id);
    let mut body = world.body_mut(id)?;
    match (rng.below(33), shape, joint) {
        (0, ..) => body.set_pose(Pose::new(random_position(rng), current.angle + 1.0)),
        (1, ..) => body.set_velocity(rng.vector(4.0)),
        (2, ..) => body.set_velocity(Vec2::ZERO).and(body.set_spin(0.0)),
        (3, ..) => body.apply_force_at(rng.vector(30.0), current.position + rng.vector(0.2)),
        (4, ..) => body.apply_impulse_at(rng.vector(1.0), current.position + rng.vector(0.2)),
        (5, ..) => body
            .set_kind(BodyKind::Kinematic)
            .and(body.set_target(Pose::new(current.position + rng.vector(0.1), current.angle))),
        (6, ..) => body.set_kind([BodyKind::Static, BodyKind::Dynamic, BodyKind::Dynamic][rng.below(3)]),
        (7, ..) => body.set_enabled(!current.enabled),
        (8, ..) => body.set_enabled(false).and(body.set_enabled(true)),
        (9, ..) => body.set_frozen(!current.frozen),
        (10, ..) => body.set_lock_rotation(!current.lock_rotation).and(body.set_bullet(!current.bullet)),
        (11, ..) => body.set_mass(Some(rng.between(0.2, 2.0))).and(body.set_center_of_mass(Some(rng.vector(0.1)))),
        (12, ..) => body.set_user_data(rng.bits()),
        (13, ..) => body.wake(),
        (14, ..) => body.drop_through(),
        (15 | 16, ..) => world.remove(id),
        (17, ..) => world.insert_shape(id, random_shape(rng)).map(drop),
        (18, Some(shape), _) => world.remove_shape(shape),
        (19, Some(shape), _) => world.shape_mut(shape)?.replace(random_shape(rng)),
        (20, Some(shape), _) => world.shape_mut(shape)?.set_filter(Filter::default().group(rng.below(3) as i32 - 1)),
        (21, Some(shape), _) => world.shape_mut(shape)?.set_enabled(rng.one_in(2)),
        (22, ..) => world.insert_joint(random_joint(world, [id, other], rng)?.break_force(200.0)).map(drop),
        (23, _, Some(joint)) => world.remove_joint(joint),
        (24, _, Some(joint)) => world.joint_mut(joint)?.set_motor(rng.one_in(2).then(|| Motor::new(1.0, 2.0))),
        (25, _, Some(joint)) => {
            let old = world.joint(joint)?.definition();
            world.joint_mut(joint)?.replace(old.clone().collide(!old.collide))
        }
        (26, ..) if rng.one_in(4) => {
            let mixing = [Mixing::Average, Mixing::GeometricMean][rng.below(2)];
            world.set_settings(world.settings().friction_mixing(mixing).gravity([0.0, rng.between(-12.0, -8.0)]))
        }
        (27, ..) => world.remove(id).and_then(|()| world.insert(current)).map(drop),
        (28, ..) => world.grab(id, current.position).and_then(|()| world.drag(id, current.position + rng.vector(1.0))),
        (29 | 30, ..) => {
            let grabbed: Vec<BodyId> = world.grabs().map(|grab| grab.0).collect();
            for id in grabbed {
                assert!(world.release(id));
            }
            Ok(())
        }
        _ => world.insert(random_body(rng)).map(drop),
    }
}

/// Makes the edits that are due before the next step. The first 35 steps of every 60 have none, so that
/// bodies can fall asleep.
pub fn apply_due_edits(world: &mut World, seed: u64) {
    let rng = &mut Rng(seed << 32 | world.step_count());
    let mut target = None;
    let edit_count = if world.step_count() % 60 < 35 { 0 } else { rng.below(5) };
    for _ in 0..edit_count {
        // Half the time the last body is edited again: several edits to one body between two steps are the hard case.
        target = target.filter(|_| rng.one_in(2)).or_else(|| pick_body(world, rng));
        let _refused = target.map(|id| random_edit(world, id, rng));
    }
}

/// Hooks that refuse some pairs and change others.
pub struct FixtureHooks;

impl Hooks for FixtureHooks {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        !(a.key ^ b.key).is_multiple_of(3)
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        if contact.a.key.is_multiple_of(2) {
            (contact.friction, contact.surface_speed) = (0.1, 0.5);
        }
    }
}

/// Takes a step with [`FixtureHooks`]. Of every 16 steps, one is short and one is long.
///
/// # Panics
/// If the engine refuses the step's length.
pub fn step(world: &mut World) {
    let milliseconds = match world.step_count() % 16 {
        5 => 4,
        11 => 40,
        _ => return world.step_with(&mut FixtureHooks),
    };
    world.step_by_with(Duration::from_millis(milliseconds), &mut FixtureHooks).expect("the length is in range");
}

/// Makes the edits that are due, and takes a step.
pub fn advance(world: &mut World, seed: u64) {
    apply_due_edits(world, seed);
    step(world);
}
