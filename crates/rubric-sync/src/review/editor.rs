//! Opens the user's editor at a line.

use std::path::Path;
use std::process::Command;

const DEFAULT: &str = if cfg!(windows) { "notepad" } else { "vi" };

/// Waits until the editor ends. `file` is an absolute path, so no editor takes it for a flag.
pub(super) fn open(file: &Path, line: usize) -> Result<(), String> {
    let mut settings = ["VISUAL", "EDITOR"].into_iter().filter_map(|name| std::env::var(name).ok());
    let setting = settings.find(|setting| !setting.trim().is_empty()).unwrap_or_else(|| DEFAULT.to_owned());
    let words = shlex::split(&setting).unwrap_or_default();
    let Some((program, arguments)) = words.split_first() else {
        return Err(format!("`{setting}` is no command; correct VISUAL or EDITOR"));
    };
    let mut command = Command::new(program);
    command.args(arguments);
    let file_and_line = format!("{}:{line}", file.display());
    match Path::new(program).file_stem().and_then(|name| name.to_str()) {
        Some("code" | "code-insiders" | "codium" | "cursor") => command.args(["--goto", &file_and_line]),
        Some("subl" | "zed" | "hx") => command.arg(file_and_line),
        Some("vi" | "vim" | "nvim" | "gvim" | "nano" | "emacs" | "emacsclient" | "micro" | "kak" | "gedit") => {
            command.arg(format!("+{line}")).arg(file)
        }
        _ => command.arg(file),
    };
    match command.status() {
        Ok(status) if status.success() => Ok(()),
        Ok(status) => Err(format!("`{program}` failed ({status})")),
        Err(error) => Err(format!("`{program}` could not be run: {error}; set VISUAL or EDITOR")),
    }
}
