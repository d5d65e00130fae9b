//! A ray, or a point, against one solid.

use super::{Convex, ConvexClass, Corner, Placed};
use crate::math::{Position, Vec2, clamp, max, min};

/// A straight path, in double precision so that its far end is as exact as its start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    pub from: Position,
    /// A unit vector, or zero if the length is.
    pub unit: [f64; 2],
    pub length: f32,
}

impl Line {
    #[inline]
    pub fn between(from: Position, to: Position) -> Self {
        let (x, y) = (to.x - from.x, to.y - from.y);
        let length = (x * x + y * y).sqrt();
        let heading = if length as f32 > 0.0 { [x / length, y / length] } else { [0.0; 2] };
        Self { from, unit: heading, length: length as f32 }
    }

    #[inline(always)]
    pub fn direction(&self) -> Vec2 {
        Vec2::new(self.unit[0] as f32, self.unit[1] as f32)
    }

    #[inline(always)]
    pub fn at(&self, distance: f64) -> Position {
        Position::new(self.from.x + self.unit[0] * distance, self.from.y + self.unit[1] * distance)
    }

    /// How far the path certainly goes before it comes within `reach` of `center`.
    #[inline(always)]
    pub fn run_up(&self, center: Position, reach: f32) -> f64 {
        let along = (center.x - self.from.x) * self.unit[0] + (center.y - self.from.y) * self.unit[1];
        max(along - 1.25 * f64::from(reach), 0.0)
    }
}

/// How a ray meets a solid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Entry {
    /// It starts inside, or on the surface.
    Inside,
    /// It crosses the surface this far along, where the outward normal in the world is this.
    At(f64, Vec2),
}

impl Placed<'_> {
    /// Where a ray first meets the solid.
    #[inline]
    pub fn ray(&self, line: &Line) -> Option<Entry> {
        let skipped = line.run_up(self.center, self.convex.core_extent + self.convex.radius);
        let from = self.rotation.apply_inverse(line.at(skipped) - self.center);
        match self.convex.ray(from, self.rotation.apply_inverse(line.direction()))? {
            Entry::Inside => Some(Entry::Inside),
            Entry::At(distance, normal) => Some(skipped + distance)
                .filter(|&distance| distance as f32 <= line.length)
                .map(|distance| Entry::At(distance, self.rotation.apply(normal))),
        }
    }

    /// The signed distance of a point from the surface, and the outward normal of the nearest place on it.
    pub fn distance_to(&self, point: Position) -> (f32, Vec2) {
        let (distance, normal) = self.convex.distance_to(self.rotation.apply_inverse(point - self.center));
        (distance, self.rotation.apply(normal))
    }
}

impl Convex {
    /// Clips an endless ray, in the core's frame, by each face. A rounded corner is then tried as a circle.
    #[inline]
    fn ray(&self, from: Vec2, direction: Vec2) -> Option<Entry> {
        if self.class == ConvexClass::Circle {
            let inside = from.length() <= self.radius;
            let entry = || enter_circle(from, direction, self.radius).map(|(at, normal)| Entry::At(at.into(), normal));
            return if inside { Some(Entry::Inside) } else { entry() };
        }
        // Faces give way by a rounding error, so that no ray slips through the join of two flush shapes.
        let give =
            4.0 * f32::EPSILON * (self.core_extent + self.transform.offset.x.abs() + self.transform.offset.y.abs());
        let (mut enter, mut leave, mut entered) = (f32::MIN, f32::MAX, None);
        for (index, &Corner { point, normal }) in self.corners.iter().enumerate() {
            let height = normal.dot(from - point) - self.radius;
            let closing = -normal.dot(direction);
            if closing.abs() <= 1e-6 {
                if height > give {
                    return None;
                }
            } else if closing < 0.0 {
                if height > 0.0 {
                    return None;
                }
                leave = min(leave, (height - give) / closing);
            } else if height > 0.0 && (height - give) / closing > enter {
                (enter, entered) = ((height - give) / closing, Some((index, height / closing)));
            }
        }
        if enter > leave {
            return None;
        }
        if let Some((face, enter)) = entered {
            let enter = min(enter, leave);
            let (normal, [start, end], point) = (self.normal(face), self.edge(face), from + direction * enter);
            if self.radius == 0.0 || (normal.cross(point - start) >= 0.0 && normal.cross(point - end) <= 0.0) {
                return Some(Entry::At(enter.into(), normal));
            }
        } else if self.radius == 0.0 || self.distance_to(from).0 <= give {
            return Some(Entry::Inside);
        }
        let circles =
            (0..self.corners.len()).filter_map(|i| enter_circle(from - self.point(i), direction, self.radius));
        circles.reduce(|a, b| if b.0 < a.0 { b } else { a }).map(|(at, normal)| Entry::At(at.into(), normal))
    }

    fn distance_to(&self, point: Vec2) -> (f32, Vec2) {
        let outside = point
            - Vec2::new(
                clamp(point.x, -self.half_size.x, self.half_size.x),
                clamp(point.y, -self.half_size.y, self.half_size.y),
            );
        if self.class != ConvexClass::Hull && outside.length() > 1e-12 {
            return (outside.length() - self.radius, outside / outside.length());
        }
        let (mut height, mut face) = (f32::MIN, 0);
        for index in 0..self.corners.len() {
            let above = self.normal(index).dot(point - self.point(index));
            if above > height {
                (height, face) = (above, index);
            }
        }
        if height <= 0.0 && self.class != ConvexClass::Circle {
            return (height - self.radius, self.normal(face));
        }
        let apart = (0..self.corners.len()).map(|index| {
            let (normal, [from, to]) = (self.normal(index), self.edge(index));
            let along = normal.cross(point - from);
            normal * normal.dot(point - from) + normal.perp() * (along - clamp(along, 0.0, normal.cross(to - from)))
        });
        let apart = apart.reduce(|a, b| if b.dot(b) < a.dot(a) { b } else { a }).unwrap_or_default();
        (apart.length() - self.radius, apart.normalized().unwrap_or(self.normal(face)))
    }
}

/// Where a ray from outside enters a circle about the origin, and the normal there.
#[inline(always)]
fn enter_circle(from: Vec2, direction: Vec2, radius: f32) -> Option<(f32, Vec2)> {
    let (nearest, aside) = (-from.dot(direction), direction.cross(from));
    let square = (radius - aside) * (radius + aside);
    (nearest > 0.0 && square >= 0.0 && radius > 0.0).then(|| {
        let half_chord = square.sqrt();
        (max(nearest - half_chord, 0.0), (direction.perp() * aside - direction * half_chord) / radius)
    })
}
