//! Spreads forces from frames over steps.
//!
//! A force that is applied before a frame acts for that frame's time. A step can span parts of several frames, and gets
//! the mean of their forces over its own time.

use crate::definition::BodyId;
use crate::math::CompactSort;
use crate::state::{BodyEdit, Edit};
use crate::world::World;

#[derive(Clone, Debug)]
struct HeldLoad {
    body: BodyId,
    /// The mean force x, force y and torque over the time that earlier frames left unsimulated. It is double precision
    /// so that the mean of a steady force rounds back to exactly that force.
    earlier: [f64; 3],
    /// The same for this frame.
    now: [f64; 3],
}

impl HeldLoad {
    fn mean(&self, earlier_share: f64) -> [f64; 3] {
        [0, 1, 2].map(|axis| self.earlier[axis] * earlier_share + self.now[axis] * (1.0 - earlier_share))
    }
}

#[derive(Clone, Debug, Default)]
pub(super) struct HeldForces(Vec<HeldLoad>);

impl HeldForces {
    /// Moves the forces that the game has applied out of the world, to hold them for this frame.
    pub fn begin_frame(&mut self, world: &mut World) {
        let state = world.state();
        let carried = self.0.len();
        let order = |load: &HeldLoad| (load.body.0.slot, load.body.0.generation);
        self.0.extend(state.loads().map(|(slot, load)| HeldLoad {
            body: BodyId(state.registry.bodies.handle(slot)),
            earlier: [0.0; 3],
            now: [load.force.x, load.force.y, load.torque].map(f64::from),
        }));
        for HeldLoad { body, now, .. } in &self.0[carried..] {
            let cleared = world.apply(Edit::Body(*body, BodyEdit::ClearForce));
            debug_assert!(cleared.is_ok(), "a body with the load {now:?} is in the world");
        }
        // A body with both a carried load and a new one gets a single entry.
        self.0.compact_sort_by_key(order);
        self.0.dedup_by(|other, load| {
            let same = other.body == load.body;
            if same {
                for axis in 0..3 {
                    load.earlier[axis] += other.earlier[axis];
                    load.now[axis] += other.now[axis];
                }
            }
            same
        });
    }

    /// Applies the forces for a step, of whose time `earlier_share` passed in earlier frames.
    pub fn apply_for_step(&mut self, world: &mut World, earlier_share: f64) {
        let limit = f64::from(crate::definition::limits::MAX_MAGNITUDE);
        // The edit fails only if the body has been removed, and then its load is dropped.
        self.0.retain(|load| {
            let [x, y, torque] = load.mean(earlier_share).map(|part| crate::math::clamp(part, -limit, limit) as f32);
            world.apply(Edit::Body(load.body, BodyEdit::Force([x, y].into(), torque))).is_ok()
        });
    }

    /// Keeps the mean forces over the time that is `left` unsimulated, of which `earlier` passed in earlier frames.
    pub fn end_frame(&mut self, earlier: f64, left: f64) {
        self.0.retain_mut(|load| {
            load.earlier = if left > 0.0 { load.mean(earlier / left) } else { [0.0; 3] };
            load.now = [0.0; 3];
            load.earlier != [0.0; 3]
        });
    }
}
