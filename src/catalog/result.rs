//! A job's output, whatever its kind.

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use bevy_ecs::prelude::*;

use crate::analytics::{Distances, GraphSummary};
use crate::describe::{AnyOutput, ColumnInfo, JobType, Meaning, Values, downcast};
use crate::layout::Layout;
use crate::neighbors::Neighbors;
use crate::schedule::{Array, Checkpoint, Progress, Status, Stop};
use crate::{Graph, Message};

/// What a job that was made by name gives. It needs no engine, and is cheap to clone.
#[derive(Clone)]
pub struct JobResult {
    /// Why the job finished. A layout that was told to stop has no reason.
    pub stop: Option<Stop>,
    /// The iterations of its last phase.
    pub iterations: u32,
    kind: Arc<JobType>,
    graph: Option<Graph>,
    output: Arc<AnyOutput>,
}

/// One column of a [`JobResult`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ResultColumn {
    /// Its name in the command line's tables.
    pub name: String,
    /// What it has a value for.
    pub meaning: Meaning,
    /// The values.
    pub values: Values,
}

impl JobResult {
    /// The output or the last checkpoint of `job`, if it has one.
    pub(crate) fn read(kind: &Arc<JobType>, world: &World, job: Entity) -> Option<Self> {
        let job = world.get_entity(job).ok()?;
        Some(Self {
            stop: if let Status::Finished(stop) = *job.get()? { Some(stop) } else { None },
            iterations: job.get::<Progress>()?.iteration,
            kind: kind.clone(),
            graph: job.get::<Checkpoint>()?.graph.clone(),
            output: (kind.output)(job)?,
        })
    }

    /// A copy of each column. A layout has `x`, `y` and, in 3D, `z`. A job that gives a matrix has none.
    pub fn columns(&self) -> Vec<ResultColumn> {
        let column = |info: &ColumnInfo| {
            let values = self.values(info, self.graph.as_ref()?)?;
            Some(ResultColumn { name: self.kind.name_of(info), meaning: info.meaning, values })
        };
        self.kind.columns.iter().filter_map(column).collect()
    }

    /// The array that another job can take as an input: a layout's positions, a ranking's scores, a matrix.
    pub fn array(&self) -> Option<Array> {
        (self.kind.array)(&*self.output)
    }

    /// The values of the [`array`](Self::array), where the job has them with more digits.
    pub fn doubles(&self) -> Option<&[f64]> {
        downcast::<Distances>(&*self.output)?.doubles.as_deref()
    }

    /// A few words about the whole result, such as "12 communities, modularity 0.8100".
    pub fn remark(&self) -> Option<String> {
        self.kind.remark.as_ref()?(&*self.output)
    }

    /// Numbers about the whole result, such as `modularity`, by their names in reports.
    pub fn figures(&self) -> BTreeMap<&'static str, f64> {
        self.kind.figures.iter().filter_map(|(name, read)| Some((*name, read(&*self.output)?))).collect()
    }

    /// What a user must hear of it, such as that no route leads to the target.
    pub fn note(&self) -> Option<Message> {
        self.kind.note.as_ref()?(&*self.output)
    }

    /// The result of a `Summarize`.
    pub fn summary(&self) -> Option<&GraphSummary> {
        downcast(&*self.output)
    }

    /// The result of a `NearestNeighbors`.
    pub fn neighbors(&self) -> Option<&Neighbors> {
        downcast(&*self.output)
    }

    pub(crate) fn made_graph(&self) -> Option<Graph> {
        (self.kind.graph)(&*self.output)
    }

    /// The graph that it is of.
    #[cfg(feature = "render")]
    pub(crate) fn graph(&self) -> Option<&Graph> {
        self.graph.as_ref()
    }

    /// Those of a column of its kind. There are none for an axis that a layout lacks.
    pub(crate) fn values(&self, column: &ColumnInfo, graph: &Graph) -> Option<Values> {
        (column.read)(&*self.output, graph)
    }

    /// The number of the graph's components, if it is a layout that has counted them.
    pub(crate) fn component_count(&self) -> Option<usize> {
        downcast::<Layout>(&*self.output)?.components
    }

    /// Whether it is a layout that was asked to keep its nodes from overlapping.
    pub(crate) fn keeps_apart(&self) -> bool {
        downcast::<Layout>(&*self.output).is_some_and(|layout| layout.prevents_overlap)
    }
}

impl fmt::Debug for JobResult {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = formatter.debug_struct("JobResult");
        fields.field("kind", &self.kind).field("stop", &self.stop).field("iterations", &self.iterations).finish()
    }
}
