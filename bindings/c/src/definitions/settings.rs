//! A world's settings.

use std::mem::MaybeUninit;

use sweep2d::{Mixing, Settings, Solver};

use crate::boundary::{definition, enumeration, fields, init, sw2_status};
use crate::values::sw2_vec2;

/// How the coefficients of two shapes are combined into that of their contact.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_mixing {
    SW2_MIXING_GEOMETRIC_MEAN = 0,
    SW2_MIXING_AVERAGE = 1,
    SW2_MIXING_MIN = 2,
    SW2_MIXING_MAX = 3,
    SW2_MIXING_MULTIPLY = 4,
}
enumeration!(sw2_mixing: Mixing {
    SW2_MIXING_GEOMETRIC_MEAN = GeometricMean,
    SW2_MIXING_AVERAGE = Average,
    SW2_MIXING_MIN = Min,
    SW2_MIXING_MAX = Max,
    SW2_MIXING_MULTIPLY = Multiply,
});

/// Which solver holds bodies together and apart.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_solver {
    /// The exact solver for the mechanisms that the fast one cannot hold, and the fast one for all else.
    SW2_SOLVER_AUTO = 0,
    /// A soft solver, for piles and crowds.
    SW2_SOLVER_FAST = 1,
    /// Rigid at any ratio of masses, and about ten times as dear.
    SW2_SOLVER_EXACT = 2,
}
enumeration!(sw2_solver: Solver { SW2_SOLVER_AUTO = Auto, SW2_SOLVER_FAST = Fast, SW2_SOLVER_EXACT = Exact });

/// The constants of a world's simulation. Those in metres are multiplied by `length_unit`, so a game in pixels sets
/// that alone.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_settings {
    pub struct_size: u32,
    /// World units in a metre.
    pub length_unit: f32,
    /// The length of a step, in seconds.
    pub dt: f64,
    pub has_gravity: bool,
    /// In world units a second squared. Without it, 10 metres along -y.
    pub gravity: sw2_vec2,
    /// Solver passes in a step. More make stacks and chains stiffer.
    pub substeps: u32,
    /// The frequency of a contact's spring in the fast solver.
    pub contact_hertz: f32,
    /// Its damping ratio.
    pub contact_damping: f32,
    /// The most speed at which overlapping bodies are pushed apart, in metres a second.
    pub push_speed: f32,
    /// How far ahead of touching a contact is made, in metres.
    pub contact_margin: f32,
    /// The frequency at which the fast solver's joints close their errors.
    pub joint_hertz: f32,
    /// Their damping ratio.
    pub joint_damping: f32,
    pub has_bounce_threshold: bool,
    /// The approach speed below which nothing bounces. Without it, what gravity adds in two steps.
    pub bounce_threshold: f32,
    /// The approach speed from which a contact reports a hit, in metres a second.
    pub hit_speed: f32,
    /// Whether resting islands fall asleep.
    pub sleep: bool,
    /// A body rests while its fastest point is slower than this, in metres a second.
    pub sleep_speed: f32,
    /// How long all of an island must rest before it sleeps, in seconds.
    pub sleep_time: f32,
    /// The speed cap, in metres a second.
    pub max_speed: f32,
    /// The spin cap, in radians a second.
    pub max_spin: f32,
    /// Whether fast bodies are stopped at what they would pass through.
    pub continuous: bool,
    pub friction_mixing: MaybeUninit<sw2_mixing>,
    pub restitution_mixing: MaybeUninit<sw2_mixing>,
    /// The solver of the bodies that have none of their own.
    pub solver: MaybeUninit<sw2_solver>,
}
definition!(sw2_settings, |settings| settings.copy_from(&Settings::default()));
fields!(sw2_settings: Settings {
    length_unit, dt, substeps, contact_hertz, contact_damping, push_speed, contact_margin, joint_hertz, joint_damping,
    hit_speed, sleep, sleep_speed, sleep_time, max_speed, max_spin, continuous, friction_mixing, restitution_mixing,
    solver;
    gravity if has_gravity, bounce_threshold if has_bounce_threshold
});

/// Sets the defaults, as `sw2_settings_default` does. `size` is `sizeof *settings`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_settings_init(settings: *mut sw2_settings, size: usize) -> sw2_status {
    init(settings, size)
}
