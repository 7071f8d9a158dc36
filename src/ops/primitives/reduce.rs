//! One value from many, in two passes with a fixed order, and prefix sums.

use super::element::{Element, count, require_len};
use crate::Result;
use crate::gpu::{Buffer, Context, Dispatch, Kernel, Recording, kernel, shader};
use crate::options::choices;

/// How values are combined.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Reduction {
    /// The sum, which is 0 for no values. Integers wrap.
    Sum,
    /// The least, which is the type's highest finite value for no values.
    Min,
    /// The greatest, which is the type's lowest finite value for no values.
    Max,
}

choices!(Reduction: Sum, Min, Max);

impl Reduction {
    /// `kernel` with `Reduced`, `IDENTITY` and `combine` for this reduction of `T`.
    pub(in crate::ops) fn specialize<T: Element>(self, kernel: Kernel) -> Kernel {
        let identity = match self {
            Self::Sum => T::zeroed(),
            Self::Min => T::HIGHEST,
            Self::Max => T::LOWEST,
        };
        (kernel.with(shader!("lib/combine")))
            .alias("Reduced", T::WGSL)
            .constant("IDENTITY", identity)
            .constant("MINIMUM", self == Self::Min)
            .constant("MAXIMUM", self == Self::Max)
    }
}

/// Writes the reduction of `values` to the first element of `result`.
pub fn reduce<T: Element>(
    context: &Context,
    reduction: Reduction,
    values: &Buffer<T>,
    result: &Buffer<T>,
) -> Result<Recording> {
    require_len("result", result, 1)?;
    let chunks = Chunks::of(values.len());
    if chunks.count == 1 {
        return Ok(chunks.reduce(context, reduction, values, result)?.into());
    }
    let partials = context.zeroed(chunks.count)?;
    let first = chunks.reduce(context, reduction, values, &partials)?;
    let second = Chunks::of(chunks.count).reduce(context, reduction, &partials, result)?;
    Ok([first, second].into_iter().collect())
}

/// An array cut into enough pieces to fill a large GPU, and few enough for one workgroup to combine.
#[derive(Clone, Copy)]
pub(in crate::ops) struct Chunks {
    pub size: usize,
    pub count: usize,
}

impl Chunks {
    pub(in crate::ops) fn of(len: usize) -> Self {
        let size = len.div_ceil(2048).max(1).next_multiple_of(2048);
        Self { size, count: len.div_ceil(size).max(1) }
    }

    pub(in crate::ops) fn reduce<T: Element>(
        self,
        context: &Context,
        reduction: Reduction,
        values: &Buffer<T>,
        results: &Buffer<T>,
    ) -> Result<Dispatch> {
        let kernel = reduction.specialize::<T>(kernel!("ops/primitives/reduce", "lib/workgroup_reduce"));
        let binder = context.dispatch(&kernel).bind("values", values).bind("results", results);
        binder.param("count", count(values)?).param("chunk", self.size as u32).groups(self.count)
    }
}

/// Replaces each element by the wrapping sum of those before it. One spare element at the end receives the total.
pub fn exclusive_scan(context: &Context, values: &Buffer<u32>) -> Result<Recording> {
    // It reduces and then scans, since nothing promises that one workgroup runs while another waits for it.
    let chunks = Chunks::of(values.len());
    let chunk_sums = context.zeroed(chunks.count)?;
    let sum = chunks.reduce(context, Reduction::Sum, values, &chunk_sums)?;
    let scan = (context.dispatch(&kernel!("ops/primitives/scan", "lib/workgroup_scan")))
        .bind("values", values)
        .bind("chunk_sums", &chunk_sums)
        .param("count", count(values)?)
        .param("chunk", chunks.size as u32)
        .groups(chunks.count)?;
    Ok((chunks.count > 1).then_some(sum).into_iter().chain([scan]).collect())
}
