//! The columns of the awake bodies.

use std::cell::Cell;

use bytemuck::{Pod, Zeroable};

use super::containers::{Changed, columns};
use super::forest::find_root;
use crate::math::{Pose, Position, Rotation, Vec2};

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct BodyFlags: u16 {
        /// The body has left this row.
        const DEAD = 1;
        /// Without this flag, a live row is a moving kinematic body.
        const DYNAMIC = 1 << 1;
        const BULLET = 1 << 2;
        /// The body may have joints. The flag can stay set after its last joint is removed.
        const JOINTED = 1 << 3;
        const NEVER_SLEEPS = 1 << 4;
        /// One of the body's shapes has restitution.
        const BOUNCY = 1 << 5;
        /// The body began this step deep in a shape of infinite mass. It is cleared when the step ends.
        const DEEP_OVERLAP = 1 << 6;
        /// One of the body's proxies is [crowded by fixed shapes](super::ProxyFlags::CROWDED_BY_FIXED) in this step.
        const CROWDED_BY_FIXED = 1 << 7;
        /// The body or one of its joints has changed, so the next step chooses the solver of its mechanism again.
        const NEEDS_CHOICE = 1 << 8;
        /// The exact solver has been chosen for the body.
        const WANTS_EXACT = 1 << 9;
        /// The exact solver had the body in its last step, so its record's `exact_time` is above zero.
        const EXACT = 1 << 10;
        /// The body has a gravity of its own.
        const OWN_GRAVITY = 1 << 11;
        /// The body was in a gravity field in its last step.
        const IN_FIELD = 1 << 12;
        const LOCK_X = 1 << 13;
        const LOCK_Y = 1 << 14;
        /// The solver of the body's mechanism is named by a setting, so its joints' numbers do not matter to the choice.
        const NAMED_SOLVER = 1 << 15;
        const LOCKS = Self::LOCK_X.bits() | Self::LOCK_Y.bits();
    }
}

impl BodyFlags {
    /// A vector without its parts along the locked axes.
    #[inline(always)]
    pub fn unlocked(self, Vec2 { x, y }: Vec2) -> Vec2 {
        Vec2::new(if self.contains(Self::LOCK_X) { 0.0 } else { x }, if self.contains(Self::LOCK_Y) { 0.0 } else { y })
    }
}

/// How large a body is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Extent {
    /// The distance from the centre of mass to the body's farthest point.
    pub max_extent: f32,
    /// The same without the shapes' rounding radii. Rotation moves the outline no faster than a point this far out.
    pub core_extent: f32,
    /// The least distance from the centre of one of the body's solid shapes to that shape's surface.
    pub min_extent: f32,
}

/// The velocity of a body's centre of mass, and its angular velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub(crate) struct Velocity {
    pub linear: Vec2,
    pub angular: f32,
}

/// How a body's velocity responds to impulses and to time. It is all zero for a kinematic body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Response {
    pub inverse_mass: f32,
    /// Zero if the body's rotation is locked.
    pub inverse_inertia: f32,
    pub linear_damping: f32,
    pub angular_damping: f32,
}

/// What acts on a body from outside during the next step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C, align(16))]
pub(crate) struct Load {
    /// At the centre of mass.
    pub force: Vec2,
    pub torque: f32,
    pub gravity_scale: f32,
}

impl Load {
    #[inline]
    pub fn add(&mut self, force: Vec2, torque: f32) {
        self.force += force;
        self.torque += torque;
    }

    /// Sets the force and the torque to zero.
    #[inline(always)]
    pub fn clear(&mut self) {
        *self = Self { gravity_scale: self.gravity_scale, ..Self::default() };
    }
}

/// How far a body moves in one step: Box2D's delta position and delta rotation.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(C, align(16))]
pub(crate) struct Travel {
    /// The translation of the centre of mass.
    pub linear: Vec2,
    /// The change of angle.
    pub angular: f32,
    /// Whether the body's speed or spin was cut to the world's cap.
    pub capped: bool,
}

columns! {
    /// The awake bodies: the dynamic ones that are not asleep, and the kinematic ones that move.
    struct Bodies of BodyRow {
        pose: Pose,
        /// The cosine and sine of the pose's angle.
        rotation: Rotation,
        /// The centre of mass, in the body's frame.
        local_center: Vec2,
        velocity: Velocity,
        response: Response,
        load: Load,
        /// The travel of the last step. The solver replaces it, and the end of the step applies it to the pose.
        travel: Travel,
        extent: Extent,
        /// How long the body has been at rest, in seconds.
        sleep_timer: f32,
        flags: BodyFlags,
        /// A bit for each colour in use on this body: first by its contacts, and second by its joints.
        colours: [u32; 2],
        /// The body's parent in the disjoint-set forest of islands.
        parent: u32,
        /// At an island's root: whether the island has lost a constraint, and so may have come apart.
        needs_split: bool,
        slot: u32,
        key: u64,
    }
    with {
        /// How many rows are dead.
        dead: usize,
        /// Set when islands merge or split.
        islands_changed: Changed,
        /// Set when a constraint is added to the graph, removed from it, or may have changed its solver or its batch.
        colours_changed: Changed,
    }
}

impl Bodies {
    #[inline(always)]
    pub fn center_of_mass(&self, row: usize) -> Position {
        self.pose[row].position + self.rotation[row].apply(self.local_center[row])
    }

    pub fn set_pose(&mut self, row: usize, pose: Pose) {
        self.pose[row] = pose;
        self.rotation[row] = pose.rotation();
    }

    #[inline(always)]
    pub fn is_dynamic(&self, row: usize) -> bool {
        self.flags[row].contains(BodyFlags::DYNAMIC)
    }

    /// Whether any body has any of these flags. The loop has no branch, so that it becomes vector code.
    pub fn any_has(&self, flags: BodyFlags) -> bool {
        self.flags.iter().fold(BodyFlags::empty(), |all, &own| all | own).intersects(flags)
    }

    pub fn set_wants_exact(&mut self, row: usize, wants_exact: bool) {
        if self.flags[row].contains(BodyFlags::WANTS_EXACT) != wants_exact {
            self.flags[row].toggle(BodyFlags::WANTS_EXACT);
            self.colours_changed.set();
        }
    }

    /// Has the solver chosen again for those of these rows that are not [`NONE`](super::NONE).
    pub fn ask_for_choice(&mut self, rows: impl IntoIterator<Item = u32>) {
        for row in rows {
            if let Some(flags) = self.flags.get_mut(row as usize).filter(|flags| flags.contains(BodyFlags::DYNAMIC)) {
                *flags |= BodyFlags::NEEDS_CHOICE;
            }
        }
    }

    /// How many contacts and joints tie a body to other dynamic bodies, up to 16 of each. Those take the low colours, and
    /// constraints with bodies of infinite mass the high ones.
    #[inline(always)]
    pub fn dynamic_constraint_count(&self, row: usize) -> u32 {
        let [contacts, joints] = self.colours[row];
        (contacts & 0xffff | joints << 16).count_ones()
    }

    /// The rows that are not dead.
    pub fn live_rows(&self) -> impl Iterator<Item = usize> {
        (0..self.len()).filter(|&row| !self.flags[row].contains(BodyFlags::DEAD))
    }

    pub fn live_count(&self) -> usize {
        self.len() - self.dead
    }

    /// Makes the body's sleep timer read zero after the next step, even if the body rests during that step.
    #[inline(always)]
    pub fn reset_sleep_timer(&mut self, row: u32) {
        // The step adds `dt` to the timer, and then clamps a negative result to zero.
        self.sleep_timer[row as usize] = -1e9;
    }

    /// Marks a row dead. It stays a node of its island's tree until the columns are compacted.
    pub fn kill(&mut self, row: usize) {
        self.flags[row] = BodyFlags::DEAD;
        self.velocity[row] = Velocity::default();
        self.travel[row] = Travel::default();
        self.sleep_timer[row] = 0.0;
        self.dead += 1;
        self.rows_changed.set();
    }

    /// The root of a row's island.
    #[inline(always)]
    pub fn root(&mut self, row: u32) -> u32 {
        find_root(Cell::from_mut(&mut self.parent[..]).as_slice_of_cells(), row)
    }

    /// The root of every row's island.
    pub fn roots(&self) -> Vec<u32> {
        let parents: Vec<Cell<u32>> = self.parent.iter().copied().map(Cell::new).collect();
        (0..self.len() as u32).map(|row| find_root(&parents, row)).collect()
    }
}
