//! How vectors grow and shrink, so that memory stays near what is used and a steady step does not allocate.

/// Vectors shorter than this get no spare capacity. A program may hold thousands of tiny worlds, each with dozens of
/// vectors.
pub(crate) const SHORT: usize = 32;

/// Vectors from [`SHORT`] items up to this many double when they are full.
const LONG: usize = 1024;

/// Makes room for one more item. Short and long vectors grow by an eighth, since their spare capacity adds up: over
/// thousands of tiny worlds, or in one large world.
#[inline(always)]
pub(crate) fn grow<T>(column: &mut Vec<T>) -> &mut Vec<T> {
    if column.len() == column.capacity() {
        let len = column.len();
        column.reserve_exact(if (SHORT..LONG).contains(&len) { len } else { (len / 8).max(1) });
    }
    column
}

/// The capacity to leave beyond what a vector of this length needs.
#[inline(always)]
fn spare(len: usize) -> usize {
    if len < SHORT { 0 } else { len / 8 }
}

/// Sets the length of a scratch vector. Each item is then either `value` or what an earlier use left there.
#[inline]
pub(crate) fn resize_scratch<T: Clone>(column: &mut Vec<T>, len: usize, value: T) {
    if len > column.capacity() {
        *column = Vec::with_capacity(len + spare(len));
    }
    column.resize(len, value);
}

/// Returns the next free index of a bucket in a counting sort, and advances the counter.
///
/// Call it before storing the item. The compiler cannot tell that the store leaves the counter alone, and would
/// otherwise read the counter twice.
#[inline(always)]
pub(crate) fn next_index(counter: &mut u32) -> usize {
    std::mem::replace(counter, *counter + 1) as usize
}

/// Shrinks a vector that an unusually busy step, such as the first, left with room for far more than `usual` items.
pub(crate) fn trim<T>(list: &mut Vec<T>, usual: usize) {
    if list.capacity() > 2 * list.len() + usual {
        list.shrink_to(list.len() + usual / 2);
    }
}

/// Keeps room for `usual` items in a vector, so that a steady step need not allocate. If an unusually busy step left
/// far more room than that, the excess is freed.
#[inline]
pub(crate) fn reserve_usual<T>(list: &mut Vec<T>, usual: usize) {
    if list.capacity() < usual {
        list.reserve_exact(usual + spare(usual) - list.len());
    } else if list.capacity() > 2 * list.len().max(usual).max(16) {
        list.shrink_to(usual.max(list.len() + list.len() / 4));
    }
}
