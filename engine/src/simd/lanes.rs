//! The interface of a back end, for the lanes of one batch or of several, and the forms that lanes take in memory.

use bytemuck::{Pod, Zeroable};

use super::arithmetic::Arithmetic;

/// The number of lanes in a batch, which is the same on every target.
pub(crate) const WIDTH: usize = 8;

/// Four numbers of one item, such as a body's velocity. Methods here call it a *row*, since a gather transposes eight
/// of them into four registers.
pub(crate) type Float4 = [f32; 4];

/// Eight lanes as they are stored in memory, the same for every back end. Each lane belongs to a different item.
#[derive(Clone, Copy, Debug, Default, Pod, Zeroable)]
#[repr(C, align(32))]
pub(crate) struct Wide(pub [f32; WIDTH]);

impl Wide {
    /// Loads the lanes into a register.
    #[inline(always)]
    pub fn get<L: Lanes>(&self) -> L {
        L::load(&self.0)
    }
}

/// A register of eight `f32` lanes. Each back end has one type that implements this.
pub(crate) trait Lanes: Arithmetic {
    /// As many batches as one of the processor's registers holds, and at least one.
    type Widest: Pack<Lanes = Self>;
    /// Whether solving two packs at once, as a [`Twin`](super::Twin), is faster than solving them in turn. There is no
    /// gain on a back end whose eight lanes already take two hardware registers.
    const TWINS: bool;

    /// Runs an `#[inline(always)]` closure as a function of its own, compiled for this back end. A large kernel with
    /// several callers is then compiled once.
    fn out_of_line<R>(body: impl FnOnce() -> R) -> R;

    /// Hints that an item will soon be needed. The pointer is not followed, so it need not be valid.
    #[inline(always)]
    fn prefetch<T>(item: *const T) {
        super::prefetch::prefetch(item);
    }

    fn load(values: &[f32; WIDTH]) -> Self;
    /// The lanes in their stored form.
    fn wide(self) -> Wide;
    /// Transposes one row for each lane into four registers: register `i` holds number `i` of every row.
    fn from_rows(rows: [&Float4; WIDTH]) -> [Self; 4];
    /// The reverse of [`Lanes::from_rows`].
    fn to_rows(columns: [Self; 4]) -> [Float4; WIDTH];

    /// [`Lanes::from_rows`], with `row(lane)` giving each lane's row.
    #[inline(always)]
    fn gather<'a>(row: impl Fn(usize) -> &'a Float4) -> [Self; 4] {
        Self::from_rows(each(row))
    }
}

/// `std::array::from_fn` for the eight lanes. Unlike that function, it is always inlined.
#[inline(always)]
pub(crate) fn each<T>(f: impl Fn(usize) -> T) -> [T; WIDTH] {
    [f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)]
}

/// The indices of the set bits, lowest first.
#[inline(always)]
pub(crate) fn ones(mut bits: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (bits != 0).then_some(bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lane
    })
}

/// The most lanes of a [`Lanes::Widest`].
pub(crate) const MAX_LANES: usize = 2 * WIDTH;

/// Something for each lane of a pack that is no wider than a [`Lanes::Widest`]. Past the pack's lanes it repeats them.
pub(crate) type PerLane<T> = [T; MAX_LANES];

/// The lanes of one batch or more, which a kernel treats as one value. Methods take a slice that holds [`Pack::BATCHES`] batches.
pub(crate) trait Pack: Arithmetic {
    type Lanes: Lanes;
    const BATCHES: usize;
    const LANES: usize = WIDTH * Self::BATCHES;

    fn from_batches(batch: impl Fn(usize) -> Self::Lanes) -> Self;
    /// The lanes of one batch.
    fn part(self, batch: usize) -> Self::Lanes;
    /// A loop over the batches that is always unrolled.
    fn each_batch(visit: impl FnMut(usize));
    /// [`Lanes::gather`], with `row(batch, lane)` giving each row.
    fn gather_batches<'a>(row: impl Fn(usize, usize) -> &'a Float4) -> [Self; 4];
    /// [`Lanes::to_rows`] for one batch.
    fn rows_of(columns: [Self; 4], batch: usize) -> [Float4; WIDTH];

    /// [`Lanes::gather`], with the lanes counted through all batches.
    #[inline(always)]
    fn gather_lanes<'a>(row: impl Fn(usize) -> &'a Float4) -> [Self; 4] {
        Self::gather_batches(
            #[inline(always)]
            |batch, lane| row(batch * WIDTH + lane),
        )
    }

    #[inline(always)]
    fn from_lanes(value: impl Fn(usize) -> f32) -> Self {
        Self::from_batches(
            #[inline(always)]
            |batch| {
                Self::Lanes::load(&each(
                    #[inline(always)]
                    |lane| value(batch * WIDTH + lane),
                ))
            },
        )
    }

    /// Joins what `of_batch` gives for each batch.
    #[inline(always)]
    fn per_lane<T: Copy>(of_batch: impl Fn(usize) -> [T; WIDTH]) -> PerLane<T> {
        const { assert!(Self::LANES <= MAX_LANES) };
        let first @ [a, b, c, d, e, f, g, h] = of_batch(0);
        let [i, j, k, l, m, n, o, p] = if Self::BATCHES == 1 { first } else { of_batch(1) };
        [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p]
    }

    /// [`each`] for the lanes of all batches.
    #[inline(always)]
    fn each_lane<T: Copy>(of_lane: impl Fn(usize) -> T) -> PerLane<T> {
        Self::per_lane(
            #[inline(always)]
            |batch| {
                each(
                    #[inline(always)]
                    |lane| of_lane(batch * WIDTH + lane),
                )
            },
        )
    }

    /// The number in each lane.
    #[inline(always)]
    fn values(self) -> PerLane<f32> {
        Self::per_lane(
            #[inline(always)]
            |batch| self.part(batch).wide().0,
        )
    }

    /// Loads one field of each batch.
    #[inline(always)]
    fn read<T>(batches: &[T], field: impl Fn(&T) -> &Wide) -> Self {
        Self::from_batches(
            #[inline(always)]
            |batch| field(&batches[batch]).get(),
        )
    }

    /// Stores into one field of each batch.
    #[inline(always)]
    fn write<T>(self, batches: &mut [T], field: impl Fn(&mut T) -> &mut Wide) {
        Self::each_batch(
            #[inline(always)]
            |batch| *field(&mut batches[batch]) = self.part(batch).wide(),
        );
    }
}

impl<L: Lanes> Pack for L {
    type Lanes = L;
    const BATCHES: usize = 1;

    #[inline(always)]
    fn from_batches(batch: impl Fn(usize) -> L) -> L {
        batch(0)
    }

    #[inline(always)]
    fn part(self, _: usize) -> L {
        self
    }

    #[inline(always)]
    fn each_batch(mut visit: impl FnMut(usize)) {
        visit(0);
    }

    #[inline(always)]
    fn gather_batches<'a>(row: impl Fn(usize, usize) -> &'a Float4) -> [L; 4] {
        L::gather(
            #[inline(always)]
            |lane| row(0, lane),
        )
    }

    #[inline(always)]
    fn rows_of(columns: [L; 4], _: usize) -> [Float4; WIDTH] {
        L::to_rows(columns)
    }
}
