//! The changes to the environment that let drivers work.

use super::machine::Machine;
use super::manifests::{EGL, Lookup, Manifest, VULKAN};
use crate::io::Files;

pub(super) fn needed(machine: &Machine) -> Vec<(&'static str, String)> {
    let mut variables = for_mesa(machine);
    if machine.nvidia_gpu().is_some() {
        let missing = [VULKAN, EGL].into_iter().filter(|manifest| manifest.look_up(machine) == Lookup::Missing);
        variables
            .extend(missing.filter_map(|manifest| manifest.mounted(machine).or_else(|| write(&manifest, machine))));
    }
    variables
}

fn for_mesa(machine: &Machine) -> Vec<(&'static str, String)> {
    let folder = machine.variable("XDG_RUNTIME_DIR");
    if folder.is_some_and(|folder| tempfile::tempfile_in(machine.path(folder)).is_ok()) {
        return Vec::new();
    }
    // Some builds of lavapipe crash if they cannot write there. With no folder named, they make their own.
    let emptied = folder.map(|_| ("XDG_RUNTIME_DIR", String::new()));
    // The layer that puts the display's GPU first would print errors. It stays for those who choose a GPU with it.
    let is_in_use = ["MESA_VK_DEVICE_SELECT", "DRI_PRIME"].iter().any(|name| machine.variable(name).is_some());
    let is_settled = is_in_use || machine.variable("NODEVICE_SELECT").is_some();
    emptied.into_iter().chain((!is_settled).then(|| ("NODEVICE_SELECT", "1".into()))).collect()
}

/// A manifest names code to run, so it goes in the user's own cache, and never in a folder that others can write.
fn write(manifest: &Manifest, machine: &Machine) -> Option<(&'static str, String)> {
    let cache = machine.user_folder("XDG_CACHE_HOME", ".cache").filter(|_| machine.has_library(manifest.library))?;
    let share = format!("{cache}/springfield");
    let ((folder, path), text) = (manifest.place(&share), manifest.text());
    if machine.text(&path) != text {
        std::fs::create_dir_all(machine.path(&folder)).ok()?;
        Files::Disk.write(&machine.path(&path), |out| out.write_all(text.as_bytes())).ok()?;
    }
    Some(manifest.adding(machine, &share))
}
