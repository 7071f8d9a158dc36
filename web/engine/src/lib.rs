//! The web app's module: a headless Bevy app that runs a scene for each request of the page.
//!
//! `springfield_web.d.ts` describes what goes in and out, most of it as JSON.

#![cfg(target_arch = "wasm32")]

mod catalog;
mod events;
mod preview;
mod request;

use std::time::Duration;

use bevy_app::App;
use js_sys::{Function, Promise, Uint8Array};
use springfield::scene::Session;
use springfield::schedule::FrameBudget;
use springfield::{Error, SpringfieldPlugin};
use wasm_bindgen::prelude::*;
use wasm_bindgen_futures::JsFuture;

use events::{Reporter, parts_of};
use request::Request;

/// The page draws on the same GPU, between two batches.
const BATCH_TIME: Duration = Duration::from_millis(16);

#[wasm_bindgen]
pub struct Runner {
    session: Session,
}

#[wasm_bindgen]
impl Runner {
    #[wasm_bindgen(constructor)]
    pub fn new(on_preview: Function) -> Result<Self, JsValue> {
        let mut app = App::new();
        app.add_plugins((SpringfieldPlugin::default(), preview::plugin));
        app.insert_resource(FrameBudget::Time(BATCH_TIME)).insert_non_send(preview::Receiver(on_preview));
        Ok(Self { session: Session::new(app).map_err(thrown)? })
    }

    #[wasm_bindgen(js_name = setFiles)]
    pub fn set_files(&mut self, names: Vec<String>, contents: Vec<Uint8Array>) {
        self.session.set_files(names.into_iter().zip(contents.iter().map(Uint8Array::to_vec)));
    }

    /// The bytes of the request's output, or none if `cancelled` resolves first.
    pub async fn run(
        &mut self,
        request: String,
        on_event: Function,
        cancelled: Promise,
    ) -> Result<Option<Vec<u8>>, JsValue> {
        let request = Request::parse(&request).map_err(thrown)?;
        let (scene, mut reporter) = (request.scene().map_err(thrown)?, Reporter::new(on_event));
        let finished = async { Some(self.session.run(&scene, |event| reporter.report(event)).await) };
        let stopped = async { JsFuture::from(cancelled).await.ok().and(None) };
        let report = futures_lite::future::or(stopped, finished).await.transpose().map_err(thrown)?;
        Ok(report.and_then(|_| self.session.take_output(&request.output)))
    }
}

/// The layouts and the measures.
#[wasm_bindgen]
pub fn catalog() -> String {
    catalog::listed().to_string()
}

/// A panic ends the module, and this is the only way to learn why.
#[wasm_bindgen(js_name = reportPanics)]
pub fn report_panics(receiver: Function) {
    std::panic::set_hook(Box::new(move |panic| _ = receiver.call1(&JsValue::NULL, &panic.to_string().into())));
}

fn thrown(error: Error) -> JsValue {
    let needs_restart = matches!(error, Error::DeviceLost(_) | Error::UnsupportedDevice(_));
    serde_json::json!({ "parts": parts_of(&error.message()), "needsRestart": needs_restart }).to_string().into()
}
