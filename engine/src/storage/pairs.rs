//! Pairs of proxies whose boxes overlap.

use super::proxies::{Proxies, ProxyFlags, ProxyHeader, SMALL_HULL};
use crate::geometry::ConvexClass;

/// Which narrowphase kernel a pair needs.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum CollisionKernel {
    /// A circle against a rectangle, a capsule, a segment or another circle.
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
    pub const SMALL_HULL: usize = SMALL_HULL;

    #[inline(always)]
    fn of(a: &ProxyHeader, b: &ProxyHeader) -> Self {
        match (a.class, b.class) {
            (ConvexClass::Hull, ConvexClass::Circle) => Self::HullCircle,
            (_, ConvexClass::Circle) => Self::RectangleCircle,
            (ConvexClass::Rectangle, ConvexClass::Rectangle) => Self::Rectangles,
            _ if (a.flags | b.flags).contains(ProxyFlags::LARGE_HULL) => Self::LargeHulls,
            _ => Self::SmallHulls,
        }
    }
}

/// Two proxies, as sides A and B of the contact that they may come to have.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Pair {
    pub proxies: [u32; 2],
    pub kernel: CollisionKernel,
}

impl Pair {
    /// Chooses the sides by the first rule that decides: a circle is B, a shape of infinite mass is A, the lower key
    /// is A.
    #[inline(always)]
    pub fn new(proxies: &Proxies, a: u32, b: u32) -> Self {
        let rank = |row: u32| {
            let header = &proxies.header[row as usize];
            let is_circle = header.class == ConvexClass::Circle;
            (is_circle, header.flags.contains(ProxyFlags::DYNAMIC), proxies.info[row as usize].key)
        };
        let [a, b] = if rank(a) < rank(b) { [a, b] } else { [b, a] };
        Self { proxies: [a, b], kernel: CollisionKernel::of(&proxies.header[a as usize], &proxies.header[b as usize]) }
    }
}
