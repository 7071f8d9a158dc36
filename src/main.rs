//! The `springfield` program.

fn main() -> std::process::ExitCode {
    for (name, value) in springfield::gpu::driver_variables() {
        // SAFETY: no other thread has started, so none can be reading the environment.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var(name, value);
        }
    }
    springfield::cli::main()
}
