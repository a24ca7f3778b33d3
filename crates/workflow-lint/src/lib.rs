//! The `workflow-lint` command: one gate for twins, pins and workflow rules.
//!
//! The command line is the interface. To check twins and pins from Rust, use `rubric-core`.

mod agents;
mod baseline;
mod cli;
mod config;
mod engine;
mod files;
mod findings;
mod focus;
#[cfg(fuzzing)]
pub mod fuzz;
mod kinds;
mod lint;
mod notices;
mod pattern;
mod python;
mod reference;
mod registry;
mod research;
mod rule;
mod selection;
mod shell;
mod source;
mod text;
mod waive;
mod waiver;
mod workflow;
mod yaml;

/// Runs the command that the process's arguments name, and gives its exit code.
pub fn run() -> std::process::ExitCode {
    cli::run(std::env::args_os().collect())
}
