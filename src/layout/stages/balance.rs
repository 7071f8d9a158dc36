//! Ahead of K4: holds the components in place. Each loses the share of the model's force that would move it as a whole,
//! and keeps the rest. An app's own force is added after that, so it can move them.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use bevy_ecs::prelude::*;

use super::components::ComponentBuffers;
use super::packing::Packing;
use super::stage::OwnForce;
use crate::Result;
use crate::gpu::{Entry, Kernel, Recording, kernel, shader};
use crate::layout::buffers::LayoutBuffers;
use crate::ops::for_each;
use crate::schedule::Step;

/// The terms that one thread adds. Runs are summed in rounds, which fixes the order of every sum.
const RUN: usize = 32;
const STAGE: &str = "balance";

#[derive(Component, Clone)]
pub(crate) struct Balance {
    /// It is empty for a graph that is known to be in one piece.
    hold: Recording,
    /// Before and after an app's force, to find the nodes that it acts on.
    watch: Option<[Recording; 2]>,
    pub has_own_force: Arc<AtomicBool>,
}

pub(crate) fn record_balance(mut jobs: Query<(&mut Balance, Has<Packing>, &LayoutBuffers, Has<OwnForce>, &mut Step)>) {
    for (mut balance, packs, buffers, is_marked, mut step) in &mut jobs {
        let is_force = |entry: &Entry| entry.is_foreign() && (is_marked || entry.dispatch.binds(&buffers.force));
        let first_own = |step: &Step| {
            let mut from_forces = step.entries().iter().enumerate().skip_while(|(_, entry)| entry.stage() != "K2");
            from_forces.find(|(_, entry)| is_force(entry)).map(|(index, _)| index)
        };
        let has_own_force = is_marked || first_own(&step).is_some();
        balance.has_own_force.store(has_own_force, Ordering::Relaxed);
        if has_own_force {
            keep_size(&mut step);
        }
        if balance.hold.is_empty() {
            continue;
        }
        let own = first_own(&step).map(|first| step.extract(first, Entry::is_foreign));
        step.append(&balance.hold);
        if let Some(own) = own {
            if packs && balance.watch.is_none() {
                // Without the memory for this, the force still acts.
                balance.watch = watch_force(buffers).ok();
            }
            let [before, after] = balance.watch.clone().unwrap_or_default();
            [before, own, after].iter().for_each(|work| step.append(work));
        }
    }
}

/// The size that a start solves for is that of the model's forces alone, so it would undo any others.
pub(crate) fn keep_size(step: &mut Step) {
    step.extract(0, |entry| entry.stage() == "resize");
}

impl Balance {
    pub(super) fn new(buffers: &LayoutBuffers, components: Option<&ComponentBuffers>) -> Result<Self> {
        let hold = components.map(|components| hold(buffers, components)).transpose()?.unwrap_or_default();
        Ok(Self { hold: hold.stage(STAGE), watch: None, has_own_force: Arc::default() })
    }
}

fn hold(buffers: &LayoutBuffers, components: &ComponentBuffers) -> Result<Recording> {
    let context = &buffers.context;
    let (sums, totals) =
        (context.zeroed::<[f32; 4]>(buffers.count / (RUN - 1))?, context.zeroed::<[f32; 4]>(components.capacity())?);
    let dispatch = |kernel: Kernel, count: usize, round: usize, first_term: usize, first_sum: usize| {
        let kernel = buffers.spatial(kernel.with(shader!("layout/stages/balance/terms"))).constant("RUN", RUN as u32);
        for_each(context, kernel, count, |binder| {
            (components.bind(buffers.bind(binder)).bind("sums", &sums).bind("totals", &totals))
                .param("nodes", buffers.count as u32)
                .param("round", round as u32)
                .param("first_term", first_term as u32)
                .param("first_sum", first_sum as u32)
        })
    };
    let (mut work, mut first_term, mut first_sum) = (Recording::default(), 0, 0);
    let runs_by_round = std::iter::successors(Some(buffers.count / RUN), |runs| Some(runs / RUN));
    for (round, runs) in runs_by_round.take_while(|&runs| runs > 0).enumerate() {
        work.push(dispatch(kernel!("layout/stages/balance/sum_runs"), runs, round, first_term, first_sum)?);
        (first_term, first_sum) = (first_sum, first_sum + runs);
    }
    work.push(dispatch(kernel!("layout/stages/balance/sum_components"), components.capacity(), 0, 0, 0)?);
    work.push(dispatch(kernel!("layout/stages/balance/subtract"), buffers.count, 0, 0, 0)?);
    Ok(work)
}

fn watch_force(buffers: &LayoutBuffers) -> Result<[Recording; 2]> {
    let kernel = buffers.spatial(kernel!("layout/stages/balance/watch_force", "layout/lib/ties", "lib/hash"));
    let hashes = buffers.context.zeroed::<u32>(buffers.count)?;
    let pass = |compares: bool| {
        for_each(&buffers.context, kernel.clone(), buffers.count, |binder| {
            buffers.bind(binder).bind("hashes", &hashes).param("compares", compares)
        })
    };
    Ok([pass(false)?, pass(true)?].map(|pass| Recording::from(pass).stage(STAGE)))
}
