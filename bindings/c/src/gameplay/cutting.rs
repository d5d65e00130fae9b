//! Carving, slicing and shattering.

use sweep2d::{BodyId, CutReport, Cutter, World};

use crate::boundary::{Mirror, Output, Result, edit, sw2_status};
use crate::definitions::{read_pieces, sw2_shape_def};
use crate::values::{sw2_body, sw2_pose, sw2_position, sw2_shape};
use crate::world::{Instance, sw2_world};

/// What a cut did to a body. It belongs to the world, and lasts until the next cut in it.
#[repr(C)]
#[derive(Default)]
pub struct sw2_cut_report {
    /// The parts that came apart and are now bodies, the largest first. The body itself is not among them.
    pub pieces: *const sw2_body,
    pub piece_count: usize,
    /// The shapes that the body no longer has. Their handles are stale.
    pub removed_shapes: *const sw2_shape,
    pub removed_shape_count: usize,
    /// The shapes that it has in their place.
    pub added_shapes: *const sw2_shape,
    pub added_shape_count: usize,
    /// How much area it lost to a cutter.
    pub area: f32,
    /// Whether it was dynamic and nothing of it is left, so that it was removed.
    pub destroyed: bool,
}

#[derive(Default)]
pub struct CutLists {
    cut: sw2_cut_report,
    pieces: Vec<sw2_body>,
    shapes: [Vec<sw2_shape>; 2],
}

unsafe fn cut(
    world: *mut sw2_world,
    body: sw2_body,
    out: *mut *const sw2_cut_report,
    work: impl FnOnce(&mut World, BodyId) -> Result<CutReport>,
) -> sw2_status {
    edit(world, |Instance { world, reports, .. }| {
        let out = Output::optional(out)?;
        let CutReport { pieces, removed_shapes, added_shapes, area, destroyed, .. } = work(world, body.to_engine()?)?;
        let lists = &mut reports.cut;
        lists.pieces = pieces.into_iter().map(Into::into).collect();
        lists.shapes = [removed_shapes, added_shapes].map(|shapes| shapes.into_iter().map(Into::into).collect());
        let [removed, added] = &lists.shapes;
        lists.cut = sw2_cut_report {
            pieces: lists.pieces.as_ptr(),
            piece_count: lists.pieces.len(),
            removed_shapes: removed.as_ptr(),
            removed_shape_count: removed.len(),
            added_shapes: added.as_ptr(),
            added_shape_count: added.len(),
            area,
            destroyed,
        };
        out.set(|| &lists.cut);
        Ok(())
    })
}

/// Takes the area of some shapes at `pose` out of a body. With `detach`, the parts that this cuts off a static or kinematic
/// body become dynamic. `out` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_carve(
    world: *mut sw2_world,
    body: sw2_body,
    shapes: *const sw2_shape_def,
    shape_count: usize,
    pose: sw2_pose,
    detach: bool,
    out: *mut *const sw2_cut_report,
) -> sw2_status {
    cut(world, body, out, |world, body| {
        let cutter = Cutter::from_shapes(read_pieces(shapes, shape_count)?, pose.position);
        Ok(world.carve(body, cutter.angle(pose.angle).detach(detach))?)
    })
}

/// Cuts a body along the line between two places. The largest part keeps the handle. `out` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_slice(
    world: *mut sw2_world,
    body: sw2_body,
    from: sw2_position,
    to: sw2_position,
    out: *mut *const sw2_cut_report,
) -> sw2_status {
    cut(world, body, out, |world, body| Ok(world.slice(body, from, to)?))
}

/// Breaks a body into pieces, which are smaller near a place. The largest keeps the handle. `out` may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_shatter(
    world: *mut sw2_world,
    body: sw2_body,
    point: sw2_position,
    pieces: u32,
    out: *mut *const sw2_cut_report,
) -> sw2_status {
    cut(world, body, out, |world, body| Ok(world.shatter(body, point, pieces)?))
}
