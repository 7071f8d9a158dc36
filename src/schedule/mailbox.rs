//! Work that would stall a frame runs on workers or on the device, and replies through one channel.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread::JoinHandle;
use std::time::Duration;

use bevy_ecs::prelude::*;
use crossbeam_channel::{Receiver, Select, Sender, unbounded};

use crate::{Error, Result};

/// The heavy parts of a task use rayon, so these only need to keep a long task from holding up short ones.
const WORKERS: usize = 4;

type Reply = Box<dyn FnOnce(&mut World) + Send>;
type Task = Box<dyn FnOnce() + Send>;

#[derive(Resource)]
pub(super) struct Mailbox {
    replies: (Sender<Reply>, Receiver<Reply>),
    expected: AtomicUsize,
    tasks: (Sender<Task>, Receiver<Task>),
    workers: Vec<JoinHandle<()>>,
}

/// Exactly one reply. Dropping it sends an empty one, so nobody waits for ever.
pub(super) struct Promise(Option<Sender<Reply>>);

impl Promise {
    pub(super) fn keep(mut self, reply: impl FnOnce(&mut World) + Send + 'static) {
        self.send(Box::new(reply));
    }

    fn send(&mut self, reply: Reply) {
        if let Some(sender) = self.0.take() {
            // It fails only when the world is gone.
            sender.send(reply).ok();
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
        Self { replies: unbounded(), expected: AtomicUsize::new(0), tasks, workers }
    }
}

impl Mailbox {
    pub(super) fn promise(&self) -> Promise {
        self.expected.fetch_add(1, Ordering::Relaxed);
        Promise(Some(self.replies.0.clone()))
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

    pub(super) fn expects_replies(&self) -> bool {
        self.expected.load(Ordering::Relaxed) > 0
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
    let mailbox = world.resource::<Mailbox>();
    let replies: Vec<_> = mailbox.replies.1.try_iter().collect();
    mailbox.expected.fetch_sub(replies.len(), Ordering::Relaxed);
    replies.into_iter().for_each(|reply| reply(world));
}
