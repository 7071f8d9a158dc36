//! The times of the engine's spans, most of which are on workers, and of the parts of a frame.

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
        // Batches of all sizes go together, and so do all kernels.
        let fields = format!(" {}", attributes.values());
        let fields = match span.name() {
            "encode" if !fields.contains("steps: 0") => String::new(),
            name if name == "compile_kernel" || attributes.is_empty() => String::new(),
            _ => fields,
        };
        let parent = span.parent().and_then(|parent| Some(parent.extensions().get::<Label>()?.0.clone()));
        span.extensions_mut().insert(Label(parent.unwrap_or_default() + &fields));
    }

    fn on_enter(&self, id: &Id, context: Context<Registry>) {
        context.span(id).map(|span| span.extensions_mut().replace(Instant::now()));
    }

    fn on_exit(&self, id: &Id, context: Context<Registry>) {
        let Some(span) = context.span(id) else { return };
        let extensions = span.extensions();
        if let Some((Label(label), entered)) = extensions.get().zip(extensions.get::<Instant>()) {
            note(format!("{}{label}", span.name()), entered.elapsed());
        }
    }
}

pub fn note(name: String, time: Duration) {
    TIMES.lock().entry(name).or_default().push(time);
}

/// How many batches with steps were encoded for jobs of this kind. A job has at most one in a frame.
pub fn batches_of(kind: &str) -> usize {
    let is_wanted = |name: &str| name.starts_with(&format!("encode {{job: {kind:?}")) && !name.contains("steps");
    TIMES.lock().iter().filter(|(name, _)| is_wanted(name)).map(|(_, times)| times.len()).sum()
}

pub fn forget() {
    TIMES.lock().clear();
}

/// Prints those that took 20 ms in all.
pub fn print() {
    for (name, times) in TIMES.lock().iter_mut() {
        let [median, most, longest] = [0.5, 0.99, 1.0].map(|share| quantile(times, share));
        if times.iter().sum::<Duration>() >= Duration::from_millis(20) {
            println!(
                "  {:5} times: median {median:6.2}, 99% {most:6.2}, longest {longest:6.2} ms: {name}",
                times.len()
            );
        }
    }
}
