//! Checkpoints, for rollback.

use std::sync::RwLock;

use sweep2d::{Checkpoint, World};

use crate::boundary::{create, edit, free, object, read, sw2_status, value};
use crate::world::{Instance, Script, sw2_world};

/// A world's whole state at one moment, in memory. Its cost grows with what is awake.
pub struct sw2_checkpoint(RwLock<Saved>);
object!(sw2_checkpoint(Saved), "checkpoint");

pub struct Saved {
    world: Checkpoint,
    script: Script,
}

impl Instance {
    fn restore_with(&mut self, checkpoint: &Checkpoint, script: Script) {
        self.world.restore(checkpoint);
        self.script = script;
        self.events.clear();
    }

    /// Becomes a copy of a world that is stepped elsewhere, with the events of its last step.
    pub fn follow(&mut self, other: &World) {
        self.restore_with(&other.checkpoint(), Script::default());
        self.events.append(&self.world);
    }
}

/// Saves a world in a new checkpoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_checkpoint_new(world: *const sw2_world, out: *mut *mut sw2_checkpoint) -> sw2_status {
    create(out, || read(world).map(|world| Saved { world: world.checkpoint(), script: world.script.clone() }))
}

/// Saves a world over an old checkpoint, and allocates nothing if that has held as much before.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_checkpoint_save(checkpoint: *mut sw2_checkpoint, world: *const sw2_world) -> sw2_status {
    edit(checkpoint, |saved| {
        let world = read(world)?;
        world.save_into(&mut saved.world);
        saved.script = world.script.clone();
        Ok(())
    })
}

/// Frees a checkpoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_checkpoint_free(checkpoint: *mut sw2_checkpoint) -> sw2_status {
    free(checkpoint)
}

/// How many steps the world had taken.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_checkpoint_step_count(checkpoint: *const sw2_checkpoint) -> u64 {
    value(checkpoint, |saved| saved.world.step_count())
}

/// Undoes everything since a checkpoint. Handles from before it are valid again, and those made since are refused.
/// It empties the lists of events, so that none is handled twice.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_restore(world: *mut sw2_world, checkpoint: *const sw2_checkpoint) -> sw2_status {
    edit(world, |world| read(checkpoint).map(|saved| world.restore_with(&saved.world, saved.script.clone())))
}
