//! The numbers that are read and written in every frame, by name: for one thing, for many, or in each world of a batch.

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use sweep2d::{BodyId, BodyRef, JointId, JointRef, Pose, Position};

use crate::arguments::{Object, argument};
use crate::errors::{Result, value_error};
use crate::world::World;

/// How to read a quantity: how many numbers it has, and a function that gives them for one thing.
#[derive(Clone, Copy)]
pub enum Reader {
    Body(usize, fn(BodyRef, &mut [f64])),
    Joint(usize, fn(JointRef, &mut [f64])),
}

impl Reader {
    pub fn named(name: &str) -> Result<Self> {
        macro_rules! read {
            ($of:ident, |$thing:ident| $($number:expr),*) => {
                Self::$of([$(stringify!($number)),*].len(), |$thing, out| out.copy_from_slice(&[$(f64::from($number)),*]))
            };
        }
        Ok(match name {
            "position" => Self::Body(2, |body, out| out.copy_from_slice(&<[f64; 2]>::from(body.position()))),
            "angle" => read!(Body, |body| body.angle()),
            "pose" => Self::Body(3, |body, out| write_pose(body.pose(), out)),
            "velocity" => read!(Body, |body| body.velocity().x, body.velocity().y),
            "spin" => read!(Body, |body| body.spin()),
            "motion" => Self::Body(6, |body, out| {
                let (velocity, spin) = (body.velocity(), body.spin());
                write_pose(body.pose(), &mut out[..3]);
                out[3..].copy_from_slice(&[velocity.x, velocity.y, spin].map(f64::from));
            }),
            "touching" => read!(Body, |body| body.is_touching()),
            "asleep" => read!(Body, |body| body.is_asleep()),
            "mass" => read!(Body, |body| body.mass()),
            "inertia" => read!(Body, |body| body.inertia()),
            "world_center" => read!(Body, |body| body.center_of_mass().x, body.center_of_mass().y),
            "effective_gravity" => read!(Body, |body| body.effective_gravity().x, body.effective_gravity().y),
            "joint_angle" => read!(Joint, |joint| joint.angle()),
            "joint_spin" => read!(Joint, |joint| joint.spin()),
            "joint_travel" => read!(Joint, |joint| joint.travel()),
            "joint_force" => read!(Joint, |joint| joint.force().x, joint.force().y),
            "joint_torque" => read!(Joint, |joint| joint.torque()),
            "joint_anchors" => {
                Self::Joint(4, |joint, out| out.copy_from_slice(joint.anchors().map(<[f64; 2]>::from).as_flattened()))
            }
            _ => return Err(value_error(format!("there is no quantity {name:?}"))),
        })
    }

    pub fn width(self) -> usize {
        let (Self::Body(width, _) | Self::Joint(width, _)) = self;
        width
    }

    /// The handles of all that has this quantity, in key order.
    pub fn all(self, world: &sweep2d::World) -> Vec<u64> {
        match self {
            Self::Body(..) => world.bodies().map(|body| body.id().to_bits()).collect(),
            Self::Joint(..) => world.joints().map(|joint| joint.id().to_bits()).collect(),
        }
    }

    /// Reads all that has this quantity, in key order.
    fn read_all(self, world: &sweep2d::World) -> Vec<f64> {
        fn each<T>(all: impl ExactSizeIterator<Item = T>, width: usize, read: fn(T, &mut [f64])) -> Vec<f64> {
            let mut out = vec![0.0; all.len() * width];
            all.zip(out.chunks_exact_mut(width)).for_each(|(thing, row)| read(thing, row));
            out
        }
        match self {
            Self::Body(width, read) => each(world.bodies(), width, read),
            Self::Joint(width, read) => each(world.joints(), width, read),
        }
    }

    /// The handles must have passed [`check_handles`].
    pub fn read(self, world: &sweep2d::World, handles: &[u64], out: &mut [f64]) -> sweep2d::Result<()> {
        let rows = out.chunks_exact_mut(self.width());
        match self {
            Self::Body(_, read) => {
                bodies(handles).zip(rows).try_for_each(|(id, out)| world.body(id).map(|body| read(body, out)))
            }
            Self::Joint(_, read) => {
                joints(handles).zip(rows).try_for_each(|(id, out)| world.joint(id).map(|joint| read(joint, out)))
            }
        }
    }
}

fn write_pose(Pose { position, angle }: Pose, out: &mut [f64]) {
    out.copy_from_slice(&[position.x, position.y, angle]);
}

pub fn check_handles(handles: &[u64]) -> Result<()> {
    if bodies(handles).count() == handles.len() { Ok(()) } else { Err(value_error("a number is not a handle")) }
}

pub fn bodies(handles: &[u64]) -> impl Iterator<Item = BodyId> {
    handles.iter().filter_map(|&bits| BodyId::from_bits(bits))
}

pub fn joints(handles: &[u64]) -> impl Iterator<Item = JointId> {
    handles.iter().filter_map(|&bits| JointId::from_bits(bits))
}

/// Each run of `N` numbers as one value.
pub fn rows<const N: usize, T>(numbers: &[f64], value: impl Fn([f64; N]) -> T) -> Vec<T> {
    numbers.as_chunks().0.iter().copied().map(value).collect()
}

/// Writes the quantity of this name, with the bulk writes that a world and a batch's selection both have.
macro_rules! write_quantity {
    ($target:expr, $name:expr, $handles:expr, $numbers:expr) => {{
        use $crate::quantities::{bodies, joints, rows};
        let (bodies, joints) = (|| bodies($handles).collect::<Vec<_>>(), || joints($handles).collect::<Vec<_>>());
        let poses = || rows($numbers, |[x, y, angle]| sweep2d::Pose::new([x, y], angle));
        let vectors = || rows($numbers, |[x, y]| [x as f32, y as f32]);
        let singles = || rows($numbers, |[number]| number as f32);
        match $name {
            "pose" => $target.set_poses(&bodies(), &poses()),
            "target" => $target.set_targets(&bodies(), &poses()),
            "position" => $target.set_positions(&bodies(), $numbers.as_chunks::<2>().0),
            "angle" => $target.set_angles(&bodies(), $numbers),
            "velocity" => $target.set_velocities(&bodies(), &vectors()),
            "spin" => $target.set_spins(&bodies(), &singles()),
            "force" => $target.apply_forces(&bodies(), &vectors()),
            "torque" => $target.apply_torques(&bodies(), &singles()),
            "impulse" => $target.apply_impulses(&bodies(), &vectors()),
            "angular_impulse" => $target.apply_angular_impulses(&bodies(), &singles()),
            "motor_speed" => $target.set_motor_speeds(&joints(), &singles()),
            "motor" => $target
                .set_motors(&joints(), &rows($numbers, |[speed, max]| sweep2d::Motor::new(speed as f32, max as f32))),
            name => return Err($crate::errors::value_error(format!("there is no quantity {name:?}"))),
        }
        .map_err($crate::errors::Error::from)
    }};
}
pub(crate) use write_quantity;

#[pymethods]
impl World {
    /// With no handles, it reads all bodies or joints.
    fn read<'py>(&self, py: Python<'py>, name: &str, handles: Option<Vec<u64>>) -> Result<Bound<'py, PyArray1<f64>>> {
        let reader = Reader::named(name)?;
        check_handles(handles.as_deref().unwrap_or_default())?;
        self.with_world(py, |world| {
            let Some(handles) = handles else { return Ok(reader.read_all(world).into_pyarray(py)) };
            let mut out = vec![0.0; handles.len() * reader.width()];
            reader.read(world, &handles, &mut out)?;
            Ok(out.into_pyarray(py))
        })
    }

    fn read_one<'py>(&self, py: Python<'py>, name: &str, handle: u64) -> Result<Bound<'py, PyTuple>> {
        let reader = Reader::named(name)?;
        let mut out = vec![0.0; reader.width()];
        check_handles(&[handle])?;
        self.with_world(py, |world| Ok(reader.read(world, &[handle], &mut out)?))?;
        Ok(PyTuple::new(py, out)?)
    }

    fn write(&self, py: Python, name: &str, handles: Vec<u64>, numbers: PyReadonlyArray1<f64>) -> Result<()> {
        self.write_numbers(py, name, &handles, &numbers.to_vec()?)
    }

    fn write_number(&self, py: Python, name: &str, handle: u64, number: &Object) -> Result<()> {
        self.write_numbers(py, name, &[handle], &[argument(name, number)?])
    }

    fn write_vector(&self, py: Python, name: &str, handle: u64, vector: &Object) -> Result<()> {
        self.write_numbers(py, name, &[handle], &<[f64; 2]>::from(argument::<Position>(name, vector)?))
    }

    fn write_pose(&self, py: Python, name: &str, handle: u64, position: &Object, angle: &Object) -> Result<()> {
        let position: Position = argument("position", position)?;
        self.write_numbers(py, name, &[handle], &[position.x, position.y, argument("angle", angle)?])
    }

    fn keys<'py>(&self, py: Python<'py>) -> Result<Bound<'py, PyArray1<u64>>> {
        self.with_world(py, |world| Ok(world.bodies().map(|body| body.key()).collect::<Vec<_>>().into_pyarray(py)))
    }
}

impl World {
    fn write_numbers(&self, py: Python, name: &str, handles: &[u64], numbers: &[f64]) -> Result<()> {
        self.with_world(py, |world| write_quantity!(world, name, handles, numbers))
    }
}
