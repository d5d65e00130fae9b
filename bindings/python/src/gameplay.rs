//! Explosions, grabs, characters, cuts, ropes and regions.

use numpy::{PyReadonlyArray1, PyReadonlyArray2};
use pyo3::prelude::*;
use sweep2d::{BodyId, Character, CutReport, Cutter, Explosion, Position, Region, RopeParts, ShapeId, Vec2};

use crate::arguments::{Object, argument, set_options};
use crate::definitions;
use crate::errors::Result;
use crate::objects::Pair;
use crate::queries::{Hit, Options, hit};
use crate::world::World;

/// The pieces, the shapes that were removed and added, the area, and whether the body was destroyed.
type Cut = (Vec<u64>, Vec<u64>, Vec<u64>, f32, bool);

/// The translation, the carried part, the ground, wall and ceiling, squeezed, crowded, and all that was touched.
type Movement = (Pair<f32>, Pair<f32>, [Option<Hit>; 3], bool, bool, Vec<Hit>);

type Outlines = Vec<Vec<Pair<f32>>>;

fn cut(CutReport { pieces, removed_shapes, added_shapes, area, destroyed, .. }: CutReport) -> Cut {
    let shapes = |shapes: Vec<ShapeId>| shapes.into_iter().map(ShapeId::to_bits).collect();
    (pieces.into_iter().map(BodyId::to_bits).collect(), shapes(removed_shapes), shapes(added_shapes), area, destroyed)
}

fn body_and_point(body: &Object, name: &str, point: &Object) -> Result<(BodyId, Position)> {
    Ok((argument("body", body)?, argument(name, point)?))
}

#[pyclass(frozen, module = "sweep2d._engine")]
pub struct Rope(RopeParts);

#[pymethods]
impl Rope {
    /// What `__reduce__` saved.
    #[new]
    fn new(text: &str) -> Result<Self> {
        serde_json::from_str(text).map(Self).map_err(crate::errors::value_error)
    }

    fn __reduce__<'py>(this: &Bound<'py, Self>) -> Result<(Object<'py>, (String,))> {
        let text = serde_json::to_string(&this.get().0).map_err(crate::errors::value_error)?;
        Ok((this.get_type().into_any(), (text,)))
    }

    fn links(&self) -> Vec<u64> {
        self.0.links().iter().map(|link| link.to_bits()).collect()
    }

    fn hinges(&self) -> Vec<u64> {
        self.0.hinges().iter().map(|hinge| hinge.to_bits()).collect()
    }
}

#[pymethods]
impl World {
    fn explode(&self, py: Python, options: &Options) -> Result<Vec<u64>> {
        let mut it = Explosion::new(Position::ORIGIN, 0.0, 0.0);
        set_options!(options, value, center: it.center, radius: it.radius, strength: it.strength, falloff: it.falloff, mask: it.mask);
        self.with_world(py, |world| Ok(world.explode(it)?.into_iter().map(BodyId::to_bits).collect()))
    }

    fn grab(&self, py: Python, body: &Object, point: &Object) -> Result<()> {
        let (id, point) = body_and_point(body, "point", point)?;
        self.with_world(py, |world| Ok(world.grab(id, point)?))
    }

    fn drag(&self, py: Python, body: &Object, target: &Object) -> Result<()> {
        let (id, target) = body_and_point(body, "target", target)?;
        self.with_world(py, |world| Ok(world.drag(id, target)?))
    }

    fn set_grab_force(&self, py: Python, body: &Object, max_force: &Object) -> Result<()> {
        let (id, max_force) = (argument("body", body)?, argument("max_force", max_force)?);
        self.with_world(py, |world| Ok(world.set_grab_force(id, max_force)?))
    }

    fn release(&self, py: Python, body: &Object) -> Result<bool> {
        let id = argument("body", body)?;
        self.with_world(py, |world| Ok(world.release(id)))
    }

    /// The body, the anchor, the target and the greatest force of each.
    #[expect(clippy::type_complexity, reason = "a row of a table")]
    fn grabs(&self, py: Python) -> Result<Vec<(u64, Pair<f32>, Pair<f64>, Option<f32>)>> {
        self.with_world(py, |world| {
            Ok(world
                .grabs()
                .map(|(id, grab)| (id.to_bits(), grab.anchor.into(), grab.target.into(), grab.max_force))
                .collect())
        })
    }

    fn move_character(&self, body: &Object, desired: &Object, extends: bool, options: &Options) -> Result<Movement> {
        let (id, desired): (_, Vec2) = (argument("body", body)?, argument("desired", desired)?);
        let (mut it, mut top_down) = (Character::new(Vec2::Y), false);
        set_options!(options, value,
            up: it.up, top_down: top_down, max_slope: it.max_slope, step_height: it.step_height, snap_distance: it.snap_distance,
            skin: it.skin, push_force: it.push_force, weight: it.weight, drop_through: it.drop_through, events: it.events
        );
        it.up = it.up.filter(|_| !top_down);
        let mut touched = Vec::new();
        let moved = self.with_world(options.py(), |world| {
            Ok(if extends {
                world.extend_character_move_into(id, &it, desired, &mut touched)
            } else {
                world.move_character_into(id, &it, desired, &mut touched)
            }?)
        })?;
        let met = [moved.ground, moved.wall, moved.ceiling].map(|met| met.map(hit));
        Ok((
            moved.translation.into(),
            moved.carried.into(),
            met,
            moved.squeezed,
            moved.crowded,
            touched.into_iter().map(hit).collect(),
        ))
    }

    fn carve(&self, body: &Object, shape: &Object, position: &Object, options: &Options) -> Result<Cut> {
        let (id, position) = body_and_point(body, "position", position)?;
        let mut cutter = Cutter::from_shapes(definitions::shapes(shape)?, position);
        set_options!(options, value, angle: cutter.angle, detach: cutter.detach);
        self.with_world(options.py(), |world| Ok(cut(world.carve(id, cutter)?)))
    }

    fn slice(&self, py: Python, body: &Object, start: &Object, end: &Object) -> Result<Cut> {
        let ((id, from), to): (_, Position) = (body_and_point(body, "start", start)?, argument("end", end)?);
        self.with_world(py, |world| Ok(cut(world.slice(id, from, to)?)))
    }

    fn shatter(&self, py: Python, body: &Object, point: &Object, pieces: &Object) -> Result<Cut> {
        let ((id, point), pieces) = (body_and_point(body, "point", point)?, argument("pieces", pieces)?);
        self.with_world(py, |world| Ok(cut(world.shatter(id, point, pieces)?)))
    }

    fn add_rope(&self, a: &Object, b: &Object, options: &Options) -> Result<Rope> {
        let mut it = sweep2d::Rope::new(argument("a", a)?, argument("b", b)?);
        set_options!(options, value,
            anchor_a: it.anchor_a, anchor_b: it.anchor_b, links: it.links, radius: it.radius, mass: it.mass, friction: it.friction,
            category: it.filter.category, mask: it.filter.mask, group: it.filter.group, key: it.key, user_data: it.user_data
        );
        self.with_world(options.py(), |world| Ok(Rope(world.insert_rope(it)?)))
    }

    fn remove_rope(&self, py: Python, rope: &Rope) -> Result<bool> {
        self.with_world(py, |world| Ok(world.remove_rope(&rope.0)))
    }

    fn rope_length(&self, py: Python, rope: &Rope) -> Result<f32> {
        self.with_world(py, |world| Ok(world.rope_length(&rope.0)?))
    }

    fn set_rope_length(&self, py: Python, rope: &Rope, length: &Object) -> Result<f32> {
        let length = argument("length", length)?;
        self.with_world(py, |world| Ok(world.set_rope_length(&rope.0, length)?))
    }

    fn rope_strands(&self, py: Python, rope: &Rope) -> Result<Vec<Vec<Pair<f64>>>> {
        let strands = self.with_world(py, |world| Ok(world.rope_strands(&rope.0)))?;
        Ok(strands.into_iter().map(|strand| strand.into_iter().map(Into::into).collect()).collect())
    }
}

fn outlines(region: Region) -> Outlines {
    region.outlines.into_iter().map(|outline| outline.into_iter().map(Into::into).collect()).collect()
}

/// The first row of `solid` is the lowest.
#[pyfunction]
pub fn trace_bitmap(solid: PyReadonlyArray2<bool>, pixel_size: &Object, tolerance: &Object) -> Result<Outlines> {
    let (pixel_size, tolerance) = (argument("pixel_size", pixel_size)?, argument("tolerance", tolerance)?);
    let solid = solid.as_array();
    let size = [solid.ncols(), solid.nrows()].map(|side| u32::try_from(side).unwrap_or(u32::MAX));
    Ok(outlines(Region::from_bitmap(size, pixel_size, tolerance, |x, y| solid[[y as usize, x as usize]])?))
}

#[pyfunction]
pub fn trace_heights(
    heights: PyReadonlyArray1<f64>,
    span: &Object,
    base: &Object,
    tolerance: &Object,
) -> Result<Outlines> {
    let (span, base): (Vec2, _) = (argument("left and right", span)?, argument("base", base)?);
    let (tolerance, heights) = (argument("tolerance", tolerance)?, heights.as_array());
    let (samples, mut rest) = (u32::try_from(heights.len()).unwrap_or(u32::MAX), heights.iter());
    let height = |_| rest.next().map_or(f32::NAN, |&height| height as f32);
    Ok(outlines(Region::from_heights(span.into(), base, samples, tolerance, height)?))
}
