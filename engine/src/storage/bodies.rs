use super::columns::columns;
use crate::math::{Pose, Position, Rotation, Vec2};
use crate::simd::Row;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct BodyFlags: u8 {
        const DEAD = 1;
        /// Without this it is a moving kinematic body.
        const DYNAMIC = 1 << 1;
        const BULLET = 1 << 2;
        /// It has joints, or has had since it got this row.
        const JOINTED = 1 << 3;
        const NEVER_SLEEPS = 1 << 4;
        /// One of its shapes has restitution.
        const BOUNCY = 1 << 5;
        /// It began this step deep in a shape that does not yield. No body has this between steps.
        const DEEP_OVERLAP = 1 << 6;
        /// One of its shapes is crowded among fixed ones in this step.
        const CROWDED_BY_FIXED = 1 << 7;
    }
}

/// How large a body is, seen from its centre of mass.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Extent {
    /// The distance to its farthest point.
    pub max_extent: f32,
    /// The distance to the farthest point of a core. Turning moves its outline no faster than that point.
    pub core_extent: f32,
    /// The least distance from the centre of one of its solid shapes to that shape's surface.
    pub min_extent: f32,
}

columns! {
    /// The awake bodies.
    struct Bodies of BodyRow {
        pose: Pose,
        /// Of the pose's angle.
        rotation: Rotation,
        /// The centre of mass, in the body's frame.
        local_center: Vec2,
        /// Velocity x and y, spin, and 0.
        velocity: Row,
        /// Inverse mass, inverse inertia, linear damping, angular damping.
        response: Row,
        /// Force x and y and torque for the next step, and the gravity scale.
        load: Row,
        /// How far the centre of mass moved and the body turned in the last step, and 1 if its speed was capped.
        travel: Row,
        extent: Extent,
        /// How long it has rested, in seconds.
        sleep_timer: f32,
        flags: BodyFlags,
        /// The colours that its contacts, and its joints, have taken.
        colours: [u32; 2],
        /// Its parent in the disjoint-set forest of islands.
        parent: u32,
        /// At an island's root: whether the island has lost a link, and may have come apart.
        needs_split: bool,
        slot: u32,
        key: u64,
    }
    with {
        dead: usize,
    }
}

impl Bodies {
    #[inline(always)]
    pub fn center_of_mass(&self, row: usize) -> Position {
        self.pose[row].position + self.rotation[row].apply(self.local_center[row])
    }

    #[inline(always)]
    pub fn is_dynamic(&self, row: usize) -> bool {
        self.flags[row].contains(BodyFlags::DYNAMIC)
    }

    /// The rows that are not dead.
    pub fn live_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&row| !self.flags[row].contains(BodyFlags::DEAD))
    }

    /// Starts its rest afresh after the next step.
    #[inline(always)]
    pub fn reset_sleep_timer(&mut self, row: u32) {
        self.sleep_timer[row as usize] = -1e9;
    }

    /// The row stays a node of its island's tree until the columns are compacted.
    pub fn kill(&mut self, row: usize) {
        self.flags[row] = BodyFlags::DEAD;
        (self.velocity[row], self.travel[row], self.sleep_timer[row]) = ([0.0; 4], [0.0; 4], 0.0);
        self.dead += 1;
    }

    /// The root of a row's island. It halves the path on the way.
    #[inline(always)]
    pub fn root(&mut self, mut row: u32) -> u32 {
        loop {
            let parent = self.parent[row as usize];
            let above = self.parent[parent as usize];
            if above == parent {
                return parent;
            }
            self.parent[row as usize] = above;
            row = above;
        }
    }
}
