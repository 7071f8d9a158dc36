//! The times of the engine's spans, most of which are on workers, and of the parts of a frame.

use std::collections::BTreeMap;
use std::fmt::Debug;
use std::time::{Duration, Instant};

use bevy::log::tracing_subscriber::layer::Context;
use bevy::log::tracing_subscriber::{Layer, Registry};
use parking_lot::Mutex;
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};

use crate::frames::quantile;

static TIMES: Mutex<BTreeMap<String, Vec<Duration>>> = Mutex::new(BTreeMap::new());
/// The batches with steps, for each kind of job.
static BATCHES: Mutex<BTreeMap<String, usize>> = Mutex::new(BTreeMap::new());

pub struct Timer;

/// The fields of a span, and those of its parents.
#[derive(Clone, Default)]
struct Fields {
    label: String,
    job: String,
    steps: u64,
}

impl Visit for Fields {
    fn record_str(&mut self, field: &Field, value: &str) {
        if field.name() == "job" {
            self.job = value.to_owned();
        }
    }

    fn record_u64(&mut self, field: &Field, value: u64) {
        if field.name() == "steps" {
            self.steps = value;
        }
    }

    fn record_debug(&mut self, _: &Field, _: &dyn Debug) {}
}

impl Layer<Registry> for Timer {
    fn on_new_span(&self, attributes: &Attributes, id: &Id, context: Context<Registry>) {
        let Some(span) = context.span(id) else { return };
        let inherited = span.parent().and_then(|parent| parent.extensions().get::<Fields>().cloned());
        let mut fields = inherited.unwrap_or_default();
        attributes.record(&mut fields);
        // Batches of all sizes go together, and so do all kernels.
        if span.name() == "encode" && fields.steps > 0 {
            *BATCHES.lock().entry(fields.job.clone()).or_default() += 1;
        } else if span.name() != "compile_kernel" && !attributes.is_empty() {
            fields.label += &format!(" {}", attributes.values());
        }
        span.extensions_mut().insert(fields);
    }

    fn on_enter(&self, id: &Id, context: Context<Registry>) {
        context.span(id).map(|span| span.extensions_mut().replace(Instant::now()));
    }

    fn on_exit(&self, id: &Id, context: Context<Registry>) {
        let Some(span) = context.span(id) else { return };
        let extensions = span.extensions();
        if let Some((Fields { label, .. }, entered)) = extensions.get().zip(extensions.get::<Instant>()) {
            note(format!("{}{label}", span.name()), entered.elapsed());
        }
    }
}

pub fn note(name: String, time: Duration) {
    TIMES.lock().entry(name).or_default().push(time);
}

/// How many batches with steps were encoded for jobs of this kind. A job has at most one in a frame.
pub fn batches_of(kind: &str) -> usize {
    BATCHES.lock().get(kind).copied().unwrap_or(0)
}

pub fn forget() {
    TIMES.lock().clear();
    BATCHES.lock().clear();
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
