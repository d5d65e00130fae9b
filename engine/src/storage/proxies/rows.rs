//! The columns of the proxies.

use std::ops::Range;

use super::placement::Placement;
use crate::definition::{Filter, Shape};
use crate::geometry::{Convex, ConvexClass, Corner};
use crate::math::{Bounds, BoxSpace, Transform, min};
use crate::simd::{Pack, PerLane, WIDTH};
use crate::storage::bodies::Bodies;
use crate::storage::containers::{columns, grow};
use crate::storage::frames::BodyFrames;
use crate::storage::sentinels::NONE;

/// The most corners of a hull without [`ProxyFlags::LARGE_HULL`].
pub(crate) const SMALL_HULL: usize = 8;

/// How far a tight box reaches beyond its shape, in contact margins. It is over a half, so two shapes that are within
/// a margin of each other have boxes that overlap.
const TIGHT_PADDING: f32 = 0.55;

/// How far a fat box reaches beyond the tight one, as a share of the shorter side. A slow shape stays inside that for a
/// few steps. A larger share would only add pairs that do not touch.
const FAT_SHARE: f32 = 0.04;

/// The most that a fat box reaches beyond the tight one, in contact margins.
const MAX_FAT_MARGINS: f32 = 2.0;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ProxyFlags: u16 {
        // These four pass to the proxy's contacts, which keep them in the same bits.
        const EVENTS = 1;
        const HOOKS = 1 << 1;
        const ONE_WAY = 1 << 2;
        /// The shape has a surface speed or rolling resistance.
        const SURFACE = 1 << 3;

        /// The shape has left this row.
        const DEAD = 1 << 4;
        /// The broadphase has not yet seen the proxy, so it is in no pair. It may already be in contacts, which were
        /// moved to it from an earlier proxy of its shape.
        const NEW = 1 << 5;
        /// The shape's body is fixed or asleep.
        const STATIC = 1 << 6;
        const SENSOR = 1 << 7;
        /// The shape's body is dynamic, though it may be asleep.
        const DYNAMIC = 1 << 8;
        /// The core has more than [`SMALL_HULL`] corners.
        const LARGE_HULL = 1 << 9;
        /// The shape's filter meets no awake shape's, as with debris that collides only with the ground.
        const LONER = 1 << 10;
        /// The shape's material has changed since its contacts were given theirs.
        const NEW_MATERIAL = 1 << 11;

        /// The shape has so many neighbours that in this step it collides only with fixed shapes.
        const CROWDED = 1 << 14;
        /// The shape is crowded, and is among so many fixed shapes that it does not collide with those either.
        const CROWDED_BY_FIXED = 1 << 15;

        /// The broadphase's sweep leaves out a proxy that has any of these.
        const NOT_SWEPT = Self::DEAD.bits() | Self::STATIC.bits() | Self::SENSOR.bits() | Self::CROWDED.bits();
        /// A proxy that has any of these is in no pair of two awake proxies.
        const UNPAIRED = Self::NOT_SWEPT.bits() | Self::LONER.bits();
    }
}

/// What a proxy belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProxyHeader {
    /// The body's row, or [`NONE`] in a static proxy.
    pub body: u32,
    /// The shape's slot.
    pub shape: u32,
    pub flags: ProxyFlags,
    pub class: ConvexClass,
    /// The number of an awake shape's class in the registry's table of classes.
    pub shape_class: u8,
}

/// What a new pair or contact needs to know of a shape, copied here so that the record need not be read.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShapeInfo {
    /// The body's key.
    pub key: u64,
    /// The shape's number within the body.
    pub number: u32,
    pub friction: f32,
    pub restitution: f32,
    // The fields of a `Filter`. They are listed singly, since its padding would make this struct larger.
    category: u64,
    mask: u64,
    group: i32,
}

impl ShapeInfo {
    pub fn new(key: u64, number: u32, shape: &Shape) -> Self {
        let Shape { friction, restitution, filter: Filter { category, mask, group }, .. } = *shape;
        Self { key, number, friction, restitution, category, mask, group }
    }

    #[inline(always)]
    pub fn filter(&self) -> Filter {
        Filter { category: self.category, mask: self.mask, group: self.group }
    }
}

columns! {
    /// The proxies.
    struct Proxies of ProxyRow {
        placement: Placement,
        /// The fat box, which changes only when the shape's tight box no longer fits in it.
        bounds: Bounds,
        /// The fat box when the broadphase last ran.
        previous_bounds: Bounds,
        header: ProxyHeader,
        info: ShapeInfo,
    }
    with {
        /// The corners of all cores. Each core's first corner is repeated after its last. The unit square comes first.
        corners: Vec<Corner>,
        /// Where the last few hulls start in `corners`, so that equal hulls can share their corners.
        recent_hulls: [u32; 4],
        /// A hash table of the static proxies' rows, by shape slot.
        static_table: Vec<u32>,
        /// How many rows `static_table` holds.
        static_count: usize,
        /// How many rows died or were added as static proxies since the last compaction, which may drop them.
        stale: usize,
        /// The union of the categories of all solid awake shapes that there have been.
        categories: u64,
        /// Whether a contact may name a proxy that is dead, is new or has a new material.
        needs_rebind: bool,
    }
}

impl ProxyRow {
    /// A proxy with no place and no box yet.
    pub fn new(header: ProxyHeader, info: ShapeInfo, convex: &Convex, local: Transform) -> Self {
        let placement = Placement::new(convex, local);
        Self { placement, bounds: Bounds::EMPTY, previous_bounds: Bounds::EMPTY, header, info }
    }
}

impl Proxies {
    /// Adds a row, and puts the corners of a hull in the pool.
    pub fn add(&mut self, mut row: ProxyRow, convex: &Convex) -> u32 {
        if convex.class == ConvexClass::Hull {
            row.placement.set_corners(self.add_corners(&convex.corners), convex.corners.len());
        }
        row.header.flags.set(ProxyFlags::LARGE_HULL, convex.corners.len() > SMALL_HULL);
        let index = self.push(row);
        if row.header.flags.contains(ProxyFlags::STATIC) {
            self.stale += 1;
            self.index_static_proxy(index);
        } else if !row.header.flags.contains(ProxyFlags::SENSOR) {
            self.mark_loners(index as usize);
        }
        index
    }

    /// Sets [`ProxyFlags::LONER`] for a new row, and for all rows if it brings a new category. A former loner then
    /// misses no pair, since only new proxies can meet it and all of their pairs are new.
    fn mark_loners(&mut self, new_row: usize) {
        let category = self.info[new_row].category;
        let first = if category & !self.categories == 0 { new_row } else { 0 };
        self.categories |= category;
        for (header, info) in self.header[first..].iter_mut().zip(&self.info[first..]) {
            header.flags.set(ProxyFlags::LONER, info.mask & self.categories == 0 && info.group <= 0);
        }
    }

    /// Returns where the corners start in the pool.
    pub fn add_corners(&mut self, corners: &[Corner]) -> usize {
        if self.corners.is_empty() {
            self.corners.extend(Convex::SQUARE.iter().chain(&Convex::SQUARE[..1]));
        }
        let closed = corners.iter().chain(&corners[..1]);
        let is_equal =
            |start: &usize| *start > 0 && self.corners[*start..].iter().take(corners.len() + 1).eq(closed.clone());
        self.recent_hulls.iter().map(|&start| start as usize).find(is_equal).unwrap_or_else(|| {
            self.recent_hulls.rotate_right(1);
            self.recent_hulls[0] = self.corners.len() as u32;
            closed.for_each(|&corner| grow(&mut self.corners).push(corner));
            self.recent_hulls[0] as usize
        })
    }

    /// Marks a row dead. The next step drops its pairs, since its box is empty, and moves its contacts to the shape's
    /// new proxy or ends them.
    pub fn kill(&mut self, row: u32) {
        self.header[row as usize].flags |= ProxyFlags::DEAD;
        self.bounds[row as usize] = Bounds::EMPTY;
        self.previous_bounds[row as usize] = Bounds::EMPTY;
        self.stale += 1;
        self.needs_rebind = true;
    }

    pub fn set_material(&mut self, row: usize, shape: &Shape) {
        (self.info[row].friction, self.info[row].restitution) = (shape.friction, shape.restitution);
        self.header[row].flags.set(ProxyFlags::SURFACE, shape.has_surface_effects());
        self.header[row].flags |= ProxyFlags::NEW_MATERIAL;
        self.needs_rebind = true;
    }

    /// Whether a fat box has changed since the broadphase last ran.
    #[inline(always)]
    pub fn has_moved(&self, row: usize) -> bool {
        bytemuck::cast::<_, u128>(self.bounds[row]) != bytemuck::cast::<_, u128>(self.previous_bounds[row])
    }

    /// Whether [`has_moved`](Self::has_moved) holds for any of these rows.
    pub fn any_moved(&self, rows: Range<usize>) -> bool {
        bytemuck::cast_slice::<_, u8>(&self.bounds[rows.clone()])
            != bytemuck::cast_slice::<_, u8>(&self.previous_bounds[rows])
    }

    /// Moves a proxy to its awake body, and replaces its fat box if the tight box no longer fits in it.
    #[inline(always)]
    pub fn follow(
        placement: &mut Placement,
        fat: &mut Bounds,
        bodies: &Bodies,
        body: usize,
        corners: &[Corner],
        space: &BoxSpace,
        margin: f32,
    ) {
        placement.follow(bodies.pose[body].position, bodies.rotation[body], bodies.local_center[body]);
        let tight = placement.bounds(corners, space, Self::padding(margin));
        let new_fat = tight.grown(min(FAT_SHARE * min(tight.size().x, tight.size().y), MAX_FAT_MARGINS * margin));
        *fat = std::hint::select_unpredictable(fat.contains(&tight), *fat, new_fat);
    }

    /// [`Self::follow`] for a proxy in each lane, with the same results, if boxes are kept in the coordinates of the world.
    #[inline(always)]
    pub fn follow_lanes<P: Pack>(
        placements: &mut [Placement],
        fat: &mut [Bounds],
        bodies: &Bodies,
        rows: &PerLane<u32>,
        corners: &[Corner],
        margin: f32,
    ) {
        let frames = BodyFrames::<P>::gather(&bodies.pose, &bodies.rotation, &bodies.local_center, rows);
        let shapes = Placement::follow_lanes(placements, &frames);
        let [low, high] = shapes.bounds(corners, Self::padding(margin));
        let [old_low_x, old_low_y, old_high_x, old_high_y] = P::gather_lanes(|lane| fat[lane].sides());
        let fits = old_low_x.le(low.x) & old_low_y.le(low.y) & high.x.le(old_high_x) & high.y.le(old_high_y);
        let size = high - low;
        let slack = (P::splat(FAT_SHARE) * size.x.min(size.y)).min(P::splat(MAX_FAT_MARGINS * margin));
        let sides = [
            fits.select(old_low_x, low.x - slack),
            fits.select(old_low_y, low.y - slack),
            fits.select(old_high_x, high.x + slack),
            fits.select(old_high_y, high.y + slack),
        ];
        P::each_batch(
            #[inline(always)]
            |batch| fat[batch * WIDTH..][..WIDTH].copy_from_slice(bytemuck::cast_slice(&P::rows_of(sides, batch))),
        );
    }

    /// How far a tight box reaches beyond its shape.
    #[inline(always)]
    pub fn padding(margin: f32) -> f32 {
        TIGHT_PADDING * margin
    }

    /// The slots of two proxies' shapes.
    #[inline(always)]
    pub fn shapes(&self, rows: [u32; 2]) -> [u32; 2] {
        rows.map(|row| self.header[row as usize].shape)
    }

    /// What the contact of two proxies is sorted by, wherever the order of contacts affects a result.
    #[inline(always)]
    pub fn sort_key(&self, [a, b]: [u32; 2]) -> (u64, u64, u32, u32) {
        let (a, b) = (&self.info[a as usize], &self.info[b as usize]);
        let (a, b) = if a.key < b.key { (a, b) } else { (b, a) };
        (a.key, b.key, a.number, b.number)
    }

    /// The cells of `static_table` in the order in which a shape probes them.
    fn probe(&self, shape: u32) -> impl Iterator<Item = usize> + use<> {
        let start = shape.wrapping_mul(0x9e37_79b9).rotate_left(16) as usize;
        let len = self.static_table.len();
        (0..len).map(move |step| start.wrapping_add(step) & (len - 1))
    }

    /// The row of a fixed or sleeping shape's static proxy, if it has one.
    pub fn static_proxy(&self, shape: u32) -> Option<u32> {
        self.probe(shape).map(|cell| self.static_table[cell]).take_while(|&row| row != NONE).find(|&row| {
            let header = &self.header[row as usize];
            header.shape == shape && !header.flags.contains(ProxyFlags::DEAD)
        })
    }

    fn index_static_proxy(&mut self, row: u32) {
        self.static_count += 1;
        if 2 * self.static_count > self.static_table.len() {
            self.static_table.resize((4 * self.static_count).next_power_of_two(), NONE);
            return self.rebuild_static_table();
        }
        if let Some(cell) = self.probe(self.header[row as usize].shape).find(|&cell| self.static_table[cell] == NONE) {
            self.static_table[cell] = row;
        }
    }

    pub fn rebuild_static_table(&mut self) {
        self.static_table.fill(NONE);
        self.static_count = 0;
        for row in 0..self.len() {
            if self.header[row].flags & (ProxyFlags::STATIC | ProxyFlags::DEAD) == ProxyFlags::STATIC {
                self.index_static_proxy(row as u32);
            }
        }
    }
}
