//! What one job allocates and binds with.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use bytemuck::Pod;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::binder::{Control, JobBuffers};
use super::cancel::CancelToken;
use super::pipeline::Pipeline;
use super::uniforms::Uniforms;
use super::{Binder, Buffer, BufferPool, Gpu, Kernel};
use crate::{Error, Result};

/// Allocates buffers and makes dispatches for one job. Its dispatches obey that job's control block.
#[derive(Clone, Debug)]
pub struct Context {
    job: JobBuffers,
    uncompiled: Arc<Mutex<Vec<Arc<Pipeline>>>>,
    cancel_token: CancelToken,
    expected_tally: Arc<AtomicU32>,
}

impl Context {
    pub(crate) fn new(pool: &BufferPool) -> Result<Self> {
        let (control, control_done, uniforms) = (pool.zeroed(1)?, pool.zeroed(1)?, Uniforms::default());
        Ok(Self {
            job: JobBuffers { pool: pool.clone(), control, control_done, uniforms },
            uncompiled: Arc::default(),
            cancel_token: CancelToken::default(),
            expected_tally: Arc::default(),
        })
    }

    /// Once `cancel_token` is cancelled, it allocates and compiles no more, which ends a plan that nobody waits for.
    pub(crate) fn until(self, cancel_token: CancelToken) -> Self {
        Self { cancel_token, ..self }
    }

    pub(crate) fn check_wanted(&self) -> Result<()> {
        match self.cancel_token.is_cancelled() {
            true => Err(Error::Disposed("the job was cancelled, or has started again".into())),
            false => Ok(()),
        }
    }

    /// The device.
    pub fn gpu(&self) -> &Gpu {
        self.job.pool.gpu()
    }

    /// A buffer of `len` zeroed elements.
    pub fn zeroed<T: Pod>(&self, len: usize) -> Result<Buffer<T>> {
        self.check_wanted()?;
        self.job.pool.zeroed(len)
    }

    /// A buffer that holds `data`, whose size must be a multiple of 4 bytes.
    pub fn upload<T: Pod>(&self, data: &[T]) -> Result<Buffer<T>> {
        self.check_wanted()?;
        self.job.pool.upload(data)
    }

    /// A buffer that holds what `convert` makes of each of the `items`.
    pub(crate) fn upload_mapped<S: Sync, T: Pod>(
        &self,
        items: &[S],
        convert: impl Fn(&S) -> T + Sync,
    ) -> Result<Buffer<T>> {
        self.check_wanted()?;
        self.job.pool.upload_in_pieces(items.len(), |range| items[range].iter().map(&convert).collect())
    }

    /// The one buffer that all jobs have for `purpose` and these `sources`. Each of them fills it, with the same values,
    /// since the first may be cancelled or paused before it has.
    pub(crate) fn shared<T: Pod>(
        &self,
        purpose: &'static str,
        sources: &[Buffer<u32>],
        len: usize,
    ) -> Result<Buffer<T>> {
        self.job.pool.shared.get_or_make(purpose, sources, || self.zeroed(len))
    }

    /// Starts a dispatch of `kernel`.
    pub fn dispatch<'a>(&'a self, kernel: &Kernel) -> Binder<'a> {
        Binder::new(&self.job, self.pipeline(kernel))
    }

    /// A binder without a kernel, whose parameters can only be [stored](Binder::store).
    pub(crate) fn parameters(&self) -> Binder<'_> {
        Binder::new(&self.job, Err(Error::NotLoaded("a dispatch needs a kernel".into())))
    }

    pub(crate) fn control(&self) -> &Buffer<Control> {
        &self.job.control
    }

    /// The copy of [`Control::done`] that `idle` reads. A dispatch cannot bind one buffer as both uniform and writable.
    pub(crate) fn control_done(&self) -> &Buffer<u32> {
        &self.job.control_done
    }

    /// What [`Control::tally`] will be once all that was encoded has run, of which the latest adds `count`.
    pub(crate) fn expect_tally(&self, count: u32) -> u32 {
        self.expected_tally.fetch_add(count, Ordering::Relaxed).wrapping_add(count)
    }

    /// Has `kernel` compiled with the plan, for dispatches that are made later, inside a frame.
    pub(crate) fn prepare(&self, kernel: &Kernel) -> Result<()> {
        self.pipeline(kernel).map(drop)
    }

    /// Compiles, in parallel, the kernels met since the last call.
    pub(crate) fn compile(&self) -> Result<()> {
        let pipelines = std::mem::take(&mut *self.uncompiled.lock());
        pipelines
            .par_iter()
            .try_for_each(|pipeline| self.check_wanted().and_then(|()| self.gpu().compile(pipeline).map(drop)))
    }

    fn pipeline(&self, kernel: &Kernel) -> Result<Arc<Pipeline>> {
        self.check_wanted()?;
        let pipeline = self.gpu().pipeline(kernel)?;
        let mut uncompiled = self.uncompiled.lock();
        if !uncompiled.iter().any(|other| Arc::ptr_eq(other, &pipeline)) {
            uncompiled.push(pipeline.clone());
        }
        Ok(pipeline)
    }
}
