//! Adding, finding, reading and editing shapes.

use sweep2d::{Body, ShapeId, World};

use crate::boundary::{List, Mirror, Output, edit, get, inspect, sw2_status, value, write_definition};
use crate::definitions::{read_pieces, read_shape, sw2_shape_def};
use crate::values::{sw2_body, sw2_shape, sw2_shape_tag};
use crate::world::sw2_world;

/// Adds a shape to a body, whose mass is updated. `out` may be null. If the outline is cut into several shapes, `out`
/// is the first, and the rest follow it in `sw2_body_get_shapes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_add_shape(
    world: *mut sw2_world,
    body: sw2_body,
    def: *const sw2_shape_def,
    out: *mut sw2_shape,
) -> sw2_status {
    edit(world, |world| {
        let (out, body, pieces) = (Output::optional(out)?, body.to_engine()?, read_pieces(def, 1)?);
        if pieces.len() > 1 {
            // A piece that is refused must not leave the earlier ones behind.
            World::new().insert(Body::fixed().shapes(pieces.clone()))?;
        }
        let mut first = None;
        for piece in pieces {
            first.get_or_insert(world.insert_shape(body, piece)?);
        }
        out.set(|| first.into());
        Ok(())
    })
}

/// Removes a shape from its body, and wakes what it supported.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_remove_shape(world: *mut sw2_world, shape: sw2_shape) -> sw2_status {
    edit(world, |world| Ok(world.remove_shape(shape.to_engine()?)?))
}

/// The shape with this number on the body with this key, or a null handle. Peers agree on both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_find_shape(world: *const sw2_world, key: u64, number: u32) -> sw2_shape {
    value(world, |world| world.find_shape(key, number).into())
}

/// Lists all shapes, by their bodies' keys and then by their numbers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_get_shapes(
    world: *const sw2_world,
    out: *mut sw2_shape,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.shapes().map(|shape| shape.id()));
        Ok(())
    })
}

/// Whether the shape is in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_exists(world: *const sw2_world, shape: sw2_shape) -> bool {
    value(world, |world| ShapeId::from_bits(shape.id).is_some_and(|id| world.shape(id).is_ok()))
}

/// Its body, its number and its user data.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_get_tag(
    world: *const sw2_world,
    shape: sw2_shape,
    out: *mut sw2_shape_tag,
) -> sw2_status {
    get(world, out, |world| Ok(world.shape(shape.to_engine()?)?.tag()))
}

/// Fills a definition that came from `sw2_shape_def_default`. A polygon's points belong to the world, and last until
/// the world is next changed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_get_def(
    world: *const sw2_world,
    shape: sw2_shape,
    def: *mut sw2_shape_def,
) -> sw2_status {
    inspect(world, |world| {
        let shape = world.shape(shape.to_engine()?)?.definition();
        write_definition(def, |def| def.set(&shape))
    })
}

/// Changes its whole definition. It keeps its handle and its contacts. To change one field, get the definition first.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_set_def(
    world: *mut sw2_world,
    shape: sw2_shape,
    def: *const sw2_shape_def,
) -> sw2_status {
    edit(world, |world| Ok(world.shape_mut(shape.to_engine()?)?.replace(read_shape(def)?)?))
}

/// Grows it by a factor, about its body's origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_scale(world: *mut sw2_world, shape: sw2_shape, factor: f32) -> sw2_status {
    edit(world, |world| Ok(world.shape_mut(shape.to_engine()?)?.scale(factor)?))
}

/// Mirrors it across its body's y axis.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_mirror(world: *mut sw2_world, shape: sw2_shape) -> sw2_status {
    edit(world, |world| Ok(world.shape_mut(shape.to_engine()?)?.mirror()?))
}

/// Lists the shapes that overlapped a sensor at the end of the last step, in key order. For any other shape, it lists
/// the sensors that the shape overlapped.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shape_get_overlaps(
    world: *const sw2_world,
    shape: sw2_shape,
    out: *mut sw2_shape_tag,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        List::new(out, capacity, count)?.fill(world.sensor_overlaps(shape.to_engine()?)?);
        Ok(())
    })
}
