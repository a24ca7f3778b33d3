fn main() -> std::process::ExitCode {
    rubric_sync::run(workflow_lint::built_in_rules, workflow_lint::failing_pinned_rules)
}
