//! A character's settings, and the result of moving it.

use crate::definition::limits::MAX_SIZE;
use crate::definition::{Result, check, setters};
use crate::math::{Vec2, max};
use crate::query::QueryHit;

/// A surface is a wall if the cosine between its normal and up is within this of zero, which is about one degree. A
/// wall is never walkable, whatever the slope limit.
pub(super) const WALL_COSINE: f32 = 0.02;

/// What is taken off the cosine of the slope limit, so that a slope of just the limit is walkable however it rounds.
const SLOPE_TOLERANCE_COSINE: f32 = 1e-4;

/// The least and the most skin, in metres.
const MIN_SKIN: f32 = 1e-4;
const MAX_SKIN: f32 = 10.0;

/// How [`World::move_character`](crate::World::move_character) moves a body. It holds no state.
///
/// Its lengths are in metres, and are multiplied by the world's [`length_unit`](field@crate::Settings::length_unit).
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(
    feature = "serde",
    derive(serde::Serialize, serde::Deserialize),
    serde(default = "Character::top_down", deny_unknown_fields)
)]
#[non_exhaustive]
pub struct Character {
    /// Which way is up. With none, as in a game seen from above, there is no ground and everything is a wall.
    pub up: Option<Vec2>,
    /// The steepest ground that it stands on, in radians from level; 50 degrees by default.
    pub max_slope: f32,
    /// The highest step that it walks up, in metres; 0.3 by default.
    pub step_height: f32,
    /// The deepest drop that it follows without leaving the ground, in metres; 0.3 by default.
    pub snap_distance: f32,
    /// The gap that it keeps from everything, in metres; 0.01 by default.
    pub skin: f32,
    /// The most force with which it pushes a dynamic body. The default is the force that would accelerate its own mass
    /// at 30 metres a second squared.
    pub push_force: Option<f32>,
    /// The force with which it presses on a dynamic body that it stands on; 0 by default, which lets that body sleep.
    pub weight: f32,
    /// Whether it passes down through one-way platforms. One move is enough to leave the one that it stands on.
    pub drop_through: bool,
    /// Whether what it touches makes [contact begins](crate::Events::contact_begins) and ends; off by default. A touch
    /// lasts for as long as each step follows a move that makes it.
    pub events: bool,
}

impl Character {
    /// A character that walks on the ground, with this direction as up.
    pub fn new(up: impl Into<Vec2>) -> Self {
        Self { up: Some(up.into()), ..Self::top_down() }
    }

    /// A character seen from above, which only slides along walls and pushes bodies.
    pub fn top_down() -> Self {
        Self {
            up: None,
            max_slope: 50.0 * std::f32::consts::PI / 180.0,
            step_height: 0.3,
            snap_distance: 0.3,
            skin: 0.01,
            push_force: None,
            weight: 0.0,
            drop_through: false,
            events: false,
        }
    }

    setters! {
        max_slope(radians: f32) = radians;
        step_height(metres: f32) = metres;
        snap_distance(metres: f32) = metres;
        skin(metres: f32) = metres;
        push_force(force: f32) = Some(force);
        weight(force: f32) = force;
        drop_through(on: bool) = on;
        events(on: bool) = on;
    }

    /// Checks the settings, and puts them in world units.
    pub(super) fn params(&self, unit: f32) -> Result<CharacterParams> {
        check::range("max_slope", self.max_slope, 0.0, std::f32::consts::FRAC_PI_2)?;
        check::range("step_height", self.step_height, 0.0, MAX_SIZE / unit)?;
        check::range("snap_distance", self.snap_distance, 0.0, MAX_SIZE / unit)?;
        check::range("skin", self.skin, MIN_SKIN, MAX_SKIN)?;
        check::strength("push_force", self.push_force.unwrap_or(0.0))?;
        check::amount("weight", self.weight)?;
        Ok(CharacterParams {
            up: self.up.map_or(Ok(Vec2::ZERO), |up| check::direction("up", up))?,
            walkable_cosine: max(Vec2::from_angle(self.max_slope.into()).x - SLOPE_TOLERANCE_COSINE, WALL_COSINE),
            step_height: self.step_height * unit,
            snap_distance: self.snap_distance * unit,
            skin: self.skin * unit,
            drop_through: self.drop_through,
        })
    }
}

/// A character's settings in world units.
#[derive(Clone, Copy, Debug)]
pub(super) struct CharacterParams {
    /// A unit vector, or zero for a character that is seen from above.
    pub up: Vec2,
    /// The least cosine between up and the normal of walkable ground.
    pub walkable_cosine: f32,
    pub step_height: f32,
    pub snap_distance: f32,
    pub skin: f32,
    pub drop_through: bool,
}

/// The result of moving a character. Each [`QueryHit`]'s distance is the gap left between the character and that shape.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct Movement {
    /// How far it goes in the next step, in world units.
    pub translation: Vec2,
    /// The part of the translation that comes from the platform or conveyor under it.
    pub carried: Vec2,
    /// What it stands on once there. A character that is moving up stands on nothing.
    pub ground: Option<QueryHit>,
    /// The last wall or steep slope that it ran into.
    pub wall: Option<QueryHit>,
    /// The last ceiling that it ran into.
    pub ceiling: Option<QueryHit>,
    /// Whether it overlaps something and has no room to get out, as between a lift and a roof.
    pub squeezed: bool,
    /// Whether it passed through other characters, because it overlaps
    /// [`MAX_CHARACTER_OVERLAPS`](crate::limits::MAX_CHARACTER_OVERLAPS) of them.
    pub crowded: bool,
}
