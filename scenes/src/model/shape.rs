use super::Point;

/// A shape's outline, in metres, before its `offset` and `angle` place it in the body.
#[derive(Clone, Debug, PartialEq)]
pub enum Geometry {
    /// A disc.
    Circle {
        /// In metres.
        radius: f64,
    },
    /// A rectangle.
    Box {
        /// Full width and height.
        size: Point,
        /// Rounds it outwards.
        radius: f64,
    },
    /// The convex hull of some points.
    Polygon {
        /// In any order.
        points: Vec<Point>,
        /// Rounds it outwards.
        radius: f64,
    },
    /// Two discs and the band between them.
    Capsule {
        /// The two centres.
        points: [Point; 2],
        /// In metres.
        radius: f64,
    },
    /// A line with no thickness.
    Segment {
        /// Its ends.
        points: [Point; 2],
    },
    /// Segments that are smooth at their joins.
    Chain {
        /// In order along the chain.
        points: Vec<Point>,
        /// Whether the last point joins the first.
        closed: bool,
        /// If true, bodies stay to the right as you walk the points.
        one_sided: bool,
    },
}

/// A part of a body: an outline, a material and a collision filter.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    /// The outline.
    pub geometry: Geometry,
    /// Where the outline's origin is in the body's frame, in metres.
    pub offset: Point,
    /// How far the outline is turned about its own origin, in radians.
    pub angle: f64,
    /// In kilograms a square metre.
    pub density: f64,
    /// Coulomb's coefficient. A pair takes the geometric mean.
    pub friction: f64,
    /// The share of approach speed that a bounce returns. A pair takes the larger.
    pub restitution: f64,
    /// The bits that say what this shape is.
    pub category: u64,
    /// The categories that it collides with.
    pub mask: u64,
    /// Shapes that share a positive group always collide, and those that share a negative one never do.
    pub group: i32,
    /// Whether it only detects overlaps.
    pub sensor: bool,
    /// Whether its contacts report their begin and end.
    pub events: bool,
    /// Conveyor speed along the surface, in metres a second.
    pub surface_speed: f64,
    /// The direction, in the body's frame, from which it is solid.
    pub one_way: Option<Point>,
}

impl Shape {
    /// A shape with every key but the outline at its default.
    pub fn new(geometry: Geometry) -> Self {
        Self {
            geometry,
            offset: [0.0; 2],
            angle: 0.0,
            density: 1.0,
            friction: 0.6,
            restitution: 0.0,
            category: 1,
            mask: u64::MAX,
            group: 0,
            sensor: false,
            events: false,
            surface_speed: 0.0,
            one_way: None,
        }
    }
}
