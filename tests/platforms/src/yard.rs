//! A small, busy world with every kind of shape, joint and edit.
//!
//! What happens in it depends only on a seed, the step count and keys, so a copy can be driven on from any step.

use std::time::Duration;

use sweep2d::{
    Body, BodyId, BodyKind, ContactEdit, Filter, Fluid, Hooks, Joint, Mixing, Motor, Pose, Result, Settings, Shape,
    ShapeTag, Spring, Vec2, World,
};

use crate::Dice;

/// The key of the body that holds the walls, which no edit removes. The floor's tiles have the keys after it.
pub const WALLS: u64 = 1000;

/// How many tiles the floor has.
pub const TILES: u64 = 30;

const SHAPE_KINDS: usize = 7;
const JOINT_KINDS: usize = 9;

/// The world at step 0.
///
/// # Panics
/// If the engine refuses any of it.
pub fn new(seed: u64) -> World {
    build(&mut Dice(seed)).expect("the yard is valid")
}

fn build(dice: &mut Dice) -> Result<World> {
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
        let mut end = |side: usize| {
            let place = Body::dynamic().key((2 * kind + side) as u64).at([x + 1.1 * side as f32, 2.5]);
            world.insert(place.angular_damping(2.0).shape(shape_of(2 * kind + side, dice)))
        };
        let (a, b) = (end(0)?, end(1)?);
        world.insert_joint(joint_of(kind, &world, [a, b], dice)?)?;
    }
    Ok(world)
}

fn shape_of(kind: usize, dice: &mut Dice) -> Shape {
    let size = dice.between(0.25, 0.45);
    let shape = match kind % SHAPE_KINDS {
        0 => Shape::circle(size).rolling_resistance(0.2),
        1 => Shape::rectangle(2.0 * size, 0.6),
        2 => Shape::capsule([-size, 0.0], [size, 0.0], 0.2),
        3 => Shape::rounded_rectangle(size, size, 0.1),
        4 => Shape::polygon([[-size, -0.2], [size, -0.2], [0.1, size]]),
        5 => Shape::rounded_polygon([[-size, 0.0], [0.0, -size], [size, 0.0], [0.2, size], [-0.2, size]], 0.05),
        _ => Shape::polygon((-5..=5).map(|step| step as f32 / 5.0).map(|x| [size * x, size * (x * x - 0.5)])),
    };
    let bounce = if dice.one_in(6) { 0.6 } else { 0.0 };
    shape.restitution(bounce).events(dice.one_in(2)).hooks(dice.one_in(8)).user_data(dice.bits() % 100)
}

/// Any shape.
pub fn shape(dice: &mut Dice) -> Shape {
    shape_of(dice.below(SHAPE_KINDS), dice).offset(dice.vector(0.2)).sensor(dice.one_in(12))
}

fn place(dice: &mut Dice) -> Vec2 {
    Vec2::new(dice.between(-14.0, 14.0), dice.between(0.3, 2.5))
}

/// Any body, with no key.
pub fn body(dice: &mut Dice) -> Body {
    let body = match dice.below(10) {
        0 => Body::fixed(),
        1 => Body::kinematic().velocity(dice.vector(0.3)),
        2 | 3 => Body::dynamic().asleep(true),
        4 => Body::dynamic().bullet(dice.one_in(2)).velocity(dice.vector(80.0)),
        _ => Body::dynamic().spin(dice.between(-3.0, 3.0)),
    };
    let body = body.at(place(dice)).angle(dice.between(-3.0, 3.0).into()).user_data(dice.bits() % 100);
    body.shapes((0..=dice.below(2)).map(|_| shape(dice)).collect::<Vec<_>>())
}

fn joint_of(kind: usize, world: &World, [a, b]: [BodyId; 2], dice: &mut Dice) -> Result<Joint> {
    let (from, to) = (world.body(a)?.pose(), world.body(b)?.pose());
    let (anchor, spring, up) = (from.to_local(to.position), Spring::new(3.0, 0.7), Vec2::new(0.0, 3.0));
    let joint = match kind {
        0 => Joint::revolute(a, b).anchors(anchor, Vec2::ZERO).limits(-4.0, 4.0).motor(Motor::new(0.0, 1.0)),
        1 => Joint::prismatic(a, b, [1.0, 0.0]).anchors(anchor, Vec2::ZERO).limits(-0.3, 0.3),
        2 => Joint::wheel(a, b, [0.0, 1.0]).anchors(anchor, Vec2::ZERO).spring(spring).motor(Motor::new(1.0, 0.5)),
        3 => Joint::distance(a, b).spring(spring),
        4 => Joint::rope(a, b, anchor.length() + 0.2),
        5 => Joint::weld(a, b).anchors(anchor, Vec2::ZERO).break_force(40.0),
        6 => Joint::drive(a, b, 5.0, 2.0).anchors(anchor, Vec2::ZERO).spring(spring),
        7 => Joint::gear(a, b, 2.0),
        _ => Joint::pulley(a, b, from.position + up, to.position + up, 1.5),
    };
    Ok(joint.collide(dice.one_in(2)))
}

/// Any joint between two bodies, with no key.
///
/// # Errors
/// If a body is not in the world.
pub fn joint(world: &World, bodies: [BodyId; 2], dice: &mut Dice) -> Result<Joint> {
    joint_of(dice.below(JOINT_KINDS), world, bodies, dice)
}

/// Any body but the walls, and seldom a tile.
pub fn pick(world: &World, dice: &mut Dice) -> Option<BodyId> {
    let spared = WALLS..=if dice.one_in(4) { WALLS } else { WALLS + TILES };
    let bodies: Vec<_> = world.bodies().filter(|body| !spared.contains(&body.key())).map(|body| body.id()).collect();
    bodies.get(dice.below(bodies.len())).copied()
}

/// Makes one edit of any kind to a body, or to its shapes or joints.
///
/// # Errors
/// Some are refused, as a game's would be.
pub fn edit(world: &mut World, id: BodyId, dice: &mut Dice) -> Result<()> {
    let (shapes, joints): (Vec<_>, Vec<_>) = (world.body(id)?.shapes().collect(), world.body(id)?.joints().collect());
    let (part, link) = (shapes.get(dice.below(shapes.len())).copied(), joints.first().copied());
    let (now, other) = (world.body(id)?.definition(), pick(world, dice).unwrap_or(id));
    let mut own = world.body_mut(id)?;
    match (dice.below(33), part, link) {
        (0, ..) => own.set_pose(Pose::new(place(dice), now.angle + 1.0)),
        (1, ..) => own.set_velocity(dice.vector(4.0)),
        (2, ..) => own.set_velocity(Vec2::ZERO).and(own.set_spin(0.0)),
        (3, ..) => own.apply_force_at(dice.vector(30.0), now.position + dice.vector(0.2)),
        (4, ..) => own.apply_impulse_at(dice.vector(1.0), now.position + dice.vector(0.2)),
        (5, ..) => {
            own.set_kind(BodyKind::Kinematic).and(own.set_target(Pose::new(now.position + dice.vector(0.1), now.angle)))
        }
        (6, ..) => own.set_kind([BodyKind::Static, BodyKind::Dynamic, BodyKind::Dynamic][dice.below(3)]),
        (7, ..) => own.set_enabled(!now.enabled),
        (8, ..) => own.set_enabled(false).and(own.set_enabled(true)),
        (9, ..) => own.set_frozen(!now.frozen),
        (10, ..) => own.set_lock_rotation(!now.lock_rotation).and(own.set_bullet(!now.bullet)),
        (11, ..) => own.set_mass(Some(dice.between(0.2, 2.0))).and(own.set_center_of_mass(Some(dice.vector(0.1)))),
        (12, ..) => own.set_user_data(dice.bits()),
        (13, ..) => own.wake(),
        (14, ..) => own.drop_through(),
        (15 | 16, ..) => world.remove(id),
        (17, ..) => world.insert_shape(id, shape(dice)).map(drop),
        (18, Some(part), _) => world.remove_shape(part),
        (19, Some(part), _) => world.shape_mut(part)?.replace(shape(dice)),
        (20, Some(part), _) => world.shape_mut(part)?.set_filter(Filter::default().group(dice.below(3) as i32 - 1)),
        (21, Some(part), _) => world.shape_mut(part)?.set_enabled(dice.one_in(2)),
        (22, ..) => world.insert_joint(joint(world, [id, other], dice)?.break_force(200.0)).map(drop),
        (23, _, Some(link)) => world.remove_joint(link),
        (24, _, Some(link)) => world.joint_mut(link)?.set_motor(dice.one_in(2).then(|| Motor::new(1.0, 2.0))),
        (25, _, Some(link)) => {
            let old = world.joint(link)?.definition();
            world.joint_mut(link)?.replace(old.clone().collide(!old.collide))
        }
        (26, ..) if dice.one_in(4) => {
            let mixing = [Mixing::Average, Mixing::GeometricMean][dice.below(2)];
            world.set_settings(world.settings().friction_mixing(mixing).gravity([0.0, dice.between(-12.0, -8.0)]))
        }
        (27, ..) => world.remove(id).and_then(|()| world.insert(now)).map(drop),
        (28, ..) => world.grab(id, now.position).and_then(|()| world.drag(id, now.position + dice.vector(1.0))),
        (29 | 30, ..) => {
            let held: Vec<BodyId> = world.grabs().map(|grab| grab.0).collect();
            held.into_iter().for_each(|body| assert!(world.release(body)));
            Ok(())
        }
        _ => world.insert(body(dice)).map(drop),
    }
}

/// Makes the edits that are due before the next step. There are lulls, in which things fall asleep.
pub fn meddle(world: &mut World, seed: u64) {
    let dice = &mut Dice(seed << 32 | world.step_count());
    let mut target = None;
    for _ in 0..if world.step_count() % 60 < 35 { 0 } else { dice.below(5) } {
        // Several edits to one body in one pause are the hard case.
        target = target.filter(|_| dice.one_in(2)).or_else(|| pick(world, dice));
        let _refused = target.map(|id| edit(world, id, dice));
    }
}

/// Hooks that refuse some pairs and change others.
pub struct Referee;

impl Hooks for Referee {
    fn filter(&mut self, a: ShapeTag, b: ShapeTag) -> bool {
        !(a.key ^ b.key).is_multiple_of(3)
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        if contact.a.key.is_multiple_of(2) {
            (contact.friction, contact.surface_speed) = (0.1, 0.5);
        }
    }
}

/// Takes a step with the [`Referee`]. Now and then it is a short or a long one.
///
/// # Panics
/// If the engine refuses its length.
pub fn step(world: &mut World) {
    let milliseconds = match world.step_count() % 16 {
        5 => 4,
        11 => 40,
        _ => return world.step_with(&mut Referee),
    };
    world.step_by_with(Duration::from_millis(milliseconds), &mut Referee).expect("the length is in range");
}

/// Makes the edits that are due, and takes a step.
pub fn advance(world: &mut World, seed: u64) {
    meddle(world, seed);
    step(world);
}
