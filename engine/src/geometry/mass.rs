//! The area, centroid and polar moment of a rounded convex shape.

use std::f64::consts::TAU;

use super::corner::Corner;

/// The moments of an area about some origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Moments {
    pub area: f64,
    /// The integral of position, which is the area times the centroid.
    pub first: [f64; 2],
    /// The integral of squared distance, which is the polar moment.
    pub second: f64,
}

impl Moments {
    /// The exact moments of a rounded core: a triangle and a strip for each edge, and a sector for each corner.
    pub(super) fn of(corners: &[Corner], radius: f32) -> Self {
        let r = f64::from(radius);
        let widen = |&Corner { point, normal }| [point.x, point.y, normal.x, normal.y].map(f64::from);
        let mut sum = Self::default();
        for (index, corner) in corners.iter().enumerate() {
            // The edge runs from (x, y) to (u, v) with the normal n. The next edge has the normal m.
            let [x, y, nx, ny] = widen(corner);
            let [u, v, mx, my] = widen(&corners[(index + 1) % corners.len()]);

            let area = 0.5 * (x * v - y * u);
            let triangle = Self {
                area,
                first: [area * (x + u) / 3.0, area * (y + v) / 3.0],
                second: area / 6.0 * (x * x + y * y + x * u + y * v + u * u + v * v),
            };
            sum.add(&triangle, [0.0; 2], 1.0);
            if radius == 0.0 {
                continue;
            }

            let length = ((u - x) * (u - x) + (v - y) * (v - y)).sqrt();
            let strip =
                Self { area: length * r, first: [0.0; 2], second: length * r * (length * length + r * r) / 12.0 };
            sum.add(&strip, [0.5 * (x + u + r * nx), 0.5 * (y + v + r * ny)], 1.0);

            let angle = if corners.len() == 1 { TAU } else { libm::atan2(nx * my - ny * mx, nx * mx + ny * my).abs() };
            let third_of_cube = r * r * r / 3.0;
            let sector = Self {
                area: 0.5 * angle * r * r,
                first: [third_of_cube * (my - ny), third_of_cube * (nx - mx)],
                second: 0.25 * angle * r * r * r * r,
            };
            sum.add(&sector, [u, v], 1.0);
        }
        sum
    }

    /// Adds a piece whose origin lies at (x, y), multiplied by `density`, by the parallel axis theorem.
    pub(super) fn add(&mut self, piece: &Self, [x, y]: [f64; 2], density: f64) {
        let [fx, fy] = piece.first;
        self.area += density * piece.area;
        self.first[0] += density * (fx + piece.area * x);
        self.first[1] += density * (fy + piece.area * y);
        self.second += density * (piece.second + 2.0 * (fx * x + fy * y) + piece.area * (x * x + y * y));
    }

    /// The same area turned about its origin.
    pub fn rotated(&self, cos: f32, sin: f32) -> Self {
        let [x, y] = self.first;
        let (cos, sin) = (f64::from(cos), f64::from(sin));
        Self { first: [cos * x - sin * y, sin * x + cos * y], ..*self }
    }
}

/// The moments of a mass about some origin.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct MassMoments(Moments);

impl MassMoments {
    /// Adds an area of this density, whose origin lies at `offset`.
    pub fn add(&mut self, piece: &Moments, offset: [f64; 2], density: f64) {
        self.0.add(piece, offset, density);
    }

    /// Adds a multiple of another mass that has the same origin.
    pub fn add_scaled(&mut self, other: &Self, factor: f64) {
        self.0.add(&other.0, [0.0; 2], factor);
    }

    pub fn mass(&self) -> f64 {
        self.0.area
    }

    /// The mass times the centre of mass.
    pub fn first_moment(&self) -> [f64; 2] {
        self.0.first
    }

    /// The rotational inertia about the origin.
    pub fn inertia(&self) -> f64 {
        self.0.second
    }
}
