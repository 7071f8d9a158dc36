//! Large host arrays, for which the first touch of each page costs more than the work that fills it.

use bytemuck::Zeroable;

/// `len` zeros, in huge pages where the system gives them on request.
pub(crate) fn zeros<T: Zeroable>(len: usize) -> Vec<T> {
    #[cfg_attr(not(target_os = "linux"), expect(unused_mut))]
    let mut values = bytemuck::zeroed_vec(len);
    #[cfg(target_os = "linux")]
    ask_for_huge_pages(&mut values);
    values
}

#[cfg(target_os = "linux")]
fn ask_for_huge_pages<T>(values: &mut [T]) {
    const HUGE_PAGE: usize = 2 << 20;
    let (bytes, start) = (size_of_val(values), values.as_mut_ptr().cast::<libc::c_void>());
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the range lies within `values`, and this advice changes no contents. A refusal costs only time.
        #[expect(unsafe_code)]
        unsafe {
            libc::madvise(start.byte_add(skipped), whole, libc::MADV_HUGEPAGE)
        };
    }
}
