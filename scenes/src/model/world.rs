use super::Point;

/// The `world` object. `None` leaves a setting to the engine.
#[derive(Clone, Debug, PartialEq)]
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
}

impl Default for Settings {
    fn default() -> Self {
        Self { gravity: None, dt: 1.0 / 60.0, substeps: 4, sleep: true, bounce_threshold: None, length_unit: 1.0 }
    }
}

impl Settings {
    /// The gravity in force, in scene units per second squared.
    pub fn effective_gravity(&self) -> Point {
        self.gravity.unwrap_or([0.0, -10.0 * self.length_unit])
    }
}
