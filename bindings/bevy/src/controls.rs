//! What acts on bodies at every step: forces, grabs and characters.

use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_time::{Fixed, Time};
use sweep2d::QueryHit;

use crate::bodies::velocity_of;
use crate::events::Reporter;
use crate::transforms::SyncState;
use crate::{CharacterController, EntityHit, Force, Grabbed, Physics, Touched, Velocity};

/// Whether a body was made or enabled for this step. A bad control is reported then, as well as when it changes.
fn has_just_entered_play(sync: &SyncState, physics: &Physics) -> bool {
    sync.in_play_since == Some(physics.world.step_count())
}

pub(crate) fn apply_forces(
    mut physics: ResMut<Physics>,
    forces: Query<(Entity, Ref<Force>, &SyncState)>,
    mut reporter: Reporter,
) {
    for (entity, force, sync) in &forces {
        if let Some(mut body) = physics.body_mut(entity)
            && let Err(error) = body.apply_force(force.linear.to_array()).and(body.apply_torque(force.torque))
            && (force.is_changed() || has_just_entered_play(sync, &physics))
        {
            reporter.report(entity, "Force", error);
        }
    }
}

pub(crate) fn release(event: On<Remove, Grabbed>, mut physics: ResMut<Physics>) {
    if let Some(body) = physics.body_id(event.entity) {
        physics.world.release(body);
    }
}

pub(crate) fn read_grabs(
    mut physics: ResMut<Physics>,
    mut grabs: Query<(Entity, &mut Grabbed, Has<Disabled>)>,
    mut commands: Commands,
    mut reporter: Reporter,
) {
    for (entity, mut grabbed, disabled) in &mut grabs {
        let body = physics.body_id(entity).filter(|_| !disabled);
        let world = &mut physics.world;
        let Some(body) = body.filter(|&body| grabbed.start.is_some() || world.grab_of(body).is_some()) else {
            // Either the grab is waiting for its body to be made or enabled, or the engine has ended it.
            if grabbed.start.is_none() {
                commands.entity(entity).try_remove::<Grabbed>();
            }
            continue;
        };
        let start = grabbed.bypass_change_detection().start.take();
        let result = (start.map_or(Ok(()), |point| world.grab(body, point.to_array())))
            .and_then(|()| world.drag(body, grabbed.target.to_array()))
            .and_then(|()| world.set_grab_force(body, grabbed.max_force));
        if let Err(error) = result {
            reporter.report(entity, "Grabbed", error);
            commands.entity(entity).try_remove::<Grabbed>();
        }
    }
}

pub(crate) fn move_characters(
    mut physics: ResMut<Physics>,
    mut characters: Query<(Entity, &mut CharacterController, &SyncState, Option<&mut Touched>), Allow<Disabled>>,
    time: Res<Time<Fixed>>,
    mut hits: Local<Vec<QueryHit>>,
    mut reporter: Reporter,
) {
    // Each character sees the moves of those before it, so the order affects the result. Key order is deterministic.
    let keyed =
        characters.iter().filter_map(|(entity, ..)| physics.body(entity).map(|body| (body.key(), entity, body.id())));
    let mut keyed: Vec<_> = keyed.collect();
    keyed.sort_unstable_by_key(|&(key, ..)| key);
    for (_, entity, body) in keyed {
        let Ok((_, mut character, sync, touched)) = characters.get_mut(entity) else { continue };
        let desired = character.desired_velocity * time.timestep().as_secs_f32();
        let moved = if let Some(mut touched) = touched {
            let moved = physics.world.move_character_into(body, &character.settings, desired, &mut hits);
            touched.replace(hits.drain(..).map(EntityHit::from));
            moved
        } else {
            physics.world.move_character(body, &character.settings, desired)
        };
        match moved {
            Ok(movement) => character.movement = movement,
            Err(error) if character.is_changed() || has_just_entered_play(sync, &physics) => {
                reporter.report(entity, "CharacterController", error);
            }
            Err(_) => {}
        }
    }
}

/// Writes every character's velocity. `write_moved` misses a character that has just stopped, since it did not move.
pub(crate) fn write_characters(
    physics: Res<Physics>,
    mut characters: Query<(&mut SyncState, &mut Velocity), With<CharacterController>>,
) {
    for (mut sync, mut velocity) in &mut characters {
        if let Some(Ok(body)) = sync.body.map(|body| physics.world.body(body)) {
            sync.velocity = velocity_of(body);
            velocity.set_if_neq(sync.velocity);
        }
    }
}
