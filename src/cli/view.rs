//! Opens the viewer on what its arguments ask for.

use std::path::PathBuf;
use std::sync::Arc;

use clap::parser::ValueSource;

use super::commands::Mapping;
use super::console::{self, Console};
use super::measure_flags::MeasureFlags;
use super::messages::{Failure, Spelling};
use super::scenes::{of_input, with_layouts};
use crate::Error;
use crate::catalog::{JobSpec, Registry};
use crate::scene::{Content, Document, Event, Output, Scene, check_saves};
use crate::viewer::{Terminal, Viewer};

pub(super) fn run(
    args: &Mapping,
    registry: &Registry,
    specs: Vec<JobSpec>,
    measures: MeasureFlags,
) -> Result<(), Failure> {
    let flags = measures.matches;
    let ((picture, saves), path) = (args.outputs.for_viewer()?, args.input.graph.clone());
    let is_scene = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"));
    // The groups of flags have ids too, which are their types' names.
    let is_given = |id: &clap::Id| {
        flags.value_source(id.as_str()) == Some(ValueSource::CommandLine)
            && id.as_str().starts_with(char::is_lowercase)
            && !["graph", "adapter", "output", "no_formula_guard"].contains(&id.as_str())
    };
    let scene = match is_scene {
        true if flags.ids().any(is_given) => {
            return Err(Failure::Usage("a scene takes no flag but -o; set the others in its file".into()));
        }
        true => Scene::load(&path, registry)?,
        false => {
            let shown = Output { path: PathBuf::new(), content: Content::Picture { graph: 0, layout: None, picture } };
            let document = Document { outputs: vec![shown], ..of_input(&args.input, registry)? };
            Scene { document: measures.apply(with_layouts(args, document, specs)?, &args.outputs.shown())? }
        }
    };
    check_saves(&Document { outputs: saves.clone(), ..scene.document.clone() })?;
    let terminal = Arc::new(StandardError(if is_scene { Spelling::Scene } else { Spelling::Flags }));
    Ok(Viewer { scene, path, is_scene, saves, terminal }.run()?)
}

struct StandardError(Spelling);

impl Terminal for StandardError {
    fn show(&self, event: Event) {
        Console::new(false, self.0).show(event);
    }

    fn say(&self, line: &str) {
        console::say(line);
    }

    fn explain(&self, error: &Error) -> String {
        console::with_advice(error, self.0)
    }
}
