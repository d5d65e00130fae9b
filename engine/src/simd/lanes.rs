//! The interface of a back end, and the forms that lanes take in memory.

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
    /// The lanes of two batches.
    type Twin: Pack<Lanes = Self>;
    /// Whether solving two batches at once, as a twin, is faster than solving them in turn. There is no gain on a
    /// back end whose eight lanes already take two hardware registers.
    const TWINS: bool;

    /// Runs an `#[inline(always)]` closure as a function of its own, compiled for this back end. A large kernel with
    /// several callers is then compiled once.
    fn out_of_line<R>(body: impl FnOnce() -> R) -> R;

    /// Hints that an item will soon be needed. The pointer is not followed, so it need not be valid.
    #[inline(always)]
    fn prefetch<T>(_item: *const T) {}

    fn load(values: &[f32; WIDTH]) -> Self;
    /// The lanes in their stored form.
    fn wide(self) -> Wide;
    /// One bit for each lane of this mask, with lane 0 in the lowest bit.
    fn bits(self) -> u32;
    /// Transposes one row for each lane into four registers: register `i` holds number `i` of every row.
    fn from_rows(rows: [&Float4; WIDTH]) -> [Self; 4];
    /// The reverse of [`Lanes::from_rows`].
    fn to_rows(columns: [Self; 4]) -> [Float4; WIDTH];

    /// Whether any lane of this mask is set.
    #[inline(always)]
    fn any(self) -> bool {
        self.bits() != 0
    }

    /// [`Lanes::from_rows`], with `row(lane)` giving each lane's row.
    #[inline(always)]
    fn gather<'a>(row: impl Fn(usize) -> &'a Float4) -> [Self; 4] {
        Self::from_rows(each(row))
    }
}

/// The lanes of one batch, or those of two as a [twin](Lanes::Twin). Methods take a slice that holds [`Pack::BATCHES`] batches.
pub(crate) trait Pack: Arithmetic {
    type Lanes: Lanes;
    const BATCHES: usize;

    /// Packs the lanes of the first batch and of the last. A pack of one batch ignores `last`.
    fn join(first: Self::Lanes, last: Self::Lanes) -> Self;
    /// The lanes of one batch.
    fn part(self, batch: usize) -> Self::Lanes;

    /// [`Lanes::gather`], with `row(batch, lane)` giving each row.
    #[inline(always)]
    fn gather_batches<'a>(row: impl Fn(usize, usize) -> &'a Float4) -> [Self; 4] {
        let first = Self::Lanes::gather(
            #[inline(always)]
            |lane| row(0, lane),
        );
        let last = if Self::BATCHES == 1 {
            first
        } else {
            Self::Lanes::gather(
                #[inline(always)]
                |lane| row(1, lane),
            )
        };
        let ([a, b, c, d], [e, f, g, h]) = (first, last);
        [Self::join(a, e), Self::join(b, f), Self::join(c, g), Self::join(d, h)]
    }

    /// [`Lanes::to_rows`] for one batch.
    #[inline(always)]
    fn rows_of([a, b, c, d]: [Self; 4], batch: usize) -> [Float4; WIDTH] {
        Self::Lanes::to_rows([a.part(batch), b.part(batch), c.part(batch), d.part(batch)])
    }

    /// Loads one field of each batch.
    #[inline(always)]
    fn read<T>(batches: &[T], field: impl Fn(&T) -> &Wide) -> Self {
        Self::join(field(&batches[0]).get(), field(&batches[Self::BATCHES - 1]).get())
    }

    /// Stores into one field of each batch.
    #[inline(always)]
    fn write<T>(self, batches: &mut [T], field: impl Fn(&mut T) -> &mut Wide) {
        *field(&mut batches[0]) = self.part(0).wide();
        if Self::BATCHES == 2 {
            *field(&mut batches[1]) = self.part(1).wide();
        }
    }
}

impl<L: Lanes> Pack for L {
    type Lanes = L;
    const BATCHES: usize = 1;

    #[inline(always)]
    fn join(first: L, _: L) -> L {
        first
    }

    #[inline(always)]
    fn part(self, _: usize) -> L {
        self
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
