//! The `workflow-lint` command.

fn main() -> std::process::ExitCode {
    workflow_lint::run()
}
