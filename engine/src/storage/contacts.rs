//! The columns of the awake contacts, and the form that a contact takes outside them.

use super::containers::columns;
use super::manifold::Manifold;
use super::pairs::{CollisionKernel, Pair};
use super::proxies::{Proxies, ProxyFlags};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ContactFlags: u16 {
        // A contact has each of these four if either of its proxies does.
        const EVENTS = ProxyFlags::EVENTS.bits();
        const HOOKS = ProxyFlags::HOOKS.bits();
        const ONE_WAY = ProxyFlags::ONE_WAY.bits();
        const SURFACE = ProxyFlags::SURFACE.bits();
        const FROM_PROXIES = Self::EVENTS.bits() | Self::HOOKS.bits() | Self::ONE_WAY.bits() | Self::SURFACE.bits();

        /// Side A is static, kinematic or frozen. At most one side is.
        const INFINITE_MASS_A = 1 << 4;
        const INFINITE_MASS_B = 1 << 5;
        const INFINITE_MASS = Self::INFINITE_MASS_A.bits() | Self::INFINITE_MASS_B.bits();
        /// One side is a moving kinematic body.
        const KINEMATIC = 1 << 6;
        /// One side is asleep.
        const SLEEPING_SIDE = 1 << 7;
        /// The contact has restitution.
        const BOUNCY = 1 << 8;
        const TWO_POINTS = 1 << 9;
        /// A hook or a one-way shape lets the bodies pass through each other in this step.
        const DISABLED = 1 << 10;

        /// A begin event has been reported, so an end event is owed.
        const BEGIN_REPORTED = 1 << 11;
        /// The body came to a one-way shape from its solid side.
        const LANDED = 1 << 12;
        /// The body came to a one-way shape from another side, and is passing through.
        const PASSING = 1 << 13;
        /// The user has told the body to drop through a one-way shape.
        const DROPPING = 1 << 14;
        /// Two dynamic bodies meet face to face, and the contact was not held in the last step. See
        /// `narrowphase/hold.rs`.
        const MOVING = 1 << 15;
        /// The flags that are state. All others can be worked out again from the two shapes.
        const PERSISTENT = Self::BEGIN_REPORTED.bits()
            | Self::LANDED.bits()
            | Self::PASSING.bits()
            | Self::DROPPING.bits()
            | Self::MOVING.bits();
    }
}

impl ContactFlags {
    /// Whether the contact is between the faces of two dynamic bodies. No other kind is held.
    #[inline(always)]
    pub fn can_be_held(self) -> bool {
        self & (Self::TWO_POINTS | Self::INFINITE_MASS) == Self::TWO_POINTS
    }

    /// A side that is dynamic: B if A has infinite mass, and otherwise A.
    #[inline(always)]
    pub fn dynamic_side(self) -> usize {
        usize::from(self.contains(Self::INFINITE_MASS_A))
    }
}

/// What a contact connects, and how it is to be solved.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactHeader {
    pub proxies: [u32; 2],
    /// The bodies' rows, or `NONE` for a body that is not awake.
    pub bodies: [u32; 2],
    /// The sum of the two shapes' surface speeds.
    pub surface_speed: f32,
    /// The greatest torque of rolling resistance for each unit of normal force.
    pub rolling_lever: f32,
    pub flags: ContactFlags,
    pub colour: u8,
    pub kernel: CollisionKernel,
}

impl ContactHeader {
    /// The side of infinite mass, if the contact has one.
    #[inline(always)]
    pub fn infinite_mass_side(&self) -> usize {
        1 - self.dynamic_side()
    }

    /// See [`ContactFlags::dynamic_side`].
    #[inline(always)]
    pub fn dynamic_side(&self) -> usize {
        self.flags.dynamic_side()
    }

    /// The row of each side's body, if that body is dynamic.
    #[inline(always)]
    pub fn dynamic_bodies(&self) -> [Option<u32>; 2] {
        let side = |index: usize, infinite_mass| (!self.flags.contains(infinite_mass)).then_some(self.bodies[index]);
        [side(0, ContactFlags::INFINITE_MASS_A), side(1, ContactFlags::INFINITE_MASS_B)]
    }

    #[inline(always)]
    pub fn pair(&self) -> Pair {
        Pair { proxies: self.proxies, kernel: self.kernel }
    }
}

columns! {
    /// The awake contacts: one row for each two proxies that are within the contact margin of each other.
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

    pub fn record(&self, row: usize, proxies: &Proxies) -> ContactRecord {
        let header = &self.header[row];
        ContactRecord::new(proxies.shapes(header.proxies), header.flags, header.colour, self.manifold[row])
    }

    pub fn records(&self, proxies: &Proxies) -> impl Iterator<Item = ContactRecord> + Clone {
        (0..self.len()).map(|row| self.record(row, proxies))
    }
}

/// A contact that names its shapes by slot, and so needs no proxies. A sleeping island keeps its contacts in this form.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ContactRecord {
    pub shapes: [u32; 2],
    pub flags: ContactFlags,
    pub colour: u8,
    /// A [`Manifold`] without its alignment, which would make the record 128 bytes instead of 76.
    manifold: [f32; 16],
}

impl ContactRecord {
    pub fn new(shapes: [u32; 2], flags: ContactFlags, colour: u8, manifold: Manifold) -> Self {
        Self { shapes, flags, colour, manifold: bytemuck::cast(manifold) }
    }

    pub fn manifold(&self) -> Manifold {
        bytemuck::cast(self.manifold)
    }
}
