//! Work as plain data, so that it can be listed, cut short and replayed.

use super::Dispatch;

/// Dispatches in order.
#[derive(Clone, Debug, Default)]
pub struct Recording {
    entries: Vec<Entry>,
}

#[derive(Clone, Debug)]
pub(crate) struct Entry {
    pub dispatch: Dispatch,
    stage: Option<&'static str>,
    when: Option<fn(u32) -> bool>,
}

impl Entry {
    pub(crate) fn stage(&self) -> &str {
        self.stage.unwrap_or_else(|| self.dispatch.name())
    }

    pub(crate) fn runs_in(&self, iteration: u32) -> bool {
        self.when.is_none_or(|when| when(iteration))
    }

    /// Whether it was added to a step as no stage of this crate's.
    pub(crate) fn is_foreign(&self) -> bool {
        self.stage.is_none() || !self.dispatch.is_built_in()
    }

    pub(crate) fn is_occasional(&self) -> bool {
        self.when.is_some()
    }
}

impl Recording {
    /// Adds a dispatch. One of no workgroups is left out.
    pub fn push(&mut self, dispatch: Dispatch) {
        if dispatch.groups() != Some(0) {
            self.entries.push(Entry { dispatch, stage: None, when: None });
        }
    }

    /// Adds the dispatches of `other`.
    pub fn append(&mut self, other: &Self) {
        self.entries.extend_from_slice(&other.entries);
    }

    /// Names the stage that these dispatches belong to, for [`Paused`](crate::schedule::Paused) and for
    /// profiles. Otherwise each is a stage under its kernel's name. A name that is already set stays.
    pub fn stage(mut self, name: &'static str) -> Self {
        self.name_stage(0, name);
        self
    }

    /// Within a step, runs these dispatches only in the iterations, counted from 0, that `when` accepts.
    pub(crate) fn only_when(mut self, when: fn(u32) -> bool) -> Self {
        self.entries.iter_mut().for_each(|entry| entry.when = Some(when));
        self
    }

    /// The number of dispatches.
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether there are no dispatches.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The names of the stages, in order.
    pub fn stages(&self) -> impl Iterator<Item = &str> {
        self.entries.chunk_by(|a, b| a.stage() == b.stage()).map(|entries| entries[0].stage())
    }

    pub(crate) fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// As [`stage`](Self::stage), for the dispatches from `first` on.
    pub(crate) fn name_stage(&mut self, first: usize, name: &'static str) {
        self.entries[first..].iter_mut().for_each(|entry| entry.stage = entry.stage.or(Some(name)));
    }

    /// Takes out those from `first` on that are `wanted`.
    pub(crate) fn extract(&mut self, first: usize, wanted: impl Fn(&Entry) -> bool) -> Self {
        Self { entries: self.entries.extract_if(first.., |entry| wanted(entry)).collect() }
    }

    pub(crate) fn clear(&mut self) {
        self.entries.clear();
    }
}

impl From<Dispatch> for Recording {
    fn from(dispatch: Dispatch) -> Self {
        Self::from_iter([dispatch])
    }
}

impl FromIterator<Dispatch> for Recording {
    fn from_iter<I: IntoIterator<Item = Dispatch>>(dispatches: I) -> Self {
        let mut recording = Self::default();
        dispatches.into_iter().for_each(|dispatch| recording.push(dispatch));
        recording
    }
}
