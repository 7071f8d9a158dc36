//! Lets `scripts/check_kernels` see every kernel that a debug build compiles.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::io::Write;
use std::path::Path;

use super::Kernel;

/// Leaves the kernel's text in the folder `SPRINGFIELD_KERNEL_SOURCES`, if that is set. Its last line says which of
/// wgpu's run-time checks it keeps.
pub(super) fn save_source(kernel: &Kernel) {
    let checks = match (kernel.trusted, kernel.unchecked) {
        (false, _) => "all",
        (true, false) => "bounds",
        (true, true) => "none",
    };
    save_text(&kernel.name, || format!("{}\n// checks: {checks}", kernel.source()));
}

pub(super) fn save_text(name: &str, text: impl FnOnce() -> String) {
    let Some(folder) = std::env::var_os("SPRINGFIELD_KERNEL_SOURCES") else { return };
    let (text, mut hasher) = (text(), DefaultHasher::new());
    text.hash(&mut hasher);
    let name = name.replace(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_', "-");
    let path = Path::new(&folder).join(format!("{name}-{:08x}.wgsl", hasher.finish() >> 32));
    // Several processes save at once, and some are killed. The check notices shaders that are missing.
    if !path.exists()
        && let Ok(mut file) = tempfile::NamedTempFile::new_in(folder)
        && file.write_all(text.as_bytes()).is_ok()
    {
        file.persist(path).ok();
    }
}
