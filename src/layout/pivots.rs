//! The pivots of the stress, and every node's hops from them.

use crate::Result;
use crate::gpu::{Buffer, Context, Kernel, Recording, kernel, shader};
use crate::graph::{ComponentLabels, Random};
use crate::ops::{SparseRows, Sweep, for_each};

/// `PIVOTS` of `layout/stages/stress/fit.wgsl`. A search has a bit for each.
pub(super) const MOST_PIVOTS: usize = 64;

#[derive(Clone)]
pub(super) struct Pivots {
    pub nodes: Vec<u32>,
    /// For each node, `octets` vectors of eight counts. A count of 0 stands for none.
    pub hops: Buffer<[u32; 4]>,
    pub octets: usize,
    /// The buffers of `layout/pivots/search.wgsl`.
    search: Buffer<[u32; 4]>,
    found: Buffer<u32>,
    marks: Buffer<[u32; 4]>,
    incoming: Buffer<[u32; 2]>,
}

impl Pivots {
    /// Draws them from the largest of the `components`. Their hops are still to be [searched](Self::round) for.
    pub(super) fn draw(
        context: &Context,
        count: usize,
        components: Option<&ComponentLabels>,
        seed: u64,
    ) -> Result<Self> {
        // The hops have to fit one binding.
        let room = context.gpu().limits().max_storage_buffer_binding_size / (16 * count.max(1) as u64);
        let octets = (room as usize).clamp(1, MOST_PIVOTS / 8);
        let is_member = |node: &u32| components.is_none_or(|components| components.labels[*node as usize] == 0);
        let (mut members, mut random) = ((0..count as u32).filter(is_member).collect::<Vec<_>>(), Random::new(seed));
        let draws = 0..members.len().min(8 * octets);
        Ok(Self {
            nodes: draws.map(|_| members.swap_remove(random.below(members.len()))).collect(),
            hops: context.zeroed(count * octets)?,
            octets,
            search: context.zeroed(1)?,
            found: context.zeroed(1)?,
            marks: context.zeroed(count)?,
            incoming: context.zeroed(count)?,
        })
    }

    /// The work that takes the search one hop further. If it `stops`, it ends its phase when it is over.
    pub(super) fn round(&self, context: &Context, rows: &SparseRows, stops: bool) -> Result<Recording> {
        let searching = |kernel: Kernel| kernel.with(shader!("layout/pivots/search"));
        let (count, pivots) = (rows.row_count(), context.upload(&self.nodes)?);
        let reach = for_each(context, searching(kernel!("layout/pivots/reach")), count, |binder| {
            (binder.bind("search", &self.search).bind("marks", &self.marks).bind("incoming", &self.incoming))
                .bind("pivots", &pivots)
                .bind("hops", &self.hops)
                .param("pivot_count", self.nodes.len() as u32)
                .param("octets", self.octets as u32)
        })?;
        let mut work = Recording::from(reach);
        let spread = searching(kernel!("layout/pivots/spread"));
        work.append(&Sweep::new(context, rows)?.record(spread, |binder| {
            (binder.bind("search", &self.search).bind("marks", &self.marks).bind("incoming", &self.incoming))
                .bind("found", &self.found)
        })?);
        let advance = (context.dispatch(&searching(kernel!("layout/pivots/advance")).writes_control()))
            .bind("search", &self.search)
            .bind("found", &self.found)
            .param("most_hops", most_hops(count))
            .param("stops", stops);
        work.push(advance.groups(1)?);
        Ok(work)
    }
}

/// Each hop takes a round. This many cross a mesh or a road network, and a long thin graph has pivots all along it.
fn most_hops(nodes: usize) -> u32 {
    (4 * nodes.isqrt()).clamp(256, u16::MAX.into()) as u32
}
