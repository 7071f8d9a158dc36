//! Tells the page what happens in a scene.

use std::time::Duration;

use bevy_platform::time::Instant;
use js_sys::Function;
use serde_json::{Value, json};
use springfield::scene::Event;
use springfield::{Column, Message};
use wasm_bindgen::JsValue;

use crate::catalog::to_json;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(80);

pub(crate) struct Reporter {
    receiver: Function,
    /// When the last event was sent, if that told of progress.
    last_progress: Option<Instant>,
}

impl Reporter {
    pub(crate) fn new(receiver: Function) -> Self {
        Self { receiver, last_progress: None }
    }

    pub(crate) fn report(&mut self, event: Event) {
        let is_progress = matches!(event, Event::Progress { .. });
        if is_progress && self.last_progress.is_some_and(|last| last.elapsed() < PROGRESS_INTERVAL) {
            return;
        }
        self.last_progress = is_progress.then(Instant::now);
        if let Some(event) = described(event) {
            self.receiver.call1(&JsValue::NULL, &event.to_string().into()).ok();
        }
    }
}

fn described(event: Event) -> Option<Value> {
    let column = |(name, column): (&str, &Column)| json!({ "name": name, "isNumeric": column.is_numeric() });
    Some(match event {
        Event::Loaded { graph, summary, .. } => json!({
            "type": "loaded",
            "nodes": graph.node_count(),
            "edges": graph.edge_count(),
            "isDirected": graph.is_directed(),
            "isWeighted": graph.weights().is_some(),
            "columns": graph.columns().map(column).collect::<Value>(),
            "edgeColumns": graph.edge_columns().map(column).collect::<Value>(),
            "summary": summary,
            "notes": summary.iter().flat_map(|summary| &summary.notes).map(parts_of).collect::<Value>(),
        }),
        Event::Progress { job, progress, share_done, .. } => json!({
            "type": "progress",
            "job": job,
            "phase": progress.phase,
            "iteration": progress.iteration,
            "share": share_done,
        }),
        Event::Finished(job) => json!({ "type": "finished", "report": job }),
        Event::Note(note) => json!({ "type": "note", "parts": parts_of(note) }),
        _ => return None,
    })
}

/// The page shows the options as buttons.
pub(crate) fn parts_of(message: &Message) -> Value {
    let part = |(text, next): (&str, Option<&springfield::Setting>)| match next {
        Some(next) => json!({ "text": text, "option": next.option, "value": next.value.as_ref().map(to_json) }),
        None => json!({ "text": text }),
    };
    message.parts().map(part).collect()
}
