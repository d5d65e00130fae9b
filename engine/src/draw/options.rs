//! What to draw.

use crate::definition::setters;
use crate::math::Position;

/// What the colour of a dynamic body shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Coloring {
    /// Whether it is awake, asleep, a bullet, or in the exact solver.
    #[default]
    State,
    /// Its island: the bodies that it sleeps and wakes with. Sleepers are dimmed.
    Island,
    /// Its key, which tells neighbours apart. Sleepers are dimmed.
    Body,
}

/// What [`World::draw`](crate::World::draw) draws. By default that is all shapes and joints.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct DrawOptions {
    /// Whether to draw shapes. Disabled ones are never drawn.
    pub shapes: bool,
    /// How shapes are coloured.
    pub coloring: Coloring,
    /// Whether to draw joints.
    pub joints: bool,
    /// Whether to draw contact points, each with its normal.
    pub contacts: bool,
    /// Whether to draw the box that the broadphase keeps for each shape.
    pub bounds: bool,
    /// Whether to draw the strips that the last step's broadphase cut the awake shapes into. A few shapes have none.
    pub strips: bool,
    /// Two opposite corners of the box in the world to draw. What is wholly outside it is left out.
    pub view: Option<[Position; 2]>,
}

impl Default for DrawOptions {
    fn default() -> Self {
        let coloring = Coloring::State;
        Self { shapes: true, coloring, joints: true, contacts: false, bounds: false, strips: false, view: None }
    }
}

impl DrawOptions {
    /// The default options.
    pub fn new() -> Self {
        Self::default()
    }

    setters! {
        shapes(shapes: bool) = shapes;
        coloring(coloring: Coloring) = coloring;
        joints(joints: bool) = joints;
        contacts(contacts: bool) = contacts;
        bounds(bounds: bool) = bounds;
        strips(strips: bool) = strips;
    }

    /// Sets [`view`](field@Self::view).
    #[must_use]
    pub fn view(self, corner: impl Into<Position>, opposite: impl Into<Position>) -> Self {
        Self { view: Some([corner.into(), opposite.into()]), ..self }
    }
}
