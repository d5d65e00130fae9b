//! Finds everything that a character touched, from the path that it took.

use super::obstacles::{Obstacle, Obstacles, TOUCHING_SKINS};
use crate::geometry::{Line, shape_cast};
use crate::math::Vec2;
use crate::query::QueryHit;

/// The obstacles that the character came to touch on its way along `path`, or touches at its end. Each is given as the
/// slot of the character's shape and the last hit. What the character only left is not among them.
pub(super) fn touched_obstacles(obstacles: &Obstacles, path: &[Vec2]) -> Vec<(u32, QueryHit)> {
    let reach = TOUCHING_SKINS * obstacles.params.skin;
    // A character that went nowhere has one part of no length.
    let path = if path.is_empty() { &[Vec2::ZERO] } else { path };
    let last_hit = |obstacle: &Obstacle| {
        let mut parts = (0..path.len()).rev().map(|end| (path[..end].last().copied().unwrap_or_default(), path[end]));
        parts.find_map(|(from, to)| touch_in_part(obstacle, from, to, reach)).map(|hit| (obstacle.character_slot, hit))
    };
    obstacles.list.iter().filter_map(last_hit).collect()
}

/// Where the character is within `reach` of an obstacle at the end of a straight move, or else where it came that near.
fn touch_in_part(obstacle: &Obstacle, from: Vec2, to: Vec2, reach: f32) -> Option<QueryHit> {
    let in_passing = || {
        let center = obstacle.character.center;
        let line = Line::between(center + from, center + to);
        let (travelled, separation) = shape_cast(&obstacle.shape, &obstacle.character, &line, reach)?;
        (travelled > 0.0).then_some(separation)
    };
    let separation = Some(obstacle.separation(to)).filter(|at_end| at_end.distance < reach).or_else(in_passing)?;
    obstacle.blocks(separation.normal).then(|| obstacle.hit(separation))
}
