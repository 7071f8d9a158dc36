//! What a picture takes from the scales that it shares with others.

use std::collections::BTreeMap;

use super::color_memory::ColorMemory;
use crate::picture::Picture;
use crate::picture::scales::{ColorKey, EdgeKey, FrameKey, Merge, Scales, Shared, SizeKey};
use crate::{Error, Result};

pub(super) struct Sharing {
    parts: Vec<Shared>,
    scales: Scales,
    /// Whether it shares any, or is being measured for that.
    pub(super) is_panel: bool,
}

impl Sharing {
    pub(super) fn of(picture: &Picture) -> Result<Self> {
        let given = picture.context.scales.as_deref().cloned();
        let is_panel = given.is_some() || !picture.scales.is_empty() || picture.context.is_measured;
        let scales = (picture.scales.iter())
            .try_fold(given.unwrap_or_default(), |scales, path| scales.merged(&Scales::load(path)?))?;
        let sharing = Self { parts: picture.share.clone(), scales, is_panel };
        match sharing.frame().map(|frame| frame.globe.is_some()) {
            Some(is_map) if is_map != picture.is_map() => {
                Err(Error::invalid_option("scales", "a map and a layout cannot share a frame"))
            }
            _ => Ok(sharing),
        }
    }

    fn takes(&self, part: Shared) -> bool {
        self.parts.is_empty() || self.parts.contains(&part)
    }

    /// The key of the column `name`. A part that is asked for by name is shared among all columns.
    fn key<K: Merge>(&self, part: Shared, keys: &BTreeMap<String, K>, name: &Option<String>) -> Option<K> {
        match self.parts.is_empty() {
            true => keys.get(&key_name(name)).cloned(),
            false => keys.values().cloned().reduce(K::merged).filter(|_| self.takes(part)),
        }
    }

    pub(super) fn frame(&self) -> Option<&FrameKey> {
        self.scales.frame.as_ref().filter(|frame| self.takes(Shared::Frame) && !frame.outline.is_empty())
    }

    pub(super) fn node_colors(&self, name: &Option<String>) -> ColorMemory {
        self.memory(self.key(Shared::Color, &self.scales.colors, name))
    }

    pub(super) fn edge_colors(&self, name: &Option<String>) -> ColorMemory {
        self.memory(self.key(Shared::Color, &self.scales.edge_colors, name))
    }

    fn memory(&self, key: Option<ColorKey>) -> ColorMemory {
        let (ColorKey { span, groups }, mut memory) = (key.unwrap_or_default(), ColorMemory::default());
        memory.start_with(groups);
        (memory.span, memory.is_shared) = (span, self.is_panel);
        memory
    }

    pub(super) fn node_sizes(&self, name: &Option<String>) -> Option<SizeKey> {
        self.key(Shared::Size, &self.scales.sizes, name)
    }

    pub(super) fn edge_sizes(&self, name: &Option<String>) -> Option<SizeKey> {
        self.key(Shared::Size, &self.scales.edge_sizes, name)
    }

    pub(super) fn edges(&self) -> Option<EdgeKey> {
        self.scales.edges.filter(|_| self.takes(Shared::Size))
    }
}

/// A map of one key, if there is one, for the column that an option names.
pub(super) fn keyed<K>(name: &Option<String>, key: Option<K>) -> BTreeMap<String, K> {
    key.into_iter().map(|key| (key_name(name), key)).collect()
}

fn key_name(name: &Option<String>) -> String {
    name.clone().unwrap_or_else(|| "degree".to_owned())
}
