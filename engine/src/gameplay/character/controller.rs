//! Move and slide: walks, climbs steps and flies a character among obstacles that stay where they are.

use super::obstacles::{INTO_SURFACE_COSINE, Obstacle, Obstacles, TOUCHING_SKINS};
use super::settings::{CharacterParams, Movement};
use crate::definition::BodyId;
use crate::math::{Vec2, max, min};
use crate::query::QueryHit;

/// The most surfaces that one move follows. What is left of the move after them is dropped.
const MAX_SLIDES: usize = 16;

/// The most surfaces for a move that the character does not make itself: being carried, or being pushed out of an
/// overlap.
const MAX_PASSIVE_SLIDES: usize = 3;

/// The most overlaps that a character is pushed out of in one move.
const MAX_DEPENETRATIONS: usize = 8;

/// A character is pushed out of what is nearer than this, in skins. It is under one, so that rounding does not push a
/// character that is resting.
const TOO_NEAR_SKINS: f32 = 0.95;

/// What is added to the step height, in skins, so that a step of just that height is climbed however it rounds.
const STEP_TOLERANCE_SKINS: f32 = 0.1;

/// The least that a character moves forward onto a step, in skins, so that it gets over the edge however slowly it
/// walks.
const MIN_STRIDE_SKINS: f32 = 2.0;

/// A step has been climbed only if the character got this far forward, in skins. Otherwise it is against a wall.
const MIN_STEP_PROGRESS_SKINS: f32 = 0.5;

/// A ceiling's normal points down with at least this cosine, which is 60 degrees, even if steeper ground is walkable.
const MIN_CEILING_COSINE: f32 = 0.5;

/// How the ground moves a character that stands on it.
#[derive(Clone, Copy)]
pub(super) struct Carry {
    pub platform: BodyId,
    pub translation: Vec2,
}

/// Moves a character with its ground, and then by `desired`. Also returns the walls and ceilings that blocked it.
///
/// If there is a `path`, the end of each straight part of the move is added to it.
pub(super) fn move_and_slide(
    obstacles: &Obstacles,
    carry: Option<Carry>,
    desired: Vec2,
    path: Option<&mut Vec<Vec2>>,
) -> (Movement, Vec<QueryHit>) {
    let params = obstacles.params;
    let mut controller = Controller { obstacles, params, movement: Movement::default(), blockers: Vec::new(), path };
    if let Some(Carry { platform, translation }) = carry {
        controller.slide_passively(translation, |obstacle| obstacle.tag.body != platform);
        controller.movement.carried = controller.at();
    }
    controller.depenetrate();

    let rise = desired.dot(params.up);
    if rise > 0.0 {
        controller.fly(desired);
        return (controller.movement, controller.blockers);
    }
    let mut ground = obstacles.ground(controller.at());
    if ground.is_none() && carry.is_some() {
        // A lift that has just reversed leaves the character a little way above it.
        ground = controller.snap_to_ground(params.snap_distance);
    }
    if let Some(ground) = ground {
        let is_still_grounded = controller.walk(ground, desired);
        if !is_still_grounded {
            controller.fly(params.up * rise);
        }
    } else {
        controller.fly(desired);
    }
    controller.movement.ground = obstacles.ground(controller.at());
    (controller.movement, controller.blockers)
}

/// A move in progress.
struct Controller<'a> {
    obstacles: &'a Obstacles<'a>,
    params: CharacterParams,
    movement: Movement,
    blockers: Vec<QueryHit>,
    path: Option<&'a mut Vec<Vec2>>,
}

impl Controller<'_> {
    /// The character's offset from where it started.
    fn at(&self) -> Vec2 {
        self.movement.translation
    }

    fn path_length(&self) -> usize {
        self.path.as_ref().map_or(0, |path| path.len())
    }

    /// Undoes a trial that began at `start`, when the path had this length.
    fn go_back(&mut self, start: Vec2, path_length: usize) {
        self.movement.translation = start;
        if let Some(path) = &mut self.path {
            path.truncate(path_length);
        }
    }

    /// Goes straight until it hits an obstacle that passes `filter`. Returns the distance left and the hit, if any.
    fn advance(&mut self, direction: Vec2, length: f32, filter: impl Fn(&Obstacle) -> bool) -> Option<(f32, QueryHit)> {
        let cast = self.obstacles.cast(self.at(), direction, length, filter);
        self.movement.translation += direction * cast.map_or(length, |cast| cast.travelled);
        if let Some(path) = &mut self.path {
            path.push(self.movement.translation);
        }
        cast.map(|cast| (length - cast.travelled, cast.hit))
    }

    /// Slides along whatever is in the way, with no regard for slopes or steps, and reports no hits.
    fn slide_passively(&mut self, mut remaining: Vec2, filter: impl Fn(&Obstacle) -> bool) {
        for _ in 0..MAX_PASSIVE_SLIDES {
            let Some(direction) = remaining.normalized() else { return };
            let Some((distance_left, hit)) = self.advance(direction, remaining.length(), &filter) else { return };
            remaining = clip_to_surface(direction * distance_left, hit.normal);
        }
    }

    /// Backs away from the obstacles that are too near, deepest first, without passing through any other.
    fn depenetrate(&mut self) {
        let obstacles = self.obstacles;
        let CharacterParams { up, walkable_cosine, skin, .. } = self.params;
        let deepest = |at: Vec2| {
            let too_near = obstacles.within(at, TOO_NEAR_SKINS * skin).filter(|(obstacle, _)| !obstacle.is_dynamic);
            too_near.map(|(_, hit)| hit).reduce(|a, b| if b.distance < a.distance { b } else { a })
        };
        for _ in 0..MAX_DEPENETRATIONS {
            let start = self.at();
            let Some(hit) = deepest(start) else { return };
            // Leave the ground straight upwards. Along its normal, the character would creep down slopes.
            let cosine = hit.normal.dot(up);
            let way_out = if cosine >= walkable_cosine { up / cosine } else { hit.normal };
            // What the character already overlaps does not block its way out.
            self.slide_passively(way_out * (skin - hit.distance), |obstacle| {
                !obstacle.is_dynamic && obstacle.separation(start).distance >= 0.0
            });
            if self.at() == start {
                break;
            }
        }
        self.movement.squeezed = deepest(self.at()).is_some_and(|hit| hit.distance < -skin);
    }

    /// Follows the ground for the level part of `desired`. Returns whether the character is still on the ground.
    fn walk(&mut self, mut ground: QueryHit, desired: Vec2) -> bool {
        let CharacterParams { up, walkable_cosine, snap_distance, skin, .. } = self.params;
        let sideways = desired.cross(up);
        let sign = if sideways < 0.0 { 1.0 } else { -1.0 };
        let mut distance_left = sideways.abs();
        let mut last_climb = 0.0;
        for _ in 0..MAX_SLIDES {
            if distance_left <= 0.0 {
                break;
            }
            let start = self.at();
            let stop = self.advance(ground.normal.perp() * sign, distance_left, |_| true);
            last_climb = max((self.at() - start).dot(up), 0.0);
            let Some((left_at_hit, hit)) = stop else { break };
            if hit.normal.dot(up) >= walkable_cosine {
                (distance_left, ground) = (left_at_hit, hit);
            } else if let Some(on_step) = self.step_up(&ground, up.perp() * sign, left_at_hit) {
                (distance_left, ground) = on_step;
            } else {
                self.record_blocker(hit);
                break;
            }
        }
        // Going up a slope may have taken the character past the crest, so the snap also covers that climb.
        self.snap_to_ground(snap_distance + last_climb + TOUCHING_SKINS * skin).is_some()
    }

    /// Tries going up, forward and down again. Returns the distance left and the new ground, or else stays where it
    /// was.
    fn step_up(&mut self, ground: &QueryHit, forward: Vec2, distance_left: f32) -> Option<(f32, QueryHit)> {
        let CharacterParams { up, step_height, skin, .. } = self.params;
        let (start, path_length) = (self.at(), self.path_length());
        let ground_height = max(self.obstacles.height(start, ground.point), -skin);
        let max_height = ground_height + step_height + STEP_TOLERANCE_SKINS * skin;
        self.advance(up, max_height + skin, |_| true);

        // The stride is at most the step height, so that it covers no more than one stair.
        let raised = self.at();
        let stride = max(min(distance_left, step_height), MIN_STRIDE_SKINS * skin);
        self.advance(forward, stride, |_| true);
        let progress = (self.at() - raised).dot(forward);

        if let Some(landing) = self.snap_to_ground((raised - start).dot(up) + skin)
            && progress > MIN_STEP_PROGRESS_SKINS * skin
            && self.obstacles.height(start, landing.point) <= max_height
        {
            return Some((distance_left - progress, landing));
        }
        self.go_back(start, path_length);
        None
    }

    /// Goes down onto ground that lies within `depth`, or else stays where it is. Returns what the character then
    /// stands on.
    fn snap_to_ground(&mut self, depth: f32) -> Option<QueryHit> {
        let (start, path_length) = (self.at(), self.path_length());
        if self.advance(-self.params.up, depth, |_| true).is_some()
            && let Some(ground) = self.obstacles.ground(self.at())
        {
            return Some(ground);
        }
        self.go_back(start, path_length);
        self.obstacles.ground(start)
    }

    /// Moves through the air, sliding along what it meets, and walks on if it lands.
    fn fly(&mut self, desired: Vec2) {
        let CharacterParams { up, walkable_cosine, .. } = self.params;
        let is_falling = desired.dot(up) <= 0.0;
        let mut remaining = desired;
        let mut previous_normal = Vec2::ZERO;
        for _ in 0..MAX_SLIDES {
            let Some(direction) = remaining.normalized() else { return };
            let Some((distance_left, hit)) = self.advance(direction, remaining.length(), |_| true) else { return };
            remaining = direction * distance_left;
            if is_falling && let Some(ground) = self.obstacles.as_walkable(self.at(), hit) {
                self.walk(ground, remaining);
                return;
            }

            let cosine = hit.normal.dot(up);
            let rise = remaining.dot(up);
            let mut slide = clip_to_surface(remaining, hit.normal);
            if cosine < walkable_cosine {
                self.record_blocker(hit);
                // Pressing against a steep slope must neither slow a fall nor add to a jump.
                if cosine > 0.0 && rise <= 0.0 && (remaining - up * rise).dot(hit.normal) < 0.0 {
                    slide = clip_to_surface(up * rise, hit.normal);
                } else if cosine > 0.0 && rise > 0.0 && slide.dot(up) > rise {
                    slide = slide * (rise / slide.dot(up));
                }
            }

            let is_in_corner = slide.dot(previous_normal) < -INTO_SURFACE_COSINE * distance_left;
            // Only a fall may be turned against the desired direction, as it is by a steep slope.
            let is_turned_back = (!is_falling || up == Vec2::ZERO) && slide.dot(desired) <= 0.0;
            if is_in_corner || is_turned_back {
                return;
            }
            remaining = slide;
            previous_normal = hit.normal;
        }
    }

    fn record_blocker(&mut self, hit: QueryHit) {
        if hit.normal.dot(self.params.up) <= -max(self.params.walkable_cosine, MIN_CEILING_COSINE) {
            self.movement.ceiling = Some(hit);
        } else {
            self.movement.wall = Some(hit);
        }
        self.blockers.push(hit);
    }
}

/// A translation without the part that goes into a surface.
fn clip_to_surface(translation: Vec2, normal: Vec2) -> Vec2 {
    translation - normal * min(translation.dot(normal), 0.0)
}
