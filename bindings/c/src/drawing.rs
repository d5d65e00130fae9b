//! Debug drawing.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use sweep2d::{Canvas, Color, Coloring, DrawOptions, DrawnShape, Position};

use crate::boundary::{
    Mirror, Result, definition, enumeration, fields, init, inspect, read_definition, read_or_default, sw2_status,
};
use crate::values::{sw2_position, sw2_shape_tag, sw2_vec2};
use crate::world::sw2_world;

/// What the colour of a dynamic body shows.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum sw2_coloring {
    /// Whether it is awake, asleep, a bullet, or in the exact solver.
    SW2_COLORING_STATE = 0,
    /// Its island: the bodies that it sleeps and wakes with.
    SW2_COLORING_ISLAND = 1,
    /// Its key, which tells neighbours apart.
    SW2_COLORING_BODY = 2,
}
enumeration!(sw2_coloring: Coloring { SW2_COLORING_STATE = State, SW2_COLORING_ISLAND = Island, SW2_COLORING_BODY = Body });

/// What `sw2_draw` draws. The default, for which a null pointer stands too, is all shapes and joints.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_draw_options {
    pub struct_size: u32,
    pub coloring: MaybeUninit<sw2_coloring>,
    pub shapes: bool,
    pub joints: bool,
    /// Contact points, each with its normal.
    pub contacts: bool,
    /// The box that the broadphase keeps for each shape.
    pub bounds: bool,
    /// The strips that the last step's broadphase swept.
    pub strips: bool,
    pub has_view: bool,
    /// Two opposite corners of the box to draw. Static and sleeping shapes outside it cost nothing.
    pub view: [sw2_position; 2],
}
definition!(sw2_draw_options, |options| options.copy_from(&DrawOptions::new()));
fields!(sw2_draw_options: DrawOptions { coloring, shapes, joints, contacts, bounds, strips; view if has_view });

impl Mirror for [sw2_position; 2] {
    type Engine = [Position; 2];

    fn of(corners: [Position; 2]) -> Self {
        corners.map(Into::into)
    }

    fn to_engine(self) -> Result<[Position; 2]> {
        Ok(self.map(Into::into))
    }
}

/// A shape to draw: a convex core of corners, grown outwards by a radius.
#[repr(C)]
pub struct sw2_drawn_shape {
    pub tag: sw2_shape_tag,
    /// The centre of its core, in the world.
    pub center: sw2_position,
    /// The cosine and sine of its angle.
    pub axis: sw2_vec2,
    /// Counter-clockwise, from its centre and along the world's axes. A circle has one, and a capsule or a segment two.
    pub corners: *const sw2_vec2,
    pub corner_count: usize,
    pub radius: f32,
    pub has_half_size: bool,
    /// Half the size of its core along its own axes, unless it is a polygon.
    pub half_size: sw2_vec2,
    /// 0xRRGGBB.
    pub color: u32,
    /// Whether it is a sensor, which should not hide what is in it.
    pub sensor: bool,
}

/// A renderer. Places are in the world, and colours are 0xRRGGBB. Any callback may be null, and can read the world.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct sw2_canvas {
    pub struct_size: u32,
    pub line: Option<
        unsafe extern "C" fn(from: *const sw2_position, to: *const sw2_position, color: u32, context: *mut c_void),
    >,
    pub dot: Option<unsafe extern "C" fn(at: *const sw2_position, color: u32, context: *mut c_void)>,
    /// Without it, shapes come as outlines to `line`.
    pub shape: Option<unsafe extern "C" fn(shape: *const sw2_drawn_shape, context: *mut c_void)>,
    pub context: *mut c_void,
}
definition!(sw2_canvas);

fn packed(color: Color) -> u32 {
    u32::from_be_bytes([0, color.r, color.g, color.b])
}

/// Draws lines and dots, and shapes as the engine outlines them.
impl Canvas for sw2_canvas {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        if let Some(line) = self.line {
            // SAFETY: The caller gave this callback with this context.
            unsafe { line(&from.into(), &to.into(), packed(color), self.context) }
        }
    }

    fn dot(&mut self, at: Position, color: Color) {
        if let Some(dot) = self.dot {
            // SAFETY: The caller gave this callback with this context.
            unsafe { dot(&at.into(), packed(color), self.context) }
        }
    }
}

/// Also hands whole shapes to a callback, if there is one.
struct Painter {
    canvas: sw2_canvas,
    corners: Vec<sw2_vec2>,
}

impl Canvas for Painter {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        self.canvas.line(from, to, color);
    }

    fn dot(&mut self, at: Position, color: Color) {
        self.canvas.dot(at, color);
    }

    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let Some(callback) = self.canvas.shape else { return self.canvas.shape(shape) };
        self.corners.clear();
        self.corners.extend(shape.corners().map(sw2_vec2::from));
        let drawn = sw2_drawn_shape {
            tag: shape.tag.into(),
            center: shape.center().into(),
            axis: shape.axis().into(),
            corners: self.corners.as_ptr(),
            corner_count: self.corners.len(),
            radius: shape.radius(),
            has_half_size: shape.half_size().is_some(),
            half_size: shape.half_size().unwrap_or_default().into(),
            color: packed(shape.color),
            sensor: shape.sensor,
        };
        // SAFETY: The caller gave this callback with this context.
        unsafe { callback(&drawn, self.canvas.context) }
    }
}

/// Sets the defaults, as `sw2_draw_options_default` does. `size` is `sizeof *options`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_draw_options_init(options: *mut sw2_draw_options, size: usize) -> sw2_status {
    init(options, size)
}

/// Sets no callbacks, as `sw2_canvas_default` does. `size` is `sizeof *canvas`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_canvas_init(canvas: *mut sw2_canvas, size: usize) -> sw2_status {
    init(canvas, size)
}

/// Draws the world as it is now, from back to front.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn sw2_draw(
    world: *const sw2_world,
    options: *const sw2_draw_options,
    canvas: *const sw2_canvas,
) -> sw2_status {
    inspect(world, |world| {
        let mut chosen = DrawOptions::new();
        read_or_default(options)?.copy_to(&mut chosen)?;
        world.draw(&chosen, &mut Painter { canvas: read_definition(canvas)?, corners: Vec::new() });
        Ok(())
    })
}
