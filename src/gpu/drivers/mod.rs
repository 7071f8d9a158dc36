//! What keeps Linux's Vulkan drivers from working, as in a container, and what mends it.

#[cfg(target_os = "linux")]
mod advice;
#[cfg(target_os = "linux")]
mod machine;
#[cfg(target_os = "linux")]
mod manifests;
#[cfg(all(test, target_os = "linux"))]
mod tests;
#[cfg(target_os = "linux")]
mod variables;

/// The environment variables that this machine's drivers need, with their values. Outside a container there are
/// seldom any.
///
/// They lead Vulkan to an NVIDIA driver whose manifests are missing, which this writes to `~/.cache/springfield`, and
/// keep Mesa from using a runtime folder that is not there. The library never sets them, since that is only sound
/// before any thread starts.
///
/// ```no_run
/// for (name, value) in springfield::gpu::driver_variables() {
///     // SAFETY: this comes first in `main`, so no other thread can be reading the environment.
///     unsafe { std::env::set_var(name, value) };
/// }
/// ```
pub fn driver_variables() -> Vec<(&'static str, String)> {
    cfg_select! {
        target_os = "linux" => variables::needed(&machine::Machine::real()),
        _ => Vec::new(),
    }
}

/// If this machine has a GPU, why Vulkan might not list it, and what to do.
pub(super) fn advice() -> Option<String> {
    cfg_select! {
        target_os = "linux" => advice::on_unlisted_gpu(&machine::Machine::real()),
        _ => None,
    }
}
