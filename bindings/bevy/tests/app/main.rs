//! The plugin in a real `App` with no window.

mod bodies;
#[cfg(feature = "regions")]
mod cuts;
mod disabled;
mod features;
mod forces;
mod hierarchy;
mod hooks;
mod interop;

use std::time::Duration;

use bevy_app::App;
use bevy_ecs::prelude::*;
use bevy_math::Vec2;
use bevy_sweep2d::sweep2d::Settings;
use bevy_sweep2d::{Collider, Physics, PhysicsPlugin, RigidBody};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::TransformPlugin;
use bevy_transform::components::{GlobalTransform, Transform};

/// The length of a step, in milliseconds.
const STEP: u64 = 20;

struct Game(App);

impl Game {
    fn with(plugin: PhysicsPlugin) -> Self {
        let mut app = App::new();
        app.add_plugins((TimePlugin, TransformPlugin, plugin));
        app.insert_resource(Time::<Fixed>::from_duration(Duration::from_millis(STEP)));
        let mut game = Self(app);
        game.frame(0);
        game
    }

    fn earth() -> Self {
        let mut game = Self::with(PhysicsPlugin::default());
        game.spawn((RigidBody::STATIC, Collider::rectangle(100.0, 1.0), at(0.0, -0.5)));
        game
    }

    fn space() -> Self {
        Self::with(PhysicsPlugin::with_settings(Settings::default().gravity([0.0, 0.0])).unwrap())
    }

    fn frame(&mut self, milliseconds: u64) {
        self.0.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_millis(milliseconds)));
        self.0.update();
    }

    fn steps(&mut self, steps: u32) {
        (0..steps).for_each(|_| self.frame(STEP));
    }

    fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.0.world_mut().spawn(bundle).id()
    }

    fn edit(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.0.world_mut().entity_mut(entity)
    }

    fn get<C: Component>(&self, entity: Entity) -> &C {
        self.0.world().get(entity).unwrap()
    }

    fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.0.world_mut().get_mut(entity).unwrap()
    }

    fn physics(&self) -> &Physics {
        self.0.world().resource()
    }

    fn drawn(&self, entity: Entity) -> Vec2 {
        self.get::<GlobalTransform>(entity).translation().truncate()
    }

    fn position(&self, entity: Entity) -> Vec2 {
        Vec2::from_array(self.physics().body(entity).unwrap().position().to_vec2().into())
    }

    /// Keeps every message of a kind from now on, as a system in `Update` reads them.
    fn listen<M: Message + Clone>(&mut self) {
        let keep =
            |mut messages: MessageReader<M>, mut heard: ResMut<Heard<M>>| heard.0.extend(messages.read().cloned());
        self.0.insert_resource(Heard::<M>(Vec::new())).add_systems(bevy_app::Update, keep);
    }

    fn heard<M: Message>(&self) -> &[M] {
        &self.0.world().resource::<Heard<M>>().0
    }
}

#[derive(Resource)]
struct Heard<M: Message>(Vec<M>);

fn at(x: f32, y: f32) -> Transform {
    Transform::from_xyz(x, y, 0.0)
}

fn ball(x: f32, y: f32) -> impl Bundle {
    (RigidBody::DYNAMIC, Collider::circle(0.5), at(x, y))
}

#[track_caller]
fn near(got: Vec2, want: [f32; 2], within: f32) {
    assert!(got.distance(want.into()) <= within, "got {got}, want {want:?} +- {within}");
}
