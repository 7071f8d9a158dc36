//! The scene that each command's flags stand for.

use super::Failure;
use super::commands::{Analyze, Generate, Generating, Mapping};
use super::outputs::{OutputFlags, Rows};
use crate::scene::{ArraySource, GraphSource, Input, Job, Origin, Registry, Run, Scene};

fn scene(registry: &Registry, source: GraphSource, outputs: &OutputFlags, rows: Rows) -> Result<Scene, Failure> {
    Ok(Scene { graphs: vec![("graph".into(), source)], outputs: outputs.outputs(rows)?, ..Scene::empty(registry) })
}

fn job(run: Run) -> Job {
    Job { name: run.kind.job_name(), graph: Some(0), run, inputs: Vec::new() }
}

impl Mapping {
    pub(super) fn scene(&self, registry: &Registry, runs: Vec<Run>) -> Result<Scene, Failure> {
        self.with_layouts(scene(registry, self.input.source(), &self.outputs, Rows::Nodes)?, runs)
    }

    pub(super) fn with_layouts(&self, mut scene: Scene, runs: Vec<Run>) -> Result<Scene, Failure> {
        for mut job in runs.into_iter().map(job) {
            let start = job.run.field("start");
            if self.positions.is_some() && start.is_some_and(|start| !matches!(start, "Auto" | "Given")) {
                return Err(Failure::Usage("--positions is the start, so leave out --start".into()));
            }
            if self.positions.is_some() || start == Some("Given") {
                scene.arrays.push(("start".into(), ArraySource::Positions { graph: 0, path: self.positions.clone() }));
                job.inputs.push(("start".into(), Input::Array(0)));
            }
            scene.jobs.push(job);
        }
        Ok(scene)
    }
}

impl Analyze {
    pub(super) fn scene(&self, registry: &Registry, runs: Vec<Run>) -> Result<Scene, Failure> {
        let rows = match runs.iter().find(|run| run.kind.columns.is_empty()) {
            Some(run) if runs.len() > 1 => {
                return Err(Failure::Usage(format!("{} gives a matrix, so run it on its own", run.kind.label)));
            }
            Some(_) => Rows::Array(0),
            None if runs.iter().all(|run| run.kind.is_about_edges()) => Rows::Edges,
            None => Rows::Nodes,
        };
        let jobs = runs.into_iter().map(job).collect();
        Ok(Scene { jobs, ..scene(registry, self.input.source(), &self.outputs, rows)? })
    }
}

impl Generate {
    pub(super) fn common(&self) -> &Generating {
        let (Self::Communities { common, .. } | Self::Rmat { common, .. } | Self::Lattice { common, .. }) = self;
        common
    }

    pub(super) fn scene(&self, registry: &Registry) -> Result<Scene, Failure> {
        let seed = self.common().seed;
        let origin = match *self {
            Self::Communities { node_count, .. } => Origin::Communities { node_count, seed },
            Self::Rmat { scale, edge_factor, .. } => Origin::Rmat { scale, edge_factor, seed },
            Self::Lattice { side, .. } => Origin::Lattice { side, seed },
        };
        scene(registry, GraphSource { origin, filters: Vec::new() }, &self.common().outputs, Rows::Edges)
    }
}
