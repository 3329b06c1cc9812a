//! The `inarow` command.

fn main() -> std::process::ExitCode {
    inarow::cli::main()
}
