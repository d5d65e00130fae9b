//! The points of a contact, and the forces at them.

use bytemuck::{Pod, Zeroable};

use crate::math::{Vec2, min};
use crate::simd::{Float4, Pack, PerLane, Vector, WIDTH, each};

/// What the solver applied to a contact in the last substep, which warm starts the next step.
///
/// They are forces and not impulses, so that they still fit if the length of a substep changes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct ContactForces {
    /// At each point.
    pub normal: [f32; 2],
    /// Friction, for both points together.
    pub tangent: f32,
    /// The torque of rolling resistance.
    pub rolling: f32,
}

/// One or two contact points, in one cache line.
///
/// With n the normal, and r a point's arm from a centre of mass, the solver needs only r x n and r . n. Both points lie
/// on one line across n, so they share r . n and one friction force.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(64))]
pub(crate) struct Manifold {
    /// The unit normal, from A to B.
    pub normal: Vec2,
    /// r . n for A and for B: the lever by which friction turns each body.
    pub tangent_lever: [f32; 2],
    /// r x n for B at each point, the lower first: the lever by which that point's normal force turns B.
    pub normal_lever: [f32; 2],
    /// What to add to a `normal_lever` to get the one for A.
    pub lever_shift: f32,
    /// The normal impulse of the whole last step, over both points.
    pub total_impulse: f32,
    /// At each point: negative in an overlap, and [`Manifold::ABSENT`] if there is no such point.
    pub separation: [f32; 2],
    pub friction: f32,
    pub restitution: f32,
    pub forces: ContactForces,
}

impl Manifold {
    /// The separation of a point that is not there. It is so far that the solver never acts on the point.
    pub const ABSENT: f32 = 1e20;

    #[inline(always)]
    pub fn min_separation(&self) -> f32 {
        min(self.separation[0], self.separation[1])
    }

    /// Which point has the smaller separation.
    #[inline(always)]
    pub fn deeper_point(&self) -> usize {
        usize::from(self.separation[1] < self.separation[0])
    }

    #[inline(always)]
    pub fn has_two_points(&self) -> bool {
        self.separation[1] < Self::ABSENT
    }

    /// Whether users are told that the shapes touch: they pushed each other in the last step, or are within the slop.
    pub fn is_touching(&self, slop: f32) -> bool {
        self.total_impulse > 0.0 || self.min_separation() <= slop
    }

    /// A point, midway between the surfaces, as seen from the centre of mass of a dynamic side.
    #[inline(always)]
    pub fn arm(&self, side: usize, point: usize) -> Vec2 {
        let cross = self.normal_lever[point] + if side == 0 { self.lever_shift } else { 0.0 };
        self.normal * self.tangent_lever[side] - self.normal.perp() * cross
    }

    /// Removes both points and their forces, so that the solver does nothing with this contact in this step.
    pub fn clear_points(&mut self) {
        self.separation = [Self::ABSENT; 2];
        self.total_impulse = 0.0;
        self.forces = ContactForces::default();
    }

    #[inline(always)]
    fn rows(&self) -> &[Float4; 4] {
        bytemuck::cast_ref(self)
    }
}

/// A manifold in each lane. See [`Manifold`] and [`ContactForces`] for the fields.
#[derive(Clone, Copy)]
pub(crate) struct ManifoldLanes<L> {
    pub normal: Vector<L>,
    pub tangent_lever: [L; 2],
    pub normal_lever: [L; 2],
    pub lever_shift: L,
    pub total_impulse: L,
    pub separation: [L; 2],
    pub friction: L,
    pub restitution: L,
    pub normal_force: [L; 2],
    pub tangent_force: L,
    pub rolling_torque: L,
}

/// These two transposes follow the order of [`Manifold`]'s fields. The compiler drops the work for unused fields.
impl<P: Pack> ManifoldLanes<P> {
    #[inline(always)]
    pub fn gather(manifolds: PerLane<&Manifold>) -> Self {
        let [normal_x, normal_y, tangent_lever @ ..] = P::gather_lanes(|lane| &manifolds[lane].rows()[0]);
        let [normal_lever @ .., lever_shift, total_impulse] = P::gather_lanes(|lane| &manifolds[lane].rows()[1]);
        let [separation @ .., friction, restitution] = P::gather_lanes(|lane| &manifolds[lane].rows()[2]);
        let [normal_force @ .., tangent_force, rolling_torque] = P::gather_lanes(|lane| &manifolds[lane].rows()[3]);
        Self {
            normal: Vector::new(normal_x, normal_y),
            tangent_lever,
            normal_lever,
            lever_shift,
            total_impulse,
            separation,
            friction,
            restitution,
            normal_force,
            tangent_force,
            rolling_torque,
        }
    }

    /// The manifolds of one batch.
    #[inline(always)]
    pub fn to_manifolds(self, batch: usize) -> [Manifold; WIDTH] {
        let rows = [
            P::rows_of([self.normal.x, self.normal.y, self.tangent_lever[0], self.tangent_lever[1]], batch),
            P::rows_of([self.normal_lever[0], self.normal_lever[1], self.lever_shift, self.total_impulse], batch),
            P::rows_of([self.separation[0], self.separation[1], self.friction, self.restitution], batch),
            P::rows_of([self.normal_force[0], self.normal_force[1], self.tangent_force, self.rolling_torque], batch),
        ];
        each(
            #[inline(always)]
            |lane| bytemuck::cast([rows[0][lane], rows[1][lane], rows[2][lane], rows[3][lane]]),
        )
    }
}
