//! The command line. Flags build a [`Scene`], which is then run like any other. Only this module prints.

mod commands;
mod condition;
mod console;
mod info;
mod input;
mod interrupt;
mod job_flags;
mod measure_flags;
mod messages;
mod neighbor_flags;
mod outputs;
mod scenes;
#[cfg(unix)]
mod signals;
#[cfg(feature = "render")]
mod view;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches};

use crate::catalog::{Category, Registry};
use crate::gpu::{AdapterChoice, Gpu};
use crate::io::Files;
use crate::scene::{self, Document, Outcome, Scene};
use crate::{Engine, Error, Result};
use commands::{Cli, Command, Running};
pub use condition::condition;
use console::Console;
use job_flags::JobFlags;
use measure_flags::MeasureFlags;
use messages::{Failure, Spelling};

#[cfg(not(feature = "render"))]
const NO_VIEWER: &str = "this build has no viewer. To get it, install springfield again with `--features render`, as \
    in `cargo install --locked --path . --features render`. For a picture, run `springfield layout GRAPH -o map.png`";

/// Runs the program on its arguments. The exit code is 0 for success, 1 for a failure, 2 for wrong usage and 130
/// after Ctrl-C.
pub fn main() -> ExitCode {
    run_on_arguments(std::env::args_os().collect()).into()
}

/// As [`main`], for a process that has other arguments of its own. The first is the program's name.
pub fn run_on_arguments(arguments: Vec<OsString>) -> u8 {
    console::hide_handled_panics();
    let mut spelling = Spelling::Flags;
    let (code, message) = match execute(arguments, &mut spelling) {
        Ok(()) => return 0,
        Err(Failure::Run(error)) => (1, format!("error: {}", console::with_advice(&error, spelling))),
        Err(Failure::Usage(message)) => (2, format!("error: {message}")),
        Err(Failure::Interrupted(message)) => (interrupt::EXIT_CODE, message),
    };
    console::say(message);
    code
}

fn execute(arguments: Vec<OsString>, spelling: &mut Spelling) -> Result<(), Failure> {
    let registry = Registry::default();
    let [models, measures] = [Category::Layout, Category::Measure].map(|category| JobFlags::new(&registry, category));
    let mut grammar = (Cli::command().mut_subcommand("layout", |layout| models.add_to(models.add_kinds_to(layout))))
        .mut_subcommand("view", |view| models.add_to(models.add_kinds_to(view)))
        .mut_subcommand("analyze", |analyze| measures.add_kinds_to(analyze))
        .mut_subcommand("generate", |generate| generate.mut_subcommands(|kind| measures.add_to(kind)));
    for name in ["layout", "view", "analyze", "summary", "convert", "info", "quality"] {
        grammar = grammar.mut_subcommand(name, |command| measures.add_to(command));
    }
    let matches = grammar.try_get_matches_from_mut(arguments).unwrap_or_else(|error| error.exit());
    let Cli { command, adapter } = Cli::from_arg_matches(&matches).unwrap_or_else(|error| error.exit());
    if let Some(adapter) = adapter {
        AdapterChoice::parse(&adapter).prefer();
    }
    let mut named = MeasureFlags { measures: &measures, command: &grammar, matches: &matches };
    while let Some((name, matches)) = named.matches.subcommand() {
        named =
            MeasureFlags { command: named.command.find_subcommand(name).unwrap_or(named.command), matches, ..named };
    }
    let flags = named.matches;
    if matches!(command, Command::Run { .. } | Command::Explain { .. }) {
        *spelling = Spelling::Scene;
    }
    #[cfg(unix)]
    signals::clean_up_on_termination(matches!(command, Command::View(_)));
    match command {
        Command::Layout(layout) => {
            let scene = scenes::layout(&layout.mapping, &registry, models.model(named.command, flags)?)?;
            run(&named.apply(scene, &layout.mapping.outputs.shown())?, &layout.running)
        }
        #[cfg(feature = "render")]
        Command::View(view) => view::run(&view.mapping, &registry, models.model(named.command, flags)?, named),
        #[cfg(not(feature = "render"))]
        Command::View(_) => Err(Error::UnsupportedDevice(NO_VIEWER.into()).into()),
        Command::Analyze(analyze) => {
            let scene = scenes::analyze(&analyze, &registry, measures.specs(flags)?)?;
            run(&named.apply(scene, &analyze.outputs.shown())?, &analyze.running)
        }
        Command::Summary(summary) => run(&named.apply(scenes::summary(&summary, &registry)?, &[])?, &summary.running),
        Command::Convert(convert) => {
            let scene = scenes::analyze(&convert, &registry, Vec::new())?;
            run(&named.apply(scene, &convert.outputs.shown())?, &convert.running)
        }
        Command::Generate { kind } => {
            let scene = scenes::generate(&kind, &registry)?;
            run(&named.apply(scene, &kind.common().outputs.shown())?, &kind.common().running)
        }
        Command::Run { scene, running } => run(&Scene::load(scene, &registry)?.document, &running),
        Command::Explain { scene } => {
            let scene = Scene::load(scene, &registry)?;
            print(scene.explain(&mut Engine::with_gpu(Gpu::open()?))?)
        }
        Command::Info { input, json } => {
            print(info::graph(&named.apply(scenes::of_input(&input, &registry)?, &[])?, json)?)
        }
        Command::Quality { input, positions, json } => {
            print(info::quality(&named.apply(scenes::of_input(&input, &registry)?, &[])?, positions.as_deref(), json)?)
        }
        Command::Devices => print(info::devices()?).inspect(|()| console::warn_of_unusable_gpu()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut grammar, "springfield", &mut script);
            print(String::from_utf8_lossy(&script))
        }
    }
}

fn run(scene: &Document, running: &Running) -> Result<(), Failure> {
    if running.print_scene {
        return print(scene);
    }
    if running.report.as_deref() == Some(Path::new("-")) {
        return Err(Failure::Usage("--report needs a file, as standard output is for the table".into()));
    }
    let mut console = Console::new(running.quiet, if scene.path.is_some() { Spelling::Scene } else { Spelling::Flags });
    let Outcome { report, interrupted } =
        scene::run(scene, running.report.as_deref(), &interrupt::was_pressed, &mut |event| console.show(event))?;
    if let Some(layouts) = interrupted {
        return Err(Failure::Interrupted(interrupt::save(scene, &layouts)?));
    }
    if let Some(path) = &running.report {
        Files::Disk.write(path, |out| {
            serde_json::to_writer_pretty(&mut *out, &report)?;
            writeln!(out)
        })?;
    }
    Ok(())
}

fn print(text: impl std::fmt::Display) -> Result<(), Failure> {
    match writeln!(std::io::stdout().lock(), "{text}") {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            Err(Error::io(Path::new("standard output"), error).into())
        }
        _ => Ok(()),
    }
}
