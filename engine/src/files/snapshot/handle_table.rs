//! The table that gives a loaded world the handles of the saved one.
//!
//! It lists every slot up to the last that is used, so a table cannot make the loader take more memory than its own size
//! accounts for.

use crate::definition::{Handle, ShapeTag};
use crate::files::codec::encodings;
use crate::files::codec::values::{Codec, Decoder, Encoder};
use crate::files::error::{FileError, Result, require};
use crate::math::CompactSort;
use crate::state::{Events, HandleAllocator, MovedContacts, State};
use crate::storage::{Registry, Slots};

/// Why a file is malformed if its table is not one of its world.
pub(super) const MISFIT: &str = "the table of handles does not fit the world";

pub(super) struct HandleTable {
    /// See [`HandleAllocator`]. Going on from this count keeps new handles apart from stale ones.
    pub insertions: u32,
    pub bodies: SlotTable,
    pub shapes: SlotTable,
    pub joints: SlotTable,
    /// What was removed since the last step. The next step's end events name these.
    pub removed_bodies: Vec<RemovedBody>,
    pub removed_shapes: Vec<RemovedShape>,
    /// The stale handles in the last step's events and in the begins of moved contacts, in the order of [`replace_stale_handles`].
    pub in_events: Vec<Handle>,
}

/// The slots of one kind of record.
pub(super) struct SlotTable {
    /// In the order in which the snapshot holds the records.
    pub live: Vec<Handle>,
    pub free: Vec<u32>,
}

pub(super) struct RemovedBody {
    pub handle: Handle,
    pub key: u64,
    pub user_data: u64,
}

pub(super) struct RemovedShape {
    pub handle: Handle,
    /// Its body's slot.
    pub body: u32,
    pub number: u32,
    pub user_data: u64,
}

impl HandleTable {
    pub fn of(State { registry, events, moved_contacts, .. }: &State, handles: HandleAllocator) -> Self {
        let Registry { bodies, shapes, joints, .. } = registry;
        let body_order: Vec<u32> = registry.bodies_in_key_order().collect();
        let shape_order = body_order.iter().flat_map(|&body| registry.shapes_of(body));
        let removed_body = |&slot: &u32| {
            let tag = registry.body_tag(slot);
            RemovedBody { handle: tag.body.0, key: tag.key, user_data: tag.user_data }
        };
        let removed_shape = |&slot: &u32| {
            let ShapeTag { shape, body, number, user_data, .. } = registry.tag(slot);
            RemovedShape { handle: shape.0, body: body.0.slot, number, user_data }
        };
        let mut in_events = Vec::new();
        replace_stale_handles(registry, &mut events.clone(), &mut moved_contacts.clone(), |handle| {
            in_events.push(handle);
            Some(handle)
        });
        Self {
            insertions: handles.insertions,
            bodies: SlotTable::of(bodies, body_order.iter().copied(), bodies.retired()),
            shapes: SlotTable::of(shapes, shape_order, shapes.retired()),
            joints: SlotTable::of(joints, registry.joints_in_key_order(joints.slots()), &[]),
            removed_bodies: bodies.retired().iter().map(removed_body).collect(),
            removed_shapes: shapes.retired().iter().map(removed_shape).collect(),
            in_events,
        }
    }

    /// Lays out an empty registry so that the loader's insertions take the saved slots.
    pub fn reserve_slots(&self, registry: &mut Registry) -> Result<()> {
        registry.bodies = self.bodies.empty_slots(self.removed_bodies.iter().map(|body| body.handle))?;
        registry.shapes = self.shapes.empty_slots(self.removed_shapes.iter().map(|shape| shape.handle))?;
        registry.joints = self.joints.empty_slots(std::iter::empty())?;
        Ok(())
    }

    /// Gives the events of a loaded state the handles that they had. Their slots may since have been reused, so the
    /// loader's placeholders cannot have them.
    pub fn restore_events(&self, State { registry, events, moved_contacts, .. }: &mut State) -> Result<()> {
        let mut saved = self.in_events.iter().copied();
        require(
            replace_stale_handles(registry, events, moved_contacts, |_| saved.next()) && saved.next().is_none(),
            MISFIT,
        )
    }
}

impl SlotTable {
    fn of<T: Clone + Default>(slots: &Slots<T>, order: impl Iterator<Item = u32>, removed: &[u32]) -> Self {
        let live: Vec<Handle> = order.map(|slot| slots.handle(slot)).collect();
        let mut removed = removed.to_vec();
        removed.compact_sort();
        let last = live.iter().map(|handle| handle.slot).chain(removed.last().copied()).max().unwrap_or(0);
        let free = (0..last).filter(|slot| !slots.is_live(*slot) && removed.binary_search(slot).is_err());
        Self { live, free: free.collect() }
    }

    fn empty_slots<T: Clone + Default>(&self, removed: impl Iterator<Item = Handle>) -> Result<Slots<T>> {
        let used = self.live.iter().copied().chain(removed).map(|handle| handle.slot);
        let order: Vec<u32> = used.chain(self.free.iter().copied()).collect();
        Slots::with_slot_order(&order).ok_or(FileError::Malformed("the table of handles repeats or skips a slot"))
    }

    /// Gives the records that have just been loaded their generations.
    pub fn restore<T: Clone + Default>(&self, slots: &mut Slots<T>) -> Result<()> {
        require(slots.len() == self.live.len(), MISFIT)?;
        self.live.iter().for_each(|&handle| slots.set_handle(handle));
        Ok(())
    }
}

/// Replaces each handle that names nothing, in the events and in the begins of moved contacts. Returns whether `replace` gave another such handle each time.
fn replace_stale_handles(
    registry: &Registry,
    events: &mut Events,
    moved: &mut MovedContacts,
    mut replace: impl FnMut(Handle) -> Option<Handle>,
) -> bool {
    let mut all_replaced = true;
    let mut visit = |handle: &mut Handle, is_stale: &dyn Fn(Handle) -> bool| {
        if is_stale(*handle) {
            match replace(*handle).filter(|&new| is_stale(new)) {
                Some(new) => *handle = new,
                None => all_replaced = false,
            }
        }
    };
    let is_stale_body = |handle| registry.bodies.find(handle).is_none();
    let Events { contact_begins, contact_ends, sensor_begins, sensor_ends, hits, slept, woke, broken_joints, .. } =
        events;
    let pairs = [contact_begins, contact_ends, sensor_begins, sensor_ends].into_iter().flatten();
    let pairs = pairs.chain(moved.0.iter_mut().map(|moved| &mut moved.begin));
    let pairs = pairs.map(|pair| [&mut pair.a, &mut pair.b]).chain(hits.iter_mut().map(|hit| [&mut hit.a, &mut hit.b]));
    for tag in pairs.flatten() {
        visit(&mut tag.shape.0, &|handle| registry.shapes.find(handle).is_none());
        visit(&mut tag.body.0, &is_stale_body);
    }
    slept.iter_mut().chain(woke).for_each(|tag| visit(&mut tag.body.0, &is_stale_body));
    for broken in broken_joints {
        visit(&mut broken.joint.0, &|handle| registry.joints.find(handle).is_none());
        visit(&mut broken.a.body.0, &is_stale_body);
        visit(&mut broken.b.body.0, &is_stale_body);
    }
    all_replaced
}

/// A handle as it is, and not as the key of what it names.
impl Codec for Handle {
    fn encode(&self, encoder: &mut Encoder) {
        self.to_bits().encode(encoder);
    }

    fn decode(decoder: &mut Decoder) -> Result<Self> {
        Self::from_bits(decoder.read()?).ok_or(FileError::Malformed("a handle has no generation"))
    }
}

encodings! {
    structs {
        HandleTable { insertions, bodies, shapes, joints, removed_bodies, removed_shapes, in_events },
        SlotTable { live, free },
        RemovedBody { handle, key, user_data },
        RemovedShape { handle, body, number, user_data },
    }
    enums {}
}
