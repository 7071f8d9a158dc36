//! What the program says on standard error while a scene runs.

use std::fmt::Display;
use std::io::{ErrorKind, Write};
use std::path::Path;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::messages::Spelling;
use crate::error::nearest;
use crate::gpu::Gpu;
use crate::message::{Message, message, option};
use crate::scene::{Event, JobReport};
use crate::schedule::{Progress, Stop};
use crate::{Error, Graph};

const BAR: &str = "{spinner} {msg} {bar:30} iteration {pos} of at most {len}, {elapsed}";
const SPINNER: &str = "{spinner} {msg}";

/// Unlike `eprintln`, it does not panic when standard error is closed.
pub(super) fn say(line: impl Display) {
    let _ = writeln!(std::io::stderr().lock(), "{line}");
}

pub(super) fn warn_of_unusable_gpu() {
    Gpu::unusable().inspect(|advice| say(format_args!("warning: {advice}")));
}

/// wgpu panics on a lost device. That becomes an error, which is all that the user needs to read.
pub(super) fn hide_handled_panics() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !crate::gpu::is_guarded() {
            report(panic);
        }
    }));
}

pub(super) struct Console {
    quiet: bool,
    spelling: Spelling,
    /// It is drawn only on a terminal.
    bar: Option<ProgressBar>,
}

impl Console {
    pub(super) fn new(quiet: bool, spelling: Spelling) -> Self {
        Self { quiet, spelling, bar: None }
    }

    pub(super) fn show(&mut self, event: Event) {
        if let Event::Progress { job, progress, share_done } = event {
            return self.advance(job, progress, share_done);
        }
        self.clear();
        match event {
            Event::Loaded { summary: Some(summary), .. } if self.quiet => {
                summary.notes.iter().for_each(|note| self.note(note));
            }
            Event::Loaded { summary: Some(summary), .. } => {
                self.tell(format_args!("read {}", self.spelling.of(&summary.message())))
            }
            Event::Loaded { name, graph, .. } => self.tell(format_args!("{name}: {}", counts(graph))),
            Event::Vectors { rows, dimensions } => self.tell(format_args!(
                "read {} of {}",
                crate::io::counted(rows, "vector"),
                crate::io::counted(dimensions, "value")
            )),
            Event::Filtered { graph, .. } if graph.node_count() == 0 => say("warning: the filters keep no node"),
            Event::Filtered { graph, .. } => self.tell(format_args!("the filters keep {}", counts(graph))),
            Event::Adapter(wgpu::AdapterInfo { name, device_type: wgpu::DeviceType::Cpu, .. }) => {
                say(format_args!(
                    "note: running on {name}, a software driver: the results are right, and a GPU is far faster"
                ));
                warn_of_unusable_gpu();
            }
            Event::Adapter(info) => self.tell(format_args!("running on {} ({})", info.name, info.backend)),
            Event::Finished(job) if job.stop == Stop::IterationCap => say(format_args!(
                "warning: {}, and was still changing; raise {} to go on",
                ending(job),
                self.spelling.of(&option("max_iterations").into())
            )),
            Event::Finished(job) => self.tell(ending(job)),
            Event::Written(path) => self.tell(format_args!("wrote {}", path.display())),
            Event::Note(note) => self.note(note),
            // The summary has said so, unless it was left out.
            Event::DirectionAssumed { job } if self.quiet => self.note(&message!(
                "{job} takes the edges as directed, as the file does not say; pass {} or {}",
                option("directed").is(false),
                option("directed").is(true)
            )),
            Event::Progress { .. } | Event::DirectionAssumed { .. } => {}
        }
    }

    fn note(&self, note: &Message) {
        say(format_args!("note: {}", self.spelling.of(note)));
    }

    fn tell(&self, line: impl Display) {
        if !self.quiet {
            say(line);
        }
    }

    fn advance(&mut self, job: &str, progress: Progress, share_done: Option<f32>) {
        if self.quiet {
            return;
        }
        let bar = self.bar.get_or_insert_with(|| {
            let bar = ProgressBar::new(0).with_style(style(SPINNER));
            bar.enable_steady_tick(Duration::from_millis(100));
            bar
        });
        let limit = u64::from(progress.limit);
        if bar.length() != Some(limit) {
            // Some jobs have no limit to speak of.
            bar.set_style(style(if (2..1_000_000).contains(&limit) { BAR } else { SPINNER }));
            bar.set_length(limit);
        }
        bar.set_position(progress.iteration.into());
        bar.set_message(match (share_done, progress.phase) {
            (Some(share), _) => format!("{job}, {:.1}% done", 100.0 * share),
            (None, 0) => job.to_owned(),
            (None, phase) => format!("{job}, phase {}", phase + 1),
        });
    }

    fn clear(&mut self) {
        self.bar.take().inspect(|bar| bar.finish_and_clear());
    }
}

impl Drop for Console {
    fn drop(&mut self) {
        self.clear();
    }
}

fn style(template: &str) -> ProgressStyle {
    ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_spinner())
}

pub(super) fn counts(graph: &Graph) -> String {
    format!("{}, {}", crate::io::counted(graph.node_count(), "node"), crate::io::counted(graph.edge_count(), "edge"))
}

fn ending(job: &JobReport) -> String {
    let JobReport { name, iterations, stop, gpu_ms, remark, .. } = job;
    let how = match (stop, iterations) {
        (Stop::Completed, 0 | 1) => "completed".to_owned(),
        (Stop::Completed, _) => format!("completed {iterations} iterations"),
        _ => format!("{stop} after {}", crate::io::counted(*iterations as usize, "iteration")),
    };
    let time = if *gpu_ms < 1e3 { format!("{gpu_ms:.1} ms") } else { format!("{:.1} s", gpu_ms / 1e3) };
    format!("{name} {how} ({time} on the device){}", remark.as_ref().map(|it| format!(": {it}")).unwrap_or_default())
}

/// An error's message and, for a missing file or a full disk, what to do about it.
pub(super) fn with_advice(error: &Error, spelling: Spelling) -> String {
    let Error::Io { path, source } = error else { return spelling.of(&error.message()) };
    match source.kind() {
        ErrorKind::NotFound => missing(path),
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded | ErrorKind::FileTooLarge => {
            format!("{error}; free some space or write to another disk")
        }
        _ => error.to_string(),
    }
}

fn missing(path: &Path) -> String {
    let folder = path.parent().unwrap_or(Path::new(""));
    let entries = Path::new(".").join(folder).read_dir().into_iter().flatten().flatten();
    let names: Vec<String> = entries.take(10_000).filter_map(|entry| entry.file_name().into_string().ok()).collect();
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let advice = match (nearest(&wanted, names.iter().map(String::as_str)), std::path::absolute(path)) {
        (Some(name), _) => format!("did you mean {}?", folder.join(name).display()),
        (None, Ok(full)) if full != *path => format!("check the path, which leads to {}", full.display()),
        (None, _) => "check the path".to_owned(),
    };
    format!("{}: there is no such file; {advice}", path.display())
}
