//! A sparse symmetric matrix of 3 x 3 blocks, and its factoring as U' D^-1 U.

use super::algebra::Triple;
use super::row::Row;
use crate::islands::Pattern;
use crate::math::max;

/// Three rows.
type Block = [Triple; 3];

/// The upper half of a block on the diagonal. `x`, `y` and `a` (for angle) name the rows and columns.
#[derive(Clone, Copy, Default)]
struct Diagonal {
    xx: f64,
    xy: f64,
    xa: f64,
    yy: f64,
    ya: f64,
    aa: f64,
}

impl Diagonal {
    /// Adds `scale * v v'`.
    #[inline(always)]
    fn add_outer(&mut self, v: Triple, scale: f64) {
        let ([x, y, a], [scaled_x, scaled_y, scaled_a]) = (v.0, (v * scale).0);
        self.xx += scaled_x * x;
        self.xy += scaled_x * y;
        self.xa += scaled_x * a;
        self.yy += scaled_y * y;
        self.ya += scaled_y * a;
        self.aa += scaled_a * a;
    }
}

/// Adds `scale * p q'`.
#[inline(always)]
fn add_outer(block: &mut Block, p: Triple, q: Triple, scale: f64) {
    let p = p * scale;
    *block = [block[0] + q * p.0[0], block[1] + q * p.0[1], block[2] + q * p.0[2]];
}

/// A block on the diagonal, factored.
#[derive(Clone, Copy, Default)]
struct Pivots {
    inverses: Triple,
    /// The multiples of earlier rows that were taken from later ones.
    x_from_y: f64,
    x_from_a: f64,
    y_from_a: f64,
}

impl Pivots {
    /// No true pivot is below the body's own mass. With that floor, rounding cannot make the matrix indefinite.
    #[inline(always)]
    fn of(block: Diagonal, mass: Triple) -> Self {
        let inverse_x = 1.0 / max(block.xx, mass.0[0]);
        let (x_from_y, x_from_a) = (block.xy * inverse_x, block.xa * inverse_x);
        let inverse_y = 1.0 / max(block.yy - x_from_y * block.xy, mass.0[1]);
        let ya = block.ya - x_from_y * block.xa;
        let y_from_a = ya * inverse_y;
        let inverse_a = 1.0 / max(block.aa - x_from_a * block.xa - y_from_a * ya, mass.0[2]);
        Self { inverses: Triple([inverse_x, inverse_y, inverse_a]), x_from_y, x_from_a, y_from_a }
    }
}

#[derive(Default)]
pub(super) struct Matrix {
    diagonal: Vec<Diagonal>,
    pivots: Vec<Pivots>,
    /// The blocks of the [`Pattern`].
    blocks: Vec<Block>,
}

impl Matrix {
    /// Factors M plus `weight * J' J` of each free row. `masses` has only the dynamic bodies.
    pub fn factor(&mut self, pattern: &Pattern, masses: &[Triple], rows: &mut [Row]) {
        self.assemble(pattern, masses, rows);
        self.pivots.clear();
        let mut fills = pattern.fills.iter();
        for (body, &mass) in masses.iter().enumerate() {
            let pivots = Pivots::of(self.diagonal[body], mass);
            self.pivots.push(pivots);
            let own = pattern.blocks_of(body);
            for [x, y, a] in &mut self.blocks[own.clone()] {
                *y = *y - *x * pivots.x_from_y;
                *a = *a - *x * pivots.x_from_a - *y * pivots.y_from_a;
            }
            for first in own.clone() {
                let (p, diagonal) = (self.blocks[first], &mut self.diagonal[pattern.columns[first] as usize]);
                (0..3).for_each(|i| diagonal.add_outer(p[i], -pivots.inverses.0[i]));
                for (second, &fill) in (first + 1..own.end).zip(&mut fills) {
                    let (q, block) = (self.blocks[second], &mut self.blocks[fill as usize]);
                    (0..3).for_each(|i| add_outer(block, p[i], q[i], -pivots.inverses.0[i]));
                }
            }
        }
    }

    fn assemble(&mut self, pattern: &Pattern, masses: &[Triple], rows: &mut [Row]) {
        self.diagonal.clear();
        self.diagonal.extend(masses.iter().map(|&Triple([xx, yy, aa])| Diagonal { xx, yy, aa, ..Diagonal::default() }));
        self.blocks.clear();
        self.blocks.resize(pattern.columns.len(), Block::default());
        for row in rows {
            let weight = row.active_weight();
            row.factored_weight = weight;
            if weight == 0.0 {
                continue;
            }
            for side in 0..2 {
                if let Some(diagonal) = self.diagonal.get_mut(row.bodies[side] as usize) {
                    diagonal.add_outer(row.jacobian.0[side], weight);
                }
            }
            if let Some(block) = self.blocks.get_mut(row.block as usize) {
                let earlier = usize::from(row.bodies[1] < row.bodies[0]);
                add_outer(block, row.jacobian.0[earlier], row.jacobian.0[1 - earlier], weight);
            }
        }
    }

    /// Turns impulses on the dynamic bodies into the velocities that they give.
    pub fn solve(&self, pattern: &Pattern, values: &mut [Triple]) {
        for (body, pivots) in self.pivots.iter().enumerate() {
            let [x, y, a] = values[body].0;
            let y = y - pivots.x_from_y * x;
            let scaled = Triple([x, y, a - pivots.x_from_a * x - pivots.y_from_a * y]).times(pivots.inverses);
            values[body] = scaled;
            let own = pattern.blocks_of(body);
            for (block, &later) in self.blocks[own.clone()].iter().zip(&pattern.columns[own]) {
                let later = &mut values[later as usize];
                *later = *later - (block[0] * scaled.0[0] + block[1] * scaled.0[1] + block[2] * scaled.0[2]);
            }
        }
        for (body, pivots) in self.pivots.iter().enumerate().rev() {
            let own = pattern.blocks_of(body);
            let mut from_later = Triple::ZERO;
            for (block, &later) in self.blocks[own.clone()].iter().zip(&pattern.columns[own]) {
                let later = values[later as usize];
                from_later = from_later + Triple([block[0].dot(later), block[1].dot(later), block[2].dot(later)]);
            }
            let [x, y, a] = (values[body] - from_later.times(pivots.inverses)).0;
            let y = y - pivots.y_from_a * a;
            values[body] = Triple([x - pivots.x_from_y * y - pivots.x_from_a * a, y, a]);
        }
    }
}
