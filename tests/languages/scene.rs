//! A world with every shape and joint, put through every edit. The programs beside this one do the same in C, Python and
//! JavaScript, and each writes its snapshot. This one prints its hash, and fails unless the snapshots that it is given are
//! of its own world. `.ci/languages` runs all four.

use std::error::Error;

use sweep2d::{
    Body, BodyId, BodyKind, Character, ContactEdit, Cutter, Explosion, Hooks, Joint, JointId, JointKind, Motor, Pose,
    Position, Rope, Shape, ShapeTag, Snapshot, Solver, Spring, Vec2, World,
};
use sweep2d_scenes::{Run, Scene};

struct Slippery {
    ghost: BodyId,
}

impl Hooks for Slippery {
    fn filter(&mut self, _: ShapeTag, b: ShapeTag) -> bool {
        b.body != self.ghost
    }

    fn edit(&mut self, contact: &mut ContactEdit) {
        contact.friction = 0.05;
    }
}

/// Hangs a box from the ground by each kind of joint.
fn add_joints(world: &mut World, a: BodyId) -> sweep2d::Result<(Vec<BodyId>, Vec<JointId>)> {
    let (mut parts, mut joints) = (Vec::new(), Vec::new());
    for index in 0..9_u8 {
        let (x, motor) = (3.0 * f32::from(index), Motor::new(1.0, 20.0));
        let b = world.insert(Body::dynamic().at([x, 12.0]).shape(Shape::rectangle(1.0, 0.5)))?;
        let joint = match index {
            0 => Joint::revolute(a, b).limits(-1.0, 7.0).motor(motor).break_torque(1e6),
            1 => Joint::prismatic(a, b, [0.0, 1.0]).spring(Spring::new(3.0, 0.5)).angle(0.1),
            2 => Joint::wheel(a, b, [1.0, 1.0]).motor(motor).collide(true),
            3 => Joint::distance(a, b).length(2.0).spring(Spring::from_stiffness(30.0, 2.0).target(0.5)),
            4 => Joint::weld(a, b).break_force(5.0).user_data(4),
            5 => Joint::drive_at(a, b, [1.0, 0.0], 2.0, 30.0, 4.0),
            6 => Joint::gear(a, b, -2.0).key(9),
            7 => Joint::pulley(a, b, [0.0, 20.0], [5.0, 20.0], 2.0),
            _ => Joint::new(JointKind::Rack { axis: Vec2::Y, ratio: 0.5, origin: Some(Position::new(0.0, 9.0)) }, a, b),
        };
        parts.push(b);
        joints.push(world.insert_joint(joint.anchors([x, 12.5], [0.0, 0.5]))?);
    }
    Ok((parts, joints))
}

fn edit_bodies(world: &mut World, [ball, crate_, wedge, frame]: [BodyId; 4], parts: &[BodyId]) -> sweep2d::Result<()> {
    let mut body = world.body_mut(ball)?;
    body.set_position([-5.0, 1.0])?;
    body.set_angle(1.0)?;
    body.set_velocity([2.0, -3.0])?;
    body.set_spin(4.0)?;
    body.apply_force([1.0, 2.0])?;
    body.apply_force_at([3.0, 0.0], [-5.0, 1.5])?;
    body.apply_torque(2.0)?;
    let mut body = world.body_mut(crate_)?;
    body.apply_impulse([0.0, 1.0])?;
    body.apply_impulse_at([1.0, 0.0], [6.0, 3.5])?;
    body.apply_angular_impulse(0.5)?;
    body.drop_through()?;
    body.set_mass(None)?;
    body.set_inertia(Some(2.0))?;
    body.set_center_of_mass(Some(Vec2::new(0.1, 0.0)))?;
    body.set_gravity(Some(Vec2::new(0.0, -5.0)))?;
    body.set_solver(Some(Solver::Exact))?;
    let mut body = world.body_mut(wedge)?;
    body.set_linear_damping(0.2)?;
    body.set_angular_damping(0.3)?;
    body.set_gravity_scale(1.5)?;
    body.set_user_data(8)?;
    world.body_mut(parts[0])?.set_can_sleep(false)?;
    world.body_mut(parts[1])?.set_lock_x(true)?;
    world.body_mut(parts[2])?.set_lock_y(true)?;
    world.body_mut(parts[3])?.set_lock_rotation(true)?;
    world.body_mut(parts[5])?.set_bullet(true)?;
    world.body_mut(parts[6])?.set_frozen(true)?;
    world.body_mut(parts[7])?.set_enabled(false)?;
    world.body_mut(parts[8])?.set_kind(BodyKind::Kinematic)?;
    world.body_mut(parts[8])?.set_target(Pose::new([24.0, 13.0], 0.5))?;
    world.body_mut(parts[3])?.set_pose(Pose::new([9.0, 11.0], 0.25))?;
    world.set_velocities(&parts[..2], &[Vec2::X, Vec2::Y])?;
    world.apply_torques(&parts[..2], &[1.0, 2.0])?;
    world.body_mut(frame)?.wake()
}

fn play() -> Result<World, Box<dyn Error>> {
    let mut world = Run::new(&Scene::read(include_str!("start.json"))?)?.into_world();
    let [ground, ball, crate_, wedge, frame, hero] =
        [1, 2, 3, 4, 5, 6].map(|key| world.find_body(key).expect("the scene has this key"));
    let (parts, joints) = add_joints(&mut world, ground)?;
    let rope = world.insert_rope(Rope::new(ground, wedge).anchors([20.0, 9.0], Vec2::ZERO).links(6).mass(0.5))?;
    (0..20).for_each(|_| world.step());

    edit_bodies(&mut world, [ball, crate_, wedge, frame], &parts)?;
    let horn = world.insert_shape(crate_, Shape::circle(0.3).offset([0.7, 0.0]))?;
    world.shape_mut(horn)?.set_friction(0.9)?;
    world.shape_mut(horn)?.scale(1.5)?;
    world.shape_mut(horn)?.mirror()?;
    world.remove_shape(world.find_shape(1, 1).ok_or("the ground has no second shape")?)?;
    world.joint_mut(joints[0])?.set_motor_speed(-2.0)?;
    world.joint_mut(joints[1])?.set_limits(Some([-0.5, 0.5]))?;
    world.joint_mut(joints[1])?.set_spring(None)?;
    world.joint_mut(joints[3])?.set_length(1.5)?;
    world.joint_mut(joints[5])?.set_drive([0.0, 1.0], -1.0)?;
    world.remove_joint(joints[6])?;
    world.set_rope_length(&rope, 5.5)?;
    world.set_gravity([0.0, -10.0])?;
    (0..10).for_each(|_| world.step_with(&mut Slippery { ghost: crate_ }));

    world.set_settings(world.settings().substeps(5))?;
    world.grab(ball, world.body(ball)?.position())?;
    world.set_grab_force(ball, Some(50.0))?;
    world.drag(ball, [-4.0, 4.0])?;
    world.carve(frame, Cutter::new(Shape::circle(1.0), [-11.0, 4.0]))?;
    world.slice(frame, [-16.0, 2.0], [-10.0, 2.5])?;
    world.shatter(wedge, [20.0, 3.0], 4)?;
    world.explode(Explosion::new([-13.0, 1.0], 2.0, 3.0).falloff(1.0))?;
    world.remove(parts[2])?;
    let before = world.checkpoint();
    world.remove(crate_)?;
    (0..5).for_each(|_| world.step());
    world.restore(&before);
    for _ in 0..30 {
        world.move_character(hero, &Character::new(Vec2::Y).step_height(0.4).events(true), [0.05, -0.1])?;
        world.step();
    }
    world.release(ball);
    (0..30).for_each(|_| world.step());
    Ok(world)
}

fn main() -> Result<(), Box<dyn Error>> {
    let world = play()?;
    for path in std::env::args().skip(1) {
        // Python puts the bodies' names in a note.
        let bytes = std::fs::read(&path)?;
        let theirs = Snapshot::from_bytes(&bytes)?;
        if bytes != world.snapshot().with_note(theirs.note()).to_bytes() {
            return Err(format!("{path} differs: {:?}", world.difference(theirs.world())).into());
        }
    }
    println!("{:016x}", world.hash());
    Ok(())
}
