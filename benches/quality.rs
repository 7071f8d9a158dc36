//! The quality of layouts against the time from a resident graph to the finished positions.
//!
//!     cargo bench --bench quality                      # the generated workloads of docs/performance.md
//!     cargo bench --bench quality -- mesh.graph,seeds=8 mesh.graph,model=fruchterman-reingold,iterations=500
//!     cargo bench --bench quality -- graphs/,model=forceatlas2,model=spring-electrical
//!
//! A workload is a graph or a folder of graphs, and then options: `seeds`, any number of `model`s, and the options of
//! those models. The means over its graphs follow it, with each model's worst loss against the first.

mod workload;

use std::error::Error;
use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::time::Instant;

use springfield::OptionValue;
use springfield::catalog::{Category, JobSpec, Registry};
use springfield::layout::MeasureQuality;
use springfield::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const WORKLOADS: [&str; 6] = [
    "communities:1000000",
    "communities:1000000,model=forceatlas2,start=random,iterations=500",
    "roads:1000000",
    "tree:1000000",
    "knn:1000000",
    "lattice:1000",
];

/// The name of each figure, and its digits.
const FIGURES: [(&str, usize); 6] =
    [("neighborhood", 4), ("stress", 4), ("edge length", 5), ("seconds", 3), ("iterations", 0), ("judged in", 3)];
type Figures = [f64; FIGURES.len()];

struct Runs {
    model: String,
    /// One for each seed.
    jobs: Vec<JobSpec>,
}

fn main() -> Result<()> {
    let given: Vec<_> = std::env::args().skip(1).filter(|argument| !argument.starts_with("--")).collect();
    let mut engine = Engine::new();
    for workload in if given.is_empty() { WORKLOADS.map(String::from).to_vec() } else { given } {
        println!("{workload}");
        let (source, options) = workload.split_once(',').unwrap_or((&workload, ""));
        let models = models(options)?;
        let mut scores: Vec<(String, Vec<Figures>)> = Vec::new();
        for (name, graph) in graphs(source)? {
            println!("  {name}: {} nodes, {} edges", graph.node_count(), graph.edge_count());
            let mut means = Vec::new();
            for runs in &models {
                let figures = measure(&mut engine, &graph, runs)?;
                println!("    {:<22}{}", runs.model, ranges(&figures));
                means.push(mean(&figures));
            }
            scores.push((name, means));
        }
        if scores.len() > 1 {
            summarize(&models, &scores);
        }
    }
    Ok(())
}

fn models(options: &str) -> Result<Vec<Runs>> {
    let registry = Registry::default();
    let (mut names, mut seeds, mut settings) = (Vec::new(), 1u64, Vec::new());
    for option in options.split(',').filter(|option| !option.is_empty()) {
        match option.split_once('=').ok_or_else(|| format!("{option} is not NAME=VALUE"))? {
            ("model", name) => names.push(name),
            ("seeds", count) => seeds = count.parse::<u64>()?.max(1),
            (name, text) => settings.push((name, value(text))),
        }
    }
    if names.is_empty() {
        names.extend(registry.kinds().find(|kind| kind.category == Category::Layout).map(|kind| kind.label));
    }
    let job = |name, seed: u64| registry.job(name, [("seed", seed.into())].into_iter().chain(settings.clone()));
    let jobs = |name| (1..=seeds).map(|seed| job(name, seed)).collect::<springfield::Result<_>>();
    names.into_iter().map(|name| Ok(Runs { model: name.to_owned(), jobs: jobs(name)? })).collect()
}

fn value(text: &str) -> OptionValue {
    (text.parse::<u64>().map(OptionValue::from).ok())
        .or(text.parse().map(OptionValue::Number).ok())
        .or(text.parse().map(OptionValue::Bool).ok())
        .unwrap_or_else(|| text.into())
}

/// In a folder, a plain `.csv` is taken for a table about the graphs, and is passed over.
fn graphs(source: &str) -> Result<Vec<(String, Graph)>> {
    if !Path::new(source).is_dir() {
        return Ok(vec![(source.to_owned(), workload::graph(source)?)]);
    }
    let mut files = std::fs::read_dir(source)?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
    files.retain(|file| file.is_file() && file.extension().is_none_or(|extension| extension != "csv"));
    files.sort();
    let name = |file: &Path| file.file_name().unwrap_or_default().to_string_lossy().into_owned();
    files.iter().map(|file| Ok((name(file), workload::graph(&file.to_string_lossy())?))).collect()
}

fn measure(engine: &mut Engine, graph: &Graph, runs: &Runs) -> Result<Vec<Figures>> {
    let mut timed = Vec::new();
    // A run that is not counted comes first, to upload and to compile.
    for spec in runs.jobs.first().into_iter().chain(&runs.jobs) {
        let began = Instant::now();
        let layout = engine.run_spec(spec, Some(graph), [], |_| Continue(()))?;
        timed.push((began.elapsed().as_secs_f64(), layout));
    }
    // Judging comes last, since its work on the host lets the GPU lower its clocks.
    let mut figures = Vec::new();
    for (seconds, layout) in timed.into_iter().skip(1) {
        let (began, positions) = (Instant::now(), layout.array().ok_or("the model gives no positions")?);
        let found = engine.run_with(graph, MeasureQuality::default(), [("positions", positions)])?;
        let judged_in = began.elapsed().as_secs_f64();
        figures.push([
            found.neighborhood,
            found.stress,
            found.edge_length,
            seconds,
            layout.iterations.into(),
            judged_in,
        ]);
    }
    Ok(figures)
}

fn mean(rows: &[Figures]) -> Figures {
    std::array::from_fn(|figure| rows.iter().map(|row| row[figure]).sum::<f64>() / rows.len() as f64)
}

fn ranges(rows: &[Figures]) -> String {
    let describe = |(figure, (name, digits)): (usize, (&str, usize))| {
        let values = rows.iter().map(|row| row[figure]);
        match (values.clone().fold(f64::MAX, f64::min), values.fold(0.0, f64::max)) {
            (least, most) if least == most => format!("{name} {least:.digits$}"),
            (least, most) => format!("{name} {least:.digits$} to {most:.digits$}"),
        }
    };
    FIGURES.into_iter().enumerate().map(describe).collect::<Vec<_>>().join(", ")
}

/// `scores` has each graph's name and its figures under each model.
fn summarize(models: &[Runs], scores: &[(String, Vec<Figures>)]) {
    println!("  means of {} graphs", scores.len());
    for (model, runs) in models.iter().enumerate() {
        let rows: Vec<Figures> = scores.iter().map(|(_, figures)| figures[model]).collect();
        println!("    {:<22}{}", runs.model, ranges(&[mean(&rows)]));
        for (figure, worse) in [(0, -1.0), (1, 1.0)].into_iter().filter(|_| model > 0) {
            let changes = scores.iter().map(|(name, figures)| (figures[model][figure] - figures[0][figure], name));
            if let Some((change, name)) = changes.max_by(|a, b| (worse * a.0).total_cmp(&(worse * b.0))) {
                println!("      worst {} against {}: {change:+.4} on {name}", FIGURES[figure].0, models[0].model);
            }
        }
    }
}
