//! The actions that query the world.

use std::collections::HashSet;

use sweep2d::{self as engine, Pose, Position, QueryHit, Ray, ShapeTag, World};

use crate::Verb;
use crate::model::convert::{narrow, to_position};

/// A kind of action that queries the world.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Query {
    /// [`Verb::Ray`].
    Ray,
    /// [`Verb::Cast`].
    Cast,
    /// [`Verb::Closest`].
    Closest,
    /// [`Verb::Point`].
    Point,
    /// [`Verb::Overlap`].
    Overlap,
}

/// What a query found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct QueryReport {
    /// How many steps had run when it was asked.
    pub step: u64,
    /// What was asked.
    pub query: Query,
    /// The closest hit of a ray, a cast or a search for the closest point.
    pub hit: Option<QueryHit>,
    /// The shapes that a point or an overlap found, in their bodies' key order.
    pub shapes: Vec<ShapeTag>,
}

/// Runs a query. A chain or a concave outline is cast or overlapped piece by piece.
pub(super) fn execute(world: &World, verb: &Verb) -> engine::Result<QueryReport> {
    let pose = |origin: Position| Pose::new(origin, 0.0);
    let (query, hit, shapes) = match verb {
        Verb::Ray { from, to, sight } => {
            let mut ray = Ray::new(to_position(*from), to_position(*to));
            ray.filter = sight.to_engine();
            (Query::Ray, world.cast_ray(ray)?, Vec::new())
        }
        Verb::Cast { shape, from, to, sight } => {
            let (from, to) = (to_position(*from), to_position(*to));
            let mut hits = Vec::new();
            for piece in shape.to_engine()? {
                hits.extend(world.cast_shape(&piece, pose(from), to - from, sight.to_engine())?);
            }
            (Query::Cast, hits.into_iter().min_by(|a, b| a.distance.total_cmp(&b.distance)), Vec::new())
        }
        Verb::Closest { point, max_distance, sight } => {
            let max_distance = narrow(max_distance.unwrap_or(f64::INFINITY));
            (Query::Closest, world.closest_point(to_position(*point), max_distance, sight.to_engine())?, Vec::new())
        }
        Verb::Point { point, sight } => {
            (Query::Point, None, world.overlap_point(to_position(*point), sight.to_engine())?)
        }
        Verb::Overlap { shape, position, sight } => {
            let mut found = Vec::new();
            for piece in shape.to_engine()? {
                found.extend(world.overlap_shape(&piece, pose(to_position(*position)), sight.to_engine())?);
            }
            let mut seen = HashSet::new();
            found.retain(|tag| seen.insert(tag.shape));
            found.sort_by_key(|tag| tag.key);
            (Query::Overlap, None, found)
        }
        _ => unreachable!("only queries are compiled to `Command::Query`"),
    };
    Ok(QueryReport { step: world.step_count(), query, hit, shapes })
}
