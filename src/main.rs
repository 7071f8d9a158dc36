//! The `springfield` program.

fn main() -> std::process::ExitCode {
    // Mesa looks for a display, and prints errors where this is not set, as in a container.
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none() {
        // SAFETY: no other thread has started, so none can be reading the environment.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var("XDG_RUNTIME_DIR", "/nonexistent");
        }
    }
    springfield::cli::main()
}
