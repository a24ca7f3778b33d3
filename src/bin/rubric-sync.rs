fn main() -> std::process::ExitCode {
    rubric_sync::run()
}
