//! The [`sweep2d`] physics engine as a Bevy plugin.
//!
//! ```
//! use bevy_app::App;
//! use bevy_sweep2d::{Collider, PhysicsPlugin, RigidBody};
//! use bevy_transform::components::Transform;
//!
//! let mut app = App::new();
//! app.add_plugins((bevy_time::TimePlugin, PhysicsPlugin::pixels_per_metre(50.0)?));
//! app.world_mut().spawn((RigidBody::STATIC, Collider::rectangle(800.0, 20.0)));
//! app.world_mut().spawn((RigidBody::DYNAMIC, Collider::circle(25.0), Transform::from_xyz(0.0, 200.0, 0.0)));
//! app.update();
//! # Ok::<(), bevy_sweep2d::sweep2d::Error>(())
//! ```
//!
//! Lengths are in pixels, which are the units of a `Transform`. Masses are in kilograms, times in seconds and angles in
//! radians.
#![allow(clippy::type_complexity, reason = "a query is spelled out in its type")]

mod bodies;
mod components;
mod controls;
mod cuts;
mod events;
mod hooks;
mod joints;
mod physics;
mod query;
mod query_buffer;
mod ropes;
mod shapes;
mod transform2d;
mod transforms;

use bevy_app::{App, FixedFirst, FixedPostUpdate, Plugin, RunFixedMainLoop, RunFixedMainLoopSystems};
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
pub use components::{
    CharacterController, Collider, CollisionEvents, CollisionFilter, CollisionHooks, Force, Grabbed, PhysicsMaterial,
    RigidBody, Sensor, Touched, Velocity,
};
pub use cuts::{Cut, WasCut};
pub use events::{
    BadComponent, CollisionEnded, CollisionStarted, Impact, JointBroken, Problem, SensorEntered, SensorExited,
};
pub use hooks::{ColliderPair, PhysicsHooks};
pub use joints::Joint;
pub use physics::Physics;
pub use query::{EntityHit, PhysicsQuery};
pub use query_buffer::QueryBuffer;
pub use ropes::Rope;
pub use sweep2d;
use sweep2d::Settings;

/// Steps a [`Physics`] world in `FixedPostUpdate`, by the timestep of `Time<Fixed>`. It needs Bevy's `TimePlugin`.
///
/// By default a pixel is a metre.
#[derive(Debug, Default)]
pub struct PhysicsPlugin(Setup);

#[derive(Debug)]
struct Setup {
    world: sweep2d::World,
    /// Adds the system that steps, whose type depends on the game's hooks.
    add_step: fn(&mut App),
}

impl Default for Setup {
    fn default() -> Self {
        Self::new(sweep2d::World::default())
    }
}

impl Setup {
    fn new(world: sweep2d::World) -> Self {
        Self { world, add_step: add_step::<()> }
    }
}

fn add_step<H: SystemParam + 'static>(app: &mut App)
where
    for<'w, 's> H::Item<'w, 's>: PhysicsHooks,
{
    app.add_systems(FixedPostUpdate, physics::step::<H>.in_set(PhysicsSystems::Step));
}

impl PhysicsPlugin {
    /// The default settings at this scale, with gravity of 10 metres a second squared along -y.
    ///
    /// # Errors
    /// If it is not finite or is out of range.
    pub fn pixels_per_metre(pixels: f32) -> sweep2d::Result<Self> {
        Self::with_settings(Settings::default().length_unit(pixels))
    }

    /// Any settings. Their `length_unit` is the pixels in a metre, and their `dt` is replaced by Bevy's timestep.
    ///
    /// # Errors
    /// If one is not finite or is out of range.
    pub fn with_settings(settings: Settings) -> sweep2d::Result<Self> {
        sweep2d::World::with_settings(settings).map(Setup::new).map(Self)
    }

    /// Lends every step the system parameter `H` as its [`PhysicsHooks`], in place of any named before.
    ///
    /// The step holds [`Physics`], so Bevy panics at the first step if `H` asks for that or for [`PhysicsQuery`].
    #[must_use]
    pub fn with_hooks<H: SystemParam + 'static>(mut self) -> Self
    where
        for<'w, 's> H::Item<'w, 's>: PhysicsHooks,
    {
        self.0.add_step = add_step::<H>;
        self
    }
}

/// The plugin's systems in `FixedPostUpdate`, in order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum PhysicsSystems {
    /// Brings what the game has changed into the physics world.
    Read,
    /// Steps it.
    Step,
    /// Writes what moved, and sends the events.
    Write,
}

impl Plugin for PhysicsPlugin {
    fn build(&self, app: &mut App) {
        use PhysicsSystems::{Read, Step, Write};
        let read = (
            physics::read_timestep,
            transforms::mark_moved_by_game,
            bodies::read_bodies,
            shapes::read_shapes,
            joints::read_joints,
            bodies::read_velocities,
            ropes::read_ropes,
            cuts::apply_cuts,
            controls::apply_forces,
            controls::read_grabs,
            controls::move_characters,
        );
        let write = (transforms::write_moved, controls::write_characters, events::send);
        app.insert_resource(Physics::new(self.0.world.clone()))
            .init_resource::<bodies::DirtyEntities>()
            .add_message::<BadComponent>()
            .add_message::<CollisionStarted>()
            .add_message::<CollisionEnded>()
            .add_message::<Impact>()
            .add_message::<SensorEntered>()
            .add_message::<SensorExited>()
            .add_message::<JointBroken>()
            .add_message::<Cut>()
            .add_message::<WasCut>()
            .add_observer(bodies::mark_on_insert)
            .add_observer(bodies::mark_on_remove)
            .add_observer(bodies::remove_body)
            .add_observer(shapes::remove_shapes)
            .add_observer(joints::remove_joint)
            .add_observer(ropes::remove_rope)
            .add_observer(controls::release)
            .configure_sets(FixedPostUpdate, (Read, Step, Write).chain())
            .add_systems(FixedFirst, transforms::restore_true_poses)
            .add_systems(FixedPostUpdate, (read.chain().in_set(Read), write.chain().in_set(Write)))
            .add_systems(RunFixedMainLoop, transforms::smooth.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
        (self.0.add_step)(app);
    }
}

/// Runs the README's program as a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
