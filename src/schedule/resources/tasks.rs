//! The workers for all that would stall a frame, and the account of the replies that are still to come.

use std::collections::BTreeMap;
use std::future::poll_fn;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::task::Poll;
use std::time::Duration;

use atomic_waker::AtomicWaker;
use bevy_ecs::prelude::*;
use bevy_tasks::{TaskPool, TaskPoolBuilder};
use crossbeam_channel::{Receiver, Select, Sender, unbounded};
use parking_lot::Mutex;

use super::replies::{Done, Reply, ReplySender, Retry};
use crate::gpu::{BufferPool, CancelGuard, CancelToken, LateErrors};
use crate::schedule::components::task::Task;
use crate::{Error, Result};

/// The heavy parts of a task use rayon, so these only need to keep a long task from holding up short ones.
const WORKERS: usize = 4;

#[derive(Resource)]
pub(crate) struct Tasks {
    /// It is dropped first, so that the pool begins no more work.
    open: CancelGuard,
    /// Unlike Bevy's global pools, it waits for its threads in the end. One that is inside the driver when the process
    /// exits can crash it.
    pool: TaskPool,
    channel: (Sender<(u64, Option<Reply>)>, Receiver<(u64, Option<Reply>)>),
    /// Wakes a host that awaits a message.
    host: Arc<AtomicWaker>,
    expected: Mutex<Expected>,
    /// Work that nobody waits for yet has a token of this.
    early: CancelGuard,
    /// The replies that have left the channel, by their numbers.
    arrived: BTreeMap<u64, Reply>,
}

/// The messages that are still to come, numbered in the order that they were asked for.
#[derive(Default)]
struct Expected {
    /// Nobody waits for one whose token is cancelled.
    open: BTreeMap<u64, CancelToken>,
    next: u64,
}

impl Default for Tasks {
    fn default() -> Self {
        let pool = TaskPoolBuilder::new().num_threads(WORKERS).thread_name("springfield".into()).build();
        Self {
            open: CancelGuard::default(),
            pool,
            channel: unbounded(),
            host: Arc::default(),
            expected: Mutex::default(),
            early: CancelGuard::default(),
            arrived: BTreeMap::new(),
        }
    }
}

impl Tasks {
    /// Runs `work`, which takes device memory, and sends its result as a `reply`. Cancelled jobs and those that are
    /// about to fail hold their memory a little longer, so work that finds none has a second try once they are gone.
    pub(crate) fn spawn<T: 'static, Target: Send + Sync + 'static>(
        &self,
        target: Target,
        reply: fn(Done<T, Target>) -> Reply,
        work: impl Fn() -> Result<T> + Send + Sync + 'static,
    ) -> Task {
        let guard = CancelGuard::default();
        let cancel_token = guard.token();
        let handle = self.start(move || match catch_panic(&work) {
            Err(Error::OutOfMemory(_)) => Some(Reply::OutOfMemory(Retry {
                cancel_token: cancel_token.clone(),
                work: Box::new(move |pool: &BufferPool| {
                    reply(Done { target, result: catch_panic(|| pool.reclaim().and_then(|()| work())), cancel_token })
                }),
            })),
            result => Some(reply(Done { target, result, cancel_token })),
        });
        Task::new(handle, guard)
    }

    /// Runs `work` that could be left for later, unless other such work is under way: it must not take all the workers.
    pub(crate) fn start_early(&self, work: impl FnOnce() + Send + 'static) {
        if self.early.tokens() == 0 {
            let token = self.early.token();
            let counted = move || {
                let _counted = token;
                catch_unwind(AssertUnwindSafe(work)).ok().and(None)
            };
            self.start(counted).detach();
        }
    }

    /// Runs `work` unless the handle is dropped before it begins.
    pub(crate) fn start(&self, work: impl FnOnce() -> Option<Reply> + Send + 'static) -> bevy_tasks::Task<()> {
        self.start_async(async { work() })
    }

    pub(crate) fn start_async(
        &self,
        work: impl Future<Output = Option<Reply>> + Send + 'static,
    ) -> bevy_tasks::Task<()> {
        // A tuple is dropped in order, so the message of cancelled work comes after what it held is free.
        let (work_and_sender, open) = ((work, self.expect(CancelToken::default())), self.open.token());
        self.pool.spawn(async move {
            let whole = work_and_sender;
            if !open.is_cancelled() {
                let (work, sender) = whole;
                let mut reply = work.await;
                if let (Some(error), Some(reply)) = (LateErrors::take().first().await, &mut reply) {
                    reply.fail(error);
                }
                sender.send(reply);
            }
        })
    }

    /// The sender of a message that is waited for until `cancel_token` is cancelled.
    pub(crate) fn expect(&self, cancel_token: CancelToken) -> ReplySender {
        let Expected { open, next } = &mut *self.expected.lock();
        open.insert(*next, cancel_token);
        *next += 1;
        ReplySender { number: *next - 1, channel: self.channel.0.clone(), reply: None, host: self.host.clone() }
    }

    /// Has a waiting host run one more frame.
    pub(crate) fn request_frame(&self) {
        drop(self.expect(CancelToken::default()));
    }

    /// The replies that have arrived, in the order that they were asked for.
    pub(crate) fn take_replies(&mut self) -> impl Iterator<Item = Reply> + use<> {
        self.collect();
        std::mem::take(&mut self.arrived).into_values()
    }

    /// Takes the messages from the channel, and says whether that was all of them.
    pub(crate) fn collect(&mut self) -> bool {
        let open = &mut self.expected.get_mut().open;
        for (number, reply) in self.channel.1.try_iter() {
            open.remove(&number);
            self.arrived.extend(reply.map(|reply| (number, reply)));
        }
        open.retain(|_, cancel_token| !cancel_token.is_cancelled());
        open.is_empty()
    }

    /// The number that the next message will get.
    pub(crate) fn next_number(&self) -> u64 {
        self.expected.lock().next
    }

    /// The number of the oldest message that is still to come.
    pub(crate) fn oldest_expected(&self) -> Option<u64> {
        self.expected.lock().open.keys().next().copied()
    }

    pub(crate) fn expects(&self, number: u64) -> bool {
        self.expected.lock().open.contains_key(&number)
    }

    pub(crate) fn has_message(&self) -> bool {
        !self.channel.1.is_empty()
    }

    /// Ends once a message is there.
    pub(crate) async fn message(&self) {
        let check = |context: &mut std::task::Context| {
            self.host.register(context.waker());
            if self.has_message() { Poll::Ready(()) } else { Poll::Pending }
        };
        poll_fn(check).await;
    }

    /// Blocks until a message is there, and says whether that was within `timeout`.
    pub(crate) fn wait_for_message(&self, timeout: Duration) -> bool {
        let mut select = Select::new();
        select.recv(&self.channel.1);
        select.ready_timeout(timeout).is_ok()
    }
}

/// A panic in a driver or in an algorithm's code fails one job, and not the application.
pub(crate) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic)))
}
