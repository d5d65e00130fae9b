//! Hints to the caches.
#![cfg_attr(
    any(target_arch = "x86_64", target_arch = "aarch64"),
    expect(unsafe_code, reason = "a prefetch instruction")
)]

/// Hints that an item will soon be needed. The pointer is not followed, so it need not be valid.
#[inline(always)]
pub(super) fn prefetch<T>(_item: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch never faults.
    unsafe {
        std::arch::x86_64::_mm_prefetch(_item.cast(), std::arch::x86_64::_MM_HINT_T0);
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch never faults, and changes no register or memory.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) _item, options(nostack, readonly, preserves_flags));
    }
}

/// Prefetches every cache line of some items.
#[inline(always)]
pub(crate) fn prefetch_all<T>(items: &[T]) {
    const CACHE_LINE: usize = 64;
    let std::ops::Range { start, end } = items.as_ptr_range();
    let first_line = start.addr() - start.addr() % CACHE_LINE;
    // An empty slice has an address in no page, and a prefetch of that is slow.
    for line in (first_line..if items.is_empty() { 0 } else { end.addr() }).step_by(CACHE_LINE) {
        prefetch(start.with_addr(line));
    }
}
