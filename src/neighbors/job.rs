//! The job: its options, the choice of a search, and its result.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::approximate::Approximate;
use super::found::Found;
use super::graph::{join, require_node_for_each};
use super::result::Neighbors;
use super::search::{Query, Then};
use super::selection::{Arithmetic, Members, pair_flops};
use super::space::{Metric, Space};
use crate::describe::{Describe, JobKind};
use crate::graph::Random;
use crate::options::{choices, options, require_within};
use crate::schedule::{Algorithm, Array, Input, Plan, Planner, Readback};
use crate::{Error, Graph, Result};

const MOST_NEIGHBORS: usize = 1024;
/// An exact search of up to this many submits takes about a second on a GPU, and ten on a software driver.
const MOST_EXACT_SUBMITS: u64 = 16;
/// Products repay their second pass only with more points and more dimensions than these.
const FEW_POINTS: usize = 1024;
const FEW_DIMENSIONS: usize = 8;

/// Which points each one is compared with.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "render", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum Search {
    /// Exact, unless that is slow on this device and the approximate search saves at least half of it.
    #[default]
    Auto,
    /// All.
    Exact,
    /// Those in the nearest of the cells that k-means finds, and in as many of them as the recall needs.
    Approximate,
}

choices!(Search: Auto, Exact, Approximate);

options! {
    /// The nearest neighbours of each row of the input `vectors`, and the graph that joins them.
    ///
    /// The job's entity gains that [`Graph`], so other jobs can be [`OnGraph`](crate::schedule::OnGraph) of it. If the
    /// job is itself on a graph with a node for each row, the new one has those nodes with their ids and columns.
    ///
    /// With the input `queries`, it finds the nearest `vectors` of each of those, exactly, and makes no graph.
    #[derive(bevy_ecs::component::Component)]
    pub struct NearestNeighbors {
        /// How many neighbours each vector gets, besides itself.
        neighbors: usize = 15,
        /// How far apart two vectors are. The cosine suits embeddings of text.
        metric: Metric = Metric::Euclidean,
        /// Whether each vector is compared with all others. By default it is, unless that is slow.
        search: Search = Search::Auto,
        /// The share of the true neighbours that an approximate search finds at least, as measured on a sample.
        recall: f32 = 0.95,
        /// Seeds the sample and the cells of an approximate search.
        seed: u64 = 1,
    }
}

impl Describe for NearestNeighbors {
    fn describe(kind: JobKind<Self>) -> JobKind<Self> {
        let remark = |found: &Neighbors| match found.recall {
            Some(recall) => format!("{} each, approximate, recall {recall:.3}", found.count),
            None => format!("{} each, exact", found.count),
        };
        let kind = kind.gives_graph_with(|inputs| !inputs.contains(&"queries"));
        kind.remark(remark).figure("recall", |found| found.recall).ignores_direction()
    }
}

impl Algorithm for NearestNeighbors {
    const NAME: &'static str = "nearest-neighbors";
    const INPUTS: &'static [&'static str] = &["vectors", "queries"];
    type State = Neighbors;
    type Output = Neighbors;

    fn validate(&self) -> Result<()> {
        if self.neighbors == 0 {
            return Err(Error::invalid("neighbors", "there must be at least one"));
        }
        require_within("recall", self.recall, 0.1..=1.0)
    }

    fn reads_columns(&self) -> bool {
        true
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Neighbors>> {
        let vectors = planner.input("vectors").ok_or_else(|| Error::invalid("vectors", "the job needs this input"))?;
        if let Some((found, array)) = self.still_found(planner).zip(vectors.host()) {
            let nodes = nodes_for(array.rows(), planner)?;
            return Ok(Plan::new(join(&nodes, found.clone(), self.metric.has_direction(array))?));
        }
        let shuffled = Random::new(self.seed).permutation(vectors.device().rows());
        let query = self.query(planner, vectors, &shuffled)?;
        let (points, is_among_itself) = (query.among.len(), Arc::ptr_eq(&query.queries, &query.among));
        let nodes = is_among_itself.then(|| nodes_for(points, planner)).transpose()?;
        let asked = query.clone();
        let then: Then<(Found, Option<f64>)> =
            Arc::new(move |(found, recall), _| Ok(Plan::new(neighbors(&asked, &found, recall, nodes.as_ref())?)));

        let flops = (points as u64).pow(2).saturating_mul(pair_flops(query.among.dimensions(), query.arithmetic));
        let is_slow = flops > MOST_EXACT_SUBMITS * planner.gpu().flops_per_submit();
        let may_be_exact = self.search == Search::Auto;
        if (self.search == Search::Approximate || may_be_exact && is_slow) && is_among_itself && points > 1 {
            let shuffled = Arc::new(shuffled);
            return Approximate { query, recall: self.recall.into(), may_be_exact, then }.plan(planner, shuffled);
        }
        let rows: Vec<_> = (0..query.queries.len() as u32).filter(|&row| query.queries.has_direction(row)).collect();
        query.search(planner, &rows, Arc::new(move |found, planner| then((found, None), planner)))
    }

    fn output(&self, found: &Neighbors, _: &Readback) -> Result<Neighbors> {
        Ok(found.clone())
    }

    fn host_array(found: &Neighbors) -> Option<Array> {
        Array::shared(found.distances.clone(), found.count).ok()
    }

    fn host_graph(found: &Neighbors) -> Option<Graph> {
        found.graph.clone()
    }
}

impl NearestNeighbors {
    /// The last result, if nothing but the job's graph has changed since. The new one then only needs its nodes.
    fn still_found<'p>(&self, planner: &'p Planner) -> Option<&'p Neighbors> {
        let (found, _) = planner.checkpoint::<Neighbors>()?;
        let is_same_search = planner.previous_options() == Some(self) && !planner.input("vectors")?.is_new();
        (is_same_search && found.graph.is_some() && planner.input("queries").is_none()).then_some(found)
    }

    fn query(&self, planner: &Planner, vectors: &Input, shuffled: &[u32]) -> Result<Query> {
        let others = planner.input("queries");
        if others.is_some() && self.search == Search::Approximate {
            return Err(Error::invalid("search", "that for `queries` is always exact"));
        }
        let (space, among, queries) = Space::new(planner, self.metric, vectors, others)?;
        let among = Arc::new(among);
        let queries = queries.map_or_else(|| among.clone(), Arc::new);
        // A vector finds itself too.
        let itself = usize::from(others.is_none());
        let wanted = self.neighbors.saturating_add(itself).min(among.len());
        if wanted > MOST_NEIGHBORS + itself {
            return Err(Error::invalid("neighbors", format!("the limit is {MOST_NEIGHBORS}, not {}", self.neighbors)));
        }
        let is_small = among.len() <= FEW_POINTS || among.dimensions() <= FEW_DIMENSIONS;
        Ok(Query {
            all: Arc::new(Members::new(planner, &among, shuffled, 1, |_| 0)?),
            arithmetic: if is_small { Arithmetic::Differences } else { Arithmetic::Products },
            space: Arc::new(space),
            queries,
            among,
            wanted,
            visits: None,
        })
    }
}

/// The job's own graph, or else numbered nodes.
fn nodes_for(rows: usize, planner: &Planner) -> Result<Graph> {
    let nodes = planner.graph().cloned().or_else(|_| Graph::undirected(rows, []))?;
    require_node_for_each(rows, &nodes).map(|()| nodes)
}

/// With `nodes`, the search was among the queries themselves.
fn neighbors(query: &Query, found: &Found, recall: Option<f64>, nodes: Option<&Graph>) -> Result<Neighbors> {
    let Query { queries, among, space, wanted, .. } = query;
    let count = wanted.saturating_sub(nodes.is_some().into());
    let rows_with = |direction| (0..among.len() as u32).filter(move |&row| among.has_direction(row) == direction);
    let of_zero = rows_with(false).map(|row| (row, 0.0)).chain(rows_with(true).map(|row| (row, 1.0)));
    let of_zero: Vec<_> = of_zero.take(*wanted).collect();

    let list_of = found.by_row(queries.len());
    let list = |row: usize| {
        let searched = list_of(row as u32).iter().map(|entry| (entry.row, space.distance(entry.score)));
        searched.chain(of_zero.iter().copied())
    };
    let found = Neighbors { recall, ..Neighbors::of_lists([queries.len(), count], nodes.is_some(), list) };
    let Some(nodes) = nodes else { return Ok(found) };
    join(nodes, found, |row| among.has_direction(row))
}
