//! Measures what the plugin adds to a step of 10,000 entities: `cargo run --release -p bevy_sweep2d --example overhead`.
//!
//! Each frame takes one step and is smoothed. What is added is the frame's time, less the engine's own time for that
//! step, less the time of a frame of the same app without the plugin.

use std::time::{Duration, Instant};

use bevy_app::App;
use bevy_sweep2d::sweep2d::Settings;
use bevy_sweep2d::{Collider, Physics, PhysicsMaterial, PhysicsPlugin, RigidBody, Velocity};
use bevy_time::{Fixed, Time, TimePlugin, TimeUpdateStrategy};
use bevy_transform::components::Transform;

const SIDE: u16 = 100;
const WARM_UP: usize = 120;
const FRAMES: usize = 300;

fn app() -> App {
    let (mut app, step) = (App::new(), Duration::from_secs(1) / 60);
    app.add_plugins(TimePlugin).insert_resource(Time::<Fixed>::from_duration(step));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(step + step / 1000));
    app
}

/// A square of boxes in a room.
fn room(gravity: f32, body: RigidBody, restitution: f32, velocity: impl Fn(f32) -> Velocity) -> App {
    let mut app = app();
    app.add_plugins(PhysicsPlugin::with_settings(Settings::default().gravity([0.0, -gravity])).expect("in range"));
    let (world, material) = (app.world_mut(), PhysicsMaterial::default().restitution(restitution).friction(0.1));
    for (x, y, width, height) in
        [(0.0, -1.0, 1.0, 0.0), (0.0, 1.0, 1.0, 0.0), (-1.0, 0.0, 0.0, 1.0), (1.0, 0.0, 0.0, 1.0)]
    {
        let wall = Collider::rectangle(2.0 + 210.0 * width, 2.0 + 210.0 * height);
        world.spawn((RigidBody::STATIC, wall, Transform::from_xyz(105.0 * x, 105.0 * y, 0.0)));
    }
    for index in 0..SIDE * SIDE {
        let [x, y] = [index % SIDE, index / SIDE].map(|cell| 2.0 * f32::from(cell) - 99.0);
        let place = Transform::from_xyz(x, y, 0.0);
        world.spawn((body, Collider::rectangle(1.0, 1.0), material, place, velocity(index.into())));
    }
    app
}

/// The medians of the engine's time and of the rest of a frame, in milliseconds.
fn measure(app: &mut App) -> [f64; 2] {
    let frame = |_| {
        let start = Instant::now();
        app.update();
        let (all, physics) = (start.elapsed(), app.world().get_resource::<Physics>());
        let step = physics.map_or(Duration::ZERO, |physics| physics.world().stats().total());
        [step, all.saturating_sub(step)]
    };
    let mut times: Vec<_> = (0..WARM_UP + FRAMES).map(frame).collect();
    [0, 1].map(|part| {
        times[WARM_UP..].select_nth_unstable_by_key(FRAMES / 2, |time| time[part]).1[part].as_secs_f64() * 1e3
    })
}

fn main() {
    let [_, empty] = measure(&mut app());
    let scattered = |index: f32| Velocity::linear(5.0 * (index * index).sin(), 5.0 * (index * 7.3).cos());
    let cases = [
        ("falling into a pile", room(10.0, RigidBody::DYNAMIC, 0.0, scattered)),
        ("bouncing in space", room(0.0, RigidBody::DYNAMIC, 1.0, scattered)),
        ("drifting, no contact", room(0.0, RigidBody::DYNAMIC, 0.0, |_| Velocity::linear(0.3, 0.2))),
        ("asleep", room(0.0, RigidBody::DYNAMIC.asleep(true), 0.0, |_| Velocity::default())),
    ];
    println!("{:<22}{:>7}{:>9}{:>10}{:>11}{:>8}", "10,000 boxes", "awake", "threads", "step ms", "plugin ms", "added");
    for (name, mut app) in cases {
        let [step, rest] = measure(&mut app);
        let (stats, added) = (app.world().resource::<Physics>().world().stats(), rest - empty);
        let share = if stats.awake_bodies > 0 { format!("{:.1}%", 100.0 * added / step) } else { String::new() };
        println!("{name:<22}{:>7}{:>9}{step:>10.3}{added:>11.3}{share:>8}", stats.awake_bodies, stats.threads);
    }
}
