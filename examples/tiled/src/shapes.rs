//! Turns the objects that Tiled draws into shapes.

use std::f64::consts::TAU;

use sweep2d::{Chain, Pose, Shape, Vec2};
use tiled::{LayerTileData, ObjectData, ObjectShape};

/// How many corners stand for an ellipse that is not a circle.
const ELLIPSE_CORNERS: u32 = 16;

/// Flips a point about the centre of a tile. Tiled applies the diagonal flip first, and stores a quarter turn as that
/// and one of the others.
pub fn flip(tile: &LayerTileData, point: Vec2) -> Vec2 {
    let Vec2 { x, y } = if tile.flip_d { Vec2::new(point.y, point.x) } else { point };
    Vec2::new(if tile.flip_h { -x } else { x }, if tile.flip_v { -y } else { y })
}

/// An object's shapes. `to_body` takes a point from the tile or layer that holds the object to the body's frame.
///
/// An object of the class `platform` is solid only from its tile's or layer's top, and a `coin` is a sensor.
pub fn shapes_of(object: &ObjectData, to_body: impl Fn(Vec2) -> Vec2) -> sweep2d::Result<Vec<Shape>> {
    // With y down, the engine's angles run clockwise, as Tiled's do.
    let frame = Pose::new([object.x, object.y], f64::from(object.rotation).to_radians());
    let place = |(x, y): (f32, f32)| to_body(frame.to_world([x, y]).to_vec2());
    let shapes = match object.shape {
        ObjectShape::Rect { width, height } => {
            vec![Shape::polygon([(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)].map(place))]
        }
        ObjectShape::Ellipse { width, height } if width == height => {
            vec![Shape::circle(0.5 * width).offset(place((0.5 * width, 0.5 * height)))]
        }
        ObjectShape::Ellipse { width, height } => {
            // A pose turns a point with the same bits on every platform, which `f32::sin` does not.
            let turn = |corner: u32| Pose::new(Vec2::ZERO, TAU * f64::from(corner) / f64::from(ELLIPSE_CORNERS));
            let on_circle = (0..ELLIPSE_CORNERS).map(|corner| turn(corner).to_world([0.5, 0.0]).to_vec2());
            vec![Shape::polygon(on_circle.map(|point| place(((0.5 + point.x) * width, (0.5 + point.y) * height))))]
        }
        ObjectShape::Capsule { width, height } => {
            let radius = 0.5 * width.min(height);
            vec![Shape::capsule(place((radius, radius)), place((width - radius, height - radius)), radius)]
        }
        ObjectShape::Polygon { ref points } => Shape::concave(points.iter().copied().map(place))?,
        ObjectShape::Polyline { ref points } => Chain::open(points.iter().copied().map(place)).segments()?,
        ObjectShape::Point(..) | ObjectShape::Text { .. } => Vec::new(),
    };
    let up = to_body(-Vec2::Y) - to_body(Vec2::ZERO);
    let with_class = |shape: Shape| match object.user_type.as_str() {
        "platform" => shape.one_way(up),
        "coin" => shape.sensor(true),
        _ => shape,
    };
    Ok(shapes.into_iter().map(with_class).collect())
}
