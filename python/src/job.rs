//! Running a job by its name, and handing over what it gives.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::Arc;

use heck::ToSnakeCase;
use pyo3::prelude::*;
use rayon::prelude::*;
use springfield::OptionValue;
use springfield::catalog::{JobResult, JobSpec, Meaning, Registry, ResultColumn, Values};
use springfield::layout::Steering;
use springfield::neighbors::Neighbors;
use springfield::schedule::Stop;

use crate::arrays::Array;
use crate::columns::Column;
use crate::engine::{Engine, Residency};
use crate::errors::OrRaise;
use crate::graph::Graph;
use crate::numbers::Exported;
use crate::worker::{Noted, watched};

#[derive(FromPyObject)]
enum Keyword {
    Bool(bool),
    Integer(i128),
    Number(f64),
    Text(String),
    Nodes(Vec<String>),
}

fn option_value(keyword: Option<Keyword>) -> OptionValue {
    match keyword {
        None => OptionValue::None,
        Some(Keyword::Bool(is)) => OptionValue::Bool(is),
        Some(Keyword::Integer(value)) => OptionValue::Integer(value),
        Some(Keyword::Number(value)) => OptionValue::Number(value),
        Some(Keyword::Text(text)) => OptionValue::Text(text),
        Some(Keyword::Nodes(ids)) => OptionValue::NodeIds(ids),
    }
}

/// A kind of job with valid options.
#[pyclass(frozen, module = "springfield_graph._native")]
pub struct Job {
    name: String,
    spec: JobSpec,
}

#[pymethods]
impl Job {
    #[new]
    fn new(py: Python, name: String, options: Vec<(String, Option<Keyword>)>) -> PyResult<Self> {
        let (names, values): (Vec<_>, Vec<_>) = options.into_iter().unzip();
        let options = names.iter().map(String::as_str).zip(values.into_iter().map(option_value));
        Ok(Self { spec: Registry::default().job(&name, options).or_raise(py)?, name })
    }

    /// A pin without a position holds its node where that starts. The result has its columns, or else its array.
    fn run(
        &self,
        py: Python,
        engine: &Engine,
        graph: Option<(PyRef<Graph>, PyRef<Residency>)>,
        arrays: Vec<(String, PyRef<Array>)>,
        pins: Vec<(u32, Option<Vec<f32>>)>,
        by_columns: bool,
        report: Option<Bound<PyAny>>,
    ) -> PyResult<Noted<Outcome>> {
        let (name, spec, engine) = (self.name.clone(), self.spec.clone(), engine.0.clone());
        let graph = graph.map(|(graph, residency)| (graph.0.clone(), residency.0.clone()));
        let arrays: Vec<_> = arrays.into_iter().map(|(name, array)| (name, array.0.clone())).collect();
        watched(py, report.as_ref(), move |watch| {
            let kept = graph.as_ref().map(|(graph, places)| (graph, &**places));
            let (graph, arrays) = (kept.map(|it| it.0), arrays.iter().map(|(name, it)| (name.as_str(), it.clone())));
            let follow = |state: springfield::JobProgress| {
                watch.advance(&name, state.progress, state.share_done);
                if watch.is_stopped() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let result = engine.with(kept, watch, |engine| match steering(&pins) {
                Some(steering) => engine.run_spec_with(&spec, steering, graph, arrays, follow),
                None => engine.run_spec(&spec, graph, arrays, follow),
            })?;
            result.note().inspect(|note| watch.note(note));
            if result.stop == Some(Stop::IterationCap) {
                watch.note_cap(&name, result.iterations);
            }
            Ok(Outcome::of(result, by_columns))
        })
    }
}

fn steering(pins: &[(u32, Option<Vec<f32>>)]) -> Option<Steering> {
    let mut steering = Steering::default();
    for (node, position) in pins {
        if let Some(position) = position {
            steering.move_to(*node, position);
        }
        steering.pin(*node);
    }
    (!pins.is_empty()).then_some(steering)
}

#[derive(IntoPyObject)]
pub struct Outcome {
    stop: Option<String>,
    iterations: u32,
    remark: Option<String>,
    figures: BTreeMap<&'static str, f64>,
    columns: Vec<OutcomeColumn>,
    /// With its number of columns.
    array: Option<(Exported, usize)>,
    /// In JSON.
    summary: Option<String>,
    /// Their number for each row, their indices, their distances, and their graph.
    neighbors: Option<(usize, Exported, Exported, Option<Graph>)>,
}

#[derive(IntoPyObject)]
struct OutcomeColumn {
    name: String,
    meaning: &'static str,
    /// The values are the indices of nodes.
    holds_nodes: bool,
    /// -1 stands for no value.
    has_gaps: bool,
    values: Cells,
}

#[derive(IntoPyObject)]
enum Cells {
    Array(Exported),
    Column(Column),
}

impl Outcome {
    fn of(result: JobResult, by_columns: bool) -> Self {
        let mut outcome = Self {
            stop: result.stop.map(|stop| format!("{stop:?}").to_snake_case()),
            iterations: result.iterations,
            remark: result.remark(),
            figures: result.figures(),
            columns: Vec::new(),
            array: None,
            summary: result.summary().and_then(|summary| serde_json::to_string(summary).ok()),
            neighbors: None,
        };
        if let Some(Neighbors { count, indices, distances, graph, .. }) = result.neighbors().cloned() {
            drop(result);
            let (indices, distances) = (Arc::unwrap_or_clone(indices), Arc::unwrap_or_clone(distances));
            outcome.neighbors = Some((count, indices.into(), distances.into(), graph.map(Graph)));
        } else if by_columns {
            outcome.columns = result.columns().into_iter().filter_map(OutcomeColumn::of).collect();
        } else if let Some(array) = result.array() {
            let (doubles, columns) = (result.doubles().map(<[f64]>::to_vec), array.columns());
            // The array is then the only owner of its values.
            drop(result);
            outcome.array = Some((doubles.map_or_else(|| array.into_values().into(), Exported::from), columns));
        }
        outcome
    }
}

impl OutcomeColumn {
    /// Counts are signed, since unsigned ones wrap round in NumPy's arithmetic.
    fn of(ResultColumn { name, meaning, values, .. }: ResultColumn) -> Option<Self> {
        fn signed<T: Copy + Sync>(values: &[T], convert: impl Fn(T) -> i64 + Sync) -> Cells {
            let values = values.par_iter().with_min_len(1 << 16).map(|&value| convert(value));
            Cells::Array(values.collect::<Vec<_>>().into())
        }
        let holds_nodes = matches!(values, Values::Nodes(_));
        let has_gaps = holds_nodes || matches!(values, Values::OptionalU32(_));
        let values = match values {
            Values::Bool(flags) => Cells::Array(flags.into_iter().map(u8::from).collect()),
            Values::U32(counts) => signed(&counts, i64::from),
            Values::U64(counts) => signed(&counts, u64::cast_signed),
            Values::OptionalU32(cells) | Values::Nodes(cells) => signed(&cells, |cell| cell.map_or(-1, i64::from)),
            Values::F32(numbers) => Cells::Array(numbers.into()),
            Values::F64(numbers) => Cells::Array(numbers.into()),
            Values::Column(column) => Cells::Column(Column(column)),
            _ => return None,
        };
        let meaning = match meaning {
            Meaning::NodeGroups => "groups",
            Meaning::EdgeValues => "edges",
            _ => "values",
        };
        Some(Self { name, meaning, holds_nodes, has_gaps, values })
    }
}
