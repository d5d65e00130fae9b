//! A step that is shorter than the world's own changes the warm-start forces only by its share of a whole step.
//!
//! Stopping a body in a short time takes a great force. The next step must not start by applying that force for a long
//! time.

use bytemuck::Pod;

use crate::definition::StepParams;
use crate::storage::{Awake, ContactForces, JointForces};

/// The forces of all constraints before the solver ran.
pub(super) struct SavedForces {
    /// The step's length as a share of the world's own.
    share: f32,
    contacts: Vec<ContactForces>,
    joints: Vec<JointForces>,
}

impl SavedForces {
    pub fn if_step_is_short(awake: &Awake, params: &StepParams) -> Option<Self> {
        let share = params.dt / params.settings.dt as f32;
        (share < 1.0).then(|| Self {
            share,
            contacts: awake.contacts.manifold.iter().map(|manifold| manifold.forces).collect(),
            joints: awake.joints.forces.iter().map(with_reaction_as_peaks).collect(),
        })
    }

    /// Moves the solver's new forces back towards the saved ones.
    pub fn blend_into(self, awake: &mut Awake) {
        for (manifold, old) in awake.contacts.manifold.iter_mut().zip(self.contacts) {
            blend(&mut manifold.forces, old, self.share);
        }
        for (new, old) in awake.joints.forces.iter_mut().zip(self.joints) {
            blend(new, old, self.share);
        }
    }
}

/// The forces with their peaks replaced by the size of the last reaction. The peaks are not state, so blending with the
/// last step's peaks would let a cache decide whether a joint breaks.
fn with_reaction_as_peaks(forces: &JointForces) -> JointForces {
    // Unlike `length`, this cannot overflow.
    let peak_force = forces.reaction_force.normalized().map_or(0.0, |unit| unit.dot(forces.reaction_force));
    JointForces { peak_force, peak_torque: forces.reaction_torque.abs(), ..*forces }
}

/// Blends each number of a struct that holds only `f32`s.
fn blend<T: Pod>(new: &mut T, old: T, share: f32) {
    let new: &mut [f32] = bytemuck::cast_slice_mut(std::slice::from_mut(new));
    let old: &[f32] = bytemuck::cast_slice(std::slice::from_ref(&old));
    new.iter_mut().zip(old).for_each(|(new, old)| *new = old + (*new - old) * share);
}
