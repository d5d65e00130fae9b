//! Every change that a user can make to a world, as data. Each is checked in full before anything is changed.

use std::num::NonZeroU32;

use triomphe::Arc;

use super::mass::compute_mass;
use super::state::State;
use crate::definition::limits::MAX_BODIES;
use crate::definition::{Body, BodyId, BodyKind, Error, Handle, Joint, JointId, Result, Settings, Shape, ShapeId};
use crate::geometry::Convex;
use crate::math::{Pose, Rotation, Transform, Vec2};
use crate::storage::{BodyOptions, BodyRecord, BodySet, NONE, SHORT, ShapeRecord, SharedShape, grow};

#[derive(Clone, Debug)]
pub(crate) enum Edit {
    Insert(Body),
    Remove(BodyId),
    Body(BodyId, BodyEdit),
    InsertShape(BodyId, Shape),
    ReplaceShape(ShapeId, Shape),
    RemoveShape(ShapeId),
    InsertJoint(Joint),
    ReplaceJoint(JointId, Joint),
    RemoveJoint(JointId),
    Settings(Settings),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum BodyEdit {
    Pose(Pose),
    /// Velocity and spin.
    Velocity(Vec2, f32),
    /// A force at the centre of mass, and a torque.
    Force(Vec2, f32),
    Impulse(Vec2, f32),
    Target(Pose),
    Options(BodyOptions),
    Wake,
    DropThrough,
    /// Takes back the force and torque that it has for the next step.
    ClearForce,
    Grab(super::Grab),
    Release,
}

/// What edits use that no checkpoint rewinds.
#[derive(Clone, Default)]
pub(crate) struct HandleAllocator {
    pub generation: u32,
    /// The last few specs, which equal shapes share.
    specs: [Option<Arc<SharedShape>>; 4],
}

impl HandleAllocator {
    pub fn generation(&mut self) -> NonZeroU32 {
        self.generation = self.generation.wrapping_add(1).max(1);
        NonZeroU32::new(self.generation).unwrap_or(NonZeroU32::MIN)
    }

    /// A checked record of a shape, which belongs to no body yet.
    pub fn shape(&mut self, given: &Shape) -> Result<ShapeRecord> {
        given.check()?;
        let shape = Shape { offset: Vec2::ZERO, angle: 0.0, user_data: 0, ..given.clone() };
        let spec = match self.specs.iter().flatten().find(|spec| spec.def == shape) {
            Some(spec) => Arc::clone(spec),
            None => {
                let spec = Arc::new(SharedShape { convex: Convex::new(&shape.geometry)?, def: shape });
                self.specs.rotate_right(1);
                Arc::clone(self.specs[0].insert(spec))
            }
        };
        let (outer, inner) =
            (Transform { offset: given.offset, rotation: Rotation::new(given.angle.into()) }, spec.convex.transform);
        Ok(ShapeRecord {
            local: Transform { offset: outer.apply(inner.offset), rotation: outer.rotation.compose(inner.rotation) },
            shared: Some(spec),
            user_data: given.user_data,
            offset: given.offset,
            angle: given.angle,
            ..ShapeRecord::default()
        })
    }
}

pub(crate) fn room_for(what: &'static str, count: usize) -> Result<()> {
    if count > MAX_BODIES { Err(Error::TooMany { what, limit: MAX_BODIES }) } else { Ok(()) }
}

impl State {
    /// Returns the handle of what the edit inserted, if anything.
    pub fn apply(&mut self, handles: &mut HandleAllocator, edit: &Edit) -> Result<Option<Handle>> {
        match edit {
            Edit::Insert(body) => return self.insert(handles, body).map(Some),
            Edit::InsertShape(body, shape) => return self.insert_shape(handles, *body, shape).map(Some),
            Edit::InsertJoint(joint) => return self.insert_joint(handles, joint).map(Some),
            Edit::Remove(body) => self.remove(self.registry.body_slot(*body)?),
            Edit::Body(body, edit) => self.edit_body(self.registry.body_slot(*body)?, *edit)?,
            Edit::ReplaceShape(id, shape) => self.replace_shape(self.registry.shape_slot(*id)?, handles.shape(shape)?),
            Edit::RemoveShape(id) => self.remove_shape(self.registry.shape_slot(*id)?),
            Edit::ReplaceJoint(id, joint) => self.replace_joint(self.registry.joint_slot(*id)?, joint)?,
            Edit::RemoveJoint(id) => self.remove_joint(self.registry.joint_slot(*id)?),
            Edit::Settings(settings) => self.set_settings(settings)?,
        }
        Ok(None)
    }

    fn insert(&mut self, handles: &mut HandleAllocator, body: &Body) -> Result<Handle> {
        body.check()?;
        let registry = &self.registry;
        let key = registry.body_keys.key_for_new(body.key, |slot| registry.bodies[slot].key)?;
        room_for("bodies", registry.bodies.len() + 1)?;
        room_for("shapes", registry.shapes.len() + body.shapes.len())?;
        let shapes = body.shapes.iter().map(|shape| handles.shape(shape)).collect::<Result<Vec<_>>>()?;

        // A world with a level in it is not tiny, so it need not grow row by row.
        if self.awake.bodies.len() == 0 && self.registry.shapes.len() > SHORT {
            self.registry.bodies.reserve(SHORT);
            self.awake.bodies.reserve(SHORT);
            self.awake.proxies.reserve(SHORT);
        }
        let options = BodyOptions::of(body);
        let (velocity, spin) = options.allowed_velocity(body.velocity, body.spin);
        let (pose, born) = (Pose::new(body.position, body.angle), self.registry.epoch);
        let record = BodyRecord {
            key,
            options,
            pose,
            velocity,
            spin,
            first_shape: NONE,
            first_joint: NONE,
            created_epoch: born,
            ..BodyRecord::default()
        };
        let slot = self.registry.bodies.insert(record, handles.generation());
        self.registry.body_keys.insert(key, slot);
        for shape in shapes {
            self.attach(handles, slot, shape);
        }
        self.registry.bodies[slot].mass = compute_mass(&self.registry, slot);
        let sleeps = body.asleep && body.can_sleep && self.settings.sleep && velocity == Vec2::ZERO && spin == 0.0;
        self.link_body(slot, sleeps.then_some(NONE));
        self.announce(slot);
        // A level that is being built pays for its tree now, and not in its first step.
        self.resting.fixed.rebuild_if_degraded();
        Ok(self.registry.bodies.handle(slot))
    }

    /// Has the next step wake the sleepers that a fixed body has been put in the way of.
    pub(super) fn announce(&mut self, body: u32) {
        if self.registry.bodies[body].set == BodySet::Fixed {
            self.each_shape(body, |state, shape| grow(&mut state.pending.shapes).push(shape));
        }
    }

    /// Wakes whatever depends on a body that is about to be moved, changed or removed.
    pub(super) fn disturb(&mut self, body: u32) {
        if !self.is_new(body) {
            self.each_shape(body, |state, shape| {
                if state.registry.shapes[shape].created_epoch != state.registry.epoch {
                    state.disturb_around(shape);
                }
            });
        }
        self.each_joint(body, Self::disturb_jointed);
        self.wake(body);
    }

    fn remove(&mut self, body: u32) {
        self.disturb(body);
        while let Some(joint) = self.registry.next_joint(body, None) {
            self.remove_joint(joint);
        }
        self.leave_island(body);
        self.unlink_body(body);
        self.each_shape(body, |state, shape| state.registry.shapes.retire(shape));
        self.forget_target(body);
        self.forget_grab(body);
        let registry = &mut self.registry;
        registry.bodies.retire(body);
        registry.body_keys.remove(registry.bodies[body].key, body, |slot| registry.bodies[slot].key);
    }

    pub(super) fn attach(&mut self, handles: &mut HandleAllocator, body: u32, shape: ShapeRecord) -> u32 {
        let registry = &mut self.registry;
        let last = registry.next_shape(body, None).map(|first| registry.shapes[first].ring[0]);
        let number = last.map_or(0, |last| registry.shapes[last].number.wrapping_add(1));
        let slot = registry
            .shapes
            .insert(ShapeRecord { body, number, created_epoch: registry.epoch, ..shape }, handles.generation());
        registry.attach_shape(slot);
        slot
    }

    fn insert_shape(&mut self, handles: &mut HandleAllocator, body: BodyId, shape: &Shape) -> Result<Handle> {
        let (body, shape) = (self.registry.body_slot(body)?, handles.shape(shape)?);
        room_for("shapes", self.registry.shapes.len() + 1)?;
        let slot = self.attach(handles, body, shape);
        self.link_shape(slot);
        self.reweigh(body);
        grow(&mut self.pending.shapes).push(slot);
        Ok(self.registry.shapes.handle(slot))
    }

    /// Wakes whatever depends on a shape that is about to be changed or removed.
    fn disturb_shape(&mut self, shape: u32) {
        if self.registry.shapes[shape].created_epoch != self.registry.epoch {
            self.disturb_around(shape);
            self.wake(self.registry.shapes[shape].body);
        }
    }

    fn replace_shape(&mut self, shape: u32, new: ShapeRecord) {
        let old = &self.registry.shapes[shape];
        if (old.def(), old.offset, old.angle) != (new.def(), new.offset, new.angle) {
            self.disturb_shape(shape);
            self.unlink_shape(shape);
            let record = &mut self.registry.shapes[shape];
            (record.shared, record.offset, record.angle, record.local) = (new.shared, new.offset, new.angle, new.local);
            self.link_shape(shape);
            self.reweigh(self.registry.shapes[shape].body);
            grow(&mut self.pending.shapes).push(shape);
        }
        self.registry.shapes[shape].user_data = new.user_data;
    }

    fn remove_shape(&mut self, shape: u32) {
        self.disturb_shape(shape);
        self.unlink_shape(shape);
        self.registry.detach_shape(shape);
        self.registry.shapes.retire(shape);
        self.reweigh(self.registry.shapes[shape].body);
    }

    /// Renews a body's mass. Its origin stays where it is, and its centre of mass keeps its velocity.
    pub(super) fn reweigh(&mut self, body: u32) {
        if self.registry.bodies[body].options.kind != BodyKind::Dynamic {
            return;
        }
        self.registry.bodies[body].mass = compute_mass(&self.registry, body);
        if let Some(row) = self.row(body) {
            self.write_row(body, row);
            self.each_shape(body, Self::follow_body);
        }
    }

    fn set_settings(&mut self, settings: &Settings) -> Result<()> {
        settings.check()?;
        if *settings == self.settings {
            return Ok(());
        }
        let bodies: Vec<u32> = if self.asleep_count > 0 { self.registry.bodies.slots().collect() } else { Vec::new() };
        bodies.into_iter().for_each(|body| self.wake(body));
        (0..self.awake.bodies.len() as u32).for_each(|row| self.awake.bodies.reset_sleep_timer(row));
        // Boxes depend on the margin, and contacts keep their mixed materials.
        let basis = |settings: &Settings| (settings.margin(), settings.friction_mixing, settings.restitution_mixing);
        let shapes: Vec<u32> =
            if basis(settings) == basis(&self.settings) { Vec::new() } else { self.registry.shapes.slots().collect() };
        shapes.iter().for_each(|&shape| self.unlink_shape(shape));
        self.settings = *settings;
        shapes.iter().for_each(|&shape| self.link_shape(shape));
        Ok(())
    }
}
