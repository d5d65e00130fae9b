//! A small platformer, drawn with the engine's debug drawing. Arrows or A and D walk, space jumps, the mouse drags.

use bevy::prelude::*;
use bevy_sweep2d::sweep2d::{self, Canvas, DrawOptions, Position, QueryFilter, Shape};
use bevy_sweep2d::*;

const PIXELS_PER_METRE: f32 = 50.0;
/// In pixels a second.
const WALK_SPEED: f32 = 260.0;
const JUMP_SPEED: f32 = 620.0;
/// In pixels a second squared. It is stronger than the world's, for a brisk jump.
const PLAYER_GRAVITY: f32 = 1400.0;

#[derive(Component)]
struct Lift;

#[derive(Component)]
struct Coin;

fn main() -> sweep2d::Result<()> {
    let window = Window { title: "sweep2d platformer".into(), resolution: (960, 540).into(), ..default() };
    App::new()
        .add_plugins(DefaultPlugins.set(WindowPlugin { primary_window: Some(window), ..default() }))
        .add_plugins(PhysicsPlugin::pixels_per_metre(PIXELS_PER_METRE)?)
        .add_systems(Startup, build_level)
        .add_systems(FixedUpdate, (walk, run_lift))
        .add_systems(Update, (drag, draw))
        .add_observer(collect_coin)
        .run();
    Ok(())
}

fn build_level(mut commands: Commands) {
    let at = |x, y| Transform::from_xyz(x, y, 0.0);
    commands.spawn(Camera2d);
    for (collider, x, y) in [
        (Collider::rectangle(940.0, 30.0), 0.0, -245.0),
        (Collider::rectangle(20.0, 490.0), -460.0, 15.0),
        (Collider::rectangle(20.0, 490.0), 460.0, 15.0),
        (Collider::polygon([vec2(0.0, 0.0), vec2(180.0, 0.0), vec2(180.0, 80.0)]), 120.0, -230.0),
        (Shape::rectangle(160.0, 8.0).one_way([0.0, 1.0]).into(), -250.0, -120.0),
        (Shape::rectangle(160.0, 8.0).one_way([0.0, 1.0]).into(), 200.0, 80.0),
    ] {
        commands.spawn((RigidBody::STATIC, collider, at(x, y)));
    }
    commands.spawn((Lift, RigidBody::KINEMATIC, Collider::rectangle(130.0, 12.0), at(375.0, -150.0)));
    for (x, y) in [(-300.0, -200.0), (-250.0, -80.0), (200.0, 120.0), (375.0, 180.0)] {
        commands.spawn((Coin, RigidBody::STATIC, Collider::circle(10.0), Sensor, at(x, y)));
    }
    for (x, y) in [(-60.0, -210.0), (-15.0, -210.0), (-38.0, -170.0)] {
        commands.spawn((RigidBody::DYNAMIC, Collider::rectangle(40.0, 40.0), at(x, y)));
    }
    let hook = commands.spawn((RigidBody::STATIC, at(-40.0, 240.0))).id();
    let weight = commands.spawn((RigidBody::DYNAMIC, Collider::circle(24.0), at(-200.0, 120.0))).id();
    commands.spawn(Joint::distance(hook, weight));
    commands.spawn((
        RigidBody::KINEMATIC,
        Collider::capsule(14.0, 24.0),
        CharacterController::default(),
        Sprite::from_color(Color::srgb(1.0, 0.6, 0.2), vec2(18.0, 36.0)),
        at(-400.0, -190.0),
    ));
}

fn walk(keys: Res<ButtonInput<KeyCode>>, time: Res<Time>, mut player: Single<&mut CharacterController>) {
    let held = |codes: [KeyCode; 2]| f32::from(keys.any_pressed(codes));
    let direction = held([KeyCode::ArrowRight, KeyCode::KeyD]) - held([KeyCode::ArrowLeft, KeyCode::KeyA]);
    let vertical_speed = match (player.ground(), player.movement.ceiling) {
        (Some(_), _) if keys.pressed(KeyCode::Space) => JUMP_SPEED,
        (None, None) => player.desired_velocity.y,
        _ => 0.0,
    };
    player.desired_velocity = vec2(direction * WALK_SPEED, vertical_speed - PLAYER_GRAVITY * time.delta_secs());
    player.settings.drop_through = keys.any_pressed([KeyCode::ArrowDown, KeyCode::KeyS]);
}

fn run_lift(time: Res<Time>, mut lift: Single<&mut Velocity, With<Lift>>) {
    lift.linear.y = 100.0 * (0.8 * time.elapsed_secs()).sin();
}

fn collect_coin(
    event: On<SensorEntered>,
    coins: Query<(), With<Coin>>,
    players: Query<(), With<CharacterController>>,
    mut commands: Commands,
) {
    if coins.contains(event.entity) && players.contains(event.other_body) {
        commands.entity(event.entity).despawn();
    }
}

fn drag(
    buttons: Res<ButtonInput<MouseButton>>,
    window: Single<&Window>,
    camera: Single<(&Camera, &GlobalTransform)>,
    query: PhysicsQuery,
    mut held: Query<(Entity, &mut Grabbed)>,
    mut commands: Commands,
) -> Result {
    let cursor = window.cursor_position().and_then(|cursor| camera.0.viewport_to_world_2d(camera.1, cursor).ok());
    for (entity, mut grabbed) in &mut held {
        grabbed.target = cursor.unwrap_or(grabbed.target);
        if !buttons.pressed(MouseButton::Left) {
            commands.entity(entity).remove::<Grabbed>();
        }
    }
    if let Some(cursor) = cursor.filter(|_| buttons.just_pressed(MouseButton::Left))
        && let Some(hit) = query.closest_point(cursor, 5.0, QueryFilter::new().kinds(&[sweep2d::BodyKind::Dynamic]))?
    {
        commands.entity(hit.body).insert(Grabbed::at(cursor));
    }
    Ok(())
}

struct GizmoCanvas<'w, 's>(Gizmos<'w, 's>);

impl Canvas for GizmoCanvas<'_, '_> {
    fn line(&mut self, from: Position, to: Position, color: sweep2d::Color) {
        let [from, to] = [from, to].map(|at| vec2(at.x as f32, at.y as f32));
        self.0.line_2d(from, to, Color::srgb_u8(color.r, color.g, color.b));
    }

    fn dot(&mut self, at: Position, color: sweep2d::Color) {
        self.0.circle_2d(vec2(at.x as f32, at.y as f32), 2.0, Color::srgb_u8(color.r, color.g, color.b));
    }
}

fn draw(physics: Res<Physics>, gizmos: Gizmos) {
    physics.world().draw(&DrawOptions::default(), &mut GizmoCanvas(gizmos));
}
