//! The queries of a world.

use super::core::World;
use crate::definition::limits::MAX_COORDINATE;
use crate::definition::{Result, Shape, ShapeId, ShapeTag, check};
use crate::geometry::{Convex, Line, Placed};
use crate::math::{CompactSort, Pose, Position, Vec2, min};
use crate::query::{BoxOverlap, PointProximity, QueryFilter, QueryHit, Ray, ShapeCast, query_outline};

/// Queries see every edit at once, and can run on many threads together. Where shapes tie, the lowest key wins.
/// A shape includes its outline, so an exact touch counts in every query.
impl World {
    /// The first shape that a ray meets.
    ///
    /// A ray that starts in a shape hits it at distance 0, unless the filter
    /// [skips](field@QueryFilter::skip_inside) it. A ray of no length tests its one point. One-way shapes are hit
    /// from either side.
    ///
    /// ```
    /// use sweep2d::{Body, Ray, Shape, World};
    ///
    /// let mut world = World::new();
    /// let ball = world.insert(Body::dynamic().at([5.0, 0.0]).shape(Shape::circle(0.5)))?;
    /// let hit = world.cast_ray(Ray::new([0.0, 0.0], [50.0, 0.0]))?.expect("the ball is in the way");
    /// assert_eq!((hit.target.body, hit.distance), (ball, 4.5));
    /// # Ok::<(), sweep2d::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond the [`limits`](crate::limits).
    pub fn cast_ray(&self, ray: Ray) -> Result<Option<QueryHit>> {
        Ok(self.view().closest(&ray.line()?, &ray.filter))
    }

    /// Whether [`cast_ray`](Self::cast_ray) would hit anything. It stops at the first shape that it finds.
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond the [`limits`](crate::limits).
    pub fn cast_ray_any(&self, ray: Ray) -> Result<bool> {
        Ok(self.view().any(&ray.line()?, &ray.filter))
    }

    /// Where a ray enters each shape on its way, nearest first.
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond the [`limits`](crate::limits).
    pub fn cast_ray_all(&self, ray: Ray) -> Result<Vec<QueryHit>> {
        collected(|hits| self.cast_ray_all_into(ray, hits))
    }

    /// Does [`cast_ray_all`](Self::cast_ray_all) into a list that is reused, and replaces what the list held.
    ///
    /// # Errors
    /// Those of `cast_ray_all`, which leave the list as it was.
    pub fn cast_ray_all_into(&self, ray: Ray, hits: &mut Vec<QueryHit>) -> Result<()> {
        self.view().all(&ray.line()?, &ray.filter, hits);
        Ok(())
    }

    /// The first shape that `shape` would touch, on a body at `pose` that moved by `translation` without turning.
    ///
    /// Only the outline, offset and angle of `shape` count. A shape that it starts in is hit at distance 0, as for a
    /// ray.
    ///
    /// # Errors
    /// If a body could not have the shape, or a number is not finite or is out of range.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        pose: Pose,
        translation: impl Into<Vec2>,
        filter: QueryFilter,
    ) -> Result<Option<QueryHit>> {
        let (convex, translation) = (query_outline(&shape.geometry)?, translation.into());
        check::vector("translation", translation)?;
        let placed = place(&convex, shape, pose)?;
        let line = Line { from: placed.center, ..Line::between(Position::ORIGIN, translation.into()) };
        Ok(self.view().closest(&ShapeCast { shape: placed, path: line }, &filter))
    }

    /// The shapes that contain a point, in key order.
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond the [`limits`](crate::limits).
    pub fn overlap_point(&self, point: impl Into<Position>, filter: QueryFilter) -> Result<Vec<ShapeTag>> {
        collected(|tags| self.overlap_point_into(point, filter, tags))
    }

    /// Does [`overlap_point`](Self::overlap_point) into a list that is reused, and replaces what the list held.
    ///
    /// # Errors
    /// Those of `overlap_point`, which leave the list as it was.
    pub fn overlap_point_into(
        &self,
        point: impl Into<Position>,
        filter: QueryFilter,
        tags: &mut Vec<ShapeTag>,
    ) -> Result<()> {
        let point = point.into();
        check::position("point", point)?;
        self.view().overlaps(&Line::between(point, point), filter, tags);
        Ok(())
    }

    /// The shapes that touch the axis-aligned box with these opposite corners, in key order. It tests their outlines,
    /// not their bounding boxes.
    ///
    /// # Errors
    /// If a coordinate is not finite or is beyond the [`limits`](crate::limits).
    pub fn overlap_box(
        &self,
        a: impl Into<Position>,
        b: impl Into<Position>,
        filter: QueryFilter,
    ) -> Result<Vec<ShapeTag>> {
        collected(|tags| self.overlap_box_into(a, b, filter, tags))
    }

    /// Does [`overlap_box`](Self::overlap_box) into a list that is reused, and replaces what the list held.
    ///
    /// # Errors
    /// Those of `overlap_box`, which leave the list as it was.
    pub fn overlap_box_into(
        &self,
        a: impl Into<Position>,
        b: impl Into<Position>,
        filter: QueryFilter,
        tags: &mut Vec<ShapeTag>,
    ) -> Result<()> {
        let (a, b) = (a.into(), b.into());
        check::position("a corner", a).and(check::position("a corner", b))?;
        let [low, high] = a.sorted_with(b);
        self.view().overlaps(&BoxOverlap { low, high }, filter, tags);
        Ok(())
    }

    /// The shapes that `shape` would touch on a body at `pose`, in key order. Only its outline, offset and angle count.
    ///
    /// # Errors
    /// If a body could not have the shape, or a number is not finite or is out of range.
    pub fn overlap_shape(&self, shape: &Shape, pose: Pose, filter: QueryFilter) -> Result<Vec<ShapeTag>> {
        collected(|tags| self.overlap_shape_into(shape, pose, filter, tags))
    }

    /// Does [`overlap_shape`](Self::overlap_shape) into a list that is reused, and replaces what the list held.
    ///
    /// # Errors
    /// Those of `overlap_shape`, which leave the list as it was.
    pub fn overlap_shape_into(
        &self,
        shape: &Shape,
        pose: Pose,
        filter: QueryFilter,
        tags: &mut Vec<ShapeTag>,
    ) -> Result<()> {
        let convex = query_outline(&shape.geometry)?;
        let placed = place(&convex, shape, pose)?;
        self.view().overlaps(&ShapeCast::still(placed), filter, tags);
        Ok(())
    }

    /// The nearest place on any shape within `max_distance` world units of a point. That distance can be infinite.
    ///
    /// A shape that contains the point is at distance 0, unless the filter [skips](field@QueryFilter::skip_inside) it.
    ///
    /// # Errors
    /// If the point is not finite or is out of range, or the distance is negative or NaN.
    pub fn closest_point(
        &self,
        point: impl Into<Position>,
        max_distance: f32,
        filter: QueryFilter,
    ) -> Result<Option<QueryHit>> {
        let point = point.into();
        check::position("point", point)?;
        check::range("max_distance", max_distance, 0.0, f32::INFINITY)?;
        // No two things are this far apart, so the cap changes no answer. An infinite distance would also reach the
        // empty boxes in the unused lanes of tree nodes.
        let max_distance = min(max_distance, 8.0 * MAX_COORDINATE as f32);
        Ok(self.view().closest(&PointProximity { point, max_distance }, &filter))
    }

    /// The shapes that overlapped a sensor at the end of the last step, in key order. For any other shape, the
    /// sensors that it overlapped.
    ///
    /// # Errors
    /// If the shape is not in the world.
    pub fn sensor_overlaps(&self, shape: ShapeId) -> Result<Vec<ShapeTag>> {
        collected(|tags| self.sensor_overlaps_into(shape, tags))
    }

    /// Does [`sensor_overlaps`](Self::sensor_overlaps) into a list that is reused, and replaces what the list held.
    ///
    /// # Errors
    /// Those of `sensor_overlaps`, which leave the list as it was.
    pub fn sensor_overlaps_into(&self, shape: ShapeId, tags: &mut Vec<ShapeTag>) -> Result<()> {
        let (registry, overlaps) = (&self.state().registry, &self.state().overlaps);
        let live = overlaps.partners(registry.shape_slot(shape)?).filter(|&other| registry.shapes.is_live(other));
        tags.clear();
        tags.extend(live.map(|other| registry.tag(other)));
        tags.compact_sort_by_key(ShapeTag::sort_key);
        Ok(())
    }
}

/// Checks a query's shape and pose, and puts the shape's outline there.
fn place<'a>(convex: &'a Convex, shape: &Shape, pose: Pose) -> Result<Placed<'a>> {
    shape.check()?;
    check::pose(pose)?;
    Ok(Placed::on_body(convex, shape.transform().compose(convex.transform), pose.position, pose.rotation()))
}

/// A new list, as a query fills it.
fn collected<T>(query: impl FnOnce(&mut Vec<T>) -> Result<()>) -> Result<Vec<T>> {
    let mut list = Vec::new();
    query(&mut list).map(|()| list)
}
