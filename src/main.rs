//! The `springfield` program.

fn main() -> std::process::ExitCode {
    springfield::cli::main()
}
