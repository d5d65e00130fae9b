//! A world's settings: their type, their keys in a scene file, and their conversion to and from the engine's.

use sweep2d::limits::MAX_SUBSTEPS;
use sweep2d::{self as engine, Mixing, Solver};

use super::convert::{Point, from_vec2, narrow, to_vec2, widen};
use crate::json::keys::{Keyword, OptionalKeys, keyword, optional_keys, record};
use crate::json::output::ObjectWriter;
use crate::json::part::json_part;
use crate::json::values::{boolean, integer, not_negative, nullable, point, positive};

/// The `world` object. `None` leaves a setting to the engine, whose [`Settings`](sweep2d::Settings) say more on each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// In scene units per second squared. `None` is `[0, -10]` times the length unit.
    pub gravity: Option<Point>,
    /// The length of a step, in seconds.
    pub dt: f64,
    /// Solver substeps in a step.
    pub substeps: u32,
    /// Whether resting bodies fall asleep.
    pub sleep: bool,
    /// The approach speed below which nothing bounces. `None` derives it from gravity and `dt`.
    pub bounce_threshold: Option<f64>,
    /// Scene units per metre.
    pub length_unit: f64,
    /// The frequency of a contact's spring.
    pub contact_hertz: Option<f64>,
    /// The damping ratio of a contact's spring.
    pub contact_damping: Option<f64>,
    /// The greatest speed at which overlapping bodies are pushed apart, in metres a second.
    pub push_speed: Option<f64>,
    /// How far ahead of touching a contact is made, in metres.
    pub contact_margin: Option<f64>,
    /// The frequency at which joints close their errors.
    pub joint_hertz: Option<f64>,
    /// The damping ratio with which joints close their errors.
    pub joint_damping: Option<f64>,
    /// The approach speed from which a contact reports a hit, in metres a second.
    pub hit_speed: Option<f64>,
    /// The speed below which a body rests, in metres a second.
    pub sleep_speed: Option<f64>,
    /// How long an island rests before it sleeps, in seconds.
    pub sleep_time: Option<f64>,
    /// The speed cap, in metres a second.
    pub max_speed: Option<f64>,
    /// The spin cap, in radians a second.
    pub max_spin: Option<f64>,
    /// Whether fast bodies are stopped at what they would pass through.
    pub continuous: bool,
    /// How the friction of two shapes is combined for their contact.
    pub friction_mixing: Mixing,
    /// How the restitution of two shapes is combined for their contact.
    pub restitution_mixing: Mixing,
    /// The solver of the bodies that name none.
    pub solver: Solver,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            gravity: None,
            dt: 1.0 / 60.0,
            substeps: 4,
            sleep: true,
            bounce_threshold: None,
            length_unit: 1.0,
            contact_hertz: None,
            contact_damping: None,
            push_speed: None,
            contact_margin: None,
            joint_hertz: None,
            joint_damping: None,
            hit_speed: None,
            sleep_speed: None,
            sleep_time: None,
            max_speed: None,
            max_spin: None,
            continuous: true,
            friction_mixing: Mixing::GeometricMean,
            restitution_mixing: Mixing::Max,
            solver: Solver::Auto,
        }
    }
}

impl Settings {
    /// The gravity in force, in scene units per second squared.
    pub fn effective_gravity(&self) -> Point {
        self.gravity.unwrap_or([0.0, -10.0 * self.length_unit])
    }
}

// In a scene file.

optional_keys!(Settings {
    gravity: nullable(point),
    dt: positive,
    substeps: integer(1..=MAX_SUBSTEPS),
    sleep: boolean,
    bounce_threshold: nullable(not_negative),
    length_unit: positive,
    contact_hertz: nullable(positive),
    contact_damping: nullable(not_negative),
    push_speed: nullable(not_negative),
    contact_margin: nullable(positive),
    joint_hertz: nullable(positive),
    joint_damping: nullable(not_negative),
    hit_speed: nullable(not_negative),
    sleep_speed: nullable(not_negative),
    sleep_time: nullable(not_negative),
    max_speed: nullable(positive),
    max_spin: nullable(positive),
    continuous: boolean,
    friction_mixing: keyword,
    restitution_mixing: keyword,
    solver: keyword,
});

json_part!(Settings, record);

impl Settings {
    fn write_fields(&self, writer: &mut ObjectWriter) {
        self.write_keys(&Self::default(), writer);
    }
}

impl Keyword for Mixing {
    const DESCRIPTION: &str = "mixing rule";
    const NAMES: &[&str] = &["geometric_mean", "average", "min", "max", "multiply"];
    const VALUES: &[Self] = &[Self::GeometricMean, Self::Average, Self::Min, Self::Max, Self::Multiply];
}

impl Keyword for Solver {
    const DESCRIPTION: &str = "solver";
    const NAMES: &[&str] = &["auto", "fast", "exact"];
    const VALUES: &[Self] = &[Self::Auto, Self::Fast, Self::Exact];
}

// To and from the engine.

impl Settings {
    /// The engine's form of these settings.
    pub fn to_engine(&self) -> engine::Settings {
        let default = engine::Settings::default();
        let mut settings = default;
        settings.gravity = self.gravity.map(to_vec2);
        settings.dt = self.dt;
        settings.substeps = self.substeps;
        settings.sleep = self.sleep;
        settings.bounce_threshold = self.bounce_threshold.map(narrow);
        settings.length_unit = narrow(self.length_unit);
        settings.contact_hertz = self.contact_hertz.map_or(default.contact_hertz, narrow);
        settings.contact_damping = self.contact_damping.map_or(default.contact_damping, narrow);
        settings.push_speed = self.push_speed.map_or(default.push_speed, narrow);
        settings.contact_margin = self.contact_margin.map_or(default.contact_margin, narrow);
        settings.joint_hertz = self.joint_hertz.map_or(default.joint_hertz, narrow);
        settings.joint_damping = self.joint_damping.map_or(default.joint_damping, narrow);
        settings.hit_speed = self.hit_speed.map_or(default.hit_speed, narrow);
        settings.sleep_speed = self.sleep_speed.map_or(default.sleep_speed, narrow);
        settings.sleep_time = self.sleep_time.map_or(default.sleep_time, narrow);
        settings.max_speed = self.max_speed.map_or(default.max_speed, narrow);
        settings.max_spin = self.max_spin.map_or(default.max_spin, narrow);
        settings.continuous = self.continuous;
        settings.friction_mixing = self.friction_mixing;
        settings.restitution_mixing = self.restitution_mixing;
        settings.solver = self.solver;
        settings
    }

    /// The settings that have this form in the engine.
    pub fn from_engine(settings: &engine::Settings) -> Self {
        let default = engine::Settings::default();
        let if_changed = |value: f32, default: f32| (value != default).then(|| widen(value));
        Self {
            gravity: settings.gravity.map(from_vec2),
            dt: settings.dt,
            substeps: settings.substeps,
            sleep: settings.sleep,
            bounce_threshold: settings.bounce_threshold.map(widen),
            length_unit: widen(settings.length_unit),
            contact_hertz: if_changed(settings.contact_hertz, default.contact_hertz),
            contact_damping: if_changed(settings.contact_damping, default.contact_damping),
            push_speed: if_changed(settings.push_speed, default.push_speed),
            contact_margin: if_changed(settings.contact_margin, default.contact_margin),
            joint_hertz: if_changed(settings.joint_hertz, default.joint_hertz),
            joint_damping: if_changed(settings.joint_damping, default.joint_damping),
            hit_speed: if_changed(settings.hit_speed, default.hit_speed),
            sleep_speed: if_changed(settings.sleep_speed, default.sleep_speed),
            sleep_time: if_changed(settings.sleep_time, default.sleep_time),
            max_speed: if_changed(settings.max_speed, default.max_speed),
            max_spin: if_changed(settings.max_spin, default.max_spin),
            continuous: settings.continuous,
            friction_mixing: settings.friction_mixing,
            restitution_mixing: settings.restitution_mixing,
            solver: settings.solver,
        }
    }
}
