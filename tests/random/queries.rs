//! Every query, with random arguments.

use std::hash::Hash;

use sweep2d::{QueryFilter, QueryHit, Ray, Result, ShapeTag};

use super::driver::{Driver, bits, identity};
use super::shapes::random_shape;

/// How many calls [`Driver::query`] chooses from.
pub const VARIANTS: usize = 8;

impl Driver {
    pub fn query(&mut self, variant: usize) -> Result<()> {
        let id = self.pick_body();
        let shape = self.pick_shape(id)?;
        let world = &self.world;
        let rng = &mut self.rng;
        let filter = QueryFilter::new();
        let mut hash_hit = |hit: QueryHit| {
            bits([hit.distance]).hash(&mut self.results);
            hit.target
        };
        let tags: Vec<ShapeTag> = match variant {
            0 => {
                let ray = Ray::new(rng.position(), rng.position());
                let all = world.cast_ray_all(ray)?;
                assert_eq!((world.cast_ray(ray)?, world.cast_ray_any(ray)?), (all.first().copied(), !all.is_empty()));
                all.into_iter().map(hash_hit).collect()
            }
            1 => {
                Vec::from_iter(world.cast_shape(&random_shape(rng), rng.pose(), rng.vector(5.0), filter)?.map(hash_hit))
            }
            2 => world.overlap_point(rng.position(), filter)?,
            3 => world.overlap_box(rng.position(), rng.position(), filter)?,
            4 => world.overlap_shape(&random_shape(rng), rng.pose(), filter)?,
            5 => Vec::from_iter(world.closest_point(rng.position(), rng.number(0.0, 4.0), filter)?.map(&mut hash_hit)),
            6 => shape.map_or(Ok(Vec::new()), |shape| world.sensor_overlaps(shape))?,
            _ => world.body(id)?.contacts().map(|contact| contact.other).collect(),
        };
        for tag in tags {
            assert_eq!(world.shape(tag.shape).map(|shape| shape.body()), Ok(tag.body));
            assert_eq!(world.find_shape(tag.key, tag.number), Some(tag.shape));
            identity(tag).hash(&mut self.results);
        }
        assert_eq!(world.poses().count(), world.body_count());
        assert_eq!((world.shapes().count(), world.joints().count()), (world.shape_count(), world.joint_count()));
        assert!(world.moved().all(|state| world.body(state.tag.body).is_ok_and(|body| body.pose() == state.pose)));
        Ok(())
    }
}
