//! The searches from all sources, on the device. A batch of up to 1,024 shares the waves of one search.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::component::{PlacedComponent, Sums};
use crate::Result;
use crate::gpu::{Buffer, Context, Recording, kernel};
use crate::ops::{SparseRows, heavy_search};
use crate::schedule::Readback;

/// A node has a word for every 32 searches of a batch, and a bit for each such word.
const MOST_WORDS: usize = 32;
/// Batches are smaller where they would take more bytes than this.
const MOST_BYTES: u64 = 1 << 30;

/// `Place` of `layout/quality/search.wgsl`.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Place {
    point: Vec3,
    source: u32,
    sums: Vec3,
    padding: u32,
}

pub(super) struct DeviceSearch {
    pub places: Buffer<Place>,
    /// The length that is 1 on the device, so that no square overflows. As a power of two it changes no digit.
    unit: f64,
}

impl DeviceSearch {
    /// Also gives a step, which is to be repeated until it stops its plan. `rows` are those of the whole graph.
    pub(super) fn record(context: &Context, rows: &SparseRows, of: &PlacedComponent) -> Result<(Self, Recording)> {
        let (nodes, sources) = (rows.row_count(), of.sources.len());
        let farthest = of.points.iter().map(|point| point.abs().max_element()).fold(f32::MIN_POSITIVE, f32::max);
        let unit = 2f64.powi(farthest.log2() as i32);
        let mut places = vec![Place { source: u32::MAX, ..Place::zeroed() }; nodes + sources];
        for (&node, point) in of.origins.iter().zip(&of.points) {
            places[node as usize].point = (point.as_dvec3() / unit).as_vec3();
        }
        for (source, node) in of.sources.iter().map(|&node| of.origins[node as usize] as usize).enumerate() {
            places[node].source = source as u32;
            places[nodes + source] = places[node];
        }
        let room = MOST_BYTES.min(context.gpu().limits().max_storage_buffer_binding_size) / (8 * nodes as u64);
        let words = sources.div_ceil(32).min(room as usize).clamp(1, MOST_WORDS);
        let (places, changes) = (context.upload(&places)?, context.zeroed::<[u32; 2]>(nodes)?);
        let searches = context.zeroed::<[u32; 2]>(nodes * words)?;
        let step = heavy_search(context, rows, None, kernel!("layout/quality/search"), words, |binder| {
            (binder.bind("places", &places).bind("changes", &changes).bind("searches", &searches))
                .param("words", words as u32)
                .param("source_count", sources as u32)
        })?;
        Ok((Self { places, unit }, step))
    }

    pub(super) fn sums(&self, readback: &Readback) -> Result<Sums> {
        let sums_at = |place: Place| {
            let sums = place.sums.as_dvec3() * self.unit;
            Sums { distances: sums.x, ratios: sums.y, squared_ratios: sums.z * self.unit }
        };
        Ok(readback.get(&self.places)?.into_iter().map(sums_at).sum())
    }
}
