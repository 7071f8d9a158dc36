//! What several test programs need.

use std::path::{Path, PathBuf};

/// A file or folder in `../shared/data`. These belong to their authors and are not part of the project.
///
/// A test that calls this is ignored, and is in a module named `shared_data`. By that name `.ci/run` runs it where the
/// folder exists, or leaves it to `.ci/full` if its own name starts with `long_`.
#[track_caller]
pub fn shared_data(name: &str) -> PathBuf {
    let test = std::thread::current();
    assert!(test.name().unwrap().contains("shared_data::"), "CI finds such tests only in a module named `shared_data`");
    let path = Path::new("../shared/data").join(name);
    assert!(path.exists(), "{} is missing: leave these tests out with `--skip shared_data::`", path.display());
    path.canonicalize().unwrap()
}
