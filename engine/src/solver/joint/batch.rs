//! What the solver keeps for eight joints of one kernel during a step. Impulses are those of one substep.

use bytemuck::{Contiguous, Pod, Zeroable};

use crate::simd::{Pack, Wide};
use crate::solver::access::Batch;
use crate::solver::softness::Softness;
use crate::storage::{JointFlags, JointKernel, KernelParameters};

pub(crate) type JointBatch = Batch<JointConstraints>;

/// What every joint has.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointConstraints {
    /// From each body's centre of mass to its anchor.
    pub(super) arms: [[Wide; 2]; 2],
    /// The arms at which a point constraint's impulse acts. The warm start fills them in.
    pub(super) levers: [[Wide; 2]; 2],
    /// From anchor A to anchor B.
    pub(super) anchor_offset: [Wide; 2],
    /// A point constraint's impulse along x and y. For a slider, the impulse across its axis and the angular impulse.
    pub(super) off_axis_impulse: [Wide; 2],
    /// What to add to each body's angular velocity after the warm start. The warm start repeats the last substep's
    /// change in velocity, but the Jacobian has turned since then.
    pub(super) angular_correction: [Wide; 2],
    /// From A's centre of mass to B's, when the step began.
    pub(super) initial_center_offset: [Wide; 2],
    /// The angle by which each arm has been rotated since the step began.
    pub(super) arm_angles: [Wide; 2],
    /// What the biased pass adds to a point constraint's velocity, or to those of the main row and the row across a
    /// slider. See `curvature.rs`.
    pub(super) curvature: [Wide; 2],
    /// The softness of the rigid constraints in the biased pass.
    pub(super) softness: WideSoftness,
    /// The greatest share of their impulse that they shed in the relaxing pass. See `release.rs`.
    pub(super) max_release: Wide,
    /// The least factor on a point constraint's compliance. See `release.rs`.
    pub(super) least_compliance: Wide,
    /// The square of the moving average of the impulse that the joint bears.
    pub(super) mean_impulse_squared: Wide,
    /// The union of the joints' [`JointFlags`].
    pub(super) flags: u8,
    /// The joints' [`JointKernel`].
    pub(super) kernel: u8,
    /// 1 if the batch before this one has the same colour, and otherwise 0.
    pub(super) continues_colour: u16,
    /// 1 if a joint may pull too hard for the inertia of one of its bodies, and otherwise 0.
    pub(super) needs_damping: u32,
    /// 1 if the batch takes part in the pass for springs, and otherwise 0.
    pub(super) has_springs_pass: u32,
    padding: [u32; 5],
}

impl JointConstraints {
    #[inline(always)]
    pub(super) fn flags(&self) -> JointFlags {
        JointFlags::from_bits_retain(self.flags)
    }

    #[inline(always)]
    pub(super) fn kernel(&self) -> JointKernel {
        JointKernel::from_integer(self.kernel).expect("a prepared batch has a kernel")
    }

    /// Whether the kernel is [`JointKernel::Point`], the only one that has no [`JointExtras`].
    #[inline(always)]
    pub(super) fn is_point(&self) -> bool {
        self.kernel == JointKernel::Point as u8
    }

    /// Whether the batch's [`MainCoordinate`](super::MainCoordinate) is in use.
    #[inline(always)]
    pub(super) fn has_main_coordinate(&self) -> bool {
        !self.is_point() || self.flags().intersects(JointFlags::USES_MAIN_COORDINATE)
    }

    /// Whether two batches need the same code, and so can be in one pack.
    #[inline(always)]
    pub(super) fn is_like(&self, other: &Self) -> bool {
        self.kernel == other.kernel && self.has_main_coordinate() == other.has_main_coordinate()
    }
}

/// The union of the flags of a pack's joints.
#[inline(always)]
pub(super) fn flags_of(batches: &[JointBatch]) -> JointFlags {
    batches.iter().fold(JointFlags::empty(), |flags, batch| flags | batch.flags())
}

/// A [`Softness`] for each lane, in memory.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct WideSoftness {
    pub mass_scale: Wide,
    pub bias_rate: Wide,
}

impl WideSoftness {
    #[inline(always)]
    pub fn write<P: Pack, T>(softness: Softness<P>, batches: &mut [T], field: impl Fn(&mut T) -> &mut Self) {
        softness.mass_scale.write(batches, |batch| &mut field(batch).mass_scale);
        softness.bias_rate.write(batches, |batch| &mut field(batch).bias_rate);
    }

    #[inline(always)]
    pub fn read<P: Pack, T>(batches: &[T], field: impl Fn(&T) -> &Self) -> Softness<P> {
        Softness {
            mass_scale: P::read(batches, |batch| &field(batch).mass_scale),
            bias_rate: P::read(batches, |batch| &field(batch).bias_rate),
        }
    }
}

/// What every kernel but [`JointKernel::Point`] keeps beside its batch.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct JointExtras {
    /// See [`JointExtras::parameters`].
    pub(super) parameters: [Wide; 4],
    /// Up to two vectors in the world's axes that follow the bodies. `kinematics.rs` gives each kernel's meaning.
    pub(super) directions: [[Wide; 2]; 2],
    /// For a pulley, the vector from each ground anchor to that side's centre of mass when the step began. It is worked
    /// out for every kernel, as the direction minus the arm.
    pub(super) initial_centers: [[Wide; 2]; 2],
    /// The linear counterpart of [`JointConstraints::angular_correction`].
    pub(super) linear_correction: [[Wide; 2]; 2],
    /// For a motor joint's spring, the anchors' relative velocity in the last substep, less the one that it aims for.
    pub(super) last_anchor_velocity: [Wide; 2],
}

impl JointExtras {
    #[inline(always)]
    pub(super) fn parameters<P: Pack>(extras: &[Self]) -> KernelParameters<P> {
        KernelParameters::read(extras, |extras| &extras.parameters)
    }
}
