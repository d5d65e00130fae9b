//! Ropes that collide.

use std::sync::RwLock;

use sweep2d::{BodyId, Filter, Rope, RopeParts};

use crate::boundary::{
    List, Mirror, Object, Output, definition, edit, fields, free, get, init, inspect, object, read, read_definition,
    sw2_status,
};
use crate::values::{sw2_body, sw2_joint, sw2_position, sw2_vec2};
use crate::world::sw2_world;

/// A rope that collides, and so wraps round corners. It starts straight and taut between its anchors.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_rope_def {
    pub struct_size: u32,
    /// The body that it is hooked to.
    pub a: sw2_body,
    /// The body that holds it, and that it passes through.
    pub b: sw2_body,
    pub anchor_a: sw2_vec2,
    pub anchor_b: sw2_vec2,
    pub has_links: bool,
    /// How many links it has, up to 256. Without it, 32 at most.
    pub links: u32,
    pub has_radius: bool,
    /// Half its thickness. Without it, 4 cm.
    pub radius: f32,
    pub has_mass: bool,
    /// Its whole mass. Without it, a twentieth of its heavier end's.
    pub mass: f32,
    pub friction: f32,
    /// These three are as a shape's, and must keep its links from meeting each other.
    pub category: u64,
    pub mask: u64,
    pub group: i32,
    pub has_key: bool,
    /// The first of its keys. With n links it takes n keys of bodies, and 2 n + 1 of joints.
    pub key: u64,
    /// The user data of its bodies, shapes and joints.
    pub user_data: u64,
}
definition!(sw2_rope_def, |def| {
    let any = BodyId::from_bits(u64::MAX).expect("only a generation of zero is no handle");
    let rope = Rope::new(any, any);
    def.copy_from(&rope);
    Filter { category: def.category, mask: def.mask, group: def.group, .. } = rope.filter;
});
fields!(sw2_rope_def: Rope {
    anchor_a, anchor_b, friction, user_data; links if has_links, radius if has_radius, mass if has_mass, key if has_key
});

/// The handles of a rope's bodies and joints. They hold through rollbacks and in clones, as any handle does.
pub struct sw2_rope(RwLock<RopeParts>);
object!(sw2_rope(RopeParts), "rope");

/// A point that a rope runs through.
#[repr(C)]
pub struct sw2_rope_point {
    pub position: sw2_position,
    /// Which unbroken stretch of the rope it is on, from 0.
    pub strand: u32,
}

/// Sets the defaults, as `sw2_rope_def_default` does. `size` is `sizeof *def`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_rope_def_init(def: *mut sw2_rope_def, size: usize) -> sw2_status {
    init(def, size)
}

/// Adds a rope's links and joints. `out` may be null, or gets handles to free with `sw2_rope_free`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_add_rope(
    world: *mut sw2_world,
    def: *const sw2_rope_def,
    out: *mut *mut sw2_rope,
) -> sw2_status {
    edit(world, |world| {
        let (out, def) = (Output::optional(out)?, read_definition(def)?);
        let mut rope = Rope::new(def.a.to_engine()?, def.b.to_engine()?);
        def.copy_to(&mut rope)?;
        rope.filter = Filter::default().category(def.category).mask(def.mask).group(def.group);
        let parts = world.insert_rope(rope)?;
        out.set(|| sw2_rope::into_raw(parts));
        Ok(())
    })
}

/// Removes what is left of a rope from a world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_remove_rope(world: *mut sw2_world, rope: *const sw2_rope) -> sw2_status {
    edit(world, |world| read(rope).map(|rope| _ = world.remove_rope(&rope)))
}

/// Frees a rope's handles. Its bodies and joints stay in the world.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_rope_free(rope: *mut sw2_rope) -> sw2_status {
    free(rope)
}

/// Lists its links, from a to b.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_rope_get_links(
    rope: *const sw2_rope,
    out: *mut sw2_body,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(rope, |rope| List::new(out, capacity, count).map(|list| list.fill(rope.links().iter().copied())))
}

/// Lists its hinges, from a to b. Any of them gives its tension. To make it breakable, give the first a `break_force`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_rope_get_hinges(
    rope: *const sw2_rope,
    out: *mut sw2_joint,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(rope, |rope| List::new(out, capacity, count).map(|list| list.fill(rope.hinges().iter().copied())))
}

/// Its length when it is taut.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_rope_get_length(
    world: *const sw2_world,
    rope: *const sw2_rope,
    out: *mut f32,
) -> sw2_status {
    get(world, out, |world| Ok(world.rope_length(&*read(rope)?)?))
}

/// Reels it in or out, as far as it can go. Change the length by the winch's speed times `dt` before each step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_rope_set_length(world: *mut sw2_world, rope: *const sw2_rope, length: f32) -> sw2_status {
    edit(world, |world| Ok(world.set_rope_length(&*read(rope)?, length).map(drop)?))
}

/// Lists the points that it runs through from a to b, for drawing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_rope_get_points(
    world: *const sw2_world,
    rope: *const sw2_rope,
    out: *mut sw2_rope_point,
    capacity: usize,
    count: *mut usize,
) -> sw2_status {
    inspect(world, |world| {
        let strands = world.rope_strands(&*read(rope)?).into_iter().zip(0..);
        List::new(out, capacity, count)?.fill(strands.flat_map(|(points, strand)| {
            points.into_iter().map(move |point| sw2_rope_point { position: point.into(), strand })
        }));
        Ok(())
    })
}
