//! Work that would stall a frame runs on workers or on the device, and replies through one channel.

use std::collections::{BTreeMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::Duration;

use bevy_ecs::prelude::*;
use crossbeam_channel::{Receiver, Select, Sender, unbounded};
use parking_lot::Mutex;

use super::resources::Pool;
use crate::{Error, Result};

/// The heavy parts of a task use rayon, so these only need to keep a long task from holding up short ones.
const WORKERS: usize = 4;

type Reply = Box<dyn FnOnce(&mut World) + Send>;
type Task = Box<dyn FnOnce() + Send>;

#[derive(Resource)]
pub(super) struct Mailbox {
    replies: (Sender<(u64, Reply)>, Receiver<(u64, Reply)>),
    expected: Mutex<Expected>,
    /// Work that ran out of memory. The first in line starts once the promises before `retry_after` have been kept.
    retries: Mutex<VecDeque<Reply>>,
    retry_after: u64,
    tasks: (Sender<Task>, Receiver<Task>),
    workers: Vec<JoinHandle<()>>,
}

/// The promises that have yet to be delivered, numbered in the order that they were made.
#[derive(Default)]
struct Expected {
    /// Each with what it is void without, if anything.
    open: BTreeMap<u64, Option<Weak<()>>>,
    next: u64,
}

/// Exactly one reply. Dropping it sends an empty one, so nobody waits for ever.
pub(super) struct Promise(u64, Option<Sender<(u64, Reply)>>);

impl Promise {
    pub(super) fn keep(mut self, reply: impl FnOnce(&mut World) + Send + 'static) {
        self.send(Box::new(reply));
    }

    fn send(&mut self, reply: Reply) {
        if let Some(sender) = self.1.take() {
            // It fails only when the world is gone.
            sender.send((self.0, reply)).ok();
        }
    }
}

impl Drop for Promise {
    fn drop(&mut self) {
        self.send(Box::new(|_| {}));
    }
}

impl Default for Mailbox {
    fn default() -> Self {
        let tasks = unbounded::<Task>();
        let start = |_| {
            let queue = tasks.1.clone();
            std::thread::Builder::new().name("springfield".into()).spawn(move || queue.iter().for_each(|task| task()))
        };
        let workers = (0..WORKERS).flat_map(start).collect();
        Self {
            replies: unbounded(),
            expected: Mutex::default(),
            retries: Mutex::default(),
            retry_after: 0,
            tasks,
            workers,
        }
    }
}

impl Mailbox {
    pub(super) fn promise(&self) -> Promise {
        self.expect(None)
    }

    /// A promise that nobody waits for once `witness` is dropped. A lost device neither keeps nor drops its own.
    pub(super) fn promise_while(&self, witness: &Arc<()>) -> Promise {
        self.expect(Some(Arc::downgrade(witness)))
    }

    fn expect(&self, witness: Option<Weak<()>>) -> Promise {
        let Expected { open, next } = &mut *self.expected.lock();
        open.insert(*next, witness);
        *next += 1;
        Promise(*next - 1, Some(self.replies.0.clone()))
    }

    /// Runs `work` on a worker, and `then` on the world in a later frame.
    pub(super) fn spawn<T: Send + 'static>(
        &self,
        work: impl FnOnce() -> Result<T> + Send + 'static,
        then: impl FnOnce(&mut World, Result<T>) + Send + 'static,
    ) {
        let promise = self.promise();
        if self.workers.is_empty() {
            return promise.keep(|world| then(world, Err(Error::Compute("no worker thread could be started".into()))));
        }
        let task = move || {
            let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| Err(Error::from_panic(&*panic)));
            promise.keep(|world| then(world, outcome));
        };
        // It cannot fail, since `self` holds a receiver.
        self.tasks.0.send(Box::new(task)).ok();
    }

    /// As [`spawn`](Self::spawn), for work that takes device memory. Cancelled jobs and those that are about to fail
    /// hold theirs a little longer, so work that finds none has a second try once they are gone.
    pub(super) fn spawn_allocating<T: Send + 'static>(
        &self,
        work: impl Fn() -> Result<T> + Send + Sync + 'static,
        then: impl FnOnce(&mut World, Result<T>) + Send + 'static,
    ) {
        let work = Arc::new(work);
        let again = work.clone();
        self.spawn(
            move || work(),
            |world, outcome| {
                if !matches!(outcome, Err(Error::OutOfMemory(_))) {
                    return then(world, outcome);
                }
                let mut mailbox = world.resource_mut::<Self>();
                mailbox.retry_after = mailbox.expected.get_mut().next;
                mailbox.retries.get_mut().push_back(Box::new(|world| {
                    let pool = world.resource::<Pool>().0.clone();
                    world.resource::<Self>().spawn(move || pool.reclaim().and_then(|()| again()), then);
                }));
            },
        );
    }

    pub(super) fn expects_replies(&self) -> bool {
        !self.expected.lock().open.is_empty()
    }

    /// Whether a reply is there, or comes within `timeout`.
    pub(super) fn has_reply(&self, timeout: Duration) -> bool {
        let mut select = Select::new();
        select.recv(&self.replies.1);
        select.ready_timeout(timeout).is_ok()
    }
}

impl Drop for Mailbox {
    /// A thread that is inside the driver when the process exits can crash it.
    fn drop(&mut self) {
        self.tasks.1.try_iter().for_each(drop);
        self.tasks = unbounded();
        self.workers.drain(..).for_each(|worker| drop(worker.join()));
    }
}

pub(super) fn deliver_replies(world: &mut World) {
    let replies: Vec<_> = world.resource::<Mailbox>().replies.1.try_iter().collect();
    for (promise, reply) in replies {
        world.resource::<Mailbox>().expected.lock().open.remove(&promise);
        reply(world);
    }
    let mut mailbox = world.resource_mut::<Mailbox>();
    let open = &mut mailbox.expected.get_mut().open;
    open.retain(|_, witness| witness.as_ref().is_none_or(|witness| witness.strong_count() > 0));
    // Second tries go one at a time, so that they do not fail each other.
    let is_clear = open.keys().next().copied().is_none_or(|oldest| oldest >= mailbox.retry_after);
    if let Some(retry) = mailbox.retries.get_mut().pop_front_if(|_| is_clear) {
        retry(world);
        let mut mailbox = world.resource_mut::<Mailbox>();
        mailbox.retry_after = mailbox.expected.get_mut().next;
    }
}
