//! A world's settings, and what a step works out from them.

use super::check;
use super::error::Result;
use super::limits::MAX_SUBSTEPS;
use super::setters::setters;
use crate::math::{Vec2, max, min};

/// How the coefficients of two shapes are combined into that of their contact.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Mixing {
    /// The square root of their product.
    GeometricMean,
    /// Half their sum.
    Average,
    /// The smaller.
    Min,
    /// The larger.
    Max,
    /// Their product.
    Multiply,
}

impl Mixing {
    #[inline]
    pub(crate) fn mix(self, a: f32, b: f32) -> f32 {
        match self {
            Self::GeometricMean => (a * b).sqrt(),
            Self::Average => 0.5 * (a + b),
            Self::Min => min(a, b),
            Self::Max => max(a, b),
            Self::Multiply => a * b,
        }
    }
}

/// Which of the two solvers holds bodies together and apart.
///
/// The fast one is a soft solver for piles and crowds. The exact one is rigid at any ratio of masses, and costs about
/// ten times as much for each contact and joint. It takes up to [`MAX_EXACT_BODIES`](crate::limits::MAX_EXACT_BODIES)
/// that touch or are joined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Solver {
    /// The exact solver for the mechanisms that the fast one cannot hold, such as cranes, welded beams and loaded
    /// gears. The fast one for all else, including piles, ragdolls, cars, and bridges and nets of like links.
    #[default]
    Auto,
    /// The fast solver.
    Fast,
    /// The exact solver.
    Exact,
}

/// The adjustable constants of a world's simulation.
///
/// Settings in metres are multiplied by [`length_unit`](field@Self::length_unit), so a game in pixels sets that alone.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(default, deny_unknown_fields))]
#[non_exhaustive]
pub struct Settings {
    /// World units in a metre; 1 by default.
    pub length_unit: f32,
    /// Gravity in world units a second squared. By default, 10 metres along -y.
    pub gravity: Option<Vec2>,
    /// The length of a step, in seconds; 1/60 by default.
    pub dt: f64,
    /// Solver passes in a step; 4 by default. More make stacks and chains stiffer.
    pub substeps: u32,
    /// The frequency of a contact's spring in the fast solver, doubled against static and kinematic bodies; 40 by
    /// default. It is capped at a quarter of the substep rate, and lower for a contact that would be unstable there.
    pub contact_hertz: f32,
    /// The damping ratio of a contact's spring in the fast solver; 10 by default. It is capped where more would be
    /// unstable, which is at 15 on the other defaults.
    pub contact_damping: f32,
    /// The maximum speed at which overlapping bodies are pushed apart, in metres a second; 1 by default. Bodies that
    /// slide over each other get 15% of their sliding speed on top.
    pub push_speed: f32,
    /// How far ahead of touching a contact is made, in metres, so that a gentle landing needs no overlap; 0.02 by
    /// default.
    pub contact_margin: f32,
    /// The frequency at which the fast solver's joints close their errors; 68 by default. It is capped at 30% of the
    /// substep rate.
    pub joint_hertz: f32,
    /// The damping ratio with which the fast solver's joints close their errors; 4 by default.
    pub joint_damping: f32,
    /// The approach speed below which nothing bounces, in world units a second. By default it is what gravity adds in
    /// two steps, which stops jitter on the ground and is 0 in space.
    pub bounce_threshold: Option<f32>,
    /// The approach speed from which a contact reports a hit, in metres a second; 1 by default.
    pub hit_speed: f32,
    /// Whether resting islands fall asleep; on by default.
    pub sleep: bool,
    /// A body counts as at rest while its fastest point is slower than this, in metres a second; 0.05 by default. It is
    /// capped at half a contact margin a step.
    pub sleep_speed: f32,
    /// How long all of an island must rest before it sleeps, in seconds; 0.5 by default.
    pub sleep_time: f32,
    /// The speed cap, in metres a second; 1000 by default. A body that reaches it is reported in the world's warnings.
    pub max_speed: f32,
    /// The spin cap, in radians a second; 400 by default.
    pub max_spin: f32,
    /// Whether fast bodies are stopped at what they would pass through; on by default.
    pub continuous: bool,
    /// How two shapes' frictions are combined; [`Mixing::GeometricMean`] by default.
    pub friction_mixing: Mixing,
    /// How two shapes' restitutions are combined; [`Mixing::Max`] by default.
    pub restitution_mixing: Mixing,
    /// The solver of the bodies that have no [`solver`](field@crate::Body::solver) of their own; [`Solver::Auto`] by
    /// default.
    pub solver: Solver,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            length_unit: 1.0,
            gravity: None,
            dt: 1.0 / 60.0,
            substeps: 4,
            contact_hertz: 40.0,
            contact_damping: 10.0,
            push_speed: 1.0,
            contact_margin: 0.02,
            joint_hertz: 68.0,
            joint_damping: 4.0,
            bounce_threshold: None,
            hit_speed: 1.0,
            sleep: true,
            sleep_speed: 0.05,
            sleep_time: 0.5,
            max_speed: 1000.0,
            max_spin: 400.0,
            continuous: true,
            friction_mixing: Mixing::GeometricMean,
            restitution_mixing: Mixing::Max,
            solver: Solver::Auto,
        }
    }
}

impl Settings {
    setters! {
        length_unit(units_per_metre: f32) = units_per_metre;
        gravity(gravity: impl Into<Vec2>) = Some(gravity.into());
        dt(seconds: f64) = seconds;
        substeps(count: u32) = count;
        contact_hertz(hertz: f32) = hertz;
        contact_damping(ratio: f32) = ratio;
        push_speed(speed: f32) = speed;
        contact_margin(metres: f32) = metres;
        joint_hertz(hertz: f32) = hertz;
        joint_damping(ratio: f32) = ratio;
        bounce_threshold(speed: f32) = Some(speed);
        hit_speed(speed: f32) = speed;
        sleep(on: bool) = on;
        sleep_speed(speed: f32) = speed;
        sleep_time(seconds: f32) = seconds;
        max_speed(speed: f32) = speed;
        max_spin(spin: f32) = spin;
        continuous(on: bool) = on;
        friction_mixing(rule: Mixing) = rule;
        restitution_mixing(rule: Mixing) = rule;
        solver(solver: Solver) = solver;
    }

    pub(crate) fn check(&self) -> Result<()> {
        check::range("length_unit", self.length_unit, 1e-4, 1e5)?;
        self.gravity.map_or(Ok(()), |gravity| check::offset("gravity", gravity))?;
        check::range("dt", self.dt, 1e-6, 1.0)?;
        check::range("substeps", self.substeps, 1, MAX_SUBSTEPS)?;
        check::range("contact_hertz", self.contact_hertz, 0.1, 1e6)?;
        check::range("contact_damping", self.contact_damping, 0.0, 1e3)?;
        check::range("push_speed", self.push_speed, 0.0, 1e5)?;
        check::range("contact_margin", self.contact_margin, 1e-5, 10.0)?;
        check::range("joint_hertz", self.joint_hertz, 0.1, 1e6)?;
        check::range("joint_damping", self.joint_damping, 0.0, 1e3)?;
        self.bounce_threshold.map_or(Ok(()), |speed| check::amount("bounce_threshold", speed))?;
        check::amount("hit_speed", self.hit_speed)?;
        check::range("sleep_speed", self.sleep_speed, 0.0, 1e5)?;
        check::amount("sleep_time", self.sleep_time)?;
        check::range("max_speed", self.max_speed, 1e-3, 1e5)?;
        check::range("max_spin", self.max_spin, 1e-3, 1e5)
    }

    /// Gravity in world units.
    pub(crate) fn effective_gravity(&self) -> Vec2 {
        self.gravity.unwrap_or(Vec2::new(0.0, -10.0 * self.length_unit))
    }

    /// The contact margin in world units.
    pub(crate) fn margin(&self) -> f32 {
        self.contact_margin * self.length_unit
    }

    /// The linear slop in world units. Shapes that are nearer than this count as touching, and surfaces as flush.
    pub(crate) fn slop(&self) -> f32 {
        0.25 * self.margin()
    }
}

/// The settings in world units, for a step of one length.
#[derive(Clone, Copy, Debug)]
pub(crate) struct StepParams {
    pub settings: Settings,
    pub dt: f32,
    /// The length of a substep, in seconds.
    pub h: f32,
    pub gravity: Vec2,
    pub margin: f32,
    /// See [`Settings::slop`].
    pub slop: f32,
    pub push_speed: f32,
    pub bounce_threshold: f32,
    pub sleep_speed: f32,
    pub max_speed: f32,
}

impl StepParams {
    pub fn new(settings: &Settings, dt: f64) -> Self {
        let (unit, gravity) = (settings.length_unit, settings.effective_gravity());
        Self {
            settings: *settings,
            dt: dt as f32,
            h: (dt / f64::from(settings.substeps)) as f32,
            gravity,
            margin: settings.margin(),
            slop: settings.slop(),
            push_speed: settings.push_speed * unit,
            bounce_threshold: settings.bounce_threshold.unwrap_or(2.0 * gravity.length() * settings.dt as f32),
            sleep_speed: min(settings.sleep_speed * unit, 0.5 * settings.margin() / dt as f32),
            max_speed: settings.max_speed * unit,
        }
    }
}
