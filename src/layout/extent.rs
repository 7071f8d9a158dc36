//! A running layout's extent, which can be read without its positions.

use glam::Vec3;

use super::buffers::{LayoutBuffers, State};
use crate::Result;
use crate::gpu::{Buffer, Downloaded};

/// The small buffer with the bounding box. While a layout is starting, that is one iteration old, and a point before
/// the first.
pub(crate) struct ExtentBuffer(Buffer<State>);

impl ExtentBuffer {
    pub(crate) fn of(buffers: &LayoutBuffers) -> Self {
        Self(buffers.state.clone())
    }

    pub(crate) fn words(&self) -> Buffer<u32> {
        self.0.cast()
    }

    /// The low corner and the high one.
    pub(crate) fn corners(&self, downloaded: &Downloaded) -> Result<[Vec3; 2]> {
        let State { low, high, .. } = downloaded.get(&self.0)?[0];
        Ok([low, high])
    }
}
