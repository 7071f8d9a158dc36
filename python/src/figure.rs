//! Pictures and filters, which may both name measures.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use springfield::catalog::Meaning;
use springfield::picture::Picture;
use springfield::scene::{self, FigureInputs};
use springfield::{Error, Result};

use crate::arrays::Array;
use crate::columns::Column;
use crate::engine::{Engine, Residency};
use crate::errors::OrRaise;
use crate::graph::Graph;
use crate::options;
use crate::worker::{Noted, Watch, abandonable, watched};

/// Runs `work` on a worker, with the engine if there is one.
fn on_graph<T: Send + 'static>(
    (graph, residency): (PyRef<Graph>, PyRef<Residency>),
    engine: Option<&Engine>,
    report: Option<Bound<PyAny>>,
    work: impl FnOnce(&springfield::Graph, Option<&mut springfield::Engine>, &Watch) -> Result<T> + Send + 'static,
) -> PyResult<Noted<T>> {
    let (py, graph, places, engine) = (graph.py(), graph.0.clone(), residency.0.clone(), engine.map(|it| it.0.clone()));
    watched(py, report.as_ref(), move |watch| match engine {
        Some(engine) => engine.with(Some((&graph, &places)), watch, |engine| work(&graph, Some(engine), watch)),
        None => work(&graph, None, watch),
    })
}

/// Each filter is its keyword, with its JSON or its test.
#[pyfunction]
pub fn filter(
    py: Python,
    graph: (PyRef<Graph>, PyRef<Residency>),
    filters: Vec<(String, String)>,
    engine: Option<&Engine>,
    report: Option<Bound<PyAny>>,
) -> PyResult<Noted<Graph>> {
    let filters = filters.iter().map(|(keyword, text)| options::filter(keyword, text));
    let filters = filters.collect::<Result<Vec<_>>>().or_raise(py)?;
    on_graph(graph, engine, report, move |graph, engine, watch| {
        scene::filter(graph, &filters, engine, &|| watch.is_stopped(), &mut |event| watch.observe(event)).map(Graph)
    })
}

#[pyclass(frozen, module = "springfield_graph._native")]
pub struct Figure(Arc<scene::Figure>);

#[pymethods]
impl Figure {
    /// Each of `columns` has its name and its meaning.
    #[staticmethod]
    fn draw(
        py: Python,
        graph: (PyRef<Graph>, PyRef<Residency>),
        options: &str,
        positions: Option<&Array>,
        is_layout: bool,
        columns: Vec<(String, String, PyRef<Column>)>,
        engine: Option<&Engine>,
        report: Option<Bound<PyAny>>,
    ) -> PyResult<Noted<Self>> {
        let picture: Picture = options::parse(options).or_raise(py)?;
        let mut inputs = FigureInputs::default();
        (inputs.positions, inputs.is_layout) = (positions.map(|array| array.0.clone()), is_layout);
        for (name, meaning, column) in columns {
            let meaning = match meaning.as_str() {
                "groups" => Meaning::NodeGroups,
                "edges" => Meaning::EdgeValues,
                _ => Meaning::NodeValues,
            };
            inputs.columns.push((name, meaning, column.0.clone()));
        }
        on_graph(graph, engine, report, move |graph, engine, watch| {
            let (is_stopped, mut observe) = (|| watch.is_stopped(), |event: scene::Event| watch.observe(event));
            scene::Figure::new(graph, &picture, inputs, engine, &is_stopped, &mut observe).map(|it| Self(Arc::new(it)))
        })
    }

    /// The width and the height in pixels.
    fn size(&self) -> (u32, u32) {
        (self.0.drawing().width(), self.0.drawing().height())
    }

    /// The file with this extension.
    fn encode<'py>(&self, py: Python<'py>, format: String) -> PyResult<Bound<'py, PyBytes>> {
        let figure = self.0.clone();
        let (bytes, _) = abandonable(py, move |_| match (format.as_str(), figure.drawing()) {
            ("png", drawing) => drawing.png(),
            ("pdf", drawing) => drawing.pdf(),
            ("svg", drawing) => drawing.svg().map(String::into_bytes),
            ("html", drawing) => drawing.html().map(String::into_bytes),
            _ => Err(Error::invalid("format", "it must be png, svg, pdf or html")),
        })?;
        Ok(PyBytes::new(py, &bytes))
    }

    /// Returns the notes.
    fn save(&self, py: Python, path: PathBuf) -> PyResult<Vec<String>> {
        let figure = self.0.clone();
        Ok(watched(py, None, move |watch| figure.save(path).map(|note| note.iter().for_each(|it| watch.note(it))))?.1)
    }
}
