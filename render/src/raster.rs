//! Draws a picture in pixels.

use std::io;

use sweep2d::Color;
use tiny_skia::{FillRule, LineJoin, Paint, Path, PathBuilder, Pixmap, Stroke, Transform};

use super::picture::{Figure, Picture};

impl Picture {
    /// The red, green and blue of each pixel, row by row from the top.
    pub fn pixels(&self) -> Vec<[u8; 3]> {
        draw(self).pixels().iter().map(|pixel| [pixel.red(), pixel.green(), pixel.blue()]).collect()
    }

    /// The bytes of a PNG file.
    ///
    /// # Errors
    /// Those of the encoder.
    pub fn to_png(&self) -> io::Result<Vec<u8>> {
        draw(self).encode_png().map_err(io::Error::other)
    }
}

fn draw(picture: &Picture) -> Pixmap {
    let [width, height] = picture.camera.size;
    let mut pixmap = Pixmap::new(width, height).expect("a camera's size is in range");
    pixmap.fill(skia_color(Color::BACKGROUND, 1.0));
    let mut paint = Paint::default();
    for primitive in &picture.primitives {
        let Some(path) = path(&primitive.figure) else { continue };
        if let Some((color, opacity)) = primitive.fill {
            paint.set_color(skia_color(color, opacity));
            pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
        if let Some((color, width)) = primitive.stroke {
            paint.set_color(skia_color(color, 1.0));
            let stroke = Stroke { width, line_join: LineJoin::Round, ..Stroke::default() };
            pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
        }
    }
    pixmap
}

fn skia_color(color: Color, opacity: f32) -> tiny_skia::Color {
    tiny_skia::Color::from_rgba8(color.r, color.g, color.b, (255.0 * opacity) as u8)
}

fn path(figure: &Figure) -> Option<Path> {
    let points = match figure {
        Figure::Circle([x, y], radius) => return PathBuilder::from_circle(*x, *y, *radius),
        Figure::Polygon(points) => &points[..],
        Figure::Line(ends) => ends,
    };
    let ([x, y], rest) = points.split_first()?;
    let mut builder = PathBuilder::new();
    builder.move_to(*x, *y);
    for &[x, y] in rest {
        builder.line_to(x, y);
    }
    if rest.len() > 1 {
        builder.close();
    }
    builder.finish()
}
