//! The time of the engine's spans, most of which are on workers.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use bevy::log::tracing_subscriber::layer::Context;
use bevy::log::tracing_subscriber::{Layer, Registry};
use parking_lot::Mutex;
use tracing::span::{Attributes, Id};

use crate::frames::quantile;

static TIMES: Mutex<BTreeMap<String, Vec<Duration>>> = Mutex::new(BTreeMap::new());

pub struct Timer;

/// A span's name and fields, after those of its parent.
struct Label(String);

impl Layer<Registry> for Timer {
    fn on_new_span(&self, attributes: &Attributes, id: &Id, context: Context<Registry>) {
        let Some(span) = context.span(id) else { return };
        let parent = span.parent().and_then(|parent| Some(parent.extensions().get::<Label>()?.0.clone()));
        span.extensions_mut().insert(Label(format!("{} {}", parent.unwrap_or_default(), attributes.values())));
    }

    fn on_enter(&self, id: &Id, context: Context<Registry>) {
        context.span(id).map(|span| span.extensions_mut().replace(Instant::now()));
    }

    fn on_exit(&self, id: &Id, context: Context<Registry>) {
        let Some(span) = context.span(id) else { return };
        let extensions = span.extensions();
        if let Some((Label(label), entered)) = extensions.get().zip(extensions.get::<Instant>()) {
            TIMES.lock().entry(format!("{}{label}", span.name())).or_default().push(entered.elapsed());
        }
    }
}

pub fn forget() {
    TIMES.lock().clear();
}

/// Prints those that ever took a millisecond.
pub fn print() {
    for (name, times) in TIMES.lock().iter_mut() {
        let [median, longest] = [0.5, 1.0].map(|share| quantile(times, share));
        if longest >= 1.0 {
            println!("  {:5} times, median {median:7.2} ms, longest {longest:7.2}: {name}", times.len());
        }
    }
}
