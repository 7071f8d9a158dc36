//! The scene that each command's flags stand for.

use std::path::PathBuf;

use super::commands::{Analyze, Generate, Mapping, OfSize, Summary};
use super::input::InputFlags;
use super::messages::Failure;
use super::outputs::{OutputFlags, Rows};
use crate::OptionValue;
use crate::catalog::{JobSpec, Meaning, Registry};
use crate::scene::{
    ArraySource, Content, Document, Family, GraphSource, Input, Job, Origin, Output, SummaryFormat, SummaryOptions,
};

/// A scene that only has the graph.
pub(super) fn of_input(input: &InputFlags, registry: &Registry) -> Result<Document, Failure> {
    Ok(Document { graphs: vec![("graph".into(), input.source()?)], ..Document::empty(registry) })
}

fn with_outputs(
    registry: &Registry,
    source: GraphSource,
    outputs: &OutputFlags,
    rows: Rows,
) -> Result<Document, Failure> {
    Ok(Document {
        graphs: vec![("graph".into(), source)],
        outputs: outputs.outputs(rows)?,
        ..Document::empty(registry)
    })
}

pub(super) fn layout(args: &Mapping, registry: &Registry, specs: Vec<JobSpec>) -> Result<Document, Failure> {
    with_layouts(args, with_outputs(registry, args.input.source()?, &args.outputs, Rows::Nodes)?, specs)
}

pub(super) fn with_layouts(args: &Mapping, mut scene: Document, specs: Vec<JobSpec>) -> Result<Document, Failure> {
    if scene.outputs.iter().any(|output| output.picture().is_some_and(|(_, picture)| picture.is_map())) {
        let is_default = |spec: &JobSpec| {
            spec.settings().next().is_none() && scene.registry.layout().is_some_and(|kind| kind.name == spec.kind.name)
        };
        return match args.positions.is_none() && specs.iter().all(is_default) {
            true => Ok(scene),
            false => {
                Err(Failure::Usage("no layout runs for a map, so leave out --positions and the model's flags".into()))
            }
        };
    }
    for mut job in specs.into_iter().map(|spec| Job::on_graph(0, spec)) {
        let start = if let Some(OptionValue::Choice(start)) = job.spec.get("start") { start } else { "Auto" };
        if args.positions.is_some() && !matches!(start, "Auto" | "Given") {
            return Err(Failure::Usage("--positions is the start, so leave out --start".into()));
        }
        if args.positions.is_some() || start == "Given" {
            scene.arrays.push(("start".into(), ArraySource::Positions { graph: 0, path: args.positions.clone() }));
            job.inputs.push(("start".into(), Input::Array(0)));
        }
        scene.jobs.push(job);
    }
    Ok(scene)
}

pub(super) fn analyze(args: &Analyze, registry: &Registry, specs: Vec<JobSpec>) -> Result<Document, Failure> {
    let mut columns = specs.iter().flat_map(|spec| &spec.kind.columns);
    let rows = match specs.iter().find(|spec| spec.kind.columns.is_empty()) {
        Some(spec) if specs.len() > 1 => {
            return Err(Failure::Usage(format!("{} gives a matrix, so run it on its own", spec.kind.label)));
        }
        Some(_) => Rows::Array(0),
        None if columns.all(|column| column.meaning == Meaning::EdgeValues) => Rows::Edges,
        None => Rows::Nodes,
    };
    let jobs = specs.into_iter().map(|spec| Job::on_graph(0, spec)).collect();
    Ok(Document { jobs, ..with_outputs(registry, args.input.source()?, &args.outputs, rows)? })
}

pub(super) fn summary(args: &Summary, registry: &Registry) -> Result<Document, Failure> {
    let mut scene = of_input(&args.input, registry)?;
    let stream =
        (args.output.is_empty() || args.json && !args.output.contains(&"-".into())).then(|| PathBuf::from("-"));
    for path in args.output.iter().cloned().chain(stream) {
        let format = (args.json && path.as_os_str() == "-").then_some(SummaryFormat::Json);
        let leaders = args.leaders.unwrap_or(SummaryOptions::default().leaders);
        let options = SummaryOptions { by: args.by.clone(), leaders, format };
        let output = Output { path, content: Content::Summary { graph: 0, options } };
        output.check_format().map_err(Failure::usage)?;
        scene.outputs.push(output);
    }
    let given = [("samples", args.samples.map(OptionValue::from)), ("seed", args.seed.map(OptionValue::from))];
    let settings: Vec<_> = given.into_iter().filter_map(|(name, value)| Some((name, value?))).collect();
    if !settings.is_empty() {
        scene.jobs.push(Job::on_graph(0, registry.job("summarize", settings).map_err(Failure::usage)?));
    }
    Ok(scene)
}

pub(super) fn generate(args: &Generate, registry: &Registry) -> Result<Document, Failure> {
    let seed = args.common().seed;
    let sized = |family, size: &OfSize| Origin::Sized { family, node_count: size.node_count, seed };
    let origin = match *args {
        Generate::Communities(ref size) => sized(Family::COMMUNITIES, size),
        Generate::Roads(ref size) => sized(Family::ROADS, size),
        Generate::Tree(ref size) => sized(Family::TREE, size),
        Generate::Knn(ref size) => sized(Family::KNN, size),
        Generate::Crumbs(ref size) => sized(Family::CRUMBS, size),
        Generate::Names(ref size) => sized(Family::NAMES, size),
        Generate::Rmat { scale, edge_factor, .. } => Origin::Rmat { scale, edge_factor, seed },
        Generate::Lattice { side, .. } => Origin::Lattice { side, seed },
    };
    with_outputs(
        registry,
        GraphSource { origin, filters: Vec::new(), measures: Vec::new() },
        &args.common().outputs,
        Rows::Edges,
    )
}
