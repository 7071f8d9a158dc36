//! What all parts of the viewer share.

use std::sync::Arc;
use std::time::Duration;

use bevy::ecs::query::QueryData;
use bevy::platform::time::Instant;
use bevy::prelude::*;

use crate::Error;
use crate::layout::Steering;
use crate::picture::Picture;
use crate::picture::style::labels::Names;
use crate::render::{Appearance, DrawResources, Highlight, Picked, ShownAs, Styling};
use crate::scene::Event;
use crate::schedule::{Paused, Status};

/// The parts of the viewer's `Update`, in their order.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum ViewerSet {
    Keys,
    Pointer,
    Camera,
    Files,
    /// Decides what the panels say.
    Write,
}

/// How the program that opens the viewer talks to its user outside the window.
pub(crate) trait Terminal: Send + Sync {
    fn show(&self, event: Event);
    fn say(&self, line: &str);
    /// An error's message, with any advice.
    fn explain(&self, error: &Error) -> String;
}

/// The layout on show.
#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Shown {
    pub entity: Entity,
    pub picture: &'static ShownAs,
    pub styling: &'static Styling,
    pub status: &'static Status,
    pub is_paused: Has<Paused>,
    pub highlight: Option<&'static Highlight>,
    pub picked: Option<&'static Picked>,
    pub appearance: &'static mut Appearance,
    pub steering: &'static mut Steering,
}

impl ShownReadOnlyItem<'_, '_> {
    pub(super) fn resources(&self) -> Option<&Arc<DrawResources>> {
        self.styling.resources.as_ref()
    }

    pub(super) fn names(&self) -> Option<Names<'_>> {
        names_in(self.resources()?, &self.picture.0).ok()
    }
}

pub(super) fn names_in<'a>(resources: &'a DrawResources, picture: &Picture) -> crate::Result<Names<'a>> {
    Names::of(picture, &resources.measured.0).or_else(|_| Names::of(&default(), &resources.measured.0))
}

/// Which panel has the keyboard.
#[derive(Resource, Default, PartialEq)]
pub(super) enum Mode {
    #[default]
    Closed,
    Help,
    Searching,
    Tuning,
}

/// The last thing that the viewer has to say.
#[derive(Resource)]
pub(super) struct Notice {
    text: String,
    until: Instant,
    terminal: Arc<dyn Terminal>,
}

impl Notice {
    pub(super) fn new(terminal: Arc<dyn Terminal>) -> Self {
        Self { text: String::new(), until: Instant::now(), terminal }
    }

    pub(super) fn current(&self) -> Option<&str> {
        (Instant::now() < self.until).then_some(&self.text)
    }

    pub(super) fn tell(&mut self, text: impl Into<String>) {
        self.text = text.into();
        self.until = Instant::now() + Duration::from_millis(3000 + 60 * self.text.len().min(200) as u64);
    }

    /// Also on the terminal, where it stays.
    pub(super) fn record(&mut self, text: String) {
        self.terminal.say(&text);
        self.tell(text);
    }

    pub(super) fn error(&mut self, error: &Error) {
        self.record(format!("error: {}", self.terminal.explain(error)));
    }
}
