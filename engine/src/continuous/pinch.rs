//! Keeps a grab from squeezing bodies through fixed shapes.
//!
//! Contacts are springs, so a strong enough push sinks a light body into a wall, too slowly for it to count as fast.
//! Once its centre is across a thin wall, the contact pushes it out on the far side. So no centre may get that far.

use super::Obstacles;
use super::impact::{Sweep, closes_to};
use crate::definition::Geometry;
use crate::geometry::{Solid, separation};
use crate::math::{Vec2, min};
use crate::narrowphase::lands;
use crate::storage::Bodies;

/// Walls that a body may slide along in one step. One that meets still another stays where it is.
const MOST_SLIDES: usize = 3;

impl Obstacles<'_> {
    /// Guards every body in the islands of these rows.
    pub fn guard_islands(&self, bodies: &mut Bodies, rows: &[u32]) {
        if rows.is_empty() {
            return;
        }
        let Ok(point) = Solid::new(&Geometry::Circle { radius: crate::limits::MIN_SIZE }) else { return };
        let roots: Vec<u32> = rows.iter().map(|&row| bodies.root(row)).collect();
        for row in 0..bodies.len() {
            if !bodies.is_dynamic(row) || !roots.contains(&bodies.root(row as u32)) {
                continue;
            }
            for slide in 0..=MOST_SLIDES {
                let Some((normal, excess)) = self.first_pinch(bodies, row, &point) else { break };
                let ([x, y, turn, capped], [u, v, spin, _]) = (bodies.travel[row], bodies.velocity[row]);
                let (shift, velocity) = (Vec2::new(x, y) + normal * excess, Vec2::new(u, v));
                let velocity = velocity - normal * min(velocity.dot(normal), 0.0);
                bodies.velocity[row] = [velocity.x, velocity.y, spin, 0.0];
                bodies.travel[row] =
                    if slide < MOST_SLIDES { [shift.x, shift.y, turn, capped] } else { [0.0, 0.0, 0.0, capped] };
            }
        }
    }

    /// The normal of the first wall that the centre of one of a body's shapes gets too near, and by how much.
    fn first_pinch(&self, bodies: &Bodies, row: usize, point: &Solid) -> Option<(Vec2, f32)> {
        let (registry, mut first) = (self.registry, None);
        for shape in registry.shapes_of(bodies.slot[row]) {
            let mut centre = Sweep::ahead(&registry.shapes[shape], bodies, row);
            let (bounds, room) = (centre.bounds(), 0.5 * centre.solid.inner);
            centre.solid = point;
            self.resting.fixed.overlapping(&bounds, |node, lane| {
                let (other, wall) = (node.item(lane), &registry.shapes[node.item(lane)]);
                let given = [&registry.shapes[shape].spec().shape, &wall.spec().shape];
                if !registry.may_collide(shape, other) || given.iter().any(|own| own.hooks || own.one_way.is_some()) {
                    return;
                }
                let obstacle = Sweep::resting(wall, registry);
                let (from, placed) = (centre.at(0.0), obstacle.at(0.0));
                let start = separation(&placed, &from);
                if start.distance <= 0.0 || !lands(wall, placed.rotation, start.normal, from.center - placed.center) {
                    return;
                }
                let Some((time, gap)) = closes_to(&obstacle, &centre, room, 0.1 * room, (0.0, start)) else { return };
                // Stopping within `room` is not pinching, so the wall that a body slides along is not found again.
                let excess = gap.normal.dot(centre.at(time).center - centre.at(1.0).center);
                let order = (time, registry.tag(other).order());
                if excess > 0.0 && gap.distance - excess < 0.8 * room && first.is_none_or(|(best, _)| order < best) {
                    first = Some((order, (gap.normal, excess + 0.01 * room)));
                }
            });
        }
        first.map(|(_, pinch)| pinch)
    }
}
