//! Finds what a job is planned on: its graph's views, its inputs, and what is left of its last run.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use bevy_ecs::query::QueryData;
use bevy_ecs::system::SystemParam;

use crate::gpu::Context;
use crate::ops::SparseRows;
use crate::schedule::components::array::Uploaded;
use crate::schedule::components::job::Job;
use crate::schedule::components::resident::ResidentViews;
use crate::schedule::planner::{Checkpoint, Sources};
use crate::schedule::{Array, DeviceArray, Input, OnGraph, Planned, Planner, Status};
use crate::{Error, Graph, Result};

#[derive(SystemParam)]
pub(crate) struct ResidentSources<'w, 's> {
    graphs: Query<'w, 's, &'static ResidentViews>,
    jobs: Query<'w, 's, (&'static Status, Has<Graph>)>,
    arrays: Query<'w, 's, InputEntity>,
}

#[derive(QueryData)]
struct InputEntity {
    device: Option<&'static DeviceArray>,
    host: Option<&'static Array>,
    uploaded: Option<&'static Uploaded>,
    status: Option<&'static Status>,
    checkpoint: Option<&'static Checkpoint>,
    graph: Option<&'static OnGraph>,
}

/// All that a job reads.
#[derive(Default)]
pub(super) struct Gathered {
    pub sources: Sources,
    /// Inputs whose jobs run again. Each has its last result, and the graph that this has a row for each node of.
    last_results: Vec<(String, Entity, Array, Option<Graph>)>,
    /// An input is not the newest.
    pub is_stale: bool,
    /// The jobs of its chain whose arrays are yet to be written.
    pub feeders: Vec<Entity>,
}

impl ResidentSources<'_, '_> {
    /// Everything that the job reads, once all of it is there. `chains` tells whether an input is a job that does.
    pub(super) fn gather(
        &self,
        job: &Job,
        checkpoint: Option<&Checkpoint>,
        running: Option<&Planned>,
        chains: impl Fn(Entity) -> bool,
    ) -> Result<Option<Gathered>> {
        let mut gathered = Gathered::default();
        for (name, &entity) in &job.inputs.0 {
            let is_link = job.algorithm.chains() && chains(entity);
            if !self.add_input(job, name, entity, is_link, &mut gathered)? {
                return Ok(None);
            }
        }
        let sources = &mut gathered.sources;
        sources.checkpoint = checkpoint.cloned();
        sources.predecessor = running.map(|planned| Arc::new(planned.clone()) as _);
        if let Some(entity) = job.graph {
            match self.jobs.get(entity) {
                Ok((Status::Failed(error), _)) => {
                    return Err(Error::NotLoaded(format!("its graph's job failed: {error}")));
                }
                Ok((Status::Finished(_), false)) => return Err(Error::invalid("graph", "that job gives none")),
                _ => {}
            }
            let Some(resident) = self.graphs.get(entity).ok().filter(|it| job.accepts(it.version)) else {
                return Ok(None);
            };
            for view in job.algorithm.views() {
                let Some(rows) = resident.get(view) else { return Ok(None) };
                sources.views.insert(view, rows.clone());
            }
            let graph = &resident.graph;
            sources.derived = resident.derived.clone();
            (sources.graph, sources.of) = (Some(graph.clone()), Some((graph.clone(), resident.version)));
            if job.algorithm.weights().is_some_and(|kind| graph.weight_kind() != Some(kind)) {
                sources.graph = Some(graph.without_weights());
                sources.views.values_mut().for_each(SparseRows::drop_weights);
            }
        }
        Ok(Some(gathered))
    }

    /// Returns whether the input is there.
    fn add_input(&self, job: &Job, name: &str, entity: Entity, is_link: bool, gathered: &mut Gathered) -> Result<bool> {
        let despawned = |_| Error::Disposed(format!("the input \"{name}\" was despawned"));
        let input = self.arrays.get(entity).map_err(despawned)?;
        let is_unfinished = input.status.is_some_and(Status::is_unfinished);
        match (input.device, input.host, input.status) {
            (.., Some(Status::Failed(error))) => Err(Error::NotLoaded(format!("the input \"{name}\" failed: {error}"))),
            (None, None, Some(Status::Finished(_))) => Err(Error::invalid(name, "that job gives no array")),
            // A job has its array before it has finished only if it chains.
            (Some(device), host, _) if job.algorithm.chains() || !is_unfinished => {
                let resident = input.uploaded.map(|Uploaded(array)| array).filter(|_| host.is_some()).or(host);
                let is_stale = resident.zip(host).is_some_and(|(resident, host)| !resident.is_same(host));
                let found = Input { entity, device: device.clone(), host: resident.cloned(), is_new: true };
                gathered.sources.inputs.insert(name.into(), found);
                gathered.feeders.extend(is_unfinished.then_some(entity));
                gathered.is_stale |= is_stale;
                Ok(!is_stale || job.changes.keep_coming)
            }
            _ => {
                // The links of a chain wait for each other's plans, and go together.
                let last = input.checkpoint.filter(|_| is_unfinished && job.changes.keep_coming && !is_link);
                let Some(Checkpoint { array: Some(array), graph, .. }) = last else { return Ok(false) };
                let is_on_same_graph = input.graph.map(|graph| graph.0) == job.graph;
                let of_nodes = graph.clone().filter(|graph| is_on_same_graph && graph.node_count() == array.rows());
                gathered.last_results.push((name.into(), entity, array.clone(), of_nodes));
                gathered.is_stale = true;
                Ok(true)
            }
        }
    }
}

impl Gathered {
    /// It may upload, so it belongs on a worker.
    pub(super) fn planner(&self, context: Context) -> Result<Planner> {
        let mut planner = Planner { context, sources: self.sources.clone() };
        for (name, entity, last, of_nodes) in &self.last_results {
            let host = match of_nodes.as_ref().zip(self.sources.graph.as_ref()) {
                Some((old, new)) => carry_rows(last, old, new)?,
                None => last.clone(),
            };
            let device = DeviceArray::new(planner.upload(host.values())?, host.columns())?;
            planner
                .sources
                .inputs
                .insert(name.clone(), Input { entity: *entity, device, host: Some(host), is_new: true });
        }
        let running = planner.predecessor().map(|planned| planned.planner().sources.input_arrays());
        let before = running.as_ref().or(self.sources.checkpoint.as_ref().map(|checkpoint| &checkpoint.inputs));
        for (name, input) in &mut planner.sources.inputs {
            input.is_new = !before.and_then(|before| before.get(name)).is_some_and(|(entity, host)| {
                *entity == input.entity
                    && host.as_ref().zip(input.host.as_ref()).is_none_or(|(old, new)| old.is_same(new))
            });
        }
        Ok(planner)
    }
}

/// Each node of `new` gets its row of `array`, and those that `old` lacks get the mean.
fn carry_rows(array: &Array, old: &Graph, new: &Graph) -> Result<Array> {
    let (map, columns) = (new.nodes_from(old), array.columns());
    let sum = |column| array.values().iter().skip(column).step_by(columns).map(|&value| f64::from(value)).sum::<f64>();
    let mean: Vec<_> = (0..columns).map(|column| (sum(column) / array.rows().max(1) as f64) as f32).collect();
    let row = |node| map.old(node).and_then(|row| array.row(row as usize)).unwrap_or(&mean);
    Array::matrix((0..new.node_count() as u32).flat_map(row).copied().collect(), columns)
}
