//! Everything that workers and the device send back, through one channel.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::sync::Arc;

use atomic_waker::AtomicWaker;
use bevy_ecs::prelude::*;
use crossbeam_channel::Sender;

use crate::gpu::{Buffer, BufferPool, CancelToken, Context, Downloaded, Gpu, Recording};
use crate::ops::SparseRows;
use crate::schedule::components::array::Uploaded;
use crate::schedule::components::batch_state::{Batch, BatchState};
use crate::schedule::components::resident::ViewState;
use crate::schedule::erased::ErasedOutput;
use crate::schedule::{DeviceArray, Planned};
use crate::{Error, Graph, Result, View};

pub(crate) enum Reply {
    Device(Result<Gpu>),
    View(Done<ViewState, (Entity, View)>),
    Edit(Done<Edited>),
    Array(Done<(DeviceArray, Uploaded)>),
    /// A job that only warms up has no plan to run.
    Plan(Done<Option<Box<BatchState>>>),
    Batch(Box<ReturnedBatch>),
    Output(Done<Decoded>),
    OutOfMemory(Retry),
}

impl Reply {
    /// Puts an error that the device has reported late in place of a task's result.
    pub(super) fn fail(&mut self, error: Error) {
        match self {
            Self::View(done) => done.result = Err(error),
            Self::Edit(done) => done.result = Err(error),
            Self::Array(done) => done.result = Err(error),
            Self::Plan(done) => done.result = Err(error),
            Self::Output(done) => done.result = Err(error),
            Self::Device(_) | Self::Batch(_) | Self::OutOfMemory(_) => {}
        }
    }
}

/// What a task has come to.
pub(crate) struct Done<T, Target = Entity> {
    pub target: Target,
    pub result: Result<T>,
    pub cancel_token: CancelToken,
}

/// The next version of a graph.
pub(crate) struct Edited {
    pub graph: Graph,
    pub refusals: Vec<Error>,
    pub views: Option<EditedViews>,
}

/// The views of an edited graph, whose arcs are there once `work` has run.
pub(crate) struct EditedViews {
    pub rows: HashMap<View, SparseRows>,
    pub work: Recording,
    pub context: Context,
}

/// Travels with a batch, and keeps what it uses from going back to the pool.
pub(crate) struct BatchInFlight {
    pub job: Entity,
    pub planned: Planned,
    pub batch: Batch,
    pub step: Recording,
    /// What each compute pass ran, where that is a step or a stage of a profiled job.
    pub laps: Vec<Option<(u32, Option<String>)>>,
    pub inspected: BTreeMap<String, Result<Buffer<u32>>>,
    /// What the control block has counted once all of it has run.
    pub tally: u32,
}

pub(crate) struct ReturnedBatch {
    pub sent: BatchInFlight,
    pub downloaded: Result<Downloaded>,
}

/// What a readback has been turned into.
pub(crate) enum Decoded {
    /// A job that keeps its result on the device has no output.
    Output {
        version: u64,
        output: Option<ErasedOutput>,
        planned: Planned,
    },
    /// The plan was replaced meanwhile.
    Unwanted,
    NextPhase(Box<BatchState>),
    Amendment {
        version: u64,
        work: Recording,
    },
}

/// The second try of a task that found no memory.
pub(crate) struct Retry {
    pub work: Box<dyn FnOnce(&BufferPool) -> Reply + Send + Sync>,
    pub cancel_token: CancelToken,
}

/// The replies that have arrived, by kind. Each kind has its system, which takes them in the same frame.
#[derive(Resource, Default)]
pub(crate) struct Inbox {
    pub device: Option<Result<Gpu>>,
    pub views: Vec<Done<ViewState, (Entity, View)>>,
    pub edits: Vec<Done<Edited>>,
    pub arrays: Vec<Done<(DeviceArray, Uploaded)>>,
    pub plans: Vec<Done<Option<Box<BatchState>>>>,
    pub batches: Vec<ReturnedBatch>,
    pub outputs: Vec<Done<Decoded>>,
    /// These stay until it is their turn, which comes once the replies numbered below `retry_after` are in.
    pub retries: VecDeque<Retry>,
    pub retry_after: u64,
}

/// Takes the replies whose tasks are still wanted. It looks at each only when it is its turn.
pub(crate) fn wanted<T, Target>(replies: &mut Vec<Done<T, Target>>) -> impl Iterator<Item = (Target, Result<T>)> {
    replies.drain(..).filter(|done| !done.cancel_token.is_cancelled()).map(|done| (done.target, done.result))
}

/// Sends exactly one message. Dropping it sends one without a reply, so nobody waits for ever.
pub(crate) struct ReplySender {
    pub number: u64,
    pub channel: Sender<(u64, Option<Reply>)>,
    pub reply: Option<Reply>,
    pub host: Arc<AtomicWaker>,
}

impl ReplySender {
    pub(crate) fn send(mut self, reply: Option<Reply>) {
        self.reply = reply;
    }
}

impl Drop for ReplySender {
    fn drop(&mut self) {
        // It fails only when the world is gone.
        self.channel.send((self.number, self.reply.take())).ok();
        self.host.wake();
    }
}
