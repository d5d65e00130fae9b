//! Chooses the part of a world that is worth a picture.

use sweep2d::{BodyKind, Canvas, Color, DrawOptions, DrawnShape, Position, World};

/// A static shape is shown whole if it lies within this distance of the moving shapes, as a share of their extent.
const STATIC_SHAPE_RANGE: f64 = 0.75;

/// The space around the picture, as a share of its longer side.
const MARGIN: f64 = 0.04;

/// A level is cropped to its middle if it is more than this many times as long as it is wide, and also too long for
/// [`MAX_LENGTH_IN_SHAPES`]. Shown whole, it would be a line of specks.
const MAX_ASPECT_RATIO: f64 = 32.0;

/// The longest that a narrow level can be without being cropped, as a multiple of its largest moving shape.
const MAX_LENGTH_IN_SHAPES: f64 = 500.0;

/// The length of a cropped level's picture, as a multiple of its width.
const CROPPED_ASPECT_RATIO: f64 = 4.0;

/// Finds a box around what happens in one or more moments of a world.
///
/// It holds what moves, and at least the near edge of every static shape. It leaves out the far ends of a long floor,
/// and bodies that have fallen off the world.
#[derive(Clone, Debug)]
pub struct Framing {
    /// The bounds of the world at its start, grown by their longer side. A shape outside has fallen off the world.
    play_area: Aabb,
    /// The bounds of the moving shapes inside the play area, over all the moments included.
    moving: Aabb,
    /// The bounds of the moving shapes outside the play area. They are shown only if there is nothing else.
    escaped: Aabb,
    /// The bounds of each static shape in the latest moment.
    static_shapes: Vec<Aabb>,
    /// The longer side of the largest moving shape.
    largest_shape: f64,
}

impl Framing {
    /// Takes the size of the level from a world's start. It has yet to [`include`](Self::include) any moment.
    pub fn new(start: &World) -> Self {
        let shapes = ShapeBounds::of(start);
        let all = Aabb::around(shapes.moving.iter().chain(&shapes.fixed));
        Self {
            play_area: all.grown(all.longer_side()),
            moving: Aabb::EMPTY,
            escaped: Aabb::EMPTY,
            static_shapes: Vec::new(),
            largest_shape: 0.0,
        }
    }

    /// Widens the box to hold this moment.
    pub fn include(&mut self, world: &World) {
        let shapes = ShapeBounds::of(world);
        for bounds in shapes.moving {
            if self.play_area.contains(bounds) {
                self.moving = self.moving.union(bounds);
            } else {
                self.escaped = self.escaped.union(bounds);
            }
            self.largest_shape = self.largest_shape.max(bounds.longer_side());
        }
        self.static_shapes = shapes.fixed;
    }

    /// The lowest and highest corners of the box, in world units. It always has an area.
    pub fn view(&self) -> [Position; 2] {
        let candidates = [self.moving, Aabb::around(&self.static_shapes), self.escaped];
        let fallback = Aabb { low: [-1.0; 2], high: [1.0; 2] };
        let focus = candidates.into_iter().find(|bounds| bounds.longer_side() > 0.0).unwrap_or(fallback);

        // Show the nearest point of every static shape, and all of each one that is close by.
        let mut view = focus;
        for shape in &self.static_shapes {
            view = view.union(shape.nearest_to(focus));
        }
        let close_by = view.grown(STATIC_SHAPE_RANGE * view.longer_side());
        for &shape in &self.static_shapes {
            if close_by.contains(shape) {
                view = view.union(shape);
            }
        }

        for axis in 0..2 {
            let width = view.side(1 - axis);
            let max_length = (MAX_ASPECT_RATIO * width).max(MAX_LENGTH_IN_SHAPES * self.largest_shape);
            if view.side(axis) > max_length && width > 0.0 {
                let middle = 0.5 * (focus.low[axis] + focus.high[axis]);
                let half_length = 0.5 * CROPPED_ASPECT_RATIO * width;
                view.low[axis] = middle - half_length;
                view.high[axis] = middle + half_length;
            }
        }
        let view = view.grown(MARGIN * view.longer_side());
        [view.low.into(), view.high.into()]
    }
}

#[derive(Clone, Copy, Debug)]
struct Aabb {
    low: [f64; 2],
    high: [f64; 2],
}

impl Aabb {
    const EMPTY: Self = Self { low: [f64::INFINITY; 2], high: [f64::NEG_INFINITY; 2] };

    fn at(point: Position) -> Self {
        Self { low: [point.x, point.y], high: [point.x, point.y] }
    }

    fn around<'a>(boxes: impl IntoIterator<Item = &'a Self>) -> Self {
        boxes.into_iter().fold(Self::EMPTY, |all, &bounds| all.union(bounds))
    }

    fn union(self, other: Self) -> Self {
        Self {
            low: [0, 1].map(|axis| self.low[axis].min(other.low[axis])),
            high: [0, 1].map(|axis| self.high[axis].max(other.high[axis])),
        }
    }

    fn grown(self, by: f64) -> Self {
        Self { low: self.low.map(|low| low - by), high: self.high.map(|high| high + by) }
    }

    fn side(self, axis: usize) -> f64 {
        (self.high[axis] - self.low[axis]).max(0.0)
    }

    fn longer_side(self) -> f64 {
        self.side(0).max(self.side(1))
    }

    fn contains(self, other: Self) -> bool {
        (0..2).all(|axis| self.low[axis] <= other.low[axis] && other.high[axis] <= self.high[axis])
    }

    /// The point of this box that is nearest the middle of `other`.
    fn nearest_to(self, other: Self) -> Self {
        let along = |axis: usize| (0.5 * (other.low[axis] + other.high[axis])).clamp(self.low[axis], self.high[axis]);
        Self::at(Position::new(along(0), along(1)))
    }
}

/// The bounding boxes of everything that a world draws, gathered by drawing the world onto this canvas.
struct ShapeBounds<'a> {
    world: &'a World,
    moving: Vec<Aabb>,
    fixed: Vec<Aabb>,
}

impl<'a> ShapeBounds<'a> {
    fn of(world: &'a World) -> Self {
        let mut bounds = Self { world, moving: Vec::new(), fixed: Vec::new() };
        world.draw(&DrawOptions::new(), &mut bounds);
        bounds
    }
}

impl Canvas for ShapeBounds<'_> {
    fn line(&mut self, _: Position, _: Position, _: Color) {}

    fn dot(&mut self, at: Position, _: Color) {
        self.moving.push(Aabb::at(at));
    }

    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let core = shape.corners().fold(Aabb::EMPTY, |all, corner| all.union(Aabb::at(shape.center() + corner)));
        let is_fixed = self.world.body(shape.tag.body).is_ok_and(|body| body.kind() == BodyKind::Static);
        let list = if is_fixed { &mut self.fixed } else { &mut self.moving };
        list.push(core.grown(shape.radius().into()));
    }
}
