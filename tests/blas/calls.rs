//! A job that runs any recording on plain buffers, and returns them.

use std::sync::Arc;

use bevy_ecs::prelude::*;
use springfield::gpu::{Buffer, Recording};
use springfield::schedule::{Algorithm, Plan, Planner, Readback};
use springfield::{Result, View};

type Record = dyn Fn(&Planner, &[Buffer<f32>]) -> Result<Recording> + Send + Sync;

#[derive(Component, Clone)]
pub struct Calls {
    pub contents: Vec<Vec<f32>>,
    pub view: Option<View>,
    pub record: Arc<Record>,
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub contents: Vec<Vec<f32>>,
    pub stages: Vec<String>,
}

impl Calls {
    pub fn new(
        contents: Vec<Vec<f32>>,
        record: impl Fn(&Planner, &[Buffer<f32>]) -> Result<Recording> + Send + Sync + 'static,
    ) -> Self {
        Self { contents, view: None, record: Arc::new(record) }
    }
}

impl Algorithm for Calls {
    const NAME: &'static str = "calls";
    type State = (Vec<Buffer<f32>>, Vec<String>);
    type Output = Outcome;

    fn views(&self) -> Vec<View> {
        self.view.into_iter().collect()
    }

    fn plan(&self, planner: &Planner) -> Result<Plan<Self::State>> {
        let buffers = self.contents.iter().map(|values| planner.upload(values)).collect::<Result<Vec<_>>>()?;
        let work = (self.record)(planner, &buffers)?;
        let plan = Plan::new((buffers.clone(), work.stages().map(String::from).collect())).step(work);
        Ok(buffers.iter().fold(plan, Plan::read))
    }

    fn output(&self, (buffers, stages): &Self::State, readback: &Readback) -> Result<Outcome> {
        let contents = buffers.iter().map(|buffer| readback.get(buffer)).collect::<Result<_>>()?;
        Ok(Outcome { contents, stages: stages.clone() })
    }
}
