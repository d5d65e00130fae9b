//! Reading and editing bodies.

use super::core::World;
use super::debug::debug_by_id;
use crate::definition::limits::MAX_KEY;
use crate::definition::{Body, BodyId, BodyKind, BodyTag, JointId, Result, ShapeId, Solver, check};
use crate::math::{Pose, Position, Vec2};
use crate::sensors::gravity_on;
use crate::state::{BodyEdit, BodyMotion, Edit, State};
use crate::storage::{BodyOptions, BodyRecord, BodySet, Registry};

impl World {
    /// Adds a body with its shapes.
    ///
    /// # Errors
    /// If a number is not finite or is out of range, a shape has no size, or the key is in use or reserved.
    pub fn insert(&mut self, body: Body) -> Result<BodyId> {
        self.apply_insertion(Edit::Insert(body)).map(BodyId)
    }

    /// Removes a body with its shapes and joints, and wakes the bodies that it supported or was joined to.
    ///
    /// # Errors
    /// If the body is not in the world.
    pub fn remove(&mut self, body: BodyId) -> Result<()> {
        self.apply(Edit::Remove(body))
    }

    /// A body, to read.
    ///
    /// # Errors
    /// If the body is not in the world.
    #[inline]
    pub fn body(&self, id: BodyId) -> Result<BodyRef<'_>> {
        self.state().registry.body_slot(id).map(|_| BodyRef { world: self, id })
    }

    /// A body, to edit.
    ///
    /// # Errors
    /// If the body is not in the world.
    #[inline]
    pub fn body_mut(&mut self, id: BodyId) -> Result<BodyMut<'_>> {
        self.state().registry.body_slot(id).map(|_| BodyMut { world: self, id })
    }

    /// Edits the velocity of a body that is in the world, or the force on it.
    #[inline(always)]
    pub(super) fn push_body(&mut self, id: BodyId, edit: BodyEdit) -> Result<()> {
        self.apply_directly(
            |_| Edit::Body(id, edit),
            #[inline(always)]
            |state| state.edit_body(id.0.slot, edit),
        )
    }

    /// The body with this key.
    pub fn find_body(&self, key: u64) -> Option<BodyId> {
        self.state().registry.find_body(key).map(|slot| self.body_at(slot).id)
    }

    /// How many bodies it has.
    pub fn body_count(&self) -> usize {
        self.state().registry.bodies.len()
    }

    /// All its bodies, in key order.
    pub fn bodies(&self) -> impl ExactSizeIterator<Item = BodyRef<'_>> {
        self.state().registry.bodies_in_key_order().map(|slot| self.body_at(slot))
    }

    /// The pose and velocity of every body, in an order that can differ between worlds that agree.
    pub fn poses(&self) -> impl Iterator<Item = BodyState> {
        let state = self.state();
        state.registry.bodies.slots().map(|slot| BodyState::of(state, slot, state.motion(slot)))
    }

    /// The poses and velocities of the bodies that are awake or fell asleep in the last step: all that a step can have
    /// moved. Their order can differ between worlds that agree.
    pub fn moved(&self) -> impl Iterator<Item = BodyState> {
        let (state, bodies) = (self.state(), &self.state().awake.bodies);
        let slept = self.events().slept().iter().filter_map(|tag| state.registry.bodies.find(tag.body.0));
        let slept = slept.filter(|&slot| state.body_row(slot).is_none()).map(|slot| (slot, state.motion(slot)));
        let all = bodies.live_rows().map(|row| (bodies.slot[row], state.motion_of_row(row))).chain(slept);
        all.map(|(slot, motion)| BodyState::of(state, slot, motion))
    }

    pub(crate) fn body_at(&self, slot: u32) -> BodyRef<'_> {
        BodyRef { world: self, id: BodyId(self.state().registry.bodies.handle(slot)) }
    }
}

/// Where a body is and how it moves, as [`World::poses`] and [`World::moved`] list it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct BodyState {
    /// The body.
    pub tag: BodyTag,
    /// The position of its origin, and its angle.
    pub pose: Pose,
    /// The velocity of its centre of mass, in units a second.
    pub velocity: Vec2,
    /// Its angular velocity, in radians a second.
    pub spin: f32,
}

impl BodyState {
    #[inline]
    fn of(state: &State, slot: u32, BodyMotion { pose, velocity, spin }: BodyMotion) -> Self {
        Self { tag: state.registry.body_tag(slot), pose, velocity, spin }
    }
}

/// A body in a world, to read. Lengths are in world units, times in seconds and angles in radians.
#[derive(Clone, Copy)]
pub struct BodyRef<'a> {
    pub(super) world: &'a World,
    id: BodyId,
}

/// A body in a world, to edit. An edit wakes what it affects, and setting a value that is already set does nothing.
///
/// Lengths are in world units, masses in kilograms, times in seconds and angles in radians, so a force is in kilogram
/// units a second squared. A method that returns an error has changed nothing.
pub struct BodyMut<'a> {
    world: &'a mut World,
    id: BodyId,
}

debug_by_id!(BodyRef, BodyMut);

impl<'a> BodyRef<'a> {
    #[inline]
    fn record(&self) -> &'a BodyRecord {
        &self.world.state().registry.bodies[self.id.0.slot]
    }

    /// Its handle.
    pub fn id(&self) -> BodyId {
        self.id
    }

    /// Its key, given or automatic. Only [`World::reinsert`] takes an automatic key back.
    pub fn key(&self) -> u64 {
        self.record().key
    }

    /// Its user data.
    pub fn user_data(&self) -> u64 {
        self.record().options.user_data
    }

    /// What moves it.
    pub fn kind(&self) -> BodyKind {
        self.record().options.kind
    }

    /// The position of its origin, and its angle.
    #[inline]
    pub fn pose(&self) -> Pose {
        self.world.state().motion(self.id.0.slot).pose
    }

    /// Its pose some steps from now, for drawing. With `steps` from -1 to 0 this interpolates through the last step,
    /// unless the body has since been teleported or has fallen asleep. Above 0 it extrapolates at the present velocity.
    pub fn pose_at(&self, steps: f32) -> Pose {
        let state = self.world.state();
        let Some(row) = state.body_row(self.id.0.slot).filter(|_| steps != 0.0) else { return self.pose() };
        let bodies = &state.awake.bodies;
        let (translation, rotation) = if steps < 0.0 {
            let travel = bodies.travel[row];
            (travel.linear * steps, travel.angular * steps)
        } else {
            let (velocity, dt) = (bodies.velocity[row], state.settings.dt as f32);
            (velocity.linear * steps * dt, velocity.angular * steps * dt)
        };
        let (now, center) = (bodies.pose[row], state.mass(self.id.0.slot).center);
        let moved_center = now.position + bodies.rotation[row].apply(center) + translation;
        let pose = Pose::new(moved_center, now.angle + f64::from(rotation));
        Pose { position: pose.to_world(-center), ..pose }
    }

    /// The position of its origin.
    #[inline]
    pub fn position(&self) -> Position {
        self.pose().position
    }

    /// Its angle, counted through full turns.
    #[inline]
    pub fn angle(&self) -> f64 {
        self.pose().angle
    }

    /// The velocity of its centre of mass.
    #[inline]
    pub fn velocity(&self) -> Vec2 {
        self.world.state().motion(self.id.0.slot).velocity
    }

    /// Its angular velocity.
    #[inline]
    pub fn spin(&self) -> f32 {
        self.world.state().motion(self.id.0.slot).spin
    }

    /// The velocity of the part of it that is at this place in the world.
    pub fn velocity_at(&self, point: impl Into<Position>) -> Vec2 {
        self.velocity() + (point.into() - self.center_of_mass()).perp() * self.spin()
    }

    /// Its mass in kilograms, or 0 unless it is dynamic.
    pub fn mass(&self) -> f32 {
        self.world.state().mass(self.id.0.slot).mass
    }

    /// Its inertia about its centre of mass, or 0 unless it is dynamic.
    pub fn inertia(&self) -> f32 {
        self.world.state().mass(self.id.0.slot).inertia
    }

    /// Its centre of mass in the world, which is its origin unless it is dynamic.
    pub fn center_of_mass(&self) -> Position {
        self.world.state().center_of_mass(self.id.0.slot)
    }

    /// The gravity where it is now: its own or the world's, plus the fields that it is in, times its scale.
    ///
    /// Only a dynamic body falls by it. For a character it tells which way is down.
    pub fn effective_gravity(&self) -> Vec2 {
        let state = self.world.state();
        gravity_on(self.world.view(), &state.overlaps, self.id.0.slot, self.center_of_mass(), &state.settings)
    }

    /// Whether it sleeps. Only dynamic bodies do.
    pub fn is_asleep(&self) -> bool {
        matches!(self.record().set, BodySet::Asleep(_))
    }

    /// Whether it is [enabled](field@Body::enabled).
    pub fn is_enabled(&self) -> bool {
        self.record().options.enabled
    }

    /// Whether it is [frozen](field@Body::frozen).
    pub fn is_frozen(&self) -> bool {
        self.record().options.frozen
    }

    /// Its own hash. [`World::hash`] is the wrapping sum of all bodies' hashes.
    pub fn hash(&self) -> u64 {
        self.world.state().body_hash(self.id.0.slot)
    }

    /// Its shapes, in order of insertion.
    pub fn shapes(&self) -> impl Iterator<Item = ShapeId> + use<'a> {
        let registry = &self.world.state().registry;
        ShapeIds { registry, next: registry.next_shape(self.id.0.slot, None) }
    }

    /// Its joints, in key order.
    pub fn joints(&self) -> impl Iterator<Item = JointId> + use<'a> {
        let registry = &self.world.state().registry;
        registry
            .joints_in_key_order(registry.joints_of(self.id.0.slot))
            .map(|slot| JointId(registry.joints.handle(slot)))
    }

    /// The definition that would make it again as it is now, with its shapes. An automatic key is left out, since
    /// [`World::insert`] refuses one. To keep it, use [`World::reinsert`].
    pub fn definition(&self) -> Body {
        let registry = &self.world.state().registry;
        Body {
            key: Some(self.key()).filter(|&key| key <= MAX_KEY),
            position: self.position(),
            angle: self.angle(),
            velocity: self.velocity(),
            spin: self.spin(),
            asleep: self.is_asleep(),
            shapes: registry.shapes_of(self.id.0.slot).map(|shape| registry.shapes[shape].definition()).collect(),
            ..self.record().options.body()
        }
    }
}

/// The handles of a body's shapes. It can skip to one without a walk through those before.
struct ShapeIds<'a> {
    registry: &'a Registry,
    next: Option<u32>,
}

impl Iterator for ShapeIds<'_> {
    type Item = ShapeId;

    fn next(&mut self) -> Option<ShapeId> {
        let shape = self.next?;
        self.next = self.registry.next_shape(self.registry.shapes[shape].body, Some(shape));
        Some(ShapeId(self.registry.shapes.handle(shape)))
    }

    fn nth(&mut self, count: usize) -> Option<ShapeId> {
        self.next = self.registry.later_shape(self.next?, count);
        self.next()
    }
}

/// Methods that each change one of a body's options.
macro_rules! option_setters {
    ($($method:ident($field:ident: $kind:ty);)*) => {$(
        #[doc = concat!("Changes its [`", stringify!($field), "`](field@Body::", stringify!($field), ").")]
        ///
        /// # Errors
        /// If [`World::insert`] would refuse the value.
        pub fn $method(&mut self, $field: $kind) -> Result<()> {
            self.edit(BodyEdit::Options(BodyOptions { $field: $field.into(), ..self.get().record().options }))
        }
    )*};
}

impl BodyMut<'_> {
    fn edit(&mut self, edit: BodyEdit) -> Result<()> {
        self.world.apply(Edit::Body(self.id, edit))
    }

    /// The body, to read.
    #[inline]
    pub fn get(&self) -> BodyRef<'_> {
        BodyRef { world: self.world, id: self.id }
    }

    /// Teleports it. It keeps its velocity.
    ///
    /// # Errors
    /// If a number is not finite or is out of range.
    pub fn set_pose(&mut self, pose: Pose) -> Result<()> {
        self.edit(BodyEdit::Pose(pose))
    }

    /// Teleports its origin.
    ///
    /// # Errors
    /// If a number is not finite or is out of range.
    pub fn set_position(&mut self, position: impl Into<Position>) -> Result<()> {
        self.set_pose(Pose::new(position, self.get().angle()))
    }

    /// Turns it about its origin at once. Joints count the angle through full turns.
    ///
    /// # Errors
    /// If a number is not finite or is out of range.
    pub fn set_angle(&mut self, radians: f64) -> Result<()> {
        self.set_pose(Pose::new(self.get().position(), radians))
    }

    /// Sends a kinematic body to a pose within the next step, pushing what is in its way. It then stops.
    ///
    /// # Errors
    /// If the body is not kinematic, or a number is not finite or is out of range.
    pub fn set_target(&mut self, pose: Pose) -> Result<()> {
        self.edit(BodyEdit::Target(pose))
    }

    /// Sets the velocity of its centre of mass. A static body has none.
    ///
    /// # Errors
    /// If a number is not finite or is out of range.
    pub fn set_velocity(&mut self, velocity: impl Into<Vec2>) -> Result<()> {
        self.world.push_body(self.id, BodyEdit::Velocity(velocity.into(), self.get().spin()))
    }

    /// Sets its angular velocity. A static or locked body has none.
    ///
    /// # Errors
    /// If a number is not finite or is out of range.
    pub fn set_spin(&mut self, spin: f32) -> Result<()> {
        self.world.push_body(self.id, BodyEdit::Velocity(self.get().velocity(), spin))
    }

    /// Applies a force at its centre of mass throughout the next step. Like all forces and impulses, this moves only a
    /// dynamic body that is enabled and not frozen.
    ///
    /// # Errors
    /// If a number is not finite or is out of range.
    pub fn apply_force(&mut self, force: impl Into<Vec2>) -> Result<()> {
        self.world.push_body(self.id, BodyEdit::Force(force.into(), 0.0))
    }

    /// Applies a force at a place in the world throughout the next step.
    ///
    /// # Errors
    /// If a number is not finite or is out of range.
    pub fn apply_force_at(&mut self, force: impl Into<Vec2>, point: impl Into<Position>) -> Result<()> {
        let force = force.into();
        self.world.push_body(self.id, BodyEdit::Force(force, self.arm(point.into())?.cross(force)))
    }

    /// Applies a torque throughout the next step.
    ///
    /// # Errors
    /// If a number is not finite or is out of range.
    pub fn apply_torque(&mut self, torque: f32) -> Result<()> {
        self.world.push_body(self.id, BodyEdit::Force(Vec2::ZERO, torque))
    }

    /// Applies an impulse at its centre of mass, which changes its velocity at once.
    ///
    /// # Errors
    /// If a number, or the speed that results, is not finite or is out of range.
    pub fn apply_impulse(&mut self, impulse: impl Into<Vec2>) -> Result<()> {
        self.world.push_body(self.id, BodyEdit::Impulse(impulse.into(), 0.0))
    }

    /// Applies an impulse at a place in the world.
    ///
    /// # Errors
    /// If a number, or the speed that results, is not finite or is out of range.
    pub fn apply_impulse_at(&mut self, impulse: impl Into<Vec2>, point: impl Into<Position>) -> Result<()> {
        let impulse = impulse.into();
        self.world.push_body(self.id, BodyEdit::Impulse(impulse, self.arm(point.into())?.cross(impulse)))
    }

    /// Changes its angular momentum at once.
    ///
    /// # Errors
    /// If a number, or the speed that results, is not finite or is out of range.
    pub fn apply_angular_impulse(&mut self, impulse: f32) -> Result<()> {
        self.world.push_body(self.id, BodyEdit::Impulse(Vec2::ZERO, impulse))
    }

    fn arm(&self, point: Position) -> Result<Vec2> {
        check::position("point", point).map(|()| point - self.get().center_of_mass())
    }

    /// Wakes its island, and resets its sleep timer. Other edits wake what they affect by themselves.
    ///
    /// # Errors
    /// None in this release.
    pub fn wake(&mut self) -> Result<()> {
        self.edit(BodyEdit::Wake)
    }

    /// Lets it fall through the one-way platforms that it stands on.
    ///
    /// # Errors
    /// None in this release.
    pub fn drop_through(&mut self) -> Result<()> {
        self.edit(BodyEdit::DropThrough)
    }

    option_setters! {
        set_kind(kind: BodyKind);
        set_user_data(user_data: u64);
        set_linear_damping(linear_damping: f32);
        set_angular_damping(angular_damping: f32);
        set_gravity(gravity: Option<Vec2>);
        set_gravity_scale(gravity_scale: f32);
        set_lock_rotation(lock_rotation: bool);
        set_lock_x(lock_x: bool);
        set_lock_y(lock_y: bool);
        set_bullet(bullet: bool);
        set_can_sleep(can_sleep: bool);
        set_enabled(enabled: bool);
        set_frozen(frozen: bool);
        set_mass(mass: Option<f32>);
        set_inertia(inertia: Option<f32>);
        set_center_of_mass(center_of_mass: Option<Vec2>);
        set_solver(solver: Option<Solver>);
    }
}
