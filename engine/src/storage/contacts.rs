use super::columns::columns;
use super::{Proxies, ProxyFlags, ProxyHeader};
use crate::geometry::ConvexClass;
use crate::math::{Vec2, min};
use crate::simd::Row;

/// Which narrowphase kernel a pair needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CollisionKernel {
    /// A rectangle, capsule or circle, and a circle.
    #[default]
    RectangleCircle,
    Rectangles,
    HullCircle,
    SmallHulls,
    LargeHulls,
}

impl CollisionKernel {
    pub const ALL: [Self; 5] =
        [Self::RectangleCircle, Self::Rectangles, Self::HullCircle, Self::SmallHulls, Self::LargeHulls];
    /// The most corners that [`CollisionKernel::SmallHulls`] takes.
    pub const SMALL_HULL: usize = 8;
}

/// Two proxies in the order in which a contact has them.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pair {
    pub proxies: [u32; 2],
    pub kernel: CollisionKernel,
}

impl Pair {
    /// A circle comes second; failing that, a shape that does not yield comes first; failing that, the lower key.
    #[inline(always)]
    pub fn new(proxies: &Proxies, a: u32, b: u32) -> Self {
        let rank = |row: u32| {
            let link = &proxies.header[row as usize];
            let round = link.class == ConvexClass::Circle;
            (round, link.flags.contains(ProxyFlags::DYNAMIC), proxies.info[row as usize].key)
        };
        let [a, b] = if rank(a) < rank(b) { [a, b] } else { [b, a] };
        Self { proxies: [a, b], kernel: kernel(&proxies.header[a as usize], &proxies.header[b as usize]) }
    }
}

#[inline(always)]
fn kernel(a: &ProxyHeader, b: &ProxyHeader) -> CollisionKernel {
    match (a.class, b.class) {
        (ConvexClass::Hull, ConvexClass::Circle) => CollisionKernel::HullCircle,
        (_, ConvexClass::Circle) => CollisionKernel::RectangleCircle,
        (ConvexClass::Rectangle, ConvexClass::Rectangle) => CollisionKernel::Rectangles,
        _ if (a.flags | b.flags).contains(ProxyFlags::LARGE_HULL) => CollisionKernel::LargeHulls,
        _ => CollisionKernel::SmallHulls,
    }
}

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ContactFlags: u16 {
        const EVENTS = ProxyFlags::EVENTS.bits();
        const HOOKS = ProxyFlags::HOOKS.bits();
        const ONE_WAY = ProxyFlags::ONE_WAY.bits();
        const SURFACE = ProxyFlags::SURFACE.bits();
        const FROM_PROXIES = 15;

        /// Side A does not yield.
        const INFINITE_MASS_A = 1 << 4;
        const INFINITE_MASS_B = 1 << 5;
        const INFINITE_MASS = Self::INFINITE_MASS_A.bits() | Self::INFINITE_MASS_B.bits();
        /// One side is a moving kinematic body.
        const KINEMATIC = 1 << 6;
        /// One side is asleep.
        const SLEEPING_SIDE = 1 << 7;
        const BOUNCY = 1 << 8;
        const TWO_POINTS = 1 << 9;
        /// A hook or a one-way shape lets the bodies pass in this step.
        const DISABLED = 1 << 10;

        /// Its begin has been reported.
        const BEGIN_REPORTED = 1 << 11;
        /// A one-way shape has been met from its solid side.
        const LANDED = 1 << 12;
        /// A one-way shape has been met from another side.
        const PASSING = 1 << 13;
        /// A body has been told to drop through a one-way shape.
        const DROPPING = 1 << 14;
        /// What a contact remembers. The rest follows from its shapes.
        const PERSISTENT = Self::BEGIN_REPORTED.bits() | Self::LANDED.bits() | Self::PASSING.bits() | Self::DROPPING.bits();
    }
}

impl ContactFlags {
    /// A side that yields: the only one, if the other is firm.
    #[inline(always)]
    pub fn dynamic_side(self) -> usize {
        usize::from(self.contains(Self::INFINITE_MASS_A))
    }
}

/// What a contact joins.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactHeader {
    pub proxies: [u32; 2],
    /// The bodies' rows, or `NONE` for those that are not awake.
    pub bodies: [u32; 2],
    pub surface_speed: f32,
    /// The lever by which its load resists rolling.
    pub rolling_lever: f32,
    pub flags: ContactFlags,
    pub colour: u8,
    pub kernel: CollisionKernel,
}

impl ContactHeader {
    /// The side that does not yield, if it has one.
    #[inline(always)]
    pub fn infinite_mass_side(&self) -> usize {
        1 - self.dynamic_side()
    }

    /// The other side, which always yields.
    #[inline(always)]
    pub fn dynamic_side(&self) -> usize {
        self.flags.dynamic_side()
    }

    /// The rows of the bodies that it moves.
    #[inline(always)]
    pub fn dynamic_bodies(&self) -> [Option<u32>; 2] {
        let side = |index: usize, firm| (!self.flags.contains(firm)).then_some(self.bodies[index]);
        [side(0, ContactFlags::INFINITE_MASS_A), side(1, ContactFlags::INFINITE_MASS_B)]
    }
}

/// One or two contact points, in one cache line.
///
/// With n the normal from A to B, and r a point's arm from a centre of mass, the solver needs only r x n and r . n.
/// Both points lie on one line across n, so they share r . n and one friction force.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(64))]
pub(crate) struct Manifold {
    /// n, and r . n for A and for B.
    pub plane: Row,
    /// Each point's r x n for B, rising; what to add to get those for A; and the normal impulse of the last step.
    pub arms: Row,
    /// Each point's gap, then friction and restitution.
    pub gaps: Row,
    /// Each point's normal force, the friction force and the rolling torque, in the last substep.
    pub forces: Row,
}

impl Manifold {
    /// The gap of a point that is not there.
    pub const ABSENT: f32 = 1e20;

    #[inline(always)]
    pub fn normal(&self) -> Vec2 {
        Vec2::new(self.plane[0], self.plane[1])
    }

    #[inline(always)]
    pub fn min_separation(&self) -> f32 {
        min(self.gaps[0], self.gaps[1])
    }

    /// Which point has the smaller gap.
    #[inline(always)]
    pub fn deeper_point(&self) -> usize {
        usize::from(self.gaps[1] < self.gaps[0])
    }

    /// A point, midway between the surfaces, as seen from the centre of mass of a side that yields.
    #[inline(always)]
    pub fn arm(&self, side: usize, point: usize) -> Vec2 {
        let cross = self.arms[point] + if side == 0 { self.arms[2] } else { 0.0 };
        self.normal() * self.plane[2 + side] - self.normal().perp() * cross
    }

    /// Keeps the solver from acting on it in this step.
    pub fn clear_points(&mut self) {
        (self.gaps[0], self.gaps[1], self.arms[3], self.forces) = (Self::ABSENT, Self::ABSENT, 0.0, [0.0; 4]);
    }
}

columns! {
    /// Pairs of proxies within the contact margin.
    struct Contacts of ContactRow {
        header: ContactHeader,
        manifold: Manifold,
    }
    with {}
}

impl Contacts {
    #[inline]
    pub fn add(&mut self, header: ContactHeader, manifold: Manifold) {
        self.push(ContactRow { header, manifold });
    }
}

/// A contact that names its shapes by slot, as it does while its island sleeps.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactRecord {
    pub shapes: [u32; 2],
    pub flags: ContactFlags,
    pub colour: u8,
    /// The rows of its [`Manifold`], without that type's alignment.
    pub rows: [Row; 4],
}

impl ContactRecord {
    pub fn new(header: &ContactHeader, manifold: &Manifold, proxies: &Proxies) -> Self {
        Self {
            shapes: header.proxies.map(|proxy| proxies.header[proxy as usize].shape),
            flags: header.flags,
            colour: header.colour,
            rows: [manifold.plane, manifold.arms, manifold.gaps, manifold.forces],
        }
    }

    pub fn manifold(&self) -> Manifold {
        let [plane, arms, gaps, forces] = self.rows;
        Manifold { plane, arms, gaps, forces }
    }
}
