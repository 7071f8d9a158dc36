//! What every kernel that draws edges needs from the host.

use crate::gpu::{Kernel, shader};
use crate::picture::style::{EdgeStyle, Rgb, WEIGHTED_WIDTHS};
use crate::{Error, Result};

/// Some software drivers end a thread's loops after 65,535 turns in all.
pub(crate) const TURNS_PER_THREAD: f32 = 40_000.0;
/// Finer sums would not change a pixel.
const FINEST_UNIT: f64 = 4096.0;

pub(crate) fn with_strokes(kernel: Kernel) -> Kernel {
    let kernel = kernel.with(shader!("picture/stroke")).with(shader!("picture/shapes")).with(shader!("lib/hash"));
    kernel.constant("THINNEST", WEIGHTED_WIDTHS[0]).constant("WIDEST", WEIGHTED_WIDTHS[1])
}

pub(crate) fn packed([red, green, blue]: Rgb) -> u32 {
    u32::from_le_bytes([red, green, blue, u8::MAX])
}

/// The finest unit at which a pixel that all of `edges` cross still fits 32 bits.
pub(crate) fn sum_unit(edges: usize, arrows: bool) -> Result<f32> {
    // A diagonal hairline covers the most, and an arrowhead adds its ink. Each may be rounded up by one.
    let (cover, rounding) = if arrows { (4.5, 2.0) } else { (1.5, 1.0) };
    let room = f64::from(u32::MAX);
    match ((room / edges as f64 - rounding) / cover).floor().min(FINEST_UNIT) {
        unit if unit >= 1.0 => Ok(unit as f32),
        _ => Err(Error::too_large("the number of edges to draw", edges as u64, (room / (cover + rounding)) as u64)),
    }
}

/// How many threads must share an edge so that none loops too long, given the picture's longer side and the largest
/// node's radius.
pub(crate) fn edge_shares(edges: &EdgeStyle, side: usize, radius: f32) -> usize {
    let line = side as f32 * (1.5 * edges.widest() + 3.0);
    let [ring, arrowhead] = [1.5 * radius + edges.widest(), 2.0 * edges.reach()].map(|side| (side + 4.0).powi(2));
    ((line + ring + arrowhead) / TURNS_PER_THREAD).ceil() as usize
}
