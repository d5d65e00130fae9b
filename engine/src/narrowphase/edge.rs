//! A contact with one chosen edge, for when the shallowest way out of a shape does not lead through its surface.

use super::NarrowphaseInput;
use crate::geometry::Placed;
use crate::math::{Position, Vec2};
use crate::storage::{ContactFlags, ContactHeader, Manifold};

impl<'a> NarrowphaseInput<'a> {
    pub(super) fn placed(&self, row: u32) -> Placed<'a> {
        let (frame, link) = (&self.proxies.placement[row as usize], &self.proxies.header[row as usize]);
        let solid = self.registry.shapes[link.shape].convex();
        Placed { convex: solid, center: frame.center(), rotation: frame.rotation() }
    }

    /// Makes a contact that of an edge of its firm shape with the lowest point of the other. Returns false, and changes
    /// nothing, if that point is not over the edge or is beyond the margin.
    pub(super) fn lay_on_edge(&self, header: &mut ContactHeader, manifold: &mut Manifold, edge: usize) -> bool {
        self.lay(header, manifold, edge, |lowest| lowest)
    }

    /// Does the same with the edge that the other shape's centre is over, however far its lowest point lies beside it.
    pub(super) fn lay_under_center(&self, header: &mut ContactHeader, manifold: &mut Manifold) -> bool {
        let firm = self.placed(header.proxies[header.infinite_mass_side()]);
        let center = self.proxies.placement[header.proxies[header.dynamic_side()] as usize].center();
        let (distance, normal) = firm.distance_to(center);
        distance > 0.0 && firm.edge_facing(normal).is_some_and(|edge| self.lay(header, manifold, edge, |_| center))
    }

    /// `over` gives the point that must be over the edge, from the lowest.
    fn lay(
        &self,
        header: &mut ContactHeader,
        manifold: &mut Manifold,
        edge: usize,
        over: impl Fn(Position) -> Position,
    ) -> bool {
        let side = header.infinite_mass_side();
        let firm @ Placed { convex: solid, .. } = self.placed(header.proxies[side]);
        let (up, [from, to]) = (firm.rotation.apply(solid.normal(edge)), solid.edge(edge));
        let lowest = self.placed(header.proxies[header.dynamic_side()]).support(-up);
        let (offset, run) = (|point: Position| firm.rotation.apply_inverse(point - firm.center) - from, to - from);
        let gap = offset(lowest).dot(solid.normal(edge)) - solid.radius;
        if gap > self.params.margin || !(0.0..run.dot(run)).contains(&offset(over(lowest)).dot(run)) {
            return false;
        }
        let [a, b] = header.proxies.map(|row| {
            let frame = &self.proxies.placement[row as usize];
            (lowest - frame.center()) + Vec2::new(frame.turn[2], frame.turn[3]) - up * (0.5 * gap)
        });
        let (normal, [first, second, rub, roll]) = (if side == 0 { up } else { -up }, manifold.forces);
        manifold.plane = [normal.x, normal.y, a.dot(normal), b.dot(normal)];
        manifold.arms = [b.cross(normal), b.cross(normal), (a - b).cross(normal), 0.0];
        manifold.gaps[..2].copy_from_slice(&[gap, Manifold::ABSENT]);
        manifold.forces = [first + second, 0.0, rub, roll];
        header.flags -= ContactFlags::TWO_POINTS;
        true
    }
}
