//! The shapes near a character, and what it would touch if it were somewhere among them.

use super::CharacterParams;
use crate::definition::ShapeTag;
use crate::geometry::{Entry, Line, Placed, Separation, separation, sweep};
use crate::math::{Position, Vec2, max, min};
use crate::query::QueryHit;

/// Only what would come within this share of the skin is in the way. The next tile of a flush floor never does.
const BLOCKING: f32 = 0.75;

/// What lies within this many skins is touched.
pub(super) const TOUCHING: f32 = 1.5;

/// One of the character's shapes, where it starts, and a shape that it could meet.
#[derive(Clone, Copy)]
pub(crate) struct Obstacle<'a> {
    pub own: Placed<'a>,
    pub other: Placed<'a>,
    pub tag: ShapeTag,
    /// A direction, and the least part along it of a normal that blocks.
    pub solid_side: Option<(Vec2, f32)>,
    /// Whether it is dynamic, so that it gives way to the character, and not the character to it.
    pub yields: bool,
}

impl Obstacle<'_> {
    fn apart(&self, at: Vec2) -> Separation {
        separation(&self.other, &Placed { center: self.own.center + at, ..self.own })
    }

    fn is_solid_along(&self, normal: Vec2) -> bool {
        self.solid_side.is_none_or(|(side, least)| side.dot(normal) > least)
    }

    fn hit(&self, apart: Separation) -> QueryHit {
        let point = apart.point - apart.normal * apart.distance;
        QueryHit { target: self.tag, point, normal: apart.normal, distance: apart.distance }
    }
}

/// Places are given as offsets from where the character starts.
pub(crate) struct Surroundings<'a> {
    /// In key order.
    pub obstacles: Vec<Obstacle<'a>>,
    pub rules: CharacterParams,
    /// A point level with the bottom of the character where it starts.
    pub feet: Position,
}

impl<'a> Surroundings<'a> {
    /// How far the character gets along a unit vector, if something stops it within `length`, and what does.
    pub fn cast(
        &self,
        at: Vec2,
        heading: Vec2,
        length: f32,
        counts: impl Fn(&Obstacle) -> bool,
    ) -> Option<(f32, QueryHit)> {
        let skin = self.rules.skin;
        let (mut first, mut free): (Option<(f32, QueryHit)>, _) = (None, length);
        for obstacle in self.obstacles.iter().filter(|obstacle| counts(obstacle)) {
            let Obstacle { own, other, .. } = obstacle;
            let heading_wide = [heading.x.into(), heading.y.into()];
            let line = Line { from: own.center + at, unit: heading_wide, length: length + skin };
            let Some((reached, near)) = sweep(other, own, &line, BLOCKING * skin) else { continue };
            if near.normal.dot(heading) > -1e-4 || !obstacle.is_solid_along(near.normal) {
                continue;
            }
            let (gone, apart) = sweep(other, own, &line, skin).unwrap_or((0.0, near));
            // A face is reached before the corner of the tile beside it, even when both are a skin away now.
            if gone <= length && first.is_none_or(|(least, _)| reached < least) {
                first = Some((reached, QueryHit { normal: near.normal, ..obstacle.hit(apart) }));
            }
            free = min(free, gone);
        }
        first.map(|(_, hit)| (free, hit))
    }

    /// Everything solid within `gap` of the character.
    pub fn within(&self, at: Vec2, gap: f32) -> impl Iterator<Item = (&Obstacle<'a>, QueryHit)> {
        let all = self.obstacles.iter().map(move |obstacle| (obstacle, obstacle.hit(obstacle.apart(at))));
        all.filter(move |(obstacle, hit)| hit.distance < gap && obstacle.is_solid_along(hit.normal))
    }

    /// Whether the character's core is clear of an obstacle, so that it cannot pass it.
    pub fn is_outside(&self, obstacle: &Obstacle, at: Vec2) -> bool {
        obstacle.apart(at).distance >= 0.0
    }

    /// How far a point lies above the character's feet.
    pub fn height(&self, at: Vec2, point: Position) -> f32 {
        (point - (self.feet + at)).dot(self.rules.up)
    }

    /// What the character stands on: the most level thing that it touches, or else a wedge between two steep ones.
    pub fn ground(&self, at: Vec2) -> Option<QueryHit> {
        let up = self.rules.up;
        let (mut best, mut sides): (Option<QueryHit>, _) = (None, [None; 2]);
        for (_, hit) in self.within(at, TOUCHING * self.rules.skin) {
            if let Some(hit) = self.footing(at, hit) {
                let rank = |hit: &QueryHit| hit.normal.dot(up) - 0.01 * hit.distance / self.rules.skin;
                best = best.filter(|best| rank(best) >= rank(&hit)).or(Some(hit));
            } else if hit.normal.dot(up) > -0.02 {
                sides[usize::from(hit.normal.cross(up) > 0.0)] = Some(hit);
            }
        }
        best.or(match sides {
            [Some(a), Some(b)] if (a.normal + b.normal).dot(up) > 0.04 => {
                Some(QueryHit { normal: up, ..if b.normal.dot(up) > a.normal.dot(up) { b } else { a } })
            }
            _ => None,
        })
    }

    /// The hit with the normal of its surface, if the character can stand there.
    ///
    /// A round foot meets the edge of a step at a steep angle, so a short ray looks at what lies just past the edge.
    pub fn footing(&self, at: Vec2, hit: QueryHit) -> Option<QueryHit> {
        let CharacterParams { up, level, skin, step, .. } = self.rules;
        if hit.normal.dot(up) >= level {
            return Some(hit);
        }
        if hit.normal.dot(up) < 0.02 || self.height(at, hit.point) > step {
            return None;
        }
        let above = hit.point + (up * hit.normal.dot(up) - hit.normal).normalized()? * (0.5 * skin) + up * skin;
        let line = Line::between(above, above - up * (2.0 * skin));
        let entries = self.obstacles.iter().filter_map(|obstacle| obstacle.other.ray(&line));
        let entries = entries.map(|entry| match entry {
            Entry::Inside => (0.0, Vec2::ZERO),
            Entry::At(distance, normal) => (max(distance, 0.0), normal),
        });
        let (_, normal) = entries.reduce(|a, b| if b.0 < a.0 { b } else { a })?;
        (normal.dot(up) >= level).then_some(QueryHit { normal, ..hit })
    }
}
