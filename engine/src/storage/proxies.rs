//! A proxy is a shape as the collision stages see it. Every shape of an awake body has one. A resting shape gets a
//! guest proxy once something awake comes near, so that the kernels read one kind of row.

use super::columns::columns;
use super::{Bodies, NONE, grow};
use crate::definition::{Filter, Shape};
use crate::geometry::{Convex, ConvexClass, extent};
use crate::math::{Bounds, Position, Rotation, Transform, Vec2, min};
use crate::simd::Row;

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(crate) struct ProxyFlags: u16 {
        // These four pass to its contacts, which keep them in the same bits.
        const EVENTS = 1;
        const HOOKS = 1 << 1;
        const ONE_WAY = 1 << 2;
        /// It has a surface speed or rolling resistance.
        const SURFACE = 1 << 3;

        const DEAD = 1 << 4;
        /// The broadphase has not seen it, so it is in no pair, though it may be in contacts.
        const NEW = 1 << 5;
        const STATIC = 1 << 6;
        const SENSOR = 1 << 7;
        /// Contacts move its body, once that is awake.
        const DYNAMIC = 1 << 8;
        /// Its core has more corners than the small hull kernel takes.
        const LARGE_HULL = 1 << 9;

        /// For this step it collides with fixed shapes alone.
        const CROWDED = 1 << 14;
        /// It is crowded, and among so many fixed shapes that it does not collide with those either.
        const CROWDED_BY_FIXED = 1 << 15;

        /// What the sweep leaves out.
        const NOT_SWEPT = Self::DEAD.bits() | Self::STATIC.bits() | Self::SENSOR.bits() | Self::CROWDED.bits();
    }
}

/// Where a shape is and what it looks like, in one cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, align(64))]
pub(crate) struct Placement {
    /// Its centre as the sum of two vectors, the second being what rounding took from the first.
    pub place: Row,
    /// The cosine and sine of its angle, and its centre as seen from its body's centre of mass.
    pub turn: Row,
    /// What its corners are multiplied by, its radius, and where its corners are; see [`Placement::corners`].
    pub form: Row,
    /// The frame of its core in its body's frame.
    pub local: Transform,
}

impl Placement {
    /// Moves it to its body, whose centre of mass is `center` in the body's frame.
    #[inline(always)]
    pub fn follow(&mut self, origin: Position, rotation: Rotation, center: Vec2) {
        let at = origin + rotation.apply(self.local.offset);
        let (high, turn) = (at.to_vec2(), rotation.compose(self.local.rotation));
        let (low, arm) = (at - Position::from(high), rotation.apply(self.local.offset - center));
        self.place = [high.x, high.y, low.x, low.y];
        self.turn = [turn.cos, turn.sin, arm.x, arm.y];
    }

    #[inline(always)]
    pub fn center(&self) -> Position {
        Position::from([self.place[0], self.place[1]]) + Vec2::new(self.place[2], self.place[3])
    }

    #[inline(always)]
    pub fn rotation(&self) -> Rotation {
        Rotation { cos: self.turn[0], sin: self.turn[1] }
    }

    /// Where its corners start in [`Proxies::corners`], and how many there are.
    #[inline(always)]
    pub fn corners(&self) -> (usize, usize) {
        let bits = self.form[3].to_bits() as usize;
        (bits >> 6, (bits & 63) + 1)
    }

    pub(super) fn set_corners(&mut self, start: usize, count: usize) {
        self.form[3] = f32::from_bits((start << 6 | (count - 1)) as u32);
    }

    /// Its box, grown by `pad`.
    #[inline(always)]
    pub fn bounds(&self, corners: &[Row], pad: f32) -> Bounds {
        let ([x, y, radius, _], (start, count)) = (self.form, self.corners());
        let (low, high) = if start == 0 {
            let (cos, sin) = (self.turn[0].abs(), self.turn[1].abs());
            let half = Vec2::new(cos * x + sin * y, sin * x + cos * y);
            (-half, half)
        } else {
            extent(&corners[start..start + count], self.rotation())
        };
        let grow = Vec2::new(radius + pad, radius + pad);
        Bounds::around(Position::from([self.place[0], self.place[1]]), low - grow, high + grow)
    }
}

/// What a proxy belongs to.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ProxyHeader {
    /// Its body's row, or [`NONE`] for a guest.
    pub body: u32,
    /// Its shape's slot.
    pub shape: u32,
    pub flags: ProxyFlags,
    pub class: ConvexClass,
}

/// What a new pair or contact needs to know of a shape.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ShapeInfo {
    pub key: u64,
    pub number: u32,
    pub friction: f32,
    pub restitution: f32,
    // A `Filter` as a field would bring its padding along.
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
        /// A loose box, which changes only when the shape comes within half a contact margin of leaving it.
        bounds: Bounds,
        /// That box when the broadphase last ran.
        previous_bounds: Bounds,
        header: ProxyHeader,
        info: ShapeInfo,
    }
    with {
        /// The corners of cores, each list with its first repeated at its end. The unit square comes first.
        corners: Vec<Row>,
        /// Where the last few lists start, so that equal hulls share one.
        recent: [u32; 4],
        /// A hash table of guests' rows by shape slot.
        guests: Vec<u32>,
        guest_count: usize,
        /// Rows that died or were guests since the last compaction.
        stale: usize,
        /// Whether any is dead or fresh and may still be named by a contact.
        needs_rebind: bool,
    }
}

impl Proxies {
    /// Adds a row, and fills in its form from its solid.
    pub fn add(&mut self, mut row: ProxyRow, solid: &Convex) -> u32 {
        row.placement.form = [solid.half_size.x, solid.half_size.y, solid.radius, 0.0];
        if solid.class == ConvexClass::Hull {
            row.placement.set_corners(self.add_corners(&solid.corners), solid.corners.len());
        } else {
            row.placement.set_corners(0, Convex::SQUARE.len());
        }
        row.header.flags.set(ProxyFlags::LARGE_HULL, solid.corners.len() > super::CollisionKernel::SMALL_HULL);
        let index = self.push(row);
        if row.header.flags.contains(ProxyFlags::STATIC) {
            self.stale += 1;
            self.index_guest(index);
        }
        index
    }

    pub(super) fn add_corners(&mut self, corners: &[Row]) -> usize {
        if self.corners.is_empty() {
            self.corners.extend(Convex::SQUARE.iter().chain(&Convex::SQUARE[..1]));
        }
        let closed = corners.iter().chain(&corners[..1]);
        let holds =
            |start: &usize| *start > 0 && self.corners[*start..].iter().take(corners.len() + 1).eq(closed.clone());
        self.recent.iter().map(|&start| start as usize).find(holds).unwrap_or_else(|| {
            self.recent.rotate_right(1);
            self.recent[0] = self.corners.len() as u32;
            closed.for_each(|&corner| grow(&mut self.corners).push(corner));
            self.recent[0] as usize
        })
    }

    /// The proxy's pairs end at the next step, since its box is empty, and its contacts are bound anew or ended.
    pub fn kill(&mut self, row: u32) {
        self.header[row as usize].flags |= ProxyFlags::DEAD;
        (self.bounds[row as usize], self.previous_bounds[row as usize]) = (Bounds::EMPTY, Bounds::EMPTY);
        self.stale += 1;
        self.needs_rebind = true;
    }

    /// Whether its loose box has changed since the broadphase last ran.
    #[inline(always)]
    pub fn has_moved(&self, row: usize) -> bool {
        bytemuck::cast::<_, u128>(self.bounds[row]) != bytemuck::cast::<_, u128>(self.previous_bounds[row])
    }

    /// Whether any of these has.
    pub fn any_moved(&self, rows: std::ops::Range<usize>) -> bool {
        bytemuck::cast_slice::<_, u8>(&self.bounds[rows.clone()])
            != bytemuck::cast_slice::<_, u8>(&self.previous_bounds[rows])
    }

    /// Moves a proxy to its body. A new box has slack enough to last a few steps, and no more, since slack makes pairs.
    #[inline(always)]
    pub fn follow(
        frame: &mut Placement,
        loose: &mut Bounds,
        bodies: &Bodies,
        body: usize,
        corners: &[Row],
        margin: f32,
    ) {
        frame.follow(bodies.pose[body].position, bodies.rotation[body], bodies.local_center[body]);
        let tight = frame.bounds(corners, Self::padding(margin));
        let renewed = tight.grown(min(0.04 * min(tight.size().x, tight.size().y), 2.0 * margin));
        *loose = std::hint::select_unpredictable(loose.contains(&tight), *loose, renewed);
    }

    /// How far a tight box reaches beyond its shape. Two shapes within a margin then have boxes that overlap.
    #[inline(always)]
    pub fn padding(margin: f32) -> f32 {
        0.55 * margin
    }

    /// What contacts are sorted by wherever order reaches a result.
    #[inline(always)]
    pub fn sort_key(&self, [a, b]: [u32; 2]) -> (u64, u64, u32, u32) {
        let (a, b) = (&self.info[a as usize], &self.info[b as usize]);
        let (a, b) = if a.key < b.key { (a, b) } else { (b, a) };
        (a.key, b.key, a.number, b.number)
    }

    fn guest_cells(&self, shape: u32) -> impl Iterator<Item = usize> + use<> {
        let (start, len) = (shape.wrapping_mul(0x9e37_79b9).rotate_left(16) as usize, self.guests.len());
        (0..len).map(move |step| start.wrapping_add(step) & (len - 1))
    }

    /// The living guest of a resting shape.
    pub fn static_proxy(&self, shape: u32) -> Option<u32> {
        self.guest_cells(shape).map(|cell| self.guests[cell]).take_while(|&row| row != NONE).find(|&row| {
            let link = &self.header[row as usize];
            link.shape == shape && !link.flags.contains(ProxyFlags::DEAD)
        })
    }

    fn index_guest(&mut self, row: u32) {
        self.guest_count += 1;
        if 2 * self.guest_count > self.guests.len() {
            self.guests.resize((4 * self.guest_count).next_power_of_two(), NONE);
            return self.index_guests();
        }
        if let Some(cell) = self.guest_cells(self.header[row as usize].shape).find(|&cell| self.guests[cell] == NONE) {
            self.guests[cell] = row;
        }
    }

    pub(super) fn index_guests(&mut self) {
        self.guests.fill(NONE);
        self.guest_count = 0;
        for row in 0..self.len() {
            if self.header[row].flags & (ProxyFlags::STATIC | ProxyFlags::DEAD) == ProxyFlags::STATIC {
                self.index_guest(row as u32);
            }
        }
    }
}
