//! A graph on the host: making one, reading its parts, and writing it.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use rayon::prelude::*;
use springfield::analytics::Groups;
use springfield::io::{self, Loaded, ReadOptions, WriteOptions};
use springfield::{Result, Table, WeightKind};

use crate::columns::{Column, Named, unwrapped, wrapped};
use crate::errors::OrRaise;
use crate::matrix::{self, Reading, Rows};
use crate::numbers::{Exported, Lent, Numbers};
use crate::options;
use crate::process::Call;
use crate::worker::{Noted, Watch, abandonable, briefly, watched};

#[pyclass(frozen, module = "springfield_graph._native")]
pub struct Graph(pub springfield::Graph);

#[derive(IntoPyObject)]
enum Ids {
    Integers(Exported),
    Text(Vec<String>),
}

/// With the JSON of how it was read.
fn summarized(Loaded { graph, summary, .. }: Loaded, watch: &Watch) -> (Graph, String) {
    summary.notes.iter().for_each(|note| watch.note(note));
    (Graph(graph), serde_json::to_string(&summary).unwrap_or_default())
}

impl Graph {
    fn changed(
        &self,
        py: Python,
        change: impl FnOnce(springfield::Graph) -> Result<springfield::Graph> + Send,
    ) -> PyResult<Self> {
        briefly(py, || change(self.0.clone()).map(Self))
    }

    /// The ids, if each is an integer that prints as it is written.
    fn integer_ids<T: std::str::FromStr>(&self) -> Option<Vec<T>> {
        let integer = |node: u32| {
            let id = self.0.id(node);
            let is_plain = id == "0" || id.strip_prefix('-').unwrap_or(&id).starts_with(|it| matches!(it, '1'..='9'));
            id.parse().ok().filter(|_| is_plain)
        };
        (0..self.0.node_count() as u32).map(integer).collect()
    }
}

#[pymethods]
impl Graph {
    /// `ends` has the indices of each edge's source and target.
    #[staticmethod]
    fn of_edges(py: Python, nodes: usize, ends: Lent, directed: bool) -> PyResult<Self> {
        let ends = ends.numbers();
        let end = |at: usize| u32::try_from(ends.index(at)).unwrap_or(u32::MAX);
        briefly(py, || {
            let edges = (0..ends.len() / 2).into_par_iter().map(|edge| (end(2 * edge), end(2 * edge + 1)));
            match (directed, edges.collect::<Vec<_>>()) {
                (true, edges) => springfield::Graph::directed(nodes, edges).map(Self),
                (false, edges) => springfield::Graph::undirected(nodes, edges).map(Self),
            }
        })
    }

    /// `form` is SciPy's `"csr"`, `"csc"` or `"coo"`. A matrix that is not symmetric is always directed.
    #[staticmethod]
    fn of_matrix(
        py: Python,
        form: &str,
        nodes: usize,
        arrays: (Lent, Lent, Lent),
        directed: Option<bool>,
        is_weighted: bool,
    ) -> PyResult<Self> {
        let [rows, columns, values] = [&arrays.0, &arrays.1, &arrays.2].map(Lent::numbers);
        let reading = Reading { directed, is_weighted, is_transposed: form == "csc" };
        briefly(py, || match form {
            "coo" => matrix::of_entries(nodes, rows, columns, values, reading).map(Self),
            _ => Rows { offsets: rows, columns, values }.to_graph(reading).map(Self),
        })
    }

    /// With its `content`, the path is only its name in messages.
    #[staticmethod]
    #[pyo3(signature = (path, options, content=None))]
    fn read(py: Python, path: PathBuf, options: &str, content: Option<Vec<u8>>) -> PyResult<Noted<(Self, String)>> {
        let options: ReadOptions = options::parse(options).or_raise(py)?;
        abandonable(py, move |watch| match content {
            Some(content) => Ok(summarized(io::read_from(content.as_slice(), path, &options)?, watch)),
            None => Ok(summarized(io::read(path, &options)?, watch)),
        })
    }

    #[staticmethod]
    fn of_tables(py: Python, edges: Named, nodes: Option<Named>, options: &str) -> PyResult<Noted<(Self, String)>> {
        let options: ReadOptions = options::parse(options).or_raise(py)?;
        let (edges, nodes) = (unwrapped(edges), nodes.map(unwrapped));
        abandonable(py, move |watch| {
            let (edges, nodes) = (Table::new(edges)?, nodes.map(Table::new).transpose()?);
            Ok(summarized(springfield::Graph::from_tables(&edges, nodes.as_ref(), &options)?, watch))
        })
    }

    fn join_nodes(&self, py: Python, nodes: Named) -> PyResult<Noted<Self>> {
        let (graph, nodes) = (self.0.clone(), unwrapped(nodes));
        abandonable(py, move |watch| {
            let mut notes = Vec::new();
            let graph = graph.join_nodes(&Table::new(nodes)?, &ReadOptions::default(), &mut notes)?;
            notes.iter().for_each(|note| watch.note(note));
            Ok(Self(graph))
        })
    }

    fn with_ids(&self, py: Python, ids: Vec<PyBackedStr>) -> PyResult<Self> {
        self.changed(py, |graph| graph.with_ids(&ids))
    }

    fn with_weights(&self, py: Python, weights: Lent) -> PyResult<Self> {
        let weights = weights.numbers();
        self.changed(py, |graph| match weights {
            Numbers::F32(weights) => graph.with_weights(weights.to_vec()),
            _ => graph.with_exact_weights((0..weights.len()).into_par_iter().map(|at| weights.float(at)).collect()),
        })
    }

    /// The weights are what a column of this name would hold. `"length"` and `"strength"` are such names.
    fn with_weights_of(&self, column: &str) -> Self {
        Self(self.0.clone().weights_are(WeightKind::of_column(column)))
    }

    fn without_weights(&self) -> Self {
        Self(self.0.without_weights())
    }

    fn with_column(&self, py: Python, name: &str, column: &Column) -> PyResult<Self> {
        self.changed(py, |graph| graph.with_column(name, column.0.clone()))
    }

    fn with_edge_column(&self, py: Python, name: &str, column: &Column) -> PyResult<Self> {
        self.changed(py, |graph| graph.with_edge_column(name, column.0.clone()))
    }

    fn to_undirected(&self, py: Python) -> PyResult<Self> {
        self.changed(py, |graph| graph.to_undirected())
    }

    fn merge_edges(&self, py: Python) -> PyResult<Self> {
        self.changed(py, |graph| graph.merge_edges())
    }

    fn node_count(&self) -> usize {
        self.0.node_count()
    }

    fn edge_count(&self) -> usize {
        self.0.edge_count()
    }

    fn is_directed(&self) -> bool {
        self.0.is_directed()
    }

    fn weights_are(&self) -> Option<String> {
        self.0.weight_kind().map(|kind| kind.to_string())
    }

    fn id(&self, node: u32) -> Option<String> {
        ((node as usize) < self.0.node_count()).then(|| self.0.id(node).into_owned())
    }

    fn index_of(&self, id: &str) -> Option<u32> {
        self.0.index_of(id)
    }

    /// An array if all are integers, unless they are wanted `as_text`. It starts no thread, so it works after a fork.
    fn ids(&self, py: Python, as_text: bool) -> PyResult<Ids> {
        let _call = Call::begin()?;
        let signed = || self.integer_ids::<i64>().map(Exported::from);
        let integers = || signed().or_else(|| self.integer_ids::<u64>().map(Exported::from));
        let text = || Ids::Text((0..self.0.node_count() as u32).map(|node| self.0.id(node).into_owned()).collect());
        Ok(py.detach(|| (!as_text).then(integers).flatten().map_or_else(text, Ids::Integers)))
    }

    fn has_text_ids(&self) -> bool {
        self.0.has_text_ids()
    }

    fn has_integer_ids(&self, py: Python) -> PyResult<bool> {
        briefly(py, || Ok(self.integer_ids::<i64>().is_some() || self.integer_ids::<u64>().is_some()))
    }

    /// The index in `other` of each node, or -1.
    fn indices_in(&self, py: Python, other: &Self) -> PyResult<Exported> {
        let index = |node: u32| other.0.index_of(&self.0.id(node)).map_or(-1, i64::from);
        briefly(py, || Ok((0..self.0.node_count() as u32).into_par_iter().map(index).collect::<Vec<_>>().into()))
    }

    /// The source and the target of each edge in turn.
    fn ends(&self) -> Exported {
        self.0.edges().as_flattened().to_vec().into()
    }

    /// In single precision if that loses nothing.
    fn weights(&self) -> Option<Exported> {
        let singles = self.0.weights()?;
        let exact = || (0..singles.len()).map(|edge| self.0.exact_weight(edge));
        let is_single = exact().zip(singles).all(|(exact, &single)| exact == f64::from(single));
        Some(if is_single { singles.to_vec().into() } else { exact().collect() })
    }

    fn columns(&self) -> Vec<(String, Column)> {
        wrapped(self.0.columns())
    }

    fn edge_columns(&self) -> Vec<(String, Column)> {
        wrapped(self.0.edge_columns())
    }

    /// A row of figures for each value of `column`, in JSON.
    fn groups(&self, py: Python, column: &Column, leaders: usize) -> PyResult<String> {
        let (graph, column) = (self.0.clone(), column.0.clone());
        let (groups, _) = abandonable(py, move |_| Groups::of(&graph, &column, leaders))?;
        Ok(serde_json::to_string(&groups).unwrap_or_default())
    }

    /// Writes the nodes with the columns that were `computed`, or without those the edges. Returns the notes.
    fn write(&self, py: Python, path: PathBuf, computed: Option<Named>, options: &str) -> PyResult<Vec<String>> {
        let (graph, options) = (self.0.clone(), options::parse::<WriteOptions>(options).or_raise(py)?);
        let computed = computed.map(unwrapped);
        let (_, notes) = watched(py, None, move |watch| {
            let written = match computed {
                Some(computed) => io::write_nodes(path, &graph, &computed, &options)?,
                None => io::write_graph(path, &graph, &options)?,
            };
            written.notes.iter().for_each(|note| watch.note(note));
            Ok(())
        })?;
        Ok(notes)
    }
}
