//! Draws a world as SVG, whose y also points down.

use sweep2d::{Canvas, Color, DrawOptions, DrawnShape, Position, Vec2, World};

struct Svg(String);

impl Svg {
    fn path(&mut self, element: &str, points: impl IntoIterator<Item = Position>, fill: &str, color: Color) {
        let points: Vec<_> = points.into_iter().map(|point| format!("{:.1},{:.1}", point.x, point.y)).collect();
        self.0 += &format!("<{element} points='{}' fill='{fill}' stroke='{color}'/>\n", points.join(" "));
    }
}

impl Canvas for Svg {
    fn line(&mut self, from: Position, to: Position, color: Color) {
        self.path("polyline", [from, to], "none", color);
    }

    fn dot(&mut self, at: Position, color: Color) {
        self.0 += &format!("<circle cx='{:.1}' cy='{:.1}' r='0.7' fill='{color}'/>\n", at.x, at.y);
    }

    fn shape(&mut self, shape: &DrawnShape) {
        self.path("polygon", shape.outline(16), &shape.color.to_string(), shape.color);
    }
}

/// A picture of the world from the origin to `size`, with a dot at each place of `trail`.
pub fn svg(world: &World, size: Vec2, trail: &[Position]) -> String {
    let mut svg = Svg(String::new());
    world.draw(&DrawOptions::new(), &mut svg);
    trail.iter().for_each(|&at| svg.dot(at, Color::KINEMATIC));
    let (Vec2 { x, y }, background) = (size, Color::BACKGROUND);
    format!(
        "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 {x} {y}' fill-opacity='0.6' stroke-width='0.5'>\n\
         <rect width='{x}' height='{y}' fill='{background}' fill-opacity='1'/>\n{}</svg>",
        svg.0
    )
}
