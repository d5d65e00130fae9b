//! Writes a picture as SVG, in which each shape of a named body has that name as its title.

use std::fmt::{self, Write as _};
use std::io::{self, Write};

use sweep2d::{BodyId, Color, Position};

use super::picture::{Figure, Picture, Primitive};

impl Picture {
    /// Writes an SVG file. A shape's title is its body's name, if that has one. Each label is written at its place in the world.
    ///
    /// # Errors
    /// Those of the writer.
    pub fn write_svg<'a>(
        &self,
        name_of: impl Fn(BodyId) -> Option<&'a str>,
        labels: &[(&str, Position)],
        out: &mut impl Write,
    ) -> io::Result<()> {
        let [width, height] = self.camera.size;
        writeln!(
            out,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" stroke-linejoin="round">"#
        )?;
        writeln!(out, r#"<rect width="{width}" height="{height}" fill="{}"/>"#, Color::BACKGROUND)?;
        for primitive in &self.primitives {
            write_primitive(primitive, primitive.body.and_then(&name_of), out)?;
        }
        if !labels.is_empty() {
            writeln!(
                out,
                r#"<g fill="{}" font-family="sans-serif" font-size="12" text-anchor="middle">"#,
                Color::JOINT
            )?;
            for &(name, place) in labels {
                let [x, y] = self.camera.pixel(place);
                writeln!(out, r#"<text x="{x:.2}" y="{:.2}">{}</text>"#, y + 4.0, XmlText(name))?;
            }
            writeln!(out, "</g>")?;
        }
        writeln!(out, "</svg>")
    }
}

fn write_primitive(primitive: &Primitive, name: Option<&str>, out: &mut impl Write) -> io::Result<()> {
    let element = match &primitive.figure {
        Figure::Circle([x, y], radius) => {
            write!(out, r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}""#).map(|()| "circle")
        }
        Figure::Line([[x1, y1], [x2, y2]]) => {
            write!(out, r#"<line x1="{x1:.2}" y1="{y1:.2}" x2="{x2:.2}" y2="{y2:.2}""#).map(|()| "line")
        }
        Figure::Polygon(points) => {
            let points: Vec<String> = points.iter().map(|[x, y]| format!("{x:.2},{y:.2}")).collect();
            write!(out, r#"<polygon points="{}""#, points.join(" ")).map(|()| "polygon")
        }
    }?;
    match primitive.fill {
        Some((color, opacity)) if opacity < 1.0 => write!(out, r#" fill="{color}" fill-opacity="{opacity}""#)?,
        Some((color, _)) => write!(out, r#" fill="{color}""#)?,
        None => write!(out, r#" fill="none""#)?,
    }
    if let Some((color, width)) = primitive.stroke {
        write!(out, r#" stroke="{color}" stroke-width="{width:.2}""#)?;
    }
    match name {
        Some(name) => writeln!(out, "><title>{}</title></{element}>", XmlText(name)),
        None => writeln!(out, "/>"),
    }
}

/// Displays as XML character data. A character that XML forbids becomes the replacement character.
struct XmlText<'a>(&'a str);

impl fmt::Display for XmlText<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '\t' | '\n' | '\r' => write!(f, "&#{};", u32::from(character)),
            ..' ' | '\u{fffe}' | '\u{ffff}' => f.write_char(char::REPLACEMENT_CHARACTER),
            _ => f.write_char(character),
        })
    }
}
