//! Rays, casts and overlaps.

use std::collections::HashSet;

use numpy::{IntoPyArray, PyArray1, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;
use sweep2d::{BodyKind, Pose, Position, QueryFilter, QueryHit, Ray, ShapeTag, Vec2};

use crate::arguments::{Object, argument, keyword, set_options};
use crate::definitions;
use crate::errors::{Result, value_error};
use crate::events::word;
use crate::hooks::{Callback, Tag, tag};
use crate::objects::Pair;
use crate::world::World;

pub type Options<'py> = Bound<'py, PyDict>;

/// The shape, the point, the normal and the distance.
pub type Hit = (Tag, Pair<f64>, Pair<f32>, f32);

pub fn hit(hit: QueryHit) -> Hit {
    (tag(hit.target), hit.point.into(), hit.normal.into(), hit.distance)
}

/// A [`QueryFilter`] that owns its parts.
#[derive(Default)]
pub struct Filter {
    plain: QueryFilter<'static>,
    kinds: Option<Vec<BodyKind>>,
    pub predicate: Callback,
}

impl Filter {
    pub fn read(options: &Options) -> Result<Self> {
        let names = [("static", BodyKind::Static), ("kinematic", BodyKind::Kinematic), ("dynamic", BodyKind::Dynamic)];
        let Self { mut plain, mut kinds, mut predicate } = Self::default();
        set_options!(options, value,
            mask: plain.mask, solids: plain.solids, sensors: plain.sensors, exclude: plain.exclude, skip_inside: plain.skip_inside;
            kinds => kinds = Some(value.try_iter()?.map(|kind| keyword("kinds", &kind?, &names)).collect::<Result<_>>()?),
            predicate => predicate = Callback::new(Some(value.unbind()))
        );
        Ok(Self { plain, kinds, predicate })
    }

    /// Runs a query, and then raises what the predicate raised.
    pub fn apply<T>(&self, query: impl FnOnce(QueryFilter) -> sweep2d::Result<T>) -> Result<T> {
        let passes = |shape| self.predicate.call(|test| Ok(test.call1((tag(shape),))?.is_truthy()?)).unwrap_or(false);
        let mut filter = self.plain;
        filter.kinds = self.kinds.as_deref();
        filter.predicate = if self.predicate.is_given() { Some(&passes) } else { None };
        let found = query(filter)?;
        self.predicate.finish().map(|()| found)
    }
}

fn ray(from: impl Into<Position>, to: impl Into<Position>, filter: QueryFilter) -> Ray {
    let mut ray = Ray::new(from, to);
    ray.filter = filter;
    ray
}

/// The words of a record of `RAY_HIT` in `_records.py`.
pub type HitRecord = [u64; 7];

/// The starts and the ends of some rays.
pub struct Rays(Vec<f64>, Vec<f64>);

impl Rays {
    pub fn read(starts: &PyReadonlyArray1<f64>, ends: &PyReadonlyArray1<f64>) -> Result<Self> {
        let (starts, ends) = (starts.to_vec()?, ends.to_vec()?);
        if starts.len() == ends.len() {
            Ok(Self(starts, ends))
        } else {
            Err(value_error("each ray needs a start and an end"))
        }
    }

    pub fn empty_records(&self) -> Vec<HitRecord> {
        vec![[0; 7]; self.0.len() / 2]
    }

    /// Casts the rays from `first` on, as many as `out` has room for.
    pub fn cast(
        &self,
        world: &sweep2d::World,
        first: usize,
        filter: QueryFilter,
        out: &mut [HitRecord],
    ) -> sweep2d::Result<()> {
        let (starts, ends) = (&self.0.as_chunks::<2>().0[first..], &self.1.as_chunks::<2>().0[first..]);
        let rays: Vec<_> = starts.iter().zip(ends).take(out.len()).map(|(&from, &to)| ray(from, to, filter)).collect();
        let mut hits = vec![None; rays.len()];
        world.cast_rays(&rays, &mut hits)?;
        for ((record, hit), ray) in out.iter_mut().zip(hits).zip(rays) {
            let (key, number, point, normal, distance) = match hit {
                Some(hit) => (hit.target.key, hit.target.number.into(), hit.point, hit.normal, hit.distance),
                None => (u64::MAX, u64::MAX, ray.to, Vec2::ZERO, f32::INFINITY),
            };
            *record = [key, number, word(point.x), word(point.y), word(normal.x), word(normal.y), word(distance)];
        }
        Ok(())
    }
}

impl World {
    fn query<T>(
        &self,
        options: &Options,
        query: impl FnOnce(&sweep2d::World, QueryFilter) -> sweep2d::Result<T>,
    ) -> Result<T> {
        let filter = Filter::read(options)?;
        self.with_world(options.py(), |world| filter.apply(|filter| query(world, filter)))
    }
}

fn ends(start: &Object, end: &Object) -> Result<Pair<Position>> {
    Ok((argument("start", start)?, argument("end", end)?))
}

fn tags(shapes: Vec<ShapeTag>) -> Vec<Tag> {
    shapes.into_iter().map(tag).collect()
}

#[pymethods]
impl World {
    fn cast_ray(&self, start: &Object, end: &Object, options: &Options) -> Result<Option<Hit>> {
        let (from, to) = ends(start, end)?;
        Ok(self.query(options, |world, filter| world.cast_ray(ray(from, to, filter)))?.map(hit))
    }

    fn cast_ray_any(&self, start: &Object, end: &Object, options: &Options) -> Result<bool> {
        let (from, to) = ends(start, end)?;
        self.query(options, |world, filter| world.cast_ray_any(ray(from, to, filter)))
    }

    fn cast_ray_all(&self, start: &Object, end: &Object, options: &Options) -> Result<Vec<Hit>> {
        let (from, to) = ends(start, end)?;
        Ok(self
            .query(options, |world, filter| world.cast_ray_all(ray(from, to, filter)))?
            .into_iter()
            .map(hit)
            .collect())
    }

    fn cast_rays<'py>(
        &self,
        starts: PyReadonlyArray1<f64>,
        ends: PyReadonlyArray1<f64>,
        options: &Options<'py>,
    ) -> Result<Bound<'py, PyArray1<u64>>> {
        let (py, rays) = (options.py(), Rays::read(&starts, &ends)?);
        let mut records = rays.empty_records();
        self.query(options, |world, filter| py.detach(|| rays.cast(world, 0, filter, &mut records)))?;
        Ok(records.into_flattened().into_pyarray(py))
    }

    fn cast_shape(
        &self,
        shape: &Object,
        position: &Object,
        translation: &Object,
        angle: &Object,
        options: &Options,
    ) -> Result<Option<Hit>> {
        let (position, pieces): (Position, _) = (argument("position", position)?, definitions::shapes(shape)?);
        let pose = Pose::new(position, argument("angle", angle)?);
        let translation: Vec2 = argument("translation", translation)?;
        let hits: Vec<_> = self.query(options, |world, filter| {
            pieces.iter().map(|piece| world.cast_shape(piece, pose, translation, filter)).collect()
        })?;
        Ok(hits.into_iter().flatten().min_by(|a, b| a.distance.total_cmp(&b.distance)).map(hit))
    }

    fn closest_point(&self, point: &Object, max_distance: &Object, options: &Options) -> Result<Option<Hit>> {
        let (point, max_distance): (Position, _) = (argument("point", point)?, argument("max_distance", max_distance)?);
        Ok(self.query(options, |world, filter| world.closest_point(point, max_distance, filter))?.map(hit))
    }

    fn overlap_point(&self, point: &Object, options: &Options) -> Result<Vec<Tag>> {
        let point: Position = argument("point", point)?;
        self.query(options, |world, filter| world.overlap_point(point, filter)).map(tags)
    }

    fn overlap_box(&self, a: &Object, b: &Object, options: &Options) -> Result<Vec<Tag>> {
        let (a, b): Pair<Position> = (argument("corner", a)?, argument("opposite", b)?);
        self.query(options, |world, filter| world.overlap_box(a, b, filter)).map(tags)
    }

    fn overlap_shape(&self, shape: &Object, position: &Object, angle: &Object, options: &Options) -> Result<Vec<Tag>> {
        let pose = Pose::new(argument::<Position>("position", position)?, argument("angle", angle)?);
        let pieces = definitions::shapes(shape)?;
        let found: Vec<_> = self.query(options, |world, filter| {
            pieces.iter().map(|piece| world.overlap_shape(piece, pose, filter)).collect()
        })?;
        let mut found: Vec<_> = found.into_iter().flatten().collect::<HashSet<_>>().into_iter().collect();
        found.sort_by_key(|shape| (shape.key, shape.number));
        Ok(tags(found))
    }

    fn sensor_overlaps(&self, py: Python, shape: &Object) -> Result<Vec<Tag>> {
        let id = argument("shape", shape)?;
        self.with_world(py, |world| Ok(tags(world.sensor_overlaps(id)?)))
    }
}
