//! Inserting bodies, shapes and joints.
//!
//! `add_body` and `add_joint` are the only code that adds a body or a joint, both for a user's definitions and for what
//! a snapshot holds.

use crate::definition::limits::MAX_BODIES;
use crate::definition::{Body, Error, Handle, Joint, Result, Shape};
use crate::math::{Pose, Vec2};
use crate::state::allocators::HandleAllocator;
use crate::state::data::State;
use crate::state::mass::compute_mass;
use crate::storage::{BodyFlags, BodyOptions, BodyRecord, JointRecord, NONE, SHORT, ShapeRecord, grow};

/// Refuses more bodies, shapes or joints than a world can hold.
pub(crate) fn check_count(what: &'static str, count: usize) -> Result<()> {
    if count > MAX_BODIES { Err(Error::TooMany { what, limit: MAX_BODIES }) } else { Ok(()) }
}

impl State {
    /// Adds a checked body with its shapes, which are numbered in rising order, and links them. Returns the body's slot.
    ///
    /// A dynamic body sleeps in `sleeping_island` if that is given. Nothing is woken.
    pub fn add_body(
        &mut self,
        handles: &mut HandleAllocator,
        record: BodyRecord,
        shapes: Vec<ShapeRecord>,
        sleeping_island: Option<u32>,
    ) -> u32 {
        let key = record.key;
        let body = self.registry.add_body(record, handles.next_generation(key));
        for shape in shapes {
            let generation = handles.next_shape_generation(key, shape.number);
            self.registry.add_shape(ShapeRecord { body, ..shape }, generation);
        }
        self.registry.bodies[body].mass = compute_mass(&self.registry, body);
        self.link_body(body, sleeping_island);
        self.any_loose_sleepers |= sleeping_island.is_some() && self.has_weight_anywhere(body);
        self.each_shape(body, Self::note_placed);
        self.fit_box_space_after_edits();
        body
    }

    /// Adds a checked joint, and returns its slot. Nothing is woken.
    ///
    /// The caller must then list the joint as pending, or [link](Self::link_joint) it.
    pub fn add_joint(&mut self, handles: &mut HandleAllocator, record: JointRecord) -> u32 {
        self.flag_as_jointed(record.bodies);
        let generation = handles.next_generation(record.key);
        self.registry.add_joint(record, generation)
    }

    pub(super) fn flag_as_jointed(&mut self, bodies: [u32; 2]) {
        for row in bodies.map(|body| self.body_row(body)).into_iter().flatten() {
            self.awake.bodies.flags[row] |= BodyFlags::JOINTED;
        }
    }

    pub(super) fn insert_body(&mut self, handles: &mut HandleAllocator, body: &Body) -> Result<Handle> {
        body.check()?;
        let key = self.registry.key_for_new_body(body.key)?;
        check_count("bodies", self.registry.bodies.len() + 1)?;
        check_count("shapes", self.registry.shapes.len() + body.shapes.len())?;
        let shapes = (0..).zip(&body.shapes).map(|(number, shape)| self.new_shape(number, shape));
        let shapes = shapes.collect::<Result<Vec<_>>>()?;

        let options = BodyOptions::of(body);
        let (velocity, spin) = options.allowed_velocity(body.velocity, body.spin);
        let pose = Pose::new(body.position, body.angle);
        let created_epoch = self.registry.epoch;
        let record = BodyRecord { pose, velocity, spin, created_epoch, ..BodyRecord::new(key, options) };
        let is_still = velocity == Vec2::ZERO && spin == 0.0;
        let starts_asleep = body.asleep && body.can_sleep && self.settings.sleep && is_still;

        self.reserve_first_rows();
        let slot = self.add_body(handles, record, shapes, starts_asleep.then_some(NONE));
        self.queue_fixed_shapes(slot);
        // Rebuild the tree of fixed shapes while a level is being inserted, so that its first step is not slow.
        self.resting.fixed.rebuild_if_degraded();
        Ok(self.registry.bodies.handle(slot))
    }

    /// Columns grow one row at a time at first, to keep tiny worlds tiny. A world that already holds many shapes is not
    /// tiny, so this reserves its first rows at once.
    fn reserve_first_rows(&mut self) {
        if self.awake.bodies.len() == 0 && self.registry.shapes.len() > SHORT {
            self.registry.bodies.reserve(SHORT);
            self.awake.bodies.reserve(SHORT);
            self.awake.proxies.reserve(SHORT);
        }
    }

    /// The checked record of a shape that a user is inserting.
    fn new_shape(&mut self, number: u32, shape: &Shape) -> Result<ShapeRecord> {
        Ok(ShapeRecord { number, created_epoch: self.registry.epoch, ..self.shape_cache.record(shape)? })
    }

    pub(super) fn insert_shape(&mut self, handles: &mut HandleAllocator, body: u32, shape: &Shape) -> Result<Handle> {
        let record = ShapeRecord { body, ..self.new_shape(self.registry.next_shape_number(body), shape)? };
        check_count("shapes", self.registry.shapes.len() + 1)?;
        let generation = handles.next_shape_generation(self.registry.bodies[body].key, record.number);
        let slot = self.registry.add_shape(record, generation);
        self.link_edited_shape(slot);
        self.mark_mass_stale(body);
        self.note_placed(slot);
        self.fit_box_space_after_edits();
        Ok(self.registry.shapes.handle(slot))
    }

    pub(super) fn insert_joint(&mut self, handles: &mut HandleAllocator, joint: &Joint) -> Result<Handle> {
        let bodies = [self.registry.body_slot(joint.a)?, self.registry.body_slot(joint.b)?];
        joint.check()?;
        let key = self.registry.key_for_new_joint(joint.key)?;
        check_count("joints", self.registry.joints.len() + 1)?;
        let def = joint.with_rest_values(bodies.map(|body| self.motion(body).pose))?;
        let slot =
            self.add_joint(handles, JointRecord { created_epoch: self.registry.epoch, ..JointRecord::new(key, def) });
        // Making the row now saves the next step that work.
        self.add_joint_row(slot);
        grow(&mut self.pending.joints).push(slot);
        Ok(self.registry.joints.handle(slot))
    }
}
