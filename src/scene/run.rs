//! The phases of a run, each in a span of its name: read, device, compute and write.

use std::collections::BTreeSet;
use std::path::Path;

use bevy_platform::time::Instant;
use tracing::{Instrument, Span, info_span};

use super::check::{check_contents, check_paths};
use super::compute::{IsInterrupted, compute};
use super::device::{OpeningDevice, RunEngine};
use super::document::Document;
use super::load::Loaded;
use super::loader::Loader;
use super::needed::with_needed_columns;
use super::output::{Content, Output};
use super::report::{Observer, Report};
use super::results::Results;
use super::write::write_outputs;
use crate::gpu::block_on;
use crate::schedule::Array;
use crate::{Engine, Graph, Result};

/// How a run ended.
pub(crate) struct Outcome {
    pub report: Report,
    /// If it was interrupted, the name, the graph and the positions of each layout that had any.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub interrupted: Option<Vec<(String, Graph, Array)>>,
}

/// Opens a device while it reads, if it may need one. `report` is a further file that the caller will write.
pub(crate) fn run(
    scene: &Document,
    report: Option<&Path>,
    is_interrupted: IsInterrupted,
    observer: Observer,
) -> Result<Outcome> {
    check_paths(scene, report)?;
    let scene = &with_needed_columns(scene);
    let takes_jobs = |graph: usize| scene.graphs[graph].1.is_computed() || scene.measures_in_filters(graph).count() > 0;
    let adds_jobs = |output: &Output| output.picture().is_some() || matches!(output.content, Content::Summary { .. });
    let may_need_device =
        !scene.jobs.is_empty() || (0..scene.graphs.len()).any(takes_jobs) || scene.outputs.iter().any(adds_jobs);
    let device = OpeningDevice::new(if may_need_device { info_span!("device") } else { Span::none() });
    let mut loader = Loader::opening(&device);
    let start = Instant::now();
    let (loaded, loading) = std::thread::scope(|scope| {
        if may_need_device {
            // If there is no thread to be had, the first job opens it.
            _ = std::thread::Builder::new().spawn_scoped(scope, || device.open());
        }
        let loaded = block_on(Loaded::with(scene, &mut loader, observer).instrument(info_span!("read")));
        loaded.iter().for_each(count_degrees_early);
        (loaded, start.elapsed().as_secs_f64())
    });
    let Loader { own, mut report, .. } = loader;
    let loaded = loaded?;
    report.seconds.read = loading - device.waited() - report.seconds.upload - report.seconds.compute;
    let mut engine = match own.map(Ok).or_else(|| may_need_device.then(|| device.engine())) {
        Some(Err(error)) if !loaded.scene.jobs.is_empty() => return Err(error),
        engine => engine.and_then(Result::ok),
    };
    report.seconds.device = if engine.is_some() { device.open().1 } else { 0.0 };
    drop(device);
    // The drawing reads the edges where the jobs leave them.
    let is_drawn = |index: usize| scene.outputs.iter().filter_map(Output::picture).any(|(graph, _)| graph == index);
    for (_, graph) in loaded.graphs.iter().enumerate().filter(|&(index, _)| is_drawn(index)) {
        engine.iter_mut().for_each(|engine| _ = engine.keep(graph));
    }
    block_on(compute_and_write(&loaded, RunEngine::Own(engine.map(Box::new)), report, is_interrupted, observer))
}

/// Pictures size their nodes by degree, and the host has little to do until the jobs end.
fn count_degrees_early(Loaded { scene, graphs, .. }: &Loaded) {
    let pictures = scene.outputs.iter().filter_map(Output::picture).filter(|(_, picture)| picture.size.is_none());
    for graph in pictures.map(|(graph, _)| graph).collect::<BTreeSet<_>>() {
        let graph = graphs[graph].clone();
        rayon::spawn(move || _ = graph.kept_degrees());
    }
}

pub(super) fn run_on(scene: &Document, engine: &mut Engine, observer: Observer) -> Result<Report> {
    check_paths(scene, None)?;
    Ok(block_on(run_with(&with_needed_columns(scene), engine, &|| false, observer))?.report)
}

/// A whole run on an engine that is there already.
pub(super) async fn run_with(
    scene: &Document,
    engine: &mut Engine,
    is_interrupted: IsInterrupted<'_>,
    observer: Observer<'_>,
) -> Result<Outcome> {
    let (mut loader, start) = (Loader::on(engine), Instant::now());
    let loaded = Loaded::with(scene, &mut loader, observer).instrument(info_span!("read")).await?;
    let mut report = loader.report;
    report.seconds.read = start.elapsed().as_secs_f64() - report.seconds.upload - report.seconds.compute;
    compute_and_write(&loaded, RunEngine::Lent(engine), report, is_interrupted, observer).await
}

async fn compute_and_write(
    loaded: &Loaded,
    mut engine: RunEngine<'_>,
    mut report: Report,
    is_interrupted: IsInterrupted<'_>,
    observer: Observer<'_>,
) -> Result<Outcome> {
    check_contents(loaded)?;
    loaded.tell_assumptions(observer);
    let jobs = match engine.get().filter(|_| !loaded.scene.jobs.is_empty()) {
        Some(engine) => {
            let computing = compute(loaded.work(), engine, &mut report, is_interrupted, observer);
            computing.instrument(info_span!("compute")).await?
        }
        None => Vec::new(),
    };
    let (results, start) = (Results::new(loaded, jobs)?, Instant::now());
    let written = write_outputs(&results, &mut engine, is_interrupted, observer).instrument(info_span!("write")).await;
    report.seconds.write = start.elapsed().as_secs_f64();
    Ok(Outcome { report, interrupted: written?.is_break().then(|| results.layouts()) })
}
