//! The memory in which a group is solved.
#![expect(unsafe_code, reason = "`Pod` cannot be derived for a generic struct")]

use std::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

use super::passes::Phase;
use crate::islands::Group;
use crate::simd::Float4;
use crate::solver::access::Batch;
use crate::solver::bodies::{BodyLayout, SolverBodies};
use crate::solver::contact::{ContactBatch, ContactConstraints, ContactExtras};
use crate::solver::joint::{JointBatch, JointConstraints, JointExtras, MainCoordinate};

/// The size of a cache line, in bytes.
const CACHE_LINE: usize = 64;

/// The solver bodies and the contact batches that a [`StackWorkspace`] has room for.
const STACK_BODIES: usize = 32;
const STACK_CONTACT_BATCHES: usize = 12;

const fn has_no_padding<C: Pod>() -> bool {
    size_of::<Batch<C>>() == Batch::<C>::HEADER_SIZE + size_of::<C>()
}

const _: () = assert!(has_no_padding::<ContactConstraints>() && has_no_padding::<JointConstraints>());

// SAFETY: a batch is `repr(C)`, its fields are all `Pod`, and the assertion above rules out padding.
unsafe impl Pod for ContactBatch {}
// SAFETY: the same.
unsafe impl Pod for JointBatch {}

/// Room for one group. A column may be longer than the group needs, and holds whatever its last use left there.
pub(crate) struct Workspace<'a> {
    /// All the columns of [`SolverBodies`].
    pub bodies: &'a mut [Float4],
    pub contacts: &'a mut [ContactBatch],
    pub contact_extras: &'a mut [ContactExtras],
    pub joints: &'a mut [JointBatch],
    /// This column and the next may be too short if no joint uses them.
    pub main_coordinates: &'a mut [MainCoordinate],
    pub joint_extras: &'a mut [JointExtras],
    /// Only a team uses it.
    pub phases: &'a mut Vec<Phase>,
}

/// Which of the optional joint columns some awake joint uses.
#[derive(Clone, Copy)]
pub(crate) struct JointColumnsInUse {
    pub main_coordinates: bool,
    pub extras: bool,
}

/// A column that starts on a cache line.
///
/// It is kept as plain words. An allocator can hand those out zeroed without touching them, and can extend them in
/// place. It does neither for a type that is aligned to a cache line.
struct AlignedColumn<T> {
    words: Vec<u32>,
    item: PhantomData<T>,
}

impl<T> Default for AlignedColumn<T> {
    fn default() -> Self {
        Self { words: Vec::new(), item: PhantomData }
    }
}

impl<T: Pod> AlignedColumn<T> {
    /// Makes room for `len` items, and for a quarter more if it has to grow. Growing may lose the contents.
    fn reserve(&mut self, len: usize) {
        let words_for = |len: usize| (len * size_of::<T>() + CACHE_LINE) / size_of::<u32>();
        let old_words = self.words.len();
        if len == 0 || old_words >= words_for(len) {
            return;
        }
        let new_words = words_for(len + len / 4);
        if new_words > 2 * old_words {
            self.words = vec![0; new_words];
        } else {
            self.words.reserve_exact(new_words - old_words);
            self.words.resize(new_words, 0);
        }
    }

    fn items(&mut self) -> &mut [T] {
        let words_before_line = self.words.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<u32>();
        let words = self.words.get_mut(words_before_line..).unwrap_or_default();
        let used = words.len() - words.len() % (size_of::<T>() / size_of::<u32>());
        if used == 0 { &mut [] } else { bytemuck::cast_slice_mut(&mut words[..used]) }
    }
}

/// A workspace that is kept from step to step.
#[derive(Default)]
pub(crate) struct HeapWorkspace {
    bodies: AlignedColumn<Float4>,
    contacts: AlignedColumn<ContactBatch>,
    contact_extras: AlignedColumn<ContactExtras>,
    joints: AlignedColumn<JointBatch>,
    main_coordinates: AlignedColumn<MainCoordinate>,
    joint_extras: AlignedColumn<JointExtras>,
    phases: Vec<Phase>,
}

impl HeapWorkspace {
    /// Makes room for any one of these groups.
    pub fn reserve<'a>(&mut self, groups: impl Iterator<Item = &'a Group>, in_use: JointColumnsInUse) {
        let mut bodies = 0;
        let mut contact_batches = 0;
        let mut joint_batches = 0;
        for group in groups {
            bodies = BodyLayout::of(group).len.max(bodies);
            contact_batches = group.contacts.count().max(contact_batches);
            joint_batches = group.joints.count().max(joint_batches);
        }
        self.bodies.reserve(SolverBodies::COLUMNS * bodies);
        self.contacts.reserve(contact_batches);
        self.contact_extras.reserve(contact_batches);
        self.joints.reserve(joint_batches);
        self.main_coordinates.reserve(if in_use.main_coordinates { joint_batches } else { 0 });
        self.joint_extras.reserve(if in_use.extras { joint_batches } else { 0 });
    }

    pub fn workspace(&mut self) -> Workspace<'_> {
        Workspace {
            bodies: self.bodies.items(),
            contacts: self.contacts.items(),
            contact_extras: self.contact_extras.items(),
            joints: self.joints.items(),
            main_coordinates: self.main_coordinates.items(),
            joint_extras: self.joint_extras.items(),
            phases: &mut self.phases,
        }
    }
}

/// A workspace for a small group without joints, so that thousands of tiny worlds need not each keep one on the heap.
#[derive(Zeroable)]
pub(crate) struct StackWorkspace {
    bodies: [[Float4; SolverBodies::COLUMNS]; STACK_BODIES],
    contacts: [ContactBatch; STACK_CONTACT_BATCHES],
    contact_extras: [ContactExtras; STACK_CONTACT_BATCHES],
}

impl StackWorkspace {
    pub fn fits(group: &Group) -> bool {
        BodyLayout::of(group).len <= STACK_BODIES
            && group.contacts.count() <= STACK_CONTACT_BATCHES
            && group.joints.count() == 0
    }

    pub fn workspace<'a>(&'a mut self, phases: &'a mut Vec<Phase>) -> Workspace<'a> {
        Workspace {
            phases,
            bodies: self.bodies.as_flattened_mut(),
            contacts: &mut self.contacts,
            contact_extras: &mut self.contact_extras,
            joints: &mut [],
            main_coordinates: &mut [],
            joint_extras: &mut [],
        }
    }
}
