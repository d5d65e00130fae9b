//! Chooses the part of a world that is worth a picture.

use sweep2d::{BodyKind, Canvas, Color, DrawOptions, DrawnShape, Position, Vec2, World};

/// A static shape is shown whole if it lies within this distance of the moving shapes, as a share of their extent.
const STATIC_SHAPE_RANGE: f64 = 1.0;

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
    /// The bounds of the world at its start. A loose body that is past them along gravity has fallen off the world too.
    start: Aabb,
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
        let all = Aabb::around(shapes.moving.iter().map(|(bounds, _)| bounds).chain(&shapes.fixed));
        Self {
            play_area: all.grown(all.longer_side()),
            start: all,
            moving: Aabb::EMPTY,
            escaped: Aabb::EMPTY,
            static_shapes: Vec::new(),
            largest_shape: 0.0,
        }
    }

    /// Widens the box to hold this moment.
    pub fn include(&mut self, world: &World) {
        let shapes = ShapeBounds::of(world);
        let level = Aabb::around(&shapes.fixed).union(self.start);
        for (bounds, fall) in shapes.moving {
            let has_fallen = !shapes.fixed.is_empty() && bounds.is_past(level, fall);
            if self.play_area.contains(bounds) && !has_fallen {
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

    /// Whether it lies wholly beyond another box, on a side that a direction points out of.
    fn is_past(self, other: Self, direction: Vec2) -> bool {
        [direction.x, direction.y].into_iter().enumerate().any(|(axis, along)| {
            (along < 0.0 && self.high[axis] < other.low[axis]) || (along > 0.0 && self.low[axis] > other.high[axis])
        })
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
    /// Each with the gravity that it falls by, which is zero unless its body is dynamic and has no joints.
    moving: Vec<(Aabb, Vec2)>,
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
        self.moving.push((Aabb::at(at), Vec2::ZERO));
    }

    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let core = shape.corners().fold(Aabb::EMPTY, |all, corner| all.union(Aabb::at(shape.center() + corner)));
        let (bounds, Ok(body)) = (core.grown(shape.radius().into()), self.world.body(shape.tag.body)) else { return };
        match body.kind() {
            BodyKind::Static => self.fixed.push(bounds),
            BodyKind::Dynamic if body.joints().next().is_none() => self.moving.push((bounds, body.effective_gravity())),
            _ => self.moving.push((bounds, Vec2::ZERO)),
        }
    }
}
