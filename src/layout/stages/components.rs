//! A level's components on the device. A start knows them on the host. A layout that goes on from another finds them
//! on the device, so that planning it takes no pass over the edges.

use super::small_components::SmallComponents;
use crate::Result;
use crate::gpu::{Binder, Buffer, Context, Recording, kernel};
use crate::graph::{ComponentLabels, group_by_label};
use crate::ops::{RadixSort, SparseRows, connect_ties, copy, for_each, number_by_size};

/// `WATCHED` of `layout/lib/settle.wgsl`.
const WATCHED: usize = 1024;

/// They are numbered by falling size.
#[derive(Clone)]
pub(in crate::layout) struct ComponentBuffers {
    /// The component of each node.
    pub labels: Buffer<u32>,
    /// The nodes by component, and where each component starts among them and the last ends.
    pub members: Buffer<u32>,
    pub starts: Buffer<u32>,
    pub count: Buffer<u32>,
    /// The nodes whose drift tells whether the layout has settled. Lone nodes that are held in place would tell
    /// nothing, so they are all of the largest component.
    pub watched: Buffer<u32>,
    /// If the host knows of many.
    pub(super) small: Option<SmallComponents>,
}

impl ComponentBuffers {
    pub(crate) fn upload(context: &Context, components: &ComponentLabels) -> Result<Self> {
        let (labels, count) = (&components.labels, components.sizes.len());
        let (starts, members) = group_by_label(labels, count);
        let watched: Vec<_> = evenly(starts[1] as usize).iter().map(|&place| members[place as usize]).collect();
        Ok(Self {
            labels: context.upload(labels)?,
            members: context.upload(&members)?,
            starts: context.upload(&starts)?,
            count: context.upload(&[count as u32])?,
            watched: context.upload(&watched)?,
            small: SmallComponents::find(&starts),
        })
    }

    /// The buffers for `rows`, which are not empty, and the work that fills them.
    pub(crate) fn find(context: &Context, rows: &SparseRows) -> Result<(Self, Recording)> {
        let nodes = rows.row_count();
        let sort = RadixSort::new(context, nodes, nodes.ilog2() + 1)?;
        let found = Self {
            labels: context.zeroed(nodes)?,
            members: sort.sorted_values().clone(),
            starts: context.zeroed(nodes + 1)?,
            count: context.zeroed(1)?,
            watched: context.zeroed(WATCHED)?,
            small: None,
        };
        let (roots, mut work) = connect_ties(context, rows)?;
        work.append(&number_by_size(context, &roots, &found.labels)?);
        work.append(&copy(context, &found.labels, sort.keys())?);
        work.append(&sort.sort_indices(context)?);
        work.push(for_each(context, kernel!("layout/stages/components/find_starts"), nodes, |binder| {
            (binder.bind("sorted_labels", sort.sorted_keys()))
                .bind("starts", &found.starts)
                .bind("component_count", &found.count)
        })?);
        work.push(for_each(context, kernel!("layout/stages/components/watch"), WATCHED, |binder| {
            binder.bind("members", &found.members).bind("starts", &found.starts).bind("watched", &found.watched)
        })?);
        Ok((found, work))
    }

    pub(crate) fn bind<'a>(&self, binder: Binder<'a>) -> Binder<'a> {
        (binder.bind("labels", &self.labels).bind("members", &self.members))
            .bind("starts", &self.starts)
            .bind("component_count", &self.count)
    }

    /// The most components that there can be.
    pub(super) fn capacity(&self) -> usize {
        self.starts.len() - 1
    }
}

/// As many indices under `count` as are watched.
pub(super) fn evenly(count: usize) -> Vec<u32> {
    (0..WATCHED).map(|sample| (sample * count / WATCHED) as u32).collect()
}
