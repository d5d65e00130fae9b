//! Chooses the part of a world that is worth a picture.

use sweep2d::{BodyKind, Canvas, Color, DrawOptions, DrawnShape, Position, World};

/// Scenery is shown whole if it reaches no farther from the action than this share of the action's size.
const SCENERY_REACH: f64 = 0.75;

/// The space around the picture, as a share of its longer side.
const MARGIN: f64 = 0.04;

/// A level more than this many times as long as it is wide, and as its largest moving shape, would show as a line of
/// specks. Only its middle is shown.
const LONGEST: [f64; 2] = [32.0, 500.0];

/// How many times as long as it is wide that middle is.
const CROPPED: f64 = 4.0;

/// Finds a box around the action in one or more moments of a world.
///
/// It holds what moves, and at least the near edge of all scenery. It leaves out the far ends of a long floor, and
/// bodies that have fallen off the world.
#[derive(Clone, Debug)]
pub struct Framing {
    /// Where the world started, and as much again on every side.
    stage: Area,
    action: Area,
    strays: Area,
    scenery: Vec<Area>,
    /// The size of the largest moving shape.
    largest: f64,
}

impl Framing {
    /// Takes the size of the stage from a world's start. It has yet to [`include`](Self::include) any moment.
    pub fn new(start: &World) -> Self {
        let survey = Survey::of(start);
        let all = survey.moving.iter().chain(&survey.fixed).fold(Area::EMPTY, |all, &area| all.union(area));
        Self {
            stage: all.grown(all.longer_side()),
            action: Area::EMPTY,
            strays: Area::EMPTY,
            scenery: Vec::new(),
            largest: 0.0,
        }
    }

    /// Widens the box to hold this moment.
    pub fn include(&mut self, world: &World) {
        let Survey { moving, fixed, .. } = Survey::of(world);
        for area in moving {
            let all = if self.stage.holds(area) { &mut self.action } else { &mut self.strays };
            *all = all.union(area);
            self.largest = self.largest.max(area.longer_side());
        }
        self.scenery = fixed;
    }

    /// The lowest and highest corners of the box, in world units. It always has an area.
    pub fn view(&self) -> [Position; 2] {
        let scenery = self.scenery.iter().fold(Area::EMPTY, |all, &area| all.union(area));
        let blank = Area { low: [-1.0; 2], high: [1.0; 2] };
        let action = [self.action, scenery, self.strays].into_iter().find(|area| area.longer_side() > 0.0);
        let action = action.unwrap_or(blank);
        let touching = self.scenery.iter().fold(action, |all, area| all.union(area.nearest_to(action)));
        let reach = touching.grown(SCENERY_REACH * touching.longer_side());
        let mut all =
            self.scenery.iter().filter(|&&area| reach.holds(area)).fold(touching, |all, &area| all.union(area));
        for axis in 0..2 {
            let across = all.side(1 - axis);
            if all.side(axis) > (LONGEST[0] * across).max(LONGEST[1] * self.largest) && across > 0.0 {
                let middle = 0.5 * (action.low[axis] + action.high[axis]);
                (all.low[axis], all.high[axis]) = (middle - 0.5 * CROPPED * across, middle + 0.5 * CROPPED * across);
            }
        }
        let all = all.grown(MARGIN * all.longer_side());
        [all.low.into(), all.high.into()]
    }
}

#[derive(Clone, Copy, Debug)]
struct Area {
    low: [f64; 2],
    high: [f64; 2],
}

impl Area {
    const EMPTY: Self = Self { low: [f64::INFINITY; 2], high: [f64::NEG_INFINITY; 2] };

    fn at(point: Position) -> Self {
        Self { low: [point.x, point.y], high: [point.x, point.y] }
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

    fn holds(self, other: Self) -> bool {
        (0..2).all(|axis| self.low[axis] <= other.low[axis] && other.high[axis] <= self.high[axis])
    }

    /// Its point that is nearest the middle of another.
    fn nearest_to(self, other: Self) -> Self {
        let along = |axis: usize| (0.5 * (other.low[axis] + other.high[axis])).clamp(self.low[axis], self.high[axis]);
        Self::at(Position::new(along(0), along(1)))
    }
}

/// The boxes of everything that a world draws.
struct Survey<'a> {
    world: &'a World,
    moving: Vec<Area>,
    fixed: Vec<Area>,
}

impl<'a> Survey<'a> {
    fn of(world: &'a World) -> Self {
        let mut survey = Self { world, moving: Vec::new(), fixed: Vec::new() };
        world.draw(&DrawOptions::new(), &mut survey);
        survey
    }
}

impl Canvas for Survey<'_> {
    fn line(&mut self, _: Position, _: Position, _: Color) {}

    fn dot(&mut self, at: Position, _: Color) {
        self.moving.push(Area::at(at));
    }

    fn shape(&mut self, shape: &DrawnShape<'_>) {
        let core = shape.corners().fold(Area::EMPTY, |all, corner| all.union(Area::at(shape.center() + corner)));
        let is_fixed = self.world.body(shape.tag.body).is_ok_and(|body| body.kind() == BodyKind::Static);
        if is_fixed { &mut self.fixed } else { &mut self.moving }.push(core.grown(shape.radius().into()));
    }
}
