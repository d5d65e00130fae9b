//! Adding, finding, reading and editing joints.

use sweep2d::{JointId, JointMut, JointRef};

use crate::boundary::{
    List, Mirror, Output, Result, edit, get, inspect, optional, read_definition, sw2_status, value, write_definition,
};
use crate::definitions::{sw2_joint_def, sw2_motor, sw2_spring};
use crate::values::{sw2_joint, sw2_position, sw2_vec2};
use crate::world::sw2_world;

/// Where a joint is, and what it holds.
#[repr(C)]
pub struct sw2_joint_state {
    /// Its key, given or automatic.
    pub key: u64,
    /// Where its two anchors are in the world.
    pub anchors: [sw2_position; 2],
    /// The angle of b minus that of a, counted through full turns.
    pub angle: f64,
    /// The spin of b minus that of a.
    pub spin: f32,
    /// How far anchor b is from anchor a: along the axis if the joint has one.
    pub travel: f32,
    /// The force that it applied to b when it was last solved.
    pub force: sw2_vec2,
    /// The torque that it applied to b, apart from the torque of that force.
    pub torque: f32,
}

impl From<JointRef<'_>> for sw2_joint_state {
    fn from(joint: JointRef) -> Self {
        Self {
            key: joint.key(),
            anchors: joint.anchors().map(Into::into),
            angle: joint.angle(),
            spin: joint.spin(),
            travel: joint.travel(),
            force: joint.force().into(),
            torque: joint.torque(),
        }
    }
}

unsafe fn change(world: *mut sw2_world, joint: sw2_joint, change: impl FnOnce(&mut JointMut) -> Result) -> sw2_status {
    edit(world, |world| change(&mut world.joint_mut(joint.to_engine()?)?))
}

/// Adds a joint. `out` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_add_joint(
    world: *mut sw2_world,
    def: *const sw2_joint_def,
    out: *mut sw2_joint,
) -> sw2_status {
    edit(world, |world| {
        let out = Output::optional(out)?;
        let id = world.insert_joint(read_definition(def)?.to_engine()?)?;
        out.set(|| id.into());
        Ok(())
    })
}

/// Removes a joint, and wakes its bodies.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_remove_joint(world: *mut sw2_world, joint: sw2_joint) -> sw2_status {
    edit(world, |world| Ok(world.remove_joint(joint.to_engine()?)?))
}

/// The joint with this key, or a null handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_find_joint(world: *const sw2_world, key: u64) -> sw2_joint {
    value(world, |world| world.find_joint(key).into())
}

/// Lists all joints, in key order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_joints(
    world: *const sw2_world,
    out: *mut sw2_joint,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.joints().map(|joint| joint.id()));
        Ok(())
    })
}

/// Whether the joint is in the world: neither removed nor broken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_exists(world: *const sw2_world, joint: sw2_joint) -> bool {
    value(world, |world| JointId::from_bits(joint.id).is_some_and(|id| world.joint(id).is_ok()))
}

/// Its angle, travel and force.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_get_state(
    world: *const sw2_world,
    joint: sw2_joint,
    out: *mut sw2_joint_state,
) -> sw2_status {
    get(world, out, |world| Ok(sw2_joint_state::from(world.joint(joint.to_engine()?)?)))
}

/// Fills a definition that came from `sw2_joint_def_default`, with the angle or length that the joint keeps.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_get_def(
    world: *const sw2_world,
    joint: sw2_joint,
    def: *mut sw2_joint_def,
) -> sw2_status {
    inspect(world, |world| {
        let joint = world.joint(joint.to_engine()?)?.definition();
        write_definition(def, |def| def.set(&joint))
    })
}

/// Changes its whole definition, but for its bodies and its key. To change one field, get the definition first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_set_def(
    world: *mut sw2_world,
    joint: sw2_joint,
    def: *const sw2_joint_def,
) -> sw2_status {
    change(world, joint, |joint| Ok(joint.replace(read_definition(def)?.to_engine()?)?))
}

/// Gives it a motor, or with null takes its motor away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_set_motor(
    world: *mut sw2_world,
    joint: sw2_joint,
    motor: *const sw2_motor,
) -> sw2_status {
    change(world, joint, |joint| Ok(joint.set_motor(optional(motor, "motor")?)?))
}

/// Changes the speed of the motor that it has.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_set_motor_speed(world: *mut sw2_world, joint: sw2_joint, speed: f32) -> sw2_status {
    change(world, joint, |joint| Ok(joint.set_motor_speed(speed)?))
}

/// Gives it a spring, or with null takes its spring away.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_set_spring(
    world: *mut sw2_world,
    joint: sw2_joint,
    spring: *const sw2_spring,
) -> sw2_status {
    change(world, joint, |joint| Ok(joint.set_spring(optional(spring, "spring")?)?))
}

/// Changes the velocity and the spin that an `SW2_JOINT_MOTOR` drives at.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_set_drive(
    world: *mut sw2_world,
    joint: sw2_joint,
    velocity: sw2_vec2,
    spin: f32,
) -> sw2_status {
    change(world, joint, |joint| Ok(joint.set_drive(velocity, spin)?))
}

/// Changes the length of a rod, a spring, a pulley or a rope. A rope stays a rope, which can go slack.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_joint_set_length(world: *mut sw2_world, joint: sw2_joint, length: f32) -> sw2_status {
    change(world, joint, |joint| Ok(joint.set_length(length)?))
}
