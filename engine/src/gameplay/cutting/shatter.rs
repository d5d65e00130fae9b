//! Breaks a body into the cells of a Voronoi diagram, whose sites lie closer together near the blow.
//!
//! The sites are picked from random samples of the body, and then evened out by Lloyd's relaxation.

use std::collections::{BTreeMap, BTreeSet};

use super::body_shapes::BodyShapes;
use super::outline::{HalfPlane, add_polygons};
use super::parts::{Parts, Reach};
use super::pieces::{Cut, Replacement};
use super::report::CutReport;
use crate::definition::limits::MAX_SHATTER_PIECES;
use crate::definition::{BodyId, Result, check};
use crate::geometry::orientation;
use crate::math::{Position, Vec2, max, min, mix};
use crate::world::World;

/// The width of a shard is in proportion to this, plus its distance from the blow as a share of the greatest distance.
const NEAREST_WIDTH: f32 = 0.2;

/// Shards are on average no smaller than this many square slops, or most would be slivers.
const MIN_MEAN_AREA: f64 = 16.0;

const SAMPLES_PER_SHARD: usize = 32;
const RELAXATIONS: usize = 3;

impl World {
    /// Breaks a body into this many pieces, which are smaller near a place in the world.
    ///
    /// The largest piece keeps the handle, and the others are of the same kind as the body. Nothing pushes them apart;
    /// [`explode`](Self::explode) does that. There are fewer if some would be slivers. The same blow to the same shapes
    /// always gives the same pieces.
    ///
    /// # Errors
    /// If the body is not in the world, the place is not finite or is out of range, `pieces` is 0 or above
    /// [`MAX_SHATTER_PIECES`], or the world is full.
    pub fn shatter(&mut self, body: BodyId, point: impl Into<Position>, pieces: u32) -> Result<CutReport> {
        let (point, pose) = (point.into(), self.body(body)?.pose());
        check::position("point", point).and(check::range("pieces", pieces, 1, MAX_SHATTER_PIECES))?;
        let shapes = BodyShapes { world: self, body: body.0.slot };
        let outlines: Vec<_> = (shapes.all().filter(|&shape| shapes.is_bulk(shape)))
            .map(|shape| (shape, shapes.corners(shape), shapes.record(shape).definition()))
            .collect();
        // The sites lie where the weight is, since a shard must have some.
        let any_weight = outlines.iter().any(|&(shape, ..)| shapes.has_weight(shape));
        let weighty = outlines.iter().filter(|&&(shape, ..)| shapes.has_weight(shape) || !any_weight);
        let area: f64 = weighty.clone().map(|&(shape, ..)| shapes.area(shape)).sum();
        let count = (pieces as usize).min((area / (MIN_MEAN_AREA * f64::from(shapes.slop() * shapes.slop()))) as usize);
        if count < 2 {
            return Ok(CutReport::default());
        }
        let in_body = weighty.map(|(_, corners, def)| corners.iter().map(|&p| def.transform().apply(p)).collect());
        let sites = sites(&in_body.collect::<Vec<_>>(), pose.to_local(point), count);
        let walls: Vec<_> = (0..sites.len()).map(|site| walls(&sites, site)).collect();

        let (mut cells, mut replacements, mut new_cells) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (shape, corners, definition) in &outlines {
            let (mut new, mut in_cells) = (Vec::new(), Vec::new());
            for (cell, walls) in walls.iter().enumerate() {
                add_polygons(&clip(corners, walls.iter().map(|wall| wall.seen_by(definition))), definition, &mut new);
                in_cells.resize(new.len(), cell);
            }
            if in_cells.first() == in_cells.last() {
                cells.extend(in_cells.first().map(|&cell| (*shape, cell)));
            } else {
                new_cells.append(&mut in_cells);
                replacements.push(Replacement { old: vec![*shape], new });
            }
        }

        let (cut, new) = Cut::begin(self, body, replacements)?;
        cells.extend(new.into_iter().zip(new_cells));
        let (shapes, is_cut) = (cut.shapes(self), |a, b| cells.get(&a) != cells.get(&b));
        let mut parts = Parts::find(shapes, &cells.keys().copied().collect::<Vec<_>>(), Reach::Complete, is_cut).found;
        // A cell of a concave body can hold several parts. All but its largest join their neighbours.
        let mut taken = BTreeSet::new();
        parts.retain(|part| {
            cut.has_weight(shapes, &part.shapes) && !part.is_sliver(shapes) && taken.insert(cells[&part.shapes[0]])
        });
        let (parts, kind) = (cut.share_out(self, parts, is_cut), self.body(body)?.kind());
        cut.finish(self, &parts, kind)
    }
}

fn clip(corners: &[Vec2], walls: impl Iterator<Item = HalfPlane>) -> Vec<Vec2> {
    let mut corners = corners.to_vec();
    for wall in walls {
        if corners.is_empty() {
            break;
        } else if corners.iter().any(|&corner| wall.distance(corner) > 0.0) {
            corners = wall.clip(&corners);
        }
    }
    corners
}

/// The half planes that are nearer to one site than to each other, the nearest first.
fn walls(sites: &[Vec2], site: usize) -> Vec<HalfPlane> {
    let mut others: Vec<Vec2> = sites.iter().copied().filter(|&other| other != sites[site]).collect();
    others.sort_by_cached_key(|&other| (other - sites[site]).length().to_bits());
    let [x, y] = <[f32; 2]>::from(sites[site]).map(f64::from);
    let wall = |other: Vec2| {
        let [other_x, other_y] = <[f32; 2]>::from(other).map(f64::from);
        HalfPlane::through([0.5 * (x + other_x), 0.5 * (y + other_y)], [other_x - x, other_y - y])
    };
    others.into_iter().map(wall).collect()
}

/// Distinct places inside some convex outlines.
fn sites(outlines: &[Vec<Vec2>], blow: Vec2, count: usize) -> Vec<Vec2> {
    let mut sampler = Sampler::new(outlines);
    let sample_count = SAMPLES_PER_SHARD * max(count, 16);
    let distances = (0..sample_count).map(|_| (sampler.point() - blow).length());
    let [near, far] = distances.fold([f32::MAX, 0.0], |[near, far], next| [min(near, next), max(far, next)]);
    // How many shards there are to be for each unit of area, as a share of the most.
    let density = |point: Vec2| {
        let share = min(max((point - blow).length() - near, 0.0) / max(far - near, f32::MIN_POSITIVE), 1.0);
        let fineness = NEAREST_WIDTH / (NEAREST_WIDTH + share);
        fineness * fineness
    };
    let mut samples = Vec::with_capacity(sample_count);
    while samples.len() < sample_count {
        let point = sampler.point();
        if sampler.share() < density(point) {
            samples.push(point);
        }
    }
    samples.sort_by_cached_key(|&sample| (sample - blow).length().to_bits());

    let mut sites: Vec<Vec2> = (0..count).map(|site| samples[(2 * site + 1) * sample_count / (2 * count)]).collect();
    for _ in 0..RELAXATIONS {
        let mut cells = vec![Vec::new(); count];
        samples.iter().for_each(|&sample| cells[nearest(&sites, sample)].push(sample));
        for (site, cell) in sites.iter_mut().zip(&cells).filter(|(_, cell)| !cell.is_empty()) {
            // Relaxed sites lie as densely as the root of the weight, of which the samples already carry one factor.
            let weight: f32 = cell.iter().map(|&sample| density(sample)).sum();
            let shift = cell.iter().fold(Vec2::ZERO, |sum, &sample| sum + (sample - *site) * density(sample));
            // The centroid of a concave cell may lie outside the body, but a sample does not.
            *site = cell[nearest(cell, *site + shift / weight)];
        }
    }
    let mut seen = BTreeSet::new();
    sites.retain(|site| seen.insert([site.x, site.y].map(|x| (x + 0.0).to_bits())));
    sites
}

/// The index of the first of the points that are nearest to `target`.
fn nearest(points: &[Vec2], target: Vec2) -> usize {
    let distance = |&index: &usize| (points[index] - target).length_squared().to_bits();
    (0..points.len()).min_by_key(distance).unwrap_or(0)
}

/// Picks points evenly from some convex outlines, the same ones every time.
struct Sampler {
    /// Each triangle, with the area of all up to it.
    triangles: Vec<(f64, [Vec2; 3])>,
    draws: u64,
}

impl Sampler {
    fn new(outlines: &[Vec<Vec2>]) -> Self {
        let fans = outlines.iter().flat_map(|corners| corners.windows(2).map(|edge| [corners[0], edge[0], edge[1]]));
        let summed = fans.scan(0.0, |area, [a, b, c]| {
            *area += orientation(a, b, c).abs();
            Some((*area, [a, b, c]))
        });
        Self { triangles: summed.collect(), draws: 0 }
    }

    /// A number from 0 up to 1.
    fn share(&mut self) -> f32 {
        self.draws += 1;
        (mix(mix(0, self.draws), 0) >> 40) as f32 / (1 << 24) as f32
    }

    fn point(&mut self) -> Vec2 {
        let last = self.triangles.len() - 1;
        let area = f64::from(self.share()) * self.triangles[last].0;
        let (_, [a, b, c]) = self.triangles[self.triangles[..last].partition_point(|&(sum, _)| sum <= area)];
        let (u, v) = (self.share(), self.share());
        let (u, v) = if u + v > 1.0 { (1.0 - u, 1.0 - v) } else { (u, v) };
        a + (b - a) * u + (c - a) * v
    }
}
