//! Large host arrays, for which the first touch of each page costs more than the work that fills it.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use rayon::prelude::*;

/// Less than this is not worth handing to another thread.
pub(crate) const ITEMS_PER_TASK: usize = 1 << 16;

/// `len` zeros, in huge pages where the system gives them on request.
pub(crate) fn zeros<T: Zeroable>(len: usize) -> Vec<T> {
    in_huge_pages(bytemuck::zeroed_vec(len))
}

/// As [`zeros`], or `None` if there is no memory for them.
pub(crate) fn try_zeros<T: Zeroable>(len: usize) -> Option<Vec<T>> {
    bytemuck::try_zeroed_vec(len).ok().map(in_huge_pages)
}

/// `item(0)` to `item(len - 1)`, made in parallel.
pub(crate) fn tabulate<T: Send>(len: usize, item: impl Fn(usize) -> T + Send + Sync) -> Vec<T> {
    let mut values = in_huge_pages(Vec::with_capacity(len));
    (0..len).into_par_iter().with_min_len(ITEMS_PER_TASK / 4).map(item).collect_into_vec(&mut values);
    values
}

/// The items of all `parts`, in order. Collecting from threads would copy them on one.
pub(crate) fn concat<T: Pod + Send + Sync>(parts: &[impl AsRef<[T]> + Sync]) -> Vec<T> {
    concat_with(parts, AsRef::as_ref, |_, item| item)
}

/// As [`concat`], of the `items` of each part. `change` gets each with the index of its part.
pub(crate) fn concat_with<P: Sync, T: Pod + Send + Sync>(
    parts: &[P],
    items: impl Fn(&P) -> &[T] + Sync,
    change: impl Fn(usize, T) -> T + Sync,
) -> Vec<T> {
    let mut all = zeros(parts.iter().map(|part| items(part).len()).sum());
    let mut rest = all.as_mut_slice();
    let places: Vec<_> = parts.iter().filter_map(|part| rest.split_off_mut(..items(part).len())).collect();
    (places, parts).into_par_iter().enumerate().for_each(|(index, (places, part))| {
        places.iter_mut().zip(items(part)).for_each(|(place, &item)| *place = change(index, item));
    });
    all
}

/// `0..len` in consecutive ranges, for a thread each. They do not depend on the number of threads.
pub(crate) fn task_ranges(len: usize) -> impl IndexedParallelIterator<Item = Range<usize>> {
    (0..len).into_par_iter().step_by(ITEMS_PER_TASK).map(move |first| first..len.min(first + ITEMS_PER_TASK))
}

#[cfg(not(target_os = "linux"))]
fn in_huge_pages<T>(values: Vec<T>) -> Vec<T> {
    values
}

#[cfg(target_os = "linux")]
fn in_huge_pages<T>(mut values: Vec<T>) -> Vec<T> {
    const HUGE_PAGE: usize = 2 << 20;
    let (bytes, start) = (values.capacity().saturating_mul(size_of::<T>()), values.as_mut_ptr().cast::<libc::c_void>());
    let skipped = start.addr().next_multiple_of(HUGE_PAGE) - start.addr();
    let whole = bytes.saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if whole > 0 {
        // SAFETY: the range lies within the memory of `values`, and this advice changes no contents. A refusal costs only time.
        #[expect(unsafe_code)]
        unsafe {
            libc::madvise(start.byte_add(skipped), whole, libc::MADV_HUGEPAGE)
        };
    }
    values
}
