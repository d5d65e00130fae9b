//! Rays, casts and overlaps.

use std::ffi::c_void;

use sweep2d::{BodyId, BodyKind, QueryFilter, Ray, ShapeTag, World};

use crate::boundary::{List, Output, Result, definition, init, inspect, read_or_default, slice, slice_mut, sw2_status};
use crate::definitions::{read_shape, sw2_shape_def};
use crate::values::{sw2_body, sw2_pose, sw2_position, sw2_query_hit, sw2_shape_tag, sw2_vec2};
use crate::world::sw2_world;

/// Which shapes a query sees. The default, for which a null pointer stands too, is every enabled shape but sensors.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_query_filter {
    pub struct_size: u32,
    /// The categories that it sees.
    pub mask: u64,
    /// A body that it does not see, such as the one that shoots.
    pub exclude: sw2_body,
    /// Whether it sees shapes that are not sensors.
    pub solids: bool,
    pub sensors: bool,
    /// Whether it sees each kind of body, by its `sw2_body_kind`.
    pub kinds: [bool; 3],
    /// Whether a ray or a cast passes through the shapes that it starts in, instead of hitting them at distance 0.
    pub skip_inside: bool,
    /// A further test, or null. It is called on the caller's thread in no set order, and can read the world.
    pub predicate: Option<unsafe extern "C" fn(shape: *const sw2_shape_tag, context: *mut c_void) -> bool>,
    pub context: *mut c_void,
}
definition!(sw2_query_filter, |filter| {
    QueryFilter {
        mask: filter.mask,
        solids: filter.solids,
        sensors: filter.sensors,
        skip_inside: filter.skip_inside,
        ..
    } = QueryFilter::new();
    filter.kinds = [true; 3];
});

// SAFETY: The engine asks a predicate only on the thread that made the query.
unsafe impl Sync for sw2_query_filter {}

impl sw2_query_filter {
    fn accepts(&self, shape: ShapeTag) -> bool {
        // SAFETY: The caller gave this callback with this context.
        self.predicate.is_none_or(|predicate| unsafe { predicate(&shape.into(), self.context) })
    }

    fn kinds(&self) -> Option<&'static [BodyKind]> {
        use BodyKind::{Dynamic, Kinematic, Static};
        Some(match self.kinds {
            [true, true, true] => return None,
            [true, true, false] => &[Static, Kinematic],
            [true, false, true] => &[Static, Dynamic],
            [true, false, false] => &[Static],
            [false, true, true] => &[Kinematic, Dynamic],
            [false, true, false] => &[Kinematic],
            [false, false, true] => &[Dynamic],
            [false, false, false] => &[],
        })
    }
}

/// A line from one place to another.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_ray {
    pub from: sw2_position,
    pub to: sw2_position,
}

unsafe fn query(
    world: *const sw2_world,
    filter: *const sw2_query_filter,
    work: impl FnOnce(&World, QueryFilter) -> Result,
) -> sw2_status {
    inspect(world, |world| {
        let given = read_or_default(filter)?;
        let predicate = |shape| given.accepts(shape);
        let mut filter = QueryFilter::new()
            .mask(given.mask)
            .solids(given.solids)
            .sensors(given.sensors)
            .skip_inside(given.skip_inside);
        (filter.kinds, filter.exclude) = (given.kinds(), BodyId::from_bits(given.exclude.id));
        if given.predicate.is_some() {
            filter.predicate = Some(&predicate);
        }
        work(world, filter)
    })
}

/// A query with one answer.
unsafe fn find<T, V: Into<T>>(
    world: *const sw2_world,
    filter: *const sw2_query_filter,
    out: *mut T,
    work: impl FnOnce(&World, QueryFilter) -> Result<V>,
) -> sw2_status {
    query(world, filter, |world, filter| {
        let (out, found) = (Output::required(out)?, work(world, filter)?);
        out.set(|| found.into());
        Ok(())
    })
}

/// Sets the defaults, as `sw2_query_filter_default` does. `size` is `sizeof *filter`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_query_filter_init(filter: *mut sw2_query_filter, size: usize) -> sw2_status {
    init(filter, size)
}

/// Finds the first shape that a ray meets. A miss is no error. Where shapes tie, the lowest key wins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_cast_ray(
    world: *const sw2_world,
    from: sw2_position,
    to: sw2_position,
    filter: *const sw2_query_filter,
    out: *mut sw2_query_hit,
) -> sw2_status {
    find(world, filter, out, |world, filter| Ok(world.cast_ray(Ray::new(from, to).filter(filter))?))
}

/// Whether a ray meets anything. It stops at the first shape that it finds.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_cast_ray_any(
    world: *const sw2_world,
    from: sw2_position,
    to: sw2_position,
    filter: *const sw2_query_filter,
    out: *mut bool,
) -> sw2_status {
    find(world, filter, out, |world, filter| Ok(world.cast_ray_any(Ray::new(from, to).filter(filter))?))
}

/// Lists where a ray enters each shape on its way, nearest first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_cast_ray_all(
    world: *const sw2_world,
    from: sw2_position,
    to: sw2_position,
    filter: *const sw2_query_filter,
    out: *mut sw2_query_hit,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    query(world, filter, |world, filter| {
        List::new(out, capacity, count)?.fill(world.cast_ray_all(Ray::new(from, to).filter(filter))?);
        Ok(())
    })
}

/// Does `sw2_cast_ray` for each ray, into an array of `count`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_cast_rays(
    world: *const sw2_world,
    rays: *const sw2_ray,
    count: usize,
    filter: *const sw2_query_filter,
    out: *mut sw2_query_hit,
) -> sw2_status {
    query(world, filter, |world, filter| {
        let (rays, out) = (slice(rays, count, "rays")?, slice_mut(out, count, "out")?);
        let rays: Vec<Ray> = rays.iter().map(|ray| Ray::new(ray.from, ray.to).filter(filter)).collect();
        let mut hits = vec![None; count];
        world.cast_rays(&rays, &mut hits)?;
        for (place, hit) in out.iter_mut().zip(hits) {
            place.write(hit.into());
        }
        Ok(())
    })
}

/// Finds the first shape that a convex shape would touch, on a body at `pose` that moved without turning.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_cast_shape(
    world: *const sw2_world,
    shape: *const sw2_shape_def,
    pose: sw2_pose,
    translation: sw2_vec2,
    filter: *const sw2_query_filter,
    out: *mut sw2_query_hit,
) -> sw2_status {
    find(world, filter, out, |world, filter| {
        Ok(world.cast_shape(&read_shape(shape)?, pose.into(), translation, filter)?)
    })
}

/// Finds the nearest place on any shape within a distance, which can be infinite.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_closest_point(
    world: *const sw2_world,
    point: sw2_position,
    max_distance: f32,
    filter: *const sw2_query_filter,
    out: *mut sw2_query_hit,
) -> sw2_status {
    find(world, filter, out, |world, filter| Ok(world.closest_point(point, max_distance, filter)?))
}

/// Lists the shapes that contain a point, in key order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_overlap_point(
    world: *const sw2_world,
    point: sw2_position,
    filter: *const sw2_query_filter,
    out: *mut sw2_shape_tag,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    query(world, filter, |world, filter| {
        List::new(out, capacity, count)?.fill(world.overlap_point(point, filter)?);
        Ok(())
    })
}

/// Lists the shapes whose outlines touch the box with these opposite corners, in key order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_overlap_box(
    world: *const sw2_world,
    corner: sw2_position,
    opposite: sw2_position,
    filter: *const sw2_query_filter,
    out: *mut sw2_shape_tag,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    query(world, filter, |world, filter| {
        List::new(out, capacity, count)?.fill(world.overlap_box(corner, opposite, filter)?);
        Ok(())
    })
}

/// Lists the shapes that a convex shape would touch on a body at `pose`, in key order.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_overlap_shape(
    world: *const sw2_world,
    shape: *const sw2_shape_def,
    pose: sw2_pose,
    filter: *const sw2_query_filter,
    out: *mut sw2_shape_tag,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    query(world, filter, |world, filter| {
        List::new(out, capacity, count)?.fill(world.overlap_shape(&read_shape(shape)?, pose.into(), filter)?);
        Ok(())
    })
}
