//! Where a scene's graphs come from.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::catalog::{JobSpec, Registry};
use crate::graph::{Filter, Ids, Interner, generate};
use crate::io::{self, ReadOptions, Summary};
use crate::ron_text::{self, Call, Fault, Parsed, Record, changed_fields, index_of};
use crate::{Error, Graph, Result, WeightKind};

const KINDS: [&str; 11] =
    ["File", "Vectors", "Edges", "Communities", "Roads", "Tree", "Knn", "Crumbs", "Names", "Rmat", "Lattice"];

/// A scene's `graphs`, with their names.
pub(super) type Graphs = [(String, GraphSource)];

/// One entry of a scene's `graphs`.
#[derive(Clone)]
pub(crate) struct GraphSource {
    pub origin: Origin,
    pub filters: Vec<Filter>,
    /// The options of measures that the filters name.
    pub measures: Vec<JobSpec>,
}

#[derive(Clone)]
#[expect(clippy::large_enum_variant, reason = "a scene has few graphs")]
pub(crate) enum Origin {
    /// With `joined_by`, the file holds vectors, and that job makes their graph.
    File {
        path: PathBuf,
        options: ReadOptions,
        joined_by: Option<JobSpec>,
    },
    /// The scene's job of this index gives it. Such graphs come after those that the scene lists.
    Job(usize),
    Edges {
        edges: Vec<Edge>,
        nodes: Vec<Id>,
        directed: bool,
        weights_are: Option<WeightKind>,
    },
    Sized {
        family: Family,
        node_count: usize,
        seed: u64,
    },
    Rmat {
        scale: u32,
        edge_factor: u32,
        seed: u64,
    },
    Lattice {
        side: u32,
        seed: u64,
    },
    Memory(Graph),
}

/// A generator that takes a number of nodes and a seed.
#[derive(Clone, Copy)]
pub(crate) struct Family {
    name: &'static str,
    generate: fn(usize, u64) -> Result<Graph>,
}

impl Family {
    pub(crate) const COMMUNITIES: Self = Self { name: "Communities", generate: generate::communities };
    pub(crate) const ROADS: Self = Self { name: "Roads", generate: generate::roads };
    pub(crate) const TREE: Self = Self { name: "Tree", generate: generate::tree };
    pub(crate) const KNN: Self = Self { name: "Knn", generate: generate::knn };
    pub(crate) const CRUMBS: Self = Self { name: "Crumbs", generate: generate::crumbs };
    pub(crate) const NAMES: Self = Self { name: "Names", generate: generate::names };

    fn named(name: &str) -> Option<Self> {
        [Self::COMMUNITIES, Self::ROADS, Self::TREE, Self::KNN, Self::CRUMBS, Self::NAMES]
            .into_iter()
            .find(|family| family.name == name)
    }
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = "an id is text in double quotes, or a whole number")]
pub(crate) enum Id {
    Number(i64),
    Text(String),
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(untagged, expecting = r#"an edge is ("source", "target") or ("source", "target", weight)"#)]
pub(crate) enum Edge {
    Plain(Id, Id),
    Weighted(Id, Id, f64),
}

/// An input's path as seen from the working directory.
pub(super) fn beside(folder: &Path, path: PathBuf) -> PathBuf {
    if path == Path::new("-") { path } else { folder.join(path) }
}

/// The graph that a record's `graph` names. A scene with one graph may leave it out.
pub(super) fn graph_of<'a>(record: &mut Record<'a>, graphs: &Graphs) -> Parsed<'a, usize> {
    match (record.text("graph"), graphs.len()) {
        (Some(text), _) => index_of(text, "graph", graphs.iter().map(|(name, _)| name)),
        (None, 1) => Ok(0),
        (None, 0) => Err(Fault::new(record.name, "this needs a graph, and the scene has no `graphs`")),
        (None, _) => Err(Fault::new(record.name, "the scene has several graphs; say which with `graph: \"name\"`")),
    }
}

/// Adds the graph's name to `call`, unless it is the only one.
pub(super) fn with_graph(call: Call, graphs: &Graphs, graph: usize) -> Call {
    if graphs.len() > 1 { call.field("graph", &graphs[graph].0) } else { call }
}

impl Origin {
    pub(crate) const SEED: u64 = 1;
    pub(crate) const EDGE_FACTOR: u32 = 16;
}

impl GraphSource {
    pub(super) fn parse<'a>(text: &'a str, folder: &Path, registry: &Registry) -> Parsed<'a, Self> {
        let mut record = Record::parse(text)?;
        let filters: Vec<Filter> = record.optional("filters")?.unwrap_or_default();
        let measure = |text: &'a str| {
            let spec = registry.parse_job(text)?;
            let mut named = filters.iter().filter_map(|filter| registry.measure(filter.column()?));
            let is_named = named.any(|kind| kind.name == spec.kind.name);
            if is_named { Ok(spec) } else { Err(Fault::new(text, "no filter names this measure")) }
        };
        let measures = ron_text::items(record.text("measures").unwrap_or("[]"))?;
        let measures = measures.into_iter().map(measure).collect::<Parsed<_>>()?;
        let seed = |record: &mut Record<'a>| Ok(record.optional("seed")?.unwrap_or(Origin::SEED));
        let origin = match record.name {
            "File" | "Vectors" => {
                let joined_by = (record.name == "Vectors").then(|| joining_job(&mut record, registry)).transpose()?;
                let path = beside(folder, record.required("path")?);
                let mut options: ReadOptions = record.rest()?;
                options.nodes = options.nodes.map(|nodes| beside(folder, nodes));
                return Ok(Self { origin: Origin::File { path, options, joined_by }, filters, measures });
            }
            "Edges" => Origin::Edges {
                edges: (ron_text::items(record.required_text("edges")?)?.into_iter())
                    .map(|edge| ron_text::value(edge).map_err(|fault| Fault::new(edge, fault.reason)))
                    .collect::<Parsed<_>>()?,
                nodes: record.optional("nodes")?.unwrap_or_default(),
                directed: record.optional("directed")?.unwrap_or(true),
                weights_are: record.optional("weights_are")?,
            },
            "Rmat" => Origin::Rmat {
                scale: record.required("scale")?,
                edge_factor: record.optional("edge_factor")?.unwrap_or(Origin::EDGE_FACTOR),
                seed: seed(&mut record)?,
            },
            "Lattice" => Origin::Lattice { side: record.required("side")?, seed: seed(&mut record)? },
            name => Origin::Sized {
                family: Family::named(name).ok_or_else(|| Fault::unknown(name, "kind of graph", name, KINDS))?,
                node_count: record.required("node_count")?,
                seed: seed(&mut record)?,
            },
        };
        record.finish()?;
        Ok(Self { origin, filters, measures })
    }

    /// Its entry in a scene's text. A graph that a job gives has none, and neither has one in memory.
    pub(super) fn print(&self) -> Option<String> {
        let call = match &self.origin {
            Origin::File { path, options, joined_by } => match joined_by {
                Some(job) => Call::new("Vectors").field("path", path).raw("run", job),
                None => Call::new("File").field("path", path),
            }
            .fields(changed_fields(options)),
            Origin::Edges { edges, nodes, directed, weights_are } => {
                let call = Call::new("Edges").field("edges", edges).list("nodes", nodes);
                call.field("directed", directed).some("weights_are", weights_are)
            }
            Origin::Sized { family, node_count, seed } => {
                Call::new(family.name).field("node_count", node_count).field("seed", seed)
            }
            Origin::Rmat { scale, edge_factor, seed } => {
                Call::new("Rmat").field("scale", scale).field("edge_factor", edge_factor).field("seed", seed)
            }
            Origin::Lattice { side, seed } => Call::new("Lattice").field("side", side).field("seed", seed),
            Origin::Job(_) | Origin::Memory(_) => return None,
        };
        let measures: Vec<_> = self.measures.iter().map(JobSpec::to_string).collect();
        let call = call.list("filters", &self.filters);
        Some(
            if measures.is_empty() { call } else { call.raw("measures", format!("[{}]", measures.join(", "))) }
                .to_string(),
        )
    }

    /// Whether a job makes it.
    pub(super) fn is_computed(&self) -> bool {
        matches!(self.origin, Origin::Job(_) | Origin::File { joined_by: Some(_), .. })
    }

    /// The graph before its filters, and how its file was understood. It must not be [computed](Self::is_computed).
    pub(super) fn read(&self) -> Result<(Graph, Option<Summary>)> {
        let mut summary = None;
        let whole = match &self.origin {
            Origin::Job(_) => return Err(Error::NotLoaded("the job that gives this graph has not run".into())),
            Origin::File { path, options, .. } => {
                let projected = self.filters.iter().find_map(|filter| match filter {
                    Filter::Project { mode, .. } => Some(mode.clone()),
                    _ => None,
                });
                let loaded = io::read(path, &ReadOptions { projected, ..options.clone() })?;
                summary = Some(loaded.summary);
                loaded.graph
            }
            Origin::Edges { edges, nodes, directed, weights_are } => inline(edges, nodes, *directed, *weights_are)?,
            Origin::Sized { family, node_count, seed } => (family.generate)(*node_count, *seed)?,
            Origin::Rmat { scale, edge_factor, seed } => generate::rmat(*scale, *edge_factor, *seed)?,
            Origin::Lattice { side, seed } => generate::lattice(*side, *seed)?,
            Origin::Memory(graph) => graph.clone(),
        };
        Ok((whole, summary))
    }
}

/// The `run` of `Vectors`.
fn joining_job<'a>(record: &mut Record<'a>, registry: &Registry) -> Parsed<'a, JobSpec> {
    let text = record.text("run").unwrap_or("NearestNeighbors()");
    let job = registry.parse_job(text)?;
    let joins = (job.kind.gives_graph)(&["vectors"]) && job.kind.inputs.contains(&"vectors");
    if joins { Ok(job) } else { Err(Fault::new(text, "this makes no graph of vectors, as `NearestNeighbors()` does")) }
}

fn inline(edges: &[Edge], nodes: &[Id], directed: bool, kind: Option<WeightKind>) -> Result<Graph> {
    let mut ids = Interner::default();
    let mut index = |id: &Id| match id {
        Id::Number(number) => ids.intern(&number.to_string()),
        Id::Text(text) => ids.intern(text),
    };
    for node in nodes {
        index(node);
    }
    let (mut ends, mut weights) = (Vec::new(), Vec::new());
    for edge in edges {
        let (Edge::Plain(source, target) | Edge::Weighted(source, target, _)) = edge;
        ends.push([index(source), index(target)]);
        if let Edge::Weighted(.., weight) = edge {
            weights.push(*weight);
        }
    }
    let graph = Graph::new(ids.len(), ends, directed)?.with_id_store(Ids::Text(ids));
    match weights.len() {
        0 if kind.is_some() => Err(Error::invalid("weights_are", "the edges have no weights")),
        0 => Ok(graph),
        count if count == edges.len() => Ok(graph.with_exact_weights(weights)?.weights_are(kind.unwrap_or_default())),
        count => Err(Error::invalid("edges", format!("{count} of {} have a weight; give all or none", edges.len()))),
    }
}
