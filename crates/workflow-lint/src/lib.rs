//! The `workflow-lint` command: one gate for twins, pins and workflow rules.
//!
//! The command line is the interface. To check twins and pins from Rust, use `rubric-core`.

mod cli;
mod config;
#[cfg(feature = "fuzz")]
pub mod fuzz;
mod research;
mod rule;
mod rules;
mod run;
mod syntax;

pub use config::built_in_rules;
pub use run::failing_pinned_rules;

/// Runs the command that the process's arguments name, and gives its exit code.
pub fn run() -> std::process::ExitCode {
    cli::run(std::env::args_os().collect())
}
