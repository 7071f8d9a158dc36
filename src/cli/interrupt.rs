//! Ctrl-C. The first lets a file in progress finish and saves the layouts, and the second ends the program at once.

use std::path::{Path, PathBuf};
use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};

use crate::io::{WriteOptions, write_nodes};
use crate::scene::{Document, axes};
use crate::schedule::Array;
use crate::{Graph, Result};

/// As a shell reports a program that SIGINT ended.
pub(super) const EXIT_CODE: u8 = 130;

/// Whether Ctrl-C was pressed. It is caught from the first call on, since before that there is nothing to lose.
pub(super) fn was_pressed() -> bool {
    static PRESSED: AtomicBool = AtomicBool::new(false);
    static CATCH: Once = Once::new();
    CATCH.call_once(|| {
        // This fails where the signal is ignored, as in a background job, and then it should stay so.
        let _ = ctrlc::try_set_handler(|| {
            if PRESSED.swap(true, Ordering::Relaxed) {
                let _no_new_files = crate::io::discard_unfinished_files();
                std::process::exit(EXIT_CODE.into());
            }
        });
    });
    PRESSED.load(Ordering::Relaxed)
}

/// Writes each layout's positions to a new file beside the first output, and returns what to tell the user.
pub(super) fn save(scene: &Document, layouts: &[(String, Graph, Array)]) -> Result<String> {
    let first = scene.outputs.iter().find(|output| !output.is_stream());
    let mut message = "interrupted".to_owned();
    for (job, graph, positions) in layouts {
        let path = free_name(first.map_or(Path::new("layout"), |output| &output.path));
        write_nodes(&path, graph, &axes(positions).collect::<Vec<_>>(), &WriteOptions::default())?;
        message += &format!("\nthe positions that {job} reached are in {}", path.display());
    }
    if !layouts.is_empty() {
        message += "\nto go on from there, give that file to --positions, or in a scene to Positions(path: …)";
    }
    Ok(message)
}

fn free_name(output: &Path) -> PathBuf {
    let numbered = (2..).map(|number| format!("interrupted-{number}.csv"));
    let names = std::iter::once("interrupted.csv".to_owned()).chain(numbered).map(|end| output.with_extension(end));
    names.into_iter().find(|path| !path.exists()).unwrap_or_default()
}
