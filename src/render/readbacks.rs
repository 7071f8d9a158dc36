//! Kernels that look at a camera's picture once it is drawn, and their answers.

use std::sync::{Arc, OnceLock};

use bevy::prelude::*;
use bytemuck::Pod;

use super::draw::DrawPass;
use crate::Result;
use crate::gpu::{Buffer, Dispatch, Downloaded};
use crate::schedule::external::{ExternalWork, Pending};

/// Answers of items `T` that are on their way, oldest first, each with the question that it answers.
pub(super) struct Readbacks<T, Question> {
    in_flight: Vec<(Pending<Downloaded>, Buffer<T>, Question)>,
    /// It serves from one question to the next, while its length suits.
    answer: Option<Buffer<T>>,
}

impl<T, Question> Default for Readbacks<T, Question> {
    fn default() -> Self {
        Self { in_flight: Vec::new(), answer: None }
    }
}

impl<T: Pod + Send + Sync, Question> Readbacks<T, Question> {
    pub(super) fn in_flight(&self) -> usize {
        self.in_flight.len()
    }

    /// Runs the dispatches of `record`, which write `count` items into the buffer that it is given. It is called by
    /// the thread that encodes, so binding costs the main thread nothing.
    pub(super) fn ask(
        &mut self,
        external: &mut ExternalWork,
        pass: &Arc<DrawPass>,
        (question, count): (Question, usize),
        record: impl FnOnce(&DrawPass, &mut wgpu::CommandEncoder, &Buffer<T>) -> Result<Vec<Dispatch>>
        + Send
        + Sync
        + 'static,
    ) -> Result<()> {
        let len = count.max(1).next_multiple_of(64);
        let kept = self.answer.take().filter(|answer| answer.len() == len);
        let answer = self.answer.insert(kept.map_or_else(|| pass.resources.context.zeroed(len), Ok)?).clone();
        let keep = Arc::new((pass.clone(), answer.clone(), OnceLock::new()));
        let shared = keep.clone();
        let encode = move |encoder: &mut wgpu::CommandEncoder| {
            let (pass, answer, kept) = &*shared;
            let dispatches = record(pass, encoder, answer)?;
            let mut compute = encoder.begin_compute_pass(&default());
            kept.get_or_init(|| dispatches).iter().try_for_each(|dispatch| dispatch.encode(&mut compute))
        };
        self.in_flight.push((external.submit(encode, answer.cast(), keep), answer, question));
        Ok(())
    }

    /// The newest answer that has come, which outdates all before it. It may have more items than were asked for.
    pub(super) fn newest(&mut self) -> Result<Option<(Question, Vec<T>)>> {
        let mut newest_first = self.in_flight.iter_mut().enumerate().rev();
        let Some((at, downloaded)) = newest_first.find_map(|(at, (reply, ..))| Some((at, reply.take()?))) else {
            return Ok(None);
        };
        let arrived = self.in_flight.drain(..=at).next_back();
        let downloaded = downloaded?;
        // What cannot be read is on a lost device, which its jobs report.
        Ok(arrived.and_then(|(_, answer, question)| Some((question, downloaded.get(&answer).ok()?))))
    }
}
