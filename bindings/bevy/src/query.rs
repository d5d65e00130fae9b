//! Rays, casts and overlaps that name entities.

use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Isometry2d, Vec2};
use sweep2d::{Pose, QueryFilter, QueryHit, Ray, Shape, ShapeTag};

use crate::Physics;
use crate::physics::{entity_of, sort_and_dedup};

/// What a ray or a cast shape hit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub struct EntityHit {
    /// The collider.
    pub entity: Entity,
    /// The entity of its body.
    pub body: Entity,
    /// The point on its surface.
    pub point: Vec2,
    /// The unit normal out of its surface there.
    pub normal: Vec2,
    /// How far the ray or shape went, or how far off the point is, in pixels.
    pub distance: f32,
}

impl From<QueryHit> for EntityHit {
    fn from(hit: QueryHit) -> Self {
        Self {
            entity: entity_of(hit.target.user_data),
            body: entity_of(hit.target.body_data),
            point: Vec2::from_array(hit.point.to_vec2().into()),
            normal: Vec2::from_array(hit.normal.into()),
            distance: hit.distance,
        }
    }
}

/// Queries the world as the last step left it. Every query refuses numbers that are not finite or are out of range.
#[derive(SystemParam)]
pub struct PhysicsQuery<'w> {
    pub(crate) physics: Res<'w, Physics>,
}

impl PhysicsQuery<'_> {
    /// A filter that does not see this entity's body.
    pub fn excluding(&self, body: Entity) -> QueryFilter<'static> {
        self.physics.body_id(body).map_or(QueryFilter::new(), |body| QueryFilter::new().exclude(body))
    }

    /// The first collider on a line.
    pub fn cast_ray(&self, from: Vec2, to: Vec2, filter: QueryFilter) -> sweep2d::Result<Option<EntityHit>> {
        Ok(self.physics.world.cast_ray(Ray::new(from.to_array(), to.to_array()).filter(filter))?.map(Into::into))
    }

    /// Every hit on a line, nearest first.
    pub fn cast_ray_all(&self, from: Vec2, to: Vec2, filter: QueryFilter) -> sweep2d::Result<Vec<EntityHit>> {
        let hits = self.physics.world.cast_ray_all(Ray::new(from.to_array(), to.to_array()).filter(filter))?;
        Ok(hits.into_iter().map(Into::into).collect())
    }

    /// The first collider that a shape hits as it moves by `translation`.
    pub fn cast_shape(
        &self,
        shape: &Shape,
        from: impl Into<Isometry2d>,
        translation: Vec2,
        filter: QueryFilter,
    ) -> sweep2d::Result<Option<EntityHit>> {
        Ok(self.physics.world.cast_shape(shape, pose(from.into()), translation.to_array(), filter)?.map(Into::into))
    }

    /// The nearest collider within a distance of a point.
    pub fn closest_point(&self, point: Vec2, within: f32, filter: QueryFilter) -> sweep2d::Result<Option<EntityHit>> {
        Ok(self.physics.world.closest_point(point.to_array(), within, filter)?.map(Into::into))
    }

    /// The colliders that contain a point.
    pub fn overlap_point(&self, point: Vec2, filter: QueryFilter) -> sweep2d::Result<Vec<Entity>> {
        self.physics.world.overlap_point(point.to_array(), filter).map(colliders)
    }

    /// The colliders that overlap a shape.
    pub fn overlap_shape(
        &self,
        shape: &Shape,
        at: impl Into<Isometry2d>,
        filter: QueryFilter,
    ) -> sweep2d::Result<Vec<Entity>> {
        self.physics.world.overlap_shape(shape, pose(at.into()), filter).map(colliders)
    }

    /// The colliders that are in a sensor.
    pub fn sensor_overlaps(&self, sensor: Entity) -> Vec<Entity> {
        let shapes = self.physics.shapes(sensor).iter();
        colliders(shapes.flat_map(|&shape| self.physics.world.sensor_overlaps(shape).unwrap_or_default()).collect())
    }
}

pub(crate) fn pose(at: Isometry2d) -> Pose {
    Pose::new(at.translation.to_array(), libm::atan2(at.rotation.sin.into(), at.rotation.cos.into()))
}

fn colliders(tags: Vec<ShapeTag>) -> Vec<Entity> {
    let mut entities = tags.into_iter().map(|tag| entity_of(tag.user_data)).collect();
    sort_and_dedup(&mut entities);
    entities
}
