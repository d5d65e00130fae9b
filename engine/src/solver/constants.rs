//! The passes of a substep, and the numbers that stay the same throughout a step.

use std::f32::consts::TAU;

use super::softness::Softness;
use crate::definition::StepParams;
use crate::math::min;

/// A kind of sweep over the constraints. It is an integer so that it can be a const parameter.
pub(crate) type Pass = u8;
/// Applies the impulses that the last step ended with. Only the first substep has this pass.
pub(super) const WARM_START: Pass = 0;
/// Solves before the bodies move, with a bias that closes position errors.
pub(super) const BIASED: Pass = 1;
/// Solves after the bodies have moved, with friction and without the bias.
pub(super) const RELAX: Pass = 2;
/// Solves only the joints' springs that have little damping, before the biased pass. Most groups have none.
pub(super) const SPRINGS: Pass = 3;

/// The highest frequency of a contact's spring, as a share of the substep rate. `contact/stability.rs` lowers it
/// further for the contacts that need it.
const MAX_CONTACT_RATE: f32 = 0.25;

/// The greatest damping of a contact's spring, as its damping ratio times its angular frequency times the substep. With
/// more, an impulse is carried over almost whole from substep to substep, and even a body with four contacts would be
/// crowded. See `contact/stability.rs`.
const MAX_CONTACT_DAMPING: f32 = 16.0;

/// The highest frequency of a joint's spring, as a share of the substep rate.
const MAX_JOINT_RATE: f32 = 0.3;

/// The contact frequency is multiplied by this against a body of infinite mass, so that loads press bodies less deeply
/// into the ground.
const INFINITE_MASS_HERTZ_FACTOR: f32 = 2.0;

/// The constants of a step.
#[derive(Clone, Copy)]
pub(crate) struct Constants<'a> {
    pub params: &'a StepParams,
    /// The length of a substep, in seconds.
    pub h: f32,
    pub inverse_h: f32,
    /// The cap on the speed at which overlapping bodies are pushed apart.
    pub push_speed: f32,
    /// For contacts between two dynamic bodies.
    pub contact_softness: Softness,
    /// For contacts with a body of infinite mass.
    pub infinite_mass_softness: Softness,
    pub joint_softness: Softness,
}

impl<'a> Constants<'a> {
    pub fn new(params: &'a StepParams) -> Self {
        let settings = &params.settings;
        let h = params.h;
        let contact_softness = |hertz| {
            let hertz = min(hertz, MAX_CONTACT_RATE / h);
            Softness::new(hertz, min(settings.contact_damping, MAX_CONTACT_DAMPING / (TAU * hertz * h)), h)
        };
        Self {
            params,
            h,
            inverse_h: 1.0 / h,
            push_speed: params.push_speed,
            contact_softness: contact_softness(settings.contact_hertz),
            infinite_mass_softness: contact_softness(INFINITE_MASS_HERTZ_FACTOR * settings.contact_hertz),
            joint_softness: Softness::new(min(settings.joint_hertz, MAX_JOINT_RATE / h), settings.joint_damping, h),
        }
    }
}
