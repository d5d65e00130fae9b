//! The shapes near a character, and what it would touch if it were somewhere among them.
//!
//! The character's position is given as `at`, its offset from where it starts.

use super::settings::{CharacterParams, WALL_COSINE};
use crate::definition::ShapeTag;
use crate::geometry::{Line, Placed, RayEntry, Separation, separation, shape_cast};
use crate::math::{Position, Vec2, max, min};
use crate::narrowphase::SolidSide;
use crate::query::QueryHit;

/// An obstacle blocks a move only if it would come this near, in skins. The next tile of a flush floor never does.
const BLOCKING_SKINS: f32 = 0.75;

/// An obstacle that is this near, in skins, is touched.
pub(super) const TOUCHING_SKINS: f32 = 1.5;

/// A move goes into a surface only if the cosine between it and the inward normal is at least this. Less is the
/// rounding error of a move along the surface.
pub(super) const INTO_SURFACE_COSINE: f32 = 1e-4;

/// The ground is the surface with the greatest cosine to up, less this much for each skin of distance. Of two equal
/// slopes, the nearer then wins.
const GROUND_COSINE_PER_SKIN: f32 = 0.01;

/// Two steep surfaces hold a character up if the upward parts of their normals add up to more than this. Two walls do
/// not.
const WEDGE_COSINE_SUM: f32 = 2.0 * WALL_COSINE;

/// How far past an edge the ray that looks for a surface is cast, in skins. Right on the edge, it could miss.
const EDGE_PROBE_SKINS: f32 = 0.5;

/// One of the character's shapes, and a shape that it could meet.
#[derive(Clone, Copy)]
pub(super) struct Obstacle<'a> {
    /// The character's shape, where it starts.
    pub character: Placed<'a>,
    /// The slot of the character's shape.
    pub character_slot: u32,
    pub shape: Placed<'a>,
    pub tag: ShapeTag,
    /// Only a one-way shape has one.
    pub solid_side: Option<SolidSide>,
    /// A dynamic body that overlaps the character is pushed out by its contact, so the character does not back away.
    pub is_dynamic: bool,
}

impl Obstacle<'_> {
    pub fn separation(&self, at: Vec2) -> Separation {
        separation(&self.shape, &Placed { center: self.character.center + at, ..self.character })
    }

    pub fn blocks(&self, normal: Vec2) -> bool {
        self.solid_side.is_none_or(|side| side.blocks(normal))
    }

    pub fn hit(&self, Separation { distance, normal, point }: Separation) -> QueryHit {
        QueryHit { target: self.tag, point: point - normal * distance, normal, distance }
    }
}

/// Where a cast of the character is stopped.
#[derive(Clone, Copy)]
pub(super) struct CastHit {
    pub travelled: f32,
    pub hit: QueryHit,
}

/// Everything that a character could meet in one move.
pub(super) struct Obstacles<'a> {
    /// In key order, for each of the character's shapes in turn.
    pub list: Vec<Obstacle<'a>>,
    pub params: CharacterParams,
    /// A point level with the bottom of the character where it starts.
    pub feet: Position,
}

impl<'a> Obstacles<'a> {
    /// Casts the character along a unit vector, for at most `length`, against the obstacles that pass `filter`. It
    /// stops a skin short of them.
    pub fn cast(&self, at: Vec2, direction: Vec2, length: f32, filter: impl Fn(&Obstacle) -> bool) -> Option<CastHit> {
        let skin = self.params.skin;
        let mut first: Option<CastHit> = None;
        let mut free_distance = length;
        for obstacle in self.list.iter().filter(|obstacle| filter(obstacle)) {
            let Obstacle { character, shape, .. } = obstacle;
            let unit = [direction.x.into(), direction.y.into()];
            let line = Line { from: character.center + at, unit, length: (length + skin).into() };
            let Some((to_blocking, blocking)) = shape_cast(shape, character, &line, BLOCKING_SKINS * skin) else {
                continue;
            };
            if blocking.normal.dot(direction) > -INTO_SURFACE_COSINE || !obstacle.blocks(blocking.normal) {
                continue;
            }
            let (to_skin, at_skin) = shape_cast(shape, character, &line, skin).unwrap_or((0.0, blocking));
            // Hits are ordered by `to_blocking`. A face then comes before the corner of the tile beside it, even when
            // `to_skin` is zero for both.
            if to_skin <= length && first.is_none_or(|first| to_blocking < first.travelled) {
                let hit = QueryHit { normal: blocking.normal, ..obstacle.hit(at_skin) };
                first = Some(CastHit { travelled: to_blocking, hit });
            }
            free_distance = min(free_distance, to_skin);
        }
        first.map(|first| CastHit { travelled: free_distance, ..first })
    }

    /// Every obstacle that is nearer to the character than `distance`, and is solid from that side.
    pub fn within(&self, at: Vec2, distance: f32) -> impl Iterator<Item = (&Obstacle<'a>, QueryHit)> {
        let all = self.list.iter().map(move |obstacle| (obstacle, obstacle.hit(obstacle.separation(at))));
        all.filter(move |(obstacle, hit)| hit.distance < distance && obstacle.blocks(hit.normal))
    }

    /// How far a point lies above the character's feet.
    pub fn height(&self, at: Vec2, point: Position) -> f32 {
        (point - (self.feet + at)).dot(self.params.up)
    }

    /// What the character stands on: the most level surface that it touches, or else a wedge between two steep ones.
    pub fn ground(&self, at: Vec2) -> Option<QueryHit> {
        let CharacterParams { up, skin, .. } = self.params;
        let score = |hit: &QueryHit| hit.normal.dot(up) - GROUND_COSINE_PER_SKIN * hit.distance / skin;
        let mut best: Option<QueryHit> = None;
        // A steep surface on each side of the character.
        let mut steep = [None; 2];
        for (_, hit) in self.within(at, TOUCHING_SKINS * skin) {
            if let Some(hit) = self.as_walkable(at, hit) {
                best = best.filter(|best| score(best) >= score(&hit)).or(Some(hit));
            } else if hit.normal.dot(up) > -WALL_COSINE {
                steep[usize::from(hit.normal.cross(up) > 0.0)] = Some(hit);
            }
        }
        best.or(match steep {
            [Some(a), Some(b)] if (a.normal + b.normal).dot(up) > WEDGE_COSINE_SUM => {
                let more_level = if b.normal.dot(up) > a.normal.dot(up) { b } else { a };
                Some(QueryHit { normal: up, ..more_level })
            }
            _ => None,
        })
    }

    /// The hit with the normal of its surface, if the character can stand there.
    ///
    /// A round foot meets the edge of a step at a steep angle, so a short ray looks at what lies just past the edge.
    pub fn as_walkable(&self, at: Vec2, hit: QueryHit) -> Option<QueryHit> {
        let CharacterParams { up, walkable_cosine, skin, step_height, .. } = self.params;
        let cosine = hit.normal.dot(up);
        if cosine >= walkable_cosine {
            return Some(hit);
        }
        if cosine < WALL_COSINE || self.height(at, hit.point) > step_height {
            return None;
        }
        // The ray runs from a skin above the edge to a skin below it.
        let past_edge = (up * cosine - hit.normal).normalized()?;
        let above = hit.point + past_edge * (EDGE_PROBE_SKINS * skin) + up * skin;
        let line = Line::between(above, above - up * (2.0 * skin));
        let entries = self.list.iter().filter_map(|obstacle| obstacle.shape.ray(&line));
        let crossings = entries.map(|entry| match entry {
            RayEntry::Inside => (0.0, Vec2::ZERO),
            RayEntry::At(distance, normal) => (max(distance, 0.0), normal),
        });
        let (_, normal) = crossings.reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        (normal.dot(up) >= walkable_cosine).then_some(QueryHit { normal, ..hit })
    }
}
