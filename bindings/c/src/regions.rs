//! Tracing the outlines of a region.

use std::ptr;

use sweep2d::Region;

use crate::boundary::{Output, Result, call, reclaim, slice, sw2_status};
use crate::values::sw2_vec2;

/// Outlines that the library has traced, for `sw2_shape_region`. Free them with `sw2_region_free`.
#[repr(C)]
pub struct sw2_region {
    pub points: *const sw2_vec2,
    pub point_count: usize,
    pub outline_lengths: *const usize,
    pub outline_count: usize,
}

unsafe fn trace(out: *mut sw2_region, work: impl FnOnce() -> Result<Region>) -> sw2_status {
    call(|| {
        let (out, outlines) = (Output::required(out)?, work()?.outlines);
        let lengths: Box<[usize]> = outlines.iter().map(Vec::len).collect();
        let points: Box<[sw2_vec2]> = outlines.into_iter().flatten().map(Into::into).collect();
        out.set(|| sw2_region {
            point_count: points.len(),
            points: Box::into_raw(points).cast(),
            outline_count: lengths.len(),
            outline_lengths: Box::into_raw(lengths).cast(),
        });
        Ok(())
    })
}

/// Traces the pixels that are not zero, in rows of `width` bytes. The pixel (x, y) is the square from (x, y) to
/// (x + 1, y + 1), times `pixel_size`. The outlines are then simplified by up to `tolerance` pixels.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_region_from_bitmap(
    pixels: *const u8,
    width: u32,
    height: u32,
    pixel_size: f32,
    tolerance: f32,
    out: *mut sw2_region,
) -> sw2_status {
    trace(out, || {
        let pixels = slice(pixels, (width as usize).saturating_mul(height as usize), "pixels")?;
        let is_solid = |x, y| pixels[y as usize * width as usize + x as usize] != 0;
        Ok(Region::from_bitmap([width, height], pixel_size, tolerance, is_solid)?)
    })
}

/// Traces the solid between the line y = `base` and heights that are spread evenly from x = `left` to `right`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_region_from_heights(
    heights: *const f32,
    count: u32,
    left: f32,
    right: f32,
    base: f32,
    tolerance: f32,
    out: *mut sw2_region,
) -> sw2_status {
    trace(out, || {
        let mut heights = slice(heights, count as usize, "heights")?.iter().copied();
        Ok(Region::from_heights([left, right], base, count, tolerance, |_| heights.next().unwrap_or(f32::NAN))?)
    })
}

/// Frees the outlines and sets all fields to zero, so that a second call does nothing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_region_free(region: *mut sw2_region) -> sw2_status {
    call(|| {
        let empty = sw2_region { points: ptr::null(), point_count: 0, outline_lengths: ptr::null(), outline_count: 0 };
        if let Some(region) = Output::optional(region)?.take(empty) {
            reclaim(region.points, region.point_count);
            reclaim(region.outline_lengths, region.outline_count);
        }
        Ok(())
    })
}
