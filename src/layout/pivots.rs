//! The pivots of the stress, and every node's hops from them.

use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Kernel, Recording, kernel, shader};
use crate::graph::{ComponentLabels, Random};
use crate::ops::{SparseRows, Sweep, for_each};
use crate::schedule::Readback;

/// `PIVOTS` of `layout/stages/stress/fit.wgsl`. A search has a bit for each.
pub(super) const MOST_PIVOTS: usize = 64;
pub(super) const NO_PIVOT: u32 = u32::MAX;

#[derive(Clone)]
pub(super) struct Pivots {
    /// The first `count` are nodes, and the rest [`NO_PIVOT`].
    pub nodes: Buffer<u32>,
    pub count: usize,
    /// The same on the host, unless they were carried over from an earlier layout. Their hops are then brought up to
    /// date while the layout runs.
    pub drawn: Option<Vec<u32>>,
    /// For each node, `octets` vectors of eight counts. A count of 0 stands for none.
    pub hops: Buffer<[u32; 4]>,
    pub octets: usize,
    /// The buffers of `layout/pivots/search.wgsl`.
    pub search: Buffer<u32>,
    pub marks: Buffer<[u32; 4]>,
    pub incoming: Buffer<[u32; 2]>,
    found: Buffer<u32>,
}

/// What a later plan needs to find the same hops again.
#[derive(Clone, Debug)]
pub(super) struct PivotRecord {
    pub nodes: Vec<u32>,
    /// Those that the last search took.
    pub rounds: u32,
}

impl Pivots {
    /// For a graph of so many `nodes`, with none of them chosen.
    pub(super) fn vacant(context: &Context, nodes: usize) -> Result<Self> {
        // The hops have to fit one binding.
        let room = context.gpu().limits().max_storage_buffer_binding_size / (16 * nodes.max(1) as u64);
        let octets = (room as usize).clamp(1, MOST_PIVOTS / 8);
        Ok(Self {
            nodes: context.upload(&[NO_PIVOT; MOST_PIVOTS])?,
            count: nodes.min(8 * octets),
            drawn: None,
            hops: context.zeroed(nodes * octets)?,
            octets,
            search: context.zeroed(3)?,
            marks: context.zeroed(nodes)?,
            incoming: context.zeroed(nodes)?,
            found: context.zeroed(1)?,
        })
    }

    /// Draws them from the largest of the `components`, whose nodes take turns if they are too few. Their hops are still
    /// to be [searched](Self::round) for.
    pub(super) fn draw(
        context: &Context,
        nodes: usize,
        components: Option<&ComponentLabels>,
        seed: u64,
    ) -> Result<Self> {
        let vacant = Self::vacant(context, nodes)?;
        let is_member = |node: &u32| components.is_none_or(|components| components.labels[*node as usize] == 0);
        let (mut members, mut random) = ((0..nodes as u32).filter(is_member).collect::<Vec<_>>(), Random::new(seed));
        let draws = 0..members.len().min(vacant.count);
        let distinct: Vec<_> = draws.map(|_| members.swap_remove(random.below(members.len()))).collect();
        let drawn: Vec<_> = distinct.into_iter().cycle().take(vacant.count).collect();
        let padded: Vec<_> = drawn.iter().copied().chain(std::iter::repeat(NO_PIVOT)).take(MOST_PIVOTS).collect();
        Ok(Self { nodes: context.upload(&padded)?, drawn: Some(drawn), ..vacant })
    }

    pub(super) fn searching(kernel: Kernel) -> Kernel {
        kernel.with(shader!("layout/pivots/search"))
    }

    pub(super) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        (binder.bind("pivots", &self.nodes).bind("hops", &self.hops).bind("search", &self.search))
            .bind("marks", &self.marks)
            .bind("incoming", &self.incoming)
            .bind("found", &self.found)
            .param("pivot_count", self.count as u32)
            .param("octets", self.octets as u32)
    }

    /// The work that takes the search one hop further. If it `stops`, it ends its phase when it is over. Otherwise it
    /// keeps the layout from settling until then.
    pub(super) fn round(&self, context: &Context, rows: &SparseRows, stops: bool) -> Result<Recording> {
        let reach = Self::searching(kernel!("layout/pivots/reach", "layout/pivots/hops"));
        let mut work = Recording::from(for_each(context, reach, rows.row_count(), |binder| self.bind(binder))?);
        let spread = Self::searching(kernel!("layout/pivots/spread"));
        work.append(&Sweep::new(context, rows)?.record(spread, |binder| self.bind(binder))?);
        let advance = self.bind(context.dispatch(&Self::searching(kernel!("layout/pivots/advance")).writes_control()));
        work.push(advance.param("most_hops", most_hops(rows.row_count())).param("stops", stops).groups(1)?);
        Ok(work)
    }

    /// What [`record`](Self::record) needs.
    pub(super) fn reads(&self) -> [&Buffer<u32>; 2] {
        [&self.nodes, &self.search]
    }

    pub(super) fn record(&self, readback: &Readback) -> Result<PivotRecord> {
        Ok(PivotRecord { nodes: readback.get(&self.nodes)?, rounds: readback.get(&self.search)?[1] })
    }
}

/// Each hop takes a round. This many cross a mesh or a road network, and a long thin graph has pivots all along it.
fn most_hops(nodes: usize) -> u32 {
    (4 * nodes.isqrt()).clamp(256, u16::MAX.into()) as u32
}
