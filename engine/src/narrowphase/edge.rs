//! A contact with one chosen edge, for when the shallowest way out of a shape does not lead through its surface.

use super::NarrowphaseInput;
use crate::geometry::Placed;
use crate::math::Position;
use crate::storage::{ContactFlags, ContactHeader, Manifold};

impl<'a> NarrowphaseInput<'a> {
    pub(super) fn placed(&self, row: u32) -> Placed<'a> {
        let (frame, link) = (&self.proxies.placement[row as usize], &self.proxies.header[row as usize]);
        let solid = self.registry.shapes[link.shape].convex();
        frame.placed(solid)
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
            (lowest - frame.center()) + frame.arm - up * (0.5 * gap)
        });
        let normal = if side == 0 { up } else { -up };
        manifold.normal = normal;
        manifold.tangent_lever = [a.dot(normal), b.dot(normal)];
        manifold.normal_lever = [b.cross(normal); 2];
        manifold.lever_shift = (a - b).cross(normal);
        manifold.total_impulse = 0.0;
        manifold.separation = [gap, Manifold::ABSENT];
        manifold.forces.normal = [manifold.forces.normal[0] + manifold.forces.normal[1], 0.0];
        header.flags -= ContactFlags::TWO_POINTS;
        true
    }
}
