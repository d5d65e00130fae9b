//! Queries that reuse their memory.

use bevy_ecs::prelude::*;
use bevy_math::{Isometry2d, Vec2};
use sweep2d::{QueryFilter, QueryHit, Ray, Shape, ShapeTag};

use crate::physics::{entity_of, sort_and_dedup};
use crate::query::pose;
use crate::{EntityHit, PhysicsQuery};

/// Holds the answer of a query. Keep one in a `Local`, and queries stop allocating once it has held as much before.
#[derive(Clone, Debug, Default)]
pub struct QueryBuffer {
    engine_hits: Vec<QueryHit>,
    hits: Vec<EntityHit>,
    engine_first_hits: Vec<Option<QueryHit>>,
    first_hits: Vec<Option<EntityHit>>,
    tags: Vec<ShapeTag>,
    entities: Vec<Entity>,
}

impl QueryBuffer {
    /// The colliders of `tags`, once each.
    fn colliders(&mut self) -> &[Entity] {
        self.entities.clear();
        self.entities.extend(self.tags.iter().map(|tag| entity_of(tag.user_data)));
        sort_and_dedup(&mut self.entities);
        &self.entities
    }
}

/// Queries whose answers are kept in a [`QueryBuffer`].
impl PhysicsQuery<'_> {
    /// The first collider on each ray, in the order of the rays.
    pub fn cast_rays<'b>(&self, rays: &[Ray], buffer: &'b mut QueryBuffer) -> sweep2d::Result<&'b [Option<EntityHit>]> {
        buffer.engine_first_hits.resize(rays.len(), None);
        self.physics.world.cast_rays(rays, &mut buffer.engine_first_hits)?;
        buffer.first_hits.clear();
        buffer.first_hits.extend(buffer.engine_first_hits.iter().map(|hit| hit.map(EntityHit::from)));
        Ok(&buffer.first_hits)
    }

    /// Does [`cast_ray_all`](Self::cast_ray_all).
    pub fn cast_ray_all_into<'b>(
        &self,
        from: Vec2,
        to: Vec2,
        filter: QueryFilter,
        buffer: &'b mut QueryBuffer,
    ) -> sweep2d::Result<&'b [EntityHit]> {
        self.physics.world.cast_ray_all_into(Ray::new(from, to).filter(filter), &mut buffer.engine_hits)?;
        buffer.hits.clear();
        buffer.hits.extend(buffer.engine_hits.iter().copied().map(EntityHit::from));
        Ok(&buffer.hits)
    }

    /// Does [`overlap_point`](Self::overlap_point).
    pub fn overlap_point_into<'b>(
        &self,
        point: Vec2,
        filter: QueryFilter,
        buffer: &'b mut QueryBuffer,
    ) -> sweep2d::Result<&'b [Entity]> {
        self.physics.world.overlap_point_into(point, filter, &mut buffer.tags)?;
        Ok(buffer.colliders())
    }

    /// Does [`overlap_shape`](Self::overlap_shape).
    pub fn overlap_shape_into<'b>(
        &self,
        shape: &Shape,
        at: impl Into<Isometry2d>,
        filter: QueryFilter,
        buffer: &'b mut QueryBuffer,
    ) -> sweep2d::Result<&'b [Entity]> {
        self.physics.world.overlap_shape_into(shape, pose(at.into()), filter, &mut buffer.tags)?;
        Ok(buffer.colliders())
    }

    /// Does [`sensor_overlaps`](Self::sensor_overlaps).
    pub fn sensor_overlaps_into<'b>(&self, sensor: Entity, buffer: &'b mut QueryBuffer) -> &'b [Entity] {
        buffer.entities.clear();
        for &shape in self.physics.shapes(sensor) {
            if self.physics.world.sensor_overlaps_into(shape, &mut buffer.tags).is_ok() {
                buffer.entities.extend(buffer.tags.iter().map(|tag| entity_of(tag.user_data)));
            }
        }
        sort_and_dedup(&mut buffer.entities);
        &buffer.entities
    }
}
