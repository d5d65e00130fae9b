//! Adding, finding, changing and removing bodies, shapes and joints.

use pyo3::prelude::*;
use sweep2d::{BodyId, JointId, Pose, Position, ShapeId, Vec2};

use crate::arguments::{Object, argument};
use crate::definitions;
use crate::errors::{Result, value_error};
use crate::hooks::{Tag, tag};
use crate::script::Named;
use crate::world::{Simulation, World};

pub type Pair<T> = (T, T);

/// The body's shape, the other shape, the normal, the two points, the distance and the impulse.
type Contact = (Tag, Tag, Pair<f32>, [Pair<f64>; 2], f32, f32);

fn body_id(body: &Object) -> Result<BodyId> {
    argument("body", body)
}

/// Bodies.
#[pymethods]
impl World {
    fn add_body(&self, py: Python, definition: &Object) -> Result<u64> {
        let body = definitions::body(definition)?;
        let engine_body = body.to_engine()?;
        self.with(py, |Simulation { world, script, .. }| {
            script.check_free(world, body.name.as_deref())?;
            let id = world.insert(engine_body)?;
            script.add(world, Named::Body(id), body.name);
            Ok(id.to_bits())
        })
    }

    fn remove_body(&self, py: Python, body: &Object) -> Result<()> {
        let id = body_id(body)?;
        self.with(py, |Simulation { world, script, .. }| {
            world.body(id)?.joints().for_each(|joint| script.forget(Named::Joint(joint)));
            script.forget(Named::Body(id));
            Ok(world.remove(id)?)
        })
    }

    fn bodies(&self, py: Python) -> Result<Vec<u64>> {
        self.with_world(py, |world| Ok(world.bodies().map(|body| body.id().to_bits()).collect()))
    }

    /// By name or by key.
    fn find_body(&self, py: Python, which: &Object) -> Result<Option<u64>> {
        let name = which.extract::<String>().ok();
        let key = if name.is_some() { 0 } else { argument("a name or a key", which)? };
        self.with(py, |Simulation { world, script, .. }| {
            let found = name.map_or(world.find_body(key).map(Named::Body), |name| script.owner(world, &name));
            Ok(if let Some(Named::Body(id)) = found { Some(id.to_bits()) } else { None })
        })
    }

    /// Its key, its name and its hash.
    fn body_identity(&self, py: Python, body: &Object) -> Result<(u64, Option<String>, u64)> {
        let id = body_id(body)?;
        self.with(py, |Simulation { world, script, .. }| {
            let body = world.body(id)?;
            Ok((body.key(), script.name(Named::Body(id)).map(String::from), body.hash()))
        })
    }

    fn body_definition(&self, py: Python, body: &Object, with_shapes: bool) -> Result<String> {
        let id = body_id(body)?;
        self.with(py, |Simulation { world, script, .. }| {
            let mut definition = world.body(id)?.definition();
            definition.shapes.retain(|_| with_shapes);
            let mut body = sweep2d_scenes::Body::from_engine(&definition)?;
            body.name = script.name(Named::Body(id)).map(String::from);
            Ok(body.to_json())
        })
    }

    /// Takes the one key from a definition.
    fn change_body(&self, py: Python, body: &Object, key: &str, definition: &Object) -> Result<()> {
        let (id, new) = (body_id(body)?, definitions::body(definition)?.to_engine()?);
        self.with_world(py, |world| {
            let mut body = world.body_mut(id)?;
            Ok(match key {
                "kind" => body.set_kind(new.kind),
                "user_data" => body.set_user_data(new.user_data),
                "linear_damping" => body.set_linear_damping(new.linear_damping),
                "angular_damping" => body.set_angular_damping(new.angular_damping),
                "gravity" => body.set_gravity(new.gravity),
                "gravity_scale" => body.set_gravity_scale(new.gravity_scale),
                "lock_rotation" => body.set_lock_rotation(new.lock_rotation),
                "lock_x" => body.set_lock_x(new.lock_x),
                "lock_y" => body.set_lock_y(new.lock_y),
                "bullet" => body.set_bullet(new.bullet),
                "can_sleep" => body.set_can_sleep(new.can_sleep),
                "enabled" => body.set_enabled(new.enabled),
                "frozen" => body.set_frozen(new.frozen),
                "mass" => body.set_mass(new.mass),
                "inertia" => body.set_inertia(new.inertia),
                "center_of_mass" => body.set_center_of_mass(new.center_of_mass),
                "solver" => body.set_solver(new.solver),
                _ => return Err(value_error(format!("{key} cannot be changed"))),
            }?)
        })
    }

    fn apply_at(&self, py: Python, body: &Object, is_impulse: bool, vector: &Object, point: &Object) -> Result<()> {
        let vector: Vec2 = argument(if is_impulse { "impulse" } else { "force" }, vector)?;
        let (id, point): (_, Position) = (body_id(body)?, argument("point", point)?);
        self.with_world(py, |world| {
            let mut body = world.body_mut(id)?;
            Ok(if is_impulse { body.apply_impulse_at(vector, point) } else { body.apply_force_at(vector, point) }?)
        })
    }

    fn wake(&self, py: Python, body: &Object) -> Result<()> {
        let id = body_id(body)?;
        self.with_world(py, |world| Ok(world.body_mut(id)?.wake()?))
    }

    fn drop_through(&self, py: Python, body: &Object) -> Result<()> {
        let id = body_id(body)?;
        self.with_world(py, |world| Ok(world.body_mut(id)?.drop_through()?))
    }

    fn velocity_at(&self, py: Python, body: &Object, point: &Object) -> Result<Pair<f32>> {
        let (id, point): (_, Position) = (body_id(body)?, argument("point", point)?);
        self.with_world(py, |world| Ok(world.body(id)?.velocity_at(point).into()))
    }

    fn to_world(&self, py: Python, body: &Object, point: &Object) -> Result<Pair<f64>> {
        let point: Vec2 = argument("point", point)?;
        Ok(self.pose(py, body)?.to_world(point).into())
    }

    fn to_local(&self, py: Python, body: &Object, point: &Object) -> Result<Pair<f32>> {
        let point: Position = argument("point", point)?;
        Ok(self.pose(py, body)?.to_local(point).into())
    }

    fn contacts(&self, py: Python, body: &Object) -> Result<Vec<Contact>> {
        let id = body_id(body)?;
        let contacts = self.with_world(py, |world| Ok(world.body(id)?.contacts()))?;
        Ok(contacts
            .map(|it| {
                (tag(it.shape), tag(it.other), it.normal.into(), it.points.map(Into::into), it.distance, it.impulse)
            })
            .collect())
    }
}

impl World {
    fn pose(&self, py: Python, body: &Object) -> Result<Pose> {
        let id = body_id(body)?;
        self.with_world(py, |world| Ok(world.body(id)?.pose()))
    }
}

/// Shapes.
#[pymethods]
impl World {
    fn add_shape(&self, py: Python, body: &Object, definition: &Object) -> Result<Vec<u64>> {
        let (id, pieces) = (body_id(body)?, definitions::checked_shapes(definition)?);
        self.with_world(py, |world| {
            pieces.into_iter().map(|piece| Ok(world.insert_shape(id, piece)?.to_bits())).collect()
        })
    }

    fn remove_shape(&self, py: Python, shape: &Object) -> Result<()> {
        let id = argument("shape", shape)?;
        self.with_world(py, |world| Ok(world.remove_shape(id)?))
    }

    fn shapes_of(&self, py: Python, body: &Object) -> Result<Vec<u64>> {
        let id = body_id(body)?;
        self.with_world(py, |world| Ok(world.body(id)?.shapes().map(ShapeId::to_bits).collect()))
    }

    fn find_shape(&self, py: Python, key: &Object, number: &Object) -> Result<Option<u64>> {
        let (key, number) = (argument("key", key)?, argument("number", number)?);
        self.with_world(py, |world| Ok(world.find_shape(key, number).map(ShapeId::to_bits)))
    }

    fn shape_tag(&self, py: Python, shape: &Object) -> Result<Tag> {
        let id = argument("shape", shape)?;
        self.with_world(py, |world| Ok(tag(world.shape(id)?.tag())))
    }

    fn shape_definition(&self, py: Python, shape: &Object) -> Result<String> {
        let id = argument("shape", shape)?;
        self.with_world(py, |world| Ok(sweep2d_scenes::Shape::from_engine(&world.shape(id)?.definition())?.to_json()))
    }

    fn replace_shape(&self, py: Python, shape: &Object, definition: &Object) -> Result<()> {
        let id = argument("shape", shape)?;
        let [new] =
            definitions::shapes(definition)?.try_into().map_err(|_| value_error("a shape cannot become several"))?;
        self.with_world(py, |world| Ok(world.shape_mut(id)?.replace(new)?))
    }

    fn scale_shape(&self, py: Python, shape: &Object, factor: &Object) -> Result<()> {
        let (id, factor) = (argument("shape", shape)?, argument("factor", factor)?);
        self.with_world(py, |world| Ok(world.shape_mut(id)?.scale(factor)?))
    }

    fn mirror_shape(&self, py: Python, shape: &Object) -> Result<()> {
        let id = argument("shape", shape)?;
        self.with_world(py, |world| Ok(world.shape_mut(id)?.mirror()?))
    }
}

/// Joints.
#[pymethods]
impl World {
    fn add_joint(&self, py: Python, a: &Object, b: &Object, definition: &Object) -> Result<u64> {
        let (bodies, joint) = ([body_id(a)?, body_id(b)?], definitions::joint(definition)?);
        self.with(py, |Simulation { world, script, .. }| {
            script.check_free(world, joint.name.as_deref())?;
            let id = world.insert_joint(joint.to_engine(bodies))?;
            script.add(world, Named::Joint(id), joint.name);
            Ok(id.to_bits())
        })
    }

    fn remove_joint(&self, py: Python, joint: &Object) -> Result<()> {
        let id = argument("joint", joint)?;
        self.with(py, |Simulation { world, script, .. }| {
            script.forget(Named::Joint(id));
            Ok(world.remove_joint(id)?)
        })
    }

    /// Those of a body, or with `None` all.
    fn joints(&self, py: Python, body: &Object) -> Result<Vec<u64>> {
        let body: Option<BodyId> = argument("body", body)?;
        self.with_world(py, |world| {
            Ok(match body {
                Some(body) => world.body(body)?.joints().map(JointId::to_bits).collect(),
                None => world.joints().map(|joint| joint.id().to_bits()).collect(),
            })
        })
    }

    /// By name or by key.
    fn find_joint(&self, py: Python, which: &Object) -> Result<Option<u64>> {
        let name = which.extract::<String>().ok();
        let key = if name.is_some() { 0 } else { argument("a name or a key", which)? };
        self.with(py, |Simulation { world, script, .. }| {
            let found = name.map_or(world.find_joint(key).map(Named::Joint), |name| script.owner(world, &name));
            Ok(if let Some(Named::Joint(id)) = found { Some(id.to_bits()) } else { None })
        })
    }

    /// Its key, its name and its bodies.
    fn joint_identity(&self, py: Python, joint: &Object) -> Result<(u64, Option<String>, [u64; 2])> {
        let id = argument("joint", joint)?;
        self.with(py, |Simulation { world, script, .. }| {
            let joint = world.joint(id)?;
            Ok((joint.key(), script.name(Named::Joint(id)).map(String::from), joint.bodies().map(BodyId::to_bits)))
        })
    }

    fn joint_definition(&self, py: Python, joint: &Object) -> Result<String> {
        let id = argument("joint", joint)?;
        self.with(py, |Simulation { world, script, .. }| {
            let mut joint = sweep2d_scenes::Joint::from_engine(&world.joint(id)?.definition(), Default::default())?;
            joint.name = script.name(Named::Joint(id)).map(String::from);
            Ok(joint.to_json())
        })
    }

    fn replace_joint(&self, py: Python, joint: &Object, definition: &Object) -> Result<()> {
        let (id, new) = (argument("joint", joint)?, definitions::joint(definition)?);
        self.with(py, |Simulation { world, script, .. }| {
            let mut joint = world.joint_mut(id)?;
            if new.name.as_deref() != script.name(Named::Joint(id)) {
                return Err(value_error("name cannot be changed"));
            }
            Ok(joint.replace(new.to_engine(joint.get().bodies()))?)
        })
    }

    fn set_joint_length(&self, py: Python, joint: &Object, length: &Object) -> Result<()> {
        let (id, length) = (argument("joint", joint)?, argument("length", length)?);
        self.with_world(py, |world| Ok(world.joint_mut(id)?.set_length(length)?))
    }
}
